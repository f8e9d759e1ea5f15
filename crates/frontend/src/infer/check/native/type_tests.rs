//! Testing a value for a type: in a typed `catch`, and in `instanceof`.

use tsir::internal::semantics::Scalar;

use super::Note;
use crate::hir::*;
use crate::infer::check::Checker;
use crate::infer::names::{self, Found};
use crate::infer::native::{ClassValue, Form, Native, Test};
use crate::infer::types::*;
use crate::syntax::{self, Definition};

/// Firewall: whether a file's code is part of the program.
#[salsa::tracked(returns(copy))]
fn runs(db: &dyn crate::db::Db, file: crate::db::File) -> bool {
    crate::modules::evaluation_order(db).contains(&file)
}

impl Checker<'_> {
    /// The binding of a class, if any code can load that.
    pub(super) fn global_class(&self, class: ClassRef) -> Option<Definition> {
        let definition = Definition { body: class.body, binding: class.data(self.db).binding? };
        let Binding { global, storage, .. } = definition.data(self.db);
        let is_global = global.is_some() || *storage == Some(Storage::Member);
        (is_global && runs(self.db, class.body.file(self.db))).then_some(definition)
    }

    /// How code at a place gets the constructor of a class, or of an interface such as `Error`.
    pub(super) fn class_value(&self, nominal: Nominal, anchor: Anchor) -> Option<ClassValue> {
        if let Nominal::Class(class) = nominal
            && let Some(definition) = self.global_class(class)
        {
            return Some(ClassValue::Global(definition));
        }
        let name = Reference { name: nominal.name(self.db).clone(), scope: self.body.scope_at(anchor), anchor };
        let found = names::resolve(self.db, self.id, &name, Meanings::VALUE)?.binding()?;
        let is_own = match nominal {
            Nominal::Class(class) => {
                found.body == class.body && found.data(self.db).declarations.contains(&Declaration::Class(class.class))
            }
            Nominal::Interface(definition) => found == definition,
        };
        let is_import = || syntax::resolve(self.db, self.id, &name, Meanings::VALUE).is_some_and(|it| it != found);
        (is_own && !is_import()).then_some(ClassValue::Named(name))
    }

    /// The test for one member of a union, if there is an exact one.
    pub(super) fn test_for(&self, member: &Ty, anchor: Anchor) -> Option<Test> {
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
            Ty::Instance(nominal, _) => Test::Instance(self.class_value(*nominal, anchor)?),
            _ => return None,
        })
    }

    fn tests_for(&mut self, ty: &Ty, code: u32, anchor: Anchor) -> Option<Vec<Test>> {
        // Nothing is an instance of a class whose file never runs.
        let may_exist = |it: &&Ty| !matches!(it, Ty::Instance(Nominal::Class(it), _) if !it.data(self.db).ambient && !runs(self.db, it.body.file(self.db)));
        let tests: Option<_> = ty.members().iter().filter(may_exist).map(|it| self.test_for(it, anchor)).collect();
        if tests.is_none() {
            self.report(code, anchor, |typer| {
                format!(
                    "no test tells whether a value is {}; use a primitive, a class or a union of them",
                    typer.show(ty)
                )
            });
        }
        tests
    }

    pub(super) fn add_catches(&mut self, native: &mut Native) {
        for (_, statement) in self.body.stmts.iter() {
            let &Stmt::Try { catch: Some(Catch { scope, annotation: Some(written), .. }), .. } = statement else {
                continue;
            };
            let (ty, anchor) = (self.typer.declared(self.id, written), self.body.anchor(written));
            if !ty.is_dynamic() && ty != Ty::Unknown && self.extends_at(anchor) {
                native.catches.extend(self.tests_for(&ty, 1196, anchor).map(|tests| (scope, tests)));
            }
        }
    }

    /// The type that an expression names, if it names no value.
    pub fn type_named_by(&self, expr: ExprId) -> Option<Ty> {
        self.type_applied_by(expr, &[])
    }

    pub(super) fn type_applied_by(&self, expr: ExprId, arguments: &[TypeSyntaxId]) -> Option<Ty> {
        let Expr::Name(name) = &self.body[expr] else { return None };
        let (db, id) = (self.db, self.id);
        let value = self.is_extended.then(|| names::resolve(db, id, name, Meanings::VALUE))?;
        if matches!(value, Some(Found::Binding(_) | Found::Module(_))) || !self.extends_at(name.anchor) {
            return None;
        }
        let Some(definition) = names::resolve(db, id, name, Meanings::TYPE).and_then(Found::binding) else {
            let keywords =
                [("string", Ty::String), ("number", Ty::Number), ("boolean", Ty::boolean()), ("bigint", Ty::BigInt)];
            return keywords.into_iter().find(|it| name.name == it.0).map(|it| it.1);
        };
        // A value that is not seen may be a global, unless it is an import of this very type.
        let is_sure = value.is_none()
            || names::native_name(db, definition).is_some()
            || syntax::resolve(db, id, name, Meanings::VALUE).is_some();
        is_sure.then(|| self.typer.named(Found::Binding(definition), self.typer.all_declared(id, arguments)))
    }

    pub(super) fn instance_of_type(&mut self, expr: ExprId, [value, written]: [ExprId; 2]) -> Option<Ty> {
        let ty = self.type_named_by(written)?;
        self.visit([value]);
        if let Some(tests) = self.tests_for(&ty, 2693, self.body.anchor(written)) {
            self.note(expr, Note::Form(Form::Is(tests)));
        }
        Some(Ty::boolean())
    }
}
