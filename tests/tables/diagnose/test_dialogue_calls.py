import os
import pickle
import subprocess
import sys

import pytest

from tests.support import call
from tests.tables.support import INVOICES, TOOL, check, rules, table, where, words
from tracetui.analysis.sql_text import sql_of
from tracetui.model import ColumnSettings, Config, Dialogue, Message, TableSettings, ToolCall
from tracetui.tables.bench import bench_for_call, describe_call, try_query
from tracetui.tables.dialogue_findings import diagnose_tables, docs

FILE = 'file = "price.csv"\n'
LOWER_CASE = where("number = '664fv'")


def column(name, *lines):
    return "\n".join((f"[tables.{TOOL}.columns.{name}]", *lines, ""))


@pytest.fixture
def folder(tmp_path):
    table(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "nothing",
    [
        [["number"]],
        {"ok": True, "rowCount": 0},
        "Нет совпадений",
        [],
        "[]",
        "",
        {"rows": []},
        {"columns": ["number"], "data": []},
        "No records found",
        "<rows/>",
        "<result>No rows</result>",
        {"message": "No rows found"},
        {"status": "ok", "data": None},
        "()",
    ],
)
def test_an_empty_result_is_explained_however_it_is_written(folder, nothing):
    [found] = check(folder, LOWER_CASE, nothing, FILE)
    assert (found["rule"], found["severity"], found["tool"]) == ("sql-case", "error", TOOL)
    assert "Assumed off for `number`: partial and ignore_case" in words(found)


@pytest.mark.parametrize(
    "result",
    [
        [{"amount": "920", "number": "664FV"}],
        {"columns": ["number", "amount"], "rows": [["664FV", 920.0]]},
        "[('664FV', 920)]",
        "| number | amount |\n|---|---|\n| 664FV | 920 |",
        "<rows><row><number>664FV</number><amount>920</amount></row></rows>",
        "Invoice 664FV is for 920. No more rows.",
        [["number", "amount"], ["664FV", 920]],
        {"number": ["664FV"], "amount": [920]},
        [{"json": {"row_number": 4, "number": "664FV", "amount": 920}}],
        {"warnings": [], "table": [["664FV", 920]], "count": 1},
        {"ok": True, "rowCount": 1},
        {"success": True, "error": "none", "rows": [{"number": "664FV", "amount": 920}]},
        "No 664XX was found, but 664FV is for 920 and 627FV for 7010.",
        "<table><tr><th>number</th><th>amount</th></tr><tr><td>664FV</td><td>920</td></tr></table>",
    ],
)
def test_a_result_that_agrees_with_the_replay_is_quiet(folder, result):
    assert check(folder, "SELECT number, amount FROM data WHERE number = '664FV'", result, FILE) == []


@pytest.mark.parametrize(("tool", "reason"), [(TOOL, "matched by name"), ("lookup", "the only table")])
def test_without_config_the_table_is_found_and_named(folder, tool, reason):
    table(folder, "name,phone\nAnn,1\n", "staff.csv")
    [found] = check(folder, LOWER_CASE, [], tool=tool)
    assert f"price.csv ({reason}" in words(found)


def test_two_tables_with_the_same_columns_are_not_guessed_between(folder):
    table(folder, INVOICES, "archive.csv")
    [found] = check(folder, LOWER_CASE, [], tool="lookup")
    assert (found["rule"], found["severity"]) == ("sql-empty", "note")
    assert "choose the table of lookup" in found["advice"]


def test_an_edited_table_is_read_again(folder):
    assert rules(check(folder, LOWER_CASE, [])) == ["sql-case"]
    os.utime(table(folder, INVOICES.replace("664FV", "XXXXX")), ns=(1, 1))
    assert rules(check(folder, LOWER_CASE, [])) == ["sql-absent"]


def test_a_missing_table_is_named(tmp_path):
    findings = check(tmp_path, LOWER_CASE, [], FILE)
    assert rules(findings) == ["table-unreadable", "sql-empty"]
    assert "price.csv cannot be read: no such file" in findings[0]["message"]


@pytest.mark.parametrize(
    ("said", "origin"),
    [
        ("Счёт 6664FV?", "The customer typed '6664FV'"),
        ("Счёт 664fv?", "The agent introduced the typo"),
        ("Мой последний счёт", "the customer did not type"),
    ],
)
def test_a_typo_is_traced_to_its_author(folder, said, origin):
    [found] = check(folder, where("number = '6664FV'"), [], said=said)
    assert origin in found["message"]


