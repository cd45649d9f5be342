// The rendered sample images, with what the renderer printed on them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./program.js";

export const samplesFolder = join(repository, "fixtures/samples");

export const parseJsonLines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

const manifest = parseJsonLines(readFileSync(join(samplesFolder, "manifest.jsonl"), "utf8"));

function sample(file) {
  const path = join(samplesFolder, file);
  const bytes = readFileSync(path);
  return { ...manifest.find((row) => row.file === file), path, bytes, base64: bytes.toString("base64") };
}

export const passport = sample("passport.jpg");
export const cutPassport = sample("passport-cut-left.jpg");
export const largePassport = sample("passport-12mp.jpg");
export const idCard = sample("id-card.png");
export const noDocument = sample("no-document.jpg");
