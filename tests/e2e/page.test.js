// Chromium drives the page at / and the capture page.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { DESKTOP, launchBrowser, PHONE } from "./support/browser.js";
import { callerOf, keys } from "./support/callers.js";
import { startServer, withServer } from "./support/program.js";
import { cutPassport, idCard, noDocument, passport, samplesFolder } from "./support/samples.js";
import { VERSION } from "./support/wire.js";

describe("pages", () => {
  let browser;
  let server;
  before(async () => {
    [browser, server] = await Promise.all([launchBrowser(), startServer()]);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  /** Fails if the page throws, breaks its content policy, or asks for anything from elsewhere. */
  async function withPage(path, body, viewport = DESKTOP) {
    const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(60_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) =>
        new URL(request.url()).origin === new URL(path, server.url).origin || faults.push(request.url()),
    );
    try {
      await body(page, await page.goto(new URL(path, server.url).href));
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  }

  const button = (page, name) => page.getByRole("button", { name });
  const shown = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
  const choose = (page, sample) => page.locator("input[type=file]").setInputFiles(sample.path);

  async function pressByKeyboard(page, name) {
    for (let step = 0; step < 60; step++) {
      if ((await page.evaluate(() => document.activeElement.textContent)) === name)
        return page.keyboard.press("Enter");
      await page.keyboard.press("Tab");
    }
    assert.fail(`Tab never reaches ${name}`);
  }

  test("by keyboard alone: choose a photo, see its boxes and checks, copy, reload and delete", () =>
    withPage("/", async (page, response) => {
      assert.match(response.headers()["content-security-policy"], /^default-src 'none'; script-src 'self';/);
      const chooser = page.waitForEvent("filechooser");
      await pressByKeyboard(page, "Choose a file");
      await (await chooser).setFiles(passport.path);
      await shown(page, "every check digit holds");

      await pressByKeyboard(page, "Copy the JSON");
      await shown(page, "The JSON was copied");
      const scan = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
      assert.deepEqual(scan.mrz.lines, passport.mrz);
      const boxes = await page
        .locator("polygon")
        .evaluateAll((all) => all.map((each) => each.getAttribute("points")));
      assert.deepEqual(
        boxes,
        scan.fields.filter(({ box }) => box).map(({ box }) => box.join(" ")),
      );
      assert.ok(boxes.length > 5);
      for (const { detail } of scan.authenticity.checks) await shown(page, detail.replaceAll("_", " "));
      await page.locator("tr[tabindex]").first().focus();
      assert.ok((await page.locator("polygon.lit").count()) > 0);

      await page.reload();
      await shown(page, scan.holder.full_name);
      await pressByKeyboard(page, "Delete the scan");
      await shown(page, "The scan was deleted");
      assert.ok(!(await page.content()).includes(scan.holder.surname));
      assert.equal((await fetch(new URL(`/v1/scans/${scan.scan_id}`, server.url))).status, 404);
    }));

  test("on a phone: a dropped photo gets retake advice, and a pasted one and the camera's are read", () =>
    withPage(
      "/",
      async (page) => {
        const give = (type, { base64 }) =>
          page.evaluate(
            ([name, text]) => {
              const data = new DataTransfer();
              data.items.add(new File([Uint8Array.from(atob(text), (each) => each.charCodeAt(0))], "photo"));
              const Kind = name === "drop" ? DragEvent : ClipboardEvent;
              document.body.dispatchEvent(
                new Kind(name, { dataTransfer: data, clipboardData: data, bubbles: true }),
              );
            },
            [type, base64],
          );
        await give("drop", cutPassport);
        await page.locator("#verdict", { hasText: /Take the photo again.*left/ }).waitFor();
        await give("paste", { base64: btoa("This is a letter, and no image.") });
        await page.getByRole("status").filter({ hasText: "JPEG" }).waitFor();
        await give("paste", idCard);
        await shown(page, idCard.mrz[0]);
        await button(page, "Use the camera").click();
        await button(page, "Take the photo").click();
        await shown(page, passport.mrz[1]);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
      },
      PHONE,
    ));

  test("the other side joins the scan, and takes the place of the stored one", () =>
    withPage("/", async (page) => {
      await choose(page, noDocument);
      await button(page, "Add the other side").click();
      const first = new URL(page.url()).hash.slice(1);
      const deleted = page.waitForResponse((response) => response.request().method() === "DELETE");
      await choose(page, idCard);
      assert.equal((await (await deleted).json()).id, first);
      assert.equal(await page.locator("figure").count(), 2);
      assert.ok((await page.locator("figure").last().locator("polygon").count()) > 0);
    }));

  test("the portrait is shown, and a file that the browser cannot draw appears as its crop", () =>
    withPage("/", async (page) => {
      await choose(page, { path: join(samplesFolder, "../pictures/tilted.jpg") });
      const portrait = page.getByAltText("The holder's portrait");
      assert.ok(await portrait.evaluate((image) => image.decode().then(() => image.naturalWidth > 50)));
      await choose(page, { path: join(samplesFolder, "../formats/cmyk.pdf") });
      await page.getByAltText("The document, cut out").waitFor();
    }));

  test("a name that looks like HTML shows as text", () =>
    withPage("/", async (page) => {
      const name = '<img src=x onerror="document.title=1"><b>ANNA</b>';
      await page.route("**/v1/scans", async (route) => {
        const json = await (await route.fetch()).json();
        json.holder.full_name = json.fields[0].value = json.authenticity.checks[0].detail = name;
        await route.fulfill({ json });
      });
      await choose(page, passport);
      await shown(page, name);
      assert.equal(await page.getByText(name, { exact: true }).count(), 3);
      assert.equal(await page.locator("b, img[onerror]").count(), 0);
    }));

  /** Scans the cut photo with the official client. `act` is the user, on the page that the link opens. */
  async function retake(act) {
    const client = new Client(
      { name: "idlens-test", version: "1" },
      { capabilities: { elicitation: { url: {} } }, versionNegotiation: { mode: { pin: VERSION } } },
    );
    const link = Promise.withResolvers();
    client.setRequestHandler("elicitation/create", ({ params }) => {
      link.resolve(params.url);
      return { action: "accept" };
    });
    await client.connect(new StreamableHTTPClientTransport(server.url));
    const call = client.callTool({ name: "scan_document", arguments: { image_base64: cutPassport.base64 } });
    await withPage(await link.promise, async (page) => {
      await page.locator("#advice", { hasText: "left" }).waitFor();
      await act(page);
      await call;
      await page.reload();
      await shown(page, "This link has expired or was used");
    });
    await client.close();
    return (await call).structuredContent;
  }

  test("a retake by camera completes the call with the new photo", async () => {
    const scan = await retake(async (page) => {
      await page.locator(".guide").waitFor();
      await button(page, "Take the photo").click();
      await shown(page, "The photo was sent");
    });
    assert.deepEqual([scan.mrz.status, scan.mrz.lines, scan.retake], ["passed", passport.mrz, null]);
  });

  test("the capture page also takes a file, or keeps the first photo", async () => {
    assert.deepEqual((await retake((page) => choose(page, passport))).mrz.lines, passport.mrz);
    assert.deepEqual((await retake((page) => button(page, "Keep the first photo").click())).retake.sides, [
      "left",
    ]);
  });

  test("with keys, the capture page admits its caller alone, and the home page signs in", () =>
    withServer({}, async (closed) => {
      const [own, other] = ["own", "other"].map((name) => keys(closed, "create", name));
      const caller = callerOf(closed, own);
      const { upload_id, capture_url } = (await caller.call("create_upload")).structuredContent;
      const signIn = async (page, key) => {
        await page.getByLabel("Your API key or access token").fill(key);
        await button(page, "Sign in").click();
      };
      await withPage(capture_url, async (page) => {
        await signIn(page, "wrong");
        await shown(page, "That key or token was refused");
        await signIn(page, other);
        await shown(page, "is for another key");
        await page.reload();
        await signIn(page, ` ${own}\u200b`);
        await button(page, "Choose a file").waitFor();
        await choose(page, passport);
        await shown(page, "The photo was sent");
      });
      const { scan_id, holder } = (await caller.call("scan_document", { upload_id })).structuredContent;
      await withPage(new URL(`/#${scan_id}`, closed.url), async (page) => {
        await signIn(page, own);
        await shown(page, holder.full_name);
      });
    }));
});
