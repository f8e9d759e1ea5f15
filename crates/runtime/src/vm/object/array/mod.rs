//! Arrays. Most keep their elements side by side, and are either *dense*, with all of those plain data, or frozen. A sparse
//! one keeps them as properties.

mod properties;

use std::cell::Cell;
use std::ops::Range;

use super::{Object, ObjectCell, Shape};
use crate::abi::layout::{array, kind};
use crate::gc::{Gc, Header, PAGE_GRAIN, Tracer, move_bytes};
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::private_kind;
use crate::vm::value::{Completion, Value};

/// A longer array grows by less than its length.
const DOUBLED_UP_TO: usize = 1 << 14;
/// A store further than this past the end makes an array sparse.
const WIDEST_GAP: usize = 1 << 10;
/// So does asking for more holes than this.
const MOST_HOLES: usize = 1 << 27;

/// For arrays that could not be narrowed to numbers, the index of an element that was in the way. Looking there first
/// makes a repeated attempt fail in constant time. Arrays share the entries, by a hash of their addresses.
pub struct NarrowingHints([u32; 61]);

impl NarrowingHints {
    pub fn new() -> Self {
        Self([0; _])
    }

    pub fn of(&mut self, array: Array) -> &mut u32 {
        &mut self.0[array.address() / 8 % self.0.len()]
    }
}

pub type Array = Gc<ArrayCell>;

#[repr(C)]
pub struct ArrayCell {
    object: ObjectCell,
    /// It points into this cell, or into a separate cell of storage. That is a leaf, so the array traces its contents.
    elements: Cell<*const Cell<Value>>,
    length: Cell<u32>,
    /// In a sparse array: 1 if `length` is read-only.
    capacity: Cell<u32>,
}

const _: () = {
    assert!(std::mem::offset_of!(ArrayCell, elements) == array::ELEMENTS as usize);
    assert!(std::mem::offset_of!(ArrayCell, length) == array::LENGTH as usize);
    assert!(std::mem::offset_of!(ArrayCell, capacity) == array::CAPACITY as usize);
    assert!(size_of::<ArrayCell>() == array::INLINE_ELEMENTS as usize);
};

impl ArrayCell {
    #[inline]
    pub fn handle(&self) -> Array {
        // SAFETY: these exist only as cells.
        unsafe { Gc::from_address(std::ptr::from_ref(self).addr()) }
    }
}

impl Object {
    #[inline]
    pub fn as_array(self) -> Option<Array> {
        let is_array = matches!(self.kind(), kind::NUMBER_ARRAY..=kind::OTHER_ARRAY | private_kind::SPARSE_ARRAY);
        // SAFETY: objects of these kinds are arrays.
        is_array.then(|| unsafe { self.cast() })
    }
}

impl Value {
    #[inline]
    pub fn as_array(self) -> Option<Array> {
        self.as_object()?.as_array()
    }
}

impl From<Array> for Value {
    #[inline]
    fn from(array: Array) -> Self {
        array.object().into()
    }
}

impl Array {
    #[inline]
    fn of_shape(cx: &mut Context, kind: u8, shape: Shape, capacity: usize) -> Self {
        let inline = if capacity <= array::MOST_INLINE_ELEMENTS as usize { capacity } else { 0 };
        let object = ObjectCell::new(kind, shape);
        let elements = Cell::new(std::ptr::null());
        let contents = ArrayCell { object, elements, length: Cell::new(0), capacity: Cell::new(inline as u32) };
        let array = cx.allocate(contents, 8 * inline);
        array.elements.set(array.inline_elements());
        array.reserve(cx, capacity);
        array
    }

    /// An empty plain array with room to grow.
    #[inline]
    pub fn with_capacity(cx: &mut Context, capacity: usize) -> Self {
        let shape = cx.array_shape();
        Self::of_shape(cx, kind::NUMBER_ARRAY, shape, capacity)
    }

    pub fn new(cx: &mut Context) -> Self {
        Self::with_capacity(cx, array::EMPTY_CAPACITY as usize)
    }

    /// A plain array of values and holes, which something else keeps alive.
    #[inline]
    pub fn of(cx: &mut Context, values: &[Value]) -> Self {
        let array = Self::with_capacity(cx, values.len());
        // SAFETY: the array is new, and has room for the values. A `Cell` has the layout of its contents.
        unsafe { array.start_with(values.as_ptr().cast(), values.len()) };
        values.iter().find(|value| !value.is_number()).into_iter().for_each(|&other| array.will_hold(other));
        array
    }

