//! Prototypes: those that classes give their instances, what they pass on, and `instanceof`.

use tsir::internal::abi::bits::{EMPTY, TAG_OBJECT};
use tsir::internal::abi::data::PropertyCache;
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::{Text, Value};

use super::OpLowering;
use crate::emitter::{Any, Label, Pointer, Word, field};

impl<'l> OpLowering<'_, 'l> {
    /// What a cache has for one object.
    fn recall(&self, cache: Pointer<'l>, input: Word<'l>, miss: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        // An empty cache's input has the bits of the number 0, which must not be taken for a hit.
        emit.require_object(input, miss);
        emit.require(emit.equal(emit.load(cache, field!(PropertyCache, input)), input), miss);
        emit.load(cache, field!(PropertyCache, result))
    }

    /// The same, through a new cache. If that misses, `miss` is given the operand and the cache.
    fn memoized(&self, name: &Text, operand: Value, miss: impl FnOnce([Any<'l>; 2]) -> Word<'l>) -> Word<'l> {
        let input = self.word(operand);
        let cache = self.tables.new_cache(name);
        self.emit.first_of(&[&|miss| self.recall(cache, input, miss)], || miss([input.into(), cache.into()]))
    }

    /// A global or a literal, which a cache keeps under its name.
    pub(super) fn remembered(&self, name: &Text) -> Word<'l> {
        let emit = self.emit;
        let cache = self.tables.new_cache(name);
        let hit = |miss| {
            emit.require(emit.is_not(emit.load(cache, field!(PropertyCache, input)), 0), miss);
            emit.load(cache, field!(PropertyCache, result))
        };
        emit.first_of(&[&hit], || self.ask(self.runtime_function(), &[cache.into()]))
    }

    pub(super) fn load_inherited(&self, name: &Text, is_getter: i64, prototype: Value) -> Word<'l> {
        self.memoized(name, prototype, |[prototype, cache]| {
            let arguments = [prototype, cache, self.emit.u64(is_getter as u64)];
            self.check_present(self.runtime.call(RuntimeFn::GetInherited, &arguments))
        })
    }

    pub(super) fn instance_prototype(&self, class: Value) -> Word<'l> {
        self.memoized(&"prototype".into(), class, |arguments| self.ask(RuntimeFn::InstancePrototype, &arguments))
    }

    pub(super) fn sought_prototype(&self, class: Value) -> Word<'l> {
        self.memoized(&Text::default(), class, |arguments| {
            self.check_present(self.runtime.call(RuntimeFn::SoughtPrototype, &arguments))
        })
    }

    /// `value instanceof target`, which is left to the runtime until that has cached the target's prototype.
    pub(super) fn instance_of(&self, value: Value, target: Value) -> Word<'l> {
        let emit = self.emit;
        let target = self.word(target);
        let cache = self.tables.new_cache(&Text::default());
        let known = |miss| emit.box_truth(self.walk_chain(self.word(value), self.recall(cache, target, miss), miss));
        emit.first_of(&[&known], || {
            self.ask(RuntimeFn::InstanceOf, &[self.values.get(value), target.into(), cache.into()])
        })
    }

    pub(super) fn inherits(&self, value: Value, sought: Value) -> Word<'l> {
        self.walk_chain(self.word(value), self.word(sought), self.exit())
    }

    /// Looks for a prototype in a value's chain. It goes to the label at a proxy, whose trap may run any code.
    fn walk_chain(&self, value: Word<'l>, sought: Word<'l>, at_proxy: Label<'l>) -> Word<'l> {
        let emit = self.emit;
        let walk = |fails| {
            emit.only_if(emit.has_tag(value, TAG_OBJECT), fails);
            let before = emit.current_label();
            let found = emit.next_label();
            let round = emit.next_label();
            emit.jump(round);
            emit.position_at(round);
            let heir = emit.phi(emit.word_type());
            let link = emit.prototype(emit.cell(heir.as_basic_value().into_int_value()));
            emit.only_if(emit.is_other(link, sought), found);
            emit.require(emit.is_not(link, EMPTY), at_proxy);
            heir.add_incoming(&[(&value, before), (&link, emit.current_label())]);
            emit.branch(emit.has_tag(link, TAG_OBJECT), round, fails);
            emit.position_at(found);
            emit.truth(true)
        };
        emit.first_of(&[&walk], || emit.truth(false))
    }
}
