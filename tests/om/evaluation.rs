//! The evaluator's corners, and models that are deep or enormous.

use std::fmt::Write;

use tsir::om::{Evaluator, Limits, Model};

use crate::{assert_says, evaluate};

/// A class with one field, which is `%result`.
fn top(parameters: &str, ty: &str, ops: &str) -> String {
    format!("om.class @Top({parameters}) -> (r: {ty}) {{\n{ops}\nom.class.fields %result : {ty}\n}}\n")
}

fn parse(text: &str) -> Model {
    Model::parse("test.mlir", text).unwrap()
}

fn binary(op: &str, ty: &str, left: &str, right: &str) -> Result<String, tsir::Error> {
    let text = top(&format!("%a: {ty}, %b: {ty}"), ty, &format!("%result = om.integer.{op} %a, %b : {ty}"));
    evaluate(&parse(&text), &[left, right])
}

fn echo(ty: &str, argument: &str) -> Result<String, tsir::Error> {
    evaluate(&parse(&top(&format!("%result: {ty}"), ty, "")), &[argument])
}

#[test]
fn shifts_go_any_distance_or_are_refused() {
    let far = "99999999999999999999999";
    assert_eq!(binary("shr", "!om.integer", "5", far).unwrap(), r#"{"r": 0}"#);
    assert_eq!(binary("shr", "!om.integer", "-5", far).unwrap(), r#"{"r": -1}"#);
    assert_says(binary("shl", "!om.integer", "1", far), &["test.mlir:2:1", "too large"]);
    assert_says(binary("shl", "!om.integer", "1", "16777153"), &["too large"]);
    assert_says(binary("shr", "!om.integer", "1", "-1"), &["negative"]);
}

#[test]
fn zero_and_all_ones_decide_against_an_unknown() {
    assert_eq!(binary("and", "ui8", "null", "0").unwrap(), r#"{"r": 0}"#);
    assert_eq!(binary("or", "ui8", "255", "null").unwrap(), r#"{"r": 255}"#);
    assert_eq!(binary("or", "si8", "null", "-1").unwrap(), r#"{"r": -1}"#);
    assert_eq!(binary("or", "si8", "null", "127").unwrap(), r#"{"r": {"$unknown": "si8"}}"#);
    assert_eq!(binary("bitand", "!om.integer", "null", "0").unwrap(), r#"{"r": {"$unknown": "!om.integer"}}"#);
}

#[test]
fn arguments_are_read_exactly() {
    assert_eq!(echo("f64", "-0").unwrap(), r#"{"r": {"$number": "-0"}}"#);
    assert_eq!(echo("!om.any", r#" [1e2, -7, "\ud800\u0001é"] "#).unwrap(), r#"{"r": [100,-7,"\ud800\u0001é"]}"#);
    assert_eq!(echo("!om.list<i8>", "[1, null]").unwrap(), r#"{"r": {"$unknown": "!om.list<i8>"}}"#);
    assert_says(echo("!om.integer", "1.0"), &["`result`", "type `!om.integer`", "type `f64`"]);
    assert_says(echo("!om.list<i1>", "[true, 1]"), &["an element", "type `i1`", "type `!om.integer`"]);
    assert_says(echo("i8", "128"), &["`result`", "128 does not fit"]);
    assert_says(echo("!om.string", "bare"), &["`result`", "not JSON"]);
    assert_says(echo("!om.any", "[{}]"), &["only the API"]);
    assert_says(echo("!om.frozenbasepath", "\"Top\""), &["not a base path"]);
}

#[test]
fn a_cycle_is_found_through_casts_lists_and_paths_even_if_unused() {
    let cycles = [
        "%a = om.any_cast %b : (!om.list<!om.any>) -> !om.any\n%b = om.list_create %a : !om.any",
        "%a = om.frozenbasepath_create %b \"A/a\"\n%b = om.frozenbasepath_create %a \"B/b\"",
    ];
    for ops in cycles {
        let model = parse(&top("%result: i1", "i1", ops));
        assert_says(evaluate(&model, &["true"]), &["test.mlir:2:1", "cycle", "`%a = om.", "`%b = om."]);
    }
}

#[test]
fn nothing_recurses() {
    const DEPTH: usize = 20_000;
    let work = || {
        let link = "!om.class.type<@Link>";
        let mut text =
            format!("om.class @Link(%next: {link}) -> (next: {link}) {{ om.class.fields %next : {link} }}\n");
        let mut ops = format!("%result = om.object @Link(%l0) : ({link}) -> {link}\n");
        for at in 0..DEPTH {
            let next = (at + 1) % DEPTH;
            _ = writeln!(ops, "%l{at} = om.object @Link(%l{next}) : ({link}) -> {link}");
            _ = writeln!(ops, "%s{at} = om.integer.xor %s{}, %s{DEPTH} : i1", at + 1);
            _ = writeln!(
                text,
                "om.class @C{at}() {{ om.object @C{0}() : () -> !om.class.type<@C{0}> om.class.fields }}",
                at + 1
            );
        }
        _ = writeln!(text, "om.class @C{DEPTH}() {{ om.class.fields }}");
        let deep = format!("{}i1{}", "!om.list<".repeat(DEPTH), ">".repeat(DEPTH));
        _ = writeln!(ops, "%s{DEPTH} = om.constant true\n%c = om.object @C0() : () -> !om.class.type<@C0>");
        _ = writeln!(ops, "%u = om.unknown : {deep} loc({}unknown{})", "\"n\"(".repeat(DEPTH), ")".repeat(DEPTH));
        let model = parse(&(text + &top("%deep: !om.any", link, &ops)));
        assert!(model.to_string().contains(&deep));
        let mut evaluator = Evaluator::new(&model).limits(Limits::new().output(20_000_000));
        let argument = tsir::om::Argument::json(&("[".repeat(DEPTH) + &"]".repeat(DEPTH)));
        let object = evaluator.instantiate("Top", &[argument]).unwrap();
        assert_eq!(object.to_dot().unwrap().matches("->").count(), DEPTH + 2);
        assert_says(object.to_json(), &["output limit"]);
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

/// Seventy ops, each of which uses the one before twice.
fn doubling(first: &str, ty: &str, next: impl Fn(&str) -> String) -> Model {
    let ops: String = (0..70).map(|at| next(&format!("%v{at}")).replace("%new", &format!("%v{}", at + 1))).collect();
    parse(&top("", "!om.any", &format!("%v0 = {first}\n{ops}%result = om.any_cast %v70 : ({ty}) -> !om.any")))
}

#[test]
fn what_would_be_enormous_is_refused() {
    let class = |at: u32| {
        let inner = format!("om.object @C{0}() : () -> !om.class.type<@C{0}>", at + 1);
        format!("om.class @C{at}() {{ {inner} {inner} om.class.fields }}\n")
    };
    let tree = parse(&((0..80).map(class).collect::<String>() + "om.class @C80() { om.class.fields }"));
    assert_says(Evaluator::new(&tree).instantiate("C0", &[]), &["test.mlir:1:1", "limit of 10000000"]);
    assert_says(Evaluator::new(&tree).instantiate("C50", &[]), &["2147483647 objects"]);

    let strings =
        doubling("om.constant \"x\"", "!om.string", |v| format!("%new = om.string.concat {v}, {v} : !om.string\n"));
    assert_says(
        Evaluator::new(&strings).limits(Limits::new().memory(100_000)).instantiate("Top", &[]),
        &["memory limit"],
    );

    let nest = |v: &str| {
        format!("{v}l = om.list_create {v}, {v} : !om.any\n%new = om.any_cast {v}l : (!om.list<!om.any>) -> !om.any\n")
    };
    let lists = doubling("om.any_cast %t : (i1) -> !om.any\n%t = om.constant true", "!om.any", nest);
    assert_says(evaluate(&lists, &[]), &["output limit"]);
    let mut evaluator = Evaluator::new(&lists).limits(Limits::new().output(100_000));
    assert_says(evaluator.instantiate("Top", &[]).unwrap().deserialize::<serde_json::Value>(), &["output limit"]);
}

#[test]
fn output_that_just_fits_is_not_refused() {
    for (_, text) in crate::cases(&["mlir"]).iter().filter(|case| case.1.starts_with("// eval: --class Top\n")) {
        let Ok(model) = Model::parse("case.mlir", text) else { continue };
        let print = |limits| Evaluator::new(&model).limits(limits).instantiate("Top", &[])?.to_json();
        let Ok(size) = print(Limits::new()).map(|json| json.len() as u64) else { continue };
        assert!(print(Limits::new().output(size)).is_ok() && print(Limits::new().output(size - 1)).is_err());
    }
}
