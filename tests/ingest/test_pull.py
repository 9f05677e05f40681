import json
import stat
import sys
from datetime import UTC, datetime, timedelta

import pytest
from langfuse.api import ObservationsV2Response
from langfuse.api.core.pydantic_utilities import parse_obj_as

from tests.ingest.langfuse_server import PUBLIC_KEY, SECRET_KEY, LangfuseServer, ago
from tests.ingest.otlp_sender import all_bytes
from tests.support import records, run
from tracetui.cli.collect import pull as pull_command
from tracetui.ingest.langfuse import client

DAY = 24 * 60


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with LangfuseServer() as server:
        monkeypatch.delenv("LANGFUSE_HOST", raising=False)
        monkeypatch.setenv("LANGFUSE_BASE_URL", server.url)
        monkeypatch.setenv("LANGFUSE_PUBLIC_KEY", PUBLIC_KEY)
        monkeypatch.setenv("LANGFUSE_SECRET_KEY", SECRET_KEY)
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(client, "sleep", seconds.append)
    return seconds


def pull(folder, *options, status=0):
    result = run("pull", "langfuse", folder, *options)
    assert (result.exit_code, result.stdout) == (status, ""), result.stderr
    assert PUBLIC_KEY not in result.stderr and SECRET_KEY not in result.stderr
    return result.stderr


def follow(monkeypatch, folder, *events, options=()):
    """Each event happens in one pause between checks, and then the user presses Ctrl+C."""
    pending = list(events)

    def pause(seconds):
        if not pending:
            raise KeyboardInterrupt
        pending.pop(0)()

    monkeypatch.setattr(pull_command, "sleep", pause)
    return pull(folder, "--follow", *options)


def stored(folder):
    return [row for path in folder.glob("langfuse/*.json") for row in json.loads(path.read_bytes())["data"]]


def ids(folder):
    return sorted(row["id"] for row in stored(folder))


def downloads(server):
    return [
        query for query in server.requests if "io" in query.get("fields", "").split(",") or "traces/" in query["path"]
    ]


@pytest.fixture(params=[3, 4])
def either_version(server, request):
    server.version = request.param


@pytest.mark.usefixtures("either_version")
def test_scores_come_along_and_later_changes_do_too(server, tmp_path):
    for trace, minutes in (("a", 9), ("b", 5)):
        server.add(
            trace, "root", minutes, sessionId="chat-1", input=f"Where is {trace}?", output=f"On its way ({trace})."
        )
    server.score("helpful", 0, traceId="a", comment="Vague")
    server.score("tone", "rude", traceId="b", observationId="b/root")
    solved = server.score("solved", False, sessionId="chat-1")
    server.score("helpful", 1, traceId="elsewhere")
    pull(tmp_path)
    [dialogue] = records("show", tmp_path)
    assert dialogue["meta"]["scores"] == {"helpful": 0, "tone": "rude", "solved": False}
    assert dialogue["meta"]["score_comments"] == {"helpful": "Vague"}
    server.requests.clear()
    assert pull(tmp_path).endswith("2 already here\n") and not downloads(server)
    solved["value"] = True
    server.score("helpful", 0.5, traceId="b")
    assert pull(tmp_path, "--session", "chat-1").endswith("2 updated\n")
    assert records("show", tmp_path)[0]["meta"]["scores"] == {"helpful": [0, 0.5], "tone": "rude", "solved": True}


def test_a_server_without_scores_says_so_and_gives_its_traces(server, tmp_path):
    server.add("a", "root")
    server.interfere = lambda query: (404, {}, b"") if "scores" in query["path"] else None
    assert "does not list scores" in pull(tmp_path)
    assert ids(tmp_path) == ["a/root"]


def test_version_3_gives_a_trace_that_is_too_large_in_pages(server, tmp_path):
    server.version, server.largest_trace, server.page_size = 3, 2, 2
    for number in range(5):
        server.add("../a", f"step{number}", sessionId="one")
    pull(tmp_path)
    assert (len(ids(tmp_path)), records("show", tmp_path)[0]["id"]) == (5, "one")


