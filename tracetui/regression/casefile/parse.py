"""Reading a case file. Every mistake is reported with its line."""

import difflib
import json
import re
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import cast, get_args

from tracetui.analysis.outcomes import says_no
from tracetui.analysis.tool_kind import Guess, Kind
from tracetui.locale import Phrase, phrase
from tracetui.model import ToolKind, ToolSpec, Value
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import (
    SUFFIXES,
    VERSION,
    WEEKDAYS,
    Answer,
    CallPattern,
    Case,
    Expectations,
    Fixture,
    ReferenceTurn,
    Variant,
)
from tracetui.regression.casefile.matchers import (
    NO_TO,
    WORDS,
    YES_TO,
    matcher_in,
    misspelt_matcher,
    question_in,
    words_in,
)
from tracetui.regression.casefile.yaml_text import Fields, Node, parse_yaml, suggestion
from tracetui.text.patterns import UserPattern

MAX_BYTES = 50 * 2**20

_RECORDED_KEYS = ("tools", "fixtures", "reference")
_CASE_KEYS = ("version", "id", "match", "input", "relative_dates", "kinds", "expect", "variants", *_RECORDED_KEYS)
_EXPECT_KEYS = ("calls", "forbidden", "looked_up", "answer")
_PATTERN_KEYS = ("tool", "handoff", "arguments", "carries")
_CALL_KEYS = (*_PATTERN_KEYS, "may_pass", "confirmed", "must_work", "id", "before", "after", "optional", "calls")
_FACTS = ("pattern", "one_of", "near", "from", WORDS)
_TOLD = (*_FACTS, YES_TO, NO_TO)
_KINDS = (*get_args(ToolKind), "agent")


def is_case_file(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES)


def id_from_name(path: Path) -> str:
    return re.sub(r"(?i)(\.(case|evalset|test))?\.(ya?ml|json)$", "", path.name)


