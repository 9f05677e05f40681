"""The ways in which HTML ties a ℹ️ or a 🤖 to what it opens, as one list of candidates with the surest first."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, product, takewhile
from math import inf
from typing import NamedTuple

from tracetui.model import as_text
from tracetui.readers.suvvy.html.calls.lines import CallLine, Rewrite
from tracetui.readers.suvvy.html.calls.panels import Holders, Panel
from tracetui.readers.suvvy.html.captions import caption_in, is_figure
from tracetui.readers.suvvy.html.page.document import Page
from tracetui.readers.suvvy.html.page.runs import Element, Run, elements_around, text_of
from tracetui.readers.suvvy.html.page.stored import TEXT_ADDRESSES, decoded, handler_arguments, is_export, part_of
from tracetui.readers.suvvy.html.wording import AGENT_ICON, PEOPLE, RESULT_WORD, STOP_NOTICE, is_page_wording

_MOST_NAMESAKES = 200
_KEY = re.compile(r"[.#]?([\w.:-]{0,80})", re.ASCII)
_NO_KEY = re.compile(r"class|style|type|role|title|aria-label|tabindex|data-(?:bs-)?toggle")
_CONTENT = re.compile(r"data-(?:[\w-]*-)?(?:result|response|output|content|payload|text|body|value|json|b64|base64)")
_TOOLTIP = re.compile(r"(?:data-[\w-]*)?(?:title|tip)|aria-(?:description|label)")
_OTHER_DATA = re.compile(r"data-(?!(?:[\w-]*-)?(?:id|key|ref|target|role|type|name|time|ts|args|arguments)$).*")


class Control(NamedTuple):
    icon: Run
    opens_agent: bool
    call: CallLine

    def may_open(self, panel: Panel) -> bool:
        if self.opens_agent:
            return panel.is_export or (panel.has_content and is_spoken(panel.runs, panel.root))
        is_message = panel.root.party in ("user", "agent") and not (panel.root.hider or panel.is_stored)
        return panel.has_content and not is_message and not panel.is_export


def is_spoken(runs: list[Run], below: Element) -> bool:
    """Whether they hold the label or the marked element of a message."""
    labels = (caption.party for run in runs if (caption := caption_in(run.text)))
    return any(party in PEOPLE for party in (*labels, *(element.party for element in elements_around(runs, below))))


def says_nothing(run: Run) -> bool:
    """Whether it may stand between a call, its icons and their content: a stamp, a duration, «Результат»."""
    is_count = is_figure(run.text) and (run.has("small") or run.home.name == "td")
    is_small_print = (is_count or caption_in(run.text) or is_page_wording(run.text)) and not run.has("verbatim")
    return bool(is_small_print) or isinstance(run, Rewrite) or not run.text or run.has("button")


class Ties:
    def __init__(self, page: Page, holders: Holders) -> None:
        self._page, self._holders = page, holders

    def candidates(self, control: Control) -> Iterator[Panel]:
        """A link or a key is meant as one, while a tooltip may be only a hint, and a neighbour only chance."""
        row = control.icon.shared_ancestor(control.call)
        own = list(control.icon.home.lineage(row))
        yield from filter(control.may_open, self._carried(own, is_last_resort=False))
        yield from self._unfolded(control)
        named = self._named(control, own)
        hints = self._carried([*own, row], is_last_resort=True)
        yield from filter(control.may_open, chain(named, self._hidden(control), hints, self._named(control, [row])))
        yield from self._shown(control)

    def _carried(self, elements: list[Element], *, is_last_resort: bool) -> Iterator[Panel]:
        """In an attribute or a click handler. One word is more likely a key than content, and so a last resort."""
        for element, name, value in ((each, *given) for each in elements for given in each.attrs.items()):
            arguments = handler_arguments(name, value)
            given = value if arguments is None else "".join(arguments[-1:])
            text = decoded(given, may_be_base64=self._page.decodes_base64 or "64" in name)
            is_word = text == given and _KEY.fullmatch(text)
            if arguments is not None:  # `show('OK')` and `show('Результат', '4')`, but not `show('r1')`.
                is_text = is_last_resort and (text.isalpha() or any(map(is_page_wording, arguments[:-1])))
                is_carried = (is_text or not is_word) and not is_page_wording(text) and "querySelector" not in value
            elif _CONTENT.fullmatch(name) or value.startswith(TEXT_ADDRESSES) or is_export(text):
                is_carried = is_last_resort or not is_word
            else:
                is_hint = _TOOLTIP.fullmatch(name) or (_OTHER_DATA.fullmatch(name) and not is_word)
                is_carried = is_last_resort and bool(is_hint) and not is_page_wording(text.lstrip("ℹ"))
            if is_carried:
                yield _stored(element, text)

    def _unfolded(self, control: Control) -> Iterator[Panel]:
        """What follows its `<summary>`, which may be the result and then the sub-agent."""
        summary = control.icon.home.nearest("button")
        if summary and summary.name == "summary":
            runs = [run for run in self._holders.free(summary.home).runs if run.place >= summary.stop]
            signs = (run for run in runs[1:] if run.text[:1] == AGENT_ICON or Panel(summary, [run]).is_export)
            parts = (run.outermost_without(summary) for run in signs if not control.opens_agent)
            end = next((part.place for part in parts if isinstance(part, Element) and not part.holds(runs[0])), inf)
            if runs := [run for run in runs if run.place < end]:
                yield Panel(summary.home, runs)

    def _named(self, control: Control, elements: list[Element]) -> Iterator[Panel]:
        """`show(3)` may mean the element `3`, the hidden `result-3`, or an entry in a script's data."""
        icon, keys = control.icon, [key for element in elements for key in _keys_in(element)]

        def nearness(target: Element) -> tuple[bool, int]:
            return target.home.hider is icon.home.hider, icon.shared_ancestor(target).depth

        for index, key in product(self._indexes if keys else (), keys):
            targets = [target for target in index[key][:_MOST_NAMESAKES] if not target.holds(icon)]
            for target in sorted(targets, key=nearness, reverse=True):
                yield (target.attrs.get("id") == key and self._holders.result_in(target)) or self._shown_by(target)
        # `data-action="result"` says what to show, and not whose.
        for key in (key for key in keys if not (key.isalpha() and is_page_wording(key))):
            parts = (part_of(entries.get(key), export=control.opens_agent) for entries in self._page.collections)
            for text in (as_text(part) for part in parts if part is not None):
                yield _stored(icon.home, decoded(text, may_be_base64=self._page.decodes_base64))

    def _shown_by(self, target: Element) -> Panel:
        """What naming an element shows: what follows a checkbox, a heading's section, or the element."""
        siblings = (node for node in target.next_siblings if isinstance(node, Element))
        if target.attrs.get("type") in ("checkbox", "radio"):
            return self._holders.free(next((node for node in siblings if node.name not in ("label", "input")), target))
        if "heading" in target.traits or target.name == "dt":
            ends = (node.place for node in siblings if node.name == target.name or "heading" in node.traits)
            return self._holders.free(Run(target.place, next(ends, target.home.stop), target.home, ""))
        return self._holders.free(target)

    def _hidden(self, control: Control) -> Iterator[Panel]:
        """The hidden elements after the icon, up to the next entry; then those between the call and the icon."""
        scope = control.icon.home.hider
        for start in (control.icon, control.call):
            boxes: dict[Element, None] = {}
            for run in self._holders.after(start):
                if run.home.hider is not scope:
                    boxes[[box for box in run.home.lineage(scope) if box.hider is box][-1]] = None
                elif run is not control.call and (isinstance(run, CallLine) or not says_nothing(run)):
                    break
            yield from map(self._holders.free, boxes)

    def _shown(self, control: Control) -> Iterator[Panel]:
        """Content in plain view: the rest of the icon's line, or an element set apart or in one entry with it."""
        icon = control.icon
        shown = (run for run in self._holders.after(icon) if run.text and run.home.hider is icon.home.hider)
        first = next((run for run in shown if not says_nothing(run)), None)
        if first is None or isinstance(first, CallLine) or STOP_NOTICE.match(first.text):
            return
        entry, panel = first.shared_ancestor(icon), self._holders.free(first.outermost_without(icon))
        if control.opens_agent:
            yield from [panel] if entry.depth > 1 and entry.holds(control.call) and panel.is_export else []
        elif first.home.block is icon.home.block:
            line = takewhile(lambda run: run.home.block is icon.home.block and not _begins_entry(run), shown)
            yield Panel(entry, [first, *line])
        elif boxes := list(filter(_is_result_box, first.home.lineage(entry))):
            yield self._holders.free(boxes[-1])
        elif entry.depth > 1 and not panel.is_export:
            is_aligned = icon.has("button") and (first.has("left") or first.has("right"))
            yield from [] if entry.holds(control.call) and (is_aligned or is_spoken(panel.runs, entry)) else [panel]

    @cached_property
    def _indexes(self) -> tuple[dict[str, list[Element]], dict[str, list[Element]]]:
        """Elements by id, which each sub-agent may repeat; hidden ones by `data-` values and parts of the id."""
        by_id, by_key = defaultdict[str, list[Element]](list), defaultdict[str, list[Element]](list)
        for element in (element for element in self._page.elements if element.attrs and element.depth):
            name = element.attrs.get("id", "")[:200]
            by_id[name].append(element)
            keys = {value for attribute, value in element.attrs.items() if attribute.startswith("data-")}
            keys.update(name[edge.start() :] for edge in re.finditer(r"(?<=[-_])|(?<=\D)(?=\d+$)", name))
            for key in {*keys, re.sub(r"[-_][a-z]+$", "", name)} if element.hider else ():
                by_key[key].append(element)
        return by_id, by_key


def _stored(element: Element, text: str) -> Panel:
    """A Bootstrap popover may be told that its content is markup."""
    is_markup = "true" in (element.attrs.get("data-html"), element.attrs.get("data-bs-html")) and not is_export(text)
    if is_markup and re.search(r"^\s*<(?:pre|code|div|p)[\s>]|<br\b|&lt;|&quot;", text):
        text = text_of(Page(text).runs, as_shown=False)
    return Panel(element, [Run(element.place, element.stop, element, text)], is_stored=True)


def _keys_in(element: Element) -> Iterator[str]:
    """Each short value by which an element may name its content."""
    for name, value in element.attrs.items():
        values = [] if _NO_KEY.fullmatch(name) else handler_arguments(name, value) or [value]
        yield from (key[1] for key in map(_KEY.fullmatch, values) if key and key[1])


def _is_result_box(element: Element) -> bool:
    return element.name in ("pre", "code") or RESULT_WORD.search(element.attrs.get("class", "")) is not None


def _begins_entry(run: Run) -> bool:
    return isinstance(run, CallLine) or run.text[0] == AGENT_ICON or any(caption_in(run.text) or ())
