"""A call's result, without the frame that the page draws around it."""

import re
import textwrap
from itertools import takewhile

from tracetui.model import Value
from tracetui.readers.suvvy.html.calls.lines import Rewrite
from tracetui.readers.suvvy.html.calls.panels import Panel
from tracetui.readers.suvvy.html.page.runs import Element, Run, headed_rows, text_of, within
from tracetui.readers.suvvy.html.page.styles import class_words
from tracetui.readers.suvvy.html.wording import RESULT_WORD, REWRITE_NOTICE, is_page_wording, rewritten_sql
from tracetui.readers.values import decode_value

_RESULT_START = re.compile(r"\n(?=\s*[\[{<]|\s*\n)|\n(?![ \t]|(?:FROM|WHERE|AND|OR|ORDER|GROUP|HAVING|LIMIT)\b)", re.I)
_LEADING_CAPTION = re.compile(r"\A\s*(?:результат(?: функции)?|result):\s*(?=[\[{<])", re.IGNORECASE)
_CLOSE = ("×", "✕", "✖", "закрыть", "close")
_LONGEST_ASIDE = 120


def unframed(panel: Panel) -> list[Run]:
    """Its runs, but for those of its buttons, its title and its links back."""
    frames = {home: any(map(_is_frame, home.lineage(panel.root))) for home in {run.home for run in panel.runs}}
    first = panel.runs[0].home.block
    is_linked_title = (
        "id" in first.attrs and first is not panel.root and ("heading" in first.traits or first.name == "dt")
    )
    return [run for run in panel.runs if not (frames[run.home] or (is_linked_title and first.holds(run)))]


def _is_frame(element: Element) -> bool:
    words = class_words(element)
    is_bar = words & {"title", "header", "footer"} and words & {"modal", "dialog", "popup", "popover"}
    is_closer = "close" in words or ("inline" in element.traits and element.text.strip().lower() in _CLOSE)
    is_link_back = element.attrs.get("href", "").startswith("#") and element.home.name not in ("p", "li", "td")
    return element.name == "button" or bool(is_bar) or is_closer or is_link_back


def read_result(panel: Panel) -> tuple[Value, str]:
    """The result, and the rewritten query if the panel gives one."""
    sql = next((run.sql for run in panel.runs if isinstance(run, Rewrite)), "")
    whole = [run for run in unframed(panel) if (run.text or run.has("verbatim")) and not isinstance(run, Rewrite)]
    runs = _content(whole, panel.root)
    if runs and (table := runs[0].home.nearest("box")) and table.name == "table" and panel.root.holds(table):
        top, rows = headed_rows(table)
        names = [name.text.strip() for name in top]
        if rows and max(map(len, rows)) <= len(set(names)) == len(names):  # or a cell would have no name of its own
            texts = ([text_of(within(runs, cell)) for cell in row] for row in rows)
            return decode_value([dict(zip(names, row, strict=False)) for row in texts]), sql
        runs = whole
    text = text_of(runs, as_shown=False)
    if runs and runs[0].space.strip("\n") and not runs[0].has("verbatim"):  # It is indented like the page's source.
        first, _, rest = text.partition("\n")
        text = f"{first}\n{textwrap.dedent(rest)}".strip()
    notice = REWRITE_NOTICE.search(text, 0, 300) or REWRITE_NOTICE.search(text, max(0, len(text) - 2000))
    if notice and text[: notice.start()].rstrip(" ")[-1:] in ("", "\n"):
        query, *after = _RESULT_START.split(text[notice.end() :].lstrip(), maxsplit=1)
        text, sql = (text[: notice.start()] + "".join(after)).strip(), rewritten_sql(query)
    return decode_value(_LEADING_CAPTION.sub("", text)), sql


def _content(runs: list[Run], root: Element) -> list[Run]:
    """The last box, if it is under «Результат» or has little beside it; else all but a title and a stamp."""
    end = max((index + 1 for index, run in enumerate(runs) if _is_boxed(run, root)), default=0)
    box = list(takewhile(lambda run: _is_boxed(run, root), reversed(runs[:end])))[::-1]
    aside = [*runs[: end - len(box)], *runs[end:]]
    is_titled = (
        bool(aside) and end == len(runs) and is_page_wording(aside[-1].text) and RESULT_WORD.search(aside[-1].text)
    )
    if box and (is_titled or len(text_of(aside)) < _LONGEST_ASIDE):
        return box
    has_title = len(runs) > 1 and runs[0].home is not runs[1].home and is_page_wording(runs[0].text)
    has_stamp = len(runs) > 1 and runs[-1].home.name == "time"
    return runs[has_title : len(runs) - has_stamp]


def _is_boxed(run: Run, root: Element) -> bool:
    box = run.home.nearest("box")
    return run.has("stored") or (box is not None and root.holds(box))