def read_case(path: Path) -> Case:
    """Raises `InputError`, whose message starts with the line."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(phrase("casefile.too-large", megabytes=MAX_BYTES // 2**20))
    return parse_case(decode_file(path.read_bytes(), path), path)


def parse_case(text: str, path: Path) -> Case:
    root = parse_yaml(text)
    version = _version(root)
    top = root.fields(phrase("casefile.what.case"), _CASE_KEYS)
    kinds = {name: _kind(node) for name, node in top.fields("kinds").items()}
    tools = tuple(map(_tool, top["tools"].items()))
    fixtures = tuple(map(_fixture, top["fixtures"].items()))
    names = {*kinds, *(tool.name for tool in tools), *(fixture.tool for fixture in fixtures)}
    reader = _ExpectationReader(names, knows_every_tool=bool(tools))
    if "expect" not in top:
        root.refuse(phrase("casefile.no-expect"))
    case = Case(
        id=top.text("id") or id_from_name(path),
        match=_regex(top["match"]),
        input=_texts(top["input"], phrase("casefile.what.message")),
        relative_dates=dict(_relative_date(*item) for item in top.fields("relative_dates").items()),
        kinds=kinds,
        expect=reader.read(top["expect"]),
        variants=tuple(reader.variant(name, node) for name, node in top.fields("variants").items()),
        tools=tools,
        fixtures=fixtures,
        reference=tuple(map(reader.reference_turn, top["reference"].items())),
        source=str(path),
    )
    return _from_version_1(case) if version == 1 else case


def _from_version_1(case: Case) -> Case:
    """It had no `must_work`. A call that the verified run made, and that left no fixture, got no result."""
    made = {call.name for turn in case.reference for call in turn.calls}
    excused = (made - {each.tool for each in case.fixtures}) | {
        each.tool for each in case.fixtures if says_no(each.result)
    }
    calls = tuple(replace(call, must_work=call.name not in excused) for call in case.expect.calls)
    return replace(case, expect=replace(case.expect, calls=calls))


class _ExpectationReader:
    """Knows the case's tools, because a misspelt name would forbid or order nothing and so always pass."""

    def __init__(self, names: set[str], *, knows_every_tool: bool) -> None:
        self.names = names
        self.knows_every_tool = knows_every_tool
        self.mentions: list[Node] = []

    def read(self, node: Node) -> Expectations:
        fields = node.fields("`expect`", (*_EXPECT_KEYS, "paths", "other_calls"))
        self.mentions = []
        paths = tuple(
            self._expectations(path.fields(phrase("casefile.what.path"), _EXPECT_KEYS), name)
            for name, path in fields.fields("paths").items()
        )
        expect = replace(self._expectations(fields), paths=paths, other_calls=fields.flag("other_calls"))
        calls = expect.all_calls()
        self.names |= {call.name for call in calls}
        known = self.names | {call.id for call in calls if call.id}
        for mention in self.mentions:
            if (name := mention.text(phrase("casefile.what.name"))) not in known:
                mention.refuse(phrase("casefile.unknown-name", name=name, advice=suggestion(name, sorted(known))))
        return expect

    def variant(self, name: str, node: Node) -> Variant:
        fields = node.fields(phrase("casefile.what.variant"), ("driven", "input", "fixtures", "expect"))
        if fields["expect"].is_null:
            node.refuse(phrase("casefile.variant-needs-expect", name=name))
        for fixture in fields["fixtures"].items():
            self._check_known(fixture, _fixture(fixture).tool, is_certain=bool(self.names))
        return Variant(
            name=name,
            input=_texts(fields["input"], phrase("casefile.what.message")),
            fixtures=tuple(map(_fixture, fields["fixtures"].items())),
            expect=self.read(fields["expect"]),
            driven=fields.flag("driven"),
        )

    def reference_turn(self, node: Node) -> ReferenceTurn:
        fields = node.fields(phrase("casefile.what.turn"), ("calls", "answer"))
        calls = tuple(self._call(call, _PATTERN_KEYS) for call in fields["calls"].items())
        return ReferenceTurn(calls=calls, answer=fields.text("answer"))

    def _expectations(self, fields: Fields, name: str = "") -> Expectations:
        return Expectations(
            name=name,
            calls=tuple(self._call(call, _CALL_KEYS) for call in fields["calls"].items()),
            forbidden=tuple(map(self._forbidden, fields["forbidden"].items())),
            looked_up=_facts(fields["looked_up"], ()),
            answer=_answer(fields["answer"]),
        )

    def _forbidden(self, node: Node) -> CallPattern:
        pattern = self._call(node, _PATTERN_KEYS)
        if not pattern.is_handoff:
            self._check_known(node, pattern.name, is_certain=self.knows_every_tool)
        return pattern

    def _check_known(self, node: Node, name: str, *, is_certain: bool) -> None:
        if name not in self.names and (is_certain or difflib.get_close_matches(name, self.names, cutoff=0.88)):
            advice = suggestion(name, sorted(self.names))
            node.refuse(phrase("casefile.unknown-tool", name=name, advice=advice))

    def _call(self, node: Node, keys: tuple[str, ...]) -> CallPattern:
        fields = _or_just("tool", node).fields(phrase("casefile.what.call"), keys)
        tool, handoff = fields.text("tool"), fields.text("handoff")
        if bool(tool) == bool(handoff):
            node.refuse(phrase("casefile.call-needs-name"))
        arguments = fields.fields("arguments")
        for argument in arguments.values():
            _check_matchers(argument)
        self.mentions += fields["before"].items() + fields["after"].items()
        return CallPattern(
            name=tool or handoff,
            is_handoff=bool(handoff),
            id=fields.text("id"),
            arguments={name: argument.value() for name, argument in arguments.items()},
            carries=_facts(fields["carries"]),
            may_pass=_texts(fields["may_pass"], phrase("casefile.what.name")) if "may_pass" in fields else None,
            confirmed=fields.flag("confirmed"),
            must_work="must_work" not in fields or fields.flag("must_work"),
            before=_texts(fields["before"], phrase("casefile.what.name")),
            after=_texts(fields["after"], phrase("casefile.what.name")),
            optional=fields.flag("optional"),
            calls=tuple(self._call(call, keys) for call in fields["calls"].items()),
        )


def _version(root: Node) -> int:
    node = root.fields(phrase("casefile.what.case")).get("version")
    if node is None:
        root.refuse(phrase("casefile.no-version", version=VERSION))
    version = node.text("`version`")
    if re.fullmatch(r"\d{1,6}", version) and int(version) > VERSION:
        node.refuse(phrase("casefile.newer", version=version, known=VERSION))
    if version not in ("1", str(VERSION)):
        node.refuse(phrase("casefile.bad-version", version=VERSION))
    return int(version)


def _relative_date(day: str, node: Node) -> tuple[str, int | str]:
    when = node.text(phrase("casefile.what.day")).lower()
    if when not in WEEKDAYS and not re.fullmatch(r"-?\d{1,4}", when):
        node.refuse(phrase("casefile.bad-day"))
    try:
        return date.fromisoformat(day).isoformat(), when if when in WEEKDAYS else int(when)
    except ValueError:
        node.refuse(phrase("casefile.bad-date", day=day))


def _or_just(key: str, node: Node) -> Node:
    """A bare name stands for an entry with only this key."""
    return Node(node.line, {key: node}) if isinstance(node.content, str) else node


def _texts(node: Node, what: Phrase) -> tuple[str, ...]:
    return tuple(item.text(what) for item in node.items())


def _kind(node: Node) -> Guess:
    if (kind := node.text(phrase("casefile.what.kind")).lower()) not in _KINDS:
        node.refuse(phrase("casefile.bad-kind", kind=kind, advice=suggestion(kind, _KINDS)))
    return Guess(kind=cast(Kind, kind))


