//! Named properties: slots of a known layout, methods, and inline caches for the rest.

use super::copier::Copier;
use super::values::Fact;
use crate::analysis::Member;
use crate::code::{Attr, Inst, Prediction, Symbol, Text, ValueId};
use crate::dialect::Opcode::*;

/// With more implementations than this, a method is called through its function object.
const MOST_CANDIDATES: usize = 6;

/// The names of accessors that the runtime defines.
const BUILTIN_ACCESSORS: &str = "__proto__ byteLength description dotAll flags global hasIndices ignoreCase multiline size source sticky unicode unicodeSets";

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
        let is_builtin = BUILTIN_ACCESSORS.split(' ').any(|known| name.is(known));
        let is_own = matches!(self.prediction(object), Prediction::Instance(_) | Prediction::Object(_));
        !self.survey.classes.may_be_accessor(name) && (is_own || !is_builtin) && !self.survey.has_hidden_accessors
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
        let is_open =
            matches!(self.prediction(object), Prediction::Any | Prediction::Instance(_) | Prediction::Object(_));
        let (candidates, slot) = (classes.candidates(class.as_ref(), name), Attr::from(classes.method_slot(name)));
        match candidates[..] {
            [Member::Method(only) | Member::Getter(only)] if class.is_some() => {
                let function = self.check(CheckMethod, [name.clone().into(), slot, only.clone().into()], &[receiver]);
                self.with_fact(function, Fact::Function(only.clone()));
                let is_getter = matches!(candidates[0], Member::Getter(_));
                Some(if is_getter { self.call_getter(only, function, receiver) } else { function })
            }
            _ if !self.is_plain_data(object, name) => None,
            [_, ..] if is_open => {
                let function = self.check(LoadMethod, [name.clone().into(), slot], &[receiver]);
                Some(self.with_candidates(function, &candidates, class.is_some()))
            }
            _ => Some(self.check(LoadCached, [name.clone().into()], &[receiver])),
        }
    }

    fn with_candidates(&mut self, function: ValueId, candidates: &[&Member], is_closed: bool) -> ValueId {
        let methods = candidates
            .iter()
            .filter_map(|member| if let Member::Method(method) = member { Some(method.clone()) } else { None });
        if candidates.len() <= MOST_CANDIDATES {
            self.with_fact(function, Fact::OneOf { symbols: methods.collect(), is_closed })
        } else {
            function
        }
    }

    pub fn set_property(&mut self, inst: &Inst) -> Option<ValueId> {
        let ([object, value], name) = ([inst.operands[0], inst.operands[1]], inst.text(0));
        if let Some(Slot { object, attrs, holds_number }) = self.slot(object, name) {
            let value =
                if holds_number { Some(self.float(value)).map(|float| self.boxed(float))? } else { self.value(value) };
            return Some(self.emit(StoreSlot, attrs, &[object, value]));
        }
        let is_ordinary = matches!(self.prediction(object), Prediction::Instance(_) | Prediction::Object(_));
        let operands = self.values(&inst.operands);
        (is_ordinary && self.is_plain_data(object, name))
            .then(|| self.check(StoreCached, [name.clone().into()], &operands))
    }

    pub fn get_super_property(&mut self, inst: &Inst) -> Option<ValueId> {
        let (classes, name) = (&self.survey.classes, inst.text(0));
        let parent = classes.all.get(&self.class_of(inst.operands[1])?)?.parent.as_ref()?;
        let Member::Method(method) = classes.inherited(parent, name)? else { return None };
        let home = self.value(inst.operands[0]);
        let function = self.check(LoadSuper, [name.clone().into()], &[home]);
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
                ancestry.map(|(class, _)| self.survey.program.functions[class].instance_slots()).sum::<u32>(),
            )
            .into();
        }
        let result = self.emit(inst.opcode, attrs, &operands);
        let instance = if inst.opcode == NewObject { self.with_fact(result, Fact::Object) } else { operands[0] };
        self.layouts.insert(instance, inst.attrs[2..].to_vec());
        Some(result)
    }
}
