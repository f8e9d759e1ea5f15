//! Declares names in scopes, by the rules for hoisting, redeclaring and merging.

use swc_common::Spanned;

use super::builder::BodyBuilder;
use super::context::Context;
use super::early::EarlyErrors;
use super::paths::Paths;
use super::problems::Problems;
use crate::hir::*;

/// How a declaration is reached from outside its statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visibility {
    Local,
    Exported,
    /// `export default`.
    Default,
}

impl Declaration {
    fn meanings(&self) -> Meanings {
        match self {
            Self::Interface(_) | Self::TypeAlias(_) | Self::TypeParameter(_) => Meanings::TYPE,
            Self::Class(_) => Meanings::VALUE | Meanings::TYPE,
            Self::Enum(_) | Self::Import(_) | Self::Alias(_) => Meanings::ANY,
            Self::Namespace(_) => Meanings::NAMESPACE | Meanings::VALUE,
            _ => Meanings::VALUE,
        }
    }
}

/// Declares names in the scopes of the current body, exports them, and reports those that clash.
pub(super) struct Declarer<'l> {
    pub builder: &'l mut BodyBuilder,
    pub context: Context,
    pub paths: &'l mut Paths,
    pub exports: &'l mut Exports,
    pub problems: &'l mut Problems,
}

