//! `ArrayBuffer`. Unless they are shared or lent, its bytes are a cell of the heap, so a pointer to them on the stack keeps
//! them alive.

use std::sync::Arc;

use super::shared::{Block, Held};
use super::{View, range, to_index};
use crate::builtins::prelude::*;
use crate::gc::{Gc, Header, is_too_much};
use crate::vm::private_kind;

const LARGEST: usize = 1 << 33;

pub struct Buffer {
    /// The address of its first byte, or 0 once it is detached.
    start: Cell<usize>,
    /// The cell that has the bytes or, if they are outside the heap, the object that owns them. A host's have neither.
    storage: Cell<Option<Gc<Header>>>,
    keeping: Keeping,
    /// If they are a host's: all views of them, which must be told when the loan ends.
    pub(super) views: Option<Array>,
    length: Cell<usize>,
    /// How many bytes the storage has.
    room: Cell<usize>,
    /// How long it may become, if it can be resized.
    pub limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Keeping {
    Own,
    Shared,
    /// Only their owner may detach it.
    Lent,
}

trace_fields!(unsafe Buffer: storage, views);

impl Payload for Buffer {}

pub static ARRAY_BUFFER: Definition = Definition {
    // https://tc39.es/ecma262/#sec-constructor-properties-of-the-global-object-arraybuffer
    constructor: Some(Method::constructor("ArrayBuffer", 1, construct)),
    statics: &[
        // https://tc39.es/ecma262/#sec-arraybuffer.isview
        Method::new("isView", 1, |_, call| Ok(call.argument(0).with_payload::<View>().is_some().into())),
        crate::builtins::SPECIES,
    ],
    methods: &[
        // https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.bytelength
        Method::new("get byteLength", 0, |cx, call| Ok(this(cx, call)?.len().into())),
        // https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice
        Method::new("slice", 2, |cx, call| this(cx, call).and_then(|_| slice(cx, call))),
        // https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.maxbytelength
        Method::new("get maxByteLength", 0, |cx, call| {
            let buffer = this(cx, call)?;
            Ok(buffer.limit.filter(|_| !buffer.is_detached()).unwrap_or(buffer.len()).into())
        }),
        // https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.resizable
        Method::new("get resizable", 0, |cx, call| Ok(this(cx, call)?.limit.is_some().into())),
        // https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize
        Method::new("resize", 1, resize),
        // https://tc39.es/ecma262/#sec-arraybuffer.prototype.transfer
        Method::new("transfer", 0, |cx, call| transfer(cx, call, true)),
        // https://tc39.es/ecma262/#sec-arraybuffer.prototype.transfertofixedlength
        Method::new("transferToFixedLength", 0, |cx, call| transfer(cx, call, false)),
        // https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.detached
        Method::new("get detached", 0, |cx, call| Ok(this(cx, call)?.is_detached().into())),
    ],
    tag: Some("ArrayBuffer"),
    ..Definition::EMPTY
};

fn this<'a>(cx: &mut Context, call: &Call) -> Completion<&'a Buffer> {
    let buffer = call.receiver::<Buffer>(cx)?.1;
    if buffer.keeping == Keeping::Shared { Err(call.incompatible_receiver(cx)) } else { Ok(buffer) }
}

pub(super) fn check_size(cx: &mut Context, length: usize, limit: Option<usize>) -> Completion<()> {
    if limit.unwrap_or(length) > LARGEST || is_too_much(length) {
        return Err(cx.range_error("Array buffer allocation failed"));
    }
    cx.afford(length)
}

/// Zeroed bytes that start with a copy of others.
fn storage(cx: &mut Context, length: usize, start: &[Cell<u8>]) -> Gc<Header> {
    let cell = cx.allocate(Header::new(private_kind::LEAF, 0), length);
    // SAFETY: the cell has just been made with this many bytes after its header, and `start` is in another.
    unsafe {
        let bytes = (cell.address() + size_of::<Header>()) as *mut u8;
        let copied = start.len().min(length);
        bytes.copy_from_nonoverlapping(start.as_ptr().cast(), copied);
        bytes.add(copied).write_bytes(0, length - copied);
    }
    cell
}

impl Buffer {
    pub fn create(cx: &mut Context, length: usize, limit: Option<usize>, start: &[Cell<u8>]) -> Completion<Object> {
        let prototype = cx.prototype(Builtin::ArrayBuffer);
        Self::with_prototype(cx, prototype, length, limit, start)
    }

