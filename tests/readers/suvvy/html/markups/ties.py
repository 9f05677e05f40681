"""Ways to tie a ℹ️ or a 🤖 to what it opens."""

import base64
import json
from html import escape
from urllib.parse import quote


def _b64(text):
    return base64.b64encode(text.encode()).decode()


def js_literal(value):
    return json.dumps(value).replace("</", "<\\/")


def _in_script(markup):
    return escape(markup) if "</script" in markup else markup


def _modal(key, title, body):
    return f"<div class=modal id={key}><div class=modal-header><h5>{title}</h5><button>×</button></div>{body}</div>"


# Each tie is given a number and the content. It returns what goes beside the call, and what goes at the page's end.
RESULT_TIES = {
    "details": lambda n, t: (f"<details><summary>ℹ️ Результат</summary><pre>{escape(t)}</pre></details>", ""),
    "hidden sibling": lambda n, t: (f"<span onclick='toggle(this)'>ℹ</span><div hidden>{escape(t)}</div>", ""),
    "sibling hidden by the stylesheet": lambda n, t: (f"<a href='#'>ℹ️</a><div class=zq>{escape(t)}</div>", ""),
    "shown sibling": lambda n, t: (f"<span>ℹ️</span><pre>{escape(t)}</pre>", ""),
    "same line": lambda n, t: (f"<div>ℹ️ {escape(t)}</div>", ""),
    "hover box": lambda n, t: (f"<span class=tip>ℹ️<span class=zq>{escape(t)}</span></span>", ""),
    "aria-controls": lambda n, t: (
        f"<button aria-controls=r{n}>ℹ️</button>",
        f"<section id=r{n} hidden><h3>Результат</h3>{escape(t)}</section>",
    ),
    "link to an appendix": lambda n, t: (
        f"<a href='#r{n}'>ℹ️</a>",
        f"<div id=r{n}><pre>{escape(t)}</pre><a href='#top'>назад</a></div>",
    ),
    "checkbox": lambda n, t: (
        f"<input type=checkbox id=c{n} hidden><label for=c{n}>ℹ️</label><div class=drop>{escape(t)}</div>",
        "",
    ),
    "checkbox elsewhere": lambda n, t: (
        f"<label for=c{n}>ℹ️</label>",
        f"<input type=checkbox id=c{n}><div class=zq><label for=c{n}>×</label>{escape(t)}</div>",
    ),
    "popover": lambda n, t: (f"<button popovertarget=p{n}>ℹ️</button>", f"<div popover id=p{n}>{escape(t)}</div>"),
    "handler with an id": lambda n, t: (
        f"<span onclick=\"openModal('res-{n}')\">ℹ️</span>",
        _modal(f"res-{n}", "Результат функции", f"<pre>{escape(t)}</pre>"),
    ),
    "handler with part of an id": lambda n, t: (
        f"<span onclick='showResult({n})'>ℹ️</span>",
        f"<template id=result-{n}>{escape(t)}</template>",
    ),
    "shared key": lambda n, t: (
        f"<button data-call=k{n}>ℹ️</button>",
        f"<div hidden data-result-for=k{n}>{escape(t)}</div>",
    ),
    "handler with the text": lambda n, t: (
        f"<button onclick=\"show('Результат', {escape(json.dumps(t))})\">ℹ️</button>",
        "",
    ),
    "tooltip": lambda n, t: (f'<abbr title="{escape(t)}">ℹ️</abbr>', ""),
    "attribute and a shared window": lambda n, t: (
        f'<button data-bs-target="#shared" data-content="{escape(t)}">ℹ️</button>',
        "",
    ),
    "base64 attribute": lambda n, t: (f"<button data-result-b64='{_b64(t)}'>ℹ️</button>", ""),
    "percent-encoded attribute": lambda n, t: (
        f"<button data-payload='{quote(t)}'>ℹ️</button>",
        "<script>x = decodeURIComponent(y)</script>",
    ),
    "data address": lambda n, t: (f"<a href='data:text/plain;base64,{_b64(t)}'>ℹ️</a>", ""),
    "textarea": lambda n, t: (f"<button>ℹ️</button><textarea style='display:none'>{escape(t)}</textarea>", ""),
    "hidden input": lambda n, t: (f'<button>ℹ️</button><input type=hidden value="{escape(t)}">', ""),
    "JSON script": lambda n, t: (
        f"<button data-ref=j{n}>ℹ️</button>",
        f"<script type=application/json id=j{n}>{js_literal(t)}</script>",
    ),
    "script variable": lambda n, t: (
        f"<button onclick='show({n})'>ℹ️</button>",
        f"<script>results[{n}] = {js_literal(t)};</script>",
    ),
    "icon drawn by CSS": lambda n, t: (
        f"<button class=i title='Показать результат'></button><div hidden>{escape(t)}</div>",
        "",
    ),
}


# The export is passed as a function, which is told whether the markup is a document of its own.
AGENT_TIES = {
    "details": lambda n, x: (f"<details><summary>🤖</summary>{x(False)}</details>", ""),
    "hidden sibling": lambda n, x: (f"<span>🤖</span><div class=zq><span class=close>×</span>{x(False)}</div>", ""),
    "dialog": lambda n, x: (
        f"<button onclick='d{n}.showModal()'>🤖 Подчинённый агент</button>",
        f"<dialog id=d{n}>{x(False)}<button>Закрыть</button></dialog>",
    ),
    "modal": lambda n, x: (f"<a href='#a{n}'>🤖</a>", _modal(f"a{n}", "Диалог агента", x(False))),
    "part of an id": lambda n, x: (
        f"<button onclick='showAgent({n})'>🤖</button>",
        f"<template id=agent-{n}>{x(False)}</template>",
    ),
    "whole document in a template": lambda n, x: (
        f"<button data-tpl=t{n}>🤖</button>",
        f"<template id=t{n}>{x(True)}</template>",
    ),
    "srcdoc": lambda n, x: (f'<button>🤖</button><iframe hidden srcdoc="{escape(x(True))}"></iframe>', ""),
    "data address": lambda n, x: (
        f"<button aria-controls=f{n}>🤖</button>",
        f"<div id=f{n} hidden><iframe src='data:text/html;charset=utf-8;base64,{_b64(x(True))}'></iframe></div>",
    ),
    "link with a data address": lambda n, x: (f"<a href='data:text/html,{quote(x(True))}'>🤖</a>", ""),
    "textarea": lambda n, x: (f"<button>🤖</button><textarea hidden>{escape(x(True))}</textarea>", ""),
    "attribute": lambda n, x: (f'<button data-html="{escape(x(True))}">🤖</button>', ""),
    "base64 attribute": lambda n, x: (f"<button data-export='{_b64(x(True))}'>🤖</button>", ""),
    "script template": lambda n, x: (
        f"<button data-id=s{n}>🤖</button>",
        f"<script type=text/template id=s{n}>{_in_script(x(True))}</script>",
    ),
    "script variable": lambda n, x: (
        f"<button onclick=\"openAgent('k{n}')\">🤖</button>",
        f"<script>agents['k{n}'] = {js_literal(x(True))}</script>",
    ),
}


SHARED_WINDOW = _modal("shared", "Результат", "<pre></pre>")
