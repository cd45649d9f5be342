// The page at /: photos in, one scan shown. The address holds the scan's id, so a reload shows it again.
import { closeCamera, openCamera } from "./camera.js";
import { byId, callServer, say, takeFiles } from "./page.js";
import { showResult } from "./result.js";

const MAX_BYTES = 25 * 2 ** 20;
const FIRST_PROMPT = byId("prompt").textContent;

let shown = null;
/** The data: URLs of the shown scan's front and back. */
let photos = [];
let isAddingBack = false;
let isBusy = false;

const pathOf = (id) => `/v1/scans/${encodeURIComponent(id)}`;

function dataUrlOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error("The file cannot be read."));
    reader.readAsDataURL(file);
  });
}

async function show(scan, itsPhotos = []) {
  [shown, photos, isAddingBack] = [scan, itsPhotos, false];
  history.replaceState(null, "", scan?.scan_id ? `#${scan.scan_id}` : "/");
  await showResult(scan, photos);
  byId("result").hidden = !scan;
  byId("picker").classList.toggle("compact", Boolean(scan));
  byId("prompt").textContent = scan ? "Drop or paste another document" : FIRST_PROMPT;
  byId("add-back").hidden = photos.length !== 1;
  byId("delete").hidden = !scan?.scan_id;
  byId(scan ? "verdict" : "choose").focus({ preventScroll: true });
}

/** One action at a time, with its failure told to the user. */
async function attempt(action) {
  if (isBusy) return;
  isBusy = true;
  await action().catch((error) => say(error.message, "fail"));
  isBusy = false;
}

const scanFile = (file) =>
  attempt(async () => {
    closeCamera();
    if (file.size > MAX_BYTES) throw new Error("The file is too large: the limit is 25 MiB.");
    say("Reading…");
    const replaced = isAddingBack && shown.scan_id;
    const sides = [...(isAddingBack ? photos : []), await dataUrlOf(file)];
    const [image, back_image] = sides;
    const scan = await callServer("POST", "/v1/scans", {
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ image, back_image, options: { return_document_crop: true } }),
    });
    await show(scan, sides);
    say("");
    // The scan of one side would otherwise stay stored, out of the user's sight.
    if (replaced) await callServer("DELETE", pathOf(replaced));
  });

function showStored() {
  const id = location.hash.slice(1);
  if (id) attempt(async () => show(await callServer("GET", pathOf(id))));
}

const onClick = (id, action) => byId(id).addEventListener("click", action);

onClick("choose", takeFiles(scanFile));
onClick("open-camera", () => openCamera(scanFile, { canClose: true }));
onClick("add-back", () => {
  isAddingBack = true;
  byId("prompt").textContent = "Drop or paste the other side";
  byId("choose").focus();
});
onClick("copy", () =>
  attempt(async () => {
    const withoutImages = { ...shown, images: { main_photo: null, document_crop: null } };
    await navigator.clipboard.writeText(JSON.stringify(withoutImages, null, 2));
    say("The JSON was copied.", "pass");
  }),
);
onClick("delete", () =>
  attempt(async () => {
    await callServer("DELETE", pathOf(shown.scan_id));
    await show(null);
    say("The scan was deleted.", "pass");
  }),
);
addEventListener("hashchange", showStored);
showStored();
