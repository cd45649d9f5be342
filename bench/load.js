// 64 clients scan without a pause, and their rate is set beside `idlens scan` on the same cores.
// Usage: ./run bench load [SECONDS] [sqlite|postgresql] [mrz|full] [FILE]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { keys } from "../tests/e2e/support/callers.js";
import { freePort } from "../tests/e2e/support/nginx.js";
import { startPostgres } from "../tests/e2e/support/postgres.js";
import { binary, environment, temporaryFolder } from "../tests/e2e/support/program.js";
import { passport } from "../tests/e2e/support/samples.js";
import { milliseconds, printTable, ratio } from "./measure.js";

const CLIENTS = 64;
const [seconds = 600, store = "sqlite", mode = "full", file = passport.path] = process.argv.slice(2);

async function cliRate() {
  const timeOf = (count) =>
    milliseconds(async () => {
      const args = ["scan", "--json", "--mode", mode, ...Array(count).fill(resolve(file))];
      assert.deepEqual(await once(spawn(binary, args, { stdio: "ignore" }), "close"), [0, null]);
    });
  const count = Math.ceil((8000 * 20) / (await timeOf(20)));
  return (1000 * count) / (await timeOf(count));
}

const home = temporaryFolder();
const postgres = store === "postgresql" && (await startPostgres({ fsync: "on" }));
const env = postgres ? { IDLENS_DATABASE_URL: postgres.url } : {};
const key = keys({ home, env }, "create", "load", "--rate-limit", "1000000", "--monthly-quota", "1000000000");
const url = `http://127.0.0.1:${await freePort()}`;
const script = join(home, "post.lua");
writeFileSync(script, `wrk.method = "POST"\nwrk.body = io.open([[${resolve(file)}]], "rb"):read("*a")\n`);

const cliBefore = await cliRate();
// The log goes nowhere rather than through this process, which shares the cores.
const server = spawn(binary, ["serve", "--port", new URL(url).port], {
  env: environment(home, env),
  stdio: "ignore",
});
while (!(await fetch(`${url}/readyz`).catch(() => null))?.ok) await sleep(50);
const headers = ["-H", `Authorization: Bearer ${key}`, "-H", "Content-Type: application/octet-stream"];
const target = `${url}/v1/scans?mode=${mode}&return_portrait=false`;
const wrk = spawn("wrk", [
  "-t1",
  `-c${CLIENTS}`,
  `-d${seconds}`,
  "--timeout",
  "60",
  "-s",
  script,
  ...headers,
  target,
]);
const megabytes = [];
const sampler = setInterval(
  () =>
    megabytes.push(
      Math.round(readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1024),
    ),
  (seconds * 1000) / 10.2,
);
const report = await text(wrk.stdout);
clearInterval(sampler);
const metrics = await (await fetch(`${url}/metrics`, { headers: { Authorization: `Bearer ${key}` } })).text();
server.kill();
await once(server, "close");
if (postgres) await postgres.stop();
const cli = (cliBefore + (await cliRate())) / 2;

const answers = [...metrics.matchAll(/route="\/v1\/scans",status="(\d+)"\} (\d+)/g)];
const refused = Number(report.match(/Non-2xx or 3xx responses: (\d+)/)?.[1] ?? 0);
const rate = (report.match(/(\d+) requests in/)[1] - refused) / seconds;
printTable(
  `${CLIENTS} clients for ${seconds} s over REST, with a key, a rate limit and a quota; ${store}, mode ${mode}`,
  ["Measure", "Value"],
  [
    ["Scans a second, stored", rate.toFixed(1)],
    ["`idlens scan`, before and after", cli.toFixed(1)],
    ["Ratio", ratio(rate, cli)],
    ["Answers by status", answers.map(([, status, count]) => `${status}: ${count}`).join(", ")],
    ["Socket errors", report.match(/Socket errors: (.*)/)?.[1] ?? "none"],
    ["Resident MB, at each tenth", megabytes.join(" ")],
  ],
);
