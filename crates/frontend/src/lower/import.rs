//! Imports and lists of exports. They hold no code, so they become only bindings and entries in the item tree.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::binding::{Declarer, Visibility};
use super::name_of;
use crate::hir::*;

fn export_name(name: &ast::ModuleExportName) -> Name {
    match name {
        ast::ModuleExportName::Ident(ident) => ident.sym.clone(),
        ast::ModuleExportName::Str(string) => name_of(string),
    }
}

/// Declares the names of imports and export lists, and records which modules they request.
pub(super) struct ImportLowerer<'l> {
    pub declarer: Declarer<'l>,
    pub requests: &'l mut Vec<Request>,
    pub bare_imports: &'l mut Vec<Name>,
}

impl ImportLowerer<'_> {
    pub fn import(&mut self, import: &ast::ImportDecl) {
        if import.phase != ast::ImportPhase::Evaluation {
            self.declarer.problems.unsupported(import, "an import with a phase");
        }
        let kind = match import.specifiers.len() {
            _ if import.type_only => RequestKind::TypeOnly,
            0 => RequestKind::Effect,
            _ => RequestKind::Names,
        };
        let specifier = self.request_with(&import.src, import.with.as_deref(), kind);
        self.bare_imports.extend((kind == RequestKind::Effect).then(|| specifier.clone()));
        for item in &import.specifiers {
            let imported = match item {
                ast::ImportSpecifier::Named(named) => {
                    Imported::Name(named.imported.as_ref().map_or(named.local.sym.clone(), export_name))
                }
                ast::ImportSpecifier::Default(_) => Imported::Name("default".into()),
                ast::ImportSpecifier::Namespace(_) => Imported::Namespace,
            };
            let local = item.local();
            let type_only = import.type_only || item.is_type_only();
            let import = Import { specifier: specifier.clone(), imported, type_only };
            self.request_name(&import, Some(local.sym.clone()), item);
            self.declarer.declare(
                &local.sym,
                local,
                Declaration::Import(import),
                (!type_only).then_some(Storage::Import),
                Visibility::Local,
            );
        }
    }

    pub fn export_list(&mut self, list: &ast::NamedExport) {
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
                (None, Imported::Name(name)) => {
                    Export::Local { name: self.declarer.builder.reference(&name, item), type_only }
                }
                (specifier, imported) => {
                    let import = Import { specifier: specifier.clone().unwrap_or_default(), imported, type_only };
                    self.request_name(&import, None, item);
                    Export::From(import)
                }
            };
            self.declarer.export(exported, export, item);
        }
    }

    /// Declares the names that an import or an export list brings into an ambient block. Nothing runs there, so they
    /// are not resolved, and the checker is unsure of what they stand for.
    pub fn ambient_aliases(&mut self, declaration: &ast::ModuleDecl) {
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
            if self.declarer.builder.body.declared_in(self.declarer.builder.scope, &name, Meanings::ANY).is_none() {
                let path = Path { first: self.declarer.builder.reference(&name, declaration), rest: Vec::new() };
                self.declarer.declare(&name, declaration, Declaration::Alias(path), None, Visibility::Exported);
            }
        }
    }

    pub fn request(&mut self, specifier: &ast::Str, kind: RequestKind) -> Name {
        self.request_with(specifier, None, kind)
    }

    /// Records a request for a module, and gives its specifier. If the import's attributes ask for a file's text or
    /// bytes, the specifier gets an ending that says so.
    fn request_with(&mut self, specifier: &ast::Str, attributes: Option<&ast::ObjectLit>, kind: RequestKind) -> Name {
        let attributes = attributes.and_then(ast::ObjectLit::as_import_with);
        let ending = match attributes.as_ref().and_then(|it| it.get("type")) {
            Some(kind) if name_of(kind) != "json" => crate::assets::ending_for(&name_of(kind)).unwrap_or_else(|| {
                self.declarer.problems.unsupported(kind, &format!("importing with the type `{}`", name_of(kind)));
                ""
            }),
            _ => "",
        };
        let specifier = self.declarer.builder.ident(&format!("{}{ending}", name_of(specifier)).into(), specifier);
        self.requests.push(Request { specifier: specifier.clone(), kind, names: Vec::new(), runs_in_place: false });
        specifier.name
    }

    /// Adds a name to the latest request.
    pub fn request_name(&mut self, import: &Import, local: Option<Name>, at: &impl Spanned) {
        let name = RequestedName { imported: import.imported.clone(), anchor: self.declarer.builder.anchor(at), local };
        self.requests
            .last_mut()
            .filter(|_| !import.type_only)
            .into_iter()
            .for_each(|request| request.names.push(name.clone()));
    }
}
