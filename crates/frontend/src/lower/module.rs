//! Imports, exports and namespaces.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::binding::Visibility;
use super::{Lowerer, name_of, span_of};
use crate::hir::*;

fn export_name(name: &ast::ModuleExportName) -> Name {
    match name {
        ast::ModuleExportName::Ident(ident) => ident.sym.clone(),
        ast::ModuleExportName::Str(string) => name_of(string),
    }
}

impl Lowerer {
    /// The items start after the offset `passed`.
    pub(super) fn module_items(&mut self, items: &[ast::ModuleItem], mut passed: u32) -> Vec<StmtId> {
        let mut has_acted = false;
        let lower = |item: &ast::ModuleItem| {
            let requests = self.items.requests.len();
            let lowered = match item {
                ast::ModuleItem::Stmt(statement) => Some(self.statement(statement)),
                ast::ModuleItem::ModuleDecl(declaration) => self.module_declaration(declaration),
            };
            self.mark(std::mem::replace(&mut passed, span_of(item).end), item, lowered);
            has_acted |= lowered.is_some_and(|statement| may_act(&self.draft.body, statement));
            let is_late = has_acted && self.items.is_transpiled && self.items.requests.len() > requests;
            lowered.or_else(|| is_late.then(|| self.run_in_place(item)).flatten())
        };
        items.iter().filter_map(lower).collect()
    }

    /// The statement that runs the module of the latest request. `tsc` makes a call of `require` of each import.
    fn run_in_place(&mut self, at: &impl Spanned) -> Option<StmtId> {
        let request = self.items.requests.last_mut().filter(|request| request.kind != RequestKind::TypeOnly)?;
        request.runs_in_place = true;
        let specifier = ast::Expr::from(request.specifier.name.clone()).into();
        let call = self.call_on_module("Modules.run", &[specifier], at);
        let statement = Stmt::Expr(self.add(call, at));
        Some(self.add(statement, at))
    }

    fn module_declaration(&mut self, declaration: &ast::ModuleDecl) -> Option<StmtId> {
        use ast::ModuleDecl::*;
        match declaration {
            ExportDecl(export) => return Some(self.declaration(&export.decl, Visibility::Exported)),
            _ if !self.is_top_level() && self.ambient => self.ambient_aliases(declaration),
            ExportDefaultDecl(export) => return Some(self.default_declaration(&export.decl)),
            ExportDefaultExpr(export) => return self.default_value(&export.expr),
            Import(import) => self.import(import),
            ExportNamed(export) => self.export_list(export),
            ExportAll(export) => {
                let specifier = self
                    .request(&export.src, if export.type_only { RequestKind::TypeOnly } else { RequestKind::Effect });
                self.items.exports.stars.push(crate::hir::Import {
                    specifier,
                    imported: Imported::Namespace,
                    type_only: export.type_only,
                });
            }
            TsImportEquals(import) => return self.import_equals(import),
            TsExportAssignment(export) => {
                let statement = self.default_value(&export.expr);
                match self.items.exports.named.get(&Name::from("default")).cloned() {
                    Some(whole) if self.is_top_level() => self.export(WHOLE.into(), whole, export),
                    _ => self.error(1063, export, "`export =` cannot be used in a namespace"),
                }
                return statement;
            }
            TsNamespaceExport(_) => {}
        }
        None
    }

    /// Declares the names that an import or an export list brings into an ambient block, where nothing runs. The checker
    /// is unsure of what they stand for.
    fn ambient_aliases(&mut self, declaration: &ast::ModuleDecl) {
        let exported = |item: &ast::ExportSpecifier| match item {
            ast::ExportSpecifier::Named(named) => export_name(named.exported.as_ref().unwrap_or(&named.orig)),
            ast::ExportSpecifier::Namespace(all) => export_name(&all.name),
            ast::ExportSpecifier::Default(item) => item.exported.sym.clone(),
        };
        let names = match declaration {
            ast::ModuleDecl::Import(import) => import.specifiers.iter().map(|it| it.local().sym.clone()).collect(),
            ast::ModuleDecl::ExportNamed(list) => list.specifiers.iter().map(exported).collect(),
            ast::ModuleDecl::TsImportEquals(import) => vec![import.id.sym.clone()],
            _ => Vec::new(),
        };
        for name in names {
            if self.draft.body.declared_in(self.draft.scope, &name, Meanings::ANY).is_none() {
                let path = Path { first: self.reference(&name, declaration), rest: Vec::new() };
                self.declare(&name, declaration, Declaration::Alias(path), None, Visibility::Exported);
            }
        }
    }

