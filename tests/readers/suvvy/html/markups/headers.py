"""Ways to print the details of the dialogue, the user and the bot."""

import json
from html import escape


def _nested(value, group, pair):
    return "".join(group(k, _nested(v, group, pair)) if isinstance(v, dict) else pair(k, v) for k, v in value.items())


def _flat(value, prefix=""):
    for key, item in value.items():
        yield from _flat(item, f"{prefix}{key}.") if isinstance(item, dict) else [(prefix + key, item)]


def _shown(value):
    return escape(json.dumps(value, ensure_ascii=False, indent=1) if isinstance(value, dict) else str(value))


def _yaml(value, indent=""):
    return "".join(
        f"{indent}{k}:\n{_yaml(v, indent + '  ')}" if isinstance(v, dict) else f"{indent}{k}: {v}\n"
        for k, v in value.items()
    )


def _groups(header, group, pair, titles=None):
    return "".join(
        group.format((titles or {}).get(name, name), "".join(pair.format(k, _shown(v)) for k, v in details.items()))
        for name, details in header.items()
    )


TITLES = {"dialogue": "Диалог", "user": "Пользователь", "bot": "Бот"}
HEADERS = {
    "JSON": lambda h: f"<pre>{_shown(h)}</pre>",
    "highlighted JSON": lambda h: (
        "<pre><code>" + _shown(h).replace("&quot;_id&quot;", "<b>&quot;_id&quot;</b>") + "</code></pre>"
    ),
    "JSON for each group": lambda h: "".join(
        f"<h3>{name}</h3><pre>{_shown(details)}</pre>" for name, details in h.items()
    ),
    "Python repr": lambda h: f"<div>{escape(repr(h))}</div>",
    "JSON script": lambda h: f"<script type=application/json>{json.dumps(h)}</script>",
    "YAML": lambda h: f"<pre>{_yaml(h)}</pre>",
    "Cyrillic с": lambda h: f"<pre>{_yaml(h).replace('channel_name', 'сhannel_name')}</pre>",
    "lines": lambda h: "<p>" + _yaml(h).replace("\n", "<br>") + "</p>",
    "nested lists": lambda h: (
        "<ul>" + _nested(h, "<li>{}<ul>{}</ul></li>".format, "<li><b>{}</b>: {}</li>".format) + "</ul>"
    ),
    "nested definition lists": lambda h: (
        "<dl>" + _nested(h, "<dt>{}</dt><dd><dl>{}</dl></dd>".format, "<dt>{}</dt><dd>{}</dd>".format) + "</dl>"
    ),
    "nested tables": lambda h: (
        "<table>"
        + _nested(h, "<tr><th>{}</th><td><table>{}</table></td></tr>".format, "<tr><th>{}</th><td>{}</td></tr>".format)
        + "</table>"
    ),
    "dotted names": lambda h: (
        "<table>" + "".join(f"<tr><td>{k}</td><td>{v}</td></tr>" for k, v in _flat(h)) + "</table>"
    ),
    "cards with Russian titles": lambda h: _groups(
        h, "<div class='card'><h3>{}</h3>{}</div>", "<div><span class=label>{}</span><span>{}</span></div>", TITLES
    ),
    "cards with the parties' classes": lambda h: _groups(
        h, "<div class='{0}-info'><h3>{0}</h3>{1}</div>", "<p><b>{}:</b> {}</p>"
    ),
    "grid": lambda h: _groups(
        h,
        "<details open><summary>{}</summary><div class=grid>{}</div></details>",
        "<div class=k>{}</div><div class=v>{}</div>",
    ),
    "no group titles": lambda h: (
        "<div>"
        + "".join(f"<div>{k} = {_shown(v)}</div>" for details in h.values() for k, v in details.items())
        + "</div>"
    ),
}
