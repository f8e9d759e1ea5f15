//! Shapes. A *shared* one never changes, and is reached from a root by adding keys. A *dictionary* belongs to one
//! object and changes with it. A dictionary that caches have relied on is *renewed* when it changes: its object gets another
//! shape, which no cache knows.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::table::PropertyTable;
use super::{Array, Flags, Object};
use crate::abi::data::{KeySet, Layout, MethodEntry};
use crate::abi::layout::shape::{self, KEY_OF_NUMBER, KEY_OF_SPECIAL, KEYED_BYTES, LAYOUT_POSITIONS, METHOD_SLOTS};
use crate::gc::{Gc, Header, Tracer};
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::private_kind;
use crate::vm::value::Value;

/// An object that would pass either limit becomes a dictionary, so that objects used as maps do not pile up shapes.
const MOST_SHARED_KEYS: u32 = 128;
const MOST_TRANSITIONS: usize = 512;
/// A dictionary that has been renewed so often is a map, and not worth caching.
const MOST_RENEWALS: u8 = 16;

type MethodTable = [Cell<MethodEntry>; METHOD_SLOTS as usize];

const NO_METHOD: MethodEntry = MethodEntry { key: 0, value: 0, info: std::ptr::null() };
static NO_METHODS: [[u64; 3]; METHOD_SLOTS as usize] = [[0; 3]; METHOD_SLOTS as usize];

type KeyTable = [Cell<u64>; KEYED_BYTES as usize / 8];

static NO_KEYS: [u64; KEYED_BYTES as usize / 8] = [0; _];

pub type Shape = Gc<ShapeCell>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Shared,
    /// Shared by the functions whose `length`, `name` and `prototype` have not been made yet.
    UnfinishedFunction,
    Dictionary,
    /// A dictionary that the caches for other objects rely on, and that so reports its changes.
    Prototype,
    /// The same, for an object that the runtime made.
    Builtin,
}

/// How little of an object can still be changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Integrity {
    NotExtensible,
    Sealed,
    Frozen,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Transition {
    Add(Key, Flags),
    Restrict(Integrity),
    /// In a prototype's own shape: to the empty shape of its instances.
    Root {
        capacity: u32,
        unfinished: bool,
    },
}

#[repr(C)]
pub struct ShapeCell {
    header: Header,
    /// Each is 0, the address of a layout or the stamp of a set of keys.
    layouts: [Cell<u64>; LAYOUT_POSITIONS as usize],
    methods: Cell<*const MethodTable>,
    prototype: Cell<Value>,
    keys: Cell<*const KeyTable>,
    /// How many inline slots its objects have.
    pub capacity: u32,
    /// How many of the table's entries are its own. The rest are those of shapes that extend it.
    count: Cell<u32>,
    pub(super) mode: Cell<Mode>,
    pub(super) extensible: Cell<bool>,
    /// Whether a key of its table may be an array index.
    pub(super) has_indexes: Cell<bool>,
    /// Whether it is shared, and has only what assignment makes: plain data under strings, and elements.
    pub(super) is_simple: bool,
    /// In a prototype's own shape: the most properties that an object which inherits from it has had. New instances get
    /// that many inline slots.
    pub most_in_heir: Cell<u8>,
    parent: Option<Shape>,
    /// In a prototype's own shape: the root that was last asked for.
    last_root: Cell<Option<Shape>>,
    /// The layout that its objects were last given, and the shape that this led to.
    pub(super) last_growth: Cell<Option<(*const Layout, Shape)>>,
    table: Rc<RefCell<PropertyTable>>,
    transitions: RefCell<FxHashMap<Transition, Shape>>,
    own_methods: OnceCell<Box<MethodTable>>,
    own_keys: OnceCell<Box<KeyTable>>,
    /// The slot that holds the array of its objects' elements.
    pub(super) elements_slot: Cell<Option<u32>>,
    /// In a dictionary: whether a cache may rely on its keys staying as they are.
    pub(super) is_cached: Cell<bool>,
    renewals: u8,
    /// In a prototype's own shape: whether plain typed arrays inherit their `length` through it.
    pub(super) passes_on_typed_length: Cell<bool>,
    /// In a prototype's own shape: the root that constructors give their instances.
    pub instance_root: Cell<Option<Shape>>,
    /// In a shared shape: its enumerable strings, once something has listed them.
    enumerable_keys: Cell<Option<Array>>,
    /// In a shared shape: one for each slot, once JSON has been written or read for it.
    pub quoted_keys: OnceCell<Box<[QuotedKey]>>,
}

