// A notes server on the TypeScript SDK 2.x, whose delete_note asks by an input-required result if ASKS is set.
// It serves HTTP on the loopback port that it is given. With STATELESS_ONLY set, it refuses the handshake.
import { serve } from "@hono/node-server";
import { acceptedContent, createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";

const notes = new Map<string, string>();

function say(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

function build(): McpServer {
  const server = new McpServer({ name: "notes", version: "1" });
  server.registerTool("add_note", { inputSchema: z.object({ name: z.string(), text: z.string() }) }, (args) => {
    notes.set(args.name, args.text);
    return say("Saved");
  });
  server.registerTool("get_note", { inputSchema: z.object({ name: z.string() }) }, (args) =>
    say(notes.get(args.name) ?? "No such note"),
  );
  const removal = z.object({ name: z.string(), reason: z.string() });
  server.registerTool("delete_note", { inputSchema: removal }, (args, ctx) => {
    if (process.env.ASKS && ctx.mcpReq.requestState<string>() !== "asked") {
      const approval = inputRequired.elicit({
        message: `Run delete_note with ${JSON.stringify(args)}?`,
        requestedSchema: { type: "object", properties: { approve: { type: "boolean" } }, required: ["approve"] },
      });
      return inputRequired({ inputRequests: { approval }, requestState: "asked" });
    }
    if (process.env.ASKS && acceptedContent(ctx.mcpReq.inputResponses, "approval")?.approve !== true) {
      return say("Kept");
    }
    notes.delete(args.name);
    return say("Deleted");
  });
  return server;
}

const handler = createMcpHandler(build, process.env.STATELESS_ONLY ? { legacy: "reject" } : {});
serve({ fetch: (request) => handler.fetch(request), hostname: "127.0.0.1", port: Number(process.argv[2]) });
