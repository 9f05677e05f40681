"""`tracetui [PATH...]`: open the explorer."""

import gc
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from tracetui.cli.collect.listen import host_option, port_option
from tracetui.cli.messages import send_warnings_to, tell
from tracetui.cli.options import config_option
from tracetui.ingest.receiver import Receiver
from tracetui.locale import phrase, worded
from tracetui.model.files import InputError
from tracetui.workspace.live import LiveWorkspace
from tracetui.workspace.scan import TABLE_ENDINGS

# With Python's 5 ms, a key press waits that long for a reading thread at each of its many hand-overs.
_THREAD_SWITCH_SECONDS = 0.0005


@click.command("explore")
@click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path))
@config_option
@click.option("--listen", is_flag=True, help="Also receive OpenTelemetry spans into the folder.")
@port_option
@host_option
@click.option("--theme", default="dark", envvar="TRACETUI_THEME", show_envvar=True, help="dark, light, nord, …")
def command(paths: tuple[Path, ...], config: Path | None, listen: bool, port: int, host: str, theme: str) -> int:
    """Open files and folders, and watch them (the default). A table opens by itself."""
    paths = paths or (Path(),)
    for path in paths[listen:]:  # the receiver creates its folder
        if not path.exists():
            raise InputError(phrase("explore.no-such-path", path=str(path)))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(phrase("explore.no-terminal"))
    # A table opens over the dialogues that lie beside it.
    tables = [path for path in paths if _is_table(path)]
    paths = tuple(path for path in paths if path not in tables) or (tables[0].parent,)
    gc.disable()  # until the first frame
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    workspace = LiveWorkspace(paths, config)
    workspace.workers.fork(1)
    with ExitStack() as stack:
        stack.enter_context(workspace)
        from tracetui.ui.app import Explorer

        app = Explorer(workspace, theme=theme, table=next(iter(tables), None))
        send_warnings_to(app.warn)
        if listen:
            receiver = stack.enter_context(Receiver(paths[0], port=port, host=host, on_problem=app.warn))
            app.session.address = receiver.endpoint
        app.run()
    if unsaved := workspace.reviews.unsaved_lines():
        tell("\n".join([worded("review.add-these"), *unsaved]))
    return app.return_code or 0


def _is_table(path: Path) -> bool:
    """Langfuse exports traces as CSV, and ADK keeps its sessions in SQLite."""
    if not (path.name.lower().endswith(TABLE_ENDINGS) and path.is_file()):
        return False
    from tracetui.workspace.index.jobs import starts_like_a_trace

    with suppress(OSError, InputError):  # the table's screen names the cause
        return not starts_like_a_trace(str(path))
    return True
