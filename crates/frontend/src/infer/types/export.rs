//! Turns the checker's types into the public [`Type`], which refers to nothing in the database.

use indexmap::IndexSet;
use tsir::internal::semantics::Scalar;

use super::display::spell_name;
use super::*;
use crate::hir::{Name, TypeSyntax, TypeSyntaxId};
use crate::syntax::{self, BodyId};
use crate::types::{self as public, Element, Type};

// The documentation of `Type` states both limits.
const DEEPEST: u32 = 8;
const MOST_PARTS: u32 = 2000;

impl Typer<'_> {
    pub fn export(&self, ty: &Ty) -> Type {
        Exporter { typer: self, depth: 0, parts_left: MOST_PARTS }.export(ty)
    }
}

struct Exporter<'t, 'a> {
    typer: &'t Typer<'a>,
    depth: u32,
    parts_left: u32,
}

impl Exporter<'_, '_> {
    fn export(&mut self, ty: &Ty) -> Type {
        if self.depth > DEEPEST || self.parts_left == 0 {
            return Type::Truncated;
        }
        self.parts_left -= 1;
        self.depth += 1;
        let exported = self.convert(ty);
        self.depth -= 1;
        exported
    }

    /// Exports the entries of a list. If the budget runs out, the list ends with the first entry that is truncated.
    fn list<T, R>(&mut self, all: impl IntoIterator<Item = T>, mut export: impl FnMut(&mut Self, T) -> R) -> Vec<R> {
        let mut exported = Vec::new();
        for entry in all {
            let is_last = self.parts_left == 0 || self.depth > DEEPEST;
            exported.push(export(self, entry));
            if is_last {
                break;
            }
        }
        exported
    }

    fn convert(&mut self, ty: &Ty) -> Type {
        let db = self.typer.db;
        match ty {
            Ty::Unsure | Ty::Pending(..) => Type::Unresolved,
            Ty::Any => Type::Any,
            Ty::Unknown => Type::Unknown,
            Ty::Never => Type::Never,
            Ty::Void => Type::Void,
            Ty::Undefined => Type::Undefined,
            Ty::Null => Type::Null,
            Ty::Number => Type::Number,
            Ty::String | Ty::Template(_) => Type::String,
            Ty::BigInt => Type::BigInt,
            Ty::Symbol => Type::Symbol,
            Ty::NonPrimitive => Type::NonPrimitive,
            Ty::Sized(scalar) => sized(*scalar),
            Ty::Unit(unit) => literal(&unit.value),
            Ty::Union(members) => self.union(members),
            Ty::Intersection(factors) => Type::Intersection(self.list(factors.iter(), Self::export)),
            Ty::Array { element, readonly } => {
                Type::Array { element: self.export(element).into(), is_readonly: *readonly }
            }
            // The checker keeps an array literal as a tuple in case its context wants one, but to users it is an array.
            Ty::Tuple(tuple) if tuple.fresh => self.convert(&self.typer.widen(ty)),
            Ty::Tuple(tuple) => Type::Tuple { elements: self.elements(tuple), is_readonly: tuple.readonly },
            Ty::Instance(nominal, arguments) => self.instance(*nominal, arguments),
            Ty::Class(class, _) => Type::TypeOf(class.data(db).name.to_string()),
            Ty::Namespace(definition) => Type::TypeOf(definition.data(db).name.to_string()),
            Ty::Module(file) => Type::TypeOf(crate::db::file_label(db, *file).to_string()),
            Ty::Written(body, written, arguments) => self.written(ty, *body, *written, arguments),
            Ty::Object(_) => self.object(ty),
            Ty::Function(overloads) => self.function(overloads),
            Ty::Variable(Variable::This(_)) => Type::Parameter("this".into()),
            Ty::Variable(Variable::Free(body, parameter) | Variable::Bound(body, parameter)) => {
                Type::Parameter(syntax::body(db, *body)[*parameter].name.to_string())
            }
        }
    }