def _tool(node: Node) -> ToolSpec:
    fields = _or_just("name", node).fields(phrase("casefile.what.tool"), ("name", "description", "parameters"))
    if not (name := fields.text("name")):
        node.refuse(phrase("casefile.tool-needs-name"))
    fields.fields("parameters")
    return ToolSpec(name=name, description=fields.text("description"), schema=fields["parameters"].value())


def _fixture(node: Node) -> Fixture:
    keys = ("tool", "arguments", "result", "result_json", "error", "command")
    fields = node.fields(phrase("casefile.what.fixture"), keys)
    if not (tool := fields.text("tool")):
        node.refuse(phrase("casefile.fixture-needs-tool"))
    if fields.keys().isdisjoint(("result", "result_json", "error")):
        node.refuse(phrase("casefile.fixture-needs-result"))
    result = fields["result"].value()
    if "result_json" in fields:
        try:
            result = json.loads(fields.text("result_json"))
        except (ValueError, RecursionError) as error:
            fields["result_json"].refuse(phrase("casefile.bad-json", error=str(error)))
    fields.fields("arguments")
    fields.fields("command", ("goto", "parent", "update")).fields("update")
    return Fixture(
        tool=tool,
        arguments=fields["arguments"].value(),
        result=result,
        error=fields.text("error"),
        command=fields["command"].value(),
    )


def _answer(node: Node) -> Answer:
    keys = ("required", "says", "turns", "when_asked", "never_says", "asks", "invents_nothing", "admits_failure")
    fields = node.fields("`answer`", keys)
    turns = {}
    for number, facts in fields.fields("turns").items():
        if not re.fullmatch(r"[1-9][0-9]{0,6}", number):
            facts.refuse(phrase("casefile.bad-turn", number=number))
        turns[int(number)] = _facts(facts, _TOLD)
    return Answer(
        required=fields.flag("required"),
        says=_facts(fields["says"], _TOLD),
        turns=turns,
        when_asked={
            _regex(Node(facts.line, pattern)): _facts(facts, _TOLD)
            for pattern, facts in fields.fields("when_asked").items()
        },
        never_says=_facts(fields["never_says"]),
        asks=_facts(fields["asks"]),
        invents_nothing=fields.flag("invents_nothing"),
        admits_failure=fields.flag("admits_failure"),
    )


def _facts(node: Node, matchers: tuple[str, ...] = _FACTS) -> tuple[Value, ...]:
    for fact in node.items():
        _check_matchers(fact)
        value = fact.value()
        if matcher_in(value) == "one_of" and matchers:
            _facts(fact.fields(phrase("casefile.what.fact"))["one_of"])
        elif (next(iter(value)) if words_in(value) or question_in(value) else matcher_in(value)) not in matchers and (
            isinstance(value, dict | list | bool) or value in (None, "")
        ):
            fact.refuse(phrase("casefile.bad-fact", matchers=matchers) if matchers else phrase("casefile.bad-value"))
    return tuple(fact.value() for fact in node.items())


def _check_matchers(node: Node) -> None:
    if node.is_plain and not node.content:  # as in {id:7}, which would be a key that expects nothing
        node.refuse(phrase("casefile.no-value"))
    if isinstance(node.content, str):
        return
    if isinstance(node.content, list):
        inner = node.content
    elif meant := misspelt_matcher(node.content):
        usage = "{near: NUMBER, tolerance: NUMBER}" if meant == "near" else f"{{{meant}: …}}"
        node.refuse(phrase("casefile.misspelt-matcher", usage=usage))
    elif matcher := matcher_in(node.content):
        inner = _matcher_operands(matcher, node.content)
    else:
        inner = list(node.content.values())
    for item in inner:
        _check_matchers(item)


def _matcher_operands(matcher: str, fields: dict[str, Node]) -> list[Node]:
    """The values inside a matcher, once its own spelling is found right."""
    operand = fields[matcher]
    value = operand.value()
    if matcher == "any" and value is not True:
        operand.refuse(phrase("casefile.bad-any"))
    if matcher == "pattern" and not (_regex(operand) and isinstance(value, str)):
        operand.refuse(phrase("casefile.bad-pattern"))
    if matcher in ("one_of", "in_order") and not (isinstance(value, list) and value):
        operand.refuse(phrase("casefile.needs-list", matcher=matcher))
    if matcher == "near" and [type(node.value()) in (int, float) for node in fields.values()] != [True, True]:
        operand.refuse(phrase("casefile.bad-near"))
    if matcher == "from" and "." not in operand.text("`from`").strip("."):
        operand.refuse(phrase("casefile.bad-from"))
    return list(operand.content.values()) if isinstance(operand.content, dict) else operand.items()


def _regex(node: Node) -> str:
    pattern = node.text(phrase("casefile.what.pattern"))
    try:
        UserPattern(pattern)
    except InputError as error:
        node.refuse(str(error))
    return pattern
