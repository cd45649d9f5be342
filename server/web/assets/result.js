// Draws a scan: its verdict, the photos with a box around each field, the fields and the checks.
import { byId, element } from "./page.js";

const SVG = "http://www.w3.org/2000/svg";
const SOURCES = { mrz: "MRZ", print: "Print", barcode: "Barcode" };
const MARKS = { pass: "Pass", warn: "Warn", fail: "Fail" };

const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

/** Its tone, its headline and its detail. */
function verdictOf({ meta, mrz, retake, authenticity, document }) {
  if (retake) return ["warn", "Take the photo again", retake.message];
  if (meta.status === "no_document_found")
    return ["fail", "No document was found", "Show a passport's photo page, a visa, or a side of a card."];
  if (meta.status === "unsupported_document") return ["fail", "This kind of document is not supported"];
  if (meta.status !== "recognized") return ["warn", "The document could not be read in full"];
  const failed = authenticity.checks.find(({ result }) => result === "fail");
  if (failed) return ["fail", "Read, but a check fails", words(failed.detail)];
  const isChecked = mrz.status === "passed" && mrz.checks.length > 0;
  const headline = isChecked ? "Read, and every check digit holds" : "Read, with no check digit";
  // A stored scan may be a year old. An unknown part of a date is XX, which sorts last.
  if (document.is_expired || document.expiry_date < new Date().toISOString().slice(0, 10))
    return ["warn", headline, "The document has expired."];
  return [mrz.status === "passed" ? "pass" : "warn", headline];
}

function image(className, src, alt) {
  return Object.assign(element("img", className), { src, alt });
}

/** Adds each field's polygon to `boxes`. Null when the browser cannot show this kind of file. */
async function figureOf(url, side, fields, boxes) {
  const photo = image("", url, `The ${side} photo, with a box around each field`);
  const canShow = await photo.decode().then(
    () => true,
    () => false,
  );
  if (!canShow) return null;
  const overlay = document.createElementNS(SVG, "svg");
  overlay.setAttribute("viewBox", `0 0 ${photo.naturalWidth} ${photo.naturalHeight}`);
  overlay.setAttribute("aria-hidden", "true");
  for (const field of fields.filter((each) => each.box && each.image === side && each.page === 1)) {
    const polygon = overlay.appendChild(document.createElementNS(SVG, "polygon"));
    polygon.setAttribute("points", field.box.join(" "));
    polygon.classList.add(field.confidence);
    boxes.set(field, polygon);
  }
  return element("figure", "", photo, overlay);
}

async function photosOf(scan, photos, boxes) {
  const figures = await Promise.all(
    photos.map((url, index) => figureOf(url, ["front", "back"][index], scan.fields, boxes)),
  );
  if (figures.some(Boolean)) return figures.filter(Boolean);
  const crop = scan.images.document_crop;
  if (crop) return [element("figure", "", image("", crop, "The document, cut out"))];
  const cause =
    photos.length > 0 ? "This browser cannot show this kind of file." : "Photos are never stored.";
  return [element("p", "card hint", cause)];
}

/** One row for the fields that have the same name and value. Pointing at it lights up their boxes. */
function rowOf(fields, boxes) {
  const [{ name, value }] = fields;
  const tags = fields.map(({ source, confidence }) =>
    element("span", `tag ${confidence}`, SOURCES[source], confidence !== "high" && `, ${confidence}`),
  );
  const row = element(
    "tr",
    "",
    element("th", "", words(name)),
    element("td", "", element("bdi", "", value)),
    element("td", "sources", ...tags),
  );
  row.firstChild.scope = "row";
  const polygons = fields.map((field) => boxes.get(field)).filter(Boolean);
  if (polygons.length > 0) row.tabIndex = 0;
  for (const [event, isLit] of Object.entries({
    pointerenter: true,
    focus: true,
    pointerleave: false,
    blur: false,
  })) {
    row.addEventListener(event, () => {
      for (const polygon of polygons) polygon.classList.toggle("lit", isLit);
    });
  }
  return row;
}

function fieldsOf({ holder, document, images, fields, mrz }, boxes) {
  const groups = new Map();
  const place = ({ name }) => fields.findIndex((field) => field.name === name);
  for (const field of fields.filter(({ value }) => value).sort((a, b) => place(a) - place(b))) {
    const key = `${field.name} ${field.value.toUpperCase()}`;
    groups.set(key, [...(groups.get(key) ?? []), field]);
  }
  const kind = document.kind && words(document.kind).replace(/^Id /, "ID ");
  const heading = element(
    "div",
    "",
    element("h2", "", element("bdi", "", holder.full_name ?? "Name not read")),
    element("p", "hint", [kind, document.country_name ?? document.issuing_state].filter(Boolean).join(" · ")),
  );
  const portrait = images.main_photo && image("portrait", images.main_photo, "The holder's portrait");
  const zone = element("pre", "", mrz.lines.join("\n"));
  return element(
    "div",
    "card",
    element("div", "holder", portrait, heading),
    element("table", "", ...[...groups.values()].map((group) => rowOf(group, boxes))),
    mrz.lines.length > 0 && zone,
  );
}

function checksOf({ authenticity, quality }) {
  const item = (result, text) =>
    element("li", "", element("span", `tag ${result}`, MARKS[result]), element("span", "", text));
  const items = [
    ...authenticity.checks.map(({ result, detail }) => item(result, words(detail))),
    ...quality.issues.map(({ advice }) => item(quality.overall === "fail" ? "fail" : "warn", advice)),
  ];
  if (items.length === 0) return "";
  const caveat = element(
    "p",
    "hint",
    "These test consistency only. They never show that a document is genuine.",
  );
  return element("div", "card", element("h2", "", "Checks"), element("ul", "checks", ...items), caveat);
}

/** With no scan, it takes every trace of the last one off the page. */
export async function showResult(scan, photos) {
  const boxes = new Map();
  const figures = scan ? await photosOf(scan, photos, boxes) : [];
  for (const id of ["verdict", "photos", "fields", "checks", "kept"]) byId(id).replaceChildren();
  if (!scan) return;
  const [tone, headline, detail] = verdictOf(scan);
  byId("verdict").className = `banner ${tone}`;
  byId("verdict").append(element("strong", "", headline), detail ?? "");
  byId("photos").append(...figures);
  if (scan.fields.length > 0) byId("fields").append(fieldsOf(scan, boxes));
  byId("checks").append(checksOf(scan));
  const until = new Date(scan.meta.expires_at).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  byId("kept").append(
    scan.scan_id ? `The result is stored, encrypted, until ${until}.` : "Nothing was stored.",
  );
}
