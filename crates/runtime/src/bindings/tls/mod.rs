//! TLS 1.2 and 1.3, on rustls. It only transforms bytes: the self-hosted `tls` moves them.
//!
//! As in Node, a handshake only proves that the peer has the key of the certificate that it shows. Whether that certificate
//! is trusted is asked afterwards, of [`chain`], and the self-hosted socket lets no data pass until it has the answer.

mod chain;
mod connection;
mod failure;
mod keys;
mod memory;
mod possession;
mod settings;

use rustls::HandshakeKind;
use rustls::pki_types::ServerName;

use self::connection::Connection;
use self::memory::Session;
use self::settings::{ClientAuthentication, Settings};
use crate::builtins::binary;
use crate::builtins::prelude::*;

pub const METHODS: &[Method] = &[
    Method::new("loadKey", 1, keys::load),
    Method::new("certify", 2, keys::certify),
    Method::new("settings", 4, |cx, call| Settings::read(cx, call).map(|it| Object::holding(cx, it).into())),
    Method::new("verify", 1, chain::verify),
    Method::new("connect", 4, connect),
    Method::new("listen", 0, |cx, _| Ok(hold(cx, Connection::server()))),
    Method::new("hello", 1, hello),
    Method::new("accept", 5, accept),
    Method::new("receive", 2, |cx, call| {
        let plain = connection(cx, call)?.receive(binary::bytes_of(cx, call.argument(1))?);
        buffer_unless_empty(cx, &plain)
    }),
    Method::new("send", 2, |cx, call| {
        connection(cx, call)?.send(binary::bytes_of(cx, call.argument(1))?);
        Ok(Value::UNDEFINED)
    }),
    Method::new("end", 1, |cx, call| connection(cx, call).map(|mut it| it.end()).map(Value::from)),
    Method::new("close", 1, |cx, call| connection(cx, call).map(|mut it| it.close()).map(Value::from)),
    Method::new("outgoing", 1, |cx, call| {
        let records = connection(cx, call)?.take_outgoing();
        buffer_unless_empty(cx, &records)
    }),
    Method::new("status", 1, |cx, call| Ok(connection(cx, call)?.status().into())),
    Method::new("failure", 1, |cx, call| {
        let error = connection(cx, call)?.failure.clone();
        Ok(error.map_or(Value::UNDEFINED, |error| failure::describe(cx, &error)))
    }),
    Method::new("agreement", 1, agreement),
    Method::new("takeSession", 1, |cx, call| {
        let session = connection(cx, call)?.memory.take_session();
        Ok(session.map_or(Value::UNDEFINED, |session| Object::holding(cx, Saved(Cell::new(Some(session)))).into()))
    }),
    Method::new("takeSecrets", 1, |cx, call| {
        let lines = connection(cx, call)?.memory.take_secrets();
        Ok(Array::of_texts(cx, lines).into())
    }),
    Method::new("exportKey", 4, export_key),
];

struct Held(RefCell<Connection>);

trace_fields!(unsafe Held);

impl Payload for Held {}

/// A session that a client may resume.
struct Saved(Cell<Option<Session>>);

trace_fields!(unsafe Saved);

impl Payload for Saved {}

fn hold(cx: &mut Context, connection: Connection) -> Value {
    Object::holding(cx, Held(RefCell::new(connection))).into()
}

fn connection<'a>(cx: &mut Context, call: &Call) -> Completion<std::cell::RefMut<'a, Connection>> {
    call.held::<Held>(cx, 0).map(|held| held.0.borrow_mut())
}

fn buffer_unless_empty(cx: &mut Context, bytes: &[u8]) -> Completion {
    if bytes.is_empty() { Ok(Value::UNDEFINED) } else { binary::buffer_of(cx, bytes) }
}

