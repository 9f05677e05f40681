"""A long JSON list that is read in pieces gives what it gives when it is read whole."""

import json
import os
import random

import pytest

from tests.support import agent, call, run, user
from tracetui.readers.long_lists import scanning
from tracetui.workspace.batch import in_path_order
from tracetui.workspace.index import jobs
from tracetui.workspace.index.cutting import list_pieces, pieces
from tracetui.workspace.index.index import Index
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.state import conversations, read_queue
from tracetui.workspace.scan import scan

TEXTS = ("Где мой заказ из Казани?", 'He said "}, {" and ]', "a\\", '\\"[{', "two\nlines", "x" * 700, "Hello")


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    for module in (conversations, jobs, list_pieces, pieces, read_queue):
        monkeypatch.setattr(module, "PIECE_BYTES", 2000)
    monkeypatch.setattr(list_pieces, "FIRST_PIECE_BYTES", 500)
    monkeypatch.setattr(list_pieces, "_GLIMPSE_BYTES", (1000, 5000))
    monkeypatch.setattr(scanning, "WINDOW_BYTES", 600)


def chat(dice, number):
    messages = user(f"{number} {dice.choice(TEXTS)}") + call("find", {"n": [number]}, "ok") + agent(dice.choice(TEXTS))
    return {"messages": messages, "reward": -1.5e-3} | ({"id": f"c{number}"} if dice.random() < 0.5 else {})


def simulation(dice, number):
    return chat(dice, number) | {"task_id": str(number % 3), "termination_reason": "user_stop"}


def observation(dice, number, trace=None):
    trace = trace or f"t{number // 3 + dice.randrange(2)}"
    row = {"id": f"o{number}", "traceId": trace, "type": "GENERATION", "startTime": 1_800_000_000 + number}
    row |= {"sessionId": f"abcdef12-{int(trace[1:]) % 4}"} if dice.random() < 0.3 else {}
    return row | {"input": user(f"{trace} {dice.choice(TEXTS)}"), "output": agent(dice.choice(TEXTS))[0]}


def otlp_span(dice, number):
    attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": dice.choice(TEXTS)}
    listed = [{"key": key, "value": {"stringValue": text}} for key, text in attributes.items()]
    return {"traceId": f"{number // 4 + 1:032x}", "spanId": f"{number + 1:016x}", "name": "find", "attributes": listed}


def tau2(records):
    info = {"environment_info": {"policy": "Будьте вежливы, говорит xylograph."}, "agent_info": {"llm": "gpt-4o"}}
    return {"tasks": [{"id": str(number), "goal": number} for number in range(3)], "simulations": records, "info": info}


def download(records):
    return {"trace": {"id": "t1", "timestamp": 1_800_000_000, "observations": []}, "observations": records}


IN_PIECES = {
    "chats": (chat, list),
    "lists of messages": (lambda dice, number: chat(dice, number)["messages"], list),
    "rows": (observation, list),
    "both": (lambda dice, number: dice.choice((chat, observation))(dice, number), list),
    "wrapped chats": (chat, lambda records: {"note": "] [", "results": records, "after": [1, {"a": []}]}),
    "wrapped rows": (observation, lambda records: {"data": {"items": records}, "meta": {"page": 1}}),
    "tau2": (simulation, tau2),
    "download": (lambda dice, number: observation(dice, number, "t1"), download),
    "otlp": (otlp_span, lambda records: {"resourceSpans": [{"scopeSpans": [{"spans": records}]}]}),
}
WHOLE = {
    "messages": (lambda dice, _: user(dice.choice(TEXTS))[0], list),
    "one dialogue": (lambda dice, _: user(dice.choice(TEXTS))[0], lambda records: {"messages": records}),
    "a list beside a dialogue": (chat, lambda records: {"messages": user("Hi"), "results": records}),
    "two lists": (observation, lambda records: {"observations": records[1:], "spans": records[:1]}),
    "no trace": (lambda dice, _: {"text": dice.choice(TEXTS)}, list),
}
SHAPES = IN_PIECES | WHOLE
STRAYS = (5, None, "text", [], {"other": 1}, {"messages": user("Odd")}, json.loads("[" * 199 + "]" * 199))


def export(dice, shape, *, count=40, strays=0):
    make, wrap = SHAPES[shape]
    records = [make(dice, number) for number in range(count)]
    for _ in range(strays):
        records.insert(dice.randrange(count + 1), dice.choice(STRAYS))
    style = dice.choice(({}, {"indent": 0}, {"indent": 1}, {"separators": (",", ":")}, {"sort_keys": True}))
    text = json.dumps(wrap(records), ensure_ascii=dice.random() < 0.2, **style) + dice.choice(("", "\n"))
    return text.replace("\n", dice.choice(("\n", "\r\n"))).encode(dice.choice(("utf-8", "utf-8-sig", "cp1251")))


