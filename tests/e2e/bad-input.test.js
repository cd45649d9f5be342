// Whatever is sent, the answer names the cause, the server stays up, and nothing stored is lost.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { startServer, temporaryFolder } from "./support/program.js";
import { cutPassport, idCard, noDocument, passport } from "./support/samples.js";
import { callTool, exchangeBytes, http, mcpRequest, send } from "./support/wire.js";

const MIB = 2 ** 20;
const image = (bytes) => ({ image_base64: Buffer.from(bytes).toString("base64") });

/** The passport, with a frame header that claims 30,000 by 30,000 pixels. */
function giantJpeg() {
  const bytes = Buffer.from(passport.bytes);
  let segment = 2;
  while (![0xc0, 0xc2].includes(bytes[segment + 1])) segment += 2 + bytes.readUInt16BE(segment + 2);
  bytes.writeUInt16BE(30_000, segment + 5);
  bytes.writeUInt16BE(30_000, segment + 7);
  return bytes;
}

describe("bad input", () => {
  const root = temporaryFolder();
  const outside = temporaryFolder();
  let server;
  let stored;
  const scan = (args) => callTool(server, "scan_document", args);

  before(async () => {
    copyFileSync(passport.path, join(outside, "secret.jpg"));
    symlinkSync(outside, join(root, "way-out"));
    mkdirSync(join(root, "folder"));
    execFileSync("mkfifo", [join(root, "pipe")]);
    writeFileSync(join(root, "huge.jpg"), "");
    truncateSync(join(root, "huge.jpg"), 1024 * MIB);
    server = await startServer({ args: ["--image-root", root] });
    stored = (await scan(image(passport.bytes))).structuredContent;
  });
  after(() => server.stop());

  for (const [input, args, cause] of [
    ["broken base64", { image_base64: "not base64!" }, /not valid base64/],
    ["an empty file", image(""), /empty/i],
    [
      "half a JPEG",
      image(passport.bytes.subarray(0, passport.bytes.length / 2)),
      /truncated|damaged|cut short/i,
    ],
    ["half a PNG", image(idCard.bytes.subarray(0, idCard.bytes.length / 2)), /truncated|damaged|cut short/i],
    ["a file that is no image", image("Dear Sir or Madam, this is no image."), /JPEG/],
    ["an image over 25 MiB", image(Buffer.concat([passport.bytes, Buffer.alloc(25 * MIB)])), /25 MiB/],
    ["an image over 120 megapixels", image(giantJpeg()), /120 megapixels/],
    ["no image", {}, /exactly one of/],
    ["two images", { image_base64: "", image_path: "a.jpg" }, /exactly one of/],
    [
      "two back images",
      { image_base64: "", back_image_base64: "", back_image_path: "a.jpg" },
      /one of back_/,
    ],
    ["a bad front image", { image_base64: "", back_image_base64: idCard.base64 }, /^Front image: .*empty/],
    [
      "a bad back image",
      { ...image(idCard.bytes), back_image_base64: "!" },
      /^Back image: back_image_base64/,
    ],
    ["an unknown country", { ...image(idCard.bytes), expect_country: "GER" }, /expect_country .*DEU/],
    [
      "a number for an image",
      { image_base64: 7 },
      /^image_base64 must be a string\. Correct .* \(error code: invalid_request\)$/,
    ],
    [
      "a string for a number",
      { image_base64: "", retain_hours: "24" },
      /^retain_hours must be a whole number from 0 to 8760\./,
    ],
    [
      "a number that wraps in 32 bits",
      { image_base64: "", retain_hours: 2 ** 32 + 1 },
      /retain_hours .*8760/,
    ],
    [
      "a number that wraps in 64 bits",
      { image_base64: "", retain_hours: 2 ** 63 + 2048 },
      /retain_hours .*8760/,
    ],
    ["a negative lifetime", { image_base64: "", retain_hours: -1 }, /retain_hours .* from 0/],
    ["an unknown mode", { image_base64: "", mode: "fast" }, /^mode must be "full" or "mrz"\./],
    [
      "a long reference",
      { image_base64: "", reference: "x".repeat(129) },
      /^reference must be a string of at most 128 characters\./,
    ],
    ["a misspelt argument", { image: "" }, /'image'.*image_base64/],
    [
      "an unknown argument",
      { image_base64: "", return_signature: true },
      /The argument 'return_signature' is unknown\. The known arguments are: .*image_base64/,
    ],
    ["a long, unprintable argument name", { [`a\n\u001b${"x".repeat(999)}`]: 1 }, /'a\?\?x{61}\.\.\.' is/],
    ["a path outside the root", { image_path: join(outside, "secret.jpg") }, /inside the image roots/],
    ["a link out of the root", { image_path: "way-out/secret.jpg" }, /inside the image roots/],
    ["a folder", { image_path: "folder" }, /not a regular file/],
    ["a named pipe", { image_path: "pipe" }, /not a regular file/],
    ["a file over 25 MiB", { image_path: "huge.jpg" }, /25 MiB/],
  ]) {
    test(`${input} is a tool error that names the cause`, async () => {
      const result = await scan(args);
      assert.deepEqual(
        [result.resultType, result.isError, result.structuredContent],
        ["complete", true, undefined],
      );
      assert.match(result.content[0].text, cause);
    });
  }

  test("an unknown or missing id is a tool error", async () => {
    for (const tool of ["get_scan", "delete_scan"]) {
      for (const scan_id of ["0".repeat(32), "", "' OR 1 --"]) {
        assert.match((await callTool(server, tool, { scan_id })).content[0].text, /unknown, has expired/);
      }
      assert.match((await callTool(server, tool, {})).content[0].text, /The argument scan_id is required/);
    }
  });

  test("a picture of no document is a result, and every kind of result fits the output schema", async () => {
    const { tools } = (await send(server, mcpRequest("tools/list"))).json.result;
    const fits = new Ajv().compile({ ...tools[0].outputSchema, additionalProperties: false });
    for (const [sample, status] of [
      [noDocument, "no_document_found"],
      [cutPassport, "unreadable"],
      [idCard, "recognized"],
    ]) {
      const { structuredContent } = await scan(image(sample.bytes));
      assert.equal(structuredContent.meta.status, status);
      assert.ok(fits(structuredContent), JSON.stringify(fits.errors));
    }
  });

  const { headers } = mcpRequest("tools/list");
  for (const [input, request, status, cause] of [
    ["GET", { method: "GET" }, 405, /POST/],
    ["DELETE", { method: "DELETE" }, 405, /POST/],
    ["an unknown path", { path: "/other" }, 404, /MCP is at \/mcp/],
    ["a foreign Host", { headers: { ...headers, Host: "localhost.example" } }, 403, /Host/],
    ["a foreign Origin", { headers: { ...headers, Origin: "https://example.test" } }, 403, /Origin/],
    ["a form post", { headers: { "Content-Type": "text/plain" }, body: "{}" }, 415, /application\/json/],
    [
      "a compressed body",
      { headers: { ...headers, "Content-Encoding": "gzip" }, body: "{}" },
      415,
      /uncompressed/,
    ],
    ["a body over 36 MiB", { headers, body: Buffer.alloc(37 * MIB, " ") }, 413, /36 MiB/],
    ["a header over 32 KiB", { headers: { ...headers, Padding: "x".repeat(40_000) } }, 431, /32 KiB/],
    ["deep JSON", { headers, body: "[".repeat(20_000) + "]".repeat(20_000) }, 400, /64 levels/],
    ["millions of JSON values", { headers, body: `[${"1,".repeat(4 * MIB)}1]` }, 400, /64 KiB outside/],
  ]) {
    test(`${input} is HTTP ${status}`, async () => {
      const reply = await http(server.url, request);
      assert.equal(reply.status, status);
      assert.match(reply.json.error.message, cause);
      assert.equal(reply.headers.allow, status === 405 ? "POST" : undefined);
    });
  }

  const post = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
  for (const [input, bytes, status] of [
    ["bytes that are no HTTP", "\x16\x03\x01 hello\r\n\r\n", 400],
    ["a request line with no end", "x".repeat(100_000), 414],
    ["no Host", "GET /healthz HTTP/1.1\r\n\r\n", 400],
    ["two Hosts", `${post}Host: localhost\r\n\r\n`, 400],
    [
      "a target on another host",
      "GET http://idlens.example/healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
      403,
    ],
    ["thousands of headers", `${post}${"a: b\r\n".repeat(10_000)}\r\n`, 431],
    ["a negative length", `${post}Content-Length: -1\r\n\r\n`, 400],
    ["two lengths", `${post}Content-Length: 1\r\nContent-Length: 2\r\n\r\n{}`, 400],
    ["an announced oversize body", `${post}Content-Length: 99999999\r\nExpect: 100-continue\r\n\r\n`, 413],
    ["a length and chunks", `${post}Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`, 400],
    ["compressed chunks", `${post}Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n`, 400],
    ["a negative chunk", `${post}Transfer-Encoding: chunked\r\n\r\n-1\r\n`, 400],
  ]) {
    test(`${input} is HTTP ${status}, and the connection closes`, async () => {
      assert.match(await exchangeBytes(server, bytes), new RegExp(`^HTTP/1.1 ${status} .*"message"`, "s"));
    });
  }

  test("after all that, the server is ready and the stored scan is whole", async () => {
    for (const path of ["/healthz", "/readyz"]) {
      assert.equal((await http(server.url, { method: "GET", path })).status, 200);
    }
    assert.deepEqual(
      (await callTool(server, "get_scan", { scan_id: stored.scan_id })).structuredContent,
      stored,
    );
  });
});
