// The reference parts of the manual, made from what the server says of itself. Usage: ./run docs
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { callerOf, keys } from "../tests/e2e/support/callers.js";
import { repository, withServer } from "../tests/e2e/support/program.js";

const MARK = "<!-- What follows is written by ./run docs. -->\n";
const code = (text) => `\`${text}\``;

function table(heading, rows) {
  const lines = [heading, heading.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`);
  return rows.length > 0 ? `\n${lines.join("")}` : "";
}

function valuesOf({ type, enum: words, minimum, maximum, minLength = 0, maxLength }) {
  if (words) return words.map(code).join(", ");
  if (maximum !== undefined) return `${minimum} to ${maximum}`;
  if (maxLength === undefined) return type;
  return `${minLength === maxLength ? maxLength : `${minLength} to ${maxLength}`} characters`;
}

const parameterTable = (title, entries, required = []) =>
  table(
    [title, "Value", "Default", "Meaning"],
    entries.map(([name, schema]) => [
      code(name),
      valuesOf(schema),
      required.includes(name) ? "Required" : "default" in schema ? code(schema.default) : "",
      schema.description ?? "",
    ]),
  );

function toolSection({ name, description, inputSchema, outputSchema, annotations }) {
  const effect = annotations.readOnlyHint ? " It changes nothing." : "";
  const returned = outputSchema.properties.mrz
    ? "the [result](result.md)"
    : Object.keys(outputSchema.properties).map(code).join(", ");
  const parameters = parameterTable("Argument", Object.entries(inputSchema.properties), inputSchema.required);
  return `\n## ${code(name)}\n\n${description}\n${parameters}\nReturns ${returned}.${effect}\n`;
}

function restSections({ paths, components }) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods)
      .filter(([, { operationId }]) => operationId)
      .map(([method, operation]) => ({ call: code(`${method.toUpperCase()} ${path}`), ...operation })),
  );
  const returned = ({ description }) =>
    description === "Scan" ? "The [result](result.md)" : components.schemas[description].required.map(code).join(", ");
  const rows = operations.map(({ call, summary, responses }) => [call, summary, returned(responses[200])]);
  const details = operations
    .filter(({ parameters }) => parameters)
    .map(({ call, parameters }) => {
      const entries = parameters.map((each) => [each.name + (each.in === "header" ? ":" : ""), each.schema]);
      return `\n## ${call}\n${parameterTable("Parameter or header", entries)}`;
    });
  return `\n## Calls\n${table(["Call", "Does", "Returns"], rows)}${details.join("")}`;
}

/** The text that each generated page should have, by its path. */
export const generatedPages = () =>
  withServer({ args: ["--image-root", "/srv"] }, async (server) => {
    const caller = callerOf(server, keys(server, "create", "docs"));
    const parts = {
      "tools.md": (await caller.mcp("tools/list")).json.result.tools.map(toolSection).join(""),
      "rest.md": restSections((await caller.rest("GET", "/openapi.json")).json),
    };
    return Object.entries(parts).map(([name, text]) => {
      const path = join(repository, "docs", name);
      return [path, readFileSync(path, "utf8").split(MARK)[0] + MARK + text.replace("relative to /srv", "relative to an `--image-root`")];
    });
  });

if (process.argv[1] === import.meta.filename) {
  for (const [path, text] of await generatedPages()) writeFileSync(path, text);
}
