// MCP and HTTP by hand, for what a well-behaved client would never send.
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";

export const VERSION = "2026-07-28";
export const VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
export const CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities";

/** Headers set to undefined are left out. */
export async function http(url, { method = "POST", path = url.pathname, headers = {}, body, agent = false }) {
  const sent = Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined));
  const [response] = await once(request(url, { method, path, headers: sent, agent }).end(body), "response");
  const chunks = [];
  for await (const chunk of response) chunks.push(chunk);
  const text = Buffer.concat(chunks).toString();
  return { status: response.statusCode, headers: response.headers, text, json: text && JSON.parse(text) };
}

/** A correct request, as its headers and its JSON-RPC message. */
export function mcpRequest(method, params = {}, capabilities = {}) {
  const _meta = { [VERSION_KEY]: VERSION, [CAPABILITIES_KEY]: capabilities, ...params._meta };
  return {
    headers: {
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      "MCP-Protocol-Version": VERSION,
      "Mcp-Method": method,
      "Mcp-Name": params.name ?? params.uri,
    },
    message: { jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } },
  };
}

export const send = (server, { headers, message }) =>
  http(server.url, { headers, body: JSON.stringify(message) });

export const toolRequest = (name, args) => mcpRequest("tools/call", { name, arguments: args });

/** A scan_document call for `http`, serialised once however often it is sent. */
export function preparedScan(args) {
  const { headers, message } = toolRequest("scan_document", args);
  return { headers, body: Buffer.from(JSON.stringify(message)) };
}

/** Resolves to the call's result. */
export const callTool = async (server, name, args) =>
  (await send(server, toolRequest(name, args))).json.result;

export async function openSocket(server) {
  const socket = connect(server.url.port, server.url.hostname);
  await once(socket, "connect");
  return socket;
}

/** All that the server writes until it closes the connection. */
export async function readToEnd(socket) {
  let text = "";
  for await (const chunk of socket) text += chunk;
  return text;
}

export async function exchangeBytes(server, bytes) {
  const socket = await openSocket(server);
  socket.write(bytes);
  return readToEnd(socket);
}
