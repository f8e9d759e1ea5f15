//! Parses the blocks of a function.
//!
//! A value or a block may be used before it is defined. So each op is made with no operands or edges, and gets them when
//! the function ends.

use pliron::attribute::AttributeDict;
use pliron::basic_block::BasicBlock;
use pliron::context::Ptr;
use pliron::irfmt::parsers::type_parser;
use pliron::operation::Operation;
use pliron::parsable::{Parsable, parse_from_str};
use pliron::region::Region;
use pliron::r#type::TypeHandle;
use rustc_hash::FxHashMap;

use super::parse::{Offsets, parse_line_and_column, parse_prediction};
use super::scanner::{Parsed, Scanner, error_at};
use crate::data::{InlinedCall, Name, Position, Provenance};
use crate::dialect::{Opcode, Type};
use crate::ir::prelude::*;
use crate::ir::{self, Attrs, Registration, edges, naming};
use crate::verify::Fault;

/// Regions are parsed, printed and dropped by recursion.
const DEEPEST_REGION: usize = 32;

/// A name, and where it is in the text.
type Mention<'t> = (&'t str, usize);

/// What an op refers to, by name.
struct References<'t> {
    op: OpRef,
    operands: Vec<Mention<'t>>,
    targets: Vec<(Mention<'t>, Vec<Mention<'t>>)>,
    is_caught: bool,
}

/// The values or the blocks of a function, by name.
struct Scope<'t, T> {
    sigil: char,
    defined: FxHashMap<&'t str, T>,
}

impl<'t, T: Copy> Scope<'t, T> {
    fn new(sigil: char) -> Self {
        Self { sigil, defined: FxHashMap::default() }
    }

    fn define(&mut self, (name, offset): Mention<'t>, meaning: T) -> Parsed<()> {
        match self.defined.insert(name, meaning) {
            Some(_) => error_at(offset, format!("`{}{name}` is defined twice", self.sigil)),
            None => Ok(()),
        }
    }

    fn find(&self, &(name, offset): &Mention<'t>) -> Parsed<T> {
        self.defined
            .get(name)
            .copied()
            .map_or_else(|| error_at(offset, format!("`{}{name}` is not defined", self.sigil)), Ok)
    }
}

struct BodyParser<'a, 't> {
    scanner: &'a mut Scanner<'t>,
    ir: &'a mut Module,
    function: FunctionOp,
    offsets: &'a mut Offsets,
    values: Scope<'t, Value>,
    blocks: Scope<'t, Block>,
    references: Vec<References<'t>>,
}

/// Parses all that follows a function's first line, up to its `}`.
pub(super) fn parse(
    scanner: &mut Scanner<'_>,
    ir: &mut Module,
    function: FunctionOp,
    offsets: &mut Offsets,
) -> Parsed<()> {
    let region = function.region(ir);
    let mut parser = BodyParser {
        scanner,
        ir,
        function,
        offsets,
        values: Scope::new('%'),
        blocks: Scope::new('^'),
        references: Vec::new(),
    };
    parser.block(region, 0)?;
    parser.region(region, 0)?;
    parser.connect()
}