@pytest.mark.usefixtures("either_version")
def test_a_pulled_session_opens_as_one_dialogue(server, tmp_path):
    for trace, minutes, question in (("a", 9, "Есть счёт 590FV?"), ("b", 5, "Он оплачен?")):
        prompt, answer = [{"role": "user", "content": question}], {"role": "assistant", "content": "Да."}
        server.add(trace, "agent", minutes, type="AGENT", sessionId="chat-1")
        server.add(trace, "find", minutes - 1, "agent", type="TOOL", input='{"id": "590FV"}', output='[{"paid": 1}]')
        server.add(
            trace, "llm", minutes - 2, "agent", type="GENERATION", input=json.dumps(prompt), output=json.dumps(answer)
        )
    said = pull(tmp_path)
    assert f"from {server.url} into" in said and said.endswith("2 traces: 2 new\n")
    [dialogue] = records("show", tmp_path)
    assert dialogue["title"] == "Есть счёт 590FV?"
    assert json.dumps(dialogue).count('"result": [{"paid": 1}]') == 2
    for path in tmp_path.glob("langfuse/*.json"):
        parse_obj_as(ObservationsV2Response, json.loads(path.read_bytes()))


def test_the_default_is_the_last_24_hours_with_every_trace_whole(server, tmp_path):
    server.add("old", "root", DAY + 10)
    server.add("straddles", "root", DAY + 10)
    server.add("straddles", "tool", DAY - 10, "root")
    server.add("recent", "root")
    pull(tmp_path)
    assert ids(tmp_path) == ["recent/root", "straddles/root", "straddles/tool"]
    oldest_first = sorted(tmp_path.glob("langfuse/*"), key=lambda path: path.stat().st_mtime)
    assert ["recent" in path.read_text() for path in oldest_first] == [False, True]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--since", "1h"], "b"),
        (["--since", "3 Days"], "bc"),
        (["--since", ago(3 * DAY)], "bc"),
        (["--session", "one"], "ab"),
        (["--session", "one", "--session", "two", "--since", "3d"], "bc"),
        (["--trace", "a"], "a"),
        (["--trace", "a", "--trace", " c "], "ac"),
        (["--trace", "a", "--session", "one"], "a"),
    ],
    ids=range(8),
)
@pytest.mark.usefixtures("either_version")
def test_the_server_does_the_filtering(server, tmp_path, options, expected):
    for trace, minutes, session in (("a", 40 * DAY, "one"), ("b", 30, "one"), ("c", 2 * DAY, "two")):
        server.add(trace, "root", minutes, sessionId=session)
        server.add(trace, "tool", minutes - 1, "root")
    pull(tmp_path, *options)
    assert ids(tmp_path) == [f"{trace}/{name}" for trace in expected for name in ("root", "tool")]
    assert all(
        {"fromStartTime", "sessionId", "traceId", "filter"} & query.keys()
        for query in server.requests
        if query["path"] == "v2/observations"
    )


@pytest.mark.usefixtures("either_version")
def test_short_and_empty_pages_do_not_end_the_pull(server, tmp_path):
    server.page_size = 2
    for number in range(7):
        server.add(f"t{number % 3}", f"step{number}", 5 + number)
    assert pull(tmp_path).endswith("3 traces: 3 new\n")
    assert ids(tmp_path) == sorted(row["id"] for row in server.rows)


def test_an_interrupted_pull_resumes_and_a_finished_one_downloads_nothing(server, tmp_path, monkeypatch):
    def ctrl_c(seconds):
        raise KeyboardInterrupt

    for number in range(100):
        server.add(f"{number:032x}", "root")
    monkeypatch.setattr(client, "sleep", ctrl_c)
    server.interfere = lambda query: (503, {}, b"") if len(downloads(server)) == 2 else None
    assert "Run the command again to resume" in pull(tmp_path, status=130)
    done = len(ids(tmp_path))
    assert 0 < done < 100
    server.interfere = lambda query: None
    assert f"100 traces: {100 - done} new, {done} already here" in pull(tmp_path)
    assert len(ids(tmp_path)) == 100
    server.requests.clear()
    assert "100 already here" in pull(tmp_path)
    assert not downloads(server)


