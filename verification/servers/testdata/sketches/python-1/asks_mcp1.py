"""A notes server on mcp 1.x, whose delete_note asks by elicitation if ASKS is set.

It serves HTTP on the loopback port that it is given.
"""

import os
import sys

from mcp.server.fastmcp import Context, FastMCP
from mcp.server.session import ServerSession
from pydantic import BaseModel

app = FastMCP("notes", host="127.0.0.1", port=int(sys.argv[1]), log_level="CRITICAL")
notes: dict[str, str] = {}


class Approval(BaseModel):
    approve: bool


@app.tool()
def add_note(name: str, text: str) -> str:
    notes[name] = text
    return "Saved"


@app.tool()
def get_note(name: str) -> str:
    return notes.get(name, "No such note")


@app.tool()
async def delete_note(ctx: Context[ServerSession, None], name: str, reason: str) -> str:
    if os.environ.get("ASKS"):
        answer = await ctx.elicit(f"Run delete_note on {name}, as it is {reason}?", Approval)
        if answer.action != "accept" or not answer.data.approve:
            return "Kept"
    notes.pop(name, None)
    return "Deleted"


app.run("streamable-http")
