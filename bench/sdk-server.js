// The least that a server on the official TypeScript SDK can be: one tool, which answers from memory.
// Usage: node sdk-server.js http|stdio [RESULT_JSON]
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const [transport, result = "{}"] = process.argv.slice(2);
const scan = JSON.parse(result);
const tool = { description: "Returns a stored scan.", inputSchema: z.object({ scan_id: z.string() }) };

function makeServer() {
  const server = new McpServer({ name: "minimal", version: "1" });
  server.registerTool("get_scan", tool, () => ({
    content: [{ type: "text", text: result }],
    structuredContent: scan,
  }));
  return server;
}

// Each loads only what it needs, so that start-up is measured fairly.
if (transport === "stdio") {
  (await import("@modelcontextprotocol/server/stdio")).serveStdio(makeServer);
} else {
  const { createMcpHandler } = await import("@modelcontextprotocol/server");
  const { toNodeHandler } = await import("@modelcontextprotocol/node");
  const { createServer } = await import("node:http");
  const listener = createServer(toNodeHandler(createMcpHandler(makeServer))).listen(0, "127.0.0.1", () =>
    console.log(`listening on http://127.0.0.1:${listener.address().port}/mcp`),
  );
}
