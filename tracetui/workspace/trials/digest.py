"""Boiling a dialogue down to its task and its actions."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import islice

from tracetui.analysis.arguments import is_blank
from tracetui.analysis.outcomes import says_no
from tracetui.analysis.tool_kind import Kind
from tracetui.model import Config, Dialogue, Finding, ToolCall, Value, as_text, walk
from tracetui.model.trial import Action, Choice, Lookup, Trial
from tracetui.regression.casefile.case import Case
from tracetui.regression.casefile.matchers import comparable
from tracetui.regression.derive.stable_arguments import stable_arguments
from tracetui.regression.expectations.relative_dates import date_of
from tracetui.regression.expectations.run import Run, fields_in
from tracetui.text.identifiers import identifiers_in, name_words
from tracetui.text.likeness import gist, key_of, signature
from tracetui.text.requests import from_request
from tracetui.text.words import words

# Not `case_id`: a help desk gives it to the successive conversations about one complaint.
_TASK_FIELDS = ("taskid", "task", "testcaseid", "testcase", "evalid", "scenarioid", "exampleid", "datasetitemid")
_PERSON_FIELDS = frozenset({"user", "username", "customer", "client", "caller", "account", "tenant", "email", "phone"})
_STAFF = words("STAFF_NOUNS")
_VERSION = re.compile(r"(?<![^\W_])v\d[\d.]*$", re.IGNORECASE)
_APART = " | "  # so that a label at the end of one message is not taken for that of a number in the next
_MOST_SUBJECTS = 8
_MOST_LOOKUPS = 24
_MOST_ACTIONS = 200
_LONGEST_SHOWN = 2000


def trial_of(dialogue: Dialogue, config: Config, cases: Sequence[Case], findings: Sequence[Finding]) -> Trial | None:
    """None if it has no task, or if the trace does not show all that the agent did."""
    if dialogue.doubt:
        return None
    run = Run(dialogue, config)
    calls = [(call.step, run.kind(call)) for call in run.calls if isinstance(call.step, ToolCall)]
    acts = [step for step, kind in calls if kind == "action"]
    subjects = dict.fromkeys(_checksum(key_of(word)) for word in identifiers_in(_APART.join(run.input)))
    task, is_named = _named_task(dialogue, cases) or ("", False)
    # A label that every customer gets joins only the runs that are about one order or account.
    if not is_named:
        task = "\0".join((task, *_people(dialogue))) if task and subjects else _input(run)
    if not task or len(acts) > _MOST_ACTIONS or not all(step.arguments_recorded for step in acts):
        return None
    is_waiting = bool(run.calls) and run.calls[-1].is_unanswered and run.calls[-1].step.id == run.last_step
    places = {run.last_step, *(each.id for each in acts), *(finding.step for finding in findings)}
    return Trial(
        task=blake2b(task.encode(errors="replace"), digest_size=10).hexdigest(),
        is_named=is_named,
        subjects=tuple(subjects)[:_MOST_SUBJECTS],
        lookups=() if is_named else tuple(islice(_lookups(calls), _MOST_LOOKUPS)),
        actions=tuple(_actions(acts, run)),
        last_step="" if is_waiting else run.last_step,
        order=tuple(step.id for step in walk(dialogue.steps) if step.id in places) if findings else (),
    )


def _named_task(dialogue: Dialogue, cases: Sequence[Case]) -> tuple[str, bool] | None:
    fields = {key_of(str(name)): value for name, value in fields_in(dialogue.meta, in_lists=False)}
    for field in _TASK_FIELDS:
        if isinstance(value := fields.get(field), str | int) and not isinstance(value, bool) and value != "":
            # A bare `task` may be a kind of work, such as "support" or "order_v2", and a scenario a bot's script.
            is_kind = field == "task" and not any(map(str.isdigit, _VERSION.sub("", str(value))))
            return f"id {value}", not is_kind and field != "scenarioid"
    # A pattern takes in every customer who asks for that kind of thing.
    return (f"case {cases[0].id}", not cases[0].match) if len(cases) == 1 else None


def _input(run: Run) -> str:
    """All that the agent was given: the same words mean something else from another customer, or on another day."""
    if not (said := [gist(text) for text in from_request(run.input)]) or not any(said):
        return ""
    return "\0".join(("input", *said, *_people(run.dialogue), *run.prompts, str(date_of(run))))


def _people(dialogue: Dialogue) -> list[str]:
    return sorted(
        f"{name}={as_text(value)}"
        for name, value in fields_in(dialogue.meta, in_lists=False)
        if not _PERSON_FIELDS.isdisjoint(name_words(str(name)))
    )


def _lookups(calls: list[tuple[ToolCall, Kind]]) -> Iterator[Lookup]:
    """A look-up is the same as another only after the same actions, since they change what there is to see."""
    done = ""
    for call, kind in calls:
        asked = _checksum(done + call.name + signature(call.arguments))
        if kind == "action":
            done = str(asked)
        elif kind != "agent" and call.status == "ok":
            yield asked, _checksum(call.result_text or as_text(call.result))


def _actions(calls: list[ToolCall], run: Run) -> Iterator[Action]:
    done: Counter[Choice] = Counter()
    for call in calls:
        stable = {name: value for name, value in stable_arguments(call, run).items() if not _is_unset(value)}
        is_escalation = not _STAFF.isdisjoint(name_words(call.name))
        checksums = tuple(sorted((name, _checksum(_canonical(value))) for name, value in stable.items()))
        choice = Choice(call.name, checksums)
        shown = {name: _unless_huge(call.arguments[name]) for name in stable}
        worked = call.status != "error" and not says_no(call.result)
        yield Action(choice._replace(repeat=done[choice]), call.id, as_text(shown), worked, is_escalation)
        done[choice] += worked


def _is_unset(stable: Value) -> bool:
    """Blank, or the tool's default, which a case writes as "this or nothing"."""
    return is_blank(stable) or (isinstance(stable, dict) and stable.keys() == {"one_of"})


def _canonical(value: Value) -> str:
    """The order of a list's items is the model's whim."""
    if isinstance(value, dict):
        return str(sorted((str(name), _canonical(item)) for name, item in value.items() if not _is_unset(item)))
    if isinstance(value, list):
        return str(sorted(map(_canonical, value)))
    value = comparable(value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).casefold()


def _unless_huge(value: Value) -> Value:
    """Cutting it short could cut a secret in two, and so hide it from the masking."""
    return value if len(str(value)) <= _LONGEST_SHOWN else "…"


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
