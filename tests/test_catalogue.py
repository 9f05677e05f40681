"""The catalogue and the code must agree, or a user would see a key or a crash in place of a sentence."""

import ast
import builtins
import re
from importlib import import_module
from pathlib import Path
from string import Formatter
from typing import get_args

import polib
import pytest

import tracetui
from tests.support import agent, call, chat, run, user
from tracetui.cli import COMMANDS, main
from tracetui.locale import languages, phrase, sentences
from tracetui.model.finding import RuleText
from tracetui.regression.judge.verdict import Aspect
from tracetui.rules import rule_docs

SOURCE = Path(tracetui.__file__).parent


def entries_of(language):
    paths = (path for path in (SOURCE / "locale" / language).glob("*.po") if path.stem != "help")
    return [entry for path in paths for entry in polib.pofile(str(path))]


ENTRIES = entries_of("en")


def nodes_of_the_source():
    return (node for path in SOURCE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8"))))


def placeholders(entry):
    forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


def phrases_in_the_source():
    for node in nodes_of_the_source():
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


def strings_in_the_source():
    """Its plain strings, and a pattern for each f-string that may be a key."""
    strings, patterns = set(), set()
    for path in SOURCE.rglob("*.html"):
        strings.update(re.findall(r"""["']([\w.-]+)["']""", path.read_text("utf-8")))
    for node in nodes_of_the_source():
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.add(node.value)
        elif isinstance(node, ast.JoinedStr):
            text = "".join(part.value if isinstance(part, ast.Constant) else "\0" for part in node.values)
            if re.search(r"[a-z]\.|\.[a-z]", text):
                patterns.add(re.escape(text).replace("\0", "(.+)"))
    return strings, list(map(re.compile, patterns))


def test_every_key_of_the_catalogue_is_used():
    strings, patterns = strings_in_the_source()
    strings |= {doc.text(part).key for doc in rule_docs() for part in get_args(RuleText)}
    strings |= {f"case-{aspect}.title" for aspect in get_args(Aspect)}
    # What fills an f-string is a string of the source too, or the name of a type.
    fillers = {text.lower().replace(" ", "-") for text in strings} | strings | set(vars(builtins))

    def is_composed(key):
        return any(fillers.issuperset(found.groups()) for pattern in patterns if (found := pattern.fullmatch(key)))

    assert [entry.msgid for entry in ENTRIES if entry.msgid not in strings and not is_composed(entry.msgid)] == []


@pytest.mark.parametrize("path", sorted(SOURCE.glob("locale/*/help.po")), ids=lambda path: path.parent.name)
def test_the_translated_help_is_of_commands_and_options_that_exist(path):
    commands = [main, *(import_module(module).command for module in COMMANDS.values())]
    commands += [inner for command in commands for inner in getattr(command, "commands", {}).values()]
    known = {"help.option.help", *(f"help.{command.name}" for command in commands)}
    known |= {f"help.{owner}.{each.name}" for c in commands for each in c.params for owner in (c.name, "option")}
    keys = [entry.msgid for entry in polib.pofile(str(path)) if not entry.msgid.startswith("click.")]
    assert [key for key in keys if key not in known] == []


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


def test_russian_figures_have_russian_marks(tmp_path):
    for name in "ab":
        chat(tmp_path / name / "run.json", user("Где заказ?"), call("find_order", {}, "В пути"), agent("В пути."))
    assert "1,00 → 1,00" in run("compare", tmp_path / "a", tmp_path / "b", "--lang", "ru").stdout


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
