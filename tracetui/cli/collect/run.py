"""`tracetui run`: run a program and record its traces."""

import shlex
import shutil
import signal
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import click

from tracetui.cli.messages import tell
from tracetui.ingest.receiver import Receiver
from tracetui.locale import phrase
from tracetui.model.files import InputError
from tracetui.regression.record.environment import PACKAGES, exporting_to, instrumented, unrecorded_frameworks

_KILLED = 128


@click.command("run", context_settings={"ignore_unknown_options": True})
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("program", nargs=-1, required=True, type=click.UNPROCESSED, metavar="-- COMMAND...")
@click.option(
    "--field", "fields", metavar="NAME=VALUE", multiple=True, help="Label the dialogues, as for `compare --by`."
)
def command(folder: Path, program: tuple[str, ...], fields: tuple[str, ...]) -> int:
    """Run a program and record its traces into a folder.

    The OpenAI Agents SDK, ADK, LangChain, LangGraph and Pydantic AI are recorded with no change to the program. Its
    tools run for real. Exits with the program's status.
    """
    if wrong := [field for field in fields if not all(field.partition("="))]:
        raise InputError(phrase("record.bad-field", field=wrong[0]))
    if not (executable := shutil.which(program[0])):
        raise InputError(phrase("record.no-program", program=program[0], folder=str(folder)))
    with tempfile.TemporaryDirectory(prefix="tracetui-") as scratch:
        notes = Path(scratch, "notes")
        with Receiver(folder, port=0, on_problem=cache(tell)) as receiver:
            status = _wait([executable, *program[1:]], instrumented(exporting_to(receiver.endpoint, notes), fields))
        missing = unrecorded_frameworks(notes)
    for advice in missing:
        tell(advice)
    if receiver.stored:
        tell(phrase("record.done", count=receiver.stored, folder=shlex.quote(str(folder))))
    elif status and not missing:
        tell(phrase("record.crashed", status=status))
    elif not missing:
        tell(phrase("record.nothing"))
        for extra, packages in PACKAGES.items():
            tell(f"  {extra}: pip install {packages}")
    return status if status >= 0 else _KILLED - status


def _wait(program: list[str], environment: dict[str, str]) -> int:
    """The receiver must outlive the program, which sends its last spans on its way out."""
    with subprocess.Popen(program, env=environment) as process:
        # The terminal sends Ctrl+C to the program itself.
        on_interrupt = signal.signal(signal.SIGINT, lambda *_: None)
        on_terminate = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            return process.wait()
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
            signal.signal(signal.SIGTERM, on_terminate)
