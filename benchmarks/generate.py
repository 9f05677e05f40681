"""Seeded, model-written inputs for the benchmarks. Each file is written once and kept."""

import html
import json
import random
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path

NEWEST = "Newest-dialogue"
NEEDLE = "xylograph"
SECOND_CALL = "08:00:01"
"""When it began, in UTC. It is on the screen only once all of `repeated_history` has been read."""
WORDS = (  # noqa: SIM905
    "the a your flight booking seat please cabin change would like to for with and refund baggage can you "
    "help me confirm policy must before after each payment passenger date travel insurance ticket airport"
).split()
TOOLS = ("get_user_details", "get_reservation", "search_flights", "update_reservation")


def prose(dice: random.Random, words: int) -> str:
    return " ".join(dice.choices(WORDS, k=words)).capitalize() + "."


def chat_line(dice: random.Random, prompt: str, opening: str, turns: int = 7) -> str:
    """About 19 kB, shaped like a tau-bench run: a long prompt, some 30 messages, and JSON results."""
    code = f"RS{dice.randrange(10**6):06}"
    messages = [{"role": "system", "content": prompt}]
    for turn in range(turns):
        said = f"{opening} {code}" if turn == 0 else prose(dice, 25)
        flights = [
            {"flight": f"HAT{dice.randrange(999):03}", "date": f"2026-05-{day + 10}", "price": dice.randrange(900)}
            | {"origin": "JFK", "destination": "SEA", "status": "available"}
            for day in range(8)
        ]
        result = (
            "Error: not found" if dice.random() < 0.02 else json.dumps({"reservation_id": code, "flights": flights})
        )
        function = {"name": dice.choice(TOOLS), "arguments": json.dumps({"reservation_id": code, "page": turn})}
        messages += [
            {"role": "user", "content": said},
            {"role": "assistant", "tool_calls": [{"id": f"c{turn}", "type": "function", "function": function}]},
            {"role": "tool", "tool_call_id": f"c{turn}", "content": result},
            {"role": "assistant", "content": f"{prose(dice, 45)} {flights[0]['flight']} is ${flights[0]['price']}."},
        ]
    return json.dumps({"messages": messages})


def stepping_line(steps: int) -> str:
    """A dialogue whose every message ends in `step-N.`, which the detail draws anew at each step."""
    filler = "and so on " * 12
    roles = ("user", "assistant")
    messages = [
        {"role": roles[n % 2], "content": f"{NEWEST if n == 0 else n} {filler}\nstep-{n}."} for n in range(steps)
    ]
    for number in range(101, steps - 1, 2):
        function = {"name": "look_up", "arguments": json.dumps({"page": number})}
        messages[number]["tool_calls"] = [{"id": "c", "type": "function", "function": function}]
        messages[number + 1] = {"role": "tool", "tool_call_id": "c", "content": f"page {number}"}
    return json.dumps({"messages": messages})


def chat_log(folder: Path, megabytes: int) -> Path:
    """The needle is in the oldest dialogue, which a search reaches last."""
    path = folder / f"chat-{megabytes}" / "log.jsonl"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        dice = random.Random(1)
        prompt = prose(dice, 1000)
        with path.open("w") as file:
            file.write(chat_line(dice, prompt, f"Oldest {NEEDLE}") + "\n")
            while file.tell() < megabytes * 10**6:
                file.write(chat_line(dice, prompt, prose(dice, 8)) + "\n")
            file.write(stepping_line(100) + "\n")
    return path


def russian_log(folder: Path, megabytes: int) -> Path:
    """The chat log with its prose in Cyrillic letters, as UTF-8."""
    path = folder / f"russian-{megabytes}.jsonl"
    if not path.exists():
        letters = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхижклмнопярстувшщыз")
        with chat_log(folder, megabytes).open() as source, path.open("w", encoding="utf-8") as file:
            while file.tell() < megabytes * 10**6:
                record = json.loads(source.readline())
                for message in record["messages"]:
                    if message["role"] != "tool" and "content" in message:
                        message["content"] = message["content"].translate(letters)
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
    return path


