// A client takes the chains that OpenSSL takes, and refuses the others with its codes before any data passes.
import { once } from "node:events";
import tls from "node:tls";
import * as pem from "./tls_certificates/certificates.ts";

async function attempt(label: string, chain: string[], options: object = {}): Promise<void> {
  let leaked = "";
  const server = tls.createServer({ key: pem.key, cert: chain.join("\n") }, (socket) => {
    socket.on("data", (data: Buffer) => (leaked += data)).on("error", () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as { port: number };
  const socket = tls.connect({ port, host: "127.0.0.1", servername: "localhost", ca: pem.root, ...options });
  socket.end("secret");
  const outcome = await once(socket.resume(), "secureConnect").then(
    () => (socket.authorized ? "trusted" : `tolerated ${socket.authorizationError}`),
    (error) => `refused ${error.code}`,
  );
  await once(server.close(), "close");
  console.log(`${label}: ${outcome}, sent "${leaked}"`);
}

await attempt("issued", [pem.server]);
await attempt("by an intermediate", [pem.byMiddle, pem.middle]);
await attempt("with a trusted intermediate", [pem.byMiddle], { ca: [pem.root, pem.middle] });
await attempt("version 1", [pem.version1]);
await attempt("a trusted authority as the leaf", [pem.selfSigned], { ca: pem.selfSigned });
await attempt("a trusted leaf", [pem.plainSelfSigned], { ca: pem.plainSelfSigned });
await attempt("a partial chain, allowed", [pem.byMiddle], { ca: pem.middle, allowPartialTrustChain: true });

await attempt("the default roots", [pem.server], { ca: undefined });
await attempt("no roots", [pem.server, pem.root], { ca: [] });
await attempt("self-signed", [pem.selfSigned]);
await attempt("another leaf of that name", [pem.selfSigned], { ca: pem.plainSelfSigned });
await attempt("no intermediate", [pem.byMiddle]);
await attempt("no root", [pem.byMiddle, pem.middle], { ca: pem.shortRoot });
await attempt("a partial chain", [pem.byMiddle], { ca: pem.middle });
await attempt("forged, version 1", [pem.forgedVersion1]);
await attempt("expired", [pem.expired]);
await attempt("expired, version 1", [pem.expiredVersion1]);
await attempt("an expired root", [pem.byOldRoot], { ca: pem.oldRoot });
await attempt("too long a path", [pem.byBelowShort, pem.belowShort], { ca: pem.shortRoot });
await attempt("issued by a leaf", [pem.byServer, pem.server]);
await attempt("issued by a trusted leaf", [pem.byPlainSelfSigned], { ca: pem.plainSelfSigned });
await attempt("an issuer that may not sign", [pem.byNonSigner, pem.nonSigner]);
await attempt("a name outside the constraints", [pem.byNarrow, pem.narrow]);
await attempt("a common name outside them", [pem.commonNameByNarrow, pem.narrow], { servername: "other.localhost" });
await attempt("a client's certificate", [pem.client]);
await attempt("an unknown critical extension", [pem.unknownCritical]);
await attempt("revoked", [pem.revoked], { crl: pem.revocations });
await attempt("not revoked", [pem.server], { crl: pem.revocations });

await attempt("an address", [pem.server], { servername: undefined });
await attempt("a wildcard", [pem.server], { servername: "A.tests.localhost" });
await attempt("two labels for a wildcard", [pem.server], { servername: "a.b.tests.localhost" });
await attempt("the common name beside others", [pem.server], { servername: "server" });
await attempt("an address for a common name", [pem.version1], { servername: undefined });
await attempt("the program's own check", [pem.server], { checkServerIdentity: () => new Error("pinned") });
await attempt("not rejected", [pem.expired], { rejectUnauthorized: false });
await attempt("only false turns it off", [pem.expired], { rejectUnauthorized: 0 });
