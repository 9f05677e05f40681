"""The query is not valid SQL."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from tracetui.analysis.sql_text import QUOTED, quoted_name
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity, one_line
from tracetui.tables.causes.fix import finding
from tracetui.tables.sql.dialects import translations
from tracetui.tables.sql.engine import Database, is_bare_name

DOC = RuleDoc("sql-syntax", Severity.ERROR, fixed_in="table")
_KEYWORDS = (
    "SELECT", "FROM", "WHERE", "GROUP", "ORDER", "BY", "HAVING", "LIMIT", "OFFSET", "AND", "OR", "LIKE",
    "BETWEEN", "DISTINCT", "DESC", "ASC", "NOT", "NULL", "IS", "IN", "AS", "UNION",
    "COUNT", "LOWER", "UPPER", "SUM", "AVG",
)  # fmt: skip
_CLAUSES = r"(?:FROM|WHERE|GROUP\s+BY|ORDER\s+BY|HAVING|LIMIT)\b"
_NOT_SYNTAX = ("no such column", "ambiguous column", "no such table", "misuse of aggregate", "HAVING clause on a non")
_DIALECT = re.compile(
    r"\b(?:top|ilike|fetch|len|concat|left|now|getdate|extract|interval|isnull|year|month|day|dual|any|all)\b"
    r"|\b(?:right|if|curdate|date_\w+|datediff|to_char|string_agg)\s*\(|::|[?~]|\$\d|%s\b"
    r"|\bfrom\s+\w+\.\w",
    re.IGNORECASE,
)
_MOST_STEPS = 3
_MOST_TRIALS = 150

_SLIPS = (
    (r"[‘’]", "'", phrase("sql-syntax.curly-quotes")),
    (r"[“”«»]", '"', phrase("sql-syntax.curly-quotes")),
    (r"\\n|\u00a0", " ", phrase("sql-syntax.stray-space")),
    (rf",\s*(?={_CLAUSES}|\)|;|$)", " ", phrase("sql-syntax.extra-comma")),
    (r"\b(GROUP|ORDER)\s+(?!BY\b)", r"\1 BY ", phrase("sql-syntax.no-by")),
    (rf"\s+(?:AND|OR|WHERE)\s*(?={_CLAUSES}|\)|;|$)", " ", phrase("sql-syntax.no-last-condition")),
    (r"\bWHERE\s+(?:AND|OR|WHERE)\b", "WHERE", phrase("sql-syntax.no-first-condition")),
    (r"\\(?=[_*])", "", phrase("sql-syntax.markdown-escape")),
    (r"&&", "AND", phrase("sql-syntax.ampersands")),
    (r"\b(SELECT)\s+(FROM)\b", r"\1 * \2", phrase("sql-syntax.no-columns")),
    (r"\bOFFSET\s+(\d+)\s*,\s*\d+", r"OFFSET \1", phrase("sql-syntax.offset")),
    (r"\b(FROM\s+\w+)\s+(?=\S+\s*(?:[=<>]|LIKE\b))", r"\1 WHERE ", phrase("sql-syntax.no-where")),
)


@dataclass(frozen=True, slots=True)
class Mended:
    sql: str
    slips: tuple[Phrase, ...] = ()
    advice: Phrase | None = None


def is_syntax_error(error: str) -> bool:
    return bool(error) and not error.startswith(_NOT_SYNTAX)


def is_dialect(sql: str) -> bool:
    """Whether it uses what other databases have and SQLite lacks: a keyword, an operator, a parameter, a schema."""
    return _DIALECT.search(_masked(sql)) is not None


def mend(sql: str, database: Database, columns: Sequence[str]) -> Mended | None:
    """The fewest corrections after which SQLite can read the query. None if there is nothing to correct, or no way."""
    start = _quote_names(sql, columns) or Mended(sql)
    frontier, seen = [start], {start.sql}
    if not is_syntax_error(error := database.error_in(start.sql)):
        # A schema, `dual` and `NOW()` look to SQLite like names that it does not know.
        texts = _other_dialects(start.sql) if error else ()
        fitting = (Mended(text, (*start.slips, slip)) for text, slip in texts if not database.error_in(text))
        return next(fitting, start if start.slips else None)
    for _ in range(_MOST_STEPS):
        following: list[Mended] = []
        readable: list[Mended] = []
        for current in frontier:
            error = database.error_in(current.sql)
            for text, slip in _corrections(current.sql, error, columns):
                if text in seen or len(seen) > _MOST_TRIALS:
                    continue
                seen.add(text)
                mended = Mended(text.strip(), (*current.slips, slip), current.advice)
                left = database.error_in(text)
                if not left:
                    return mended
                (following if is_syntax_error(left) else readable).append(mended)
        if readable:
            return readable[0]
        frontier = following
    return None


def explain(error: str, mended: Mended | None) -> Finding:
    error = one_line(error, 200)
    if mended is None:
        return finding(DOC, phrase("sql-syntax.error", error=error))
    message = sentences(phrase("sql-syntax.cannot-run"), *dict.fromkeys(mended.slips))
    return finding(DOC, message, phrase("sql-syntax.sqlite-says", error=error), advice=mended.advice)


def _masked(sql: str) -> str:
    """The query with `_` for each character that is in quotes or in a comment."""
    return QUOTED.sub(lambda quoted: "_" * len(quoted[0]), sql)


def _replace_outside_quotes(sql: str, pattern: str, replacement: str) -> str:
    for match in reversed(list(re.finditer(pattern, _masked(sql), re.IGNORECASE))):
        sql = sql[: match.start()] + match.expand(replacement) + sql[match.end() :]
    return sql


def _quote_names(sql: str, columns: Sequence[str]) -> Mended | None:
    awkward = {name.lower(): name for name in columns if not is_bare_name(name) and not name.isdecimal()}
    if not awkward:
        return None
    spellings = "|".join(re.escape(name) for name in sorted(awkward, key=len, reverse=True))
    pattern = re.compile(rf"""((?<!\w)(?:{spellings})(?!\w))|{QUOTED.pattern}""", re.IGNORECASE | re.DOTALL)
    names = []

    def quote(match: re.Match[str]) -> str:
        name = awkward.get((match[1] or "").lower())
        before, after = sql[: match.start()].rstrip(), sql[match.end() :].lstrip()
        # A column called `from` or `order` is a name only where a name can stand.
        is_placed = re.search(r"(?:[,(=<>+/-]|\b(?:select|where|and|or|by|distinct))$", before[-12:], re.IGNORECASE)
        if name is None or (name.isalpha() and (not is_placed or after.lower().startswith("by "))):
            return match[0]
        names.append(name)
        return quoted_name(name)

    text = pattern.sub(quote, sql)
    slips = tuple(phrase("sql-syntax.unquoted-name", name=name) for name in names)
    return Mended(text, slips, phrase("sql-syntax.rename-columns")) if names else None


def _corrections(sql: str, error: str, columns: Sequence[str]) -> Iterator[tuple[str, Phrase]]:
    yield re.sub(r"^\s*```(?:sql)?|```\s*$", "", sql), phrase("sql-syntax.code-fence")
    for pattern, replacement, slip in _SLIPS:
        yield _replace_outside_quotes(sql, pattern, replacement), slip
    yield from _misspelt_keywords(sql, columns)
    yield from _cut_short(sql, error)
    yield from _other_dialects(sql)
    yield from _unbalanced(sql)


def _misspelt_keywords(sql: str, columns: Sequence[str]) -> Iterator[tuple[str, Phrase]]:
    known = {name.upper() for name in (*_KEYWORDS, *columns)}
    for word in re.finditer(rf"{QUOTED.pattern}|(\w+)", sql, re.DOTALL):
        if word[1] and len(word[1]) > 1 and word[1].upper() not in known:
            for keyword in _KEYWORDS:
                if len(keyword) > 2 and OSA.distance(word[1].upper(), keyword) <= 1 + (len(keyword) > 5):
                    slip = phrase("sql-syntax.keyword", written=word[1], keyword=keyword)
                    yield sql[: word.start()] + keyword + sql[word.end() :], slip


def _unbalanced(sql: str) -> Iterator[tuple[str, Phrase]]:
    body = sql.rstrip("; \n")
    yield re.sub(r"(?<=\w)\\?'(?=\w)", "''", sql), phrase("sql-syntax.apostrophe")
    for quote in "'\"`":
        if body.count(quote) % 2:
            start = body.rindex(quote)
            ending = re.search(rf"\s+(?:AND\b|OR\b|{_CLAUSES})", body[start:])
            end = start + ending.start() if ending else len(body)
            yield body[:end] + quote + body[end:], phrase("sql-syntax.open-quote")
    bare = _masked(body)
    if bare.count("(") > bare.count(")"):
        ends = [clause.start() for clause in re.finditer(rf"\s+{_CLAUSES}", bare, re.IGNORECASE)]
        for end in (len(body), *ends):
            yield f"{body[:end]}){body[end:]}", phrase("sql-syntax.open-bracket")
    elif bare.count("(") < bare.count(")"):
        for bracket in reversed(list(re.finditer(r"\)", bare))):
            yield body[: bracket.start()] + body[bracket.end() :], phrase("sql-syntax.extra-bracket")
    value = rf"(?i)(=|\bLIKE)\s*([^\s'\"`()=<>][^'\"`()=<>;]*?)(?=\s+(?:AND\b|OR\b|{_CLAUSES})|\s*$)"
    for found in re.finditer(value, body):
        if not found[2].isdecimal():
            slip = phrase("sql-syntax.unquoted-text", text=found[2])
            yield f"{body[: found.start(2)]}'{found[2]}'{body[found.end(2) :]}", slip


def _other_dialects(sql: str) -> Iterator[tuple[str, Phrase]]:
    for text, product in translations(sql) if is_dialect(sql) else ():
        yield text, phrase("sql-syntax.dialect", product=product)


def _cut_short(sql: str, error: str) -> Iterator[tuple[str, Phrase]]:
    """Only where what follows is plainly not SQL: cutting off a broken condition would widen the query."""
    bare = _masked(sql)
    if ";" in bare.rstrip("; \n"):
        yield sql[: bare.index(";")], phrase("sql-syntax.more-statements")
    near = re.match(r'near "(.+)": syntax', error)
    for gap in re.finditer(r"(?<=\S)(?:\s*\n\s*|\s{2,})(?=([A-Z][a-z]+|[А-Я][а-я]+)\b:? ?(\w*))", bare):
        if near and near[1] in (gap[1], gap[2], ":") and gap[1].upper() not in _KEYWORDS:
            yield sql[: gap.start()], phrase("sql-syntax.prose")
