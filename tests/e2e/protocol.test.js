// Each rule of MCP 2026-07-28 over HTTP, by hand.
import assert from "node:assert/strict";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { startServer, temporaryFolder, withServer } from "./support/program.js";
import { cutPassport, passport } from "./support/samples.js";
import {
  CAPABILITIES_KEY,
  http,
  mcpRequest,
  send,
  toolRequest,
  VERSION,
  VERSION_KEY,
} from "./support/wire.js";

describe("protocol", () => {
  const root = temporaryFolder();
  let server;
  before(async () => {
    server = await startServer({ args: ["--image-root", root] });
  });
  after(() => server.stop());

  test("server/discover and tools/list are complete, cacheable and name the server", async () => {
    const discover = (await send(server, mcpRequest("server/discover"))).json.result;
    const list = (await send(server, mcpRequest("tools/list"))).json.result;
    assert.deepEqual(discover.supportedVersions, [VERSION]);
    assert.deepEqual(discover.capabilities, {
      tools: {},
      resources: { subscribe: true },
      prompts: {},
      completions: {},
    });
    assert.deepEqual(
      list.tools.map((tool) => tool.name),
      [
        "scan_document",
        "get_scan",
        "delete_scan",
        "check_balance",
        "search_docs",
        "parse_mrz",
        "create_upload",
      ],
    );
    for (const tool of list.tools)
      assert.deepEqual([tool.inputSchema.type, tool.outputSchema.type], ["object", "object"]);
    for (const result of [discover, list]) {
      assert.equal(result.resultType, "complete");
      assert.ok(Number.isInteger(result.ttlMs));
      assert.equal(result.cacheScope, "public");
      assert.equal(result._meta["io.modelcontextprotocol/serverInfo"].name, "idlens");
    }
  });

  /** A get_scan request after `change`. */
  const sendChanged = (change) => {
    const request = toolRequest("get_scan", { scan_id: "x" });
    change(request);
    return send(server, request);
  };
  const header = (name, value) => (request) => Object.assign(request.headers, { [name]: value });
  const envelope = (members) => (request) => Object.assign(request.message, members);
  const meta = (key, value) => (request) => Object.assign(request.message.params._meta, { [key]: value });
  const instead = (other) => (request) => Object.assign(request, other);
  const both = (first, second) => (request) => [first(request), second(request)];

  for (const [rule, change, status, code] of [
    ["a wrong jsonrpc", envelope({ jsonrpc: "1.0" }), 400, -32600],
    ["a method that is no string", envelope({ method: 7 }), 400, -32600],
    ["params that are a list", envelope({ params: [] }), 400, -32600],
    ["no _meta", envelope({ params: {} }), 400, -32602],
    ["no version in _meta", meta(VERSION_KEY, undefined), 400, -32602],
    ["no capabilities in _meta", meta(CAPABILITIES_KEY, undefined), 400, -32602],
    ["no version header", header("MCP-Protocol-Version", undefined), 400, -32020],
    ["an unequal version header", header("MCP-Protocol-Version", "2025-11-25"), 400, -32020],
    ["no Mcp-Method", header("Mcp-Method", undefined), 400, -32020],
    ["an Mcp-Method in another case", header("Mcp-Method", "TOOLS/CALL"), 400, -32020],
    ["no Mcp-Name", header("Mcp-Name", undefined), 400, -32020],
    ["an unequal Mcp-Name", header("Mcp-Name", "delete_scan"), 400, -32020],
    ["two Mcp-Names", header("Mcp-Name", ["get_scan", "delete_scan"]), 400, -32020],
    ["an Mcp-Name in broken base64", header("Mcp-Name", "=?base64?Z2V0X3NjYW4?="), 400, -32020],
    ["an unknown method", instead(mcpRequest("tools/dance")), 404, -32601],
    ["the removed ping", instead(mcpRequest("ping")), 404, -32601],
    ["the removed initialize", instead(mcpRequest("initialize")), 404, -32601],
    ["an unknown tool", instead(toolRequest("shred", {})), 200, -32602],
    ["arguments that are no object", instead(toolRequest("get_scan", "x")), 200, -32602],
    ["an unknown cursor", instead(mcpRequest("tools/list", { cursor: "x" })), 200, -32602],
  ]) {
    test(`${rule} is ${code}, with HTTP ${status}`, async () => {
      const reply = await sendChanged(change);
      assert.deepEqual([reply.status, reply.json.error.code, reply.json.id], [status, code, 1]);
    });
  }

  test("an unknown version lists the supported ones", async () => {
    const reply = await sendChanged(
      both(meta(VERSION_KEY, "1999-01-01"), header("MCP-Protocol-Version", "1999-01-01")),
    );
    assert.deepEqual([reply.status, reply.json.error.code], [400, -32022]);
    assert.deepEqual(reply.json.error.data, { supported: [VERSION], requested: "1999-01-01" });
  });

  for (const [rule, body, code] of [
    ["broken JSON", '{"id":1,"secret', -32700],
    ["an empty body", "", -32700],
    ["a batch", "[]", -32600],
    ["a null id", '{"jsonrpc":"2.0","id":null,"method":"tools/list"}', -32600],
    ["a fractional id", '{"jsonrpc":"2.0","id":1.5,"method":"tools/list"}', -32600],
  ]) {
    test(`${rule} is ${code}, with no id`, async () => {
      const reply = await http(server.url, { headers: mcpRequest("tools/list").headers, body });
      assert.deepEqual([reply.status, reply.json.error.code, "id" in reply.json], [400, code, false]);
      assert.doesNotMatch(reply.text, /secret/);
    });
  }

  for (const [rule, change] of [
    ["an Mcp-Name in base64", header("Mcp-Name", "=?base64?Z2V0X3NjYW4=?=")],
    ["white space around a header", header("Mcp-Name", "  get_scan  ")],
    ["a session id and an event id", both(header("Mcp-Session-Id", "s"), header("Last-Event-ID", "4"))],
    ["a charset", header("Content-Type", "Application/JSON; charset=utf-8")],
    ["a local Origin", header("Origin", "http://localhost:6274")],
    [
      "an offer of compression and a Range",
      both(header("Accept-Encoding", "br, gzip"), header("Range", "bytes=0-1")),
    ],
  ]) {
    test(`${rule} changes nothing`, async () => {
      const reply = await sendChanged(change);
      assert.deepEqual([reply.status, reply.json.result.resultType], [200, "complete"]);
      assert.equal(reply.headers["mcp-session-id"], undefined);
    });
  }

  test("an id is echoed as it came, and a notification gets an empty 202", async () => {
    for (const id of [0, -1, 2 ** 40, "", "é"])
      assert.equal((await sendChanged(envelope({ id }))).json.id, id);
    const reply = await sendChanged(envelope({ id: undefined, method: "notifications/cancelled" }));
    assert.deepEqual([reply.status, reply.text], [202, ""]);
  });

  const cutPhoto = { image_base64: cutPassport.base64 };
  const keep = { retake: { action: "accept", content: { choice: "keep" } } };
  const scan = async (params, { elicitation = {}, on = server } = {}) =>
    (
      await send(
        on,
        mcpRequest("tools/call", { name: "scan_document", arguments: cutPhoto, ...params }, { elicitation }),
      )
    ).json;

  test("a cut photo asks for input, of a client that can show a form", async () => {
    const { result } = await scan();
    assert.equal(result.resultType, "input_required");
    assert.equal(result.ttlMs, undefined);
    assert.equal(result.inputRequests.retake.method, "elicitation/create");
    assert.match(result.inputRequests.retake.params.message, /left/);
    assert.equal((await scan({}, { elicitation: null })).result.resultType, "complete");
  });

  test("requestState is refused when altered, or sent with other arguments or to another key", async () => {
    const { requestState } = (await scan()).result;
    const altered = (requestState[0] === "A" ? "B" : "A") + requestState.slice(1);
    for (const reply of [
      await scan({ requestState: altered, inputResponses: keep }),
      await scan({ requestState: 7, inputResponses: keep }),
      await scan({ requestState, inputResponses: keep, arguments: { image_base64: passport.base64 } }),
      await scan({ requestState, name: "get_scan", arguments: { scan_id: "x" } }),
      await withServer({}, (on) => scan({ requestState, inputResponses: keep }, { on })),
    ]) {
      assert.equal(reply.error.code, -32602);
      assert.match(reply.error.message, /requestState/);
    }
  });

  test("another process with the same key continues a retake", async () => {
    const { requestState } = (await scan()).result;
    const reply = await withServer({ home: server.home }, (on) =>
      scan({ requestState, inputResponses: keep }, { on }),
    );
    assert.deepEqual(reply.result.structuredContent.retake.sides, ["left"]);
  });

  test("a missing answer is asked for again, and a malformed one is an error", async () => {
    const { requestState } = (await scan()).result;
    for (const inputResponses of [
      undefined,
      { other: keep.retake },
      { retake: { action: "accept", content: {} } },
    ]) {
      assert.equal((await scan({ requestState, inputResponses })).result.resultType, "input_required");
    }
    for (const retake of [
      7,
      { action: "shrug" },
      { action: "accept", content: { choice: "maybe" } },
      { action: "accept", content: [] },
    ]) {
      assert.equal((await scan({ requestState, inputResponses: { retake } })).error.code, -32602);
    }
  });

  test("keep, after a second bad photo, keeps that photo and not the first", async () => {
    const params = { arguments: { image_path: "first.jpg" } };
    for (const name of ["first.jpg", "second.jpg"]) copyFileSync(cutPassport.path, join(root, name));
    const first = (await scan(params)).result;
    const retake = { action: "accept", content: { choice: "retake", image_path: "second.jpg" } };
    const second = (await scan({ ...params, requestState: first.requestState, inputResponses: { retake } }))
      .result;
    rmSync(join(root, "first.jpg"));
    const kept = (await scan({ ...params, requestState: second.requestState, inputResponses: keep })).result;
    assert.deepEqual(kept.structuredContent.retake.sides, ["left"]);
  });
});
