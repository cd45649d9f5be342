// One store behind each interface. REST and MCP use a key, and every log goes to /dev/null.
//
// A request's bytes are made beforehand, and its answer is parsed afterwards. What is timed runs from the
// first byte written to the last byte read, so it holds next to none of the client's own work.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { keys } from "../tests/e2e/support/callers.js";
import { binary, environment, startServer, temporaryFolder } from "../tests/e2e/support/program.js";
import { mcpRequest } from "../tests/e2e/support/wire.js";

export const SERVE_WITHOUT_LOG = ["/bin/sh", "-c", 'exec "$0" serve --port 0 2>/dev/null', binary];

/** Resolves to the milliseconds, and the answer's text. */
function exchange(request, output, input, isWhole) {
  return new Promise((resolve, reject) => {
    const chunks = [];
    const cutOff = () => reject(new Error("The server closed the connection."));
    input.once("close", cutOff).on("data", function take(chunk) {
      const time = performance.now() - start;
      chunks.push(chunk);
      if (!isWhole(chunks)) return;
      input.off("close", cutOff).off("data", take);
      resolve({ time, text: String(Buffer.concat(chunks)) });
    });
    const start = performance.now();
    output.write(request);
  });
}

function isWholeResponse(chunks) {
  const head = chunks[0].toString("latin1", 0, chunks[0].indexOf("\r\n\r\n") + 4);
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  return size === head.length + Number(head.match(/^Content-Length: (\d+)/im)[1]);
}

const isWholeLine = (chunks) => chunks.at(-1).at(-1) === 10;

const sockets = new Map();

async function socketTo({ host, hostname, port }) {
  if (!sockets.get(host)?.writable) {
    sockets.set(host, connect({ host: hostname, port, noDelay: true }));
    await once(sockets.get(host), "connect");
  }
  return sockets.get(host);
}

/** Like each way to prepare a request here, this gives what sends it, which resolves to `{ time, value }`. */
export function prepareHttp(method, url, headers = {}, body = Buffer.alloc(0)) {
  const fields = Object.entries({ Host: url.host, "Content-Length": String(body.length), ...headers })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${value}\r\n`);
  const head = `${method} ${url.pathname}${url.search} HTTP/1.1\r\n${fields.join("")}\r\n`;
  const request = Buffer.concat([Buffer.from(head), body]);
  return async () => {
    const socket = await socketTo(url);
    const { time, text } = await exchange(request, socket, socket, isWholeResponse);
    assert.match(text, /^HTTP\/1.1 200 /);
    return { time, value: JSON.parse(text.slice(text.indexOf("\r\n\r\n"))) };
  };
}

function prepareLine(child, message) {
  const line = Buffer.from(`${JSON.stringify(message)}\n`);
  return async () => {
    const { time, text } = await exchange(line, child.stdin, child.stdout, isWholeLine);
    return { time, value: JSON.parse(text) };
  };
}

function mcpDoor(prepareMessage) {
  function prepare(...request) {
    const send = prepareMessage(mcpRequest(...request));
    return async () => {
      const { time, value: reply } = await send();
      assert.ok(reply.result && !reply.result.isError, JSON.stringify(reply).slice(0, 400));
      return { time, value: reply.result.structuredContent ?? reply.result };
    };
  }
  return { prepare, tool: (name, args = {}) => prepare("tools/call", { name, arguments: args }) };
}

export async function openDoors() {
  const home = temporaryFolder();
  const bearer = { Authorization: `Bearer ${keys({ home }, "create", "bench")}` };
  const server = await startServer({ home, command: SERVE_WITHOUT_LOG });
  const child = spawn(binary, ["stdio"], { env: environment(home), stdio: ["pipe", "pipe", "ignore"] });
  return {
    home,
    rest: (method, path, type, body) =>
      prepareHttp(method, new URL(path, server.url), { ...bearer, "Content-Type": type }, body),
    mcp: mcpDoor(({ headers, message }) =>
      prepareHttp("POST", server.url, { ...headers, ...bearer }, Buffer.from(JSON.stringify(message))),
    ),
    stdio: mcpDoor(({ message }) => prepareLine(child, message)),
    async close() {
      for (const socket of sockets.values()) socket.destroy();
      child.stdin.end();
      await Promise.all([server.stop(), once(child, "close")]);
    },
  };
}

/** Milliseconds from starting `command stdio` to its answer to tools/list. */
export async function firstAnswerOnStdio([command, ...args], home) {
  const start = performance.now();
  const child = spawn(command, [...args, "stdio"], { env: environment(home) });
  const { value } = await prepareLine(child, mcpRequest("tools/list").message)();
  const time = performance.now() - start;
  assert.ok(value.result.tools);
  child.stdin.end();
  await once(child, "close");
  return time;
}
