"""The report as Markdown, with no HTML in it."""

from collections.abc import Iterable, Iterator, Sequence

from tracetui.locale import numeral, phrase
from tracetui.report.document.chats import Chat, Remark, Row
from tracetui.report.document.contents import Contents, Entry
from tracetui.report.markdown_text import code, fenced, plain, quoted
from tracetui.workspace.overview import Tally
from tracetui.workspace.overview.figures import tool_headings


def as_markdown(contents: Contents) -> str:
    blocks = [f"# {phrase('report.title')}", f"**{contents.headline}**", plain(" ".join(contents.scope))]
    blocks.append(f"## {phrase('overview.problems')}")
    blocks += [block for entry in contents.problems for block in _problem(entry)] or [str(phrase("overview.nothing"))]
    blocks += _section("report.to-do", _to_do(contents))
    blocks += _section("overview.figures", _figures(contents))
    blocks += _section("overview.reviews", [_tallies(contents.marks), "\n".join(map(_review, contents.reviews))])
    blocks += _section("report.dialogues", (block for chat in contents.chats for block in _chat(chat)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(heading: str, blocks: Iterable[str]) -> list[str]:
    body = list(filter(None, blocks))
    return [f"## {phrase(heading)}", *body] if body else []


def _problem(entry: Entry) -> Iterator[str]:
    yield f"### {entry.number}. {entry.example.severity.symbol} {plain(entry.label)}"
    yield " · ".join(filter(None, (f"**{entry.extent}**", entry.subject and code(entry.subject), code(entry.rule))))
    yield quoted("\n".join((entry.example.message, *entry.example.evidence)))
    yield from remedy(entry.example)
    yield plain(entry.cure)
    yield ", ".join(f"[{name}](#{name})" for name, _ in entry.links)


def remedy(remark: Remark) -> Iterator[str]:
    if remark.advice:
        yield f"**{phrase('report.advice')}** {plain(remark.advice)}"
    if remark.repair:
        yield from (f"**{phrase('report.repair')}**", fenced(remark.repair, "sql"))


def _to_do(contents: Contents) -> Iterator[str]:
    for place, changes in contents.to_do.items():
        yield f"### {place}"
        lines = []
        for change, entries in changes.items():
            lines.append(f"- [ ] {plain(change)}")
            lines += [f"  - {plain(' · '.join(filter(None, (e.label, e.subject, e.extent))))}" for e in entries]
        yield "\n".join(lines)


def _figures(contents: Contents) -> Iterator[str]:
    yield _tallies(contents.cases)
    if contents.tool_errors:
        yield f"### {phrase('report.tool-errors')}"
        yield "\n".join(f"{n}. {plain(each.label)}: {each.extent}" for n, each in enumerate(contents.tool_errors, 1))
    if contents.gaps:
        yield f"### {contents.contrast}"
        yield "\n".join(f"- {plain(label)}: {shares}" for label, shares in contents.gaps)
    yield f"### {phrase('overview.usage')}"
    yield "\n".join(f"- {plain(total)}" for total in contents.totals)
    spreads = [[label, spread.median, spread.high, spread.chart] for label, spread in contents.spreads]
    yield _table(["", *tool_headings()[-2:], ""], spreads)
    tools = [[totals.name, *totals.cells] for totals in contents.tools]
    yield _table([str(phrase("overview.column.tool")), *tool_headings()], tools)


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head, *body = ([plain(cell) for cell in row] for row in (headings, *rows))
    rule = ["---", *["---:"] * (len(head) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body)) if rows else ""


def _tallies(tallies: Sequence[Tally]) -> str:
    return " · ".join(f"{plain(tally.label)}: {numeral(tally.dialogues)}" for tally in tallies)


def _review(chat: Chat) -> str:
    name = f"[{chat.id}](#{chat.id})" if chat.rows else code(chat.id)
    head = " ".join(filter(None, (name, _marks(chat), plain(chat.title))))
    return "\n".join([f"- {head}", *(f"  - ✎ {plain(note)}" for note in chat.notes)])


def _marks(chat: Chat) -> str:
    verdict = [f"**{phrase(f'review.{chat.verdict}')}**"] if chat.verdict else []
    return " ".join([*verdict, *map(plain, chat.tags)])


def _chat(chat: Chat) -> Iterator[str]:
    yield f"### {chat.id}"  # nothing else, since viewers make the anchor of it
    yield " · ".join(filter(None, (f"**{plain(chat.title)}**", *map(plain, chat.facts), _marks(chat))))
    yield from (f"✎ {plain(note)}" for note in chat.own_notes)
    for row in chat.rows:
        yield from _row(row)


def _row(row: Row) -> Iterator[str]:
    indent = "↳ " * row.depth
    if row.kind == "call":
        yield f"{indent}{code(row.text)}  \n{indent}{code(row.outcome)}"
    elif row.speaker:
        yield f"{indent}**{row.speaker}**\n{quoted(row.text)}"
    elif row.text:
        yield f"{indent}*{plain(row.text)}*"
    if row.kind == "call" and any(remark.severity != "note" for remark in row.remarks):
        yield from (fenced(text) for text in (row.arguments, row.result) if "\n" in text)
    for remark in row.remarks:
        facts = " ".join((remark.message, *remark.evidence))
        yield f"**{remark.severity.symbol} {plain(remark.title)}.** {plain(facts)}"
        yield from remedy(remark)
    yield from (f"✎ {plain(note)}" for note in row.notes)
