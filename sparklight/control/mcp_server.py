"""Serves the tools through the Model Context Protocol's own SDK, on standard input and output."""

import base64
import json
from functools import partial
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from sparklight.build import VERSION
from sparklight.control.mcp_tools import READING_OPS, Tools, schemas

_INSTRUCTIONS = (
    "Plays a deterministic game, which is paused between calls. Start with open_game, or with hello if one is open: "
    "both list its keys. Look with screenshot, scene and get, and act with step. Take a snapshot before a risky move, "
    "and restore it to try again. Then assert what should hold, and export all that you did as a scenario, which "
    "run_scenarios replays as a test."
)


def serve(tools: Tools) -> None:
    """Returns when the client closes its end."""
    anyio.run(_serve, tools)


async def _serve(tools: Tools) -> None:
    one_at_a_time = anyio.CapacityLimiter(1)  # A world is for one thread, and calls must keep their order.

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(name, schema) for name, schema in schemas().items()])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        call = partial(tools.call, params.name, params.arguments or {})
        reply, pictures = await anyio.to_thread.run_sync(call, limiter=one_at_a_time)
        content: list[types.ContentBlock] = [types.TextContent(type="text", text=json.dumps(reply))]
        for picture in pictures:
            content.append(
                types.ImageContent(type="image", data=base64.b64encode(picture).decode(), mime_type="image/png")
            )
        return types.CallToolResult(content=content, is_error=not reply["ok"])

    server = Server(
        "sparklight", version=VERSION, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


def _tool(name: str, schema: dict[str, Any]) -> types.Tool:
    fields = {key: value for key, value in schema.items() if key not in ("title", "description")}
    hints = types.ToolAnnotations(read_only_hint=name in READING_OPS, open_world_hint=False)
    return types.Tool(name=name, description=schema.get("description"), input_schema=fields, annotations=hints)
