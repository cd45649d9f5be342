// A camera view with a frame guide, in the element #camera.
import { byId, element, say } from "./page.js";

// Small print needs every pixel that the camera has.
const BEST_VIDEO = { facingMode: "environment", width: { ideal: 3840 }, height: { ideal: 2160 } };

let stream;
let latestOpening = 0;

function release(media) {
  for (const track of media?.getTracks() ?? []) track.stop();
}

export function closeCamera() {
  latestOpening++;
  release(stream);
  byId("camera").hidden = true;
}

/** The whole frame, not the guide's part of it: what is cut off cannot be read. */
function photograph(video) {
  const canvas = Object.assign(element("canvas"), { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
}

/** With `canClose`, the view has a button that closes it. */
export async function openCamera(onPhoto, { canClose = false } = {}) {
  closeCamera();
  const opening = latestOpening;
  const video = Object.assign(element("video"), { muted: true, playsInline: true });
  video.setAttribute("aria-label", "Camera view");
  try {
    const media = await navigator.mediaDevices.getUserMedia({ video: BEST_VIDEO });
    // The user may have chosen a file while the browser was asking for the camera.
    if (opening !== latestOpening) return release(media);
    stream = media;
    video.srcObject = media;
    await video.play();
  } catch (error) {
    if (opening !== latestOpening) return;
    const cause =
      error.name === "NotAllowedError" ? "The camera was not allowed." : "No camera is available.";
    return say(`${cause} Choose a file instead.`, "warn");
  }

  const shutter = element("button", "primary", "Take the photo");
  shutter.addEventListener("click", async () => onPhoto(await photograph(video)));
  const close = element("button", "", "Close the camera");
  close.addEventListener("click", closeCamera);
  const view = element("div", "viewfinder", video, element("div", "guide"));
  view.style.setProperty("--shape", video.videoWidth / video.videoHeight);
  byId("camera").replaceChildren(
    view,
    element("p", "hint", "Fit the whole page inside the frame. Hold still, and tilt it away from glare."),
    element("div", "actions centred", shutter, canClose && close),
  );
  byId("camera").hidden = false;
  shutter.focus();
}
