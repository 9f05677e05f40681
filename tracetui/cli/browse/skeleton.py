"""`tracetui skeleton`: a Suvvy page without its content, for a bug report."""

from pathlib import Path

import click

from tracetui.cli.options import confirm_replacing, force_option
from tracetui.locale import phrase
from tracetui.model.decoding import decode
from tracetui.model.files import InputError, os_cause, save_file
from tracetui.readers.format import MAX_DOCUMENT_BYTES, MAX_MEGABYTES
from tracetui.readers.suvvy.html import FORMAT
from tracetui.readers.suvvy.html.skeleton import skeleton_of


@click.command("skeleton")
@click.argument("page", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write here, not to stdout.")
@force_option
def command(page: Path, output: Path | None, force: bool) -> None:
    """Print an HTML export with all that anyone said replaced, to attach to a bug report."""
    try:
        skeleton = skeleton_of(_markup_in(page))
    except (InputError, OSError) as error:
        raise InputError(f"{page}: {os_cause(error) if isinstance(error, OSError) else error}") from None
    if output is None:
        click.echo(skeleton, nl=False)
        return
    if output.exists() and output.samefile(page):
        raise InputError(phrase("skeleton.output-is-page", path=str(output)))
    confirm_replacing(output, force)
    save_file(output, skeleton.encode())


def _markup_in(page: Path) -> str:
    if page.stat().st_size > MAX_DOCUMENT_BYTES:
        raise InputError(phrase("file.page-too-large", megabytes=MAX_MEGABYTES))
    text = decode(page.read_bytes()).text
    if not text or not FORMAT.recognises(text):
        raise InputError(phrase("skeleton.not-a-page"))
    return text
