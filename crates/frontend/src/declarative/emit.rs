//! Emits `om` ops, with JavaScript's implicit conversions written out.

use tsir::internal::Text;
use tsir::internal::om::{self, Attr, Data, Local, Opcode, TypeId};

use crate::hir::BinaryOp;

/// Appends ops to one class. It knows nothing of the source but the position that the ops come from.
pub(super) struct Emitter<'r> {
    pub model: &'r mut om::Draft,
    pub class: &'r mut om::Class,
    pub position: om::Position,
}

impl Emitter<'_> {
    pub fn emit(&mut self, opcode: Opcode, attr: Attr, operands: &[Local], ty: TypeId) -> Local {
        self.class.push(opcode, attr, operands, ty, self.model.place(self.position))
    }

    pub fn constant(&mut self, data: Data, ty: TypeId) -> Local {
        let place = self.model.place(self.position);
        let value = self.model.constant(om::Cell { data, ty, place });
        self.class.push(Opcode::Constant, Attr::Constant(value), &[], ty, place)
    }

    pub fn number(&mut self, number: f64) -> Local {
        self.constant(Data::Float(number), TypeId::FLOAT)
    }

    pub fn string(&mut self, text: &Text) -> Local {
        self.constant(Data::String(text.clone()), TypeId::STRING)
    }

    /// Converts a value to a number or a string, unless it is one already.
    pub fn convert(&mut self, value: Local, ty: TypeId) -> Local {
        let opcode = if ty == TypeId::STRING { Opcode::JsToString } else { Opcode::JsToNumber };
        if self.class.type_of(value) == ty { value } else { self.emit(opcode, Attr::None, &[value], ty) }
    }

    /// An op whose operands are converted to the type of its result.
    pub fn converting(&mut self, opcode: Opcode, operands: &[Local], ty: TypeId) -> Local {
        let operands: Vec<_> = operands.iter().map(|&operand| self.convert(operand, ty)).collect();
        self.emit(opcode, Attr::None, &operands, ty)
    }

    /// Applies an operator to two primitives. It is `None` for a strict comparison of different types, which has no op.
    pub fn binary(&mut self, op: BinaryOp, operands: [Local; 2]) -> Option<Local> {
        let types = operands.map(|operand| self.class.type_of(operand));
        let opcode = match op {
            BinaryOp::Add if types.contains(&TypeId::STRING) => {
                return Some(self.converting(Opcode::StringConcat, &operands, TypeId::STRING));
            }
            BinaryOp::Add => Opcode::JsAdd,
            BinaryOp::Subtract => Opcode::JsSubtract,
            BinaryOp::Multiply => Opcode::JsMultiply,
            BinaryOp::Divide => Opcode::JsDivide,
            BinaryOp::Remainder => Opcode::JsRemainder,
            BinaryOp::Power => Opcode::JsPower,
            BinaryOp::BitAnd => Opcode::JsBitAnd,
            BinaryOp::BitOr => Opcode::JsBitOr,
            BinaryOp::BitXor => Opcode::JsBitXor,
            BinaryOp::ShiftLeft => Opcode::JsShiftLeft,
            BinaryOp::ShiftRight => Opcode::JsShiftRight,
            BinaryOp::ShiftRightUnsigned => Opcode::JsShiftRightUnsigned,
            BinaryOp::StrictEqual | BinaryOp::StrictNotEqual if types[0] != types[1] => return None,
            _ if types[0] == types[1] => return Some(self.comparison(op, operands)),
            _ => {
                let numbers = operands.map(|operand| self.convert(operand, TypeId::FLOAT));
                return Some(self.comparison(op, numbers));
            }
        };
        Some(self.converting(opcode, &operands, TypeId::FLOAT))
    }

    /// Compares two values of one type.
    fn comparison(&mut self, op: BinaryOp, [left, right]: [Local; 2]) -> Local {
        let mut test = |opcode, operands: &[Local]| self.emit(opcode, Attr::None, operands, TypeId::BOOLEAN);
        match op {
            BinaryOp::Less => test(Opcode::JsLess, &[left, right]),
            BinaryOp::LessEqual => test(Opcode::JsLessEqual, &[left, right]),
            BinaryOp::Greater => test(Opcode::JsLess, &[right, left]),
            BinaryOp::GreaterEqual => test(Opcode::JsLessEqual, &[right, left]),
            BinaryOp::LooseEqual | BinaryOp::StrictEqual => test(Opcode::JsEqual, &[left, right]),
            _ => {
                let equal = test(Opcode::JsEqual, &[left, right]);
                test(Opcode::JsNot, &[equal])
            }
        }
    }
}
