// Files that are small to send and large to decode, in every format. They are written byte by byte, since
// an encoder would need the memory that they are meant to ask for.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { constants, crc32, deflateRawSync, deflateSync } from "node:zlib";
import { repository } from "./program.js";

export const fixture = (name) => readFileSync(join(repository, "fixtures", name));

const join8 = (...parts) =>
  Buffer.concat(
    parts.map((part) => (typeof part === "string" ? Buffer.from(part, "latin1") : Buffer.from(part))),
  );
const littleEndian =
  (size) =>
  (...numbers) =>
    Buffer.from(
      numbers.flatMap((number) => Array.from({ length: size }, (_, i) => (number >>> (8 * i)) & 255)),
    );
const [le16, le32] = [littleEndian(2), littleEndian(4)];
const be16 = (...numbers) => le16(...numbers).swap16();
export const be32 = (...numbers) => le32(...numbers).swap32();

/** Rows of one bit a pixel, each after `lead` zero bytes: the sample passport's zone, enlarged, on white. */
function zoneRows(width, height, stride, lead = 0) {
  const SCALE = 3;
  const zone = fixture("formats/grey.bmp");
  const [start, zoneWidth, zoneHeight] = [10, 18, 22].map((offset) => zone.readInt32LE(offset));
  const rows = Buffer.alloc(stride * height, 255);
  for (let y = 0; y < height; y++) rows.fill(0, y * stride, y * stride + lead);
  for (let y = 0; y < zoneHeight * SCALE; y++) {
    const source = start + (zoneHeight - 1 - Math.floor(y / SCALE)) * ((zoneWidth + 3) & ~3);
    const target = (y + (height >> 1)) * stride + lead + (width >> 5);
    for (let x = 0; x < zoneWidth * SCALE; x++) {
      if (zone[source + Math.floor(x / SCALE)] < 128) rows[target + (x >> 3)] &= ~(128 >> (x & 7));
    }
  }
  return rows;
}

/** `surplus` bytes follow the last row. */
export function png(width, height, { surplus = Buffer.alloc(0) } = {}) {
  const chunk = (content) => join8(be32(content.length - 4), content, be32(crc32(content)));
  const rows = zoneRows(width, height, 1 + Math.ceil(width / 8), 1);
  return join8(
    "\x89PNG\r\n\x1a\n",
    chunk(join8("IHDR", be32(width, height), [1, 0, 0, 0, 0])),
    chunk(join8("IDAT", deflateSync(join8(rows, surplus), { level: 1 }))),
    chunk(join8("IEND")),
  );
}

export function bmp(width, height) {
  const rows = zoneRows(width, height, 4 * Math.ceil(width / 32));
  const header = join8(le32(40, width, -height), le16(1, 1), le32(0, rows.length, 0, 0, 2, 0, 0, 0xffffff));
  return join8("BM", le32(62 + rows.length, 0, 62), header, rows);
}

/** In one strip. With a palette, libtiff must turn all of that into RGBA at once. */
export function tiff(width, height, { palette = false } = {}) {
  const strip = deflateSync(zoneRows(width, height, Math.ceil(width / 8)), { level: 1 });
  const colours = le16(0, 65535, 0, 65535, 0, 65535);
  const tags = {
    256: width,
    257: height,
    258: 1,
    259: 8,
    262: palette ? 3 : 1,
    273: 20,
    278: height,
    279: strip.length,
  };
  const entries = Object.entries(tags).map(([tag, value]) => join8(le16(tag, 4), le32(1, value)));
  if (palette) entries.push(join8(le16(320, 3), le32(6, 8)));
  return join8("II*\0", le32(20 + strip.length), colours, strip, le16(entries.length), ...entries, le32(0));
}

