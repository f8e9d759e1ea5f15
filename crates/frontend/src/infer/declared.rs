//! What a written type stands for.

use std::sync::Arc;

use super::library::{self, builtin_name};
use super::ty::{ClassRef, FunctionRef, Ty, Variable, bind};
use super::{members, settle};
use crate::db::Db;
use crate::hir::*;
use crate::modules::{self, Resolution};
use crate::syntax::{self, BodyId, Definition};

pub(super) fn literal_type(literal: &Literal) -> Ty {
    match literal {
        Literal::Null => Ty::Nullish,
        Literal::Boolean(_) => Ty::Boolean,
        Literal::Number(_) => Ty::Number,
        Literal::String(_) => Ty::String,
        Literal::BigInt(_) => Ty::BigInt,
    }
}

pub(super) fn annotated(db: &dyn Db, id: BodyId, annotation: Option<TypeSyntaxId>) -> Option<Ty> {
    annotation.map(|syntax| declared(db, id, syntax))
}

pub(super) fn declared(db: &dyn Db, id: BodyId, syntax: TypeSyntaxId) -> Ty {
    let body = syntax::body(db, id);
    let one = |syntax: &TypeSyntaxId| declared(db, id, *syntax);
    let all = |types: &[TypeSyntaxId]| types.iter().map(one).collect::<Vec<_>>();
    match &body[syntax] {
        TypeSyntax::Keyword(keyword) => match keyword {
            Keyword::Any | Keyword::Unknown | Keyword::Object | Keyword::Intrinsic => Ty::Any,
            Keyword::Never => Ty::Never,
            Keyword::Void | Keyword::Undefined | Keyword::Null => Ty::Nullish,
            Keyword::Boolean => Ty::Boolean,
            Keyword::Number => Ty::Number,
            Keyword::String => Ty::String,
            Keyword::BigInt => Ty::BigInt,
            Keyword::Symbol => Ty::Symbol,
        },
        TypeSyntax::Literal(literal) => literal_type(literal),
        TypeSyntax::Template { .. } => Ty::String,
        TypeSyntax::UniqueSymbol => Ty::Symbol,
        TypeSyntax::Predicate { asserts, .. } => {
            if *asserts {
                Ty::Nullish
            } else {
                Ty::Boolean
            }
        }
        TypeSyntax::This(scope) => this_type(db, id, *scope, false),
        TypeSyntax::Named { path, arguments } => named(db, follow(db, id, path, Meanings::TYPE), all(arguments)),
        TypeSyntax::Import { specifier, names, arguments, is_typeof: false } => {
            let module = modules::imported_file(db, id.file(db), specifier.clone()).map(Resolution::Module);
            named(
                db,
                names.iter().fold(module, |owner, name| library::inside(db, owner?, &name.name, Meanings::ANY)),
                all(arguments),
            )
        }
        TypeSyntax::TypeOf { path, .. } => {
            let first = library::resolve(db, id, &path.first, Meanings::VALUE)
                .map_or(Ty::Any, |first| library::value_type(db, first));
            path.rest.iter().fold(first, |owner, name| members::property(db, &owner, &name.name).unwrap_or(Ty::Any))
        }
        TypeSyntax::Array(element) => Ty::array(one(element)),
        TypeSyntax::Tuple(elements) if elements.iter().any(|element| element.rest) => Ty::array(Ty::union(
            elements.iter().map(|it| if it.rest { members::iterated(db, &one(&it.ty)) } else { one(&it.ty) }),
        )),
        TypeSyntax::Tuple(elements) => Ty::Tuple(
            elements.iter().map(|it| one(&it.ty).or(if it.optional { Ty::Nullish } else { Ty::Never })).collect(),
        ),
        TypeSyntax::Union(members) => Ty::union(all(members)),
        TypeSyntax::Intersection(parts) => {
            let parts = all(parts);
            let primitive = parts
                .iter()
                .find(|part| matches!(part, Ty::Number | Ty::String | Ty::Boolean | Ty::BigInt | Ty::Array(_)));
            primitive.cloned().unwrap_or(Ty::Intersection(parts.into()))
        }
        TypeSyntax::Readonly(inner) => one(inner),
        TypeSyntax::Object(_) => Ty::Written(id, syntax, Arc::default()),
        TypeSyntax::Function(function) => {
            Ty::Function([FunctionRef { body: id, function: *function }].into(), Arc::default())
        }
        TypeSyntax::Indexed { object, index } => match &body[*index] {
            TypeSyntax::Literal(Literal::String(name)) => {
                members::property(db, &one(object), &name.to_string().into()).unwrap_or(Ty::Any)
            }
            _ => members::element(db, &one(object), None),
        },
        TypeSyntax::Mapped(mapped) => Ty::Dictionary(annotated(db, id, mapped.value).unwrap_or(Ty::Any).into()),
        TypeSyntax::Conditional { then, otherwise, .. } => one(then).or(one(otherwise)),
        TypeSyntax::Constructor { .. } | TypeSyntax::Infer(_) | TypeSyntax::KeyOf(_) | TypeSyntax::Import { .. } => {
            Ty::Any
        }
    }
}

