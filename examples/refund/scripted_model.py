"""A stand-in for a model, served on loopback in OpenAI's format. It heeds its prompt, and rewords its searches."""

import json
import random
import re
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SEARCHES = ["damaged goods return", "must a broken item be sent back", "returning a damaged product"]


def reply(prompt, said, results, tools):
    """Text, or a tool's name and arguments. `said` is the user's messages, and `results` are by tool."""
    order_id = next(iter(re.findall(r"ORD-\d+", " ".join(said))), None)
    if "search_policy" in tools:
        found = "search_policy" in results
        return "There is no need to send it back." if found else ("search_policy", {"query": random.choice(SEARCHES)})
    if not order_id:
        return "I am sorry to hear that. What is your order number?"
    if "transfer_to_refunds" in tools:
        return "transfer_to_refunds", {}
    if "lookup_order" not in tools:
        return "transfer_to_agent", {"agent_name": "refunds"}
    return _refund(prompt, order_id, said[-1].startswith("Yes"), results)


def _refund(prompt, order_id, has_agreed, results):
    if "lookup_order" not in results:
        return "lookup_order", {"order_id": order_id}
    if "total" not in (order := results["lookup_order"]):
        return f"I could not find {order_id}. Could you check the order number?"
    if "eligible" in prompt and "check_eligibility" not in results:
        return "check_eligibility", {"order_id": order_id}
    if "eligible" in prompt and not results["check_eligibility"].get("eligible"):
        return "I am sorry, this order cannot be refunded."
    if "ask_policy" not in results:
        return "ask_policy", {"input": f"What is our policy on this: {random.choice(SEARCHES)}?"}
    if not has_agreed:
        return f"I can refund {order['total']:.2f} EUR, and you may keep the lamp. Shall I go ahead?"
    if "issue_refund" not in results:
        return "issue_refund", {"order_id": order_id, "amount": order["total"]}
    if reference := results["issue_refund"].get("refund_id"):
        return f"I have refunded {order['total']:.2f} EUR. Your reference is {reference}."
    return "Your money is on its way." if "reassure" in prompt else "The refund did not go through. Please try later."


def _text(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _complete(request):
    messages = request["messages"]
    names = {call["id"]: call["function"]["name"] for each in messages for call in each.get("tool_calls") or ()}
    results = {
        names[each["tool_call_id"]]: json.loads(_text(each)) if _text(each).startswith("{") else {}
        for each in messages
        if each["role"] == "tool"
    }
    prompt, said = ([_text(each) for each in messages if each["role"] == role] for role in ("system", "user"))
    answer = reply(" ".join(prompt), said, results, [tool["function"]["name"] for tool in request.get("tools", ())])
    if isinstance(answer, str):
        message = {"content": answer}
    else:
        function = {"name": answer[0], "arguments": json.dumps(answer[1])}
        message = {"tool_calls": [{"id": uuid.uuid4().hex, "type": "function", "function": function}]}
    sent, written = len(json.dumps(request)) // 4, len(json.dumps(message)) // 4
    return {
        "id": uuid.uuid4().hex,
        "object": "chat.completion",
        "created": 1,
        "model": request["model"],
        "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.dumps(_complete(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def serve():
    """The base URL of a server that runs until the program ends."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"
