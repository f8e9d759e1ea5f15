//! One end of a connection: records go in and plain bytes come out, and the reverse.

use std::io::{BufRead, Write};
use std::net::Ipv4Addr;
use std::sync::Arc;

use rustls::pki_types::ServerName;
use rustls::server::{Accepted, AcceptedAlert, Acceptor, ClientHello};
use rustls::{ClientConnection, Error, InvalidMessage};

use super::memory::{Memory, Session};
use super::settings::{ClientAuthentication, Settings};

/// The bits of [`Connection::status`].
mod status {
    pub const GREETED: u32 = 1;
    pub const SECURE: u32 = 2;
    pub const ENDED: u32 = 4;
    pub const FAILED: u32 = 8;
    pub const HAS_SESSION: u32 = 16;
}

enum Phase {
    /// A server waits for the client's hello.
    Listening(Box<Acceptor>),
    /// The program chooses how to answer the hello.
    Greeted(Box<Accepted>),
    Running(Box<rustls::Connection>),
    Closed,
}

pub struct Connection {
    phase: Phase,
    /// What has come behind a hello that is not answered yet.
    early: Vec<u8>,
    /// The alert with which a hello was refused.
    refusal: Vec<u8>,
    /// Whether the peer has said that it will send no more.
    has_ended: bool,
    pub failure: Option<Error>,
    pub memory: Arc<Memory>,
}

/// Reading from memory fails only when a message does not fit rustls's buffer.
fn overflow(_: std::io::Error) -> Error {
    InvalidMessage::HandshakePayloadTooLarge.into()
}

fn running(mut tls: rustls::Connection) -> Phase {
    // The socket above bounds how much is written at once.
    tls.set_buffer_limit(None);
    Phase::Running(Box::new(tls))
}

impl Connection {
    fn new(phase: Phase, memory: Arc<Memory>) -> Self {
        Self { phase, early: Vec::new(), refusal: Vec::new(), has_ended: false, failure: None, memory }
    }

    pub fn client(
        settings: &Settings,
        name: Option<ServerName<'static>>,
        protocols: Vec<Vec<u8>>,
        session: Option<Session>,
    ) -> Result<Self, Error> {
        let memory = Arc::new(Memory::offering(session));
        let config = settings.for_client(protocols, &memory)?;
        // An address is never sent as the server's name, and nothing else here looks at the name.
        let name = name.unwrap_or(ServerName::IpAddress(Ipv4Addr::UNSPECIFIED.into()));
        Ok(Self::new(running(ClientConnection::new(Arc::new(config), name)?.into()), memory))
    }

    pub fn server() -> Self {
        Self::new(Phase::Listening(Box::default()), Arc::default())
    }

    pub fn hello(&self) -> Option<ClientHello<'_>> {
        if let Phase::Greeted(accepted) = &self.phase { Some(accepted.client_hello()) } else { None }
    }

    pub fn tls(&self) -> Option<&rustls::Connection> {
        if let Phase::Running(tls) = &self.phase { Some(tls) } else { None }
    }

    pub fn status(&self) -> u32 {
        let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        bit(matches!(self.phase, Phase::Greeted(_)), status::GREETED)
            | bit(self.tls().is_some_and(|tls| !tls.is_handshaking()), status::SECURE)
            | bit(self.has_ended, status::ENDED)
            | bit(self.failure.is_some(), status::FAILED)
            | bit(self.memory.has_session(), status::HAS_SESSION)
    }

    /// Answers the hello. What came behind that is read at the next [`Self::receive`].
    pub fn accept(&mut self, settings: &Settings, protocols: Vec<Vec<u8>>, clients: Option<ClientAuthentication>) {
        let Phase::Greeted(accepted) = std::mem::replace(&mut self.phase, Phase::Closed) else { return };
        let started = settings.for_server(protocols, clients, &self.memory).and_then(|config| {
            accepted.into_connection(Arc::new(config)).map_err(|(error, alert)| self.refuse(error, alert))
        });
        match started {
            Ok(tls) => self.phase = running(tls.into()),
            Err(error) => self.failure = Some(error),
        }
    }

    fn refuse(&mut self, error: Error, mut alert: AcceptedAlert) -> Error {
        // Writing to a vector cannot fail.
        let _ = alert.write_all(&mut self.refusal);
        error
    }

    /// Takes in records, or pieces of them, and gives the plain bytes that they complete.
    pub fn receive(&mut self, records: &[u8]) -> Vec<u8> {
        let mut plain = Vec::with_capacity(records.len());
        if self.failure.is_none() {
            let early = std::mem::take(&mut self.early);
            self.failure = self.read(&early, &mut plain).and_then(|()| self.read(records, &mut plain)).err();
        }
        plain
    }

    fn read(&mut self, mut records: &[u8], plain: &mut Vec<u8>) -> Result<(), Error> {
        while !records.is_empty() && !self.has_ended {
            match &mut self.phase {
                Phase::Listening(acceptor) => {
                    acceptor.read_tls(&mut records).map_err(overflow)?;
                    if let Some(accepted) = acceptor.accept().map_err(|(error, alert)| self.refuse(error, alert))? {
                        self.phase = Phase::Greeted(Box::new(accepted));
                    }
                }
                Phase::Greeted(_) => self.early.extend_from_slice(std::mem::take(&mut records)),
                Phase::Running(tls) => {
                    tls.read_tls(&mut records).map_err(overflow)?;
                    let outcome = tls.process_new_packets();
                    let mut reader = tls.reader();
                    while let Ok(chunk @ [_, ..]) = reader.fill_buf() {
                        plain.extend_from_slice(chunk);
                        let length = chunk.len();
                        reader.consume(length);
                    }
                    self.has_ended = outcome?.peer_has_closed();
                }
                Phase::Closed => break,
            }
        }
        Ok(())
    }

    pub fn send(&mut self, plain: &[u8]) {
        if let Phase::Running(tls) = &mut self.phase {
            // Without a limit on its buffer, the writer takes everything.
            let _ = tls.writer().write_all(plain);
        }
    }

    /// Tells the peer that no more will be sent.
    pub fn end(&mut self) {
        if let Phase::Running(tls) = &mut self.phase {
            tls.send_close_notify();
        }
    }

    /// Frees the keys and buffers, which the collector would do only later.
    pub fn close(&mut self) {
        self.phase = Phase::Closed;
    }

    /// The records that are ready to go to the peer.
    pub fn take_outgoing(&mut self) -> Vec<u8> {
        let mut records = std::mem::take(&mut self.refusal);
        if let Phase::Running(tls) = &mut self.phase {
            while tls.wants_write() && tls.write_tls(&mut records).is_ok() {}
        }
        records
    }
}
