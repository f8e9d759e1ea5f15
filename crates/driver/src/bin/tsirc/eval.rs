//! `tsirc eval`, and `--emit om`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use tsir_driver::tsir::om::{Argument, Evaluator, Limits};
use tsir_driver::{Compiler, Error};

use crate::show;

#[derive(Args)]
pub struct Evaluation {
    /// A `.mlir` file in the `om` dialect, or TypeScript with declarative classes
    file: PathBuf,
    /// The class to instantiate
    #[arg(long, value_name = "NAME")]
    class: String,
    /// The next parameter's value; `null` is unknown
    #[arg(long = "arg", value_name = "JSON", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// How to print the object
    #[arg(long, default_value = "json")]
    format: Format,
    /// Refuses a class that makes more objects [default: ten million]
    #[arg(long, value_name = "COUNT")]
    max_objects: Option<u64>,
    /// Refuses a class whose values take more memory [default: 2 GiB]
    #[arg(long, value_name = "BYTES")]
    max_memory: Option<u64>,
    /// Refuses to print more [default: 1 GiB]
    #[arg(long, value_name = "BYTES")]
    max_output: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Its fields
    Json,
    /// Its graph, for Graphviz
    Dot,
}

impl Evaluation {
    fn limits(&self) -> Limits {
        let limits = self.max_objects.into_iter().fold(Limits::new(), Limits::objects);
        self.max_output.into_iter().fold(self.max_memory.into_iter().fold(limits, Limits::memory), Limits::output)
    }

    pub fn run(&self) -> Result<u8, Error> {
        let model = Compiler::new().object_model(&self.file, Some(&self.class))?;
        show::diagnostics(model.warnings());
        let arguments: Vec<_> = self.arguments.iter().map(|text| Argument::json(text)).collect();
        let mut evaluator = Evaluator::new(&model).limits(self.limits());
        let text = evaluator.instantiate(&self.class, &arguments).and_then(|object| match self.format {
            Format::Json => object.to_json(),
            Format::Dot => object.to_dot(),
        });
        text.map(crate::show::print).map_err(|error| model.explain(&error))
    }
}

pub fn emit(compiler: &mut Compiler, file: &Path, output: &Path) -> Result<u8, Error> {
    let model = compiler.object_model(file, None)?;
    show::diagnostics(model.warnings());
    if output == Path::new("-") { Ok(crate::show::print(model.to_string())) } else { model.emit_to(output).map(|()| 0) }
}
