"""Faults of queries on a database of several tables."""

import pytest

from tests.tables.support import SHOP, alarms, check, database, query, repaired, rules, words

ORDERS = "FROM clients c JOIN orders o ON o.client_id = c.id"
LINES = f"{ORDERS} JOIN lines l ON l.order_id = o.id"
GOODS = f"{LINES} JOIN products p ON p.id = l.product_id"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return database(tmp_path_factory.mktemp("shop"))


FAULTS = [
    (f"WITH x AS (SELECT total, quantity {LINES}) SELECT SUM(total) FROM x", "fan-out", "made from 4", [[152]]),
    (f"SELECT AVG(t) FROM (SELECT total AS t {LINES}) x", "fan-out", "made from 4", [[38]]),
    (f"SELECT city_id, COUNT(c.id) {ORDERS} WHERE city_id = 1 GROUP BY 1", "fan-out", "made from 2", [[1, 2]]),
    (
        "SELECT price FROM products WHERE id = (SELECT product_id FROM lines WHERE order_id = 1)",
        "first-row",
        "2 rows",
        [[30], [70]],
    ),
    (f"SELECT AVG(total) {LINES} WHERE name = 'Ann'", "fan-out", "3 rows, made from 2", [[22.5]]),
    ("SELECT client_id FROM orders GROUP BY client_id, id HAVING COUNT(*) > 1", "aggregate", "never be more", [[1]]),
    ("SELECT name FROM client WHERE client.id = 2", "unknown-table", "means `clients`", [["Bob"]]),
    ("SELECT title FROM goods WHERE price = 70", "unknown-table", "6 tables", [["Desk"]]),
    ("SELECT x FROM weather", "unknown-table", "no table `weather`", None),
    (f"SELECT c.client_name {ORDERS} WHERE total = 7", "unknown-column", "`clients.name`", [["Eve"]]),
    (
        "SELECT name FROM clients c JOIN orders o ON o.buyer = c.id WHERE total = 7",
        "unknown-column",
        "client_id",
        [["Eve"]],
    ),
    (f"SELECT c.total {ORDERS} WHERE name = 'Eve'", "other-table", "is in `orders`", [[7]]),
    ("SELECT title FROM orders WHERE id = 3", "other-table", "lines.product_id = products.id", [["Pen"]]),
    (f"SELECT id, name {ORDERS} WHERE total = 7", "ambiguous-column", "2 tables", [[3, "Eve"]]),
    ("SELECT client_id FROM orders WHERE COUNT(*) > 1", "aggregate", "in WHERE", [[1]]),
    ("SELECT id FROM orders WHERE total = MAX(total)", "aggregate", "in WHERE", [[1]]),
    ("SELECT MAX(COUNT(*)) FROM orders GROUP BY client_id", "aggregate", "inside another", [[2]]),
    ("SELECT client_id FROM orders ORDER BY COUNT(*) DESC LIMIT 1", "aggregate", "no GROUP BY", [[1]]),
    ("SELECT total FROM clients c JOIN orders o ON o.id = c.id WHERE name = 'Bob'", "join-key", "4 of the 4", [[100]]),
    ("SELECT title FROM orders o JOIN products p ON p.id = o.id WHERE total = 7", "join-key", "lines", [["Pen"]]),
    (
        "SELECT name FROM clients WHERE id IN (SELECT id FROM orders WHERE total = 7)",
        "join-key",
        "orders.id",
        [["Eve"]],
    ),
    ("SELECT total FROM clients, orders WHERE name = 'Eve'", "join-missing", "4 rows, against 1", [[7]]),
    (
        f"SELECT name {ORDERS} JOIN refunds r ON r.client_id = c.id AND r.amount > 50",
        "join-empty",
        "any of 4 rows",
        [["Ann"], ["Ann"], ["Bob"], ["Eve"]],
    ),
    (f"SELECT SUM(total) {LINES} WHERE name = 'Ann'", "fan-out", "3 rows, made from 2", [[45]]),
    (
        f"SELECT SUM(total), SUM(amount) {ORDERS} JOIN refunds r ON r.client_id = c.id GROUP BY c.id",
        "fan-out",
        "`refunds`",
        [[100, 9], [45, 7]],
    ),
    (
        f"SELECT COUNT(o.id), COUNT(r.id) {ORDERS} JOIN refunds r ON r.client_id = c.id GROUP BY c.id",
        "fan-out",
        "`refunds`",
        [[1, 1], [2, 2]],
    ),
    (f"SELECT DISTINCT name {GOODS} WHERE title != 'Lamp'", "many-side", "2 of the 3", [["Eve"], ["Kim"]]),
    (
        "SELECT id FROM orders WHERE client_id IN (SELECT client_id FROM cities WHERE name = 'Казань')",
        "outer-column",
        "4 of 4",
        [[1]],
    ),
    (
        "SELECT name FROM clients WHERE id NOT IN (SELECT invited_by FROM clients)",
        "not-in-null",
        "1 row",
        [["Eve"], ["Kim"]],
    ),
    ("SELECT price FROM products ORDER BY price LIMIT 1", "null-first", "1 row", [[5]]),
    ("SELECT SUM(is_vip = 'T') / COUNT(*) * 100 FROM clients", "integer-division", "should be 25", [[25]]),
    (
        "SELECT name, COUNT(*) FROM clients WHERE city_id = 1 GROUP BY city_id",
        "bare-column",
        "1 group",
        [["Ann", 1], ["Eve", 1]],
    ),
    (f"SELECT total {ORDERS} WHERE is_vip = 1", "absent", "'T'", [[40], [5]]),
    (f"SELECT total {ORDERS} WHERE is_vip = TRUE", "absent", "'T'", [[40], [5]]),
    ("SELECT name FROM clients WHERE city_id = 'lima'", "wrong-column", "`cities.name`", [["Kim"]]),
    (
        f"SELECT total {ORDERS} JOIN cities t ON t.id = city_id WHERE t.name LIKE '%казань%'",
        "case",
        "'Казань'",
        [[100]],
    ),
    (f"WITH a AS (SELECT name AS who, total {ORDERS}) SELECT total FROM A WHERE who = 'eve'", "case", "'Eve'", [[7]]),
    (f"SELECT x.total FROM (SELECT * {ORDERS}) x WHERE x.placed = '09.05.2024'", "date-format", "2024-05-09", [[7]]),
    ("SELECT total FROM clients c JOIN orders o ON o.id = c.id WHERE name = 'bob'", "join-key", "client_id", [[100]]),
    ("SELECT id FROM orders WHERE YEAR(placed) = 2024", "syntax", "dialect", [[3], [4]]),
    ("SELECT id FROM shop.orders WHERE EXTRACT(MONTH FROM placed) = 5", "syntax", "dialect", [[4]]),
    ("SELECT id FROM orders WHERE DATE_FORMAT(placed, '%Y-%m') = '2024-05'", "syntax", "MySQL", [[4]]),
    ("SELECT id FROM orders WHERE placed > DATE_SUB('2025-03-21', INTERVAL 7 DAY)", "syntax", "dialect", [[2]]),
    ("SELECT LEFT(name, 1) FROM public.clients WHERE name ILIKE 'k%'", "syntax", "PostgreSQL", [["K"]]),
]


