//! rustls's errors in OpenSSL's words, from which Node makes the codes that programs look for.

use rustls::{CertificateError, Error, InvalidMessage, PeerIncompatible};

use crate::builtins::prelude::*;

/// The number of the alert that the peer has sent, or else the reason.
pub fn describe(cx: &mut Context, error: &Error) -> Value {
    match error {
        Error::AlertReceived(alert) => u32::from(u8::from(*alert)).into(),
        _ => cx.string(reason(error)),
    }
}

fn reason(error: &Error) -> &'static str {
    match error {
        Error::InvalidMessage(InvalidMessage::InvalidContentType | InvalidMessage::UnknownProtocolVersion) => {
            "wrong version number"
        }
        Error::InvalidMessage(InvalidMessage::MessageTooLarge) | Error::PeerSentOversizedRecord => {
            "packet length too long"
        }
        Error::InvalidMessage(InvalidMessage::HandshakePayloadTooLarge) => "excessive message size",
        Error::InvalidMessage(_) => "bad packet",
        Error::InappropriateMessage { .. } | Error::InappropriateHandshakeMessage { .. } => "unexpected message",
        Error::NoCertificatesPresented => "peer did not return a certificate",
        Error::DecryptError => "decryption failed or bad record mac",
        Error::NoApplicationProtocol => "no application protocol",
        Error::InvalidCertificate(CertificateError::BadSignature) => "bad signature",
        Error::InvalidCertificate(_) => "certificate verify failed",
        Error::PeerIncompatible(how) => incompatibility(how),
        Error::PeerMisbehaved(_) => "illegal parameter",
        // This is how rustls says that a server has no certificate which the client could take.
        Error::General(_) => "no suitable signature algorithm",
        _ => "internal error",
    }
}

fn incompatibility(how: &PeerIncompatible) -> &'static str {
    match how {
        PeerIncompatible::NoCipherSuitesInCommon => "no shared cipher",
        PeerIncompatible::NoKxGroupsInCommon => "no suitable key share",
        PeerIncompatible::NoSignatureSchemesInCommon => "no shared signature algorithms",
        PeerIncompatible::ServerDoesNotSupportTls12Or13
        | PeerIncompatible::ServerTlsVersionIsDisabledByOurConfig
        | PeerIncompatible::SignatureAlgorithmsExtensionRequired
        | PeerIncompatible::SupportedVersionsExtensionRequired
        | PeerIncompatible::Tls12NotOffered
        | PeerIncompatible::Tls12NotOfferedOrEnabled => "unsupported protocol",
        _ => "handshake failure",
    }
}
