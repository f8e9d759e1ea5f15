//! Arithmetic on bigints of which only the low 64 bits are kept, as in a hash function.
//!
//! The low word of a sum or a product depends only on those of its operands. So that is computed, and the whole bigint is
//! left to a `low.bigint_operator`, which only an exit ever runs.

use tsir_runtime::internal::semantics::Arithmetic;

use super::copier::Copier;
use super::values::Fact;
use crate::data::Prediction;
use crate::dialect::Opcode;
use crate::dialect::View::*;
use crate::ir::prelude::*;

const WIDTHS: [i64; 4] = [8, 16, 32, 64];

/// The operator, and its name as one on words, if it carries nothing from high bits to low ones.
fn ring_operator(opcode: Opcode) -> Option<(Arithmetic, &'static str)> {
    Some(match opcode {
        Opcode::Add => (Arithmetic::Add, "add"),
        Opcode::Subtract => (Arithmetic::Subtract, "subtract"),
        Opcode::Multiply => (Arithmetic::Multiply, "multiply"),
        Opcode::BitAnd => (Arithmetic::BitAnd, "and"),
        Opcode::BitOr => (Arithmetic::BitOr, "or"),
        Opcode::BitXor => (Arithmetic::BitXor, "xor"),
        _ => return None,
    })
}

fn literal(ir: &Module, value: Value) -> Option<u64> {
    let BigInt { digits } = value.underlying(ir).definition(ir)? else { return None };
    digits.to_string().parse().ok()
}

/// Whether an op is a `&` with a literal that fits in a word.
fn is_mask(ir: &Module, op: OpRef) -> bool {
    matches!(op.view(ir), BitAnd { left, right } if literal(ir, left).or(literal(ir, right)).is_some())
}

/// Whether a value only goes, by way of such operators, into a mask or a call that is spelt as a truncation.
fn is_truncated(ir: &Module, mut value: Value) -> bool {
    const LONGEST_WAY: usize = 12;
    for _ in 0..LONGEST_WAY {
        let [user] = value.users(ir)[..] else { break };
        match user.view(ir) {
            Call { spelling, arguments, .. } if spelling.is("BigInt.asUintN") || spelling.is("BigInt.asIntN") => {
                return matches!(arguments.first().and_then(|bits| bits.definition(ir)), Some(Number { value }) if WIDTHS.contains(&(value as i64)));
            }
            _ if is_mask(ir, user) => return true,
            _ if user.is(ir, Opcode::Predict) || ring_operator(user.opcode(ir)).is_some() => value = user.result(ir),
            _ => break,
        }
    }
    false
}

impl Copier<'_> {
    pub fn truncated_operator(&mut self, opcode: Opcode) -> Option<Value> {
        let (arithmetic, name) = ring_operator(opcode)?;
        let op = self.frame.at;
        let is_exact = is_mask(self.ir(), op);
        let [left, right] = op.operands(self.ir())[..] else { return None };
        let is_bigint = self.prediction(left) == Prediction::BigInt || self.prediction(right) == Prediction::BigInt;
        let fits_a_word = is_exact || is_bigint && is_truncated(self.ir(), op.result(self.ir()));
        if !fits_a_word {
            return None;
        }
        let [(left, low_left), (right, low_right)] = [left, right].map(|operand| self.bigint(operand));
        let word =
            self.emit(WordOperator { operator: name.into(), integer: "u64".into(), left: low_left, right: low_right });
        if is_exact {
            return Some(self.boxed_word(word, Some(false)));
        }
        let whole = self.emit(BigIntOperator { operator: arithmetic as i64, left, right });
        self.known.low_words.insert(whole, word);
        Some(whole)
    }

    /// `BigInt(number)`.
    pub fn truncated_conversion(&mut self, number: Value) -> Option<Value> {
        let applies = self.is_number(number) && is_truncated(self.ir(), self.frame.at.result(self.ir()));
        let number = applies.then(|| self.float(number))?;
        let word = self.guard(|exit| CheckRange { number, exit });
        Some(self.boxed_word(word, Some(true)))
    }

    /// `BigInt.asIntN` or `BigInt.asUintN`.
    pub fn truncation(&mut self, bits: Value, bigint: Value, is_signed: bool) -> Option<Value> {
        let bits = self.known_integer(bits).filter(|bits| WIDTHS.contains(bits))?;
        let (_, word) = self.bigint(bigint);
        let word = if bits == 64 { word } else { self.emit(Wrap { bits, is_signed: is_signed.into(), word }) };
        Some(self.boxed_word(word, Some(is_signed)))
    }

    /// One of the model's values, checked to be a bigint, and its low word.
    fn bigint(&mut self, own: Value) -> (Value, Value) {
        let value = self.value(own);
        match (literal(self.ir(), own), self.known.facts.get(&value)) {
            (Some(bits), _) => {
                let word = self.int(bits as i64);
                (self.boxed_word(word, Some(false)), word)
            }
            (_, Some(&Fact::Word { word, .. })) => (value, word),
            _ if let Some(&word) = self.known.low_words.get(&value) => (value, word),
            _ => {
                let bigint = self.guard(|exit| CheckBigInt { value, exit });
                (bigint, self.emit(LowWord { bigint }))
            }
        }
    }
}
