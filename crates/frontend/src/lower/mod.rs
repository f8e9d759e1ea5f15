//! Turns a file's text into its item tree and bodies, declaring each name on the way.
//!
//! `parse` and `repair` get a syntax tree from swc. [`Lowerer`] walks it, with a file for each kind of node.

mod binding;
mod builder;
mod call;
mod class;
mod class_members;
mod commonjs;
mod context;
mod declaration;
mod decorators;
mod early;
mod enumeration;
mod erasure;
mod expression;
mod function;
mod import;
mod interface;
mod jsx;
mod limits;
mod literal;
mod markers;
mod module;
mod namespace;
mod native;
mod nesting;
mod operator;
mod parse;
mod paths;
mod pattern;
mod problems;
mod repair;
mod statement;
mod text;
mod types;
mod usage;
mod watch;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use swc_common::Spanned;
use swc_ecma_ast as ast;

use self::binding::Declarer;
use self::builder::BodyBuilder;
pub(crate) use self::commonjs::COMMON_JS_NAMES;
use self::context::Context;
use self::early::EarlyErrors;
use self::erasure::Erasures;
pub(crate) use self::erasure::{Erased, without_types};
use self::import::ImportLowerer;
use self::markers::Markers;
pub(crate) use self::native::DEREFERENCES;
use self::native::NativeSyntax;
use self::nesting::Nesting;
use self::parse::{Reading, Tree};
pub(crate) use self::parse::{manifest, package_type};
use self::paths::{NameHint, Paths};
use self::problems::Problems;
use self::usage::Bodies;
use crate::config::Config;
use crate::db::{Db, File, Language};
use crate::diagnostic::Problem;
use crate::hir::*;
use crate::source::Span;

/// All that is known from a file's text alone.
#[derive(Default)]
pub(crate) struct LoweredFile {
    pub items: Arc<ItemTree>,
    pub bodies: FxHashMap<BodyKey, LoweredBody>,
    /// The syntax errors and early errors.
    pub problems: Vec<Problem<Span>>,
    /// The parts of the text that are only types.
    pub erased: Vec<Erased>,
}

pub(crate) struct LoweredBody {
    pub body: Arc<Body>,
    /// The source map: where each anchor is.
    pub spans: Vec<Span>,
}

/// Lowers a file. A `.ts` file is an ES module unless it can only be meant as CommonJS: it has neither imports nor
/// exports, and it uses one of the variables that CommonJS provides. The latter is known only after lowering, so such a
/// file may be lowered twice.
pub(crate) fn lower_file(db: &dyn Db, file: File) -> LoweredFile {
    let lowered = lower_as(db, file, Reading::AsNodeWould);
    let is_guess = file.path(db).extension().is_some_and(|extension| extension == "ts");
    let wrapper = lowered.bodies.get(&BodyKey::common_js()).filter(|_| is_guess);
    match wrapper {
        Some(wrapper) if !commonjs::uses_its_variables(&wrapper.body) => lower_as(db, file, Reading::Module),
        _ => lowered,
    }
}

fn lower_as(db: &dyn Db, file: File, reading: Reading) -> LoweredFile {
    let ambient = file.language(db) == Language::Declarations;
    let config = if ambient { Config::default() } else { crate::config::of(db, file).clone() };
    let ((tree, problems), repairs) = repair::parse_with_repairs(db, file, reading);
    let mut items = ItemTree { bodies: vec![BodyKey::module()], ..ItemTree::default() };
    items.linkage.is_extended = repairs.has_extensions();
    items.is_transpiled = matches!(tree, Tree::Module(_)) && parse::is_transpiled(db, file);
    let mut lowerer = Lowerer {
        config,
        native: NativeSyntax { text: file.text(db).clone().filter(|_| file.is_own_typescript(db)), repairs },
        context: Context { ambient, ..Context::default() },
        nesting: Nesting::default(),
        paths: Paths::default(),
        builder: BodyBuilder::new(),
        detached: FxHashMap::default(),
        items,
        problems: Problems(problems),
        erasures: Erasures::new(file.text(db).clone()),
        jsx_imports: IndexMap::new(),
    };
    let mut statements = Vec::new();
    match tree {
        Tree::Broken => lowerer.items.broken = true,
        Tree::Module(items) => {
            statements = lowerer.module_items(&items, 0);
            lowerer.markers().mark_classes(&items, &statements);
            if native::is_entry(db, file) {
                lowerer.items.linkage.call_of_main = lowerer.call_of_main(&items);
            }
        }
        Tree::CommonJs(code) => {
            lowerer.context.is_sloppy = !(lowerer.config.always_strict && file.language(db) == Language::TypeScript);
            lowerer.common_js(Some(&code))
        }
        Tree::Text(code, goal) => lowerer.text(code, &goal),
        Tree::Json => lowerer.common_js(None),
    }
    lowerer.import_jsx_runtime();
    lowerer.finish(statements)
}

