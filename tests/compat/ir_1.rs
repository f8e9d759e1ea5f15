//! Building and rewriting IR.

use pliron::builtin::attributes::StringAttr;
use pliron::derive::pliron_op;
use pliron::identifier::Identifier;
use pliron::op::Op;
use tsir::{Findings, FunctionKind, Level, Module, Pass, Pipeline, Point, Prediction, TextOptions, ts};
use tsir_driver::{Bytes, Compiler, Host, Options, Program, RunError};

fn compile(source: &str) -> Program {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", source);
    compiler.compile("main.ts").unwrap()
}

#[test]
fn ops_are_walked_with_their_uses_places_and_predictions() {
    let program = compile("class Disc { r = 1; }\nasync function grow(it: Disc) { return it.r * 2; }");
    let module = program.module();
    let grow = module.function("main.ts:grow").unwrap();
    assert_eq!((grow.kind(module), grow.name(module)), (FunctionKind::Async, "grow".into()));
    assert!(
        matches!(module.prediction(grow.parameters(module)[0]), Prediction::Instance(class) if class.as_str() == "main.ts:Disc")
    );
    let product = grow.ops::<ts::MultiplyOp>(module)[0];
    assert_eq!(module.definition::<ts::NumberOp>(product.right(module)).unwrap().value(module), 2.0);
    let field = module.definition::<ts::GetPropertyOp>(product.left(module)).unwrap();
    assert!(field.name(module) == "r" && module.users(field.result(module)) == [product.get_operation()]);
    assert_eq!(module.prediction(product.result(module)), Prediction::Number);
    assert_eq!(module.location(product).unwrap().to_string(), "main.ts:2:40");
    assert_eq!(module.function_of(product).unwrap().symbol(module).as_str(), "main.ts:grow");
}

/// Its operand if that is truthy. If not, it throws its `complaint`.
#[pliron_op(name = "compat.require", format, verifier = "succ")]
struct RequireOp;

tsir::register_op!(RequireOp);

fn complaint() -> Identifier {
    "complaint".try_into().unwrap()
}

struct Step(&'static str, fn(&mut Module));

impl Pass for Step {
    fn name(&self) -> &str {
        self.0
    }

    fn run(&mut self, module: &mut Module, _: &mut Findings) {
        self.1(module);
    }
}

fn introduce(module: &mut Module) {
    for op in module.ops::<ts::NegateOp>() {
        module.replace(op, |build| build.custom::<RequireOp>(&[op.value(build)]));
    }
    for op in module.ops::<RequireOp>() {
        op.get_operation().deref_mut(module).attributes.set(complaint(), StringAttr::new("] is \"none\"".into()));
    }
}

fn lower(module: &mut Module) {
    for op in module.ops::<RequireOp>() {
        let value = op.get_operation().deref(module).get_operand(0);
        let text =
            String::from(op.get_operation().deref(module).attributes.get::<StringAttr>(&complaint()).unwrap().clone());
        module.replace(op, |build| build.if_else(value, |_| value, |build| build.throw_error("RangeError", &*text)));
    }
}

#[test]
fn another_dialect_keeps_its_attributes_and_its_handler() {
    let mut program = compile(
        "export async function each(all: number[]) {
            let text = '';
            for (const item of all) try { text += -item; await 0; } catch (error) { text += (error as Error).message; }
            return text;
        }",
    );
    program.transform(Pipeline::new().then(Step("introduce", introduce))).unwrap();
    let text = program.module().to_text(TextOptions::new().locations(true));
    for point in [Point::Start, Point::After("promote-variables"), Point::Before("specialize")] {
        let mut program = Program::from(Module::parse("stored.tsir", &text).unwrap());
        assert_eq!(program.module().to_text(TextOptions::new().locations(true)), text);
        let pipeline =
            Pipeline::standard(Level::O3).insert(point, Step("lower", lower)).unwrap().print_after("lower").unwrap();
        let report = program.transform(pipeline).unwrap();
        assert!(report.listings[0].1.contains("ts.throw_error") && report.timings.iter().any(|it| it.0 == "lower"));
        let mut instance = program.image(&Options::new()).unwrap().load(Host::new()).unwrap();
        assert_eq!(instance.call("each", ([1, 0, 2],)), Ok("1] is \"none\"2".to_owned()));
    }
}

/// Exports `f(bytes)`, which calls a C function and gives `null` if that throws.
fn caller_of(name: &str) -> Program {
    let mut module = Module::new();
    module.add_global("unused", Prediction::Any);
    let function = module.add_function("f", FunctionKind::Method, 1);
    function.set_captures(&module, 1);
    let mut build = module.at_end(function.entry(&module));
    let ((handler, []), variable) = (build.add_block(), build.capture(0, function.callee(&build)));
    let arguments = [function.parameters(&build)[0], build.load(variable)];
    build.set_position(1, 1);
    build.set_handler(Some(handler));
    let length = build.call_c(name, "(bytes, usize) -> usize", &arguments);
    build.ret(length);
    build.set_handler(None);
    build.switch_to(handler);
    build.catch();
    let null = build.null();
    build.ret(null);

    let mut build = module.at_end(module.main().entry(&module));
    let (variable, most) = (build.variable("most"), build.number(3.0));
    build.store(variable, most);
    let closure = build.closure("f", &[variable]);
    let exports = build.object(["f"], &[closure]);
    build.expose(exports);
    build.ret(exports);
    Pipeline::new().then_builtin("convert-closures").unwrap().run(&mut module).unwrap();
    module.into()
}

#[test]
fn c_is_called_unless_it_is_withheld_or_missing() {
    for level in [Level::O0, Level::O3] {
        let image = caller_of("strnlen").image(&Options::new().level(level)).unwrap();
        let mut instance = image.load(Host::new().allow_c_calls(true)).unwrap();
        assert_eq!([b"ab\0d", b"abcd"].map(|it| instance.call("f", (Bytes(it.to_vec()),))), [Ok(2), Ok(3)]);
        assert_eq!(instance.call("f", ("text",)), Ok(None::<u8>));
        assert!(
            matches!(image.load(Host::new().allow_c_calls(false)), Err(RunError::Refused(why)) if why.contains("strnlen"))
        );
    }
    let missing = caller_of("no_such_function").image(&Options::new()).unwrap().load(Host::new().allow_c_calls(true));
    assert!(matches!(missing, Err(RunError::Refused(why)) if why.contains("no_such_function")));
}
