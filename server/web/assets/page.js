// What both pages use. Text only ever becomes a text node, and the content policy forbids innerHTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

/** `tone` is pass, warn or fail, or nothing for a plain line. */
export function say(text, tone) {
  byId("status").textContent = text;
  byId("status").className = tone ? `banner ${tone}` : "";
}

// Kept for this tab only, and never in a cookie, which another site could make the browser send.
const CREDENTIAL = "credential";

/** Resolves once the user has given a credential. */
function signIn(wasRefused) {
  const input = Object.assign(element("input"), { type: "password", required: true, autocomplete: "off" });
  const form = element(
    "form",
    "",
    element("h2", "", "Sign in"),
    wasRefused && element("p", "banner fail", "That key or token was refused."),
    element("label", "", "Your API key or access token", input),
    element("button", "primary", "Sign in"),
  );
  const dialog = element("dialog", "", form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve, reject) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      // A header takes ASCII only, and pasting brings invisible characters along.
      sessionStorage.setItem(CREDENTIAL, input.value.replace(/[^!-~]/g, ""));
      resolve();
    });
    dialog.addEventListener("close", () =>
      reject(new Error("This server needs an API key or access token.")),
    );
  }).finally(() => dialog.remove());
}

/** Resolves to the answer's JSON, or rejects with the server's message and its `code`. */
export async function callServer(method, path, options) {
  const credential = sessionStorage.getItem(CREDENTIAL);
  const headers = { ...options?.headers, ...(credential && { Authorization: `Bearer ${credential}` }) };
  const response = await fetch(path, { method, ...options, headers }).catch(() => {
    throw new Error("The server cannot be reached. Is idlens still running?");
  });
  const json = await response.json().catch(() => null);
  if (response.ok) return json;
  if (response.status === 401) {
    await signIn(credential !== null);
    return callServer(method, path, options);
  }
  const { message = `The server answered HTTP ${response.status}.`, code } = json?.error ?? {};
  throw Object.assign(new Error(message), { code });
}

/** Says whether there was a credential to forget. */
export function signOut() {
  const wasSignedIn = sessionStorage.getItem(CREDENTIAL) !== null;
  sessionStorage.removeItem(CREDENTIAL);
  return wasSignedIn;
}

/** Gives `onFile` each file that is dropped, pasted or chosen. Returns what opens the chooser. */
export function takeFiles(onFile) {
  const take = ([file]) => file && onFile(file);
  const input = Object.assign(element("input"), { type: "file", accept: "image/*,.heic,.pdf", hidden: true });
  input.addEventListener("change", () => {
    take(input.files);
    input.value = "";
  });
  document.body.append(input);
  addEventListener("paste", (event) => take(event.clipboardData.files));
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name === "drop") take(event.dataTransfer.files);
    });
  }
  return () => input.click();
}
