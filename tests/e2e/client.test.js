// The official MCP client against the built server. The client holds every result to its output schema.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { filesUnder, temporaryFolder, withServer } from "./support/program.js";
import { cutPassport, idCard, noDocument, passport, samplesFolder } from "./support/samples.js";
import { VERSION } from "./support/wire.js";

const args = ["--image-root", samplesFolder];

/** With `answerForm`, the client declares form elicitation. */
async function withClient(server, answerForm, body) {
  const client = new Client(
    { name: "idlens-test", version: "1" },
    {
      capabilities: answerForm ? { elicitation: { form: {} } } : {},
      versionNegotiation: { mode: { pin: VERSION } },
    },
  );
  if (answerForm) client.setRequestHandler("elicitation/create", ({ params }) => answerForm(params));
  await client.connect(new StreamableHTTPClientTransport(server.url));
  try {
    await client.listTools();
    return await body((name, toolArguments) => client.callTool({ name, arguments: toolArguments }));
  } finally {
    await client.close();
  }
}

function assertNoTrace(server, sample) {
  const written = [...filesUnder(server.home), ["the log", Buffer.from(server.output())]];
  for (const secret of [sample.surname, sample.given_names, ...sample.mrz].filter(Boolean)) {
    for (const [name, bytes] of written) assert.ok(!bytes.includes(secret), `${name} holds document data`);
  }
}

test("a scan outlives SIGKILL, is fetched and deleted, and no file or log ever holds the name", async () => {
  const home = temporaryFolder();
  const scan = await withServer({ args, home }, async (server) => {
    const result = await withClient(server, null, (call) =>
      call("scan_document", { image_base64: passport.base64, reference: "case-17" }),
    );
    await server.stop("SIGKILL");
    assertNoTrace(server, passport);
    for (const [name, bytes] of filesUnder(home)) assert.ok(!bytes.includes("case-17"), name);
    return result.structuredContent;
  });
  assert.equal(scan.mrz.status, "passed");
  assert.deepEqual(scan.mrz.lines, passport.mrz);
  assert.equal(scan.holder.surname, passport.surname);
  assert.equal(scan.holder.given_names, passport.given_names);
  assert.equal(scan.meta.reference, "case-17");
  assert.equal(scan.retake, null);

  await withServer({ args, home }, async (server) => {
    await withClient(server, null, async (call) => {
      const { scan_id } = scan;
      assert.deepEqual((await call("get_scan", { scan_id })).structuredContent, scan);
      assert.deepEqual((await call("delete_scan", { scan_id })).structuredContent, {
        id: scan_id,
        deleted: true,
      });
      assert.equal((await call("get_scan", { scan_id })).isError, true);
    });
    await server.stop();
    assertNoTrace(server, passport);
  });
});

test("image_path reads a card inside the image root", () =>
  withServer({ args }, async (server) => {
    const result = await withClient(server, null, (call) =>
      call("scan_document", { image_path: idCard.path }),
    );
    assert.deepEqual(result.structuredContent.mrz.lines, idCard.mrz);
    assert.equal(result.structuredContent.mrz.layout, "TD1");
    assert.deepEqual(JSON.parse(result.content[1].text), result.structuredContent);
  }));

test("the portrait and the crop are JPEG blocks, and neither is stored", () =>
  withServer({ args }, async (server) => {
    const image_base64 = readFileSync(join(samplesFolder, "../pictures/tilted.jpg"), "base64");
    const storedBytes = () => [...filesUnder(server.home)].reduce((sum, [, bytes]) => sum + bytes.length, 0);
    await withClient(server, null, async (call) => {
      const growth = async (options) => {
        const before = storedBytes();
        const result = await call("scan_document", { image_base64, ...options });
        return [result, storedBytes() - before];
      };
      const [plain, plainGrowth] = await growth({});
      const [result, growthWithPictures] = await growth({
        return_portrait: true,
        return_document_crop: true,
      });
      const picturesIn = ({ content }) => content.filter((block) => block.type === "image");
      assert.deepEqual(picturesIn(plain), []);
      assert.deepEqual(
        picturesIn(result).map((block) => block.mimeType),
        ["image/jpeg", "image/jpeg"],
      );
      const [portrait, crop] = picturesIn(result).map((block) => Buffer.from(block.data, "base64"));
      for (const bytes of [portrait, crop]) assert.equal(bytes.toString("hex", 0, 3), "ffd8ff");
      assert.ok(portrait.length < crop.length);

      // Records are sealed, so only their size could show a picture on the disk.
      assert.ok(growthWithPictures - plainGrowth < crop.length / 2);
      const fetched = await call("get_scan", { scan_id: result.structuredContent.scan_id });
      assert.deepEqual(fetched.structuredContent.images, { main_photo: null, document_crop: null });
      assert.deepEqual(picturesIn(fetched), []);
    });
  }));

