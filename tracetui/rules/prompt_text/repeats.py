"""Lines that stand in a prompt twice. One of them is forgotten at the next edit, and then they disagree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.rules.prompt_text.lines import PromptLine, Remark, remark
from tracetui.text.likeness import words_of

DOC = RuleDoc("prompt-repeats", Severity.NOTE)
_FEWEST_WORDS = 4


def repeated(lines: Sequence[PromptLine]) -> Iterator[Remark]:
    alike: dict[tuple[str, ...], list[PromptLine]] = defaultdict(list)
    for line in lines:
        if len(words := words_of(line.text)) >= _FEWEST_WORDS and not line.text.startswith("|"):
            alike[tuple(words)].append(line)
    for same in alike.values():
        if len(same) > 1:
            numbers = [line.number for line in same]
            yield remark(DOC, phrase("prompt-repeats.message", lines=numbers), same[:1])._replace(lines=tuple(numbers))