/// Walks one file's syntax tree. Its methods are the recursion over that tree, and its fields do the other jobs.
struct Lowerer {
    config: Config,
    native: NativeSyntax,
    context: Context,
    nesting: Nesting,
    paths: Paths,
    /// The body that is being filled.
    builder: BodyBuilder,
    /// The finished bodies of top-level functions and of top-level classes' members.
    detached: FxHashMap<BodyKey, LoweredBody>,
    items: ItemTree,
    problems: Problems,
    erasures: Erasures,
    /// The functions that JSX needs imported, by their names: each with its module's specifier and its local name.
    jsx_imports: IndexMap<Name, (String, ast::Ident)>,
}

fn span_of(node: &impl Spanned) -> Span {
    let span = node.span();
    Span { start: span.lo.0.saturating_sub(1), end: span.hi.0.saturating_sub(1) }
}

/// The jobs that do not recurse into the tree. Each borrows only the fields that it needs.
impl Lowerer {
    fn declarer(&mut self) -> Declarer<'_> {
        let Self { builder, context, paths, items, problems, .. } = self;
        Declarer { builder, context: *context, paths, exports: &mut items.exports, problems }
    }

    fn imports(&mut self) -> ImportLowerer<'_> {
        let Self { builder, context, paths, items, problems, .. } = self;
        let declarer = Declarer { builder, context: *context, paths, exports: &mut items.exports, problems };
        ImportLowerer { declarer, requests: &mut items.requests, bare_imports: &mut items.linkage.bare_imports }
    }

    fn early_errors(&mut self) -> EarlyErrors<'_> {
        EarlyErrors { builder: &self.builder, context: self.context, problems: &mut self.problems }
    }

    fn markers(&mut self) -> Markers<'_> {
        Markers {
            text: self.native.text.as_deref(),
            ambient: self.context.ambient,
            requests: &self.items.requests,
            builder: &mut self.builder,
            linkage: &mut self.items.linkage,
            problems: &mut self.problems,
        }
    }

    /// All the file's bodies. The builder must be at the module's.
    fn bodies(&self) -> Bodies<'_> {
        Bodies { module: &self.builder.body, detached: &self.detached }
    }
}

impl Lowerer {
    fn within<R>(&mut self, scope: ScopeId, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.builder.scope, scope);
        let result = lower(self);
        self.builder.scope = outer;
        result
    }

    fn in_scope<R>(&mut self, kind: ScopeKind, at: &impl Spanned, lower: impl FnOnce(&mut Self, ScopeId) -> R) -> R {
        let scope = self.builder.new_scope(kind, at);
        self.within(scope, |this| lower(this, scope))
    }

    /// Whether the current scope is the file's own.
    fn is_top_level(&self) -> bool {
        self.builder.scope == ScopeId::ROOT && self.context.function_depth == 0
    }

    fn within_path<R>(&mut self, path: &str, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.paths.enter(path);
        let result = lower(self);
        self.paths.leave(outer);
        result
    }

    /// Lowers something whose anonymous functions are to be named after a hint.
    fn with_hint<R>(&mut self, hint: NameHint, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.paths.hint, hint);
        let result = lower(self);
        self.paths.hint = outer;
        result
    }

    fn as_ambient<R>(&mut self, declare: bool, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.context.ambient;
        self.context.ambient |= declare;
        let result = lower(self);
        self.context.ambient = outer;
        result
    }

    /// Lowers a node that may hold others of its kind. If they are nested too deeply, it gives `too_deep` instead.
    fn nested<R>(&mut self, at: &impl Spanned, too_deep: R, lower: impl FnOnce(&mut Self) -> R) -> R {
        if !self.nesting.enter(at, &mut self.problems) {
            return too_deep;
        }
        let result = lower(self);
        self.nesting.leave();
        result
    }

    /// Lowers a function into the current body or, given `detach_as`, as the root of a body of its own. That has the
    /// function's path, and the path of the class that it is a member of.
    fn callable(
        &mut self,
        detach_as: Option<(Name, Option<Name>)>,
        lower: impl FnOnce(&mut Self) -> FunctionId,
    ) -> Callable {
        let Some((path, class)) = detach_as else { return Callable::Inline(lower(self)) };
        let outer = std::mem::replace(&mut self.builder, BodyBuilder::new());
        let function = lower(self);
        let lowered = std::mem::replace(&mut self.builder, outer).finish(Root::Function { function, class });
        let key = BodyKey(path);
        self.items.bodies.push(key.clone());
        self.detached.insert(key.clone(), lowered);
        Callable::Detached(key)
    }

    fn finish(mut self, statements: Vec<StmtId>) -> LoweredFile {
        let bodies = self.bodies();
        let mut implied = Vec::new();
        if self.native.is_enabled() {
            implied.extend(bodies.possible_extension_functions());
        }
        if self.config.emit_decorator_metadata {
            implied.extend(bodies.names_in_metadata());
        }
        self.items.used_imports = bodies.used_imports(&self.items.exports, implied);
        let mut bodies = self.detached;
        bodies.insert(BodyKey::module(), self.builder.finish(Root::Module(statements)));
        LoweredFile { items: Arc::new(self.items), bodies, problems: self.problems.0, erased: self.erasures.finish() }
    }
}

/// The UTF-16 code units of a string, including any lone surrogates.
fn text_of(string: &swc_atoms::Wtf8Atom) -> tsir::internal::Text {
    string.to_ill_formed_utf16().collect()
}

fn name_of(string: &ast::Str) -> Name {
    string.value.to_string_lossy().as_ref().into()
}