impl Declarer<'_> {
    /// Declares in a scope a name that the source does not spell out there.
    fn declare_implicit(&mut self, scope: ScopeId, name: &Name, at: &impl Spanned, storage: Storage) -> BindingId {
        let current = std::mem::replace(&mut self.builder.scope, scope);
        let binding = self.declare(name, at, Declaration::Implicit, Some(storage), Visibility::Local);
        self.builder.scope = current;
        binding
    }

    /// Whether the scope is entered just once, so that its bindings can be globals.
    fn runs_once(&self, scope: ScopeId) -> bool {
        let body = &self.builder.body;
        self.context.function_depth == 0
            && match body[scope].kind {
                ScopeKind::Root | ScopeKind::Namespace { .. } => true,
                ScopeKind::Class(class) => body[class].binding.is_some() && body[scope].parent == Some(ScopeId::ROOT),
                _ => false,
            }
    }

    /// Finds the scope that a `var` is hoisted to. It is an error for a block on the way there to declare the same
    /// name.
    fn hoist(&mut self, name: &Name, at: &impl Spanned) -> ScopeId {
        let mut scope = self.builder.scope;
        while let Scope {
            kind: kind @ (ScopeKind::Block | ScopeKind::Switch | ScopeKind::Catch | ScopeKind::With),
            parent: Some(parent),
            ..
        } = self.builder.body[scope]
        {
            if kind != ScopeKind::Catch && self.builder.body.declared_in(scope, name, Meanings::RUNTIME).is_some() {
                self.redeclared(scope, name, at);
            }
            self.builder.hoisted_past.insert((scope, name.clone()));
            scope = parent;
        }
        scope
    }

    fn redeclared(&mut self, scope: ScopeId, name: &Name, at: &impl Spanned) {
        let body = &self.builder.body;
        let old = body.lookup(scope, name, Meanings::RUNTIME).and_then(|old| body[old].declarations.first());
        let code = match old {
            Some(Declaration::CatchParameter) => 2492,
            Some(Declaration::Variable { kind, .. }) if *kind != VariableKind::Var => 2451,
            Some(Declaration::Function(_)) => 2393,
            _ => 2300,
        };
        self.problems.error(code, at, format!("`{name}` has already been declared"));
    }

    /// Whether a declaration that exists at run time may share its name with what the scope already has, as two `var`s
    /// may.
    fn may_join(&self, scope: ScopeId, name: &Name, declaration: &Declaration, storage: Storage) -> bool {
        let body = &self.builder.body;
        let is_implicit = |old: BindingId| body[old].storage == Some(Storage::Arguments);
        let like_var = |storage| {
            storage == Storage::Var || (storage == Storage::Function && body[scope].kind == ScopeKind::FunctionBody)
        };
        let Some(old) = body[scope].bindings.get(name).and_then(|&old| body[old].storage) else {
            let parent = body[scope].parent.filter(|&parent| match body[parent].kind {
                ScopeKind::Function(_) => body[scope].kind == ScopeKind::FunctionBody,
                kind => kind == ScopeKind::Catch,
            });
            let parameter = parent
                .and_then(|parent| body.declared_in(parent, name, Meanings::RUNTIME))
                .filter(|&it| !is_implicit(it));
            return like_var(storage)
                || (parameter.is_none() && !self.builder.hoisted_past.contains(&(scope, name.clone())));
        };
        match (old, storage) {
            _ if matches!(declaration, Declaration::Namespace(_) | Declaration::Enum(_)) => old != Storage::Const,
            (
                Storage::PrivateAccessor { is_static, getter, setter },
                Storage::PrivateAccessor { is_static: same, getter: get, setter: set },
            ) => is_static == same && !(getter && get) && !(setter && set),
            // Whether a function may repeat a parameter is checked once all are known.
            (Storage::Parameter | Storage::Arguments, Storage::Parameter) => true,
            (Storage::Function, Storage::Function)
                if self.context.is_sloppy && self.are_plain_functions(scope, name, declaration) =>
            {
                true
            }
            _ => like_var(old) && like_var(storage),
        }
    }

    /// Declares a name in the current scope or, for a `var`, in the function's. `storage` is `None` for a declaration
    /// that is erased, such as a type or an overload.
    pub fn declare(
        &mut self,
        name: &Name,
        at: &impl Spanned,
        declaration: Declaration,
        storage: Option<Storage>,
        visibility: Visibility,
    ) -> BindingId {
        let is_written_name = !matches!(declaration, Declaration::Implicit | Declaration::EnumMember { .. });
        if storage.is_some_and(|it| it != Storage::Callee) && is_written_name {
            EarlyErrors { builder: self.builder, context: self.context, problems: self.problems }
                .check_binding_name(name, at);
        }
        let is_var = matches!(declaration, Declaration::Variable { kind: VariableKind::Var, .. });
        let mut scope = if is_var { self.hoist(name, at) } else { self.builder.scope };
        let mut storage = storage.filter(|_| !self.context.ambient || matches!(declaration, Declaration::Import(_)));
        if let ScopeKind::Namespace { members } = self.builder.body[scope].kind
            && (visibility != Visibility::Local || self.context.ambient)
        {
            scope = members;
            storage = storage.map(|_| Storage::Member);
        } else if visibility != Visibility::Local {
            let exported = if visibility == Visibility::Default { "default".into() } else { name.clone() };
            let export = Export::Local { name: self.builder.reference(name, at), type_only: false };
            self.export(exported, export, at);
        }
        if storage.is_some_and(|storage| !self.may_join(scope, name, &declaration, storage)) {
            self.redeclared(scope, name, at);
        }
        let binding = self.builder.body[scope].bindings.get(name).copied().unwrap_or_else(|| {
            let new = Binding {
                name: name.clone(),
                scope,
                declarations: Vec::new(),
                meanings: Meanings::NONE,
                storage: None,
                global: None,
            };
            self.builder.add(new, at)
        });
        if storage.is_some() && self.builder.body[binding].global.is_none() && self.runs_once(scope) {
            self.builder.body[binding].global = Some(self.paths.global(name));
        }
        self.builder.body[scope].bindings.insert(name.clone(), binding);
        let data = &mut self.builder.body[binding];
        data.meanings = data.meanings | declaration.meanings() | storage.map_or(Meanings::NONE, |_| Meanings::RUNTIME);
        data.storage = match (data.storage, storage) {
            (Some(Storage::PrivateAccessor { is_static, .. }), Some(_)) => {
                Some(Storage::PrivateAccessor { is_static, getter: true, setter: true })
            }
            (Some(Storage::Arguments), new) => new,
            (old, new) => old.or(new),
        };
        data.declarations.push(declaration);
        binding
    }

    /// Whether a function, and all that the scope has under its name, are neither async nor generators.
    fn are_plain_functions(&self, scope: ScopeId, name: &Name, new: &Declaration) -> bool {
        let body = &self.builder.body;
        let mut all = body[scope].bindings.get(name).into_iter().flat_map(|&old| &body[old].declarations).chain([new]);
        all.all(|it| matches!(*it, Declaration::Function(Callable::Inline(id)) if !body[id].is_async && !body[id].is_generator))
    }

    /// In sloppy code, a function that is declared in a block is also visible outside it, as a `var`. This declares
    /// that `var` for each entry of `block_functions` from `first` on, unless a scope on the way out has the name
    /// already.
    ///
    /// <https://tc39.es/ecma262/#sec-web-compat-functiondeclarationinstantiation>
    pub fn hoist_block_functions(&mut self, first: usize, function_body: ScopeId) {
        for (statement, scope) in self.builder.block_functions.split_off(first) {
            let Stmt::Function { binding, .. } = self.builder.body[statement] else { continue };
            let body = &self.builder.body;
            let name = self.builder.body[binding].name.clone();
            let outer = body
                .scopes_from(scope)
                .skip(1)
                .take_while(|&outer| outer != function_body)
                .filter(|&outer| body[outer].kind != ScopeKind::Catch);
            let storage_in = |scope: ScopeId| body[body.declared_in(scope, &name, Meanings::RUNTIME)?].storage;
            let is_lexical = matches!(storage_in(function_body), Some(Storage::Let | Storage::Const));
            if is_lexical || outer.chain(body[function_body].parent).any(|outer| storage_in(outer).is_some()) {
                continue;
            }
            let var = self.declare_implicit(function_body, &name, &swc_common::DUMMY_SP, Storage::Var);
            if let Stmt::Function { hoisted_to, .. } = &mut self.builder.body[statement] {
                *hoisted_to = Some(var);
            }
        }
    }

    /// Declares `arguments` in the nearest function that is not an arrow. It is declared on first use, so that other
    /// functions do not pay for it.
    pub fn declare_arguments(&mut self, name: &Name, at: &impl Spanned) {
        let body = &self.builder.body;
        let owner = body.scopes_from(self.builder.scope).find(|&scope| match body[scope].kind {
            ScopeKind::Function(function) => body[function].role != Role::Arrow,
            kind => matches!(kind, ScopeKind::Initializer { .. }),
        });
        match owner {
            _ if owner.map_or(self.context.is_in_outer_field, |scope| body.is_in_initializer(scope)) => {
                self.problems.error(2815, at, "`arguments` cannot be used in a field's initialiser or a static block");
            }
            Some(scope) if !body[scope].bindings.contains_key(name) => {
                self.declare_implicit(scope, name, at, Storage::Arguments);
            }
            _ => {}
        }
    }

    /// Adds an export. A name may be exported again only by a declaration that merges with the first, as an overload
    /// does.
    pub fn export(&mut self, name: Name, export: Export, at: &impl Spanned) {
        match (self.exports.named.get(&name), &export) {
            (None, _) => drop(self.exports.named.insert(name, export)),
            (Some(Export::Local { name: old, .. }), Export::Local { name: new, .. }) if old.name == new.name => {}
            // A default export may be an interface as well as a value. The value is what counts.
            (Some(Export::Local { name: old, .. }), _) if name == "default" && self.is_only_type(old) => {
                self.exports.named.insert(name, export);
            }
            _ => self.problems.error(2323, at, format!("`{name}` is exported twice")),
        }
    }

    fn is_only_type(&self, name: &Reference) -> bool {
        let has = |meanings| self.builder.body.lookup(name.scope, &name.name, meanings).is_some();
        has(Meanings::TYPE) && !has(Meanings::VALUE)
    }

    /// The scope of the members of an earlier namespace or enum that has this name. A new one of that name shares it.
    pub fn merged_members(&self, name: &Name, visibility: Visibility) -> Option<ScopeId> {
        let body = &self.builder.body;
        let exported = visibility != Visibility::Local || self.context.ambient;
        let scope = if exported { body.members_of_block(self.builder.scope) } else { self.builder.scope };
        body.members_of(*body[scope].bindings.get(name)?)
    }
}
