//! Named properties and private fields, through inline caches and the shapes' method tables.
//!
//! [`PropertyCache`] says what a cache holds for each kind of access.

use inkwell::IntPredicate::ULE;
use tsir::internal::abi::bits::TAG_STRING;
use tsir::internal::abi::data::{MethodEntry, PropertyCache};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::shape::{KEY_OF_NUMBER, KEY_OF_SPECIAL};
use tsir::internal::abi::layout::{header, kind, shape};
use tsir::internal::prelude::*;
use tsir::internal::{Opcode, Symbol, Text, Way};

use super::OpLowering;
use crate::emitter::{Any, Emitter, Label, Path, Pointer, Word, field};
use crate::symbols;

/// The names of the methods that are most likely a string's.
const METHODS_OF_STRINGS: &str =
    "charAt charCodeAt codePointAt endsWith replace split startsWith substr substring toLowerCase toUpperCase trim";
const METHODS_OF_STRINGS_AND_ARRAYS: &str = "at concat includes indexOf lastIndexOf slice";

/// Those of a store of which nothing is known: it replaces a value, or adds the property.
const WAYS_TO_STORE: [Way; 2] = [Way::LatestSlot, Way::Answer];

/// One `PropertyCache`, and the ways of probing it. Each goes to a label if it misses.
#[derive(Clone, Copy)]
pub(super) struct InlineCache<'a, 'l> {
    emit: &'a Emitter<'l>,
    pub address: Pointer<'l>,
}

impl<'l> InlineCache<'_, 'l> {
    pub fn key(self) -> Word<'l> {
        self.emit.load(self.address, field!(PropertyCache, key))
    }

    /// The slot where a key was last found, if this object has it there with no `KEY_OF_` bits but the tolerated ones.
    pub fn slot(self, cell: Pointer<'l>, key: Word<'l>, tolerated: Word<'l>, miss: Label<'l>) -> Pointer<'l> {
        let emit = self.emit;
        let offset = emit.load_u32(self.address, field!(PropertyCache, offset));
        let at_offset = |base| emit.index(base, emit.llvm.i8_type(), offset);
        let found = emit.load_structure(at_offset(emit.pointer(emit.shape_field(cell, shape::KEYS))), 0);
        emit.require(emit.compare(ULE, emit.xor(found, key), tolerated), miss);
        at_offset(cell)
    }

    /// An own data property.
    pub fn load_own(self, object: Word<'l>, miss: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let any_data = emit.word(KEY_OF_NUMBER | KEY_OF_SPECIAL);
        emit.load(self.slot(emit.require_object(object, miss), self.key(), any_data, miss), 0)
    }

    /// What has been cached for the objects that have this one's signature.
    pub fn result(self, cell: Pointer<'l>, miss: Label<'l>) -> Word<'l> {
        self.result_for(self.emit.signature(cell), miss)
    }

    fn result_for(self, signature: Word<'l>, miss: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        emit.require(emit.equal(signature, emit.load(self.address, field!(PropertyCache, input))), miss);
        emit.load(self.address, field!(PropertyCache, result))
    }
}

/// The value in an entry of an object's method table, if one of that entry's fields is as wanted.
pub(super) fn table_method<'l>(
    emit: &Emitter<'l>,
    cell: Pointer<'l>,
    entry: i64,
    (field, wanted): (u32, Word<'l>),
    miss: Label<'l>,
) -> Word<'l> {
    let methods = emit.pointer(emit.shape_field(cell, shape::METHODS));
    let entry = emit.offset(methods, entry as u32 * size_of::<MethodEntry>() as u32);
    emit.require(emit.equal(emit.load_structure(entry, field), wanted), miss);
    emit.load_structure(entry, field!(MethodEntry, value))
}

impl<'a, 'l> OpLowering<'a, 'l> {
    pub(super) fn inline_cache(&self, name: &Text) -> InlineCache<'a, 'l> {
        InlineCache { emit: self.emit, address: self.tables.new_cache(name) }
    }

