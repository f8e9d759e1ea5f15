//! A report on a program, from its loops, dominators, call graph, spans and types.

use std::error::Error;

use pliron::op::Op;
use tsir::analysis::{CallGraph, Loops};
use tsir::{Module, ts};
use tsir_driver::{Compiler, Type};

const SOURCE: &str = "function weight(word: string) { return word.length; }
function split(line: string) { return line.split(' '); }

export function heaviest(lines: string[]) {
  let most = 0;
  for (const line of lines) {
    for (const word of split(line)) {
      if (word !== '') most = Math.max(most, weight(word));
    }
  }
  return most;
}
";

fn describe(ty: &Type) -> String {
    match ty {
        Type::Number => "a number".into(),
        Type::String => "a string".into(),
        Type::Array { element, .. } => format!("an array, each element {}", describe(element)),
        _ => "something else".into(),
    }
}

/// A line for each call in a loop that reaches one of the program's own functions.
fn calls_in_loops(compiler: &mut Compiler, module: &Module) -> Vec<String> {
    let graph = CallGraph::new(module);
    let mut lines = Vec::new();
    for function in module.functions() {
        let loops = Loops::new(module, function);
        for call in function.ops::<ts::CallOp>(module) {
            let block = call.get_operation().deref(module).get_parent_block().expect("the op is in a block");
            let Some(innermost) = loops.all().iter().rfind(|it| it.contains(block)) else { continue };
            let always_runs = innermost.latches().iter().all(|&latch| loops.dominators().dominates(block, latch));
            let Some(span) = module.location(call).and_then(|location| location.span()) else { continue };
            for callee in graph.callees(call).iter().flat_map(|callees| &callees.functions) {
                lines.push(format!(
                    "`{}` calls {} (line {}) at depth {} in {} round, and gives {}",
                    &SOURCE[span.clone()],
                    callee.name(module),
                    callee.location(module).map_or(0, |location| location.line()),
                    innermost.depth(),
                    if always_runs { "every" } else { "not every" },
                    compiler.type_of("main.ts", span.clone()).as_ref().map_or("nothing known".into(), describe),
                ));
            }
        }
    }
    lines
}

fn report() -> Result<Vec<String>, Box<dyn Error>> {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", SOURCE);
    let program = compiler.compile("main.ts")?;
    Ok(calls_in_loops(&mut compiler, program.module()))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", report()?.join("\n"));
    Ok(())
}

#[test]
fn it_finds_both_calls() {
    let expected = [
        "`split(line)` calls split (line 2) at depth 1 in every round, and gives an array, each element a string",
        "`weight(word)` calls weight (line 1) at depth 2 in not every round, and gives a number",
    ];
    assert_eq!(report().unwrap(), expected);
}
