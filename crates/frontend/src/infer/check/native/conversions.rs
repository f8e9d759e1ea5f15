//! Where values are converted: as they enter a sized type, and as they are read through one.

use tsir::internal::semantics::Scalar;

use super::operators::divide_exactly;
use super::{Extensions, Note, Notes};
use crate::hir::{self, *};
use crate::infer::check::literal_parts::literal_parts;
use crate::infer::check::{BodyContext, RecordedTypes};
use crate::infer::native::{Conversion, Entry, Form, Native, Source};
use crate::infer::types::*;

fn is_big(ty: &Ty) -> bool {
    ty.scalar().is_some_and(Scalar::is_big)
}

/// The conversion that a value of one type needs to become a value of another, if any.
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

/// The literal for an integer once it is wrapped to a sized type.
fn integer_constant(integer: i128, ty: Scalar) -> Literal {
    let word = ty.wrap(integer as i64);
    match ty {
        Scalar::I64 => Literal::BigInt(word.to_string().into()),
        Scalar::U64 => Literal::BigInt((word as u64).to_string().into()),
        _ => Literal::Number(Number::new(word as f64)),
    }
}

impl Extensions<'_> {
    /// Notes that an expression's value is used as a type, in case that needs a conversion.
    pub fn note_entry(&mut self, expr: ExprId, wanted: &Ty) {
        let may_matter = || match self.cx.body[self.cx.body.without_types(expr)] {
            Expr::Array(_) | Expr::Object(_) | Expr::Function(_) | Expr::Conditional { .. } | Expr::Logical { .. } => {
                true
            }
            _ => {
                wanted.has_sized() || self.types.expr(expr).has_sized() || self.cx.typer.is_pointer(&wanted.non_null())
            }
        };
        if self.cx.is_extended && !wanted.is_dynamic() && may_matter() {
            self.notes.add(expr, Note::Enters(wanted.clone()));
        }
    }

    /// Notes the type of something that is assigned to.
    pub fn note_store(&mut self, target: ExprId, declared: &Ty) {
        if self.cx.is_extended && declared.has_sized() {
            self.notes.add(target, Note::Stores(declared.clone()));
        }
    }
}

/// Adds to a [`Native`] the conversions that a checked body needs.
pub(super) struct Conversions<'c> {
    pub cx: &'c BodyContext<'c>,
    pub types: &'c RecordedTypes,
    pub native: &'c mut Native,
}

