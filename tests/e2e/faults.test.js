// Faults of the machine, the disk, the database and the clock, under the real program.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { killUnderLoad } from "./support/kills.js";
import { startPostgres } from "./support/postgres.js";
import { binary, environment, filesUnder } from "./support/program.js";
import { clockFromFile, newStore, restClient, STORE_KINDS } from "./support/stores.js";

const SERVE = [binary, "serve", "--port", "0"];
const postgres = await startPostgres();
after(() => postgres.stop());

/** A server that stops with the test. */
async function serve(t, store, options) {
  const server = await store.serve(options);
  t.after(() => server.stop());
  return { server, ...restClient(server) };
}

async function stored(client, reference, options) {
  const { status, json, text } = await client.scan(reference, options);
  assert.ok(status < 300, text);
  return json.scan_id;
}

const assertKept = async (client, id, reference) =>
  assert.equal((await client.get(id)).json.meta?.reference, reference);
const assertGone = async (client, id) => assert.equal((await client.get(id)).status, 404);

async function assertOutage(client, cause, refusal) {
  const { status, json } = refusal ?? (await client.scan("refused"));
  assert.equal(status, 503);
  assert.match(json.error.message, cause);
  assert.equal(await client.readiness(), 503);
  assert.equal((await client.ask("GET", "/healthz")).status, 200);
}

async function assertWorking(client) {
  assert.equal(await client.readiness(), 200);
  await assertKept(client, await stored(client, "again"), "again");
}

for (const kind of STORE_KINDS) {
  test(`${kind}: SIGKILL under load loses no scan and undoes no delete`, async () => {
    const counts = await killUnderLoad(newStore(kind, postgres), 3);
    assert.ok(counts.kept > 0 && counts.deleted > 0 && counts.cutOff > 0, JSON.stringify(counts));
    assert.deepEqual([counts.lost, counts.returned, counts.refused], [0, 0, 0]);
  });

  test(`${kind}: an altered or swapped record is an error, and harms no other`, async (t) => {
    const store = newStore(kind, postgres);
    const client = await serve(t, store);
    const ids = [];
    for (const name of ["prolonged", "left", "right", "whole"]) ids.push(await stored(client, name));
    const [prolonged, left, right, whole] = ids;
    store.tamper(`UPDATE scans SET expires_at = expires_at + 1 WHERE id = '${prolonged}';
      UPDATE scans SET id = 'aside' WHERE id = '${left}';
      UPDATE scans SET id = '${left}' WHERE id = '${right}';
      UPDATE scans SET id = '${right}' WHERE id = 'aside'`);
    for (const id of [prolonged, left, right]) {
      const { status, json } = await client.get(id);
      assert.equal(status, 500);
      assert.match(json.error.message, /damaged or was altered/);
      assert.equal((await client.erase(id)).status, 200);
    }
    await assertKept(client, whole, "whole");
    await assertWorking(client);
  });

  test(`${kind}: a wrong or missing key refuses to start, and the right one still works`, async (t) => {
    const store = newStore(kind, postgres);
    const first = await serve(t, store);
    const id = await stored(first, "kept");
    await first.server.stop("SIGKILL");
    renameSync(store.keyFile, `${store.keyFile}.right`);
    await assert.rejects(store.serve(), /key file .* is missing/);
    assert.equal(existsSync(store.keyFile), false);
    writeFileSync(store.keyFile, "ab".repeat(32), { mode: 0o600 });
    await assert.rejects(store.serve(), /Wrong key/);
    renameSync(`${store.keyFile}.right`, store.keyFile);
    await assertKept(await serve(t, store), id, "kept");
  });

  test(`${kind}: a scan seen expired stays so when the clock goes back, for every process`, async (t) => {
    const store = newStore(kind, postgres);
    const clock = join(store.home, "clock");
    const setClock = (offset) => {
      writeFileSync(`${clock}.next`, offset);
      renameSync(`${clock}.next`, clock);
    };
    setClock("+0");
    const jumping = await serve(t, store, { env: clockFromFile(clock) });
    const steady = await serve(t, store);
    const short = await stored(jumping, "short", { retain_hours: 1 });
    const long = await stored(jumping, "long", { retain_hours: 24 });

    setClock("+2h");
    await assertGone(jumping, short);
    await assertGone(steady, short);
    setClock("-2h");
    await assertGone(jumping, short);
    await assertKept(jumping, long, "long");

    setClock("+3650d");
    await assertGone(jumping, long);
    setClock("+0");
    await assertKept(steady, await stored(jumping, "after", { retain_hours: 1 }), "after");
    await jumping.server.stop("SIGKILL");
    const restarted = await serve(t, store);
    for (const id of [short, long]) await assertGone(restarted, id);
    await assertWorking(restarted);
  });

  test(`${kind}: a rotation killed at any point leaves the store whole, and a rerun finishes`, async (t) => {
    const store = newStore(kind, postgres);
    const first = await serve(t, store);
    const ids = [];
    for (let scan = 0; scan < 5; scan++) ids.push(await stored(first, "kept"));
    await first.server.stop();
    // Rows to get through, on both sides of the real ones, so that a kill can fall between those.
    store.tamper(`WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < ${store.url ? 3000 : 30000})
      INSERT INTO scans (id, owner, expires_at, sealed)
      SELECT substr('0123456789abcdef', i % 16 + 1, 1) || i, 'filler', 9000000000, sealed FROM n, key_check`);

    let killedUnderWay = 0;
    for (let delay = 1; ; delay *= 4) {
      const oldKey = readFileSync(store.keyFile, "utf8");
      const rotation = spawn(binary, ["store", "rotate-key"], { env: environment(store.home, store.env) });
      const ended = once(rotation, "close");
      while (!existsSync(`${store.keyFile}.new`) && rotation.exitCode === null) await sleep(1);
      await Promise.race([sleep(delay), ended]);
      rotation.kill("SIGKILL");
      const [status] = await ended;
      const client = await serve(t, store);
      for (const id of ids) await assertKept(client, id, "kept");
      ids.push(await stored(client, "kept"));
      await client.server.stop();
      if (status === null) killedUnderWay++;
      else {
        assert.equal(status, 0);
        assert.notEqual(readFileSync(store.keyFile, "utf8"), oldKey);
        break;
      }
    }
    assert.ok(killedUnderWay > 0);
  });

  test(`${kind}: a server whose key was rotated away refuses scans and says why`, async (t) => {
    const store = newStore(kind, postgres);
    const stale = await serve(t, store);
    const id = await stored(stale, "kept");
    assert.equal(store.run("store", "rotate-key").status, 0);
    await assertOutage(stale, /key has changed/);
    await assertKept(await serve(t, store), id, "kept");
  });
}

