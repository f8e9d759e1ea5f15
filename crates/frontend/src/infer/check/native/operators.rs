//! Operators on sized numbers and on references.

use tsir::internal::semantics::{Scalar, Wrapping};

use super::Note;
use crate::hir::*;
use crate::infer::check::{BodyContext, Checker, RecordedTypes};
use crate::infer::native::{Conversion, Form, Native, Operation, Source};
use crate::infer::types::*;

/// What decides how an operator treats one of its operands.
#[derive(Clone, Copy, PartialEq)]
enum Operand {
    /// A sized integer, widened to at least 32 bits.
    Integer(Scalar),
    Float,
    /// A number literal, with its exact value if it is written as an integer.
    Literal(Option<i128>),
    BigInt,
    /// An ordinary number, or a union of numeric types. `has_big` says whether a 64-bit integer is among those.
    Boxed {
        has_big: bool,
    },
    /// It may be anything, or certainly is no number.
    Other {
        is_dynamic: bool,
    },
}

impl Operand {
    fn is_sized(self) -> bool {
        matches!(self, Self::Integer(_) | Self::Float | Self::Boxed { has_big: true })
    }

    fn may_be_big(self) -> bool {
        matches!(self, Self::BigInt | Self::Boxed { has_big: true }) || matches!(self, Self::Integer(it) if it.is_big())
    }

    /// The integer type that the operand has in an operation with `other`. A literal takes the other's type, if it fits
    /// in that.
    fn integer_beside(self, other: Self) -> Option<Scalar> {
        match (self, other) {
            (Self::Integer(own), _) => Some(own),
            (Self::Literal(Some(integer)), Self::Integer(other)) => other.range().contains(&integer).then_some(other),
            _ => None,
        }
    }

    fn as_number(self) -> Option<Conversion> {
        let from = if matches!(self, Self::Other { .. }) { Source::Numeric } else { Source::Anything };
        (self.may_be_big() || from == Source::Numeric).then_some(Conversion { to: Scalar::F64, from })
    }
}

fn widened(ty: Scalar) -> Scalar {
    if ty.bits() < 32 { Scalar::I32 } else { ty }
}

fn unsigned(ty: Scalar) -> Scalar {
    if ty.bits() == 32 { Scalar::U32 } else { Scalar::U64 }
}

/// The type in which two integers are combined: the wider one or, at equal width, the unsigned one.
fn common(left: Scalar, right: Scalar) -> Scalar {
    std::cmp::max_by_key(left, right, |ty| (ty.bits(), !ty.is_signed(), ty.is_big()))
}

fn wrapping(op: BinaryOp) -> Option<Wrapping> {
    Some(match op {
        BinaryOp::Add => Wrapping::Add,
        BinaryOp::Subtract => Wrapping::Subtract,
        BinaryOp::Multiply => Wrapping::Multiply,
        BinaryOp::Remainder => Wrapping::Remainder,
        BinaryOp::BitAnd => Wrapping::And,
        BinaryOp::BitOr => Wrapping::Or,
        BinaryOp::BitXor => Wrapping::Xor,
        BinaryOp::ShiftLeft => Wrapping::ShiftLeft,
        BinaryOp::ShiftRight | BinaryOp::ShiftRightUnsigned => Wrapping::ShiftRight,
        _ => return None,
    })
}

/// An integer literal as a bigint.
pub(super) fn exactly(integer: i128) -> Form {
    Form::Constant(Literal::BigInt(integer.to_string().into()))
}

fn is_equality(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, StrictEqual | StrictNotEqual | LooseEqual | LooseNotEqual)
}

/// How an arithmetic operator works on a sized operand, and its type.
fn arithmetic(op: BinaryOp, [left, right]: [Operand; 2]) -> Option<(Operation, Ty)> {
    use BinaryOp::*;
    use Operand::{BigInt, Float, Integer, Literal, Other};
    let is_shift = matches!(op, ShiftLeft | ShiftRight | ShiftRightUnsigned);
    let integer = match (left.integer_beside(right), right.integer_beside(left)) {
        (Some(own), _) if op == ShiftRightUnsigned => Some(unsigned(own)),
        (own, _) if is_shift => own,
        (left, right) => left.zip(right).map(|(left, right)| common(left, right)),
    };
    let plain = |operands, result, ty| Some((Operation::Plain { operands, result }, ty));
    match (left, right) {
        _ if !left.is_sized() && !right.is_sized() => None,
        (Other { is_dynamic: false }, _) | (_, Other { is_dynamic: false }) => None,
        _ if let Some((operator, ty)) = wrapping(op).zip(integer) => {
            Some((Operation::Wrapping(operator, ty), Ty::Sized(ty)))
        }
        (Integer(_), BigInt) | (BigInt, Integer(_)) => {
            plain([left, right].map(|it| (!it.may_be_big()).then_some(Scalar::I64.into())), None, Ty::BigInt)
        }
        (Float | Literal(_), Float | Literal(_)) if matches!(op, Add | Subtract | Multiply | Divide | Remainder) => {
            let operands = [left, right].map(|it| (it != Float).then_some(Scalar::F32.into()));
            plain(operands, Some(Scalar::F32), Ty::Sized(Scalar::F32))
        }
        _ => {
            let may_join = op == Add && [left, right].contains(&Other { is_dynamic: true });
            plain([left, right].map(Operand::as_number), None, if may_join { Ty::Any } else { Ty::Number })
        }
    }
}

