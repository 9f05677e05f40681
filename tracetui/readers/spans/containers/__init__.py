"""The files that spans come in. A container knows where ids, times and attributes are, but not what they mean."""

from typing import Any

from tracetui.readers.format import Format
from tracetui.readers.spans.containers import (
    clickhouse,
    jaeger,
    langfuse,
    langfuse_csv,
    langsmith,
    mlflow,
    openai_agents,
    otlp,
    otlp_logs,
    otlp_protobuf,
    phoenix,
    sdk_dump,
)

FORMATS: tuple[Format[Any], ...] = (
    otlp_protobuf.FORMAT,
    langfuse_csv.FORMAT,
    otlp.FORMAT,
    otlp_logs.FORMAT,
    openai_agents.FORMAT,
    *langfuse.FORMATS,
    *langsmith.FORMATS,
    mlflow.FORMAT,
    jaeger.FORMAT,
    phoenix.FORMAT,
    clickhouse.FORMAT,
    sdk_dump.FORMAT,
)
