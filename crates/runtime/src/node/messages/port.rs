//! The ends of channels between threads.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Message;
use crate::builtins::prelude::*;
use crate::node::bells::Bell;
use crate::node::event_loop::EventLoop;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub enum Letter {
    /// A value, and then what has been transferred with it.
    Packed(Arc<Message>, Arc<Message>),
    /// What a worker has written to one of its outputs.
    Output(Vec<u8>),
}

#[derive(Default)]
struct Inbox {
    letters: VecDeque<Letter>,
    /// Whether either end has been closed. Nothing more arrives then.
    is_closed: bool,
    /// That of the thread that has the port, if any has.
    bell: Option<Bell>,
}

type SharedInbox = Arc<Mutex<Inbox>>;

/// The open broadcast channels of each name, in the order in which they were made.
#[derive(Default)]
pub struct Groups(Mutex<FxHashMap<String, Vec<SharedInbox>>>);

enum Peers {
    One(SharedInbox),
    Group(Arc<Groups>, String),
}

/// Dropping it closes its channel.
pub struct Port {
    inbox: SharedInbox,
    peers: Peers,
}

/// Changes an inbox that is still open, and tells its thread.
fn change(inbox: &SharedInbox, change: impl FnOnce(&mut Inbox)) {
    let mut inbox = lock(inbox);
    if !inbox.is_closed {
        change(&mut inbox);
        inbox.bell.iter().for_each(Bell::ring);
    }
}

impl Port {
    pub fn pair() -> [Self; 2] {
        let inboxes: [SharedInbox; 2] = Default::default();
        [0, 1].map(|end| Self { inbox: inboxes[end].clone(), peers: Peers::One(inboxes[1 - end].clone()) })
    }

    pub fn joining(groups: Arc<Groups>, name: String) -> Self {
        let inbox = SharedInbox::default();
        lock(&groups.0).entry(name.clone()).or_default().push(inbox.clone());
        Self { inbox, peers: Peers::Group(groups, name) }
    }

    /// The letter may hold a port, so it must not be dropped while an inbox is locked.
    pub fn post(&self, letter: Letter) {
        let deliver = |peer: &SharedInbox| change(peer, |inbox| inbox.letters.push_back(letter.clone()));
        match &self.peers {
            Peers::One(peer) => deliver(peer),
            Peers::Group(groups, name) => {
                lock(&groups.0)[name].iter().filter(|it| !Arc::ptr_eq(it, &self.inbox)).for_each(deliver)
            }
        }
    }

    /// Takes the next letter, and has the bell rung again if there is more to find.
    pub fn receive(&self) -> Option<Letter> {
        let mut inbox = lock(&self.inbox);
        let letter = inbox.letters.pop_front()?;
        if inbox.is_closed || !inbox.letters.is_empty() {
            inbox.bell.iter().for_each(Bell::ring);
        }
        Some(letter)
    }

    /// Whether it has no letters, and will get no more.
    pub fn is_spent(&self) -> bool {
        let inbox = lock(&self.inbox);
        inbox.is_closed && inbox.letters.is_empty()
    }

    pub fn is_peer_of(&self, other: &Self) -> bool {
        matches!(&self.peers, Peers::One(peer) if Arc::ptr_eq(peer, &other.inbox))
    }

    /// Lets no more letters pass either way. Those that have arrived can still be received.
    pub fn close(&self) {
        change(&self.inbox, |inbox| inbox.is_closed = true);
        if let Peers::One(peer) = &self.peers {
            change(peer, |inbox| inbox.is_closed = true);
        }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.close();
        let unread = std::mem::take(&mut lock(&self.inbox).letters);
        drop(unread);
        if let Peers::Group(groups, name) = &self.peers {
            let mut groups = lock(&groups.0);
            groups.get_mut(name).into_iter().for_each(|group| group.retain(|it| !Arc::ptr_eq(it, &self.inbox)));
            if groups[name].is_empty() {
                groups.remove(name);
            }
        }
    }
}

/// A port in a program's hands, until that closes or transfers it.
pub struct HeldPort {
    pub port: RefCell<Option<Port>>,
    pub bell: Bell,
}

trace_fields!(unsafe HeldPort);

impl Payload for HeldPort {}

impl HeldPort {
    pub fn hold(cx: &mut Context, port: Option<Port>) -> Object {
        let bell = EventLoop::of(cx).bells.new_bell();
        port.iter().for_each(|port| lock(&port.inbox).bell = Some(bell.clone()));
        Object::holding(cx, Self { port: RefCell::new(port), bell })
    }

    pub fn take(&self, cx: &mut Context) -> Option<Port> {
        EventLoop::of_mut(cx).bells.forget(&self.bell);
        self.port.take()
    }

    /// Has the bell rung, if there is anything to find.
    pub fn look_again(&self) {
        if self
            .port
            .borrow()
            .as_ref()
            .map(|port| lock(&port.inbox))
            .is_some_and(|it| it.is_closed || !it.letters.is_empty())
        {
            self.bell.ring();
        }
    }
}