@pytest.mark.parametrize(("sql", "rule", "fact", "rows"), FAULTS, ids=[rule for _, rule, _, _ in FAULTS])
def test_the_cause_is_named_with_its_evidence_and_the_repair_gives_the_right_rows(shop, sql, rule, fact, rows):
    found, given = repaired(shop, sql)
    assert (found["rule"], given) == (f"sql-{rule}", rows)
    assert fact in words(found)


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT name, SUM(total) {ORDERS} GROUP BY c.id",
        f"SELECT name, COUNT(c.id) {ORDERS} GROUP BY name",
        f"SELECT COUNT(c.id) {ORDERS} WHERE name = 'Ann'",
        f"SELECT SUM(price * quantity) {GOODS}",
        f"SELECT title {GOODS} WHERE title != 'Lamp'",
        f"SELECT total {ORDERS} WHERE name != 'Ann'",
        f"SELECT name, MAX(total) {ORDERS}",
        "SELECT name, total FROM clients, orders WHERE clients.id = client_id",
        "SELECT name, title FROM clients CROSS JOIN products",
        "SELECT a.name FROM clients a JOIN clients b ON a.invited_by = b.id",
        "SELECT total FROM orders JOIN refunds USING (client_id)",
        "SELECT name FROM clients WHERE name NOT IN (SELECT title FROM products)",
        "SELECT name FROM clients c WHERE EXISTS (SELECT 1 FROM orders WHERE client_id = c.id)",
        "SELECT total / 10 * 10, total / 60, total % 60 FROM orders",
        "SELECT title FROM products ORDER BY price DESC LIMIT 1",
        "SELECT name FROM sqlite_master",
    ],
)
def test_a_right_query_is_left_alone(shop, sql):
    record = query(shop, sql)
    assert record["rows"]
    assert alarms(record["findings"]) == []


