"""Photos, recordings and files in a message."""

import mimetypes
import re
from urllib.parse import unquote

from tracetui.model import Attachment
from tracetui.readers.suvvy.html.page.nodes import MEDIA, Node, children_of, text_of, walk

_FILE_NAME = re.compile(
    r"[^/\\]{1,200}\.(?:pdf|docx?|xlsx?|pptx?|csv|txt|rtf|zip|rar|png|jpe?g|gif|webp|mp[34]|ogg|oga|wav|mov)", re.I
)
_DECORATION = frozenset({"avatar", "icon", "logo", "emoji", "userpic"})


def is_attachment(node: Node) -> bool:
    if node.name in MEDIA:
        is_tiny = re.fullmatch(r"[1-4]\d(?:px)?", node.attrs.get("width", ""))
        is_icon = is_tiny or (node.name == "img" and children_of(node))
        return not is_icon and not (node.class_words | node.home.class_words) & _DECORATION
    if node.name != "a":
        return False
    address = node.attrs.get("href", "")
    if "download" in node.attrs or address.startswith("data:"):
        return True
    # A link that shows its address is part of the text.
    return _FILE_NAME.fullmatch(_name_in(address)) is not None and "://" not in text_of(walk(node))


def read_attachment(node: Node) -> Attachment:
    """What is inside the element, such as a link's text or a player's fallback, is part of the attachment."""
    inside = [inner for inner in walk(node) if inner.attrs]
    address = next(
        (found for inner in inside for name in ("href", "src", "data") if (found := inner.attrs.get(name))), ""
    )
    given = (inner.attrs.get(name, "") for name in ("download", "data-filename", "alt", "title") for inner in inside)
    shown = text_of(walk(node)).lstrip("📎📄 ") if node.name == "a" else ""
    name = next(filter(None, given), "") or shown or _name_in(address)

    declared = next((inner.attrs["type"] for inner in inside if "type" in inner.attrs), "")
    kind = {"img": "image", "audio": "audio", "video": "video"}.get(node.name or "", "file")
    if not address.startswith("data:"):
        return Attachment(
            type=declared or mimetypes.guess_type(_name_in(address))[0] or kind, name=name, location=address
        )
    media_type, _, data = address.removeprefix("data:").partition(",")
    size = (
        len("".join(data.split()).rstrip("=")) * 3 // 4
        if media_type.endswith(";base64")
        else len(unquote(data).encode())
    )
    return Attachment(type=media_type.partition(";")[0] or kind, name=name, size=size, location=address)


def _name_in(address: str) -> str:
    return "" if address.startswith("data:") else unquote(re.split("[?#]", address)[0].rpartition("/")[2])
