//! The system calls by which this process learns about itself, or changes who and what it is.

use std::io;
use std::os::unix::process::CommandExt;

use super::children;
use crate::builtins::prelude::*;
use crate::node::failure::failure;
use crate::node::surroundings::{Permission, Surroundings};

fn checked(cx: &mut Context, result: i32, syscall: &str) -> Completion {
    if result < 0 { Err(failure(cx, &io::Error::last_os_error(), syscall, &[])) } else { Ok(Value::UNDEFINED) }
}

/// The fields of `getrusage` in order, for the process or only this thread, with times in microseconds.
pub fn usage(cx: &mut Context, call: &Call) -> Completion {
    let whose = if call.argument(0).is_truthy() { libc::RUSAGE_THREAD } else { libc::RUSAGE_SELF };
    // SAFETY: zeroes are a valid `rusage`, which the call fills.
    let it = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(whose, &raw mut usage);
        usage
    };
    let times = [it.ru_utime, it.ru_stime].map(|time| time.tv_sec * 1_000_000 + time.tv_usec);
    let memory = [it.ru_maxrss, it.ru_ixrss, it.ru_idrss, it.ru_isrss, it.ru_minflt, it.ru_majflt, it.ru_nswap];
    let traffic = [it.ru_inblock, it.ru_oublock, it.ru_msgsnd, it.ru_msgrcv, it.ru_nsignals, it.ru_nvcsw, it.ru_nivcsw];
    let all: Vec<Value> = times.into_iter().chain(memory).chain(traffic).map(|count| (count as f64).into()).collect();
    Ok(Array::of(cx, &all).into())
}

pub fn groups(cx: &mut Context, _: &Call) -> Completion {
    let groups = rustix::process::getgroups().map_err(|cause| failure(cx, &cause.into(), "getgroups", &[]))?;
    let ids: Vec<Value> = groups.iter().map(|group| group.as_raw().into()).collect();
    Ok(Array::of(cx, &ids).into())
}

/// Makes the system call that is named, such as `setuid`. It goes through the C library, which applies it to every
/// thread.
pub fn set_id(cx: &mut Context, call: &Call) -> Completion {
    let name = Permission::ProcessChanges.require(cx).and_then(|()| call.argument(0).to_text(cx))?;
    let id = call.argument(1).to_int32(cx)? as u32;
    let set = match name.as_str() {
        "setuid" => libc::setuid,
        "seteuid" => libc::seteuid,
        "setgid" => libc::setgid,
        _ => libc::setegid,
    };
    // SAFETY: the call takes no memory.
    checked(cx, unsafe { set(id) }, &name)
}

pub fn set_groups(cx: &mut Context, call: &Call) -> Completion {
    let list = Permission::ProcessChanges.require(cx).and_then(|()| cx.list_from(call.argument(0)))?;
    let ids = list.iter().map(|id| Ok(id.to_int32(cx)? as u32)).collect::<Completion<Vec<_>>>()?;
    // SAFETY: it reads that many ids there.
    checked(cx, unsafe { libc::setgroups(ids.len(), ids.as_ptr()) }, "setgroups")
}

/// Sets the name that `top` and `/proc/self/comm` show, unless the process is a host's.
pub fn set_title(cx: &mut Context, call: &Call) -> Completion {
    let title = call.argument(0).to_text(cx)? + "\0";
    if !cx.is_hosted() {
        // SAFETY: the text ends with a NUL.
        unsafe { libc::prctl(libc::PR_SET_NAME, title.as_ptr()) };
    }
    Ok(Value::UNDEFINED)
}

/// Where the process is a host's, only the program ends, with the status that a shell would show.
pub fn abort(cx: &mut Context, _: &Call) -> Completion {
    if cx.is_hosted() {
        return Err(cx.end(crate::vm::ending::Ending::Exit(128 + libc::SIGABRT)));
    }
    Surroundings::of_mut(cx).output.restore_terminal = None;
    std::process::abort()
}

/// Replaces this process by another program.
pub fn execve(cx: &mut Context, call: &Call) -> Completion {
    let fields = Permission::Processes.require(cx).and_then(|()| call.argument(0).to_object(cx))?;
    let mut command = children::command_of(cx, fields)?;
    let cause = if cx.is_hosted() { rustix::io::Errno::PERM.into() } else { command.exec() };
    Err(failure(cx, &cause, "execve", &[&command.get_program().to_string_lossy()]))
}