def damaged(dice, data):
    at = dice.randrange(len(data))
    endings = (b"", data[at + 1 :], b"\xff" + data[at:], b'"' + data[at:], data[at:] + b" junk", data[at:] + data)
    return data[:at] + dice.choice(endings)


def settled(index, path):
    index.refresh([scan(path)])
    while job := index.next_job():
        job.finish(job.run())
    return index.snapshot()


def shown(snapshot):
    summaries = {each.id: (each.summary._replace(places=(), ordinal=0), each.is_stale) for each in snapshot.dialogues}
    loaded = {listed.id: dialogue for listed, dialogue in Loader().load_each(in_path_order(snapshot))}
    return summaries, loaded, [(each.state, str(each.cause)) for each in snapshot.left_out()]


def is_in_pieces(snapshot):
    return any(listed.summary.places[0].around for listed in snapshot.dialogues)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(3))
def test_pieces_give_what_the_whole_gives_through_rewrites_and_damage(tmp_path, monkeypatch, shape, seed):
    dice, path = random.Random(f"{shape}{seed}"), tmp_path / "export.json"
    in_pieces, whole = Index(), Index()
    states = [
        export(dice, shape),
        damaged(dice, export(dice, shape)),
        export(dice, shape, strays=dice.choice((1, 7))),
        damaged(dice, export(dice, shape)),
        export(dice, shape, count=45),
    ]
    for number, data in enumerate(states):
        path.write_bytes(data)
        os.utime(path, (number, number))
        if not number:
            in_pieces.preview([scan(path)])
        snapshot = settled(in_pieces, path)
        with monkeypatch.context() as patch:
            patch.setattr(jobs, "cut_list", lambda *_: None)
            expected = shown(settled(whole, path))
        assert shown(snapshot) == expected
        if number in (0, 4):
            assert is_in_pieces(snapshot) == (shape in IN_PIECES)


def write(tmp_path, shape, count=40):
    make, wrap = SHAPES[shape]
    dice, path = random.Random(1), tmp_path / "export.json"
    path.write_text(json.dumps(wrap([make(dice, number) for number in range(count)])))
    return path


@pytest.mark.parametrize("shape", ["chats", "wrapped chats", "tau2"])
def test_the_first_look_has_the_last_record(tmp_path, shape):
    index = Index()
    index.preview([scan(write(tmp_path, shape))])
    snapshot = index.snapshot()
    assert snapshot.dialogues[0].summary.title.startswith("39 ")
    assert (len(snapshot.dialogues) < 5, snapshot.problems) == (True, ())


@pytest.mark.parametrize("shape", ["chats", "rows"])
def test_progress_counts_only_finished_work(tmp_path, shape):
    index, seen = Index(), []
    index.refresh([scan(write(tmp_path, shape, count=90))])
    while job := index.next_job():
        seen.append(index.progress)
        job.finish(job.run())
    assert (seen[0], seen) == (0, sorted(seen))
    assert 0.1 < seen[len(seen) // 2] < 0.7 < seen[-1] < 0.999


@pytest.mark.parametrize(
    ("edit", "count", "message"),
    [
        (lambda text: text, 40, ""),
        (lambda text: text.replace('], "after', ', 5], "after'), 40, "element 41 of the list is in no known"),
        (lambda text: text[:5000], 0, "the JSON stops short"),
        (lambda text: text.replace('"reward": ', '"reward": ?', 1), 0, "invalid JSON at byte "),
    ],
)
def test_a_list_may_be_larger_than_a_document(tmp_path, monkeypatch, edit, count, message):
    for module in (jobs, list_pieces):
        monkeypatch.setattr(module, "MAX_DOCUMENT_BYTES", 4000)
    path = write(tmp_path, "wrapped chats")
    path.write_text(edit(path.read_text()))
    result = run("show", "--json", path)
    assert len(result.stdout.splitlines()) == count
    assert f"export.json: {message}" in result.stderr if message else not result.stderr


def test_a_review_stays_when_a_list_grows_long(tmp_path):
    path = write(tmp_path, "lists of messages", count=2)
    assert run("mark", path, "--dialogue", "export.json#2", "--verdict", "bad").exit_code == 0
    write(tmp_path, "lists of messages")
    assert [line["id"] for line in listed(path, "verdict:bad")] == ["export.json#2"]


def test_a_search_looks_in_the_wrapper_too(tmp_path):
    path = write(tmp_path, "tau2")
    assert [len(listed(path, word)) for word in ("xylograph", "вежливы", "xylophone")] == [40, 40, 0]


def listed(path, search):
    return [json.loads(line) for line in run("list", path, "--json", "--where", search).stdout.splitlines()]
