//! Computes an op's result from the values of its operands.

use std::cmp::Ordering;
use std::sync::Arc;

use tsir_runtime::internal::semantics::Arithmetic;

use crate::data::Primitive;
use crate::om::Integer;
use crate::om::graph::Graph;
use crate::om::integer::{BadShift, WIDEST};
use crate::om::model::{Attr, Data, Op, Opcode, ValueId};
use crate::om::path::{Path, Route};

/// Computes one op. The model has been verified, so the operands are known to have the right types.
pub(super) struct Computer<'a> {
    pub graph: &'a Graph<'a>,
    pub operands: &'a [ValueId],
    /// How many bytes of the memory limit are left for strings, lists and big integers.
    pub allowance: &'a mut u64,
}

/// An estimate of the bytes that an allocation takes in addition to its contents.
const OVERHEAD: u64 = 32;

fn units(data: &Data) -> &[u16] {
    if let Data::String(text) = data { text.units() } else { &[] }
}

fn elements(data: &Data) -> &[ValueId] {
    if let Data::List(elements) = data { elements } else { &[] }
}

impl<'a> Computer<'a> {
    fn all(&self) -> impl Iterator<Item = &'a Data> + Clone + use<'a> {
        let cells = &self.graph.cells;
        self.operands.iter().map(|value| &cells[value.index()].data)
    }