fn follow(db: &dyn Db, id: BodyId, path: &Path, meanings: Meanings) -> Option<Resolution> {
    let first =
        library::resolve(db, id, &path.first, if path.rest.is_empty() { meanings } else { Meanings::NAMESPACE });
    path.rest.iter().fold(first, |owner, name| library::inside(db, owner?, &name.name, Meanings::ANY))
}

fn named(db: &dyn Db, resolution: Option<Resolution>, arguments: Vec<Ty>) -> Ty {
    let Some(Resolution::Binding(definition)) = resolution else { return Ty::Any };
    let first = || arguments.first().cloned().unwrap_or(Ty::Any);
    match builtin_name(db, definition) {
        Some("Array" | "ReadonlyArray") => Ty::array(first()),
        Some("Readonly" | "Required" | "Pick" | "Omit" | "Exclude" | "Extract" | "NoInfer") => first(),
        Some("NonNullable") => first().non_null(),
        _ => {
            let (parameters, generic) = generic_type(db, definition.body, definition.binding);
            generic.substitute(&bind(definition.body, parameters, &arguments))
        }
    }
}

/// What a name of a type stands for, in terms of its type parameters.
#[salsa::tracked(cycle_initial = |_, _, _, _, _| (Vec::new(), Ty::Any), cycle_fn = |_, cycle, last, new, _, _| settle(cycle, last, new))]
fn generic_type(db: &dyn Db, id: BodyId, binding: BindingId) -> (Vec<TypeParameterId>, Ty) {
    let body = syntax::body(db, id);
    let class = body[binding].declarations.iter().find(|declaration| matches!(declaration, Declaration::Class(_)));
    let mut declarations = class.into_iter().chain(&body[binding].declarations);
    let found = declarations.find_map(|declaration| {
        Some(match *declaration {
            Declaration::Class(class) => {
                (body[class].type_parameters.clone(), ClassRef { body: id, class }.own_instance(db))
            }
            Declaration::Interface(interface) => {
                let parameters = &body[interface].type_parameters;
                (parameters.clone(), Ty::Interface(Definition { body: id, binding }, variables(id, parameters)))
            }
            Declaration::TypeAlias(alias) => (body[alias].type_parameters.clone(), declared(db, id, body[alias].value)),
            Declaration::TypeParameter(parameter) => (Vec::new(), Ty::Variable(Variable { body: id, parameter })),
            Declaration::Alias(ref path) => (Vec::new(), named(db, follow(db, id, path, Meanings::TYPE), Vec::new())),
            Declaration::Enum(of) => (Vec::new(), Ty::union(body[of].members.iter().map(enum_member_type))),
            Declaration::EnumMember { of, index } => (Vec::new(), enum_member_type(&body[of].members[index])),
            _ => return None,
        })
    });
    found.unwrap_or((Vec::new(), Ty::Any))
}

pub(super) fn enum_member_type(member: &EnumMember) -> Ty {
    member.value.as_ref().map_or(Ty::Number, literal_type)
}

fn variables(body: BodyId, parameters: &[TypeParameterId]) -> Arc<[Ty]> {
    parameters.iter().map(|&parameter| Ty::Variable(Variable { body, parameter })).collect()
}

impl ClassRef {
    /// The type of `this` in its methods.
    pub fn own_instance(self, db: &dyn Db) -> Ty {
        Ty::Instance(self, variables(self.body, &members::class_outline(db, self.body, self.class).parameters))
    }

    /// The nearest class around a scope.
    pub fn around(db: &dyn Db, id: BodyId, scope: ScopeId) -> Option<Self> {
        let body = syntax::body(db, id);
        let here = body
            .scopes_from(scope)
            .find_map(|scope| if let ScopeKind::Class(class) = body[scope].kind { Some(class) } else { None });
        let enclosing =
            || Some(Self { body: BodyId::module(db, id.file(db)), class: syntax::enclosing_class(db, id)? });
        here.map(|class| Self { body: id, class }).or_else(enclosing)
    }
}

/// The type of `this` in a scope, as a value or as a type.
pub(super) fn this_type(db: &dyn Db, id: BodyId, scope: ScopeId, as_value: bool) -> Ty {
    let body = syntax::body(db, id);
    let class = |is_static: bool| match ClassRef::around(db, id, scope) {
        Some(class) if is_static && as_value => Ty::Class(class),
        class => class.map_or(Ty::Any, |class| class.own_instance(db)),
    };
    let found = body.scopes_from(scope).find_map(|scope| match body[scope].kind {
        ScopeKind::Initializer { is_static } => Some(class(is_static)),
        ScopeKind::Interface(it) => Some(Ty::Interface(
            Definition { body: id, binding: body[it].binding },
            variables(id, &body[it].type_parameters),
        )),
        ScopeKind::Function(function) if as_value && body[function].role != Role::Arrow => {
            Some(match body[function].home {
                Home::None | Home::Object => annotated(db, id, body[function].this).unwrap_or(Ty::Any),
                home => class(home == Home::Static),
            })
        }
        _ => None,
    });
    found.unwrap_or_else(|| class(false))
}