/** Scans the cut photo, giving each form the next answer. The last answer is repeated. */
function scanCutPhoto(answers) {
  const forms = [];
  const answerForm = (form) => answers[Math.min(forms.push(form), answers.length) - 1];
  return withServer({ args }, async (server) => {
    const result = await withClient(server, answers.length > 0 && answerForm, (call) =>
      call("scan_document", { image_base64: cutPassport.base64 }),
    );
    assertNoTrace(server, passport);
    return { forms, scan: result.structuredContent, summary: result.content[0].text };
  });
}

const accept = (content) => ({ action: "accept", content });

function assertPartial(scan) {
  assert.equal(scan.meta.status, "unreadable");
  assert.equal(scan.mrz.status, "failed");
  assert.equal(scan.mrz.reason, "cropped");
  assert.deepEqual(scan.retake.sides, ["left"]);
  assert.match(scan.retake.message, /left/);
}

test("a retake with a new photo completes with that photo's fields", async () => {
  const { forms, scan } = await scanCutPhoto([accept({ choice: "retake", image_path: passport.file })]);
  assert.equal(forms.length, 1);
  assert.match(forms[0].message, /left/);
  assert.deepEqual(scan.mrz.lines, passport.mrz);
  assert.equal(scan.retake, null);
  assert.ok(scan.scan_id);
});

for (const answer of [accept({ choice: "keep" }), { action: "decline" }, { action: "cancel" }]) {
  test(`${answer.content?.choice ?? answer.action} completes with the partial result, stored`, async () => {
    const { forms, scan } = await scanCutPhoto([answer]);
    assert.equal(forms.length, 1);
    assertPartial(scan);
    assert.ok(scan.scan_id);
  });
}

test("a retake with no new photo stores nothing, and tells the model to call again", async () => {
  const { scan, summary } = await scanCutPhoto([accept({ choice: "retake" })]);
  assertPartial(scan);
  assert.equal(scan.scan_id, null);
  assert.match(summary, /call scan_document again/);
});

test("a new photo that is cut too is asked about again, but not for ever", async () => {
  const { forms, scan } = await scanCutPhoto([accept({ choice: "retake", image_path: cutPassport.file })]);
  assert.equal(forms.length, 3);
  assertPartial(scan);
});

/** One call that names its images by path. Each form gets the next path as its new photo. */
function scanSides(toolArguments, newPaths = []) {
  const messages = [];
  const answerForm = ({ message }) =>
    accept({ choice: "retake", image_path: newPaths[messages.push(message) - 1] });
  return withServer({ args }, async (server) => {
    const result = await withClient(server, answerForm, (call) => call("scan_document", toolArguments));
    return { messages, scan: result.structuredContent, summary: result.content[0].text };
  });
}

test("a zone in the back image is read, and its fields say so", async () => {
  const { scan } = await scanSides({
    image_path: noDocument.file,
    back_image_base64: idCard.base64,
    mode: "mrz",
    expect_country: "deu",
  });
  assert.equal(scan.mrz.status, "passed");
  assert.deepEqual(new Set(scan.fields.map(({ image }) => image)), new Set(["back"]));
  assert.equal(scan.authenticity.checks.find(({ name }) => name === "expected_country").result, "pass");
});

test("two people's documents as front and back are a conflict, and only one is described", async () => {
  const { scan, summary } = await scanSides({ image_path: passport.file, back_image_path: idCard.file });
  assert.equal(scan.mrz.reason, "conflict");
  assert.deepEqual(scan.mrz.lines, passport.mrz);
  assert.equal(scan.other_documents[0].relation, "other_holder");
  assert.ok(!JSON.stringify(scan).includes(idCard.given_names));
  assert.match(summary, /another holder's details was found on page 1 of the back image/);
});

test("a retake replaces only the image that it names", async () => {
  const { messages, scan } = await scanSides(
    { image_path: noDocument.file, back_image_path: cutPassport.file, mode: "mrz" },
    [cutPassport.file, passport.file],
  );
  assert.equal(messages.length, 2);
  for (const message of messages) assert.match(message, /^Back image: .*left/);
  assert.deepEqual(scan.mrz.lines, passport.mrz);
  assert.deepEqual(new Set(scan.fields.map(({ image }) => image)), new Set(["back"]));
});

test("a client with no elicitation gets a complete result with retake filled in", async () => {
  assertPartial((await scanCutPhoto([])).scan);
});
