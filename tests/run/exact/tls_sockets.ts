// TLS sockets: negotiation, client certificates, sessions, keys under a passphrase, and wrapping other streams.
import { once } from "node:events";
import net from "node:net";
import { duplexPair } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import tls from "node:tls";
import * as pem from "./tls_certificates/certificates.ts";

const identity = { key: pem.key, cert: pem.server };
const trusting = { host: "127.0.0.1", servername: "localhost", ca: pem.root };

async function listening(server: any): Promise<number> {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server.address().port;
}

/** Prints what the server answers, or how each side has failed. */
async function exchange(label: string, serverOptions: object, clientOptions: object, answer: (socket: any) => unknown) {
  const server = tls.createServer({ ...identity, ...serverOptions }, (socket) => socket.end(String(answer(socket))));
  const refusal = once(server, "tlsClientError");
  const socket = tls.connect({ ...trusting, port: await listening(server), ...clientOptions });
  const said = await text(socket).catch(() => "");
  console.log(`${label}: ${said || `refused ${(await refusal)[0].code}`}`);
}

const cipher = (socket: any) => Object.values(socket.getCipher());
await exchange("the default", {}, {}, cipher);
await exchange("version 1.2", {}, { maxVersion: "TLSv1.2" }, cipher);
await exchange("a list", { ciphers: "ECDHE+AESGCM:CHACHA20:!AES" }, { maxVersion: "TLSv1.2" }, cipher);
await exchange("no version", { minVersion: "TLSv1.3" }, { maxVersion: "TLSv1.2" }, cipher);

const protocol = (socket: any) => socket.alpnProtocol;
await exchange("ALPN", { ALPNProtocols: ["b", "a"] }, { ALPNProtocols: ["a", "b"] }, protocol);
await exchange("no ALPN", { ALPNProtocols: ["b"] }, {}, protocol);
await exchange("no protocol", { ALPNProtocols: ["b"] }, { ALPNProtocols: ["a"] }, protocol);
await exchange("ALPN by a callback", { ALPNCallback: (hello: any) => hello.protocols[1] }, { ALPNProtocols: ["a", "c"] }, protocol);

const named = tls.createSecureContext({ key: pem.key, cert: pem.version1 });
const SNICallback = (_: string, answer: any) => setImmediate(answer, null, named);
await exchange("SNI", { SNICallback }, {}, (socket) => [socket.servername, socket.getCertificate().subject.CN]);
await exchange("SNI keeps the versions", { SNICallback, minVersion: "TLSv1.3" }, { maxVersion: "TLSv1.2" }, cipher);

const asking = { requestCert: true, ca: pem.root };
const peer = (socket: any) => [socket.authorized, socket.authorizationError, socket.getPeerCertificate().subject?.CN];
await exchange("a known client", asking, { key: pem.key, cert: pem.client }, peer);
await exchange("a stranger", asking, { key: pem.key, cert: pem.selfSigned }, peer);
await exchange("no certificate", asking, {}, peer);
await exchange("a tolerated one", { ...asking, rejectUnauthorized: false }, { key: pem.key, cert: pem.expired }, peer);

const passphrase = "secret";
await exchange("PKCS #8", { key: pem.lockedKey, passphrase }, {}, () => "opened");
await exchange("a traditional key", { key: pem.traditionalKey, passphrase }, {}, () => "opened");
const pfx = Buffer.from(pem.archive, "base64");
await exchange("PKCS #12", { key: undefined, cert: undefined, pfx, passphrase }, {}, () => "opened");
for (const options of [{ key: pem.lockedKey, passphrase: "wrong" }, { pfx }, { key: pem.key, cert: pem.root }]) {
  try {
    tls.createSecureContext(options);
  } catch (error: any) {
    console.log(error.reason ?? error.message);
  }
}

// A session is resumed, and a megabyte comes back whole.
const port = await listening(tls.createServer(identity, (socket) => socket.pipe(socket)));
const sent = Buffer.alloc(1 << 20, "0123456");
for (const maxVersion of ["TLSv1.2", "TLSv1.3"] as const) {
  const first = tls.connect({ ...trusting, port, maxVersion });
  const [session] = await once(first, "session");
  await text(first.end());
  const second = tls.connect({ ...trusting, port, maxVersion, session });
  await once(second, "secureConnect");
  console.log(second.getProtocol(), second.isSessionReused(), (await buffer(second.end(sent))).equals(sent));
}

// A plain connection is upgraded, after which it shows no more data.
const upgrading = net.createServer((plain) => {
  plain.write("ready");
  new tls.TLSSocket(plain, { isServer: true, ...identity }).end("upgraded");
});
const plain = net.connect(await listening(upgrading), "127.0.0.1").on("data", (data) => console.log(`plain: ${data}`));
await once(plain, "data");
const upgraded = tls.connect({ ...trusting, socket: plain });
await once(upgraded, "secureConnect");
const { subject, subjectaltname, valid_to, bits, issuerCertificate } = upgraded.getPeerCertificate(true);
console.log(subject, subjectaltname, valid_to, bits, issuerCertificate.issuerCertificate === issuerCertificate);
console.log(await text(upgraded));

// Any duplex stream will do.
const [near, far] = duplexPair();
new tls.TLSSocket(far, { isServer: true, ...identity }).end("in memory");
console.log(await text(tls.connect({ ...trusting, socket: near })));

// A client that says nothing is given up on.
const impatient = tls.createServer({ ...identity, handshakeTimeout: 10 });
const silent = net.connect(await listening(impatient), "127.0.0.1");
console.log((await once(impatient, "tlsClientError"))[0].code);
silent.destroy();
