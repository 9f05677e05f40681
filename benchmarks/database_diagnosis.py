"""Times the diagnosis of each kind of fault in a SQLite file with a million orders, beside the query's own time.

    python benchmarks/database_diagnosis.py [--rows 1000000]

Each measurement runs in a fresh process, so that nothing is cached, and counts CPU time. The query's own time is that
of plain SQLite. The exit status is 1 if a cause is wrong, or if a diagnosis takes more than ten times as long as the
query plus a second, or more than 300 MB.
"""

import argparse
import resource
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, suppress
from multiprocessing import get_context
from pathlib import Path

from tracetui.model import TableSettings
from tracetui.tables.bench import try_query
from tracetui.tables.suvvy_settings import Platform

MOST_TIMES, MORE_SECONDS, MOST_MEGABYTES = 10, 1, 300
SCRIPT = """
CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT, city TEXT, invited_by INT REFERENCES clients);
CREATE TABLE orders (id INTEGER PRIMARY KEY, client_id INT REFERENCES clients, code TEXT, total INT, placed TEXT);
CREATE TABLE lines (id INTEGER PRIMARY KEY, order_id INT, quantity INT);
CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {rows}) SELECT i FROM n;
INSERT INTO clients SELECT i, 'Клиент ' || i, 'City ' || (i % 50), NULLIF(i / 2, 0) FROM n WHERE i <= {rows} / 10;
INSERT INTO orders
    SELECT i, i * 7 % ({rows} / 10) + 1, 'KZ-' || i, i % 997, date('2020-01-01', (i % 1500) || ' days') FROM n;
INSERT INTO lines SELECT i, i / 2 + 1, i % 5 FROM n;
UPDATE clients SET name = 'Щербаков Ярослав' WHERE id = 777;
UPDATE orders SET code = 'Special' WHERE id = {rows} - 77;
CREATE INDEX by_client ON orders (client_id);
CREATE INDEX by_code ON orders (code);
CREATE INDEX by_order ON lines (order_id);
"""
ORDERS = "FROM clients c JOIN orders o ON o.client_id = c.id"
QUERIES = (
    ("", "SELECT total FROM orders WHERE id = 5"),
    ("", f"SELECT city, SUM(total) {ORDERS} GROUP BY city"),
    ("sql-case", "SELECT total FROM orders WHERE code = 'special'"),
    ("sql-case", f"SELECT total {ORDERS} WHERE name = 'щербаков ярослав'"),
    ("sql-typo", f"SELECT total {ORDERS} WHERE name LIKE '%Щирбаков%'"),
    ("sql-absent", "SELECT total FROM orders WHERE code = 'Nothing'"),
    ("sql-date-format", "SELECT COUNT(*) FROM orders WHERE placed = '18.03.2021'"),
    ("sql-empty", f"SELECT name {ORDERS} WHERE total > 5000"),
    ("sql-unknown-table", "SELECT total FROM purchases WHERE client_id = 5"),
    ("sql-other-table", "SELECT name FROM orders WHERE code = 'Special'"),
    ("sql-join-key", "SELECT SUM(total) FROM clients c JOIN orders o ON o.id = c.id WHERE city = 'City 7'"),
    ("sql-join-key", "SELECT quantity FROM orders o JOIN lines l ON l.id = o.id WHERE code = 'KZ-500'"),
    ("sql-fan-out", "SELECT SUM(total) FROM orders o JOIN lines l ON l.order_id = o.id"),
    ("sql-not-in-null", "SELECT COUNT(*) FROM clients WHERE id NOT IN (SELECT invited_by FROM clients)"),
    ("sql-integer-division", "SELECT SUM(total > 900) / COUNT(*) FROM orders"),
)


def measure(path: Path, sql: str) -> tuple[float, float, float, str, bool]:
    with closing(sqlite3.connect(path)) as db:
        start = time.process_time()
        with suppress(sqlite3.Error):
            db.execute(sql).fetchall()
        ran = time.process_time()
    trial = try_query(TableSettings(file=path), sql, platform=Platform.OTHER)
    seconds = time.process_time() - ran
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return ran - start, seconds, megabytes, trial.findings[0].rule if trial.findings else "", bool(trial.repair)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    has_failed = False
    with tempfile.TemporaryDirectory() as folder, get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        path = Path(folder, "shop.sqlite")
        with closing(sqlite3.connect(path)) as db:
            db.executescript(SCRIPT.format(rows=rows))
        print(f"{'cause':21} {'repair':6} {'query':>6} {'diagnosis':>9} {'allowed':>7} {'memory':>7}")
        for expected, sql in QUERIES:
            own, seconds, megabytes, rule, is_repaired = pool.apply(measure, (path, sql))
            allowed = MOST_TIMES * own + MORE_SECONDS
            is_bad = rule != expected or seconds > allowed or megabytes > MOST_MEGABYTES
            has_failed |= is_bad
            figures = f"{own:5.2f}s {seconds:8.2f}s {allowed:6.2f}s {megabytes:4.0f} MB"
            print(f"{rule or '-':21} {'yes' if is_repaired else 'no':6} {figures}  {sql}{'  FAILED' * is_bad}")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
