// The system's Chromium, with a camera that shows the sample passport.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { temporaryFolder } from "./program.js";
import { passport } from "./samples.js";

export function launchBrowser() {
  // One JPEG is a Motion JPEG film of one frame.
  const film = join(temporaryFolder(), "camera.mjpeg");
  copyFileSync(passport.path, film);
  return chromium.launch({
    executablePath: "/usr/bin/chromium",
    args: [
      "--use-fake-ui-for-media-stream",
      "--use-fake-device-for-media-stream",
      `--use-file-for-fake-video-capture=${film}`,
    ],
  });
}

export const DESKTOP = { width: 1280, height: 860 };
export const PHONE = { width: 360, height: 740 };
