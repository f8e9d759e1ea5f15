//! Prints IR. It prints broken IR too, since that is when it is needed most.

use std::fmt::{self, Write};

use pliron::printable::Printable;
use pliron::r#type::Typed;

use super::FORMAT_VERSION;
use super::spelling::{Spelled, kind_name, type_name};
use crate::analysis::Cfg;
use crate::data::{Excerpt, Header, Position, Prediction};
use crate::dialect::{Opcode, Type};
use crate::ir::naming::Names;
use crate::ir::prelude::*;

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
pub(crate) fn print_module(ir: &Module, options: TextOptions) -> String {
    collect(|out| write_module(out, ir, options))
}

/// The text of one function, as it is within its program's.
pub(crate) fn print_function(ir: &Module, function: FunctionOp, options: TextOptions) -> String {
    collect(|out| write_function(out, ir, function, options))
}

/// One op and its block, for an error.
pub(crate) fn print_op(ir: &Module, function: FunctionOp, op: OpRef) -> String {
    collect(|out| {
        let mut printer = Printer::new(out, ir, function, &function.blocks(ir), TextOptions::new());
        printer.out.push_str("block ");
        printer.label(op.block(ir))?;
        printer.out.push_str(", `");
        printer.head(op)?;
        printer.tail(op)?;
        printer.out.write_char('`')
    })
}

fn collect(write: impl FnOnce(&mut String) -> fmt::Result) -> String {
    let mut text = String::new();
    write(&mut text).expect("writing to a string cannot fail");
    text
}

