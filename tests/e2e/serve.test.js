// `idlens serve` as an operator sees it: options, files, load and stopping.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { boundsMemory, filesUnder, runProgram, temporaryFolder, withServer } from "./support/program.js";
import { largePassport, passport, samplesFolder } from "./support/samples.js";
import { callTool, http, mcpRequest, openSocket, preparedScan, readToEnd, send } from "./support/wire.js";

const scanPassport = (server, args) =>
  callTool(server, "scan_document", { image_base64: passport.base64, ...args });
const hoursKept = ({ structuredContent: { meta } }) =>
  Math.round((Date.parse(meta.expires_at) - Date.parse(meta.created_at)) / 3_600_000);

function rowsBesideUsage(server) {
  const database = new DatabaseSync(join(server.home, ".local/share/idlens/scans.db"), { readOnly: true });
  const rows = database
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('usage', 'turns')")
    .all()
    .map(({ name }) => database.prepare(`SELECT * FROM ${name}`).all());
  database.close();
  return rows;
}

test("it prints a client configuration, and keeps its files in the XDG folders", () =>
  withServer({}, async (server) => {
    await scanPassport(server);
    const configuration = JSON.parse(server.output().match(/^\{.*^\}/ms)[0]);
    assert.equal(configuration.mcpServers.idlens.url, server.url.href);
    assert.ok(existsSync(join(server.home, ".local/share/idlens/scans.db")));
    assert.ok(existsSync(join(server.home, ".config/idlens/master.key")));
  }));

test("a result is kept for retain_hours, and with 0 it is only counted", () =>
  withServer({}, async (server) => {
    assert.equal(hoursKept(await scanPassport(server)), 24);
    assert.equal(hoursKept(await scanPassport(server, { retain_hours: 8760 })), 8760);
    const before = rowsBesideUsage(server);
    const { structuredContent } = await scanPassport(server, { retain_hours: 0 });
    assert.deepEqual([structuredContent.mrz.lines, structuredContent.scan_id], [passport.mrz, null]);
    assert.deepEqual(rowsBesideUsage(server), before);
    assert.equal(filesUnder(server.home).size, 4, "the key, the database, its log and the log's index");
  }));

test("options come from IDLENS_ variables too", () => {
  const data = temporaryFolder();
  const env = {
    IDLENS_DATA_DIR: data,
    IDLENS_MAX_RETAIN_HOURS: "2",
    IDLENS_IMAGE_ROOT: `${temporaryFolder()}:${samplesFolder}`,
  };
  return withServer({ env }, async (server) => {
    assert.equal(hoursKept(await callTool(server, "scan_document", { image_path: passport.file })), 2);
    assert.match((await scanPassport(server, { retain_hours: 3 })).content[0].text, /from 0 to 2\./);
    assert.ok(existsSync(join(data, "scans.db")));
  });
});

test("a mistyped IDLENS_ variable is an error, never the default", () => {
  for (const [command, variable, value, option] of [
    ["serve", "IDLENS_MAX_RETAIN_HOURS", "1h", "--max-retain-hours"],
    ["serve", "IDLENS_OAUTH_SCOPE", "two scopes", "--oauth-scope"],
    ["stdio", "IDLENS_RATE_LIMIT", "-1", "--rate-limit"],
  ]) {
    const { status, stderr } = runProgram([command], { env: { [variable]: value, IDLENS_PORT: "0" } });
    assert.equal(status, 2);
    assert.ok(stderr.includes(option), stderr);
  }
});

test("without --image-root, image_path is neither offered nor taken", () =>
  withServer({}, async (server) => {
    const { tools } = (await send(server, mcpRequest("tools/list"))).json.result;
    assert.equal(tools[0].inputSchema.properties.image_path, undefined);
    assert.equal((await callTool(server, "scan_document", { image_path: passport.path })).isError, true);
  }));

test("it refuses to start, and says why", async () => {
  const home = temporaryFolder();
  const assertRefused = (args, cause) => {
    const { status, stderr } = runProgram(["serve", ...args], { home });
    assert.equal(status, 1);
    assert.match(stderr, cause);
  };
  await withServer({ home }, (server) => assertRefused(["--port", server.url.port], /already in use/));
  assertRefused(["--port", "0", "--host", "0.0.0.0"], /loopback/);
  assertRefused(["--port", "0", "--image-root", join(home, "none")], /image root.*No such file/);

  const keyFile = join(home, ".config/idlens/master.key");
  writeFileSync(keyFile, "ab".repeat(32));
  const before = filesUnder(home);
  assertRefused(["--port", "0"], /Wrong key/);
  assert.deepEqual(filesUnder(home), before);
  rmSync(keyFile);
  assertRefused(["--port", "0"], /key file .* is missing/);
});

test("SIGTERM closes idle connections, answers the request in flight and exits with 0", () =>
  withServer({}, async (server) => {
    const idle = await openSocket(server);
    const { headers, body } = preparedScan({ image_base64: passport.base64 });
    const lines = Object.entries({
      ...headers,
      Host: "localhost",
      Expect: "100-continue",
      "Content-Length": body.length,
    });
    const busy = await openSocket(server);
    busy.write(`POST /mcp HTTP/1.1\r\n${lines.map((line) => line.join(": ")).join("\r\n")}\r\n\r\n`);
    await once(busy, "readable");

    const stopped = server.stop();
    assert.equal(await readToEnd(idle), "");
    busy.write(body);
    assert.match(await readToEnd(busy), /HTTP\/1.1 200 .*"layout":"TD3"/s);
    assert.equal(await stopped, 0);
  }));

test("two workers stay under 200 MB when many large requests arrive together", boundsMemory, () =>
  withServer({ args: ["--workers", "2"] }, async (server) => {
    const prepared = (bytes) => preparedScan({ image_base64: bytes.toString("base64") });
    const photo = prepared(largePassport.bytes);
    const largest = prepared(Buffer.concat([largePassport.bytes], 25 * 2 ** 20));
    const replies = await Promise.all(
      Array.from({ length: 40 }, (_, index) => http(server.url, index % 8 === 7 ? largest : photo)),
    );
    // On a slow machine some wait too long, and are told to come back.
    const answered = replies.filter((reply) => !(reply.status === 503 && reply.headers["retry-after"]));
    assert.ok(answered.length > 0);
    for (const { json } of answered)
      assert.deepEqual(json.result.structuredContent.mrz.lines, largePassport.mrz);
    assert.ok(server.peakMegabytes() < 200, `${server.peakMegabytes()} MB`);
  }),
);
