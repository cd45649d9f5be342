// Every call but a scan, through each interface that offers it, beside its floor. Usage: ./run bench calls
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { closeSync, fsyncSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { binary, repository, runProgram, startServer } from "../tests/e2e/support/program.js";
import { cutPassport, largePassport, passport } from "../tests/e2e/support/samples.js";
import { firstAnswerOnStdio, openDoors, prepareHttp } from "./doors.js";
import { measure, milliseconds, printTable, ratio, repeated, sent } from "./measure.js";

const doors = await openDoors();
const { mcp, stdio, rest, home } = doors;
const rows = [];

/** `ways` are the measures of the CLI, REST, MCP and stdio, with null for one that lacks the call. */
async function addRow(name, [floorName, floor], ways) {
  const [base, ...times] = await measure([floor, ...ways.map((way) => way ?? (() => null))]);
  const shown = (time) => (time === null ? "-" : time.toFixed(2));
  rows.push([name, ...times.map(shown), floorName, shown(base), ratio(Math.max(...times), base)]);
}

const roundTrip = ["GET /healthz", sent(100, rest("GET", "/healthz"))];
function durableWrite(bytes) {
  const write = () => {
    const file = openSync(join(home, "floor"), "w");
    writeSync(file, bytes);
    fsyncSync(file);
    closeSync(file);
  };
  return ["Write and fsync", repeated(5, write)];
}
const overMcp = (measureOf) => [mcp, stdio].map(measureOf);
const scanned = async (door, mode = "mrz") =>
  (await door.tool("scan_document", { image_base64: passport.base64, mode })()).value.scan_id;

const zone = passport.mrz.join("\n");
const prose = readFileSync(join(repository, "docs/files.md"), "utf8").slice(0, 3000);
for (const [name, text] of [
  ["Parse a zone", zone],
  ["Parse one among 3 kB of text", `${prose}\n${zone}\n`],
])
  await addRow(name, roundTrip, [
    null,
    null,
    ...overMcp((door) => sent(50, door.tool("parse_mrz", { text }))),
  ]);

for (const mode of ["mrz", "full"]) {
  const ids = [await scanned(mcp, mode), await scanned(stdio, mode)];
  await addRow(`Get a ${mode} result`, roundTrip, [
    null,
    sent(100, rest("GET", `/v1/scans/${ids[0]}`)),
    ...overMcp((door, index) => sent(100, door.tool("get_scan", { scan_id: ids[index] }))),
  ]);
}

for (let count = 0; count < 100; ++count) await Promise.all(overMcp((door) => scanned(door)));
for (const limit of [1, 100]) {
  await addRow(`List ${limit}`, roundTrip, [
    null,
    sent(20, rest("GET", `/v1/scans?limit=${limit}`)),
    ...overMcp((door) => sent(20, door.tool("list_scans", { limit }))),
  ]);
}

const deleting = (door, prepare) => async () => (await prepare(await scanned(door))()).time;
await addRow("Delete", durableWrite(Buffer.alloc(4096)), [
  null,
  deleting(mcp, (id) => rest("DELETE", `/v1/scans/${id}`)),
  ...overMcp((door) => deleting(door, (scan_id) => door.tool("delete_scan", { scan_id }))),
]);

for (const [words, query, limit] of [
  ["one word", "retake", 5],
  ["15 words", "how is the master key of a store on PostgreSQL rotated, and what is logged", 20],
]) {
  const searches = overMcp((door) => sent(20, door.tool("search_docs", { query, limit })));
  await addRow(`Search, ${words}`, roundTrip, [null, null, ...searches]);
}

/** The time of several requests together. */
const total = (...answers) => ({ time: answers.reduce((sum, { time }) => sum + time, 0) });

for (const { bytes } of [passport, largePassport]) {
  async function upload(door) {
    const made = await door.tool("create_upload")();
    return total(made, await prepareHttp("PUT", new URL(made.value.upload_url), {}, bytes)());
  }
  const uploads = overMcp((door) => sent(3, () => upload(door)));
  await addRow(`Upload ${Math.round(bytes.length / 1000)} kB`, durableWrite(bytes), [null, null, ...uploads]);
}

const cut = { name: "scan_document", arguments: { image_base64: cutPassport.base64, mode: "mrz" } };
for (const [name, photo] of [
  ["Retake by link", passport],
  ["The same, with 12 megapixels", largePassport],
]) {
  const opensLinks = { elicitation: { url: {} } };
  async function retake(door) {
    const asked = await door.prepare("tools/call", cut, opensLinks)();
    const { requestState, inputRequests } = asked.value;
    const url = new URL(inputRequests.retake.params.url.replace("capture", "v1/uploads"));
    const upload =
      door === mcp ? rest("PUT", url, undefined, photo.bytes) : prepareHttp("PUT", url, {}, photo.bytes);
    const uploaded = await upload();
    const retry = { ...cut, requestState, inputResponses: { retake: { action: "accept" } } };
    const read = await door.prepare("tools/call", retry, opensLinks)();
    assert.equal(read.value.mrz.status, "passed");
    return total(asked, uploaded, read);
  }
  const scans = [cutPassport, photo].map(({ base64 }) =>
    mcp.tool("scan_document", { image_base64: base64, mode: "mrz" }),
  );
  const floor = ["Its two scans", sent(3, async () => total(await scans[0](), await scans[1]()))];
  await addRow(name, floor, [null, null, ...overMcp((door) => sent(3, () => retake(door)))]);
}

async function serverStart() {
  let server;
  const time = await milliseconds(async () => {
    server = await startServer({ home });
    await fetch(new URL("/readyz", server.url));
  });
  await server.stop();
  return time;
}
const stdioStart = () => firstAnswerOnStdio([binary], home);
await addRow(
  "Start, to the first answer",
  ["tesseract --version", repeated(3, () => spawnSync("tesseract", ["--version"]))],
  [repeated(3, () => runProgram(["parse"], { input: zone, home })), serverStart, serverStart, stdioStart],
);

printTable(
  "Milliseconds for one call",
  ["Call", "CLI", "REST", "MCP", "stdio", "Floor", "", "Worst to floor"],
  rows,
);
await doors.close();
