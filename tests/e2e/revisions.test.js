// Every method in every revision over both transports, with streams, cancellation and tracing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { logOf } from "./support/callers.js";
import { withPeer } from "./support/peers.js";
import { runProgram, temporaryFolder, withServer } from "./support/program.js";
import { cutPassport, passport } from "./support/samples.js";
import { http, mcpRequest, VERSION } from "./support/wire.js";

const photo = { image_base64: passport.base64, mode: "mrz" };
const store = async (peer) => JSON.parse((await peer.call("scan_document", photo)).content[1].text).scan_id;
const uriOf = (id) => `idlens://scans/${id}`;
const traceId = "4bf92f3577b34da6a3ce929d0e0e4736";
const traceparent = `00-${traceId}-00f067aa0ba902b7-01`;

for (const transport of ["http", "stdio"]) {
  for (const revision of [VERSION, "2025-11-25", "2025-06-18", "2025-03-26"]) {
    test(`${revision} over ${transport}: each method's reply fits the revision`, () =>
      withPeer({ transport, revision }, async (peer) => {
        const isModern = revision === VERSION;
        const isStructured = revision !== "2025-03-26";
        assert.equal(peer.greeting.protocolVersion, isModern ? undefined : revision);
        assert.equal(
          peer.greeting.capabilities.resources.subscribe,
          isModern || transport === "stdio" || undefined,
        );
        assert.equal((await peer.ask("ping")).error?.code, isModern ? -32601 : undefined);
        assert.equal((await peer.ask("logging/setLevel", { level: "info" })).error.code, -32601);

        const list = (await peer.ask("tools/list")).result;
        assert.deepEqual(["resultType" in list, "ttlMs" in list], [isModern, isModern]);
        assert.equal("outputSchema" in list.tools[0], isStructured);
        const scan_id = await store(peer);
        assert.equal("structuredContent" in (await peer.call("get_scan", { scan_id })), isStructured);

        const [page] = (await peer.ask("resources/list")).result.resources;
        const manual = (await peer.ask("resources/read", { uri: page.uri })).result;
        assert.ok(manual.contents[0].text.startsWith(`# ${page.title}\n`));
        const [template] = (await peer.ask("resources/templates/list")).result.resourceTemplates;
        const uri = template.uriTemplate.replace("{scan_id}", scan_id);
        const scan = (await peer.ask("resources/read", { uri })).result;
        assert.deepEqual(JSON.parse(scan.contents[0].text).mrz.lines, passport.mrz);
        if (isModern)
          assert.deepEqual(
            [manual.cacheScope, manual.ttlMs, scan.cacheScope],
            ["public", 86_400_000, "private"],
          );
        for (const unknown of [uriOf("0".repeat(32)), "idlens://docs/../mcp", "other://thing"]) {
          const { error } = await peer.ask("resources/read", { uri: unknown });
          assert.deepEqual([error.code, error.data], [isModern ? -32602 : -32002, { uri: unknown }]);
        }

        for (const {
          name,
          arguments: [argument],
        } of (await peer.ask("prompts/list")).result.prompts) {
          const { result } = await peer.ask("prompts/get", {
            name,
            arguments: { [argument.name]: "my-value" },
          });
          assert.match(result.messages[0].content.text, /my-value/);
          assert.equal((await peer.ask("prompts/get", { name })).error.code, -32602);
        }
        const complete = async (ref, name, value) =>
          (await peer.ask("completion/complete", { ref, argument: { name, value } })).result?.completion
            .values;
        assert.deepEqual(await complete({ type: "ref/prompt", name: "explain_error" }, "error_code", "dam"), [
          "damaged_image",
        ]);
        assert.deepEqual(
          await complete({ type: "ref/resource", uri: "idlens://docs/{page}" }, "page", "mc"),
          ["mcp"],
        );
        assert.deepEqual(
          await complete({ type: "ref/resource", uri: template.uriTemplate }, "scan_id", ""),
          [],
        );
        assert.equal(await complete({ type: "ref/prompt", name: "other" }, "a", ""), undefined);

        const _meta = { progressToken: 0 };
        const { id } = await peer.ask("tools/call", { name: "scan_document", arguments: photo, _meta });
        const stream = peer.heard.slice(-4).map((message) => message.id ?? message.params.progress);
        assert.deepEqual(stream, [0, 1, 2, id]);
      }));
  }

  test(`over ${transport}, a subscriber hears of a delete by another process, and of the server's end`, () =>
    withPeer({ transport }, async (peer) => {
      const [deleted, kept] = [await store(peer), await store(peer)];
      const resourceSubscriptions = [deleted, kept, "unknown"].map(uriOf);
      const { id, reply } = peer.start("subscriptions/listen", {
        notifications: { resourceSubscriptions, toolsListChanged: true },
      });
      const _meta = { "io.modelcontextprotocol/subscriptionId": id };
      assert.deepEqual((await peer.notification("subscriptions/acknowledged")).params, {
        notifications: { resourceSubscriptions: [deleted, kept].map(uriOf).sort() },
        _meta,
      });
      await withPeer({ transport: "stdio", home: peer.home }, (other) =>
        other.call("delete_scan", { scan_id: deleted }),
      );
      assert.deepEqual((await peer.notification("resources/updated")).params, { uri: uriOf(deleted), _meta });
      assert.equal(await peer.stop(), 0);
      assert.equal((await reply).result.resultType, "complete");
      if (transport === "stdio") assert.equal(peer.heard.at(-1).params.requestId, id);
    }));

  test(`over ${transport}, a cancelled call stores nothing and gets no answer, and its trace is logged`, () =>
    withPeer({ transport, capabilities: { elicitation: { url: {} } } }, async (peer) => {
      // This retry waits for a photo, so it cannot finish before it is cancelled.
      const params = { name: "scan_document", arguments: { image_base64: cutPassport.base64, mode: "mrz" } };
      const { requestState } = (await peer.ask("tools/call", params)).result;
      const inputResponses = { retake: { action: "accept" } };
      const { id, cancel } = peer.start("tools/call", {
        ...params,
        requestState,
        inputResponses,
        _meta: { traceparent },
      });
      await peer.ask("tools/list", { _meta: { traceparent: `00-${traceId}-forged log line!-01` } });
      await peer.call("check_balance");
      cancel();
      while (!peer.log().includes(traceId)) await peer.ask("tools/list");
      assert.equal((await peer.call("check_balance")).structuredContent.scans.total, 0);
      await peer.stop();
      const traced = logOf({ output: peer.log }).filter((line) => line.trace_id === traceId);
      assert.deepEqual(
        traced.map((line) => [line.rpc_method, line.outcome, line.parent_id]),
        [["tools/call", "cancelled", "00f067aa0ba902b7"]],
      );
      assert.ok(!peer.heard.some((message) => message.id === id));
    }));
}

