import re
from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("call-as-text", Severity.ERROR, fixed_in="settings")

_ARGUMENTS = r"""["']?(?:arguments|parameters|params|args|input|action_input|tool_input)["']?\s*:"""
_AS_JSON = re.compile(
    rf"""["'](?:name|tool|tool_name|function|action)["']\s*:\s*["']([\w.-]+)["']\s*,\s*{_ARGUMENTS}"""
)
# The marks with which models set a call apart, and which the server should have taken out.
_MARKED = re.compile(
    r"""(?:<tool_call>|<function[=_ ]|<invoke |\[TOOL_CALLS\]|<\|python_tag\|>|to=functions\.|(?m:^Action: ))"""
    r"""(?:\W*(?:calls?|invoke|name|function)\b)*\W*([\w.-]+)"""
)
_AS_CODE = re.compile(r"""\b(\w++)(?:\(\s*[\w"'{)]|:? ?\{\s*["'\w]|(?: \w+){1,2}=)""")
_AS_FIELD = re.compile(r"""["'](?:tool|tool_name|function|action)["']\s*:\s*["']([\w.-]+)""")


def check(context: Context) -> Iterator[Finding]:
    # An agent that works by writing code gives its answer through such a call.
    tools = context.tool_names - {"final_answer"}
    for place in context.replies:
        text = place.step.text
        # Some frameworks read calls out of the text, and then make them.
        if (name := _printed_call(text, tools)) and all(call.name != name for call in place.turn.calls):
            yield report(
                DOC,
                place.step,
                phrase("call-as-text.message", tool=name),
                tool=name,
                evidence=[phrase("evidence.reply", reply=quoted(text))],
            )


def _printed_call(text: str, tools: set[str]) -> str:
    """Code for a tool that the agent does not have is a sample for the user, unless it is the whole reply."""
    bare = text.strip("` \n").removeprefix("json").lstrip()
    if bare.startswith(("{", "[", "<")) and (match := _AS_JSON.search(bare, 0, 200) or _MARKED.match(bare)):
        return match[1]
    if not any(map(text.__contains__, tools)):
        return ""
    names = (match[1] for pattern in (_AS_JSON, _AS_FIELD, _MARKED, _AS_CODE) for match in pattern.finditer(text))
    return next((name for name in names if name in tools), "")
