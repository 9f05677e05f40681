"""Model-written bad dialogues and their good near-misses, in `dialogues/RULE.txt`.

A blank line separates dialogues. `U:`, `A:` and `S:` are the user, the agent and the prompt; `T: tool {…} -> result`
is a call; `O:` lists the tools on offer; `⏎` is a line break. `!` marks the line at which the file's rule must raise an
alarm. A dialogue with no such line must get no alarm at all. One that starts with `…` goes on from the lines above the
last `—`.
"""

import json
from pathlib import Path

import pytest

from tests.rules.support import check, tool
from tests.support import agent, call, system, user

SPEAKERS = {"U": user, "A": agent, "S": system}


def dialogues():
    for path in sorted(Path(__file__).with_name("dialogues").glob("*.txt")):
        opening = []
        for block in path.read_text("utf-8").strip().split("\n\n"):
            lines = block.split("\n")
            if "—" in lines:
                opening = lines[: lines.index("—")]
                lines.remove("—")
            elif lines[0] == "…":
                lines[:1] = opening
            yield pytest.param(path.stem, lines, id=f"{path.stem} {lines[-1][:12]!a}")


@pytest.mark.parametrize(("rule", "lines"), list(dialogues()))
def test_dialogue(tmp_path, rule, lines):
    messages, tools, expected = [], [], None
    for line in lines:
        kind, _, text = line.partition(":")
        text = text.strip().replace("⏎", "\n")
        if kind.startswith("!"):
            kind, expected = kind[1:], str(len(messages))
        if kind == "O":
            tools = [tool(name, additionalProperties=True) for name in text.split()]
        elif kind == "T":
            request, _, result = text.partition(" -> ")
            name, _, arguments = request.partition(" ")
            messages += call(name, json.loads(arguments), result, f"c{len(messages)}")
        else:
            messages += SPEAKERS[kind](text)
    found = check(tmp_path, messages, tools=tools)
    alarms = [(each["rule"], each["step"].split(".")[0]) for each in found if each["severity"] != "note"]
    assert (rule, expected) in alarms if expected else not alarms, (lines[-2:], [each["message"] for each in found])
