//! Private keys, and the certificates that go with them.

use std::sync::Arc;

use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SigningKey};

use super::settings::PROVIDER;
use super::{byte_strings, possession};
use crate::builtins::binary;
use crate::builtins::prelude::*;

struct PrivateKey(Arc<dyn SigningKey>);

trace_fields!(unsafe PrivateKey);

impl Payload for PrivateKey {}

/// A key with its chain of certificates.
pub struct Identity(pub Arc<CertifiedKey>);

trace_fields!(unsafe Identity);

impl Payload for Identity {}

pub fn load(cx: &mut Context, call: &Call) -> Completion {
    let encoded = PrivateKeyDer::try_from(binary::bytes_of(cx, call.argument(0))?.to_vec()).ok();
    let key = encoded.and_then(|encoded| PROVIDER.key_provider.load_private_key(encoded).ok());
    Ok(key.map_or(Value::UNDEFINED, |key| Object::holding(cx, PrivateKey(key)).into()))
}

pub fn certify(cx: &mut Context, call: &Call) -> Completion {
    let PrivateKey(key) = call.held(cx, 0)?;
    let chain: Vec<CertificateDer> = byte_strings(cx, call.argument(1))?;
    let certified = chain.first().and_then(|leaf| possession::public_key(leaf).ok());
    if certified.is_none() || certified != key.public_key() {
        return Ok(Value::UNDEFINED);
    }
    Ok(Object::holding(cx, Identity(Arc::new(CertifiedKey::new(chain, key.clone())))).into())
}
