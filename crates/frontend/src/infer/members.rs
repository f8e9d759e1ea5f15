//! The properties, elements and signatures of a type.

use std::sync::Arc;

use super::body::Inferrer;
use super::declared::{annotated, declared};
use super::library::{self, builtin, builtin_name};
use super::settle;
use super::ty::{ClassRef, FunctionRef, Signature, Substitution, Ty, bind};
use crate::db::Db;
use crate::hir::*;
use crate::modules::Resolution;
use crate::syntax::{self, BodyId};

/// Inheritance is followed only this far, which also ends a cycle.
const DEEPEST_INHERITANCE: u32 = 24;

/// What a class shows, apart from its members' types.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct ClassOutline {
    pub path: Name,
    pub parameters: Vec<TypeParameterId>,
    pub parent: Option<Ty>,
    /// `None` if it has that of its parent.
    constructor: Option<FunctionRef>,
}

#[salsa::tracked(cycle_initial = |_, _, _, _, _| ClassOutline::default(), cycle_fn = |_, cycle, last, new, _, _| settle(cycle, last, new))]
pub(super) fn class_outline(db: &dyn Db, id: BodyId, class: ClassId) -> ClassOutline {
    let class = &syntax::body(db, id)[class];
    let arguments: Vec<_> = class.extends_arguments.iter().map(|&argument| declared(db, id, argument)).collect();
    let parent = class.extends.map(|parent| match Inferrer::new(db, id).expr(parent, None) {
        Ty::Class(parent) => Ty::Instance(parent, arguments.into()),
        other => signatures(db, &other, true).first().map_or(Ty::Any, |it| {
            it.returns.substitute(&it.variables.iter().copied().zip(arguments).collect::<Vec<_>>())
        }),
    });
    let constructor = class
        .constructor
        .as_ref()
        .map(|callable| function_ref(db, id, callable))
        .filter(|it| is_written(db, it.body, it.function));
    ClassOutline { path: class.path.clone(), parameters: class.type_parameters.clone(), parent, constructor }
}

#[salsa::tracked(returns(copy))]
fn is_written(db: &dyn Db, id: BodyId, constructor: FunctionId) -> bool {
    syntax::body(db, id)[constructor].construction.as_ref().is_some_and(|construction| !construction.implicit)
}

pub(super) fn function_ref(db: &dyn Db, id: BodyId, callable: &Callable) -> FunctionRef {
    let (body, function) = id.function(db, callable);
    FunctionRef { body, function }
}

/// The type of a class's own member.
#[salsa::tracked(cycle_initial = |_, _, _, _, _, _, _| None, cycle_fn = |_, cycle, last, new, _, _, _, _| settle(cycle, last, new))]
fn class_member(db: &dyn Db, id: BodyId, class: ClassId, name: Name, is_static: bool) -> Option<Ty> {
    let class = &syntax::body(db, id)[class];
    let constructor = || class.constructor.as_ref().map(|callable| function_ref(db, id, callable));
    let mut overloads = Vec::new();
    for member in class.members.iter().filter(|member| member.modifiers.is_static == is_static) {
        match &member.kind {
            MemberKind::Method { key, role, function } if key.name() == &*name => match role {
                Role::Getter => return Some(function_ref(db, id, function).signature(db).returns),
                Role::Method => overloads.push(function_ref(db, id, function)),
                _ => {}
            },
            MemberKind::ParameterProperty { name: own, index } if own.name == name => {
                return constructor()?.signature(db).parameter(db, *index);
            }
            MemberKind::Field { key, annotation, initializer } if key.name() == &*name => {
                let ty = annotated(db, id, *annotation).or_else(|| match (*initializer)? {
                    Initializer::Here(value) => Some(Inferrer::new(db, id).expr(value, None)),
                    Initializer::InConstructor(position) => {
                        let FunctionRef { body, function } = constructor()?;
                        let field = syntax::body(db, body)[function].construction.as_ref()?.fields.get(position)?;
                        Some(Inferrer::new(db, body).expr(field.value?, None))
                    }
                });
                return Some(ty.unwrap_or(Ty::Any).or(if member.modifiers.optional { Ty::Nullish } else { Ty::Never }));
            }
            _ => {}
        }
    }
    (!overloads.is_empty()).then(|| Ty::Function(overloads.into(), Arc::default()))
}

/// A list of written members, with what its type parameters stand for.
pub(super) struct Written<'a> {
    body: BodyId,
    pub members: &'a [TypeMember],
    map: Substitution,
}

