//! Testing a value for a type: in a typed `catch`, and in `instanceof`.

use tsir::internal::semantics::Scalar;

use super::Note;
use crate::db::Db;
use crate::hir::*;
use crate::infer::check::{BodyContext, Checker, Diagnostics};
use crate::infer::names::{self, Found};
use crate::infer::native::{ClassValue, Form, Native, Test};
use crate::infer::types::*;
use crate::syntax::{self, Definition};

/// Firewall: whether a file's code is part of the program.
#[salsa::tracked(returns(copy))]
fn runs(db: &dyn Db, file: crate::db::File) -> bool {
    crate::modules::evaluation_order(db).contains(&file)
}

impl Checker<'_> {
    pub(super) fn instance_of_type(&mut self, expr: ExprId, [value, written]: [ExprId; 2]) -> Option<Ty> {
        let ty = type_named_by(&self.cx, written)?;
        self.visit([value]);
        if let Some(tests) = tests_for(&self.cx, &mut self.diagnostics, &ty, 2693, self.cx.body.anchor(written)) {
            self.notes.add(expr, Note::Form(Form::Is(tests)));
        }
        Some(Ty::boolean())
    }
}

/// The binding of a class, if it is a global of a module that runs, so that code anywhere can load it.
pub(super) fn global_class(db: &dyn Db, class: ClassRef) -> Option<Definition> {
    let definition = Definition { body: class.body, binding: class.data(db).binding? };
    let Binding { global, storage, .. } = definition.data(db);
    let is_global = global.is_some() || *storage == Some(Storage::Member);
    (is_global && runs(db, class.body.file(db))).then_some(definition)
}

/// How code at a place gets the constructor of a class, or of an interface such as `Error`.
pub(super) fn class_value(cx: &BodyContext, nominal: Nominal, anchor: Anchor) -> Option<ClassValue> {
    if let Nominal::Class(class) = nominal
        && let Some(definition) = global_class(cx.db, class)
    {
        return Some(ClassValue::Global(definition));
    }
    let name = Reference { name: nominal.name(cx.db).clone(), scope: cx.body.scope_at(anchor), anchor };
    let found = names::resolve(cx.db, cx.id, &name, Meanings::VALUE)?.binding()?;
    let is_own = match nominal {
        Nominal::Class(class) => {
            found.body == class.body && found.data(cx.db).declarations.contains(&Declaration::Class(class.class))
        }
        Nominal::Interface(definition) => found == definition,
    };
    let is_import = || syntax::resolve(cx.db, cx.id, &name, Meanings::VALUE).is_some_and(|it| it != found);
    (is_own && !is_import()).then_some(ClassValue::Named(name))
}

/// The test for one member of a union, if there is an exact one.
pub(super) fn test_for(cx: &BodyContext, member: &Ty, anchor: Anchor) -> Option<Test> {
    Some(match member {
        Ty::Sized(Scalar::F16 | Scalar::F32) | Ty::Number => Test::Kind("number"),
        Ty::Sized(scalar) => Test::Fits(*scalar),
        Ty::String => Test::Kind("string"),
        Ty::BigInt => Test::Kind("bigint"),
        Ty::Symbol => Test::Kind("symbol"),
        Ty::Undefined | Ty::Void => Test::Kind("undefined"),
        Ty::Null => Test::Equals(Literal::Null),
        Ty::Unit(unit) => Test::Equals(match &unit.value {
            Constant::Boolean(truth) => Literal::Boolean(*truth),
            Constant::Number(number) => Literal::Number(*number),
            Constant::String(text) => Literal::String((**text).into()),
            Constant::BigInt(digits) => Literal::BigInt(digits.clone()),
            Constant::Symbol(_) => return None,
        }),
        Ty::Instance(nominal, _) => Test::Instance(class_value(cx, *nominal, anchor)?),
        _ => return None,
    })
}

fn tests_for(cx: &BodyContext, diagnostics: &mut Diagnostics, ty: &Ty, code: u32, anchor: Anchor) -> Option<Vec<Test>> {
    // Nothing is an instance of a class whose file never runs.
    let may_exist = |it: &&Ty| !matches!(it, Ty::Instance(Nominal::Class(it), _) if !it.data(cx.db).ambient && !runs(cx.db, it.body.file(cx.db)));
    let tests: Option<_> = ty.members().iter().filter(may_exist).map(|it| test_for(cx, it, anchor)).collect();
    if tests.is_none() {
        diagnostics.report(code, anchor, || {
            format!(
                "no test tells whether a value is {}; use a primitive, a class or a union of them",
                cx.typer.show(ty)
            )
        });
    }
    tests
}

pub(super) fn add_catches(cx: &BodyContext, diagnostics: &mut Diagnostics, native: &mut Native) {
    for (_, statement) in cx.body.stmts.iter() {
        let &Stmt::Try { catch: Some(Catch { scope, annotation: Some(written), .. }), .. } = statement else {
            continue;
        };
        let ty = cx.typer.declared(cx.id, written);
        let anchor = cx.body.anchor(written);
        if !ty.is_dynamic() && ty != Ty::Unknown && cx.extends_at(anchor) {
            native.catches.extend(tests_for(cx, diagnostics, &ty, 1196, anchor).map(|tests| (scope, tests)));
        }
    }
}

/// The type that an expression names, if it names no value.
pub fn type_named_by(cx: &BodyContext, expr: ExprId) -> Option<Ty> {
    type_applied_by(cx, expr, &[])
}

pub(super) fn type_applied_by(cx: &BodyContext, expr: ExprId, arguments: &[TypeSyntaxId]) -> Option<Ty> {
    let Expr::Name(name) = &cx.body[expr] else { return None };
    let db = cx.db;
    let id = cx.id;
    let value = cx.is_extended.then(|| names::resolve(db, id, name, Meanings::VALUE))?;
    if matches!(value, Some(Found::Binding(_) | Found::Module(_))) || !cx.extends_at(name.anchor) {
        return None;
    }
    let Some(definition) = names::resolve(db, id, name, Meanings::TYPE).and_then(Found::binding) else {
        let keywords =
            [("string", Ty::String), ("number", Ty::Number), ("boolean", Ty::boolean()), ("bigint", Ty::BigInt)];
        return keywords.into_iter().find(|it| name.name == it.0).map(|it| it.1);
    };
    // If the name resolves to an unsure value, it may be a real global. It is surely just a type only if it is a native
    // one, or if the file itself declares or imports it.
    let is_sure = value.is_none()
        || names::native_name(db, definition).is_some()
        || syntax::resolve(db, id, name, Meanings::VALUE).is_some();
    is_sure.then(|| cx.typer.named(Found::Binding(definition), cx.typer.all_declared(id, arguments)))
}
