// Input past every limit, and just within them, with the answer that each must get.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { bmp, fixture, heic, jpeg, pdf, png, tiff, webp } from "./large-files.js";
import { binary, startServer } from "./program.js";
import { passport } from "./samples.js";
import { callTool, http, openSocket, preparedScan, toolRequest } from "./wire.js";

const MIB = 2 ** 20;
const JSON_TYPE = { "Content-Type": "application/json" };
export const POST = "POST /v1/scans HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
const CHUNKED = `${POST}Transfer-Encoding: chunked\r\n\r\n`;

/** Two workers, 4 GiB of address space, 5 minutes of processor time and the usual soft limit on descriptors. */
export const startCappedServer = (files = "1024:") =>
  startServer({
    command: ["/usr/bin/prlimit", `--as=${4096 * MIB}`, "--cpu=300", `--nofile=${files}`, binary, "serve"],
    args: ["--port", "0", "--workers", "2"],
    env: { PATH: process.env.PATH },
  });

/** Until `stop`, which gives the most MB that the server and its children were seen to hold together. */
export function watchMemory(server) {
  const read = (path) => readFileSync(`/proc/${path}`, "utf8");
  const megabytes = (pid) => read(`${pid}/status`).match(/VmRSS:\s*(\d+)/)[1] / 1024;
  // The workers start the children, and are among the first threads.
  const threads = readdirSync(`/proc/${server.pid}/task`);
  let peak = 0;
  const timer = setInterval(() => {
    try {
      const children = threads.flatMap(
        (thread) => read(`${server.pid}/task/${thread}/children`).match(/\d+/g) ?? [],
      );
      // Until it has started its program, a child shares the server's memory.
      const started = children.filter((pid) => read(`${pid}/comm`).startsWith("pdf"));
      peak = Math.max(
        peak,
        [server.pid, ...started].reduce((sum, pid) => sum + megabytes(pid), 0),
      );
    } catch {
      // A child has just ended.
    }
  }, 5).unref();
  return {
    stop() {
      clearInterval(timer);
      return Math.max(peak, server.peakMegabytes());
    },
  };
}

/** Sends `start`, and `piece` for as long as there is no answer: at once, or every `interval` milliseconds. */
export async function sendForEver(server, start, piece, interval) {
  const socket = await openSocket(server);
  let text = "";
  const send = () => {
    while (!text && socket.writable && socket.write(piece) && !interval);
  };
  socket.on("data", (bytes) => (text += bytes)).on("error", () => {});
  socket.write(start);
  const timer = setInterval(send, interval ?? 10);
  if (!interval) socket.on("drain", () => setImmediate(send));
  await new Promise((resolve) => socket.on("end", resolve).on("close", resolve));
  clearInterval(timer);
  socket.destroy();
  return { status: Number(text.slice(9, 12)), text };
}

const endless = (start, piece) => {
  const block = Buffer.from(piece.repeat(Math.ceil(65536 / piece.length)));
  return (server) => sendForEver(server, start, block);
};
const posted = (path, body, more) => (server) =>
  http(server.url, { path, headers: { ...toolRequest("scan_document").headers, ...more }, body });
const filled = (open, piece, close) =>
  Buffer.concat([
    Buffer.from(open),
    Buffer.alloc(35 * MIB - ((35 * MIB) % piece.length), piece),
    Buffer.from(close),
  ]);

/** Each is `{name, send(server), status, says}`. */
export function requestOrdeals() {
  const bodies = [
    ["a body of 37 MiB", Buffer.alloc(37 * MIB, " "), [413, 413], /36 MiB/],
    ["JSON 20,000 deep", "[".repeat(20_000) + "]".repeat(20_000), [400, 413], /64 levels/],
    ["35 MiB of brackets", filled("", "[", ""), [400, 413], /64 KiB outside/],
    ["35 MiB of numbers", filled("[", "0,", "0]"), [400, 413], /64 KiB outside/],
    ["35 MiB of keys", filled("{", '"k":"",', '"":0}'), [400, 413], /64 KiB outside/],
    [
      "a gzip body",
      gzipSync(Buffer.alloc(64 * MIB), { level: 1 }),
      [415, 415],
      /uncompressed/,
      { "Content-Encoding": "gzip" },
    ],
  ];
  return [
    ["an endless request line", endless("GET /", "x"), 414, /8 KiB/],
    ["an endless header", endless(`${POST}A: `, "x"), 431, /32 KiB/],
    ["endless headers", endless(POST, "A: b\r\n"), 431, /more than 100/],
    ["endless empty lines", endless("", "\r\n"), 414, /8 KiB/],
    ["endless chunks", endless(CHUNKED, `8000\r\n${"x".repeat(0x8000)}\r\n`), 413, /36 MiB/],
    ["endless chunks of one byte", endless(CHUNKED, "1\r\nx\r\n"), 413, /chunks are too many/],
    ["a chunk of 4 GiB", endless(`${CHUNKED}100000000\r\n`, "x"), 413, /36 MiB/],
    ["an endless chunk extension", endless(`${CHUNKED}1;`, "x"), 413, /extensions/],
    ["endless trailers", endless(`${CHUNKED}0\r\n`, "A: b\r\n"), 413, /trailers/],
    ...bodies.flatMap(([name, body, statuses, says, headers]) =>
      ["/mcp", "/v1/scans"].map((path, index) => [
        `${name} to ${path}`,
        posted(path, body, headers),
        statuses[index],
        says,
      ]),
    ),
  ].map(([name, send, status, says]) => ({ name, send, status, says }));
}

