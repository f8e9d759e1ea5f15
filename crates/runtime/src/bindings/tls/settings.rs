//! What the connections of one secure context share.

use std::cell::OnceCell;
use std::sync::{Arc, LazyLock};

use rustls::client::{ResolvesClientCert, Resumption};
use rustls::crypto::{CryptoProvider, ring};
use rustls::server::{ClientHello, NoServerSessionStorage, ProducesTickets, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{ClientConfig, DistinguishedName, Error, ServerConfig, SignatureScheme, SupportedProtocolVersion};

use super::keys::Identity;
use super::memory::Memory;
use super::possession::ServerAuthentication;
use crate::builtins::prelude::*;

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but the provider that has it is far larger")]
pub static PROVIDER: LazyLock<CryptoProvider> = LazyLock::new(ring::default_provider);

// rustls resumes a session only with the very verifier and identities that made it, so all contexts share these two.
static VERIFIER: LazyLock<Arc<ServerAuthentication>> = LazyLock::new(|| Arc::new(ServerAuthentication));
static ANONYMOUS: LazyLock<Arc<Identities>> = LazyLock::new(Arc::default);

/// How a server asks for a client's certificate.
#[derive(Debug)]
pub struct ClientAuthentication {
    /// The authorities that it names, to help the client choose.
    pub issuers: Vec<DistinguishedName>,
    pub is_required: bool,
}

/// The certificates that this end can show. There may be one for each kind of key.
#[derive(Debug, Default)]
struct Identities(Vec<Arc<CertifiedKey>>);

impl Identities {
    fn that_signs(&self, schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.0.iter().find(|identity| identity.key.choose_scheme(schemes).is_some()).cloned()
    }
}

impl ResolvesServerCert for Identities {
    fn resolve(&self, hello: ClientHello) -> Option<Arc<CertifiedKey>> {
        self.that_signs(hello.signature_schemes())
    }
}

impl ResolvesClientCert for Identities {
    fn resolve(&self, _: &[&[u8]], schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.that_signs(schemes)
    }

    fn has_certs(&self) -> bool {
        !self.0.is_empty()
    }
}

pub struct Settings {
    provider: Arc<CryptoProvider>,
    versions: Vec<&'static SupportedProtocolVersion>,
    identities: Arc<Identities>,
    prefers_own_order: bool,
    /// A server keeps no sessions. It seals each in a ticket, under keys that change every few hours.
    ticketer: OnceCell<Result<Arc<dyn ProducesTickets>, Error>>,
}

trace_fields!(unsafe Settings);

impl Payload for Settings {}

/// The items whose codes an array has, in that array's order.
fn chosen<T: Copy>(cx: &mut Context, codes: Value, all: &[T], code: fn(&T) -> u16) -> Completion<Vec<T>> {
    let find = |wanted: Value| all.iter().find(|item| wanted.as_number() == Some(code(item).into())).copied();
    Ok(cx.list_from(codes)?.iter().filter_map(find).collect())
}

impl Settings {
    /// The arguments are the identities, the suites, the groups, and whether a server's order of suites wins.
    pub fn read(cx: &mut Context, call: &Call) -> Completion<Self> {
        let identities = cx.list_from(call.argument(0))?.iter();
        let identities = Vec::from_iter(identities.filter_map(|it| Some(it.with_payload::<Identity>()?.1.0.clone())));
        let cipher_suites = chosen(cx, call.argument(1), &PROVIDER.cipher_suites, |it| it.suite().into())?;
        let kx_groups = chosen(cx, call.argument(2), &PROVIDER.kx_groups, |it| it.name().into())?;
        let has_suite = |version: &&SupportedProtocolVersion| cipher_suites.iter().any(|it| it.version() == *version);
        Ok(Self {
            versions: rustls::ALL_VERSIONS.iter().copied().filter(has_suite).collect(),
            provider: Arc::new(CryptoProvider { cipher_suites, kx_groups, ..PROVIDER.clone() }),
            identities: if identities.is_empty() { ANONYMOUS.clone() } else { Arc::new(Identities(identities)) },
            prefers_own_order: call.argument(3).is_truthy(),
            ticketer: OnceCell::new(),
        })
    }

    pub fn for_client(&self, protocols: Vec<Vec<u8>>, memory: &Arc<Memory>) -> Result<ClientConfig, Error> {
        let mut config = ClientConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&self.versions)?
            .dangerous()
            .with_custom_certificate_verifier(VERIFIER.clone())
            .with_client_cert_resolver(self.identities.clone());
        config.alpn_protocols = protocols;
        config.resumption = Resumption::store(memory.clone());
        config.key_log = memory.clone();
        Ok(config)
    }

    pub fn for_server(
        &self,
        protocols: Vec<Vec<u8>>,
        clients: Option<ClientAuthentication>,
        memory: &Arc<Memory>,
    ) -> Result<ServerConfig, Error> {
        let builder =
            ServerConfig::builder_with_provider(self.provider.clone()).with_protocol_versions(&self.versions)?;
        let builder = match clients {
            Some(clients) => builder.with_client_cert_verifier(Arc::new(clients)),
            None => builder.with_no_client_auth(),
        };
        let mut config = builder.with_cert_resolver(self.identities.clone());
        config.alpn_protocols = protocols;
        config.ignore_client_order = self.prefers_own_order;
        config.session_storage = Arc::new(NoServerSessionStorage {});
        config.ticketer = self.ticketer.get_or_init(ring::Ticketer::new).clone()?;
        config.key_log = memory.clone();
        Ok(config)
    }
}
