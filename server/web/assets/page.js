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

/** Resolves to the answer's JSON, or rejects with the server's message and its `code`. */
export async function callServer(method, path, options) {
  const response = await fetch(path, { method, ...options }).catch(() => {
    throw new Error("The server cannot be reached. Is idlens still running?");
  });
  const json = await response.json().catch(() => null);
  if (response.ok) return json;
  const { message = `The server answered HTTP ${response.status}.`, code } = json?.error ?? {};
  throw Object.assign(new Error(message), { code });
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
