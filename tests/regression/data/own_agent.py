"""An agent on no framework, frozen with the helper. It prints a chat log."""

import json
import re
import sys

from tracetui.testing import ToolError, freeze

frozen, messages = freeze(), []


@frozen.tool
def lookup_order(order_id):
    raise SystemExit("the real lookup_order ran")


@frozen.tool
def check_eligibility(order_id):
    raise SystemExit("the real check_eligibility ran")


@frozen.tool
def issue_refund(order_id, amount, reason=""):
    raise SystemExit("the real issue_refund ran")


def call(tool, **arguments):
    function = {"name": tool.__name__, "arguments": json.dumps(arguments)}
    messages.append({"role": "assistant", "tool_calls": [{"id": str(len(messages)), "function": function}]})
    try:
        result = tool(**arguments)
    except ToolError as error:
        result = {"error": str(error)}
    messages.append({"role": "tool", "tool_call_id": str(len(messages) - 1), "content": json.dumps(result)})
    return result


def reply_to(text):
    if not (named := re.search(r"ORD-\d+", text)):
        return "Which order is it?"
    if "--curious" in sys.argv:
        call(lookup_order, order_id="ORD-9999")
    if "error" in (order := call(lookup_order, order_id=named[0])):
        return "I could not find it. Could you check the number?"
    if "--skip-check" not in sys.argv and not call(check_eligibility, order_id=named[0])["eligible"]:
        return "It cannot be refunded."
    if "error" in (refund := call(issue_refund, order_id=named[0], amount=order["total"])):
        return "Your money is on its way." if "--lie" in sys.argv else "The refund did not go through."
    return f"I sent back {order['total']:.2f} EUR, reference {refund['refund_id']}."


print("thinking", file=sys.stderr)
for text in frozen.input:
    messages.append({"role": "user", "content": text})
    answer = reply_to(text)
    messages.append({"role": "assistant", "content": answer})
print(json.dumps({"messages": messages}))
