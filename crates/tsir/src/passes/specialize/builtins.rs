//! The built-ins that are instructions, or a few of them, for as long as the program leaves them alone.

use std::f64::consts;

use tsir_runtime::internal::abi::functions::MATH_FUNCTIONS;

use super::copier::Copier;
use super::values::Fact;
use crate::data::{Prediction, Text};
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

/// The methods that are worth finding without a lookup, by their holders.
const WATCHED: [(&str, &str); 8] = [
    (
        "Math",
        "abs acos asin atan atan2 cbrt ceil clz32 cos exp floor fround hypot imul log log10 log2 max min pow random round sign \
        sin sqrt tan tanh trunc",
    ),
    (
        "Array.prototype",
        "concat every fill filter find findIndex forEach includes indexOf join map pop push reduce shift slice some sort splice",
    ),
    (
        "String.prototype",
        "charAt charCodeAt endsWith includes indexOf replace slice split startsWith substring toLowerCase trim",
    ),
    ("BigInt", "asIntN asUintN"),
    ("Number", "isFinite isInteger isNaN"),
    ("String", "fromCharCode"),
    ("Map.prototype", "delete get has set size"),
    ("Set.prototype", "add delete has size"),
];

/// The globals that programs leave alone.
const STEADY_GLOBALS: &str = "Array BigInt JSON Map Math Number Object Set String";