/// A key in quotes, and the colon after it.
pub struct QuotedKey {
    pub text: [u8; Self::ROOM],
    /// It is 0 if the key does not fit, or needs escapes.
    pub length: u8,
    /// The low bits of the key's hash.
    pub hash: u8,
}

impl QuotedKey {
    pub const ROOM: usize = 32;
}

const _: () = {
    assert!(std::mem::offset_of!(ShapeCell, layouts) == shape::LAYOUTS as usize);
    assert!(std::mem::offset_of!(ShapeCell, methods) == shape::METHODS as usize);
    assert!(std::mem::offset_of!(ShapeCell, prototype) == shape::PROTOTYPE as usize);
    assert!(std::mem::offset_of!(ShapeCell, keys) == shape::KEYS as usize);
    // The pretty-printer for gdb reads these too.
    assert!(std::mem::offset_of!(ShapeCell, capacity) == 96 && std::mem::offset_of!(ShapeCell, count) == 100);
    assert!(std::mem::offset_of!(ShapeCell, table) == 144);
};

impl ShapeCell {
    fn new(prototype: Value, capacity: u32, mode: Mode, table: Rc<RefCell<PropertyTable>>) -> Self {
        let count = table.borrow().entries().len() as u32;
        Self {
            header: Header::new(private_kind::SHAPE, 0),
            layouts: Default::default(),
            methods: Cell::new((&raw const NO_METHODS).cast()),
            prototype: Cell::new(prototype),
            keys: Cell::new((&raw const NO_KEYS).cast()),
            capacity,
            count: Cell::new(count),
            mode: Cell::new(mode),
            extensible: Cell::new(true),
            has_indexes: Cell::new(false),
            is_simple: mode == Mode::Shared && count == 0,
            most_in_heir: Cell::new(0),
            parent: None,
            last_root: Cell::new(None),
            last_growth: Cell::new(None),
            table,
            transitions: RefCell::default(),
            own_methods: OnceCell::new(),
            own_keys: OnceCell::new(),
            elements_slot: Cell::new(None),
            is_cached: Cell::new(false),
            renewals: 0,
            passes_on_typed_length: Cell::new(false),
            instance_root: Cell::new(None),
            enumerable_keys: Cell::new(None),
            quoted_keys: OnceCell::new(),
        }
    }

    /// One for the objects of another shape to move to.
    fn after(earlier: &Self, mode: Mode, table: Rc<RefCell<PropertyTable>>) -> Self {
        Self {
            extensible: earlier.extensible.clone(),
            has_indexes: earlier.has_indexes.clone(),
            elements_slot: earlier.elements_slot.clone(),
            ..Self::new(earlier.prototype.get(), earlier.capacity, mode, table)
        }
    }
}

impl Shape {
    /// A shape that nothing leads to. `prototype` is an object that is ready to be one, `null`, or for a proxy `EMPTY`.
    pub fn detached(cx: &mut Context, prototype: Value) -> Self {
        cx.allocate(ShapeCell::new(prototype, 0, Mode::Shared, Rc::default()), 0)
    }

    /// # Safety
    /// The bits must be the header of an object whose shape is alive.
    #[inline]
    pub unsafe fn from_header_bits(bits: u64) -> Self {
        // SAFETY: the caller vouches for it.
        unsafe { Self::from_address((bits >> crate::abi::layout::header::SHAPE_SHIFT) as usize) }
    }

