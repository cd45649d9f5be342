// API keys: who is let in, what each caller can reach, and how much.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { callerOf, keys, subscribe } from "./support/callers.js";
import { withPeer } from "./support/peers.js";
import { runProgram, startServer, temporaryFolder, withServer } from "./support/program.js";
import { cutPassport, passport, samplesFolder } from "./support/samples.js";
import { http } from "./support/wire.js";

const statusOf = async (reply) => (await reply).status;
const put = (url, headers) => http(new URL(url), { method: "PUT", headers, body: passport.bytes });

test("the first key closes a running server, and revoking the last does not open it", async () => {
  const home = temporaryFolder();
  const assertClosed = async (server, credential) => {
    const stranger = callerOf(server, credential);
    const paths = ["/v1/scans", "/v1/scans/1", "/v1/usage", "/v1/uploads/1", "/metrics"];
    const replies = [stranger.scan(passport), stranger.mcp("tools/list")];
    for (const { status, headers, json } of await Promise.all([
      ...replies,
      ...paths.map((path) => stranger.rest("GET", path)),
    ])) {
      assert.deepEqual([status, json.error.code], [401, "unauthorized"]);
      assert.match(headers["www-authenticate"], /^Bearer /);
    }
    assert.equal(await statusOf(stranger.rest("GET", "/readyz")), 200);
  };
  await withServer({ home }, async (server) => {
    const { scan_id } = (await callerOf(server, "any key will do").scan(passport)).json;
    assert.equal(await statusOf(callerOf(server).rest("GET", "/v1/scans")), 403);
    const key = keys(server, "create", "shop");
    await assertClosed(server);
    await assertClosed(server, `${key}0`);
    assert.equal(await statusOf(callerOf(server, key).rest("GET", `/v1/scans/${scan_id}`)), 404);
    const headers = { "X-Doc-Cheap-Api-Key": key };
    assert.equal(await statusOf(callerOf(server, "loses").rest("GET", "/v1/usage", { headers })), 200);
    keys(server, "revoke", "shop");
    await assertClosed(server, key);
    await assertClosed(server);
  });
  await withServer({ home }, (server) => assertClosed(server));
});

test("with no key it serves this machine alone, and will not be put on a network", async () => {
  for (const args of [
    ["--host", "0.0.0.0"],
    ["--public-url", "https://idlens.example"],
  ]) {
    const { status, stderr } = runProgram(["serve", "--port", "0", ...args]);
    assert.equal(status, 1);
    assert.match(stderr, /idlens keys create/);
  }
  await withServer({}, async (server) => {
    const from = (headers) => statusOf(callerOf(server).rest("GET", "/v1/usage", { headers }));
    assert.equal(await from({ "X-Forwarded-For": "127.0.0.1" }), 200);
    for (const name of ["X-Forwarded-For", "X-Real-IP", "Forwarded", "Host"])
      assert.equal(await from({ [name]: "203.0.113.9" }), 403);
    // Some proxies add a line of their own after the client's.
    for (const name of ["X-Forwarded-For", "X-Real-IP", "Forwarded"])
      assert.equal(await from({ [name]: ["127.0.0.1", "203.0.113.9"] }), 403);
  });
});

