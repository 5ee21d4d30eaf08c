// The conformance suite imports fs.globSync, which came with Node 22, and calls it in no scenario.
// Given to node as --import, this file lets the suite load on Node 20.
import { register } from "node:module";

const fs = `data:text/javascript,
  export * from "node:fs";
  export { default } from "node:fs";
  export function globSync() { throw new Error("this command needs Node 22"); }`;

const hooks = `export function resolve(name, context, next) {
  const isForSuite = name === "fs" && context.parentURL?.includes("/@modelcontextprotocol/conformance/");
  return next(isForSuite ? ${JSON.stringify(fs)} : name, context);
}`;

register(`data:text/javascript,${encodeURIComponent(hooks)}`);
