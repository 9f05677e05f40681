import pytest

from tracetui.analysis.failures import error_in, error_text
from tracetui.analysis.outcomes import holds_nothing


@pytest.mark.parametrize(
    "text",
    [
        "Error: user not found",
        "error - timeout",
        "[ERROR] no connection",
        "❌ Ошибка: таблица не найдена",
        "Ошибка выполнения запроса",
        "Не удалось отправить письмо",
        "Error executing tool search: 503",
        "Failed to send the message",
        "RuntimeError('try again')",
        "(sqlite3.OperationalError) no such table: data",
        'near "FORM": syntax error',
        "no such column: price",
        "Binder Error: Referenced column not found",
        "ERROR 1064 (42000): check the manual",
        "sqlite3.OperationalError: no such column",
        'Traceback (most recent call last):\n  File "a.py"',
        "An error occurred while running the tool. Please try again.",
        "The function `book` failed and returned no result.",
        "MCP error -32602: bad arguments",
        "502 Bad Gateway",
        "HTTP/1.1 429 Too Many Requests",
        "404 Client Error: Not Found for url: /orders/7",
        "Unknown city\n\nFix the errors and try again.",
    ],
)
def test_a_failure_in_words_is_its_own_error(text):
    assert error_in(text) == text


@pytest.mark.parametrize(
    "result",
    [
        {"error": "no stock"},
        {"error": {"code": 409, "message": "no stock"}},
        {"error": True, "message": "no stock"},
        {"errors": [{"message": "no stock"}], "data": None},
        {"status": "error", "error_message": "no stock"},
        {"status": "FAILED", "reason": "no stock"},
        {"success": False, "message": "no stock"},
        {"result": {"error": "no stock"}},
        {"statusCode": 409, "message": "no stock"},
        {"isError": True, "content": [{"type": "text", "text": "no stock"}]},
        [{"error": "no stock"}],
        "<error>no stock</error>",
        '<?xml version="1.0"?><reply><code>4</code><error><message>no stock</message></error></reply>',
    ],
)
def test_a_structured_failure_gives_its_message(result):
    assert error_in(result) == "no stock"


@pytest.mark.parametrize(
    "result",
    [
        None,
        "",
        [],
        {"error": None, "rows": []},
        {"error": "", "errors": []},
        {"error": "none"},
        {"success": True, "error": "none", "rows": [{"city": "Oslo"}]},
        {"error": "Нет", "rows": []},
        {"error": {"code": 0, "message": ""}},
        {"estimate": 4, "error": 0.2},
        {"payment": "P-1", "status": "failed"},
        [{"id": 1, "error": "disk full"}],
        "Error: none",
        "Errors: 0",
        "No error was found in the invoice.",
        "Error handling is described in chapter 4.",
        "Error code E21 means that the drain is blocked.",
        "Ошибка E21 означает засор слива.",
        "Ошибок нет",
        "Не удалось найти товары",
        "Failed payments: 3",
        "404 Not Found means that the page is gone.",
        "500 bad apples",
        {"status_code": 200},
        {"url": "/health", "status_code": 503},
        "<reply><error/><rows>1</rows></reply>",
        "<reply><error></error></reply>",
    ],
)
def test_other_results_raise_no_alarm(result):
    assert error_in(result) == ""


def test_the_words_of_a_flagged_failure():
    assert error_text("no such city") == "no such city"
    assert error_text(None) == ""


def test_xml_with_only_a_wrapper_holds_nothing():
    assert all(map(holds_nothing, ["<results/>", '<?xml version="1.0"?>\n<response><rows></rows></response>']))
    assert not any(map(holds_nothing, ["<available/>", '<result id="7"/>', "<result>7</result>"]))
