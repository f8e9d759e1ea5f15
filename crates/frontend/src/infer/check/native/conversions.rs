//! Where values are converted: as they enter a sized type, and as they are read through one.

use tsir::internal::semantics::Scalar;

use super::Note;
use crate::hir::{self, *};
use crate::infer::check::Checker;
use crate::infer::native::{Conversion, Entry, Form, Native, Source};
use crate::infer::types::*;

fn is_big(ty: &Ty) -> bool {
    ty.scalar().is_some_and(Scalar::is_big)
}

/// What makes a value of one type a value of another.
pub(super) fn conversion(given: &Ty, wanted: &Ty) -> Option<Conversion> {
    let has = |ty: &Ty, test: &dyn Fn(&Ty) -> bool| ty.members().iter().any(test);
    if let Some(to) = wanted.scalar() {
        let by_code = given.scalar() == Some(Scalar::Char) && to != Scalar::Char;
        return Some(Conversion { to, from: if by_code { Source::Char } else { Source::Anything } });
    }
    let numeric = wanted.filter(Ty::is_numeric);
    let takes = |primitive: Ty| has(&numeric, &|member| member.primitive().as_ref() == Some(&primitive));
    let to = match numeric.scalar() {
        Some(only) => only,
        None if takes(Ty::Number) && !takes(Ty::BigInt) && has(given, &is_big) => Scalar::F64,
        None if numeric == Ty::BigInt && given.integer().is_some_and(|it| !it.is_big()) => Scalar::I64,
        None => return None,
    };
    let may_be_numeric = |member: &Ty| member.is_numeric() || member.primitive().is_none();
    let from = if given.members().iter().all(Ty::is_numeric) { Source::Anything } else { Source::Numeric };
    has(given, &may_be_numeric).then_some(Conversion { to, from })
}

/// The constant that an integer is in a type.
fn integer_constant(integer: i128, ty: Scalar) -> Literal {
    let word = ty.wrap(integer as i64);
    match ty {
        Scalar::I64 => Literal::BigInt(word.to_string().into()),
        Scalar::U64 => Literal::BigInt((word as u64).to_string().into()),
        _ => Literal::Number(Number::new(word as f64)),
    }
}

