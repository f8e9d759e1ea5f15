//! What starts as zero: sized fields, and `new` on a type.

use super::Note;
use super::type_tests::{type_applied_by, type_named_by};
use crate::hir::{self, *};
use crate::infer::check::{BodyContext, Checker};
use crate::infer::native::{Form, Native, Zero};
use crate::infer::types::*;

fn zero_of(ty: &Ty) -> Zero {
    match ty {
        _ if let Some(scalar) = ty.scalar() => Zero::Sized(scalar),
        _ if *ty == Ty::boolean() => Zero::Literal(Literal::Boolean(false)),
        Ty::Number => Zero::Literal(Literal::Number(Number::new(0.0))),
        Ty::BigInt => Zero::Literal(Literal::BigInt("0".into())),
        Ty::String => Zero::Literal(Literal::String("".into())),
        _ => Zero::Undefined,
    }
}

/// The zero that `new T()` starts with. There a tuple is a struct, so each of its elements gets a zero too.
fn zero_in_cell(ty: &Ty) -> Zero {
    match ty {
        Ty::Tuple(tuple) => {
            Zero::Tuple(tuple.elements[..tuple.leading()].iter().map(|it| zero_in_cell(&it.1)).collect())
        }
        other => zero_of(other),
    }
}

impl Checker<'_> {
    /// What `new` makes, if it is given a type.
    pub fn new_on_type(&mut self, expr: ExprId, call: &Call) -> Option<Ty> {
        let (ty, length) = match (&self.cx.body[call.callee], &call.arguments[..]) {
            (&Expr::Index { object, index, .. }, []) => (Ty::array(type_named_by(&self.cx, object)?), Some(index)),
            (_, []) => (type_applied_by(&self.cx, call.callee, &call.type_arguments)?, None),
            (_, &[Argument { value, spread: false }]) => {
                (type_applied_by(&self.cx, call.callee, &call.type_arguments)?, Some(value))
            }
            _ => return None,
        };
        let is_storable =
            ty.primitive().is_some() || ty == Ty::boolean() || ty.is_list() || self.cx.typer.is_pointer(&ty);
        let (form, made) = match &ty {
            Ty::Array { element, .. } => (Form::Zeros { length, zero: zero_of(element) }, ty.clone()),
            _ if is_storable && length.is_none() => (Form::Cell(zero_in_cell(&ty)), self.cx.typer.reference_to(ty)),
            _ => return None,
        };
        length.into_iter().for_each(|length| drop(self.expect(length, &Ty::Number, 2345, self.cx.body.anchor(length))));
        self.notes.add(expr, Note::Form(form));
        Some(made)
    }
}

pub(super) fn add_zeros(cx: &BodyContext, native: &mut Native) {
    let mut add = |class: ClassRef, scope: ScopeId, position: usize| {
        let hir::Member { kind, modifiers, .. } = &class.data(cx.db).members[position];
        let (MemberKind::Field { annotation, .. }, false) = (kind, modifiers.optional) else { return };
        let scalar = cx.typer.annotated(class.body, *annotation).and_then(|ty| ty.scalar());
        native.zeros.extend(scalar.map(|scalar| ((scope, position), scalar)));
    };
    for (class, data) in cx.body.classes.iter() {
        let statics = (0..data.members.len()).filter(|&position| data.members[position].modifiers.is_static);
        statics.for_each(|position| add(ClassRef { body: cx.id, class }, data.scope, position));
    }
    for (_, function) in cx.body.functions.iter() {
        let Some(construction) = &function.construction else { continue };
        let Some(class) = ClassRef::around(cx.db, cx.id, function.scope).next() else { continue };
        construction.fields.iter().for_each(|field| add(class, field.scope, field.member));
    }
}
