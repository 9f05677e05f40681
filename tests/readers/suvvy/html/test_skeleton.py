"""`tracetui skeleton`: the page's form stays, and nothing that is anyone's does."""

import base64
import html
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.suvvy.html.reading import RUN, page, read, said
from tests.support import run
from tracetui.model import Message, ToolCall, walk
from tracetui.readers.suvvy.html.skeleton import skeleton_of

PAGES = Path(__file__).parent / "pages"
SAMPLES = sorted((Path(__file__).parents[4] / "sample_exports" / "suvvy").glob("*.html"))
SECRETS = [
    "Зинаида Квашнина",
    "Zinaida",
    "АгентКвашнина",
    "+7 (926) 845-67-93",
    "79268456793",
    "7-9-2-6-8-4-5-6-7-9-3",
    "zkvash@pochta.example",
    "sk-Zq84JwKv56Lm",
    "https://lavka.example/zakaz?q=84567",
    "мигрень и бессонница",
]
TRACES = re.compile(r"(?i)зинаид|квашн|zinaid|926|845|9-2-6|zkvash|pochta|zq84|jwkv|lavka|zakaz|мигрень|бессон")
PIECES = f"<p |<|>|'|\"|=|class=|</p>|<!--|\n| |:|(|)|Бот|10:13|{RUN}".split("|")
PLACES = [
    "<p>{}</p>",
    "<title>{}</title>",
    "<!-- {} -->",
    "<?x {} ?>",
    "<![CDATA[{}]]>",
    "<script>token = '{}'</script>",
    '<script type=application/json>{{"{0}": ["{0}"], "bot": {{"name": "{0}"}}}}</script>',
    "<script type=text/template><p class=message>{}</p></script>",
    "<style>/* {0} */ .{0} {{ display: none; background: url({0}) }} a::before {{ content: '{0}' }}</style>",
    "<p style='background: url({})'>",
    "<p class='{0}' id='{0}' data-who='{0}' title='{0}' role='{0}' onclick=\"show('{0}')\">",
    "<p class='user-{0}' id='msg_{0}' data-{0}=1 {0}>",
    "<x-{}>",
    "<a href='{0}'>{0}</a><a href='#{0}'>ℹ️</a><img src='{0}' alt='{0}'>",
    "<meta name='{0}' content='{0}'><input readonly value='{0}'>",
    "<textarea>{0}</textarea><noscript>{0}</noscript><svg><text>{0}</text></svg><iframe>{0}</iframe>",
    f"<iframe srcdoc='<p title=\"{{0}}\">{RUN}f(a={{0}})</p>{{0}}'></iframe>",
    "<a href='data:text/plain,{}'>",
    f"<p>{RUN}{{0}}(name={{0}})</p><p>{{0}} {RUN}f()</p><p>⚙️ {{0}} function f()</p>",
    "<p>SQL запрос был заменён на {0}</p><p>Диалог остановлен: {0}</p>",
    "<p>Клиент ({0}) 10:13</p><p>Клиент: {0}</p><p>{0} · 10:13</p><p>5 {0} 10:13</p><p>Результат функции {0}</p>",
    "<p>email: {0}</p><p>{0}: name</p><p>🤖 {0}</p><pre>{{'source': '{0}'}}</pre>",
]


def outline(markup):
    found = walk(read(markup).steps)
    return [getattr(step, "role", step.kind) for step in found if isinstance(step, Message | ToolCall)]


@pytest.mark.parametrize("place", PLACES)
def test_nothing_of_the_customer_survives(place):
    for secret in SECRETS:
        assert not TRACES.search(html.unescape(skeleton_of(f"<html><body>{place.format(secret)}</body></html>")))


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.sampled_from([*SECRETS, *PIECES])))
def test_nothing_survives_in_broken_markup(pieces):
    assert not TRACES.search(html.unescape(skeleton_of("<html><body>" + "".join(pieces))))


def test_encoded_content_is_dropped():
    packed = base64.b64encode(page(said("user", SECRETS[0])).encode()).decode()
    skeleton = skeleton_of(page(f"<a href='data:text/html;base64,{packed}' data-b64='{packed}'>{packed}</a>"))
    assert not any(packed[start : start + 6] in skeleton for start in range(len(packed) - 6))


@pytest.mark.parametrize("path", [*SAMPLES, *sorted(PAGES.glob("*.html"))], ids=lambda path: path.stem)
def test_a_skeleton_reads_like_its_page_without_its_words(path):
    markup, skeleton = path.read_text("utf-8"), run("skeleton", path).stdout
    assert outline(skeleton) == outline(markup)
    dialogue = read(markup)
    texts = [step.text for step in walk(dialogue.steps) if isinstance(step, Message) and len(step.text) > 3]
    private = [*texts, dialogue.id, dialogue.agent, dialogue.meta["dialogue"]["source"]]
    assert [text for text in private if text in html.unescape(skeleton)] == []


def test_tags_classes_ties_and_landmarks_stay():
    row = f"<div class='msg anna'><p>{RUN}book(who=Анна)</p><a href='#r-77'>ℹ️</a><pre hidden id=r-77>ok</pre></div>"
    skeleton = skeleton_of(page(row, header={"bot": {"llm_code": "big"}}))
    assert json.dumps({"bot": {"llm_code": "Text1"}}) in skeleton
    assert (
        f'<div class="msg x2"><p>{RUN}Text3(x=)</p><a href="#x4-5">ℹ️</a><pre hidden="" id="x4-5">Text6</pre></div>'
        in skeleton
    )


def test_the_output_file_is_never_the_page_and_is_replaced_only_on_request(tmp_path):
    source, output = tmp_path / "page.html", tmp_path / "skeleton.html"
    source.write_text(markup := page(said("user", "Hi")), "utf-8")
    assert run("skeleton", source, "-o", output).exit_code == 0
    assert output.read_text("utf-8") == run("skeleton", source).stdout
    assert run("skeleton", source, "-o", output).exit_code == 2
    assert run("skeleton", source, "-o", source, "--force").exit_code == 2
    assert source.read_text("utf-8") == markup


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), ("{}", "not a web page"), ("", "not a web page")]
)
def test_what_is_no_page_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.html").write_text(content)
    result = run("skeleton", tmp_path / "a.html")
    assert (result.exit_code, "a.html" in result.stderr, cause in result.stderr) == (2, True, True)


def test_a_frame_and_a_stamp_keep_their_form():
    row = "<time datetime='2026-06-23T10:47Z'></time><iframe srcdoc='<div class=client>Анна</div>'></iframe>"
    skeleton = html.unescape(skeleton_of(page(row)))
    assert '"1111-11-11T11:11Z"' in skeleton
    assert '<div class="client">Text' in skeleton
