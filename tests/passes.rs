//! What is said when a pass, or an op of another dialect, is at fault.

use pliron::builtin::op_interfaces::NOpdsInterface;
use pliron::derive::pliron_op;
use pliron::op::Op;
use pliron::operation::Operation;
use tsir::{Findings, Level, Module, Pass, Pipeline, Point, TextOptions, ts};
use tsir_driver::{Compiler, Options, Program};

#[pliron_op(name = "test.unary", format, interfaces = [NOpdsInterface<1>], verifier = "succ")]
struct UnaryOp;

tsir::register_op!(UnaryOp);

struct Meddle(fn(&mut Module, ts::AddOp, &mut Findings));

impl Pass for Meddle {
    fn name(&self) -> &str {
        "meddle"
    }

    fn run(&mut self, module: &mut Module, findings: &mut Findings) {
        self.0(module, module.ops()[0], findings);
    }
}

fn program() -> Program {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", "export function f(a: any) {\n  return a + 1;\n}");
    compiler.compile("main.ts").unwrap()
}

fn failure(point: Point<'_>, pass: Meddle) -> String {
    program().transform(Pipeline::standard(Level::O0).insert(point, pass).unwrap()).unwrap_err().to_string()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_pass_reports_an_error_in_the_source() {
    let text = failure(Point::Start, Meddle(|module, op, findings| findings.error(module.location(op), "no sums")));
    assert_has(&text, &["error[pass]: `meddle`: no sums", "main.ts:2:10", "return a + 1;"]);
}

#[test]
fn broken_ir_names_the_pass_and_the_op() {
    let at_start = |pass| failure(Point::Start, Meddle(pass));
    let text = at_start(|module, op, _| _ = Operation::pop_operand(op.get_operation(), module));
    assert_has(&text, &["`meddle`: in @main.ts:f", "ts.add", "it takes 2 operands, but has 1", "return a + 1;"]);
    let text =
        at_start(|module, op, _| Operation::replace_operand(op.get_operation(), module, 0, module.main().this(module)));
    assert_has(&text, &["`meddle`", "ts.add", "nothing defines its value 0"]);
    let text = at_start(|module, op, _| Operation::replace_operand(op.get_operation(), module, 0, op.result(module)));
    assert_has(&text, &["`meddle`", "ts.add", "does not dominate"]);
    assert_has(
        &at_start(|module, op, _| module.before(op).unreachable()),
        &["`meddle`", "ts.unreachable", "must be the last op"],
    );
    assert_has(
        &at_start(|module, op, _| Operation::erase(op.get_operation(), module)),
        &["`meddle`: it panicked", "ts.add"],
    );
    assert_has(
        &at_start(|module, _, _| _ = module.add_function("main.ts:f", tsir::FunctionKind::Plain, 0)),
        &["`meddle`", "defined twice"],
    );
    assert_has(
        &at_start(|module, op, _| module.replace(op, |build| build.custom::<UnaryOp>(&[]))),
        &["`meddle`", "test.unary", "1 operand"],
    );
}

#[test]
fn an_op_cannot_come_after_the_pass_that_removes_it() {
    let text =
        failure(Point::After("convert-closures"), Meddle(|module, op, _| _ = module.before(op).variable("late")));
    assert_has(&text, &["`meddle`", "ts.variable", "cannot come after `convert-closures`"]);
}

#[test]
fn fast_copies_can_be_seen_but_not_changed() {
    let late = |pass| program().transform(Pipeline::standard(Level::O3).then(Meddle(pass)));
    assert!(late(|_, _, _| {}).is_ok());
    assert_has(
        &late(|module, op, _| _ = module.before(op).null()).unwrap_err().to_string(),
        &["`meddle`", "cannot be changed after `specialize`"],
    );
}

#[test]
fn an_op_that_is_left_unlowered_is_named() {
    let introduce = || Meddle(|module, op, _| module.replace(op, |build| build.custom::<UnaryOp>(&[op.left(build)])));
    assert_has(
        &failure(Point::Start, introduce()),
        &["`meddle`", "test.unary", "no pass has lowered this op", "main.ts:2:10"],
    );
    let mut program = program();
    program.transform(Pipeline::new().then(introduce())).unwrap();
    for level in [Level::O0, Level::O3] {
        assert_has(
            &program.image(&Options::new().level(level)).unwrap_err().to_string(),
            &["test.unary", "no pass has lowered"],
        );
    }
}

#[test]
fn another_dialect_is_verified_as_it_is_parsed() {
    let parse = |op: &str| {
        let text = format!(
            "tsir 1\nmain @f\nfunction @f plain \"\" in \"f.ts\" {{\n^0(%a, %b, %c):\n  {op}\n  ts.return %a\n}}"
        );
        Module::parse("f.tsir", &text)
            .map_or_else(|error| error.to_string(), |module| module.to_text(TextOptions::new()))
    };
    assert_has(&parse("test.unary %b"), &["\n  test.unary %this\n"]);
    assert_has(&parse("%r = test.unary %a, %b"), &["f.tsir:5:3", "test.unary", "1 operand"]);
    assert_has(&parse("test.unary %a [key: nonsense]"), &["f.tsir:5:3", "attributes are malformed"]);
    assert_has(&parse(&format!("test.unary %a {}", "[".repeat(100_000))), &["nested too deeply"]);
}

#[test]
fn an_unknown_point_is_refused() {
    let error = Pipeline::standard(Level::O2).insert(Point::Before("inline"), Meddle(|_, _, _| {})).err().unwrap();
    assert_has(&error.to_string(), &["`inline` is not among the passes", "specialize"]);
}
