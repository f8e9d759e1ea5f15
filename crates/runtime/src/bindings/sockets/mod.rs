//! Making connections of TCP and of Unix sockets. Once made, they are read and written as any of the `descriptors`.

mod names;

use std::ffi::CString;
use std::io;
use std::net::{SocketAddr, SocketAddrV6};
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketAddrAny, SocketAddrUnix, SocketFlags, SocketType, sockopt};

use super::descriptors::{on_owned, unless_blocked};
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::failure::failure;
use crate::node::surroundings::Permission;

const FLAGS: SocketFlags = SocketFlags::NONBLOCK.union(SocketFlags::CLOEXEC);

pub const METHODS: &[Method] = &[
    Method::new("open", 1, open),
    Method::new("bind", 3, |cx, call| {
        let address = address_of(cx, call)?;
        on_owned(cx, call, "bind", |socket| Ok(net::bind(socket, &address?)?)).map(Value::from)
    }),
    Method::new("listen", 2, |cx, call| {
        let backlog = Permission::Network.require(cx).and_then(|()| call.argument(1).to_int32(cx))?;
        on_owned(cx, call, "listen", |socket| Ok(net::listen(socket, backlog)?)).map(Value::from)
    }),
    Method::new("accept", 1, |cx, call| {
        let accepted = on_owned(cx, call, "accept", |socket| unless_blocked(net::accept_with(socket, FLAGS)))?;
        Ok(accepted.map_or(Value::UNDEFINED, |it| EventLoop::of_mut(cx).reactor.own(it).into()))
    }),
    Method::new("connect", 3, |cx, call| {
        let address = address_of(cx, call)?;
        let start = |socket: BorrowedFd| match net::connect(socket, &address?) {
            Err(Errno::INPROGRESS | Errno::INTR) => Ok(()),
            outcome => Ok(outcome?),
        };
        on_owned(cx, call, "connect", start).map(Value::from)
    }),
    Method::new("checkConnected", 1, |cx, call| {
        on_owned(cx, call, "connect", |socket| Ok(sockopt::socket_error(socket)??)).map(Value::from)
    }),
    Method::new("address", 2, address),
    Method::new("setOption", 3, |cx, call| {
        let name = call.argument(1).to_text(cx)?;
        let value = call.argument(2).to_int32(cx)?;
        on_owned(cx, call, "setsockopt", |socket| Ok(set_option(socket, &name, value)?)).map(Value::from)
    }),
    Method::new("typeOfService", 1, |cx, call| {
        let read = |socket: BorrowedFd| match sockopt::socket_domain(socket)? {
            AddressFamily::INET6 => Ok(sockopt::ipv6_tclass(socket)?),
            _ => Ok(u32::from(sockopt::ip_tos(socket)?)),
        };
        on_owned(cx, call, "getsockopt", read).map(Value::from)
    }),
    Method::new("lookup", 4, names::lookup),
    Method::new("lookupService", 3, names::lookup_service),
];

fn open(cx: &mut Context, call: &Call) -> Completion {
    Permission::Network.require(cx)?;
    let family = match call.argument(0).to_int32(cx)? {
        4 => AddressFamily::INET,
        6 => AddressFamily::INET6,
        // A Unix socket is an entry in the file system.
        _ => Permission::Files.require(cx).map(|()| AddressFamily::UNIX)?,
    };
    let socket = net::socket_with(family, SocketType::STREAM, FLAGS, None);
    let socket = socket.map_err(|cause| failure(cx, &cause.into(), "socket", &[]))?;
    Ok(EventLoop::of_mut(cx).reactor.own(socket).into())
}

/// The address in the second and third arguments: an IP address and a port, or a path alone.
fn address_of(cx: &mut Context, call: &Call) -> Completion<io::Result<SocketAddrAny>> {
    let text = Permission::Network.require(cx).and_then(|()| call.argument(1).to_text(cx))?;
    let address = match (call.argument(2).as_index(), text.strip_prefix('\0')) {
        (Some(port), _) => internet_address(&text, port as u16).map(Into::into),
        (None, Some(name)) => SocketAddrUnix::new_abstract_name(name.as_bytes()).ok().map(Into::into),
        (None, None) => SocketAddrUnix::new(text.as_str()).ok().map(Into::into),
    };
    Ok(address.ok_or(Errno::INVAL.into()))
}

/// An address of IPv6 may end in `%` and the name or the number of an interface.
fn internet_address(text: &str, port: u16) -> Option<SocketAddr> {
    let Some((ip, zone)) = text.split_once('%') else { return Some(SocketAddr::new(text.parse().ok()?, port)) };
    let name = CString::new(zone).ok()?;
    // SAFETY: the name ends in a NUL.
    let scope = zone.parse().unwrap_or_else(|_| unsafe { libc::if_nametoindex(name.as_ptr()) });
    Some(SocketAddrV6::new(ip.parse().ok()?, port, 0, scope).into())
}

fn address(cx: &mut Context, call: &Call) -> Completion {
    let is_remote = call.argument(1).is_truthy();
    let find =
        |socket: BorrowedFd| Ok(if is_remote { net::getpeername(socket) } else { net::getsockname(socket).map(Some) });
    let found = on_owned(cx, call, "getsockname", find)?.ok().flatten();
    let Some(address) = found.and_then(|it| SocketAddr::try_from(it).ok()) else { return Ok(Value::UNDEFINED) };
    let family = if address.is_ipv4() { "IPv4" } else { "IPv6" };
    let fields = [cx.string(&address.ip().to_string()), cx.string(family), i32::from(address.port()).into()];
    Ok(Array::of(cx, &fields).into())
}

fn set_option(socket: BorrowedFd, name: &str, value: i32) -> rustix::io::Result<()> {
    let is_on = value != 0;
    let seconds = Duration::from_secs(value.unsigned_abs().into());
    match name {
        "ipv6Only" => sockopt::set_ipv6_v6only(socket, is_on),
        "keepAlive" => sockopt::set_socket_keepalive(socket, is_on),
        "keepAliveCount" => sockopt::set_tcp_keepcnt(socket, value.unsigned_abs()),
        "keepAliveDelay" => sockopt::set_tcp_keepidle(socket, seconds),
        "keepAliveInterval" => sockopt::set_tcp_keepintvl(socket, seconds),
        "linger" => sockopt::set_socket_linger(socket, Some(seconds)),
        "noDelay" => sockopt::set_tcp_nodelay(socket, is_on),
        "reuseAddress" => sockopt::set_socket_reuseaddr(socket, is_on),
        "reusePort" => sockopt::set_socket_reuseport(socket, is_on),
        "typeOfService" => match sockopt::socket_domain(socket)? {
            AddressFamily::INET6 => sockopt::set_ipv6_tclass(socket, value.unsigned_abs()),
            _ => sockopt::set_ip_tos(socket, value as u8),
        },
        _ => Err(Errno::NOPROTOOPT),
    }
}
