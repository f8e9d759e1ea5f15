//! Symmetric ciphers, which take their input a piece at a time.

use aes::cipher::array::Array;
use aes::cipher::consts::U16;
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt};
use aes::cipher::{InvalidLength, KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
use aes_kw::AesKw;
use subtle::ConstantTimeEq;

use super::authenticated::Authenticated;
use crate::protocol::{Bytes, Fallible, Fault, Shared, operations};

operations! { dispatch:
    "start" => start,
    "update" => update,
    "authenticate" => |cipher: Shared<Cipher>, data: Bytes| cipher.lock().authenticated()?.take_associated(&data),
    "tag" => |cipher: Shared<Cipher>| Ok(Bytes::from(cipher.lock().authenticated()?.tag())),
    "hasTag" => has_tag,
    "wrap" => wrap,
}

/// Changes some bytes in place. A block mode leaves any part of a block at the end.
pub(super) type Transform = Box<dyn FnMut(&mut [u8]) -> Fallible<()> + Send>;

enum Cipher {
    Plain(Transform),
    Authenticated(Box<Authenticated>),
}

impl Cipher {
    fn authenticated(&mut self) -> Fallible<&mut Authenticated> {
        match self {
            Self::Authenticated(it) => Ok(it),
            Self::Plain(_) => Err(Fault::error("the cipher has no tag")),
        }
    }
}

impl From<InvalidLength> for Fault {
    fn from(_: InvalidLength) -> Self {
        Self::range("Invalid key length")
    }
}

pub(super) fn stream(mut cipher: impl StreamCipher + Send + 'static) -> Transform {
    Box::new(move |bytes| cipher.try_apply_keystream(bytes).map_err(|_| Fault::range("Invalid message length")))
}

fn infallible(mut change: impl FnMut(&mut [u8]) + Send + 'static) -> Transform {
    Box::new(move |bytes| {
        change(bytes);
        Ok(())
    })
}

fn encrypting(mut mode: impl BlockModeEncrypt + Send + 'static) -> Transform {
    infallible(move |bytes| mode.encrypt_blocks(Array::slice_as_chunks_mut(bytes).0))
}

fn decrypting(mut mode: impl BlockModeDecrypt + Send + 'static) -> Transform {
    infallible(move |bytes| mode.decrypt_blocks(Array::slice_as_chunks_mut(bytes).0))
}

trait BlockCipher: BlockCipherEncrypt + BlockCipherDecrypt + KeyInit + Send + 'static {}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt + KeyInit + Send + 'static> BlockCipher for C {}

fn in_mode<C: BlockCipher>(mode: &str, key: &[u8], vector: &[u8], encrypts: bool) -> Fallible<Cipher> {
    Ok(Cipher::Plain(match (mode, encrypts) {
        ("ecb", true) => encrypting(ecb::Encryptor::<C>::new_from_slice(key)?),
        ("ecb", false) => decrypting(ecb::Decryptor::<C>::new_from_slice(key)?),
        ("cbc", true) => encrypting(cbc::Encryptor::<C>::new_from_slices(key, vector)?),
        ("cbc", false) => decrypting(cbc::Decryptor::<C>::new_from_slices(key, vector)?),
        ("cfb", true) => {
            let mut mode = cfb_mode::BufEncryptor::<C>::new_from_slices(key, vector)?;
            infallible(move |bytes| mode.encrypt(bytes))
        }
        ("cfb", false) => {
            let mut mode = cfb_mode::BufDecryptor::<C>::new_from_slices(key, vector)?;
            infallible(move |bytes| mode.decrypt(bytes))
        }
        _ => return Err(Fault::error("Unknown cipher")),
    }))
}

fn aes<C: BlockCipher<BlockSize = U16>>(mode: &str, key: &[u8], vector: &[u8], encrypts: bool) -> Fallible<Cipher> {
    match mode {
        "ctr" => Ok(Cipher::Plain(stream(ctr::Ctr128BE::<C>::new_from_slices(key, vector)?))),
        "ofb" => Ok(Cipher::Plain(stream(ofb::Ofb::<C>::new_from_slices(key, vector)?))),
        "gcm" => Authenticated::gcm::<C>(key, vector, encrypts).map(Box::new).map(Cipher::Authenticated),
        _ => in_mode::<C>(mode, key, vector, encrypts),
    }
}

/// As in OpenSSL, the vector starts with the number of the first block.
fn chacha20(key: &[u8], vector: &[u8]) -> Fallible<Cipher> {
    let (first_block, nonce) = vector.split_first_chunk().ok_or(InvalidLength)?;
    let mut cipher = chacha20::ChaCha20::new_from_slices(key, nonce)?;
    cipher.try_seek(64 * u64::from(u32::from_le_bytes(*first_block))).map_err(Fault::range)?;
    Ok(Cipher::Plain(stream(cipher)))
}

fn start(family: String, mode: String, key: Bytes, vector: Bytes, encrypts: bool) -> Fallible<Shared<Cipher>> {
    match (&*family, key.len()) {
        ("aes", 16) => aes::<aes::Aes128>(&mode, &key, &vector, encrypts),
        ("aes", 24) => aes::<aes::Aes192>(&mode, &key, &vector, encrypts),
        ("aes", _) => aes::<aes::Aes256>(&mode, &key, &vector, encrypts),
        ("des", _) => in_mode::<des::TdesEde3>(&mode, &key, &vector, encrypts),
        ("chacha20", _) => chacha20(&key, &vector),
        _ => Authenticated::chacha20_poly1305(&key, &vector, encrypts).map(Box::new).map(Cipher::Authenticated),
    }
    .map(Shared::of)
}

fn update(cipher: Shared<Cipher>, mut bytes: Bytes) -> Fallible<Bytes> {
    match &mut *cipher.lock() {
        Cipher::Plain(transform) => transform(&mut bytes)?,
        Cipher::Authenticated(cipher) => cipher.update(&mut bytes)?,
    }
    Ok(bytes)
}

/// Whether the message's tag starts with these bytes.
fn has_tag(cipher: Shared<Cipher>, given: Bytes) -> Fallible<bool> {
    let tag = cipher.lock().authenticated()?.tag();
    Ok(tag.get(..given.len()).is_some_and(|start| !given.is_empty() && start.ct_eq(&given).into()))
}

/// [Key wrapping](https://www.rfc-editor.org/rfc/rfc3394). It gives nothing for data of a wrong length, or that has been changed.
fn wrap(key: Bytes, data: Bytes, wraps: bool) -> Fallible<Option<Bytes>> {
    fn with<C: BlockCipher<BlockSize = U16>>(key: &[u8], data: &[u8], wraps: bool) -> Fallible<Option<Bytes>> {
        let cipher = AesKw::<C>::new_from_slice(key)?;
        let room = &mut vec![0; data.len() + 8];
        Ok(if wraps { cipher.wrap_key(data, room) } else { cipher.unwrap_key(data, room) }.ok().map(Bytes::from))
    }
    match key.len() {
        16 => with::<aes::Aes128>(&key, &data, wraps),
        24 => with::<aes::Aes192>(&key, &data, wraps),
        _ => with::<aes::Aes256>(&key, &data, wraps),
    }
}
