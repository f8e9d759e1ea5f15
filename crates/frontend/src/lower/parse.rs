//! Runs swc's parser.

use swc_common::BytePos;
use swc_ecma_ast as ast;
use swc_ecma_parser::{EsSyntax, Parser, StringInput, Syntax, TsSyntax, error::Error};

use super::span_of;
use crate::db::Language;
use crate::diagnostic::Problem;
use crate::source::Span;

/// How deep a tree the front end walks. [`crate::frontend`] gives it the stack for that.
pub(super) const DEEPEST_TREE: u32 = 20_000;
/// The parser has no limit of its own, so text with more open brackets than this never reaches it.
const DEEPEST_BRACKETS: usize = 20_000;

const SYNTAX_ERROR: u32 = 1005;

/// The tree, unless the parser gave up, and the syntax errors.
pub(super) fn parse(text: &str, language: Language) -> (Option<ast::Module>, Vec<Problem<Span>>) {
    if let Some(at) = too_deep_at(text) {
        let span = Span { start: at as u32, end: at as u32 + 1 };
        return (None, vec![Problem::unsupported(span, &format!("nesting more than {DEEPEST_BRACKETS} brackets"))]);
    }
    let syntax = match language {
        Language::JavaScript => Syntax::Es(EsSyntax {
            decorators: true,
            import_attributes: true,
            explicit_resource_management: true,
            ..EsSyntax::default()
        }),
        _ => Syntax::Typescript(TsSyntax {
            decorators: true,
            dts: language == Language::Declarations,
            ..TsSyntax::default()
        }),
    };
    let mut parser = Parser::new(syntax, StringInput::new(text, BytePos(1), BytePos(1 + text.len() as u32)), None);
    let module = parser.parse_module();
    let problem = |error: &Error| Problem::new(SYNTAX_ERROR, span_of(error), error.kind().msg());
    let problems = parser.take_errors().iter().chain(module.as_ref().err()).map(problem).collect();
    (module.ok(), problems)
}

/// Brackets in strings and comments count too; they pair up often enough in any text that people write.
fn too_deep_at(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    text.bytes().position(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > DEEPEST_BRACKETS
    })
}
