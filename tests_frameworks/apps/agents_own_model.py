"""A model that reports nothing, as it is and streamed, and one that leaves the work to a model that does report."""

import asyncio

import app
import shop
from agents import Model, ModelTracing, Runner
from agents.testing import ModelStep, ScriptedModel


async def _unreported(call):
    given = (call.system_instructions, call.input, call.model_settings, call.tools, None, call.handoffs)
    return await app.model.get_response(*given, ModelTracing.DISABLED)


class Routing(Model):
    async def get_response(self, *args, **kwargs):
        return await app.model.get_response(*args, **kwargs)

    def stream_response(self, *args, **kwargs):
        raise NotImplementedError


triage = app.triage
triage.model = app.refunds.model = ScriptedModel([ModelStep.respond(_unreported)] * 20)
app.policy.model = Routing()


async def _talk():
    first = await Runner.run(triage, shop.TURNS[0])
    second = Runner.run_streamed(first.last_agent, [*first.to_input_list(), {"role": "user", "content": shop.TURNS[1]}])
    async for _ in second.stream_events():
        pass


if __name__ == "__main__":
    asyncio.run(_talk())