    fn request(&mut self, specifier: &ast::Str, kind: RequestKind) -> Name {
        self.request_with(specifier, None, kind)
    }

    /// A request whose attributes may ask for a file's text or bytes.
    fn request_with(&mut self, specifier: &ast::Str, attributes: Option<&ast::ObjectLit>, kind: RequestKind) -> Name {
        let attributes = attributes.and_then(ast::ObjectLit::as_import_with);
        let ending = match attributes.as_ref().and_then(|it| it.get("type")) {
            Some(kind) if name_of(kind) != "json" => crate::assets::ending_for(&name_of(kind)).unwrap_or_else(|| {
                self.unsupported(kind, &format!("importing with the type `{}`", name_of(kind)));
                ""
            }),
            _ => "",
        };
        let specifier = self.ident(&format!("{}{ending}", name_of(specifier)).into(), specifier);
        self.items.requests.push(Request {
            specifier: specifier.clone(),
            kind,
            names: Vec::new(),
            runs_in_place: false,
        });
        specifier.name
    }

    /// Adds a name to the latest request.
    fn request_name(&mut self, import: &Import, local: Option<Name>, at: &impl Spanned) {
        let name = RequestedName { imported: import.imported.clone(), anchor: self.anchor(at), local };
        self.items
            .requests
            .last_mut()
            .filter(|_| !import.type_only)
            .into_iter()
            .for_each(|request| request.names.push(name.clone()));
    }

    pub(super) fn import(&mut self, import: &ast::ImportDecl) {
        if import.phase != ast::ImportPhase::Evaluation {
            self.unsupported(import, "an import with a phase");
        }
        let kind = match import.specifiers.len() {
            _ if import.type_only => RequestKind::TypeOnly,
            0 => RequestKind::Effect,
            _ => RequestKind::Names,
        };
        let specifier = self.request_with(&import.src, import.with.as_deref(), kind);
        self.items.linkage.bare_imports.extend((kind == RequestKind::Effect).then(|| specifier.clone()));
        for item in &import.specifiers {
            let imported = match item {
                ast::ImportSpecifier::Named(named) => {
                    Imported::Name(named.imported.as_ref().map_or(named.local.sym.clone(), export_name))
                }
                ast::ImportSpecifier::Default(_) => Imported::Name("default".into()),
                ast::ImportSpecifier::Namespace(_) => Imported::Namespace,
            };
            let (local, type_only) = (item.local(), import.type_only || item.is_type_only());
            let import = Import { specifier: specifier.clone(), imported, type_only };
            self.request_name(&import, Some(local.sym.clone()), item);
            self.declare(
                &local.sym,
                local,
                Declaration::Import(import),
                (!type_only).then_some(Storage::Import),
                Visibility::Local,
            );
        }
    }

    fn import_equals(&mut self, import: &ast::TsImportEqualsDecl) -> Option<StmtId> {
        let visibility = if import.is_export { Visibility::Exported } else { Visibility::Local };
        let name = match &import.module_ref {
            ast::TsModuleRef::TsEntityName(name) => name,
            ast::TsModuleRef::TsExternalModuleRef(module) => {
                let (local, type_only) = (&import.id.sym, import.is_type_only);
                let specifier =
                    self.request(&module.expr, if type_only { RequestKind::TypeOnly } else { RequestKind::Names });
                let whole = Import { specifier, imported: Imported::Whole, type_only };
                self.request_name(&whole, Some(local.clone()), import);
                self.declare(
                    local,
                    import,
                    Declaration::Import(whole),
                    (!type_only).then_some(Storage::Import),
                    visibility,
                );
                return None;
            }
        };
        let path = self.entity(name);
        let mut value = self.add(Expr::Name(path.first.clone()), name);
        for member in path.rest.iter().cloned() {
            value = self.add(Expr::Member { object: value, name: member, optional: false }, name);
        }
        let binding = self.declare(
            &import.id.sym,
            import,
            Declaration::Alias(path),
            (!import.is_type_only).then_some(Storage::Var),
            visibility,
        );
        Some(self.add(Stmt::ImportEquals { binding, value }, import))
    }

