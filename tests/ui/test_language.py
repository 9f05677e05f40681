"""Another language needs a catalogue and no code."""

import re
import shutil

import polib
import pytest

from tests.support import agent, call, chat, system, user
from tests.ui.driver import SAMPLES, explore
from tracetui import locale
from tracetui.locale import set_language

# Keys, search terms and file endings.
NOT_WORDS = (
    r"Ctrl|Enter|Esc|Tab|Shift|Space|Backspace|Home|End|Pg\w+|\S*(?:NAME|:)\S*|words \"a phrase\"|\S*json|chat-log"
)


@pytest.fixture
def made_up_language(tmp_path_factory, monkeypatch):
    """Every Latin letter of the catalogue becomes a Cyrillic one."""

    def translated(text):
        return re.sub(r"(\{.*?\})|[A-Za-z]", lambda found: found[1] or "ж", text)

    folder = tmp_path_factory.mktemp("locale")
    for code in ("en", "zz"):
        shutil.copytree(locale._FOLDER / "en", folder / code)
    for path in (folder / "zz").glob("*.po"):
        catalogue = polib.pofile(str(path))
        for entry in catalogue:
            entry.msgstr = translated(entry.msgstr)
            entry.msgstr_plural = {form: translated(text) for form, text in entry.msgstr_plural.items()}
        catalogue.save()
    monkeypatch.setattr(locale, "_FOLDER", folder)
    yield
    locale.set_language("en")
    locale._catalogues.cache_clear()
    locale._forms.cache_clear()


async def test_the_palette_switches_every_word_on_the_screen(made_up_language, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chat(
        tmp_path / "а.json",
        system("Правила"),
        user("Стрижка"),
        call("цена", {"город": "Тула"}, [{"а": 1}]),
        agent("Да"),
    )
    async with explore(tmp_path.relative_to(tmp_path), size=(180, 70)) as ui:
        await ui.press("ctrl+p", *"zz", "enter")
        await ui.until(lambda: "overview" not in ui.text)
        for keys in ("", "n", "O", "i", "+", "e", "escape #", "escape s", "escape v", "escape X", "o"):
            await ui.press(*keys.split())
            await ui.until(lambda: not re.search("[A-Za-z]{2}", re.sub(NOT_WORDS, "", ui.text)))
        await ui.press("escape", "?")
        assert "ж" in ui.text and "Next" not in ui.text and "Mark" not in ui.text


async def test_in_russian_rules_and_switches_go_by_their_russian_names(tmp_path):
    (tmp_path / "city.csv").write_text("city\nТула\n", "utf-8")
    query = {"sql_query": "SELECT * FROM data WHERE city = 'тула'"}
    chat(tmp_path / "a.json", user("Тула?"), call("city_table", query, []), agent("Нет."))
    try:
        async with explore(tmp_path, size=(80, 24)) as ui:
            await ui.press("ctrl+p", *"язык", "enter")
            await ui.until("✖ Регистр букв")
            assert "sql-case" not in ui.text
            await ui.press("]", "t")
            await ui.until("Поиск по части строки  Не учитывать регистр  Всегда строка")
    finally:
        locale.set_language("en")


async def test_the_footer_shows_no_key_without_its_words():
    set_language("ru")
    async with explore(SAMPLES, size=(80, 24)) as ui:
        await ui.until("o сводка")
        assert "]" not in ui.text.split("\n")[-1]
