const subtle: any = crypto.subtle;
const data = new TextEncoder().encode("what is to be signed");
const hex = (bytes: ArrayBuffer) => Buffer.from(bytes).toString("hex");

const mac = await subtle.importKey("raw", data, { name: "HMAC", hash: "SHA-256" }, true, ["sign", "verify"]);
console.log(hex(await subtle.sign("HMAC", mac, data)), mac.algorithm, await subtle.exportKey("jwk", mac));

const password = await subtle.importKey("raw", data, "PBKDF2", false, ["deriveKey"]);
const derivation = { name: "PBKDF2", hash: "SHA-256", salt: data, iterations: 10 };
const key = await subtle.deriveKey(derivation, password, { name: "AES-GCM", length: 256 }, true, ["encrypt", "decrypt"]);
const sealing = { name: "AES-GCM", iv: new Uint8Array(12), additionalData: data };
const sealed = await subtle.encrypt(sealing, key, data);
console.log(hex(sealed), new TextDecoder().decode(await subtle.decrypt(sealing, key, sealed)));

const wrapper = await subtle.importKey("raw", new Uint8Array(16), "AES-KW", false, ["wrapKey"]);
console.log(hex(await subtle.wrapKey("raw", key, wrapper, "AES-KW")));

for (const algorithm of [{ name: "ECDSA", namedCurve: "P-384", hash: "SHA-384" }, { name: "Ed25519" }]) {
  const { privateKey, publicKey } = await subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const signature = await subtle.sign(algorithm, privateKey, data);
  const copy = await subtle.importKey("jwk", await subtle.exportKey("jwk", publicKey), algorithm, true, ["verify"]);
  console.log(signature.byteLength, await subtle.verify(algorithm, copy, signature, data), await subtle.verify(algorithm, copy, signature, data.slice(1)));
}

const [ours, theirs] = await Promise.all([1, 2].map(() => subtle.generateKey({ name: "ECDH", namedCurve: "P-256" }, false, ["deriveBits"])));
const agree = async (own: any, other: any) => hex(await subtle.deriveBits({ name: "ECDH", public: other.publicKey }, own.privateKey, 256));
console.log((await agree(ours, theirs)) === (await agree(theirs, ours)));

const attempts = [subtle.exportKey("pkcs8", ours.privateKey), subtle.decrypt(sealing, key, sealed.slice(1)), subtle.sign("HMAC", key, data), subtle.digest("MD5", data)];
console.log((await Promise.allSettled(attempts)).map((it: any) => it.reason.name));
