//! Prints IR. It prints broken IR too, since that is when it is needed most.

use std::fmt::{self, Write};

use super::FORMAT_VERSION;
use super::names::Names;
use super::spelling::{Spelled, kind_name, type_name};
use crate::code::{Excerpt, Function, Inst, Position, Prediction, Program, Target, ValueId};
use crate::dialect::{Opcode, Type};

/// How IR is printed. By default it has no locations, so that moving code about leaves the text as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextOptions {
    pub(crate) locations: bool,
}

impl TextOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether each op is followed by the line and column that it comes from, and the program by the source of
    /// its functions.
    #[must_use]
    pub fn locations(mut self, locations: bool) -> Self {
        self.locations = locations;
        self
    }
}

/// The text of a whole program.
pub fn print_program(program: &Program, options: TextOptions) -> String {
    collect(|out| write_program(out, program, options))
}

/// The text of one function, as it is within its program's.
pub(crate) fn print_function(function: &Function, options: TextOptions) -> String {
    collect(|out| Printer::new(out, function, options).function())
}

/// One op, as it is within its function's text.
pub(crate) fn print_inst(function: &Function, inst: &Inst) -> String {
    collect(|out| Printer::new(out, function, TextOptions::new()).inst(inst))
}

fn collect(write: impl FnOnce(&mut String) -> fmt::Result) -> String {
    let mut text = String::new();
    write(&mut text).expect("writing to a string cannot fail");
    text
}

