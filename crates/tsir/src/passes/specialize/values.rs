//! What is certain about the values of a fast copy, and the tests and loads that this decides.

use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::feedback::ValueKinds;

use super::copier::Copier;
use crate::data::{Layout, Prediction, Primitive, Symbol, Text};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::facts::Contents;
use crate::feedback::refined;
use crate::ir::prelude::*;

/// What a value certainly is.
#[derive(Clone)]
pub(super) enum Fact {
    /// This unboxed number.
    Number(Value),
    /// The bigint that this word is. Its sign is `None` if both readings agree.
    Word {
        word: Value,
        is_signed: Option<bool>,
    },
    /// This unboxed truth.
    Truth(Value),
    /// `undefined`, `null`, `true`, `false` or `empty`, by its op.
    Constant(Opcode),
    /// This string.
    Text(Text),
    /// The string of this unboxed code unit.
    Unit(Value),
    /// The `typeof` of this value.
    TypeOf(Value),
    /// Not `empty`.
    Present,
    Object,
    /// The array of a rest parameter, which was made of these.
    Rest(Vec<Value>),
    /// A closure of this function.
    Function(Symbol),
    /// Probably a closure of one of these functions; if `is_closed`, so probably that any other may deoptimise.
    OneOf {
        symbols: Vec<Symbol>,
        is_closed: bool,
    },
    /// The built-in at this path.
    Builtin(std::string::String),
    /// The `prototype` of this class.
    Prototype(Symbol),
    /// What stepping through an array gave, which is `empty` unless this truth holds.
    Step(Value),
}

impl Fact {
    /// What an op that is copied as it is says about its result.
    pub fn of(view: View) -> Option<Self> {
        Some(match view {
            Undefined {} | Null {} | True {} | False {} | Empty {} => Self::Constant(view.into_parts().0),
            String { value } => Self::Text(value),
            BoxNumber { number } => Self::Number(number),
            Object { .. } | CopyObject { .. } | Array { .. } | Table { .. } | ArrayWithRoom { .. } => Self::Object,
            NewObject { .. } | CreateThis { .. } | Construct { .. } | ConstructSpread { .. } => Self::Object,
            MakeClosure { function, .. } => Self::Function(function),
            _ => return None,
        })
    }

    /// Whether it leaves the value's type open.
    pub fn is_vague(&self) -> bool {
        matches!(self, Self::Step(_) | Self::Present | Self::OneOf { .. })
    }

    fn is_object(&self) -> bool {
        matches!(self, Self::Object | Self::Rest(_) | Self::Function(_) | Self::Prototype(_))
    }
}

/// All that is certain about the values of a fast copy.
#[derive(Default)]
pub(super) struct Knowledge {
    pub facts: FxHashMap<Value, Fact>,
    /// The unboxed numbers that are constants.
    pub numbers: FxHashMap<Value, f64>,
    /// The unboxed numbers that are sized integers, each with its word.
    pub words: FxHashMap<Value, Value>,
    /// The low word of each `low.bigint_operator`.
    pub low_words: FxHashMap<Value, Value>,
    /// The layout that each instance that is being constructed has so far.
    pub layouts: FxHashMap<Value, Layout>,
}

impl Knowledge {
    /// Whether a value is truthy.
    pub fn truth(&self, value: Value) -> Option<bool> {
        match self.facts.get(&value)? {
            Fact::Constant(constant) => Some(*constant == Opcode::True),
            fact => fact.is_object().then_some(true),
        }
    }
}