    /// A plain array of the dense elements, with `undefined` for each hole.
    pub fn copy_without_holes(self, cx: &mut Context) -> Self {
        let copy = Self::with_capacity(cx, self.elements().len());
        copy.extend(cx, self.elements().iter().map(|element| element.get().present().unwrap_or_default()));
        self.keep_alive();
        copy
    }

    /// A copy of a plain array, with room for a few more elements.
    pub fn copy_with_room(self, cx: &mut Context) -> Self {
        let copy = Self::of_shape(cx, self.object().kind(), self.object().shape(), self.len() + 2);
        // SAFETY: the copy is new, and has room for the elements.
        unsafe { copy.start_with(self.elements.get(), self.len()) };
        copy
    }

    /// # Safety
    /// Nothing may have been allocated since the array was, and it must have room for so many values, which must be there.
    #[inline]
    unsafe fn start_with(self, values: *const Cell<Value>, count: usize) {
        // SAFETY: the caller vouches for both ranges.
        unsafe { self.elements.get().cast_mut().copy_from_nonoverlapping(values, count) };
        self.length.set(count as u32);
    }

    /// [ArrayCreate](https://tc39.es/ecma262/#sec-arraycreate), with `Array.prototype` if no other is given.
    pub fn of_holes(cx: &mut Context, length: u64, prototype: Option<Object>) -> Completion<Self> {
        let length = u32::try_from(length).map_err(|_| cx.range_error("Invalid array length"))?;
        let array = match prototype.filter(|&prototype| prototype != cx.prototype(Builtin::Array)) {
            Some(prototype) => Self::with_prototype(cx, prototype),
            None => Self::with_capacity(cx, if length as usize <= MOST_HOLES { length as usize } else { 0 }),
        };
        array.set_len(cx, length as usize);
        Ok(array)
    }

    pub fn with_prototype(cx: &mut Context, prototype: Object) -> Self {
        let shape = Shape::root(cx, Some(prototype), 0);
        Self::of_shape(cx, kind::OTHER_ARRAY, shape, 0)
    }

    pub fn of_texts(cx: &mut Context, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let array = Self::new(cx);
        for text in texts {
            let text = cx.string(text.as_ref());
            array.push(cx, text);
        }
        array
    }

