//! What only `node:os` asks of the machine: its network interfaces, and the priorities of its processes.

use std::ffi::CStr;
use std::io;
use std::net::{IpAddr, Ipv4Addr};

use rustix::process::{self, Pid};

use crate::builtins::prelude::*;
use crate::node::failure::failure;
use crate::node::surroundings::Permission;

pub const METHODS: &[Method] = &[
    Method::new("addresses", 0, |cx, _| {
        Permission::Environment.require(cx)?;
        let addresses = addresses().map_err(|cause| failure(cx, &cause, "uv_interface_addresses", &[]))?;
        let rows = Array::new(cx);
        for address in addresses {
            let row = address.to_row(cx);
            rows.push(cx, row.into());
        }
        Ok(rows.into())
    }),
    Method::new("priority", 1, |cx, call| {
        let priority = process_of(cx, call)?.and_then(|id| Ok(process::getpriority_process(id)?));
        priority.map(Value::from).map_err(|cause| failure(cx, &cause, "uv_os_getpriority", &[]))
    }),
    Method::new("setPriority", 2, |cx, call| {
        let priority = Permission::ProcessChanges.require(cx).and_then(|()| call.argument(1).to_int32(cx))?;
        let outcome = process_of(cx, call)?.and_then(|id| Ok(process::setpriority_process(id, priority)?));
        outcome.map(Value::from).map_err(|cause| failure(cx, &cause, "uv_os_setpriority", &[]))
    }),
];

/// The process that the first argument names. It is `None` for this one, which has the number 0.
fn process_of(cx: &mut Context, call: &Call) -> Completion<io::Result<Option<Pid>>> {
    Permission::Processes.require(cx)?;
    let id = call.argument(0).to_int32(cx)?;
    Ok(if id < 0 { Err(rustix::io::Errno::SRCH.into()) } else { Ok(Pid::from_raw(id)) })
}

/// One address of an interface that is up.
struct Address {
    interface: String,
    ip: IpAddr,
    mask: IpAddr,
    scope: u32,
    hardware: [u8; 6],
    is_loopback: bool,
}

impl Address {
    fn to_row(&self, cx: &mut Context) -> Array {
        let hardware = self.hardware.map(|byte| format!("{byte:02x}")).join(":");
        let row = Array::of_texts(cx, [&self.interface, &self.ip.to_string(), &self.mask.to_string(), &hardware]);
        let prefix_length = match self.mask {
            IpAddr::V4(mask) => mask.to_bits().leading_ones(),
            IpAddr::V6(mask) => mask.to_bits().leading_ones(),
        };
        row.extend(cx, [prefix_length.into(), self.scope.into(), self.is_loopback.into()].into_iter());
        row
    }
}

enum SocketAddress {
    Internet { ip: IpAddr, scope: u32 },
    Hardware([u8; 6]),
    Other,
}

impl SocketAddress {
    /// # Safety
    ///
    /// The pointer is null, or leads to an address of the size that its family has.
    unsafe fn read(raw: *const libc::sockaddr) -> Self {
        // SAFETY: the family says which structure is there.
        unsafe {
            match raw.as_ref().map(|address| i32::from(address.sa_family)) {
                Some(libc::AF_INET) => {
                    let address = raw.cast::<libc::sockaddr_in>().read_unaligned();
                    Self::Internet { ip: Ipv4Addr::from(address.sin_addr.s_addr.to_ne_bytes()).into(), scope: 0 }
                }
                Some(libc::AF_INET6) => {
                    let address = raw.cast::<libc::sockaddr_in6>().read_unaligned();
                    Self::Internet { ip: address.sin6_addr.s6_addr.into(), scope: address.sin6_scope_id }
                }
                Some(libc::AF_PACKET) => {
                    let [hardware @ .., _, _] = raw.cast::<libc::sockaddr_ll>().read_unaligned().sll_addr;
                    Self::Hardware(hardware)
                }
                _ => Self::Other,
            }
        }
    }
}

struct Listed {
    interface: String,
    flags: i32,
    address: SocketAddress,
    mask: SocketAddress,
}

fn list_interfaces() -> io::Result<Vec<Listed>> {
    let mut first = std::ptr::null_mut();
    // SAFETY: the list and all that it points to are valid until it is freed, and are copied before that.
    unsafe {
        if libc::getifaddrs(&raw mut first) != 0 {
            return Err(io::Error::last_os_error());
        }
        let copies = std::iter::successors(first.as_ref(), |entry| entry.ifa_next.as_ref()).map(|entry| Listed {
            interface: CStr::from_ptr(entry.ifa_name).to_string_lossy().into_owned(),
            flags: entry.ifa_flags as i32,
            address: SocketAddress::read(entry.ifa_addr),
            mask: SocketAddress::read(entry.ifa_netmask),
        });
        let copies = copies.collect();
        libc::freeifaddrs(first);
        Ok(copies)
    }
}

fn addresses() -> io::Result<Vec<Address>> {
    const ACTIVE: i32 = libc::IFF_UP | libc::IFF_RUNNING;
    let all = list_interfaces()?;
    // An alias, such as `eth0:1`, has the hardware of the interface before the colon.
    let hardware_of = |name: &str| {
        all.iter().find_map(|other| match other.address {
            SocketAddress::Hardware(bytes) if name.split(':').next() == Some(&other.interface) => Some(bytes),
            _ => None,
        })
    };
    let describe = |entry: &Listed| {
        let SocketAddress::Internet { ip, scope } = entry.address else { return None };
        let SocketAddress::Internet { ip: mask, .. } = entry.mask else { return None };
        let hardware = hardware_of(&entry.interface).unwrap_or_default();
        let is_loopback = entry.flags & libc::IFF_LOOPBACK != 0;
        Some(Address { interface: entry.interface.clone(), ip, mask, scope, hardware, is_loopback })
    };
    Ok(all.iter().filter(|entry| entry.flags & ACTIVE == ACTIVE).filter_map(describe).collect())
}
