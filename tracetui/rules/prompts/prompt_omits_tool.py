from collections.abc import Iterator

from tracetui.analysis.outcomes import shortfall_of
from tracetui.analysis.turns import Place
from tracetui.locale import phrase
from tracetui.model import Finding, Message, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.missing_calls import idle_sub_agents, skipped_calls
from tracetui.rules.rule import report
from tracetui.text.statements import says_no_data

DOC = RuleDoc("prompt-omits-tool", Severity.WARNING)


def check(context: Context) -> Iterator[Finding]:
    judged: set[tuple[str, tuple[str, ...]]] = set()
    for answer, tools in _uncalled(context):
        prompt = answer.setup.prompt
        if not prompt or not tools or (prompt.text, tools) in judged:
            continue
        judged.add((prompt.text, tools))
        if not any(prompt.lines_naming(tool) for tool in tools):
            key = "prompt-omits-tool.of-agent" if prompt.agent else "prompt-omits-tool.message"
            message = phrase(key, agent=prompt.agent, tools=tools)
            yield report(
                DOC, answer.step, message, tool=tools[0], advice=phrase("prompt-omits-tool.named-advice", tools=tools)
            )


def _uncalled(context: Context) -> Iterator[tuple[Place[Message], tuple[str, ...]]]:
    """Answers given without a call, each with the tools of which one should have been called."""
    for skipped in skipped_calls(context):
        yield skipped.answer, (skipped.tool,)
    for call, answer in idle_sub_agents(context):
        if shortfall_of(call):
            # Where the tools on offer are not recorded, the config's tables are the best guess.
            yield answer, tuple(answer.setup.tools or context.config.tables)
    tables = {name for name in context.offered if name.endswith("_table") or name in context.config.tables}
    if tables:
        busy = {place.turn for place in context.all(ToolCall)}
        for answer in context.all(Message):
            is_idle = answer.step.role == "agent" and answer.turn not in busy and not answer.turn.owner
            if is_idle and says_no_data(answer.step.text):
                yield answer, tuple(name for name in answer.setup.tools if name in tables)
