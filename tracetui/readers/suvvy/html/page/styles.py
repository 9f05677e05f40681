"""The little that a page's CSS says about meaning: what is hidden, what keeps its spaces, and which side it is on."""

import re
from functools import lru_cache

from tracetui.readers.suvvy.html.page.nodes import Element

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
_TAG_TRAITS = {
    "concealed": ("template", "dialog", "script", "textarea", "iframe"),
    "verbatim": ("pre", "textarea", "xmp"),
}
_HIDING = frozenset({("role", "dialog"), ("role", "tooltip"), ("type", "hidden"), ("slot", "content")})
_SIMPLE_SELECTOR = re.compile(r"(?:(?:^|[.#])[^\W\d][\w-]*+)+")
_PRINT_RULES = re.compile(r"@media\s+print[^{}]{0,100}\{(?:[^{}]*+\{[^{}]*+\})*+")
_CONTENT = re.compile(r"""(?<![\w-])content\s*:\s*["']([^"']{1,40})["']""")

PRINTS = "prints:"
"""Begins the trait of an element to which `::before` or `::after` adds the text that follows."""

Traits = frozenset[str]


class Stylesheet:
    """Only the last part of each selector is matched, so that elements with the same names are matched once."""

    def __init__(self, css: str) -> None:
        self.rules: list[tuple[str, Traits]] = []
        self._known: dict[tuple[str, str, str], Traits] = {}
        for rule in _PRINT_RULES.sub("", css).split("}"):
            selectors, _, declarations = rule.rpartition("{")
            printed = _CONTENT.search(declarations)
            if traits := frozenset({PRINTS + printed[1]}) if printed else traits_declared(declarations):
                for selector in selectors.rpartition("{")[2].rpartition("*/")[2].split(","):
                    *context, last = re.split(r"[\s>+~]+", selector.strip())
                    last = re.sub("::?(?:before|after)$", "", last) if printed else last
                    if last and _SIMPLE_SELECTOR.fullmatch(last) and not (context and last.isalnum()):
                        self.rules.append((last, traits))
        self._ids = {name for selector, _ in self.rules for name in re.findall(r"#([\w-]+)", selector)}

    def traits(self, element: Element) -> Traits:
        given = element.attrs
        key = (element.name, given.get("class", ""), given["id"] if given.get("id") in self._ids else "")
        if (traits := self._known.get(key)) is None:
            traits = self._known[key] = self._match(element)
        for name, value in given.items():
            if name == "style":
                traits |= traits_declared(value)
            elif name in ("hidden", "popover", "x-show") or (name, value) in _HIDING:
                traits |= {"concealed"}
            elif name == "align":
                traits |= {value} & {"left", "right"}
        return traits

    def _match(self, element: Element) -> Traits:
        classes = element.attrs.get("class", "").split()
        found = {trait for trait, names in _TAG_TRAITS.items() if element.name in names}
        found |= {trait for trait, pattern in _CLASS_TRAITS.items() if any(map(pattern.fullmatch, classes))}
        return frozenset(found.union(*(traits for selector, traits in self.rules if element.css.match(selector))))


stylesheet = lru_cache(maxsize=8)(Stylesheet)
"""A folder of exports repeats one stylesheet."""


def traits_declared(declarations: str) -> Traits:
    return frozenset(trait for trait, pattern in _TRAITS.items() if pattern.search(declarations))