fn write_module(out: &mut String, ir: &Module, options: TextOptions) -> fmt::Result {
    let declarations = ir.declarations();
    writeln!(out, "tsir {FORMAT_VERSION}")?;
    if !declarations.history.is_empty() {
        let passes: Vec<_> = declarations.history.iter().map(|pass| Spelled(pass.as_str()).to_string()).collect();
        writeln!(out, "after {}", passes.join(", "))?;
    }
    writeln!(out, "main {}", Spelled(&declarations.main))?;
    if !declarations.globals.is_empty() {
        writeln!(out)?;
    }
    for (symbol, prediction) in &declarations.globals {
        write!(out, "global {}", Spelled(symbol))?;
        write_prediction(out, prediction)?;
        writeln!(out)?;
    }
    for function in ir.functions() {
        writeln!(out)?;
        write_function(out, ir, function, options)?;
    }
    for source in declarations.sources.iter().filter(|_| options.locations) {
        write!(out, "\nsource {}", Spelled(&*source.text))?;
        for Excerpt { function, range } in &source.excerpts {
            write!(out, ", {} {} {}", Spelled(function), range.start, range.end)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A function that is well formed is printed in reverse postorder, without the blocks that nothing reaches.
fn write_function(out: &mut String, ir: &Module, function: FunctionOp, options: TextOptions) -> fmt::Result {
    let is_well_formed = crate::verify::check_function(ir, function).is_ok();
    let blocks = if is_well_formed { Cfg::new(ir, function).blocks().to_vec() } else { function.blocks(ir) };
    let mut printer = Printer::new(out, ir, function, &blocks, options);
    printer.header()?;
    printer.blocks(&blocks, 0)?;
    writeln!(out, "}}")
}

fn write_prediction(out: &mut String, prediction: &Prediction) -> fmt::Result {
    if *prediction == Prediction::Any { Ok(()) } else { write!(out, " as {}", Spelled(prediction)) }
}

struct Printer<'a> {
    out: &'a mut String,
    ir: &'a Module,
    header: std::sync::Arc<Header>,
    names: Names,
    options: TextOptions,
}

impl<'a> Printer<'a> {
    fn new(out: &'a mut String, ir: &'a Module, function: FunctionOp, blocks: &[Block], options: TextOptions) -> Self {
        Self { out, ir, header: function.header(ir), names: Names::new(ir, blocks), options }
    }

    fn header(&mut self) -> fmt::Result {
        let Header { symbol, signature, file, provenance, .. } = &*self.header;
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

    fn blocks(&mut self, blocks: &[Block], indent: usize) -> fmt::Result {
        for &block in blocks {
            write!(self.out, "{:indent$}", "")?;
            self.label(block)?;
            self.parenthesized(&block.parameters(self.ir), |printer, parameter| {
                printer.definition(parameter, Some(Type::Value))?;
                write_prediction(printer.out, &parameter.prediction(printer.ir))
            })?;
            writeln!(self.out, ":")?;
            block.ops(self.ir).into_iter().try_for_each(|op| self.op(op, indent + 2))?;
        }
        Ok(())
    }

    fn op(&mut self, op: OpRef, indent: usize) -> fmt::Result {
        write!(self.out, "{:indent$}", "")?;
        self.head(op)?;
        for region in Vec::from_iter(op.deref(self.ir).regions()) {
            writeln!(self.out, " {{")?;
            self.blocks(&Vec::from_iter(region.iter(self.ir)), indent)?;
            write!(self.out, "{:indent$}}}", "")?;
        }
        self.tail(op)?;
        writeln!(self.out)
    }

    /// What comes before an op's regions.
    fn head(&mut self, op: OpRef) -> fmt::Result {
        let ir = self.ir;
        let opcode = op.opcode(ir);
        let implied = if opcode == Opcode::Foreign { Some(Type::Value) } else { opcode.info().result };
        let results = self.shown_results(op);
        for (index, &result) in results.iter().enumerate() {
            self.definition(result, implied)?;
            self.out.push_str(if index + 1 == results.len() { " = " } else { ", " });
        }
        match opcode {
            Opcode::Foreign => self.out.push_str(&OpExt::name(op, ir)),
            _ => self.out.push_str(opcode.info().name),
        }
        let mut separator = " ";
        for attr in &op.attrs(ir) {
            write!(self.out, "{}{}", std::mem::replace(&mut separator, ", "), Spelled(attr))?;
        }
        for operand in op.operands(ir) {
            self.out.push_str(std::mem::replace(&mut separator, ", "));
            self.value(operand)?;
        }
        if let Some(attributes) = (opcode == Opcode::Foreign).then(|| op.foreign_attrs(ir)).filter(|it| it != "[]") {
            write!(self.out, " {attributes}")?;
        }
        for (index, Target { block, arguments }) in op.targets(ir).iter().enumerate() {
            self.out.push_str(if index == 0 { " -> " } else { ", " });
            self.label(*block)?;
            self.parenthesized(arguments, Self::value)?;
        }
        Ok(())
    }

    /// What comes after them.
    fn tail(&mut self, op: OpRef) -> fmt::Result {
        if let Some(first) = self.shown_results(op).first() {
            write_prediction(self.out, &first.prediction(self.ir))?;
        }
        if op.is_caught(self.ir) {
            self.out.push_str(" caught");
        }
        let position = op.position(self.ir);
        self.position("at", position)?;
        let scope_end = self.header.provenance.scopes.get(&position).copied();
        let is_scoped = op.is(self.ir, Opcode::Variable) && position.is_known();
        scope_end.filter(|_| is_scoped).map_or(Ok(()), |end| self.position("to", end))
    }

    fn shown_results(&self, op: OpRef) -> Vec<Value> {
        op.results(self.ir).into_iter().filter(|result| self.names.values.contains_key(result)).collect()
    }

    /// Writes nothing if the position is unknown or unwanted.
    fn position(&mut self, keyword: &str, position: Position) -> fmt::Result {
        if !self.options.locations || !position.is_known() {
            return Ok(());
        }
        write!(self.out, " {keyword} {}:{}", position.line, position.column)?;
        let mut calls = self.header.provenance.calls_around(position);
        calls.try_for_each(|call| {
            write!(self.out, " in {} at {}:{}", Spelled(&call.callee), call.at.line, call.at.column)
        })
    }

    /// Writes nothing for an empty list.
    fn parenthesized(&mut self, values: &[Value], write: impl Fn(&mut Self, Value) -> fmt::Result) -> fmt::Result {
        for (index, &value) in values.iter().enumerate() {
            self.out.push_str(if index == 0 { "(" } else { ", " });
            write(self, value)?;
        }
        if values.is_empty() { Ok(()) } else { self.out.write_char(')') }
    }

    /// Writes the value's name, and its type unless that goes without saying.
    fn definition(&mut self, value: Value, implied: Option<Type>) -> fmt::Result {
        self.value(value)?;
        match value.ty(self.ir) {
            None => write!(self.out, ": <{}>", value.get_type(self.ir).disp(self.ir).to_string().trim_end()),
            Some(ty) if Some(ty) != implied => write!(self.out, ": {}", type_name(ty)),
            Some(_) => Ok(()),
        }
    }

    fn value(&mut self, value: Value) -> fmt::Result {
        match self.names.values.get(&value) {
            Some(name) => write!(self.out, "{name}"),
            None => self.out.write_str("%<undefined>"),
        }
    }

    fn label(&mut self, block: Block) -> fmt::Result {
        match self.names.labels.get(&block) {
            Some(label) => write!(self.out, "^{label}"),
            None => self.out.write_str("^<undefined>"),
        }
    }
}
