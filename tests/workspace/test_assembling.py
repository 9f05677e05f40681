"""What assembling spans costs, counted and not timed."""

import gzip
import json
import os
import sys
from collections import Counter
from functools import partial

import pytest

from tests.readers.documents import open_one, write_lines
from tests.support import agent, call, user
from tracetui.model import LlmCall
from tracetui.workspace.batch import read_dialogues
from tracetui.workspace.index import loading
from tracetui.workspace.index.state import conversations
from tracetui.workspace.workers import Workers


def generation(trace, session, prompt):
    row = {"id": f"o{trace}", "traceId": f"t{trace}", "sessionId": f"abcdef12-{session}", "type": "GENERATION"}
    return row | {"startTime": 1_800_000_000 + trace, "input": prompt, "output": agent(f"Reply {trace}")[0]}


def test_exports_that_share_sessions_are_not_parsed_again_for_each(tmp_path, monkeypatch):
    files = [[], [], []]
    for session in range(60):
        for turn, file in enumerate([(0, 1), (1, 2), (0,), (2,), (0, 2)][session % 5]):
            files[file].append(generation(session * 2 + turn, session, user(f"Question {session}.{turn}")))
    for number, rows in enumerate(files):
        (tmp_path / f"{number}.json.gz").write_bytes(gzip.compress(json.dumps(rows).encode()))
    monkeypatch.setattr(conversations, "PIECE_BYTES", 100)
    monkeypatch.setattr(conversations, "_LARGE_BYTES", 100)
    reads, read = Counter(), loading._read
    monkeypatch.setattr(loading, "_read", lambda place, decoder: reads.update([place]) or read(place, decoder))
    dialogues, problems = read_dialogues([tmp_path])
    assert (len(dialogues), problems) == (60, [])
    assert max(reads.values()) <= 4


@pytest.mark.parametrize("stored", [list, json.dumps])
def test_a_repeated_history_is_kept_once_and_unchanged(tmp_path, monkeypatch, stored):
    monkeypatch.setattr(loading, "_KEPT_BYTES", 1000)
    flags = (1, 1, 1, True, 1.0, 1)
    prompts = [user("Hi") + call("find", {}, {"found": flag}) + user(f"And {n}?") for n, flag in enumerate(flags)]
    for prompt, flag in zip(prompts, flags, strict=True):
        prompt[2]["content"] = {"found": flag}
    path = write_lines(tmp_path / "log.jsonl", *(generation(n, 1, stored(each)) for n, each in enumerate(prompts)))
    calls = [step for step in open_one(path).steps if isinstance(step, LlmCall)]
    assert calls[0].history[0] is calls[-1].history[0]
    assert [json.dumps(step.raw["input"]) for step in calls] == [json.dumps(stored(each)) for each in prompts]
    assert [step.history[-1].text for step in calls] == [f"And {n}?" for n in range(6)]
    if stored is list:
        assert calls[0].raw["input"][0] is calls[-1].raw["input"][0]


@pytest.mark.skipif(sys.platform == "win32", reason="priorities are left alone there")
def test_a_renewed_worker_is_another_process_with_the_same_priority():
    with Workers(1) as workers:
        workers.lower_priority()
        before = [workers.submit(0, work).result() for work in (os.getpid, partial(os.nice, 0))]
        workers.renew(0)
        after = [workers.submit(0, work).result() for work in (os.getpid, partial(os.nice, 0))]
    assert after[0] != before[0]
    assert after[1] == before[1] == min(19, os.nice(0) + 10)