@pytest.mark.usefixtures("either_version")
def test_a_growing_trace_is_finished_by_a_later_pull_of_another_period(server, tmp_path):
    server.add("call", "turn", 30, "root")
    running = server.add("job", "root", 30, endTime=None)
    assert "2 new, 2 still growing" in pull(tmp_path, "--since", "1h")
    server.add("call", "root", 200)
    running.update(endTime=ago(1), output="done")
    assert pull(tmp_path, "--since", "10m").endswith("2 traces: 2 updated\n")
    assert ids(tmp_path) == ["call/root", "call/turn", "job/root"]
    assert [row["output"] for row in stored(tmp_path) if "output" in row] == ["done"]
    assert pull(tmp_path, "--since", "10m").endswith("0 traces\n")


@pytest.mark.usefixtures("either_version")
def test_what_the_server_has_dropped_stays(server, tmp_path):
    server.add("a", "root")
    pull(tmp_path)
    server.rows.clear()
    server.add("a", "late", 1, "root")
    pull(tmp_path)
    assert ids(tmp_path) == ["a/late", "a/root"]


def test_follow_picks_up_new_delayed_and_growing_traces_across_an_outage(server, tmp_path, monkeypatch):
    def outage():
        server.interfere = lambda query: (502, {}, b"<html>")

    def recovery():
        server.interfere = lambda query: None
        server.add("delayed", "root", 12)
        server.add("call", "root", 90)

    server.add("call", "turn", 30, "root")
    said = follow(monkeypatch, tmp_path, lambda: server.add("new", "root", 1), outage, recovery)
    assert ids(tmp_path) == ["call/root", "call/turn", "delayed/root", "new/root"]
    assert "answered 502" in said and said.endswith("Stopped.\n")
    listings = [query for query in server.requests if not {"traceId", "filter", "fromTimestamp"} & query.keys()]
    assert datetime.fromisoformat(listings[-1]["fromStartTime"]) > datetime.now(UTC) - timedelta(minutes=20)


@pytest.mark.usefixtures("either_version")
def test_follow_sees_a_late_score_of_a_trace_that_has_long_ended(server, tmp_path, monkeypatch):
    server.add("old", "root", 120, sessionId="chat-1", input="Where is it?", output="On its way.")
    events = [lambda: server.score("helpful", 1, traceId="old"), lambda: server.score("tone", 0, sessionId="chat-1")]
    follow(monkeypatch, tmp_path, *events)
    assert records("show", tmp_path)[0]["meta"]["scores"] == {"helpful": 1, "tone": 0}


def test_following_a_session_waits_for_it_and_sees_steps_that_do_not_name_it(server, tmp_path, monkeypatch):
    events = [lambda: server.add("a", "root", 60, sessionId="one"), lambda: server.add("a", "tool", 1, "root")]
    follow(monkeypatch, tmp_path, *events, options=["--session", "one", "--since", "2h"])
    assert ids(tmp_path) == ["a/root", "a/tool"]


def test_long_metadata_arrives_whole(server, tmp_path):
    metadata = {f"attributes.llm.input_messages.{number}.message.content": "я" * 300 for number in range(200)}
    server.add("a", "root", metadata=metadata | {"short": "x", "nested": {"none": None}})
    pull(tmp_path)
    assert stored(tmp_path)[0]["metadata"] == server.rows[0]["metadata"]


