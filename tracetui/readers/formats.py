"""Every format that can be read. The first that recognises an input reads it."""

import re
from typing import Any

from tracetui.readers import adk
from tracetui.readers.benchmarks import atif, inspect_ai, swe_agent, tau2
from tracetui.readers.chat import langgraph_state
from tracetui.readers.chat import log as chat_log
from tracetui.readers.coding import claude_code, codex, gemini_cli
from tracetui.readers.dograh import run as dograh_run
from tracetui.readers.dograh import summaries as dograh_summaries
from tracetui.readers.dograh import transcript as dograh_transcript
from tracetui.readers.format import Format, TextFormat
from tracetui.readers.spans.containers import FORMATS as SPAN_CONTAINERS
from tracetui.readers.suvvy import api as suvvy_api
from tracetui.readers.suvvy import html as suvvy_html

# It may well be saved among the exports, and must not pass for one.
_OWN_REPORT = re.compile(r"<!DOCTYPE html>\s*<!-- tracetui report -->")

FORMATS: tuple[Format[Any], ...] = (
    TextFormat(recognises=lambda text: bool(_OWN_REPORT.match(text)), read=lambda _: ()),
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
