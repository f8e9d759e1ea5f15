//! The members that one class, interface or object type declares. Each is typed only when it is asked for.

use indexmap::IndexMap;

use super::{Property, *};
use crate::hir::{self, *};
use crate::infer::{expression_type, full_signature, has_inferred_result, names, settled, signature};
use crate::syntax::{self, BodyId};

/// Identifies a list of members in the source: an object type, an interface, or the instance or static side of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Listing {
    Written(TypeSyntaxId),
    Interface(InterfaceId),
    Instance(ClassId),
    Static(ClassId),
}

#[derive(Clone, Copy)]
enum Entry<'a> {
    OfType(&'a TypeMember),
    OfClass(ClassId, &'a hir::Member),
}

fn entries(body: &Body, listing: Listing) -> Vec<Entry<'_>> {
    match listing {
        Listing::Written(id) if let TypeSyntax::Object(members) = &body[id] => {
            members.iter().map(Entry::OfType).collect()
        }
        Listing::Written(_) => Vec::new(),
        Listing::Interface(id) => body[id].members.iter().map(Entry::OfType).collect(),
        Listing::Instance(id) | Listing::Static(id) => {
            let own =
                body[id].members.iter().filter(|it| it.modifiers.is_static == matches!(listing, Listing::Static(_)));
            own.map(|member| Entry::OfClass(id, member)).collect()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Outline {
    /// The positions of the entries that have each name.
    pub names: IndexMap<Name, Vec<usize>>,
    /// Whether some key is not known.
    pub is_open: bool,
    /// Whether some key is a member of an enum, which its name does not show.
    pub has_enum_key: bool,
}

impl Default for Outline {
    fn default() -> Self {
        Self { names: IndexMap::new(), is_open: true, has_enum_key: false }
    }
}

#[salsa::tracked(cycle_initial = |_, _, _, _, _| Outline::default(), cycle_fn = |_, cycle, _, new, _, _| settled(cycle, new))]
pub(super) fn outline(db: &dyn Db, id: BodyId, listing: Listing) -> Outline {
    let body = syntax::body(db, id);
    let mut outline = Outline { is_open: false, ..Outline::default() };
    for (position, entry) in entries(body, listing).into_iter().enumerate() {
        let key = match entry {
            Entry::OfType(TypeMember::Property { key, .. } | TypeMember::Method { key, .. }) => key_type(db, id, key),
            Entry::OfClass(_, member) => match &member.kind {
                MemberKind::Method { key, .. } | MemberKind::Field { key, .. } => key_type(db, id, key),
                MemberKind::ParameterProperty { name, .. } => Ty::text(&name.name),
                _ => continue,
            },
            Entry::OfType(_) => continue,
        };
        outline.has_enum_key |= key.is_enum_member();
        match key.constant() {
            Some(name) => outline.names.entry(name.text()).or_default().push(position),
            None => outline.is_open = true,
        }
    }
    outline
}

fn key_type(db: &dyn Db, id: BodyId, key: &Key) -> Ty {
    let body = syntax::body(db, id);
    let Key::Computed(computed) = key else { return Ty::text(key.name()) };
    match &body[*computed] {
        Expr::Member { object, name, .. } if matches!(&body[*object], Expr::Name(it) if it.name == "Symbol") => {
            Ty::unique_symbol(&name.name)
        }
        _ => expression_type(db, id, *computed).clone(),
    }
}

#[salsa::tracked(cycle_initial = |_, _, _, _, _, _| Property::default(), cycle_fn = |_, cycle, _, new, _, _, _| settled(cycle, new))]
pub(super) fn member(db: &dyn Db, id: BodyId, listing: Listing, name: Name) -> Property {
    let all = entries(syntax::body(db, id), listing);
    let typer = Typer::new(db);
    let mut property = Property { is_builtin: id == names::builtin_declarations(db), ..Property::default() };
    let mut functions = Vec::new();
    let declared = |annotation: Option<TypeSyntaxId>| match syntax::body(db, id)[annotation?] {
        TypeSyntax::UniqueSymbol => Some(Ty::unique_symbol(&name)),
        _ => typer.annotated(id, annotation),
    };
    for &position in outline(db, id, listing).names.get(&name).into_iter().flatten() {
        match all[position] {
            Entry::OfType(&TypeMember::Property { annotation, optional, readonly, .. }) => {
                property = Property { ty: declared(annotation).unwrap_or(Ty::Any), optional, readonly, ..property };
            }
            Entry::OfType(&TypeMember::Method { function, optional, .. }) => {
                property.optional = optional;
                functions.push((syntax::body(db, id)[function].role, Callable::Inline(function)));
            }
            Entry::OfType(_) => {}
            Entry::OfClass(class, member) => {
                let class = ClassRef { body: id, class };
                let Modifiers { access, optional, readonly, is_abstract, .. } = member.modifiers;
                let access = if name.starts_with('#') { Access::Private } else { access };
                // A getter may be less private than its setter.
                let access = if property.class.is_some() { access.min(property.access) } else { access };
                property = Property { access, optional, readonly, is_abstract, class: Some(class), ..property };
                match &member.kind {
                    MemberKind::Method { role, function, .. } => functions.push((*role, function.clone())),
                    MemberKind::Field { annotation, initializer, .. } => {
                        property.ty = declared(*annotation)
                            .or_else(|| typer.field_type(class, (*initializer)?, readonly))
                            .unwrap_or_default();
                    }
                    MemberKind::ParameterProperty { index, .. } => {
                        (property.ty, property.optional) = typer.parameter_property(class, *index).unwrap_or_default()
                    }
                    _ => {}
                }
            }
        }
    }
    if !functions.is_empty() {
        typer.add_functions(&mut property, id, &functions);
    }
    if property.optional {
        property.spells_undefined = property.ty.members().contains(&Ty::Undefined);
        property.ty = property.ty.or(Ty::Undefined);
    }
    property
}

/// The members that have no names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Unnamed {
    pub indexes: Vec<Index>,
    pub calls: Vec<Signature>,
    pub constructs: Vec<Signature>,
}

impl Default for Unnamed {
    fn default() -> Self {
        Self { indexes: vec![Index::default()], calls: Vec::new(), constructs: Vec::new() }
    }
}

#[salsa::tracked(cycle_initial = |_, _, _, _, _| Unnamed::default(), cycle_fn = |_, cycle, _, new, _, _| settled(cycle, new))]
pub(super) fn unnamed(db: &dyn Db, id: BodyId, listing: Listing) -> Unnamed {
    let typer = Typer::new(db);
    let mut found = Unnamed::default();
    found.indexes.retain(|_| outline(db, id, listing).is_open);
    for entry in entries(syntax::body(db, id), listing) {
        match entry {
            Entry::OfType(TypeMember::Call(it)) => {
                found.calls.push(Signature { is_method: false, ..signature(db, id, *it).clone() })
            }
            Entry::OfType(TypeMember::Construct(it)) => found.constructs.push(signature(db, id, *it).clone()),
            Entry::OfType(TypeMember::Index(index))
            | Entry::OfClass(_, hir::Member { kind: MemberKind::Index(index), .. }) => {
                let [keys, value] = [index.key, index.value].map(|it| typer.annotated(id, it).unwrap_or_default());
                let each = keys.members().iter().map(|key| Index {
                    key: key.clone(),
                    value: if *key == Ty::Unsure { Ty::Unsure } else { value.clone() },
                    readonly: index.readonly,
                });
                found.indexes.extend(each);
            }
            _ => {}
        }
    }
    found
}

/// A firewall: an edit of a constructor that keeps a field's type checks no user of the field again.
#[salsa::tracked(cycle_initial = |_, _, _, _, _| None, cycle_fn = |_, cycle, _, new, _, _| settled(cycle, new))]
fn initial_type(db: &dyn Db, id: BodyId, (constructor, position): (FunctionId, usize)) -> Option<Ty> {
    let value = syntax::body(db, id)[constructor].construction.as_ref()?.fields.get(position)?.value?;
    Some(expression_type(db, id, value).clone())
}

#[salsa::tracked(returns(copy))]
fn is_written(db: &dyn Db, id: BodyId, constructor: FunctionId) -> bool {
    syntax::body(db, id)[constructor].construction.as_ref().is_none_or(|construction| !construction.implicit)
}

impl Typer<'_> {
    fn field_type(&self, class: ClassRef, initializer: Initializer, readonly: bool) -> Option<Ty> {
        let ty = match initializer {
            // The type that a class expression should have is the context of its static fields.
            Initializer::Here(_) if class.data(self.db).binding.is_none() => return None,
            Initializer::Here(value) => expression_type(self.db, class.body, value).clone(),
            Initializer::InConstructor(position) => {
                let (body, function) = class.body.function(self.db, class.data(self.db).constructor.as_ref()?);
                initial_type(self.db, body, (function, position)).clone()?
            }
        };
        Some(if readonly { ty } else { self.widen(&ty) })
    }

    /// The type of the property that a constructor's parameter declares, and whether it is optional.
    fn parameter_property(&self, class: ClassRef, index: usize) -> Option<(Ty, bool)> {
        let (body, function) = class.body.function(self.db, class.data(self.db).constructor.as_ref()?);
        let parameters = signature(self.db, body, function).parameter_list();
        // One with a default is optional for callers only.
        if has_default(self.db, body, (function, index)) {
            Some((parameters.at(index)?.defined(), false))
        } else {
            Some((parameters.at(index)?, parameters.elements.get(index)?.0 == Arity::Optional))
        }
    }

    /// The signatures that callers see of functions with one name: the overloads, or else the implementation.
    pub fn overloads<'c>(&self, id: BodyId, functions: impl Iterator<Item = &'c Callable>) -> Vec<Signature> {
        let is_overload =
            |it: &&Callable| matches!(it, Callable::Inline(it) if syntax::body(self.db, id)[*it].body.is_none());
        let (overloads, implementations): (Vec<_>, Vec<_>) = functions.partition(is_overload);
        let shown =
            if overloads.is_empty() { &implementations[implementations.len().saturating_sub(1)..] } else { &overloads };
        shown
            .iter()
            .map(|callable| id.function(self.db, callable))
            .map(|(body, it)| full_signature(self.db, body, it))
            .collect()
    }

    fn add_functions(&self, property: &mut Property, id: BodyId, functions: &[(Role, Callable)]) {
        let of_role = |role: Role| self.overloads(id, functions.iter().filter(|it| it.0 == role).map(|it| &it.1));
        let getter = of_role(Role::Getter).pop();
        let setter = of_role(Role::Setter).pop();
        property.on_prototype = property.class.is_some();
        property.has_setter = setter.is_some();
        property.readonly = getter.is_some() && setter.is_none();
        let written = setter.and_then(|it| it.parameter_list().at(0));
        let is_inferred_getter = |(role, callable): &(Role, Callable)| {
            let (body, function) = id.function(self.db, callable);
            *role == Role::Getter && has_inferred_result(self.db, body, function)
        };
        property.ty = match (getter.map(|it| it.returns), written) {
            (_, Some(written)) if written != Ty::Unsure && functions.iter().any(is_inferred_getter) => written,
            (Some(Ty::Undefined | Ty::Null), Some(_)) => Ty::Unsure,
            (read, written) => read.or(written).unwrap_or_else(|| Ty::function(of_role(Role::Method))),
        };
    }

    /// The constructors that a class declares.
    pub(super) fn own_constructors(&self, class: ClassRef) -> Vec<Signature> {
        let data = class.data(self.db);
        let overloads = data
            .members
            .iter()
            .filter_map(|it| if let MemberKind::Constructor(it) = &it.kind { Some(it) } else { None });
        let implementation = data.constructor.iter().filter(|callable| {
            let (body, function) = class.body.function(self.db, callable);
            is_written(self.db, body, function)
        });
        self.overloads(class.body, overloads.chain(implementation))
    }
}

#[salsa::tracked(returns(copy))]
fn has_default(db: &dyn Db, id: BodyId, (function, index): (FunctionId, usize)) -> bool {
    syntax::body(db, id)[function].parameters.get(index).is_some_and(|parameter| parameter.default.is_some())
}
