"""Content that a page stores as text: in an attribute, a click handler, a `data:` address or a script."""

import base64
import re
from collections.abc import Iterator
from urllib.parse import unquote

from tracetui.model import Value
from tracetui.readers.suvvy.html.page.document import Page
from tracetui.readers.suvvy.html.page.nodes import Element, Node, text_of, walk
from tracetui.readers.suvvy.html.page.scripts import STRING, script_text, string_value
from tracetui.readers.suvvy.html.wording import RESULT_WORD, RUNNING, SUB_AGENT_WORD, is_page_wording
from tracetui.readers.values import parse_container

_KEY = re.compile(r"[\w.:-]{1,80}")
_ARGUMENT = re.compile(
    rf"(?P<string>{STRING})|(?<![\w.])(?P<word>\d+\b|\w+(?=\.(?:show|open|toggle|hidden|style)))", re.S
)
_SHOWS_WORD = re.compile(r"""alert\(|^\w+\(["'][A-Za-z]+["']\);?$""")
_HANDLER = re.compile(r"on\w+|@click.*|x-on:.*|v-on:.*")
_NOT_KEYS = frozenset(
    {"class", "style", "type", "role", "title", "aria-label", "tabindex", "data-toggle", "data-bs-toggle"}
)
_CONTENT_ATTRIBUTE = re.compile(
    r"data-(?:[\w-]*-)?(?:result|response|output|content|payload|text|body|value|json|b64|base64)"
)
_TOOLTIP_ATTRIBUTE = re.compile(
    r"data-[\w-]*(?:title|tip|info|details?|message)|title|aria-description|aria-label|data-[\w-]+"
)
_NOT_CONTENT = re.compile(
    r"data-(?:[\w-]*-)?(?:id|key|index|idx|ref|toggle|target|placement|trigger|html|role|type|kind|action|name|time|ts|args|arguments)"
)
_EXPORT = re.compile(rf"llm_code|hannel_name|{RUNNING}|class=\\?[\"'][^\"']{{0,80}}\b(?:message|msg)\b", re.IGNORECASE)
_FORMATTING = re.compile(r"^\s*<(?:pre|code|div|p)[\s>]|<br\b|&lt;|&quot;")
_PERCENT_ENCODED = re.compile(r"(?:[\w.~!*'()/-]|%[0-9A-F]{2})*+", re.ASCII)


def stored_text(node: Node) -> str:
    """What an element carries without showing it."""
    given = node.attrs
    if node.name == "script" and isinstance(node, Element):
        return "" if given.get("type", "module").endswith(("module", "javascript")) else script_text(node)
    if node.name in ("iframe", "object", "embed"):
        sources = (given.get(name, "") for name in ("src", "data-src", "data"))
        address = next((source for source in sources if source.startswith("data:text/")), "")
        return given.get("srcdoc") or given.get("data-srcdoc") or _text_in_address(address)
    if node.name == "input" and given.get("type") == "hidden":
        return given.get("value", "")
    return node.text.strip() if node.name == "textarea" else ""


def keys_in(element: Node) -> Iterator[str]:
    """Each short value by which an element may name its content."""
    for name, value in element.attrs.items():
        if _is_handler(name, value):
            candidates = list(_arguments(value))
        else:
            candidates = [] if name in _NOT_KEYS or len(value) > 200 else [value]
        yield from (key for candidate in candidates if _KEY.fullmatch(key := candidate.removeprefix("#")))


def inline_payloads(elements: list[Node], opens: str, *, is_last_resort: bool = False) -> Iterator[str]:
    """The content that a control carries itself. A tooltip may only describe the control, so it is a last resort."""
    for element in elements:
        for name, value in element.attrs.items():
            for text in _carried(name, value, is_last_resort):
                if is_export(text) == (opens == "sub-agent"):
                    yield _as_shown(text, element) if opens == "result" else text


def _as_shown(text: str, control: Node) -> str:
    """A Bootstrap popover may be told that its content is markup."""
    is_markup = "true" in (control.attrs.get("data-html"), control.attrs.get("data-bs-html"))
    return text_of(walk(Page(text).root)) if is_markup and _FORMATTING.search(text) else text


