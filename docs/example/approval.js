// The approval step that droptest's report sketches for this SDK. It serves clients of both protocol eras.
import { acceptedContent, inputRequired } from "@modelcontextprotocol/server";

/**
 * The open questions, by ticket.
 * @type {Map<string, string>}
 */
const asked = new Map();

/**
 * Returns nothing after a yes to this very call, or a question for the client. Throws on all else.
 * @param {import("@modelcontextprotocol/server").ServerContext} ctx
 * @param {string} tool
 * @param {unknown} args
 * @returns {import("@modelcontextprotocol/server").InputRequiredResult | undefined}
 */
export function askFirst(ctx, tool, args) {
  const message = `Run ${tool} with ${JSON.stringify(args)}?`;
  const ticket = String(ctx.mcpReq.requestState());
  const answered = asked.get(ticket) === message;
  asked.delete(ticket); // a ticket is good once
  if (answered) {
    if (acceptedContent(ctx.mcpReq.inputResponses, "approval")?.approve === true) return undefined;
    throw new Error("Refused: the operator did not approve this.");
  }
  const requestState = crypto.randomUUID();
  asked.set(requestState, message);
  const approval = inputRequired.elicit({
    message,
    requestedSchema: { type: "object", properties: { approve: { type: "boolean" } }, required: ["approve"] },
  });
  return inputRequired({ inputRequests: { approval }, requestState });
}
