//! Which queries an edit runs again, and what inference finds.

use std::path::Path;

use salsa::Database;
use salsa::plumbing::FromId;
use tsir::internal::prelude::OpExt;
use tsir::internal::{Opcode, Prediction, Symbol};

use crate::fixture::{ENTRY, compile, generate};
use crate::syntax::BodyId;

/// The runs of `infer` and `generate` that an edit causes.
fn redone(source: &str, from: &str, to: &str) -> Vec<String> {
    let (mut frontend, _) = compile(source);
    let edited = source.replace(from, to);
    frontend.db.take_log();
    frontend.override_file(Path::new(ENTRY), Some(edited.clone()));
    assert!(frontend.refresh());
    assert_eq!(generate(&mut frontend), compile(&edited).1);
    let db = &*frontend.db;
    let runs = db.take_log().into_iter().map(|run| (db.ingredient_debug_name(run.ingredient_index()), run.key_index()));
    let per_body = runs.filter(|(query, _)| query == "infer" || query == "generate");
    let mut names: Vec<_> =
        per_body.map(|(query, key)| format!("{query}({})", BodyId::from_id(key).key(db).0)).collect();
    names.sort();
    names.dedup();
    names
}

const SHAPES: &str = "
    function double(x: number) { return x * 2; }
    class Square {
        side = 1;
        area() { return this.side * this.side; }
        perimeter() { return double(double(this.side)); }
    }
    function unrelated(): void { console.log('hello'); }
    console.log(new Square().area());
";

#[test]
fn editing_a_function_redoes_it_alone() {
    assert_eq!(redone(SHAPES, "x * 2", "x +\n\n x"), ["generate(double)", "infer(double)"]);
}

#[test]
fn editing_a_method_redoes_it_alone() {
    assert_eq!(
        redone(SHAPES, "this.side * this.side", "this.side ** 2"),
        ["generate(Square.area)", "infer(Square.area)"]
    );
}

#[test]
fn a_new_return_type_reaches_the_callers() {
    let expected = ["generate(Square.perimeter)", "generate(double)", "infer(Square.perimeter)", "infer(double)"];
    assert_eq!(redone(SHAPES, "x * 2", "`${x}`"), expected);
}

#[test]
fn moving_code_redoes_nothing() {
    assert_eq!(redone(SHAPES, "function double", "// Twice as much.\nfunction   double"), [""; 0]);
}

/// What the result of the last call in the top-level code is predicted to be.
fn last_call(source: &str) -> Prediction {
    let (_, program) = compile(source);
    program.functions[&Symbol::from("main.ts:<module>")].inspect(|module, function| {
        let call = *function.ops_of(module, Opcode::Call).last().unwrap();
        module.prediction(call.result(module))
    })
}

#[test]
fn return_types_are_inferred_through_recursion() {
    assert_eq!(last_call("function f(n: number) { return n < 2 ? n : f(n - 1) + f(n - 2); } f(5)"), Prediction::Number);
    let mutual = "function a(n: number) { return n ? b(n - 1) : 'a'; } function b(n: number) { return a(n); } b(3)";
    assert_eq!(last_call(mutual), Prediction::String);
}

#[test]
fn return_types_are_inferred_between_sibling_methods() {
    let source =
        "class A { first() { return this.second(); } second() { return [this.size]; } size = 0; } new A().first()";
    assert_eq!(last_call(source), Prediction::Array(Prediction::Number.into()));
}

#[test]
fn type_arguments_are_inferred_through_callbacks() {
    assert_eq!(last_call("['a'].map((text) => text.length)"), Prediction::Array(Prediction::Number.into()));
}

#[test]
fn a_type_that_never_stops_growing_is_cut_off() {
    assert_eq!(last_call("function nest(n: number) { return [nest(n - 1)]; } nest(1)"), Prediction::Any);
}