    fn operand(&self, index: usize) -> &'a Data {
        &self.graph.cells[self.operands[index].index()].data
    }

    fn integer(&self, index: usize) -> &'a Integer {
        let Data::Integer(integer) = self.operand(index) else { unreachable!("the operand is an integer") };
        integer
    }

    fn primitive(&self, index: usize) -> Primitive {
        match self.operand(index) {
            &Data::Boolean(truth) => Primitive::Boolean(truth),
            &Data::Float(number) => Primitive::Number(number),
            Data::String(text) => Primitive::String(text.clone()),
            _ => unreachable!("the operand is a primitive"),
        }
    }

    fn spend(&mut self, bytes: u64) -> Result<(), String> {
        *self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| self.graph.limits.too_much_memory())?;
        Ok(())
    }

    pub fn compute(mut self, op: &Op) -> Result<Data, String> {
        use Opcode::*;
        if self.all().any(|data| matches!(data, Data::Unknown)) && op.opcode != PropertyAssert {
            return Ok(self.all().find(|data| decides(op.opcode, data)).cloned().unwrap_or(Data::Unknown));
        }
        Ok(match op.opcode {
            Unknown => Data::Unknown,
            ListCreate => Data::List(self.join([self.operands].into_iter())?.into()),
            ListConcat => Data::List(self.join(self.all().map(elements))?.into()),
            StringConcat => Data::String(self.join(self.all().map(units))?.into_iter().collect()),
            IntegerAnd | IntegerOr | IntegerXor
                if let (&Data::Boolean(left), &Data::Boolean(right)) = (self.operand(0), self.operand(1)) =>
            {
                Data::Boolean(match op.opcode {
                    IntegerAnd => left & right,
                    IntegerOr => left | right,
                    _ => left ^ right,
                })
            }
            IntegerAdd => self.binary(Integer::add)?,
            IntegerMul => self.binary(Integer::multiply)?,
            IntegerAnd | IntegerBitAnd => self.binary(Integer::and)?,
            IntegerOr | IntegerBitOr => self.binary(Integer::or)?,
            IntegerXor => self.binary(Integer::xor)?,
            IntegerBitNot => self.keep(self.integer(0).not())?,
            IntegerShl => self.shift(Integer::shift_left)?,
            IntegerShr => self.shift(Integer::shift_right)?,
            PropEq | JsEqual => Data::Boolean(match self.operand(0) {
                Data::Integer(left) => left.has_value_of(self.integer(1)),
                _ => self.primitive(0) == self.primitive(1),
            }),
            PropertyAssert => match (self.operand(0), self.operand(1)) {
                (Data::Boolean(false), Data::String(message)) => return Err(format!("assertion failed: {message}")),
                (Data::Boolean(false), _) => return Err("assertion failed: its message is unknown".into()),
                _ => Data::Unknown,
            },
            FrozenBasePathCreate | FrozenPathCreate if let Attr::Route(route) = &op.attr => self.path(route)?,
            FrozenPathEmpty => Data::EmptyPath,
            JsAdd => self.arithmetic(Arithmetic::Add),
            JsSubtract => self.arithmetic(Arithmetic::Subtract),
            JsMultiply => self.arithmetic(Arithmetic::Multiply),
            JsDivide => self.arithmetic(Arithmetic::Divide),
            JsRemainder => self.arithmetic(Arithmetic::Remainder),
            JsPower => self.arithmetic(Arithmetic::Power),
            JsBitAnd => self.arithmetic(Arithmetic::BitAnd),
            JsBitOr => self.arithmetic(Arithmetic::BitOr),
            JsBitXor => self.arithmetic(Arithmetic::BitXor),
            JsShiftLeft => self.arithmetic(Arithmetic::ShiftLeft),
            JsShiftRight => self.arithmetic(Arithmetic::ShiftRight),
            JsShiftRightUnsigned => self.arithmetic(Arithmetic::ShiftRightUnsigned),
            JsNegate => Data::Float(-self.primitive(0).to_number()),
            JsLess => self.compare(Ordering::is_lt),
            JsLessEqual => self.compare(Ordering::is_le),
            JsToNumber => Data::Float(self.primitive(0).to_number()),
            JsToString => self.spend(2 * OVERHEAD).map(|()| Data::String(self.primitive(0).to_text()))?,
            JsNot => Data::Boolean(!self.primitive(0).is_truthy()),
            JsLength => Data::Float((units(self.operand(0)).len() + elements(self.operand(0)).len()) as f64),
            Constant | Object | ElaboratedObject | ObjectField | AnyCast | JsThis | FrozenBasePathCreate
            | FrozenPathCreate => unreachable!("the worklist has dealt with `{}`", op.opcode.name()),
        })
    }

    /// Concatenates slices. It checks the memory limit first, so that too large a result is never allocated.
    fn join<T: Copy + 'a>(&mut self, parts: impl Iterator<Item = &'a [T]> + Clone) -> Result<Vec<T>, String> {
        let length: usize = parts.clone().map(<[T]>::len).sum();
        self.spend((length * size_of::<T>()) as u64 + OVERHEAD)?;
        let mut joined = Vec::with_capacity(length);
        parts.for_each(|part| joined.extend_from_slice(part));
        Ok(joined)
    }

    fn keep(&mut self, integer: Integer) -> Result<Data, String> {
        self.spend(integer.heap_size()).map(|()| Data::Integer(integer))
    }

    fn binary(&mut self, operator: fn(&Integer, &Integer) -> Integer) -> Result<Data, String> {
        self.keep(operator(self.integer(0), self.integer(1)))
    }

    fn shift(&mut self, operator: fn(&Integer, &Integer) -> Result<Integer, BadShift>) -> Result<Data, String> {
        match operator(self.integer(0), self.integer(1)) {
            Ok(integer) => self.keep(integer),
            Err(BadShift::Negative) => Err("the amount of this shift is negative".into()),
            Err(BadShift::TooLarge) => {
                Err(format!("the result of this shift is too large: an integer has at most {WIDEST} bits"))
            }
        }
    }

    fn path(&mut self, route: &Route) -> Result<Data, String> {
        let Data::Path(base) = self.operand(0) else { unreachable!("the operand is a base path") };
        if route.text().is_empty() {
            return Ok(Data::Path(base.clone()));
        }
        self.spend(size_of::<Path>() as u64 + OVERHEAD)?;
        Ok(Data::Path(Arc::new(Path::new(Some((self.operands[0], base)), route.clone()))))
    }

    fn arithmetic(&self, operator: Arithmetic) -> Data {
        Data::Float(self.primitive(0).arithmetic(operator, &self.primitive(1)))
    }

    fn compare(&self, holds: fn(Ordering) -> bool) -> Data {
        Data::Boolean(self.primitive(0).compare(&self.primitive(1)).is_some_and(holds))
    }
}

/// Whether an operand is the op's result even if the other operand is unknown, as zero is for `and`.
fn decides(opcode: Opcode, operand: &Data) -> bool {
    match (opcode, operand) {
        (Opcode::IntegerAnd, Data::Boolean(false)) | (Opcode::IntegerOr, Data::Boolean(true)) => true,
        (Opcode::IntegerAnd, Data::Integer(integer)) => integer.is_zero(),
        (Opcode::IntegerOr, Data::Integer(integer)) => integer.is_all_ones(),
        _ => false,
    }
}
