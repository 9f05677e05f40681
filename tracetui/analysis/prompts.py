"""An agent's instructions, and what they say about a tool."""

import re
from dataclasses import dataclass

from tracetui.text.words import words

_COMMON_WORDS = words("COMMON_IN_NAMES")


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    text: str
    agent: str = ""
    step: str = ""
    """The step that holds it. Empty if it comes from the config."""

    def lines_naming(self, name: str) -> list[int]:
        """The numbers, from 1, of the lines that hold the name, with or without its underscores."""
        spelling = "[_ -]".join(map(re.escape, re.split("[_ -]", name)))
        pattern = re.compile(rf"(?<!\w){spelling}(?!\w)", re.IGNORECASE)
        return [number for number, line in enumerate(self.text.split("\n"), 1) if name and pattern.search(line)]

    def lines_about(self, tool: str, sub_agent: str = "") -> list[int]:
        """The lines that name the tool or its sub-agent; failing that, those with most of its name's words."""
        from tracetui.text.identifiers import name_words  # the first frame need not compile its patterns
        from tracetui.text.likeness import stem, words_of

        if named := sorted({*self.lines_naming(tool), *self.lines_naming(sub_agent)}):
            return named
        stems = {stem(word) for word in name_words(tool) if len(word) > 2 and word not in _COMMON_WORDS}
        lines = (" ".join(map(stem, words_of(line))) for line in self.text.split("\n"))
        counts = [sum(each in line for each in stems) for line in lines]
        best = max(*counts, (len(stems) + 1) // 2, 1)
        return [number for number, count in enumerate(counts, 1) if count == best]
