"""A small picture in half-cell blocks, which any colour terminal can draw. It is made in a worker process."""

import sys
from io import BytesIO, StringIO
from pathlib import Path

from rich.console import Console

from tracetui.locale import phrase
from tracetui.model import Attachment
from tracetui.model.files import InputError
from tracetui.ui.drawing.lines import Line

_MOST_BYTES, _MOST_PIXELS = 20_000_000, 50_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


def picture_lines(attachment: Attachment, export: Path, columns: int, rows: int) -> list[Line]:
    """Raises `InputError` with the reason why it is not drawn."""
    from PIL import Image, ImageOps

    from tracetui.workspace.attachments import content_of

    try:
        picture: Image.Image = Image.open(BytesIO(content_of(attachment, export, _MOST_BYTES)[0]), formats=_FORMATS)
        if picture.width * picture.height > _MOST_PIXELS:
            raise Image.DecompressionBombError
        picture.thumbnail((columns * 4, columns * 4))
        picture = ImageOps.contain(ImageOps.exif_transpose(picture).convert("RGBA"), (columns, rows * 2))
    except Image.DecompressionBombError:
        raise InputError(phrase("ui.picture.too-large", most=_MOST_PIXELS // 10**6)) from None
    except (OSError, ValueError, SyntaxError):
        raise InputError(phrase("ui.picture.unreadable", formats=_FORMATS)) from None
    picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)

    # Given a terminal, textual-image would question it and take the explorer's keys for the answer.
    terminal, sys.__stdout__ = sys.__stdout__, StringIO()  # type: ignore[misc, assignment]
    try:
        from textual_image.renderable.halfcell import Image as HalfCells

        cells = HalfCells(picture, picture.width, max(1, picture.height // 2))
        drawn = Console(width=columns, height=rows, file=StringIO()).render_lines(cells, pad=False)
    finally:
        sys.__stdout__ = terminal  # type: ignore[misc]
    return [Line([(cell.text, str(cell.style or "").replace(" ", "_")) for cell in row]) for row in drawn]