def _carried(name: str, value: str, is_last_resort: bool) -> list[str]:
    if value.startswith(("data:text/", "data:application/")):
        return [_text_in_address(value)]
    if _is_handler(name, value):
        return _handler_texts(value, is_last_resort)[-1:]
    if name.startswith("data-") and (text := _packed_export(value)):
        return [text]
    if _CONTENT_ATTRIBUTE.fullmatch(name) and (is_last_resort or not _KEY.fullmatch(value.removeprefix("#"))):
        return [_from_base64(value) if "64" in name else value]
    if not is_last_resort:
        return []
    is_tooltip = _TOOLTIP_ATTRIBUTE.fullmatch(name) and not _NOT_CONTENT.fullmatch(name) and value.strip()
    may_be_key = name.startswith("data-") and not name.endswith(("tip", "title")) and _is_word(value)
    return [value] if is_tooltip and not may_be_key and not is_page_wording(value) and value[0] != "ℹ" else []


def _is_word(value: str) -> bool:
    is_encoded = len(value) >= 16 and _from_base64(value) != value
    return re.fullmatch(r"#?[\w-]+", value, re.ASCII) is not None and not is_encoded


def _packed_export(text: str) -> str:
    """An export is known on sight, so it needs no hint of how it was encoded."""
    text = _decoded(text, may_be_base64=True)
    return text if is_export(text) else ""


def _handler_texts(code: str, is_last_resort: bool) -> list[str]:
    """One word is taken for an id, unless it names nothing and is alerted, follows a title or is a plain word."""
    if "querySelector" in code or "closest" in code:
        return []
    arguments = [_packed_export(text) or _decoded(text, may_be_base64="atob" in code) for text in _arguments(code)]
    texts = [text for text in arguments if not is_page_wording(text)]
    is_text = is_last_resort and (_SHOWS_WORD.search(code) or any(map(is_page_wording, arguments[:1])))
    return [text for text in texts if is_text or not re.fullmatch(r"[.#]?[\w.:-]*", text, re.ASCII)]


def part_of(entry: Value, opens: str) -> Value:
    """The result or the export, where a script keeps a record of the whole call."""
    if not isinstance(entry, dict) or is_export(entry):
        return entry
    export = next((value for value in entry.values() if is_export(value)), None)
    if opens == "sub-agent":
        return export
    results = [name for name in entry if RESULT_WORD.fullmatch(name.removeprefix("tool_"))]
    others = (name for name in entry if name not in results and entry[name] is not None and entry[name] is not export)
    is_record = all(
        re.match("id|name|func|tool|arg|call|type|title|agent|export", name) or SUB_AGENT_WORD.match(name)
        for name in others
    )
    return entry[results[0]] if results and is_record else entry


def unpacked(value: Value, page: Page) -> Value:
    """A stored value, decoded. A word may look like base64, so it is that only if the page's script decodes it."""
    if not isinstance(value, str) or not value or " " in value:
        return value
    return _decoded(value, may_be_base64=any(each.script_data.decodes_base64 for each in page.with_outer_pages()))


def is_export(value: Value) -> bool:
    if isinstance(value, str) and value.lstrip().startswith("<"):
        return _EXPORT.search(value) is not None
    value = parse_container(value) if isinstance(value, str) and '"messages"' in value else value
    return isinstance(value, dict) and "messages" in value and ("bot" in value or "dialogue" in value)


def _text_in_address(address: str) -> str:
    """The text in a `data:` URI."""
    kind, _, data = address.partition(",")
    return _from_base64(unquote(data)) if kind.endswith(";base64") else unquote(data)


def _decoded(text: str, *, may_be_base64: bool) -> str:
    text = _from_base64(text) if may_be_base64 else text
    return unquote(text) if _PERCENT_ENCODED.fullmatch(text) else text


def _from_base64(text: str) -> str:
    try:
        return base64.b64decode(text, validate=True).decode()
    except ValueError:
        return text


def _is_handler(name: str, value: str) -> bool:
    return _HANDLER.fullmatch(name) is not None or value.startswith("javascript:")


def _arguments(code: str) -> Iterator[str]:
    for match in _ARGUMENT.finditer(code.replace("void(0)", "")):
        yield string_value(match["string"]) if match["string"] else match["word"]
