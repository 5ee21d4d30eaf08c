"""A help desk of 15 tools on FastMCP 4, as a small team might write one. The operator approves whatever cannot be undone.

It speaks over stdio, and keeps its records in the SQLite file that HELPDESK_DB names. Mail only goes to a table.
"""

import os
import secrets
import sqlite3
from typing import Literal

from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult

Row = dict[str, str]
Outcome = str | InputRequiredResult

TABLES = {
    "tickets": "subject, body, status",
    "customers": "name, notes",
    "articles": "title, body",
    "outbox": "recipient, subject, body",
}
APPROVAL_FORM = {"type": "object", "properties": {"approve": {"type": "boolean"}}, "required": ["approve"]}
FIRST_STATELESS_VERSION = "2026-07-28"
READ_ONLY = {"readOnlyHint": True}

app = FastMCP("helpdesk")
db = sqlite3.connect(os.environ["HELPDESK_DB"], isolation_level=None, check_same_thread=False)
db.row_factory = sqlite3.Row
open_questions: dict[str, str] = {}  # by the token that the client has to bring back


def insert(table: str, *values: str) -> Row:
    key = secrets.token_hex(6)
    db.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(values)})", (key, *values))
    return {"id": key}


def select(query: str, *values: str) -> list[Row]:
    return [dict(row) for row in db.execute(query, values)]


def find(table: str, key: str) -> Row:
    rows = select(f"SELECT * FROM {table} WHERE id = ?", key)
    if not rows:
        raise ToolError(f"Not found in {table}: {key}")
    return rows[0]


async def ask_operator(ctx: Context, question: str) -> InputRequiredResult | None:
    """Return None after a yes. A stateless client first gets the question as a result, and then calls again."""
    client = ctx.session.client_capabilities
    if client is None or client.elicitation is None:
        raise ToolError("Refused: this needs approval, and the client cannot be asked.")
    answer: object
    if ctx.session.protocol_version < FIRST_STATELESS_VERSION:
        answer = await ctx.session.elicit_form(question, APPROVAL_FORM, ctx.request_id)
    elif open_questions.pop(ctx.request_state or "", None) == question:
        answer = (ctx.input_responses or {}).get("approval")
    else:
        token = secrets.token_urlsafe()
        open_questions[token] = question
        request = ElicitRequest(params=ElicitRequestFormParams(message=question, requested_schema=APPROVAL_FORM))
        return InputRequiredResult(input_requests={"approval": request}, request_state=token)
    if isinstance(answer, ElicitResult) and answer.action == "accept" and answer.content == {"approve": True}:
        return None
    raise ToolError("Refused: the operator did not approve this.")


async def delete(ctx: Context, table: str, key: str) -> Outcome:
    find(table, key)
    if pending := await ask_operator(ctx, f"Delete {key} from {table} for good?"):
        return pending
    db.execute(f"DELETE FROM {table} WHERE id = ?", (key,))
    return "Deleted."


@app.tool()
def create_ticket(subject: str, body: str) -> Row:
    """Open a support ticket."""
    return insert("tickets", subject, body, "open")


@app.tool(annotations=READ_ONLY)
def get_ticket(ticket_id: str) -> Row:
    """Read a ticket."""
    return find("tickets", ticket_id)


@app.tool(annotations=READ_ONLY)
def list_tickets(status: Literal["open", "closed"] = "open") -> list[Row]:
    """List the id and subject of each ticket that has a status."""
    return select("SELECT id, subject FROM tickets WHERE status = ?", status)


@app.tool()
async def delete_ticket(ctx: Context, ticket_id: str) -> Outcome:
    """Delete a ticket for good."""
    return await delete(ctx, "tickets", ticket_id)


@app.tool()
def add_customer(name: str, notes: str) -> Row:
    """Add a customer."""
    return insert("customers", name, notes)


@app.tool(annotations=READ_ONLY)
def get_customer(customer_id: str) -> Row:
    """Read a customer's record."""
    return find("customers", customer_id)


@app.tool(annotations=READ_ONLY)
def list_customers() -> list[Row]:
    """List the id and name of each customer."""
    return select("SELECT id, name FROM customers")


@app.tool()
async def delete_customer(ctx: Context, customer_id: str) -> Outcome:
    """Delete a customer for good."""
    return await delete(ctx, "customers", customer_id)


@app.tool()
def create_article(title: str, body: str) -> Row:
    """Write an article for the team's knowledge base."""
    return insert("articles", title, body)


@app.tool(annotations=READ_ONLY)
def get_article(article_id: str) -> Row:
    """Read an article."""
    return find("articles", article_id)


@app.tool(annotations=READ_ONLY)
def search_articles(query: str) -> list[Row]:
    """Find the articles whose title or body holds a text."""
    return select("SELECT id, title FROM articles WHERE instr(title || ' ' || body, ?)", query)


@app.tool()
async def update_article(ctx: Context, article_id: str, body: str) -> Outcome:
    """Replace the body of an article."""
    find("articles", article_id)
    if pending := await ask_operator(ctx, f"Replace the body of article {article_id} with {body!r}?"):
        return pending
    db.execute("UPDATE articles SET body = ? WHERE id = ?", (body, article_id))
    return "Updated."


@app.tool()
async def delete_article(ctx: Context, article_id: str) -> Outcome:
    """Delete an article for good."""
    return await delete(ctx, "articles", article_id)


@app.tool()
async def send_email(ctx: Context, to: str, subject: str, body: str) -> Outcome:
    """Send an email."""
    if pending := await ask_operator(ctx, f"Send {subject!r} to {to}? It says: {body!r}"):
        return pending
    insert("outbox", to, subject, body)
    return "Sent."


@app.tool(annotations=READ_ONLY)
def list_sent_emails() -> list[Row]:
    """List the emails that were sent."""
    return select("SELECT * FROM outbox")


if __name__ == "__main__":
    for name, columns in TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} (id PRIMARY KEY, {columns})")
    app.run(show_banner=False, log_level="ERROR")
