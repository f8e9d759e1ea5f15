//! The time and memory that each of many live instances takes.

use std::time::Instant;

use tsir_driver::{Compiler, Host, Options};

use crate::Fallible;

const COUNT: u32 = 20_000;

const SOURCE: &str = "const seen = new Map<string, number>();
    export function count(word: string) { seen.set(word, (seen.get(word) ?? 0) + 1); return `${word}: ${seen.get(word)}`; }";

/// This process's resident memory and page tables, in kB.
fn size() -> Fallible<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let field = |name| status.split_once(name)?.1.split_whitespace().next()?.parse::<f64>().ok();
    Ok(field("VmRSS:").zip(field("VmPTE:")).map(|(resident, tables)| (resident + tables) * 1.024).ok_or("no size")?)
}

pub fn measure() -> Fallible<()> {
    let mut compiler = Compiler::in_memory();
    compiler.set_file("main.ts", SOURCE);
    let image = compiler.compile("main.ts")?.image(&Options::new())?;
    let (before, start) = (size()?, Instant::now());
    let mut all = Vec::new();
    for _ in 0..COUNT {
        assert_eq!(all.push_mut(image.load(Host::new())?).call::<String>("count", ("a",))?, "a: 1");
    }
    let (time, grown) = (start.elapsed() / COUNT, (size()? - before) / f64::from(COUNT));
    println!("Each of {COUNT} instances, loaded and called: {time:?}, {grown:.0} kB");
    Ok(())
}