    fn export_list(&mut self, list: &ast::NamedExport) {
        let kind = if list.specifiers.is_empty() { RequestKind::Effect } else { RequestKind::Names };
        let specifier = list.src.as_ref().map(|source| {
            self.request_with(source, list.with.as_deref(), if list.type_only { RequestKind::TypeOnly } else { kind })
        });
        for item in &list.specifiers {
            let (exported, imported, type_only) = match item {
                ast::ExportSpecifier::Named(named) => {
                    let exported = export_name(named.exported.as_ref().unwrap_or(&named.orig));
                    (exported, Imported::Name(export_name(&named.orig)), list.type_only || named.is_type_only)
                }
                ast::ExportSpecifier::Namespace(all) => (export_name(&all.name), Imported::Namespace, list.type_only),
                ast::ExportSpecifier::Default(item) => {
                    (item.exported.sym.clone(), Imported::Name("default".into()), list.type_only)
                }
            };
            let export = match (&specifier, imported) {
                (None, Imported::Name(name)) => Export::Local { name: self.reference(&name, item), type_only },
                (specifier, imported) => {
                    let import = Import { specifier: specifier.clone().unwrap_or_default(), imported, type_only };
                    self.request_name(&import, None, item);
                    Export::From(import)
                }
            };
            self.export(exported, export, item);
        }
    }

    /// Declarations that merge, such as overloads, export the same name several times.
    pub(super) fn export(&mut self, name: Name, export: Export, at: &impl Spanned) {
        match (self.items.exports.named.get(&name), &export) {
            (None, _) => drop(self.items.exports.named.insert(name, export)),
            (Some(Export::Local { name: old, .. }), Export::Local { name: new, .. }) if old.name == new.name => {}
            // A default export may be an interface as well as a value. The value is what counts.
            (Some(Export::Local { name: old, .. }), _) if name == "default" && self.is_only_type(old) => {
                self.items.exports.named.insert(name, export);
            }
            _ => self.error(2323, at, format!("`{name}` is exported twice")),
        }
    }

    fn is_only_type(&self, name: &Reference) -> bool {
        let has = |meanings| self.draft.body.lookup(name.scope, &name.name, meanings).is_some();
        has(Meanings::TYPE) && !has(Meanings::VALUE)
    }

    fn default_declaration(&mut self, declaration: &ast::DefaultDecl) -> StmtId {
        let named = |ident: &Option<ast::Ident>| {
            ident.clone().unwrap_or(ast::Ident::new_no_ctxt("default".into(), declaration.span()))
        };
        match declaration {
            ast::DefaultDecl::Class(class) => {
                self.class_declaration(&named(&class.ident), &class.class, Visibility::Default)
            }
            ast::DefaultDecl::Fn(function) => {
                self.function_declaration(&named(&function.ident), &function.function, Visibility::Default)
            }
            ast::DefaultDecl::TsInterfaceDecl(interface) => {
                let is_taken = self.items.exports.named.contains_key(&Name::from("default"));
                self.interface(interface, if is_taken { Visibility::Local } else { Visibility::Default })
            }
        }
    }

    fn default_value(&mut self, value: &ast::Expr) -> Option<StmtId> {
        let is_fixed = |name: &Name| {
            let binding = self.draft.body.lookup(ScopeId::ROOT, name, Meanings::ANY);
            binding.is_some_and(|it| matches!(self.draft.body[it].storage, None | Some(Storage::Const)))
        };
        if let ast::Expr::Ident(ident) = value
            && (self.ambient || is_fixed(&ident.sym))
        {
            let export = Export::Local { name: self.reference(&ident.sym, ident), type_only: false };
            self.export("default".into(), export, ident);
            return None;
        }
        let name = ast::Pat::Ident(ast::Ident::new_no_ctxt("default".into(), value.span()).into());
        Some(self.variables(VariableKind::Const, [(&name, Some(value), false)], value, Visibility::Default))
    }

    /// Lists the imports that are used as values. A name counts if no body declares it nearer.
    pub(super) fn find_used_imports(&mut self) {
        let module = &self.draft.body;
        let is_import = |name: &Name| {
            module
                .lookup(ScopeId::ROOT, name, Meanings::RUNTIME)
                .is_some_and(|binding| module[binding].storage == Some(Storage::Import))
        };
        let uses = self.bodies().flat_map(|body| {
            body.exprs.iter().filter_map(move |(_, expr)| match expr {
                Expr::Name(name) => {
                    let binding = body.lookup(name.scope, &name.name, Meanings::RUNTIME);
                    binding.is_none_or(|binding| body[binding].storage == Some(Storage::Import)).then_some(&name.name)
                }
                _ => None,
            })
        });
        let exports = self.items.exports.named.values().filter_map(|export| match export {
            Export::Local { name, type_only: false } => Some(&name.name),
            _ => None,
        });
        let used = uses.chain(exports).chain(self.possible_extension_functions()).chain(self.names_in_metadata());
        self.items.used_imports = used.filter(|name| is_import(name)).cloned().collect();
    }

