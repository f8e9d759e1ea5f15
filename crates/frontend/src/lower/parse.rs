//! Runs swc's parser.

use std::cell::RefCell;

use swc_common::BytePos;
use swc_ecma_ast as ast;
use swc_ecma_parser::{
    EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax,
    error::{Error, SyntaxError},
};

use tsir::internal::abi::text::Goal;

use super::limits;
use super::markers::is_static_marker;
use super::span_of;
use super::watch::{Watch, Watched};
use crate::config::Output;
use crate::db::{Db, File, Language, RunTime, Workspace};
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::sources::Sources;

const SYNTAX_ERROR: u32 = 1005;

pub(super) enum Tree {
    /// The parser gave up.
    Broken,
    Module(Vec<ast::ModuleItem>),
    CommonJs(Vec<ast::Stmt>),
    Json,
    /// What a running program has compiled.
    Text(Vec<ast::Stmt>, Goal),
}

/// What the parser starts from.
#[derive(Clone, Copy)]
enum Start<'a> {
    Module,
    CommonJs,
    Text(&'a Goal),
}

pub(super) type Parsed = (Tree, Vec<Problem<Span>>);

/// The nearest `package.json` above a file. The search stops at `node_modules`, since a project's own does not apply to
/// its packages.
pub(crate) fn manifest(db: &dyn Db, file: File) -> Option<File> {
    let folders = file.path(db).ancestors().skip(1).take_while(|folder| !folder.ends_with("node_modules"));
    let mut candidates = folders.map(|folder| folder.join("package.json"));
    candidates.find(|path| db.sources().is_file(path)).map(|path| db.file(&path))
}

/// The `type` of the nearest `package.json`.
pub(crate) fn package_type(db: &dyn Db, file: File) -> Option<String> {
    if let Some(member) = crate::members::member(db, file) {
        return member.package_type.clone();
    }
    let manifest = manifest(db, file)?;
    Some(
        serde_json::from_str::<serde_json::Value>(manifest.text(db).as_deref()?)
            .ok()?
            .get("type")?
            .as_str()?
            .to_owned(),
    )
}

pub(super) fn is_transpiled(db: &dyn Db, file: File) -> bool {
    let output = || if file.is_in_package(db) { Output::EsModule } else { crate::config::of(db, file).output };
    match file.path(db).extension().and_then(|extension| extension.to_str()) {
        _ if file.language(db) != Language::TypeScript || file.is_embedded(db) => false,
        Some("cts") => true,
        Some("mts") => false,
        _ => {
            output() == Output::CommonJs
                || (output() == Output::LikeNode && package_type(db, file).as_deref() != Some("module"))
        }
    }
}

/// What a file that could be either an ES module or CommonJS is taken for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// CommonJS, unless its syntax or its package says otherwise.
    AsNodeWould,
    Module,
}

/// Whether a text may use the variables of CommonJS. This cheap test spares most TypeScript files from being parsed
/// twice.
fn mentions_common_js(text: &str) -> bool {
    ["require", "module.", "exports", "__dirname", "__filename"].iter().any(|sign| text.contains(sign))
}

