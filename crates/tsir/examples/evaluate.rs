//! `evaluate FILE.mlir CLASS [JSON...]` prints an object as `tsirc eval` does, with no need of LLVM.

use std::io::Write;

use tsir::om::{Argument, Evaluator, Model};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [file, class, arguments @ ..] = &words[..] else { return Err("usage: evaluate FILE CLASS [JSON...]".into()) };
    let model = Model::parse(file, &std::fs::read_to_string(file)?)?;
    let arguments: Vec<_> = arguments.iter().map(|text| Argument::json(text)).collect();
    let json = Evaluator::new(&model).instantiate(class, &arguments)?.to_json()?;
    Ok(std::io::stdout().write_all(json.as_bytes())?)
}
