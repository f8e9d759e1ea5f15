import { createCipheriv, createDecipheriv } from "node:crypto";

const hex = (text: string) => Buffer.from(text, "hex");
const counting = (length: number, first = 0) => Buffer.from(Array.from({ length }, (_, index) => first + index));

// FIPS 197, appendix C.1.
const block = createCipheriv("aes-128-ecb", counting(16), null).setAutoPadding(false);
console.log(block.update(hex("00112233445566778899aabbccddeeff")).toString("hex") === "69c4e0d86a7b0430d8cdb78070b4c55a");

// RFC 8439, section 2.8.2.
const sunscreen = "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it.";
const sealer: any = createCipheriv("chacha20-poly1305", counting(32, 0x80), hex("070000004041424344454647"), { authTagLength: 16 } as any);
sealer.setAAD(hex("50515253c0c1c2c3c4c5c6c7"));
sealer.update(sunscreen);
sealer.final();
console.log(sealer.getAuthTag().toString("hex") === "1ae10b594f09e26a7e902ecbd0600691");

const message = "Thirty-five bytes that are secret…";
const ciphers = { "aes-128-cbc": [16, 16], "aes-192-ctr": [24, 16], "aes-256-gcm": [32, 12], "aes-128-gcm": [16, 16], "aes-256-cfb": [32, 16], "aes-128-ofb": [16, 16], chacha20: [32, 16] };
for (const [name, [keyLength, ivLength]] of Object.entries(ciphers)) {
  const cipher: any = createCipheriv(name, counting(keyLength), counting(ivLength));
  const sealed = [message.slice(0, 5), message.slice(5, 22), message.slice(22)].map((it) => cipher.update(it, "utf8", "base64")).join("") + cipher.final("base64");
  const decipher: any = createDecipheriv(name, counting(keyLength), counting(ivLength));
  if (name.endsWith("gcm")) decipher.setAuthTag(cipher.getAuthTag());
  console.log(name, sealed, decipher.update(sealed, "base64", "utf8") + decipher.final("utf8") === message);
}

const attempts = [
  () => createCipheriv("aes-256-cbc", counting(16), counting(16)),
  () => createCipheriv("aes-128-cbc", counting(16), counting(8)),
  () => createCipheriv("rot13", counting(16), counting(16)),
  () => {
    const decipher = createDecipheriv("aes-128-cbc", counting(16), counting(16));
    decipher.update(counting(16));
    decipher.final();
  },
  () => {
    const decipher: any = createDecipheriv("aes-128-gcm", counting(16), counting(12));
    decipher.setAuthTag(counting(16)).update(counting(5));
    decipher.final();
  },
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error: any) {
    console.log(error.code ?? error.message);
  }
}