def test_rate_limits_are_waited_out_and_oversized_pages_shrink(server, tmp_path, waits):
    def interfere(query):
        if len(server.requests) <= 2:
            return 429, {"Retry-After": "7"}, b"429 - rate limit exceeded"
        return (413, {}, {"message": "too large"}) if query in downloads(server) and int(query["limit"]) > 20 else None

    server.interfere = interfere
    server.add("a", "root")
    assert "is limiting the rate of requests; trying again in 7 s" in pull(tmp_path)
    assert (waits, ids(tmp_path)) == ([7, 7], ["a/root"])


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((404, {}, b"<html>Not found</html>"), "neither Langfuse 3 nor Langfuse 4"),
        ((403, {}, {"message": f"{PUBLIC_KEY}:{SECRET_KEY} may not\x1b[2J"}), "[key removed]:[key removed] may not␛"),
        ((200, {}, b"<html>Sign in</html>"), "is not a list of Langfuse observations"),
        ((200, {}, {"data": [{"id": SECRET_KEY}], "meta": {}}), "is not a list of Langfuse observations"),
        ((200, {}, {"data": [], "meta": {"cursor": "same"}}), "keeps returning the same page"),
        ((500, {}, b""), "answered 500"),
        ((429, {"Retry-After": "3600"}, b""), "asks to wait 60 minutes"),
    ],
)
def test_failures_name_their_cause(server, tmp_path, reply, message):
    server.interfere = lambda query: reply
    assert message in pull(tmp_path, status=2).splitlines()[-1]
    assert len(server.requests) <= client.ATTEMPTS


def test_a_redirect_is_not_followed(server, tmp_path):
    with LangfuseServer() as other:
        server.interfere = lambda query: (307, {"Location": f"{other.url}/api/public/v2/observations"}, b"")
        assert f"redirects to {other.url}, and" in pull(tmp_path, status=2)
        other.shutdown()
    assert other.requests == []


def test_wrong_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("LANGFUSE_SECRET_KEY", "sk-lf-mistaken")
    said = pull(tmp_path, status=2)
    assert "did not accept the keys" in said and "mistaken" not in said


def test_the_host_is_required_and_may_come_from_the_older_variable(server, tmp_path, monkeypatch):
    monkeypatch.delenv("LANGFUSE_BASE_URL")
    with monkeypatch.context() as patch:
        patch.setattr(client, "Client", None)
        assert "set LANGFUSE_BASE_URL" in pull(tmp_path, status=2)
    monkeypatch.setenv("LANGFUSE_HOST", server.url.replace("//", f"//me:{SECRET_KEY}@"))
    assert "no user name, password or query" in pull(tmp_path, status=2)
    monkeypatch.setenv("LANGFUSE_HOST", f'"{server.url}/" ')
    assert f"from {server.url} into" in pull(tmp_path)


def test_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "httpx", None)
    assert "pip install httpx" in pull(tmp_path, status=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--since", "01/02/2026"], "expected a duration"),
        (["--since", "99999999999d"], "expected a duration"),
        (["--since", "2999-01-01"], "in the future"),
        (["--session", ""], "one is empty"),
        (["--session", "nobody"], "has no session nobody"),
        (["--trace", "a", "--trace", "typo"], "has no trace typo"),
    ],
)
def test_mistaken_filters(server, tmp_path, options, message):
    server.add("a", "root")
    assert message in pull(tmp_path, *options, status=2)


@pytest.mark.usefixtures("either_version")
def test_no_key_is_stored(server, tmp_path):
    server.add("a", "flat", input=f"use {SECRET_KEY}", metadata={"scope.attributes.public_key": "another-key"})
    headers = {"http.request.header.authorization": "another-key"}
    server.add("a", "nested", metadata={"scope": {"attributes": {"public_key": "another-key"}}, "attributes": headers})
    pull(tmp_path)
    assert b"use [key removed]" in all_bytes(tmp_path)
    assert not any(key.encode() in all_bytes(tmp_path) for key in (PUBLIC_KEY, SECRET_KEY, "another-key"))


def test_ids_choose_no_path_and_files_are_private(server, tmp_path):
    for trace in ("../../outside", str(tmp_path / "absolute"), "CON", "x" * 700, "Case", "case"):
        server.add(trace, "root")
    pull(tmp_path / "exports")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path.parent for path in files] == [tmp_path / "exports" / "langfuse"] * 6
    if sys.platform != "win32":
        assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o600, 0o700}


def test_a_file_of_someone_else_s_is_not_overwritten(server, tmp_path):
    server.add("a", "root")
    pull(tmp_path)
    [path] = tmp_path.glob("langfuse/*")
    path.write_text(theirs := '{"data": [], "meta": {}}')
    assert "1 new" in pull(tmp_path)
    assert "1 already here" in pull(tmp_path)
    assert (path.read_text(), ids(tmp_path)) == (theirs, ["a/root"])
