// `idlens scan` and `idlens parse`.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, filesUnder, repository, runProgram, temporaryFolder } from "./support/program.js";
import {
  cutPassport,
  idCard,
  largePassport,
  noDocument,
  parseJsonLines,
  passport,
} from "./support/samples.js";

const ZONE = "P<UTOVARNELL<<ODILE<MARGIT<<<<<<<<<<<<<<<<<<\nQ47T209184UTO8103170F3108099KX55120<<<<<<<48";

function rowsOf(csv) {
  const lines = new TextDecoder("utf8", { fatal: true }).decode(csv).split("\r\n");
  assert.equal(lines.pop(), "");
  const [names, ...rows] = lines.map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/));
  for (const row of rows) assert.equal(row.length, names.length);
  return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i]])));
}

test("scan --json answers in the order given, whichever file finishes first, and stores nothing", () => {
  const home = temporaryFolder();
  const samples = [largePassport, noDocument, idCard, passport];
  const { status, stdout } = runProgram(
    ["scan", "--json", "--jobs", "4", "--mode", "mrz", ...samples.map((s) => s.path)],
    { home },
  );
  assert.equal(status, 0);
  assert.deepEqual(
    parseJsonLines(stdout).map((result) => [result.file, result.mrz.lines, result.scan_id]),
    samples.map((sample) => [sample.path, sample.mrz ?? [], null]),
  );
  assert.equal(filesUnder(home).size, 0);
});

test("scan walks a folder in name order, reports each bad file and goes on", () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "b"));
  writeFileSync(join(folder, "a.jpg"), "This is not an image at all.");
  writeFileSync(join(folder, ".hidden"), "");
  copyFileSync(passport.path, join(folder, "b/c.jpg"));
  symlinkSync(folder, join(folder, "b/loop"));
  const { status, stdout, stderr } = runProgram(["scan", "--json", join(folder, "missing.jpg"), folder]);
  assert.equal(status, 1);
  assert.deepEqual(
    parseJsonLines(stdout).map((result) => [
      result.file.slice(folder.length),
      result.error?.code ?? result.mrz.status,
    ]),
    [
      ["/missing.jpg", "file_unavailable"],
      ["/a.jpg", "unsupported_media_type"],
      ["/b/c.jpg", "passed"],
    ],
  );
  assert.match(stderr, /missing\.jpg: .*No such file/);
});

test("the table shows fields and advice, and a file's name cannot drive the terminal", () => {
  const hostile = join(temporaryFolder(), "a\x1b[2J\u009b\nb.jpg");
  copyFileSync(passport.path, hostile);
  const lines = runProgram(["scan", hostile, cutPassport.path]).stdout.split("\n");
  assert.match(lines[0], /^RESULT +KIND/);
  assert.match(lines[1], new RegExp(`^passed +passport .*${passport.surname}.*a\\?\\[2J\\?\\?b\\.jpg$`));
  assert.match(lines[2], /Warning: .*specimen/);
  assert.match(lines[3], /^cropped/);
  assert.match(lines[4], /Retake: .*left/);
});

test("scan --csv has a row for each file, and no name is a formula or breaks the text", () => {
  const folder = temporaryFolder();
  copyFileSync(passport.path, join(folder, "=1+1 é.jpg"));
  copyFileSync(cutPassport.path, join(folder, "cut.jpg"));
  writeFileSync(join(folder, "Thumbs.db"), "");
  writeFileSync(Buffer.concat([Buffer.from(join(folder, "x")), Buffer.from([0xe9])]), "");
  const { status, stdout } = spawnSync(binary, ["scan", "--csv", "=1+1 é.jpg", "cut.jpg", "."], {
    cwd: folder,
  });
  assert.equal(status, 1);
  assert.deepEqual([...stdout.subarray(0, 3)], [0xef, 0xbb, 0xbf]);

  const [whole, cut, , , empty, ...more] = rowsOf(stdout);
  assert.deepEqual(more, []);
  assert.deepEqual(
    [whole.file, whole.mrz_status, whole.surname, whole.document_number, whole.birth_date, whole.error],
    ["'=1+1 é.jpg", "passed", passport.surname, "Q47T20918", "1981-03-17", ""],
  );
  assert.match(cut.retake, /left/);
  assert.deepEqual(
    [whole.action, cut.action, cut.why, empty.action],
    ["check", "retake", cut.retake, "retake"],
  );
  assert.deepEqual(
    [empty.file, empty.status, empty.error],
    ["./x\ufffd", "damaged_image", "The file is empty."],
  );
});

