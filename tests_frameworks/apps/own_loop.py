"""For --run: an agent that must first connect to its MCP server."""

import asyncio
import os
import sys

from tracetui.testing import freeze


async def main(turns):
    from agents import Runner
    from agents.mcp import MCPServerStdio
    from app import refunds, triage

    async with MCPServerStdio(
        {"command": sys.executable, "args": ["-m", "mcp_shop"], "env": dict(os.environ)},
        client_session_timeout_seconds=100,
    ) as server:
        agent, history = triage.clone(handoffs=[refunds.clone(tools=refunds.tools[2:], mcp_servers=[server])]), []
        for text in turns:
            result = await Runner.run(agent, [*history, {"role": "user", "content": text}])
            agent, history = result.last_agent, result.to_input_list()


asyncio.run(main(freeze().input))
