// Every limit, against a server under caps on memory and time. The deadlines are too long to wait for here:
// guarded_server_test.cpp shortens them, and bench/limits.js waits.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Readable } from "node:stream";
import { test } from "node:test";
import { jpeg } from "./support/large-files.js";
import {
  endure,
  nearLimitOrdeals,
  overLimitOrdeals,
  POST,
  requestOrdeals,
  startCappedServer,
  watchMemory,
} from "./support/ordeals.js";
import { boundsMemory, withServer } from "./support/program.js";
import { largePassport, passport } from "./support/samples.js";
import { callTool, http, openSocket, preparedScan, readToEnd } from "./support/wire.js";

async function assertScans(server, sample = passport) {
  const { structuredContent } = await callTool(server, "scan_document", { image_base64: sample.base64 });
  assert.deepEqual(structuredContent.mrz.lines, sample.mrz);
}

/** Connections that have each sent `start`. They note what they hear, and when they are closed. */
async function openMany(server, count, start) {
  const sockets = [];
  while (sockets.length < count) {
    const socket = await openSocket(server);
    socket
      .on("error", () => {})
      .resume()
      .write(start);
    sockets.push(socket);
  }
  return sockets;
}

const isUntouched = (socket) => socket.readyState === "open" && socket.bytesRead === 0;

async function withCappedServer(files, body) {
  const server = await startCappedServer(files);
  try {
    await body(server);
  } finally {
    await server.stop("SIGKILL");
  }
}

test("sent all together, each input gets its answer, and two workers stay under 400 MB", boundsMemory, (t) =>
  withCappedServer(undefined, async (server) => {
    const ordeals = [...requestOrdeals(), ...overLimitOrdeals(), ...nearLimitOrdeals({ allDoors: false })];
    const memory = watchMemory(server);
    const answers = await Promise.all(ordeals.map((ordeal) => endure(server, ordeal)));
    const peak = memory.stop();
    for (const [index, { name, status, says }] of ordeals.entries()) {
      await t.test(name, () => {
        assert.match(answers[index].text, says);
        assert.equal(answers[index].status, status);
      });
    }
    assert.ok(peak < 400, `${peak} MB`);
    await assertScans(server);
  }),
);

test("--decode-mib lets an image take more memory", () =>
  withServer({ args: ["--decode-mib", "256"] }, async (server) => {
    const image_base64 = jpeg(6000, 5500, { progressive: true }).toString("base64");
    const { structuredContent } = await callTool(server, "scan_document", { image_base64, mode: "mrz" });
    assert.equal(structuredContent.meta.status, "no_document_found");
  }));

test("1,000 idle connections and 1,000 unfinished headers delay nobody, and stay open", boundsMemory, () =>
  withCappedServer(undefined, async (server) => {
    const sockets = [...(await openMany(server, 1000, "")), ...(await openMany(server, 1000, POST))];
    await assertScans(server);
    assert.ok(sockets.every(isUntouched));
    assert.ok(server.peakMegabytes() < 150, `${server.peakMegabytes()} MB`);
  }),
);

test("1,000 bodies of 36 MiB that have barely begun delay no photo", boundsMemory, () =>
  withCappedServer(undefined, async (server) => {
    const sockets = await openMany(server, 1000, `${POST}Content-Length: ${36 * 2 ** 20}\r\n\r\n{"image":"`);
    await assertScans(server, largePassport);
    assert.ok(sockets.every(isUntouched));
  }),
);

test("with few descriptors, the longest idle connections make room for a request", boundsMemory, () =>
  withCappedServer("256:256", async (server) => {
    const sockets = await openMany(server, 400, "");
    await assertScans(server);
    assert.deepEqual([sockets.at(0), sockets.at(-1)].map(isUntouched), [false, true]);
  }),
);

test("fetch may send its body as a stream", () =>
  withServer({}, async (server) => {
    const { headers, body } = preparedScan({ image_base64: largePassport.base64 });
    const pieces = [body.subarray(0, 1), body.subarray(1, 100_000), body.subarray(100_000)];
    const response = await fetch(server.url, {
      method: "POST",
      headers,
      body: Readable.from(pieces),
      duplex: "half",
    });
    assert.deepEqual((await response.json()).result.structuredContent.mrz.lines, largePassport.mrz);
  }));

test("SIGTERM refuses new connections, and waits for chunks that are still arriving", () =>
  withServer({}, async (server) => {
    const chunk = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;
    const socket = await openSocket(server);
    socket.write(`${POST}Transfer-Encoding: chunked\r\nExpect: 100-continue\r\n\r\n${chunk('{"image":"')}`);
    await once(socket, "readable");
    const stopped = server.stop();
    await assert.rejects(async () => {
      for (;;) await http(server.url, { method: "GET", path: "/healthz" });
    }, /ECONNRE|socket hang up/);
    socket.write(chunk(`${passport.base64}"}`) + chunk(""));
    assert.match(await readToEnd(socket), /HTTP\/1.1 200 .*Connection: close.*"layout":"TD3"/s);
    assert.equal(await stopped, 0);
  }));
