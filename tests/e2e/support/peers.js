// A bare client of any revision, over either transport. It holds every message that it gets to the schema.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { binary, environment, startServer, temporaryFolder } from "./program.js";
import { assertValid } from "./schemas.js";
import { mcpRequest, VERSION } from "./wire.js";

class Peer {
  /** Every message so far. */
  heard = [];
  #methods = new Map();
  #wake = new Set();

  constructor(revision, capabilities) {
    Object.assign(this, { revision, capabilities });
  }

  hear(text) {
    const message = JSON.parse(text);
    assertValid(this.revision, message, this.#methods.get(message.id));
    this.heard.push(message);
    for (const wake of this.#wake) wake();
  }

  /** Resolves to the first message that passes the test, whether it has come already or not. */
  until(test) {
    return new Promise((resolve) => {
      const look = () => this.heard.some(test) && this.#wake.delete(look) && resolve(this.heard.find(test));
      this.#wake.add(look);
      look();
    });
  }

  notification(method) {
    return this.until((message) => message.method === `notifications/${method}`);
  }

  /** Sends a request. Gives its id, its reply to come, and what cancels it. */
  start(method, params = {}) {
    const id = this.#methods.size + 1;
    this.#methods.set(id, method);
    const { headers, message } = mcpRequest(method, params, this.capabilities);
    const isModern = this.revision === VERSION;
    const legacyHeaders = { "Content-Type": "application/json", "MCP-Protocol-Version": this.revision };
    const cancel = this.send(
      { ...message, id, ...(!isModern && { params }) },
      isModern ? headers : legacyHeaders,
    );
    return { id, cancel, reply: this.until((each) => each.id === id && !each.method) };
  }

  ask = (method, params) => this.start(method, params).reply;
  call = async (name, args = {}) => (await this.ask("tools/call", { name, arguments: args })).result;

  async greet() {
    const { revision: protocolVersion, capabilities } = this;
    const clientInfo = { name: "test", version: "1" };
    const opening =
      protocolVersion === VERSION
        ? ["server/discover"]
        : ["initialize", { protocolVersion, capabilities, clientInfo }];
    this.greeting = (await this.ask(...opening)).result;
  }
}

async function overHttp(peer, options) {
  const server = await startServer(options);
  const exchange = async (request) => {
    const response = await fetch(server.url, request);
    if (response.headers.get("Content-Type") !== "text/event-stream") return peer.hear(await response.text());
    let unread = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const events = (unread + text).split("\n\n");
      unread = events.pop();
      for (const event of events.filter((each) => each.startsWith("data: "))) peer.hear(event.slice(6));
    }
  };
  peer.send = (message, allHeaders) => {
    const controller = new AbortController();
    const headers = Object.entries(allHeaders).filter(([, value]) => value !== undefined);
    exchange({ method: "POST", headers, body: JSON.stringify(message), signal: controller.signal }).catch(
      (error) => {
        if (error.name !== "AbortError") throw error;
      },
    );
    return () => controller.abort();
  };
  return Object.assign(peer, { log: server.output, stop: server.stop });
}

function overStdio(peer, { args, home }) {
  const child = spawn(binary, ["stdio", ...args], { env: environment(home) });
  const ended = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  createInterface({ input: child.stdout }).on("line", (line) => peer.hear(line));
  peer.send = (message) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    return () => peer.send({ method: "notifications/cancelled", params: { requestId: message.id } });
  };
  const stop = async () => {
    child.stdin.end();
    return (await ended)[0];
  };
  return Object.assign(peer, { log: () => log, stop });
}

/** Runs `body` with a peer of a server of its own, and stops that however it ends. */
export async function withPeer(options, body) {
  const {
    transport = "http",
    revision = VERSION,
    capabilities = {},
    args = [],
    home = temporaryFolder(),
  } = options;
  const peer = await { http: overHttp, stdio: overStdio }[transport](new Peer(revision, capabilities), {
    args,
    home,
  });
  try {
    await peer.greet();
    return await body(Object.assign(peer, { home }));
  } finally {
    await peer.stop();
  }
}
