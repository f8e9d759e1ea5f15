//! The operations on public and private keys.

use ed25519_dalek::{Signature, Signer, SigningKey, Verifier, VerifyingKey};

use super::{curves, rsa};
use crate::protocol::{Bytes, Fallible, Fault, operations};

operations! { dispatch:
    "generateRsa" => rsa::generate,
    "loadRsa" => rsa::load,
    "signRsa" => rsa::sign,
    "verifyRsa" => rsa::verify,
    "encryptRsa" => rsa::encrypt,
    "decryptRsa" => rsa::decrypt,
    "generateScalar" => curves::generate,
    "publicPoint" => curves::public_point,
    "convertPoint" => curves::convert_point,
    "signEcdsa" => curves::sign,
    "verifyEcdsa" => curves::verify,
    "agreeEcdh" => curves::agree,
    "publicEd25519" => |seed: Bytes| Ok(Bytes::from(SigningKey::from_bytes(&key(&seed)?).verifying_key().to_bytes())),
    "signEd25519" => sign_ed25519,
    "verifyEd25519" => verify_ed25519,
    "x25519" => |scalar: Bytes, point: Bytes| Ok(Bytes::from(x25519_dalek::x25519(key(&scalar)?, key(&point)?))),
}

fn key(bytes: &[u8]) -> Fallible<[u8; 32]> {
    bytes.try_into().map_err(|_| Fault::range("Invalid key length"))
}

fn sign_ed25519(seed: Bytes, message: Bytes) -> Fallible<Bytes> {
    Ok(Bytes::from(SigningKey::from_bytes(&key(&seed)?).sign(&message).to_bytes()))
}

fn verify_ed25519(public: Bytes, message: Bytes, signature: Bytes) -> Fallible<bool> {
    let both = VerifyingKey::from_bytes(&key(&public)?).ok().zip(Signature::from_slice(&signature).ok());
    Ok(both.is_some_and(|(public, signature)| public.verify(&message, &signature).is_ok()))
}
