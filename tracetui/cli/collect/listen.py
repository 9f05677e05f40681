"""`tracetui listen`: the receiver without the explorer."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import click

from tracetui.cli.messages import tell
from tracetui.ingest.receiver import DEFAULT_HOST, DEFAULT_PORT, Receiver
from tracetui.locale import phrase

REPORT_SECONDS = 1

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="The port to receive on; 0 takes any free one.",
)
host_option = click.option(
    "--host",
    default=DEFAULT_HOST,
    show_default=True,
    help="The address to receive on. With 0.0.0.0, anyone who can reach this machine can send.",
)


@click.command("listen")
@click.argument("folder", type=click.Path(path_type=Path))
@port_option
@host_option
def command(folder: Path, port: int, host: str) -> None:
    """Receive OpenTelemetry spans into a folder.

    Accepts OTLP over HTTP, in protobuf or JSON, until Ctrl+C. To watch the dialogues as they arrive, run
    `tracetui FOLDER --listen` instead.
    """
    last_problem = ""

    def report(problem: str) -> None:
        nonlocal last_problem
        if problem != last_problem:  # an exporter repeats its mistake with every batch
            tell(problem)
        last_problem = problem

    receiver = Receiver(folder, port=port, host=host, on_problem=report)
    with suppress(KeyboardInterrupt), receiver:
        # Containers and service managers stop a program with SIGTERM.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        tell(phrase("listen.endpoint", endpoint=receiver.endpoint))
        if not receiver.is_loopback:
            tell(phrase("listen.open"))
        tell(phrase("listen.folder", folder=str(folder)))
        reported = 0
        while True:
            time.sleep(REPORT_SECONDS)
            if (stored := receiver.stored) != reported:
                tell(phrase("listen.batch", time=time.strftime("%H:%M:%S"), count=stored - reported))
                reported, last_problem = stored, ""
    tell(phrase("listen.total", count=receiver.stored))
