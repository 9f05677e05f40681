"""Finding a reviewed dialogue again after it was renamed, grew or was exported anew, and never taking a twin for it."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.index.trail import LOGGED_REQUEST

# A trail has four bytes to a step.
_STEP = 4
_OPENING_STEPS = 6
_MOST_LOOKALIKES = 10


class Fingerprint(NamedTuple):
    """A dialogue as it was when it was marked. It holds none of what was said: that, and the ids, are digests."""

    file: str
    number: int = 1
    """Its place among the dialogues of its file."""
    source: str = ""
    """A checksum of its bytes, which still finds it if a later reader makes something else of them."""
    opening: str = ""
    steps: int = 0
    said: str = ""
    answered: int = 0
    results: str = ""
    rest: str = ""
    trace: str = ""
    identity: str = ""
    id: str = ""
    call: str = ""
    """The random id of its first call."""
    started: str = ""
    details: tuple[str, ...] = ()
    """Its task, trial, user and the like."""
    lookalikes: tuple[str, ...] = ()
    """The files of the other dialogues that would then have passed for it."""
    has_twin: bool = False
    """One of those was the same word for word."""


class Placing(NamedTuple):
    found: dict[int, list[str]]
    """The reviews of each dialogue, by its index. Two people may each have begun one."""
    undecided: dict[str, list[int]]
    """For a review that several dialogues fit equally well, those."""


class _Fit(NamedTuple):
    rank: tuple[bool, ...]
    dialogue: int
    is_in_place: bool
    is_same_run: bool
    """Whatever else fits, this does."""
    is_whole: bool
    known: Fingerprint


def fingerprint(listed: Listed, among: Iterable[Listed]) -> Fingerprint:
    own = _as_it_is(listed)
    said = listed.summary.trail.said
    others = (
        each
        for each in among
        if each.summary.trail.said.startswith(said) and not each.replaced_by and each.summary.path != listed.replaced_by
    )
    alike = [
        each
        for each in others
        if each.summary.position != listed.summary.position and _continues(own, _as_it_is(each), each.summary)
    ]
    return own._replace(
        lookalikes=tuple(dict.fromkeys(map(_file_of, alike)))[:_MOST_LOOKALIKES],
        has_twin=any(each.summary.trail.said == said for each in alike),
    )


def has_grown(known: Fingerprint, summary: DialogueSummary) -> bool:
    return len(summary.trail.said) > known.steps * _STEP and known.source != _source(summary)


def find_again(reviews: Mapping[str, Sequence[Fingerprint]], dialogues: Sequence[Listed]) -> Placing:
    fits = _fits(reviews, dialogues)
    listed_files = set(map(os.path.abspath, {each.summary.path for each in dialogues}))
    found: dict[int, list[str]] = {}
    undecided = {}
    # Those that stayed where they were choose first.
    in_turn = sorted(fits, key=lambda review: (any(fit.is_in_place for fit in fits[review]), max(fits[review])))
    for review in reversed(in_turn):
        certain = {fit.dialogue for fit in fits[review] if fit.is_same_run}
        likely = [fit for fit in fits[review] if _may_have_moved(fit, dialogues[fit.dialogue], found, listed_files)]
        best = max(likely, key=lambda fit: (fit.rank, fit.dialogue), default=None)
        # Of several that go on from the same words, nothing says which is the one.
        if best and (best.is_whole or best.is_in_place or len({fit.dialogue for fit in likely}) == 1):
            certain.add(best.dialogue)
        elif best and not certain:
            undecided[review] = sorted({fit.dialogue for fit in likely})
        later = {dialogues[index].replaced_by for index in certain}
        certain |= {fit.dialogue for fit in fits[review] if dialogues[fit.dialogue].summary.path in later}
        for index in certain:
            found.setdefault(index, []).append(review)
    return Placing(found, undecided)


def _fits(reviews: Mapping[str, Sequence[Fingerprint]], dialogues: Sequence[Listed]) -> dict[str, list[_Fit]]:
    by_clue: dict[str, list[tuple[str, Fingerprint]]] = {}
    lengths: dict[str, set[int]] = {}
    for review, fingerprints in reviews.items():
        for known in fingerprints:
            lengths.setdefault(known.opening, set()).add(known.steps)
            for clue in filter(None, (known.said, known.source, known.trace)):
                by_clue.setdefault(clue, []).append((review, known))
    fits: dict[str, list[_Fit]] = {}
    for index, listed in enumerate(dialogues):
        if candidates := {each for clue in _clues(listed.summary, lengths) for each in by_clue.get(clue, ())}:
            now = _as_it_is(listed)
            for review, known in candidates:
                if fit := _fit(known, now, listed.summary, index):
                    fits.setdefault(review, []).append(fit)
    return fits


def _clues(summary: DialogueSummary, lengths: Mapping[str, set[int]]) -> Iterator[str]:
    """`lengths` are those of the reviewed dialogues, by their opening: only these beginnings are worth a digest."""
    yield _source(summary)
    yield from map(_digest, summary.traces)
    said = summary.trail.said
    for opening in range(_STEP, min(len(said), _OPENING_STEPS * _STEP) + 1, _STEP):
        for steps in lengths.get(said[:opening].hex(), ()):
            yield _digest(said[: steps * _STEP])


def _fit(known: Fingerprint, now: Fingerprint, summary: DialogueSummary, index: int) -> _Fit | None:
    shares_trace = bool(known.trace) and known.trace in map(_digest, summary.traces)
    has_same_bytes = known.source == now.source and not known.trace
    if not (shares_trace or has_same_bytes or _continues(known, now, summary)):
        return None
    same_file, same_number = known.file == now.file, known.number == now.number
    is_whole = has_same_bytes or known.steps == now.steps
    # A script or a recorded model repeats even a random id, so no id counts that was seen on two runs.
    is_exported_again = bool(known.identity or known.id or known.call) and not known.lookalikes and not same_file
    has_same_name = (known.identity, known.id) == (now.identity, now.id) and known.call in ("", now.call)
    rank = (same_file, same_number, is_whole) if known.has_twin else (same_file, is_whole, same_number)
    is_same_run = shares_trace or (is_exported_again and has_same_name)
    return _Fit(rank, index, same_file and same_number, is_same_run, is_whole, known)


def _continues(known: Fingerprint, now: Fingerprint, summary: DialogueSummary) -> bool:
    """Whether it says all that the known one did, and nothing shows it to be another run."""
    names = [(known.identity, now.identity), (known.call, now.call), (known.id, now.id)]
    # Where a platform names the dialogue, its details may be edited, and its times are in the exporter's zone.
    names += [] if known.identity else [(known.started, now.started)]
    # With nothing to name it by, a run that says the same and no more must be the same in all else too.
    if (known.steps, known.answered) == (now.steps, now.answered) and not any(before for before, _ in names):
        names.append((known.rest, now.rest))
    return (
        known.steps > 0
        and known.said == _digest(summary.trail.said[: known.steps * _STEP])
        and known.results == _digest(summary.trail.results[: known.answered * _STEP])
        and all(before == after for before, after in names if before and after)
        and bool(known.identity or set(known.details) <= set(now.details))
    )


def _may_have_moved(fit: _Fit, listed: Listed, taken: Mapping[int, object], listed_files: set[str]) -> bool:
    known, file = fit.known, _file_of(listed)
    if fit.is_in_place:
        return True
    if file != known.file and known.file not in listed_files and os.path.exists(known.file):  # noqa: PTH110
        return False  # it is still there, only not opened
    if known.lookalikes:
        return fit.is_whole and fit.dialogue not in taken and (file == known.file or file not in known.lookalikes)
    return fit.is_whole or known.steps > 1


def _as_it_is(listed: Listed) -> Fingerprint:
    summary = listed.summary
    trail = summary.trail
    return Fingerprint(
        file=_file_of(listed),
        number=listed.number or 1,
        source=_source(summary),
        opening=trail.said[: _OPENING_STEPS * _STEP].hex(),
        steps=len(trail.said) // _STEP,
        said=_digest(trail.said),
        answered=len(trail.results) // _STEP,
        results=_digest(trail.results),
        rest=f"{trail.rest:08x}",
        trace=_digest(summary.traces[0] if summary.traces else ""),
        identity=_digest(summary.identity),
        id=_digest(summary.id),
        call=_digest(next((each for each in trail.witnesses if each != LOGGED_REQUEST), "")),
        started="" if summary.started is None else _digest(f"{summary.started:.0f}"),
        details=tuple(map(_digest, trail.details)),
    )


def _file_of(listed: Listed) -> str:
    return os.path.abspath(listed.summary.path)  # noqa: PTH100 - a link is a dialogue's file in its own right


def _source(summary: DialogueSummary) -> str:
    place = summary.places[0]
    return f"{place.checksum:08x}.{place.size}.{summary.ordinal}"


def _digest(value: str | bytes) -> str:
    data = value.encode(errors="replace") if isinstance(value, str) else value
    return hashlib.sha256(data).hexdigest()[:12] if data else ""
