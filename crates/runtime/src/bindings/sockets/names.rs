//! The system's resolver. Its calls block, so they run on the pool.

use std::ffi::{CStr, CString};
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::ptr;

use rustix::io::Errno;
use rustix::net::SocketAddrAny;

use super::internet_address;
use crate::builtins::prelude::*;
use crate::node::failure::{ERRORS, failure};
use crate::node::pool::{self, Finish, Lane};
use crate::node::surroundings::Permission;

/// The longest names of a host and of a service, each with its NUL.
const HOST_SIZE: usize = 1025;
const SERVICE_SIZE: usize = 32;

pub fn lookup(cx: &mut Context, call: &Call) -> Completion {
    let name = call.argument(0).to_text(cx)?;
    let family = match call.argument(1).to_int32(cx)? {
        4 => libc::AF_INET,
        6 => libc::AF_INET6,
        _ => libc::AF_UNSPEC,
    };
    let flags = call.argument(2).to_int32(cx)?;
    resolve(cx, "getaddrinfo", call.argument(3), move || addresses_of(&name, family, flags))
}

pub fn lookup_service(cx: &mut Context, call: &Call) -> Completion {
    let ip = call.argument(0).to_text(cx)?;
    let address = internet_address(&ip, call.argument(1).to_int32(cx)? as u16);
    resolve(cx, "getnameinfo", call.argument(2), move || names_of(address.ok_or(Errno::INVAL)?))
}

fn resolve(
    cx: &mut Context,
    syscall: &'static str,
    callback: Value,
    ask: impl FnOnce() -> io::Result<Vec<String>> + Send + 'static,
) -> Completion {
    Permission::Network.require(cx)?;
    let work = move || -> Finish {
        let answer = ask();
        Box::new(move |cx, _| match answer {
            Ok(texts) => Ok(Array::of_texts(cx, &texts).into()),
            Err(cause) => Err(failure(cx, &cause, syscall, &[])),
        })
    };
    pool::submit(cx, Lane::Names, callback, Value::UNDEFINED, Box::new(work)).map(Value::from)
}

/// Makes an error with Node's number of a status of the resolver's, unless that is 0.
fn check(status: i32) -> io::Result<()> {
    let code = match status {
        0 => return Ok(()),
        libc::EAI_SYSTEM => return Err(io::Error::last_os_error()),
        libc::EAI_AGAIN => "EAI_AGAIN",
        libc::EAI_BADFLAGS => "EAI_BADFLAGS",
        libc::EAI_FAIL => "EAI_FAIL",
        libc::EAI_FAMILY => "EAI_FAMILY",
        libc::EAI_MEMORY => "EAI_MEMORY",
        libc::EAI_NODATA => "EAI_NODATA",
        libc::EAI_NONAME => "EAI_NONAME",
        libc::EAI_OVERFLOW => "EAI_OVERFLOW",
        libc::EAI_SERVICE => "EAI_SERVICE",
        libc::EAI_SOCKTYPE => "EAI_SOCKTYPE",
        _ => "EAI_ADDRFAMILY",
    };
    Err(io::Error::from_raw_os_error(ERRORS.iter().find(|row| row.1 == code).map_or(libc::EINVAL, |row| row.0)))
}

fn addresses_of(name: &str, family: i32, flags: i32) -> io::Result<Vec<String>> {
    let name = CString::new(name)?;
    // SAFETY: all zeros is a valid `addrinfo`, with null pointers.
    let blank = unsafe { std::mem::zeroed() };
    let hints = libc::addrinfo { ai_flags: flags, ai_family: family, ai_socktype: libc::SOCK_STREAM, ..blank };
    let mut list = ptr::null_mut();
    // SAFETY: the name ends in a NUL, and the hints and the place for the list outlive the call.
    check(unsafe { libc::getaddrinfo(name.as_ptr(), ptr::null(), &hints, &mut list) })?;
    // SAFETY: each link of the list is null or points at an entry, until the list is freed.
    let follow = |link: *mut libc::addrinfo| unsafe { link.as_ref() };
    let entries = std::iter::successors(follow(list), |entry| follow(entry.ai_next));
    let addresses = entries.filter_map(ip_of).map(|ip| ip.to_string()).collect();
    // SAFETY: the list is the resolver's, and nothing refers to it any more.
    unsafe { libc::freeaddrinfo(list) };
    Ok(addresses)
}

fn ip_of(entry: &libc::addrinfo) -> Option<IpAddr> {
    // SAFETY: an entry points at an address of the length that it gives.
    let address = unsafe { SocketAddrAny::read(entry.ai_addr.cast(), entry.ai_addrlen) };
    SocketAddr::try_from(address).ok().map(|address| address.ip())
}

/// The names of the host and of the service.
fn names_of(address: SocketAddr) -> io::Result<Vec<String>> {
    let address = SocketAddrAny::from(address);
    let mut host = [0u8; HOST_SIZE];
    let mut service = [0u8; SERVICE_SIZE];
    // SAFETY: each pointer comes with the length of what it points at.
    check(unsafe {
        libc::getnameinfo(
            address.as_ptr().cast(),
            address.addr_len(),
            host.as_mut_ptr().cast(),
            HOST_SIZE as _,
            service.as_mut_ptr().cast(),
            SERVICE_SIZE as _,
            libc::NI_NAMEREQD,
        )
    })?;
    let text = |bytes: &[u8]| CStr::from_bytes_until_nul(bytes).unwrap_or_default().to_string_lossy().into_owned();
    Ok(vec![text(&host), text(&service)])
}