impl Checker<'_> {
    /// Notes that an expression's value takes on a type.
    pub fn note_entry(&mut self, expr: ExprId, wanted: &Ty) {
        let may_matter = || match self.body[self.body.without_types(expr)] {
            Expr::Array(_) | Expr::Object(_) | Expr::Function(_) | Expr::Conditional { .. } | Expr::Logical { .. } => {
                true
            }
            _ => wanted.has_sized() || self.known(expr).has_sized() || self.typer.is_pointer(&wanted.non_null()),
        };
        if self.is_extended && !wanted.is_dynamic() && may_matter() {
            self.note(expr, Note::Enters(wanted.clone()));
        }
    }

    /// Notes the type of something that is assigned to.
    pub fn note_store(&mut self, target: ExprId, declared: &Ty) {
        if self.is_extended && declared.has_sized() {
            self.note(target, Note::Stores(declared.clone()));
        }
    }

    /// The integer that an expression spells, with any sign.
    pub(super) fn integer_literal(&self, expr: ExprId) -> Option<i128> {
        match self.body[expr] {
            Expr::Literal(Literal::Number(number)) => self.body.spelt_integer(number, self.body.anchor(expr)),
            Expr::Unary { op: UnaryOp::Minus, operand } => self.integer_literal(operand).map(|integer| -integer),
            _ => None,
        }
    }

    pub(super) fn add_conversions(&self, native: &mut Native) {
        let has_references = native.forms.values().any(|form| *form == Form::Refer);
        for (&expr, ty) in self.found.exprs.iter().filter(|(_, ty)| ty.has_sized()) {
            match self.body[expr] {
                Expr::Name(ref name) if !has_references && self.is_kept_converted(name, ty) => {}
                Expr::Name(_)
                | Expr::This(_)
                | Expr::Member { .. }
                | Expr::PrivateMember { .. }
                | Expr::Index { .. }
                | Expr::Call { .. }
                | Expr::TaggedTemplate(_)
                | Expr::Await(_) => native.reads.extend(conversion(ty, ty).map(|it| (expr, it))),
                Expr::Conditional { then, otherwise, .. } => {
                    [then, otherwise].into_iter().for_each(|arm| self.enter(native, arm, ty))
                }
                Expr::Logical { right, .. } => self.enter(native, right, ty),
                Expr::CompoundAssign { .. } if let Some(ty) = ty.integer() => _ = self.divide_exactly(native, expr, ty),
                _ => {}
            }
        }
        for (expr, note) in &self.found.notes {
            match note {
                Note::Enters(wanted) => self.enter(native, *expr, wanted),
                Note::Stores(declared) => native.stores.extend(conversion(&Ty::Any, declared).map(|it| (*expr, it))),
                _ => {}
            }
        }
        let patterns = self.found.patterns.iter().filter(|(_, ty)| ty.has_sized());
        native.patterns.extend(patterns.filter_map(|(&pattern, ty)| Some((pattern, conversion(ty, ty)?))));
        self.add_cases(native);
        self.add_zeros(native);
    }

    /// Whether a name is of a local variable that only this body writes to, converting as it does.
    fn is_kept_converted(&self, name: &Reference, ty: &Ty) -> bool {
        self.body.lookup(name.scope, &name.name, Meanings::VALUE).is_some_and(|binding| {
            let Binding { storage, global, .. } = &self.body[binding];
            matches!(storage, Some(Storage::Let | Storage::Const | Storage::Parameter))
                && global.is_none()
                && self.found.bindings.get(&binding) == Some(ty)
        })
    }

    /// The cases of a `switch` go by mathematical value too.
    fn add_cases(&self, native: &mut Native) {
        for (_, statement) in self.body.stmts.iter() {
            let Stmt::Switch { value, cases, .. } = statement else { continue };
            let Some(ty) = self.known(*value).integer().filter(|ty| ty.is_big()) else { continue };
            for test in cases.iter().filter_map(|case| case.test) {
                if let Some(integer) = self.integer_literal(test) {
                    native.forms.insert(test, super::operators::exactly(integer));
                } else if self.known(test).primitive() == Some(Ty::Number) {
                    native.entries.insert(test, Entry::Convert(ty.into()));
                }
            }
        }
    }

    /// Converts an expression for a type, or else those of its parts that make its value.
    fn enter(&self, native: &mut Native, expr: ExprId, wanted: &Ty) {
        let (given, numeric) = (self.known(expr), wanted.filter(Ty::is_numeric));
        match self.body[expr] {
            _ if let Some((ty, integer)) = numeric.integer().zip(self.integer_literal(expr)) => {
                native.forms.insert(expr, Form::Constant(integer_constant(integer, ty)));
                native.entries.insert(expr, Entry::Holds(ty));
            }
            Expr::Binary { .. }
                if let Some(ty) = numeric.integer()
                    && self.divide_exactly(native, expr, ty) =>
            {
                native.entries.insert(expr, Entry::Convert(ty.into()));
            }
            Expr::Conditional { then, otherwise, .. } if !given.has_sized() => {
                native.entries.extend(wanted.scalar().map(|ty| (expr, Entry::Holds(ty))));
                [then, otherwise].into_iter().for_each(|arm| self.enter(native, arm, wanted));
            }
            Expr::Array(_) | Expr::Object(_) if wanted.scalar().is_none() => {
                self.parts(expr, wanted).iter().for_each(|(part, wanted, _)| self.enter(native, *part, wanted))
            }
            Expr::Function(function) => self.enter_results(native, function, wanted),
            Expr::Typed { value, typing: Typing::AsConst | Typing::Satisfies(_) } if given.primitive().is_none() => {
                self.enter(native, value, wanted)
            }
            Expr::Logical { right, .. } if given.non_null().primitive().is_none() && numeric == Ty::Never => {
                self.enter(native, right, wanted)
            }
            _ if let Some(target) = self.typer.referent(&wanted.non_null()) => {
                let is_recast = self.typer.referent(&given.non_null()) != Some(target) && given != Ty::Null;
                let cast = self.typer.c_type(target).filter(|it| is_recast && it.can_come_from_c());
                native.entries.extend(cast.map(|ty| (expr, Entry::Cast(ty.to_string()))));
            }
            _ if given == *wanted => {}
            _ => native.entries.extend(conversion(&given, wanted).map(|it| (expr, Entry::Convert(it)))),
        }
    }

    /// What a function with no written return type returns enters that of its context.
    fn enter_results(&self, native: &mut Native, id: FunctionId, wanted: &Ty) {
        if let hir::Function { returns: None, is_async: false, is_generator: false, .. } = self.body[id]
            && let [context] = &self.typer.signatures(&wanted.non_null(), false)[..]
            && let Some(code) = self.flow.code.get(&Some(id))
        {
            code.returns.iter().filter_map(|it| it.1).for_each(|value| self.enter(native, value, &context.returns));
        }
    }
}
