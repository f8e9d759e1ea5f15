//! Finds a valid path from a peer's certificate to a trusted one. webpki checks its signatures, dates and constraints.
//!
//! webpki refuses two kinds of leaf that OpenSSL takes and that private services often have: those of X.509's version 1, and
//! those that call themselves an authority. So the caller *restates* the leaf, as version 3 and without that claim. webpki
//! reads the restatement, and the issuer's signature is checked against the bytes that were really signed.

use rustls::pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, SignatureVerificationAlgorithm, UnixTime,
};
use webpki::{
    CertRevocationList, EndEntityCert, Error, ExpirationPolicy, KeyUsage, OwnedCertRevocationList,
    RevocationOptionsBuilder,
};

use super::byte_strings;
use super::settings::PROVIDER;
use crate::builtins::binary;
use crate::builtins::prelude::*;

struct Request {
    /// The whole restated certificate.
    leaf: CertificateDer<'static>,
    /// The part of that which its signature would cover.
    restated: Vec<u8>,
    /// The same part of the certificate that the peer sent.
    signed: Vec<u8>,
    intermediates: Vec<CertificateDer<'static>>,
    anchors: Vec<CertificateDer<'static>>,
    revocations: Vec<Vec<u8>>,
    usage: KeyUsage,
}

/// An algorithm that, when asked about the restated leaf, checks the original.
#[derive(Debug)]
struct OnOriginal<'a> {
    algorithm: &'a dyn SignatureVerificationAlgorithm,
    restated: &'a [u8],
    signed: &'a [u8],
}

impl SignatureVerificationAlgorithm for OnOriginal<'_> {
    fn verify_signature(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        self.algorithm.verify_signature(key, if message == self.restated { self.signed } else { message }, signature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm.public_key_alg_id()
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm.signature_alg_id()
    }
}

impl Request {
    fn read(cx: &mut Context, fields: Object) -> Completion<Self> {
        let bytes = |cx: &mut Context, name: &str| {
            fields.get(cx, name).and_then(|view| binary::bytes_of(cx, view)).map(<[u8]>::to_vec)
        };
        let is_server = fields.get(cx, "isServer")?.is_truthy();
        Ok(Self {
            leaf: bytes(cx, "leaf")?.into(),
            restated: bytes(cx, "restated")?,
            signed: bytes(cx, "signed")?,
            intermediates: fields.get(cx, "intermediates").and_then(|it| byte_strings(cx, it))?,
            anchors: fields.get(cx, "anchors").and_then(|it| byte_strings(cx, it))?,
            revocations: fields.get(cx, "revocations").and_then(|it| byte_strings(cx, it))?,
            usage: if is_server { KeyUsage::server_auth() } else { KeyUsage::client_auth() },
        })
    }

    /// The places of the leaf's issuers: each intermediate's in its list, and last the anchor's in its own.
    fn path(&self) -> Result<Vec<usize>, Error> {
        let on_original = |&algorithm| OnOriginal { algorithm, restated: &self.restated, signed: &self.signed };
        let algorithms = Vec::from_iter(PROVIDER.signature_verification_algorithms.all.iter().map(on_original));
        let algorithms = Vec::from_iter(algorithms.iter().map(|it| it as &dyn SignatureVerificationAlgorithm));

        let lists = self.revocations.iter().map(|list| OwnedCertRevocationList::from_der(list).map(Into::into));
        let lists: Vec<CertRevocationList> = lists.collect::<Result<_, _>>()?;
        let lists = Vec::from_iter(&lists);
        let revocation = RevocationOptionsBuilder::new(&lists).ok();
        let revocation = revocation.map(|options| options.with_expiration_policy(ExpirationPolicy::Enforce).build());

        let anchors: Vec<_> = self.anchors.iter().map(webpki::anchor_from_trusted_cert).collect::<Result<_, _>>()?;
        let leaf = EndEntityCert::try_from(&self.leaf)?;
        let now = UnixTime::now();
        let path =
            leaf.verify_for_usage(&algorithms, &anchors, &self.intermediates, now, self.usage, revocation, None)?;

        let issuers = path.intermediate_certificates();
        let places = issuers.map(|issuer| self.intermediates.iter().position(|it| *it == issuer.der()));
        let anchor = anchors.iter().position(|it| it == path.anchor());
        places.chain([anchor]).collect::<Option<_>>().ok_or(Error::UnknownIssuer)
    }
}

/// The name that Node has from OpenSSL for a fault.
fn code(error: &Error) -> &'static str {
    match error {
        Error::UnknownIssuer => "UNABLE_TO_GET_ISSUER_CERT_LOCALLY",
        Error::CertExpired { .. } | Error::InvalidCertValidity => "CERT_HAS_EXPIRED",
        Error::CertNotValidYet { .. } => "CERT_NOT_YET_VALID",
        Error::CertRevoked => "CERT_REVOKED",
        Error::CrlExpired { .. } => "CRL_HAS_EXPIRED",
        Error::UnknownRevocationStatus => "UNABLE_TO_GET_CRL",
        Error::InvalidCrlSignatureForPublicKey => "CRL_SIGNATURE_FAILURE",
        Error::InvalidSignatureForPublicKey | Error::SignatureAlgorithmMismatch => "CERT_SIGNATURE_FAILURE",
        Error::EndEntityUsedAsCa | Error::EmptyEkuExtension | Error::RequiredEkuNotFoundContext(_) => "INVALID_PURPOSE",
        Error::PathLenConstraintViolated => "PATH_LENGTH_EXCEEDED",
        Error::MaximumPathDepthExceeded => "CERT_CHAIN_TOO_LONG",
        Error::NameConstraintViolation => "PERMITTED_VIOLATION",
        Error::UnsupportedCriticalExtension => "UNHANDLED_CRITICAL_EXTENSION",
        Error::UnsupportedCrlVersion | Error::UnsupportedDeltaCrl | Error::UnsupportedIndirectCrl => "UNSUPPORTED_CRL",
        Error::UnsupportedSignatureAlgorithmContext(_) | Error::UnsupportedSignatureAlgorithmForPublicKeyContext(_) => {
            "UNSUPPORTED_SIGNATURE_ALGORITHM"
        }
        _ => "CERT_REJECTED",
    }
}

pub fn verify(cx: &mut Context, call: &Call) -> Completion {
    let fields = call.argument(0).to_object(cx)?;
    Ok(match Request::read(cx, fields)?.path() {
        Ok(places) => Array::of(cx, &Vec::from_iter(places.into_iter().map(Value::from))).into(),
        Err(error) => cx.string(code(&error)),
    })
}