def repeated_runs(folder: Path, runs: Path, megabytes: int) -> Path:
    """Each copy has ids and tasks of its own, or it would be folded into the others, or compared with them."""
    path = folder / f"real-{runs.stem}-{megabytes}" / "runs.jsonl"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        records, copy = [json.loads(line) for line in runs.read_bytes().splitlines()], 0
        with path.open("w") as file:
            while file.tell() < megabytes * 10**6:
                copy += 1
                for record in records:
                    own = {name: f"{record[name]}-{copy}" for name in ("id", "task", "task_id") if name in record}
                    file.write(json.dumps(record | own) + "\n")
    return path


def json_list(path: Path, records: Iterable[str], before: str = "[", after: str = "]") -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w") as file:
            file.writelines(f"{', ' if number else before}{record}" for number, record in enumerate(records))
            file.write(after)
    return path


def chat_array(folder: Path, megabytes: int, *, is_wrapped: bool = False) -> Path:
    path = folder / f"{'wrapped' if is_wrapped else 'array'}-{megabytes}" / "export.json"
    around = ('{"project": "airline", "conversations": [', '], "page": 1}') if is_wrapped else ("[", "]")
    with chat_log(folder, megabytes).open() as lines:
        return json_list(path, map(str.rstrip, lines), *around)


def observation(trace: str, session: str, number: int, kind: str, given: object, returned: object) -> str:
    """A row of Langfuse's export, which holds its input and output as JSON text."""
    start, end = (datetime.fromtimestamp(1_800_000_000 + number + part, UTC).isoformat() for part in (0, 0.9))
    row = {"id": f"{number:016x}", "traceId": trace, "sessionId": session, "type": kind, "level": "DEFAULT"}
    row |= {"name": "get_reservation" if kind == "TOOL" else "chat", "startTime": start, "endTime": end}
    row |= {"model": "gpt-4o", "usageDetails": {"input": 900, "output": 60}} if kind == "GENERATION" else {}
    return json.dumps(row | {"input": json.dumps(given), "output": json.dumps(returned)})


def langfuse_turns(number: int, opening: str) -> Iterator[list[str]]:
    """A session of three traces, each of two model calls and a tool call: about 20 kB."""
    dice = random.Random(number)
    session, history = f"{dice.getrandbits(128):032x}", [{"role": "system", "content": prose(dice, 200)}]
    for turn in range(3):
        trace, code, at = f"{dice.getrandbits(128):032x}", f"RS{dice.randrange(10**6):06}", number * 9 + turn * 3
        history.append({"role": "user", "content": f"{prose(dice, 20) if turn else opening} {code}"})
        function = {"name": "get_reservation", "arguments": json.dumps({"code": code})}
        call = {"role": "assistant", "tool_calls": [{"id": f"c{turn}", "type": "function", "function": function}]}
        result, reply = {"code": code, "note": prose(dice, 20)}, {"role": "assistant", "content": prose(dice, 40)}
        rows = [observation(trace, session, at, "GENERATION", history, call)]
        rows += [observation(trace, session, at + 1, "TOOL", {"code": code}, result)]
        history += [call, {"role": "tool", "tool_call_id": f"c{turn}", "content": json.dumps(result)}]
        yield [*rows, observation(trace, session, at + 2, "GENERATION", history, reply)]
        history.append(reply)


def langfuse_rows(megabytes: float) -> Iterator[tuple[int, str]]:
    """Each with its turn. Ten users talk at a time, so their rows are mixed, as in an export that is sorted by time."""
    size = 0
    for first in count(0, 10):
        sessions = [langfuse_turns(number, f"Session {number}") for number in range(first, first + 10)]
        for turn, traces in enumerate(zip(*sessions, strict=True)):
            for row in chain.from_iterable(zip(*traces, strict=True)):
                size += len(row)
                yield turn, row
        if size > megabytes * 10**6:
            yield from ((turn, row) for turn, rows in enumerate(langfuse_turns(first + 10, NEWEST)) for row in rows)
            return


