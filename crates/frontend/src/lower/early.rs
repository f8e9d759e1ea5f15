//! The [early errors](https://tc39.es/ecma262/#early-error) that the parser lets through, apart from those of scopes.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use super::builder::BodyBuilder;
use super::context::Context;
use super::native::MISPLACED_AWAIT;
use super::problems::Problems;
use crate::hir::*;

const RESERVED_WHEN_STRICT: [&str; 9] =
    ["implements", "interface", "let", "package", "private", "protected", "public", "static", "yield"];

/// The parser accepts these keywords as identifiers if they are spelt with escapes, as in `\u0069f`, which the language
/// forbids.
const KEYWORDS: &str = "break case catch class const continue debugger delete do else enum export extends false finally for \
    function if import in instanceof new null return super switch throw true try typeof var void while with";

pub(super) fn says_use_strict(statements: &[ast::Stmt]) -> bool {
    let mut directives =
        statements.iter().map_while(|statement| statement.as_expr()?.expr.as_lit()?.as_str()?.raw.as_deref());
    directives.any(|raw| &raw[1..raw.len() - 1] == "use strict")
}

/// Whether the raw text of a template has [an invalid escape](https://tc39.es/ecma262/#prod-NotEscapeSequence). Its
/// cooked text must then be `undefined`, but the parser gives some of these escapes a meaning.
pub(super) fn has_invalid_escape(mut raw: &str) -> bool {
    let is_hexadecimal = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    while let Some((_, escape)) = raw.split_once('\\') {
        let mut rest = escape.chars();
        let letter = rest.next();
        raw = rest.as_str();
        let is_valid = match letter {
            Some('0') => !raw.starts_with(|next: char| next.is_ascii_digit()),
            Some('1'..='9') => false,
            Some('x') => raw.get(..2).is_some_and(is_hexadecimal),
            Some('u') if let Some(braced) = raw.strip_prefix('{') => {
                braced.split_once('}').is_some_and(|(digits, _)| {
                    is_hexadecimal(digits) && u32::from_str_radix(digits, 16).is_ok_and(|code| code <= char::MAX.into())
                })
            }
            Some('u') => raw.get(..4).is_some_and(is_hexadecimal),
            _ => true,
        };
        if !is_valid {
            return true;
        }
    }
    false
}

pub(super) fn starts_with_import(expr: &ast::Expr) -> bool {
    match expr {
        ast::Expr::Member(member) => starts_with_import(&member.obj),
        other => other.as_call().is_some_and(|call| call.callee.is_import()),
    }
}

/// The nearest function or initialiser around the current scope, and whether its parameters are being lowered.
pub(super) fn enclosing_code(builder: &BodyBuilder, context: Context) -> Option<(ScopeKind, bool)> {
    let body = &builder.body;
    let mut kinds = body.scopes_from(builder.scope).map(|scope| body[scope].kind).filter(|kind| {
        matches!(kind, ScopeKind::Function(_) | ScopeKind::FunctionBody | ScopeKind::Initializer { .. })
    });
    match kinds.next()? {
        ScopeKind::FunctionBody => Some((kinds.next()?, false)),
        kind => Some((kind, context.is_in_parameters)),
    }
}

/// Checks syntax in its context. It reads the body, and can change nothing but the list of problems.
pub(super) struct EarlyErrors<'l> {
    pub builder: &'l BodyBuilder,
    pub context: Context,
    pub problems: &'l mut Problems,
}