impl Copier<'_> {
    pub fn with_fact(&mut self, value: Value, fact: Fact) -> Value {
        self.known.facts.insert(value, fact);
        value
    }

    pub fn constant(&mut self, opcode: Opcode) -> Value {
        let value = self.build.operator(opcode, &[]);
        self.with_fact(value, Fact::Constant(opcode))
    }

    pub fn boolean(&mut self, holds: bool) -> Value {
        self.constant(if holds { Opcode::True } else { Opcode::False })
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.emit(Int { value })
    }

    pub fn boxed(&mut self, number: Value) -> Value {
        let value = self.emit(BoxNumber { number });
        self.with_fact(value, Fact::Number(number))
    }

    pub fn boxed_integer(&mut self, integer: Value) -> Value {
        let float = self.emit(ToFloat { integer });
        self.boxed(float)
    }

    pub fn boxed_truth(&mut self, truth: Value) -> Value {
        let value = self.emit(BoxBool { truth });
        self.with_fact(value, Fact::Truth(truth))
    }

    /// A value that is certainly a number, with that as its fact.
    pub fn known_number(&mut self, value: Value) -> Value {
        let float = self.emit(Unbox { value });
        self.boxed(float)
    }

    pub fn number(&mut self, number: f64) -> Value {
        let float = self.float_constant(number);
        self.boxed(float)
    }

    pub fn float_constant(&mut self, value: f64) -> Value {
        let float = self.emit(Float { value });
        self.known.numbers.insert(float, value);
        float
    }

    /// The 32-bit integer that one of the model's values is, if it is a constant.
    pub fn known_integer(&mut self, value: Value) -> Option<i64> {
        let Fact::Number(float) = self.fact(value)? else { return None };
        let number = *self.known.numbers.get(&float)?;
        (f64::from(number as i32).to_bits() == number.to_bits()).then_some(number as i64)
    }

    /// What is certain about one of the model's values.
    pub fn fact(&mut self, value: Value) -> Option<Fact> {
        let value = self.value(value);
        self.known.facts.get(&value).cloned()
    }

    /// What one of the model's values probably is: by what the current op has met, by the model's word, or else by that of its
    /// caller.
    pub fn prediction(&self, value: Value) -> Prediction {
        let of_copy = || self.frame.values.get(&value).map(|copy| copy.prediction(self.ir()).non_null().clone());
        let guess = match value.prediction(self.ir()).non_null() {
            Prediction::Any => of_copy().unwrap_or_default(),
            own => own.clone(),
        };
        match self.seen_kinds(value).map(|kinds| refined(&guess, kinds)) {
            Some(Prediction::Nullable(_)) => Prediction::Any,
            seen => seen.unwrap_or(guess),
        }
    }

    /// Whether one of the model's values is probably a number.
    pub fn is_number(&self, value: Value) -> bool {
        let Some(copy) = self.frame.values.get(&value) else { return value.is_from(self.ir(), Opcode::Number) };
        match self.known.facts.get(copy) {
            Some(Fact::Number(_)) => true,
            None | Some(Fact::Step(_) | Fact::Present) if let Some(kinds) = self.seen_kinds(value) => {
                kinds.is_only(ValueKinds::NUMBER)
            }
            None | Some(Fact::Step(_) | Fact::Present) => {
                let is_open = value.prediction(self.ir()) == Prediction::Any;
                self.frame.model.numbers.is_number(value)
                    || (is_open && copy.prediction(self.ir()) == Prediction::Number)
            }
            Some(_) => false,
        }
    }

    /// One of the model's values, checked to be a number.
    pub fn float(&mut self, own: Value) -> Value {
        let value = self.value(own);
        let number = match self.known.facts.get(&value) {
            Some(&Fact::Number(float)) => float,
            _ => self.guard(|exit| CheckNumber { value, exit }),
        };
        let numbers = &self.frame.model.numbers;
        let integer = match (numbers.is_stride(own), numbers.is_count(own)) {
            _ if self.known.numbers.contains_key(&number) || self.has_been(own, ValueKinds::FLOAT) => return number,
            (true, _) => self.guard(|exit| CheckRange { number, exit }),
            (_, true) => self.guard(|exit| CheckInteger { number, exit }),
            _ => return number,
        };
        self.emit(ToFloat { integer })
    }

    /// One of the model's values, checked to be an integer.
    pub fn integer(&mut self, value: Value) -> Value {
        if let Some(integer) = self.known_integer(value) {
            return self.int(integer);
        }
        let number = self.float(value);
        self.guard(|exit| CheckInteger { number, exit })
    }

    pub fn truth(&mut self, value: Value) -> Value {
        match self.known.facts.get(&value) {
            Some(&Fact::Truth(truth)) => truth,
            Some(&Fact::Word { word, .. }) => {
                let zero = self.int(0);
                let truth = self.emit(IntEqual { left: word, right: zero });
                self.emit(Invert { truth })
            }
            _ => self.emit(Truthy { value }),
        }
    }

    pub fn load_global(&mut self, global: &Symbol) -> Option<Value> {
        let contents = self.facts.settled(global)?;
        let value = self.guard(|exit| CheckGlobal { global: global.clone(), exit });
        Some(match contents {
            Contents::Constant(Primitive::Number(number)) => self.number(number),
            Contents::Function(function) => self.with_fact(value, Fact::Function(function)),
            Contents::Constant(_) | Contents::Other => self.with_fact(value, Fact::Present),
        })
    }

    pub fn check_initialized(&mut self, own: Value) -> Value {
        let value = self.value(own);
        match self.known.facts.get(&value) {
            None | Some(Fact::Constant(Opcode::Empty) | Fact::Step(_) | Fact::OneOf { .. }) => {
                self.guard(|exit| CheckPresent { value, exit })
            }
            _ => value,
        }
    }

    /// `ts.not`, or one of the ops that ask what a value is.
    pub fn test(&mut self, opcode: Opcode, own: Value) -> Option<Value> {
        use Opcode::*;
        let value = self.value(own);
        let opposite = match (opcode, self.known.facts.get(&value).cloned()) {
            (Not, _) if let Some(truth) = self.known.truth(value) => return Some(self.boolean(!truth)),
            (Not, _) => self.truth(value),
            (IsEmpty, Some(Fact::Step(is_present))) => is_present,
            (IsEmpty, Some(Fact::Present)) => return Some(self.boolean(false)),
            (_, None | Some(Fact::Step(_) | Fact::Present | Fact::OneOf { .. } | Fact::Builtin(_))) => return None,
            (IsObject, Some(fact)) => return Some(self.boolean(fact.is_object())),
            (IsEmpty, fact) => return Some(self.boolean(matches!(fact, Some(Fact::Constant(Empty))))),
            (_, fact) => return Some(self.boolean(matches!(fact, Some(Fact::Constant(Undefined | Null))))),
        };
        let truth = self.emit(View::Invert { truth: opposite });
        Some(self.boxed_truth(truth))
    }

    pub fn type_of(&mut self, own: Value) -> Value {
        let value = self.value(own);
        let name = self.emit(TypeOf { value });
        self.with_fact(name, Fact::TypeOf(value))
    }

    fn has_type(&mut self, value: Value, name: &Text) -> Option<Value> {
        let known = match self.known.facts.get(&value) {
            Some(Fact::Number(_)) => Some("number"),
            Some(Fact::Text(_) | Fact::Unit(_)) => Some("string"),
            Some(Fact::Function(_)) => Some("function"),
            _ => None,
        };
        let is_tested = ["undefined", "boolean", "number", "string", "object", "function"].iter().any(|it| name.is(it));
        known.map(|known| self.boolean(name.is(known))).or_else(|| {
            let truth = is_tested.then(|| self.emit(HasType { name: name.clone(), value }))?;
            Some(self.boxed_truth(truth))
        })
    }

    /// The unboxed code unit of a string that has just one.
    fn only_unit(&mut self, fact: &Option<Fact>) -> Option<Value> {
        match fact.as_ref()? {
            Fact::Unit(unit) => Some(*unit),
            Fact::Text(text) if let &[unit] = text.units() => Some(self.int(unit.into())),
            _ => None,
        }
    }

    pub fn equality(&mut self, opcode: Opcode, own_left: Value, own_right: Value) -> Option<Value> {
        let [left, right] = [own_left, own_right].map(|own| self.value(own));
        let facts = [left, right].map(|value| self.known.facts.get(&value).cloned());
        let is_strict = opcode == Opcode::StrictEqual;
        let is_unique = |fact: &Fact| fact.is_object() || matches!(fact, Fact::Constant(_) | Fact::Truth(_));
        let is_seen_object = |own: &Value| self.seen_kinds(*own).is_some_and(|kinds| kinds.is_only(ValueKinds::OBJECT));
        let seen_object = [own_left, own_right].into_iter().find(is_seen_object);
        let truth = match &facts {
            [Some(Fact::Text(left)), Some(Fact::Text(right))] => return Some(self.boolean(left == right)),
            [Some(Fact::TypeOf(value)), Some(Fact::Text(name))]
            | [Some(Fact::Text(name)), Some(Fact::TypeOf(value))] => {
                return self.has_type(*value, name);
            }
            [left, right] if let (Some(left), Some(right)) = (self.only_unit(left), self.only_unit(right)) => {
                self.emit(IntEqual { left, right })
            }
            [Some(Fact::Constant(left)), Some(Fact::Constant(right))] if is_strict => {
                return Some(self.boolean(left == right));
            }
            [Some(Fact::Number(_)), Some(Fact::Constant(_))] if is_strict => return Some(self.boolean(false)),
            _ if is_strict && facts.iter().flatten().any(is_unique) => self.emit(Same { left, right }),
            [_, Some(Fact::Constant(Opcode::Undefined | Opcode::Null))] => {
                return Some(self.emit(IsNullish { value: left }));
            }
            // Any other value is a NaN, and so unequal to a number.
            [Some(Fact::Number(_)), _] | [_, Some(Fact::Number(_))] if is_strict => {
                let [left, right] = [left, right].map(|value| match self.known.facts.get(&value) {
                    Some(&Fact::Number(float)) => float,
                    _ => self.emit(Unbox { value }),
                });
                self.emit(FloatEqual { left, right })
            }
            _ if self.is_number(own_left) && self.is_number(own_right) => {
                let [left, right] = [own_left, own_right].map(|own| self.float(own));
                self.emit(FloatEqual { left, right })
            }
            // An object is equal to nothing but itself.
            _ if is_strict && let Some(object) = seen_object => {
                let object = self.value(object);
                self.guard(|exit| CheckObject { object, exit });
                self.emit(Same { left, right })
            }
            _ => return None,
        };
        Some(self.boxed_truth(truth))
    }
}
