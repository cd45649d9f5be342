// Full mode, from rendered pages to the result.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { repository, runProgram, temporaryFolder } from "./support/program.js";

const folder = join(repository, "fixtures/print");
const parseLines = (text) => text.trim().split("\n").map(JSON.parse);
const rows = parseLines(readFileSync(join(folder, "manifest.jsonl"), "utf8"));
const scan = (...args) => parseLines(runProgram(["scan", "--json", ...args]).stdout);
const results = new Map(
  scan(...rows.map((row) => join(folder, row.file))).map((result) => [basename(result.file), result]),
);
const printed = (result, name) =>
  result.fields.find((field) => field.source === "print" && field.name === name);

for (const row of rows.filter(({ print }) => print)) {
  test(`the printed fields of ${row.file} are read`, () => {
    const result = results.get(row.file);
    const read = Object.keys(row.print).map((name) => [name, printed(result, name)?.value]);
    assert.deepEqual(Object.fromEntries(read), row.print);
    assert.equal(result.meta.status, "recognized");
    assert.equal(result.retake, null);
  });
}

test("the holder has the accents and the whole name that the zone lacks", () => {
  assert.equal(results.get("passport.jpg").holder.surname, "KÖHLMÜLLER");
  assert.equal(results.get("passport.jpg").document.issue_date, "2021-08-10");
  assert.equal(results.get("passport-long-name.jpg").holder.given_names, "MAXIMILIANE CONSTANTINA");
});

test("a printed field's box is where it was drawn", () => {
  // 40 mm from the left, on a baseline 22 mm down, at 8 pixels a millimetre and inside a margin of 30.
  const [topLeft, , bottomRight] = printed(results.get("passport.jpg"), "surname").box;
  assert.ok(Math.abs(topLeft[0] - 350) < 8, `${topLeft}`);
  assert.ok(topLeft[1] < 206 - 14 && bottomRight[1] > 206 && bottomRight[1] - topLeft[1] < 30);
});

test("a value that only its place names is not called sure", () => {
  assert.equal(printed(results.get("passport-no-labels.jpg"), "place_of_birth").confidence, "medium");
});

test("a date that could be either way round is of low confidence, and stays out of the holder", () => {
  const result = results.get("licence-ambiguous-dates.jpg");
  assert.equal(printed(result, "birth_date").confidence, "low");
  assert.equal(result.holder.birth_date, null);
});

test("a birth date altered in the print fails the zone", () => {
  assert.equal(results.get("passport-altered.jpg").mrz.reason, "conflict");
  assert.equal(results.get("passport.jpg").mrz.status, "passed");
});

test("a letter that the print shares with another is no conflict with the zone", () => {
  const result = results.get("passport-lookalikes.jpg");
  assert.equal(result.mrz.status, "passed");
  assert.equal(result.holder.given_names, "AASHILD");
  assert.notEqual(printed(result, "given_names").confidence, "high");
  assert.equal(printed(result, "document_number").value, "K72M04418");
});

test("two sides merge, on one photocopy or as two files", () => {
  const [fromTwoFiles] = scan("--back", join(folder, "card-back.jpg"), join(folder, "card-front.jpg"));
  for (const result of [results.get("card-both-sides.jpg"), fromTwoFiles]) {
    assert.equal(result.mrz.status, "passed");
    assert.equal(result.holder.surname, "PEÑALVER");
    assert.deepEqual(result.other_documents, []);
  }
});

test("two people on one photocopy do not merge", () => {
  const result = results.get("card-two-people.jpg");
  assert.equal(result.holder.surname, "PENALVER");
  assert.equal(result.other_documents.length, 1);
  assert.ok(result.fields.every((field) => field.value !== "LINDQVIST"));
});

test("a frame that cuts off print asks for a retake, and the cut name is not given as the holder's", () => {
  assert.deepEqual(results.get("passport-top-cut.jpg").retake.sides, ["top"]);
  assert.deepEqual(results.get("card-right-cut.jpg").retake.sides, ["right"]);
  assert.equal(results.get("card-right-cut.jpg").holder.surname, null);
});

test("a receipt is no document", () => {
  assert.equal(results.get("receipt.jpg").meta.status, "no_document_found");
  assert.deepEqual(results.get("receipt.jpg").fields, []);
});

test("a sliver of a picture is no document, rather than a fault", () => {
  const [width, height] = [60_000, 1];
  const bitmap = Buffer.alloc(54 + 3 * width, 200).fill(0, 0, 54);
  bitmap.write("BM");
  for (const [offset, value] of [
    [2, bitmap.length],
    [10, 54],
    [14, 40],
    [18, width],
    [22, height],
    [26, 1 | (24 << 16)],
  ]) {
    bitmap.writeUInt32LE(value, offset);
  }
  const file = join(temporaryFolder(), "sliver.bmp");
  writeFileSync(file, bitmap);
  assert.equal(scan(file)[0].meta.status, "no_document_found");
});

test("mrz mode reads no print", () => {
  const [result] = scan("--mode", "mrz", join(folder, "passport.jpg"));
  assert.equal(result.holder.surname, "KOEHLMUELLER");
  assert.ok(result.fields.every((field) => field.source === "mrz"));
});
