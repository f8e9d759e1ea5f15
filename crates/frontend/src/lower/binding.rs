//! Scopes, and the declaring of names in them.

use swc_common::Spanned;

use super::Lowerer;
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

impl Lowerer {
    pub(super) fn new_scope(&mut self, kind: ScopeKind, at: &impl Spanned) -> ScopeId {
        self.add(Scope { kind, parent: Some(self.draft.scope), bindings: Default::default() }, at)
    }

    pub(super) fn within<R>(&mut self, scope: ScopeId, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.draft.scope, scope);
        let result = lower(self);
        self.draft.scope = outer;
        result
    }

    pub(super) fn in_scope<R>(
        &mut self,
        kind: ScopeKind,
        at: &impl Spanned,
        lower: impl FnOnce(&mut Self, ScopeId) -> R,
    ) -> R {
        let scope = self.new_scope(kind, at);
        self.within(scope, |this| lower(this, scope))
    }

    /// Whether the current scope is the file's own.
    pub(super) fn is_top_level(&self) -> bool {
        self.draft.scope == ScopeId::ROOT && self.function_depth == 0
    }

    /// Whether the scope is entered just once, so that its bindings can be globals.
    fn runs_once(&self, scope: ScopeId) -> bool {
        let body = &self.draft.body;
        self.function_depth == 0
            && match body[scope].kind {
                ScopeKind::Root | ScopeKind::Namespace { .. } => true,
                ScopeKind::Class(class) => body[class].binding.is_some() && body[scope].parent == Some(ScopeId::ROOT),
                _ => false,
            }
    }

    /// The scope that a `var` belongs to. Each block on the way there may not declare the name.
    fn hoist(&mut self, name: &Name, at: &impl Spanned) -> ScopeId {
        let mut scope = self.draft.scope;
        while let Scope {
            kind: kind @ (ScopeKind::Block | ScopeKind::Switch | ScopeKind::Catch | ScopeKind::With),
            parent: Some(parent),
            ..
        } = self.draft.body[scope]
        {
            if kind != ScopeKind::Catch && self.draft.body.declared_in(scope, name, Meanings::RUNTIME).is_some() {
                self.redeclared(scope, name, at);
            }
            self.draft.hoisted_past.insert((scope, name.clone()));
            scope = parent;
        }
        scope
    }

    fn redeclared(&mut self, scope: ScopeId, name: &Name, at: &impl Spanned) {
        let body = &self.draft.body;
        let old = body.lookup(scope, name, Meanings::RUNTIME).and_then(|old| body[old].declarations.first());
        let code = match old {
            Some(Declaration::CatchParameter) => 2492,
            Some(Declaration::Variable { kind, .. }) if *kind != VariableKind::Var => 2451,
            Some(Declaration::Function(_)) => 2393,
            _ => 2300,
        };
        self.error(code, at, format!("`{name}` has already been declared"));
    }

    /// Whether something that exists at run time may join what the scope already has under the name.
    fn may_join(&self, scope: ScopeId, name: &Name, declaration: &Declaration, storage: Storage) -> bool {
        let body = &self.draft.body;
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
                || (parameter.is_none() && !self.draft.hoisted_past.contains(&(scope, name.clone())));
        };
        match (old, storage) {
            _ if matches!(declaration, Declaration::Namespace(_) | Declaration::Enum(_)) => old != Storage::Const,
            (
                Storage::PrivateAccessor { is_static, getter, setter },
                Storage::PrivateAccessor { is_static: same, getter: get, setter: set },
            ) => is_static == same && !(getter && get) && !(setter && set),
            // Whether a function may repeat a parameter is checked once all are known.
            (Storage::Parameter, Storage::Parameter) => true,
            (Storage::Function, Storage::Function)
                if self.is_sloppy && self.are_plain_functions(scope, name, declaration) =>
            {
                true
            }
            _ => like_var(old) && like_var(storage),
        }
    }

    /// Declares a name in the current scope, or for a `var` in that of the function. `storage` is `None` for a type or
    /// an overload.
    pub(super) fn declare(
        &mut self,
        name: &Name,
        at: &impl Spanned,
        declaration: Declaration,
        storage: Option<Storage>,
        visibility: Visibility,
    ) -> BindingId {
        let is_written_name = !matches!(declaration, Declaration::Implicit | Declaration::EnumMember { .. });
        if storage.is_some_and(|it| it != Storage::Callee) && is_written_name {
            self.check_binding_name(name, at);
        }
        let is_var = matches!(declaration, Declaration::Variable { kind: VariableKind::Var, .. });
        let mut scope = if is_var { self.hoist(name, at) } else { self.draft.scope };
        let mut storage = storage.filter(|_| !self.ambient || matches!(declaration, Declaration::Import(_)));
        if let ScopeKind::Namespace { members } = self.draft.body[scope].kind
            && (visibility != Visibility::Local || self.ambient)
        {
            (scope, storage) = (members, storage.map(|_| Storage::Member));
        } else if visibility != Visibility::Local {
            let exported = if visibility == Visibility::Default { "default".into() } else { name.clone() };
            let export = Export::Local { name: self.reference(name, at), type_only: false };
            self.export(exported, export, at);
        }
        if storage.is_some_and(|storage| !self.may_join(scope, name, &declaration, storage)) {
            self.redeclared(scope, name, at);
        }
        let binding = self.draft.body[scope].bindings.get(name).copied().unwrap_or_else(|| {
            let new = Binding {
                name: name.clone(),
                scope,
                declarations: Vec::new(),
                meanings: Meanings::NONE,
                storage: None,
                global: None,
            };
            self.add(new, at)
        });
        if storage.is_some() && self.draft.body[binding].global.is_none() && self.runs_once(scope) {
            self.draft.body[binding].global = Some(self.paths.global(name));
        }
        self.draft.body[scope].bindings.insert(name.clone(), binding);
        let data = &mut self.draft.body[binding];
        data.meanings = data.meanings | declaration.meanings() | storage.map_or(Meanings::NONE, |_| Meanings::RUNTIME);
        data.storage = match (data.storage, storage) {
            (Some(Storage::PrivateAccessor { is_static, .. }), Some(_)) => {
                Some(Storage::PrivateAccessor { is_static, getter: true, setter: true })
            }
            (old, new) => old.or(new),
        };
        data.declarations.push(declaration);
        binding
    }

    /// Whether a function, and all that the scope has under its name, are neither async nor generators.
    fn are_plain_functions(&self, scope: ScopeId, name: &Name, new: &Declaration) -> bool {
        let body = &self.draft.body;
        let mut all = body[scope].bindings.get(name).into_iter().flat_map(|&old| &body[old].declarations).chain([new]);
        all.all(|it| matches!(*it, Declaration::Function(Callable::Inline(id)) if !body[id].is_async && !body[id].is_generator))
    }

    /// Gives a `var` to each function that a block has declared since `first`, unless its name is taken on the way.
    ///
    /// <https://tc39.es/ecma262/#sec-web-compat-functiondeclarationinstantiation>
    pub(super) fn hoist_block_functions(&mut self, first: usize, function_body: ScopeId) {
        for (statement, scope) in self.block_functions.split_off(first) {
            let Stmt::Function { binding, .. } = self.draft.body[statement] else { continue };
            let (body, name) = (&self.draft.body, self.draft.body[binding].name.clone());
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
            let var = self.within(function_body, |this| {
                this.declare(&name, &swc_common::DUMMY_SP, Declaration::Implicit, Some(Storage::Var), Visibility::Local)
            });
            if let Stmt::Function { hoisted_to, .. } = &mut self.draft.body[statement] {
                *hoisted_to = Some(var);
            }
        }
    }

    /// Declares `arguments` in the function that a use of it belongs to.
    pub(super) fn declare_arguments(&mut self, name: &Name, at: &impl Spanned) {
        let body = &self.draft.body;
        let owner = body.scopes_from(self.draft.scope).find(|&scope| match body[scope].kind {
            ScopeKind::Function(function) => body[function].role != Role::Arrow,
            kind => matches!(kind, ScopeKind::Initializer { .. }),
        });
        match owner {
            Some(scope) if matches!(body[scope].kind, ScopeKind::Initializer { .. }) => {
                self.error(2815, at, "`arguments` cannot be used in a field's initialiser or a static block");
            }
            Some(scope) if !body[scope].bindings.contains_key(name) => {
                self.within(scope, |this| {
                    this.declare(name, at, Declaration::Implicit, Some(Storage::Arguments), Visibility::Local)
                });
            }
            _ => {}
        }
    }
}
