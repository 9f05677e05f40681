"""A page that was only partly understood says so."""

import json
from pathlib import Path

import pytest

from tests.readers.suvvy.html.reading import HEADER, RUN, call, page, read, said
from tests.support import run

EXCHANGE = [said("user", "Hi"), said("bot", "Bye")]
UNKNOWN = [f"<div class=q{number % 2}>Message {number} of an unknown party</div>" for number in range(5)]
PAGES = sorted((Path(__file__).parent / "pages").glob("**/*.html"))


@pytest.mark.parametrize(
    ("markup", "unread"),
    [
        (page(*UNKNOWN, call("f()")), 5),
        (page(*EXCHANGE, *UNKNOWN[:2]), 2),
        (page(*EXCHANGE, f"<p>{RUN}f() <button onclick='load()'>ℹ️</button><button>🤖</button></p>"), 2),
        (page(*EXCHANGE, call("f(a=very long…")), 1),
        (page(*EXCHANGE, call("f()", more=f"<details><summary>🤖</summary>{UNKNOWN[0]}</details>")), 1),
        (page(*EXCHANGE, end=f"<div hidden><pre>{json.dumps(HEADER)}</pre>{EXCHANGE[0]}</div>"), 1),
        (page("<p>Exported by hand</p>", *EXCHANGE, said("system", "Rated 5"), end="<p>Page 1 of 1</p>"), 0),
    ],
    ids=["no parties", "other rows", "dead controls", "cut arguments", "in a sub-agent", "unopened", "only a frame"],
)
def test_what_was_not_understood_is_counted(markup, unread):
    dialogue = read(markup)
    assert (dialogue.unread, len(dialogue.gaps)) == (unread, min(unread, 1))


def test_a_scripts_messages_may_be_in_the_apis_form():
    message = {"message_sender": "ai", "message_data": {"data_type": "text", "content": "Bye"}}
    dialogue = read(f"<body><script>data = {json.dumps(HEADER | {'messages': [message]})}</script></body>")
    assert ([step.text for step in dialogue.steps], dialogue.unread) == (["Bye"], 0)


def test_a_scripts_call_may_be_a_function_and_its_arguments():
    data = HEADER | {"messages": [{"role": "customer", "text": "Hi"}, {"role": "ai", "function": "f", "arguments": {}}]}
    dialogue = read(f"<body><script>data = {json.dumps(data)}</script></body>")
    assert (dialogue.steps[-1].name, dialogue.unread) == ("f", 0)


def test_the_only_sub_agent_goes_with_the_only_icon():
    markup = page(f"<p>{RUN}f() <button>🤖</button></p>", *EXCHANGE, end=f"<template>{call('g()')}</template>")
    assert [step.name for step in read(markup).steps[0].steps] == ["g"]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_a_page_that_is_read_right_raises_no_alarm(path):
    assert read(path.read_text("utf-8")).unread == 0


def test_show_says_so_and_names_the_command_for_a_report(tmp_path):
    (tmp_path / "a.html").write_text(page(*UNKNOWN, call("f()")), "utf-8")
    assert "tracetui skeleton" in " ".join(run("show", tmp_path).stdout.split())


def test_a_page_with_details_and_no_conversation_was_not_understood():
    [gap] = read(page(end="<script>draw(['Hi', 'Bye'])</script>")).gaps
    assert "tracetui skeleton" in gap