/** Black, and deflated. Its `count` strips, or tiles if `tags` give their size, all name the same `piece`. */
export function tiffOfOnePiece(tags, count, piece) {
  const [offsets, lengths] = 322 in tags ? [324, 325] : [273, 279];
  const values = { 258: 8, 259: 8, 262: 1, ...tags, [offsets]: 8, [lengths]: 8 + 4 * count };
  const entries = Object.entries(values).map(([tag, value]) =>
    join8(le16(tag, 4), le32([offsets, lengths].includes(Number(tag)) ? count : 1, value)),
  );
  const start = 8 + 8 * count;
  const lists = [start, piece.length].map((value) => Buffer.alloc(4 * count, le32(value)));
  return join8(
    "II*\0",
    le32(start + piece.length),
    ...lists,
    piece,
    le16(entries.length),
    ...entries,
    le32(0),
  );
}

/** Plain grey, in three full channels. Each Huffman table has one code, so every block is zero bits. */
export function jpeg(width, height, { progressive = false } = {}) {
  const segment = (marker, ...parts) => join8([255, marker], be16(join8(...parts).length + 2), ...parts);
  const blocks = 3 * Math.ceil(width / 8) * Math.ceil(height / 8);
  return join8(
    [255, 0xd8],
    segment(0xdb, [0], Buffer.alloc(64, 1)),
    segment(progressive ? 0xc2 : 0xc0, [8], be16(height, width), [3, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0]),
    ...[0, 0x10].map((table) => segment(0xc4, [table, 1], Buffer.alloc(16))),
    segment(0xda, [3, 1, 0, 2, 0, 3, 0, 0, progressive ? 0 : 63, 0]),
    Buffer.alloc(Math.ceil(blocks / (progressive ? 8 : 4))),
    [255, 0xd9],
  );
}

/** Of one colour. Zeros are a valid lossy picture, and five codes of one symbol each a lossless one. */
export function webp(width, height, { lossless = false } = {}) {
  const MODE_BYTES = 500_000;
  const tag = le32((MODE_BYTES << 5) | 0x10).subarray(0, 3);
  const frame = lossless
    ? join8([0x2f], le32((width - 1) | ((height - 1) << 14)), le32(0x88888), [0])
    : join8(tag, [0x9d, 1, 0x2a], le16(width, height), Buffer.alloc(2 * MODE_BYTES));
  return join8(
    "RIFF",
    le32(12 + frame.length),
    "WEBP",
    lossless ? "VP8L" : "VP8 ",
    le32(frame.length),
    frame,
  );
}

/** The sequence parameter set of an hvcC box, as a unit of an item's data, and with another size. */
function parameterSet(configuration, size) {
  const start = configuration.indexOf(Buffer.from([0x42, 1]), 31);
  const unit = configuration.toString("latin1", start, start + configuration.readUInt16BE(start - 2));
  const bytes = Buffer.from(unit.replaceAll("\0\0\x03", "\0\0"), "latin1");
  let rest = [...bytes].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const take = (count) => {
    const taken = rest.slice(0, count);
    rest = rest.slice(count);
    return taken;
  };
  const takeGolomb = () => take(2 * rest.indexOf("1") + 1);
  let bits = take(120) + takeGolomb() + takeGolomb();
  for (const side of size) {
    const digits = (side + 1).toString(2);
    const stated = takeGolomb();
    bits += side === 0 ? stated : "0".repeat(digits.length - 1) + digits;
  }
  const changed = Buffer.from((bits + rest).match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2)));
  const escaped = [];
  for (const byte of changed) {
    if (byte <= 3 && escaped.at(-1) === 0 && escaped.at(-2) === 0) escaped.push(3);
    escaped.push(byte);
  }
  // It ends the picture parameter set, which is the box's last unit, so that follows again.
  const pictureSet = configuration.subarray(configuration.lastIndexOf(Buffer.from([0x44, 1])));
  return join8(be32(escaped.length), escaped, be32(pictureSet.length), pictureSet);
}