def langfuse_array(folder: Path, megabytes: int) -> Path:
    return json_list(folder / f"langfuse-{megabytes}" / "export.json", (row for _, row in langfuse_rows(megabytes)))


def two_exports(folder: Path, megabytes: int) -> Path:
    """The rows of `langfuse_array`. Each session begins in one file and ends in the other."""
    root = folder / f"two-{megabytes}"
    for name, turns in (("monday", (0, 1)), ("tuesday", (2,))):
        json_list(root / f"{name}.json", (row for turn, row in langfuse_rows(megabytes) if turn in turns))
    return root


def repeated_history(folder: Path, calls: int) -> Path:
    """One session whose every model call is given all that was said: some 94 MB for 1,000 calls."""

    def rows() -> Iterator[str]:
        dice, history = random.Random(5), []
        for number in range(calls):
            history.append({"role": "user", "content": f"{number or NEWEST} {prose(dice, 8)}"})
            reply = {"role": "assistant", "content": prose(dice, 8)}
            yield observation(f"{number + 1:032x}", "9f8e7d6c5b4a", number, "GENERATION", history, reply)
            history.append(reply)

    return json_list(folder / f"history-{calls}" / "export.json", rows())


def plain_log(folder: Path, megabytes: int) -> Path:
    """toolong's own kind of file: it does not get as far as drawing lines as long as a chat log's."""
    path = folder / f"plain-{megabytes}.log"
    if not path.exists():
        dice = random.Random(4)
        block = "".join(f"2026-05-01 12:00:{n % 60:02} INFO {prose(dice, 20)}\n" for n in range(7000))
        path.write_text(block * (megabytes * 10**6 // len(block) + 1))
    return path


def one_dialogue(folder: Path, name: str, text: str) -> Path:
    path = folder / name / "dialogue.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def huge_result_line(megabytes: int) -> str:
    rows = [{"row": f"row-{n}.", "city": "Lisbon", "note": "x" * 50} for n in range(megabytes * 10_000)]
    call = {"id": "c", "type": "function", "function": {"name": "dump", "arguments": '{"all": true}'}}
    messages = json.loads(stepping_line(1))["messages"]
    messages += [{"role": "assistant", "tool_calls": [call]}]
    return json.dumps({"messages": [*messages, {"role": "tool", "tool_call_id": "c", "content": json.dumps(rows)}]})


def html_page(dice: random.Random, opening: str) -> str:
    header = {"dialogue": {"_id": f"{dice.getrandbits(96):024x}"}, "bot": {"name": "Shop", "llm_code": "gpt-4o"}}
    entries = []
    for turn in range(6):
        rows = json.dumps([{"item": prose(dice, 3), "price": dice.randrange(900)} for _ in range(6)], indent=2)
        entries += [
            f'<div class="message customer">{opening if turn == 0 else prose(dice, 15)}</div>',
            f'<div class="message system"><div>⚙️ Выполняется функция find_items(page={turn}, colour=)</div>'
            f'<span>ℹ️</span><div style="display: none">{html.escape(rows)}</div></div>',
            f'<div class="message ai">{prose(dice, 40)}</div>',
        ]
    body = f"<pre>{html.escape(json.dumps(header))}</pre>{''.join(entries)}"
    return f'<!DOCTYPE html><html><head><meta charset="utf-8"></head><body>{body}</body></html>'


def html_exports(folder: Path, count: int) -> Path:
    root = folder / f"html-{count}"
    if not (root / f"{count - 1:05}.html").exists():
        root.mkdir(parents=True, exist_ok=True)
        dice = random.Random(2)
        for number in range(count):
            opening = NEWEST if number == count - 1 else prose(dice, 8)
            (root / f"{number:05}.html").write_text(html_page(dice, opening), "utf-8")
    return root