test("scan --csv reads a card's two sides together, wherever they lie", () => {
  const cwd = temporaryFolder();
  const card = (side) => join(repository, `fixtures/print/card-${side}.jpg`);
  copyFileSync(card("front"), join(cwd, "1.jpg"));
  copyFileSync(idCard.path, join(cwd, "2.png"));
  copyFileSync(card("back"), join(cwd, "10.jpg"));
  const rows = rowsOf(spawnSync(binary, ["scan", "--csv", "."], { cwd }).stdout);
  const whole = ["passed", "PEÑALVER", '"CALLE DEL OLMO 14, PUERTO ALBA"'];
  assert.deepEqual(
    rows.map((row) => [
      row.file,
      row.other_side,
      row.same_document_as,
      row.mrz_status,
      row.surname,
      row.address,
    ]),
    [
      ["./1.jpg", "./10.jpg", "", ...whole],
      ["./2.png", "", "", "passed", idCard.surname, ""],
      ["./10.jpg", "./1.jpg", "./1.jpg", ...whole],
    ],
  );
  assert.equal(rows[0].why, "The document is marked as a specimen.");
});

test("a folder whose name is in square brackets is not taken for another", () => {
  const cwd = temporaryFolder();
  for (const name of ["[2027]", "2027"]) {
    mkdirSync(join(cwd, name));
    writeFileSync(join(cwd, name, "a.jpg"), "");
  }
  assert.equal(
    JSON.parse(spawnSync(binary, ["scan", "--json", "[2027]"], { cwd }).stdout).file,
    "./[2027]/a.jpg",
  );
});

test("after Ctrl-C every file still has its row, and those not read say so", async () => {
  const child = spawn(binary, ["scan", "--json", "--jobs", "1", ...Array(500).fill(passport.path)]);
  const ended = once(child, "close");
  child.stdout.once("data", () => child.kill("SIGINT"));
  let output = "";
  child.stdout.on("data", (text) => {
    output += text;
  });
  assert.deepEqual(await ended, [130, null]);
  const rows = parseJsonLines(output);
  assert.deepEqual([rows.length, rows[0].mrz.status, rows.at(-1).error.code], [500, "passed", "cancelled"]);
});

test("scan --back reads both files as one scan, and --expect-country is checked", () => {
  const scan = (...args) =>
    JSON.parse(runProgram(["scan", "--json", noDocument.path, "--back", idCard.path, ...args]).stdout);
  const { holder, fields } = scan();
  assert.equal(holder.surname, idCard.surname);
  assert.equal(fields[0].image, "back");
  const check = (code) =>
    scan("--expect-country", code).authenticity.checks.find(({ name }) => name === "expected_country");
  assert.deepEqual([check("deu").result, check("FRA").result], ["pass", "fail"]);
  for (const output of [[], ["--csv"]]) {
    assert.match(
      runProgram(["scan", ...output, "--expect-country", "FRA", idCard.path]).stdout,
      /not the one expected/,
    );
  }
});

