//! Sized numbers, as machine words and floats.

use tsir_runtime::internal::semantics::Scalar;

use super::copier::Copier;
use super::values::Fact;
use crate::data::Prediction;
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;

/// What `low.check_int_range` lets through fits in this many bits. A larger `index` is left to the generic copy.
const INDEX_BITS: i64 = 41;

impl Copier<'_> {
    /// The fast form of an op on sized numbers.
    pub fn sized(&mut self, opcode: Opcode, view: &View) -> Option<Value> {
        match *view {
            Convert { ref to, value } => self.convert(value, to.scalar()),
            Wrapping { ref operator, ref integer, left, right } => {
                let left = self.word(left)?;
                let right = self.word(right)?;
                let word =
                    self.emit(WordOperator { operator: operator.clone(), integer: integer.clone(), left, right });
                Some(self.boxed_result(word, integer.scalar()))
            }
            _ if self.frame.model.words.is_empty() => None,
            BigInt { ref digits } => {
                let value = digits.to_string().parse::<i128>().ok()?;
                let [fits_signed, fits_unsigned] = [Scalar::I64, Scalar::U64].map(|ty| ty.range().contains(&value));
                let word = (fits_signed || fits_unsigned).then(|| self.int(value as i64))?;
                Some(self.boxed_word(word, (fits_signed != fits_unsigned).then_some(fits_signed)))
            }
            // Each is `<`, `===` or the opposite of `<`, one way round or the other.
            Less { left, right }
            | GreaterEqual { left, right }
            | StrictEqual { left, right }
            | LooseEqual { left, right } => self.compare_words(opcode, left, right),
            Greater { left, right } | LessEqual { left, right } => self.compare_words(opcode, right, left),
            _ => None,
        }
    }

    pub fn boxed_word(&mut self, word: Value, is_signed: Option<bool>) -> Value {
        let value = self.emit(BoxWord { is_signed: (is_signed == Some(true)).into(), word });
        self.with_fact(value, Fact::Word { word, is_signed })
    }

    /// A word is boxed at each use, so that a loop pays nothing for a use after it.
    pub fn boxed_anew(&mut self, copy: Value) -> Value {
        match self.known.facts.get(&copy) {
            Some(&Fact::Word { word, is_signed }) => self.boxed_word(word, is_signed),
            _ => copy,
        }
    }

    /// The value of a word that is within its type.
    fn boxed_as(&mut self, word: Value, ty: Scalar) -> Value {
        if ty.is_big() {
            return self.boxed_word(word, Some(ty.is_signed()));
        }
        let float = self.emit(ToFloat { integer: word });
        self.known.words.insert(float, word);
        self.boxed(float)
    }

    fn boxed_result(&mut self, integer: Value, ty: Scalar) -> Value {
        let word = if ty == Scalar::Index { self.guard(|exit| CheckIntRange { integer, exit }) } else { integer };
        self.boxed_as(word, ty)
    }

    fn wrapped(&mut self, word: Value, bits: i64, ty: Scalar) -> Value {
        if bits == 64 { word } else { self.emit(Wrap { bits, is_signed: ty.is_signed().into(), word }) }
    }

    /// The value of a block's parameter. Wrapping it changes nothing, but tells later passes its range.
    pub fn boxed_parameter(&mut self, word: Value, ty: Scalar) -> Value {
        let word = self.wrapped(word, if ty == Scalar::Index { INDEX_BITS } else { ty.bits().into() }, ty);
        self.boxed_as(word, ty)
    }

    /// The word of a value that is certainly of a type.
    pub fn unboxed_word(&mut self, copy: Value, ty: Scalar) -> Value {
        let number = match self.known.facts.get(&copy) {
            Some(&Fact::Word { word, .. }) => return word,
            _ if ty.is_big() => return self.emit(LowWord { bigint: copy }),
            Some(&Fact::Number(float)) => float,
            _ => self.emit(Unbox { value: copy }),
        };
        match self.known.words.get(&number) {
            Some(&word) => word,
            None if ty == Scalar::Index => self.guard(|exit| CheckRange { number, exit }),
            None => self.emit(Truncate { number }),
        }
    }

    /// The same, for one of the model's values.
    pub fn certain_word(&mut self, value: Value, ty: Scalar) -> Value {
        let copy = self.value(value);
        self.unboxed_word(copy, ty)
    }

    /// The low 64 bits of one of the model's values, if it is probably a number or a bigint.
    fn word(&mut self, own: Value) -> Option<Value> {
        match self.fact(own) {
            Some(Fact::Word { word, .. }) => Some(word),
            _ if self.is_number(own) => {
                let number = self.float(own);
                Some(self.known.words.get(&number).copied().unwrap_or_else(|| self.emit(Truncate { number })))
            }
            _ if self.prediction(own) == Prediction::BigInt => {
                let value = self.value(own);
                let bigint = self.guard(|exit| CheckBigInt { value, exit });
                Some(self.emit(LowWord { bigint }))
            }
            _ => None,
        }
    }

    fn convert(&mut self, value: Value, ty: Scalar) -> Option<Value> {
        let float = match (ty, self.fact(value)) {
            _ if ty.is_integer() => {
                let word = self.word(value)?;
                let word = self.wrapped(word, ty.bits().into(), ty);
                return Some(self.boxed_result(word, ty));
            }
            (Scalar::F64, Some(Fact::Word { word, is_signed })) => {
                self.emit(WordToFloat { is_signed: (is_signed != Some(false)).into(), word })
            }
            (Scalar::F64, _) if self.is_number(value) => self.float(value),
            (Scalar::F32, _) if self.is_number(value) => {
                let numbers = vec![self.float(value)];
                self.emit(Math { function: "fround".into(), numbers })
            }
            _ => return None,
        };
        Some(self.boxed(float))
    }

    fn compare_words(&mut self, opcode: Opcode, left: Value, right: Value) -> Option<Value> {
        let is_equality = matches!(opcode, Opcode::StrictEqual | Opcode::LooseEqual);
        let truth = match [left, right].map(|operand| self.fact(operand)) {
            [Some(Fact::Word { word: left, is_signed }), Some(Fact::Word { word: right, is_signed: other })]
                if is_signed.zip(other).is_none_or(|(left, right)| left == right) =>
            {
                let is_signed = (is_signed.or(other) == Some(true)).into();
                self.emit(if is_equality { IntEqual { left, right } } else { WordLess { is_signed, left, right } })
            }
            facts => {
                let [left, right] = match facts {
                    _ if opcode == Opcode::StrictEqual => return None,
                    [Some(Fact::Word { .. }), _] => self.as_floats(left, right)?,
                    [_, Some(Fact::Word { .. })] => self.as_floats(right, left).map(|[word, other]| [other, word])?,
                    _ => return None,
                };
                self.emit(if is_equality { FloatEqual { left, right } } else { FloatLess { left, right } })
            }
        };
        let truth = if matches!(opcode, Opcode::LessEqual | Opcode::GreaterEqual) {
            self.emit(Invert { truth })
        } else {
            truth
        };
        Some(self.boxed_truth(truth))
    }

    /// A word and a number that is checked to be a small integer. Against that, it does not matter how a large word is rounded.
    fn as_floats(&mut self, word: Value, other: Value) -> Option<[Value; 2]> {
        let value = self.is_number(other).then(|| self.convert(word, Scalar::F64))??;
        let number = self.float(other);
        self.guard(|exit| CheckRange { number, exit });
        Some([self.emit(Unbox { value }), number])
    }
}
