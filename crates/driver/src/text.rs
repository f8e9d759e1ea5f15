//! What a program needs for the text that it may have compiled while it runs.

use tsir::Location;
use tsir::internal::abi::text::{Constants, PART};
use tsir::internal::abi::{data, library};
use tsir::internal::{self as ir, Reach};
use tsir_frontend::internal::{Audience, generate_code, starts_workers};
use tsir_frontend::{Code, Diagnostic};
use tsir_text::internal::{bundle_code, tsir_compile_text};

use crate::error::Error;
use crate::options::Options;
use crate::program::Program;
use crate::shared::Destination;

pub(crate) struct Texts {
    /// The bytes of the [`Constants`].
    pub constants: Vec<u8>,
    /// The place that asks for the compiler, if the program gets that.
    pub asker: Option<Location>,
}

impl Texts {
    /// Compiles the constant texts of some programs, and adds to those programs' reach what the texts reach.
    pub fn of(reach: &mut Reach, entry: &str, destination: Destination, options: &Options) -> Self {
        let known = reach.constant_texts().clone();
        let compile = |code| {
            let program = generate_code(code)?;
            reach.add(&program);
            bundle_code(program)
        };
        let constants: Constants = known.keys().cloned().zip(known.keys().map(compile)).collect();
        let has_more = reach.constant_texts().len() > known.len();
        let asker = reach.unknown_text().filter(|it| !it.file().starts_with(ir::abi::text::NO_PATH)).cloned();
        // A constant text may have text compiled in its turn.
        let asker = asker.or_else(|| known.into_values().next().filter(|_| has_more || reach.unknown_text().is_some()));
        // A worker may be given text, or a module that has not been compiled in. Only in memory does allowing for that cost nothing.
        let may_start_any = destination.is_in_memory() || reach.builtins().spells("eval");
        let asker =
            asker.or_else(|| (may_start_any && starts_workers(reach.builtins())).then(|| Location::new(entry, 1, 1)));
        let is_allowed = !options.forbids_eval && !reach.parts().contains(&library::PART);
        let bytes = || postcard::to_allocvec(&constants).expect("memory takes any bytes");
        Self { constants: if constants.is_empty() { Vec::new() } else { bytes() }, asker: asker.filter(|_| is_allowed) }
    }

    pub fn audience(&self) -> Audience<'static> {
        if self.asker.is_some() { Audience::Open } else { Audience::Closed }
    }

    /// The parts of the runtime to link. Unknown text may use any that is not for native code.
    pub fn parts(&self, reach: &Reach) -> Vec<&'static str> {
        let reached = reach.parts();
        let is_needed = |part: &&str| match *part {
            _ if reached.contains(part) => true,
            library::PART | "Native" => false,
            part => self.asker.is_some() || (part == PART && !self.constants.is_empty()),
        };
        data::PARTS.iter().map(|(part, _)| *part).filter(is_needed).collect()
    }
}

/// Lets the programs that run in this process compile text.
pub(crate) fn provide_compiler() {
    tsir_runtime::internal::use_text_compiler(tsir_compile_text);
}

impl Program {
    /// Says which place has an executable of the program carry the compiler for text, if any does.
    ///
    /// # Errors
    /// If the IR is malformed or still has an op of another dialect.
    pub fn need_of_compiler(&self, options: &Options) -> Result<Option<Diagnostic>, Error> {
        const MESSAGE: &str = "this may compile text or load a module from disk, so the executable carries a compiler; \
            `--no-eval` leaves that out";
        let mut reach = Reach::default();
        let own = self.packed()?;
        reach.add(&own);
        let say = |place| {
            let mut warning = self.origin.warn(&place, MESSAGE.into());
            warning.code = Code::Size;
            warning
        };
        Ok(Texts::of(&mut reach, &own.functions[&own.main].header().file, Destination::Executable, options)
            .asker
            .map(say))
    }
}
