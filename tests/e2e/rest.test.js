// REST, with every reply held to the OpenAPI document that the server gives.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Readable } from "node:stream";
import { after, before, describe, test } from "node:test";
import Ajv2020 from "ajv/dist/2020.js";
import { callerOf, keys } from "./support/callers.js";
import { startServer, temporaryFolder } from "./support/program.js";
import { idCard, noDocument, passport } from "./support/samples.js";

/** A schema that also refuses the keys that it does not name. */
function closed(schema) {
  if (schema === null || typeof schema !== "object" || Array.isArray(schema)) return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([name, value]) => [name, closed(value)]));
  return copy.properties && copy.type ? { ...copy, additionalProperties: false } : copy;
}

describe("REST", () => {
  let server;
  let key;
  let openapi;
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const exercised = new Set();
  before(async () => {
    const home = temporaryFolder();
    key = keys({ home }, "create", "shop");
    server = await startServer({ home });
    openapi = await (await fetch(new URL("/openapi.json", server.url))).json();
    ajv.addSchema({ components: closed(openapi.components) }, "api");
  });
  after(() => server?.stop());

  async function api(method, path, { headers, ...request } = {}) {
    const url = new URL(path, server.url);
    const response = await fetch(url, {
      method,
      headers: { Authorization: `Bearer ${key}`, ...headers },
      ...request,
    });
    const json = await response.json();
    const operation =
      openapi.paths[url.pathname.replace(/^(\/v1\/\w+)\/.+/, "$1/{id}")][method.toLowerCase()];
    const described = operation.responses[response.status] ?? openapi.components.responses.Error;
    const { $ref } = described.content[response.headers.get("Content-Type")].schema;
    assert.ok(ajv.validate(`api${$ref}`, json), `${method} ${path}: ${ajv.errorsText()}`);
    if (response.ok) exercised.add(operation.operationId);
    return { status: response.status, headers: response.headers, json, code: json.error?.code };
  }
  const post = (body, headers) =>
    api("POST", "/v1/scans", {
      headers: { "Content-Type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
  const postForm = (fields, query = "") => {
    const body = new FormData();
    for (const [name, value] of fields) body.append(name, value.bytes ? new Blob([value.bytes]) : value);
    return api("POST", `/v1/scans${query}`, { body });
  };
  const assertRefused = ({ status, code, json }, expected, message) => {
    assert.deepEqual([status, code], expected);
    assert.match(json.error.message, message);
  };

  test("a scan is made, fetched and deleted, with the body that doc.cheap documents", async () => {
    const options = { mode: "full", expect_country: null, date_format: "iso", retain_hours: null };
    const body = { image: passport.base64, reference: "order-7", options };
    assert.ok(
      ajv.validate(openapi.paths["/v1/scans"].post.requestBody.content["application/json"].schema, body),
    );
    const { json: scan } = await post(body);
    assert.deepEqual([scan.mrz.lines, scan.meta.reference], [passport.mrz, "order-7"]);
    assert.match(scan.document.type_name, /Passport$/);
    assert.equal(new Set(scan.fields.map(({ id }) => id)).size, scan.fields.length);
    const { label, category } = scan.fields.find(({ id }) => id === "expiry_date@0");
    assert.deepEqual([label, category], ["Expiry date", "dates"]);

    const path = `/v1/scans/${scan.meta.id}`;
    assert.deepEqual((await api("GET", path)).json, {
      ...scan,
      images: { ...scan.images, main_photo: null },
    });
    assert.deepEqual((await api("DELETE", path)).json, { id: scan.meta.id, deleted: true });
    for (const method of ["GET", "DELETE"]) assert.equal((await api(method, path)).code, "not_found");
  });

  test("a photo of no document is a result, not an error", async () => {
    const { status, json } = await post({ image: noDocument.base64, reference: null, options: null });
    assert.deepEqual([status, json.meta.status], [200, "no_document_found"]);
  });

  test("the file may be the body, whole or in chunks, with options in the query", async () => {
    const path = "/v1/scans?mode=mrz&retain_hours=0&return_portrait=false&reference=007";
    for (const body of [passport.bytes, Readable.from([passport.bytes])]) {
      const { json } = await api("POST", path, {
        headers: { "Content-Type": "image/jpeg" },
        body,
        duplex: "half",
      });
      assert.deepEqual([json.mrz.lines, json.scan_id, json.meta.reference], [passport.mrz, null, "007"]);
    }
  });

  test("curl -F works, and so does a form with two sides and options", async () => {
    const form = ["-F", `image=@${passport.path}`, "-F", "mode=mrz", "-F", "retain_hours=0"];
    const curled = execFileSync("curl", [
      "-s",
      "--oauth2-bearer",
      key,
      ...form,
      new URL("/v1/scans", server.url),
    ]);
    assert.deepEqual(JSON.parse(curled).mrz.lines, passport.mrz);

    const { json } = await postForm([
      ["back_image", idCard],
      ["options", '{"mode": "mrz"}'],
      ["image", noDocument],
      ["reference", "Zoë\r\n--x"],
    ]);
    assert.deepEqual([json.mrz.lines, json.fields[0].image], [idCard.mrz, "back"]);
    assert.equal(json.meta.reference, "Zoë\r\n--x");
  });

  test("a whole number may be written with a decimal point", async () => {
    const { json } = await postForm([["image", passport]], "?mode=mrz&retain_hours=0.0");
    assert.deepEqual([json.mrz.status, json.scan_id], ["passed", null]);
  });

  test("a body of the wrong shape is refused with its cause", async () => {
    const invalid = [422, "validation_failed"];
    const image = passport.base64;
    assertRefused(await post({}), invalid, /image is required/);
    assertRefused(await post([]), invalid, /must be a JSON object.* image/);
    assertRefused(await post({ image: "!" }), [400, "invalid_request"], /base64/);
    assertRefused(await post({ image, options: { retain_days: 7 } }), invalid, /retain_days/);
    assertRefused(await post({ image, options: { retain_hours: 1.5 } }), invalid, /retain_hours/);
    assertRefused(await post({ image }, { "Idempotency-Key": "k".repeat(256) }), invalid, /255/);
    assertRefused(await postForm([["file", passport]]), invalid, /named image/);
    assertRefused(await postForm(Array(2).fill(["image", passport])), invalid, /one file/);
    assertRefused(
      await postForm([["image", passport]], "?retain_hours=0&retain_hours=9"),
      invalid,
      /retain_hours must be given once/,
    );
    assertRefused(
      await postForm([["image", passport]], "?return_portrait=maybe"),
      invalid,
      /return_portrait must be true or false/,
    );
    assertRefused(await post({ image: "aGVsbG8=" }), [415, "unsupported_media_type"], /JPEG/);
    assertRefused(
      await api("POST", "/v1/scans", { body: "{}" }),
      [415, "unsupported_media_type"],
      /Content-Type/,
    );
    const cutShort = { headers: { "Content-Type": "multipart/form-data; boundary=b" }, body: "--b\r\n" };
    assertRefused(await api("POST", "/v1/scans", cutShort), [400, "invalid_request"], /cut short/);
  });

  test("an error names its request, and a page of the manual that has its code", async () => {
    const { json, headers } = await api("GET", "/v1/scans/none");
    assert.equal(json.error.request_id, headers.get("X-Request-Id"));
    assert.match(await (await fetch(json.error.docs_url)).text(), /`not_found`/);
  });

  test("Idempotency-Key gives one scan and one charge, however many ask at once and in whatever form", async () => {
    const used = async () => (await api("GET", "/v1/usage")).json.scans.total;
    const usedBefore = await used();
    const headers = { "Idempotency-Key": "once" };
    const replies = await Promise.all(
      Array.from({ length: 6 }, () => post({ image: passport.base64, options: { mode: "mrz" } }, headers)),
    );
    replies.push(await callerOf(server, key).scan(passport, "", headers));
    assert.equal(new Set(replies.map(({ json }) => json.meta.id)).size, 1);
    assert.equal(await used(), usedBefore + 1);
    assertRefused(
      await post({ image: idCard.base64 }, headers),
      [409, "idempotency_conflict"],
      /another image/,
    );
  });

  test("the list goes newest first, in pages, with no document data", async () => {
    const made = [];
    for (const label of "abcde")
      made.unshift((await callerOf(server, key).scan(passport, `reference=${label}`)).json);
    const first = (await api("GET", "/v1/scans?limit=3")).json;
    const second = (await api("GET", `/v1/scans?limit=2&cursor=${first.next_cursor}`)).json;
    assert.deepEqual(
      [...first.scans, ...second.scans].map(({ id, reference }) => [id, reference]),
      made.map(({ meta }) => [meta.id, meta.reference]),
    );
    assert.doesNotMatch(JSON.stringify(first), new RegExp(made[0].holder.surname));
    assert.equal((await api("GET", "/v1/scans?limit=100")).json.next_cursor, null);
    assertRefused(await api("GET", "/v1/scans?limit=101"), [422, "validation_failed"], /limit/);
    assertRefused(await api("GET", "/v1/scans?cursor=7"), [400, "invalid_request"], /cursor/);
  });

  test("uploads and probes, after which every operation has been tried", async () => {
    const { upload_id } = (await callerOf(server, key).call("create_upload")).structuredContent;
    const path = `/v1/uploads/${upload_id}`;
    await api("PUT", path, { body: passport.bytes });
    assert.equal((await api("GET", path)).json.has_file, true);
    await api("DELETE", path);
    assert.equal((await api("GET", path)).code, "upload_not_found");
    for (const probe of ["/healthz", "/readyz"]) await api("GET", probe, { headers: { Authorization: "" } });

    const operations = Object.values(openapi.paths).flatMap(Object.values);
    assert.deepEqual(exercised, new Set(operations.map(({ operationId }) => operationId).filter(Boolean)));
  });
});