    #[inline]
    pub fn object(self) -> Object {
        // SAFETY: the cell starts with an object.
        unsafe { self.cast() }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.length.get() as usize
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn is_dense(self) -> bool {
        self.is_plain() || (self.object().kind() == kind::OTHER_ARRAY && self.object().ordinary_is_extensible())
    }

    #[inline]
    fn is_sparse(self) -> bool {
        self.object().kind() == private_kind::SPARSE_ARRAY
    }

    /// Whether it is plain, or would be if it were not frozen.
    #[inline]
    pub fn is_pristine(self) -> bool {
        self.object().kind() <= kind::FROZEN_ARRAY
    }

    #[inline]
    pub fn is_plain(self) -> bool {
        self.object().kind() | 1 == kind::VALUE_ARRAY
    }

    fn inline_elements(self) -> *const Cell<Value> {
        (self.address() + size_of::<ArrayCell>()) as *const _
    }

    /// The elements, unless the array is sparse. They are good until it changes and while something keeps it alive.
    #[inline]
    pub fn elements<'a>(self) -> &'a [Cell<Value>] {
        // SAFETY: a dense array has that many initialised elements there.
        unsafe { std::slice::from_raw_parts(self.elements.get(), if self.is_sparse() { 0 } else { self.len() }) }
    }

    /// The elements of a dense array, to be put in another order before anything is allocated.
    pub fn reordered<'a>(self, cx: &mut Context) -> &'a [Cell<Value>] {
        cx.heap.before_moving_up(self, self.len());
        self.elements()
    }

    /// The dense element at an index, unless it is a hole.
    #[inline]
    pub fn element(self, index: usize) -> Option<Value> {
        self.elements().get(index)?.get().present()
    }

    /// Each element of an array that has no holes. The array may change meanwhile.
    pub fn iter(self) -> impl Iterator<Item = Value> {
        (0..).map_while(move |index| self.element(index))
    }

    /// Appends the index of each element that is not kept as a property.
    pub(super) fn list_indexes(self, cx: &mut Context, keys: Self) {
        for index in (0..self.elements().len()).filter(|&index| self.element(index).is_some()) {
            keys.push(cx, index.into());
        }
    }

    /// Leaves a hole in a dense array.
    pub(super) fn delete_element(self, cx: &mut Context, index: usize) {
        if index < self.len() {
            self.set_element(cx, index, Value::EMPTY);
        }
    }

    /// Each element of an array of keys.
    pub fn keys(self) -> impl Iterator<Item = Key> {
        self.iter().map(Key::from_canonical)
    }

    /// Hands the elements of an array to `take`, which must be done with them before the program can change it.
    pub fn with_values<R>(self, take: impl FnOnce(&[Value]) -> R) -> R {
        // SAFETY: a `Cell` has the layout of its contents, and nothing writes to these meanwhile.
        let result = take(unsafe { std::slice::from_raw_parts(self.elements.get().cast(), self.elements().len()) });
        self.keep_alive();
        result
    }

    #[inline]
    pub fn reserve(self, cx: &mut Context, capacity: usize) {
        if capacity > self.capacity.get() as usize {
            self.grow(cx, capacity);
        }
    }

    fn grow(self, cx: &mut Context, needed: usize) {
        let capacity =
            needed.max((self.len() + self.len().min(DOUBLED_UP_TO).max(self.len() / 2) + 7).min(u32::MAX as usize));
        // Whoever adds several elements may be reading them from the old storage.
        let moves_pages =
            needed == self.len() + 1 && cx.heap.is_too_long_to_copy(self.len()) && 8 * self.len() > 4 * PAGE_GRAIN;
        let slack = if moves_pages { PAGE_GRAIN } else { 0 };
        let storage = cx.allocate(Header::new(private_kind::LEAF, 0), 8 * capacity + slack);
        let (old, start) = (self.elements.get(), storage.address() + size_of::<Header>());
        let skipped = if moves_pages { old.addr().wrapping_sub(start) % PAGE_GRAIN } else { 0 };
        let elements = (start + skipped) as *mut Cell<Value>;
        // SAFETY: the storage is new, and has room for the elements. If they are moved, nothing reads the old ones again.
        unsafe {
            if moves_pages {
                move_bytes(old as usize, elements as usize, 8 * self.len());
            } else {
                elements.copy_from_nonoverlapping(old, self.len());
            }
        }
        // SAFETY: it is an address in the array's storage.
        unsafe { cx.heap.before_moving_out(self, self.len(), self.inside_storage(), storage) };
        self.elements.set(elements);
        self.capacity.set(capacity as u32);
    }

    /// An address inside its storage, if that is a cell of its own. The elements may start just past its end.
    #[inline]
    fn inside_storage(self) -> Option<usize> {
        (self.elements.get() != self.inline_elements()).then(|| self.elements.get() as usize - 1)
    }

    #[inline]
    fn will_hold(self, value: Value) {
        if !value.is_number() && self.object().kind() == kind::NUMBER_ARRAY {
            self.header().set_kind(kind::VALUE_ARRAY);
        }
    }

    /// Stores to a dense array, below its length.
    #[inline]
    pub fn set_element(self, cx: &mut Context, index: usize, value: Value) {
        let element = &self.elements()[index];
        cx.heap.before_replacing(self, self.len(), element.get(), value);
        element.set(value);
        self.will_hold(value);
    }

    /// Stores one value to some elements of a dense array.
    pub fn fill(self, cx: &mut Context, range: Range<usize>, value: Value) {
        let elements = &self.elements()[range];
        if value.cell_address().is_some() {
            cx.heap.barrier(self);
        }
        elements.iter().for_each(|element| element.set(value));
        self.will_hold(value);
    }

    /// Appends to a dense array.
    #[inline]
    pub fn push(self, cx: &mut Context, value: Value) {
        let length = self.len();
        if length >= self.capacity.get() as usize || !self.is_dense() {
            return self.extend(cx, [value].into_iter());
        }
        cx.heap.before_adding(self, length, value);
        // SAFETY: there is room for one more.
        unsafe { self.elements.get().add(length).cast_mut().write(Cell::new(value)) };
        self.length.set(length as u32 + 1);
        self.will_hold(value);
    }

    /// Appends values that something else keeps alive to a dense array.
    #[inline]
    pub fn extend(self, cx: &mut Context, values: impl ExactSizeIterator<Item = Value>) {
        assert!(self.is_dense());
        let mut length = self.len();
        let count = values.len();
        self.reserve(cx, length + count);
        let mut other = None;
        for value in values.take(count) {
            cx.heap.before_adding(self, self.len(), value);
            // SAFETY: there is room for this many.
            unsafe { self.elements.get().add(length).cast_mut().write(Cell::new(value)) };
            length += 1;
            other = if value.is_number() { other } else { Some(value) };
        }
        self.length.set(length as u32);
        other.into_iter().for_each(|value| self.will_hold(value));
    }

    /// Copies some of the dense elements over others.
    pub fn move_elements(self, cx: &mut Context, from: Range<usize>, to: usize) {
        let is_upward = to > from.start;
        let distance = to.abs_diff(from.start);
        let source = &self.elements()[from];
        let target = &self.elements()[to..][..source.len()];
        // Where the two overlap the array keeps what it has. At one end it loses some elements, and at the other has some twice.
        let changed = distance.min(source.len());
        let kept = source.len() - changed;
        let (lost, doubled) =
            if is_upward { (&target[kept..], &source[..changed]) } else { (&target[..changed], &source[kept..]) };
        lost.iter()
            .zip(doubled)
            .for_each(|(old, new)| cx.heap.before_replacing(self, self.len(), old.get(), new.get()));
        if is_upward {
            cx.heap.before_moving_up(self, distance);
        }
        // SAFETY: both ranges are in the array, whose elements may be written through a shared reference.
        unsafe { std::ptr::copy(source.as_ptr(), target.as_ptr().cast_mut(), source.len()) };
    }

    /// Removes the first element of a dense array that has one, in constant time.
    pub fn drop_first(self, cx: &mut Context) {
        cx.heap.before_dropping(self, self.len(), [self.elements()[0].get()]);
        if self.elements.get() == self.inline_elements() {
            self.elements().windows(2).for_each(|pair| pair[0].set(pair[1].get()));
        } else {
            self.elements.set(self.elements.get().wrapping_add(1));
            self.capacity.set(self.capacity.get() - 1);
        }
        self.length.set(self.length.get() - 1);
    }

    /// Drops the elements of a dense array from an index on.
    #[inline]
    pub fn truncate(self, cx: &mut Context, length: usize) {
        cx.heap.before_dropping(self, self.len(), self.elements().iter().skip(length).map(Cell::get));
        self.length.set(self.length.get().min(length as u32));
    }

    /// Drops all its elements. Where references are counted, they live until the next search for cycles.
    #[cfg(feature = "embedding")]
    pub fn abandon_elements(self) {
        self.length.set(0);
    }

    /// Changes the length, adding holes. A sparse array must have no elements past it.
    pub fn set_len(self, cx: &mut Context, length: usize) {
        if length > self.len() + MOST_HOLES {
            self.become_sparse(cx);
        }
        if self.is_dense() && length > self.len() {
            self.extend(cx, std::iter::repeat_n(Value::EMPTY, length - self.len()));
        }
        self.truncate(cx, length);
        self.length.set(length as u32);
    }

    /// Makes a plain array's kind say "all numbers" if that is so.
    ///
    /// `suspect` is the index of the element to look at first, and is set to that of one which is in the way.
    pub fn narrow(self, suspect: &mut u32) {
        let elements = self.elements();
        let still_suspect = elements.get(*suspect as usize).is_some_and(|element| !element.get().is_number());
        if self.object().kind() == kind::VALUE_ARRAY && !still_suspect {
            match elements.iter().rposition(|element| !element.get().is_number()) {
                Some(index) => *suspect = index as u32,
                None => self.header().set_kind(kind::NUMBER_ARRAY),
            }
        }
    }

    /// Defines a plain element, unless the array is sparse or would have to be.
    #[inline]
    pub fn store_densely(self, cx: &mut Context, index: usize, value: Value) -> bool {
        if !self.is_dense() || index > self.len() + WIDEST_GAP || index >= u32::MAX as usize {
            return false;
        }
        if index < self.len() {
            self.set_element(cx, index, value);
        } else {
            self.set_len(cx, index);
            self.push(cx, value);
        }
        true
    }

    /// Assigns an element, and says so, if no prototype could intercept that with a setter or a read-only element.
    #[inline]
    pub fn assign_quickly(self, cx: &mut Context, index: usize, value: Value) -> bool {
        let own = self.element(index).is_some() || (self.is_plain() && cx.protectors.no_elements);
        own && self.store_densely(cx, index, value)
    }

    pub(super) fn trace_elements(self, tracer: &mut Tracer) {
        // SAFETY: it is an address in the array's storage.
        self.inside_storage().into_iter().for_each(|inside| unsafe { tracer.leaf_around(inside) });
        if self.object().kind() != kind::NUMBER_ARRAY {
            tracer.trace_row(self.elements());
        }
    }
}