/// The member lists of an interface, those that it extends included, or of a written object type.
pub(super) fn written<'a>(db: &'a dyn Db, ty: &Ty, depth: u32) -> Vec<Written<'a>> {
    match ty {
        Ty::Written(body, syntax, map) if let TypeSyntax::Object(members) = &syntax::body(db, *body)[*syntax] => {
            vec![Written { body: *body, members, map: map.clone() }]
        }
        Ty::Interface(definition, arguments) if depth < DEEPEST_INHERITANCE => {
            let (id, mut lists) = (definition.body, Vec::new());
            for declaration in &definition.data(db).declarations {
                let Declaration::Interface(interface) = declaration else { continue };
                let interface = &syntax::body(db, id)[*interface];
                let map = bind(id, &interface.type_parameters, arguments);
                lists.push(Written { body: id, members: &interface.members, map: map.clone() });
                lists.extend(
                    interface
                        .extends
                        .iter()
                        .flat_map(|&parent| written(db, &declared(db, id, parent).substitute(&map), depth + 1)),
                );
            }
            lists
        }
        _ => Vec::new(),
    }
}

impl Written<'_> {
    fn property(&self, db: &dyn Db, name: &str) -> Option<Ty> {
        let mut overloads = Vec::new();
        for member in self.members {
            match *member {
                TypeMember::Property { ref key, annotation, optional, .. } if key.name() == name => {
                    let ty = annotated(db, self.body, annotation).unwrap_or(Ty::Any).substitute(&self.map);
                    return Some(if optional { ty.or(Ty::Nullish) } else { ty });
                }
                TypeMember::Method { ref key, function, .. } if key.name() == name => {
                    match syntax::body(db, self.body)[function].role {
                        Role::Getter => {
                            return Some(
                                FunctionRef { body: self.body, function }.signature(db).returns.substitute(&self.map),
                            );
                        }
                        Role::Setter => {}
                        _ => overloads.push(FunctionRef { body: self.body, function }),
                    }
                }
                _ => {}
            }
        }
        (!overloads.is_empty()).then(|| Ty::Function(overloads.into(), self.map.clone()))
    }

    fn index(&self, db: &dyn Db) -> Option<Ty> {
        let value = self
            .members
            .iter()
            .find_map(|member| if let TypeMember::Index(index) = member { index.value } else { None })?;
        Some(declared(db, self.body, value).substitute(&self.map))
    }
}

/// The type whose members a type has.
pub(super) fn apparent(db: &dyn Db, ty: &Ty) -> Ty {
    let mut ty = ty.clone();
    for _ in 0..DEEPEST_INHERITANCE {
        let Ty::Variable(variable) = ty else { return ty };
        ty = annotated(db, variable.body, syntax::body(db, variable.body)[variable.parameter].constraint)
            .unwrap_or(Ty::Any);
    }
    Ty::Any
}

/// The instance, then the same as each class or type that it extends.
fn ancestry(db: &dyn Db, instance: Ty) -> impl Iterator<Item = Ty> {
    let parent = move |ty: &Ty| {
        let Ty::Instance(class, arguments) = ty else { return None };
        let outline = class_outline(db, class.body, class.class);
        Some(outline.parent.as_ref()?.substitute(&bind(class.body, &outline.parameters, arguments)))
    };
    std::iter::successors(Some(instance), parent).take(DEEPEST_INHERITANCE as usize)
}

pub(super) fn ancestors(db: &dyn Db, class: ClassRef) -> impl Iterator<Item = ClassRef> {
    ancestry(db, Ty::Instance(class, Arc::default()))
        .filter_map(|ty| if let Ty::Instance(class, _) = ty { Some(class) } else { None })
}

/// For a union, it is that of the members that have it, which is all that narrowing would have left.
pub(super) fn property(db: &dyn Db, ty: &Ty, name: &Name) -> Option<Ty> {
    let of_builtin = |interface: &str, arguments: &[Ty]| property(db, &builtin(db, interface, arguments), name);
    match &apparent(db, ty) {
        Ty::Any | Ty::Nullish => None,
        Ty::Never => Some(Ty::Never),
        Ty::Union(members) => members.iter().filter_map(|member| property(db, member, name)).reduce(Ty::or),
        Ty::Intersection(parts) => parts.iter().find_map(|part| property(db, part, name)),
        Ty::Boolean => of_builtin("Boolean", &[]),
        Ty::Number => of_builtin("Number", &[]),
        Ty::String => of_builtin("String", &[]),
        Ty::BigInt => of_builtin("BigInt", &[]),
        Ty::Symbol => of_builtin("Symbol", &[]),
        Ty::Function(..) | Ty::Closure(_) | Ty::Variable(_) => of_builtin("Function", &[]),
        array @ (Ty::Array(_) | Ty::Tuple(_)) => match (&**name, of_builtin("Array", &[element(db, array, None)])) {
            ("length", _) => Some(Ty::Number),
            (_, found) => found,
        },
        Ty::Object(properties) => properties.iter().rfind(|(own, _)| own == name).map(|(_, ty)| ty.clone()),
        Ty::Dictionary(value) => Some((**value).clone()),
        Ty::Class(class) => ancestors(db, *class)
            .find_map(|class| class_member(db, class.body, class.class, name.clone(), true).clone()),
        instance @ Ty::Instance(..) => ancestry(db, instance.clone()).find_map(|ancestor| match ancestor {
            Ty::Instance(class, arguments) => {
                let map = bind(class.body, &class_outline(db, class.body, class.class).parameters, &arguments);
                Some(class_member(db, class.body, class.class, name.clone(), false).as_ref()?.substitute(&map))
            }
            other => property(db, &other, name),
        }),
        Ty::Namespace(owner) => library::inside(db, Resolution::Binding(*owner), name, Meanings::VALUE)
            .map(|it| library::value_type(db, it)),
        Ty::Module(file) => {
            library::inside(db, Resolution::Module(*file), name, Meanings::VALUE).map(|it| library::value_type(db, it))
        }
        other @ (Ty::Interface(..) | Ty::Written(..)) => {
            let lists = written(db, other, 0);
            lists
                .iter()
                .find_map(|list| list.property(db, name))
                .or_else(|| lists.iter().find_map(|list| list.index(db)))
        }
    }
}