impl Copier<'_> {
    pub fn builtin(&mut self, holder: &str, name: &Text) -> Value {
        let value = self.guard(|exit| CheckBuiltin { holder: holder.into(), name: name.clone(), exit });
        self.with_fact(value, Fact::Builtin(format!("{holder}.{name}")))
    }

    pub fn lookup_builtin(&mut self, name: &Text) -> Option<Value> {
        STEADY_GLOBALS.split(' ').any(|steady| name.is(steady)).then(|| self.builtin("globalThis", name))
    }

    /// A property of `Math`, an array or a string.
    pub fn builtin_property(&mut self, object: Value, name: &Text) -> Option<Value> {
        let holder = match (self.fact(object), self.prediction(object)) {
            (Some(Fact::Builtin(path)), _) if path == "globalThis.Math" => match name.to_string().as_str() {
                "PI" => return Some(self.number(consts::PI)),
                "E" => return Some(self.number(consts::E)),
                _ => "Math",
            },
            (Some(Fact::Builtin(path)), _) if path.starts_with("globalThis.") && !name.is("length") => WATCHED
                .iter()
                .map(|&(holder, _)| holder)
                .find(|&holder| path.strip_prefix("globalThis.") == Some(holder))?,
            (_, Prediction::Array(_)) => "Array.prototype",
            (_, Prediction::String) => "String.prototype",
            (_, Prediction::Any) if name.is("charCodeAt") && self.seen().is_none() => {
                self.check_string(object);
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
            [_, _, Some(collection)] if name.is("size") => self.emit(CountEntries { collection }),
            _ if is_watched => return builtin,
            [Some(array), ..] => self.emit(Length { array }),
            [_, string, _] => self.emit(StringLength { string: string? }),
        };
        Some(self.boxed_integer(length))
    }

    pub fn call_builtin(&mut self, path: &str, this: Value, arguments: &[Value]) -> Option<Value> {
        match (path.rsplit_once('.')?, arguments) {
            (("Array.prototype", "push"), &[value]) => {
                let array = self.writable_array(this)?;
                let value = self.stored(value);
                self.check_no_inherited_elements();
                let length = self.emit(Push { array, value });
                Some(self.boxed_integer(length))
            }
            (("Array.prototype", "pop"), []) => {
                let array = self.writable_array(this)?;
                self.check_no_inherited_elements();
                Some(self.emit(Pop { array }))
            }
            (("String.prototype", name), _) => self.call_on_string(name, this, arguments),
            (("Map.prototype", name), _) => self.call_on_collection(Prediction::Map, name, this, arguments),
            (("Set.prototype", name), _) => self.call_on_collection(Prediction::Set, name, this, arguments),
            (("globalThis", "BigInt"), &[number]) => self.truncated_conversion(number),
            (("BigInt", name), &[bits, bigint]) => self.truncation(bits, bigint, name == "asIntN"),
            (("Function.prototype", name), _) => self.forward(name, this, arguments),
            (("String", "fromCharCode"), &[code]) if self.may_be_number(code) => {
                let number = self.float(code);
                let left = self.emit(Truncate { number });
                let right = self.int(u16::MAX.into());
                let unit = self.emit(IntAnd { left, right });
                Some(self.unit_string(unit))
            }
            (("Number", name), &[value]) if self.is_number(value) => Some(self.test_number(name, value)),
            (("Math", name), _) => self.call_math(name, arguments),
            _ => None,
        }
    }

    fn call_on_string(&mut self, name: &str, this: Value, arguments: &[Value]) -> Option<Value> {
        match (name, arguments) {
            ("charCodeAt", &[index]) if self.may_be_index(index) => {
                let string = self.check_string(this);
                if self.keeps_in_range(index) {
                    let unit = self.code_unit(string, index);
                    return Some(self.boxed_integer(unit));
                }
                let index = self.integer(index);
                let unit = self.emit(ReadCodeUnit { string, index });
                Some(self.boxed(unit))
            }
            ("charAt", &[index]) if self.keeps_in_range(index) => {
                let unit = self.string(this).map(|string| self.code_unit(string, index))?;
                Some(self.unit_string(unit))
            }
            ("slice", &[start, end]) if self.is_index(start) && self.is_index(end) => {
                let string = self.string(this)?;
                let [start, end] = [start, end].map(|it| self.integer(it));
                Some(self.emit(Slice { string, start, end }))
            }
            ("startsWith", &[needle, ref position @ ..])
                if position.len() <= 1 && position.iter().all(|&it| self.is_index(it)) =>
            {
                let units = self.short_literal(needle)?;
                let string = self.string(this)?;
                let zero = self.int(0);
                let position = position.first().map_or(zero, |&position| self.integer(position));
                let start = self.emit(IntMax { left: position, right: zero });
                Some(self.has_units(string, start, (0..).zip(units)))
            }
            ("endsWith", &[needle]) => {
                let units = self.short_literal(needle)?;
                let string = self.string(this)?;
                let end = self.emit(StringLength { string });
                Some(self.has_units(string, end, (-(units.len() as i64)..).zip(units)))
            }
            _ => None,
        }
    }

    /// Whether an index into a string is likely never to be past its end.
    fn keeps_in_range(&self, index: Value) -> bool {
        self.is_index(index) && self.has_kept_in_range().unwrap_or(self.frame.model.reads_length && !self.is_untyped())
    }

    fn short_literal(&mut self, value: Value) -> Option<Vec<u16>> {
        const LONGEST: usize = 4;
        let Fact::Text(text) = self.fact(value)? else { return None };
        Some(text.units().to_vec()).filter(|units| units.len() <= LONGEST)
    }

    /// Whether a string has these units, each at its distance from an index.
    fn has_units(&mut self, string: Value, start: Value, units: impl Iterator<Item = (i64, u16)>) -> Value {
        let [yes, no] = [true, false].map(|truth| self.boolean(truth));
        let mut all = yes;
        for (distance, unit) in units {
            let distance = self.int(distance);
            let index = self.emit(IntAdd { left: start, right: distance });
            let found = self.emit(ReadCodeUnit { string, index });
            let wanted = self.float_constant(unit.into());
            let truth = self.emit(FloatEqual { left: found, right: wanted });
            all = self.emit(Select { truth, then: all, otherwise: no });
        }
        let truth = self.emit(Same { left: all, right: yes });
        self.boxed_truth(truth)
    }

    /// `Number.isFinite`, `isInteger` or `isNaN`. Subtracting gives NaN for the infinities, which is unequal to 0.
    fn test_number(&mut self, name: &str, value: Value) -> Value {
        let left = self.float(value);
        let truth = if name == "isNaN" {
            let truth = self.emit(FloatEqual { left, right: left });
            self.emit(Invert { truth })
        } else {
            let right = if name == "isFinite" {
                left
            } else {
                self.emit(Math { function: "trunc".into(), numbers: vec![left] })
            };
            let difference = self.emit(FloatSubtract { left, right });
            let zero = self.float_constant(0.0);
            self.emit(FloatEqual { left: difference, right: zero })
        };
        self.boxed_truth(truth)
    }

    fn call_math(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let opcode = match (name, arguments.len()) {
            ("abs" | "ceil" | "floor" | "fround" | "round" | "sign" | "sqrt" | "trunc", 1) => Opcode::Math,
            ("atan2" | "hypot", 2) | ("max" | "min", 2..) => Opcode::Math,
            ("clz32", 1) => Opcode::IntLeadingZeros,
            (_, 1) if MATH_FUNCTIONS.contains(&name) => Opcode::Math,
            ("pow", 2) => Opcode::FloatPower,
            ("imul", 2) => Opcode::IntWrappingMultiply,
            _ => return None,
        };
        let all_numbers = arguments.iter().all(|&argument| self.may_be_number(argument));
        let floats: Vec<_> = all_numbers.then(|| arguments.iter().map(|&argument| self.float(argument)).collect())?;
        if opcode != Opcode::Math {
            return Some(self.apply(opcode, &floats));
        }
        if let ("floor", Some(FloatDivide { left, right })) = (name, floats[0].definition(self.ir())) {
            return Some(self.apply(Opcode::FloatFloorDivide, &[left, right]));
        }
        let mut math = |numbers: Vec<Value>| self.emit(Math { function: name.into(), numbers });
        let (first, rest) = floats.split_at(floats.len().min(2));
        let first = math(first.to_vec());
        let result = rest.iter().fold(first, |so_far, &next| math(vec![so_far, next]));
        Some(self.boxed(result))
    }
}
