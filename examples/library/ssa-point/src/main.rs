//! A pass at `Point::Ssa`, where a value can be followed through variables and only stable ops are seen.

use std::error::Error;

use tsir::{Findings, Level, Module, Pass, Pipeline, Point, TextOptions, View, ts};
use tsir_driver::Compiler;

/// Warns of each division whose divisor is certainly 0.
#[derive(Default)]
struct FindZeroDivisors {
    /// The IR that it was given.
    seen: String,
}

impl Pass for FindZeroDivisors {
    fn name(&self) -> &str {
        "find-zero-divisors"
    }

    fn run(&mut self, module: &mut Module, findings: &mut Findings) {
        self.seen = module.to_text(TextOptions::new());
        for division in module.ops::<ts::DivideOp>() {
            let divisor = division.right(module).defining_op().map(|op| module.view(op));
            if matches!(divisor, Some(View::Number { value: 0.0 })) {
                findings.warning(module.location(division), "this divides by 0");
            }
        }
    }
}

const SOURCE: &str = "
export async function mean(values: number[]) {
  let count = 0;
  let total = 0;
  for (const value of values) total += await value;
  const show = () => `${total}`;
  return [total / count, show];
}
";

/// The lines of the warnings, and the IR at the point.
fn check() -> Result<(Vec<u32>, String), Box<dyn Error>> {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", SOURCE);
    let mut program = compiler.compile("main.ts")?;
    let mut pass = FindZeroDivisors::default();
    program.transform(Pipeline::standard(Level::O2).insert(Point::Ssa, &mut pass)?)?;
    Ok((program.warnings().iter().map(|warning| warning.line).collect(), pass.seen))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (lines, text) = check()?;
    println!("{text}\nDivisions by 0 are on the lines {lines:?}.");
    Ok(())
}

#[test]
fn it_sees_through_a_variable_and_sees_no_low_op() {
    let (lines, text) = check().unwrap();
    assert_eq!(lines, [7]);
    assert!(!text.contains("low."), "{text}");
    assert!(
        ["ts.await", "ts.step", "ts.closure", "ts.variable \"total\""].iter().all(|op| text.contains(op)),
        "{text}"
    );
}
