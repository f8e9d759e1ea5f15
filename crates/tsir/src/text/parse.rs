//! Parses and verifies the text form, apart from the functions' bodies.

use pliron::op::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scanner::{Parsed, Scanner, SyntaxError, error_at};
use super::{FORMAT_VERSION, body};
use crate::data::{Excerpt, Header, Position, Prediction, Signature, SourceText};
use crate::error::{Error, Location};
use crate::ir::Declarations;
use crate::ir::prelude::*;
use crate::verify::find_fault;

/// Where each op, and each function, starts in the text, so that the verifier's complaints can point there.
pub(super) type Offsets = FxHashMap<OpRef, usize>;

/// The verified module that a text describes. Errors are located in `file`, the text's name.
pub(crate) fn parse(file: &str, text: &str) -> Result<Module, Error> {
    let text = &text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    parse_module(&mut Scanner::new(text)).map_err(|SyntaxError { offset, message }| {
        let before = &text[..offset];
        let line = before.matches('\n').count();
        let column = before[before.rfind('\n').map_or(0, |end| end + 1)..].encode_utf16().count();
        Error::new(message, Some(Location::new(file, line as u32 + 1, column as u32 + 1)))
    })
}

fn parse_module(scanner: &mut Scanner<'_>) -> Parsed<Module> {
    parse_version(scanner)?;
    let history = parse_history(scanner)?;
    let main_offset = scanner.offset();
    scanner.expect_keyword("main")?;
    let mut module = Module::declaring(Declarations { history, ..Declarations::new(scanner.symbol()?) });
    scanner.end_line()?;

    let mut offsets = Offsets::default();
    let mut functions = FxHashSet::default();
    while !scanner.is_at_end() {
        let start = scanner.offset();
        if scanner.eat_keyword("source") {
            module.declarations_mut().sources.push(parse_source(scanner)?);
            continue;
        }
        let (symbol, is_new) = if scanner.eat_keyword("global") {
            let symbol = scanner.symbol()?;
            (symbol.clone(), module.declarations_mut().globals.insert(symbol, parse_prediction(scanner)?).is_none())
        } else if scanner.eat_keyword("function") {
            let function = FunctionOp::bare(&mut module, parse_header(scanner)?.into());
            module.adopt(function);
            offsets.insert(function.get_operation(), start);
            body::parse(scanner, &mut module, function, &mut offsets)?;
            (function.symbol(&module), functions.insert(function.symbol(&module)))
        } else {
            return scanner.expected("`function`, `global` or `source`");
        };
        if !is_new {
            return error_at(start, format!("`@{symbol}` is defined twice"));
        }
        scanner.end_line()?;
    }

    if let Err(fault) = find_fault(&module) {
        let culprit = fault.op.or(fault.function.map(|function| function.get_operation()));
        return error_at(culprit.map_or(main_offset, |op| offsets[&op]), fault.describe(&module));
    }
    module.functions().into_iter().for_each(|function| function.number_sites(&module));
    Ok(module)
}

/// Parses what follows `source` on its line.
fn parse_source(scanner: &mut Scanner<'_>) -> Parsed<SourceText> {
    let text = scanner.string()?;
    let mut excerpts = Vec::new();
    while scanner.eat(",") {
        let function = scanner.symbol()?;
        let start = scanner.offset();
        let range = scanner.count()?..scanner.count()?;
        if text.get(range.clone()).is_none() {
            return error_at(start, format!("the source has no characters from byte {} to {}", range.start, range.end));
        }
        excerpts.push(Excerpt { function, range });
    }
    scanner.end_line().map(|()| SourceText { text: text.into(), excerpts })
}

fn parse_version(scanner: &mut Scanner<'_>) -> Parsed<()> {
    if !scanner.eat_keyword("tsir") {
        return scanner.expected(&format!("the format's version, such as `tsir {FORMAT_VERSION}`"));
    }
    let start = scanner.offset();
    let version: u32 = scanner.count()?;
    if !(1..=FORMAT_VERSION).contains(&version) {
        let message = format!("format version {version} is not supported: the newest known is {FORMAT_VERSION}");
        return error_at(start, message);
    }
    scanner.end_line()
}

fn parse_history(scanner: &mut Scanner<'_>) -> Parsed<Vec<String>> {
    let mut passes = Vec::new();
    if scanner.eat_keyword("after") {
        while passes.is_empty() || scanner.eat(",") {
            passes.push(scanner.string()?);
        }
        scanner.end_line()?;
    }
    Ok(passes)
}

pub(super) fn parse_prediction(scanner: &mut Scanner<'_>) -> Parsed<Prediction> {
    if scanner.eat_keyword("as") { scanner.prediction() } else { Ok(Prediction::Any) }
}

/// Parses what follows `function` on its line.
fn parse_header(scanner: &mut Scanner<'_>) -> Parsed<Header> {
    let symbol = scanner.symbol()?;
    let mut signature = Signature::new(scanner.function_kind()?, scanner.text()?, 0);
    for (keyword, count) in [("length", &mut signature.length), ("captures", &mut signature.captures)] {
        if scanner.eat_keyword(keyword) {
            *count = scanner.count()?;
        }
    }
    signature.variadic = scanner.eat_keyword("variadic");
    signature.sloppy = scanner.eat_keyword("sloppy");
    let owner = if scanner.eat_keyword("of") { scanner.text()? } else { Default::default() };
    scanner.expect_keyword("in")?;
    let mut header = Header::new(symbol, signature, scanner.string()?.into());
    header.provenance.owner = owner;
    if scanner.eat_keyword("at") {
        header.provenance.start = parse_line_and_column(scanner)?;
    }
    scanner.expect("{")?;
    scanner.end_line()?;
    Ok(header)
}

pub(super) fn parse_line_and_column(scanner: &mut Scanner<'_>) -> Parsed<Position> {
    let line = scanner.count()?;
    scanner.expect(":")?;
    Ok(Position::new(line, scanner.count()?))
}