    /// The shape of new objects with a prototype.
    #[inline]
    pub fn root(cx: &mut Context, prototype: Option<Object>, capacity: u32) -> Self {
        let last = prototype.and_then(|prototype| prototype.shape().last_root.get());
        last.filter(|last| last.capacity == capacity).unwrap_or_else(|| {
            let root = Self::root_of_mode(cx, prototype, capacity, Mode::Shared);
            prototype.into_iter().for_each(|prototype| prototype.shape().last_root.set(Some(root)));
            root
        })
    }

    pub(super) fn root_of_mode(cx: &mut Context, prototype: Option<Object>, capacity: u32, mode: Mode) -> Self {
        let owner = match prototype {
            Some(prototype) => prototype.become_prototype(cx),
            None => cx.realm.roots_without_prototype(),
        };
        let transition = Transition::Root { capacity, unfinished: mode == Mode::UnfinishedFunction };
        owner.follow(transition).unwrap_or_else(|| {
            let prototype = prototype.map_or(Value::NULL, Value::from);
            owner.lead_to(cx, transition, ShapeCell::new(prototype, capacity, mode, Rc::default()))
        })
    }

    fn follow(self, transition: Transition) -> Option<Self> {
        self.transitions.borrow().get(&transition).copied()
    }

    fn lead_to(self, cx: &mut Context, transition: Transition, contents: ShapeCell) -> Self {
        let shape = cx.allocate(contents, 0);
        self.transitions.borrow_mut().insert(transition, shape);
        cx.heap.barrier(self);
        shape
    }

    /// The shared shape with one more key, unless its objects should be dictionaries.
    pub(super) fn extended(self, cx: &mut Context, key: Key, flags: Flags) -> Option<Self> {
        if self.is_dictionary() || key.as_index().is_some() || self.count.get() >= MOST_SHARED_KEYS {
            return None;
        }
        let transition = Transition::Add(key, flags);
        self.follow(transition).or_else(|| {
            let has_room = self.transitions.borrow().len() < MOST_TRANSITIONS;
            has_room.then(|| {
                let is_longest = self.table.borrow().entries().len() == self.len();
                let table = if is_longest { self.table.clone() } else { self.copy_of_table() };
                table.borrow_mut().push(key, flags);
                let contents = ShapeCell::after(&self, Mode::Shared, table);
                let is_elements = key == cx.elements_key;
                if is_elements {
                    contents.elements_slot.set(Some(self.count.get()));
                }
                let is_data = flags.with(Flags::NUMBER, false) == Flags::DATA && key.as_symbol().is_none();
                let is_simple = self.is_simple && (is_data || is_elements);
                self.prototype().into_iter().for_each(|prototype| prototype.shape().note_heir(self.len() as u8 + 1));
                let layouts = self.layouts.clone();
                self.lead_to(cx, transition, ShapeCell { layouts, parent: Some(self), is_simple, ..contents })
            })
        })
    }

    fn note_heir(self, properties: u8) {
        if properties > self.most_in_heir.get() {
            self.most_in_heir.set(properties);
            self.instance_root.set(None);
        }
    }

    /// The shared shape without the last key, if that is the one that was added last.
    pub(super) fn before_adding(self, key: Key) -> Option<Self> {
        self.parent.filter(|parent| parent.len() + 1 == self.len() && self.entry(parent.len()).0 == key)
    }

    /// For a shared shape, the one whose objects are not extensible and whose properties have this integrity.
    pub(super) fn restricted(self, cx: &mut Context, integrity: Integrity) -> Self {
        let transition = Transition::Restrict(integrity);
        self.follow(transition).unwrap_or_else(|| {
            let restrict = |&(key, flags): &(Key, Flags)| match integrity {
                _ if key.is_private() => (key, flags),
                Integrity::NotExtensible => (key, flags),
                Integrity::Sealed => (key, flags.with(Flags::CONFIGURABLE, false)),
                Integrity::Frozen => (key, flags.with(Flags::CONFIGURABLE | Flags::WRITABLE, false)),
            };
            let table = Rc::new(RefCell::new(self.entries().iter().map(restrict).collect()));
            let contents = ShapeCell::after(&self, Mode::Shared, table);
            let extensible = Cell::new(false);
            self.lead_to(cx, transition, ShapeCell { extensible, is_simple: false, parent: Some(self), ..contents })
        })
    }

