//! Reading and printing.

use tsir::TextOptions;
use tsir::om::Model;

use crate::assert_says;

#[test]
fn printing_what_was_printed_changes_nothing() {
    for (_, text) in crate::cases(&["mlir"]).iter().filter(|case| !case.1.contains("// error:")) {
        for options in [TextOptions::new(), TextOptions::new().locations(true)] {
            let printed = Model::parse("first.mlir", text).unwrap().to_text(options);
            assert_eq!(Model::parse("second.mlir", &printed).unwrap().to_text(options), printed);
        }
    }
}

#[test]
fn a_fault_is_named_and_located() {
    let faults = [
        ("%a = om.integer.add %p, %q : !om.integer", "undefined value `%q`"),
        ("%p = om.constant true", "duplicate value `%p`"),
        ("%a = om.constant #om.integer<128 : si8> : !om.integer", "`128` does not fit the type `si8`"),
        ("%a = om.constant #om.integer<1 : ui8> : !om.integer", "needs a signed type"),
        ("%a = om.unknown : i16777217", "too large"),
        ("%a = om.constant \"\\q\" : !om.string", "unknown escape `\\q`"),
        ("%a = om.constant \"\\FF\" : !om.string", "not UTF-8"),
        ("%a = om.string.concat %p : !om.string", "type `!om.string`, but has type `!om.integer`"),
        ("%a = om.object @Nope() : () -> !om.class.type<@Nope>", "undefined class `Nope`"),
        ("%a = om.object @Top() : () -> !om.class.type<@Top>", "1 parameter, but is given 0"),
        ("%a = hw.constant 1 : i8", "`hw.constant` is not supported"),
        ("%a = \"om.constant\"() : () -> i1", "generic form"),
        ("%a = om.path_empty", "needs a hardware design"),
        ("%a = om.unknown : !nothing", "undefined alias `!nothing`"),
        ("module {}", "a module inside another is not supported"),
        ("%a = om.constant true loc(#nowhere)", "undefined location `#nowhere`"),
    ];
    for (op, message) in faults {
        let text = format!("om.class @Top(%p: !om.integer) {{\n  {op}\n  om.class.fields\n}}");
        assert_says(Model::parse("bad.mlir", &text), &["bad.mlir:2:", message]);
    }
}

#[test]
fn an_alias_of_something_foreign_is_refused_only_where_it_is_used() {
    let class = |body| format!("!bits = !hw.array<4xi8>\nom.class @Top() {{\n{body}\nom.class.fields\n}}");
    assert!(Model::parse("unused.mlir", &class("")).is_ok());
    assert_says(
        Model::parse("used.mlir", &class("om.unknown : !bits")),
        &["used.mlir:3:", "`!hw.array` is not supported"],
    );
}

/// It is read, or refused with a place. What is read is evaluated too.
#[test]
fn damaged_text_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for (_, text) in crate::cases(&["mlir"]) {
        let words: Vec<_> = text.split_inclusive([' ', '<', '(', ',', '\n']).collect();
        for _ in 0..150 {
            let (mut damaged, at) = (words.clone(), random.usize(..words.len()));
            match random.u8(..3) {
                0 => damaged.truncate(at),
                1 => _ = damaged.remove(at),
                _ => damaged[at] = words[random.usize(..words.len())],
            }
            match Model::parse("damaged.mlir", &damaged.concat()) {
                Ok(model) => _ = crate::evaluate(&model, &vec!["3"; text.matches("--arg").count()]),
                Err(error) => assert!(error.findings()[0].location.is_some(), "{error}"),
            }
        }
    }
}
