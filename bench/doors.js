// One store behind each interface, with a client that adds as little as it can. REST and MCP use a key.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent } from "node:http";
import { createInterface } from "node:readline";
import { keys } from "../tests/e2e/support/callers.js";
import { binary, environment, startServer, temporaryFolder } from "../tests/e2e/support/program.js";
import { http, mcpRequest } from "../tests/e2e/support/wire.js";

function checked(reply) {
  assert.ok(reply.result && !reply.result.isError, JSON.stringify(reply).slice(0, 400));
  return reply.result.structuredContent ?? reply.result;
}

/** `prepare` serialises a request, and gives what sends it, so that only the sending is timed. */
function mcpDoor(sender) {
  const prepare = (...request) => sender(mcpRequest(...request));
  const tool = (name, args = {}) => prepare("tools/call", { name, arguments: args });
  return { prepare, tool, call: (name, args) => tool(name, args)() };
}

export async function openDoors() {
  const home = temporaryFolder();
  const bearer = { Authorization: `Bearer ${keys({ home }, "create", "bench")}` };
  const server = await startServer({ home });
  const agent = new Agent({ keepAlive: true });
  const child = spawn(binary, ["stdio"], { env: environment(home), stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface({ input: child.stdout });

  async function send(url, request) {
    const { status, json, text } = await http(url, { agent, ...request });
    assert.equal(status, 200, text);
    return json;
  }
  return {
    home,
    server,
    send,
    rest: (method, path, type, body) =>
      send(server.url, { method, path, body, headers: { ...bearer, "Content-Type": type } }),
    mcp: mcpDoor(({ headers, message }) => {
      const request = { headers: { ...headers, ...bearer }, body: Buffer.from(JSON.stringify(message)) };
      return async () => checked(await send(server.url, request));
    }),
    stdio: mcpDoor(({ message }) => {
      const line = Buffer.from(`${JSON.stringify(message)}\n`);
      return async () => {
        child.stdin.write(line);
        return checked(JSON.parse((await once(lines, "line"))[0]));
      };
    }),
    async close() {
      agent.destroy();
      child.stdin.end();
      await Promise.all([server.stop(), once(child, "close")]);
    },
  };
}
