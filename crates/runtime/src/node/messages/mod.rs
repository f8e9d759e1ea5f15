//! Values as they pass between threads: [structured clones](https://html.spec.whatwg.org/multipage/structured-data.html), and the
//! ports that carry those.

mod packing;
pub mod port;
mod structured_clone;
mod unpacking;

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Mutex};

pub use self::packing::pack;
use self::port::Port;
pub use self::structured_clone::{CLONING, structured_clone};
pub use self::unpacking::unpack;
use crate::abi::layout::ElementType;
use crate::builtins::binary::Block;
use crate::builtins::prelude::*;
use crate::builtins::{error, self_hosted};
use crate::vm::bigint::Integer;

/// A value that belongs to no heap.
#[derive(Default)]
pub struct Message {
    items: Vec<Item>,
    /// The Latin-1 strings, and the contents of buffers.
    bytes: Vec<u8>,
    wide: Vec<u16>,
}

impl Message {
    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        size_of_val(&self.items[..]) + self.bytes.len() + size_of_val(&self.wide[..])
    }
}

/// The start of a value, which the items of the values in it follow. Objects are numbered in the order of their items.
enum Item {
    /// The bits of a value that is no cell.
    Immediate(u64),
    Latin1(Range<usize>),
    Wide(Range<usize>),
    BigInt(Box<Integer>),
    /// An object that has been met before, by its number.
    Earlier(usize),
    /// These have keys and values, up to an `End`.
    Object,
    Array {
        length: usize,
    },
    Map,
    /// It has values, up to an `End`.
    Set,
    End,
    /// It has its message, its stack, and perhaps its cause.
    Error {
        class: Builtin,
        has_cause: bool,
    },
    Date(f64),
    /// It has its source and its flags.
    RegExp,
    /// It has its primitive.
    Wrapper,
    Buffer {
        bytes: Range<usize>,
        limit: Option<usize>,
    },
    SharedBuffer(Arc<Block>),
    /// It has its buffer. With no length, it follows that one's.
    View {
        element: Option<ElementType>,
        offset: usize,
        length: Option<usize>,
    },
    /// An instance of one of the platform's classes. It has what the platform has packed that as.
    SelfHosted,
    Shareable(Arc<dyn Any + Send + Sync>),
    /// The first to unpack it takes it.
    Port(Mutex<Option<Port>>),
}

/// The payload of an object whose copies, on any thread, all hold the same thing.
pub struct Shareable(pub Arc<dyn Any + Send + Sync>);

trace_fields!(unsafe Shareable);

impl Payload for Shareable {}

/// Throws a `DOMException`, or an error like one in a program that has no way to name that class.
fn data_clone_error(cx: &mut Context, message: &str) -> Thrown {
    let name = cx.string("DataCloneError");
    if let Some(class) = self_hosted::provided(cx, "DOMException") {
        let message = cx.string(message);
        return cx.construct(class, class, &[message, name]).map_or_else(|thrown| thrown, |error| cx.throw(error));
    }
    let error = error::new(cx, Builtin::Error, message);
    error.put(cx, "name", name, Flags::HIDDEN);
    error.put(cx, "code", 25, Flags::HIDDEN);
    cx.throw(error.into())
}
