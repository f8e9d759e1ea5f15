//! Random TypeScript programs, aimed at what the optimiser assumes, and the means to compare and shrink them.

mod engines;
mod generate;
mod grammar;
mod shrink;

pub use engines::{Difference, Engine, Engines, Outcome};
pub use generate::{Program, generate};
pub use shrink::shrink;
