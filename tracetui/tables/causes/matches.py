"""The conditions that look for a value in a column, and the cells that come near that value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from sqlglot import exp

from tracetui.locale import Phrase
from tracetui.tables.causes.quoting import located, shown
from tracetui.tables.load.cells import Cells
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import Edit, SqlNode, column_node, table_node
from tracetui.tables.suvvy_settings import Platform, containing
from tracetui.text.likeness import Ignoring, fragment, respell, respell_all

MAX_LISTED = 30
"""A repair names no more cells than this."""
_MAX_MATCHES = 24
_HARMLESS = (exp.Lower, exp.Upper, exp.Trim, exp.Paren, exp.Collate)


@dataclass(frozen=True, eq=False)
class Match:
    """`column = 'text'`, `column LIKE 'pattern'`, one value of `column IN (…)`, or the negation of one."""

    replay: Replay
    condition: SqlNode
    subject: exp.Column
    literal: SqlNode
    stored: Cells

    @cached_property
    def column(self) -> Cells:
        """Of a column that is too long to read, the cells near the value are fetched only if it finds nothing."""
        needs_more = self.stored.is_partial and self.is_dead
        return self.replay.cells_near(self.stored, self.text) if needs_more else self.stored

    @property
    def is_like(self) -> bool:
        return isinstance(self.condition, exp.Like | exp.ILike)

    @cached_property
    def pattern(self) -> str:
        """The value as written."""
        value = _unwrapped(self.literal)
        return str(value.this).lower() if isinstance(value, exp.Boolean) else value.name

    @property
    def text(self) -> str:
        return self.pattern.strip("%") if self.is_like else self.pattern

    @property
    def is_negated(self) -> bool:
        parent = self.condition.parent
        parent = parent.parent if isinstance(parent, exp.Paren) else parent
        return self._negates_itself or isinstance(parent, exp.Not)

    @property
    def _negates_itself(self) -> bool:
        return isinstance(self.condition, exp.NEQ) or bool(self.condition.args.get("negate"))

    @property
    def is_in_vain(self) -> bool:
        """It asks for rows, and there are none."""
        return self.is_dead and not self.is_negated

    @property
    def is_listed(self) -> bool:
        """It is one value of an IN, which can name cells but cannot search them."""
        return isinstance(self.condition, exp.In)

    @property
    def obeys_settings(self) -> bool:
        """Whether `partial` would change it."""
        return isinstance(self.condition, exp.EQ) and self.obeys_ignore_case

    @property
    def obeys_ignore_case(self) -> bool:
        is_plain = self.subject.parent is self.condition and self.literal.is_string
        return is_plain and isinstance(self.condition, exp.EQ | exp.Like)

    @property
    def _like_ignores_case(self) -> bool:
        is_known = self.pattern.isascii() or not self.replay.view.database.is_file
        return is_known and self.replay.platform is not Platform.SUVVY

    @property
    def ignores_case(self) -> bool:
        if self.obeys_ignore_case and self.replay.is_on(self.column.name, "ignore_case"):
            return True
        return self._like_ignores_case if self.is_like else self.subject.parent is not self.condition

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """The texts that a cell must hold in turn, the first at its start and the last at its end."""
        if self.is_like:
            return tuple(re.split("[%_]+", self.pattern))
        is_partial = self.obeys_settings and self.replay.is_on(self.column.name, "partial")
        return ("", self.pattern, "") if is_partial else (self.pattern,)

    @property
    def looks_inside(self) -> bool:
        return self.parts == ("", self.text, "")

    @cached_property
    def is_dead(self) -> bool:
        """No row of the table meets it."""
        if self.stored.is_partial and self.pattern in self.stored.counts:
            return False
        subject = self._wrapped(column_node(self.stored.name))
        test: SqlNode = type(self.condition)(this=subject, expression=self.literal.copy())
        if isinstance(self.condition, exp.In | exp.NEQ):
            test = exp.In(this=subject, expressions=[self.literal.copy()])
        return self.replay.finds_nothing(exp.select("1").from_(table_node(self.stored.table)).where(test))

    @cached_property
    def near(self) -> dict[Ignoring, list[str]]:
        """By level, the cells that match at that level, if some do at no stricter one. Those come first."""
        return self._ladder(self.parts)

    @cached_property
    def near_inside(self) -> dict[Ignoring, list[str]]:
        """Like `near`, for cells that hold the text among other words."""
        return {} if self.looks_inside or not self.text.strip() else self._ladder(("", *filter(None, self.parts), ""))

    @cached_property
    def _loosest(self) -> list[str]:
        """Every cell that could match at any level. One pass over the column serves all."""
        longest = max((respell(part, Ignoring.PUNCTUATION) for part in self.parts), key=len)
        return list(self.column.holding(longest, Ignoring.PUNCTUATION))

    def _ladder(self, parts: tuple[str, ...]) -> dict[Ignoring, list[str]]:
        cells = self._loosest
        own_level = Ignoring.CASE if self.ignores_case else Ignoring.NOTHING
        if parts == self.parts:
            seen = set() if self.is_dead else set(_fitting(cells, parts, own_level))
        else:
            seen = set(_fitting(cells, self.parts, Ignoring.LOOK_ALIKES))
        ladder = {}
        for level in Ignoring:
            found = _fitting(cells, parts, level) if level >= own_level and _is_telling(parts, level) else []
            if fresh := [cell for cell in found if cell not in seen]:
                fresh.sort(key=lambda cell: (len(cell), -self.column.counts[cell]))
                ladder[level] = fresh + [cell for cell in found if cell in seen]
                seen.update(fresh)
        return ladder

    def facts(self, cells: Sequence[str]) -> dict[str, Phrase | str]:
        """The parameters of a message that says where these cells are, and what was `written`."""
        return located(self.column, cells) | {"written": shown(self.text)}

    def pointed_at(self, cells: Sequence[str], column: Cells | None = None) -> tuple[Edit, ...]:
        """Edits that make it look for exactly these cells, perhaps in another column."""
        subject = self._subject_in(column)
        values: list[SqlNode] = [literal_for(cell, column or self.column) for cell in cells[:MAX_LISTED]]
        if not self.is_listed:
            return self.replaced_by(one_of(subject, values))
        moved = [] if column is None else [(self.subject, subject)]
        return (*moved, (self.literal, list(map(self._wrapped, values))))

    def _wrapped(self, node: SqlNode) -> SqlNode:
        """In the same LOWER, TRIM or the like as the column."""
        side = next(side for side in self.condition.iter_expressions() if _unwrapped(side) is self.subject)
        return side.transform(lambda each: node.copy() if isinstance(each, exp.Column) else each)

    def searching_for(self, texts: Sequence[str], column: Cells | None = None) -> tuple[Edit, ...]:
        """Edits that make it look for cells that hold all these texts. Not for a value of `IN`."""
        subject: SqlNode = self._subject_in(column)
        in_other_case = (t not in cell for t in texts for cell in (column or self.column).holding(t.lower()))
        if self.replay.platform is Platform.SUVVY and any(in_other_case):
            subject, texts = exp.Lower(this=subject), [text.lower() for text in texts]
        condition = exp.and_(*(containing(subject, text) for text in texts), wrap=False)
        return self.replaced_by(exp.paren(condition) if len(texts) > 1 else condition)

    def respelled_as(self, cells: Sequence[str], text: str, level: Ignoring, is_inside: bool) -> tuple[Edit, ...]:
        """Edits that find the cells, by the text as they spell it if they agree on that."""
        if is_inside and not self.is_listed:
            spelling = fragment(cells[0], text, level)
            is_folded = spelling.isascii() or not self.replay.view.database.is_file
            if all(spelling.lower() in cell.lower() if is_folded else spelling in cell for cell in cells):
                return self.searching_for([spelling])
        return self.pointed_at(cells)

    def sibling(self, name: str) -> exp.Column:
        """Another column of the same table."""
        scopes = self.replay.scopes(self.subject)
        owner = scopes.owner(self.subject)
        is_alone = not self.subject.table and len(scopes.relations(self.subject.parent_select)) == 1
        return column_node(name) if owner is None or is_alone else owner.column(name)

    def _subject_in(self, column: Cells | None) -> exp.Column:
        return self.subject.copy() if column is None else self.sibling(column.name)

    def replaced_by(self, condition: SqlNode) -> tuple[Edit, ...]:
        if isinstance(self.condition, exp.NEQ) and isinstance(condition, exp.EQ):
            condition = exp.NEQ(this=condition.this, expression=condition.expression)
        elif self._negates_itself:
            condition = exp.Not(this=condition)
        return ((self.condition, condition),)


def matches_in(part: SqlNode, replay: Replay) -> list[Match]:
    matches = []
    for node in part.dfs():
        for side, literal in _operands(node):
            subject = _unwrapped(side)
            if isinstance(subject, exp.Column) and isinstance(_unwrapped(literal), exp.Literal | exp.Boolean):
                column = replay.cells(subject)
                if column and not isinstance(node.parent, exp.Escape):
                    matches.append(Match(replay, node, subject, literal, column))
    return matches[:_MAX_MATCHES]


def _operands(node: SqlNode) -> list[tuple[SqlNode, SqlNode]]:
    if isinstance(node, exp.EQ | exp.NEQ):
        return [(node.this, node.expression), (node.expression, node.this)]
    if isinstance(node, exp.Like | exp.ILike):
        return [(node.this, node.expression)]
    return [(node.this, value) for value in node.expressions] if isinstance(node, exp.In) else []


def _unwrapped(node: SqlNode) -> SqlNode:
    while isinstance(node, _HARMLESS):
        node = node.this
    return node


def literal_for(cell: str, column: Cells) -> SqlNode:
    return exp.Literal(this=cell, is_string=not (column.is_numeric and cell.replace(".", "", 1).isdecimal()))


def one_of(subject: SqlNode, values: Sequence[SqlNode]) -> SqlNode:
    return subject.eq(values[0]) if len(values) == 1 else subject.isin(*values)


def _is_telling(parts: tuple[str, ...], level: Ignoring) -> bool:
    """Whether enough is left at that level for a match to mean something: `1.5` is not `15`, nor is `w %` `w%`."""
    text = "".join(parts)
    left = respell(text, level)
    if level < Ignoring.SPACES:
        return bool(left)
    if level == Ignoring.PUNCTUATION and len(left) < (7 if left.isdecimal() else 3):
        return False
    return bool(left) and (len(parts) == 1 or len(left) >= 3 or (len(left) == len(text) and level > Ignoring.SPACES))


def _fitting(cells: Sequence[str], parts: Sequence[str], level: Ignoring) -> list[str]:
    wanted = [respell(part, level) for part in parts]
    keys = respell_all(cells, level)
    if len(wanted) == 1:
        return list(compress(cells, map(wanted[0].__eq__, keys)))
    longest = max(wanted, key=len)
    return [cell for cell, key in zip(cells, keys, strict=True) if longest in key and _holds_in_turn(key, wanted)]


def _holds_in_turn(text: str, parts: Sequence[str]) -> bool:
    first, *middle, last = parts
    position = len(first)
    for part in middle:
        position = text.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return text.startswith(first) and text.endswith(last, position)
