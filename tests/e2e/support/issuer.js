// An OAuth authorization server, as small as a test needs, on a loopback port of its own.
import { constants, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const encodePart = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

export function signingKey(alg, kid) {
  const pair = alg.startsWith("ES")
    ? generateKeyPairSync("ec", { namedCurve: "P-256" })
    : generateKeyPairSync("rsa", { modulusLength: 2048 });
  const padding = alg.startsWith("PS") ? constants.RSA_PKCS1_PSS_PADDING : undefined;
  const options = { key: pair.privateKey, dsaEncoding: "ieee-p1363", padding, saltLength: 32 };
  return {
    jwk: { ...pair.publicKey.export({ format: "jwk" }), kid, alg, use: "sig" },
    sign(claims, header = {}) {
      const signed = `${encodePart({ alg, kid, typ: "at+jwt", ...header })}.${encodePart(claims)}`;
      return `${signed}.${sign("sha256", Buffer.from(signed), options).toString("base64url")}`;
    },
  };
}

/** `metadataPath` is the one place at which it names its keys. */
export async function startIssuer({
  path = "",
  metadataPath = "/.well-known/oauth-authorization-server",
} = {}) {
  const issuer = { keys: [signingKey("RS256", "one")], keyFetches: 0 };
  const server = createServer(async (request, response) => {
    const reply = (json) => response.setHeader("Content-Type", "application/json").end(JSON.stringify(json));
    if (request.url === metadataPath) {
      reply({
        issuer: issuer.url,
        jwks_uri: new URL("/keys", issuer.url),
        authorization_endpoint: new URL("/authorize", issuer.url),
        token_endpoint: new URL("/token", issuer.url),
        response_types_supported: ["code"],
        grant_types_supported: ["client_credentials"],
      });
    } else if (request.url.startsWith("/.well-known/oauth-authorization-server")) {
      reply({ issuer: issuer.url });
    } else if (request.url === "/keys") {
      issuer.keyFetches += 1;
      reply({ keys: issuer.keys.map(({ jwk }) => jwk) });
    } else if (request.url === "/token") {
      const asked = new URLSearchParams(await text(request));
      const claims = issuer.claims({ aud: asked.get("resource"), scope: asked.get("scope") });
      reply({ access_token: issuer.keys[0].sign(claims), token_type: "Bearer", expires_in: 600 });
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(issuer, {
    url: `http://127.0.0.1:${server.address().port}${path}`,
    claims: (others) => ({
      iss: issuer.url,
      sub: "first@idlens.example",
      exp: Math.floor(Date.now() / 1000) + 600,
      scope: "openid idlens",
      ...others,
    }),
    stop: () => server.close().closeAllConnections(),
  });
}