/** These take as long as the deadlines that they meet. */
export const dripOrdeals = () =>
  [
    ["dripped headers", `${POST}A: `],
    ["a dripped body of 36 MiB", `${POST}Content-Length: ${36 * MIB}\r\n\r\n`],
    ["a dripped chunk", `${CHUNKED}ffff\r\n`],
  ].map(([name, start]) => ({
    name,
    send: (server) => sendForEver(server, start, "x", 200),
    status: 408,
    says: /in time/,
  }));

/** The ways that a file can come in. Each prepares the file once, and gives what sends it. */
const doors = {
  MCP(file) {
    const request = preparedScan({ image_base64: file.toString("base64"), return_portrait: true });
    return (server) => http(server.url, request);
  },
  REST(file) {
    const body = Buffer.from(JSON.stringify({ image: file.toString("base64") }));
    return (server) => http(server.url, { path: "/v1/scans", headers: JSON_TYPE, body });
  },
  upload: (file) => async (server) => {
    const { upload_id, upload_url } = (await callTool(server, "create_upload", {})).structuredContent;
    const put = await http(new URL(upload_url), { method: "PUT", body: file });
    return put.status === 200 ? http(server.url, preparedScan({ upload_id })) : put;
  },
};

/** A refusal is a tool error inside a 200, unless HTTP itself gives it. */
function throughDoors(files, allDoors) {
  return files.flatMap(([name, file, says, status = 413], index) =>
    Object.entries(doors)
      .filter((_, door) => allDoors || door === index % 3)
      .map(([door, prepare]) => ({
        name: `${name}, by ${door}`,
        send: prepare(file),
        status: door === "REST" || (door === "upload" && file.length > 25 * MIB) ? status : 200,
        says,
      })),
  );
}

export function overLimitOrdeals() {
  const size = [11_000, 11_000];
  const pixels = /over the limit of 120 megapixels/;
  return throughDoors(
    [
      ...[jpeg, png, webp, heic, bmp, tiff].map((make) => [
        `a ${make.name} of 121 megapixels`,
        make(...size),
        pixels,
      ]),
      ["a jpeg of 3.6 gigapixels", jpeg(60_000, 60_000, { progressive: true }).subarray(0, 4096), pixels],
      ["a webp of 1 GB", webp(16_383, 16_383, { lossless: true }), pixels],
      ["a heic that understates its size", heic(4000, 3000, { claims: [64, 64] }), /damaged/, 422],
      ["a tiff of 300 megapixels in 3 pages", fixture("pages/300-megapixels.tif"), /250 megapixels/],
      ["a pdf with a picture of 2.7 GB", pdf({ picture: [30_000, 30_000] }), /250 megapixels/],
      ["a pdf of 21 pages", fixture("pages/21-blank.pdf"), /20 pages/],
      ["a tiff of 21 pages", fixture("pages/21-blank.tif"), /20 pages/],
      ["an image of 26 MiB", Buffer.concat([passport.bytes], 26 * MIB), /25 MiB/],
    ],
    true,
  );
}

/** Within the limits on bytes and pixels. What cannot be decoded in the memory for one image is refused. */
export function nearLimitOrdeals({ allDoors }) {
  const size = [12_000, 10_000];
  const read = [new RegExp(passport.mrz[1]), 200];
  const blank = [/no_document_found/, 200];
  const memory = /160 MiB of memory/;
  const drawing = /limits on time and memory/;
  return throughDoors(
    [
      ["a png of 120 megapixels", png(...size), ...read],
      ["a tiff of 120 megapixels", tiff(...size), ...read],
      ["a bmp of 120 megapixels", bmp(...size), ...read],
      ["a png of 108 megapixels", png(12_000, 9_000), ...read],
      ["a jpeg of 120 megapixels", jpeg(...size), ...blank],
      ["a webp of 120 megapixels", webp(...size), ...blank],
      ["a progressive jpeg of 24 megapixels", jpeg(6000, 4000, { progressive: true }), ...blank],
      ["a lossless webp of 30 megapixels", webp(6000, 5000, { lossless: true }), ...blank],
      [
        "a pdf with a progressive jpeg of 12 megapixels",
        pdf({ picture: [3000, 4000], options: { progressive: true } }),
        ...blank,
      ],
      ["an image of 25 MiB", Buffer.concat([passport.bytes], 25 * MIB), ...read],
      ["a progressive jpeg of 120 megapixels", jpeg(...size, { progressive: true }), memory],
      ["a lossless webp of 120 megapixels", webp(...size, { lossless: true }), memory],
      ["a tiff of 120 megapixels in one strip with a palette", tiff(...size, { palette: true }), memory],
      [
        "a pdf with a progressive jpeg of 120 megapixels",
        pdf({ picture: size, options: { progressive: true } }),
        drawing,
      ],
      [
        "a pdf that saves its state 5 million times",
        pdf({ drawing: "q ".repeat(5000), times: 1000 }),
        drawing,
      ],
    ],
    allDoors,
  );
}

/** These take seconds of processor time each. */
export const slowOrdeals = () =>
  throughDoors(
    [
      ["a heic of 120 megapixels", heic(12_000, 10_000), /"mrz"/, 200],
      [
        "a pdf whose drawing unpacks to 8 GiB",
        pdf({ drawing: " ".repeat(8 * MIB), times: 1024 }),
        /limits on time and memory/,
      ],
    ],
    false,
  );

/** Resolves to the first answer that is not a 503, as a client that heeds Retry-After would. */
export async function endure(server, { send }) {
  for (let retries = 0; ; retries++) {
    const answer = await send(server);
    if (answer.status !== 503) return { ...answer, retries };
    await sleep(1000);
  }
}
