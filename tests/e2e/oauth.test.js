// idlens as an OAuth resource server, against an issuer that the test starts.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  ClientCredentialsProvider,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { callerOf, keys } from "./support/callers.js";
import { encodePart, signingKey, startIssuer } from "./support/issuer.js";
import { runProgram, startServer, withServer } from "./support/program.js";
import { passport } from "./support/samples.js";

describe("OAuth", () => {
  let issuer;
  let server;
  const misnamed = signingKey("RS256", "misnamed");
  before(async () => {
    issuer = await startIssuer();
    issuer.keys.push(signingKey("ES256", "two"), signingKey("PS256", "three"));
    misnamed.jwk.alg = "PS256";
    issuer.keys.push(misnamed);
    server = await startServer({ args: ["--oauth-issuer", issuer.url] });
  });
  after(() => Promise.all([server?.stop(), issuer?.stop()]));

  const claims = (others) => issuer.claims({ aud: server.url.href, ...others });
  const token = (others, header) => issuer.keys[0].sign(claims(others), header);
  const tryToken = (credential) => callerOf(server, credential).mcp("tools/list");

  test("the official client finds the issuer from a 401, gets a token and scans", async () => {
    const client = new Client(
      { name: "idlens-test", version: "1" },
      { versionNegotiation: { mode: "auto" } },
    );
    const authProvider = new ClientCredentialsProvider({
      clientId: "robot",
      clientSecret: "secret",
      expectedIssuer: issuer.url,
    });
    await client.connect(new StreamableHTTPClientTransport(server.url, { authProvider }));
    const scan = await client.callTool({
      name: "scan_document",
      arguments: { image_base64: passport.base64 },
    });
    assert.deepEqual(scan.structuredContent.mrz.lines, passport.mrz);
    await client.close();
  });

  test("the challenge leads to the metadata, which needs no token", async () => {
    const { status, headers } = await tryToken();
    assert.equal(status, 401);
    const [, url] = headers["www-authenticate"].match(/^Bearer .*resource_metadata="(.*?)", scope="idlens"$/);
    const { resource, authorization_servers, scopes_supported } = await (await fetch(url)).json();
    assert.deepEqual(
      [resource, authorization_servers, scopes_supported],
      [server.url.href, [issuer.url], ["idlens"]],
    );
  });

  test("tokens are taken in each form that issuers give them", async () => {
    for (const credential of [
      ...issuer.keys.filter((key) => key !== misnamed).map((key) => key.sign(claims())),
      token({}, { kid: undefined }),
      token({ aud: ["other", server.url.origin] }),
      token({ scope: undefined, scp: ["idlens"] }),
      token({ nbf: Date.now() / 1000 + 5 }),
    ])
      assert.equal((await tryToken(credential)).status, 200, credential);
  });

  test("a token is refused for its signature, issuer, audience, times or subject", async () => {
    const now = Date.now() / 1000;
    const [header, , signature] = token().split(".");
    const hashed = `${encodePart({ alg: "HS256", kid: "one" })}.${encodePart(claims())}`;
    for (const [credential, cause] of [
      [signingKey("RS256", "one").sign(claims()), /not signed/],
      [`${header}.${encodePart(claims({ sub: "other" }))}.${signature}`, /not signed/],
      [`${header}.${encodePart(claims())}.`, /not signed/],
      [token({}, { kid: "two" }), /not signed/],
      [`${encodePart({ alg: "none" })}.${encodePart(claims())}.`, /RSA or ECDSA/],
      [
        `${hashed}.${createHmac("sha256", issuer.keys[0].jwk.n).update(hashed).digest("base64url")}`,
        /RSA or ECDSA/,
      ],
      [token({}, { crit: ["b64"] }), /critical/],
      [token({ iss: `${issuer.url}/other` }), /another issuer/],
      [token({ aud: "https://other.example/mcp" }), /audience/],
      [token({ aud: undefined }), /audience/],
      [token({ exp: now - 2 }), /expired/],
      [token({ exp: undefined }), /expiry/],
      [token({ nbf: now + 3600 }), /not valid yet/],
      [token({ sub: undefined }), /subject/],
      [issuer.keys[0].sign([]), /another issuer/],
      ["a.b", /neither/],
    ]) {
      const { status, headers, json } = await tryToken(credential);
      assert.equal(status, 401, credential);
      assert.match(json.error.message, cause);
      assert.match(headers["www-authenticate"], /error="invalid_token"/);
    }
    assert.equal((await callerOf(server).rest("GET", `/v1/usage?access_token=${token()}`)).status, 401);
  });

  test("too little scope is a 403 that names the scope", async () => {
    const { status, headers } = await tryToken(token({ scope: "openid idlens2" }));
    assert.equal(status, 403);
    assert.match(headers["www-authenticate"], /scope="idlens", error="insufficient_scope"/);
  });

  test("a key serves only for the algorithm that it names", async () => {
    assert.equal((await tryToken(misnamed.sign(claims()))).status, 401);
  });

  test("a scan belongs to the token's subject, who is named nowhere, and keys work beside tokens", async () => {
    const { scan_id } = (await callerOf(server, token()).scan(passport)).json;
    const read = async (credential) =>
      (await callerOf(server, credential).rest("GET", `/v1/scans/${scan_id}`)).status;
    assert.equal(await read(issuer.keys[1].sign(claims())), 200);
    assert.equal(await read(token({ sub: "second" })), 404);
    assert.equal(await read(keys(server, "create", "shop")), 404);
    assert.doesNotMatch(server.output(), /first@|eyJ/);
  });

  test("a new signing key is fetched, but unknown ones do not hammer the issuer", async () => {
    const newKey = signingKey("ES256", "four");
    const fetchesBefore = issuer.keyFetches;
    for (let count = 0; count < 20; ++count)
      assert.equal((await tryToken(newKey.sign(claims()))).status, 401);
    assert.ok(issuer.keyFetches - fetchesBefore < 10);
    issuer.keys.push(newKey);
    while ((await tryToken(newKey.sign(claims()))).status !== 200) await sleep(100);
  });
});

test("an OpenID issuer with a path, another audience and scope; and an issuer that is down", async () => {
  const issuer = await startIssuer({
    path: "/realm",
    metadataPath: "/realm/.well-known/openid-configuration",
  });
  const args = ["--oauth-issuer", issuer.url, "--oauth-audience", "api://kyc", "--oauth-scope", "scan"];
  const token = issuer.keys[0].sign(issuer.claims({ aud: "api://kyc", scope: "scan" }));
  const usage = async (server) => (await callerOf(server, token).rest("GET", "/v1/usage")).status;
  await withServer({ args }, async (server) => {
    try {
      assert.equal(await usage(server), 200);
    } finally {
      issuer.stop();
    }
    assert.equal(await usage(server), 200);
  });
  await withServer({ args }, async (server) => assert.equal(await usage(server), 503));
});

test("an issuer whose keys would come unprotected is refused at the start", () => {
  const { status, stderr } = runProgram(["serve", "--port", "0", "--oauth-issuer", "http://issuer.example"]);
  assert.equal(status, 2);
  assert.match(stderr, /https/);
});
