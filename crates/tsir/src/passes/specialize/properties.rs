//! Named properties: slots of a known layout, methods, and inline caches for the rest.

use tsir_runtime::internal::abi::feedback::{Outcome, ValueKinds};

use super::copier::Copier;
use super::inlining::MOST_CANDIDATES;
use super::values::Fact;
use crate::data::{Layout, ObjectSite, Prediction, Symbol, Text};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::facts::Member;
use crate::feedback::Seen;
use crate::ir::prelude::*;

/// A slot of an object whose layout has been checked.
struct Slot {
    object: Value,
    slot: i64,
    holds_number: bool,
}

impl Copier<'_> {
    fn class_of(&self, object: Value) -> Option<Symbol> {
        if let Prediction::Instance(class) = self.prediction(object) { Some(class) } else { None }
    }

    fn slot(&mut self, own: Value, name: &Text) -> Option<Slot> {
        let class = self.class_of(own)?;
        let object = self.value(own);
        let layout = self.known.layouts.get(&object).cloned().or_else(|| self.facts.layout(&class))?;
        let slot = layout.keys.iter().position(|key| key == name)?;
        let holds_number = layout.holds_number(slot);
        if let Some(seen) = self.seen() {
            let [_, stored, ..] = seen.operands;
            let is_whole = seen.layout.as_ref().is_none_or(|it| it.length as usize >= layout.keys.len());
            let keeps_claim = !holds_number || (stored | seen.result).is_only(ValueKinds::NUMBER);
            (seen.sole_outcome() == Some(&Outcome::Slot(slot as u32)) && is_whole && keeps_claim).then_some(())?;
        }
        let Layout { claims, position, keys } = layout;
        let object = self.guard(|exit| CheckLayout { claims, position, keys, object, exit });
        Some(Slot { object, slot: slot as i64, holds_number })
    }

    /// For an object of an interface: whether it has the layout that most such objects have, and a property's slot in that. Any
    /// other object is only a little slower, so this does not deoptimise.
    fn expected_slot(&mut self, own: Value, name: &Text) -> Option<(Value, i64)> {
        let Prediction::Object(keys) = self.prediction(own) else { return None };
        let Layout { claims, position, keys } = self.facts.layout_with(&keys).filter(|_| !name.is("length"))?;
        let slot = keys.iter().position(|key| key == name)?;
        let value = self.value(own);
        Some((self.emit(HasLayout { claims, position, keys, value }), slot as i64))
    }

    /// Whether the property is probably data, of an object that is probably ordinary.
    fn is_plain_data(&mut self, object: Value, name: &Text) -> bool {
        let is_literal = matches!(self.fact(object), Some(Fact::Object));
        let is_own = matches!(self.prediction(object), Prediction::Instance(_) | Prediction::Object(_));
        (is_own || is_literal) && !self.facts.may_be_accessor(name) && !self.facts.has_hidden_accessors()
    }

    pub fn get_property(&mut self, own: Value, name: &Text) -> Option<Value> {
        if let Prediction::TypedArray(element) = self.prediction(own) {
            let (_, length) = name.is("length").then(|| self.typed_array(own, element))?;
            Some(self.boxed_integer(length))
        } else if let Some(builtin) = self.builtin_property(own, name).or_else(|| self.forwarder(own, name)) {
            Some(builtin)
        } else if let Some(Slot { object, slot, holds_number }) = self.slot(own, name) {
            let value = self.emit(LoadSlot { key: name.clone(), slot, object });
            Some(if holds_number { self.known_number(value) } else { value })
        } else if let Some(seen) = self.seen().filter(|seen| !self.is_as_typed(seen, own, name)) {
            self.get_seen_property(&seen, own, name)
        } else {
            self.get_member(own, name)
        }
    }

    /// Whether a property has always been the one method or getter that its object's class promises. The class's method table
    /// then serves all its subclasses.
    fn is_as_typed(&self, seen: &Seen, own: Value, name: &Text) -> bool {
        let Some((class, outcome)) = self.class_of(own).zip(seen.sole_outcome()) else { return false };
        let is_same = match (&self.facts.candidates(&Some(class), name)[..], outcome) {
            ([Member::Method(typed)], Outcome::Function(seen)) | ([Member::Getter(typed)], Outcome::Getter(seen)) => {
                typed.as_str() == seen
            }
            _ => false,
        };
        is_same && !seen.keeps_shape() && self.facts.method_entry(name).is_some()
    }

    /// A property that is in no known slot.
    fn get_member(&mut self, own: Value, name: &Text) -> Option<Value> {
        let class = self.class_of(own);
        if class.is_none() && !self.is_plain_data(own, name) {
            return None;
        }
        let object = self.value(own);
        let candidates = self.facts.candidates(&class, name);
        let is_data = self.is_plain_data(own, name);
        let name = name.clone();
        let function = match (&candidates[..], self.facts.method_entry(&name)) {
            ([Member::Method(only)], Some(entry)) if class.is_some() => {
                let method = self.guard(|exit| CheckMethod { name, entry, expected: only.clone(), object, exit });
                return Some(self.with_fact(method, Fact::Function(only.clone())));
            }
            ([Member::Getter(only)], Some(entry)) if class.is_some() => {
                let getter = self.guard(|exit| CheckGetter { name, entry, expected: only.clone(), object, exit });
                self.with_fact(getter, Fact::Function(only.clone()));
                return Some(self.call_getter(only, getter, object));
            }
            _ if !is_data => return None,
            ([_, ..], Some(entry)) => self.guard(|exit| LoadMethod { name, entry, object, exit }),
            _ if let Some((has_layout, slot)) = self.expected_slot(own, &name) => {
                self.guard(|exit| LoadExpected { name, slot, object, has_layout, exit })
            }
            _ => self.guard(|exit| LoadCached { name, ways: Vec::new(), object, exit }),
        };
        if class.is_some() && (1..=MOST_CANDIDATES).contains(&candidates.len()) {
            let methods = candidates
                .into_iter()
                .filter_map(|it| if let Member::Method(method) = it { Some(method) } else { None });
            self.with_fact(function, Fact::OneOf { symbols: methods.collect(), is_closed: true });
        }
        Some(function)
    }

    pub fn set_property(&mut self, own: Value, name: &Text, value: Value) -> Option<Value> {
        if let Some(Slot { object, slot, holds_number }) = self.slot(own, name) {
            let value = if holds_number {
                let float = self.float(value);
                self.boxed(float)
            } else {
                self.value(value)
            };
            return Some(self.emit(StoreSlot { key: name.clone(), slot, object, value }));
        }
        if let Some(seen) = self.seen() {
            return self.set_seen_property(&seen, own, name, value);
        }
        let [object, value] = self.is_plain_data(own, name).then(|| [own, value].map(|it| self.value(it)))?;
        let keeps_any_claim = value.is_from(self.ir(), Opcode::BoxNumber) || !self.facts.may_be_claimed(name);
        if keeps_any_claim && let Some((has_layout, slot)) = self.expected_slot(own, name) {
            return Some(self.guard(|exit| StoreExpected {
                name: name.clone(),
                slot,
                object,
                has_layout,
                value,
                exit,
            }));
        }
        Some(self.guard(|exit| StoreCached { name: name.clone(), ways: Vec::new(), object, value, exit }))
    }

    pub fn load_private(&mut self, object: Value, name: Value) -> Value {
        let [object, name] = [object, name].map(|it| self.value(it));
        self.guard(|exit| LoadPrivate { object, name, exit })
    }

    pub fn check_private(&mut self, object: Value, name: Value) -> Value {
        let [object, name] = [object, name].map(|it| self.value(it));
        self.guard(|exit| CheckPrivate { object, name, exit })
    }

    pub fn instance_of(&mut self, value: Value, target: Value) -> Option<Value> {
        let Fact::Function(class) = self.fact(target)? else { return None };
        let [value, class] = self.facts.is_class(&class).then(|| [value, target].map(|it| self.value(it)))?;
        let prototype = self.guard(|exit| SoughtPrototype { class, exit });
        let inherits = self.guard(|exit| Inherits { value, prototype, exit });
        Some(self.boxed_truth(inherits))
    }

    pub fn get_super_property(&mut self, home: Value, this: Value, name: &Text) -> Option<Value> {
        let parent = self.class_of(this).and_then(|class| self.facts.parent(&class));
        let method = match (parent.and_then(|parent| self.facts.inherited(&parent, name)), self.seen()) {
            // The call has seen which function it is.
            (None | Some(Member::Method(_)), Some(seen)) if seen.result.is_only(ValueKinds::FUNCTION) => None,
            (Some(Member::Method(method)), None) => Some(method),
            _ => return None,
        };
        let object = self.value(home);
        let object = self.guard(|exit| CheckObject { object, exit });
        let prototype = self.emit(LoadPrototype { object });
        let function = self.guard(|exit| LoadInherited { name: name.clone(), is_getter: 0, prototype, exit });
        Some(method.map_or(function, |method| self.check_function(function, &method)))
    }

    pub fn check_function(&mut self, function: Value, expected: &Symbol) -> Value {
        let checked = self.guard(|exit| CheckFunction { expected: expected.clone(), function, exit });
        self.with_fact(checked, Fact::Function(expected.clone()))
    }

    /// What `super(...)` constructs, in the constructor of a known class.
    pub fn parent_class(&mut self, own: Value) -> Option<Value> {
        let Fact::Function(class) = self.fact(own)? else { return None };
        let parent = self.facts.parent(&class)?;
        let object = self.value(own);
        let actual = self.emit(LoadPrototype { object });
        Some(self.check_function(actual, &parent))
    }

    /// The prototype for a `new.target` that is a known class.
    pub fn instance_prototype(&mut self, new_target: Value) -> Option<Value> {
        let Fact::Function(symbol) = self.fact(new_target)? else { return None };
        let class = self.facts.is_class(&symbol).then(|| self.value(new_target))?;
        let prototype = self.emit(ClassPrototype { class });
        Some(self.with_fact(prototype, Fact::Prototype(symbol)))
    }

    /// Makes a literal with room for the keys that it has been seen to get later, if there are any.
    pub fn literal_with_room(&mut self, keys: &[Text], values: &[Value]) -> Option<Value> {
        /// A few objects that grow far must not make all the others large.
        const MOST_SPARE: u32 = 12;
        let usual = ObjectSite::of_literal(Layout::of_literal(keys.to_vec())).capacity;
        let capacity = Some(self.seen()?.capacity_for(0).min(usual + MOST_SPARE)).filter(|&it| it > usual)?.into();
        let prototype = self.constant(Opcode::Undefined);
        let values = self.values(values);
        let object = self.emit(NewObject {
            capacity,
            assigned: 0,
            claims: 0,
            position: 0,
            keys: keys.to_vec(),
            prototype,
            values,
        });
        Some(self.with_fact(object, Fact::Object))
    }

    /// Makes or extends an instance. One whose class is known gets its inline slots without asking.
    pub fn grow_instance(&mut self, mut view: View) -> Option<Value> {
        let layout = view.layout()?;
        let (NewObject { capacity, prototype: first, values, .. }
        | ExtendObject { capacity, object: first, values, .. }) = &mut view
        else {
            return None;
        };
        *first = self.value(*first);
        *values = self.values(values);
        let first = *first;
        let seen = self.seen();
        if let Some(Fact::Prototype(class)) = self.known.facts.get(&first) {
            let asked = self.facts.instance_slots(class);
            *capacity = seen.map_or(asked, |seen| seen.capacity_for(asked)).max(1).into();
        } else if let Some(needed) = seen.and_then(|seen| seen.sole_capacity()).filter(|_| *capacity == 0) {
            *capacity = needed.max(layout.keys.len() as u32).into();
        }
        let is_new = matches!(view, NewObject { .. });
        let result = self.emit(view);
        let instance = if is_new { self.with_fact(result, Fact::Object) } else { first };
        self.known.layouts.insert(instance, layout);
        Some(result)
    }
}
