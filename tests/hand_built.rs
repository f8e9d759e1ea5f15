//! Verified IR is memory-safe, whatever its ops are given. A fault here ends the test's process.

use tsir::internal::prelude::*;
use tsir::internal::{Attr, AttrKind, Opcode, Type};
use tsir::{FunctionKind, Level, Prediction, ts};
use tsir_driver::{Compiler, Host, Options, Program};

/// It calls each probe with every combination of some values, among them those that only ops can make.
const HARNESS: &str = r#"
declare const probes: Record<string, (...operands: unknown[]) => unknown>;

function samples() {
  const made = [probes["ts.private_name"](), probes["ts.offer_global"](), probes["ts.enumerate"]({ a: 1 })];
  const objects = [{ x: 1 }, [1, 2], Object.freeze([1]), new Proxy({}, {}), new Float64Array(4), () => 1, class {}];
  return [0, 1.5, 1n, "text", undefined, null, true, Symbol.iterator, ...objects, ...made];
}

function tryAll(probe: (...operands: unknown[]) => unknown, given: unknown[]): number {
  if (given.length < probe.length) {
    // Past the third operand, what goes wrong does not depend on the combination.
    const next = given.length < 3 ? samples() : [given[0]];
    return next.reduce((sum: number, sample) => sum + tryAll(probe, [...given, sample]), 0);
  }
  try {
    const result = probe(...given);
    new Set([result, typeof result, Object(result), ...given.map((it) => Reflect.ownKeys(Object(it)))]);
    String(result);
  } catch {}
  return 1;
}

export const tryEverything = () => Object.values(probes).reduce((sum, probe) => sum + tryAll(probe, []), 0);

export function failure(name: string, ...operands: unknown[]) {
  try {
    probes[name](...operands);
  } catch (error) {
    return (error as Error).name;
  }
}
"#;

/// Whether an op can stand alone in a function. Calls of C are unsafe by nature.
fn can_probe(opcode: Opcode) -> bool {
    use Opcode::*;
    let info = opcode.info();
    let needs_surroundings =
        matches!(opcode, StartCoroutine | Await | Yield | Delegate | Returning | Catch | Iterate | Closure);
    let takes_values = info.operands.iter().chain(&info.more_operands).all(|&(_, ty)| ty == Type::Value);
    info.name.starts_with("ts.")
        && takes_values
        && info.result.is_none_or(|ty| ty == Type::Value)
        && !opcode.is_terminator()
        && !needs_surroundings
        && !matches!(opcode, CallC | CallBoundC | Empty | Object)
}

fn attr(name: &str, kind: AttrKind) -> Attr {
    match (name, kind) {
        (_, AttrKind::Number) => 1.0.into(),
        (_, AttrKind::Integer) => 1.into(),
        (_, AttrKind::Symbol) => Attr::Symbol("probed".into()),
        ("to" | "integer", _) => "i32".into(),
        ("operator", _) => "add".into(),
        ("digits", _) => "7".into(),
        ("flags", _) => "g".into(),
        ("constructor" | "path", _) => "Error".into(),
        _ => "x".into(),
    }
}

/// Adds a function that gives its arguments to an op, and `empty` for any that is `null` if asked to.
fn add_probe(module: &mut Module, opcode: Opcode, name: &str, passes_empty: bool) {
    let info = opcode.info();
    let count = info.operands.len() + usize::from(info.more_operands.is_some());
    let function = module.add_function(name, FunctionKind::Plain, count as u32);
    let mut operands = function.parameters(module);
    let mut build = module.at_start(function);
    for operand in operands.iter_mut().filter(|_| passes_empty) {
        let null = build.null();
        let is_null = build.strict_equal(*operand, null);
        *operand = build.if_else(is_null, |build| build.empty(), |_| *operand);
    }
    let op = build.emit_parts(opcode, info.attrs.iter().map(|&(name, kind)| attr(name, kind)), operands);
    let result = op.try_result(&build).unwrap_or_else(|| build.undefined());
    build.ret(result);
}

fn program() -> Program {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", HARNESS);
    let mut program = compiler.compile("main.ts").unwrap();
    let module = program.module_mut();
    module.add_global("probed", Prediction::Any);
    let mut names = Vec::new();
    for &opcode in Opcode::ALL.iter().filter(|&&opcode| can_probe(opcode)) {
        for (suffix, passes_empty) in [("", false), ("-of-empty", true)] {
            names.push(format!("{}{suffix}", opcode.info().name));
            add_probe(module, opcode, names.last().unwrap(), passes_empty);
        }
    }
    let table = module.add_function("probes", FunctionKind::Plain, 0);
    let mut build = module.at_start(table);
    let closures: Vec<_> = names.iter().map(|name| build.closure(name.as_str(), &[])).collect();
    let object = build.object(names.iter().map(String::as_str), &closures);
    build.ret(object);
    for lookup in module.ops::<ts::LookupNameOp>() {
        if lookup.name(module) == "probes" {
            module.replace(lookup, |build| {
                let maker = build.closure("probes", &[]);
                build.call("probes", maker, maker, &[])
            });
        }
    }
    program
}

#[test]
fn no_operand_makes_an_op_crash() {
    let program = program();
    for level in [Level::O0, Level::O3] {
        let mut instance = program.image(&Options::new().level(level)).unwrap().load(Host::new()).unwrap();
        assert_eq!(instance.call::<String>("failure", ("ts.append", 1, 2)).unwrap(), "TypeError");
        assert_eq!(instance.call::<String>("failure", ("ts.load_offered", 1)).unwrap(), "TypeError");
        assert!(instance.call::<u32>("tryEverything", ()).unwrap() > 100_000);
    }
}
