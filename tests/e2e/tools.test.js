// The tools beside the plain scan, the ways in for an image, and the REST calls.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { withPeer } from "./support/peers.js";
import { filesUnder, withServer } from "./support/program.js";
import { cutPassport, idCard, passport, samplesFolder } from "./support/samples.js";
import { http } from "./support/wire.js";

const TOOLS = [
  "scan_document",
  "get_scan",
  "delete_scan",
  "list_scans",
  "check_balance",
  "search_docs",
  "parse_mrz",
  "create_upload",
];

/** On stdio. `data` gives a call's result, held to the tool's output schema, and `error` its error's text. */
const withTools = (body, capabilities) =>
  withPeer({ transport: "stdio", args: ["--image-root", samplesFolder], capabilities }, async (peer) => {
    const { tools } = (await peer.ask("tools/list")).result;
    const data = async (name, args) => {
      const { structuredContent, content } = await peer.call(name, args);
      const ajv = new Ajv({ allowUnionTypes: true });
      assert.ok(
        ajv.validate(tools.find((tool) => tool.name === name).outputSchema, structuredContent),
        content[0].text,
      );
      return structuredContent;
    };
    const error = async (name, args) => {
      const { isError, content } = await peer.call(name, args);
      assert.ok(isError);
      return content[0].text;
    };
    return body({
      peer,
      tools,
      data,
      error,
      scan: (args) => data("scan_document", { mode: "mrz", ...args }),
    });
  });

const put = (url, body) => fetch(url, { method: "PUT", body });

test("the eight tools come in order, say what they change, and stay small", (t) =>
  withTools(async ({ peer, tools }) => {
    const namesOf = (list) => list.map(({ name }) => name);
    const hinted = (hint, value) => namesOf(tools.filter(({ annotations }) => annotations[hint] === value));
    assert.deepEqual(namesOf(tools), TOOLS);
    assert.deepEqual(hinted("readOnlyHint", false), ["scan_document", "delete_scan", "create_upload"]);
    assert.deepEqual(hinted("destructiveHint", true), ["delete_scan"]);
    assert.deepEqual(hinted("openWorldHint", true), ["scan_document"]);

    const answer = await peer.call("scan_document", { image_path: passport.file });
    const sizes = [tools, answer, answer.structuredContent].map((value) => JSON.stringify(value).length);
    t.diagnostic(`Bytes of tools/list, a scan's answer, and its result alone: ${sizes.join(", ")}`);
    assert.ok(sizes[0] < 14_000 && sizes[1] < 16_000, sizes.join());
  }));

test("list_scans pages from the latest, holds no document data, and is not on HTTP", async () => {
  await withTools(async ({ data, error, scan }) => {
    for (const reference of ["a", "b", "c"]) await scan({ image_path: passport.file, reference });
    const first = await data("list_scans", { limit: 2 });
    const second = await data("list_scans", { limit: 2, cursor: first.next_cursor });
    assert.deepEqual(
      [first, second].map(({ scans }) => scans.map((row) => row.reference)),
      [["c", "b"], ["a"]],
    );
    assert.equal(second.next_cursor, null);
    assert.deepEqual(Object.keys(first.scans[0]), [
      "id",
      "status",
      "duration_ms",
      "reference",
      "created_at",
      "expires_at",
    ]);
    assert.match(await error("list_scans", { cursor: "x" }), /cursor/);
  });
  await withPeer({}, async (peer) => {
    assert.equal((await peer.ask("tools/call", { name: "list_scans" })).error.code, -32602);
  });
});

test("an idempotency key repeats its first result, is bound to the image, and is counted once", () =>
  withTools(async ({ data, error, scan }) => {
    const args = { mode: "mrz", idempotency_key: "order-1" };
    const first = await scan({ ...args, image_path: passport.file });
    assert.deepEqual(await scan({ ...args, image_base64: passport.base64 }), first);
    assert.match(await error("scan_document", { ...args, image_path: idCard.file }), /idempotency_conflict/);
    assert.deepEqual((await data("check_balance")).scans, { total: 1, by_status: { recognized: 1 } });

    const racing = await Promise.all(
      [1, 2, 3].map(() => scan({ idempotency_key: "order-2", image_path: idCard.file })),
    );
    assert.equal(new Set(racing.map(({ scan_id }) => scan_id)).size, 1);
    await data("delete_scan", { scan_id: first.scan_id });
    assert.notEqual((await scan({ ...args, image_path: passport.file })).scan_id, first.scan_id);
  }));

