//! The *paths* that name a file's functions, classes and globals in the IR, such as `Shape.area` or `total.<map-6dfb02>`.
//!
//! Caches and snapshots are keyed by paths, and a nested function's path starts with its parent's. So a path must
//! outlast edits to other code. An anonymous function is therefore named for what it is passed or assigned to, with a
//! hash of that and of its parameter names. Neither its position nor its body goes into the name.

use rustc_hash::FxHashMap;
use swc_ecma_ast as ast;

use crate::hir::{Body, Expr, ExprId, Literal, Name};

const ANONYMOUS: &str = "anonymous";

/// Hands out paths, each of them unique within the file.
#[derive(Default)]
pub(super) struct Paths {
    /// The path of the function, class or namespace that is being lowered, with a final dot.
    prefix: String,
    /// How often each path has been asked for. Every repeat gets a suffix, as in `f~2`.
    requests: FxHashMap<String, u32>,
    /// What an anonymous function would be named for, if one came next.
    pub hint: NameHint,
}

/// What [`Paths::leave`] needs to go back out of a function, class or namespace.
pub(super) struct Outer {
    prefix: String,
    hint: NameHint,
}

impl Paths {
    /// The path of something that is declared at the current place.
    pub fn named(&mut self, name: &str) -> Name {
        self.unique(self.qualified(&escaped(name))).into()
    }

