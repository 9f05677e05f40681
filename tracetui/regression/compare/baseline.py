"""Keeping today's results, and saying what has changed since."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError
from tracetui.regression.judge.tally import Tally, is_worse

VERSION = 1
MAX_RUNS = 100_000
_FORMAT = "tracetui-baseline"
_MARK = re.compile(rf'"format"\s*:\s*"{_FORMAT}"'.encode())


@dataclass(frozen=True, slots=True)
class Change:
    name: str
    """regressed, fixed, flaky, unchanged, new or missing."""
    before: Tally | None
    too_few_runs: bool = False
    """Chance could explain the change, or could be hiding one."""


def baseline_text(tallies: dict[str, Tally]) -> str:
    cases = {case: {"runs": tally.runs, "passed": tally.passed} for case, tally in sorted(tallies.items())}
    return json.dumps({"format": _FORMAT, "version": VERSION, "cases": cases}, indent=2) + "\n"


def is_baseline(path: Path) -> bool:
    """Whatever its name. The mark is looked for at both ends, since a formatter may sort the keys."""
    try:
        with path.open("rb") as file:
            head = file.read(200)
            file.seek(max(0, path.stat().st_size - 200))
            return bool(_MARK.search((head + file.read(200)).replace(b"\0", b"")))
    except OSError:
        return False


def read_baseline(path: Path) -> dict[str, Tally]:
    try:
        return _tallies(json.loads(decode_file(path.read_bytes(), path)))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(phrase("baseline.bad-json", path=str(path), error=str(error))) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def change(before: Tally | None, now: Tally | None) -> Change:
    if now is None or not now.runs:
        return Change("missing", before)
    if before is None or not before.runs:
        return Change("new", None)
    if is_worse(now, before):
        return Change("regressed", before)
    if is_worse(before, now):
        return Change("fixed" if now.rate == 1 else "flaky", before)
    if {before.rate, now.rate} == {0, 1}:
        return Change("fixed" if now.rate else "regressed", before, too_few_runs=True)
    is_too_small = not is_worse(Tally(now.runs, 0), Tally(before.runs, before.runs))
    if before.rate == now.rate and now.rate in (0, 1):
        return Change("unchanged", before, too_few_runs=is_too_small)
    return Change("flaky", before, too_few_runs=is_too_small or before.rate != now.rate)


def _tallies(document: Value) -> dict[str, Tally]:
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise InputError(phrase("baseline.stranger"))
    if not isinstance(version := document.get("version"), int):
        raise InputError(phrase("baseline.bad-version"))
    if version != VERSION:
        raise InputError(phrase("baseline.other-version", version=version, known=VERSION))
    if not isinstance(cases := document.get("cases"), dict):
        raise InputError(phrase("baseline.no-cases"))
    tallies = {}
    for case, entry in cases.items():
        runs, passed = (entry.get("runs"), entry.get("passed")) if isinstance(entry, dict) else (None, None)
        if not (isinstance(runs, int) and isinstance(passed, int) and 0 <= passed <= runs <= MAX_RUNS):
            raise InputError(phrase("baseline.bad-counts", case=case, most=MAX_RUNS))
        tallies[case] = Tally(runs, passed)
    return tallies