pub(super) fn parse_file(db: &dyn Db, file: File, text: &str, reading: Reading) -> Parsed {
    let language = file.language(db);
    let extension = file.path(db).extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let at = |offset: usize| Span { start: offset as u32, end: offset as u32 + 1 };
    if let Some(problem) = limits::too_large(text).filter(|_| language != Language::Json) {
        return (Tree::Broken, vec![problem]);
    }
    if let Some(RunTime { code: Some((goal, _)), .. }) = Workspace::get(db).run_time(db) {
        // Whether `super` is allowed depends on the caller, and is checked later.
        let syntax = EsSyntax {
            allow_super_outside_method: true,
            import_attributes: true,
            explicit_resource_management: true,
            ..EsSyntax::default()
        };
        return parse(text, Syntax::Es(syntax), Start::Text(goal));
    }
    let decorators = true;
    let jsx = extension.ends_with("sx");
    let syntax = match language {
        Language::Json => {
            let line_start =
                |line: usize| text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum::<usize>();
            let fault = serde_json::from_str::<serde::de::IgnoredAny>(text).err();
            let problem = |fault: serde_json::Error| {
                Problem::new(
                    SYNTAX_ERROR,
                    at(line_start(fault.line()) + fault.column().saturating_sub(1)),
                    fault.to_string(),
                )
            };
            return (Tree::Json, Vec::from_iter(fault.map(problem)));
        }
        Language::JavaScript => Syntax::Es(EsSyntax {
            jsx,
            decorators,
            import_attributes: true,
            auto_accessors: true,
            explicit_resource_management: true,
            ..EsSyntax::default()
        }),
        _ => Syntax::Typescript(TsSyntax {
            tsx: jsx,
            decorators,
            dts: language == Language::Declarations,
            ..TsSyntax::default()
        }),
    };
    let may_be_either = match extension {
        "cjs" => return parse(text, syntax, Start::CommonJs),
        "js" if package_type(db, file).as_deref() == Some("commonjs") => return parse(text, syntax, Start::CommonJs),
        "js" | "jsx" => package_type(db, file).is_none(),
        _ if language != Language::TypeScript || reading == Reading::Module || file.is_embedded(db) => false,
        "ts" => mentions_common_js(text) && package_type(db, file).as_deref() != Some("module"),
        _ => extension == "cts",
    };
    let as_common_js =
        may_be_either.then(|| parse(text, syntax, Start::CommonJs)).filter(|(_, problems)| problems.is_empty());
    let (tree, mut problems) = as_common_js.unwrap_or_else(|| parse(text, syntax, Start::Module));
    problems.retain(|it| !file.is_own_typescript(db) || matches!(tree, Tree::Broken) || !is_static_marker(text, it.at));
    (tree, problems)
}

fn parse(text: &str, syntax: Syntax, start: Start) -> Parsed {
    let input = StringInput::new(text, BytePos(1), BytePos(1 + text.len() as u32));
    let watch = Watch::new(text);
    let watch = RefCell::new(watch);
    let mut parser = Parser::new_from(Watched(Lexer::new(syntax, Default::default(), input, None), &watch));
    let tree = match start {
        Start::Text(goal) => parser.parse_script().map(|script| Tree::Text(script.body, goal.clone())),
        Start::CommonJs => parser.parse_commonjs().map(|script| Tree::CommonJs(script.body)),
        Start::Module => parser.parse_module().map(|module| Tree::Module(module.body)),
    };
    if let Some(excess) = watch.borrow_mut().excess.take() {
        return (Tree::Broken, vec![excess]);
    }
    let problem = |error: &Error| Problem::new(code_of(error.kind()), span_of(error), error.kind().msg());
    // Whether text may use `new.target` depends on its caller, and is checked later.
    let is_error = |error: &&Error| !matches!((start, error.kind()), (Start::Text(_), SyntaxError::InvalidNewTarget));
    let problems = parser.take_errors().iter().filter(is_error).chain(tree.as_ref().err()).map(problem).collect();
    (tree.unwrap_or(Tree::Broken), problems)
}

/// TypeScript's number for a syntax error. Some of the parser's kinds of error are named for that number, as `TS1003`
/// is.
fn code_of(kind: &SyntaxError) -> u32 {
    match kind {
        SyntaxError::Unexpected { expected, .. } if expected.contains("this") => 1109,
        SyntaxError::UnterminatedStrLit => 1002,
        SyntaxError::UnterminatedBlockComment => 1010,
        SyntaxError::UnterminatedTpl => 1160,
        SyntaxError::UnterminatedRegExp => 1161,
        SyntaxError::ReturnNotAllowed => 1108,
        SyntaxError::ConstDeclarationsRequireInitialization => 1155,
        SyntaxError::AwaitInFunction => super::native::MISPLACED_AWAIT,
        SyntaxError::ExpectedIdent => 1003,
        SyntaxError::TsInvalidParamPropPat => 1187,
        other => {
            format!("{other:?}").strip_prefix("TS").and_then(|rest| rest.get(..4)?.parse().ok()).unwrap_or(SYNTAX_ERROR)
        }
    }
}
