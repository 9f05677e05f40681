"""Ways to lay out messages and to print a call."""

RU = {"user": "Клиент", "agent": "Бот", "operator": "Сотрудник"}
EN = {"user": "Customer", "agent": "Assistant", "operator": "Employee"}
API = {"user": "customer", "agent": "ai", "operator": "employee"}
FACES = {"user": "👤", "agent": "🤖", "operator": "👩‍💼"}
NAMES = {"user": "Мария Орлова", "operator": "Ольга К."}
TIME = "16.03.2026 10:13:23"


def _names(role, export):
    return NAMES.get(role, export.bot)


# Each layout is the list's markup, a message's and a call's.
LAYOUTS = {
    "classes": (
        "<div class=chat>{}</div>",
        lambda r, t, e: f"<div class='msg {API[r]}'><div>{t}</div><small>{TIME}</small></div>",
        "<div class='msg system'>{}</div>",
    ),
    "camel-case classes in a bot's wrapper": (
        "<div class='bot-chat'>{}</div>",
        lambda r, t, e: f"<div class='{r}Message'><p class='{r}Text'>{t}</p><i class=ts>{TIME}</i></div>",
        "<div>{}</div>",
    ),
    "data attributes": (
        "<main>{}</main>",
        lambda r, t, e: f"<article data-sender='{API[r]}' data-ts='1773645203'>{t}</article>",
        "<article data-sender=system>{}</article>",
    ),
    "aria labels": (
        "<div role=log>{}</div>",
        lambda r, t, e: (
            f"<section aria-label='Message from {EN[r]}'><p>{t}</p><time datetime='2026-03-16T07:13:23Z'>10:13</time>"
            "</section>"
        ),
        "<section>{}</section>",
    ),
    "table rows": (
        "<table><tr><th>Время</th><th>Автор</th><th>Сообщение</th></tr>{}</table>",
        lambda r, t, e: f"<tr><td>{TIME}</td><td>{RU[r]}</td><td>{t}</td></tr>",
        f"<tr><td>{TIME}</td><td>Система</td><td>{{}}</td></tr>",
    ),
    "table rows without end tags": (
        "<table>{}</table>",
        lambda r, t, e: f"<tr><th>{API[r]}<td>{t}<td>{TIME}",
        "<tr><td colspan=3>{}",
    ),
    "definition list": (
        "<dl>{}</dl>",
        lambda r, t, e: f"<dt>{RU[r]} <small>{TIME}</small></dt><dd>{t}</dd>",
        "<dt>Функция</dt><dd>{}</dd>",
    ),
    "headings in the body": ("{}", lambda r, t, e: f"<h4>{EN[r]} · {TIME}</h4>\n<p>{t}</p>\n", "<div>{}</div>\n"),
    "bold labels": ("<div>{}</div>", lambda r, t, e: f"<p>[{TIME}] <b>{RU[r]}:</b> {t}</p>", "<div>{}</div>"),
    "labels in the text": ("<ul>{}</ul>", lambda r, t, e: f"<li>[{TIME}] {EN[r]}: {t}</li>", "<li>{}</li>"),
    "lines of one element": (
        "<div>{}</div>",
        lambda r, t, e: f"<small>{TIME}</small> <b>{RU[r]}</b>: {t}<br>\n",
        "{}<br>\n",
    ),
    "labels below": (
        "<div>{}</div>",
        lambda r, t, e: f"<blockquote><p>{t}</p><footer>— {RU[r]}, {TIME}</footer></blockquote>",
        "<aside>{}</aside>",
    ),
    "labels with names": (
        "<div>{}</div>",
        lambda r, t, e: f"<fieldset><legend>Имя Фамилия ({RU[r].lower()}) {TIME}</legend>{t}</fieldset>",
        "<fieldset>{}</fieldset>",
    ),
    "names alone": (
        "<div>{}</div>",
        lambda r, t, e: (
            f"<div class=row><span class=author>{_names(r, e)}</span><p>{t}</p><span class=time>{TIME}</span></div>"
        ),
        "<div class=note>{}</div>",
    ),
    "emoji avatars": (
        "<div>{}</div>",
        lambda r, t, e: (
            f"<div class=r><div class=a>{FACES[r]}</div><div class=b><div>{t}</div><div>{TIME}</div></div></div>"
        ),
        "<div class=c>{}</div>",
    ),
    "picture avatars": (
        "<div>{}</div>",
        lambda r, t, e: f"<div><img src=a.png alt='{RU[r]}'><div>{t}</div><sub>{TIME}</sub></div>",
        "<div>{}</div>",
    ),
    "avatars drawn by CSS": (
        "<div>{}</div>",
        lambda r, t, e: f"<div><i class='face face-{r}'></i><div>{t}</div><sub>{TIME}</sub></div>",
        "<div>{}</div>",
    ),
    "sides, with a label for staff": (
        "<div>{}</div>",
        lambda r, t, e: (
            f"<div class='bubble {'in' if r == 'user' else 'out'}'>{'<b>Оператор</b>' * (r == 'operator')}"
            f"<p>{t}</p><time>{TIME}</time></div>"
        ),
        "<div class=center>{}</div>",
    ),
    "sides by style": (
        "<div>{}</div>",
        lambda r, t, e: (
            f"<div style='text-align:{'right' if r == 'user' else 'left'}'>{'<b>Оператор</b>' * (r == 'operator')}"
            f"<p>{t}</p><time>{TIME}</time></div>"
        ),
        "<div>{}</div>",
    ),
    "the bot unmarked": (
        "<div>{}</div>",
        lambda r, t, e: f"<div class='m {'' if r == 'agent' else 'is-' + r}'>{t}<time>{TIME}</time></div>",
        "<div class=fn>{}</div>",
    ),
    "calls in the bot's bubble": (
        "<div>{}</div>",
        lambda r, t, e: (
            f"<div class='turn {r}'><span class=who>{RU[r]}</span><time>{TIME}</time><div class=text>{t}</div></div>"
        ),
        "<div class='turn agent'><span class=who>Бот</span><div class=text>{}</div></div>",
    ),
    "dates apart": (
        "<div><div class=day>16 марта 2026</div>{}</div>",
        lambda r, t, e: f"<div class=line><div class='from-{r}'>{t}</div><span>10:13:23</span></div>",
        "<div class=line>{}</div>",
    ),
    "sides and styles with meaningless names": (
        "<div>{}</div>",
        lambda r, t, e: f"<div class='m k{len(r)}'>{t}<time>{TIME}</time></div>",
        "<div class=z>{}</div>",
    ),
    "listed captions": (
        "<div>{}</div>",
        lambda r, t, e: f"<div><div>{RU[r]} · telegram · {TIME} · 12 токенов</div><div>{t}</div></div>",
        "<div>{}</div>",
    ),
    "a name after the label": (
        "<div>{}</div>",
        lambda r, t, e: f"<div><div class=sender>{RU[r]}: Имя</div><div>{t}</div><i>{TIME}</i></div>",
        "<div>{}</div>",
    ),
    "a title and a legend": (
        "<h2>Мария Орлова</h2><p><i>Клиент</i> <i>Бот</i></p><div>{}</div>",
        lambda r, t, e: f"<div><b>{RU[r]}</b><div>{t}</div><i>{TIME}</i></div>",
        "<div>{}</div>",
    ),
    "custom elements": (
        "<chat-log>{}</chat-log>",
        lambda r, t, e: f"<chat-line role='{API[r]}'>{t}<time>{TIME}</time></chat-line>",
        "<chat-line>{}</chat-line>",
    ),
}

CALL_LINES = {
    "plain": "<span>⚙️ Выполняется функция {}({})</span>",
    "bare": "⚙️ Выполняется функция {}({}) ",
    "no variation selector": "<div>⚙ Выполняется функция {}({})</div>",
    "spans": (
        "<span><i>⚙️</i> <span>Выполняется</span> <span>функция</span>&nbsp;<b>{}</b>"
        "<span>(</span><code>{}</code><span>)</span></span>"
    ),
    "blocks": "<div><div>⚙️ Выполняется функция</div><div>{}</div><pre>({})</pre></div>",
    "wrapped source": "<div>\n      ⚙️ Выполняется\n      функция\n      <code>{}({})</code>\n    </div>",
    "pictured gear": "<span><img class=emoji alt='⚙️' src=g.svg>Выполняется функция {}({})</span>",
    "no gear": "<div>Выполняется функция {}({})</div>",
    "English": "<span>⚙️ Running function {}({})</span>",
}
