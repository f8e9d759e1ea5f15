//! A dialect with a type of its own, an op with two results and an op with a region.

mod dialect;
mod lowering;

use std::error::Error;

use tsir::{Level, Module, Pipeline, Point};
use tsir_driver::{Host, Options, Program};

/// It exports `orbit(x, y, steps)`, which applies `z => z * z + c` to `c = x + iy` so many times.
const ORBIT: &str = include_str!("orbit.tsir");

fn orbit(level: Level, x: f64, y: f64, steps: u32) -> Result<(f64, f64), Box<dyn Error>> {
    let mut program = Program::from(Module::parse("orbit.tsir", ORBIT)?);
    program.transform(Pipeline::standard(level).insert(Point::Ssa, lowering::LowerComplex)?)?;
    Ok(program.image(&Options::new().level(level))?.load(Host::new())?.call("orbit", (x, y, steps))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:?}", orbit(Level::O2, -0.5, 0.5, 20)?);
    Ok(())
}

#[test]
fn it_prints_what_it_parsed() {
    assert_eq!(Module::parse("orbit.tsir", ORBIT).unwrap().to_text(tsir::TextOptions::new()), ORBIT);
}

#[test]
fn its_verifiers_run() {
    let error = |from, to| Module::parse("orbit.tsir", &ORBIT.replace(from, to)).unwrap_err().to_string();
    assert!(error("complex.parts %last", "complex.parts %x").contains("only a complex number has parts"));
    assert!(error("complex.parts %last", "complex.parts %next").contains("nothing defines"));
    assert!(error("ts.array %real", "ts.array %last").contains("must be of type value, not complex.number"));
}

#[test]
fn it_runs_once_lowered() {
    let expected = (0..20).fold((-0.5, 0.5), |(x, y), _| (x * x - y * y - 0.5, x * y + y * x + 0.5));
    for level in [Level::O0, Level::O2] {
        assert_eq!(orbit(level, -0.5, 0.5, 20).unwrap(), expected);
    }
}
