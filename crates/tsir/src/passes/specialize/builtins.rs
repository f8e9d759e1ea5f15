//! The built-ins that are instructions, or a few of them, for as long as the program leaves them alone.

use std::f64::consts;

use super::copier::Copier;
use super::values::Fact;
use crate::code::{Inst, Prediction, Text, ValueId};
use crate::dialect::Opcode::*;

/// The methods that are worth finding without a lookup, by their holders.
const WATCHED: [(&str, &str); 3] = [
    ("Math", "abs ceil cos exp floor fround imul log max min pow random round sin sqrt trunc"),
    ("Array.prototype", "concat fill filter forEach includes indexOf join map pop push reduce shift slice sort splice"),
    ("String.prototype", "charAt charCodeAt endsWith includes indexOf slice split startsWith substring"),
];

impl Copier<'_> {
    fn builtin(&mut self, holder: &str, name: &Text) -> ValueId {
        let value = self.check(CheckBuiltin, [holder.into(), name.clone().into()], &[]);
        self.with_fact(value, Fact::Builtin(format!("{holder}.{name}")))
    }

    pub fn lookup_builtin(&mut self, inst: &Inst) -> Option<ValueId> {
        inst.text(0).is("Math").then(|| self.builtin("globalThis", inst.text(0)))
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
            _ => return None,
        };
        let is_watched =
            WATCHED.iter().any(|&(known, names)| known == holder && names.split(' ').any(|known| name.is(known)));
        if !is_watched && !name.is("length") {
            return None;
        }
        let length = match (self.array(object), self.string(object)) {
            _ if is_watched => return Some(self.builtin(holder, name)),
            (Some(array), _) => self.op(Length, &[array]),
            (_, string) => self.op(StringLength, &[string?]),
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
            ("String.prototype.charCodeAt", &[index]) if self.is_number(index) => {
                let unit = self.string(this).map(|string| self.code_unit(string, index))?;
                Some(self.boxed_integer(unit))
            }
            _ => self.call_math(path.strip_prefix("Math.")?, arguments),
        }
    }

    fn call_math(&mut self, name: &str, arguments: &[ValueId]) -> Option<ValueId> {
        let opcode = match (name, arguments.len()) {
            ("abs" | "ceil" | "floor" | "fround" | "round" | "sqrt" | "trunc", 1) | ("max" | "min", 2) => Math,
            ("pow", 2) => FloatPower,
            ("imul", 2) => IntWrappingMultiply,
            _ => return None,
        };
        let all_numbers = arguments.iter().all(|&argument| self.is_number(argument));
        let floats: Vec<_> = all_numbers.then(|| arguments.iter().map(|&argument| self.float(argument)).collect())?;
        if opcode != Math {
            return Some(self.apply(opcode, &floats));
        }
        let result = self.emit(Math, [name.into()], &floats);
        Some(self.boxed(result))
    }
}
