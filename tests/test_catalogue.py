"""The catalogue and the code must agree, or a user would see a key or a crash in place of a sentence."""

import ast
import re
from pathlib import Path
from string import Formatter

import polib
import pytest

import tracetui
from tests.support import agent, call, chat, run, user
from tracetui.cli import COMMANDS
from tracetui.locale import languages, phrase, sentences

SOURCE = Path(tracetui.__file__).parent


def entries_of(language):
    paths = (path for path in (SOURCE / "locale" / language).glob("*.po") if path.stem != "help")
    return [entry for path in paths for entry in polib.pofile(str(path))]


ENTRIES = entries_of("en")


def placeholders(entry):
    forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


def phrases_in_the_source():
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("phrase", "worded"):
                key = node.args[0]
                for option in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
                    if isinstance(option, ast.Constant):
                        yield option.value, {keyword.arg for keyword in node.keywords}


def test_every_phrase_is_in_the_catalogue_with_its_parameters():
    catalogue = {entry.msgid: entry for entry in ENTRIES}
    assert len(catalogue) == len(ENTRIES)
    for key, given in phrases_in_the_source():
        assert key in catalogue
        if None not in given:
            assert placeholders(catalogue[key]) <= given, key
            assert ("count" in given) == bool(catalogue[key].msgid_plural), key


def test_lists_sentences_and_braces_in_users_text():
    assert str(phrase("list.or", first="{last}", last=["a", "b", "c"])) == "{last} or a, b and c"
    assert str(sentences(phrase("list.more", count=1), None, phrase("list.more", count=1200))) == "1 more 1,200 more"


@pytest.mark.parametrize("language", sorted(set(languages()) - {"en"}))
def test_a_translation_has_every_key_with_its_placeholders_and_plural_forms(language):
    english, translated = ({entry.msgid: entry for entry in entries} for entries in (ENTRIES, entries_of(language)))
    assert sorted(translated.keys() ^ english.keys()) == []
    assert [key for key, entry in english.items() if placeholders(entry) != placeholders(translated[key])] == []
    assert [
        key for key, entry in english.items() if bool(entry.msgid_plural) != bool(translated[key].msgid_plural)
    ] == []
    assert all(entry.translated() and len(entry.msgstr_plural) in (0, 3) for entry in translated.values())


@pytest.mark.parametrize(
    ("count", "words"), [(1, "1 диалог"), (3, "3 диалога"), (11, "11 диалогов"), (21, "21 диалог")]
)
def test_russian_counts_in_its_own_way(tmp_path, count, words):
    for number in range(count):
        chat(tmp_path / f"{number}.json", user(f"Вопрос {number}"), agent("Ответ."))
    assert run("check", tmp_path, "--lang", "ru").stdout.startswith(f"{words},")


@pytest.mark.parametrize(
    ("environment", "options", "is_russian"),
    [
        ({"LANG": "ru_RU.UTF-8"}, (), True),
        ({"LANG": "ru_RU.UTF-8", "TRACETUI_LANG": "en"}, (), False),
        ({"LANG": "de_DE.UTF-8"}, (), False),
        ({"TRACETUI_LANG": "en"}, ("--lang=RU",), True),
    ],
)
def test_the_language_changes_the_words_but_no_name_or_status(tmp_path, environment, options, is_russian):
    chat(tmp_path / "a.json", user("Refund it"), call("issue_refund", {}, {"error": "timed out"}), agent("It is done."))
    unset = dict.fromkeys(("TRACETUI_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))
    result = run(*options, "check", tmp_path, "--json", env=unset | environment)
    assert (result.exit_code, '"rule": "answer-ignores-failure"' in result.stdout) == (1, True)
    assert ("Добавьте в промпт" in result.stdout) == is_russian


@pytest.mark.parametrize("command", ["", *COMMANDS, "pull langfuse"])
def test_no_sentence_of_the_help_stays_in_english(command):
    english, russian = (
        " ".join(run(*command.split(), "--help", "--lang", code).stdout.split()) for code in ("en", "ru")
    )
    sentences = re.findall(r"\b[A-Z][a-z]+ (?:[a-z,]+ ){2}", english)
    assert sentences and [each for each in sentences if each in russian] == []


@pytest.mark.parametrize("words", ["check --jsno .", "query", "prompt нет.txt", "report -o", "rules a b", "list -h"])
def test_usage_and_its_errors_are_in_russian(words):
    result = run(*words.split(), "--lang", "ru")
    assert "Вызов: " in result.output or "Ошибка: " in result.output
    assert re.findall(r"\b[A-Z][a-z]+\b(?<!Markdown)", result.output) == []
