// Each official client lists, scans, gets and deletes, over each transport.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import * as modern from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as LegacyHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { binary, environment, repository, temporaryFolder, withServer } from "./support/program.js";
import { cutPassport, passport, samplesFolder } from "./support/samples.js";
import { VERSION } from "./support/wire.js";

const info = { name: "idlens-test", version: "1" };
const stdioOptions = () => ({
  command: binary,
  args: ["stdio"],
  env: environment(temporaryFolder(), { IDLENS_IMAGE_ROOT: samplesFolder }),
});
const withHttp = (body) => withServer({ args: ["--image-root", samplesFolder] }, body);

async function listScanGetDelete(client) {
  assert.equal((await client.listTools()).tools[0].name, "scan_document");
  const call = (name, args) => client.callTool({ name, arguments: args });
  const scan = (await call("scan_document", { image_path: passport.file, mode: "mrz" })).structuredContent;
  assert.deepEqual(scan.mrz.lines, passport.mrz);
  const { scan_id } = scan;
  assert.deepEqual((await call("get_scan", { scan_id })).structuredContent, scan);
  assert.equal((await call("delete_scan", { scan_id })).structuredContent.deleted, true);
  assert.equal((await call("get_scan", { scan_id })).isError, true);
}

async function connected(client, transport, body = listScanGetDelete) {
  await client.connect(transport);
  try {
    await body(client);
  } finally {
    await client.close();
  }
}

for (const [name, makeClient, Http, Stdio] of [
  [
    "client, on 2026-07-28",
    () => new modern.Client(info, { versionNegotiation: { mode: { pin: VERSION } } }),
    modern.StreamableHTTPClientTransport,
    ModernStdio,
  ],
  ["client, as it comes", () => new modern.Client(info), modern.StreamableHTTPClientTransport, ModernStdio],
  ["sdk", () => new LegacyClient(info), LegacyHttp, LegacyStdio],
]) {
  test(`${name}, over HTTP`, () => withHttp((server) => connected(makeClient(), new Http(server.url))));
  test(`${name}, over stdio`, () => connected(makeClient(), new Stdio(stdioOptions())));
}

for (const mode of ["form", "url"]) {
  test(`sdk, over stdio, retakes a photo in ${mode} mode`, () => {
    const client = new LegacyClient(info, { capabilities: { elicitation: { [mode]: {} } } });
    client.setRequestHandler(ElicitRequestSchema, async ({ params }) => {
      if (mode === "form")
        return { action: "accept", content: { choice: "retake", image_path: passport.file } };
      await fetch(params.url.replace("/capture/", "/v1/uploads/"), { method: "PUT", body: passport.bytes });
      return { action: "accept" };
    });
    return connected(client, new LegacyStdio(stdioOptions()), async () => {
      const result = await client.callTool({
        name: "scan_document",
        arguments: { image_path: cutPassport.file, mode: "mrz" },
      });
      assert.deepEqual(result.structuredContent.mrz.lines, passport.mrz);
    });
  });
}

/** The Inspector's command line, in the shape of a client. Each call is a process of its own. */
function inspector(target, era) {
  const run = (...args) => {
    const program = join(repository, "node_modules/.bin/mcp-inspector");
    const { stdout, stderr } = spawnSync(
      process.execPath,
      [program, "--cli", ...target, "--protocol-era", era, ...args],
      {
        env: environment(temporaryFolder(), { PATH: process.env.PATH }),
        encoding: "utf8",
        timeout: 120_000,
      },
    );
    assert.ok(stdout, stderr);
    return JSON.parse(stdout);
  };
  return {
    listTools: () => run("--method", "tools/list", "--strict"),
    callTool: ({ name, arguments: args }) =>
      run("--method", "tools/call", "--tool-name", name, "--tool-args-json", JSON.stringify(args)),
  };
}

for (const era of ["modern", "legacy"]) {
  test(`the Inspector, ${era}, over HTTP`, () =>
    withHttp((server) => listScanGetDelete(inspector([server.url.href], era))));
  test(`the Inspector, ${era}, over stdio`, () => {
    const variables = Object.entries(stdioOptions().env).flatMap((pair) => ["-e", pair.join("=")]);
    return listScanGetDelete(inspector([binary, "stdio", ...variables], era));
  });
}
