//! ECDSA and ECDH. A scalar has the curve's full length, a point is as in SEC 1, and a signature is `r` and then `s`.

use ecdsa::elliptic_curve::sec1::ToSec1Point;
use ecdsa::elliptic_curve::{Generate, PublicKey, SecretKey, ecdh};
use ecdsa::signature::hazmat::{PrehashVerifier, RandomizedPrehashSigner};
use ecdsa::{Signature, SigningKey, VerifyingKey};
use getrandom::SysRng;

use crate::protocol::{Bytes, Fallible, Fault};

/// Evaluates an expression with `Curve` as the type of the curve that has a name.
macro_rules! on_curve {
    ($name:expr, $body:expr) => {
        on_curve!($name, $body, "P-256" p256::NistP256, "P-384" p384::NistP384, "P-521" p521::NistP521,
            "secp256k1" k256::Secp256k1)
    };
    ($name:expr, $body:expr, $($known:literal $curve:ty),*) => {
        match &*$name {
            $($known => {
                type Curve = $curve;
                $body
            })*
            _ => Err(Fault::of_type("Invalid EC curve name")),
        }
    };
}

pub fn generate(curve: String) -> Fallible<Bytes> {
    on_curve!(curve, {
        let secret = SecretKey::<Curve>::try_generate_from_rng(&mut SysRng).map_err(Fault::error)?;
        Ok(secret.to_bytes().to_vec().into())
    })
}

/// There is none if the scalar is 0, or not below the curve's order.
pub fn public_point(curve: String, scalar: Bytes) -> Fallible<Option<Bytes>> {
    on_curve!(curve, {
        let secret = SecretKey::<Curve>::from_slice(&scalar).ok();
        Ok(secret.map(|it| it.public_key().to_sec1_point(false).as_bytes().to_vec().into()))
    })
}

/// There is none if the point is not on the curve.
pub fn convert_point(curve: String, point: Bytes, compresses: bool) -> Fallible<Option<Bytes>> {
    on_curve!(curve, {
        let public = PublicKey::<Curve>::from_sec1_bytes(&point).ok();
        Ok(public.map(|it| it.to_sec1_point(compresses).as_bytes().to_vec().into()))
    })
}

/// A digest that is shorter than the curve stands for the same number with zeros in front, but the library wants half of
/// the curve's length at least. No curve here has fewer bits than these bytes, so none of them is cut off.
fn widened(digest: &[u8], least: usize) -> Vec<u8> {
    [&vec![0; least.saturating_sub(digest.len())], digest].concat()
}

pub fn sign(curve: String, scalar: Bytes, digest: Bytes) -> Fallible<Bytes> {
    on_curve!(curve, {
        let key = SigningKey::<Curve>::from_slice(&scalar).map_err(Fault::error)?;
        let digest = widened(&digest, scalar.len() / 2);
        let signature: Signature<Curve> = key.sign_prehash_with_rng(&mut SysRng, &digest).map_err(Fault::error)?;
        Ok(signature.to_bytes().to_vec().into())
    })
}

pub fn verify(curve: String, point: Bytes, digest: Bytes, signature: Bytes) -> Fallible<bool> {
    on_curve!(curve, {
        let key = VerifyingKey::<Curve>::from_sec1_bytes(&point).map_err(Fault::error)?;
        let digest = widened(&digest, signature.len() / 4);
        // OpenSSL accepts either `s` or its negative on every curve.
        let signature = Signature::<Curve>::from_slice(&signature).map(|it| it.normalize_s());
        Ok(signature.is_ok_and(|signature| key.verify_prehash(&digest, &signature).is_ok()))
    })
}

/// There is no secret if the point is not on the curve.
pub fn agree(curve: String, scalar: Bytes, point: Bytes) -> Fallible<Option<Bytes>> {
    on_curve!(curve, {
        let secret = SecretKey::<Curve>::from_slice(&scalar).map_err(Fault::error)?;
        let public = PublicKey::<Curve>::from_sec1_bytes(&point).ok();
        let shared = public.map(|public| ecdh::diffie_hellman(secret.to_nonzero_scalar(), public.as_affine()));
        Ok(shared.map(|it| it.raw_secret_bytes().to_vec().into()))
    })
}