    /// The checker has `boolean` and each enum as the union of its values, so those are put together again.
    fn union(&mut self, members: &[Ty]) -> Type {
        #[derive(PartialEq, Eq, Hash)]
        enum Part<'t> {
            Boolean,
            Enum(&'t Name),
            Other(Ty),
        }
        let typer = self.typer;
        let present: IndexSet<_> = members.iter().map(|member| member.with_freshness(false)).collect();
        let is_complete = Memo::default();
        let part = |member: &Ty| {
            let Ty::Unit(unit) = member else { return Part::Other(member.clone()) };
            let whole = typer.without_literals(member);
            match is_complete.get_or(whole.clone(), || whole.members().iter().all(|it| present.contains(it))) {
                true if let Some((of, _)) = unit.member => Part::Enum(&of.data(typer.db).name),
                true if matches!(unit.value, Constant::Boolean(_)) => Part::Boolean,
                _ => Part::Other(member.clone()),
            }
        };
        let parts: IndexSet<_> = present.iter().map(part).collect();
        let exported = self.list(parts, |this, part| match part {
            Part::Boolean => Type::Boolean,
            Part::Enum(name) => Type::Enum(name.to_string()),
            Part::Other(member) => this.export(&member),
        });
        single_or(exported, Type::Union)
    }

    fn elements(&mut self, tuple: &Tuple) -> Vec<Element> {
        self.list(&tuple.elements, |this, (arity, ty)| match arity {
            Arity::Required => Element::Required(this.export(ty)),
            Arity::Optional => Element::Optional(this.export(ty)),
            Arity::Rest => Element::Rest(this.export(ty)),
            Arity::Spread => Element::Spread(this.export(ty)),
        })
    }

    fn instance(&mut self, nominal: Nominal, arguments: &[Ty]) -> Type {
        let name = nominal.name(self.typer.db).to_string();
        let (enclosing, _) = nominal.variables(self.typer.db);
        let arguments = self.list(&arguments[enclosing.len()..], Self::export);
        match nominal {
            Nominal::Class(_) => Type::Class { name, arguments },
            Nominal::Interface(_) => Type::Interface { name, arguments },
        }
    }

    /// The checker expands aliases, so an alias is recognised by the syntax of its right-hand side.
    fn written(&mut self, ty: &Ty, id: BodyId, written: TypeSyntaxId, captured: &[Ty]) -> Type {
        let body = syntax::body(self.typer.db, id);
        if matches!(body[written], TypeSyntax::Conditional { .. }) {
            return Type::Unresolved;
        }
        let Some((_, alias)) = body.aliases.iter().find(|(_, alias)| alias.value == written) else {
            return self.object(ty);
        };
        let substitution = self.typer.substitution(id, written, captured);
        let arguments = self.list(&alias.type_parameters, |this, &parameter| {
            let bound = substitution.iter().find(|(variable, _)| *variable == Variable::Free(id, parameter));
            this.export(bound.map_or(&Ty::Unsure, |(_, argument)| argument))
        });
        Type::Alias { name: alias.name.name.to_string(), arguments, target: self.object(ty).into() }
    }

    fn object(&mut self, ty: &Ty) -> Type {
        Type::Object(self.list(self.typer.names(ty), |this, name| {
            let Property { ty, optional, readonly, .. } = this.typer.property(ty, &name).unwrap_or_default();
            let ty = this.export(&ty);
            let name = if ty == Type::Truncated { String::new() } else { spell_name(&name) };
            public::Property { name, ty, is_optional: optional, is_readonly: readonly }
        }))
    }

    fn function(&mut self, overloads: &Overloads) -> Type {
        let signatures = self.list(&overloads.signatures, |this, signature| {
            let parameters = this.elements(&signature.parameter_list());
            let result = this.export(&signature.returns).into();
            if overloads.constructs {
                Type::Constructor { parameters, result }
            } else {
                Type::Function { parameters, result }
            }
        });
        single_or(signatures, Type::Intersection)
    }
}

fn single_or(types: Vec<Type>, combine: fn(Vec<Type>) -> Type) -> Type {
    <[Type; 1]>::try_from(types).map_or_else(combine, |[only]| only)
}

fn sized(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Char => Type::Char,
        _ if scalar.is_integer() => Type::Integer { bits: scalar.bits(), is_signed: scalar.is_signed() },
        _ => Type::Float { bits: scalar.bits() },
    }
}

fn literal(value: &Constant) -> Type {
    match value {
        Constant::Boolean(truth) => Type::BooleanLiteral(*truth),
        Constant::Number(number) => Type::NumberLiteral(number.value()),
        Constant::String(text) => Type::StringLiteral(text.to_string()),
        Constant::BigInt(digits) => Type::BigIntLiteral(digits.to_string()),
        Constant::Symbol(_) => Type::Symbol,
    }
}
