import * as module from "node:crypto";

const crypto: any = module;
// Keys that were made for this test, and what Node has signed and encrypted with them.
const FROM_NODE = {
  rsaKey:
    "MIICXQIBAAKBgQCkBkdmuHAq3nWc+hPQUNff1oNqnK1xvp1I1P7BEY51a32mc7JjaNQ76SQQtt1XZspkqEnxVPsT0VoirklHYd3k" +
    "4iLfkfrPZ9M0FSEf16FEl8+gnT6Z0IuO3zy4huuB1vFhkqpIYsLlK9JT7euDwMj0ZHiLNtUaf8U/GYoTwe2DqQIDAQABAoGAe+PW" +
    "OIslBexDj87/+j+l3ocrefJfu2NLb8CZr4CwRpZrMLeAzT9X1uyw9gL5SlP0mXTXbPZQMtbVKw7TgJw2Ob7B0cflj0mlgQlON1QW" +
    "0C43PzK0vz2AEB7G32J2qHQbs/q9sW0XiEincDIdAJbJOo/Wq8k0+wpfR30+CGvZNoECQQDSGDpbjXrNOBCI5fWYGnagfnLVNS43" +
    "DDN0SfyXT2p1RpUn4KE2efysew0Tb6lK6x9+/uMQ4KMewDWV5s700MO5AkEAx90XTMLyEXC+XbysqLy09hA4owjA4iWQeWMqBbkr" +
    "9zq6rRwzkV/g6OJ3YYoY9zL8UGb77IE0j1cUkYQDZX2XcQJBAKYZW4HoP88hZQkmbV18ho7qiZUAf3Ir5j4pBFcIBU2EqQWm9S2h" +
    "kd83RaY5IGnHq9X2Y8SDJNN5+KNzn+kzZ5kCQA8GiRzlPwuenUEw0Q4yeaxSFd/z5YRa7JyjnuIlRK/mg2hGSX4xZhg8BluX5T6Y" +
    "X62vwFrMb+Yi1tIFybeUlJECQQCfy/yxpkdHEbOg4AVXAnEWLzmOeuy1zb+5kWqEqrKCryFY7j12s3kHfzCwJWSi1cqlgfBFYjVt" +
    "UghoYkDJVjv6",
  pss:
    "MXANFApxt86yo7pcFGlKyNpA0ijhv1Zb4RPaqczhA7IH52MM2rJaVoTMj66MIl6h++FvcIwOh/PypopgX2hjmjTP6Mwpxj0uGOUH" +
    "5SZwx9Z9mWthCcR8y7rAxXfNpYfa2C46Vgx84eOlWmgRUOxl++H3eOt23ei+PLZR+3tkIYk=",
  oaep:
    "YGyaFVJEeLO6rzRrzU4r3/2hMV9Vk9qwHnfguSU4kdj0s2tfB1hQIHO1Bg4GI2KC8fSCJhwoDWKGz8ekL8L6RqgjtxZ+3y2h2wM2" +
    "6FShn5CNIQ5F3LWLHlDCF1MJjWfMYWQoGZvAVF9fWYG3YHUmsvvIzrdijqj8r2kq4OI/+IA=",
  ecKey:
    "MIH0MF8GCSqGSIb3DQEFDTBSMDEGCSqGSIb3DQEFDDAkBBDpEoXzRz/4p/5NL8Dy8zJgAgIIADAMBggqhkiG9w0CCQUAMB0GCWCG" +
    "SAFlAwQBAgQQeP8E21CFE+yj8LVF+J0hAASBkCdgpwyJj+cioQeITVCT4enmUbV0q7pNhl3KA9aYnxVXPdXN2H17osfao3ZzXbff" +
    "6lfbEAA+MHijv13/d95Dk+BkODCKMWWEfPT9WDxiC0/5dIQFEGLX+T3gT3CaKdxAQuxvSMkL51la5xylkkm5VAdjN5c4t72qS9vs" +
    "8lqKg3DNKj9tS9y3bv25Qp3ZeirIBg==",
  ecdsa:
    "MEYCIQDy3ybTOCH0ppcyrnmBBAz9dkWHRelu2Shyxi0LeFPOswIhANcxhB9CJ0/hdyC912jes6dv9sKcy2BRVKPK5hMTqTSH",
};
const given = (name: keyof typeof FROM_NODE) => Buffer.from(FROM_NODE[name], "base64");
const message = Buffer.from("signed by Node");
const digest = (data: unknown) => crypto.createHash("sha1").update(data).digest("hex");

const rsa = crypto.createPrivateKey({ key: given("rsaKey"), format: "der", type: "pkcs1" });
const ec = crypto.createPrivateKey({ key: given("ecKey"), format: "der", type: "pkcs8", passphrase: "open" });
for (const [key, own] of [[rsa, "pkcs1"], [ec, "sec1"]]) {
  const open = crypto.createPublicKey(key);
  console.log(key.type, key.asymmetricKeyType, key.asymmetricKeyDetails, Object.keys(key.export({ format: "jwk" })).sort().join());
  console.log([key.export({ format: "pem", type: "pkcs8" }), key.export({ format: "pem", type: own }), open.export({ format: "pem", type: "spki" })].map(digest));
  console.log(crypto.createPrivateKey({ key: key.export({ format: "jwk" }), format: "jwk" }).equals(key));
  const signature = crypto.createSign("sha512").update(message).sign(key, "hex");
  console.log([message, "other"].map((it) => crypto.createVerify("sha512").update(it).verify(open, signature, "hex")));
}
console.log(digest(crypto.sign("sha256", message, rsa)), `${crypto.privateDecrypt(rsa, given("oaep"))}`);
console.log(crypto.verify("sha256", message, { key: rsa, padding: crypto.constants.RSA_PKCS1_PSS_PADDING }, given("pss")));
console.log(crypto.verify("sha256", message, ec, given("ecdsa")), crypto.sign("sha256", message, { key: ec, dsaEncoding: "ieee-p1363" }).length);

const raw = (prefix: string, hex: string, type: string) => ({ key: Buffer.from(prefix + hex, "hex"), format: "der", type });
// RFC 8032, section 7.1, the first test.
const ed = crypto.createPrivateKey(raw("302e020100300506032b657004220420", "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60", "pkcs8"));
console.log(crypto.sign(null, Buffer.alloc(0), ed).toString("hex").startsWith("e5564300c360ac729086e2cc806e828a"));
// RFC 7748, section 6.1.
const privateKey = crypto.createPrivateKey(raw("302e020100300506032b656e04220420", "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a", "pkcs8"));
const publicKey = crypto.createPublicKey(raw("302a300506032b656e032100", "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f", "spki"));
console.log(crypto.diffieHellman({ privateKey, publicKey }).toString("hex").startsWith("4a5d9d5ba4ce2de1728e3bf480350f25"));

const [ours, theirs] = [crypto.createECDH("secp256k1"), crypto.createECDH("secp256k1")];
console.log(ours.generateKeys().length, theirs.generateKeys(null, "compressed").length);
console.log(ours.computeSecret(theirs.getPublicKey()).equals(theirs.computeSecret(ours.getPublicKey())));
console.log(crypto.createSecretKey("secret", "utf8").export({ format: "jwk" }), crypto.generateKeyPairSync("ed25519").publicKey.type);