/**
 * A grid, as phones write, whose tiles are all one small picture. Its header may claim another size. A
 * tile's data may hold so many `frames`, and open with parameters for the size `coded`, where 0 is no change.
 * In a `ring` the grid is its own first tile. `transforms` are the grid's further boxes, by type and content.
 */
export function heic(
  width,
  height,
  { claims = [width, height], coded, frames = 1, ring = false, transforms = [] } = {},
) {
  const source = fixture("formats/colour.heic");
  const boxIn = (type) => {
    const start = source.indexOf(type) - 4;
    return source.subarray(start, start + source.readUInt32BE(start));
  };
  const box = (type, ...parts) => join8(be32(join8(...parts).length + 8), type, ...parts);
  const fullBox = (type, ...parts) => box(type, be32(0), ...parts);
  const [columns, rows] = [width, height].map((side, i) =>
    Math.ceil(side / boxIn("ispe").readUInt32BE(12 + 4 * i)),
  );
  const grid = join8([0, 0, rows - 1, columns - 1], be16(width, height));
  const tile = join8(
    coded ? parameterSet(boxIn("hvcC"), coded) : "",
    ...Array(frames).fill(boxIn("mdat").subarray(8)),
  );
  const tiles = Array.from({ length: rows * columns }, (_, index) => index + 2);
  const start = boxIn("ftyp").length + 8;
  const item = (id, type) => box("infe", [2, 0, 0, id === 1 ? 0 : 1], be16(id, 0), type, "\0");
  const place = (id, offset, length) => join8(be16(id, 0, 1), be32(offset, length));
  const count = be16(tiles.length + 1);
  return join8(
    boxIn("ftyp"),
    box("mdat", grid, tile),
    fullBox(
      "meta",
      boxIn("hdlr"),
      fullBox("pitm", be16(1)),
      fullBox(
        "iloc",
        [0x44, 0],
        count,
        place(1, start, grid.length),
        ...tiles.map((id) => place(id, start + grid.length, tile.length)),
      ),
      fullBox("iinf", count, item(1, "grid"), ...tiles.map((id) => item(id, "hvc1"))),
      fullBox("iref", box("dimg", be16(1, tiles.length, ring ? 1 : tiles[0], ...tiles.slice(1)))),
      box(
        "iprp",
        box(
          "ipco",
          boxIn("hvcC"),
          boxIn("ispe"),
          fullBox("ispe", be32(...claims)),
          ...transforms.map((parts) => box(...parts)),
        ),
        fullBox(
          "ipma",
          be32(tiles.length + 1),
          be16(1),
          [1 + transforms.length, 3, ...transforms.map((_, index) => 0x84 + index)],
          ...tiles.map((id) => join8(be16(id), [2, 0x81, 2])),
        ),
      ),
    ),
  );
}

/** One page, with a JPEG on it or with `drawing` so many `times`, which is deflated twice. */
export function pdf({ drawing = "595 0 0 842 0 0 cm /P Do", times = 1, picture = [8, 8], options }) {
  const stream = (entries, bytes) =>
    join8(`<<${entries}/Length ${bytes.length}>>stream\n`, bytes, "\nendstream");
  const piece = deflateRawSync(drawing, { finishFlush: constants.Z_FULL_FLUSH });
  // Poppler reads no checksum.
  const deflated = join8([0x78, 1], ...Array(times).fill(piece), deflateRawSync(""));
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</XObject<</P 5 0 R>>>>>>",
    stream("/Filter[/FlateDecode/FlateDecode]", deflateSync(deflated)),
    stream(
      `/Subtype/Image/Width ${picture[0]}/Height ${picture[1]}/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode`,
      jpeg(...picture, options),
    ),
  ];
  let file = join8("%PDF-1.4\n");
  let table = "xref\n0 6\n0000000000 65535 f \n";
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file = join8(file, `${index + 1} 0 obj\n`, object, "\nendobj\n");
  }
  return join8(file, table, `trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`);
}
