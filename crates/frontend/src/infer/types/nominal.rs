//! Classes and interfaces: their parameters, what they extend, and what `this` is inside them.

use super::listing::Listing;
use super::*;
use crate::hir::*;
use crate::infer::{expression_type, names, settled};
use crate::syntax::{self, BodyId, Definition};

/// One source of a type's members: its own declaration, one that merges with it, or one that it extends. A property
/// comes from the first layer that has its name.
#[derive(Clone)]
pub(super) enum Layer {
    Listed {
        body: BodyId,
        listing: Listing,
        owner: Option<(Nominal, Types)>,
        map: Vec<(Variable, Ty)>,
    },
    /// Something extended that is no class or interface.
    Other(Ty),
}

/// What a class extends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassOutline {
    pub parent_class: Option<Ty>,
    pub parent_instance: Option<Ty>,
}

impl Default for ClassOutline {
    fn default() -> Self {
        Self { parent_class: Some(Ty::Unsure), parent_instance: Some(Ty::Unsure) }
    }
}

#[salsa::tracked(cycle_initial = |_, _, _, _, _| ClassOutline::default(), cycle_fn = |_, cycle, _, new, _, _| settled(cycle, new))]
pub fn class_outline(db: &dyn Db, id: BodyId, class: ClassId) -> ClassOutline {
    let class = &syntax::body(db, id)[class];
    let typer = Typer::new(db);
    let parent_class = class.extends.map(|parent| expression_type(db, id, parent).clone());
    let instance_of = |parent: &Ty| {
        let arguments = typer.all_declared(id, &class.extends_arguments);
        let made = |factor: &Ty| match factor {
            Ty::Class(parent, outer) => {
                let own = typer.bind(&Nominal::Class(*parent).generics(&typer), &arguments).into_iter().map(|it| it.1);
                Some(Ty::Instance(Nominal::Class(*parent), outer.iter().cloned().chain(own).collect()))
            }
            _ if typer.is_opaque(factor) || factor.is_dynamic() => Some(Ty::open()),
            _ => {
                let found =
                    typer.signatures(factor, true).into_iter().find(|it| it.generics.len() >= arguments.len())?;
                Some(typer.instantiate(&found.returns, &typer.bind(&found.generics, &arguments)))
            }
        };
        Some(Ty::intersection(parent.factors().iter().filter_map(made)))
            .filter(|it| *it != Ty::Unknown)
            .unwrap_or_default()
    };
    ClassOutline { parent_instance: parent_class.as_ref().map(instance_of), parent_class }
}

fn free(body: BodyId, parameters: &[TypeParameterId]) -> impl Iterator<Item = Variable> {
    parameters.iter().map(move |&parameter| Variable::Free(body, parameter))
}

/// The type parameters that are in scope.
pub(super) fn variables_around(db: &dyn Db, id: BodyId, scope: ScopeId) -> Vec<Variable> {
    let body = syntax::body(db, id);
    let here = body.scopes_from(scope).flat_map(|scope| match body[scope].kind {
        ScopeKind::Function(function) => free(id, &body[function].type_parameters),
        ScopeKind::Class(class) => free(id, &body[class].type_parameters),
        _ => free(id, &[]),
    });
    let enclosing = ClassRef::enclosing(db, id).map(|class| free(class.body, &class.data(db).type_parameters));
    here.chain(enclosing.into_iter().flatten()).collect()
}

impl ClassRef {
    pub fn data(self, db: &dyn Db) -> &Class {
        &syntax::body(db, self.body)[self.class]
    }

    fn enclosing(db: &dyn Db, id: BodyId) -> Option<Self> {
        syntax::enclosing_class(db, id).map(|class| Self { body: BodyId::module(db, id.file(db)), class })
    }

    /// The classes around a scope, from the nearest.
    pub fn around(db: &dyn Db, id: BodyId, scope: ScopeId) -> impl Iterator<Item = Self> {
        let body = syntax::body(db, id);
        let here = body.scopes_from(scope).filter_map(move |scope| match body[scope].kind {
            ScopeKind::Class(class) => Some(Self { body: id, class }),
            _ => None,
        });
        here.chain(Self::enclosing(db, id))
    }

    /// The type of the class itself, where it is declared.
    pub fn value(self, db: &dyn Db) -> Ty {
        Ty::Class(self, Nominal::Class(self).variables(db).0.into_iter().map(Ty::Variable).collect())
    }
}

