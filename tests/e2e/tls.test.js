// `idlens serve --tls-cert --tls-key`, with a chain from an authority that the test makes.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect as connectPlainly } from "node:net";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { connect, setDefaultCACertificates } from "node:tls";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { runProgram, startServer, temporaryFolder } from "./support/program.js";
import { largePassport, passport } from "./support/samples.js";
import { exchangeBytes, mcpRequest, openSocket, readToEnd, VERSION } from "./support/wire.js";

const folder = temporaryFolder();
const file = (name) => join(folder, name);
const openssl = (line) => execFileSync("openssl", line.split(" "), { cwd: folder, stdio: "pipe" });
const issue = (name, more = "") =>
  openssl(
    `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=${name} -keyout ${name}.key -out ${name}.pem${more}`,
  );
issue("root");
issue("middle", " -CA root.pem -CAkey root.key");
issue("leaf", " -CA middle.pem -CAkey middle.key -addext subjectAltName=IP:127.0.0.1");
writeFileSync(file("chain.pem"), ["leaf.pem", "middle.pem"].map((name) => readFileSync(file(name))).join(""));
setDefaultCACertificates([readFileSync(file("root.pem"))]);

test("it refuses to start with files that it cannot use, and says which", () => {
  openssl("pkey -in leaf.key -aes256 -passout pass:secret -out locked.key");
  for (const [cert, key, cause] of [
    ["none.pem", "leaf.key", /--tls-cert .*none.pem.*No such file/],
    ["leaf.key", "leaf.key", /--tls-cert .*certificate in PEM/],
    ["chain.pem", "root.key", /--tls-key .*root.key must be that certificate's/],
    ["chain.pem", "locked.key", /--tls-key .*no passphrase/],
  ]) {
    const { status, stderr } = runProgram([
      "serve",
      "--port",
      "0",
      "--tls-cert",
      file(cert),
      "--tls-key",
      file(key),
    ]);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
  assert.match(runProgram(["serve", "--tls-cert", file("chain.pem")]).stderr, /requires --tls-key/);
});

describe("a server with a certificate", () => {
  let server;
  before(async () => {
    server = await startServer({
      env: { IDLENS_TLS_CERT: file("chain.pem"), IDLENS_TLS_KEY: file("leaf.key") },
    });
  });
  after(() => server.stop("SIGKILL"));

  const curl = (...args) =>
    promisify(execFile)("curl", [
      "-sS",
      "--fail-with-body",
      "--noproxy",
      "*",
      "--cacert",
      file("root.pem"),
      ...args,
    ]);

  async function openTls(options) {
    const socket = connect({ host: server.url.hostname, port: server.url.port, ...options });
    await once(socket, "secureConnect");
    return socket;
  }

  /** A subscription, once its event stream has begun. */
  async function listen(options) {
    const { headers, message } = mcpRequest("subscriptions/listen", { notifications: {} });
    const body = JSON.stringify(message);
    const lines = Object.entries({ ...headers, Host: "localhost", "Content-Length": body.length })
      .filter(([, value]) => value !== undefined)
      .map((line) => `${line.join(": ")}\r\n`);
    const socket = await openTls(options);
    socket.write(`POST /mcp HTTP/1.1\r\n${lines.join("")}\r\n${body}`);
    await once(socket, "readable");
    assert.match(String(socket.read()), /^HTTP\/1.1 200 .*text\/event-stream.*acknowledged/s);
    return socket;
  }

  test("the official client scans, with progress, a file that curl has uploaded in chunks", async () => {
    const client = new Client(
      { name: "idlens-test", version: "1" },
      { versionNegotiation: { mode: { pin: VERSION } } },
    );
    await client.connect(new StreamableHTTPClientTransport(server.url));
    const { upload_id, upload_url } = (await client.callTool({ name: "create_upload", arguments: {} }))
      .structuredContent;
    assert.match(upload_url, /^https:/);
    const uploading = curl("-T", "-", upload_url);
    uploading.child.stdin.end(largePassport.bytes);
    await uploading;

    const steps = [];
    const { structuredContent, content } = await client.callTool(
      { name: "scan_document", arguments: { upload_id, return_document_crop: true } },
      { onprogress: (step) => steps.push(step) },
    );
    await client.close();
    assert.deepEqual(structuredContent.mrz.lines, largePassport.mrz);
    assert.ok(steps.length > 0);
    assert.ok(content.some((block) => block.type === "image"));
  });

  test("TLS 1.2 and 1.3 are spoken, and nothing older", async () => {
    for (const version of ["1.2", "1.3"]) {
      assert.match(
        (await curl(`--tlsv${version}`, "--tls-max", version, new URL("/healthz", server.url).href)).stdout,
        /ok/,
      );
    }
    await assert.rejects(
      openTls({ minVersion: "TLSv1", maxVersion: "TLSv1.1", ciphers: "ALL:@SECLEVEL=0" }),
      /alert protocol version/,
    );
  });

  test("requests that share a TLS record are all answered", async () => {
    const socket = await openTls();
    const request = (more) => `GET /healthz HTTP/1.1\r\nHost: localhost\r\n${more}\r\n\r\n`;
    // Each fills the server's buffer exactly, so that the next is inside OpenSSL and not in the socket.
    const padded = request("Padding: ".padEnd(4096 - request("").length, "x"));
    socket.write(padded + padded + request("Connection: close"));
    assert.equal((await readToEnd(socket)).match(/HTTP\/1.1 200/g).length, 3);
  });

  test("no session can be resumed", async () => {
    for (const maxVersion of ["TLSv1.2", "TLSv1.3"]) {
      let session;
      const first = await openTls({ maxVersion });
      first.on("session", (offered) => {
        session = offered;
      });
      session ??= first.getSession();
      await readToEnd(first.end("GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"));
      const second = await openTls({ maxVersion, session });
      assert.equal(second.isSessionReused(), false, maxVersion);
      second.destroy();
    }
  });

  test("plain HTTP is told to use https", async () => {
    assert.match(
      await exchangeBytes(server, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"),
      /^HTTP\/1.1 400 .*use https/s,
    );
  });

  test("an event stream ends when its client hangs up", async () => {
    const socket = await listen({ allowHalfOpen: true });
    socket.end();
    await readToEnd(socket);
  });

  test("clients that vanish, or stall in the handshake, delay nobody", async () => {
    const stalled = await openSocket(server);
    stalled.write("\x16\x03\x01");
    for (let round = 0; round < 20; round++) {
      const raw = connectPlainly(server.url.port, server.url.hostname);
      const socket = await openTls({ socket: raw });
      socket
        .on("error", () => {})
        .write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(50), () => raw.destroy());
    }
    const response = await fetch(new URL("/v1/scans", server.url), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ image: passport.base64 }),
    });
    assert.deepEqual((await response.json()).mrz.lines, passport.mrz);
    assert.equal(stalled.readyState, "open");
    stalled.destroy();
  });

  test("SIGTERM closes idle connections, ends event streams and exits with 0", async () => {
    const [idle, stream] = [await openTls(), await listen()];
    const stopped = server.stop();
    assert.equal(await readToEnd(idle), "");
    assert.match(await readToEnd(stream), /0\r\n\r\n$/);
    assert.equal(await stopped, 0);
  });
});
