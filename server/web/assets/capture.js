// The capture page: one photo goes to the upload that the page's address names.
import { closeCamera, openCamera } from "./camera.js";
import { byId, callServer, say, signOut, takeFiles } from "./page.js";

const upload = `/v1/uploads/${location.pathname.split("/").pop()}`;
const SENT = "The photo was sent. You can close this page and go back to your assistant.";

function finish(text, tone) {
  closeCamera();
  byId("task").hidden = true;
  say(text, tone);
}

function report(error) {
  if (error.code !== "upload_not_found") say(error.message, "fail");
  else if (signOut())
    finish("This link has expired, was used, or is for another key. Reload to sign in again.", "fail");
  else finish("This link has expired or was used. Ask for a new one.", "fail");
}

async function send(photo) {
  if (byId("task").hidden || byId("task").inert) return;
  byId("task").inert = true;
  say("Sending…");
  await callServer("PUT", upload, { body: photo }).then(() => finish(SENT, "pass"), report);
  byId("task").inert = false;
}

function begin({ has_file, advice }) {
  if (has_file) return finish(SENT, "pass");
  byId("advice").textContent = advice;
  byId("advice").hidden = byId("keep").hidden = !advice;
  byId("task").hidden = false;
  openCamera(send);
}

byId("choose").addEventListener("click", takeFiles(send));
byId("keep").addEventListener("click", () =>
  callServer("DELETE", upload).then(
    () => finish("The first photo is kept. You can close this page.", "pass"),
    report,
  ),
);
callServer("GET", upload).then(begin, report);
