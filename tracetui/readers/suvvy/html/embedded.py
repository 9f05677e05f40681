"""An export that a page keeps as JSON for a script to draw. It is drawn here, and then read like any other."""

from html import escape

from tracetui.model import Value, as_text
from tracetui.readers.suvvy.html.header import header_in
from tracetui.readers.suvvy.html.page.stored import is_export
from tracetui.readers.suvvy.html.wording import CALL_HEAD
from tracetui.readers.values import first_of, objects_in, text_of

_SENDER = ("role", "sender", "message_sender", "author", "from", "type")


def messages_in(document: Value) -> list[dict[str, Value]]:
    holders = (document, first_of(document, "dialogue"))
    lists = (first_of(holder, name) for holder in holders for name in ("messages", "history", "memory"))
    found = (objects_in(candidate) for candidate in (document, *lists))
    return next((messages for messages in found if messages and text_of(messages[0], *_SENDER)), [])


def drawn(document: Value) -> str:
    header = header_in(document)
    rows = "".join(map(_row, messages_in(document)))
    return f"<body><pre>{escape(as_text(header)) if header else ''}</pre><main>{rows}</main></body>"


def _row(message: dict[str, Value]) -> str:
    text = text_of(message, "text", "content", "message", "call")
    name, arguments = text_of(message, "function", "name"), first_of(message, "arguments", "args")
    if name and arguments is not None and not CALL_HEAD.match(text):
        text = f"⚙️ Выполняется функция {name}({as_text(arguments)})"
    parts = [f'<pre class="text">{escape(text)}</pre>']
    if (result := first_of(message, "result", "response", "output")) is not None:
        parts.append(f"<details><summary>ℹ️</summary><pre>{escape(as_text(result))}</pre></details>")
    if export := next(filter(is_export, message.values()), None):
        parts.append(f'<button data-export="{escape(as_text(export))}">🤖</button>')
    sender, time = text_of(message, *_SENDER), text_of(message, "time", "timestamp", "created_at", "date")
    return f'<div data-role="{escape(sender)}" data-time="{escape(time)}">{"".join(parts)}</div>'
