"""What is wrong with a query, going by the `CREATE TABLE` statements that the trace itself shows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import Dialogue, Finding, Message, Severity, TableSettings, ToolCall, walk
from tracetui.model.files import InputError
from tracetui.model.text import scalars
from tracetui.tables.causes.clauses import syntax
from tracetui.tables.causes.fix import with_evidence
from tracetui.tables.diagnose.query_faults import JOIN_CAUSES, misnamed
from tracetui.tables.load.source import Source
from tracetui.tables.replay.recorded import Recorded
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.engine import MAX_QUERY_LENGTH
from tracetui.tables.sql.parsing import SqlNode, parse_any
from tracetui.tables.sql.schema import Link, Outline
from tracetui.tables.suvvy_settings import Platform

_CREATE = re.compile(r"create\s+table\s[^(;]{1,200}\(", re.IGNORECASE)
_MOST_TABLES = 200


def schema_in(dialogue: Dialogue) -> Source | None:
    """From the prompt and the tools' results. The agent's own words may be a guess."""
    steps = list(walk(dialogue.steps))
    values = [step.result for step in steps if isinstance(step, ToolCall)]
    values += [step.text for step in steps if isinstance(step, Message) and step.role == "system"]
    texts = (value for value in scalars(values) if isinstance(value, str))
    statements = islice(dict.fromkeys(each for text in texts for each in _statements(text)), _MOST_TABLES)
    outlines = {outline.name.lower(): outline for each in statements if (outline := _outline(parse_any(each)))}
    return Source("", declared=tuple(outlines.values())) if outlines else None


def faults_by_schema(sql: str, schema: Source, recorded: Recorded) -> list[Finding]:
    """No repair can be run. A name is called wrong only if the platform complained: the schema may be a part."""
    try:
        replay = Replay(schema, TableSettings(), Platform.OTHER)
    except InputError:
        return []
    query, error = replay.read(sql), replay.view.database.error_in(sql)
    is_unlisted = error.startswith("no such table") and error.partition(": ")[2].lower() not in recorded.text.lower()
    if error and (recorded.accepts_sql or syntax.is_syntax_error(error) or is_unlisted):
        return []
    by_keys = (each for cause in JOIN_CAUSES for each in cause(query, replay))
    corrections = misnamed(query, replay, error) if error else by_keys
    findings = []
    for correction in islice(corrections, 1):
        found = with_evidence(correction.finding, phrase("table.unverified.schema"))
        findings.append(found if error else replace(found, severity=Severity.WARNING))
    return findings


def _statements(text: str) -> Iterator[str]:
    for opening in islice(_CREATE.finditer(text), _MOST_TABLES):
        depth = 1
        for bracket in re.compile("[()]").finditer(text, opening.end(), opening.end() + MAX_QUERY_LENGTH):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                yield text[opening.start() : bracket.end()]
                break


def _outline(tree: SqlNode | None) -> Outline | None:
    if not isinstance(tree, exp.Create) or not isinstance(tree.this, exp.Schema):
        return None
    name, parts = tree.this.this.name, tree.this.expressions
    columns = [each for each in parts if isinstance(each, exp.ColumnDef | exp.Identifier)]
    key = [each.name for each in columns if each.find(exp.PrimaryKeyColumnConstraint)]
    key += [word.name for each in tree.find_all(exp.PrimaryKey) for word in each.find_all(exp.Identifier)]
    links = []
    for reference in tree.find_all(exp.Reference):
        holder, parent = reference.find_ancestor(exp.ForeignKey, exp.ColumnDef), reference.find(exp.Table)
        if holder and parent:
            own = holder.expressions if isinstance(holder, exp.ForeignKey) else [holder]
            other = tuple(each.name for each in reference.this.expressions)
            links.append(Link(name, tuple(each.name for each in own), parent.name, other))
    return Outline(name, tuple(each.name for each in columns), tuple(key), tuple(links)) if columns else None
