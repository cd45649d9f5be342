// Two replicas on one PostgreSQL, behind nginx, which sends each request to the other one.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { callerOf, keys, subscribe } from "./support/callers.js";
import { freePort, startNginx } from "./support/nginx.js";
import { startPostgres } from "./support/postgres.js";
import { startServer, temporaryFolder } from "./support/program.js";
import { cutPassport, passport } from "./support/samples.js";
import { http } from "./support/wire.js";

const SCAN = { name: "scan_document", arguments: { image_base64: cutPassport.base64, mode: "mrz" } };
const OPENS_LINKS = { elicitation: { url: {} } };

describe("replicas", () => {
  let postgres;
  let env;
  let replicas;
  let proxy;
  let key;
  before(async () => {
    postgres = await startPostgres();
    const port = await freePort();
    env = {
      IDLENS_DATABASE_URL: postgres.url,
      IDLENS_KEY_FILE: join(temporaryFolder(), "master.key"),
      IDLENS_PUBLIC_URL: `http://127.0.0.1:${port}`,
    };
    replicas = await Promise.all([startServer({ env }), startServer({ env })]);
    key = keys({ env }, "create", "shop");
    proxy = await startNginx(port, replicas);
  });
  after(async () => {
    await Promise.all([proxy, ...(replicas ?? [])].map((each) => each?.stop()));
    await postgres?.stop();
  });

  /** Awaits a step's reply, and fails unless it came from the replica that the last step's did not. */
  function alternating() {
    let last;
    return async (request) => {
      const reply = await request;
      const replica = reply.headers["x-replica"];
      assert.ok(replicas.some(({ url }) => url.host === replica) && replica !== last, replica);
      last = replica;
      return reply;
    };
  }

  /** Starts a scan that asks for a retake by link. Gives the upload's path and the call that waits for it. */
  async function askedForRetake(caller, step = (reply) => reply) {
    const { requestState, inputRequests } = (await step(caller.mcp("tools/call", SCAN, OPENS_LINKS))).json
      .result;
    const link = new URL(inputRequests.retake.params.url);
    assert.equal(link.origin, proxy.url.origin);
    return {
      upload: link.pathname.replace("capture", "v1/uploads"),
      retry: { ...SCAN, requestState, inputResponses: { retake: { action: "accept" } } },
    };
  }

  test("a scan, a retake and a delete, with each step on the other replica", async () => {
    const shop = callerOf(proxy, key);
    const step = alternating();
    const { upload, retry } = await askedForRetake(shop, step);
    assert.equal((await step(shop.rest("PUT", upload, { body: passport.bytes }))).status, 200);
    const scan = (await step(shop.mcp("tools/call", retry, OPENS_LINKS))).json.result.structuredContent;
    assert.deepEqual(scan.mrz.lines, passport.mrz);
    assert.deepEqual(
      (await step(shop.tool("get_scan", { scan_id: scan.scan_id }))).json.result.structuredContent,
      scan,
    );
    assert.equal((await step(shop.rest("DELETE", `/v1/scans/${scan.scan_id}`))).json.deleted, true);
    for (const path of [`/v1/scans/${scan.scan_id}`, upload])
      assert.equal((await step(shop.rest("GET", path))).status, 404);
  });

  test("uploads, idempotency keys, quotas and rate limits are shared", async () => {
    const small = callerOf(proxy, keys({ env }, "create", "small", "--monthly-quota", "2"));
    const hasty = callerOf(proxy, keys({ env }, "create", "hasty", "--rate-limit", "1"));
    const step = alternating();
    const { upload_id, upload_url } = (await step(small.tool("create_upload"))).json.result.structuredContent;
    await step(http(new URL(upload_url), { method: "PUT", body: passport.bytes }));
    const scanUpload = async () =>
      (await step(small.tool("scan_document", { upload_id, idempotency_key: "once" }))).json.result
        .structuredContent;
    assert.equal((await scanUpload()).scan_id, (await scanUpload()).scan_id);
    const statuses = [];
    for (const caller of [small, small, hasty, hasty])
      statuses.push((await step(caller.scan(passport))).status);
    assert.deepEqual(statuses, [200, 429, 200, 429]);
  });

  test("a subscriber hears through the proxy of a delete on either replica", async () => {
    const shop = callerOf(proxy, key);
    const ids = [(await shop.scan(passport)).json.scan_id, (await shop.scan(passport)).json.scan_id];
    const listening = await subscribe(
      proxy,
      shop,
      ids.map((id) => `idlens://scans/${id}`),
    );
    await listening.next();
    for (const [index, replica] of replicas.entries()) {
      await callerOf(replica, key).rest("DELETE", `/v1/scans/${ids[index]}`);
      assert.equal((await listening.next()).params.uri, `idlens://scans/${ids[index]}`);
    }
    await listening.close();
  });

  for (const signal of ["SIGKILL", "SIGTERM"]) {
    test(`a retake outlives the replica that was waiting for its photo: ${signal}`, async () => {
      const [doomed, survivor] = [await startServer({ env }), callerOf(replicas[0], key)];
      const { upload, retry } = await askedForRetake(callerOf(doomed, key));
      const waiting = callerOf(doomed, key)
        .mcp("tools/call", retry, OPENS_LINKS)
        .catch(() => null);
      const metrics = () =>
        fetch(new URL("/metrics", doomed.url), { headers: survivor.bearer }).then((each) => each.text());
      while (!/^idlens_http_connections [2-9]/m.test(await metrics()));
      await doomed.stop(signal);
      // A replica that stops in good order hands the state back. After a crash the client repeats its call.
      const answer = (await waiting)?.json.result;
      assert.equal(answer?.resultType, signal === "SIGTERM" ? "input_required" : undefined);
      const next = answer ? { ...SCAN, requestState: answer.requestState } : retry;

      assert.equal((await survivor.rest("PUT", upload, { body: passport.bytes })).status, 200);
      const { structuredContent } = (await survivor.mcp("tools/call", next, OPENS_LINKS)).json.result;
      assert.deepEqual([structuredContent.mrz.status, structuredContent.mrz.lines], ["passed", passport.mrz]);
    });
  }
});
