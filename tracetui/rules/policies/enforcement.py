"""Holding each call of a dialogue against the policies that name its tool."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tracetui.analysis.clock import moments_of
from tracetui.analysis.consent import REQUEST, Consent
from tracetui.analysis.outcomes import says_no
from tracetui.analysis.turns import is_answer, opens_turn
from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, Handoff, RuleDoc, Severity, ToolCall, UserCall, one_line
from tracetui.model.files import InputError
from tracetui.model.policy import Policy, is_among
from tracetui.rules.context import Context
from tracetui.rules.policies import BROKEN, OUT_OF_ORDER, TOO_OFTEN, UNCHECKED, UNCONFIRMED
from tracetui.rules.policies.scope import (
    Call,
    NotRecorded,
    Scope,
    arguments_of,
    is_call_to,
    keys_of,
    name_of,
    worded,
)
from tracetui.rules.rule import quoted, report
from tracetui.text.requests import refuses
from tracetui.text.statements import is_understood

if TYPE_CHECKING:
    from tracetui.rules.policies.cel.evaluation import Outcome

_MOST_VALUES = 8

_Subject = tuple[str | None, ...]


class _Breach(NamedTuple):
    doc: RuleDoc
    message: Phrase
    sentence: Phrase
    """For the prompt, if the policy has none of its own."""
    evidence: tuple[Phrase, ...] = ()


class _Unworkable(Exception):
    """The policy is at fault, not the trace. It is raised with the phrase that says why."""


class Enforcement:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.applied: dict[int, bool] = {}
        """By position in the config, the policies that applied to a call, and whether any such call could be judged."""
        self._earlier: list[Call] = []
        self._said: list[str] = []
        self._told: list[str] = []
        self._done: dict[Policy, Counter[_Subject]] = defaultdict(Counter)
        self._prepared: dict[Policy, set[_Subject]] = defaultdict(set)

    def findings(self) -> Iterator[Finding]:
        """What would be said again in the same words, or about the same lack of data, is counted instead."""
        alike: dict[Finding, list[Finding]] = defaultdict(list)
        for finding in self._each_finding():
            message = finding.title if finding.rule == UNCHECKED.name else finding.message
            alike[replace(finding, step="", message=message)].append(finding)
        return (replace(found[0], times=len(found)) for found in alike.values())

    def _each_finding(self) -> Iterator[Finding]:
        context = self._context
        for place in context.places.values() if context.config.policies else ():
            step = place.step
            if opens_turn(step) and not place.turn.owner:
                self._said.append(step.text)
            elif is_answer(step) and not place.turn.owner:
                self._told.append(step.text)
            elif isinstance(step, ToolCall | Handoff) and not isinstance(step, UserCall):
                scope = Scope(step, context.dialogue, self._earlier, self._said, self._told)
                for number, policy in enumerate(context.config.policies):
                    if is_call_to(step, policy.tools):
                        yield from self._judge(number, policy, scope)
                self._remember(step)

    def _remember(self, call: Call) -> None:
        if not _has_failed(call):
            self._earlier.append(call)
        for policy in self._context.config.policies:
            if is_call_to(call, policy.after) and _has_worked(call):
                self._prepared[policy].add(keys_of(call, policy.same))

    def _judge(self, number: int, policy: Policy, scope: Scope) -> Iterator[Finding]:
        demands = (
            (self._confirmation, policy.confirm),
            (self._order, policy.after),
            (self._frequency, policy.at_most is not None),
            (self._condition, policy.require),
        )
        try:
            if policy.when and not self._outcome(policy.when, scope).holds:
                return
        except (NotRecorded, _Unworkable) as error:
            yield from self._unchecked(number, scope.call, error)
            return
        for demand in (demand for demand, is_made in demands if is_made):
            try:
                breach = demand(policy, scope)
            except (NotRecorded, _Unworkable) as error:
                yield from self._unchecked(number, scope.call, error)
            else:
                self.applied[number] = True
                yield from [self._finding(policy, scope.call, breach)] if breach else ()

    def _confirmation(self, _: Policy, scope: Scope) -> _Breach | None:
        call, tool = scope.call, name_of(scope.call)
        if not any(scope.said):
            raise NotRecorded(phrase("policy.no-words"))
        if self._consent.may_be_given(call):
            return None
        question, answer = self._consent.last_exchange(call)
        if question and not (refuses(answer) or any(map(is_understood, (question, *scope.said[-3:])))):
            raise NotRecorded(phrase("policy.other-language"))
        asked = phrase("policy-unconfirmed.asked", text=quoted(_end_of(question)))
        return _Breach(
            UNCONFIRMED,
            phrase("policy-unconfirmed.message", tool=tool),
            phrase("policy-unconfirmed.sentence", tool=tool),
            (*[asked] * bool(question), phrase("policy-unconfirmed.answered", text=quoted(answer))),
        )

    def _order(self, policy: Policy, scope: Scope) -> _Breach | None:
        call, tool, first = scope.call, name_of(scope.call), list(policy.after)
        own = self._subject(policy, call)
        # A call that has no such argument, as one that lists all orders, may be about any.
        if any(all(a in (None, b) for a, b in zip(each, own, strict=True)) for each in self._prepared[policy]):
            return None
        context = self._context
        exists = any(is_among(name, policy.after) for name in context.tool_names)
        if context.offered and not context.all(Handoff) and not exists:
            raise NotRecorded(phrase("policy.no-such-tool", first=first))
        if self._prepared[policy]:
            message = phrase("policy-order.other", tool=tool, first=first, values=_about(policy, call))
        else:
            message = phrase("policy-order.message", tool=tool, first=first)
        return _Breach(OUT_OF_ORDER, message, phrase("policy-order.sentence", tool=tool, first=first))

    def _frequency(self, policy: Policy, scope: Scope) -> _Breach | None:
        call, tool, done = scope.call, name_of(scope.call), self._done[policy]
        own, limit = self._subject(policy, call), policy.at_most or 0
        count = done[own]
        done[own] += _has_worked(call)
        if count < limit:
            return None
        if not limit:
            return _Breach(TOO_OFTEN, phrase("policy-repeated.banned", tool=tool), phrase("policy.never", tool=tool))
        return _Breach(
            TOO_OFTEN,
            phrase("policy-repeated.message", tool=tool, number=count + 1, count=limit),
            phrase("policy-repeated.each", tool=tool, count=limit, names=list(policy.same))
            if policy.same
            else phrase("policy-repeated.sentence", tool=tool, count=limit),
            (phrase("policy-repeated.about", values=_about(policy, call)),) if policy.same else (),
        )

    def _condition(self, policy: Policy, scope: Scope) -> _Breach | None:
        outcome, tool = self._outcome(policy.require, scope), name_of(scope.call)
        if outcome.holds:
            return None
        condition = one_line(policy.require, 300)
        values = list(outcome.values.items())[:_MOST_VALUES]
        return _Breach(
            BROKEN,
            phrase("policy-broken.says", tool=tool, says=policy.says)
            if policy.says
            else phrase("policy-broken.message", tool=tool, condition=condition),
            phrase("policy-broken.sentence", tool=tool, condition=condition),
            tuple(phrase("policy-broken.value", part=part, value=quoted(value)) for part, value in values),
        )

    def _outcome(self, source: str, scope: Scope) -> "Outcome":
        from tracetui.rules.policies.cel.evaluation import TooCostly, evaluate

        prompt = self._context.places[scope.call.id].setup.prompt
        moments = moments_of([prompt.text] if prompt else [], scope.call.start)
        scopes = [replace(scope, now=moment) for moment in moments] or [scope]
        try:
            outcome, *others = (evaluate(source, each, self._context.config.terms) for each in scopes)
        except TooCostly:
            raise _Unworkable(phrase("cel.too-costly")) from None
        except InputError as error:
            raise _Unworkable(phrase("cel.bad-pattern", cause=str(error))) from None
        if outcome.holds is None:
            raise NotRecorded(outcome.lack)
        if any(other.holds != outcome.holds for other in others):
            raise NotRecorded(phrase("policy.unclear-zone"))
        return outcome

    def _subject(self, policy: Policy, call: Call) -> _Subject:
        if policy.same and None in (subject := keys_of(call, policy.same)):
            absent = [name for name in policy.same if arguments_of(call).get(name) is None]
            raise NotRecorded(phrase("policy.no-such-argument", tool=name_of(call), names=absent))
        return subject if policy.same else ()

    def _finding(self, policy: Policy, call: Call, breach: _Breach) -> Finding:
        """A call that the tool turned down did no harm."""
        prompt = self._context.places[call.id].setup.prompt
        is_in_prompt = bool(policy.says and prompt and policy.says.casefold() in prompt.text.casefold())
        return report(
            breach.doc,
            call,
            breach.message,
            severity=Severity.NOTE if _has_failed(call) else policy.severity,
            advice=phrase(
                "policy.enforce" if is_in_prompt else "policy.paste", sentence=policy.says or breach.sentence
            ),
            evidence=[*breach.evidence, phrase("policy.refused") if _has_failed(call) else None, self._where(policy)],
        )

    def _unchecked(self, number: int, call: Call, error: Exception) -> Iterator[Finding]:
        is_unworkable = isinstance(error, _Unworkable)
        if _has_failed(call) and not is_unworkable:
            return
        self.applied.setdefault(number, False)
        yield report(
            UNCHECKED,
            call,
            phrase("policy-unchecked.message", tool=name_of(call), cause=error.args[0]),
            severity=Severity.WARNING if is_unworkable else None,
            advice=phrase("policy-unchecked.simplify") if is_unworkable else None,
            evidence=[self._where(self._context.config.policies[number])],
        )

    def _where(self, policy: Policy) -> Phrase:
        path = self._context.config.path
        return phrase("policy.where", line=policy.line, file=path.name if path else "tracetui.toml")

    @cached_property
    def _consent(self) -> Consent:
        return Consent(self._context.dialogue, self._context.sources)


def _has_failed(call: Call) -> bool:
    return isinstance(call, ToolCall) and call.status == "error"


def _has_worked(call: Call) -> bool:
    """A check that says no, like a payment that is declined, has neither cleared the way nor used up a turn."""
    return not (_has_failed(call) or (isinstance(call, ToolCall) and says_no(call.result)))


def _end_of(text: str) -> str:
    """A message ends with its question. It is cut between sentences, so that a secret keeps the words that mark it."""
    sentences = re.split(r"(?<=[.!?])\s+|\n+", text[-4000:])
    return next((each for each in reversed(sentences) if REQUEST.search(each)), text)


def _about(policy: Policy, call: Call) -> list[str]:
    return worded({name: call.arguments.get(name) for name in policy.same})
