"""The table findings of a dialogue. The SQL parser is loaded only for a dialogue that has SQL in it."""

from tracetui.analysis.sql_text import sql_of
from tracetui.model import Config, Dialogue, Finding, RuleDoc, ToolCall, walk


def docs() -> tuple[RuleDoc, ...]:
    """The text of every `sql-` and `table-` finding."""
    from tracetui.tables.causes.rule_docs import DOCS

    return DOCS


def diagnose_tables(dialogue: Dialogue, config: Config) -> list[Finding]:
    """The findings of every table call, sub-agents included, with the main cause first for each call."""
    calls = [step for step in walk(dialogue.steps) if isinstance(step, ToolCall) and sql_of(step)]
    if not calls:
        return []
    from tracetui.tables.diagnose.dialogue_calls import findings_of

    return list(findings_of(dialogue, calls, config))