    fn with_prototype(
        cx: &mut Context,
        prototype: Object,
        length: usize,
        limit: Option<usize>,
        start: &[Cell<u8>],
    ) -> Completion<Object> {
        check_size(cx, length, limit)?;
        let buffer = Self::detached(length, limit);
        buffer.move_to(storage(cx, length, start));
        Ok(Object::with_payload(cx, prototype, buffer))
    }

    fn detached(length: usize, limit: Option<usize>) -> Self {
        let (start, storage) = Default::default();
        Self {
            start,
            storage,
            keeping: Keeping::Own,
            views: None,
            length: Cell::new(length),
            room: Cell::new(length),
            limit,
        }
    }

    fn move_to(&self, storage: Gc<Header>) {
        self.start.set(storage.address() + size_of::<Header>());
        self.storage.set(Some(storage));
    }

    pub fn copy_of(cx: &mut Context, bytes: &[u8], limit: Option<usize>) -> Completion<Object> {
        // SAFETY: a cell has its content's layout, and these are only read.
        Self::create(cx, bytes.len(), limit, unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) })
    }

    fn outside(owner: Object, bytes: *mut [u8], limit: Option<usize>, keeping: Keeping) -> Self {
        let start = Cell::new(bytes.expose_provenance());
        // SAFETY: every cell starts with a header.
        Self { start, storage: Cell::new(Some(unsafe { owner.cast() })), keeping, ..Self::detached(bytes.len(), limit) }
    }

    /// # Safety
    /// The holder must have the block that the bytes are of.
    pub(super) unsafe fn shared(holder: Object, bytes: *mut [u8], limit: Option<usize>) -> Self {
        Self::outside(holder, bytes, limit, Keeping::Shared)
    }

    /// A buffer of bytes that an object owns.
    ///
    /// # Safety
    /// They must stay valid for as long as the owner is alive, or until the buffer is detached.
    pub unsafe fn lent_by(cx: &mut Context, owner: Object, bytes: *mut [u8]) -> Object {
        let prototype = cx.prototype(Builtin::ArrayBuffer);
        Object::with_payload(cx, prototype, Self::outside(owner, bytes, None, Keeping::Lent))
    }

    /// Its block, if it is a `SharedArrayBuffer`.
    pub fn block<'a>(&self) -> Option<&'a Arc<Block>> {
        let holder = self.storage.get().filter(|_| self.keeping == Keeping::Shared)?;
        // SAFETY: the storage of a shared buffer is an object.
        let holder: Object = unsafe { holder.cast() };
        holder.payload::<Held>().map(|held| &held.0)
    }

    pub fn is_detachable(&self) -> bool {
        self.keeping == Keeping::Own
    }

    /// A buffer of bytes that are a host's.
    ///
    /// # Safety
    /// They must stay valid, and nothing else may use them, until [`Self::end_loan`].
    #[cfg(feature = "embedding")]
    pub unsafe fn borrowing(cx: &mut Context, bytes: *mut [u8]) -> Object {
        let prototype = cx.prototype(Builtin::ArrayBuffer);
        let start = Cell::new(bytes.expose_provenance());
        let buffer = Self { start, views: Some(Array::new(cx)), ..Self::detached(bytes.len(), None) };
        Object::with_payload(cx, prototype, buffer)
    }

    /// Detaches a buffer of lent bytes, at no cost to the code that uses other buffers. No function that has seen one of
    /// its views may still be running.
    #[cfg(feature = "embedding")]
    pub fn end_loan(&self) {
        self.start.set(0);
        self.length.set(0);
        for view in self.views.into_iter().flat_map(Array::iter).filter_map(Value::as_object) {
            view.stop_being_plain_view();
            if view.kind() == crate::abi::layout::kind::DATA_VIEW {
                view.header().set_kind(private_kind::WITH_PAYLOAD);
            }
        }
        self.views.into_iter().for_each(Array::abandon_elements);
    }

    #[inline]
    pub fn len(&self) -> usize {
        if self.limit.is_some() { self.changing_len() } else { self.length.get() }
    }

    /// Another thread may have made a shared buffer longer.
    #[inline(never)]
    fn changing_len(&self) -> usize {
        self.block().map_or(self.length.get(), |block| block.len())
    }

    pub fn is_detached(&self) -> bool {
        self.start.get() == 0
    }

    #[inline]
    pub fn bytes<'a>(&self) -> &'a [Cell<u8>] {
        if self.is_detached() {
            return &[];
        }
        // SAFETY: there are at least this many bytes there.
        unsafe { std::slice::from_raw_parts(self.start.get() as *const _, self.len()) }
    }

    pub fn attached(&self, cx: &mut Context) -> Completion<&Self> {
        if self.is_detached() { Err(cx.type_error("Cannot use a detached ArrayBuffer")) } else { Ok(self) }
    }

    pub fn detach(&self, cx: &mut Context) {
        self.start.set(0);
        self.storage.set(None);
        self.length.set(0);
        cx.clear_protector("no buffer has been detached", |it| &mut it.typed_arrays);
    }
}

