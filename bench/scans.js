// A scan through each interface, beside the engine beneath it. Usage: ./run bench scans [FILE...]
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { binary, repository, temporaryFolder } from "../tests/e2e/support/program.js";
import { largePassport, parseJsonLines, passport } from "../tests/e2e/support/samples.js";
import { openDoors } from "./doors.js";
import { measure, median, printTable, ratio, repeated, sent } from "./measure.js";

/** Each measure is repeated for about this many milliseconds a round. */
const BUDGET = 60;
const MAX_FILE_BYTES = 25 << 20;
const COLUMNS = ["Decode", "Engine", "CLI", "REST", "MCP", "stdio", "Send", "Worst to engine"];

const doors = await openDoors();
const sink = spawn("cat", { stdio: ["pipe", "ignore", "inherit"] });
const discard = promisify(sink.stdin.write.bind(sink.stdin));

/** The first run, which loads what the others use, is left out. */
function engineTime(step, bytes, runs) {
  const times = execFileSync(join(dirname(binary), "bench/engine"), [step, runs + 1], { input: bytes });
  return median(String(times).trim().split("\n").slice(1).map(Number));
}

/** From one result to the next, which leaves out the start. */
async function cliTime(file, mode, runs) {
  const child = spawn(binary, ["scan", "--json", "--mode", mode, "--jobs", 1, ...Array(runs + 1).fill(file)]);
  const stamps = [];
  createInterface({ input: child.stdout }).on("line", () => stamps.push(performance.now()));
  assert.deepEqual(await once(child, "close"), [0, null]);
  return (stamps.at(-1) - stamps[0]) / runs;
}

async function rowOf(name, file, mode, ...more) {
  const bytes = readFileSync(file);
  const start = [name, Math.round(bytes.length / 1000), ...more];
  if (bytes.length > MAX_FILE_BYTES) return [...start, ...COLUMNS.slice(1).fill("-"), "Over the limit"];
  const image_base64 = bytes.toString("base64");
  const text = Buffer.from(image_base64);
  const runs = Math.ceil(BUDGET / engineTime(mode, bytes, 1));
  const path = `/v1/scans?mode=${mode}&return_portrait=false`;
  const times = await measure([
    () => engineTime("decode", bytes, runs),
    () => engineTime(mode, bytes, runs),
    () => cliTime(file, mode, runs),
    sent(runs, doors.rest("POST", path, "application/octet-stream", bytes)),
    sent(runs, doors.mcp.tool("scan_document", { image_base64, mode })),
    sent(runs, doors.stdio.tool("scan_document", { image_base64, mode })),
    repeated(runs, () => discard(text)),
  ]);
  const [, engine, ...interfaces] = times.slice(0, -1);
  return [...start, ...times.map((time) => time.toFixed(1)), ratio(Math.max(...interfaces), engine)];
}

async function table(title, more, inputs) {
  const rows = [];
  for (const input of inputs) rows.push(await rowOf(...input));
  printTable(title, ["Input", "kB", ...more, ...COLUMNS], rows);
}

const given = process.argv.slice(2).map((file) => resolve(file));
const photos = given.length > 0 ? given : [passport.path, largePassport.path];
const licences = given.length > 0 ? [] : ["plain.jpg", "12mp.jpg"];
await table(
  "Milliseconds for one scan. The three servers also store it. Send: the base64 alone, to cat >/dev/null",
  [],
  [
    ...photos.map((file) => [`Zone: ${basename(file)}`, file, "mrz"]),
    ...photos.map((file) => [`Zone and print: ${basename(file)}`, file, "full"]),
    ...licences.map((name) => [`Barcode: ${name}`, join(repository, "fixtures/barcodes", name), "full"]),
  ],
);

// Pillow opens neither of these.
for (const file of photos.filter((each) => !/\.(hei[cf]|pdf)$/i.test(each))) {
  const script = join(repository, "bench/save_formats.py");
  const saved = parseJsonLines(String(execFileSync("/usr/bin/python3", [script, file, temporaryFolder()])));
  await table(
    `The zone of ${basename(file)}, saved in each format`,
    ["Pillow"],
    saved.map(({ name, path, pillow }) => [name, path, "mrz", pillow]),
  );
}
sink.stdin.end();
await doors.close();
