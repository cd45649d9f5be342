// idlens beside a minimal server on the official TypeScript SDK. Usage: ./run bench protocol
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, repository, startServer, temporaryFolder } from "../tests/e2e/support/program.js";
import { passport } from "../tests/e2e/support/samples.js";
import { callTool, mcpRequest, send, toolRequest } from "../tests/e2e/support/wire.js";
import { firstAnswerOnStdio, SERVE_WITHOUT_LOG } from "./doors.js";
import { measure, ms, printTable, ratio } from "./measure.js";

const CONNECTIONS = 16;
const SECONDS_A_ROUND = 1;
const sdkServer = [process.execPath, join(repository, "bench/sdk-server.js")];

function requestsASecond(server, { headers, message }) {
  const script = join(temporaryFolder(), "request.lua");
  writeFileSync(script, `wrk.method = "POST"\nwrk.body = [==[${JSON.stringify(message)}]==]\n`);
  const given = Object.entries(headers).flatMap(([name, value]) =>
    value ? ["-H", `${name}: ${value}`] : [],
  );
  const args = ["-t1", `-c${CONNECTIONS}`, `-d${SECONDS_A_ROUND}`, "-s", script, ...given, server.url];
  const report = execFileSync("wrk", args, { encoding: "utf8" });
  assert.doesNotMatch(report, /Non-2xx|Socket errors/);
  return Number(report.match(/Requests\/sec:\s*(\S+)/)[1]);
}

// This process reads nothing while wrk runs, so a log would fill its pipe.
const ours = await startServer({ command: SERVE_WITHOUT_LOG });
const scan = (await callTool(ours, "scan_document", { image_base64: passport.base64 })).structuredContent;
const theirs = await startServer({ command: [...sdkServer, "http", JSON.stringify(scan)] });

const rows = [];
for (const [name, request] of [
  ["tools/list", mcpRequest("tools/list")],
  ["get_scan", toolRequest("get_scan", { scan_id: scan.scan_id })],
]) {
  const sizes = [];
  for (const server of [ours, theirs]) {
    const { json, text } = await send(server, request);
    assert.ok(json.result && !json.result.isError, text);
    sizes.push(text.length);
    requestsASecond(server, request); // Lets Node's compiler warm up.
  }
  const rates = await measure([ours, theirs].map((server) => () => requestsASecond(server, request)));
  rows.push([name, ...rates.map(Math.round), ratio(...rates), ...sizes]);
}
await Promise.all([ours.stop(), theirs.stop()]);

printTable(
  `Requests a second over HTTP, on ${CONNECTIONS} connections`,
  ["Request", "idlens", "SDK", "Ratio", "Bytes from idlens", "Bytes from the SDK"],
  rows,
);

const [existing, fresh, sdk] = await measure([
  () => firstAnswerOnStdio([binary], ours.home),
  () => firstAnswerOnStdio([binary], temporaryFolder()),
  () => firstAnswerOnStdio(sdkServer, ours.home),
]);
printTable(
  "The first answer on stdio",
  ["Store", "idlens", "SDK", "Ratio"],
  [
    ["Existing", ms(existing), ms(sdk), ratio(existing, sdk)],
    ["New", ms(fresh), ms(sdk), ratio(fresh, sdk)],
  ],
);
