//! The built-ins that are instructions, or a few of them, for as long as the program leaves them alone.

use std::f64::consts;

use tsir_runtime::internal::abi::functions::MATH_FUNCTIONS;

use super::copier::Copier;
use super::values::Fact;
use crate::code::{Inst, Prediction, Text, ValueId};
use crate::dialect::Opcode::*;

/// The methods that are worth finding without a lookup, by their holders.
const WATCHED: [(&str, &str); 5] = [
    (
        "Math",
        "abs acos asin atan cbrt ceil cos exp floor fround imul log log10 log2 max min pow random round sin sqrt tan tanh trunc",
    ),
    (
        "Array.prototype",
        "concat every fill filter find findIndex forEach includes indexOf join map pop push reduce shift slice some sort splice",
    ),
    (
        "String.prototype",
        "charAt charCodeAt endsWith includes indexOf replace slice split startsWith substring toLowerCase trim",
    ),
    ("Map.prototype", "delete get has set size"),
    ("Set.prototype", "add delete has size"),
];

/// The globals that programs leave alone.
const STEADY_GLOBALS: &str = "Array JSON Map Math Number Object Set String";

impl Copier<'_> {
    fn builtin(&mut self, holder: &str, name: &Text) -> ValueId {
        let value = self.check(CheckBuiltin, [holder.into(), name.clone().into()], &[]);
        self.with_fact(value, Fact::Builtin(format!("{holder}.{name}")))
    }

    pub fn lookup_builtin(&mut self, inst: &Inst) -> Option<ValueId> {
        STEADY_GLOBALS.split(' ').any(|name| inst.text(0).is(name)).then(|| self.builtin("globalThis", inst.text(0)))
    }

    /// A property of `Math`, an array or a string.
    pub fn builtin_property(&mut self, object: ValueId, name: &Text) -> Option<ValueId> {
        let holder = match (self.fact(object), self.prediction(object)) {
            (Some(Fact::Builtin(path)), _) if path == "globalThis.Math" => match name.to_string().as_str() {
                "PI" => return Some(self.number(consts::PI)),
                "E" => return Some(self.number(consts::E)),
                _ => "Math",
            },
            (_, Prediction::Array(_)) => "Array.prototype",
            (_, Prediction::String) => "String.prototype",
            (_, Prediction::Any) if name.is("charCodeAt") => {
                let string = self.value(object);
                self.check(CheckString, [], &[string]);
                "String.prototype"
            }
            (_, Prediction::Map) => "Map.prototype",
            (_, Prediction::Set) => "Set.prototype",
            _ => return None,
        };
        let is_watched =
            WATCHED.iter().any(|&(known, names)| known == holder && names.split(' ').any(|known| name.is(known)));
        if !is_watched && !name.is("length") {
            return None;
        }
        let checked = [self.array(object), self.string(object), self.collection(object)];
        let builtin = is_watched.then(|| self.builtin(holder, name));
        let length = match checked {
            [_, _, Some(collection)] if name.is("size") => self.op(CountEntries, &[collection]),
            _ if is_watched => return builtin,
            [Some(array), ..] => self.op(Length, &[array]),
            [_, string, _] => self.op(StringLength, &[string?]),
        };
        Some(self.boxed_integer(length))
    }

    pub fn call_builtin(&mut self, path: &str, inst: &Inst) -> Option<ValueId> {
        let (this, arguments) = (inst.operands[1], &inst.operands[2..]);
        match (path, arguments) {
            ("Array.prototype.push", &[value]) => {
                let operands = [self.array(this)?, self.stored(value)];
                self.check_no_inherited_elements();
                let length = self.op(Push, &operands);
                Some(self.boxed_integer(length))
            }
            ("Array.prototype.pop", []) => {
                let array = self.array(this)?;
                self.check_no_inherited_elements();
                Some(self.op(Pop, &[array]))
            }
            ("String.prototype.charCodeAt", &[index]) if self.may_be_number(index) => {
                let (string, is_typed) = (self.value(this), self.is_number(index));
                let string = self.check(CheckString, [], &[string]);
                if is_typed && self.frame.model.reads_length {
                    let unit = self.code_unit(string, index);
                    return Some(self.boxed_integer(unit));
                }
                let index = self.integer(index);
                let unit = self.op(ReadCodeUnit, &[string, index]);
                Some(self.boxed(unit))
            }
            ("String.prototype.slice", &[start, end]) if self.is_number(start) && self.is_number(end) => {
                let operands = [self.string(this)?, self.integer(start), self.integer(end)];
                Some(self.op(Slice, &operands))
            }
            ("String.prototype.startsWith", &[needle] | &[needle, _]) => {
                let (units, position) = (self.short_literal(needle)?, arguments.get(1).copied());
                position.is_none_or(|position| self.is_number(position)).then_some(())?;
                let (string, zero) = (self.string(this)?, self.emit(Int, [0.into()], &[]));
                let operands = [position.map_or(zero, |position| self.integer(position)), zero];
                let start = self.op(IntMax, &operands);
                Some(self.has_units(string, start, (0..).zip(units)))
            }
            ("String.prototype.endsWith", &[needle]) => {
                let (units, string) = (self.short_literal(needle)?, self.string(this)?);
                let end = self.op(StringLength, &[string]);
                Some(self.has_units(string, end, (-(units.len() as i64)..).zip(units)))
            }
            ("String.prototype.charAt", &[index]) if self.is_number(index) && self.frame.model.reads_length => {
                let unit = self.string(this).map(|string| self.code_unit(string, index))?;
                Some(self.unit_string(unit))
            }
            _ if let Some(name) = path.strip_prefix("Map.prototype.") => {
                self.call_on_collection(Prediction::Map, name, this, arguments)
            }
            _ if let Some(name) = path.strip_prefix("Set.prototype.") => {
                self.call_on_collection(Prediction::Set, name, this, arguments)
            }
            _ => self.call_math(path.strip_prefix("Math.")?, arguments),
        }
    }

    fn short_literal(&mut self, value: ValueId) -> Option<Vec<u16>> {
        const LONGEST: usize = 4;
        let Fact::Text(text) = self.fact(value)? else { return None };
        Some(text.units().to_vec()).filter(|units| units.len() <= LONGEST)
    }

    /// Whether a string has these units, each at its distance from an index.
    fn has_units(&mut self, string: ValueId, index: ValueId, units: impl Iterator<Item = (i64, u16)>) -> ValueId {
        let (mut all, no) = (self.constant(True), self.constant(False));
        for (distance, unit) in units {
            let distance = self.emit(Int, [distance.into()], &[]);
            let at = self.op(IntAdd, &[index, distance]);
            let operands = [self.op(ReadCodeUnit, &[string, at]), self.float_constant(unit.into())];
            let is_same = self.op(FloatEqual, &operands);
            all = self.op(Select, &[is_same, all, no]);
        }
        let operands = [all, self.constant(True)];
        let truth = self.op(Same, &operands);
        self.boxed_truth(truth)
    }

    fn call_math(&mut self, name: &str, arguments: &[ValueId]) -> Option<ValueId> {
        let opcode = match (name, arguments.len()) {
            ("abs" | "ceil" | "floor" | "fround" | "round" | "sqrt" | "trunc", 1) | ("max" | "min", 2..) => Math,
            (_, 1) if MATH_FUNCTIONS.contains(&name) => Math,
            ("pow", 2) => FloatPower,
            ("imul", 2) => IntWrappingMultiply,
            _ => return None,
        };
        let all_numbers = arguments.iter().all(|&argument| self.may_be_number(argument));
        let floats: Vec<_> = all_numbers.then(|| arguments.iter().map(|&argument| self.float(argument)).collect())?;
        if opcode != Math {
            return Some(self.apply(opcode, &floats));
        }
        let (first, rest) = floats.split_at(floats.len().min(2));
        let first = self.emit(Math, [name.into()], first);
        let result = rest.iter().fold(first, |so_far, &next| self.emit(Math, [name.into()], &[so_far, next]));
        Some(self.boxed(result))
    }
}
