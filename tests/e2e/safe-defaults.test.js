// What a server with no options keeps from leaking, from growing and from being held up.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { callerOf, subscribe } from "./support/callers.js";
import { startServer } from "./support/program.js";
import { passport } from "./support/samples.js";

let server;
let caller;
before(async () => {
  server = await startServer({ args: ["--workers", "1"] });
  caller = callerOf(server);
});
after(() => server.stop("SIGKILL"));

test("a crash would write no memory to disk", () => {
  assert.match(readFileSync(`/proc/${server.pid}/limits`, "utf8"), /Max core file size +0 +0 /);
  assert.equal(readFileSync(`/proc/${server.pid}/coredump_filter`, "utf8"), "00000000\n");
});

test("neither a NUL nor broken UTF-8 gets a long text past its limit", async () => {
  const long = `a\0${"b ".repeat(1000)}`;
  for (const [name, args] of [
    ["scan_document", { image_base64: passport.base64, reference: long }],
    ["search_docs", { query: long }],
  ]) {
    assert.match((await caller.call(name, args)).content[0].text, /must be UTF-8 text/);
  }
  assert.equal((await caller.scan(passport, `reference=a${"%80".repeat(1000)}`)).status, 422);
  assert.equal((await caller.scan(passport, `reference=${"%C3%BC".repeat(128)}`)).status, 200);
});

test("a request may not wait while it holds the memory that photos need", { timeout: 120_000 }, async () => {
  const padded = (mib) => subscribe(server, caller, [], { padding: "x".repeat(mib * 2 ** 20) });
  const small = await padded(10);
  assert.match((await small.next()).method, /acknowledged/);
  const large = await padded(30);
  assert.match((await large.next()).method, /acknowledged/);
  assert.equal((await large.next()).result.resultType, "complete");
  const bytes = Buffer.concat([passport.bytes], 24 * 2 ** 20);
  assert.equal((await caller.scan({ bytes })).status, 200);
  await small.close();
});

test("a blank field is left out, but a blank name is kept", async () => {
  const text = "P<POLWIERZBOCH<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<\nEW58302710POL8509107F3102064<<<<<<<<<<<<<<02";
  const { fields } = (await caller.call("parse_mrz", { text })).structuredContent;
  assert.deepEqual(
    fields.filter(({ value }) => value === "").map(({ name }) => name),
    ["given_names"],
  );
});
