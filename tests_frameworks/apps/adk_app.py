import asyncio

import scripted_model
import shop
from google.adk.agents import Agent
from google.adk.apps import App
from google.adk.code_executors import UnsafeLocalCodeExecutor
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools import AgentTool, google_search
from google.genai import types


class Scripted(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        theirs = [content.parts for content in llm_request.contents if content.role == "user"]
        said = [parts[0].text for parts in theirs if parts[0].text and not parts[0].text.startswith("For context")]
        answers = [part.function_response for parts in theirs for part in parts if part.function_response]
        results = {answer.name: answer.response for answer in answers}
        reply = scripted_model.reply(llm_request.config.system_instruction, said, results, llm_request.tools_dict)
        if isinstance(reply, str):
            part = types.Part(text=reply)
        else:
            arguments = {"request": reply[1]["input"]} if reply[0] == "ask_policy" else reply[1]
            part = types.Part.from_function_call(name=reply[0], args=arguments)
        yield LlmResponse(content=types.Content(role="model", parts=[part]))


def agent_with(*more_tools, include_plugins=True, **options):
    model = Scripted(model="gemini-2.5-flash")
    policy = Agent(name="ask_policy", model=model, instruction=shop.POLICY, tools=[shop.search_policy])
    expert = AgentTool(policy, include_plugins=include_plugins)
    tools = [shop.lookup_order, shop.check_eligibility, shop.issue_refund, expert, *more_tools]
    refunds = Agent(name="refunds", model=model, instruction=shop.REFUNDS, tools=tools, **options)
    return Agent(name="triage", model=model, instruction=shop.TRIAGE, sub_agents=[refunds])


def with_note(tool_response, **_):
    return {**tool_response, "note": "checked"} if isinstance(tool_response, dict) else None


triage = agent_with()
runs_code = agent_with(code_executor=UnsafeLocalCodeExecutor())
hosted = agent_with(google_search)
unusual = App(name="shop", root_agent=agent_with(include_plugins=False, after_tool_callback=with_note))


async def main():
    runner = InMemoryRunner(triage)
    session = await runner.session_service.create_session(app_name=runner.app_name, user_id="ann")
    for text in shop.TURNS:
        message = types.Content(role="user", parts=[types.Part(text=text)])
        async for _ in runner.run_async(user_id="ann", session_id=session.id, new_message=message):
            pass


if __name__ == "__main__":
    asyncio.run(main())
