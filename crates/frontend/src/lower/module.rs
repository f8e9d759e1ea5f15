//! The items of a module or namespace, and the imports and exports among them that hold code.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::binding::Visibility;
use super::{Lowerer, span_of};
use crate::hir::*;

impl Lowerer {
    /// Lowers the items of a module or namespace. `passed` is the offset at which the text before the first item
    /// starts, where markers may be.
    pub(super) fn module_items(&mut self, items: &[ast::ModuleItem], mut passed: u32) -> Vec<StmtId> {
        let mut has_acted = false;
        let lower = |item: &ast::ModuleItem| {
            let requests = self.items.requests.len();
            let lowered = match item {
                ast::ModuleItem::Stmt(statement) => Some(self.statement(statement)),
                ast::ModuleItem::ModuleDecl(declaration) => self.module_declaration(declaration),
            };
            self.markers().mark(std::mem::replace(&mut passed, span_of(item).end), item, lowered);
            has_acted |= lowered.is_some_and(|statement| may_act(&self.builder.body, statement));
            let is_late = has_acted && self.items.is_transpiled && self.items.requests.len() > requests;
            lowered.or_else(|| is_late.then(|| self.run_in_place(item)).flatten())
        };
        items.iter().filter_map(lower).collect()
    }

    /// Makes a statement that runs the module of the latest import. `tsc`'s CommonJS output calls `require` where the
    /// import is written, so that module must run after the statements above it.
    fn run_in_place(&mut self, at: &impl Spanned) -> Option<StmtId> {
        let request = self.items.requests.last_mut().filter(|request| request.kind != RequestKind::TypeOnly)?;
        request.runs_in_place = true;
        let specifier = ast::Expr::from(request.specifier.name.clone()).into();
        let call = self.call_on_module("Modules.run", &[specifier], at);
        let statement = Stmt::Expr(self.builder.add(call, at));
        Some(self.builder.add(statement, at))
    }

    fn module_declaration(&mut self, declaration: &ast::ModuleDecl) -> Option<StmtId> {
        use ast::ModuleDecl::*;
        match declaration {
            ExportDecl(export) => return Some(self.declaration(&export.decl, Visibility::Exported)),
            _ if !self.is_top_level() && self.context.ambient => self.imports().ambient_aliases(declaration),
            ExportDefaultDecl(export) => return Some(self.default_declaration(&export.decl)),
            ExportDefaultExpr(export) => return self.default_value(&export.expr),
            Import(import) => self.imports().import(import),
            ExportNamed(export) => self.imports().export_list(export),
            ExportAll(export) => {
                let specifier = self
                    .imports()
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
                    Some(whole) if self.is_top_level() => self.declarer().export(WHOLE.into(), whole, export),
                    _ => self.problems.error(1063, export, "`export =` cannot be used in a namespace"),
                }
                return statement;
            }
            TsNamespaceExport(_) => {}
        }
        None
    }

    fn import_equals(&mut self, import: &ast::TsImportEqualsDecl) -> Option<StmtId> {
        let visibility = if import.is_export { Visibility::Exported } else { Visibility::Local };
        let name = match &import.module_ref {
            ast::TsModuleRef::TsEntityName(name) => name,
            ast::TsModuleRef::TsExternalModuleRef(module) => {
                let local = &import.id.sym;
                let type_only = import.is_type_only;
                let specifier = self
                    .imports()
                    .request(&module.expr, if type_only { RequestKind::TypeOnly } else { RequestKind::Names });
                let whole = Import { specifier, imported: Imported::Whole, type_only };
                self.imports().request_name(&whole, Some(local.clone()), import);
                self.declarer().declare(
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
        let mut value = self.builder.add(Expr::Name(path.first.clone()), name);
        for member in path.rest.iter().cloned() {
            value = self.builder.add(Expr::Member { object: value, name: member, optional: false }, name);
        }
        let binding = self.declarer().declare(
            &import.id.sym,
            import,
            Declaration::Alias(path),
            (!import.is_type_only).then_some(Storage::Var),
            visibility,
        );
        Some(self.builder.add(Stmt::ImportEquals { binding, value }, import))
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
            let binding = self.builder.body.lookup(ScopeId::ROOT, name, Meanings::ANY);
            binding.is_some_and(|it| matches!(self.builder.body[it].storage, None | Some(Storage::Const)))
        };
        if let ast::Expr::Ident(ident) = value
            && (self.context.ambient || is_fixed(&ident.sym))
        {
            let export = Export::Local { name: self.builder.reference(&ident.sym, ident), type_only: false };
            self.declarer().export("default".into(), export, ident);
            return None;
        }
        let name = ast::Pat::Ident(ast::Ident::new_no_ctxt("default".into(), value.span()).into());
        Some(self.variables(VariableKind::Const, [(&name, Some(value), false)], value, Visibility::Default))
    }
}

/// Whether a top-level statement may have an effect, so that it matters whether a module that is imported below runs
/// before or after it.
fn may_act(body: &Body, statement: StmtId) -> bool {
    match body[statement] {
        Stmt::Expr(expr) => !matches!(body[expr], Expr::Literal(_)),
        Stmt::Variables { ambient, .. } => !ambient,
        Stmt::Empty | Stmt::Function { .. } | Stmt::Interface(_) | Stmt::TypeAlias(_) => false,
        _ => true,
    }
}