test("SQLite: a byte flipped on the disk is an error for its scan alone", async (t) => {
  const store = newStore("SQLite");
  const first = await serve(t, store);
  const [whole, damaged] = [await stored(first, "whole"), await stored(first, "damaged")];
  await first.server.stop();
  // The file ends with the last record's overflow pages.
  const file = join(store.dataDir, "scans.db");
  const bytes = readFileSync(file);
  bytes[bytes.length - 600] ^= 1;
  writeFileSync(file, bytes);
  const client = await serve(t, store);
  assert.match((await client.get(damaged)).json.error.message, /damaged or was altered/);
  await assertKept(client, whole, "whole");
});

const OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"];
const mounts = {
  skip:
    spawnSync(OWN_MOUNTS[0], [...OWN_MOUNTS.slice(1), "true"]).status !== 0 && "user namespaces are off here",
};

test("SQLite: a full disk refuses scans, loses none, and needs no restart", mounts, async (t) => {
  const store = newStore("SQLite");
  mkdirSync(store.dataDir);
  const script = 'mount -t tmpfs -o size=1m disk "$IDLENS_DATA_DIR" && exec "$@"';
  const client = await serve(t, store, {
    command: [...OWN_MOUNTS, "sh", "-c", script, "sh", ...SERVE],
    env: { PATH: process.env.PATH },
  });
  const ballast = `/proc/${client.server.pid}/root${store.dataDir}/ballast`;
  writeFileSync(ballast, Buffer.alloc(850_000));
  const ids = [];
  let answer = await client.scan("kept");
  for (; answer.status < 300; answer = await client.scan("kept")) {
    ids.push(answer.json.scan_id);
  }
  assert.ok(ids.length > 0);
  // Scans differ in how many pages they write, so another might still fit.
  await assertOutage(client, /disk is full/, answer);
  for (const id of ids) await assertKept(client, id, "kept");
  rmSync(ballast);
  await assertWorking(client);
  for (const id of ids) await assertKept(client, id, "kept");
});

test("SQLite: while the disk takes no writes, scans are still read and no delete is claimed", async (t) => {
  // A limit of no bytes on the size of files fails every write, for root too.
  const command = ["/bin/sh", "-c", 'trap "" XFSZ; exec "$@"', "sh", ...SERVE];
  const client = await serve(t, newStore("SQLite"), { command });
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${client.server.pid}`, `--fsize=${bytes}:`]);
  const id = await stored(client, "kept");
  limitFiles(0);
  await assertOutage(client, /disk/);
  assert.equal((await client.erase(id)).status, 503);
  await assertKept(client, id, "kept");
  limitFiles("unlimited");
  await assertWorking(client);
  await assertKept(client, id, "kept");
});

test("SQLite: a read-only folder refuses to start, and is left as it was", async (t) => {
  const store = newStore("SQLite");
  const first = await serve(t, store);
  const id = await stored(first, "kept");
  await first.server.stop();
  const before = filesUnder(store.home);
  chmodSync(store.dataDir, 0o500);
  const boundByModes =
    process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] : [];
  await assert.rejects(
    store.serve({ command: [...boundByModes, ...SERVE] }),
    /scans\.db cannot be opened: .*readonly/,
  );
  chmodSync(store.dataDir, 0o700);
  assert.deepEqual(filesUnder(store.home), before);
  await assertKept(await serve(t, store), id, "kept");
});

test("PostgreSQL: a restart or a crash loses nothing, and the first request afterwards works", async (t) => {
  const client = await serve(t, newStore("PostgreSQL", postgres));
  const [kept, deleted] = [await stored(client, "kept"), await stored(client, "deleted")];
  assert.equal((await client.erase(deleted)).status, 200);
  await postgres.restart("immediate");
  await assertGone(client, deleted);
  const last = await stored(client, "last");

  await postgres.stop("immediate");
  await assertOutage(client, /PostgreSQL cannot be reached/);
  assert.equal((await client.get(kept)).status, 503);
  await postgres.start();
  await assertKept(client, last, "last");
  await postgres.restart();
  await assertWorking(client);
  await assertKept(client, kept, "kept");
});

test("PostgreSQL: a read-only database is not ready, until it takes writes again", async (t) => {
  const store = newStore("PostgreSQL", postgres);
  const client = await serve(t, store);
  const id = await stored(client, "kept");
  const setReadOnly = (value) => {
    postgres.sql(
      `ALTER DATABASE ${store.tamper("SELECT current_database()")} SET default_transaction_read_only = ${value}`,
    );
    postgres.sql(
      "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'idlens'",
    );
  };
  setReadOnly("on");
  await assertOutage(client, /read-only/);
  await assertKept(client, id, "kept");
  setReadOnly("off");
  await assertWorking(client);
});