    /// The path of a function at the current place. If its name is empty, it gets one from the current hint and from
    /// its parameters.
    pub fn function<'p>(&mut self, name: &str, parameters: impl IntoIterator<Item = &'p ast::Pat>) -> Name {
        if name.is_empty() { self.named(&self.hint.anonymous_name(parameters)) } else { self.named(name) }
    }

    /// The path of a class at the current place. An anonymous one is hashed apart from a function with no parameters.
    pub fn class(&mut self, name: &str) -> Name {
        if !name.is_empty() {
            return self.named(name);
        }
        let hint = NameHint { label: self.hint.label.clone(), fingerprint: self.hint.fingerprint.with("class") };
        self.named(&hint.anonymous_name([]))
    }

    /// The path of a module-level variable. Variables are counted apart from functions, since `function f` is both.
    pub fn global(&mut self, name: &str) -> Name {
        self.unique(format!(":{}", self.qualified(&escaped(name))))[1..].into()
    }

    /// A name with the current prefix. It is not made unique, because the blocks of a namespace share one path.
    pub fn qualified(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    /// Goes into the function, class or namespace that has this path.
    pub fn enter(&mut self, path: &str) -> Outer {
        Outer { prefix: std::mem::replace(&mut self.prefix, format!("{path}.")), hint: std::mem::take(&mut self.hint) }
    }

    pub fn leave(&mut self, outer: Outer) {
        self.prefix = outer.prefix;
        self.hint = outer.hint;
    }

    fn unique(&mut self, path: String) -> String {
        let count = self.requests.entry(path.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { path } else { format!("{path}~{count}") }
    }
}

/// Passes add suffixes that start with `%`, and repeats get ones that start with `~`, so a name may have neither.
fn escaped(name: &str) -> String {
    if name.is_empty() { format!("<{ANONYMOUS}>") } else { name.replace(['%', '~'], "_") }
}

/// The constructs that an expression is inside, back to the start of its function. In
/// `const total = items.reduce(HERE)` they are the variable `total` and the call of `items.reduce`.
#[derive(Clone, Default)]
pub(super) struct NameHint {
    /// The name of the innermost construct, which is the readable part of an anonymous function's name.
    label: Name,
    /// A hash of all the constructs.
    fingerprint: Fingerprint,
}

impl NameHint {
    /// The hint inside a construct that has a name, such as a variable's initialiser or a JSX attribute.
    pub fn under_name(&self, name: &str) -> Self {
        Self { label: name.into(), fingerprint: self.fingerprint.with(name) }
    }

    /// The hint inside a construct that an expression names: a callee, an assignment's target or a computed key.
    ///
    /// The methods that are called on the way to the last one are left out. So `items.filter(f).map` counts as
    /// `items.map`, and adding a step to a pipeline does not rename the callbacks of the later steps.
    pub fn under_expr(&self, body: &Body, mut expr: ExprId) -> Self {
        /// Without a limit, a long chain of calls would take quadratic time.
        const MOST_LINKS: usize = 64;
        let mut label = None;
        let mut fingerprint = self.fingerprint;
        let mut add = |name: &Name| {
            label.get_or_insert_with(|| name.clone());
            fingerprint = fingerprint.with(name);
        };
        for _ in 0..MOST_LINKS {
            expr = match &body[expr] {
                Expr::Member { object, name, .. } => {
                    add(&name.name);
                    *object
                }
                Expr::PrivateMember { object, name, .. } => {
                    add(&name.name);
                    *object
                }
                Expr::Index { object, index, .. } => {
                    if let Expr::Literal(Literal::String(key)) = &body[*index] {
                        add(&key.to_string().into());
                    }
                    *object
                }
                Expr::Call { call, .. } | Expr::New(call) => body.receiver_of(call.callee).unwrap_or(call.callee),
                Expr::Typed { value: inner, .. } | Expr::Chain(inner) | Expr::Await(inner) => *inner,
                // Transpilers write a call of an import as `(0, module.name)(...)`.
                Expr::Sequence(all) if let Some(last) = all.last() => *last,
                Expr::Name(name) => {
                    add(&name.name);
                    break;
                }
                _ => break,
            };
        }
        Self { label: label.unwrap_or_else(|| self.label.clone()), fingerprint }
    }

    /// Takes account of an argument, for the sake of the later ones. A literal is often all that tells two calls apart,
    /// as in `on("open", f)` and `on("close", g)`.
    pub fn pass_argument(&mut self, argument: &Expr) {
        self.fingerprint = match argument {
            Expr::Literal(Literal::String(text)) => self.fingerprint.with_units(text.units()),
            Expr::Literal(Literal::Number(number)) => self.fingerprint.with_bytes(number.value().to_le_bytes()),
            Expr::Literal(Literal::Boolean(truth)) => self.fingerprint.with_bytes([u8::from(*truth)]),
            Expr::Literal(Literal::BigInt(text)) | Expr::RegExp { pattern: text, .. } => self.fingerprint.with(text),
            Expr::Template { strings, .. } => {
                strings.iter().fold(self.fingerprint, |so_far, text| so_far.with_units(text.units()))
            }
            _ => return,
        };
    }

    /// A name such as `<map-6dfb02>`. It has no dot, and only characters that need no quotes in the IR's text.
    pub fn anonymous_name<'p>(&self, parameters: impl IntoIterator<Item = &'p ast::Pat>) -> String {
        const LONGEST_LABEL: usize = 24;
        let plain = self.label.chars().filter(|it| it.is_ascii_alphanumeric() || matches!(it, '_' | '$'));
        let label: String = plain.take(LONGEST_LABEL).collect();
        let label = if label.is_empty() { ANONYMOUS } else { &label };
        let fingerprint = parameters.into_iter().fold(self.fingerprint, Fingerprint::with_names_in);
        format!("<{label}-{:06x}>", fingerprint.folded())
    }
}

/// An FNV-1a hash. It ends up in symbols, so unlike the hashers of `std` it must be the same in every build.
#[derive(Clone, Copy)]
struct Fingerprint(u32);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0x811c_9dc5)
    }
}

impl Fingerprint {
    /// Adds some bytes and a terminator, so that `ab, c` and `a, bc` hash differently.
    fn with_bytes(self, bytes: impl IntoIterator<Item = u8>) -> Self {
        const PRIME: u32 = 0x0100_0193;
        Self(bytes.into_iter().chain([0xff]).fold(self.0, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(PRIME)))
    }

    fn with(self, name: &str) -> Self {
        self.with_bytes(name.bytes())
    }

    fn with_units(self, units: &[u16]) -> Self {
        self.with_bytes(units.iter().flat_map(|unit| unit.to_le_bytes()))
    }

