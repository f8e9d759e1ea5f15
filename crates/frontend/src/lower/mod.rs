//! Turns a file's text into its item tree and bodies, declaring each name on the way.

mod binding;
mod class;
mod commonjs;
mod decorators;
mod early;
mod enumeration;
mod erasure;
mod expression;
mod function;
mod jsx;
mod limits;
mod markers;
mod module;
mod native;
mod parse;
mod paths;
mod pattern;
mod repair;
mod statement;
mod types;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_common::Spanned;
use swc_ecma_ast as ast;

pub(crate) use self::commonjs::COMMON_JS_NAMES;
pub(crate) use self::erasure::{Erased, without_types};
pub(crate) use self::native::DEREFERENCES;
use self::parse::{Reading, Tree};
pub(crate) use self::parse::{manifest, package_type};
use self::paths::{NameHint, Paths};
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
    /// What in the text is only types.
    pub erased: Vec<Erased>,
}

pub(crate) struct LoweredBody {
    pub body: Arc<Body>,
    /// The source map: where each anchor is.
    pub spans: Vec<Span>,
}

/// TypeScript is an ES module unless it can only be meant as CommonJS: it has neither imports nor exports, and uses
/// one of the variables that CommonJS provides.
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
    let mut lowerer = Lowerer { problems, repairs, ambient, config, draft: Draft::new(), ..Lowerer::default() };
    lowerer.text.clone_from(file.text(db));
    lowerer.native_text = file.text(db).clone().filter(|_| file.is_own_typescript(db));
    lowerer.items.linkage.is_extended = lowerer.repairs.has_extensions();
    lowerer.items.bodies.push(BodyKey::module());
    lowerer.items.is_transpiled = matches!(tree, Tree::Module(_)) && parse::is_transpiled(db, file);
    let mut statements = Vec::new();
    match &tree {
        Tree::Broken => lowerer.items.broken = true,
        Tree::Module(items) => {
            statements = lowerer.module_items(items, 0);
            lowerer.mark_classes(items, &statements);
            lowerer.items.linkage.call_of_main =
                native::is_entry(db, file).then(|| lowerer.call_of_main(items)).flatten();
        }
        Tree::CommonJs(code) => {
            lowerer.is_sloppy = !(lowerer.config.always_strict && file.language(db) == Language::TypeScript);
            lowerer.common_js(Some(code))
        }
        Tree::Json => lowerer.common_js(None),
    }
    lowerer.import_jsx_runtime();
    lowerer.finish(statements)
}

/// The body that is being filled.
#[derive(Default)]
struct Draft {
    body: Body,
    spans: Vec<Span>,
    scope: ScopeId,
    /// The names of the `var`s that have been declared inside each block, which it may not declare again.
    hoisted_past: FxHashSet<(ScopeId, Name)>,
}

impl Draft {
    fn new() -> Self {
        let mut draft = Self { spans: vec![Span::default()], ..Self::default() };
        draft.body.anchor_scopes.push(ScopeId::ROOT);
        draft.body.scopes.add(Scope { kind: ScopeKind::Root, parent: None, bindings: Default::default() }, Anchor(0));
        draft
    }
}

#[derive(Default)]
struct Lowerer {
    draft: Draft,
    items: ItemTree,
    finished: FxHashMap<BodyKey, LoweredBody>,
    problems: Vec<Problem<Span>>,
    erased: Vec<Erased>,
    text: Option<Arc<str>>,
    /// The file's text, if the native extensions apply to it.
    native_text: Option<Arc<str>>,
    repairs: repair::Repairs,
    /// Whether the body is that of a `main` that may turn out to be async.
    is_in_main: bool,
    paths: Paths,
    /// Whether declarations describe something that exists elsewhere.
    ambient: bool,
    config: Config,
    is_sloppy: bool,
    /// Whether the nearest function is at its parameters.
    is_in_parameters: bool,
    /// The functions that blocks of sloppy code have declared, with those blocks' scopes.
    block_functions: Vec<(StmtId, ScopeId)>,
    /// What JSX needs imported, by its name: from where, and as what.
    jsx_imports: indexmap::IndexMap<Name, (String, ast::Ident)>,
    /// The scope of the conditional type whose `extends` is being lowered, which its `infer`s declare in.
    conditional_scope: Option<ScopeId>,
    function_depth: u32,
    /// How many expressions, statements and types are open.
    nesting: u32,
    /// Whether a limit on nesting has been passed, after which nothing more is lowered.
    is_too_deep: bool,
}

