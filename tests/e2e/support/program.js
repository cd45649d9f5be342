// Runs the built program, in folders of its own.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));
export const binary = process.env.IDLENS_TEST_BINARY ?? join(repository, "build/idlens");
/** The options of a test that caps or measures the program's memory. */
export const boundsMemory = {
  skip: Boolean(process.env.IDLENS_TEST_SANITIZER) && "a sanitizer takes several times the program's memory",
};

const SERVE = [binary, "serve", "--port", "0"];

const cleanUps = [];
process.on("exit", () => {
  for (const cleanUp of cleanUps.reverse()) cleanUp();
});

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "idlens-test-"));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The contents of every file under a folder, by path. */
export function filesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return new Map(paths.filter((path) => statSync(path).isFile()).map((path) => [path, readFileSync(path)]));
}

/** Nothing is inherited, so that no test can reach a real store or be steered by an IDLENS_ variable. */
export const environment = (home, extra) => ({ HOME: home, TMPDIR: home, ...extra });

export function runProgram(args, { input, home = temporaryFolder(), env } = {}) {
  return spawnSync(binary, args, { input, env: environment(home, env), encoding: "utf8", timeout: 60_000 });
}

/** Starts `idlens serve`, or `command`, on a free port. All that it writes goes under `home` or into `output()`. */
export async function startServer({ command = SERVE, args = [], home = temporaryFolder(), env } = {}) {
  const child = spawn(command[0], [...command.slice(1), ...args], { cwd: home, env: environment(home, env) });
  cleanUps.push(() => child.kill("SIGKILL"));
  const ended = once(child, "close");
  let output = "";
  let announced;
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
        announced ??= output.match(/listening on (\S+)\n/);
        if (announced) resolve(announced[1]);
      });
    }
    ended.then(() => reject(new Error(`The server did not start: ${output}`)), reject);
  });
  return {
    url: new URL(url),
    home,
    pid: child.pid,
    output: () => output,
    peakMegabytes: () => readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024,
    /** Resolves to the exit status, which is null after a fatal signal. */
    stop: async (signal = "SIGTERM") => {
      child.kill(signal);
      return (await ended)[0];
    },
  };
}

/** Runs `body` with a server, and stops the server however that ends. */
export async function withServer(options, body) {
  const server = await startServer(options);
  try {
    return await body(server);
  } finally {
    await server.stop();
  }
}
