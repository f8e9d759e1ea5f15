//! Being told of changes to files, by `inotify`. Its events are read as any of the `descriptors`.

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use super::path;
use crate::bindings::descriptors::on_owned;
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::failure::failure;
use crate::node::surroundings::Permission;

pub fn open_notifier(cx: &mut Context, _: &Call) -> Completion {
    Permission::Files.require(cx)?;
    let notifier = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK);
    let notifier = notifier.map_err(|cause| failure(cx, &cause.into(), "watch", &[]))?;
    Ok(EventLoop::of_mut(cx).reactor.own(notifier).into())
}

pub fn watch(cx: &mut Context, call: &Call) -> Completion {
    let path = path::from_value(cx, call.argument(1))?;
    let of_itself = WatchFlags::ATTRIB | WatchFlags::MODIFY | WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF;
    let of_entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
    on_owned(cx, call, "watch", |it| Ok(inotify::add_watch(it, &path, of_itself | of_entries)?)).map(Value::from)
}

pub fn unwatch(cx: &mut Context, call: &Call) -> Completion {
    let number = call.argument(1).to_int32(cx)?;
    // The system has already dropped the watch of a file that is gone.
    on_owned(cx, call, "watch", |it| Ok(inotify::remove_watch(it, number).is_ok())).map(Value::from)
}
