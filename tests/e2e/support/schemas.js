// The protocol's JSON schemas, which the conformance suite carries inside its bundle.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import Ajv2020 from "ajv/dist/2020.js";
import Ajv from "ajv/dist/ajv.js";
import { repository } from "./program.js";

export const conformanceSuite = join(
  repository,
  "node_modules/@modelcontextprotocol/conformance/dist/index.js",
);

const REVISIONS = ["2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"];
const SCHEMA = /\{\$schema:`[^`]+`,(?:definitions|\$defs):\{Annotations:.*?\}\}\}(?=,[\w$]+=|;)/gs;

const RESULTS = {
  initialize: "InitializeResult",
  ping: "EmptyResult",
  "server/discover": "DiscoverResult",
  "tools/list": "ListToolsResult",
  "tools/call": "CallToolResult",
  "resources/list": "ListResourcesResult",
  "resources/templates/list": "ListResourceTemplatesResult",
  "resources/read": "ReadResourceResult",
  "resources/subscribe": "EmptyResult",
  "resources/unsubscribe": "EmptyResult",
  "prompts/list": "ListPromptsResult",
  "prompts/get": "GetPromptResult",
  "completion/complete": "CompleteResult",
  "subscriptions/listen": "SubscriptionsListenResult",
};

const literals = readFileSync(conformanceSuite, "utf8").match(SCHEMA);
assert.equal(literals.length, REVISIONS.length);
const validators = new Map();

function assertFits(revision, type, value) {
  if (!validators.has(revision)) {
    const schema = JSON.parse(runInNewContext(`JSON.stringify(${literals[REVISIONS.indexOf(revision)]})`));
    const ajv = new (schema.$defs ? Ajv2020 : Ajv)({ strict: false, validateFormats: false });
    validators.set(revision, [ajv.addSchema(schema, "mcp"), schema.$defs ? "$defs" : "definitions"]);
  }
  const [ajv, folder] = validators.get(revision);
  assert.ok(
    ajv.validate(`mcp#/${folder}/${type}`, value),
    `Not a ${type} of ${revision}: ${ajv.errorsText()}`,
  );
}

/** Holds a message from the server to its schema. `method` is that of the request that it may answer. */
export function assertValid(revision, message, method) {
  assertFits(revision, "JSONRPCMessage", message);
  if (message.method) assertFits(revision, "id" in message ? "ServerRequest" : "ServerNotification", message);
  if (!message.result) return;
  const needsInput = message.result.resultType === "input_required";
  assertFits(revision, needsInput ? "InputRequiredResult" : RESULTS[method], message.result);
}