/// Copies bytes that may overlap, as many as both sides have.
pub(super) fn copy(to: &[Cell<u8>], from: &[Cell<u8>]) {
    // SAFETY: both have that many bytes, and cells may be written through a shared reference.
    unsafe { std::ptr::copy(from.as_ptr(), to.as_ptr().cast_mut(), to.len().min(from.len())) }
}

/// What the constructor of either class is given: the prototype, the length and any limit.
pub(super) fn read_arguments(
    cx: &mut Context,
    call: &Call,
    class: Builtin,
) -> Completion<(Object, usize, Option<usize>)> {
    if call.new_target.is_undefined() {
        cx.constructed_prototype(call, class)?;
    }
    let length = to_index(cx, call.argument(0), "Array buffer allocation failed")?;
    let limit =
        call.argument(1).as_object().map_or(Ok(Value::UNDEFINED), |options| options.get(cx, "maxByteLength"))?;
    let limit = limit.defined().map(|limit| to_index(cx, limit, "Invalid array buffer max length")).transpose()?;
    if limit.is_some_and(|limit| length > limit) {
        return Err(cx.range_error("Invalid array buffer max length"));
    }
    Ok((cx.constructed_prototype(call, class)?, length, limit))
}

fn construct(cx: &mut Context, call: &Call) -> Completion {
    let (prototype, length, limit) = read_arguments(cx, call, Builtin::ArrayBuffer)?;
    Buffer::with_prototype(cx, prototype, length, limit, &[]).map(Value::from)
}

pub(super) fn slice(cx: &mut Context, call: &Call) -> Completion {
    let (object, buffer) = call.receiver::<Buffer>(cx)?;
    let length = buffer.attached(cx)?.len();
    let part = range(cx, call, 0, length)?;
    let is_shared = buffer.keeping == Keeping::Shared;
    let species = cx.species(object, if is_shared { Builtin::SharedArrayBuffer } else { Builtin::ArrayBuffer })?;
    let result = cx.construct(species, species, &[part.len().into()])?;
    let fits = |(other, made): &(Object, &Buffer)| {
        let is_same = *other == object || (is_shared && made.start == buffer.start && length > 0);
        !is_same && made.len() >= part.len() && is_shared == (made.keeping == Keeping::Shared)
    };
    let made = result
        .with_payload()
        .filter(fits)
        .ok_or_else(|| cx.type_error("ArrayBuffer subclass returned an unsuitable buffer"))?
        .1;
    copy(&made.attached(cx)?.bytes()[..part.len()], buffer.attached(cx)?.bytes().get(part.start..).unwrap_or_default());
    Ok(result)
}

fn resize(cx: &mut Context, call: &Call) -> Completion {
    const INVALID: &str = "ArrayBuffer.prototype.resize: Invalid length parameter";
    let (object, buffer) = call.receiver::<Buffer>(cx)?;
    let limit = this(cx, call)?.limit.ok_or_else(|| call.incompatible_receiver(cx))?;
    let length = to_index(cx, call.argument(0), INVALID)?;
    let before = buffer.attached(cx)?.len();
    if length > limit {
        return Err(cx.range_error(INVALID));
    } else if length > buffer.room.get() {
        let room = (before + before / 2).clamp(length, limit);
        buffer.move_to(storage(cx, room, buffer.bytes()));
        buffer.room.set(room);
        cx.heap.barrier(object);
    }
    buffer.length.set(length);
    buffer.bytes()[before.min(length)..].iter().for_each(|byte| byte.set(0));
    Ok(Value::UNDEFINED)
}

fn transfer(cx: &mut Context, call: &Call, keeps_limit: bool) -> Completion {
    let buffer = this(cx, call)?;
    let length = call
        .argument(0)
        .defined()
        .map_or(Ok(buffer.len()), |length| to_index(cx, length, "Invalid array buffer length"))?;
    let limit = buffer.attached(cx)?.limit.filter(|_| keeps_limit);
    if limit.is_some_and(|limit| length > limit) {
        return Err(cx.range_error("Invalid array buffer length"));
    }
    if !buffer.is_detachable() {
        return Err(cx.type_error("ArrayBuffer is not detachable and could not be cloned."));
    }
    let moved = Buffer::create(cx, length, limit, buffer.bytes())?;
    buffer.detach(cx);
    Ok(moved.into())
}