@pytest.mark.parametrize("mark", ["", "null"])
def test_a_text_that_stands_for_null_is_found(tmp_path, mark):
    path = database(tmp_path, f"CREATE TABLE t (id, note); INSERT INTO t VALUES (1, 'a'), (2, '{mark}')")
    assert repaired(path, "SELECT id FROM t WHERE note IS NULL")[1] == [[2]]


def test_keys_that_agree_by_chance_are_no_join(shop):
    """Both tables have the ids 1 to 3."""
    found, rows = repaired(shop, "SELECT amount FROM cities t JOIN refunds r ON r.id = t.id WHERE t.name = 'Oslo'")
    assert (found["rule"], rows) == ("sql-join-key", [[3], [4]])


def test_a_wrong_order_is_a_wrong_answer(tmp_path):
    path = database(tmp_path, "CREATE TABLE t (name, price TEXT); INSERT INTO t VALUES ('a', '100'), ('b', '9')")
    assert alarms(query(path, "SELECT name FROM t ORDER BY price")["findings"]) == ["sql-text-number"]


def test_an_inflated_sum_that_only_ranks_is_found(tmp_path):
    path = database(tmp_path, f"{SHOP} UPDATE orders SET total = 50 WHERE id = 4;")
    [found] = query(path, f"SELECT name {LINES} GROUP BY name ORDER BY SUM(total)")["findings"]
    assert query(path, found["repair"])["rows"] == [["Ann"], ["Eve"], ["Bob"]]


def test_a_count_of_a_clients_id_may_count_the_orders(shop):
    assert query(shop, f"SELECT name, COUNT(c.id) {ORDERS} GROUP BY name")["findings"] == []


def test_two_columns_of_one_name_agree_with_a_record_of_objects(tmp_path):
    database(tmp_path)
    sql = "SELECT c.name, t.name FROM clients c JOIN cities t ON t.id = city_id WHERE c.id = 1"
    assert check(tmp_path, sql, [{"name": "Oslo"}], tool="run_sql") == []
    assert rules(check(tmp_path, sql, [{"name": "Lima"}], tool="run_sql")) == ["sql-mismatch"]


def test_a_tie_is_a_note(shop):
    [found] = query(shop, "SELECT title FROM products WHERE price > 0 ORDER BY price LIMIT 1")["findings"]
    assert (found["rule"], found["severity"]) == ("sql-tie", "note")


def test_every_fault_of_a_query_is_named_and_they_share_one_repair(shop):
    sql = "SELECT amount FROM client JOIN refund ON refund.id = client.id WHERE name = 'bob'"
    findings = query(shop, sql)["findings"]
    assert rules(findings) == ["sql-unknown-table", "sql-unknown-table", "sql-join-key", "sql-case"]
    [repair] = {found["repair"] for found in findings}
    assert query(shop, repair)["rows"] == [[9]]


@pytest.mark.parametrize(
    "join", ["a JOIN b USING (k)", "a NATURAL JOIN b", "a, b WHERE a.k = b.k AND x > 1", "a JOIN b WHERE a.k = b.k"]
)
def test_an_empty_join_is_repaired_however_it_is_written(tmp_path, join):
    script = "CREATE TABLE a AS SELECT 1 k, 5 x; CREATE TABLE b AS SELECT 2 k, 6 y"
    found, rows = repaired(database(tmp_path, script), f"SELECT x, y FROM {join}")
    assert (found["rule"], rows) == ("sql-join-empty", [[5, None]])
