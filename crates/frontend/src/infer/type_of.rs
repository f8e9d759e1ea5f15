//! Finds the expression at a range of a file, and gives its type as data.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::check::Checker;
use super::types::{Ty, Typer};
use crate::db::{Db, File};
use crate::hir::{Anchor, Pattern};
use crate::syntax::{self, BodyId};
use crate::types::Type;

/// The type of the innermost expression or pattern that covers a range of bytes.
pub(crate) fn type_of(db: &dyn Db, file: File, range: Range<usize>) -> Option<Type> {
    let lowered = syntax::lowered(db, file);
    let candidates = syntax::bodies(db, file).flat_map(|id| {
        let body = syntax::body(db, id);
        let spans = &lowered.bodies[id.key(db)].spans;
        let exprs = body.exprs.iter().map(|(expr, _)| body.anchor(expr));
        let patterns = body.patterns.iter().map(|(pattern, _)| body.anchor(pattern));
        exprs.chain(patterns).map(move |anchor| (id, anchor, spans[anchor.0 as usize]))
    });
    let covering = candidates.filter(|(.., span)| {
        let covered = span.start as usize..span.end as usize;
        covered.contains(&range.start) && (range.start..=covered.end).contains(&range.end)
    });
    // Several nodes can have one span, as an optional chain and its last link do. The outermost is lowered last.
    let (id, anchor, _) = covering.min_by_key(|&(_, anchor, span)| (span.end - span.start, Reverse(anchor)))?;
    let ty = types_by_anchor(db, id).get(&anchor).unwrap_or(&Ty::Unsure);
    Some(Typer::for_file(db, file).export(ty))
}

/// The types of a body's expressions and patterns. It is a query so that asking about each of them checks the body once.
#[salsa::tracked]
fn types_by_anchor(db: &dyn Db, id: BodyId) -> FxHashMap<Anchor, Ty> {
    let mut checker = Checker::silent(db, id);
    checker.check_body();
    let body = checker.cx.body;
    let types = &checker.types;
    let patterns = body.patterns.iter().filter_map(|(pattern, data)| {
        let ty = match data {
            Pattern::Binding { binding, .. } => types.bindings.get(binding),
            _ => types.patterns.get(&pattern),
        };
        Some((body.anchor(pattern), ty?.clone()))
    });
    types.exprs.iter().map(|(&expr, ty)| (body.anchor(expr), ty.clone())).chain(patterns).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::fixture::{ENTRY, frontend};
    use crate::types::{Element, Property, Type};

    /// The type of the part of a program that is between `«` and `»`.
    fn type_of(marked: &str) -> Option<Type> {
        let start = marked.find('«').unwrap();
        let end = marked.find('»').unwrap() - '«'.len_utf8();
        frontend(&marked.replace(['«', '»'], "")).type_of(Path::new(ENTRY), start..end)
    }

    #[track_caller]
    fn check(marked: &str, expected: Type) {
        assert_eq!(type_of(marked), Some(expected));
    }

    fn array(element: Type) -> Type {
        Type::Array { element: element.into(), is_readonly: false }
    }

    fn property(name: &str, ty: Type) -> Property {
        Property { name: name.into(), ty, is_optional: false, is_readonly: false }
    }

    #[test]
    fn a_span_selects_the_innermost_expression_that_covers_it() {
        check("function f(é: string) { return «é».length > 1; }", Type::String);
        check("function f(é: string) { return «é.length» > 1; }", Type::Number);
        check("function f(é: string) { return é.length «>» 1; }", Type::Boolean);
        check("let «count» = 1;", Type::Number);
        assert_eq!(type_of("«let» count = 1;"), None);
        assert_eq!(frontend("1").type_of(Path::new(ENTRY), 0..99), None);
        assert_eq!(frontend("1").type_of(Path::new("/project/missing.ts"), 0..1), None);
    }

    #[test]
    fn a_type_is_narrowed_where_it_is_used() {
        check("function f(x: string | number) { if (typeof x === 'string') «x»; }", Type::String);
        check("function f(x?: string) { «x?.length»; }", Type::Union(vec![Type::Number, Type::Undefined]));
    }

    #[test]
    fn literals_unions_and_enums() {
        check("«'a'»;", Type::StringLiteral("a".into()));
        check("«12n»;", Type::BigIntLiteral("12".into()));
        check("function f(x: boolean | 1) { «x»; }", Type::Union(vec![Type::Boolean, Type::NumberLiteral(1.0)]));
        check("enum Side { Left, Right } function f(x: Side) { «x»; }", Type::Enum("Side".into()));
    }

    #[test]
    fn lists_objects_and_functions() {
        check("«[1, 2]»;", array(Type::Number));
        let elements = vec![Element::Required(Type::Number), Element::Rest(Type::String)];
        check("function f(x: readonly [number, ...string[]]) { «x»; }", Type::Tuple { elements, is_readonly: true });
        check("const o = { a: [1] }; «o»;", Type::Object(vec![property("a", array(Type::Number))]));
        let parameter = || Type::Parameter("T".into());
        let parameters = vec![Element::Required(parameter()), Element::Optional(Type::Number)];
        check("«<T>(a: T, b = 1) => [a]»;", Type::Function { parameters, result: array(parameter()).into() });
    }

    #[test]
    fn named_types_have_their_arguments() {
        let class = Type::Class { name: "Box".into(), arguments: vec![Type::Number] };
        check("class Box<T> { constructor(public value: T) {} } «new Box(1)»;", class);
        check("class Box {} «Box»;", Type::TypeOf("Box".into()));
        check("«new Set(['a'])»;", Type::Interface { name: "Set".into(), arguments: vec![Type::String] });
        let target = Type::Object(vec![property("value", Type::String)]).into();
        let alias = Type::Alias { name: "Cell".into(), arguments: vec![Type::String], target };
        check("type Cell<T> = { value: T }; function f(x: Cell<string>) { «x»; }", alias);
    }

    #[test]
    fn sized_types() {
        check("function f(x: u8) { «x»; }", Type::Integer { bits: 8, is_signed: false });
        check("function f(x: f32) { «x»; }", Type::Float { bits: 32 });
    }

    #[test]
    fn a_recursive_type_is_cut_off() {
        let fields: String = (0..30).map(|number| format!("p{number}: Tree<T[]>; ")).collect();
        let ty = type_of(&format!("type Tree<T> = {{ {fields} }}; function f(x: Tree<1>) {{ «x»; }}"));
        let text = format!("{ty:?}");
        assert!(text.contains("Truncated") && text.matches("Alias").count() <= 2000);
    }
}