fn span_of(node: &impl Spanned) -> Span {
    let span = node.span();
    Span { start: span.lo.0.saturating_sub(1), end: span.hi.0.saturating_sub(1) }
}

impl Lowerer {
    fn anchor(&mut self, node: &impl Spanned) -> Anchor {
        self.draft.spans.push(span_of(node));
        self.draft.body.anchor_scopes.push(self.draft.scope);
        Anchor(self.draft.spans.len() as u32 - 1)
    }

    fn add<T: Node>(&mut self, node: T, at: &impl Spanned) -> Id<T> {
        let anchor = self.anchor(at);
        T::arena_mut(&mut self.draft.body).add(node, anchor)
    }

    fn ident(&mut self, name: &Name, at: &impl Spanned) -> Ident {
        Ident { name: name.clone(), anchor: self.anchor(at) }
    }

    fn reference(&mut self, name: &Name, at: &impl Spanned) -> Reference {
        Reference { name: name.clone(), scope: self.draft.scope, anchor: self.anchor(at) }
    }

    fn error(&mut self, code: u32, at: &impl Spanned, message: impl Into<String>) {
        self.problems.push(Problem::new(code, span_of(at), message));
    }

    fn unsupported(&mut self, at: &impl Spanned, what: &str) {
        self.problems.push(Problem::unsupported(span_of(at), what));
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
        let outer = self.ambient;
        self.ambient |= declare;
        let result = lower(self);
        self.ambient = outer;
        result
    }

    /// Lowers a node that may hold others of its kind, unless they are nested too deeply for the later stages.
    fn nested<R>(&mut self, at: &impl Spanned, too_deep: R, lower: impl FnOnce(&mut Self) -> R) -> R {
        if self.nesting == limits::DEEPEST_TREE {
            self.refuse_depth(at, limits::DEEPEST_TREE, "levels");
        }
        if self.is_too_deep {
            return too_deep;
        }
        self.nesting += 1;
        let result = lower(self);
        self.nesting -= 1;
        result
    }

    fn refuse_depth(&mut self, at: &impl Spanned, limit: u32, things: &str) {
        if !std::mem::replace(&mut self.is_too_deep, true) {
            self.problems.push(limits::too_deep(span_of(at).start, limit, things));
        }
    }

    /// Lowers a function as the root of a body of its own, if it has a `path`.
    fn callable(
        &mut self,
        detach_as: Option<(Name, Option<Name>)>,
        lower: impl FnOnce(&mut Self) -> FunctionId,
    ) -> Callable {
        let Some((path, class)) = detach_as else { return Callable::Inline(lower(self)) };
        let outer = std::mem::replace(&mut self.draft, Draft::new());
        self.draft.body.root = Root::Function { function: lower(self), class };
        let Draft { body, spans, .. } = std::mem::replace(&mut self.draft, outer);
        let key = BodyKey(path);
        self.items.bodies.push(key.clone());
        self.finished.insert(key.clone(), LoweredBody { body: Arc::new(body), spans });
        Callable::Detached(key)
    }

    /// The bodies so far, once only the module's is unfinished.
    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.finished.values().map(|lowered| &*lowered.body).chain([&self.draft.body])
    }

    fn finish(mut self, statements: Vec<StmtId>) -> LoweredFile {
        self.draft.body.root = Root::Module(statements);
        self.find_used_imports();
        let Draft { body, spans, .. } = self.draft;
        self.finished.insert(BodyKey::module(), LoweredBody { body: Arc::new(body), spans });
        LoweredFile { items: Arc::new(self.items), bodies: self.finished, problems: self.problems, erased: self.erased }
    }
}

/// A string's units, lone surrogates included.
fn text_of(string: &swc_atoms::Wtf8Atom) -> tsir::internal::Text {
    string.to_ill_formed_utf16().collect()
}

fn name_of(string: &ast::Str) -> Name {
    string.value.to_string_lossy().as_ref().into()
}
