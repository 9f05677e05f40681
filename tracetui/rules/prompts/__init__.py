"""What a prompt says about the tools."""

from tracetui.rules.prompts import prompt_omits_tool, prompt_unknown_tool
from tracetui.rules.rule import Rule

RULES: tuple[Rule, ...] = (prompt_unknown_tool, prompt_omits_tool)
