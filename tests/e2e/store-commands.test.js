// `idlens keys` and `idlens store` as an operator uses them, and a store of format version 1.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { startPostgres } from "./support/postgres.js";
import { binary, environment, filesUnder, repository, runProgram } from "./support/program.js";
import { parseJsonLines, passport } from "./support/samples.js";
import { newStore, restClient, STORE_KINDS } from "./support/stores.js";

const postgres = await startPostgres();
after(() => postgres.stop());

function output({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return stdout;
}

function assertRefused({ status, stdout, stderr }, cause, expected = 1) {
  assert.deepEqual([status, stdout], [expected, ""]);
  assert.match(stderr, cause);
}

for (const kind of STORE_KINDS) {
  test(`${kind}: keys are made, listed, changed, replaced and revoked beside a running server`, async (t) => {
    const store = newStore(kind, postgres);
    const server = await store.serve();
    t.after(() => server.stop());
    const keys = (...args) => store.run("keys", ...args);
    const listed = () => parseJsonLines(output(keys("list", "--json")));
    const limits = () => listed().map((key) => [key.rate_limit, key.monthly_quota]);

    const key = output(keys("create", "shop", "--rate-limit", "0", "--monthly-quota", "500"));
    assert.match(key, /^idl_[0-9a-f]{64}\n$/);
    const secret = key.trim().slice(4);
    for (const [name, bytes] of filesUnder(store.home)) assert.ok(!bytes.includes(secret), name);
    assert.match(output(keys("list")), /^NAME .*\nshop +0 +500 +0 +\d{4}-\S+ +no\n$/);
    assert.ok(!output(keys("list", "--json")).includes(secret));
    assertRefused(keys("create", "shop"), /--replace/);

    output(keys("set", "shop", "--rate-limit", "default"));
    assert.deepEqual(limits(), [[null, 500]]);
    const [{ owner }] = listed();
    assert.notEqual(output(keys("create", "shop", "--replace", "--rate-limit", "7")), key);
    assert.deepEqual([limits(), listed()[0].owner], [[[7, 500]], owner]);

    output(keys("revoke", "shop"));
    assertRefused(keys("revoke", "shop"), /No live key/);
    output(keys("create", "shop"));
    const [revoked, fresh] = listed();
    assert.match(revoked.revoked_at, /^\d{4}-/);
    assert.notEqual(fresh.owner, owner);
  });
}

test("the store's options may stand anywhere, and a bad argument is refused", () => {
  const { dataDir, keyFile, run } = newStore("SQLite");
  const where = ["--data-dir", dataDir, "--key-file", keyFile];
  output(runProgram(["keys", ...where, "create", "a"]));
  output(runProgram(["keys", "create", ...where, "b"]));
  output(runProgram(["keys", "create", "c", ...where]));
  const names = parseJsonLines(output(run("keys", "list", "--json"))).map(({ name }) => name);
  assert.deepEqual(names, ["a", "b", "c"]);
  for (const limit of ["-1", "1.5", "many", "99999999999999999999"]) {
    assertRefused(run("keys", "set", "a", `--monthly-quota=${limit}`), /whole number/, 2);
  }
  assertRefused(run("keys", "set", "a"), /--rate-limit/, 2);
  assertRefused(run("keys", "create", "two words"), /name/);
  assertRefused(run("store", "copy"), /--database-url/);
  assertRefused(run("store", "rotate-key", "--data-dir", `${dataDir}-mistyped`), /no store there/);
});

function storeOfVersion1() {
  const store = newStore("SQLite");
  cpSync(join(repository, "fixtures/store-v1"), store.home, { recursive: true });
  chmodSync(store.keyFile, 0o600);
  return store;
}

async function assertWhole(store, env) {
  const { scans, deleted_id } = JSON.parse(readFileSync(join(store.home, "contents.json")));
  const server = await store.serve({ env });
  try {
    const client = restClient(server);
    // A later build may add keys to an answer.
    for (const scan of scans) assert.partialDeepStrictEqual((await client.get(scan.scan_id)).json, scan);
    assert.equal((await client.get(deleted_id)).status, 404);
    const body = { image: passport.base64, reference: "order 17" };
    const replayed = await client.ask("POST", "/v1/scans", body, { "Idempotency-Key": "first-order" });
    assert.equal(replayed.json.scan_id, scans[0].scan_id);
  } finally {
    await server.stop();
  }
}

test("a store of version 1 opens whole, and stays so through a rotation and a copy", async () => {
  const store = storeOfVersion1();
  await assertWhole(store);
  assert.match(output(store.run("store", "rotate-key")), /Resealed: 3\./);
  await assertWhole(store);
  const url = postgres.newDatabase();
  assert.match(output(store.run("store", "copy", "--database-url", url)), /scans: 3/);
  await assertWhole(store, { IDLENS_DATABASE_URL: url });
  assertRefused(store.run("store", "copy", "--database-url", url), /has been in use/);
});

test("a copy that is killed leaves nothing half done, and a rerun finishes", async () => {
  const store = storeOfVersion1();
  store.tamper(`WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
    INSERT INTO scans (id, owner, expires_at, sealed) SELECT i, 'filler', 9000000000, x'' FROM n`);
  const env = { ...store.env, IDLENS_DATABASE_URL: postgres.newDatabase() };
  const ask = (statement) => postgres.sql(statement, env.IDLENS_DATABASE_URL);
  const copy = spawn(binary, ["store", "copy"], { env: environment(store.home, env) });
  ask(`SET statement_timeout = '60s'; DO $$ BEGIN
    WHILE NOT EXISTS (SELECT FROM pg_stat_activity WHERE query LIKE 'INSERT INTO scans%' AND datname = current_database())
    LOOP PERFORM pg_sleep(0.002), pg_stat_clear_snapshot(); END LOOP; END $$`);
  copy.kill("SIGKILL");
  assert.deepEqual(await once(copy, "close"), [null, "SIGKILL"]);
  assert.equal(ask("SELECT count(*) FROM scans"), "0");
  assert.match(output(runProgram(["store", "copy"], { env })), /scans: 10003, uploads: 1/);
  await assertWhole(store, { IDLENS_DATABASE_URL: env.IDLENS_DATABASE_URL });
});
