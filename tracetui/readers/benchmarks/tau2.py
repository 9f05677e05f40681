"""Results of tau2-bench: each simulation is a chat log, but the policy and the task are kept beside it."""

from collections.abc import Iterator

from tracetui.model import Dialogue, Value
from tracetui.readers.chat.log import read_log
from tracetui.readers.format import JsonFormat
from tracetui.readers.values import Record, fields_of, first_of, objects_in, text_of


def _recognises(record: Value) -> bool:
    return any(map(_is_simulation, objects_in(first_of(record, "simulations")))) or _is_simulation(record)


def _is_simulation(record: Value) -> bool:
    return isinstance(first_of(record, "messages"), list) and record.keys() >= {"task_id", "termination_reason"}


def _read(results: Record) -> Iterator[Dialogue]:
    tasks = {text_of(task, "id"): task for task in objects_in(results.get("tasks"))}
    environment, agent = (first_of(results.get("info"), part) for part in ("environment_info", "agent_info"))
    definitions = fields_of(first_of(environment, "tool_defs"))
    tools = [
        {"name": name, "description": text_of(tool, "doc"), "parameters": first_of(tool, "params")}
        for name, tool in definitions.items()
    ]
    for simulation in objects_in(results.get("simulations")) or [results]:
        task = tasks.get(text_of(simulation, "task_id"))
        policy = text_of(simulation, "policy") or text_of(environment, "policy")
        # An agent with no user to talk to finds the request in its prompt.
        ticket = text_of(task, "ticket") if "solo" in text_of(agent, "implementation") else ""
        log = {
            "model": text_of(agent, "llm"),
            "domain": text_of(environment, "domain_name"),
            **simulation,
            "messages": [
                each for item in simulation.get("messages") or () for each in first_of(item, "tool_messages") or [item]
            ],
            "system": "\n\n".join(filter(None, (policy, ticket))),
            "tools": tools,
            "info": {"task": task, "error": first_of(simulation.get("info"), "error")},
        }
        yield read_log(log, "tau-bench")


FORMAT = JsonFormat(recognises=_recognises, read=_read)