fn one_line(error: &pliron::result::Error) -> String {
    error.err.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

impl<'t> BodyParser<'_, 't> {
    fn mention(&mut self, sigil: &str, what: &str) -> Parsed<Mention<'t>> {
        let offset = self.scanner.offset();
        Ok((self.scanner.name(sigil, what)?, offset))
    }

    /// Parses blocks up to a `}`.
    fn region(&mut self, region: Ptr<Region>, depth: usize) -> Parsed<()> {
        while !self.scanner.eat("}") {
            self.block(region, depth)?;
        }
        Ok(())
    }

    fn block(&mut self, region: Ptr<Region>, depth: usize) -> Parsed<()> {
        let label = self.mention("^", "a block")?;
        let block = BasicBlock::new(self.ir, None, Vec::new());
        block.insert_at_back(region, self.ir);
        self.blocks.define(label, block)?;
        label.0.parse().into_iter().for_each(|number| naming::set_label(self.ir, block, number));
        self.parenthesized(|parser| {
            let (name, ty) = parser.definition()?;
            let index = BasicBlock::push_argument(block, parser.ir, ty.unwrap_or(parser.ir.type_handle(Type::Value)));
            let parameter = block.deref(parser.ir).get_argument(index);
            parameter.set_prediction(parser.ir, parse_prediction(parser.scanner)?);
            parser.define(name, parameter)
        })?;
        self.scanner.expect(":")?;
        self.scanner.end_line()?;
        while !self.scanner.sees("^") && !self.scanner.sees("}") {
            self.op(block, depth)?;
        }
        Ok(())
    }

    /// Parses a list in parentheses, if there is one.
    fn parenthesized<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.scanner.eat("(") {
            while !self.scanner.eat(")") {
                if !items.is_empty() && !self.scanner.eat(",") {
                    return self.scanner.expected("`,` or `)`");
                }
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    /// Parses a value's name, and its type if that is given.
    fn definition(&mut self) -> Parsed<(Mention<'t>, Option<TypeHandle>)> {
        let name = self.mention("%", "a value")?;
        let ty = match self.scanner.eat(":") {
            false => None,
            true if self.scanner.sees("<") => {
                let start = self.scanner.offset();
                let text = self.scanner.bracketed()?;
                let parsed = parse_from_str(type_parser(), self.ir, &text[1..text.len() - 1]);
                Some(parsed.or_else(|error| error_at(start, format!("this type is malformed: {}", one_line(&error))))?)
            }
            true => Some(self.ir.type_handle(self.scanner.ty()?)),
        };
        Ok((name, ty))
    }

    fn define(&mut self, name: Mention<'t>, value: Value) -> Parsed<()> {
        naming::set_name(self.ir, value, Name::parse(name.0));
        self.values.define(name, value)
    }

    fn op(&mut self, block: Block, depth: usize) -> Parsed<()> {
        let line_start = self.scanner.offset();
        let mut results = Vec::new();
        while if results.is_empty() { self.scanner.sees("%") } else { self.scanner.eat(",") } {
            results.push(self.definition()?);
        }
        if !results.is_empty() {
            self.scanner.expect("=")?;
        }
        let start = self.scanner.offset();
        let name = self.scanner.word("an op")?;
        let (op, operands) = match Opcode::named(name) {
            Some(opcode) if results.len() <= usize::from(opcode.info().result.is_some()) => self.table_op(opcode)?,
            Some(_) => {
                return error_at(
                    start,
                    format!("`{name}` has {}", if results.len() > 1 { "fewer results" } else { "no result" }),
                );
            }
            None if ["ts.", "machine.", "low."].iter().any(|ours| name.starts_with(ours)) => {
                return error_at(start, format!("there is no op `{name}`"));
            }
            None => self.foreign_op((name, line_start), results.len())?,
        };
        op.insert_at_back(block, self.ir);
        self.offsets.insert(op, line_start);
        for ((name, ty), result) in results.into_iter().zip(op.results(self.ir)) {
            ty.into_iter().for_each(|ty| result.set_type(self.ir, ty));
            self.define(name, result)?;
        }
        while op.is(self.ir, Opcode::Foreign) && self.scanner.eat("{") {
            if depth == DEEPEST_REGION {
                return error_at(line_start, "these regions are nested too deeply");
            }
            self.scanner.end_line()?;
            let region = Operation::add_region(op, self.ir);
            self.region(region, depth + 1)?;
        }
        self.ending(op, operands)
    }

    fn table_op(&mut self, opcode: Opcode) -> Parsed<(OpRef, Vec<Mention<'t>>)> {
        let info = opcode.info();
        let mut attrs = Attrs::new();
        let mut operands = Vec::new();
        let mut has_more = !info.attrs.is_empty() || self.scanner.sees_attr_or_value();
        while has_more {
            let required = info.attrs.get(attrs.len()).copied();
            match required.or(info.more_attrs.filter(|_| operands.is_empty() && !self.scanner.sees("%"))) {
                Some((_, kind)) => attrs.push(self.scanner.attr(kind)?),
                None => operands.push(self.mention("%", "a value")?),
            }
            has_more = self.scanner.eat(",");
        }
        Ok((ir::create(self.ir, opcode, attrs, Vec::new()), operands))
    }

    fn foreign_op(&mut self, (name, offset): Mention<'t>, results: usize) -> Parsed<(OpRef, Vec<Mention<'t>>)> {
        let mut operands = Vec::new();
        while if operands.is_empty() { self.scanner.sees("%") } else { self.scanner.eat(",") } {
            operands.push(self.mention("%", "a value")?);
        }
        let attributes = if self.scanner.sees("[") { self.scanner.bracketed()? } else { "[]" };
        let Some(kind) = Registration::find(name) else {
            return error_at(
                offset,
                format!("`{name}`: no linked crate has registered this op with `tsir::register_op!`"),
            );
        };
        let attributes = parse_from_str(AttributeDict::parser(()), self.ir, attributes).or_else(|error| {
            error_at(offset, format!("`{name}`: its attributes are malformed: {}", one_line(&error)))
        })?;
        let types = vec![self.ir.type_handle(Type::Value); results];
        let op = Operation::new(self.ir, kind, types, Vec::new(), Vec::new(), 0);
        op.deref_mut(self.ir).attributes = attributes;
        Ok((op, operands))
    }

    /// Parses all that follows an op's operands and regions.
    fn ending(&mut self, op: OpRef, operands: Vec<Mention<'t>>) -> Parsed<()> {
        let mut targets = Vec::new();
        if self.scanner.eat("->") {
            while targets.is_empty() || self.scanner.eat(",") {
                targets.push((
                    self.mention("^", "a block")?,
                    self.parenthesized(|parser| parser.mention("%", "a value"))?,
                ));
            }
        }
        if let Some(result) = op.try_result(self.ir) {
            result.set_prediction(self.ir, parse_prediction(self.scanner)?);
        }
        let is_caught = self.scanner.eat_keyword("caught");
        let position = match self.scanner.eat_keyword("at") {
            true => {
                self.function.update_header(self.ir, |header| parse_position(self.scanner, &mut header.provenance))?
            }
            false => Position::default(),
        };
        self.function.locate(self.ir, op, position.into());
        self.references.push(References { op, operands, targets, is_caught });
        self.scanner.end_line()
    }

    /// Gives each op its operands and edges.
    fn connect(self) -> Parsed<()> {
        let ir = &*self.ir;
        let values =
            |names: &[Mention<'t>]| names.iter().map(|name| self.values.find(name)).collect::<Parsed<Vec<_>>>();
        for References { op, operands, targets, .. } in &self.references {
            let operands = values(operands)?;
            let targets = targets.iter().map(|(block, arguments)| {
                Ok(Target { block: self.blocks.find(block)?, arguments: values(arguments)? })
            });
            let targets = targets.collect::<Parsed<Vec<_>>>()?;
            // With edges, an operand too many or too few would pass for an argument.
            let taken = op.opcode(ir).info().operands.len();
            if !targets.is_empty() && operands.len() != taken {
                return error_at(
                    self.offsets[op],
                    format!("`{}` with targets takes {taken} operands", OpExt::name(*op, ir)),
                );
            }
            operands.into_iter().for_each(|operand| _ = Operation::push_operand(*op, ir, operand));
            if !targets.is_empty() {
                edges::set_targets(ir, *op, targets);
            }
        }
        for &References { op, is_caught, .. } in &self.references {
            let (culprit, problem) = match (is_caught, op.throw_test(ir)) {
                (true, _) if !op.can_be_caught(ir) => (op, "this op cannot be `caught`"),
                (true, None) => (op, "a `caught` op must be followed by `ts.if_threw`"),
                (false, Some(test)) => (test, "it must test the result of a `caught` op just before"),
                _ => continue,
            };
            let mut fault = Fault::at(culprit, problem);
            fault.function = Some(self.function);
            return error_at(self.offsets[&culprit], fault.describe(ir));
        }
        Ok(())
    }
}

/// Parses what follows an op's `at`: a place, then the inlined calls that it is in, or the end of a variable's scope.
fn parse_position(scanner: &mut Scanner<'_>, provenance: &mut Provenance) -> Parsed<Position> {
    let position = parse_line_and_column(scanner)?;
    let mut calls = Vec::new();
    while scanner.eat_keyword("in") {
        let callee = scanner.symbol()?;
        scanner.expect_keyword("at")?;
        calls.push((callee, parse_line_and_column(scanner)?));
    }
    if calls.is_empty() && scanner.eat_keyword("to") {
        provenance.scopes.insert(position, parse_line_and_column(scanner)?);
    }
    let within = |inlined, (callee, at)| {
        let call = InlinedCall { callee, at: Position { inlined, ..at } };
        let known = provenance.inlined_calls().iter().rposition(|known| *known == call);
        known.map_or_else(|| provenance.inline(call), |index| index as u32 + 1)
    };
    Ok(Position { inlined: calls.into_iter().rev().fold(0, within), ..position })
}
