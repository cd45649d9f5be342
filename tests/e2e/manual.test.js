// The README and the manual, held to the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { generatedPages } from "../../docs/generate.js";
import {
  binary,
  environment,
  repository,
  runProgram,
  temporaryFolder,
  withServer,
} from "./support/program.js";
import { passport, samplesFolder } from "./support/samples.js";

const read = (path) => readFileSync(join(repository, path), "utf8");
const pages = [
  ...["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "models/README.md"],
  ...readdirSync(join(repository, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const blocksOf = (path, language) =>
  [...read(path).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map((match) => match[1]);

test("the generated pages are current: run ./run docs", async () => {
  for (const [path, text] of await generatedPages()) assert.equal(readFileSync(path, "utf8"), text);
});

test("every link leads to a file and a heading", () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(join(repository, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => page + link),
  );
  assert.deepEqual(broken, []);
});

test("every option and variable of every command is in the manual", () => {
  const manual = pages.map(read).join();
  const commands = ["serve", "stdio", "scan", "parse", "keys create", "keys list", "store copy"];
  const help = commands.map((command) => runProgram([...command.split(" "), "--help"]).stdout).join();
  const names = help.match(/--(?!help)[a-z-]+|IDLENS_\w+/g);
  assert.ok(names.length > 50);
  assert.deepEqual(
    names.filter((name) => !manual.includes(name)),
    [],
  );
});

test("the shell examples of the README and of REST and MCP give what the README shows", () =>
  withServer({ args: ["--image-root", samplesFolder] }, (server) => {
    // `./run ARGS` is `idlens ARGS` after the set-up, which has run.
    const folder = temporaryFolder();
    symlinkSync(binary, join(folder, "run"));
    symlinkSync(join(repository, "fixtures"), join(folder, "fixtures"));
    mkdirSync(join(folder, "photos"));
    symlinkSync(passport.path, join(folder, "photos", passport.file));
    const run = (script) =>
      execFileSync("/bin/sh", ["-ec", script.replaceAll("127.0.0.1:8377", server.url.host)], {
        cwd: folder,
        env: environment(folder, { PATH: process.env.PATH }),
        encoding: "utf8",
        stdio: ["ignore", "pipe", "ignore"],
      });
    const [start, overRest, ofFolder] = blocksOf("README.md", "sh");
    assert.match(start, /^\.\/run +#.*\n\.\/run test +#.*\n$/);
    const { scan_id, ...shown } = JSON.parse(blocksOf("README.md", "json").at(-1));
    for (const example of [overRest, blocksOf("docs/rest.md", "sh")[0]])
      assert.partialDeepStrictEqual(JSON.parse(run(example)), shown);
    assert.partialDeepStrictEqual(
      JSON.parse(run(blocksOf("docs/mcp.md", "sh")[0])).result.structuredContent,
      shown,
    );
    run(ofFolder);
    assert.ok(readFileSync(join(folder, "results.csv"), "utf8").includes(shown.holder.surname));
  }));

test("both client configurations of the README connect and scan", () =>
  withServer({ args: ["--image-root", samplesFolder] }, async (server) => {
    const [overHttp, overStdio] = blocksOf("README.md", "json").map(
      (text) => JSON.parse(text).mcpServers?.idlens,
    );
    for (const transport of [
      new StreamableHTTPClientTransport(new URL(overHttp.url.replace("8377", server.url.port))),
      new StdioClientTransport({
        command: binary,
        args: overStdio.args.map((each) => each.replace("/path/to/photos", samplesFolder)),
        env: environment(temporaryFolder()),
        stderr: "ignore",
      }),
    ]) {
      const client = new Client({ name: "idlens-test", version: "1" });
      await client.connect(transport);
      const scan = await client.callTool({ name: "scan_document", arguments: { image_path: passport.file } });
      await client.close();
      assert.deepEqual(scan.structuredContent.mrz.lines, passport.mrz);
    }
  }));
