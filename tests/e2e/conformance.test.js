// The official conformance suite, on the protocol core with the suite's own tools, and on idlens as it ships.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { binary, temporaryFolder, withServer } from "./support/program.js";
import { conformanceSuite } from "./support/schemas.js";
import { mcpRequest, send, VERSION } from "./support/wire.js";

const withCore = (args, body) =>
  withServer({ command: [join(dirname(binary), "tests/server/conformance_server")], args }, body);

/** Gives each scenario's checks, by its name. */
function runSuite(server, ...args) {
  const folder = temporaryFolder();
  const command = [conformanceSuite, "server", "--url", server.url, "--output-dir", folder, ...args];
  spawnSync(process.execPath, command, { cwd: folder, stdio: "ignore", timeout: 240_000 });
  const checksIn = (name) => JSON.parse(readFileSync(join(folder, name, "checks.json")));
  return new Map(
    readdirSync(folder).map((name) => [name.match(/^server-(.*)-\d{4}-\d\d-\d\dT/)[1], checksIn(name)]),
  );
}

function faultsOf(results, scenarios) {
  return scenarios.flatMap((scenario) => {
    assert.ok(
      results.get(scenario)?.some(({ status }) => status === "SUCCESS"),
      `${scenario} did not run`,
    );
    return results.get(scenario).filter(({ status }) => status === "FAILURE" || status === "WARNING");
  });
}

const FOR_ANY_SERVER = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];

test("the protocol core passes every required scenario, with no warning", () =>
  withCore([], (server) => {
    const list = readFileSync(join(conformanceSuite, `../../requirements/${VERSION}.yaml`), "utf8");
    const required = list.match(/^server:\n(.*?)\n\n/ms)[1].match(/(?<=- )\S+/g);
    assert.equal(required.length, 37);
    assert.deepEqual(faultsOf(runSuite(server, "--requirements", VERSION), required), []);
  }));

test("idlens passes every scenario that applies to any server", () =>
  withServer({}, (server) => {
    const faults = faultsOf(runSuite(server, "--requirements", VERSION), [
      ...FOR_ANY_SERVER,
      "server-sse-multiple-streams",
      "caching",
      "sep-2164-resource-not-found",
      "http-header-validation",
      "input-required-result-unsupported-methods",
      "server-stateless",
    ]);
    // These four checks of server-stateless call the suite's own tools.
    assert.deepEqual(
      faults.map(({ id, details }) => [id, details.untestable]),
      [
        ["sep-2575-server-rejects-undeclared-capability", true],
        ["sep-2575-missing-capability-http-400", true],
        ["sep-2575-http-server-no-independent-requests-on-stream", true],
        ["sep-2575-server-no-log-without-loglevel", true],
      ],
    );
  }));

test("idlens passes the legacy scenarios that apply to any server", () =>
  withServer({}, (server) => {
    const results = runSuite(server, "--requirements", "2025-11-25");
    assert.deepEqual(faultsOf(results, [...FOR_ANY_SERVER, "server-initialize", "ping"]), []);
  }));

test("a list that is longer than a page comes whole and in order", async () => {
  const pagesOf = (pageSize, method, key) =>
    withCore([pageSize], async (server) => {
      const pages = [];
      let cursor;
      do {
        const { result } = (await send(server, mcpRequest(method, { cursor }))).json;
        pages.push(result[key]);
        cursor = result.nextCursor;
      } while (cursor);
      return pages;
    });
  for (const key of ["tools", "prompts", "resources"]) {
    const [whole] = await pagesOf(50, `${key}/list`, key);
    assert.deepEqual(
      await pagesOf(1, `${key}/list`, key),
      whole.map((item) => [item]),
    );
  }
});