impl Nominal {
    pub fn of(db: &dyn Db, definition: Definition) -> Option<Self> {
        let declarations = &definition.data(db).declarations;
        // In `class T<T>` the parameter hides the class.
        if declarations.iter().any(|it| matches!(it, Declaration::TypeParameter(_))) {
            return None;
        }
        let class =
            declarations.iter().find_map(|it| if let Declaration::Class(class) = *it { Some(class) } else { None });
        let is_interface = declarations.iter().any(|it| matches!(it, Declaration::Interface(_)));
        class
            .map(|class| Self::Class(ClassRef { body: definition.body, class }))
            .or(is_interface.then_some(Self::Interface(definition)))
    }

    pub fn name(self, db: &dyn Db) -> &Name {
        match self {
            Self::Class(class) => &class.data(db).name,
            Self::Interface(definition) => &definition.data(db).name,
        }
    }

    /// The interface declarations that merge into it, from any file.
    fn interfaces(self, db: &dyn Db) -> Vec<(BodyId, InterfaceId)> {
        let definition = match self {
            Self::Class(class) => class.data(db).binding.map(|binding| Definition { body: class.body, binding }),
            Self::Interface(definition) => Some(definition),
        };
        let parts = definition
            .into_iter()
            .flat_map(|it| [it].into_iter().chain(names::additions(db, it.body, it.binding).iter().copied()));
        let declared = parts.flat_map(|part| part.data(db).declarations.iter().map(move |it| (part.body, it)));
        declared
            .filter_map(|(body, it)| if let Declaration::Interface(id) = *it { Some((body, id)) } else { None })
            .collect()
    }

    /// Where it is declared, and its own type parameters.
    fn head(self, db: &dyn Db) -> (BodyId, Option<ScopeId>, &[TypeParameterId]) {
        match self {
            Self::Class(class) => {
                (class.body, syntax::body(db, class.body)[class.data(db).scope].parent, &class.data(db).type_parameters)
            }
            Self::Interface(definition) => {
                let own = definition.data(db).declarations.iter().find_map(|it| match *it {
                    Declaration::Interface(id) => Some(&syntax::body(db, definition.body)[id].type_parameters[..]),
                    _ => None,
                });
                (definition.body, Some(definition.data(db).scope), own.unwrap_or_default())
            }
        }
    }

    /// The type parameters of the declarations around it, and then its own.
    pub fn variables(self, db: &dyn Db) -> (Vec<Variable>, Vec<Variable>) {
        let (body, scope, own) = self.head(db);
        (variables_around(db, body, scope.unwrap_or_default()), free(body, own).collect())
    }

    pub fn generics(self, typer: &Typer) -> Vec<Generic> {
        let (body, _, own) = self.head(typer.db);
        typer.generics(body, own)
    }

    pub fn own_instance(self, db: &dyn Db) -> Ty {
        let (outer, own) = self.variables(db);
        Ty::Instance(self, outer.into_iter().chain(own).map(Ty::Variable).collect())
    }
}

/// What the type `this` means in a scope.
pub(super) fn this_variable(db: &dyn Db, id: BodyId, scope: ScopeId) -> Option<Variable> {
    let body = syntax::body(db, id);
    let here = body.scopes_from(scope).find_map(|scope| match body[scope].kind {
        ScopeKind::Class(class) => Some(Nominal::Class(ClassRef { body: id, class })),
        ScopeKind::Interface(it) => {
            Nominal::of(db, names::original(db, Definition { body: id, binding: body[it].binding }))
        }
        _ => None,
    });
    here.or_else(|| ClassRef::enclosing(db, id).map(Nominal::Class)).map(Variable::This)
}

/// The type of the value `this` in a scope.
pub fn this_type(db: &dyn Db, id: BodyId, scope: ScopeId) -> Ty {
    let body = syntax::body(db, id);
    let of_class = |is_static: bool| {
        let class = ClassRef::around(db, id, scope).next()?;
        Some(if is_static { class.value(db) } else { Ty::Variable(Variable::This(Nominal::Class(class))) })
    };
    let found = body.scopes_from(scope).find_map(|scope| match body[scope].kind {
        ScopeKind::Initializer { is_static } => Some(of_class(is_static)),
        ScopeKind::Function(function) if body[function].role != Role::Arrow => Some(match &body[function] {
            Function { this: Some(this), .. } => Some(Typer::new(db).declared(id, *this)),
            Function { home: home @ (Home::Instance | Home::Static), .. } => of_class(*home == Home::Static),
            _ => None,
        }),
        _ => None,
    });
    found.flatten().unwrap_or_default()
}

