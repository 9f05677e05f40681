"""Times the installed `tracetui` in a pseudo-terminal, beside a bare Textual app and toolong.

    python benchmarks/explorer.py [--toolong PATH] [--runs PATH] [--huge] [--only 'content.*array|memory'] [--list]

Inputs are generated into `--data` when a row first needs them: about 800 MB, or 2.4 GB with `--huge`.
"""

import argparse
import compileall
import json
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

import generate
from generate import NEEDLE, NEWEST
from terminal import Terminal

import tracetui

PRESSES = 40
TRACETUI = shutil.which("tracetui") or "tracetui"
BARE = (sys.executable, Path(__file__).with_name("bare_app.py"))
IDLE = "● live"

Input = Callable[[], Path]
Result = tuple[str, float]
"""What was measured, in words, and the figure that the target is about."""


class Row(NamedTuple):
    work: str
    measure: Callable[[], Result]
    most: float | None
    unit: str = "×"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the resident sizes of all its processes, added up."""


def launch(text: str, *command: object) -> float:
    with Terminal(*command) as terminal:
        return terminal.wait_for(text) - terminal.started


@cache
def indexed(path: Path, text: str = IDLE) -> Run:
    """Until the text is drawn. The whole of a long dialogue is on the screen only after it has been indexed."""
    with Terminal(TRACETUI, path) as terminal:
        seconds = terminal.wait_for(text, timeout=900, sample_memory=True) - terminal.started
        return Run(seconds, terminal.peak_megabytes)


def checked(path: Path, cache: str = "") -> Run:
    with Terminal(TRACETUI, "check", path, cache=cache) as terminal:
        return Run(terminal.wait_for_exit(), terminal.peak_megabytes)


def memory(run: Callable[[Path], Run], given: Input) -> Result:
    seconds, megabytes = run(given())
    return f"{seconds:.1f} s", megabytes


def compared(seconds: Callable[[Path], float], given: Input, yardstick: Input) -> Result:
    other, own = seconds(yardstick()), seconds(given())
    return f"{own:.1f} s; {other:.1f} s", own / other


def presses(terminal: Terminal, keys: list[tuple[str, str]]) -> list[float]:
    dice, times = random.Random(3), []
    for key, expected in keys:
        terminal.settle(dice.uniform(0.03, 0.06))  # out of step with the frame clock
        times.append(terminal.press(key, expected))
    return times


def stepping(key: str = "j") -> list[tuple[str, str]]:
    return [(key, f"step-{number}.") for number in range(1, PRESSES + 1)]


@cache
def bare_press() -> float:
    with Terminal(*BARE) as terminal:
        terminal.wait_for("Bare-app")
        return statistics.median(presses(terminal, stepping()))


def keys(given: Input, work: Callable[[Terminal], list[float]], *, when_idle: bool = True) -> Result:
    bare = bare_press()
    with Terminal(TRACETUI, given()) as terminal:
        terminal.wait_for("step-0.", timeout=300)
        terminal.settle(3 if when_idle else 0)
        times = work(terminal)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"{median * 1e3:.1f} ms (p95 {slow * 1e3:.0f}); bare {bare * 1e3:.1f} ms", median / bare


def step_down(terminal: Terminal) -> list[float]:
    return presses(terminal, stepping())


def step_onto_result(terminal: Terminal) -> list[float]:
    return presses(terminal, [("j", "row-0."), ("k", "step-0.")] * PRESSES)[::2]


def scroll_result(terminal: Terminal) -> list[float]:
    terminal.press("j\t", "row-0.")
    return presses(terminal, [("j", "row-")] * PRESSES)


def first_hit(terminal: Terminal) -> float:
    terminal.press("/", "Search:")
    seconds = terminal.press(NEEDLE + "\r", "Oldest")
    terminal.settle(0.5)
    terminal.press("\x1b", IDLE)
    terminal.press("\t\tg\t", "step-0.")
    terminal.settle(0.5)
    return seconds


def arrival(terminal: Terminal, path: Path) -> float:
    terminal.settle(1.1)
    title = f"Arrived-{time.monotonic_ns() % 10**9}"
    line = generate.chat_line(random.Random(title), "Be brief.", title)
    written = time.perf_counter()
    with path.open("a") as file:
        file.write(line + "\n")
    seconds = terminal.wait_for(title) - written
    terminal.settle(0.5)
    return seconds


def parse_lines(log: Path) -> float:
    started = time.perf_counter()
    with log.open("rb") as file:
        for line in file:
            json.loads(line)
    return time.perf_counter() - started


class Benchmark:
    def __init__(self, options: argparse.Namespace, cleanup: ExitStack) -> None:
        self.options, self.cleanup, self.size = options, cleanup, f"{options.megabytes} MB"
        self.log = self.input(generate.chat_log, options.megabytes)
        self.arrays = {
            "chats": self.input(generate.chat_array, options.megabytes),
            "Langfuse rows": self.input(generate.langfuse_array, options.megabytes),
            "chats in a wrapper": self.input(partial(generate.chat_array, is_wrapped=True), options.megabytes),
        }
        self.best_check = cache(lambda path: min(checked(path).seconds for _ in range(min(3, options.repeats))))

    def input(self, make: Callable[..., Path], *arguments: object) -> Input:
        return partial(make, self.options.data, *arguments)

    def rows(self) -> Iterator[Row]:
        for part in (self.launch, self.indexing, self.keys, self.check, self.second_time, self.live):
            yield from part()

    def launch(self) -> Iterator[Row]:
        def first_content(given: Input, text: str = NEWEST, program: str = TRACETUI) -> Result:
            return self.timed(partial(launch, text, program, given()))

        if toolong := self.options.toolong:
            plain = self.input(generate.plain_log, self.options.megabytes)
            yield Row(
                f"toolong: first content, a {self.size} log", partial(first_content, plain, "INFO", toolong), None
            )
        inputs = [
            ("20 HTML exports", self.input(generate.html_exports, 20), 2),
            (f"one {self.size} JSONL", self.log, 2),
            ("5,000 HTML exports", self.input(generate.html_exports, 5000), 2),
            *((f"one {self.size} array of {name}", given, 3) for name, given in self.arrays.items()),
        ]
        if self.options.huge:
            inputs += [("one 1 GB JSONL", self.input(generate.chat_log, 1000), 3)]
            inputs += [("50,000 HTML exports", self.input(generate.html_exports, 50_000), 3)]
        for name, given, most in inputs:
            yield Row(f"first content, {name}", partial(first_content, given), most)

    def indexing(self) -> Iterator[Row]:
        files, more_files = (self.input(generate.html_exports, count) for count in (5000, 50_000))
        inputs = [(f"a {self.size} JSONL", self.log, 200), ("5,000 files", files, None)]
        inputs += [(f"a {self.size} array of {name}", given, 250) for name, given in self.arrays.items()]
        if self.options.huge:
            inputs += [("a 1 GB JSONL", self.input(generate.chat_log, 1000), None), ("50,000 files", more_files, None)]
        for name, given, most in inputs:
            yield Row(f"memory, indexing {name}", partial(memory, indexed, given), most, " MB")
        history = self.input(generate.repeated_history, 1000)
        for name, run in (("checking", checked), ("opening", partial(indexed, text=generate.SECOND_CALL))):
            yield Row(f"memory, {name} 1,000 calls that repeat the history", partial(memory, run, history), 300, " MB")
        if self.options.huge:
            growth = partial(compared, lambda path: indexed(path).seconds, more_files, files)
            yield Row("indexing 50,000 files, against 5,000", growth, 10.5)

    def keys(self) -> Iterator[Row]:
        long = self.input(lambda data: generate.one_dialogue(data, "long", generate.stepping_line(20_050)))
        huge = self.input(lambda data: generate.one_dialogue(data, "huge", generate.huge_result_line(10)))
        yield Row(f"key press while {self.size} is indexed", partial(keys, self.log, step_down, when_idle=False), 2)
        yield Row("key press in a 20,000-step dialogue", partial(keys, long, step_down), 2)
        yield Row("key press onto a 10 MB result", partial(keys, huge, step_onto_result), 2)
        yield Row("key press scrolling a 10 MB result", partial(keys, huge, scroll_result), 2)

    def check(self) -> Iterator[Row]:
        def against_parsing(given: Input) -> Result:
            plain, seconds = min(parse_lines(given()) for _ in range(3)), self.best_check(given())
            return f"{seconds:.2f} s; json.loads {plain:.2f} s", seconds / plain

        for name, log in (("English", self.log), ("Russian", self.input(generate.russian_log, self.options.megabytes))):
            yield Row(f"check on {self.size} of {name} logs", partial(against_parsing, log), 12)
        if runs := self.options.runs:
            real = self.input(generate.repeated_runs, runs, self.options.megabytes)
            yield Row(f"check on {self.size} of real runs", partial(against_parsing, real), 12)
        one, two = self.input(generate.langfuse_array, 10), self.input(generate.two_exports, 10)
        sharing, more = "check on two exports that share sessions", self.input(generate.two_exports, 30)
        yield Row(f"{sharing}, against their 10 MB in one", partial(compared, self.best_check, two, one), 1.5)
        yield Row(f"{sharing}, 30 MB against 10", partial(compared, self.best_check, more, two), 3.15)

    def second_time(self) -> Iterator[Row]:
        def overview(folder: Path, cache: str) -> float:
            with Terminal(TRACETUI, folder, cache=cache) as terminal:
                terminal.wait_for(IDLE, timeout=900)
                terminal.press("o", "median")
                return time.perf_counter() - terminal.started

        def launch_again(count: int) -> Result:
            with tempfile.TemporaryDirectory() as cache:
                measure = partial(overview, generate.html_exports(self.options.data, count), cache)
                measure()
                return self.timed(measure)

        def check_again() -> Result:
            with tempfile.TemporaryDirectory() as cache:
                first, *later = (checked(self.log(), cache).seconds for _ in range(1 + self.options.repeats))
            return f"{statistics.median(later):.2f} s; the first {first:.1f} s", statistics.median(later) / first

        for count in (5000, 50_000) if self.options.huge else (5000,):
            yield Row(f"a second launch on {count:,} exports, until the overview", partial(launch_again, count), 10)
        yield Row(f"a second check of {self.size}, against the first", check_again, 0.2)

    def live(self) -> Iterator[Row]:
        """These share one explorer, and come last since it stays open."""

        def search() -> Result:
            return self.timed(partial(first_hit, self._open_log[0]))

        def arrivals(name: Callable[[], str]) -> Result:
            terminal, folder = self._open_log
            return self.timed(lambda: arrival(terminal, folder / name()))

        yield Row(f"first search hit, in the oldest dialogue of {self.size}", search, 2)
        yield Row(f"a new export on screen, {self.size} open", partial(arrivals, lambda: f"{time.time_ns()}.json"), 1.2)
        yield Row(f"an append on screen, {self.size} open", partial(arrivals, lambda: self.log().name), 1.2)

    def timed(self, measure: Callable[[], float]) -> Result:
        """Turn about with the bare app's launch, since a machine's speed drifts in the course of a run."""
        pairs = [(launch("Bare-app", *BARE), measure()) for _ in range(self.options.repeats)]
        bare, seconds = (statistics.median(times) for times in zip(*pairs, strict=True))
        return f"{seconds:.2f} s; bare {bare:.2f} s", seconds / bare

    @cached_property
    def _open_log(self) -> tuple[Terminal, Path]:
        folder = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory()))
        shutil.copy(self.log(), folder)
        terminal = self.cleanup.enter_context(Terminal(TRACETUI, folder))
        terminal.wait_for(IDLE, timeout=900)
        return terminal, folder


def report(row: Row) -> bool:
    """True if it meets its target. A row that cannot be measured does not, and the others still run."""
    try:
        measured, figure = row.measure()
        decimals = 0 if row.unit != "×" else 1 if figure >= 1 else 2
        shown, is_met = f"{figure:.{decimals}f}{row.unit}", not row.most or figure <= row.most
    except OSError as error:
        measured, shown, is_met = str(error), "", False
    target = f"≤ {row.most}{row.unit}" if row.most else ""
    print(f"| {row.work} | {measured} | {shown} | {target}{'' if is_met else ' (missed)'} |", flush=True)
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir(), "tracetui-benchmark"))
    parser.add_argument("--toolong", help="toolong's `tl`, installed in a virtualenv of its own")
    parser.add_argument("--runs", type=Path, help="a JSON Lines file of real runs, to be repeated for `check`")
    parser.add_argument("--huge", action="store_true", help="add 1 GB and 50,000 files")
    parser.add_argument("--only", default="", help="run the rows whose names match this regular expression")
    parser.add_argument("--list", action="store_true", help="print the rows' names")
    parser.add_argument("--megabytes", type=int, default=100, help="the size of the big files; targets are for 100")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with ExitStack() as cleanup:
        rows = [row for row in Benchmark(options, cleanup).rows() if re.search(options.only, row.work)]
        if options.list or not rows:
            print("\n".join(row.work for row in rows) or "No row matches.")
            sys.exit(not rows)
        # Installing compiles a package; an editable install may never have been.
        compileall.compile_dir(Path(tracetui.__file__).parent, quiet=1)
        print("| Work | Measured | Result | Target |\n| --- | --- | --- | --- |")
        misses = sum(not report(row) for row in rows)
    sys.exit(int(misses > 0))


if __name__ == "__main__":
    main()
