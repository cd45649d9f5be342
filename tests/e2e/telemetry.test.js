// The log, the audit lines and the metrics.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { callerOf, keys, logOf } from "./support/callers.js";
import { temporaryFolder, withServer } from "./support/program.js";
import { passport } from "./support/samples.js";

const metricsOf = (server, headers) => fetch(new URL("/metrics", server.url), { headers });
const auditOf = (server) => logOf(server).filter(({ event }) => event === "audit");

test("each read and delete leaves an audit line, with its caller, its request and its trace", () =>
  withServer({}, async (server) => {
    const [alice, bob] = ["alice", "bob"].map((name) => callerOf(server, keys(server, "create", name)));
    const repeat = () => alice.scan(passport, "", { "Idempotency-Key": "once" });
    const { scan_id } = (await repeat()).json;
    const trace = "4bf92f3577b34da6a3ce929d0e0e4736";
    const headers = { traceparent: `00-${trace}-00f067aa0ba902b7-01`, "X-Request-Id": "from-the-proxy" };
    await alice.rest("GET", `/v1/scans/${scan_id}`, { headers });
    await alice.call("get_scan", { scan_id });
    await alice.mcp("resources/read", { uri: `idlens://scans/${scan_id}` });
    await repeat();
    await alice.call("list_scans");
    await bob.call("delete_scan", { scan_id });
    const deleted = await alice.rest("DELETE", `/v1/scans/${scan_id}`);
    await server.stop();

    const audit = auditOf(server);
    assert.deepEqual(
      audit.map((line) => [line.caller, line.action, line.outcome, line.scan_id]),
      [
        ["key:alice", "store", "done", scan_id],
        ...Array(4).fill(["key:alice", "read", "done", scan_id]),
        ["key:alice", "list", "done", undefined],
        ["key:bob", "delete", "not_found", undefined],
        ["key:alice", "delete", "done", scan_id],
      ],
    );
    assert.deepEqual([audit[1].request_id, audit[1].trace_id], ["from-the-proxy", trace]);
    const request = logOf(server).findLast(({ event }) => event === "request");
    assert.deepEqual(
      [request.request_id, request.trace_id, request.method, request.route, request.status],
      [deleted.headers["x-request-id"], audit.at(-1).trace_id, "DELETE", "/v1/scans/{id}", 200],
    );
  }));

test("nothing from a document or a request, nor an id that guards a scan, reaches the log or the metrics", () =>
  withServer({}, async (server) => {
    const anyone = callerOf(server);
    const scan = (await anyone.scan(passport, "reference=SECRET")).json;
    await anyone.call("get_scan", { scan_id: scan.scan_id });
    await anyone.call("parse_mrz", { text: passport.mrz.join("\n") });
    await anyone.call("get_scan", { scan_id: "SECRET" });
    await anyone.call("SECRET");
    await anyone.mcp("SECRET");
    await anyone.rest("GET", "/SECRET", { headers: { "X-Request-Id": 'SECRET"', traceparent: "SECRET" } });
    await anyone.rest("DELETE", "/v1/scans/SECRET?SECRET");
    const metrics = await (await metricsOf(server)).text();
    await server.stop();

    const { holder, document, scan_id } = scan;
    for (const secret of ["SECRET", holder.surname, holder.birth_date, document.number, scan_id])
      assert.ok(!(server.output() + metrics).includes(secret), secret);
    assert.equal(auditOf(server)[1].scan_sha256, createHash("sha256").update(scan_id).digest("hex"));
  }));

test("a log that nobody reads stops no request, and says afterwards how many lines it lost", () =>
  withServer({}, async (server) => {
    // This process reads nothing while curl runs.
    const statuses = execFileSync(
      "curl",
      ["-s", "-w", " %{http_code}\n", `${server.url.origin}/v1/scans/[1-1500]`],
      {
        encoding: "utf8",
        timeout: 60_000,
      },
    );
    assert.equal(statuses.match(/ 404$/gm).length, 1500);
    let more = 0;
    for (; !server.output().includes("log_gap"); ++more) await callerOf(server).rest("GET", "/v1/scans/0");
    await server.stop();
    const lines = logOf(server).filter(({ request_id, lines }) => request_id || lines);
    assert.equal(
      lines.reduce((sum, line) => sum + (line.lines ?? 1), 0),
      2 * (1500 + more),
    );
  }));

test("the metrics count requests, scans and tool calls", () =>
  withServer({ args: ["--workers", "3"] }, async (server) => {
    const anyone = callerOf(server);
    await anyone.scan(passport);
    await anyone.scan({ bytes: "no image" });
    await anyone.call("scan_document", { image_base64: passport.base64, mode: "mrz" });
    await anyone.call("get_scan", {});
    const response = await metricsOf(server);
    assert.match(response.headers.get("Content-Type"), /^text\/plain; version=0\.0\.4/);
    const lines = (await response.text()).split("\n");
    for (const line of [
      'idlens_http_requests_total{method="POST",route="/v1/scans",status="200"} 1',
      'idlens_http_requests_total{method="POST",route="/v1/scans",status="415"} 1',
      'idlens_scans_total{mode="mrz",mrz="passed",status="recognized"} 2',
      'idlens_scan_duration_seconds_bucket{mode="mrz",le="+Inf"} 3',
      'idlens_tool_calls_total{outcome="done",tool="scan_document"} 1',
      'idlens_tool_calls_total{outcome="invalid_request",tool="get_scan"} 1',
      "idlens_workers 3",
      "idlens_ready 1",
    ])
      assert.ok(lines.includes(line), line);
  }));

test("a customer's key does not open the metrics from elsewhere", async () => {
  const home = temporaryFolder();
  const [shop, monitor] = ["shop", "monitor"].map((name) => keys({ home }, "create", name));
  const remotely = async (server, key) =>
    (await metricsOf(server, { Authorization: `Bearer ${key}`, "X-Forwarded-For": "203.0.113.9" })).status;
  await withServer({ home }, async (server) => assert.equal(await remotely(server, monitor), 403));
  await withServer({ home, args: ["--metrics-key", "monitor"] }, async (server) =>
    assert.deepEqual([await remotely(server, shop), await remotely(server, monitor)], [403, 200]),
  );
});
