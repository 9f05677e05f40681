"""What a program is told so that its spans reach a receiver, and what it leaves word of."""

import os
from collections.abc import Sequence
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.regression.record.startup import tracetui_hooks

_EXPORT = "opentelemetry-sdk opentelemetry-exporter-otlp-proto-http"
PACKAGES = {
    "openai-agents": f"openinference-instrumentation-openai-agents {_EXPORT}",
    "langchain": f"openinference-instrumentation-langchain {_EXPORT}",
    "adk": _EXPORT,
    "pydantic-ai": _EXPORT,
}
"""What recording each framework needs beside the framework, by the name of the extra that brings it."""


def exporting_to(endpoint: str, notes: Path) -> dict[str, str]:
    """This process's environment, with any OpenTelemetry exporter pointed at the receiver."""
    # Through a proxy, spans would leave the machine.
    direct = ",".join(filter(None, (os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1")))
    return {
        **os.environ,
        **dict.fromkeys(("no_proxy", "NO_PROXY"), "*" if direct.startswith("*,") else direct),
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": endpoint,
        "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL": "http/protobuf",
        tracetui_hooks.ENDPOINT: endpoint,
        tracetui_hooks.NOTES: str(notes),
    }


def instrumented(environment: dict[str, str], fields: Sequence[str]) -> dict[str, str]:
    """Every Python that starts in it records the frameworks that it imports, with these `NAME=VALUE` fields."""
    path = (str(Path(tracetui_hooks.__file__).parent), environment.get("PYTHONPATH"))
    return {**environment, "PYTHONPATH": os.pathsep.join(filter(None, path)), tracetui_hooks.FIELDS: "\n".join(fields)}


def unrecorded_frameworks(notes: Path) -> list[Phrase]:
    """What to install for each framework that the program used and that could not be recorded."""
    lines = notes.read_text("utf-8").splitlines() if notes.exists() else []
    causes = {extra: cause for extra, _, cause in (line.partition(" ") for line in lines)}
    return [
        phrase("record.missing", framework=extra, cause=cause, packages=PACKAGES[extra])
        for extra, cause in causes.items()
    ]
