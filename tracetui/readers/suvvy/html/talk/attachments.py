"""Photos, recordings and files in a message."""

import mimetypes
import re
from itertools import groupby
from urllib.parse import unquote

from tracetui.model import Attachment
from tracetui.readers.suvvy.html.page.runs import Element, Run

_FILE_NAME = re.compile(
    r"[^/\\]{1,200}\.(?:pdf|docx?|xlsx?|pptx?|csv|txt|rtf|zip|rar|png|jpe?g|gif|webp|mp[34]|ogg|oga|wav|mov)", re.I
)


def with_attachments(runs: list[Run]) -> list[Run]:
    """The texts, and one empty run for each attachment. A link's text or a player's fallback is part of it."""
    found: list[Run] = []
    for element, inside in groupby(runs, _attachment_around):
        if element:
            first = next(inside)
            found.append(Run(first.place, first.stop, element, "", line=first.line))
        else:
            found += [run for run in inside if run.text]
    return found


def _attachment_around(run: Run) -> Element | None:
    is_icon = run.text and run.home.name == "img"
    around = list(run.home.lineage()) if run.has("media") and not is_icon else []
    return next(filter(_is_attachment, reversed(around)), None)


def _is_attachment(element: Element) -> bool:
    address = element.attrs.get("href", "")
    if element.name != "a":
        is_tiny = re.fullmatch(r"[1-4]\d(?:px)?", element.attrs.get("width", ""))
        is_decoration = is_tiny or element.party or "decoration" in element.traits | element.home.traits
        return "media" in element.traits and not is_decoration
    # A link that shows its address is part of the text.
    is_file = _FILE_NAME.fullmatch(_name_in(address)) is not None and "://" not in element.text
    return is_file or "download" in element.attrs or address.startswith("data:")


def read_attachment(element: Element) -> Attachment:
    inside = [element, *element.find_all()]

    def first(*names: str) -> str:
        return next((str(inner[name]) for name in names for inner in inside if inner.attrs.get(name)), "")

    address, shown = first("href", "src", "data"), element.text.strip().lstrip("📎📄 ") if element.name == "a" else ""
    name = first("download", "data-filename", "alt", "title") or shown or _name_in(address)
    kind = {"img": "image", "audio": "audio", "video": "video"}.get(element.name, "file")
    if not address.startswith("data:"):
        media_type = first("type") or mimetypes.guess_type(_name_in(address))[0] or kind
        return Attachment(type=media_type, name=name, location=address)
    media_type, _, data = address.removeprefix("data:").partition(",")
    is_base64 = media_type.endswith(";base64")
    size = len("".join(data.split()).rstrip("=")) * 3 // 4 if is_base64 else len(unquote(data).encode())
    return Attachment(type=media_type.partition(";")[0] or kind, name=name, size=size, location=address)


def _name_in(address: str) -> str:
    return "" if address.startswith("data:") else unquote(re.split("[?#]", address)[0].rpartition("/")[2])