impl Typer<'_> {
    pub(super) fn layers(&self, ty: &Ty) -> Rc<[Layer]> {
        self.layers.get_or(ty.clone(), || {
            let mut layers = Vec::new();
            self.add_layers(ty, &mut layers);
            layers.into()
        })
    }

    fn add_layers(&self, ty: &Ty, layers: &mut Vec<Layer>) {
        /// This limit also ends the walk when a type extends itself.
        const MOST_LAYERS: usize = 200;
        let db = self.db;
        let pairs = |variables: Vec<Variable>, types: &[Ty]| {
            variables.into_iter().zip(types.iter().cloned()).collect::<Vec<_>>()
        };
        let mut parents = Vec::new();
        match ty {
            _ if layers.len() > MOST_LAYERS => layers.push(Layer::Other(Ty::Unsure)),
            Ty::Written(body, syntax, arguments)
                if matches!(syntax::body(db, *body)[*syntax], TypeSyntax::Object(_)) =>
            {
                let map = self.substitution(*body, *syntax, arguments);
                layers.push(Layer::Listed { body: *body, listing: Listing::Written(*syntax), owner: None, map });
            }
            Ty::Class(class, outer) => {
                let map = pairs(Nominal::Class(*class).variables(db).0, outer);
                parents.extend(
                    class_outline(db, class.body, class.class).parent_class.iter().map(|it| self.instantiate(it, &map)),
                );
                layers.push(Layer::Listed {
                    body: class.body,
                    listing: Listing::Static(class.class),
                    owner: None,
                    map,
                });
                let namespace =
                    class.data(db).binding.filter(|&it| syntax::body(db, class.body).members_of(it).is_some());
                layers.extend(
                    namespace.map(|binding| Layer::Other(Ty::Namespace(Definition { body: class.body, binding }))),
                );
            }
            Ty::Instance(nominal, arguments) => {
                let (outer, own) = nominal.variables(db);
                let owner = Some((*nominal, arguments.clone()));
                if let Nominal::Class(ClassRef { body, class }) = *nominal {
                    let map = pairs([outer.clone(), own].concat(), arguments);
                    parents.extend(
                        class_outline(db, body, class).parent_instance.iter().map(|it| self.instantiate(it, &map)),
                    );
                    layers.push(Layer::Listed { body, listing: Listing::Instance(class), owner: owner.clone(), map });
                }
                for (body, id) in nominal.interfaces(db).into_iter().rev() {
                    let interface = &syntax::body(db, body)[id];
                    let map =
                        pairs(outer.iter().copied().chain(free(body, &interface.type_parameters)).collect(), arguments);
                    parents
                        .extend(interface.extends.iter().map(|&it| self.instantiate(&self.declared(body, it), &map)));
                    layers.push(Layer::Listed { body, listing: Listing::Interface(id), owner: owner.clone(), map });
                }
            }

            other => layers.push(Layer::Other(other.clone())),
        }
        parents.iter().for_each(|parent| self.add_layers(parent, layers));
    }

    /// Whether a type is that of a class that extends a type parameter, or something that is not known.
    pub(super) fn is_mixin(&self, ty: &Ty) -> bool {
        let is_unknown = |layer: &Layer| matches!(layer, Layer::Other(it) if it.is_dynamic() || self.is_opaque(it));
        matches!(ty, Ty::Class(..)) && self.layers(ty).iter().any(is_unknown)
    }

    /// The arguments with which a type is, or extends, a class or interface.
    pub fn arguments_as(&self, ty: &Ty, wanted: Nominal) -> Option<Vec<Ty>> {
        match ty {
            Ty::Instance(nominal, arguments) if *nominal == wanted => Some(arguments.to_vec()),
            Ty::Intersection(factors) => factors.iter().find_map(|factor| self.arguments_as(factor, wanted)),
            Ty::Instance(..) => self.layers(ty).iter().find_map(|layer| match layer {
                Layer::Listed { owner: Some((owner, arguments)), .. } if *owner == wanted => Some(arguments.to_vec()),
                Layer::Other(other) => self.limited(None, || self.arguments_as(other, wanted)),
                _ => None,
            }),
            _ => None,
        }
    }
}