impl Conversions<'_> {
    pub fn add_all(&mut self, notes: &Notes) {
        let has_references = self.native.forms.values().any(|form| *form == Form::Refer);
        for (&expr, ty) in self.types.exprs.iter().filter(|(_, ty)| ty.has_sized()) {
            match self.cx.body[expr] {
                Expr::Name(ref name) if !has_references && self.is_kept_converted(name, ty) => {}
                Expr::Name(_)
                | Expr::This(_)
                | Expr::Member { .. }
                | Expr::PrivateMember { .. }
                | Expr::Index { .. }
                | Expr::Call { .. }
                | Expr::TaggedTemplate(_)
                | Expr::Await(_) => self.native.reads.extend(conversion(ty, ty).map(|it| (expr, it))),
                Expr::Conditional { then, otherwise, .. } => {
                    [then, otherwise].into_iter().for_each(|arm| self.enter(arm, ty))
                }
                Expr::Logical { right, .. } => self.enter(right, ty),
                Expr::CompoundAssign { .. } if let Some(ty) = ty.integer() => {
                    _ = divide_exactly(self.cx, self.types, self.native, expr, ty)
                }
                _ => {}
            }
        }
        for (expr, note) in notes.iter() {
            match note {
                Note::Enters(wanted) => self.enter(*expr, wanted),
                Note::Stores(declared) => {
                    self.native.stores.extend(conversion(&Ty::Any, declared).map(|it| (*expr, it)))
                }
                _ => {}
            }
        }
        let patterns = self.types.patterns.iter().filter(|(_, ty)| ty.has_sized());
        self.native.patterns.extend(patterns.filter_map(|(&pattern, ty)| Some((pattern, conversion(ty, ty)?))));
        self.add_cases();
    }

    /// Whether a name is of a local variable of this sized type. Every store to such a variable is converted, so a read
    /// need not be.
    fn is_kept_converted(&self, name: &Reference, ty: &Ty) -> bool {
        self.cx.body.lookup(name.scope, &name.name, Meanings::VALUE).is_some_and(|binding| {
            let Binding { storage, global, .. } = &self.cx.body[binding];
            matches!(storage, Some(Storage::Let | Storage::Const | Storage::Parameter))
                && global.is_none()
                && self.types.bindings.get(&binding) == Some(ty)
        })
    }

    /// A `switch` on a 64-bit integer compares mathematical values, so cases that are numbers are converted to bigints.
    fn add_cases(&mut self) {
        for (_, statement) in self.cx.body.stmts.iter() {
            let Stmt::Switch { value, cases, .. } = statement else { continue };
            let Some(ty) = self.types.expr(*value).integer().filter(|ty| ty.is_big()) else { continue };
            for test in cases.iter().filter_map(|case| case.test) {
                if let Some(integer) = self.cx.body.integer_literal(test) {
                    self.native.forms.insert(test, super::operators::exactly(integer));
                } else if self.types.expr(test).primitive() == Some(Ty::Number) {
                    self.native.entries.insert(test, Entry::Convert(ty.into()));
                }
            }
        }
    }

    /// Adds the conversion of an expression to a wanted type. For a literal, a conditional or a function, the parts
    /// that make its value are converted instead.
    fn enter(&mut self, expr: ExprId, wanted: &Ty) {
        let given = self.types.expr(expr);
        let numeric = wanted.filter(Ty::is_numeric);
        match self.cx.body[expr] {
            _ if let Some((ty, integer)) = numeric.integer().zip(self.cx.body.integer_literal(expr)) => {
                self.native.forms.insert(expr, Form::Constant(integer_constant(integer, ty)));
                self.native.entries.insert(expr, Entry::Holds(ty));
            }
            Expr::Binary { .. }
                if let Some(ty) = numeric.integer()
                    && divide_exactly(self.cx, self.types, self.native, expr, ty) =>
            {
                self.native.entries.insert(expr, Entry::Convert(ty.into()));
            }
            Expr::Conditional { then, otherwise, .. } if !given.has_sized() => {
                self.native.entries.extend(wanted.scalar().map(|ty| (expr, Entry::Holds(ty))));
                [then, otherwise].into_iter().for_each(|arm| self.enter(arm, wanted));
            }
            Expr::Array(_) | Expr::Object(_) if wanted.scalar().is_none() => {
                literal_parts(self.cx, expr, wanted).iter().for_each(|(part, wanted, _)| self.enter(*part, wanted))
            }
            Expr::Function(function) => self.enter_results(function, wanted),
            Expr::Typed { value, typing: Typing::AsConst | Typing::Satisfies(_) } if given.primitive().is_none() => {
                self.enter(value, wanted)
            }
            Expr::Logical { right, .. } if given.non_null().primitive().is_none() && numeric == Ty::Never => {
                self.enter(right, wanted)
            }
            _ if let Some(target) = self.cx.typer.referent(&wanted.non_null()) => {
                let is_recast = self.cx.typer.referent(&given.non_null()) != Some(target) && given != Ty::Null;
                let cast = self.cx.typer.c_type(target).filter(|it| is_recast && it.can_come_from_c());
                self.native.entries.extend(cast.map(|ty| (expr, Entry::Cast(ty.to_string()))));
            }
            _ if given == *wanted => {}
            _ => self.native.entries.extend(conversion(&given, wanted).map(|it| (expr, Entry::Convert(it)))),
        }
    }

    /// Converts what a function returns to the return type that its context expects, if it has none of its own.
    fn enter_results(&mut self, id: FunctionId, wanted: &Ty) {
        if let hir::Function { returns: None, is_async: false, is_generator: false, .. } = self.cx.body[id]
            && let [context] = &self.cx.typer.signatures(&wanted.non_null(), false)[..]
            && let Some(code) = self.cx.flow.code.get(&Some(id))
        {
            code.returns.iter().filter_map(|it| it.1).for_each(|value| self.enter(value, &context.returns));
        }
    }
}
