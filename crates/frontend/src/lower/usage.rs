//! Questions about how a whole file uses names, which can be answered only once all its bodies have been lowered.

use rustc_hash::{FxHashMap, FxHashSet};

use super::LoweredBody;
use crate::hir::*;

/// All the bodies of a file.
pub(super) struct Bodies<'l> {
    pub module: &'l Body,
    pub detached: &'l FxHashMap<BodyKey, LoweredBody>,
}

impl Bodies<'_> {
    fn all(&self) -> impl Iterator<Item = &Body> {
        self.detached.values().map(|lowered| &*lowered.body).chain([self.module])
    }

    /// Whether the file mentions or exports the top-level value that has a name.
    pub fn is_used(&self, name: &Name, exports: &Exports) -> bool {
        let refers_to_it = |body: &Body, used: &Reference| {
            let nearest = || body.lookup(used.scope, &used.name, Meanings::VALUE);
            used.name == *name && nearest().is_none_or(|binding| body[binding].scope == ScopeId::ROOT)
        };
        let mentions =
            |body: &Body| body.exprs.iter().any(|(_, expr)| matches!(expr, Expr::Name(it) if refers_to_it(body, it)));
        let is_export =
            |export: &Export| matches!(export, Export::Local { name, .. } if refers_to_it(self.module, name));
        self.all().any(mentions) || exports.named.values().any(is_export)
    }

    /// The imported names that are used as values, and so keep their `import` from being dropped. `implied` are further
    /// names that count as used.
    pub fn used_imports(&self, exports: &Exports, implied: Vec<&Name>) -> FxHashSet<Name> {
        let module = self.module;
        let is_import = |name: &Name| {
            module
                .lookup(ScopeId::ROOT, name, Meanings::RUNTIME)
                .is_some_and(|binding| module[binding].storage == Some(Storage::Import))
        };
        let uses = self.all().flat_map(|body| {
            body.exprs.iter().filter_map(move |(_, expr)| match expr {
                Expr::Name(name) => {
                    let binding = body.lookup(name.scope, &name.name, Meanings::RUNTIME);
                    binding.is_none_or(|binding| body[binding].storage == Some(Storage::Import)).then_some(&name.name)
                }
                _ => None,
            })
        });
        let exports = exports.named.values().filter_map(|export| match export {
            Export::Local { name, type_only: false } => Some(&name.name),
            _ => None,
        });
        uses.chain(exports).chain(implied).filter(|name| is_import(name)).cloned().collect()
    }

    /// The names of all members that are accessed, except names that are also written as types. In `value.f()`, `f` may
    /// be an imported extension function, which is known only after checking, so its import must be kept.
    pub fn possible_extension_functions(&self) -> Vec<&Name> {
        let types = self.all().flat_map(|body| body.types.iter()).filter_map(|(_, written)| match written {
            TypeSyntax::Named { path, .. } | TypeSyntax::TypeOf { path, .. } => Some(&path.first.name),
            _ => None,
        });
        let types: FxHashSet<_> = types.collect();
        let members = self.all().flat_map(|body| body.exprs.iter()).filter_map(|(_, expr)| match expr {
            Expr::Member { name, .. } if !types.contains(&name.name) => Some(&name.name),
            _ => None,
        });
        members.collect()
    }

    /// The names in the annotations that `emitDecoratorMetadata` turns into values. An imported class that is named
    /// there is needed at run time, though it is written only as a type.
    pub fn names_in_metadata(&self) -> Vec<&Name> {
        let mut annotations = Vec::new();
        for (body, class) in self.all().flat_map(|body| body.classes.iter().map(move |(_, class)| (body, class))) {
            let mut functions = Vec::from_iter(class.constructor.as_ref().filter(|_| !class.decorators.is_empty()));
            for member in class.members.iter().filter(|member| !member.decorators.is_empty()) {
                match &member.kind {
                    MemberKind::Field { annotation, .. } => annotations.extend(annotation.map(|it| (body, it))),
                    MemberKind::Method { function, .. } => functions.push(function),
                    _ => {}
                }
            }
            for callable in functions {
                let (body, function) = match callable {
                    Callable::Inline(function) => (body, *function),
                    Callable::Detached(key) => (&*self.detached[key].body, FunctionId::ROOT),
                };
                let written = body[function].parameters.iter().map(|it| it.annotation).chain([body[function].returns]);
                annotations.extend(written.flatten().map(|it| (body, it)));
            }
        }
        let mut names = Vec::new();
        while let Some((body, written)) = annotations.pop() {
            match &body[written] {
                TypeSyntax::Named { path, .. } => names.push(&path.first.name),
                TypeSyntax::Union(members) => annotations.extend(members.iter().map(|&it| (body, it))),
                _ => {}
            }
        }
        names
    }
}