test("search_docs finds a section, whatever its punctuation, and links to its page", () =>
  withTools(async ({ peer, data }) => {
    const [best] = (await data("search_docs", { query: "how do retakes work?" })).results;
    assert.match(best.title, /Retake/);
    assert.match((await peer.ask("resources/read", { uri: best.link })).result.contents[0].text, /## Retake/);
    assert.equal((await data("search_docs", { query: 'key" AND (NEAR* -', limit: 2 })).results.length, 2);
    assert.deepEqual(
      await data("search_docs", { query: "the Key of a key, KEY" }),
      await data("search_docs", { query: "key" }),
    );
    for (const query of ["qqqq", "?!", "_"])
      assert.deepEqual((await data("search_docs", { query })).results, []);
  }));

test("the manual explains every error code", () =>
  withTools(async ({ peer }) => {
    const ref = { type: "ref/prompt", name: "explain_error" };
    const { completion } = (
      await peer.ask("completion/complete", { ref, argument: { name: "error_code", value: "" } })
    ).result;
    const { text } = (await peer.ask("resources/read", { uri: "idlens://docs/errors" })).result.contents[0];
    assert.deepEqual(
      completion.values.filter((code) => !text.includes(`| \`${code}\` |`)),
      [],
    );
  }));

test("the text of a result is its data, whatever characters that holds", () =>
  withTools(async ({ peer, scan }) => {
    const reference = 'a"b\\c\n\u0000\u007f é 🙂 {}';
    const { scan_id } = await scan({ image_path: passport.file, reference });
    const { content, structuredContent } = await peer.call("get_scan", { scan_id });
    assert.equal(structuredContent.meta.reference, reference);
    assert.deepEqual(JSON.parse(content[1].text), structuredContent);
  }));

test("parse_mrz reads text and stores nothing", () =>
  withTools(async ({ data, error }) => {
    const { holder, scan_id } = await data("parse_mrz", { text: passport.mrz.join("\n") });
    assert.deepEqual([holder.surname, scan_id], [passport.surname, null]);
    assert.match(await error("parse_mrz", { text: "hello" }), /invalid_request/);
  }));

test("an upload takes one file by curl, sealed, for one scan", () =>
  withTools(async ({ peer, data, error, scan }) => {
    const { upload_id, upload_url } = await data("create_upload");
    assert.match(await error("scan_document", { upload_id }), /no file yet.*upload_url/);
    assert.equal((await put(upload_url, "")).status, 400);
    assert.equal((await put(upload_url, Buffer.alloc(26 * 2 ** 20))).status, 413);
    execFileSync("curl", ["-fsS", "--noproxy", "*", "-T", passport.path, upload_url]);
    assert.equal((await put(upload_url, idCard.bytes)).status, 409);
    for (const [name, bytes] of filesUnder(peer.home))
      assert.ok(!bytes.includes(passport.bytes.subarray(5000, 5032)), name);

    const first = await scan({ upload_id, idempotency_key: "k" });
    assert.deepEqual(first.mrz.lines, passport.mrz);
    assert.deepEqual(await scan({ upload_id, idempotency_key: "k" }), first);
    assert.match(await error("scan_document", { upload_id }), /was used.*create_upload/);
    assert.equal((await put(upload_url, idCard.bytes)).status, 404);
    assert.equal((await fetch(new URL("/mcp", upload_url), { method: "POST" })).status, 404);
  }));

test("a retake by link outlives a bad new photo, and leaves no upload behind", () =>
  withTools(
    async ({ peer, data }) => {
      const { upload_id, upload_url } = await data("create_upload");
      await put(upload_url, cutPassport.bytes);
      const params = { name: "scan_document", arguments: { upload_id, mode: "mrz" } };
      const uploads = [upload_url];
      let { result } = await peer.ask("tools/call", params);
      for (const photo of [cutPassport, passport]) {
        const { url, message } = result.inputRequests.retake.params;
        assert.match(message, /left/);
        assert.equal(
          (await http(new URL(url), { method: "GET", headers: { Host: "elsewhere.test" } })).status,
          403,
        );
        uploads.push(url.replace("/capture/", "/v1/uploads/"));
        const inputResponses = { retake: { action: "accept" } };
        const retry = peer.ask("tools/call", {
          ...params,
          requestState: result.requestState,
          inputResponses,
        });
        await put(uploads.at(-1), photo.bytes);
        ({ result } = await retry);
      }
      assert.deepEqual(result.structuredContent.mrz.lines, passport.mrz);
      for (const url of uploads) assert.equal((await fetch(url)).status, 404);
    },
    { elicitation: { form: {}, url: {} } },
  ));

test("image_url does not connect to this machine, however it is spelt", () =>
  withTools(async ({ error }) => {
    let connections = 0;
    const listener = createServer((socket) => socket.destroy(void connections++));
    await once(listener.listen(0, "127.0.0.1").unref(), "listening");
    const { port } = listener.address();
    for (const host of ["127.0.0.1", "localhost", "0x7f000001", "[::ffff:127.0.0.1]"]) {
      assert.match(await error("scan_document", { image_url: `https://${host}:${port}/` }), /public address/);
    }
    assert.match(await error("scan_document", { image_url: `http://127.0.0.1:${port}/` }), /must be https/);
    assert.equal(connections, 0);
  }));

test("/ tells a program what the server is", () =>
  withServer({}, async (server) => {
    const { json } = await http(server.url, {
      method: "GET",
      path: "/",
      headers: { Accept: "application/json" },
    });
    assert.deepEqual(Object.keys(json), ["name", "version", "transport", "endpoint", "openapi"]);
    assert.equal(json.endpoint, server.url.pathname);
  }));
