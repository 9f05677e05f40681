"""An attachment's content, and handing it to the system's viewer, which gets only files that cannot run."""

import math
import mimetypes
import re
import tempfile
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import DataHandler, Request

from tracetui.locale import phrase
from tracetui.model import Attachment
from tracetui.model.files import InputError

# No SVG, HTML or office documents: they can carry scripts or macros.
_VIEWABLE = re.compile(
    r"\.(png|jpe?g|gif|webp|bmp|heic|tiff?|wav|mp3|ogg|oga|opus|m4a|aac|flac|mp4|webm|mov|mkv|avi|pdf|txt)"
)
_ENDINGS = {"audio/wav": ".wav", "audio/wave": ".wav", "audio/mp3": ".mp3", "audio/ogg": ".ogg", "audio/webm": ".webm"}
_ENDINGS |= {"image/jpg": ".jpg", "image/webp": ".webp", "audio/mp4": ".m4a", "audio/flac": ".flac"}


def viewable(attachment: Attachment, export: Path) -> str:
    """A web address or an absolute path that is safe to open. Raises `InputError` or `OSError`."""
    if attachment.location.lower().startswith(("http://", "https://")):
        return quote(attachment.location, safe=":/?#@&=+,%~")
    return _copy(*content_of(attachment, export))


def content_of(attachment: Attachment, export: Path, most_bytes: float = math.inf) -> tuple[bytes, str]:
    """The bytes and file ending of what lies in the export or beside it. Nothing is fetched."""
    location = attachment.location
    if location[:5].lower() == "data:":
        _check_size(len(location) * 3 // 4, most_bytes)
        return _unpacked(attachment)
    if urlsplit(location.replace("[", "")).scheme or location.startswith(("/", "\\")) or "\0" in location:
        raise InputError(phrase("ui.attachment.elsewhere"))
    path = (export.parent / location).resolve()
    if not path.is_relative_to(export.parent.resolve()):
        raise InputError(phrase("ui.attachment.outside"))
    if not path.is_file():
        raise InputError(phrase("ui.attachment.missing", path=str(path)))
    _check_size(path.stat().st_size, most_bytes)
    return path.read_bytes(), path.suffix.lower()


def _check_size(size: int, most_bytes: float) -> None:
    if size > most_bytes:
        raise InputError(phrase("ui.attachment.too-large", size=most_bytes / 1e6))


def _unpacked(attachment: Attachment) -> tuple[bytes, str]:
    try:
        content = DataHandler().data_open(Request(attachment.location))
    except ValueError:
        raise InputError(phrase("ui.attachment.damaged")) from None
    kind = content.headers.get_content_type()
    return content.read(), _ENDINGS.get(kind) or mimetypes.guess_extension(kind) or ""


def _copy(data: bytes, ending: str) -> str:
    """A private copy has a name of our making and no execute bit."""
    if not _VIEWABLE.fullmatch(ending) or data.startswith(
        (b"MZ", b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"[Desktop Entry]")
    ):
        raise InputError(phrase("ui.attachment.may-run"))
    with tempfile.NamedTemporaryFile(prefix="tracetui-", suffix=ending, delete=False) as file:
        file.write(data)
    return file.name
