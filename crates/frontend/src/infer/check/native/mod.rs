//! The checker's side of the native extensions. Each gives a meaning to code that would otherwise be an error.
//!
//! The rest of the checker asks here before it reports such an error. What is found is noted, and [`Checker::elaborate`]
//! turns the notes and the types into a [`Native`].

mod adoption;
mod c_functions;
mod calls;
mod conversions;
mod guards;
mod iteration;
mod members;
mod operators;
mod type_tests;
mod zeros;

pub(crate) use self::c_functions::may_be_in_c;
use super::Checker;
use crate::directives::silenced;
use crate::hir::*;
use crate::infer::names;
use crate::infer::native::{Entry, Form, Native};
use crate::infer::types::{Ty, Variable};
use crate::lower::DEREFERENCES;

/// Something that has been found out about an expression.
pub enum Note {
    Form(Form),
    Entry(Entry),
    /// Its value takes on this type.
    Enters(Ty),
    /// It is a target of this type.
    Stores(Ty),
    /// It is a call with these type arguments.
    Instantiates(Vec<(Variable, Ty)>),
    /// It is a call of a guard whose argument, at a position, has the first type and may not meet the second.
    Guards(usize, [Ty; 2]),
}

impl Checker<'_> {
    /// Whether an error at a place would count. One that a comment silences leaves the program valid.
    pub(super) fn extends_at(&self, anchor: Anchor) -> bool {
        self.is_extended && silenced(self.db, self.id).binary_search(&anchor).is_err()
    }

    fn note(&mut self, expr: ExprId, note: Note) {
        self.found.notes.push((expr, note));
    }

    fn known(&self, expr: ExprId) -> Ty {
        self.found.exprs.get(&expr).cloned().unwrap_or_default()
    }

    /// What the extensions mean in the body, which has been checked.
    pub fn elaborate(&mut self) -> Native {
        let mut native = Native::default();
        if !self.is_extended {
            return native;
        }
        for (id, expr) in self.body.exprs.iter() {
            native.forms.extend(self.form_of(id, expr).map(|form| (id, form)));
        }
        for (expr, note) in &self.found.notes {
            match note {
                Note::Form(form) => _ = native.forms.insert(*expr, form.clone()),
                Note::Entry(entry) => _ = native.entries.insert(*expr, entry.clone()),
                _ => {}
            }
        }
        self.add_conversions(&mut native);
        self.add_catches(&mut native);
        self.add_guards(&mut native);
        native
    }

    /// The name that an expression is, if that is one of the extensions' own.
    fn native_name(&self, expr: ExprId) -> Option<&str> {
        let Expr::Name(name) = &self.body[expr] else { return None };
        names::native(self.db, &name.name, Meanings::VALUE)?;
        names::native_name(self.db, names::resolve(self.db, self.id, name, Meanings::VALUE)?.binding()?)
    }

    /// The form of an expression, if its names and its operands' types decide that.
    fn form_of(&self, id: ExprId, expr: &Expr) -> Option<Form> {
        match *expr {
            Expr::Name(ref name) => match self.native_name(id) {
                Some("print") => Some(Form::Print),
                Some("assert") => Some(Form::Assert),
                Some(name) => Some(Form::Refused(format!("using `{name}` other than by calling it"))),
                None => self.c_function(name).map(|(name, overloads)| Form::CFunction(name, overloads[0].1.clone())),
            },
            Expr::Call { ref call, .. } => self.call_form(call),
            _ => self.operator_form(expr),
        }
    }

    fn call_form(&self, call: &Call) -> Option<Form> {
        let Some(name) = self.native_name(call.callee) else { return self.c_call(call) };
        Some(match (name, &call.type_arguments[..], &call.arguments[..]) {
            ("print" | "assert", ..) => return None,
            ("sizeof", &[written], []) => size(self.typer.size_of(&self.typer.declared(self.id, written))),
            ("sizeof", [], [only]) => size(self.typer.size_of(&self.known(only.value))),
            ("ReferenceOf" | "Ref", _, [Argument { spread: false, .. }]) => Form::Refer,
            (_, _, [Argument { spread: false, .. }]) if DEREFERENCES.contains(&name) => Form::Dereference,
            _ => Form::Refused(format!("`{name}` of anything but one operand")),
        })
    }
}

fn size(bytes: usize) -> Form {
    Form::Constant(Literal::Number(Number::new(bytes as f64)))
}
