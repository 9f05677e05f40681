import pytest

from tests.support import agent, chat_text, user
from tracetui.workspace.batch import read_dialogues

TITLES = ["Есть счёт на Москву?", "Где мой заказ из Казани?"]


def read(tmp_path, *lines):
    (tmp_path / "log.jsonl").write_bytes(b"".join(line + b"\n" for line in lines))
    dialogues, problems = read_dialogues([tmp_path])
    return [dialogue.title for dialogue in dialogues], problems


def line(title):
    return chat_text(user(title), agent("Да, конечно, сейчас проверю.")).encode()


@pytest.mark.parametrize("damage", [b"\x89PNG\r\x00\x01\x02\xff", b"\xff\xc0 cut \xd0", b"\x00\x01\x02\x03 x"])
def test_a_damaged_line_does_not_garble_its_neighbours(tmp_path, damage):
    titles, problems = read(tmp_path, line(TITLES[0]), damage, line(TITLES[1]))
    assert (titles, len(problems)) == (TITLES, 1)
