//! Keeps the parser, which has no limits of its own, within ours, by standing between it and its lexer.

use std::cell::RefCell;

use swc_atoms::Atom;
use swc_common::BytePos;
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, Lexer, SyntaxFlags};

use super::limits::{DEEPEST_TREE, byte_at, too_deep};
use crate::diagnostic::Problem;
use crate::source::Span;

/// How much stack the parser may use, which is more than it needs for the deepest tree that is allowed.
const PARSER_STACK: usize = if cfg!(debug_assertions) { 768 << 20 } else { 256 << 20 };

/// The most tokens in a row with no comma, semicolon or closing brace. The parser builds a chain such as `a + b + ...`
/// without recursion, but dropping a longer one would overflow the stack.
const LONGEST_RUN: u32 = 2_000_000;

/// Measures the tokens that the parser reads. When the parser backtracks, these counts are not rolled back.
pub(super) struct Watch {
    least_stack: usize,
    /// How many more tokens may be read. The parser backtracks over ambiguous syntax, and nested ambiguities make it
    /// read the same tokens exponentially often.
    tokens_left: usize,
    furthest: BytePos,
    previous: Token,
    run: u32,
    /// The length of the current chain of `else if`s, over which the parser takes quadratic time. `outer_chains` has
    /// the same for the code outside each open brace.
    chain: u32,
    outer_chains: Vec<u32>,
    pub excess: Option<Problem<Span>>,
}

impl Watch {
    pub fn new(text: &str) -> Self {
        const TOKENS: (usize, usize) = (2_000_000, 20);
        Self {
            least_stack: stacker::remaining_stack().map_or(0, |left| left.saturating_sub(PARSER_STACK)),
            tokens_left: TOKENS.0 + TOKENS.1 * text.len(),
            furthest: BytePos(0),
            previous: Token::Eof,
            run: 0,
            chain: 0,
            outer_chains: Vec::new(),
            excess: None,
        }
    }

    fn count(&mut self, token: Token) {
        match token {
            Token::LBrace | Token::TemplateHead | Token::TemplateMiddle => self.outer_chains.push(self.chain),
            Token::RBrace => self.chain = self.outer_chains.pop().unwrap_or(0),
            Token::If => self.chain = if self.previous == Token::Else { self.chain + 1 } else { 0 },
            _ => {}
        }
        self.run = if matches!(token, Token::Comma | Token::Semi | Token::RBrace) { 0 } else { self.run + 1 };
        self.previous = token;
    }

    /// Lets a token through, until a limit is passed. From then on the text seems to have ended.
    fn pass(&mut self, next: TokenAndSpan) -> TokenAndSpan {
        if self.excess.is_none() {
            if next.span.hi > self.furthest {
                self.furthest = next.span.hi;
                self.count(next.token);
            }
            self.tokens_left -= 1;
            let at = next.span.lo.0 - 1;
            let lacks_stack = stacker::remaining_stack().is_some_and(|left| left < self.least_stack);
            if lacks_stack || self.chain > DEEPEST_TREE || self.run > LONGEST_RUN {
                self.excess = Some(too_deep(at, DEEPEST_TREE, "levels"));
            } else if self.tokens_left == 0 {
                let what = "this is nested too deeply: syntax with so many possible readings";
                self.excess = Some(Problem::unsupported(byte_at(at), what));
            }
        }
        if self.excess.is_some() { TokenAndSpan { token: Token::Eof, ..next } } else { next }
    }
}

/// A lexer whose tokens are watched.
#[derive(Clone)]
pub(super) struct Watched<'a>(pub Lexer<'a>, pub &'a RefCell<Watch>);

macro_rules! forwarded {
    ($(fn $name:ident(& $($mutable:ident)? $(, $parameter:ident: $ty:ty)*) $(-> $result:ty)?;)*) => {$(
        forwarded!(one $name [$($mutable)?] ($($parameter: $ty),*) $($result)?);
    )*};
    (one $name:ident [] ($($parameter:ident: $ty:ty),*) $($result:ty)?) => {
        fn $name(&self $(, $parameter: $ty)*) $(-> $result)? {
            Tokens::$name(&self.0 $(, $parameter)*)
        }
    };
    (one $name:ident [mut] ($($parameter:ident: $ty:ty),*) $($result:ty)?) => {
        fn $name(&mut self $(, $parameter: $ty)*) $(-> $result)? {
            Tokens::$name(&mut self.0 $(, $parameter)*)
        }
    };
}

macro_rules! watched {
    ($(fn $name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        fn $name(&mut self $(, $parameter: $ty)*) -> TokenAndSpan {
            self.1.borrow_mut().pass(Tokens::$name(&mut self.0 $(, $parameter)*))
        }
    )*};
}

impl<'a> Tokens for Watched<'a> {
    type Checkpoint = <Lexer<'a> as Tokens>::Checkpoint;

    watched! {
        fn first_token();
        fn next_token();
        fn scan_jsx_token();
        fn scan_jsx_open_el_terminal_token();
        fn rescan_jsx_open_el_terminal_token(reset: BytePos);
        fn rescan_jsx_token(reset: BytePos);
        fn scan_jsx_attribute_value();
    }

    // The parser has seen the start of this token already and relies on the result, so it is counted but never replaced
    // by the end of the file.
    fn rescan_template_token(&mut self, start: BytePos, is_first: bool) -> TokenAndSpan {
        let token = Tokens::rescan_template_token(&mut self.0, start, is_first);
        self.1.borrow_mut().pass(token);
        token
    }

    forwarded! {
        fn rescan_type_gt(&mut, span: swc_common::Span) -> TokenAndSpan;
        fn scan_jsx_identifier(&mut, start: BytePos) -> TokenAndSpan;
        fn set_ctx(&mut, context: Context);
        fn ctx(&) -> Context;
        fn ctx_mut(&mut) -> &mut Context;
        fn syntax(&) -> SyntaxFlags;
        fn target(&) -> EsVersion;
        fn checkpoint_save(&) -> Self::Checkpoint;
        fn checkpoint_load(&mut, checkpoint: Self::Checkpoint);
        fn try_load_lookahead(&mut, checkpoint: Self::Checkpoint) -> bool;
        fn read_string(&, span: swc_common::Span) -> &str;
        fn read_atom(&, span: swc_common::Span) -> Atom;
        fn start_pos(&) -> BytePos;
        fn end_pos(&) -> BytePos;
        fn set_expr_allowed(&mut, is_allowed: bool);
        fn set_next_regexp(&mut, start: Option<BytePos>);
        fn add_error(&mut, error: Error);
        fn add_module_mode_error(&mut, error: Error);
        fn take_errors(&mut) -> Vec<Error>;
        fn has_errors(&) -> bool;
        fn diagnostic_checkpoint_save(&) -> (usize, usize);
        fn diagnostic_checkpoint_load(&mut, checkpoint: (usize, usize));
        fn take_script_module_errors(&mut) -> Vec<Error>;
        fn set_defer_comments(&mut, defers: bool);
        fn swap_defer_comments(&mut, defers: bool) -> Option<bool>;
        fn finalize_comments(&mut);
        fn update_token_flags(&mut, update: impl FnOnce(&mut TokenFlags));
        fn token_flags(&) -> TokenFlags;
        fn clone_token_value(&) -> Option<TokenValue>;
        fn take_token_value(&mut) -> Option<TokenValue>;
        fn get_token_value(&) -> Option<&TokenValue>;
        fn set_token_value(&mut, value: Option<TokenValue>);
    }
}