/// The type of `value[key]`, perhaps for a known position.
pub(super) fn element(db: &dyn Db, ty: &Ty, position: Option<usize>) -> Ty {
    Ty::union(apparent(db, ty).members().iter().map(|member| {
        match member {
            Ty::Nullish => Ty::Never,
            Ty::String => Ty::String,
            Ty::Array(element) | Ty::Dictionary(element) => (**element).clone(),
            Ty::Tuple(elements) => position
                .and_then(|position| elements.get(position).cloned())
                .unwrap_or_else(|| Ty::union(elements.iter().cloned())),
            other => written(db, other, 0).iter().find_map(|list| list.index(db)).unwrap_or(Ty::Any),
        }
    }))
}

/// What iterating gives.
pub(super) fn iterated(db: &dyn Db, ty: &Ty) -> Ty {
    Ty::union(apparent(db, ty).members().iter().map(|member| match member {
        Ty::Interface(definition, arguments) => match builtin_name(db, *definition) {
            Some("Map" | "ReadonlyMap") => Ty::Tuple(arguments.clone()),
            Some(name)
                if name.ends_with("Set")
                    || ["Iterable", "Iterator", "Generator"].iter().any(|word| name.contains(word)) =>
            {
                arguments.first().cloned().unwrap_or(Ty::Any)
            }
            _ => element(db, member, None),
        },
        Ty::Dictionary(_) => Ty::Any,
        other => element(db, other, None),
    }))
}

pub(super) fn awaited(db: &dyn Db, ty: &Ty) -> Ty {
    Ty::union(ty.members().iter().map(|member| match member {
        Ty::Interface(definition, arguments)
            if matches!(builtin_name(db, *definition), Some("Promise" | "PromiseLike")) =>
        {
            arguments.first().map_or(Ty::Any, |value| awaited(db, value))
        }
        other => other.clone(),
    }))
}

/// The ways to call a value or, if `constructs`, to use it with `new`.
pub(super) fn signatures(db: &dyn Db, ty: &Ty, constructs: bool) -> Vec<Signature> {
    match &apparent(db, ty) {
        Ty::Union(members) | Ty::Intersection(members) => {
            members.iter().flat_map(|member| signatures(db, member, constructs)).collect()
        }
        Ty::Closure(signature) if !constructs => vec![(**signature).clone()],
        Ty::Function(overloads, map) if !constructs => {
            overloads.iter().map(|overload| overload.signature(db).substitute(map)).collect()
        }
        Ty::Class(class) if constructs => {
            let (returns, outline) = (class.own_instance(db), class_outline(db, class.body, class.class));
            let constructor = ancestry(db, returns.clone()).find_map(|ancestor| {
                let Ty::Instance(class, arguments) = ancestor else { return None };
                let outline = class_outline(db, class.body, class.class);
                Some(outline.constructor?.signature(db).substitute(&bind(class.body, &outline.parameters, &arguments)))
            });
            let variables = bind(class.body, &outline.parameters, &[]).iter().map(|(variable, _)| *variable).collect();
            vec![Signature { variables, returns, ..constructor.unwrap_or_default() }]
        }
        other => {
            let of_list = |list: &Written| -> Vec<Signature> {
                let functions = list.members.iter().filter_map(|member| match (member, constructs) {
                    (TypeMember::Call(function), false) | (TypeMember::Construct(function), true) => Some(*function),
                    _ => None,
                });
                functions
                    .map(|function| FunctionRef { body: list.body, function }.signature(db).substitute(&list.map))
                    .collect()
            };
            written(db, other, 0).iter().flat_map(of_list).collect()
        }
    }
}
