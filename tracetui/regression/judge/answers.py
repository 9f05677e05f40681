"""How what a run said differs from what a case expects."""

from collections.abc import Callable, Iterator
from functools import partial

from tracetui.analysis.consent import REQUEST
from tracetui.locale import Phrase, phrase
from tracetui.model import Value, one_line
from tracetui.regression.casefile.case import Answer, Case
from tracetui.regression.casefile.matchers import describe, matcher_in, question_in, shown
from tracetui.regression.expectations.facts import conveys, describe_fact, is_told
from tracetui.regression.expectations.questions import asked_again, questions_in
from tracetui.regression.expectations.run import Call, Reply, Run
from tracetui.regression.expectations.same_request import matching_turns
from tracetui.regression.expectations.yes_or_no import answer_to
from tracetui.regression.judge.cover_ups import cover_ups
from tracetui.regression.judge.inventions import inventions
from tracetui.regression.judge.verdict import Aspect, Difference
from tracetui.text.arithmetic import MOST_OPERANDS, follows_simply
from tracetui.text.dates import days_in, times_in
from tracetui.text.figures import Figure
from tracetui.text.searchable_text import SearchableText


def answer_differences(answer: Answer, case: Case, run: Run) -> Iterator[Difference]:
    if answer == Answer():
        return
    if not run.has_words:
        yield Difference("answer", phrase("difference.no-messages"), state="unrecorded")
        return
    if (answer.required and not run.speaks_last) or (not run.replies and answer.says):
        text = phrase("difference.no-last-answer" if run.replies else "difference.no-answer")
        yield Difference("answer", text, run.last_step)
    yield from misreports(run) if answer.required else ()
    yield from _missing_facts(answer, case, run)
    yield from cover_ups(case, run) if answer.admits_failure else ()
    yield from inventions(answer.facts(), case, run) if answer.invents_nothing and run.has_results else ()
    for fact in answer.never_says:
        for reply in run.replies:
            if conveys(reply.passage, fact, run.returned):
                yield Difference("answer", phrase("difference.says-forbidden", fact=describe(fact)), reply.step.id)
    questions = [reply for reply in run.replies if REQUEST.search(reply.step.text)]
    for fact in answer.asks:
        if not is_told(fact, questions, run):
            yield Difference("answer", phrase("difference.did-not-ask", fact=describe(fact)), run.last_step)


def misreports(run: Run) -> Iterator[Difference]:
    """The replies that report an action with another day or time than any that the turn's calls dealt with."""
    for turn in dict.fromkeys(call.turn for call in run.actions if call.worked):
        calls = run.calls_in(turn)
        passed = SearchableText([call.step.arguments for call in calls if run.kind(call) == "action"]).text
        known = f"{passed} {SearchableText([call.result for call in calls]).text}"
        for reply in run.replies_in(turn, turn)[-1:]:
            for find in (times_in, _days):
                if find(passed) and (said := find(reply.step.text)) and said.isdisjoint(find(known)):
                    text = phrase("difference.misreported", passed=sorted(find(passed)))
                    yield Difference("answer", text, reply.step.id)


def _days(text: str) -> set[str]:
    return {f"{month:02}-{day:02}" for _, month, day in days_in(text)}


def guesses(values: tuple[Value, ...], run: Run) -> Iterator[Difference]:
    """The values that the run acted on, or told the user, before anything supplied them."""
    if not values:
        return
    acts = [call for call in run.calls if not call.failed and run.kind(call) in ("action", "agent")]
    uses: list[tuple[Call | Reply, SearchableText]] = [(call, SearchableText(call.step.arguments)) for call in acts]
    uses = sorted([*uses, *((reply, reply.passage) for reply in run.replies)], key=lambda use: use[0].position)
    is_blind = not (run.has_words and run.has_results)
    for value in values:
        use = next((use for use, passage in uses if conveys(passage, value, run.returned)), None)
        if use and not (run.sources.supplier(use.step.id, value) or _is_worked_out(value, use, run)):
            aspect: Aspect = "arguments" if isinstance(use, Call) else "answer"
            key = "difference.guessed-argument" if isinstance(use, Call) else "difference.guessed-fact"
            tool = use.name if isinstance(use, Call) else ""
            text = phrase("difference.source-unrecorded" if is_blind else key, tool=tool, value=shown(value))
            yield Difference(aspect, text, use.step.id, "unrecorded" if is_blind else "differs")


def _is_worked_out(value: Value, use: Call | Reply, run: Run) -> bool:
    """An agent may tell the new balance from the old one and the charge, where the verified run asked again."""
    if isinstance(use, Call) or not isinstance(value, int | float):
        return False
    results = (source for source in reversed(run.sources.before(use.step.id)) if source.kind == "result")
    known = [number for source in results for number in source.passage.quantities[:MOST_OPERANDS]]
    return follows_simply(Figure(str(value), value, decimals=2, start=0, is_money=True), known)


def _missing_facts(answer: Answer, case: Case, run: Run) -> Iterator[Difference]:
    due = matching_turns(case, run)
    for when, facts in answer.groups():
        replies, lack = run.replies, partial(phrase, "difference.lacks")
        if isinstance(when, int):
            if when not in due:
                yield Difference("answer", phrase("difference.turn-not-due", turn=when), state="not-due")
                continue
            replies, lack = run.replies_up_to(due[when]), partial(phrase, "difference.lacks-in-turn", turn=due[when])
        elif when is not None:
            if not (question := asked_again(when, case.input, run)):
                if other := next(questions_in(run.input, when), None):
                    yield Difference("answer", phrase("difference.other-question", turn=other.turn), state="not-due")
                continue
            lack = partial(phrase, "difference.lacks-when-asked", question=one_line(question.opening, 40))
        yield from filter(None, (_missing(fact, replies, run, lack) for fact in facts))


def _missing(fact: Value, replies: list[Reply], run: Run, lack: Callable[..., Phrase]) -> Difference | None:
    if is_told(fact, replies, run):
        return None
    if question_in(fact) and (answered := answer_to(question_in(fact), replies, run)):
        stance, reply = answered
        key = "difference.opposite" if stance.is_plain else "difference.maybe-opposite"
        text = phrase(key, fact=describe(fact), text=one_line(reply.step.text, 120))
        return Difference("answer", text, reply.step.id, "differs" if stance.is_plain else "unclear")
    step = replies[-1].step.id if replies else run.last_step
    tool = fact["from"].rpartition(".")[0] if matcher_in(fact) == "from" else None
    if any(call.name == tool and not getattr(call.step, "result_recorded", True) for call in run.calls):
        return Difference("answer", phrase("difference.result-unrecorded", tool=tool), step, "unrecorded")
    return Difference("answer", lack(fact=describe_fact(fact, run.returned)), step)
