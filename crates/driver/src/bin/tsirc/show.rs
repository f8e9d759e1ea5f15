//! What the command says about a program.

use std::io::{IsTerminal, Write};

use tsir_driver::tsir::Report;
use tsir_driver::{Diagnostic, Error, Severity};

/// Writes a line to standard error, unless that is closed.
pub fn say(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub fn diagnostics(all: &[Diagnostic]) {
    let colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    all.iter().for_each(|diagnostic| say(tsir_driver::render(diagnostic, colour) + "\n"));
}

pub fn error(error: &Error) {
    match error.diagnostics() {
        [] => say(error),
        all => diagnostics(all),
    }
}

pub fn as_json(all: &[Diagnostic]) -> std::io::Result<()> {
    let line = |it: &Diagnostic| {
        serde_json::json!({
            "severity": if it.severity == Severity::Warning { "warning" } else { "error" },
            "code": it.code.to_string(),
            "file": it.file.to_string_lossy(),
            "line": it.line,
            "column": it.column,
            "message": it.message,
        })
    };
    all.iter().try_for_each(|it| writeln!(std::io::stdout(), "{}", line(it)))
}

pub fn report(report: &Report, with_times: bool) {
    report.listings.iter().for_each(|(pass, text)| say(format_args!("// After {pass}.\n{text}")));
    for (pass, time) in report.timings.iter().filter(|_| with_times) {
        say(format_args!("{:>10.3} ms  {pass}", time.as_secs_f64() * 1e3));
    }
}
