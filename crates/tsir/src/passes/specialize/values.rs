//! What is certain about the values of a fast copy, and the tests and loads that this decides.

use super::copier::Copier;
use crate::analysis::Constant;
use crate::code::{Inst, Prediction, Symbol, ValueId};
use crate::dialect::Opcode::{self, *};

/// What a value certainly is.
#[derive(Clone)]
pub(super) enum Fact {
    /// This unboxed number.
    Number(ValueId),
    /// This unboxed truth.
    Truth(ValueId),
    /// `undefined`, `null`, `true`, `false` or `empty`, by its op.
    Constant(Opcode),
    Object,
    /// A closure of this function.
    Function(Symbol),
    /// Probably a closure of one of these functions; if `is_closed`, so probably that any other may leave.
    OneOf {
        symbols: Vec<Symbol>,
        is_closed: bool,
    },
    /// The built-in at this path.
    Builtin(std::string::String),
    /// The `prototype` of this class.
    Prototype(Symbol),
    /// What stepping through an array gave, which is `empty` unless this truth holds.
    Step(ValueId),
}

impl Fact {
    /// What an op that is copied as it is says about its result.
    pub fn of(inst: &Inst) -> Option<Self> {
        match inst.opcode {
            Undefined | Null | True | False | Empty => Some(Self::Constant(inst.opcode)),
            Object | Array | NewObject | CreateThis | Construct | ConstructSpread => Some(Self::Object),
            MakeClosure => Some(Self::Function(inst.symbol(0).clone())),
            _ => None,
        }
    }

    fn is_object(&self) -> bool {
        matches!(self, Self::Object | Self::Function(_) | Self::Prototype(_))
    }
}