def test_an_empty_filter_on_an_always_string_column_is_the_cause_whatever_sqlite_finds(folder):
    [found] = check(folder, where("amount > 0"), [], FILE + column("amount", "always_string = true"))
    assert found["rule"] == "sql-text-number"
    assert "always_string («Всегда строка») off for `amount`. The query then returns 5 rows" in found["advice"]


def test_grouped_digits_are_text_only_if_the_record_says_so(tmp_path):
    table(tmp_path, 'number,seats\na,"9,471"\nb,"27,000"\n')
    sql = "SELECT number FROM data ORDER BY seats DESC LIMIT 1"
    assert check(tmp_path, sql, [{"number": "b"}]) == []
    assert rules(check(tmp_path, sql, [{"number": "a"}])) == ["sql-text-number"]


@pytest.mark.parametrize(
    ("sql", "setting"),
    [
        (LOWER_CASE, column("number", "ignore_case = true")),
        (where("amount > 0"), column("amount", "always_string = false")),
    ],
)
def test_an_old_failure_is_fixed_by_the_current_settings(folder, sql, setting):
    [found] = check(folder, sql, [], FILE + setting)
    assert (found["rule"], found["severity"]) == ("sql-fixed", "note")
    assert "fixed by the current settings" in found["message"]


def test_a_disagreement_names_what_would_explain_it(folder):
    [stale] = check(folder, where("number = '664FV'"), [])
    assert (stale["rule"], stale["severity"]) == ("sql-mismatch", "warning")
    assert "cached copy of a Google sheet" in words(stale)
    [lenient] = check(folder, LOWER_CASE, [{"number": "664FV"}])
    assert (lenient["rule"], lenient["severity"]) == ("sql-mismatch", "note")
    assert "ignore_case" in lenient["message"]


def test_another_dialect_is_no_fault_if_the_platform_ran_it(folder):
    assert check(folder, where("city ILIKE 'madrid'"), [{"number": "701FV"}]) == []


def test_a_join_that_the_platform_ran_is_not_called_broken(folder):
    [found] = check(folder, "SELECT * FROM data JOIN clients USING (client)", [], FILE)
    assert (found["rule"], found["severity"]) == ("sql-mismatch", "note")


def test_hidden_renamed_and_misnamed_columns(folder):
    config = (
        FILE + column("note", "hidden = true") + column("total", 'header = "amount"') + column("town", "partial = true")
    )
    hidden, stray = check(folder, "SELECT note FROM data", "Error: no such column: note", config)
    assert "hidden from the agent" in hidden["message"]
    assert (stray["rule"], "`town`" in stray["message"]) == ("table-settings", True)
    assert check(folder, where("amount = 80"), "Error: no such column", config)[0]["repair"] == where("total = 80")


@pytest.mark.parametrize(
    "error",
    [
        "Execution failed on sql 'SELECT cost FROM data': no such column: cost",
        "Unknown column 'cost' in 'field list'",
        'column "cost" does not exist',
        {"message": "Error: no such column: cost"},
        "<result>Error: no such column: cost</result>",
    ],
)
def test_a_complaint_of_the_database_is_a_failure_however_it_is_wrapped(tmp_path, error):
    [found] = check(tmp_path, "SELECT cost FROM data", error)
    assert (found["rule"], found["column"]) == ("sql-unknown-column", "cost")


def test_a_query_on_the_schema_or_on_a_named_table_is_replayed(folder):
    assert check(folder, "SELECT name FROM sqlite_master", [{"name": "data"}], FILE) == []
    [found] = check(folder, "SELECT number FROM invoices WHERE city = 'madrid'", [], FILE)
    assert found["repair"] == "SELECT number FROM invoices WHERE city = 'Madrid'"
    [misnamed] = check(folder, "SELECT number FROM invoices", "Error: no such table: invoices", FILE)
    assert misnamed["repair"] == "SELECT number FROM data"


def test_a_write_is_shown_and_not_run(folder):
    findings = check(
        folder, where("amount = 80"), [{"number": "1590FV"}], before=[call(TOOL, {"q": "DELETE FROM data"}, "ok")]
    )
    assert [(found["rule"], found["severity"]) for found in findings] == [("sql-write", "note")]


