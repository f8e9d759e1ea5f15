//! Compares generated programs at each level, in each tier, with profiles, and on Node if it is installed.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use clap::Parser;
use tsir_programs::{Difference, Engine, Engines, generate, shrink};

/// Compares generated programs at each level, in each tier, with profiles, and on Node if it is installed.
#[derive(Parser)]
struct Arguments {
    /// The seed of the first program
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// How many programs to compare
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The compiler. A debug build also verifies the IR after each pass
    #[arg(long, default_value = "target/debug/tsirc")]
    tsirc: PathBuf,
    /// The ways to run each, besides the reference [default: all]
    #[arg(long, value_delimiter = ',')]
    engines: Vec<Engine>,
    /// Where programs that fail are kept, as SEED.ts and SEED.small.ts
    #[arg(long, default_value = "fuzz/artifacts/programs")]
    keep: PathBuf,
    /// Does not shrink what fails
    #[arg(long)]
    no_shrink: bool,
    /// Only prints the programs
    #[arg(long)]
    print: bool,
}

/// Whether two failures are probably of one fault.
fn is_alike(one: &Difference, other: &Difference) -> bool {
    let traits = |it: &Difference| (it.engine, it.outcome.status, it.outcome.errors.lines().next().map(str::to_owned));
    traits(one) == traits(other)
}

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let seeds = arguments.first..arguments.first + arguments.count;
    if arguments.print {
        seeds.for_each(|seed| print!("{}", generate(seed).text));
        return Ok(ExitCode::SUCCESS);
    }
    let engines = Engines::new(&arguments.tsirc)?;
    let all = Vec::from_iter(Engine::OF_TSIR.into_iter().chain([Engine::Node]));
    let wanted = if arguments.engines.is_empty() { all } else { arguments.engines };
    let (has_node, mut on_node, mut failures) = (engines.has_node(), 0, 0);
    for (seed, done) in seeds.zip(1..) {
        let program = generate(seed);
        let mut chosen = wanted.clone();
        chosen.retain(|&engine| engine != Engine::Node || (has_node && !program.is_native));
        on_node += u64::from(chosen.contains(&Engine::Node));
        if let Some(difference) = engines.compare(&program.text, &chosen)? {
            failures += 1;
            println!("seed {seed}: {difference}");
            fs::create_dir_all(&arguments.keep)?;
            fs::write(arguments.keep.join(format!("{seed}.ts")), &program.text)?;
            if !arguments.no_shrink {
                let needed = |&engine: &Engine| engine == difference.engine || engine == Engine::Recording;
                let needed = Vec::from_iter(chosen.iter().copied().filter(needed));
                let compare = |text: &str| engines.compare(text, &needed).ok().flatten();
                let small = shrink(&program.text, |text| compare(text).is_some_and(|it| is_alike(&it, &difference)));
                fs::write(arguments.keep.join(format!("{seed}.small.ts")), small)?;
            }
        }
        if done % 50 == 0 || done == arguments.count {
            println!("{done} programs, {on_node} of them on Node too: {failures} failed");
        }
    }
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