impl Copier<'_> {
    pub fn with_fact(&mut self, value: ValueId, fact: Fact) -> ValueId {
        self.facts.insert(value, fact);
        value
    }

    pub fn constant(&mut self, opcode: Opcode) -> ValueId {
        let value = self.builder.op(opcode, &[]);
        self.with_fact(value, Fact::Constant(opcode))
    }

    pub fn boxed(&mut self, float: ValueId) -> ValueId {
        let value = self.op(Box, &[float]);
        self.with_fact(value, Fact::Number(float))
    }

    pub fn boxed_integer(&mut self, integer: ValueId) -> ValueId {
        let float = self.op(ToFloat, &[integer]);
        self.boxed(float)
    }

    pub fn boxed_truth(&mut self, truth: ValueId) -> ValueId {
        let value = self.op(BoxBool, &[truth]);
        self.with_fact(value, Fact::Truth(truth))
    }

    pub fn number(&mut self, number: f64) -> ValueId {
        let float = self.emit(Float, [number.into()], &[]);
        self.boxed(float)
    }

    /// What is certain about one of the model's values.
    pub fn fact(&mut self, value: ValueId) -> Option<Fact> {
        let value = self.value(value);
        self.facts.get(&value).cloned()
    }

    /// What one of the model's values probably is: by the model's word, or else by that of its caller.
    pub fn prediction(&mut self, value: ValueId) -> Prediction {
        let copy = self.value(value);
        match self.frame.model.function[value].prediction.non_null() {
            Prediction::Any => self.builder.function[copy].prediction.non_null().clone(),
            own => own.clone(),
        }
    }

    /// Whether one of the model's values is probably a number.
    pub fn is_number(&mut self, value: ValueId) -> bool {
        match self.fact(value) {
            Some(Fact::Number(_)) => true,
            None | Some(Fact::Step(_)) => {
                let copy = self.value(value);
                let is_open = self.frame.model.function[value].prediction == Prediction::Any;
                self.frame.model.numbers.is_number(value)
                    || (is_open && self.builder.function[copy].prediction == Prediction::Number)
            }
            Some(_) => false,
        }
    }

    /// One of the model's values, checked to be a number.
    pub fn float(&mut self, value: ValueId) -> ValueId {
        let copy = self.value(value);
        let float = if let Some(&Fact::Number(float)) = self.facts.get(&copy) {
            float
        } else {
            self.check(CheckNumber, [], &[copy])
        };
        if !self.frame.model.numbers.is_count(value) {
            return float;
        }
        let integer = self.check(CheckInteger, [], &[float]);
        self.op(ToFloat, &[integer])
    }

    /// One of the model's values, checked to be an integer.
    pub fn integer(&mut self, value: ValueId) -> ValueId {
        let float = self.float(value);
        self.check(CheckInteger, [], &[float])
    }

    pub fn known_truth(&self, value: ValueId) -> Option<bool> {
        match self.facts.get(&value)? {
            Fact::Constant(constant) => Some(*constant == True),
            fact => fact.is_object().then_some(true),
        }
    }

    pub fn truth(&mut self, value: ValueId) -> ValueId {
        if let Some(&Fact::Truth(truth)) = self.facts.get(&value) { truth } else { self.op(Truthy, &[value]) }
    }

    fn boolean(&mut self, holds: bool) -> ValueId {
        self.constant(if holds { True } else { False })
    }

    pub fn load_global(&mut self, inst: &Inst) -> Option<ValueId> {
        let constant = self.survey.globals.constant(inst.symbol(0))?;
        let value = self.check(CheckGlobal, inst.attrs.clone(), &[]);
        Some(match constant {
            Constant::Number(number) => self.number(*number),
            Constant::Function(function) => self.with_fact(value, Fact::Function(function.clone())),
            Constant::Other => value,
        })
    }

    pub fn check_initialized(&mut self, inst: &Inst) -> ValueId {
        match (self.value(inst.operands[0]), self.fact(inst.operands[0])) {
            (value, None | Some(Fact::Constant(Empty) | Fact::Step(_))) => self.check(CheckPresent, [], &[value]),
            (value, _) => value,
        }
    }

    pub fn test(&mut self, inst: &Inst) -> Option<ValueId> {
        if let [left, right] = inst.operands[..] {
            return self.equality(inst.opcode, left, right);
        }
        let value = self.value(inst.operands[0]);
        let truth = match (inst.opcode, self.facts.get(&value).cloned()) {
            (Not, _) if let Some(truth) = self.known_truth(value) => return Some(self.boolean(!truth)),
            (Not, _) => self.truth(value),
            (IsEmpty, Some(Fact::Step(is_present))) => is_present,
            (_, None | Some(Fact::Step(_) | Fact::OneOf { .. } | Fact::Builtin(_))) => return None,
            (IsObject, Some(fact)) => return Some(self.boolean(fact.is_object())),
            (IsEmpty, fact) => return Some(self.boolean(matches!(fact, Some(Fact::Constant(Empty))))),
            (_, fact) => return Some(self.boolean(matches!(fact, Some(Fact::Constant(Undefined | Null))))),
        };
        let opposite = self.op(Invert, &[truth]);
        Some(self.boxed_truth(opposite))
    }

    fn equality(&mut self, opcode: Opcode, left: ValueId, right: ValueId) -> Option<ValueId> {
        let (values, facts) = (self.values(&[left, right]), [self.fact(left), self.fact(right)]);
        let is_unique = |fact: &Option<Fact>| {
            fact.as_ref().is_some_and(|fact| fact.is_object() || matches!(fact, Fact::Constant(_) | Fact::Truth(_)))
        };
        let truth = match (opcode, &facts) {
            (StrictEqual, [Some(Fact::Constant(left)), Some(Fact::Constant(right))]) => {
                return Some(self.boolean(left == right));
            }
            (StrictEqual, [Some(Fact::Number(_)), Some(Fact::Constant(_))]) => return Some(self.boolean(false)),
            (StrictEqual, _) if facts.iter().any(is_unique) => self.op(Same, &values),
            (LooseEqual, [_, Some(Fact::Constant(Undefined | Null))]) => return Some(self.op(IsNullish, &values[..1])),
            // Any other value is a NaN, and so unequal to a number.
            (StrictEqual, _) if facts.iter().any(|fact| matches!(fact, Some(Fact::Number(_)))) => {
                let floats = [0, 1].map(|side| {
                    if let Some(Fact::Number(float)) = facts[side] {
                        float
                    } else {
                        self.op(Unbox, &values[side..=side])
                    }
                });
                self.op(FloatEqual, &floats)
            }
            _ if self.is_number(left) && self.is_number(right) => {
                let floats = [self.float(left), self.float(right)];
                self.op(FloatEqual, &floats)
            }
            _ => return None,
        };
        Some(self.boxed_truth(truth))
    }
}
