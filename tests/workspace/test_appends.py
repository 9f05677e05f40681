import queue
import time

import pytest

from tests.readers.coding.samples import CLAUDE, CLAUDE_SUB_AGENT
from tests.readers.documents import write_lines
from tests.support import user
from tracetui.workspace.index.index import Index
from tracetui.workspace.index.state import file_state
from tracetui.workspace.live import LiveWorkspace
from tracetui.workspace.scan import Stamp, scan


def summaries(index, folder):
    index.refresh([scan(folder)])
    while job := index.next_job():
        job.finish(job.run())
    return [listed.summary for listed in index.snapshot().current]


@pytest.mark.parametrize("is_large", [False, True])
def test_an_edit_of_the_same_length_is_seen_beside_an_append(tmp_path, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(file_state, "_COMPARED_AT_ONCE", 1000)
    lines = [{"messages": user(f"Question {number:03}")} for number in range(400)]
    index = Index()
    write_lines(tmp_path / "log.jsonl", *lines)
    summaries(index, tmp_path)
    lines[200] = {"messages": user("Replaced now")}
    write_lines(tmp_path / "log.jsonl", *lines, {"messages": user("One more")})
    titles = {summary.title for summary in summaries(index, tmp_path)}
    assert ("One more" in titles, "Replaced now" in titles) == (True, not is_large)
    monkeypatch.setattr(file_state.time, "monotonic", lambda: float("inf"))
    titles = {summary.title for summary in summaries(index, tmp_path)}
    assert ("Replaced now" in titles, len(titles)) == (True, 401)


def test_two_edits_within_a_slow_clocks_tick_are_both_seen(tmp_path, monkeypatch):
    second = time.time_ns() // 10**9 * 10**9
    monkeypatch.setattr(Stamp, "of", classmethod(lambda cls, status: cls(second, status.st_size, 1, second)))
    monkeypatch.setattr(time, "time_ns", lambda: second)
    index = Index()
    for title in ("One", "Two"):
        write_lines(tmp_path / "log.jsonl", {"messages": user(title)})
        summaries(index, tmp_path)
    monkeypatch.setattr(time, "monotonic", lambda: float("inf"))
    assert [summary.title for summary in summaries(index, tmp_path)] == ["Two"]


def test_a_sub_agents_file_joins_its_session_as_it_comes_and_goes(tmp_path):
    def tools():
        return [[tool.name for tool in summary.tools] for summary in summaries(index, tmp_path)]

    index = Index()
    inner = write_lines(tmp_path / "agent-a1.jsonl", *({**line, "agentId": "a1"} for line in CLAUDE_SUB_AGENT))
    assert tools() == [["Bash"]]
    write_lines(tmp_path / "s1.jsonl", *CLAUDE)
    assert tools() == [["Task", "Bash"]]
    inner.unlink()
    assert tools() == [["Task"]]


def test_a_folder_is_watched_in_depth_once_it_has_a_subfolder(tmp_path, monkeypatch):
    watches = queue.Queue()
    monkeypatch.setattr("tracetui.workspace.watch.watch", lambda folders, _, __, deep: watches.put((folders, deep)))
    with LiveWorkspace([tmp_path]) as workspace:
        workspace.start(lambda _: None, watches.put)
        workspace.go_on()
        assert watches.get(timeout=60) == ({tmp_path}, False)
        (tmp_path / "may").mkdir()
        assert watches.get(timeout=60) == ({tmp_path}, True)
