"""A workflow's nodes and tools, as far as Dograh's spans tell of them."""

import re
from dataclasses import replace
from typing import Literal

from tracetui.model import ToolSpec
from tracetui.readers.values import first_of

PATHWAY_RESULT = {"status": "done"}
NAME_IN_SPAN = 20 - len("llm-")
"""A span's name has room for only the start of its node's: `main-agenda-and-` is Main Agenda and Questions."""

_BUILT_IN = frozenset({"safe_calculator", "get_current_time", "convert_time", "retrieve_from_knowledge_base"})
_PATHWAY_NAME = re.compile(r"[a-z0-9_]+")


def grouped_tools(tools: tuple[ToolSpec, ...], pathways: set[str], ordinary: set[str]) -> tuple[ToolSpec, ...]:
    """A node lists its pathways last, and they take no arguments.

    So only a tool without arguments that was never called, and stands between the two kinds, may be either.
    """

    def is_custom(tool: ToolSpec) -> bool:
        is_other = tool.name in ordinary or first_of(tool.schema, "properties")
        return tool.name not in pathways and bool(is_other or not _PATHWAY_NAME.fullmatch(tool.name))

    last_custom = max((place for place, tool in enumerate(tools) if is_custom(tool)), default=-1)
    first_pathway = min((place for place, tool in enumerate(tools) if tool.name in pathways), default=len(tools))

    def group(place: int, tool: ToolSpec) -> Literal["system", "pathway", "custom", ""]:
        if tool.name in _BUILT_IN:
            return "system"
        if tool.name in pathways or place > max(first_pathway, last_custom):
            return "pathway"
        return "custom" if place <= last_custom else ""

    return tuple(replace(tool, group=group(place, tool)) for place, tool in enumerate(tools))
