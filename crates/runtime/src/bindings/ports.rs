//! Message ports, and values that have been packed for them.

use std::sync::Arc;

use crate::builtins::binary;
use crate::builtins::prelude::*;
use crate::node::event_loop::EventLoop;
use crate::node::messages::port::{HeldPort, Letter, Port};
use crate::node::messages::{Message, Shareable, pack, unpack};
use crate::node::surroundings::Surroundings;
use crate::node::timers::Task;

pub const METHODS: &[Method] = &[
    Method::new("pair", 0, |cx, _| {
        let ends = Port::pair().map(|port| HeldPort::hold(cx, Some(port)).into());
        Ok(Array::of(cx, &ends).into())
    }),
    Method::new("join", 1, |cx, call| {
        let name = call.argument(0).to_text(cx)?;
        let port = Port::joining(Surroundings::of(cx).family.groups.clone(), name);
        Ok(HeldPort::hold(cx, Some(port)).into())
    }),
    Method::new("pack", 1, |cx, call| pack(cx, call.argument(0)).map(|message| hold(cx, message.into()))),
    Method::new("unpack", 1, |cx, call| message(cx, call, 0).and_then(|message| unpack(cx, &message))),
    Method::new("post", 3, |cx, call| {
        let letter = Letter::Packed(message(cx, call, 1)?, pack(cx, call.argument(2))?.into());
        with_port(cx, call, 0, |port| port.post(letter)).and(Ok(Value::UNDEFINED))
    }),
    Method::new("receive", 1, receive),
    Method::new("isSpent", 1, |cx, call| Ok(with_port(cx, call, 0, Port::is_spent)?.unwrap_or(true).into())),
    Method::new("arePeers", 2, |cx, call| {
        let other = call.held::<HeldPort>(cx, 1)?.port.borrow();
        let are_peers = with_port(cx, call, 0, |port| other.as_ref().is_some_and(|it| port.is_peer_of(it)))?;
        Ok(are_peers.unwrap_or(false).into())
    }),
    Method::new("watch", 3, |cx, call| {
        let held = call.held::<HeldPort>(cx, 0)?;
        let task = Task::of(cx, call.argument(1), &[])?;
        EventLoop::of_mut(cx).bells.answer(&held.bell, task, call.argument(2).is_truthy());
        held.look_again();
        Ok(Value::UNDEFINED)
    }),
    Method::new("close", 1, |cx, call| with_port(cx, call, 0, Port::close).and(Ok(Value::UNDEFINED))),
    Method::new("release", 1, |cx, call| {
        call.held::<HeldPort>(cx, 0)?.take(cx);
        Ok(Value::UNDEFINED)
    }),
];

/// It does nothing with a port that is gone.
fn with_port<T>(
    cx: &mut Context,
    call: &Call,
    position: usize,
    work: impl FnOnce(&Port) -> T,
) -> Completion<Option<T>> {
    Ok(call.held::<HeldPort>(cx, position)?.port.borrow().as_ref().map(work))
}

fn hold(cx: &mut Context, message: Arc<Message>) -> Value {
    cx.heap.count_outside(message.size());
    Object::holding(cx, Shareable(message)).into()
}

fn message(cx: &mut Context, call: &Call, position: usize) -> Completion<Arc<Message>> {
    let Shareable(held) = call.held(cx, position)?;
    held.clone().downcast().map_err(|_| call.argument(position).is_not(cx, "a message"))
}

fn receive(cx: &mut Context, call: &Call) -> Completion {
    match with_port(cx, call, 0, Port::receive)?.flatten() {
        Some(Letter::Packed(value, moved)) => {
            let parts = [hold(cx, value), unpack(cx, &moved)?];
            Ok(Array::of(cx, &parts).into())
        }
        Some(Letter::Output(bytes)) => binary::buffer_of(cx, &bytes),
        None => Ok(Value::UNDEFINED),
    }
}