    pub(super) fn namespace(&mut self, declaration: &ast::TsModuleDecl, visibility: Visibility) -> StmtId {
        self.as_ambient(declaration.declare, |this| {
            this.namespace_block(&declaration.id, declaration.global, declaration.body.as_ref(), visibility)
        })
    }

    fn namespace_block(
        &mut self,
        id: &ast::TsModuleName,
        global: bool,
        body: Option<&ast::TsNamespaceBody>,
        visibility: Visibility,
    ) -> StmtId {
        let placeholder = Block { scope: ScopeId::ROOT, statements: Vec::new() };
        let namespace =
            self.add(Namespace { name: NamespaceName::Global, ambient: self.ambient, block: placeholder }, id);
        let (name, owner, members) = match id {
            ast::TsModuleName::Ident(ident) if !global => {
                let members = self.merged_members(&ident.sym, visibility);
                let storage = body.is_some_and(has_values).then_some(Storage::Var);
                let binding = self.declare(&ident.sym, ident, Declaration::Namespace(namespace), storage, visibility);
                self.draft.body[namespace].ambient |= storage.is_none();
                (NamespaceName::Binding(binding), Some(binding), members)
            }
            ast::TsModuleName::Str(string) => (NamespaceName::Module(name_of(string)), None, None),
            ast::TsModuleName::Ident(_) => (NamespaceName::Global, None, None),
        };
        let members = members.unwrap_or_else(|| self.new_scope(ScopeKind::Members { owner }, id));
        let scope = self.new_scope(ScopeKind::Namespace { members }, id);
        self.draft.body[namespace].name = name;
        self.draft.body[namespace].block.scope = scope;
        let path = self.paths.qualified(owner.map_or("", |owner| &self.draft.body[owner].name));
        self.draft.body[namespace].block.statements = self.within_path(&path, |this| {
            this.within(scope, |this| match body {
                Some(ast::TsNamespaceBody::TsModuleBlock(block)) => {
                    this.module_items(&block.body, span_of(block).start + 1)
                }
                Some(ast::TsNamespaceBody::TsNamespaceDecl(inner)) => {
                    vec![this.namespace_block(&inner.id.clone().into(), false, Some(&inner.body), Visibility::Exported)]
                }
                None => Vec::new(),
            })
        });
        self.add(Stmt::Namespace(namespace), id)
    }

    /// The members of an earlier namespace or enum that one of this name would merge with.
    pub(super) fn merged_members(&self, name: &Name, visibility: Visibility) -> Option<ScopeId> {
        let body = &self.draft.body;
        let exported = visibility != Visibility::Local || self.ambient;
        let scope = if exported { body.members_of_block(self.draft.scope) } else { self.draft.scope };
        body.members_of(*body[scope].bindings.get(name)?)
    }
}

/// Whether a top-level statement may do something that a module which runs later could notice.
fn may_act(body: &Body, statement: StmtId) -> bool {
    match body[statement] {
        Stmt::Expr(expr) => !matches!(body[expr], Expr::Literal(_)),
        Stmt::Variables { ambient, .. } => !ambient,
        Stmt::Empty | Stmt::Function { .. } | Stmt::Interface(_) | Stmt::TypeAlias(_) => false,
        _ => true,
    }
}

/// Whether anything is left of a namespace once types are erased.
fn has_values(body: &ast::TsNamespaceBody) -> bool {
    let block = match body {
        ast::TsNamespaceBody::TsNamespaceDecl(inner) => return has_values(&inner.body),
        ast::TsNamespaceBody::TsModuleBlock(block) => block,
    };
    block.body.iter().any(|item| match item {
        ast::ModuleItem::Stmt(ast::Stmt::Decl(decl))
        | ast::ModuleItem::ModuleDecl(ast::ModuleDecl::ExportDecl(ast::ExportDecl { decl, .. })) => match decl {
            ast::Decl::TsInterface(_) | ast::Decl::TsTypeAlias(_) => false,
            ast::Decl::TsModule(inner) => inner.body.as_ref().is_some_and(has_values),
            _ => true,
        },
        _ => true,
    })
}
