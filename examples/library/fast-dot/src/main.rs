//! An op that is lowered to the `machine` dialect, and timed beside the loop that it stands for.

use std::error::Error;
use std::time::Instant;

use pliron::builtin::op_interfaces::NOpdsInterface;
use pliron::context::Context;
use pliron::derive::{op_interface_impl, pliron_op};
use pliron::op::Op;
use tsir::{Effects, EffectsInterface, Findings, Level, Module, Pass, Pipeline, Point, Resource, Value, ts};
use tsir_driver::{Compiler, Host, Instance, Options};

/// The dot product of four elements of two typed arrays, from an index on.
#[pliron_op(name = "linear.dot4", format, interfaces = [NOpdsInterface<3>], verifier = "succ")]
struct DotOp;

#[op_interface_impl]
impl EffectsInterface for DotOp {
    fn effects(&self, _: &Context) -> Effects {
        Effects::pure().reading(Resource::Buffers)
    }
}

tsir::register_op!(DotOp);

struct Introduce;

impl Pass for Introduce {
    fn name(&self) -> &str {
        "introduce-dot"
    }

    fn run(&mut self, module: &mut Module, _: &mut Findings) {
        for call in module.ops::<ts::CallOp>() {
            let lookup = module.definition::<ts::LookupNameOp>(call.callee(module));
            if let Some(lookup) = lookup.filter(|it| it.name(module) == "dot4") {
                module.replace(call, |build| build.custom::<DotOp>(&call.arguments(build)));
                module.erase(lookup);
            }
        }
    }
}

struct Lower;

impl Pass for Lower {
    fn name(&self) -> &str {
        "lower-dot"
    }

    fn run(&mut self, module: &mut Module, _: &mut Findings) {
        for op in module.ops::<DotOp>() {
            let operands: Vec<Value> = op.get_operation().deref(module).operands().collect();
            let [left, right, index] = operands[..] else { unreachable!("the verifier has counted them") };
            module.replace(op, |build| {
                let index = build.unbox_number(index);
                let left = build.vector_load("Float64Array", left, index);
                let right = build.vector_load("Float64Array", right, index);
                let products = build.vector_multiply(left, right);
                let sum = build.vector_sum(products);
                build.box_number(sum)
            });
        }
    }
}

const SOURCE: &str = "
declare const dot4: (left: ArrayLike<number>, right: ArrayLike<number>, index: number) => number;

function loop4(left: Float64Array, right: Float64Array, index: number) {
  let sum = 0;
  for (let i = index; i < index + 4; i++) sum += left[i] * right[i];
  return sum;
}

const left = Float64Array.from({ length: 1024 }, (_, i) => i % 7);
const right = Float64Array.from({ length: 1024 }, (_, i) => i % 5);

export function withOp(rounds: number) {
  let total = 0;
  for (let round = 0; round < rounds; round++) total += dot4(left, right, (round & 255) * 4);
  return total;
}

export function withLoop(rounds: number) {
  let total = 0;
  for (let round = 0; round < rounds; round++) total += loop4(left, right, (round & 255) * 4);
  return total;
}

export function unexpected() {
  const bytes = new Uint8Array([1, 2, 3, 4]);
  return [dot4(bytes, bytes, 0), dot4(left, right, 1021), dot4(left, right, -1), dot4(left, right, 0.5), dot4([1], left, 0)].join();
}
";

fn load(level: Level) -> Result<Instance, Box<dyn Error>> {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", SOURCE);
    let mut program = compiler.compile("main.ts")?;
    program.transform(Pipeline::standard(level).insert(Point::Start, Introduce)?.insert(Point::Ssa, Lower)?)?;
    Ok(program.image(&Options::new().level(level))?.load(Host::new())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    const ROUNDS: u32 = 200_000_000;
    let mut instance = load(Level::O2)?;
    for function in ["withLoop", "withOp"] {
        let start = Instant::now();
        let total: f64 = instance.call(function, (ROUNDS,))?;
        println!("{function}: {total}, {:.2} ns a product", start.elapsed().as_secs_f64() * 1e9 / f64::from(ROUNDS));
    }
    Ok(())
}

#[test]
fn it_gives_what_the_loop_gives_and_is_safe_for_any_operand() {
    for level in [Level::O0, Level::O2] {
        let mut instance = load(level).unwrap();
        let [with_op, with_loop] =
            ["withOp", "withLoop"].map(|function| instance.call::<f64>(function, (1000,)).unwrap());
        assert_eq!(with_op, with_loop);
        assert_eq!(instance.call::<String>("unexpected", ()).unwrap(), "30,NaN,NaN,NaN,NaN");
    }
}
