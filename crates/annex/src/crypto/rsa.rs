//! [RSA](https://www.rfc-editor.org/rfc/rfc8017). Each number is its bytes, with the highest first.

use getrandom::SysRng;
use rsa::oaep::Oaep;
use rsa::pss::Pss;
use rsa::traits::{PrivateKeyParts, PublicKeyParts};
use rsa::{BoxedUint, Pkcs1v15Encrypt, Pkcs1v15Sign, PrivateKey, PublicKey};
use serde::{Deserialize, Serialize};

use crate::protocol::{Bytes, Fallible, Fault, Handle};

/// The sizes that OpenSSL takes.
const BITS: std::ops::RangeInclusive<usize> = 512..=16384;

/// A key's numbers, by their names in a JWK. A public key has only the first two.
#[derive(Serialize, Deserialize)]
pub struct Numbers {
    n: Bytes,
    e: Bytes,
    d: Option<Bytes>,
    p: Option<Bytes>,
    q: Option<Bytes>,
    dp: Option<Bytes>,
    dq: Option<Bytes>,
    qi: Option<Bytes>,
}

pub struct Key {
    public: PublicKey,
    private: Option<PrivateKey>,
}

impl Key {
    fn private(&self) -> Fallible<&PrivateKey> {
        self.private.as_ref().ok_or_else(|| Fault::of_type("the key is not private"))
    }
}

#[derive(Deserialize)]
#[serde(tag = "scheme", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Padding {
    None,
    /// In a signature, the data is the digest with its algorithm in front.
    Pkcs1,
    /// A signature that is verified with no length of salt may have any.
    Pss {
        hash: String,
        salt_length: Option<usize>,
    },
    Oaep {
        hash: String,
        label: Option<Bytes>,
    },
}

/// Evaluates an expression with `Hash` as the type of the hash that has a name.
macro_rules! with_hash {
    ($name:expr, $body:expr) => {
        with_hash!($name, $body, "sha1" sha1::Sha1, "sha224" sha2::Sha224, "sha256" sha2::Sha256, "sha384" sha2::Sha384,
            "sha512" sha2::Sha512)
    };
    ($name:expr, $body:expr, $($known:literal $hash:ty),*) => {
        match &*$name {
            $($known => {
                type Hash = $hash;
                $body
            })*
            other => return Err(Fault::error(format_args!("RSA's PSS and OAEP with {other} are not supported"))),
        }
    };
}

fn number(bytes: &[u8]) -> BoxedUint {
    BoxedUint::from_be_slice(bytes, 8 * bytes.len().max(1) as u32).expect("it has room for all the bytes")
}

fn bytes(number: &BoxedUint) -> Bytes {
    Bytes::from(number.to_be_bytes_trimmed_vartime())
}

pub fn generate(bits: usize, exponent: u32) -> Fallible<Numbers> {
    if !BITS.contains(&bits) || exponent < 3 || exponent.is_multiple_of(2) {
        return Err(Fault::error("RSA needs 512 to 16384 bits, and an odd exponent of at least 3"));
    }
    let key = PrivateKey::new_with_exp_unchecked(&mut SysRng, bits, exponent.into()).map_err(Fault::error)?;
    Ok(Numbers {
        n: bytes(key.n()),
        e: bytes(key.e()),
        d: Some(bytes(key.d())),
        p: Some(bytes(&key.primes()[0])),
        q: Some(bytes(&key.primes()[1])),
        dp: key.dp().map(bytes),
        dq: key.dq().map(bytes),
        qi: key.crt_coefficient().as_ref().map(bytes),
    })
}

pub fn load(Numbers { n, e, d, p, q, .. }: Numbers) -> Fallible<Handle<Key>> {
    let public = PublicKey::new_with_size_limits(number(&n), number(&e), BITS).map_err(Fault::error)?;
    let primes = p.iter().chain(&q).map(|prime| number(prime)).collect();
    let private = d.map(|d| PrivateKey::from_components(number(&n), number(&e), number(&d), primes));
    Ok(Handle::new(Key { public, private: private.transpose().map_err(Fault::error)? }))
}

// Each of these gives nothing if the data does not suit the key or the padding.

pub fn sign(key: Handle<Key>, padding: Padding, data: Bytes) -> Fallible<Option<Bytes>> {
    let key = key.private()?;
    let signature = match padding {
        Padding::Pss { hash, salt_length } => with_hash!(hash, {
            key.sign_with_rng(&mut SysRng, Pss::<Hash> { salt_len: salt_length, ..Pss::new_blinded() }, &data)
        }),
        _ => key.sign_with_rng(&mut SysRng, Pkcs1v15Sign::new_unprefixed(), &data),
    };
    Ok(signature.ok().map(Bytes::from))
}

pub fn verify(key: Handle<Key>, padding: Padding, data: Bytes, signature: Bytes) -> Fallible<bool> {
    let verdict = match padding {
        Padding::Pss { hash, salt_length } => {
            with_hash!(hash, key.public.verify(Pss::<Hash> { salt_len: salt_length, ..Pss::new() }, &data, &signature))
        }
        _ => key.public.verify(Pkcs1v15Sign::new_unprefixed(), &data, &signature),
    };
    Ok(verdict.is_ok())
}

/// Applies one half of a key to a block that has the length of its modulus.
fn unpadded(
    key: &PublicKey,
    block: &[u8],
    apply: impl FnOnce(&BoxedUint) -> rsa::Result<BoxedUint>,
) -> Option<Vec<u8>> {
    let input = BoxedUint::from_be_slice(block, key.n_bits_precision()).ok();
    let output = apply(&input.filter(|it| block.len() == key.size() && it < &**key.n())?).ok()?.to_be_bytes();
    Some(output[output.len() - key.size()..].into())
}

pub fn encrypt(key: Handle<Key>, padding: Padding, data: Bytes) -> Fallible<Option<Bytes>> {
    let key = &key.public;
    let encrypted = match padding {
        Padding::None => unpadded(key, &data, |it| rsa::hazmat::rsa_encrypt(key, it)),
        Padding::Oaep { hash, label } => with_hash!(hash, {
            key.encrypt(&mut SysRng, Oaep::<Hash>::new_with_label(label.unwrap_or_default().into_vec()), &data).ok()
        }),
        _ => key.encrypt(&mut SysRng, Pkcs1v15Encrypt, &data).ok(),
    };
    Ok(encrypted.map(Bytes::from))
}

pub fn decrypt(key: Handle<Key>, padding: Padding, data: Bytes) -> Fallible<Option<Bytes>> {
    let private = key.private()?;
    let decrypted = match padding {
        Padding::None => {
            unpadded(&key.public, &data, |it| rsa::hazmat::rsa_decrypt_and_check(private, Some(&mut SysRng), it))
        }
        Padding::Oaep { hash, label } => with_hash!(hash, {
            let padding = Oaep::<Hash>::new_with_label(label.unwrap_or_default().into_vec());
            private.decrypt_blinded(&mut SysRng, padding, &data).ok()
        }),
        // Whether such padding is valid tells an attacker enough to decrypt other messages.
        _ => return Err(Fault::error("Decrypting with RSA_PKCS1_PADDING is not supported")),
    };
    Ok(decrypted.map(Bytes::from))
}
