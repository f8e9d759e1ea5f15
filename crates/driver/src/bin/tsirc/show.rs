//! What the command says about a program.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use tsir_driver::tsir::{Location, Report};
use tsir_driver::{Diagnostic, Error, Severity};

/// Writes a line to standard error, unless that is closed.
pub fn say(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Writes a command's result to standard output, and gives the exit status. A reader that has left needs no message.
pub fn print(result: impl AsRef<[u8]>) -> u8 {
    let mut out = std::io::stdout();
    let Err(error) = out.write_all(result.as_ref()).and_then(|()| out.flush()) else { return 0 };
    if error.kind() != std::io::ErrorKind::BrokenPipe {
        say(format_args!("error: cannot write to standard output: {}", error.kind()));
    }
    1
}

pub fn diagnostics(all: &[Diagnostic]) {
    let colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    all.iter().for_each(|diagnostic| say(tsir_driver::render(diagnostic, colour) + "\n"));
}

pub fn error(error: &Error) {
    match error.diagnostics() {
        [] => say(error),
        all => crate::arguments::Warnings::default().show(all),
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

/// Those on packages, which the user cannot act on, are only counted.
pub fn remarks(all: &[(Location, String)]) {
    let (theirs, own): (Vec<_>, Vec<_>) = all.iter().partition(|(place, _)| place.file().contains("node_modules/"));
    own.iter().for_each(|(place, text)| say(format_args!("{place}: remark: {text}")));
    if !theirs.is_empty() {
        say(format_args!("remark: {} more are in packages", theirs.len()));
    }
}

/// What shows, on a terminal, how far a long build has got. It leaves nothing behind.
pub fn progress() -> impl Fn(usize, usize) {
    const PATIENCE: Duration = Duration::from_secs(1);
    let (start, is_watched) = (Instant::now(), std::io::stderr().is_terminal());
    move |done, all| {
        if is_watched && start.elapsed() > PATIENCE {
            let line = if done < all { format!("compiling: {done} of {all} units") } else { String::new() };
            let _ = write!(std::io::stderr(), "\r\x1b[K{line}");
        }
    }
}