test("behind a proxy, links and the allowed Origin follow --public-url", () => {
  const home = temporaryFolder();
  const key = keys({ home }, "create", "shop");
  return withServer({ home, args: ["--public-url", "https://IDlens.example:443/"] }, async (server) => {
    const shop = callerOf(server, key);
    const { capture_url } = (await shop.call("create_upload")).structuredContent;
    assert.match(capture_url, /^https:\/\/idlens\.example\/capture\//);
    const from = (Origin) =>
      statusOf(shop.rest("GET", "/v1/usage", { headers: { Origin, Host: "upstream" } }));
    assert.deepEqual([await from("https://idlens.example"), await from("https://other.example")], [200, 403]);
  });
});

describe("callers on one server", () => {
  let server;
  let alice;
  let bob;
  const newCaller = (...args) => callerOf(server, keys(server, "create", ...args));
  before(async () => {
    server = await startServer();
    [alice, bob] = [newCaller("alice"), newCaller("bob")];
  });
  after(() => server?.stop());

  test("another caller's scan is as unknown as one that never was, through every interface", async () => {
    const headers = { "Idempotency-Key": "shared" };
    const { scan_id } = (await alice.scan(passport, "", headers)).json;
    const answersTo = async (id) => {
      const uri = `idlens://scans/${id}`;
      const { error } = (await bob.mcp("resources/read", { uri })).json;
      const listening = await subscribe(server, bob, [uri]);
      const answers = [
        (await bob.rest("GET", `/v1/scans/${id}`)).json.error.message,
        (await bob.rest("DELETE", `/v1/scans/${id}`)).json.error.message,
        await bob.call("get_scan", { scan_id: id }),
        await bob.call("delete_scan", { scan_id: id }),
        [error.code, error.message],
        (await listening.next()).params.notifications,
      ];
      await listening.close();
      return answers;
    };
    assert.deepEqual(await answersTo(scan_id), await answersTo("0".repeat(32)));
    assert.deepEqual((await bob.rest("GET", "/v1/scans")).json.scans, []);
    assert.deepEqual((await bob.call("list_scans")).structuredContent.scans, []);
    assert.equal((await bob.call("check_balance")).structuredContent.scans.total, 0);
    assert.notEqual((await bob.scan(passport, "", headers)).json.scan_id, scan_id);
    await withPeer({ transport: "stdio", home: server.home }, async (local) => {
      assert.equal((await local.call("get_scan", { scan_id })).isError, true);
      assert.deepEqual((await local.call("list_scans")).structuredContent.scans, []);
    });
    assert.equal((await alice.call("list_scans")).structuredContent.scans[0].id, scan_id);
  });

  test("upload_url takes one file with no key, and allows nothing else", async () => {
    const { upload_id, upload_url, capture_url } = (await alice.call("create_upload")).structuredContent;
    const bare = new URL(`/v1/uploads/${upload_id}`, server.url);
    assert.equal(await statusOf(put(bare)), 401);
    assert.equal(await statusOf(put(`${bare}.${"0".repeat(32)}`)), 401);
    for (const url of [bare, upload_url]) assert.equal(await statusOf(put(url, bob.bearer)), 404);
    for (const method of ["GET", "DELETE"]) {
      assert.equal(await statusOf(http(new URL(upload_url), { method })), 401);
      assert.equal(await statusOf(bob.rest(method, bare.pathname)), 404);
    }
    const opened = async (headers) => (await fetch(capture_url, { headers })).status;
    assert.deepEqual([await opened(), await opened(bob.bearer), await opened(alice.bearer)], [401, 404, 200]);

    assert.deepEqual([await statusOf(put(upload_url)), await statusOf(put(upload_url))], [200, 409]);
    assert.match((await bob.call("scan_document", { upload_id })).content[0].text, /upload_not_found/);
    assert.deepEqual(
      (await alice.call("scan_document", { upload_id })).structuredContent.mrz.lines,
      passport.mrz,
    );
  });

  test("a retake can be continued by its own caller alone", async () => {
    const call = { name: "scan_document", arguments: { image_base64: cutPassport.base64, mode: "mrz" } };
    const capabilities = { elicitation: { form: {} } };
    const { requestState } = (await alice.mcp("tools/call", call, capabilities)).json.result;
    const retry = { ...call, requestState, inputResponses: { retake: { action: "decline" } } };
    assert.match((await bob.mcp("tools/call", retry, capabilities)).json.error.message, /another caller/);
    assert.equal((await alice.mcp("tools/call", retry, capabilities)).json.result.resultType, "complete");
  });

  test("a subscription ends with its key", async () => {
    const carol = newCaller("carol");
    const listening = await subscribe(server, carol, [
      `idlens://scans/${(await carol.scan(passport)).json.scan_id}`,
    ]);
    assert.equal((await listening.next()).params.notifications.resourceSubscriptions.length, 1);
    keys(server, "revoke", "carol");
    assert.equal((await listening.next()).result.resultType, "complete");
  });

  test("the rate limit gives 429 and Retry-After over REST and MCP, to its own caller and for scans only", async () => {
    const hasty = newCaller("hasty", "--rate-limit", "2");
    const { scan_id } = (await hasty.scan(passport)).json;
    assert.equal(await statusOf(hasty.scan(passport)), 200);
    const overRest = await hasty.scan(passport);
    const overMcp = await hasty.mcp("tools/call", {
      name: "scan_document",
      arguments: { image_base64: passport.base64 },
      _meta: { progressToken: 1 },
    });
    assert.deepEqual(
      [overRest.json.error.code, overMcp.json.error.data.code],
      ["rate_limited", "rate_limited"],
    );
    for (const { status, headers } of [overRest, overMcp])
      assert.ok(status === 429 && headers["retry-after"] >= 1 && headers["retry-after"] <= 30);
    assert.equal(await statusOf(hasty.rest("GET", `/v1/scans/${scan_id}`)), 200);
    assert.equal(await statusOf(bob.scan(passport)), 200);
  });

  test("the quota is exact under a burst, counts unstored scans, and charges no failure or repeat", async () => {
    const thrifty = newCaller("thrifty", "--monthly-quota", "4");
    const repeat = () => thrifty.scan(passport, "", { "Idempotency-Key": "first" });
    assert.equal(await statusOf(thrifty.scan({ bytes: "no image" })), 415);
    assert.equal(await statusOf(repeat()), 200);
    const burst = await Promise.all(
      Array.from({ length: 12 }, (_, index) => thrifty.scan(passport, `retain_hours=${index % 2}`)),
    );
    const refused = burst.filter(({ status }) => status !== 200);
    assert.equal(refused.length, 9);
    const usage = (await thrifty.rest("GET", "/v1/usage")).json;
    assert.deepEqual([usage.scans.total, usage.quota, usage.remaining], [4, 4, 0]);
    for (const { status, headers, json } of refused) {
      assert.deepEqual([status, json.error.code], [429, "quota_exceeded"]);
      assert.ok(
        Math.abs(Date.now() + 1000 * headers["retry-after"] - Date.parse(usage.period.end)) < 300_000,
      );
    }
    assert.equal(await statusOf(repeat()), 200);
  });
});

test("--rate-limit and --monthly-quota are for callers with no limits of their own", () =>
  withServer({ args: ["--rate-limit", "1", "--monthly-quota", "3"] }, async (server) => {
    const twoScans = async (caller) => [
      await statusOf(caller.scan(passport)),
      await statusOf(caller.scan(passport)),
    ];
    assert.deepEqual(await twoScans(callerOf(server)), [200, 429]);
    const fast = callerOf(server, keys(server, "create", "fast", "--rate-limit", "0"));
    assert.deepEqual([...(await twoScans(fast)), ...(await twoScans(fast))], [200, 200, 200, 429]);
  }));

test("a new idempotency key waits for the rate limit before its file is read, and a repeat does not", () =>
  withServer({ args: ["--rate-limit", "1", "--image-root", samplesFolder] }, async (server) => {
    const scan = (image_path, idempotency_key) =>
      callerOf(server).mcp("tools/call", {
        name: "scan_document",
        arguments: { image_path, idempotency_key },
      });
    const idOf = async (answer) => (await answer).json.result.structuredContent.scan_id;
    const first = await idOf(scan(passport.file, "first"));
    assert.equal(await statusOf(scan("missing.jpg", "second")), 429);
    assert.equal(await idOf(scan(passport.file, "first")), first);
  }));
