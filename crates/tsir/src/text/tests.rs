use super::{TextOptions, parse};
use crate::data::{FunctionKind, Text};
use crate::ir::prelude::*;

const SAMPLE: &str = r#"tsir 1
main @main.ts

global @main.ts:grid as number?[][]
global @"a b.ts:x"

function @main.ts plain "" sloppy in "main.ts" {
^0(%callee, %this, %new_target):
  %n = ts.variable "n" as number at 1:5
  %n.1 = ts.variable "n" as Float64Array
  %0 = ts.number -0 as number at 1:9
  %1 = ts.string "\u00e9\ud800\"\\\n // kept"
  %2 = ts.object "x", "y z", %0, %1 as {x, "y z"}
  %3 = ts.object as {}
  ts.store %n, %0
  ts.set_property "x", %2, %3
  %4 = ts.closure @main.ts:Point, %n
  %5 = ts.construct "Point", %4, %4 as @main.ts:Point? caught at 2:1
  ts.if_threw %5 -> ^1, ^2(%5, %n)
^1:
  %6 = ts.catch
  ts.jump -> ^2(%6, %n.1)
^2(%7 as Map, %8: variable):
  ts.return %7
}

function @main.ts:Point class "Point" length 1 captures 1 variadic in "main.ts" {
^0(%callee, %this, %new_target, %0 as string[]):
  %1 = ts.capture 0, %callee
  ts.throw_error "TypeError", "no"
  ts.unreachable
}
"#;

fn reprint(text: &str) -> String {
    parse("test.tsir", text).unwrap().to_text(TextOptions::new().locations(true))
}

#[track_caller]
fn check_error(from: &str, to: &str, expected: &str) {
    assert!(SAMPLE.contains(from));
    assert_eq!(parse("test.tsir", &SAMPLE.replacen(from, to, 1)).unwrap_err().to_string(), expected);
}

#[test]
fn printing_and_parsing_is_a_fixpoint() {
    assert_eq!(reprint(SAMPLE), SAMPLE);
}

#[test]
fn comments_and_spacing_do_not_matter() {
    assert_eq!(reprint(&format!("// A sample.\n\n{}", SAMPLE.replace(":\n", " : // why\r\n\n"))), SAMPLE);
}

#[test]
fn a_value_keeps_its_name_and_a_block_its_number() {
    let renamed = SAMPLE.replace("%5", "%point").replace("%7", "%70").replace("^1", "^10");
    assert_eq!(reprint(&renamed), renamed);
    assert_eq!(reprint(&SAMPLE.replace("^1", "^handler")), SAMPLE.replace("^1", "^3"));
}

#[test]
fn a_byte_order_mark_and_line_endings_do_not_matter() {
    assert_eq!(reprint(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r"))), SAMPLE);
}

#[test]
fn constants_survive_exactly() {
    let numbers = [0.1, -0.0, 1e21, 1e-7, 5e-324, f64::MAX, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    let mut module = Module::new();
    module.at_end(module.main().entry(&module)).unreachable();
    let function = module.add_function("é.ts://odd\nname", FunctionKind::Plain, 0);
    let mut build = module.at_end(function.entry(&module));
    for number in numbers {
        build.number(number);
    }
    build.string((0..=u16::MAX).collect::<Text>());
    build.unreachable();
    let parsed = parse("test.tsir", &module.to_text(TextOptions::new())).unwrap();
    let attrs =
        |module: &Module| Vec::from_iter(module.functions()[1].operations(module).iter().map(|op| op.attrs(module)));
    assert_eq!(attrs(&parsed), attrs(&module));
    assert_eq!(parsed.functions()[1].header(&parsed).file, function.header(&module).file);
}

#[test]
fn broken_ir_still_prints() {
    let module = parse("test.tsir", SAMPLE).unwrap();
    module.main().entry(&module).first(&module).unlink(&module);
    assert!(module.to_text(TextOptions::new()).contains("ts.store %<undefined>, %0"));
}

#[test]
fn a_scope_with_no_start_has_no_end() {
    let line = SAMPLE.lines().find(|line| line.contains("ts.variable")).unwrap();
    let bare = line.split(" at ").next().unwrap();
    assert_eq!(reprint(&SAMPLE.replace(line, &format!("{bare} at 0:1 to 5:1"))), SAMPLE.replace(line, bare));
}

#[test]
fn errors_are_located() {
    check_error("tsir 1", "tsir 2", "test.tsir:1:6: format version 2 is not supported: the newest known is 1");
    check_error("tsir 1", "", "test.tsir:2:1: expected the format's version, such as `tsir 1`, found `main`");
    check_error("ts.store", "ts.stow", "test.tsir:15:3: there is no op `ts.stow`");
    check_error("ts.return %7", "ts.return %70", "test.tsir:24:13: `%70` is not defined");
    check_error("%6 = ", "%5 = ", "test.tsir:21:3: `%5` is defined twice");
    check_error("-> ^1,", "-> ^9,", "test.tsir:19:21: `^9` is not defined");
    check_error("-0", "zero", "test.tsir:11:18: expected a number, found `zero`");
    check_error("\"no\"", "\"no", "test.tsir:30:31: this string has no closing quote");
    check_error(
        "ts.store %n, %0",
        "ts.store %0, %0",
        "test.tsir:15:3: in @main.ts, block ^0, `ts.store %0, %0`: operand `variable` must be of type variable, not value",
    );
}

#[test]
fn no_damage_causes_a_panic() {
    let mut accepted = 0;
    for at in 0..SAMPLE.len() {
        let (before, after) = SAMPLE.split_at(at);
        let damaged = ["", "é", "%", "^", "\n", "0", "\\", "\""].map(|put| format!("{before}{put}{}", &after[1..]));
        for text in damaged.iter().map(String::as_str).chain([before]) {
            if crate::Module::parse("test.tsir", text).is_ok() {
                let printed = reprint(text);
                assert_eq!(reprint(&printed), printed);
                accepted += 1;
            }
        }
    }
    assert!(accepted > 0);
}
