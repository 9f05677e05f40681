"""One dialogue, and many model-written ways to mark it up. Any way in one table goes with any in the others."""

import json
from dataclasses import dataclass, field
from html import escape

from tests.readers.suvvy.html.markups.dialogue import DIALOGUE, Call
from tests.readers.suvvy.html.markups.headers import HEADERS
from tests.readers.suvvy.html.markups.layouts import CALL_LINES, LAYOUTS
from tests.readers.suvvy.html.markups.ties import AGENT_TIES, RESULT_TIES, SHARED_WINDOW

STYLE = (
    "<style>.zq { display: none } .tip:hover .zq { display: block } .k4 { float: left "
    "} .k5, .k8 { float: right }</style>"
)


def _document(body):
    return f"<!DOCTYPE html><html><head><title>Экспорт</title>{STYLE}</head><body>{body}</body></html>"


@dataclass
class Markup:
    layout: str = "classes"
    call_line: str = "plain"
    result: str = "details"
    agent: str = "details"
    header: str = "JSON"
    count: int = field(default=0, repr=False)

    def page(self, export=DIALOGUE):
        end = []
        body = self._export(export, end)
        return _document(body + "".join(reversed(end)) + SHARED_WINDOW)

    def _export(self, export, end):
        whole, message, row = LAYOUTS[self.layout]
        rows = [
            row.format(self._call(item, end))
            if isinstance(item, Call)
            else message(item[0], escape(item[1]).replace("\n", "<br>"), export)
            for item in export.items
        ]
        return HEADERS[self.header](export.header) + whole.format("".join(rows))

    def _call(self, call, end):
        self.count += 1
        number = self.count
        text = call.result if isinstance(call.result, str) else json.dumps(call.result, ensure_ascii=False)
        ties = [RESULT_TIES[self.result](number, text)]
        if call.agent:
            ties.append(
                AGENT_TIES[self.agent](
                    number, lambda is_whole: self.page(call.agent) if is_whole else self._export(call.agent, end)
                )
            )
        end += [away for _, away in ties]
        return CALL_LINES[self.call_line].format(call.name, escape(call.printed)) + "".join(
            beside for beside, _ in ties
        )