impl Checker<'_> {
    /// The type of a binary operator, if an extension gives it one.
    pub fn extended_binary(&mut self, expr: ExprId, op: BinaryOp, operands: [ExprId; 2]) -> Option<Ty> {
        if op == BinaryOp::InstanceOf {
            return self.instance_of_type(expr, operands);
        }
        if !self.cx.is_extended || op == BinaryOp::In || !operands.map(|it| self.plain(it)).iter().any(Ty::has_sized) {
            return None;
        }
        let kinds = operands.map(|operand| classify_operand(&self.cx, &self.types, operand));
        let (operation, ty) = match op.arithmetic() {
            Some(_) => arithmetic(op, kinds)?,
            None if kinds.iter().any(|it| matches!(it, Operand::Other { .. })) => return None,
            None => (Operation::Plain { operands: [None; 2], result: None }, Ty::boolean()),
        };
        // A literal that meets a 64-bit value becomes a bigint, since as a number it could lose digits.
        let is_exact = match operation {
            Operation::Wrapping(_, ty) => ty.is_big(),
            Operation::Plain { .. } => op.arithmetic().is_none() && kinds.iter().any(|it| it.may_be_big()),
        };
        for (operand, kind) in operands.into_iter().zip(kinds) {
            if let (Operand::Literal(Some(integer)), true) = (kind, is_exact) {
                self.notes.add(operand, Note::Form(exactly(integer)));
            }
        }
        let [left, right] = operands.map(|it| self.types.expr(it).members().iter().any(Ty::is_nullish));
        if op.arithmetic().is_some() || (is_exact && !(left && right)) {
            self.notes.add(expr, Note::Form(Form::Operator(operation)));
        }
        Some(ty)
    }
}

fn classify_operand(cx: &BodyContext, types: &RecordedTypes, expr: ExprId) -> Operand {
    let written = if let Expr::Unary { op: UnaryOp::Minus, operand } = cx.body[expr] { operand } else { expr };
    let ty = types.expr(expr).non_null();
    match ty.scalar() {
        _ if matches!(cx.body[written], Expr::Literal(Literal::Number(_))) => {
            Operand::Literal(cx.body.integer_literal(expr))
        }
        Some(Scalar::F16 | Scalar::F32) => Operand::Float,
        Some(integer) if integer.is_integer() => Operand::Integer(widened(integer)),
        _ if cx.typer.without_literals(&ty) == Ty::BigInt => Operand::BigInt,
        _ if let apparent = cx.typer.apparent(&ty)
            && apparent.members().iter().all(Ty::is_numeric) =>
        {
            Operand::Boxed { has_big: apparent.members().iter().any(|it| it.scalar().is_some_and(Scalar::is_big)) }
        }
        _ => Operand::Other { is_dynamic: ty.is_dynamic() },
    }
}

/// How a unary operator works on a sized operand, and the type of the result. The operand's type must have been
/// inferred.
pub fn sized_unary(cx: &BodyContext, types: &RecordedTypes, op: UnaryOp, operand: ExprId) -> Option<(Operation, Ty)> {
    let wraps = |operator, ty| Some((Operation::Wrapping(operator, ty), Ty::Sized(ty)));
    types.exprs.get(&operand).filter(|ty| ty.has_sized())?;
    match (op, classify_operand(cx, types, operand)) {
        (UnaryOp::Minus, Operand::Integer(ty)) => wraps(Wrapping::Subtract, ty),
        (UnaryOp::BitNot, Operand::Integer(ty)) => wraps(Wrapping::Xor, ty),
        (UnaryOp::Minus, Operand::Float) => {
            Some((Operation::Plain { operands: [None; 2], result: None }, Ty::Sized(Scalar::F32)))
        }
        (UnaryOp::Minus | UnaryOp::BitNot | UnaryOp::Plus, own) if own.is_sized() => {
            Some((Operation::Plain { operands: [own.as_number(), None], result: None }, Ty::Number))
        }
        _ => None,
    }
}

/// Makes a division an integer division, because its result is used as the integer type `target`. It is false, and does
/// nothing, unless the expression divides sized integers.
pub(super) fn divide_exactly(
    cx: &BodyContext,
    types: &RecordedTypes,
    native: &mut Native,
    expr: ExprId,
    target: Scalar,
) -> bool {
    let (Expr::Binary { op: BinaryOp::Divide, left, right }
    | Expr::CompoundAssign { op: BinaryOp::Divide, target: left, value: right }) = cx.body[expr]
    else {
        return false;
    };
    let kinds = [left, right].map(|operand| classify_operand(cx, types, operand));
    let ty = match [kinds[0].integer_beside(kinds[1]), kinds[1].integer_beside(kinds[0])] {
        [Some(left), Some(right)] if common(left, right).bits() == 64 => common(left, right),
        [Some(left), Some(right)] if left == right && target.bits() < 64 => left,
        [Some(_), Some(_)] => Scalar::I64,
        _ => return false,
    };
    if ty.is_big() {
        native
            .forms
            .extend([left, right].into_iter().filter_map(|it| Some((it, exactly(cx.body.integer_literal(it)?)))));
    }
    native.forms.insert(expr, Form::Operator(Operation::Wrapping(Wrapping::Divide, ty)));
    true
}

pub(super) fn operator_form(cx: &BodyContext, types: &RecordedTypes, expr: &Expr) -> Option<Form> {
    match *expr {
        Expr::Unary { op, operand } => sized_unary(cx, types, op, operand).map(|it| Form::Operator(it.0)),
        Expr::Update { increment, target, .. } => match classify_operand(cx, types, target) {
            Operand::Integer(ty) => Some(Form::Operator(Operation::Wrapping(
                if increment { Wrapping::Add } else { Wrapping::Subtract },
                ty,
            ))),
            _ => None,
        },
        Expr::Binary { op, left, right } if is_equality(op) => {
            [left, right].iter().all(|&it| cx.typer.is_pointer(&types.expr(it).non_null())).then_some(Form::SamePlace)
        }
        _ => None,
    }
}
