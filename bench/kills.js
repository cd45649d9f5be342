// Kills a loaded server on each store, and counts what was lost. Usage: ./run bench kills [COUNT]
import { killUnderLoad } from "../tests/e2e/support/kills.js";
import { startPostgres } from "../tests/e2e/support/postgres.js";
import { newStore, STORE_KINDS } from "../tests/e2e/support/stores.js";
import { printTable } from "./measure.js";

const kills = Number(process.argv[2] ?? 100);
const postgres = await startPostgres();
const rows = [];
for (const kind of STORE_KINDS) {
  const crashDatabase = (kill) => kind === "PostgreSQL" && kill % 5 === 0 && postgres.restart("immediate");
  const counts = await killUnderLoad(newStore(kind, postgres), kills, crashDatabase);
  const { acknowledged, kept, lost, deleted, returned, cutOff, refused } = counts;
  rows.push([kind, acknowledged, kept, lost, deleted, returned, cutOff, refused]);
  if (lost + returned + refused > 0) process.exitCode = 1;
}
await postgres.stop();
printTable(
  `${kills} times SIGKILL under load. PostgreSQL crashes too, at every fifth.`,
  ["Store", "Acknowledged", "Kept", "Lost", "Deleted", "Returned", "Requests cut off", "Refused"],
  rows,
);
