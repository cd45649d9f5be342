// Times get, list and delete through REST in a small store and a large one, and then beside an expiry sweep.
// Usage: ./run bench scale [COUNT]. A million scans take about 2 GB of the temporary folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { Agent } from "node:http";
import { dirname, join } from "node:path";
import { startPostgres } from "../tests/e2e/support/postgres.js";
import { binary } from "../tests/e2e/support/program.js";
import { noDocument } from "../tests/e2e/support/samples.js";
import { newStore, restClient, STORE_KINDS } from "../tests/e2e/support/stores.js";
import { median, milliseconds, printTable, ratio } from "./measure.js";

const SMALL = 1000;
const LARGE = Number(process.argv[2] ?? 1_000_000);
const EXPIRED = LARGE / 10;
const TURNS = 300;
const DAY = 86_400;

const fine = (time) => `${time.toFixed(2)} ms`;
const slowest = (times) => times.reduce((a, b) => Math.max(a, b));

/** All the scans are one caller's, which is the hardest case for a list. */
async function filledStore(kind, count) {
  const store = newStore(kind, postgres);
  const key = store.run("keys", "create", "bench").stdout.trim();
  const { owner } = JSON.parse(store.run("keys", "list", "--json").stdout);
  // The smallest real result, to spare the disk.
  const input = store.run("scan", "--json", noDocument.path).stdout;
  const fill = (scans, lifetime) => {
    const args = [store.dataDir, store.keyFile, store.url ?? "", owner, scans, lifetime];
    const ids = execFileSync(join(dirname(binary), "bench/fill_store"), args, { input, encoding: "utf8" });
    if (store.url) postgres.sql("CHECKPOINT");
    return ids.trim().split("\n");
  };
  const ids = fill(count, DAY).sort();
  const serve = async () => {
    const server = await store.serve();
    const client = restClient(server, {
      agent: new Agent({ keepAlive: true }),
      Authorization: `Bearer ${key}`,
    });
    return { server, client, ids, times: { get: [], list: [], scan: [], delete: [] } };
  };
  return { store, fill, serve };
}

/** Each id is used once, so that no cache of the database knows it, and a new scan takes its place. */
async function takeTurn({ client, ids, times }) {
  const timed = async (name, request) => {
    const start = performance.now();
    const answer = await request();
    times[name].push(performance.now() - start);
    assert.ok(answer.status < 300, answer.text);
    return answer.json;
  };
  const id = ids.shift();
  await timed("get", () => client.get(id));
  assert.equal((await timed("list", () => client.ask("GET", "/v1/scans?limit=20"))).scans.length, 20);
  await timed("delete", () => client.erase(id));
  ids.push((await timed("scan", () => client.scan())).scan_id);
}

const postgres = await startPostgres({ fsync: "on" });
const bySize = [];
const bySweep = [];
for (const kind of STORE_KINDS) {
  const stores = [await filledStore(kind, SMALL), await filledStore(kind, LARGE)];
  const [small, large] = [await stores[0].serve(), await stores[1].serve()];
  for (let turn = 0; turn < TURNS; turn++) for (const one of [small, large]) await takeTurn(one);
  for (const one of [small, large]) await one.server.stop();

  // The expired scans are the latest, so that a list has to pass them all. A server sweeps as it starts.
  stores[1].fill(EXPIRED, -1);
  const swept = await stores[1].serve();
  const sweep = await milliseconds(async () => {
    while (!swept.server.output().includes('"sweep"')) await takeTurn(swept);
  });
  await swept.server.stop();
  for (const { store } of stores) rmSync(store.home, { recursive: true });

  for (const name of Object.keys(large.times)) {
    const [few, many, sweeping] = [small, large, swept].map(({ times }) => median(times[name]));
    bySize.push([kind, name, fine(few), fine(many), ratio(many, few)]);
    const extremes = [large, swept].map(({ times }) => fine(slowest(times[name])));
    bySweep.push([kind, name, fine(many), fine(sweeping), ...extremes, `${(sweep / 1000).toFixed(1)} s`]);
  }
}
await postgres.stop();
printTable(`The median of ${TURNS} requests.`, ["Store", "Request", SMALL, LARGE, "Ratio"], bySize);
printTable(
  `Beside a sweep of ${EXPIRED} more.`,
  ["Store", "Request", "Median", "In the sweep", "Slowest", "In the sweep", "The sweep took"],
  bySweep,
);
