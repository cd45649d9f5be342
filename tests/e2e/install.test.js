// What `cmake --install` puts in place, used as a person or another project would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { binary, repository, runProgram, temporaryFolder } from "./support/program.js";
import { passport } from "./support/samples.js";

const run = (program, args, options) => execFileSync(program, args, { encoding: "utf8", ...options });
const prefix = temporaryFolder();
run("cmake", ["--install", dirname(binary), "--prefix", prefix]);

const plainBuild = { skip: Boolean(process.env.IDLENS_TEST_SANITIZER) && "the libraries need the sanitizer" };

test("the example builds against the installed libraries, and reads a photo", plainBuild, () => {
  const build = temporaryFolder();
  run("cmake", ["-S", join(repository, "examples"), "-B", build, "-GNinja", `-DCMAKE_PREFIX_PATH=${prefix}`]);
  run("cmake", ["--build", build]);
  assert.match(run(join(build, "read_photo"), [], { input: passport.bytes }), /^surname: VARNELL$/m);
});

test("the installed headers need no others", () => {
  const include = join(prefix, "include/idlens");
  const input = run("find", [include, "-name", "*.h", "-printf", "#include <%P>\n"]);
  assert.match(input, /mrz\/parse_text.h/);
  run("c++", ["-std=c++20", "-MM", `-I${include}`, "-x", "c++", "-"], { input });
});

test("the man page has every option and variable of each command", () => {
  const page = gunzipSync(readFileSync(join(prefix, "share/man/man1/idlens.1.gz"))).toString();
  const sections = page.replaceAll("\\-", "-").split("\n.SS idlens ").slice(1);
  const commands = sections.map((section) => section.split("\n")[0]);
  for (const command of ["serve", "keys create", "store rotate-key"]) assert.ok(commands.includes(command));
  for (const [index, command] of commands.entries()) {
    const help = runProgram([...command.split(" "), "--help"]).stdout;
    for (const word of help.match(/--(?!help)[a-z-]+|IDLENS_\w+/g) ?? [])
      assert.ok(sections[index].includes(word), `${word} of ${command}`);
  }
});

test("bash completes commands, options and choices, and leaves files to itself", () => {
  const script = `source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
    _idlens "$1" "\${@: -1}" "\${@: -2:1}"; echo "\${COMPREPLY[*]}"`;
  const completion = join(prefix, "share/bash-completion/completions/idlens");
  const complete = (line) =>
    run("bash", ["-c", script, completion, join(prefix, "bin/idlens"), ...line.split(" ")]).trim();
  assert.equal(complete("st"), "stdio store");
  assert.equal(complete("serve --tls"), "--tls-cert --tls-key");
  assert.equal(complete("keys --data-dir here re"), "revoke");
  assert.equal(complete("keys create shop --r"), "--rate-limit --replace");
  assert.equal(complete("scan --mode "), "full mrz");
  assert.equal(complete("scan "), "");
});

test("the bundle's manifest and the registry's entry name this version", () => {
  const read = (name) => JSON.parse(readFileSync(join(repository, "packaging", name), "utf8"));
  const version = runProgram(["--version"]).stdout.trim();
  const entry = read("server.json");
  const named = [read("manifest.json").version, entry.version, entry.packages[0].identifier.split(":")[1]];
  assert.deepEqual(named, [version, version, version]);
});
