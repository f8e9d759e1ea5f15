//! A unit's own tables: its strings, inline caches, allocation sites and watched built-ins.

use std::cell::{OnceCell, RefCell};

use indexmap::IndexSet;
use inkwell::module::Linkage;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tsir::internal::abi::bits::{EMPTY, UNDEFINED};
use tsir::internal::abi::data::{PropertyCache, Site, WatchedBuiltin};
use tsir::internal::{KeySet, KeySetMember, ObjectSite, Text};

use crate::emitter::{Any, Emitter, Pointer, Word};
use crate::symbols;

const STRINGS: &str = "values";
const BUILTINS: &str = "builtins";
const CACHES: &str = "caches";
const SITES: &str = "sites";

/// The tables grow while the unit's functions are lowered. Until [`Self::define`], code refers to their declarations.
pub(crate) struct Tables<'a, 'l> {
    emit: &'a Emitter<'l>,
    strings: RefCell<IndexSet<Text, FxBuildHasher>>,
    builtins: RefCell<IndexSet<(Text, Text), FxBuildHasher>>,
    caches: RefCell<Vec<Any<'l>>>,
    sites: RefCell<Vec<Any<'l>>>,
    key_sets: RefCell<FxHashMap<u64, Pointer<'l>>>,
    undefined: OnceCell<Pointer<'l>>,
}

impl<'a, 'l> Tables<'a, 'l> {
    pub fn new(emit: &'a Emitter<'l>) -> Self {
        Self {
            emit,
            strings: RefCell::default(),
            builtins: RefCell::default(),
            caches: RefCell::default(),
            sites: RefCell::default(),
            key_sets: RefCell::default(),
            undefined: OnceCell::new(),
        }
    }

    fn item<T>(&self, table: &str, index: usize) -> Pointer<'l> {
        let offset = self.emit.word((index * size_of::<T>()) as u64);
        // SAFETY: this only builds a constant, with the one index that any type allows.
        unsafe { self.emit.data_named(table).const_gep(self.emit.llvm.i8_type(), &[offset]) }
    }

    /// The address of an `undefined`.
    pub fn undefined(&self) -> Pointer<'l> {
        *self.undefined.get_or_init(|| self.emit.constant(self.emit.u64(UNDEFINED)))
    }

    /// A string's position among the unit's.
    pub fn string_number(&self, text: &Text) -> usize {
        self.strings.borrow_mut().insert_full(text.clone()).0
    }

    /// Where the runtime puts the string at a position, once it has interned it.
    pub fn string_at(&self, number: usize) -> Pointer<'l> {
        self.item::<u64>(STRINGS, number)
    }

    /// Loads a string literal.
    pub fn string(&self, text: &Text) -> Word<'l> {
        self.emit.load(self.string_at(self.string_number(text)), 0)
    }

    /// The `WatchedBuiltin` for a property of a built-in.
    pub fn builtin(&self, holder: &Text, name: &Text) -> Pointer<'l> {
        let number = self.builtins.borrow_mut().insert_full((holder.clone(), name.clone())).0;
        self.item::<WatchedBuiltin>(BUILTINS, number)
    }

    /// A new, empty `PropertyCache` for a name.
    pub fn new_cache(&self, name: &Text) -> Pointer<'l> {
        let words = [self.string_number(name) as u64, 0, 0, 0];
        let mut caches = self.caches.borrow_mut();
        caches.push(self.emit.record(&words.map(|word| self.emit.u64(word))));
        self.item::<PropertyCache>(CACHES, caches.len() - 1)
    }

    /// The address of the `KeySet` that has a stamp.
    pub fn key_set(&self, stamp: u64, keys: &KeySet) -> Pointer<'l> {
        let emit = self.emit;
        let member = |KeySetMember { slot, key, access }: &KeySetMember| {
            emit.record(&[self.string_at(self.string_number(key)).into(), emit.u32(*slot), emit.u32(*access as u32)])
        };
        let members = || emit.slice(&Vec::from_iter(keys.members.iter().map(member)));
        *self
            .key_sets
            .borrow_mut()
            .entry(stamp)
            .or_insert_with(|| emit.constant(emit.record(&[emit.u64(stamp), members()])))
    }

    /// Adds a `Site` for objects, and returns its position.
    pub fn add_object_site(&self, site: &ObjectSite) -> usize {
        self.add_site(symbols::layout(self.emit, &site.layout).into(), site.capacity, site.count, site.assigned as u64)
    }

    /// A new `Site` that makes closures.
    pub fn new_closure_site(&self) -> Pointer<'l> {
        self.site_at(self.add_site(self.emit.u64(0), 0, 0, 0))
    }

    pub fn site_at(&self, number: usize) -> Pointer<'l> {
        self.item::<Site>(SITES, number)
    }

    fn add_site(&self, layout: Any<'l>, capacity: u32, count: u32, assigned: u64) -> usize {
        let emit = self.emit;
        let unset = emit.u64(0);
        let mut sites = self.sites.borrow_mut();
        sites.push(emit.record(&[unset, unset, layout, emit.u32(capacity), emit.u32(count), emit.u64(assigned)]));
        sites.len() - 1
    }

    /// Defines the tables, and under a name the `Unit` that lists them with its `CallTable`. After this none may grow.
    pub fn define(&self, name: &str, calls: Any<'l>) {
        let emit = self.emit;
        let writable = |name: &str, items: &[Any<'l>]| {
            let start = emit.define_data(name, emit.record(items), Linkage::Private, false);
            emit.record(&[start.as_pointer_value().into(), emit.u64(items.len() as u64)])
        };
        let builtin =
            |(holder, name): &(Text, Text)| emit.record(&[emit.text(holder), emit.text(name), emit.u64(EMPTY)]);
        let strings = Vec::from_iter(self.strings.borrow().iter().map(|text| emit.text(text)));
        let builtins = Vec::from_iter(self.builtins.borrow().iter().map(builtin));
        let contents = emit.record(&[
            writable(STRINGS, &vec![emit.u64(0); strings.len()]),
            emit.slice(&strings),
            writable(BUILTINS, &builtins),
            writable(CACHES, &self.caches.borrow()),
            writable(SITES, &self.sites.borrow()),
            calls,
        ]);
        emit.define_data(name, contents, Linkage::External, true);
    }
}