/// Copies of the bytes of each view in an array.
fn byte_strings<T: From<Vec<u8>>>(cx: &mut Context, list: Value) -> Completion<Vec<T>> {
    cx.list_from(list)?.iter().map(|view| Ok(binary::bytes_of(cx, view)?.to_vec().into())).collect()
}

fn buffers(cx: &mut Context, items: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Completion {
    let array = Array::new(cx);
    for item in items {
        let buffer = binary::buffer_of(cx, item.as_ref())?;
        array.push(cx, buffer);
    }
    Ok(array.into())
}

fn thrown(cx: &mut Context, error: impl ToString) -> Thrown {
    cx.error(Builtin::Error, &error.to_string())
}

fn connect(cx: &mut Context, call: &Call) -> Completion {
    let settings = call.held::<Settings>(cx, 0)?;
    let name = call.argument(1).defined().map(|name| name.to_text(cx)).transpose()?;
    let name = name.map(ServerName::try_from).transpose().map_err(|error| thrown(cx, error))?;
    let protocols = byte_strings(cx, call.argument(2))?;
    let session = call.argument(3).with_payload::<Saved>().and_then(|(_, saved)| {
        let session = saved.0.take()?;
        saved.0.set(session.spare());
        Some(session)
    });
    let connection = Connection::client(settings, name, protocols, session).map_err(|error| thrown(cx, error))?;
    Ok(hold(cx, connection))
}

fn hello(cx: &mut Context, call: &Call) -> Completion {
    let connection = connection(cx, call)?;
    let Some(hello) = connection.hello() else { return Ok(Value::UNDEFINED) };
    let name = hello.server_name().map_or(Value::UNDEFINED, |name| cx.string(name));
    let protocols = buffers(cx, hello.alpn().into_iter().flatten())?;
    Ok(Object::of(cx, &[("name", name), ("protocols", protocols)]).into())
}

fn accept(cx: &mut Context, call: &Call) -> Completion {
    let settings = call.held::<Settings>(cx, 1)?;
    let protocols = byte_strings(cx, call.argument(2))?;
    let authentication = match call.argument(3).defined() {
        Some(issuers) => Some(ClientAuthentication {
            issuers: byte_strings(cx, issuers)?,
            is_required: call.argument(4).is_truthy(),
        }),
        None => None,
    };
    connection(cx, call)?.accept(settings, protocols, authentication);
    Ok(Value::UNDEFINED)
}

fn agreement(cx: &mut Context, call: &Call) -> Completion {
    let connection = connection(cx, call)?;
    let Some(tls) = connection.tls() else { return Ok(Value::UNDEFINED) };
    let code = |code: Option<u16>| Value::from(u32::from(code.unwrap_or_default()));
    let protocol = buffer_unless_empty(cx, tls.alpn_protocol().unwrap_or_default())?;
    let chain = buffers(cx, tls.peer_certificates().unwrap_or_default())?;
    let fields = [
        ("suite", code(tls.negotiated_cipher_suite().map(|it| it.suite().into()))),
        ("group", code(tls.negotiated_key_exchange_group().map(|it| it.name().into()))),
        ("isResumed", (tls.handshake_kind() == Some(HandshakeKind::Resumed)).into()),
        ("protocol", protocol),
        ("chain", chain),
    ];
    Ok(Object::of(cx, &fields).into())
}

fn export_key(cx: &mut Context, call: &Call) -> Completion {
    let label = binary::bytes_of(cx, call.argument(2))?.to_vec();
    let context = call.argument(3).defined().map(|it| binary::bytes_of(cx, it).map(<[u8]>::to_vec)).transpose()?;
    let connection = connection(cx, call)?;
    let export = |output: &mut [u8]| {
        let tls = connection.tls().ok_or(rustls::Error::HandshakeNotComplete)?;
        tls.export_keying_material(output, &label, context.as_deref()).map(drop)
    };
    binary::fill_bytes(cx, call.argument(1), export)?.map(Value::from).map_err(|error| thrown(cx, error))
}