    /// The shared shape with the same keys and other flags.
    pub(super) fn reflagged(self, cx: &mut Context, flags: impl Fn(usize, Flags) -> Flags) -> Option<Self> {
        let is_plain = !self.is_dictionary() && self.extensible.get();
        let root = std::iter::successors(Some(self), |shape| shape.parent).last().filter(|_| is_plain)?;
        (0..self.len()).try_fold(root, |shape, slot| {
            let (key, old) = self.entry(slot);
            shape.extended(cx, key, flags(slot, old))
        })
    }

    fn copy_of_table(self) -> Rc<RefCell<PropertyTable>> {
        Rc::new(RefCell::new(self.entries().iter().copied().collect()))
    }

    /// A dictionary with the same properties, and no claims.
    pub(super) fn to_dictionary(self, cx: &mut Context) -> Self {
        let table = self.entries().iter().map(|&(key, flags)| (key, flags.with(Flags::NUMBER, false))).collect();
        let dictionary = cx.allocate(ShapeCell::after(&self, Mode::Dictionary, Rc::new(RefCell::new(table))), 0);
        self.keep_alive();
        dictionary
    }

    /// A dictionary that takes this one's properties over.
    pub(super) fn renewed(self, cx: &mut Context) -> Self {
        let contents = ShapeCell::after(&self, Mode::Dictionary, self.table.clone());
        let renewed = cx.allocate(ShapeCell { renewals: self.renewals + 1, ..contents }, 0);
        self.count.set(0);
        renewed
    }

    #[inline]
    pub fn is_dictionary(self) -> bool {
        self.mode.get() >= Mode::Dictionary
    }

    #[inline]
    pub fn is_prototype(self) -> bool {
        self.mode.get() >= Mode::Prototype
    }

    pub(super) fn is_builtin(self) -> bool {
        self.mode.get() == Mode::Builtin
    }

    /// Lets caches rely on the keys of the shape's objects, unless those change too often, and says whether they may.
    #[inline]
    pub(super) fn pin(self) -> bool {
        if self.mode.get() != Mode::Dictionary {
            return true;
        }
        self.is_cached.set(self.renewals < MOST_RENEWALS);
        self.is_cached.get()
    }

    /// Notes that a lookup has looked at the shape, so that a cache may come to rely on it if it is a prototype's.
    #[inline]
    pub(super) fn note_search(self) {
        if self.is_prototype() {
            self.is_cached.set(true);
        }
    }

    #[inline]
    pub fn prototype(self) -> Option<Object> {
        self.prototype.get().as_object()
    }

    /// The prototype or `null`, or in a proxy's shape `EMPTY`.
    #[inline]
    pub fn prototype_value(self) -> Value {
        self.prototype.get()
    }

