"""A builder's Downloads folder, with nothing set up. Its dialogues are model-written."""

import json

from textual import events

from tests.ui.driver import aged, called, said, suvvy_page
from tracetui.locale import worded

TOOL = "get_price_table"
PRICES = [
    ("Стрижка", "Москва", 1500),
    ("Стрижка детская", "Москва", 900),
    ("Маникюр", "Казань", 2000),
    ("Укладка феном", "Тула", 1200),
]
PROMPT = "Ты Лиза, администратор салона.\nЦены ищи функцией get_price_table.\n"


def export(path, question, answer, where="", rows=(), minutes=0):
    found = [dict(zip(("service", "city", "price"), row, strict=True)) for row in rows]
    call = called(f"{TOOL}(sql_query=SELECT * FROM data WHERE {where})", json.dumps(found, ensure_ascii=False))
    entries = [said("customer", question), *([call] if where else []), said("ai", answer)]
    page = suvvy_page(*entries, identity=f"{minutes:024d}", bot="Лиза")
    path.write_text(f"<!DOCTYPE html><html><body>{page}</body></html>", "utf-8")
    return aged(path, minutes)


def price_list(path):
    rows = [("service", "city", "price"), *PRICES]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), "utf-8")
    return path


def downloads(folder):
    """Two different files have the table's columns, so none is taken for it by itself."""
    price_list(folder / "Услуги салона.csv")
    (folder / "конкуренты.csv").write_text("service,city,price\nСтрижка,Москва,1700\nМаникюр,Казань,2500\n", "utf-8")
    (folder / "промпт v3.txt").write_text(PROMPT, "utf-8")
    (folder / "список покупок.txt").write_text("хлеб\n", "utf-8")
    (folder / "билет.pdf").write_bytes(b"%PDF-1.4")
    (folder / "фото").mkdir()
    sorry = "К сожалению, ничего не нашла."
    dialogues = [
        ("Сколько стоит стрижка?", sorry, "service = 'стрижка'"),
        ("Здравствуйте, сколько стоит маникюр?", sorry, "service = 'маникюр'"),
        ("Сколько стоит массаж?", sorry, "service = 'массаж'"),
        ("Сколько стоит Стрижка у вас?", "Стрижка стоит 1500 рублей.", "service = 'Стрижка'", PRICES[:1]),
        ("Сколько стоит укладка?", "Уточните у мастера."),
    ]
    for number, dialogue in enumerate(dialogues, 1):
        export(folder / f"dialogue_export ({number}).html", *dialogue, minutes=number * 10)
    return folder


def shown(ui, text):
    """Whether the screen has the text, however it is wrapped."""
    panes = [ui.pane(each.id) for each in ui.app.screen.query("Pane") if each.id and each.display and each.size]
    return any("".join(text.replace("`", "").split()) in "".join(each.split()) for each in (ui.text, *panes))


async def see(ui, key, /, **parameters):
    text = worded(key, **parameters)
    await ui.until(lambda: shown(ui, text))


async def paste(ui, text):
    before = ui.text
    ui.app.post_message(events.Paste(text))
    await ui.until(lambda: ui.text != before)


async def pick(ui, key, /, **parameters):
    """Go down a list to the line with this phrase, and choose it."""
    text = worded(key, **parameters)[:60]
    for _ in range(30):
        if any(text in row for row in ui.text.split("\n") if "▌" in row):
            await ui.press("enter")
            return
        await ui.press("down")
    raise AssertionError(f"no choice {text!r}:\n{ui.text}")
