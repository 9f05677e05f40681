import pytest

from tracetui.analysis.sql_text import is_write
from tracetui.tables.sql.same_query import same_query


@pytest.mark.parametrize(
    ("a", "b", "is_same"),
    [
        ("select * from data where a='x' and b>1", 'SELECT *\nFROM "data" WHERE (1 < `b`) AND a = "x";', True),
        ("SELECT a FROM t WHERE a IN (1, 2) OR b = 1", "SELECT a FROM t WHERE b = 1 OR a IN (2, 1)", True),
        ("SELECT a FROM t ORDER BY a ASC", "SELECT a FROM t ORDER BY a", True),
        ("SELECT * FORM t x y", "select *  form t x y;", True),
        ("SELECT a FROM t ORDER BY a DESC", "SELECT a FROM t ORDER BY a", False),
        ("SELECT a FROM t WHERE a = 'x'", "SELECT a FROM t WHERE a = 'X'", False),
        ('SELECT a FROM t WHERE "a" = "x"', 'SELECT a FROM t WHERE "a" = "X"', False),
        ("SELECT a FROM t WHERE a = 1", "SELECT a FROM t WHERE a = '1'", False),
        ("SELECT a FROM t WHERE a AND (b OR c)", "SELECT a FROM t WHERE a AND b OR c", False),
        ("UPDATE t SET a = b", "UPDATE t SET b = a", False),
    ],
)
def test_same_query(a, b, is_same):
    assert same_query(a, b) == is_same


@pytest.mark.parametrize(
    ("sql", "changes"),
    [
        ('update "my data" set a = 1', True),
        ("-- note\nINSERT INTO t VALUES (1)", True),
        ("WITH a AS (SELECT 1) DELETE FROM t", True),
        ("SELECT 1; DROP TABLE t", True),
        ("SELECT replace(a, '; delete from t', '') FROM t", False),
        ("SELECT update_date FROM t", False),
    ],
)
def test_is_write(sql, changes):
    assert is_write(sql) == changes
