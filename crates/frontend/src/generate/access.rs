//! Where the value of a name is kept.

use rustc_hash::FxHashSet;
use tsir::internal::Symbol;

use crate::db::{Db, File};
use crate::hir::*;
use crate::modules::{self, Resolution, View};
use crate::syntax::{self, BodyId, Definition};

/// What holds a value at run time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Variable(BindingId),
    Global(Symbol),
    /// The namespace object of a module.
    Module(File),
    /// One of Node's modules or an export of it, by its path as an intrinsic.
    Builtin(Name),
    /// A property of the namespace, enum or CommonJS exports that is in another place.
    Member(Box<Place>, Name),
}

/// A name's place, with the kind of its declaration, which says whether it may be read early or assigned to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Access {
    pub place: Place,
    pub storage: Storage,
    /// For a private name: the path of its class.
    pub class: Option<Name>,
}

impl Place {
    pub fn of(db: &dyn Db, definition: Definition) -> Self {
        let body = syntax::body(db, definition.body);
        let binding = definition.data(db);
        match (body[binding.scope].kind, &binding.global) {
            (ScopeKind::Members { owner: Some(owner) }, _) => {
                Self::Member(Box::new(Self::of(db, Definition { binding: owner, ..definition })), binding.name.clone())
            }
            (_, Some(_)) if let Some(export) = present_export(db, definition) => export,
            (_, Some(path)) => Self::Global(definition.body.file(db).global_symbol(db, path)),
            _ => Self::Variable(definition.binding),
        }
    }

    pub fn of_resolution(db: &dyn Db, resolution: &Resolution) -> Self {
        match *resolution {
            Resolution::Property(owner, ref name) => Self::Member(Box::new(Self::of(db, owner)), name.clone()),
            Resolution::Builtin(ref path) => Self::Builtin(path.clone()),
            Resolution::Binding(definition) => Self::of(db, definition),
            Resolution::Module(file) => Self::Module(file),
        }
    }
}

/// Where a variable is to be read if a running program has its module already.
fn present_export(db: &dyn Db, definition: Definition) -> Option<Place> {
    let file = Some(definition.body.file(db)).filter(|file| file.is_present(db))?;
    let (name, _) = modules::run_time_exports(db, file).iter().find(|(_, it)| it.binding() == Some(definition))?;
    Some(Place::Member(Box::new(Place::Module(file)), name.clone()))
}

impl Access {
    pub fn of(db: &dyn Db, definition: Definition) -> Option<Self> {
        let binding = definition.data(db);
        let class = match binding.declarations.first()? {
            Declaration::PrivateName { class, .. } => Some(syntax::body(db, definition.body)[*class].path.clone()),
            _ => None,
        };
        let resolution =
            Resolution::of(db, definition, View::Code).filter(|resolution| resolution.exists_at_run_time(db))?;
        Some(Self { place: Place::of_resolution(db, &resolution), storage: binding.storage?, class })
    }
}

/// Finds what the names in one body refer to at run time.
#[derive(Clone, Copy)]
pub(super) struct Resolver<'a> {
    pub db: &'a dyn Db,
    pub id: BodyId,
    pub body: &'a Body,
}

impl Resolver<'_> {
    pub fn place_of(self, binding: BindingId) -> Place {
        Place::of(self.db, Definition { body: self.id, binding })
    }

    /// How to reach what a name refers to, unless no declaration gives it a value.
    pub fn access(self, name: &Reference) -> Option<Access> {
        let is_declared = || self.body.lookup(name.scope, &name.name, Meanings::VALUE).is_some();
        match self.body.lookup(name.scope, &name.name, Meanings::RUNTIME) {
            Some(binding) => Access::of(self.db, Definition { body: self.id, binding }),
            None if matches!(self.body.root, Root::Module(_)) && is_declared() => None,
            None => access_outside(self.db, self.id, name.name.clone()).clone(),
        }
    }

    /// The variable that `owner.member` reads, if `owner` is an import of a module's namespace.
    pub fn exported_global(self, owner: &Reference, member: &Name) -> Option<Symbol> {
        let Place::Module(file) = self.access(owner)?.place else { return None };
        let is_direct =
            self.with_scopes(owner).is_empty() && !modules::is_in_transpiled_cycle(self.db, self.id.file(self.db));
        is_direct.then(|| exported_global(self.db, file, member.clone()).clone())?
    }

    /// The `with` statements and open scopes between a name and its declaration, innermost first.
    pub fn with_scopes(self, name: &Reference) -> Vec<ScopeId> {
        let lacks_it = |&scope: &ScopeId| self.body.declared_in(scope, &name.name, Meanings::RUNTIME).is_none();
        let passed = self.body.scopes_from(name.scope).take_while(lacks_it);
        passed
            .filter(|&scope| self.body[scope].kind == ScopeKind::With || self.body.open_scopes.contains(&scope))
            .collect()
    }

    /// The value of `owner.member` if that is an enum's and nothing can change it, and whether the enum is `const`.
    pub fn enum_constant(self, owner: &Reference, member: &Name) -> Option<(Literal, bool)> {
        match self.body.lookup(owner.scope, &owner.name, Meanings::VALUE) {
            Some(binding) => enum_constant(self.db, Definition { body: self.id, binding }, member),
            None => enum_constant_outside(self.db, self.id, owner.name.clone(), member.clone()).clone(),
        }
    }
}

