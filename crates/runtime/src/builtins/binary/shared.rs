//! `SharedArrayBuffer`. Its bytes are outside every heap, and each thread has a buffer of its own for them.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::buffer::{self, Buffer};
use super::to_index;
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};

pub static SHARED_ARRAY_BUFFER: Definition = Definition {
    // https://tc39.es/ecma262/#sec-sharedarraybuffer-constructor
    constructor: Some(Method::constructor("SharedArrayBuffer", 1, construct)),
    statics: &[crate::builtins::SPECIES],
    methods: &[
        // https://tc39.es/ecma262/#sec-get-sharedarraybuffer.prototype.bytelength
        Method::new("get byteLength", 0, |cx, call| Ok(this(cx, call)?.len().into())),
        // https://tc39.es/ecma262/#sec-sharedarraybuffer.prototype.slice
        Method::new("slice", 2, |cx, call| this(cx, call).and_then(|_| buffer::slice(cx, call))),
        // https://tc39.es/ecma262/#sec-get-sharedarraybuffer.prototype.maxbytelength
        Method::new("get maxByteLength", 0, |cx, call| Ok(this(cx, call)?.layout.size().into())),
        // https://tc39.es/ecma262/#sec-get-sharedarraybuffer.prototype.growable
        Method::new("get growable", 0, |cx, call| Ok(this(cx, call)?.can_grow.into())),
        // https://tc39.es/ecma262/#sec-sharedarraybuffer.prototype.grow
        Method::new("grow", 1, grow),
    ],
    tag: Some("SharedArrayBuffer"),
    ..Definition::EMPTY
};

/// What wakes a thread that waits for a place in a block.
pub trait Waiter: Send + Sync {
    fn wake(&self);
}

/// A [Shared Data Block](https://tc39.es/ecma262/#sec-data-blocks). It has all its room from the start, and never moves.
pub struct Block {
    start: NonNull<u8>,
    layout: Layout,
    length: AtomicUsize,
    can_grow: bool,
    /// Each with the address that it waits for, in the order in which they came.
    pub waiters: Mutex<Vec<(usize, Arc<dyn Waiter>)>>,
}

// SAFETY: the bytes are only reached as cells or as atomics, and the language allows its programs to race on them.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    fn new(length: usize, limit: Option<usize>) -> Option<Self> {
        let layout = Layout::from_size_align(limit.unwrap_or(length), size_of::<u64>()).ok()?;
        let start = match layout.size() {
            0 => NonNull::<u64>::dangling().cast(),
            // SAFETY: the layout is not empty.
            _ => NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?,
        };
        Some(Self { start, layout, length: length.into(), can_grow: limit.is_some(), waiters: Mutex::default() })
    }

    pub fn len(&self) -> usize {
        self.length.load(Ordering::SeqCst)
    }

    fn buffer_with(self: Arc<Self>, cx: &mut Context, prototype: Object) -> Object {
        let bytes = std::ptr::slice_from_raw_parts_mut(self.start.as_ptr(), self.len());
        let limit = self.can_grow.then_some(self.layout.size());
        let holder = Object::holding(cx, Held(self));
        // SAFETY: the holder keeps the block, which never moves or shrinks.
        Object::with_payload(cx, prototype, unsafe { Buffer::shared(holder, bytes, limit) })
    }

    /// A new buffer for it.
    pub fn buffer(self: Arc<Self>, cx: &mut Context) -> Object {
        let prototype = cx.prototype(Builtin::SharedArrayBuffer);
        self.buffer_with(cx, prototype)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if self.layout.size() > 0 {
            // SAFETY: it was allocated with this layout.
            unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) }
        }
    }
}

pub(super) struct Held(pub Arc<Block>);

// SAFETY: it holds no value.
unsafe impl Trace for Held {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.outside += self.0.len() / Arc::strong_count(&self.0);
    }
}

impl Payload for Held {}

fn this<'a>(cx: &mut Context, call: &Call) -> Completion<&'a Arc<Block>> {
    call.receiver::<Buffer>(cx)?.1.block().ok_or_else(|| call.incompatible_receiver(cx))
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let (prototype, length, limit) = buffer::read_arguments(cx, call, Builtin::SharedArrayBuffer)?;
    buffer::check_size(cx, length, limit)?;
    cx.heap.count_outside(length);
    let block = Block::new(length, limit).ok_or_else(|| cx.range_error("Array buffer allocation failed"))?;
    Ok(Arc::new(block).buffer_with(cx, prototype).into())
}

fn grow(cx: &mut Context, call: &Call) -> Completion {
    const INVALID: &str = "SharedArrayBuffer.prototype.grow: Invalid length parameter";
    let block = Some(this(cx, call)?).filter(|it| it.can_grow).ok_or_else(|| call.incompatible_receiver(cx))?;
    let length = to_index(cx, call.argument(0), INVALID)?;
    cx.afford(length.min(block.layout.size()).saturating_sub(block.len()))?;
    if length > block.layout.size() || block.length.fetch_max(length, Ordering::SeqCst) > length {
        return Err(cx.range_error(INVALID));
    }
    Ok(Value::UNDEFINED)
}
