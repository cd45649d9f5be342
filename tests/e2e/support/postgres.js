// A throwaway PostgreSQL cluster, on a socket in a folder of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { repository, temporaryFolder } from "./program.js";

/** As pg_ctl names them. `immediate` is a crash: what was not flushed is lost. */
const SIGNALS = { fast: "SIGINT", immediate: "SIGQUIT" };

/** Call `stop` when done: a running cluster keeps Node.js alive. */
export async function startPostgres({ fsync = "off" } = {}) {
  const folder = temporaryFolder();
  const env = { PATH: process.env.PATH };
  const urlOf = (database) => `postgresql://idlens@/${database}?host=${folder}`;
  let child;
  let ended;
  let databases = 0;

  async function start() {
    child = spawn(join(repository, "tests/postgres.sh"), [folder, fsync], {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    ended = once(child, "close");
    let log = "";
    await new Promise((resolve, reject) => {
      child.stderr.on("data", (text) => {
        log = log.slice(-4000) + text;
        if (log.includes("ready to accept connections")) resolve();
      });
      ended.then(() => reject(new Error(`PostgreSQL did not start: ${log}`)), reject);
    });
  }

  async function stop(mode = "fast") {
    child.kill(SIGNALS[mode]);
    await ended;
  }

  /** The rows, one a line. */
  const sql = (statement, url = urlOf("postgres")) =>
    execFileSync("psql", ["-XqAt", "-v", "ON_ERROR_STOP=1", "-c", statement, url], {
      env,
      encoding: "utf8",
    }).trim();

  await start();
  return {
    url: urlOf("postgres"),
    start,
    stop,
    sql,
    restart: async (mode) => {
      await stop(mode);
      await start();
    },
    /** The URL of another empty database. */
    newDatabase: () => {
      const name = `test${++databases}`;
      sql(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
  };
}
