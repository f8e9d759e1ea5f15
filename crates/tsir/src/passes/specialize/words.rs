//! Sized numbers, as machine words and floats.

use tsir_runtime::internal::semantics::Scalar;

use super::copier::Copier;
use super::values::Fact;
use crate::code::{Attr, Inst, Prediction, ValueId};
use crate::dialect::Opcode::*;

/// What `low.check_int_range` lets through fits in this many bits. A larger `index` is left to the generic copy.
const INDEX_BITS: i64 = 41;

fn flag(truth: bool) -> [Attr; 1] {
    [i64::from(truth).into()]
}

impl Copier<'_> {
    /// The fast form of an op on sized numbers.
    pub fn sized(&mut self, inst: &Inst) -> Option<ValueId> {
        match inst.opcode {
            Convert => self.convert(inst.operands[0], inst.scalar(0)),
            Wrapping => {
                let words = [self.word(inst.operands[0])?, self.word(inst.operands[1])?];
                let word = self.emit(WordOperator, inst.attrs.clone(), &words);
                Some(self.boxed_result(word, inst.scalar(1)))
            }
            _ if self.frame.model.words.is_empty() => None,
            BigInt => {
                let value = inst.text(0).to_string().parse::<i128>().ok()?;
                let [fits_signed, fits_unsigned] = [Scalar::I64, Scalar::U64].map(|ty| ty.range().contains(&value));
                let word = (fits_signed || fits_unsigned).then(|| self.emit(Int, [(value as i64).into()], &[]))?;
                Some(self.boxed_word(word, (fits_signed != fits_unsigned).then_some(fits_signed)))
            }
            Less | LessEqual | Greater | GreaterEqual | StrictEqual | LooseEqual => self.compare_words(inst),
            _ => None,
        }
    }

    fn boxed_word(&mut self, word: ValueId, is_signed: Option<bool>) -> ValueId {
        let value = self.emit(BoxWord, flag(is_signed == Some(true)), &[word]);
        self.with_fact(value, Fact::Word { word, is_signed })
    }

    /// A word is boxed at each use, so that a loop pays nothing for a use after it.
    pub fn boxed_anew(&mut self, copy: ValueId) -> ValueId {
        match self.facts.get(&copy) {
            Some(&Fact::Word { word, is_signed }) => self.boxed_word(word, is_signed),
            _ => copy,
        }
    }

    /// The value of a word that is within its type.
    fn boxed_as(&mut self, word: ValueId, ty: Scalar) -> ValueId {
        if ty.is_big() {
            return self.boxed_word(word, Some(ty.is_signed()));
        }
        let float = self.op(ToFloat, &[word]);
        self.known_words.insert(float, word);
        self.boxed(float)
    }

    fn boxed_result(&mut self, word: ValueId, ty: Scalar) -> ValueId {
        let word = if ty == Scalar::Index { self.check(CheckIntRange, [], &[word]) } else { word };
        self.boxed_as(word, ty)
    }

    fn wrapped(&mut self, word: ValueId, bits: i64, ty: Scalar) -> ValueId {
        if bits == 64 { word } else { self.emit(Wrap, [bits.into(), i64::from(ty.is_signed()).into()], &[word]) }
    }

    /// The value of a block's parameter. Wrapping it changes nothing, but tells later passes its range.
    pub fn boxed_parameter(&mut self, word: ValueId, ty: Scalar) -> ValueId {
        let word = self.wrapped(word, if ty == Scalar::Index { INDEX_BITS } else { ty.bits().into() }, ty);
        self.boxed_as(word, ty)
    }

    /// The word of a value that is certainly of a type.
    pub fn unboxed_word(&mut self, copy: ValueId, ty: Scalar) -> ValueId {
        let float = match self.facts.get(&copy) {
            Some(&Fact::Word { word, .. }) => return word,
            _ if ty.is_big() => return self.op(LowWord, &[copy]),
            Some(&Fact::Number(float)) => float,
            _ => self.op(Unbox, &[copy]),
        };
        match self.known_words.get(&float) {
            Some(&word) => word,
            None if ty == Scalar::Index => self.check(CheckRange, [], &[float]),
            None => self.op(Truncate, &[float]),
        }
    }

    /// The same, for one of the model's values.
    pub fn certain_word(&mut self, value: ValueId, ty: Scalar) -> ValueId {
        let copy = self.value(value);
        self.unboxed_word(copy, ty)
    }

    /// The low 64 bits of one of the model's values, if it is probably a number or a bigint.
    fn word(&mut self, value: ValueId) -> Option<ValueId> {
        match self.fact(value) {
            Some(Fact::Word { word, .. }) => Some(word),
            _ if self.is_number(value) => {
                let float = self.float(value);
                Some(self.known_words.get(&float).copied().unwrap_or_else(|| self.op(Truncate, &[float])))
            }
            _ if self.prediction(value) == Prediction::BigInt => {
                let copy = self.value(value);
                let bigint = self.check(CheckBigInt, [], &[copy]);
                Some(self.op(LowWord, &[bigint]))
            }
            _ => None,
        }
    }

    fn convert(&mut self, value: ValueId, ty: Scalar) -> Option<ValueId> {
        let float = match (ty, self.fact(value)) {
            _ if ty.is_integer() => {
                let word = self.word(value)?;
                let word = self.wrapped(word, ty.bits().into(), ty);
                return Some(self.boxed_result(word, ty));
            }
            (Scalar::F64, Some(Fact::Word { word, is_signed })) => {
                self.emit(WordToFloat, flag(is_signed != Some(false)), &[word])
            }
            (Scalar::F64, _) if self.is_number(value) => self.float(value),
            (Scalar::F32, _) if self.is_number(value) => {
                let float = self.float(value);
                self.emit(Math, ["fround".into()], &[float])
            }
            _ => return None,
        };
        Some(self.boxed(float))
    }

    fn compare_words(&mut self, inst: &Inst) -> Option<ValueId> {
        let mut operands = [inst.operands[0], inst.operands[1]];
        if matches!(inst.opcode, Greater | LessEqual) {
            operands.reverse();
        }
        let is_equality = matches!(inst.opcode, StrictEqual | LooseEqual);
        let truth = match operands.map(|operand| self.fact(operand)) {
            [Some(Fact::Word { word: left, is_signed }), Some(Fact::Word { word: right, is_signed: other })]
                if is_signed.zip(other).is_none_or(|(left, right)| left == right) =>
            {
                match is_equality {
                    true => self.op(IntEqual, &[left, right]),
                    false => self.emit(WordLess, flag(is_signed.or(other) == Some(true)), &[left, right]),
                }
            }
            // Against a small integer, it does not matter how a large word is rounded.
            ref facts
                if inst.opcode != StrictEqual
                    && let Some(side) = facts.iter().position(|fact| matches!(fact, Some(Fact::Word { .. })))
                    && self.is_number(operands[1 - side]) =>
            {
                let (rounded, other) = (self.convert(operands[side], Scalar::F64)?, self.float(operands[1 - side]));
                self.check(CheckRange, [], &[other]);
                let mut floats = [other; 2];
                floats[side] = self.op(Unbox, &[rounded]);
                self.op(if is_equality { FloatEqual } else { FloatLess }, &floats)
            }
            _ => return None,
        };
        let truth = if matches!(inst.opcode, LessEqual | GreaterEqual) { self.op(Invert, &[truth]) } else { truth };
        Some(self.boxed_truth(truth))
    }
}
