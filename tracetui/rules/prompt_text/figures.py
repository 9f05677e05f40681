"""A prompt's figures that a table, or another of its lines, gives otherwise."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.rules.prompt_text.lines import PromptLine, Remark, remark
from tracetui.rules.prompt_text.surroundings import Surroundings
from tracetui.tables.load.table import Table
from tracetui.text.dates import times_in
from tracetui.text.figures import figures_in, numbers_in, quantities_in
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import stem, words_of
from tracetui.text.words import either, wording, words

AGAINST_TABLE = RuleDoc("prompt-against-table", Severity.WARNING)
AGAINST_LINE = RuleDoc("prompt-against-itself", Severity.WARNING)

_CLAUSE_END = re.compile(r"[.!?;](?:\s+|$)")
_ITEM_END = re.compile(r"[.!?;,](?:\s+|$)")
_PRICE_WORD = wording("PRICES", rf"\b(?:{{}}|{either('COSTS')}\b)\w*")
_CURRENCY = wording("CURRENCY")
_NO_SUBJECT = words("COPULAS")
_AT_LEAST = frozenset(map(stem, words("AT_LEAST")))
_UNITS = frozenset(stem(name) for names in words("MEASURES") for name in names.split("/"))
_MEASURE = wording("MEASURE", r"\d\s?(?:%|{})")


class _Statement(NamedTuple):
    line: PromptLine
    figures: tuple[float | str, ...]


def against_tables(lines: Sequence[PromptLine], around: Surroundings) -> Iterator[Remark]:
    """Only where the words say no more than that a row costs so much: a discount or a deposit is another figure."""
    priced = [
        (line, subject, price)
        for line in lines
        for item in _ITEM_END.split(line.text)
        if len(prices := [each for each in figures_in(item) if each.is_money or _PRICE_WORD.search(item)]) == 1
        and "%" not in item
        and (subject := _subject(item.replace((price := prices[0]).text, " ")) - _AT_LEAST)
    ]
    rows = _rows_by_name(around.tables) if priced else {}
    for line, subject, price in priced:
        # The words may leave out the size in a name, and add the row's other cells, such as its brand.
        named = (place for name, places in rows.items() if name <= subject for place in places)
        given = [(table, row, _prices(table, row)) for table, row in named if subject <= _row_words(table, row)]
        if any(cells for *_, cells in given) and not any(
            price.value in numbers_in(cell) for *_, cells in given for cell in cells
        ):
            table, row, cells = next(each for each in given if each[2])
            message = phrase(
                "prompt-against-table.message",
                said=price.text,
                table=table.name,
                row=table.row_numbers[row],
                given=cells,
            )
            yield remark(AGAINST_TABLE, message, [line])


def against_each_other(lines: Sequence[PromptLine]) -> Iterator[Remark]:
    by_subject: dict[frozenset[str], list[_Statement]] = defaultdict(list)
    for line in lines:
        for clause in _CLAUSE_END.split(line.text):
            has_unit = times_in(clause) or _MEASURE.search(clause) or any(each.is_money for each in figures_in(clause))
            if has_unit and (subject := _subject(re.sub(r"\b\d+\b", " ", clause))):
                by_subject[subject].append(_Statement(line, (*quantities_in(clause), *sorted(times_in(clause)))))
    pairs = [pair for said in by_subject.values() if (pair := _disagreeing(said))]
    # Two sections that price the same things are two branches or two tariffs.
    shared = Counter(sections for said in by_subject.values() if len(sections := _sections(said)) > 1)
    for first, second in pairs:
        if shared[_sections([first, second])] < 2:
            message = phrase("prompt-against-itself.message", first=first.line.number, second=second.line.number)
            yield remark(AGAINST_LINE, message, list(dict.fromkeys([first.line, second.line])))


def _disagreeing(said: list[_Statement]) -> tuple[_Statement, _Statement] | None:
    """Three values are a scale, and so are two lines that differ in a quantity and in its price."""
    distinct = list({statement.figures: statement for statement in reversed(said)}.values())
    if len(distinct) != 2 or len(distinct[0].figures) != len(distinct[1].figures):
        return None
    first, second = sorted(distinct)
    changed = [a for a, b in zip(first.figures, second.figures, strict=True) if a != b]
    return (first, second) if len(changed) == 1 or all(isinstance(each, str) for each in changed) else None


def _sections(said: Sequence[_Statement]) -> frozenset[int]:
    return frozenset(statement.line.section for statement in said)


def _subject(text: str) -> frozenset[str]:
    return frozenset(
        stem(word)
        for word in words_of(text)
        if word not in _NO_SUBJECT and not (_PRICE_WORD.fullmatch(word) or _CURRENCY.fullmatch(word))
    )


def _name(cell: str) -> frozenset[str]:
    """Without its size. Any other number tells one model from another."""
    said = map(stem, words_of(cell))
    size = {word for pair in pairwise(said) if pair[0].isdigit() and pair[1] in _UNITS for word in pair}
    return _subject(cell) - size - _AT_LEAST


def _row_words(table: Table, row: int) -> frozenset[str]:
    return _subject(" ".join(column.cells[row] for column in table.columns if column.numbers is None))


def _rows_by_name(tables: Sequence[Table]) -> dict[frozenset[str], list[tuple[Table, int]]]:
    rows: dict[frozenset[str], list[tuple[Table, int]]] = defaultdict(list)
    for table in tables:
        for column in (column for column in table.columns if column.numbers is None):
            subjects = {cell: _name(cell) for cell in set(column.cells) if len(cell) < 100}
            for row, cell in enumerate(column.cells):
                if subject := subjects.get(cell):
                    rows[subject].append((table, row))
    return rows


def _prices(table: Table, row: int) -> list[str]:
    """The row's cells under a heading such as «Цена», or with a currency in them."""
    return [
        cell
        for column in table.columns
        if numbers_in(cell := column.cells[row])
        and (_PRICE_WORD.search(" ".join(name_words(column.header))) or any(each.is_money for each in figures_in(cell)))
    ]
