"""Switches on a framework's OpenTelemetry instrumentation at the moment when the program imports the framework.

The spans go to a tracer provider of our own, never the global one: the program may export that to a vendor.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cache, partial, wraps
from importlib import import_module
from typing import Any

ENDPOINT, NOTES, FIELDS = "TRACETUI_RECORD_TO", "TRACETUI_RECORD_NOTES", "TRACETUI_RECORD_FIELDS"
_MOST = 100_000
_BATCH_MILLISECONDS = 200
# Now, since `sitecustomize` takes this folder off the path again.
_own_models = import_module(__name__.replace("tracetui_hooks", "tracetui_own_models"))


class _AfterImport:
    def __init__(self, name: str, action: Callable[[Any], None]) -> None:
        self._name, self._action = name, action

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != self._name:
            return None
        later: list[Any] = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader, self._action)
        return spec


class _Loader:
    def __init__(self, loader: Any, action: Callable[[Any], None]) -> None:
        self._loader, self._action = loader, action

    def exec_module(self, module: Any) -> None:
        self._loader.exec_module(module)
        self._action(module)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)


def after_import(name: str, action: Callable[[Any], None]) -> None:
    """Call `action` with the module before its importer gets it, or now if it is already imported."""
    if name in sys.modules:
        action(sys.modules[name])
    else:
        sys.meta_path.insert(0, _AfterImport(name, action))


def given_fields() -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in os.environ.get(FIELDS, "").splitlines())


def is_agents_sdk(module: Any) -> bool:
    """Many projects have a package of their own named `agents`."""
    return hasattr(module, "RunContextWrapper")


def record_frameworks(session: str = "") -> None:
    """A `session` puts all spans into one conversation, and marks it as one whose tools are frozen."""
    marks = {f"tracetui.metadata.{name}": value for name, value in given_fields().items()}
    if session:
        marks |= {"session.id": session, "tracetui.metadata.tools": "frozen"}
    provider = partial(_provider, tuple(marks.items()))
    os.environ.update(LANGSMITH_TRACING_V2="false", PYDANTIC_AI_NO_VERSION_CHECK="1")
    for module, extra, switch_on in (
        ("agents", "openai-agents", _openai_agents),
        ("google.adk.telemetry.tracing", "adk", _adk),
        ("langchain_core", "langchain", _langchain),
        ("pydantic_ai", "pydantic-ai", _pydantic_ai),
    ):
        after_import(module, partial(_attempt, extra, switch_on, provider))


def _attempt(extra: str, switch_on: Callable[[Any, Any], None], provider: Callable[[], Any], module: Any) -> None:
    try:
        switch_on(module, provider)
    except Exception as error:  # the program runs all the same, and tracetui says what to install
        with open(os.environ[NOTES], "a", encoding="utf-8") as notes:  # noqa: PTH123
            print(extra, *str(error).split(), file=notes)


@cache
def _provider(marks: tuple[tuple[str, Any], ...]) -> Any:
    sdk, export = import_module("opentelemetry.sdk.trace"), import_module("opentelemetry.sdk.trace.export")
    otlp = import_module("opentelemetry.exporter.otlp.proto.http.trace_exporter")
    resource = import_module("opentelemetry.sdk.resources").Resource.create()
    # The program's own settings could sample spans away, cut them short, or add its vendor's key to each request.
    settings = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OTEL_")}
    try:
        provider = sdk.TracerProvider(resource=resource, span_limits=sdk.SpanLimits(max_span_attributes=_MOST))
        batches = export.BatchSpanProcessor(
            otlp.OTLPSpanExporter(endpoint=os.environ[ENDPOINT]),
            max_queue_size=_MOST,
            max_export_batch_size=64,
            schedule_delay_millis=_BATCH_MILLISECONDS,
        )
    finally:
        os.environ.update(settings)
    batches.on_start = lambda span, parent_context=None: span.set_attributes(dict(marks))
    provider.add_span_processor(batches)
    return provider


def _openai_agents(agents: Any, provider: Callable[[], Any]) -> None:
    if not is_agents_sdk(agents):
        return
    agents.set_trace_processors([])  # by default they upload to OpenAI
    instrumentor = import_module("openinference.instrumentation.openai_agents").OpenAIAgentsInstrumentor()
    instrumentor.instrument(tracer_provider=provider(), raise_exception_on_conflict=True)
    # Programs switch tracing off, or empty the processors, to stop that upload. Ours stays on, and stays the only one.
    agents.set_tracing_disabled(False)
    tracing = agents.tracing.get_trace_provider()
    tracing.set_disabled = tracing.set_processors = tracing.register_processor = lambda *_, **__: None
    # A run that resumes after an approval rejoins its ended trace, whose further spans the instrumentor would drop.
    agents.tracing.context._trace_id_was_started = lambda _: False
    _own_models.record(agents)


def _adk(tracing: Any, provider: Callable[[], Any]) -> None:
    theirs, ours = tracing.tracer, provider().get_tracer("gcp.vertex.agent")
    for name, module in list(sys.modules.items()):
        if name.startswith("google.adk.") and vars(module).get("tracer") is theirs:
            vars(module)["tracer"] = ours
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "SPAN_ONLY"


def _langchain(_: Any, provider: Callable[[], Any]) -> None:
    instrumentor = import_module("openinference.instrumentation.langchain").LangChainInstrumentor()
    instrumentor.instrument(tracer_provider=provider(), raise_exception_on_conflict=True)


def _pydantic_ai(pydantic_ai: Any, provider: Callable[[], Any]) -> None:
    ours = {"tracer_provider": provider(), "meter_provider": import_module("opentelemetry.metrics").NoOpMeterProvider()}
    settings = pydantic_ai.InstrumentationSettings
    initialise = settings.__init__
    # An agent with instrumentation of its own does not heed `instrument_all`.
    settings.__init__ = wraps(initialise)(lambda self, **given: initialise(self, **{**given, **ours}))
    pydantic_ai.Agent.instrument_all()
