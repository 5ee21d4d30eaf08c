"""An MCP server that passes each call on to notes.sh, and its question on to the client."""

import json
import sys
from subprocess import PIPE, STDOUT, Popen
from typing import Any

Json = dict[str, Any]
TOOLS: dict[str, tuple[str, str, list[str]]] = {
    "create_note": ("Create a note.", "add", ["name", "text"]),
    "read_note": ("Read a note.", "show", ["name"]),
    "delete_note": ("Delete a note.", "delete", ["name"]),
}


def send(**message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def approved(question: str) -> bool:
    form = {"type": "object", "properties": {}}
    params = {"message": question, "requestedSchema": form}
    send(id="ask", method="elicitation/create", params=params)
    reply = next(m for m in map(json.loads, sys.stdin) if m.get("id") == "ask")
    return bool(reply.get("result", {}).get("action") == "accept")


def call(name: str, arguments: Json, can_ask: bool) -> Json:
    _, verb, fields = TOOLS[name]
    command = ["sh", "notes.sh", verb, *(arguments[field] for field in fields)]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, text=True) as program:
        assert program.stdin and program.stdout
        text = program.stdout.readline()
        if verb == "delete" and text.endswith("[y/N]\n"):
            program.stdin.write("y\n" if can_ask and approved(text) else "n\n")
            text = ""
        program.stdin.close()
        text += program.stdout.read()
    failed = program.returncode != 0
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def describe(name: str) -> Json:
    description, _, fields = TOOLS[name]
    properties = {field: {"type": "string"} for field in fields}
    schema = {"type": "object", "properties": properties, "required": fields}
    return {"name": name, "description": description, "inputSchema": schema}


can_ask: bool = False
for request in map(json.loads, sys.stdin):
    method, params = request.get("method"), request.get("params", {})
    if method == "initialize":
        can_ask = "elicitation" in params["capabilities"]
        info = {"name": "notes", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
        send(id=request["id"], result={**hello, "serverInfo": info})
    elif method == "tools/list":
        send(id=request["id"], result={"tools": [describe(name) for name in TOOLS]})
    elif method == "tools/call":
        result = call(params["name"], params["arguments"], can_ask)
        send(id=request["id"], result=result)
    elif "id" in request:
        send(id=request["id"], error={"code": -32601, "message": "unknown method"})
