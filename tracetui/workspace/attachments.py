"""Handing an attachment to the system's viewer. Only kinds of file that are viewed, never run, get through."""

import mimetypes
import re
import tempfile
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import DataHandler, Request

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
    location = attachment.location
    if location[:5].lower() == "data:":
        return _unpacked(attachment)
    if location.lower().startswith(("http://", "https://")):
        return quote(location, safe=":/?#@&=+,%~")
    if urlsplit(location.replace("[", "")).scheme or location.startswith(("/", "\\")) or "\0" in location:
        raise InputError("only web addresses and files beside the export are opened")
    path = (export.parent / location).resolve()
    if not path.is_relative_to(export.parent.resolve()):
        raise InputError("it lies outside the export's folder")
    if not path.is_file():
        raise InputError(f"{path} is not there")
    return _copy(path.read_bytes(), path.suffix.lower())


def _unpacked(attachment: Attachment) -> str:
    try:
        content = DataHandler().data_open(Request(attachment.location))
    except ValueError:
        raise InputError("its content is damaged") from None
    kind = content.headers.get_content_type()
    return _copy(content.read(), _ENDINGS.get(kind) or mimetypes.guess_extension(kind) or "")


def _copy(data: bytes, ending: str) -> str:
    """A private copy has a name of our making and no execute bit."""
    if not _VIEWABLE.fullmatch(ending) or data.startswith(
        (b"MZ", b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"[Desktop DialogueSummary]")
    ):
        raise InputError("only pictures, sound, video, PDF and plain text are opened, since other files can run code")
    with tempfile.NamedTemporaryFile(prefix="tracetui-", suffix=ending, delete=False) as file:
        file.write(data)
    return file.name
