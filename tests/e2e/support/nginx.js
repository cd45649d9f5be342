// nginx in front of replicas, configured as docs/operating.md says, on a port and in a folder of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { repository, temporaryFolder } from "./program.js";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Each answer names, in X-Replica, the replica or replicas that nginx tried. */
export async function startNginx(port, replicas) {
  const folder = temporaryFolder();
  const documented = readFileSync(join(repository, "docs/operating.md"), "utf8").match(
    /```nginx\n(.*?)```/s,
  )[1];
  const site = documented
    .replace(/( *server 10\..*\n)+/, replicas.map(({ url }) => `server ${url.host};\n`).join(""))
    .replace(/listen .*/, `listen 127.0.0.1:${port}; add_header X-Replica $upstream_addr always;`)
    .replace(/ssl_certificate.*/g, "");
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (each) => `${each}_temp_path ${each};`,
  );
  const configuration = join(folder, "nginx.conf");
  writeFileSync(
    configuration,
    `daemon off; master_process off; pid pid; events {} http { ${paths.join(" ")} ${site} }`,
  );
  const child = spawn("/usr/sbin/nginx", ["-p", folder, "-c", configuration, "-e", "stderr"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const url = new URL(`http://127.0.0.1:${port}/mcp`);
  while (!(await fetch(new URL("/healthz", url)).catch(() => null))) {
    if (child.exitCode !== null) throw new Error(`nginx did not start: ${log}`);
    await sleep(20);
  }
  return { url, stop: () => child.kill() && ended };
}