fn write_program(out: &mut String, program: &Program, options: TextOptions) -> fmt::Result {
    writeln!(out, "tsir {FORMAT_VERSION}")?;
    if !program.history.is_empty() {
        let passes: Vec<_> = program.history.iter().map(|pass| Spelled(pass.as_str()).to_string()).collect();
        writeln!(out, "after {}", passes.join(", "))?;
    }
    writeln!(out, "main {}", Spelled(&program.main))?;
    if !program.globals.is_empty() {
        writeln!(out)?;
    }
    for (symbol, prediction) in &program.globals {
        write!(out, "global {}", Spelled(symbol))?;
        write_prediction(out, prediction)?;
        writeln!(out)?;
    }
    for function in program.functions.values() {
        writeln!(out)?;
        Printer::new(out, function, options).function()?;
    }
    for source in program.sources.iter().filter(|_| options.locations) {
        write!(out, "\nsource {}", Spelled(&*source.text))?;
        for Excerpt { function, range } in &source.excerpts {
            write!(out, ", {} {} {}", Spelled(function), range.start, range.end)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_prediction(out: &mut String, prediction: &Prediction) -> fmt::Result {
    if *prediction == Prediction::Any { Ok(()) } else { write!(out, " as {}", Spelled(prediction)) }
}

struct Printer<'a> {
    out: &'a mut String,
    function: &'a Function,
    names: Names,
    options: TextOptions,
}

impl<'a> Printer<'a> {
    fn new(out: &'a mut String, function: &'a Function, options: TextOptions) -> Self {
        Self { out, function, names: Names::of(function), options }
    }

    fn function(&mut self) -> fmt::Result {
        self.header()?;
        for (number, block) in self.function.blocks.iter().enumerate() {
            write!(self.out, "^{number}")?;
            self.parenthesized(&block.parameters, |printer, parameter| {
                printer.definition(parameter, Some(Type::Value))?;
                printer.prediction(parameter)
            })?;
            writeln!(self.out, ":")?;
            for inst in &block.insts {
                self.out.push_str("  ");
                self.inst(inst)?;
                writeln!(self.out)?;
            }
        }
        writeln!(self.out, "}}")
    }

    fn header(&mut self) -> fmt::Result {
        let Function { symbol, signature, file, provenance, .. } = self.function;
        write!(self.out, "function {} {} {}", Spelled(symbol), kind_name(signature.kind), Spelled(&signature.name))?;
        for (keyword, count) in [("length", signature.length), ("captures", signature.captures)] {
            if count > 0 {
                write!(self.out, " {keyword} {count}")?;
            }
        }
        for (keyword, is_set) in [("variadic", signature.variadic), ("sloppy", signature.sloppy)] {
            if is_set {
                write!(self.out, " {keyword}")?;
            }
        }
        if self.options.locations && !provenance.owner.units().is_empty() {
            write!(self.out, " of {}", Spelled(&provenance.owner))?;
        }
        write!(self.out, " in {}", Spelled(&**file))?;
        self.position("at", provenance.start)?;
        writeln!(self.out, " {{")
    }

    /// Writes nothing if the position is unknown or unwanted.
    fn position(&mut self, keyword: &str, position: Position) -> fmt::Result {
        if !self.options.locations || !position.is_known() {
            return Ok(());
        }
        write!(self.out, " {keyword} {}:{}", position.line, position.column)?;
        let mut calls = self.function.provenance.calls_around(position);
        calls.try_for_each(|call| {
            write!(self.out, " in {} at {}:{}", Spelled(&call.callee), call.at.line, call.at.column)
        })
    }

    fn inst(&mut self, inst: &Inst) -> fmt::Result {
        let info = inst.opcode.info();
        let result = inst.result.filter(|&result| self.names.get(result).is_some());
        if let Some(result) = result {
            self.definition(result, info.result)?;
            self.out.push_str(" = ");
        }
        let is_custom = inst.opcode == Opcode::Custom;
        let attrs = if is_custom { &[] } else { &inst.attrs[..] };
        if is_custom {
            write!(self.out, "{}", inst.text(0))?
        } else {
            self.out.push_str(info.name)
        }
        for (index, attr) in attrs.iter().enumerate() {
            write!(self.out, "{}{}", if index == 0 { " " } else { ", " }, Spelled(attr))?;
        }
        for (index, &operand) in inst.operands.iter().enumerate() {
            self.out.push_str(if index == 0 && attrs.is_empty() { " " } else { ", " });
            self.value(operand)?;
        }
        if is_custom && !inst.text(1).is("[]") {
            write!(self.out, " {}", inst.text(1))?;
        }
        for (index, Target { block, arguments }) in inst.targets.iter().enumerate() {
            write!(self.out, "{}^{}", if index == 0 { " -> " } else { ", " }, block.0)?;
            self.parenthesized(arguments, Self::value)?;
        }
        if let Some(result) = result {
            self.prediction(result)?;
        }
        if inst.caught {
            self.out.push_str(" caught");
        }
        self.position("at", inst.position)?;
        let scope_end = self.function.provenance.scopes.get(&inst.position).filter(|_| inst.opcode == Opcode::Variable);
        scope_end.filter(|_| inst.position.is_known()).map_or(Ok(()), |&end| self.position("to", end))
    }

    /// Writes nothing for an empty list.
    fn parenthesized(&mut self, values: &[ValueId], write: impl Fn(&mut Self, ValueId) -> fmt::Result) -> fmt::Result {
        for (index, &value) in values.iter().enumerate() {
            self.out.push_str(if index == 0 { "(" } else { ", " });
            write(self, value)?;
        }
        if values.is_empty() { Ok(()) } else { self.out.write_char(')') }
    }

    /// Writes the value's name, and its type unless that goes without saying.
    fn definition(&mut self, value: ValueId, implied: Option<Type>) -> fmt::Result {
        self.value(value)?;
        match self.function.values.get(value.index()) {
            Some(data) if Some(data.ty) != implied => write!(self.out, ": {}", type_name(data.ty)),
            _ => Ok(()),
        }
    }

    fn prediction(&mut self, value: ValueId) -> fmt::Result {
        self.function.values.get(value.index()).map_or(Ok(()), |data| write_prediction(self.out, &data.prediction))
    }

    fn value(&mut self, value: ValueId) -> fmt::Result {
        match self.names.get(value) {
            Some(name) => write!(self.out, "{name}"),
            None => write!(self.out, "%<undefined {}>", value.0),
        }
    }
}
