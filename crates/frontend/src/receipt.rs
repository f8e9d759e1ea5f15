//! A *receipt* for a check: all that it has learnt from the sources, and its warnings. While the sources still say the same,
//! whatever was made from that check is still right, and no file need be parsed.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tsir::Severity;

use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::Frontend;
use crate::overlay::Observations;
use crate::sources::Sources;

/// See the module.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    observations: Observations,
    warnings: Vec<Warning>,
}

/// A warning without the text of its file.
#[derive(Serialize, Deserialize)]
struct Warning {
    /// TypeScript's number. Without one it is about what is not supported.
    number: Option<u32>,
    message: String,
    file: PathBuf,
    span: Range<usize>,
    place: (u32, u32),
}

impl Frontend {
    /// The receipt for all that it has done so far, which has given these warnings.
    pub fn receipt(&self, warnings: &[Diagnostic]) -> Receipt {
        let brief = |it: &Diagnostic| Warning {
            number: if let Code::Ts(number) = it.code { Some(number) } else { None },
            message: it.message.clone(),
            file: it.file.clone(),
            span: it.span.clone(),
            place: (it.line, it.column),
        };
        Receipt { observations: self.db.sources.observations(), warnings: warnings.iter().map(brief).collect() }
    }

    /// A receipt's warnings, if it still holds.
    pub fn redeem(&self, receipt: Receipt) -> Option<Vec<Diagnostic>> {
        let mut texts = rustc_hash::FxHashMap::<_, std::sync::Arc<str>>::default();
        let sources = &self.db.sources;
        let whole = |Warning { number, message, file, span, place: (line, column) }| {
            let source =
                texts.entry(file.clone()).or_insert_with(|| sources.read(&file).unwrap_or_default().into()).clone();
            let code = number.map_or(Code::Unsupported, Code::Ts);
            Diagnostic { severity: Severity::Warning, code, message, file, source, span, line, column }
        };
        sources.still_shows(&receipt.observations).then(|| receipt.warnings.into_iter().map(whole).collect())
    }
}