test("a legacy subscriber on stdio hears of a delete, until it unsubscribes", () =>
  withPeer({ transport: "stdio", revision: "2025-06-18" }, async (peer) => {
    const ids = [await store(peer), await store(peer)];
    for (const id of ids) await peer.ask("resources/subscribe", { uri: uriOf(id) });
    await peer.ask("resources/unsubscribe", { uri: uriOf(ids[0]) });
    for (const scan_id of ids) await peer.call("delete_scan", { scan_id });
    assert.deepEqual((await peer.notification("resources/updated")).params, { uri: uriOf(ids[1]) });
  }));

test("several stdio processes start together on a new store, and each sees the others' scans", async () => {
  const options = { transport: "stdio", home: temporaryFolder() };
  const ids = await Promise.all(Array.from({ length: 4 }, () => withPeer(options, store)));
  await withPeer(options, async (peer) => {
    const { scans } = (await peer.call("list_scans")).structuredContent;
    assert.deepEqual(scans.map(({ id }) => id).sort(), ids.sort());
    assert.equal((await peer.call("check_balance")).structuredContent.scans.total, 4);
  });
});

test("stdio answers bad lines, goes on, and finishes its work when its input ends", () => {
  const { message } = mcpRequest("tools/call", { name: "scan_document", arguments: photo });
  const bare = '{"jsonrpc":"2.0","id":2,"method":"tools/list"}';
  const input = ["not json", "", " ".repeat(37 * 2 ** 20), `${bare}\r`, JSON.stringify(message)].join("\n");
  const { status, stdout } = runProgram(["stdio"], { input });
  const replies = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    replies.map(({ error }) => error?.code),
    [-32700, -32600, -32602, undefined],
  );
  assert.deepEqual([status, replies[3].result.structuredContent.mrz.lines], [0, passport.mrz]);
});

test("legacy HTTP has no session, batches in 2025-03-26 alone, and errors with status 200", () =>
  withServer({}, async (server) => {
    const post = (body, revision) =>
      http(server.url, {
        headers: { "Content-Type": "application/json", "MCP-Protocol-Version": revision },
        body: JSON.stringify(body),
      });
    const request = (method, id, params) => ({ jsonrpc: "2.0", id, method, params });
    const greeted = await post(request("initialize", 1, { protocolVersion: "1999-01-01", capabilities: {} }));
    assert.deepEqual(
      [greeted.json.result.protocolVersion, greeted.headers["mcp-session-id"]],
      ["2025-11-25", undefined],
    );

    const batch = [request("ping", 1), request("notifications/initialized"), request("dance", 2), 7];
    assert.deepEqual(
      (await post(batch)).json.map(({ id, error }) => [id, error?.code]),
      [
        [1, undefined],
        [2, -32601],
        [undefined, -32600],
      ],
    );
    assert.equal((await post([batch[1]])).status, 202);
    assert.equal((await post(batch, "2025-06-18")).json.error.code, -32600);
    assert.equal((await post(batch[2], "2025-11-25")).status, 200);
  }));