/// The declaration of a name that a body uses and does not declare itself.
fn outside(db: &dyn Db, id: BodyId, name: Name, meanings: Meanings) -> Option<Definition> {
    let name = Reference { name, scope: ScopeId::ROOT, anchor: Anchor::default() };
    syntax::resolve(db, id, &name, meanings).or_else(|| match syntax::resolve(db, id, &name, Meanings::VALUE) {
        Some(_declared) => None,
        None => modules::offered(db, id.file(db), &name.name, Meanings::VALUE),
    })
}

/// Firewall: how a function reaches a name of its module. An edit that keeps this regenerates nothing.
#[salsa::tracked]
fn access_outside(db: &dyn Db, id: BodyId, name: Name) -> Option<Access> {
    Access::of(db, outside(db, id, name, Meanings::RUNTIME)?)
}

/// Firewall: the variable that a module exports under a name.
#[salsa::tracked]
fn exported_global(db: &dyn Db, file: File, name: Name) -> Option<Symbol> {
    let exports = modules::run_time_exports(db, file);
    let (_, export) = &exports[exports.binary_search_by(|it| it.0.encode_utf16().cmp(name.encode_utf16())).ok()?];
    if let Place::Global(global) = Place::of_resolution(db, export) { Some(global) } else { None }
}

/// The value of `owner.member`, where `owner` is a name of the module, and whether the enum is `const`.
#[salsa::tracked]
fn enum_constant_outside(db: &dyn Db, id: BodyId, owner: Name, member: Name) -> Option<(Literal, bool)> {
    enum_constant(db, outside(db, id, owner, Meanings::VALUE)?, &member)
}

/// The value of an enum's member if nothing can change it, and whether the enum is `const`.
fn enum_constant(db: &dyn Db, owner: Definition, member: &Name) -> Option<(Literal, bool)> {
    // A package's `const enum` is only in its declarations.
    let owner = [View::Code, View::Types].into_iter().find_map(|view| Resolution::of(db, owner, view)?.binding())?;
    let body = syntax::body(db, owner.body);
    let [Declaration::Enum(id)] = owner.data(db).declarations[..] else { return None };
    let value = body.enum_constant(owner.binding, member)?;
    let is_sealed = || {
        !body[id].ambient
            && owner.data(db).scope == ScopeId::ROOT
            && exposed(db).as_ref().is_some_and(|it| !it.contains(&owner))
    };
    (body[id].is_const || is_sealed()).then_some((value, body[id].is_const))
}

/// The module-level bindings that the program does anything with but read their properties. With shared libraries that
/// cannot be known.
#[salsa::tracked]
fn exposed(db: &dyn Db) -> Option<FxHashSet<Definition>> {
    if super::has_libraries(db) {
        return None;
    }
    let mut exposed = FxHashSet::default();
    for &file in modules::evaluation_order(db) {
        for id in syntax::bodies(db, file) {
            let names = exposed_names(db, id).iter().filter_map(|name| outside(db, id, name.clone(), Meanings::VALUE));
            exposed.extend(names.filter_map(|definition| Resolution::of(db, definition, View::Code)?.binding()));
        }
        let takes_all =
            |request: &&Request| request.names.iter().any(|name| !matches!(name.imported, Imported::Name(_)));
        let requests = syntax::item_tree(db, file).requests.iter().filter(takes_all);
        for source in requests.filter_map(|request| modules::imported_file(db, file, &request.specifier.name)) {
            exposed.extend(modules::run_time_exports(db, source).iter().filter_map(|(_, export)| export.binding()));
        }
    }
    Some(exposed)
}

/// The names that a body uses for anything but reading one of their properties.
#[salsa::tracked]
fn exposed_names(db: &dyn Db, id: BodyId) -> FxHashSet<Name> {
    let body = syntax::body(db, id);
    let used_as_more = body.exprs.iter().filter_map(|(_, expr)| match *expr {
        Expr::Assign { target, .. } | Expr::CompoundAssign { target, .. } | Expr::LogicalAssign { target, .. } => {
            Some(target)
        }
        Expr::Update { target, .. } | Expr::Unary { op: UnaryOp::Delete, operand: target } => Some(target),
        Expr::Call { call: Call { callee, .. }, .. } => Some(callee),
        _ => None,
    });
    let targets = body
        .patterns
        .iter()
        .filter_map(|(_, pattern)| if let Pattern::Target(target) = *pattern { Some(target) } else { None });
    let used_as_more: FxHashSet<_> = used_as_more.chain(targets).map(|target| body.without_types(target)).collect();
    let only_read =
        body.exprs.iter().filter(|(id, _)| !used_as_more.contains(id)).filter_map(|(_, expr)| match *expr {
            Expr::Member { object, .. } | Expr::Index { object, .. } => Some(object),
            _ => None,
        });
    let only_read: FxHashSet<_> = only_read.collect();
    let others = body.exprs.iter().filter(|(id, _)| !only_read.contains(id));
    others.filter_map(|(_, expr)| if let Expr::Name(name) = expr { Some(name.name.clone()) } else { None }).collect()
}
