//! The assumptions that compiled code makes about prototypes and built-ins, and how each is invalidated when it stops
//! being true.

use std::cell::Cell;

use super::{Object, Shape};
use crate::abi::data::PropertyCache;
use crate::gc::{Trace, Tracer};
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::value::Value;

/// A word of a unit's data in which compiled code keeps an assumption. The runtime resets it when that stops being true.
type Watchpoint = &'static Cell<u64>;

#[derive(Default)]
pub struct Watches {
    /// The shapes whose method tables are not empty.
    pub(super) method_tables: Vec<Shape>,
    /// The caches that have an input.
    caches: Vec<&'static PropertyCache>,
    /// Words that are set to 0 when any prototype changes.
    on_any_change: Vec<Watchpoint>,
    /// Words that are set to `EMPTY` when a key of a built-in object, or of one that it inherits from, changes.
    on_builtin_change: Vec<(Object, Key, Watchpoint)>,
}

// SAFETY: the words that are only reset hold nothing that is read through these lists.
unsafe impl Trace for Watches {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.trace(&(&self.method_tables, &self.caches));
        self.on_builtin_change.iter().for_each(|&(holder, key, _)| tracer.trace(&(holder, key)));
    }
}

/// Facts about the built-ins that hold until the program changes one of them, and never again afterwards. Fast paths test
/// these in place of looking properties up. [`abi::layout::context`](crate::abi::layout::context) defines the first four.
#[repr(C)]
pub struct Protectors {
    pub no_elements: bool,
    pub array_iteration: bool,
    pub species: bool,
    pub typed_arrays: bool,
    /// `RegExp.prototype` is as the runtime made it.
    pub regexp: bool,
}

impl Protectors {
    pub const INTACT: Self =
        Self { no_elements: true, array_iteration: true, species: true, typed_arrays: true, regexp: true };
}

impl Watches {
    /// Puts `bits` in a cache's word until a prototype changes.
    pub fn set_until_change(&mut self, word: Watchpoint, bits: u64) {
        if word.replace(bits) == 0 {
            self.on_any_change.push(word);
        }
    }

    /// Keeps a result in a cache until a prototype changes.
    #[inline]
    pub fn fill_cache(&mut self, cache: &'static PropertyCache, input: u64, result: u64) {
        cache.result.set(result);
        if cache.input.replace(input) == 0 {
            self.caches.push(cache);
        }
    }
}

impl Context {
    /// Keeps a built-in's property in a word for as long as it stays as it is.
    pub fn watch_builtin(&mut self, holder: Object, key: Key, word: Watchpoint) {
        word.set(holder.rely_on(self, key).map_or(Value::EMPTY, |(value, _)| value).bits());
        self.watches.on_builtin_change.push((holder, key, word));
    }

    pub(super) fn prototypes_changed(&mut self) {
        self.lookups.forget_all();
        self.watches.method_tables.drain(..).for_each(Shape::clear_methods);
        self.watches.caches.drain(..).for_each(|cache| cache.input.set(0));
        self.watches.on_any_change.drain(..).for_each(|word| word.set(0));
    }

    pub(super) fn builtin_changed(&mut self, object: Object, key: Option<Key>) {
        let changed = |name: Key| key.is_none_or(|key| key == name);
        self.watches.on_builtin_change.retain(|&(holder, name, word)| {
            let mut chain = std::iter::successors(Some(holder), |link| link.shape().prototype());
            let broken = changed(name) && chain.any(|link| link == object);
            if broken {
                word.set(Value::EMPTY.bits());
            }
            !broken
        });
        // No protector is about these objects, or about one that inherits from them.
        let is_singleton = |builtin| self.realm.prototype_if_made(builtin) == Some(object);
        if object == self.realm.global()
            || [Builtin::Process, Builtin::Console, Builtin::Performance].into_iter().any(is_singleton)
        {
            return;
        }
        self.protectors.regexp &= self.realm.prototype_if_made(Builtin::RegExp) != Some(object);
        let spells_integer = |key: Key| match key.value().as_string() {
            Some(name) => name.flat_units().get(0).is_some_and(|first| b"-0123456789".map(u16::from).contains(&first)),
            None => key.as_index().is_some(),
        };
        self.protectors.no_elements &= !key.is_none_or(spells_integer);
        self.protectors.array_iteration &=
            ![self.symbols.iterator, self.names.next, self.names.r#return].into_iter().any(changed);
        self.protectors.typed_arrays &= !changed(self.names.length);
        self.protectors.species &= !(changed(self.symbols.species) || changed(self.names.constructor));
    }
}
