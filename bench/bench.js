// Times each image in each mode through the CLI and MCP, beside its bare decode. Usage: ./run bench [FILE...]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { Agent } from "node:http";
import { cpus } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { binary, runProgram, withServer } from "../tests/e2e/support/program.js";
import { largePassport, passport } from "../tests/e2e/support/samples.js";
import { http, preparedScan } from "../tests/e2e/support/wire.js";
import { measure, median, milliseconds, ms, printTable, ROUNDS, ratio } from "./measure.js";

const SCANS_A_ROUND = 40;
const CLIENTS = 8;
const MODES = ["mrz", "full"];

const files =
  process.argv.length > 2
    ? process.argv.slice(2).map((file) => resolve(file))
    : [passport.path, largePassport.path];
const agent = new Agent({ keepAlive: true });

function decodeTime(file) {
  const program = join(dirname(binary), "bench/bare_decode");
  const lines = execFileSync(program, [SCANS_A_ROUND], { input: readFileSync(file), encoding: "utf8" });
  return median(lines.trim().split("\n").map(Number));
}

/** Per image, in one process that reads `count` of them. Start-up is included. */
async function cliTime(file, mode, count, jobs = 1) {
  const args = ["scan", "--json", "--mode", mode, "--jobs", jobs, ...Array(count).fill(file)];
  return (await milliseconds(() => assert.equal(runProgram(args).status, 0))) / count;
}

/** Per request, from the first byte sent to the answer parsed, with `clients` sending at once. */
async function mcpTime(server, request, { clients = 1, isError = false } = {}) {
  const client = async () => {
    for (let scan = 0; scan < SCANS_A_ROUND / clients; scan++) {
      assert.equal((await http(server.url, { ...request, agent })).json.result.isError, isError);
    }
  };
  return (await milliseconds(() => Promise.all(Array.from({ length: clients }, client)))) / SCANS_A_ROUND;
}

const withWorkers = (workers, file, body) =>
  withServer({ args: ["--workers", workers, "--image-root", dirname(file)] }, body);

async function benchmark(file, mode) {
  const bytes = readFileSync(file);
  const byValue = preparedScan({ image_base64: bytes.toString("base64"), mode });
  const name = `${basename(file)} (${Math.round(bytes.length / 1000)} kB), mode ${mode}`;

  const [decode, cli, alone, base64, path] = await withWorkers(2, file, (server) =>
    measure([
      () => decodeTime(file),
      () => cliTime(file, mode, SCANS_A_ROUND),
      () => cliTime(file, mode, 1),
      () => mcpTime(server, byValue),
      () => mcpTime(server, preparedScan({ image_path: file, mode })),
    ]),
  );
  printTable(
    `${name}, one at a time`,
    ["Way", "Time", "Decodes", "Against the CLI"],
    [
      ["Bare decode to grey", decode],
      [`CLI, in a batch of ${SCANS_A_ROUND}`, cli],
      ["CLI, a process for one image", alone],
      ["MCP by image_base64, stored", base64],
      ["MCP by image_path, stored", path],
    ].map(([way, time]) => [way, ms(time), ratio(time, decode), ratio(time, cli)]),
  );

  await withWorkers(1, file, (one) =>
    withWorkers(2, file, async (two) => {
      const times = await measure([
        ...[1, 2].map((jobs) => () => cliTime(file, mode, SCANS_A_ROUND, jobs)),
        ...[one, two].map((server) => () => mcpTime(server, byValue, { clients: CLIENTS })),
      ]);
      const rates = (single, double) => [
        (1000 / single).toFixed(1),
        (1000 / double).toFixed(1),
        ratio(single, double),
      ];
      printTable(
        `${name}, images a second`,
        ["Way", "One worker", "Two workers", "Gain", "Peak memory with two"],
        [
          ["CLI", ...rates(times[0], times[1]), "-"],
          [`MCP, ${CLIENTS} clients`, ...rates(times[2], times[3]), `${two.peakMegabytes().toFixed(0)} MB`],
        ],
      );
    }),
  );
}

console.log(`${cpus().length} cores of ${cpus()[0].model}. Medians of ${ROUNDS} rounds.`);
for (const file of files) {
  for (const mode of MODES) await benchmark(file, mode);
}

// Bytes that are no image are refused as soon as they are decoded, which leaves only the cost of the way in.
const noImage = preparedScan({
  image_base64: Buffer.concat([Buffer.from("text"), randomBytes(3_750_000)]).toString("base64"),
});
const [wayIn] = await withServer({}, (server) =>
  measure([() => mcpTime(server, noImage, { isError: true })]),
);
console.log(`\nSending, parsing and base64-decoding a 5 MB request: ${ms(wayIn)}`);
agent.destroy();

if (process.argv.length === 2) await import("./protocol.js");