impl EarlyErrors<'_> {
    pub fn in_strict_mode(self) -> Self {
        Self { context: Context { is_sloppy: false, ..self.context }, ..self }
    }

    pub fn check_identifier(&mut self, name: &str, at: &impl Spanned) {
        let code = || enclosing_code(self.builder, self.context).map(|(kind, _)| kind);
        let function = |test: fn(&Function) -> bool| matches!(code(), Some(ScopeKind::Function(id)) if test(&self.builder.body[id]));
        let is_reserved = match name {
            _ if self.context.ambient => false,
            "await" => function(|it| it.is_async) || code() == Some(ScopeKind::Initializer { is_static: true }),
            "yield" if self.context.is_sloppy => function(|it| it.is_generator),
            _ => {
                (!self.context.is_sloppy && RESERVED_WHEN_STRICT.contains(&name))
                    || (name.len() <= "instanceof".len() && KEYWORDS.split(' ').any(|it| it == name))
            }
        };
        if is_reserved {
            self.problems.error(1212, at, format!("`{name}` is a reserved word here"));
        }
    }

    /// Checks a name that is declared or assigned to.
    pub fn check_binding_name(&mut self, name: &str, at: &impl Spanned) {
        self.check_identifier(name, at);
        if !self.context.is_sloppy && !self.context.ambient && matches!(name, "eval" | "arguments") {
            self.problems.error(1100, at, format!("strict code cannot declare or assign to `{name}`"));
        }
    }

    /// Checks the name of a function expression. Whether that may be `await` or `yield` depends on the function itself,
    /// and not on the one around it.
    pub fn check_own_name(&mut self, name: &ast::Ident, function: &ast::Function) {
        let is_reserved = match &*name.sym {
            "await" => function.is_async,
            "yield" => function.is_generator || !self.context.is_sloppy,
            other => return self.check_binding_name(other, name),
        };
        if is_reserved {
            self.problems.error(1212, name, format!("`{}` is a reserved word here", name.sym));
        }
    }

    pub fn check_yield(&mut self, at: &impl Spanned) {
        let code = enclosing_code(self.builder, self.context);
        if !matches!(code, Some((ScopeKind::Function(id), false)) if self.builder.body[id].is_generator) {
            self.problems.error(1163, at, "`yield` cannot be used here");
        }
    }

    pub fn check_await(&mut self, at: &impl Spanned) {
        let is_allowed = match enclosing_code(self.builder, self.context) {
            Some((ScopeKind::Function(id), false)) => self.builder.body[id].is_async,
            code => code.is_none(),
        };
        if !is_allowed {
            self.problems.error(MISPLACED_AWAIT, at, "`await` cannot be used here");
        }
    }

    pub fn check_parameters(&mut self, id: FunctionId, says_strict: bool, at: &impl Spanned) {
        let body = &self.builder.body;
        let function = &body[id];
        let is_simple = body.has_simple_parameters(id);
        let repeats = body[function.scope].bindings.values().any(|&it| {
            body[it].storage == Some(Storage::Parameter)
                && body[it].declarations.iter().filter(|it| matches!(it, Declaration::Parameter { .. })).count() > 1
        });
        if repeats && !(is_simple && function.is_sloppy && function.role == Role::Function) {
            self.problems.error(2300, at, "two parameters have the same name");
        } else if says_strict && !is_simple {
            self.problems.error(1347, at, "a function that says \"use strict\" must have simple parameters");
        }
    }

    /// Checks the body of an `if`, a loop or a label. It may not be a declaration, except of a `var`.
    pub fn check_nested_statement(&mut self, statement: &ast::Stmt) {
        let inner = std::iter::successors(Some(statement), |outer| outer.as_labeled().map(|it| &*it.body))
            .last()
            .unwrap_or(statement);
        let is_erased = |it: &&ast::Decl| it.as_ts_enum().is_some_and(|it| it.is_const);
        if inner
            .as_decl()
            .filter(|it| !is_erased(it))
            .is_some_and(|it| it.as_var().is_none_or(|it| it.kind != ast::VarDeclKind::Var))
        {
            self.problems.error(1156, inner, "this declaration can stand only in a block");
        }
    }

    pub fn check_labelled(&mut self, it: &ast::LabeledStmt) {
        self.check_identifier(&it.label.sym, &it.label);
        let is_plain_function = it
            .body
            .as_decl()
            .and_then(ast::Decl::as_fn_decl)
            .is_some_and(|it| !it.function.is_async && !it.function.is_generator);
        if !(it.body.is_labeled() || (self.context.is_sloppy && is_plain_function)) {
            self.check_nested_statement(&it.body);
        }
    }

    pub fn check_object(&mut self, properties: &[Property], at: &impl Spanned) {
        if properties.iter().filter(|property| matches!(property, Property::Prototype(_))).count() > 1 {
            self.problems.error(1117, at, "an object literal can have only one `__proto__`");
        }
    }

    pub fn check_regex(&mut self, it: &ast::Regex) {
        let Some(flags) = tsir_regex::Flags::parse(&it.flags) else {
            return self.problems.error(1499, it, format!("`{}` are not valid flags", it.flags));
        };
        if it.exp.contains(['\u{2028}', '\u{2029}']) {
            self.problems.error(1161, it, "a regular expression cannot go on past the end of a line");
        } else if let Err(error) = tsir_regex::check(&Vec::from_iter(it.exp.encode_utf16()), flags) {
            self.problems.error(1005, it, format!("invalid regular expression: {error}"));
        }
    }

    pub fn check_members(&mut self, class: &ast::Class) {
        for member in &class.body {
            let (key, is_static, is_field) = match member {
                ast::ClassMember::Method(it) => (&it.key, it.is_static, false),
                ast::ClassMember::ClassProp(it) => (&it.key, it.is_static, true),
                _ => continue,
            };
            let name = key.as_ident().map(|it| &*it.sym).or_else(|| key.as_str()?.value.as_str()).unwrap_or_default();
            if (name == "prototype" && is_static) || (name == "constructor" && (is_field || !is_static)) {
                self.problems.error(2699, key, format!("this member cannot be called `{name}`"));
            }
        }
    }
}