    pub(super) fn get_property(&self, name: &Text, object: Value) -> Word<'l> {
        let function = if name.is("length") { RuntimeFn::GetLength } else { RuntimeFn::GetProperty };
        self.load_property(name, object, |arguments| self.ask(function, arguments))
    }

    pub(super) fn load_cached(&self, name: &Text, ways: &[i64], object: Value) -> Word<'l> {
        if !ways.is_empty() {
            return self.load_by_ways(name, &Vec::from_iter(ways.iter().copied().map(Way::of)), object);
        }
        self.load_property(name, object, |arguments| {
            self.check_present(self.runtime.call(RuntimeFn::GetDataProperty, arguments))
        })
    }

    /// `miss` is given the object and the cache.
    fn load_property(&self, name: &Text, object: Value, miss: impl FnOnce(&[Any<'l>]) -> Word<'l>) -> Word<'l> {
        let emit = self.emit;
        let object = self.word(object);
        let cache = self.inline_cache(name);
        let own = |miss| cache.load_own(object, miss);
        let inherited = |miss| cache.result(emit.require_object(object, miss), miss);
        let as_number = |length| emit.bits_of(emit.integer_to_double(length));
        let of_array = |miss| {
            as_number(emit.array_length(emit.require_kinds(object, kind::NUMBER_ARRAY..=kind::OTHER_ARRAY, miss)))
        };
        let of_string = |miss| {
            emit.require(emit.has_tag(object, TAG_STRING), miss);
            as_number(emit.string_length(object))
        };
        let of_strings = |miss| {
            emit.only_if(emit.has_tag(object, TAG_STRING), miss);
            cache.result_for(emit.word(header::SIGNATURE_OF_STRINGS), miss)
        };
        let is_among = |names: &str| names.split(' ').any(|known| name.is(known));
        let is_called = self.callees.contains(&self.op.result(self.ir));
        let paths: &[Path] = match () {
            () if name.is("length") => &[&of_array, &of_string],
            () if !is_called && self.is_tested() => &[&own, &inherited],
            () if !is_called => &[&own],
            () if is_among(METHODS_OF_STRINGS) => &[&of_strings],
            () if is_among(METHODS_OF_STRINGS_AND_ARRAYS) => &[&of_strings, &inherited],
            () => &[&inherited, &own],
        };
        emit.first_of(paths, || miss(&[object.into(), cache.address.into()]))
    }

    /// Whether all that is asked of the op's result is if it is there, as of an option that most objects leave out.
    fn is_tested(&self) -> bool {
        use Opcode::*;
        let users = self.op.result(self.ir).users(self.ir);
        let mut users = users.iter().map(|user| user.opcode(self.ir)).filter(|&it| !matches!(it, Checkpoint | IfThrew));
        users.all(|it| matches!(it, Branch | Truthy | Not | IsNullish))
    }

    pub(super) fn check_method(&self, name: &Text, entry: i64, expected: &Symbol, object: Value) -> Word<'l> {
        let emit = self.emit;
        let expected = (field!(MethodEntry, info), emit.address(symbols::info(emit, expected)));
        let from_table = |miss| table_method(emit, self.require_object(object, miss), entry, expected, miss);
        emit.first_of(&[&from_table], || {
            let arguments = [self.word(object).into(), self.tables.string(name).into(), emit.u64(entry as u64)];
            self.runtime.call(RuntimeFn::RememberMethod, &arguments);
            from_table(self.exit())
        })
    }

    /// Any of the generic ops that store or define a named property.
    pub(super) fn set_property(&self, name: &Text, object: Value, value: Value) -> Word<'l> {
        self.store_by_ways(name, &WAYS_TO_STORE, [object, value], |cache| {
            self.ask(self.runtime_function(), &[self.values.get(object), self.values.get(value), cache.into()])
        })
    }

    pub(super) fn store_cached(&self, name: &Text, ways: &[i64], object: Value, value: Value) {
        let ways = Vec::from_iter(ways.iter().copied().map(Way::of));
        self.store_by_ways(name, if ways.is_empty() { &WAYS_TO_STORE } else { &ways }, [object, value], |cache| {
            let arguments = [self.values.get(object), self.values.get(value), cache.into()];
            self.guard(self.emit.is(self.runtime.call(RuntimeFn::SetDataProperty, &arguments), 1));
            self.emit.word(0)
        });
    }

    /// A private field. In a guard, one that is missing deoptimises.
    pub(super) fn load_private(&self, object: Value, name: Value) -> Word<'l> {
        let emit = self.emit;
        let object = self.word(object);
        let name = self.word(name);
        let cache = self.inline_cache(&Text::default());
        let own = |miss| emit.load(cache.slot(emit.require_object(object, miss), name, emit.word(0), miss), 0);
        let arguments = [object.into(), name.into(), cache.address.into()];
        emit.first_of(&[&own], || match self.op.exit(self.ir) {
            Some(_) => self.check_present(self.runtime.call(RuntimeFn::FindPrivate, &arguments)),
            None => self.ask(RuntimeFn::GetPrivate, &arguments),
        })
    }

    pub(super) fn store_private(&self, object: Value, name: Value, value: Value) -> Word<'l> {
        let emit = self.emit;
        let object = self.word(object);
        let name = self.word(name);
        let cache = self.inline_cache(&Text::default());
        let own = |miss| {
            let cell = emit.require_object(object, miss);
            self.store_into(cell, cache.slot(cell, name, emit.word(0), miss), value);
            emit.word(0)
        };
        emit.first_of(&[&own], || {
            let arguments = [object.into(), name.into(), self.values.get(value), cache.address.into()];
            if self.op.exit(self.ir).is_none() {
                return self.ask(RuntimeFn::SetPrivate, &arguments);
            }
            self.guard(emit.is(self.runtime.call(RuntimeFn::ReplacePrivate, &arguments), 1));
            emit.word(0)
        })
    }
}
