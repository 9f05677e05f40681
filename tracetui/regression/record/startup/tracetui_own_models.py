"""In the Agents SDK each model class reports its own calls, so a program's own class, or `ScriptedModel`, would leave
a trace with no message in it. This reports the calls that no class has reported.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import wraps
from importlib import import_module
from typing import Any

_PARAMETERS = ("system_instructions", "input", "model_settings", "tools")
_REPORTING = ("agents.models.", "agents.extensions.")
# The spans begun during this call. A class that retries or routes leaves the report to the model that it calls.
_begun: ContextVar[list[Any] | None] = ContextVar("begun", default=None)


def record(agents: Any) -> None:
    tracing = agents.tracing.get_trace_provider()
    create_span = tracing.create_span

    def noted(*args: Any, **kwargs: Any) -> Any:
        span = create_span(*args, **kwargs)
        if (begun := _begun.get()) is not None:
            begun.append(span)
        return span

    def on_subclass(kind: Any, /, **options: Any) -> None:
        super(agents.Model, kind).__init_subclass__(**options)
        for name, wrap in (("get_response", _whole), ("stream_response", _streamed)):
            if name in vars(kind) and not kind.__module__.startswith(_REPORTING):
                setattr(kind, name, wraps(vars(kind)[name])(wrap(vars(kind)[name])))

    tracing.create_span = noted
    agents.Model.__init_subclass__ = classmethod(on_subclass)


def _whole(method: Any) -> Callable[..., Any]:
    async def get_response(model: Any, *args: Any, **kwargs: Any) -> Any:
        report = _begin(args, kwargs)
        response = await method(model, *args, **kwargs)
        report(response)
        return response

    return get_response


def _streamed(method: Any) -> Callable[..., Any]:
    async def stream_response(model: Any, *args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        report = _begin(args, kwargs)
        events, response = method(model, *args, **kwargs), None
        try:
            async for event in events:
                response = event.response if getattr(event, "type", "") == "response.completed" else response
                yield event
        finally:
            if hasattr(events, "aclose"):
                await events.aclose()
            report(response)

    return stream_response


def _begin(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Callable[[Any], None]:
    """A function to call with the response."""
    agents, outer = import_module("agents"), _begun.get()
    begun = [] if outer is None else outer
    _begun.set(begun)
    first, started_at = len(begun), agents.tracing.util.time_iso()
    given = dict(zip(_PARAMETERS, args)) | kwargs  # noqa: B905 (the other arguments are not needed)

    def report(response: Any) -> None:
        later = (span.span_data for span in begun[first:])
        if response is None or any(data.type in ("generation", "response") and data.input for data in later):
            return
        with suppress(Exception):  # an item with no chat form must not end the program; the call is then unrecorded
            chat = import_module("agents.models.chatcmpl_converter").Converter
            system = [{"role": "system", "content": text} for text in [given["system_instructions"]] if text]
            usage = response.usage
            span = agents.generation_span(
                input=[*system, *chat.items_to_messages(given["input"])],
                output=chat.items_to_messages([item.model_dump(exclude_unset=True) for item in response.output]),
                tools=[chat.tool_to_openai(tool) for tool in given["tools"] if isinstance(tool, agents.FunctionTool)],
                usage=usage and {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens},
            )
            span._started_at = started_at  # `start` would take the present moment
            span._processor.on_span_start(span)
            span.finish()

    return report