    /// How many slots are in use.
    #[inline]
    pub fn len(self) -> usize {
        self.count.get() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub(super) fn entries<'a>(self) -> Ref<'a, [(Key, Flags)]> {
        Ref::map(self.cell().table.borrow(), |table| &table.entries()[..self.len()])
    }

    #[inline]
    pub fn entry(self, slot: usize) -> (Key, Flags) {
        self.table.borrow().entries()[slot]
    }

    /// Whether all its properties are plain data with no symbol for a key, and are in inline slots.
    #[inline]
    pub fn is_all_inline_data(self) -> bool {
        self.is_simple && self.len() <= self.capacity as usize
    }

    pub fn may_have_enumerable(self) -> bool {
        self.table.borrow().may_have_enumerable
    }

    /// The enumerable strings of a shared shape, in an array that nothing may change.
    #[inline]
    pub(super) fn enumerable_keys(self, cx: &mut Context) -> Array {
        self.enumerable_keys.get().unwrap_or_else(|| {
            let keys = Array::with_capacity(cx, self.len());
            let is_listed = |(key, flags): &(Key, Flags)| flags.has(Flags::ENUMERABLE) && key.as_symbol().is_none();
            (0..self.len()).map(|slot| self.entry(slot)).filter(is_listed).for_each(|it| keys.push(cx, it.0.value()));
            self.enumerable_keys.set(Some(keys));
            cx.heap.barrier(self);
            keys
        })
    }

    /// The slot and flags of a key.
    #[inline]
    pub fn find(self, key: Key) -> Option<(usize, Flags)> {
        let table = self.table.borrow();
        let slot = table.slot_of(key).filter(|&slot| slot < self.len())?;
        Some((slot, table.entries()[slot].1))
    }

    /// Changes a dictionary's properties. A new key needs the barrier.
    pub(super) fn edit<R>(self, edit: impl FnOnce(&mut PropertyTable) -> R) -> R {
        debug_assert!(self.is_dictionary());
        let mut table = self.table.borrow_mut();
        let result = edit(&mut table);
        self.count.set(table.entries().len() as u32);
        result
    }

    pub(super) fn set_dictionary_prototype(self, cx: &mut Context, prototype: Option<Object>) {
        self.prototype.set(prototype.map_or(Value::NULL, Value::from));
        cx.heap.barrier(self);
    }

    pub(super) fn list(self, layout: &Layout) {
        self.layouts[layout.position as usize].set(std::ptr::from_ref(layout).addr() as u64);
    }

    pub(super) fn list_keys(self, keys: &KeySet) {
        self.layouts[KeySet::position_of(keys.stamp) as usize].set(keys.stamp);
    }

    /// Compares a key with that of the inline slot at an offset. If they are the same, the result is just that slot's
    /// `KEY_OF_` bits, and otherwise it is larger.
    #[inline]
    pub(super) fn compare_key(self, offset: u32, key: Key) -> u64 {
        // SAFETY: the pointer is to the static table or to the shape's own.
        let keys = unsafe { &*self.keys.get() };
        keys[offset as usize / 8 % keys.len()].get() ^ key.value().bits()
    }

    /// Notes the key of the inline slot at an offset, and says whether the table reaches that far.
    pub(super) fn note_key(self, offset: u32, key: Key, flags: Flags) -> bool {
        let keys = self.own_keys.get_or_init(|| Box::new([const { Cell::new(0) }; _]));
        let is_usual = (flags.with(Flags::NUMBER, false) == Flags::DATA || key.is_private()) && !self.is_dictionary();
        let bits = if flags.has(Flags::NUMBER) { KEY_OF_NUMBER } else { 0 } | if is_usual { 0 } else { KEY_OF_SPECIAL };
        self.keys.set(&raw const **keys);
        keys.get(offset as usize / 8).map(|entry| entry.set(key.value().bits() | bits)).is_some()
    }

    pub(super) fn forget_keys(self) {
        self.own_keys.get().into_iter().flat_map(|keys| keys.iter()).for_each(|key| key.set(0));
    }

    /// Fills an entry of the method table, and says whether the table was empty.
    pub(super) fn set_method(self, slot: usize, entry: MethodEntry) -> bool {
        let methods = self.own_methods.get_or_init(|| Box::new([const { Cell::new(NO_METHOD) }; _]));
        let was_empty = methods.iter().all(|method| method.get().value == 0);
        methods[slot].set(entry);
        self.methods.set(&raw const **methods);
        was_empty
    }

    pub(super) fn clear_methods(self) {
        self.own_methods.get().into_iter().flat_map(|methods| methods.iter()).for_each(|entry| entry.set(NO_METHOD));
    }

    /// The method table is not traced: it holds only what the prototypes do.
    pub fn trace_parts(self, tracer: &mut Tracer) {
        tracer.trace(&(self.prototype.get(), self.parent, self.enumerable_keys.get()));
        self.transitions.borrow().values().for_each(|shape| tracer.trace(shape));
        let inherited = self.parent.map_or(0, Self::len);
        tracer.row(&self.entries()[inherited..]).iter().for_each(|(key, _)| tracer.slot(key.value()));
        tracer.outside += size_of_val(&self.entries()[inherited..]);
    }
}
