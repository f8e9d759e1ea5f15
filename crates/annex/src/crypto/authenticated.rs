//! AES-GCM and ChaCha20-Poly1305, for a message that comes in pieces.
//!
//! RustCrypto's crates for these take only whole messages, while Node gives each piece back at once. Both are a stream
//! cipher, and a hash of the associated data, the ciphertext and their lengths. This joins the crates for those parts.

use aes::cipher::consts::U16;
use aes::cipher::{BlockCipherEncrypt, KeyInit, KeyIvInit};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use poly1305::Poly1305;

use super::ciphers::{Transform, stream};
use crate::protocol::{Fallible, Fault};

const BLOCK: usize = 16;

#[derive(Clone)]
enum Hash {
    /// With the block that masks its result.
    Galois(GHash, [u8; BLOCK]),
    Poly1305(Box<Poly1305>),
}

/// A hash whose input need not come in whole blocks.
#[derive(Clone)]
struct Authenticator {
    hash: Hash,
    rest: Vec<u8>,
}

impl Authenticator {
    fn update(&mut self, bytes: &[u8]) {
        self.rest.extend(bytes);
        self.take(self.rest.len() / BLOCK * BLOCK);
    }

    /// Fills the last block with zeros.
    fn pad(&mut self) {
        self.take(self.rest.len());
    }

    fn take(&mut self, length: usize) {
        match &mut self.hash {
            Hash::Galois(hash, _) => hash.update_padded(&self.rest[..length]),
            Hash::Poly1305(hash) => hash.update_padded(&self.rest[..length]),
        }
        self.rest.drain(..length);
    }

    fn finish(mut self, lengths: [u64; 2]) -> [u8; BLOCK] {
        self.pad();
        match self.hash {
            Hash::Galois(mut hash, mask) => {
                hash.update_padded(lengths.map(|length| (8 * length).to_be_bytes()).as_flattened());
                let sum = hash.finalize();
                std::array::from_fn(|at| sum[at] ^ mask[at])
            }
            Hash::Poly1305(mut hash) => {
                hash.update_padded(lengths.map(u64::to_le_bytes).as_flattened());
                hash.finalize().into()
            }
        }
    }
}

pub(super) struct Authenticated {
    keystream: Transform,
    authenticator: Authenticator,
    encrypts: bool,
    associated_length: u64,
    message_length: u64,
}

impl Authenticated {
    fn new(keystream: Transform, hash: Hash, encrypts: bool) -> Self {
        let authenticator = Authenticator { hash, rest: Vec::new() };
        Self { keystream, authenticator, encrypts, associated_length: 0, message_length: 0 }
    }

    /// NIST SP 800-38D, section 7.1.
    pub fn gcm<C>(key: &[u8], vector: &[u8], encrypts: bool) -> Fallible<Self>
    where
        C: BlockCipherEncrypt<BlockSize = U16> + KeyInit + Send + 'static,
    {
        let mut hash_key = Default::default();
        C::new_from_slice(key)?.encrypt_block(&mut hash_key);
        let hash = GHash::new(&hash_key);
        let first_counter = if vector.len() == 12 {
            [vector, &[0, 0, 0, 1]].concat()
        } else {
            let of_vector = Authenticator { hash: Hash::Galois(hash.clone(), [0; BLOCK]), rest: vector.into() };
            of_vector.finish([0, vector.len() as u64]).into()
        };
        let mut keystream = stream(ctr::Ctr32BE::<C>::new_from_slices(key, &first_counter)?);
        let mut mask = [0; BLOCK];
        keystream(&mut mask)?;
        Ok(Self::new(keystream, Hash::Galois(hash, mask), encrypts))
    }

    /// <https://www.rfc-editor.org/rfc/rfc8439#section-2.8>
    pub fn chacha20_poly1305(key: &[u8], nonce: &[u8], encrypts: bool) -> Fallible<Self> {
        let mut keystream = stream(chacha20::ChaCha20::new_from_slices(key, nonce)?);
        let mut first_block = [0; 64];
        keystream(&mut first_block)?;
        Ok(Self::new(keystream, Hash::Poly1305(Poly1305::new_from_slice(&first_block[..32])?.into()), encrypts))
    }

    pub fn take_associated(&mut self, data: &[u8]) -> Fallible<()> {
        if self.message_length > 0 {
            return Err(Fault::error("Invalid state for operation setAAD"));
        }
        self.associated_length += data.len() as u64;
        self.authenticator.update(data);
        Ok(())
    }

    pub fn update(&mut self, bytes: &mut [u8]) -> Fallible<()> {
        if self.message_length == 0 && !bytes.is_empty() {
            self.authenticator.pad();
        }
        self.message_length += bytes.len() as u64;
        if !self.encrypts {
            self.authenticator.update(bytes);
        }
        (self.keystream)(bytes)?;
        if self.encrypts {
            self.authenticator.update(bytes);
        }
        Ok(())
    }

    pub fn tag(&self) -> [u8; BLOCK] {
        self.authenticator.clone().finish([self.associated_length, self.message_length])
    }
}
