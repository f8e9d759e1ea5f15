//! Named properties: slots of a known layout, methods, and inline caches for the rest.

use super::calls::MOST_CANDIDATES;
use super::copier::Copier;
use super::values::Fact;
use crate::analysis::Member;
use crate::code::{Attr, Inst, Prediction, Symbol, Text, ValueId};
use crate::dialect::Opcode::*;

/// A slot of an object whose layout has been checked.
struct Slot {
    object: ValueId,
    attrs: [Attr; 2],
    holds_number: bool,
}

impl Copier<'_> {
    fn class_of(&mut self, object: ValueId) -> Option<Symbol> {
        if let Prediction::Instance(class) = self.prediction(object) { Some(class) } else { None }
    }

    fn slot(&mut self, object: ValueId, name: &Text) -> Option<Slot> {
        let (class, object) = (self.class_of(object)?, self.value(object));
        let layout = self.layouts.get(&object).map(Vec::as_slice).or(self.survey.classes.layout(&class))?.to_vec();
        let index = layout[2..].iter().position(|key| *key == Attr::Text(name.clone()))? as i64;
        let holds_number = matches!(layout[0], Attr::Integer(claims) if claims >> index & 1 == 1);
        Some(Slot {
            object: self.check(CheckLayout, layout, &[object]),
            attrs: [name.clone().into(), index.into()],
            holds_number,
        })
    }

    /// Whether the property is probably data, of an object that is probably ordinary.
    fn is_plain_data(&mut self, object: ValueId, name: &Text) -> bool {
        let is_literal = matches!(self.fact(object), Some(Fact::Object));
        let is_own = matches!(self.prediction(object), Prediction::Instance(_) | Prediction::Object(_));
        (is_own || is_literal) && !self.survey.classes.may_be_accessor(name) && !self.survey.has_hidden_accessors
    }

    pub fn get_property(&mut self, inst: &Inst) -> Option<ValueId> {
        let (object, name) = (inst.operands[0], inst.text(0));
        if let Prediction::TypedArray(_) = self.prediction(object) {
            return self.typed_length(inst);
        } else if let Some(builtin) = self.builtin_property(object, name) {
            return Some(builtin);
        } else if let Some(Slot { object, attrs, holds_number }) = self.slot(object, name) {
            let value = self.emit(LoadSlot, attrs, &[object]);
            return Some(if holds_number {
                Some(self.op(Unbox, &[value])).map(|float| self.boxed(float))?
            } else {
                value
            });
        }
        let (class, receiver, classes) = (self.class_of(object), self.value(object), &self.survey.classes);
        let (candidates, entry) = (classes.candidates(class.as_ref(), name), classes.method_slot(name).map(Attr::from));
        let function = match (&candidates[..], entry) {
            (&[member @ (Member::Method(only) | Member::Getter(only))], Some(entry)) if class.is_some() => {
                let opcode = if matches!(member, Member::Getter(_)) { CheckGetter } else { CheckMethod };
                let function = self.check(opcode, [name.clone().into(), entry, only.clone().into()], &[receiver]);
                self.with_fact(function, Fact::Function(only.clone()));
                return Some(if opcode == CheckGetter { self.call_getter(only, function, receiver) } else { function });
            }
            _ if !self.is_plain_data(object, name) => return None,
            ([_, ..], Some(entry)) => self.check(LoadMethod, [name.clone().into(), entry], &[receiver]),
            _ => self.check(LoadCached, [name.clone().into()], &[receiver]),
        };
        let methods = candidates
            .iter()
            .filter_map(|it| if let Member::Method(method) = it { Some(method.clone()) } else { None });
        if class.is_some() && (1..=MOST_CANDIDATES).contains(&candidates.len()) {
            self.with_fact(function, Fact::OneOf { symbols: methods.collect(), is_closed: true });
        }
        Some(function)
    }

    /// Code that lacks the field throws, or is a rare `#name in object`.
    pub fn private_field(&mut self, inst: &Inst) -> ValueId {
        let operands = self.values(&inst.operands);
        let result = self.check(if inst.opcode == SetPrivate { StorePrivate } else { LoadPrivate }, [], &operands);
        if inst.opcode == HasPrivate { self.boolean(true) } else { result }
    }

    pub fn instance_of(&mut self, inst: &Inst) -> Option<ValueId> {
        let Fact::Function(class) = self.fact(inst.operands[1])? else { return None };
        let operands = self.survey.classes.all.contains_key(&class).then(|| self.values(&inst.operands))?;
        let prototype = self.check(SoughtPrototype, [], &operands[1..]);
        let inherits = self.check(Inherits, [], &[operands[0], prototype]);
        Some(self.boxed_truth(inherits))
    }

    pub fn set_property(&mut self, inst: &Inst) -> Option<ValueId> {
        let ([object, value], name) = ([inst.operands[0], inst.operands[1]], inst.text(0));
        if let Some(Slot { object, attrs, holds_number }) = self.slot(object, name) {
            let value =
                if holds_number { Some(self.float(value)).map(|float| self.boxed(float))? } else { self.value(value) };
            return Some(self.emit(StoreSlot, attrs, &[object, value]));
        }
        let operands = self.values(&inst.operands);
        self.is_plain_data(object, name).then(|| self.check(StoreCached, [name.clone().into()], &operands))
    }

    pub fn get_super_property(&mut self, inst: &Inst) -> Option<ValueId> {
        let (classes, name) = (&self.survey.classes, inst.text(0));
        let parent = classes.all.get(&self.class_of(inst.operands[1])?)?.parent.as_ref()?;
        let Member::Method(method) = classes.inherited(parent, name)? else { return None };
        let home = self.value(inst.operands[0]);
        let prototype = self.op(LoadPrototype, &[home]);
        let function = self.check(LoadInherited, [name.clone().into(), 0i64.into()], &[prototype]);
        Some(self.check_function(function, method))
    }

    pub fn check_function(&mut self, function: ValueId, symbol: &Symbol) -> ValueId {
        let checked = self.check(CheckFunction, [symbol.clone().into()], &[function]);
        self.with_fact(checked, Fact::Function(symbol.clone()))
    }

    /// The steps of a constructor whose class, or whose `new.target`, is known.
    pub fn construction(&mut self, inst: &Inst) -> Option<ValueId> {
        let (classes, operands) = (&self.survey.classes, self.values(&inst.operands));
        match (inst.opcode, self.fact(inst.operands[0])?) {
            (GetPrototype, Fact::Function(class)) => {
                let parent = classes.all.get(&class)?.parent.as_ref()?;
                let actual = self.op(LoadPrototype, &operands);
                Some(self.check_function(actual, parent))
            }
            (InstancePrototype, Fact::Function(class)) if classes.all.contains_key(&class) => {
                let prototype = self.op(ClassPrototype, &operands);
                Some(self.with_fact(prototype, Fact::Prototype(class)))
            }
            _ => None,
        }
    }

    /// Makes or extends an instance. One whose class is known gets its inline slots without asking.
    pub fn grow_instance(&mut self, inst: &Inst) -> Option<ValueId> {
        let (mut attrs, operands) = (inst.attrs.clone(), self.values(&inst.operands));
        if let (NewObject, Some(Fact::Prototype(class))) = (inst.opcode, self.fact(inst.operands[0])) {
            let ancestry = self.survey.classes.ancestry(&class);
            attrs[0] = i64::from(
                ancestry.map(|(class, _)| self.survey.program.functions[class].instance_slots()).sum::<u32>().max(1),
            )
            .into();
        }
        let result = self.emit(inst.opcode, attrs, &operands);
        let instance = if inst.opcode == NewObject { self.with_fact(result, Fact::Object) } else { operands[0] };
        self.layouts.insert(instance, inst.attrs[2..].to_vec());
        Some(result)
    }
}
