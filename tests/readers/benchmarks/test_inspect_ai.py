import json
import sys

import pytest

from tests.readers.benchmarks.samples import INSPECT, SAMPLE
from tests.readers.documents import open_one, read_one, tool_calls
from tests.support import run

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile


def archive(path, compression):
    with zipfile.ZipFile(path, "w", compression) as file:
        file.writestr("_journal/start.json", json.dumps({"eval": INSPECT["eval"]}))
        file.writestr("samples/7_epoch_2.json", json.dumps(SAMPLE))
    return path


def test_a_sample_has_its_texts_tools_failures_and_score():
    dialogue = read_one(INSPECT)
    [call] = tool_calls(dialogue)
    assert (dialogue.id, dialogue.title, call.status, call.error) == (
        "guess/7/2",
        "Find the number",
        "error",
        "Too slow",
    )
    assert ([tool.name for tool in dialogue.tools], dialogue.steps[1].finish_reason) == (["bash"], "tool_calls")
    assert (dialogue.meta["task"], dialogue.meta["metadata"]) == ("guess/7", {"match": "I"})


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_an_archive_in_a_folder_gives_the_same(tmp_path, compression):
    archive(tmp_path / "run.eval", compression)
    assert open_one(tmp_path).steps == read_one(INSPECT).steps


def test_an_archive_that_stops_short_says_so(tmp_path):
    path = archive(tmp_path / "run.eval", zipfile.ZIP_DEFLATED)
    path.write_bytes(path.read_bytes()[:200])
    assert "the archive stops short" in run("show", path).stderr
