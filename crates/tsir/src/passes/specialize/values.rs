//! What is certain about the values of a fast copy, and the tests and loads that this decides.

use super::copier::Copier;
use crate::analysis::Constant;
use crate::code::{Inst, Prediction, Symbol, Text, ValueId};
use crate::dialect::Opcode::{self, *};

/// What a value certainly is.
#[derive(Clone)]
pub(super) enum Fact {
    /// This unboxed number.
    Number(ValueId),
    /// The bigint that this word is. Its sign is `None` if both readings agree.
    Word {
        word: ValueId,
        is_signed: Option<bool>,
    },
    /// This unboxed truth.
    Truth(ValueId),
    /// `undefined`, `null`, `true`, `false` or `empty`, by its op.
    Constant(Opcode),
    /// This string.
    Text(Text),
    /// The string of this unboxed code unit.
    Unit(ValueId),
    /// The `typeof` of this value.
    TypeOf(ValueId),
    /// Not `empty`.
    Present,
    Object,
    /// The array of a rest parameter, which was made of these.
    Rest(Vec<ValueId>),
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
            String => Some(Self::Text(inst.text(0).clone())),
            Object | CopyObject | Array | Table | ArrayWithRoom | NewObject | CreateThis | Construct
            | ConstructSpread => Some(Self::Object),
            MakeClosure => Some(Self::Function(inst.symbol(0).clone())),
            _ => None,
        }
    }

    /// Whether it leaves the value's type open.
    pub fn is_vague(&self) -> bool {
        matches!(self, Self::Step(_) | Self::Present | Self::OneOf { .. })
    }

    fn is_object(&self) -> bool {
        matches!(self, Self::Object | Self::Rest(_) | Self::Function(_) | Self::Prototype(_))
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
        let float = self.float_constant(number);
        self.boxed(float)
    }

    pub fn float_constant(&mut self, number: f64) -> ValueId {
        let float = self.emit(Float, [number.into()], &[]);
        self.known_numbers.insert(float, number);
        float
    }

    /// The 32-bit integer that one of the model's values is, if it is a constant.
    pub fn known_integer(&mut self, value: ValueId) -> Option<i64> {
        let Fact::Number(float) = self.fact(value)? else { return None };
        let number = *self.known_numbers.get(&float)?;
        (f64::from(number as i32).to_bits() == number.to_bits()).then_some(number as i64)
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
            None | Some(Fact::Step(_) | Fact::Present) => {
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
        let numbers = &self.frame.model.numbers;
        if !(numbers.is_count(value) || numbers.is_stride(value)) || self.known_numbers.contains_key(&float) {
            return float;
        }
        let integer = self.check(if numbers.is_stride(value) { CheckRange } else { CheckInteger }, [], &[float]);
        self.op(ToFloat, &[integer])
    }

    /// One of the model's values, checked to be an integer.
    pub fn integer(&mut self, value: ValueId) -> ValueId {
        if let Some(integer) = self.known_integer(value) {
            return self.emit(Int, [integer.into()], &[]);
        }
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
        match self.facts.get(&value) {
            Some(&Fact::Truth(truth)) => truth,
            Some(&Fact::Word { word, .. }) => {
                let zero = self.emit(Int, [0.into()], &[]);
                let is_zero = self.op(IntEqual, &[word, zero]);
                self.op(Invert, &[is_zero])
            }
            _ => self.op(Truthy, &[value]),
        }
    }

    pub fn boolean(&mut self, holds: bool) -> ValueId {
        self.constant(if holds { True } else { False })
    }

    pub fn load_global(&mut self, inst: &Inst) -> Option<ValueId> {
        let constant = self.survey.globals.constant(inst.symbol(0))?;
        let value = self.check(CheckGlobal, inst.attrs.clone(), &[]);
        Some(match constant {
            Constant::Number(number) => self.number(*number),
            Constant::Function(function) => self.with_fact(value, Fact::Function(function.clone())),
            Constant::Other => self.with_fact(value, Fact::Present),
        })
    }

    pub fn check_initialized(&mut self, inst: &Inst) -> ValueId {
        match (self.value(inst.operands[0]), self.fact(inst.operands[0])) {
            (value, None | Some(Fact::Constant(Empty) | Fact::Step(_) | Fact::OneOf { .. })) => {
                self.check(CheckPresent, [], &[value])
            }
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
            (IsEmpty, Some(Fact::Present)) => return Some(self.boolean(false)),
            (_, None | Some(Fact::Step(_) | Fact::Present | Fact::OneOf { .. } | Fact::Builtin(_))) => return None,
            (IsObject, Some(fact)) => return Some(self.boolean(fact.is_object())),
            (IsEmpty, fact) => return Some(self.boolean(matches!(fact, Some(Fact::Constant(Empty))))),
            (_, fact) => return Some(self.boolean(matches!(fact, Some(Fact::Constant(Undefined | Null))))),
        };
        let opposite = self.op(Invert, &[truth]);
        Some(self.boxed_truth(opposite))
    }

    pub fn type_of(&mut self, inst: &Inst) -> ValueId {
        let value = self.value(inst.operands[0]);
        let name = self.op(TypeOf, &[value]);
        self.with_fact(name, Fact::TypeOf(value))
    }

    fn has_type(&mut self, value: ValueId, name: &Text) -> Option<ValueId> {
        let known = match self.facts.get(&value) {
            Some(Fact::Number(_)) => Some("number"),
            Some(Fact::Text(_) | Fact::Unit(_)) => Some("string"),
            Some(Fact::Function(_)) => Some("function"),
            _ => None,
        };
        let is_tested = ["undefined", "boolean", "number", "string", "object", "function"].iter().any(|it| name.is(it));
        known.map(|known| self.boolean(name.is(known))).or_else(|| {
            let truth = is_tested.then(|| self.emit(HasType, [name.clone().into()], &[value]))?;
            Some(self.boxed_truth(truth))
        })
    }

    /// The unboxed code unit of a string that has just one.
    fn only_unit(&mut self, fact: &Option<Fact>) -> Option<ValueId> {
        match fact.as_ref()? {
            Fact::Unit(unit) => Some(*unit),
            Fact::Text(text) if let &[unit] = text.units() => Some(self.emit(Int, [i64::from(unit).into()], &[])),
            _ => None,
        }
    }

    fn equality(&mut self, opcode: Opcode, left: ValueId, right: ValueId) -> Option<ValueId> {
        let (values, facts) = (self.values(&[left, right]), [self.fact(left), self.fact(right)]);
        let is_unique = |fact: &Option<Fact>| {
            fact.as_ref().is_some_and(|fact| fact.is_object() || matches!(fact, Fact::Constant(_) | Fact::Truth(_)))
        };
        let truth = match (opcode, &facts) {
            (_, [Some(Fact::Text(left)), Some(Fact::Text(right))]) => return Some(self.boolean(left == right)),
            (
                _,
                [Some(Fact::TypeOf(value)), Some(Fact::Text(name))]
                | [Some(Fact::Text(name)), Some(Fact::TypeOf(value))],
            ) => {
                return self.has_type(*value, name);
            }
            _ if let (Some(left), Some(right)) = (self.only_unit(&facts[0]), self.only_unit(&facts[1])) => {
                self.op(IntEqual, &[left, right])
            }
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
