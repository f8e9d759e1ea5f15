//! The machine, the user, the terminal and this process.

use rustix::process;
use rustix::termios::{self, OptionalActions};

use super::{children, own_process, signals};
use crate::builtins::prelude::*;
use crate::node::failure::{ERRORS, failure};
use crate::node::reactor::borrowed;
use crate::node::surroundings::{Permission, Surroundings};

pub const METHODS: &[Method] = &[
    Method::new("errors", 0, |cx, _| {
        let rows = Array::new(cx);
        for &(errno, code, text) in ERRORS {
            let row = [(-errno).into(), cx.string(code), cx.string(text)];
            let row = Array::of(cx, &row);
            rows.push(cx, row.into());
        }
        Ok(rows.into())
    }),
    Method::new("uname", 0, |cx, _| {
        let all = rustix::system::uname();
        let host = if Surroundings::of(cx).withholds(Permission::Environment) { c"localhost" } else { all.nodename() };
        let names = [all.sysname(), host, all.release(), all.version(), all.machine()];
        Ok(Array::of_texts(cx, names.map(|name| name.to_string_lossy())).into())
    }),
    Method::new("user", 0, |cx, _| {
        let accounts = std::fs::read_to_string("/etc/passwd").unwrap_or_default();
        let id = process::geteuid().as_raw();
        let mut rows = accounts.lines().map(|line| line.split(':').collect::<Vec<_>>());
        let own = rows.find(|row| row.len() == 7 && row[2].parse() == Ok(id));
        let own = own.ok_or_else(|| failure(cx, &rustix::io::Errno::NOENT.into(), "uv_os_get_passwd", &[]))?;
        Permission::Environment.require(cx).map(|()| Array::of_texts(cx, [own[0], own[5], own[6]]).into())
    }),
    Method::new("ids", 0, |cx, _| {
        let [user, effective_user] = [process::getuid(), process::geteuid()].map(|id| id.as_raw());
        let [group, effective_group] = [process::getgid(), process::getegid()].map(|id| id.as_raw());
        let all = [user, effective_user, group, effective_group, std::os::unix::process::parent_id()];
        Ok(Array::of(cx, &all.map(Value::from)).into())
    }),
    Method::new("groups", 0, own_process::groups),
    Method::new("setId", 2, own_process::set_id),
    Method::new("setGroups", 1, own_process::set_groups),
    Method::new("setTitle", 1, own_process::set_title),
    Method::new("usage", 1, own_process::usage),
    Method::new("abort", 0, own_process::abort),
    Method::new("execve", 1, own_process::execve),
    Method::new("parallelism", 0, |_, _| Ok(std::thread::available_parallelism().map_or(1, usize::from).into())),
    Method::new("chdir", 1, |cx, call| {
        let path = Permission::ProcessChanges.require(cx).and_then(|()| call.argument(0).to_text(cx))?;
        let here = std::env::current_dir().unwrap_or_default();
        let changed = std::env::set_current_dir(&path);
        changed.map(Value::from).map_err(|cause| failure(cx, &cause, "chdir", &[&here.to_string_lossy(), &path]))
    }),
    Method::new("umask", 1, |cx, call| {
        let mask = Permission::ProcessChanges.require(cx).and_then(|()| call.argument(0).to_int32(cx))?;
        Ok(process::umask(rustix::fs::Mode::from_bits_retain(mask as u32)).bits().into())
    }),
    Method::new("kill", 2, |cx, call| {
        let target = call.argument(0).to_int32(cx)?;
        let signal = call.argument(1).to_int32(cx)?;
        // A number that is not above 0 stands for a group, which may have this process in it.
        let may_reach_self = target <= 0 || target as u32 == std::process::id();
        Permission::Processes.require(cx)?;
        may_reach_self.then(|| Permission::ProcessChanges.require(cx)).transpose()?;
        signals::send(target, signal).map(Value::from).map_err(|cause| failure(cx, &cause, "kill", &[]))
    }),
    Method::new("onSignal", 2, signals::listen),
    Method::new("terminalSize", 1, |cx, call| {
        let number = call.argument(0).to_int32(cx)?;
        Ok(Surroundings::of(cx)
            .output
            .terminal_size(number)
            .map_or(Value::UNDEFINED, |size| Array::of(cx, &size.map(Value::from)).into()))
    }),
    Method::new("setRawMode", 2, |cx, call| {
        let number = Permission::ProcessChanges.require(cx).and_then(|()| call.argument(0).to_int32(cx))?;
        let changed = set_raw_mode(cx, number, call.argument(1).is_truthy());
        changed.map(Value::from).map_err(|cause| failure(cx, &cause, "setRawMode", &[]))
    }),
    Method::new("run", 1, children::run),
    Method::new("spawn", 1, children::spawn),
    Method::new("reap", 1, children::reap),
];

fn set_raw_mode(cx: &mut Context, number: i32, is_raw: bool) -> std::io::Result<()> {
    Surroundings::of_mut(cx).output.restore_terminal = None;
    if is_raw {
        let terminal = borrowed(number)?;
        let usual = termios::tcgetattr(terminal)?;
        let mut raw = usual.clone();
        raw.make_raw();
        raw.output_modes = usual.output_modes;
        termios::tcsetattr(terminal, OptionalActions::Drain, &raw)?;
        Surroundings::of_mut(cx).output.restore_terminal = Some(crate::node::output::TerminalMode(terminal, usual));
    }
    Ok(())
}
