// Files that show a small picture, and would have a library work far longer than it is worth.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { deflateSync } from "node:zlib";
import { callerOf } from "./support/callers.js";
import { be32, fixture, heic, png, tiffOfOnePiece } from "./support/large-files.js";
import { startServer } from "./support/program.js";
import { passport } from "./support/samples.js";

const MIB = 2 ** 20;

let server;
before(async () => (server = await startServer()));
after(() => server.stop("SIGKILL"));

const scan = (bytes) => callerOf(server).scan({ bytes }, "return_portrait=false");

async function assertAnswers(bytes, status) {
  const answer = await scan(bytes);
  assert.equal(answer.status, status, answer.text);
}

test("a JPEG with a million segments is read", { timeout: 120_000 }, async () => {
  const segments = Buffer.alloc(4 * MIB, Buffer.from([255, 0xe1, 0, 2]));
  const { json } = await scan(
    Buffer.concat([passport.bytes.subarray(0, 2), segments, passport.bytes.subarray(2)]),
  );
  assert.deepEqual(json.mrz.lines, passport.mrz);
});

test("a PNG may have a little data after its last row, but not much", async () => {
  await assertAnswers(png(64, 64, { surplus: Buffer.alloc(1000) }), 200);
  await assertAnswers(png(64, 64, { surplus: Buffer.alloc(64 * MIB) }), 422);
});

test("a TIFF may not unpack to far more than it shows", async () => {
  const tiled = (width) =>
    tiffOfOnePiece({ 256: 16, 257: 1600, 322: width, 323: 16 }, 100, deflateSync(Buffer.alloc(16 * width)));
  await assertAnswers(tiled(512), 200);
  await assertAnswers(tiled(65_536), 415);
});

test("a TIFF may not have its bytes read over and over, or rows without end", async () => {
  const inRows = (rows, padding) =>
    tiffOfOnePiece(
      { 256: 16, 257: rows, 278: 1 },
      rows,
      Buffer.concat([deflateSync(Buffer.alloc(16)), Buffer.alloc(padding)]),
    );
  await assertAnswers(inRows(1000, 0), 200);
  await assertAnswers(inRows(1000, MIB / 2), 422);
  await assertAnswers(inRows(1_000_001, 0), 422);
});

test("a HEIC's data may repeat its size, but may not hold a larger one, a film or itself", async () => {
  await assertAnswers(heic(1000, 500, { coded: [0, 0] }), 200);
  for (const options of [{ coded: [16_000, 16_000] }, { frames: 2 }])
    await assertAnswers(heic(1000, 500, options), 422);
  await assertAnswers(heic(1000, 500, { ring: true }), 415);
  assert.ok(
    process.env.IDLENS_TEST_SANITIZER || server.peakMegabytes() < 300,
    `${server.peakMegabytes()} MB`,
  );
});

test("a HEIC is read with anything after its last box, as some phones write it", async () => {
  const { json } = await scan(
    Buffer.concat([fixture("formats/colour.heic"), Buffer.from("\0\0\x01\nImage_UTC_Data")]),
  );
  assert.deepEqual(json.mrz.lines, passport.mrz);
});

test("a HEIC's boxes are in the picture as it is cropped, turned and mirrored", async () => {
  const tile = fixture("formats/colour.heic");
  const [width, height] = [8, 12].map((offset) => tile.readUInt32BE(tile.indexOf("ispe") + offset));
  const cornerWith = async (...transforms) => {
    const { json } = await scan(heic(width, height, { transforms }));
    assert.deepEqual(json.mrz.lines, passport.mrz);
    return json.fields.find(({ name }) => name === "surname").box[0];
  };
  const [x, y] = await cornerWith();
  const withoutTop = (across, down) => ["clap", be32(across, 1, down - 8, 1, 0, 1, 4, 1)];
  const cases = [
    [[["irot", [1]]], [y, width - x]],
    [[["imir", [0]]], [x, height - y]],
    [
      [
        ["irot", [3]],
        ["imir", [1]],
      ],
      [y, x],
    ],
    [
      [withoutTop(width, height), ["irot", [2]]],
      [width - x, height - y],
    ],
    [
      [["irot", [3]], withoutTop(height, width)],
      [height - y, x - 8],
    ],
  ];
  for (const [transforms, expected] of cases) {
    const corner = await cornerWith(...transforms);
    assert.ok(Math.hypot(corner[0] - expected[0], corner[1] - expected[1]) < 3, `${corner} for ${expected}`);
  }
});