def test_without_the_table_the_trace_is_the_witness(tmp_path):
    earlier = call(TOOL, {"sql_query": "SELECT * FROM data"}, [{"number": "664FV"}])
    [found] = check(tmp_path, LOWER_CASE, [], before=[earlier])
    assert (found["rule"], found["value"], found["repair"]) == ("sql-case", "664FV", None)
    assert "Unverified" in words(found)
    [broken] = check(tmp_path, "SELECT * FORM data", 'Error: near "FORM": syntax error')
    assert "`FORM` should be `FROM`" in broken["message"]
    assert check(tmp_path, "SELECT TOP 1 * FROM orders", [{"id": 1}]) == []


def noticed(folder, sql, notice, **columns):
    step = ToolCall(id="2", name=TOOL, arguments={"sql_query": sql}, result=[], rewritten_sql=notice)
    return step, Config(tables={TOOL: TableSettings(file=folder / "price.csv", columns=columns)})


def test_settings_come_from_the_notice_then_the_config_or_are_assumed(folder):
    step, config = noticed(
        folder,
        where("number = '999XY' AND city = 'x'"),
        where("LOWER(number) LIKE '%999xy%' AND city = 'x'"),
        number=ColumnSettings(always_string=True),
    )
    replay = pickle.loads(pickle.dumps(describe_call(step, config)))
    assert (replay.sql, replay.row_count) == (step.rewritten_sql, 0)
    assert [(s.is_on, s.origin) for s in replay.settings] == [
        *[(True, "notice"), (True, "notice"), (True, "config")],
        *[(False, "notice"), (False, "notice"), (False, "assumed")],
    ]
    bench = bench_for_call(step, config)
    assert pickle.loads(pickle.dumps(try_query(bench.settings, LOWER_CASE))).rows == (("664FV",),)


def test_a_setting_switched_on_since_the_notice_fixes_the_failure(folder):
    sql = where("city = 'москва'")
    step, config = noticed(folder, sql, where("LOWER(city) = 'москва'"), city=ColumnSettings(partial=True))
    assert [found.rule for found in diagnose_tables(Dialogue(format="test", steps=(step,)), config)] == ["sql-fixed"]


def test_a_call_inside_a_sub_agent_has_its_step_and_cure(folder):
    step, config = noticed(folder, LOWER_CASE, "")
    outer = ToolCall(id="1", name="ask", arguments={}, steps=(Message(id="m", role="user", text="664fv"), step))
    [found] = diagnose_tables(Dialogue(format="test", steps=(outer,)), config)
    assert (found.step, str(found.cure)) == ("2", "ignore_case on `number`")
    assert found.rule in {doc.name for doc in docs()}


@pytest.mark.parametrize(
    ("arguments", "is_sql"),
    [
        ({"query": "select name from users where id = 1"}, True),
        ({"input": {"statement": 'SELECT a FROM "my table";'}}, True),
        ({"q": "WITH a AS (SELECT 1) SELECT * FROM a"}, True),
        ({"sql_query": "SELCT * FORM data"}, True),
        ({"query": "SELECT name FROM owners o, pets AS p WHERE city = 'York'"}, True),
        ({"query": "SELECT name FROM owners NATURAL JOIN pets"}, True),
        ({"query": "SELECT name FROM owners o RIGHT OUTER JOIN pets p USING (k)"}, True),
        ({"query": "SELECT id FROM owners EXCEPT SELECT owner_id FROM pets p"}, True),
        ({"query": "SELECT o.name, p.name FROM owners o, pets p"}, True),
        ({"query": "SELECT (SELECT MAX(a) FROM t) - (SELECT MIN(a) FROM t)"}, True),
        ({"query": "select a seat from the list"}, False),
        ({"query": "select colours from red, green, blue"}, False),
        ({"query": "select seats from row five right now"}, False),
        ({"text": "Update my address"}, False),
        ({"text": "Delete from my cart"}, False),
    ],
)
def test_sql_is_told_from_prose(arguments, is_sql):
    assert (sql_of(ToolCall(id="1", name="t", arguments=arguments)) is not None) == is_sql


def test_a_dialogue_without_sql_does_not_load_the_parser():
    code = (
        "import sys; from tracetui.model import *; from tracetui.tables.dialogue_findings import diagnose_tables;"
        "diagnose_tables(Dialogue(format='t', steps=(ToolCall(id='1', name='t', arguments={'a': 'b'}),)), Config());"
        "print('sqlglot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
