// Kills a server under load, again and again, and holds the store to what the server had acknowledged.
import { setTimeout as sleep } from "node:timers/promises";
import { restClient } from "./stores.js";

const CLIENTS = 8;
const LONGEST_LOAD_MS = 300;

/** `afterKill` runs while the server is down. A request that got no answer may have gone either way. */
export async function killUnderLoad(store, kills, afterKill = () => {}) {
  const kept = new Map();
  const deleted = new Set();
  const lost = new Set();
  const returned = new Set();
  const counts = { acknowledged: 0, cutOff: 0, refused: 0 };

  async function check(client, ids) {
    for (const id of ids) {
      const { status, json } = await client.get(id);
      if (kept.has(id) && json.meta?.reference !== kept.get(id)) lost.add(id);
      if (deleted.has(id) && status !== 404) returned.add(id);
    }
  }

  async function load(client, name, ids, onFirstDelete) {
    for (let turn = 0; ; turn++) {
      const reference = `${name}-${turn}`;
      const { status, json } = await client.scan(reference);
      if (status >= 300) return counts.refused++;
      counts.acknowledged++;
      ids.push(json.scan_id);
      if (turn % 3 !== 1) kept.set(json.scan_id, reference);
      else if ((await client.erase(json.scan_id)).status >= 300) return counts.refused++;
      else {
        deleted.add(json.scan_id);
        onFirstDelete();
      }
    }
  }

  let server = await store.serve();
  for (let kill = 0; kill < kills; kill++) {
    const ids = [];
    const { promise: underWay, resolve } = Promise.withResolvers();
    const clients = Promise.all(
      Array.from({ length: CLIENTS }, (_, index) =>
        load(restClient(server), `${kill}-${index}`, ids, resolve).catch(() => counts.cutOff++),
      ),
    );
    await Promise.race([underWay, clients]);
    await sleep((kill * 137) % LONGEST_LOAD_MS);
    await server.stop("SIGKILL");
    await afterKill(kill);
    await clients;
    server = await store.serve();
    await check(restClient(server), ids);
  }
  await check(restClient(server), [...kept.keys(), ...deleted]);
  await server.stop();
  return { ...counts, kept: kept.size, deleted: deleted.size, lost: lost.size, returned: returned.size };
}