test("scan shows progress on a terminal only, and erases it before each row", () => {
  const args = ["scan", "--mode", "mrz", idCard.path, idCard.path];
  assert.equal(runProgram(args).stderr, "");
  const command = [binary, ...args].map((word) => `'${word}'`).join(" ");
  const { stdout } = spawnSync("script", ["--quiet", "--command", command, "/dev/null"], {
    encoding: "utf8",
  });
  const [start, half, end] = stdout.split("\r\x1b[K");
  assert.match(start, /\[\.+\] 0\/2 files$/);
  assert.match(half, /^passed .*\r\n\[#+\.+\] 1\/2 files, \d+:\d\d left$/);
  assert.match(end, /^passed .*\r\n2 files: 2 ok, 0 to check, 0 to retake, 0 skipped\.\r\n$/);
});

test("scan goes by a file's content, not its name, and leaves no trace of a PDF", () => {
  const home = temporaryFolder();
  const misnamed = join(temporaryFolder(), "scan.jpg");
  copyFileSync(join(repository, "fixtures/pages/last-of-20.pdf"), misnamed);
  assert.deepEqual(
    JSON.parse(runProgram(["scan", "--json", "--mode", "mrz", misnamed], { home }).stdout).mrz.lines,
    passport.mrz,
  );
  assert.equal(filesUnder(home).size, 0);
});

test("a PDF that cannot be read gets a row, and a message that names the cause", () => {
  const scan = (name, env) => runProgram(["scan", join(repository, "fixtures/pages", name)], { env });
  const locked = scan("locked.pdf");
  assert.match(locked.stdout, /^error .*locked\.pdf$/m);
  assert.match(locked.stderr, /locked\.pdf: .*password/);
  assert.match(scan("21-blank.pdf").stderr, /limit of 20 pages/);
  assert.match(scan("size-card.pdf", { PATH: temporaryFolder() }).stderr, /pdftoppm.*Install poppler-utils/);
});

test("parse --json judges dates as on --today", () => {
  const parse = (today) =>
    JSON.parse(runProgram(["parse", "--json", "--today", today], { input: ZONE }).stdout);
  const lastDay = parse("2031-08-09");
  assert.deepEqual(lastDay.holder, {
    surname: "VARNELL",
    given_names: "ODILE MARGIT",
    full_name: "ODILE MARGIT VARNELL",
    birth_date: "1981-03-17",
    sex: "F",
    nationality: "UTO",
    age: 50,
  });
  assert.deepEqual([lastDay.document.is_expired, lastDay.document.days_remaining], [false, 0]);
  assert.equal(parse("2031-08-10").document.is_expired, true);
});

test("parse lists repairs and failed checks, and a failed check is no error", () => {
  const { status, stdout } = runProgram(["parse"], { input: ZONE.replace("810317", "81O318") });
  assert.equal(status, 0);
  assert.match(stdout, /^result +check_digit$/m);
  assert.match(stdout, /^failed check +birth_date$/m);
  assert.match(stdout, /^corrected +line 2, position 16: 'O' to '0'/m);
});

test("parse exits with 1 when there is no zone", () => {
  const { status, stdout, stderr } = runProgram(["parse", "--json"], { input: "hello" });
  assert.deepEqual([status, JSON.parse(stdout).error.code], [1, "no_zone"]);
  assert.match(stderr, /no machine readable zone/i);
});

test("a wrong command line exits with 2 and names the option", () => {
  for (const args of [
    ["parse", "--today", "2027-02-30"],
    ["scan", "--mode", "fast", "x"],
    ["scan", "--jobs", "0", "x"],
    ["scan", "--csv", "--json", "x"],
    ["scan", "--expect-country", "GER", "x"],
    ["scan", "--back", idCard.path, passport.path, passport.path],
    ["scan", "--back", idCard.path, temporaryFolder()],
    ["scan", "--back", "missing.jpg", passport.path],
  ]) {
    const { status, stderr } = runProgram(args);
    assert.equal(status, 2);
    assert.ok(stderr.includes(args[1]), stderr);
  }
});

test("parse gives every text case's fields, or refuses it", () => {
  const cases = parseJsonLines(
    readFileSync(new URL("../../fixtures/text_cases.jsonl", import.meta.url), "utf8"),
  );
  assert.ok(cases.length > 50);
  for (const { id, text, expect } of cases) {
    const { status, stdout } = runProgram(["parse", "--json", "--today", "2027-01-01"], { input: text });
    assert.equal(status, expect.error ? 1 : 0, id);
    if (expect.error) continue;
    const { document, holder, mrz } = JSON.parse(stdout);
    const found = {
      ...document,
      ...holder,
      document_number: document.number,
      layout: mrz.layout,
      valid: mrz.status === "passed",
    };
    for (const [name, value] of Object.entries(expect)) assert.equal(found[name], value, `${id}: ${name}`);
  }
});
