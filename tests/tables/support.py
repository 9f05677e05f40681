"""A small table and a small database, and the ways of asking about a query on them."""

import sqlite3
from contextlib import closing

from tests.support import call, chat, records, user

INVOICES = """\
number,client,city,date,amount,unit price,note
590FV,Кузнецов Дмитрий,"Москва, РФ",12.01.2024,750,5,
627FV,Петров Антон,"Минск, Беларусь",15.02.2024,7010,14,urgent
664FV,Королёва Нина,"Казань, РФ",18.03.2024,920,9,
701FV,José Muñoz,Madrid,02.04.2023,12550,120,gift\u00a0wrap
1590FV,Петров Антон,"Казань, РФ",30.04.2024,80,7,
"""
TOOL = "get_price_table"


def table(folder, text=INVOICES, name="price.csv"):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def where(condition):
    return f"SELECT number FROM data WHERE {condition}"


def query(path, sql, *options):
    [record] = records("query", path, sql, *options)
    return record


def check(folder, sql, result, config="", said="Hello", tool=TOOL, before=()):
    """The table findings of a dialogue in which the query got that result."""
    if config:
        (folder / "tracetui.toml").write_text(f"[tables.{tool}]\n{config}\n", "utf-8")
    chat(folder / "chat.json", user(said), *before, call(tool, {"sql_query": sql}, result, "last"))
    return [found for found in records("check", folder) if found["rule"].startswith(("sql-", "table-"))]


def rules(findings):
    return [found["rule"] for found in findings]


def words(found):
    return " ".join([found["message"], *found["evidence"], found["advice"]])


SHOP = """
CREATE TABLE cities (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE clients (
    id INTEGER PRIMARY KEY, name TEXT, city_id INT REFERENCES cities, invited_by INT REFERENCES clients(id), is_vip TEXT
);
CREATE TABLE orders (id INTEGER PRIMARY KEY, client_id INT REFERENCES clients(id), total INT, placed TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, title TEXT, price INT);
CREATE TABLE lines (
    id INTEGER PRIMARY KEY, order_id INT REFERENCES orders(id), product_id INT REFERENCES products(id), quantity INT
);
CREATE TABLE refunds (id INTEGER PRIMARY KEY, client_id INT REFERENCES clients(id), amount INT);
INSERT INTO cities VALUES (1, 'Oslo'), (2, 'Казань'), (3, 'Lima');
INSERT INTO clients VALUES (1, 'Ann', 1, NULL, 'T'), (2, 'Bob', 2, 1, 'F'), (3, 'Eve', 1, 1, 'F'),
    (4, 'Kim', 3, 2, 'F');
INSERT INTO orders VALUES (1, 2, 100, '2025-03-01'), (2, 1, 40, '2025-03-20'), (3, 1, 5, '2024-04-02'),
    (4, 3, 7, '2024-05-09');
INSERT INTO products VALUES (1, 'Lamp', 30), (2, 'Desk', 70), (3, 'Pen', 5), (4, 'Rug', NULL), (5, 'Ink', 5);
INSERT INTO lines VALUES (1, 1, 1, 1), (2, 1, 2, 1), (3, 2, 1, 1), (4, 2, 3, 2), (5, 3, 3, 1), (6, 4, 3, 1);
INSERT INTO refunds VALUES (1, 1, 3), (2, 1, 4), (3, 2, 9);
"""


def database(folder, script=SHOP, name="shop.sqlite"):
    with closing(sqlite3.connect(folder / name)) as db:
        db.executescript(script)
    return folder / name


def alarms(findings):
    return rules(found for found in findings if found["severity"] != "note")


def repaired(path, sql, *options):
    """The main finding, and the rows of its repair."""
    found = query(path, sql, *options)["findings"][0]
    return found, sorted(query(path, found["repair"], *options)["rows"], key=str) if found["repair"] else None


def workbook(path, sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path
