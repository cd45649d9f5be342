// A scan through each interface, beside the engine beneath it. Usage: ./run bench scans [FILE...]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { binary, repository, runProgram, temporaryFolder } from "../tests/e2e/support/program.js";
import { largePassport, parseJsonLines, passport } from "../tests/e2e/support/samples.js";
import { openDoors } from "./doors.js";
import { measure, median, milliseconds, printTable, ratio, repeated } from "./measure.js";

/** Each measure is repeated for about this many milliseconds a round. */
const BUDGET = 80;
const doors = await openDoors();

function engineTime(step, bytes, runs) {
  const times = execFileSync(join(dirname(binary), "bench/engine"), [step, runs + 1], { input: bytes });
  return median(String(times).trim().split("\n").slice(1).map(Number));
}

/** A process for one image is subtracted, which takes out its start. */
async function cliTime(file, mode, runs) {
  const timeOf = (count) =>
    milliseconds(() => {
      const args = ["scan", "--json", "--mode", mode, "--jobs", 1, ...Array(count).fill(file)];
      assert.equal(runProgram(args, { home: doors.home }).status, 0);
    });
  return ((await timeOf(2 * runs + 1)) - (await timeOf(1))) / (2 * runs);
}

async function rowOf(name, file, mode, pillow = "-") {
  const bytes = readFileSync(file);
  const image_base64 = bytes.toString("base64");
  const runs = Math.ceil(BUDGET / engineTime(mode, bytes, 1));
  const path = `/v1/scans?mode=${mode}&return_portrait=false`;
  const [decode, engine, ...interfaces] = await measure(
    [
      () => engineTime("decode", bytes, runs),
      () => engineTime(mode, bytes, runs),
      () => cliTime(file, mode, runs),
      repeated(runs, () => doors.rest("POST", path, "application/octet-stream", bytes)),
      repeated(runs, doors.mcp.tool("scan_document", { image_base64, mode })),
      repeated(runs, doors.stdio.tool("scan_document", { image_base64, mode })),
    ],
    3,
  );
  const times = [decode, engine, ...interfaces].map((time) => time.toFixed(1));
  return [name, Math.round(bytes.length / 1000), pillow, ...times, ratio(Math.max(...interfaces), engine)];
}

async function table(title, inputs) {
  const rows = [];
  for (const input of inputs) rows.push(await rowOf(...input));
  const interfaces = ["CLI", "REST", "MCP", "stdio"];
  printTable(title, ["Input", "kB", "Pillow", "Decode", "Engine", ...interfaces, "Worst to engine"], rows);
}

const given = process.argv.slice(2).map((file) => resolve(file));
const licences = ["plain.jpg", "12mp.jpg"].map((name) => join(repository, "fixtures/barcodes", name));
const photos = given.length > 0 ? given : [passport.path, largePassport.path];
await table("Milliseconds for one scan. The three servers also store it", [
  ...photos.map((file) => [`Zone: ${basename(file)}`, file, "mrz"]),
  ...photos.map((file) => [`Zone and print: ${basename(file)}`, file, "full"]),
  ...licences.map((file) => [`Barcode: ${basename(file)}`, file, "full"]),
]);

for (const file of new Set([photos[0], photos.at(-1)])) {
  const saved = execFileSync("/usr/bin/python3", [
    join(repository, "bench/save_formats.py"),
    file,
    temporaryFolder(),
  ]);
  await table(
    `The zone of ${basename(file)}, saved in each format`,
    parseJsonLines(String(saved)).map(({ name, path, pillow }) => [name, path, "mrz", pillow]),
  );
}
await doors.close();
