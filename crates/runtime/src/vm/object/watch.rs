//! The assumptions that compiled code makes about prototypes and built-ins, and how each is invalidated when it stops
//! being true.

use std::cell::Cell;

use super::{Found, Object, Shape};
use crate::abi::data::PropertyCache;
use crate::gc::{Trace, Tracer};
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::setbacks::CLEARED;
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
    /// `RegExp.prototype` has the properties that the runtime gave it.
    pub regexp: bool,
    /// A plain `Map` or `Set` has the built-in `@@iterator`, whose result has the built-in `next`.
    pub collection_iteration: bool,
}

impl Protectors {
    pub const INTACT: Self = Self {
        no_elements: true,
        array_iteration: true,
        species: true,
        typed_arrays: true,
        regexp: true,
        collection_iteration: true,
    };
}

/// What has happened to an object.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Added(Key),
    /// The property has been deleted, has other attributes, or has another value where caches rely on that.
    Altered(Key),
    /// Only the property's value is new.
    Assigned(Key),
    Prototype,
}

impl Change {
    /// Whether reading a key may now give something else.
    fn affects(self, key: Key) -> bool {
        self.key().is_none_or(|changed| changed == key)
    }

    fn key(self) -> Option<Key> {
        match self {
            Self::Added(key) | Self::Altered(key) | Self::Assigned(key) => Some(key),
            Self::Prototype => None,
        }
    }
}

impl Watches {
    /// Puts `bits` in a cache's word until a prototype changes.
    pub fn set_until_change(&mut self, word: Watchpoint, bits: u64) {
        if word.replace(bits) == 0 {
            self.on_any_change.push(word);
        }
    }

    /// Ceases to list the caches that their owner has emptied, as it must before it frees them.
    pub fn forget_empty_caches(&mut self) {
        self.caches.retain(|cache| cache.input.get() != 0);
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

impl Object {
    /// Invalidates all that depends on the object being as it was.
    pub(super) fn report_change(self, cx: &mut Context, change: Change) {
        let shape = self.shape();
        if !matches!(change, Change::Assigned(_)) && shape.is_cached.get() {
            if shape.is_prototype() {
                shape.is_cached.set(false);
                cx.prototypes_changed();
            } else {
                let renewed = shape.renewed(cx);
                self.set_shape(cx, renewed);
            }
        }
        if shape.passes_on_typed_length.get() && change.affects(cx.names.length) {
            cx.clear_protector("typed arrays have their first `length`", |it| &mut it.typed_arrays);
        }
        if shape.is_builtin() {
            cx.builtin_changed(self, change);
        }
    }

    /// Whether the heirs of a prototype inherit the `length` of typed arrays. If so, that is watched from now on.
    #[inline]
    pub fn passes_on_typed_length(self, cx: &mut Context) -> bool {
        self.shape().passes_on_typed_length.get() || self.watch_typed_length(cx)
    }

    fn watch_typed_length(self, cx: &mut Context) -> bool {
        let owner = cx.prototype(Builtin::TypedArray);
        self.become_prototype(cx);
        let inherits =
            matches!(self.lookup(cx, cx.names.length), Some(Found::Inherited { holder, .. }) if holder == owner);
        if inherits {
            let chain = std::iter::successors(Some(self), |link| link.shape().prototype());
            chain.take_while(|&link| link != owner).for_each(|link| link.shape().passes_on_typed_length.set(true));
        }
        inherits
    }
}

impl Context {
    /// Keeps a built-in's property in a word for as long as it stays as it is. `value` is what [`Object::rely_on`] has given.
    pub fn watch_builtin(&mut self, holder: Object, key: Key, word: Watchpoint, value: Value) {
        word.set(value.bits());
        self.watches.on_builtin_change.push((holder, key, word));
    }

    pub(super) fn prototypes_changed(&mut self) {
        self.note_setback("a change of a prototype emptied the caches");
        self.lookups.forget_all();
        self.watches.method_tables.drain(..).for_each(Shape::clear_methods);
        self.watches.caches.drain(..).for_each(PropertyCache::clear);
        self.watches.on_any_change.drain(..).for_each(|word| word.set(0));
    }

    /// `fact` is what the protector stands for.
    pub fn clear_protector(&mut self, fact: &str, protector: fn(&mut Protectors) -> &mut bool) {
        if std::mem::take(protector(&mut self.protectors)) {
            self.note_setback(&format!("{CLEARED} {fact}"));
        }
    }

    fn builtin_changed(&mut self, object: Object, change: Change) {
        self.watches.on_builtin_change.retain(|&(holder, name, word)| {
            let mut chain = std::iter::successors(Some(holder), |link| link.shape().prototype());
            let broken = change.affects(name) && chain.any(|link| link == object);
            if broken {
                word.set(Value::EMPTY.bits());
            }
            !broken
        });
        let Some((builtin, is_prototype)) = self.realm.role_of(object) else { return };
        let spells_integer = |key: Key| match key.value().as_string() {
            Some(name) => name.flat_units().get(0).is_some_and(|first| b"-0123456789".map(u16::from).contains(&first)),
            None => key.as_index().is_some(),
        };
        let (breaks_elements, breaks_iteration) = match builtin {
            _ if !is_prototype => (false, false),
            Builtin::Object => (change.key().is_none_or(spells_integer), change.affects(self.names.r#return)),
            Builtin::Array => (change.key().is_none_or(spells_integer), change.affects(self.symbols.iterator)),
            Builtin::String => (change.key().is_none_or(spells_integer), false),
            Builtin::Iterator => (false, change.affects(self.names.r#return)),
            Builtin::ArrayIterator => (false, change.affects(self.names.r#return) || change.affects(self.names.next)),
            _ => (false, false),
        };
        if breaks_elements {
            self.clear_protector("no built-in prototype has elements", |it| &mut it.no_elements);
        }
        if breaks_iteration {
            self.clear_protector("arrays iterate as usual", |it| &mut it.array_iteration);
        }
        let iteration_key = match builtin {
            Builtin::Map | Builtin::Set => Some(self.symbols.iterator),
            Builtin::MapIterator | Builtin::SetIterator => Some(self.names.next),
            _ => None,
        };
        if is_prototype && iteration_key.is_some_and(|key| change.affects(key)) {
            self.clear_protector("maps and sets iterate as usual", |it| &mut it.collection_iteration);
        }
        let species_key = if is_prototype { self.names.constructor } else { self.symbols.species };
        if builtin.has_species() && change.affects(species_key) {
            self.clear_protector("the built-ins have their first species", |it| &mut it.species);
        }
        if builtin == Builtin::TypedArray && is_prototype && change.affects(self.names.length) {
            self.clear_protector("typed arrays have their first `length`", |it| &mut it.typed_arrays);
        }
        if builtin == Builtin::RegExp && is_prototype && !matches!(change, Change::Added(_)) {
            self.clear_protector("`RegExp.prototype` is as it was", |it| &mut it.regexp);
        }
    }
}
