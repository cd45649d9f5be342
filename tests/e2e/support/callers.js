// Callers with credentials: their keys, and their calls over REST and MCP.
import assert from "node:assert/strict";
import { runProgram } from "./program.js";
import { http, mcpRequest, send, toolRequest } from "./wire.js";

/** Runs `idlens keys ...` on the store of `place`, which has `home` and perhaps `env`. Gives what it prints. */
export function keys(place, ...args) {
  const { status, stdout, stderr } = runProgram(["keys", ...args], { home: place.home, env: place.env });
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

/** With no credential, the anonymous caller. */
export function callerOf(server, credential) {
  const bearer = { Authorization: credential && `Bearer ${credential}` };
  const rest = (method, path, { headers, body } = {}) =>
    http(server.url, { method, path, headers: { ...bearer, ...headers }, body });
  const signed = ({ headers, message }) => send(server, { headers: { ...headers, ...bearer }, message });
  return {
    bearer,
    rest,
    mcp: (...request) => signed(mcpRequest(...request)),
    tool: (name, args) => signed(toolRequest(name, args)),
    call: async (name, args) => (await signed(toolRequest(name, args))).json.result,
    scan: (image, query = "", headers = {}) =>
      rest("POST", `/v1/scans?mode=mrz&${query}`, {
        headers: { "Content-Type": "image/jpeg", ...headers },
        body: image.bytes,
      }),
  };
}

/** The lines of a server's log. */
export const logOf = (server) =>
  server
    .output()
    .split("\n")
    .filter((line) => line.startsWith('{"'))
    .map((line) => JSON.parse(line));

/** Opens subscriptions/listen. `next()` resolves to each message in turn, and to undefined at the end. */
export async function subscribe(server, caller, uris, _meta = {}) {
  const { headers, message } = mcpRequest("subscriptions/listen", {
    notifications: { resourceSubscriptions: uris },
    _meta,
  });
  const response = await fetch(server.url, {
    method: "POST",
    headers: Object.entries({ ...headers, ...caller.bearer }).filter(([, value]) => value),
    body: JSON.stringify(message),
  });
  async function* messages() {
    let unread = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const events = (unread + text).split("\n\n");
      unread = events.pop();
      yield* events.filter((each) => each.startsWith("data: ")).map((each) => JSON.parse(each.slice(6)));
    }
  }
  const stream = messages();
  return { next: async () => (await stream.next()).value, close: () => stream.return() };
}
