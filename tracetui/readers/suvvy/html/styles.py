"""The little that a page's CSS says about meaning: what is hidden, what keeps its spaces, and which side it is on."""

import re
from functools import lru_cache

_TRAITS = {
    "concealed": re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden"),
    "verbatim": re.compile(r"white-space\s*:\s*(?:pre|break-spaces)"),
    "small": re.compile(r"font-size\s*:\s*(?:(?:\d|1[012])px|0?\.[5-8]\d*r?em|(?:x-)?small)"),
    "right": re.compile(
        r"(?:float|text-align|align-self|justify-content)\s*:\s*(?:right|(?:flex-)?end)|margin-left\s*:\s*auto"
    ),
    "left": re.compile(
        r"(?:float|text-align|align-self|justify-content)\s*:\s*(?:left|(?:flex-)?start)|margin-right\s*:\s*auto"
    ),
}
# The names that CSS frameworks use, for pages whose stylesheet is in another file.
_CLASS_TRAITS = {
    "concealed": re.compile(r"hidden|hide|d-none|is-hidden|modal|popup|popover|collapse|offcanvas|tooltip-?text"),
    "verbatim": re.compile(r"whitespace-pre.*"),
    "right": re.compile(r"(?:.*[-_])?(?:right|end|out|outgoing|outbound|sent)|m[ls]-auto"),
    "left": re.compile(r"(?:.*[-_])?(?:left|start|in|incoming|inbound|received)|m[re]-auto"),
}
_SIMPLE_SELECTOR = re.compile(r"[\w-]*(?:[.#][\w-]+)*")
_PRINT_RULES = re.compile(r"@media\s+print[^{}]{0,100}\{(?:[^{}]*+\{[^{}]*+\})*+")
_CONTENT = re.compile(r"""(?<![\w-])content\s*:\s*["']([^"']{1,40})["']""")

PRINTS = "prints:"
"""Begins the trait of an element to which `::before` or `::after` adds the text that follows."""

Traits = frozenset[str]


class Stylesheet:
    """Only the last part of each selector is matched, which is enough for a page as plain as an export."""

    def __init__(self, css: str) -> None:
        self._rules: list[tuple[frozenset[str], Traits]] = []
        self._known: dict[tuple[str, str, str], Traits] = {}
        for rule in _PRINT_RULES.sub("", css).split("}"):
            selectors, _, declarations = rule.rpartition("{")
            printed = _CONTENT.search(declarations)
            if traits := frozenset({PRINTS + printed[1]}) if printed else _declared(declarations):
                for selector in selectors.rpartition("{")[2].rpartition("*/")[2].split(","):
                    *context, last = re.split(r"[\s>+~]+", selector.strip())
                    last = re.sub("::?(?:before|after)$", "", last) if printed else last
                    names = frozenset(re.findall(r"[.#]?[\w-]+", last))
                    if names and _SIMPLE_SELECTOR.fullmatch(last) and not (context and last.isalnum()):
                        self._rules.append((names, traits))
        self._ids = {name[1:] for names, _ in self._rules for name in names if name.startswith("#")}

    def traits(self, tag: str, attributes: dict[str, str]) -> Traits:
        element_id = attributes.get("id", "")
        key = (tag, attributes.get("class", ""), element_id if element_id in self._ids else "")
        if (traits := self._known.get(key)) is None:
            traits = self._known[key] = self._match(*key)
        if "style" in attributes:
            traits |= _declared(attributes["style"])
        if (side := attributes.get("align")) in ("left", "right"):
            traits |= {side}
        return traits

    def _match(self, tag: str, classes: str, element_id: str) -> Traits:
        names = {tag, f"#{element_id}", *(f".{name}" for name in classes.split())}
        named = {trait for trait, pattern in _CLASS_TRAITS.items() if any(map(pattern.fullmatch, classes.split()))}
        return frozenset(named.union(*(traits for needed, traits in self._rules if needed <= names)))


stylesheet = lru_cache(maxsize=8)(Stylesheet)
"""A folder of exports repeats one stylesheet."""


def _declared(declarations: str) -> Traits:
    return frozenset(trait for trait, pattern in _TRAITS.items() if pattern.search(declarations))
