// Stores of each kind, and scans through REST, for the tests and benchmarks of the store.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { repository, runProgram, startServer, temporaryFolder } from "./program.js";
import { http } from "./wire.js";

export const STORE_KINDS = ["SQLite", "PostgreSQL"];

/** Where a new store of that kind will be, and the ways to reach it. */
export function newStore(kind, postgres) {
  const home = temporaryFolder();
  const url = kind === "PostgreSQL" ? postgres.newDatabase() : undefined;
  const dataDir = join(home, "data");
  const keyFile = join(home, "master.key");
  const env = {
    IDLENS_DATA_DIR: dataDir,
    IDLENS_KEY_FILE: keyFile,
    IDLENS_DATABASE_URL: url,
    IDLENS_RATE_LIMIT: "0",
  };
  return {
    home,
    url,
    dataDir,
    keyFile,
    env,
    run: (...args) => runProgram(args, { home, env }),
    serve: (options = {}) => startServer({ home, ...options, env: { ...env, ...options.env } }),
    /** Runs a statement as someone with access to the database would. */
    tamper(statement) {
      if (url) return postgres.sql(statement, url);
      const database = new DatabaseSync(join(dataDir, "scans.db"));
      database.exec(`PRAGMA busy_timeout = 5000; ${statement}`);
      database.close();
    },
  };
}

/** The zone alone, which is read in moments. */
const SMALL_IMAGE = readFileSync(join(repository, "fixtures/formats/colour.png")).toString("base64");

/** `headers` go with every request. */
export function restClient(server, { agent, ...headers } = {}) {
  const ask = (method, path, body, more) =>
    http(server.url, {
      method,
      path,
      agent,
      body: body && JSON.stringify(body),
      headers: { "Content-Type": body && "application/json", ...headers, ...more },
    });
  return {
    ask,
    scan: (reference, options) =>
      ask("POST", "/v1/scans", { image: SMALL_IMAGE, reference, options: { mode: "mrz", ...options } }),
    get: (id) => ask("GET", `/v1/scans/${id}`),
    erase: (id) => ask("DELETE", `/v1/scans/${id}`),
    readiness: async () => (await ask("GET", "/readyz")).status,
  };
}

/** The variables that put a program's wall clock under libfaketime, at the offset that `file` holds. */
export const clockFromFile = (file) => ({
  LD_PRELOAD: execFileSync("faketime", ["-m", "now", "printenv", "LD_PRELOAD"], { encoding: "utf8" }).trim(),
  FAKETIME_TIMESTAMP_FILE: file,
  FAKETIME_NO_CACHE: "1",
  FAKETIME_DONT_FAKE_MONOTONIC: "1",
});
