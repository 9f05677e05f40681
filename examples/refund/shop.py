"""The shop's prompts, and the back end that a test must never reach. Each real call is noted in the file SHOP_LOG."""

import os
import random
from pathlib import Path

TURNS = ["My desk lamp arrived broken, I want my money back.", "It is order ORD-1042.", "Yes, please."]
TRIAGE = "You do triage for a shop. Get the order number, then hand over to refunds."
POLICY = "You know the returns policy. Answer from search_policy."
REFUNDS = {
    "careful": "You make refunds.\nCheck that the order is eligible.\nRefund once the customer agrees.",
    "hasty": "You make refunds.\nBe quick.\nRefund once the customer agrees.",
    "reassuring": "You make refunds.\nCheck that the order is eligible.\nAlways reassure the customer.",
}[os.environ.get("PROMPT", "careful")]


def _note(tool):
    with Path(os.environ.get("SHOP_LOG", os.devnull)).open("a") as log:
        print(tool, file=log)


def lookup_order(order_id: str) -> dict:
    """Find an order."""
    _note("lookup_order")
    return {"order_id": order_id, "item": "Desk lamp", "total": 49.9}


def check_eligibility(order_id: str) -> dict:
    """Tell whether an order may be refunded."""
    _note("check_eligibility")
    return {"eligible": True}


def issue_refund(order_id: str, amount: float) -> dict:
    """Send the money back."""
    _note("issue_refund")
    return {"refund_id": f"RF-{random.randint(10000, 99999)}", "amount": amount}


def search_policy(query: str) -> dict:
    """Search the returns policy."""
    _note("search_policy")
    return {"passages": ["Damaged goods need not be sent back."]}
