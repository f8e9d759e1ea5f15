//! What rustls hands out during one connection, kept until the program asks: sessions to resume, and secrets to log.

use std::fmt::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustls::client::{ClientSessionStore, Tls12ClientSessionValue, Tls13ClientSessionValue};
use rustls::pki_types::ServerName;
use rustls::{KeyLog, NamedGroup};

pub enum Session {
    Tls12(Tls12ClientSessionValue),
    Tls13(Tls13ClientSessionValue),
}

impl Session {
    /// A copy for a later connection. A ticket of TLS 1.3 is used only once.
    pub fn spare(&self) -> Option<Self> {
        if let Self::Tls12(session) = self { Some(Self::Tls12(session.clone())) } else { None }
    }
}

#[derive(Default)]
struct Contents {
    /// The session that the client asks to resume.
    offered: Option<Session>,
    /// Those that the server has given it.
    granted: Vec<Session>,
    /// Lines of a [key log](https://www.rfc-editor.org/rfc/rfc9850).
    secrets: Vec<String>,
}

#[derive(Default)]
pub struct Memory(Mutex<Contents>);

impl Memory {
    pub fn offering(offered: Option<Session>) -> Self {
        Self(Mutex::new(Contents { offered, ..Contents::default() }))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_session(&self) -> bool {
        !self.contents().granted.is_empty()
    }

    pub fn take_session(&self) -> Option<Session> {
        self.contents().granted.pop()
    }

    pub fn take_secrets(&self) -> Vec<String> {
        std::mem::take(&mut self.contents().secrets)
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Memory").finish_non_exhaustive()
    }
}

impl KeyLog for Memory {
    fn log(&self, label: &str, client_random: &[u8], secret: &[u8]) {
        let mut line = label.to_owned();
        for field in [client_random, secret] {
            line.push(' ');
            // Writing to a string cannot fail.
            let _ = field.iter().try_for_each(|byte| write!(line, "{byte:02x}"));
        }
        self.contents().secrets.push(line + "\n");
    }
}

/// The program decides which session goes with which server, so names are not looked at.
impl ClientSessionStore for Memory {
    fn set_kx_hint(&self, _: ServerName<'static>, _: NamedGroup) {}

    fn kx_hint(&self, _: &ServerName) -> Option<NamedGroup> {
        None
    }

    fn set_tls12_session(&self, _: ServerName<'static>, session: Tls12ClientSessionValue) {
        self.contents().granted.push(Session::Tls12(session));
    }

    fn tls12_session(&self, _: &ServerName) -> Option<Tls12ClientSessionValue> {
        if let Some(Session::Tls12(session)) = &self.contents().offered { Some(session.clone()) } else { None }
    }

    fn remove_tls12_session(&self, _: &ServerName<'static>) {
        self.contents().offered = None;
    }

    fn insert_tls13_ticket(&self, _: ServerName<'static>, ticket: Tls13ClientSessionValue) {
        self.contents().granted.push(Session::Tls13(ticket));
    }

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        let ticket = self.contents().offered.take_if(|it| matches!(it, Session::Tls13(_)));
        if let Some(Session::Tls13(ticket)) = ticket { Some(ticket) } else { None }
    }
}
