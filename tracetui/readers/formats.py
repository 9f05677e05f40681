"""Every format that can be read. The first that recognises an input reads it."""

from typing import Any

from tracetui.readers import adk, langgraph_state, own_report
from tracetui.readers.benchmarks import atif, inspect_ai, swe_agent, tau2
from tracetui.readers.chat import log as chat_log
from tracetui.readers.coding import claude_code, codex, gemini_cli
from tracetui.readers.dograh import run as dograh_run
from tracetui.readers.dograh import summaries as dograh_summaries
from tracetui.readers.dograh import transcript as dograh_transcript
from tracetui.readers.format import Format
from tracetui.readers.spans.formats import FORMATS as SPAN_CONTAINERS
from tracetui.readers.suvvy import api as suvvy_api
from tracetui.readers.suvvy import html as suvvy_html

FORMATS: tuple[Format[Any], ...] = (
    own_report.FORMAT,
    suvvy_html.FORMAT,
    suvvy_api.FORMAT,
    dograh_run.FORMAT,
    dograh_transcript.FORMAT,
    *dograh_summaries.FORMATS,
    *SPAN_CONTAINERS,
    *adk.FORMATS,
    claude_code.FORMAT,
    codex.FORMAT,
    gemini_cli.FORMAT,
    atif.FORMAT,
    *inspect_ai.FORMATS,
    swe_agent.FORMAT,
    tau2.FORMAT,
    langgraph_state.FORMAT,
    chat_log.FORMAT,
    adk.SETTINGS,
)