    /// Adds the names that a pattern declares, but neither their types nor their default values.
    fn with_names_in(self, pattern: &ast::Pat) -> Self {
        match pattern {
            ast::Pat::Ident(name) => self.with(&name.sym),
            ast::Pat::Rest(rest) => self.with_names_in(&rest.arg),
            ast::Pat::Assign(assign) => self.with_names_in(&assign.left),
            ast::Pat::Array(array) => array.elems.iter().flatten().fold(self, Self::with_names_in),
            ast::Pat::Object(object) => object.props.iter().fold(self, |so_far, property| match property {
                ast::ObjectPatProp::KeyValue(it) => so_far.with_names_in(&it.value),
                ast::ObjectPatProp::Assign(it) => so_far.with(&it.key.sym),
                ast::ObjectPatProp::Rest(it) => so_far.with_names_in(&it.arg),
            }),
            ast::Pat::Expr(_) | ast::Pat::Invalid(_) => self,
        }
    }

    /// The hash in 24 bits.
    fn folded(self) -> u32 {
        (self.0 >> 24) ^ (self.0 & 0x00ff_ffff)
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::compile;

    /// The paths of a program's functions that are anonymous, or are nested in one that is.
    fn paths(source: &str) -> Vec<String> {
        let (_, program) = compile(source);
        let paths = program.functions.keys().filter_map(|symbol| symbol.as_str().strip_prefix("main.ts:"));
        let mut paths: Vec<_> = paths.filter(|path| path.contains('-')).map(str::to_owned).collect();
        paths.sort();
        paths
    }

    /// The same without their hashes.
    fn labels(source: &str) -> Vec<String> {
        let without_hash = |path: String| {
            let mut pieces = path.split('-');
            let first = pieces.next().unwrap_or_default();
            pieces.fold(first.to_owned(), |label, piece| label + &piece[6..])
        };
        paths(source).into_iter().map(without_hash).collect()
    }

    #[track_caller]
    fn assert_keeps_paths(source: &str, from: &str, to: &str) {
        assert!(source.contains(from));
        let before = paths(source);
        let after = paths(&source.replace(from, to));
        assert!(!before.is_empty() && before.iter().all(|path| after.contains(path)), "{before:?} became {after:?}");
        assert!(after.iter().all(|path| !path.contains('~')), "{after:?} needs a counter");
    }

    const PIPELINE: &str = "function f(items: any, events: any) {
        /* above */
        events.on('close', () => { const inner = () => 1; return inner(); });
        return items /* step */ .map((item: number) => item + 1);
    }";

    #[test]
    fn a_name_is_the_same_in_every_build() {
        assert_eq!(paths("[1].map((item) => item);"), ["<map-6dfb02>"]);
    }

    #[test]
    fn code_above_renames_nothing() {
        for added in ["events.on('open', () => {});", "events.map((item: number) => 0);", "(() => {})(); [class {}];"] {
            assert_keeps_paths(PIPELINE, "/* above */", added);
        }
        assert_keeps_paths(PIPELINE, "/* step */", ".filter((item: number) => item > 0)");
    }

    #[test]
    fn editing_a_body_or_a_type_renames_nothing() {
        assert_keeps_paths(PIPELINE, "item + 1", "{ return [item].map((other) => other); }");
        assert_keeps_paths(PIPELINE, "return inner();", "events.on('close', () => {});");
        assert_keeps_paths(PIPELINE, "item: number", "item: string = ''");
    }

    #[test]
    fn a_function_is_named_for_its_context() {
        assert_eq!(labels("new Promise(() => {});"), ["<Promise>"]);
        assert_eq!(labels("const o: any = {}; o.onload = function () {};"), ["<onload>"]);
        assert_eq!(labels("const steps = [() => {}];"), ["<steps>"]);
        assert_eq!(labels("function f() { return class { m() {} }; }"), ["f.<return>", "f.<return>.m"]);
        assert_eq!(labels("class A { [Symbol.iterator]() {} }"), ["A.<iterator>"]);
        assert_eq!(labels("(() => {})();"), ["<anonymous>"]);
    }

    #[test]
    fn only_equal_heads_are_counted() {
        assert_eq!(labels("[1].map((a) => 1); [1].map((b) => 2);"), ["<map>", "<map>"]);
        assert_eq!(labels("[1].map((a) => 1); [1].map((a) => 2);"), ["<map>", "<map>~2"]);
    }

    #[test]
    fn a_label_keeps_only_plain_characters() {
        assert_eq!(labels("const o: any = {}; o['a.b%é c'](() => {}); o.é(() => {});"), ["<abc>", "<anonymous>"]);
    }
}
