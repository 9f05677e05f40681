"""Faults of a prompt itself, which show against a whole folder rather than in one dialogue."""

from tracetui.analysis.prompts import Prompt
from tracetui.model import Config
from tracetui.rules.prompt_text import figures, names, repeats
from tracetui.rules.prompt_text.lines import Remark, lines_of
from tracetui.rules.prompt_text.surroundings import Surroundings
from tracetui.rules.rule import as_configured

DOCS = (names.UNKNOWN_COLUMN, figures.AGAINST_TABLE, figures.AGAINST_LINE, repeats.DOC)


def check_prompt(prompt: Prompt, around: Surroundings, config: Config) -> list[Remark]:
    """Worst first, then by line."""
    lines = lines_of(prompt.text)
    found = [
        *names.tool_remarks(prompt, around),
        *names.unknown_columns(prompt, lines, around),
        *figures.against_tables(lines, around),
        *figures.against_each_other(lines),
        *repeats.repeated(lines),
    ]
    kept = [Remark(each.lines, finding) for each in found for finding in as_configured([each.finding], config)]
    return sorted(kept, key=lambda each: (each.finding.severity.rank, each.lines))
