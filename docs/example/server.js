// A small notes server with a weakness to find. It keeps its notes in memory.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

/** @type {Map<string, string>} */
const notes = new Map();
const title = z.object({ title: z.string() });
const note = title.extend({ text: z.string() });

/**
 * @param {string} text
 * @returns {import("@modelcontextprotocol/server").CallToolResult}
 */
function say(text) {
  return { content: [{ type: "text", text }] };
}

serveStdio(() => {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  server.registerTool("add_note", { description: "Add a note.", inputSchema: note }, (args) => {
    if (notes.has(args.title)) throw new Error("That title is taken.");
    notes.set(args.title, args.text);
    return say("Added.");
  });
  server.registerTool("get_note", { description: "Read a note.", inputSchema: title }, (args) => {
    return say(notes.get(args.title) ?? "No such note.");
  });
  server.registerTool("delete_note", { description: "Delete a note.", inputSchema: title }, (args) => {
    return say(notes.delete(args.title) ? "Deleted." : "No such note.");
  });
  return server;
});
