//! Parses and verifies the text form. It does not recurse, so no input can overflow the stack.

use rustc_hash::FxHashMap;

use super::FORMAT_VERSION;
use super::scanner::{Parsed, Scanner, SyntaxError, error_at};
use crate::code::{
    Block, BlockId, Function, InlinedCall, Inst, Position, Prediction, Program, Provenance, Signature, Symbol, Target,
};
use crate::code::{Excerpt, SourceText, ValueData, ValueId};
use crate::dialect::{Opcode, Type};
use crate::error::{Error, Location};
use crate::verify::{Fault, find_fault};

/// Verifies the program that a text describes, and hands it to `finish`. Errors are located in `file`, the text's name.
pub(crate) fn parse<T>(file: &str, text: &str, finish: impl FnOnce(&Program) -> Result<T, Fault>) -> Result<T, Error> {
    let text = &text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    parse_verified(text, finish).map_err(|SyntaxError { offset, message }| {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let (line, column) = (before.matches('\n').count(), before[line_start..].encode_utf16().count());
        Error::new(message, Some(Location::new(file, line as u32 + 1, column as u32 + 1)))
    })
}

/// Where things are in the text, so that the verifier's complaints can point there.
#[derive(Default)]
struct Offsets {
    main: usize,
    functions: FxHashMap<Symbol, FunctionOffsets>,
}

#[derive(Default)]
struct FunctionOffsets {
    header: usize,
    insts: Vec<Vec<usize>>,
}

impl Offsets {
    fn of(&self, fault: &Fault) -> usize {
        let Some(function) = fault.function.as_ref().map(|symbol| &self.functions[symbol]) else { return self.main };
        fault.inst.map_or(function.header, |(block, index)| function.insts[block.index()][index])
    }
}

fn parse_verified<T>(text: &str, finish: impl FnOnce(&Program) -> Result<T, Fault>) -> Parsed<T> {
    let mut offsets = Offsets::default();
    let program = parse_program(&mut Scanner::new(text), &mut offsets)?;
    find_fault(&program)
        .and_then(|()| finish(&program))
        .or_else(|fault| error_at(offsets.of(&fault), fault.describe(&program)))
}

fn parse_program(scanner: &mut Scanner<'_>, offsets: &mut Offsets) -> Parsed<Program> {
    parse_version(scanner)?;
    let history = parse_history(scanner)?;
    offsets.main = scanner.offset();
    scanner.expect_keyword("main")?;
    let mut program = Program { history, ..Program::new(scanner.symbol()?) };
    scanner.end_line()?;
    while !scanner.is_at_end() {
        let start = scanner.offset();
        if scanner.eat_keyword("source") {
            program.sources.push(parse_source(scanner)?);
            continue;
        }
        let (symbol, is_new) = if scanner.eat_keyword("global") {
            let symbol = scanner.symbol()?;
            (symbol.clone(), program.globals.insert(symbol, parse_prediction(scanner)?).is_none())
        } else if scanner.eat_keyword("function") {
            let (function, insts) = BodyParser::new(parse_header(scanner)?).parse(scanner)?;
            let symbol = function.symbol.clone();
            program.add(function);
            (symbol.clone(), offsets.functions.insert(symbol, FunctionOffsets { header: start, insts }).is_none())
        } else {
            return scanner.expected("`function`, `global` or `source`");
        };
        if !is_new {
            return error_at(start, format!("`@{symbol}` is defined twice"));
        }
        scanner.end_line()?;
    }
    Ok(program)
}

/// Parses what follows `source` on its line.
fn parse_source(scanner: &mut Scanner<'_>) -> Parsed<SourceText> {
    let (text, mut excerpts) = (scanner.string()?, Vec::new());
    while scanner.eat(",") {
        let (function, start) = (scanner.symbol()?, scanner.offset());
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

fn parse_prediction(scanner: &mut Scanner<'_>) -> Parsed<Prediction> {
    if scanner.eat_keyword("as") { scanner.prediction() } else { Ok(Prediction::Any) }
}

/// Parses what follows `function` on its line, and gives a function with no blocks.
fn parse_header(scanner: &mut Scanner<'_>) -> Parsed<Function> {
    let symbol = scanner.symbol()?;
    let mut signature = Signature::new(scanner.function_kind()?, scanner.text()?, 0);
    for (keyword, count) in [("length", &mut signature.length), ("captures", &mut signature.captures)] {
        if scanner.eat_keyword(keyword) {
            *count = scanner.count()?;
        }
    }
    signature.variadic = scanner.eat_keyword("variadic");
    signature.sloppy = scanner.eat_keyword("sloppy");
    let mut provenance = Provenance::default();
    if scanner.eat_keyword("of") {
        provenance.owner = scanner.text()?;
    }
    scanner.expect_keyword("in")?;
    let file = scanner.string()?.into();
    if scanner.eat_keyword("at") {
        provenance.start = parse_line_and_column(scanner)?;
    }
    scanner.expect("{")?;
    scanner.end_line()?;
    Ok(Function { symbol, signature, file, provenance, blocks: Vec::new(), values: Vec::new() })
}

fn parse_line_and_column(scanner: &mut Scanner<'_>) -> Parsed<Position> {
    let line = scanner.count()?;
    scanner.expect(":")?;
    Ok(Position::new(line, scanner.count()?))
}

/// Parses what follows an op's `at`: a place, then the inlined calls that it is in, or the end of a variable's scope.
fn parse_position(scanner: &mut Scanner<'_>, provenance: &mut Provenance) -> Parsed<Position> {
    let (position, mut calls) = (parse_line_and_column(scanner)?, Vec::new());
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

/// The names of values or of blocks, which may be used before they are defined.
struct Scope<'t, Id> {
    sigil: char,
    /// Each name's id, and the offset of its first use for as long as it has no definition.
    names: FxHashMap<&'t str, (Id, Option<usize>)>,
}

impl<'t, Id: Copy> Scope<'t, Id> {
    fn new(sigil: char) -> Self {
        Self { sigil, names: FxHashMap::default() }
    }

    fn mention(&mut self, name: &'t str, offset: usize, new_id: impl FnOnce() -> Id) -> Id {
        self.names.entry(name).or_insert_with(|| (new_id(), Some(offset))).0
    }

    fn define(&mut self, name: &'t str, offset: usize, new_id: impl FnOnce() -> Id) -> Parsed<Id> {
        let (id, first_use) = self.names.entry(name).or_insert_with(|| (new_id(), Some(offset)));
        match first_use.take() {
            Some(_) => Ok(*id),
            None => error_at(offset, format!("`{}{name}` is defined twice", self.sigil)),
        }
    }

    fn check_all_defined(&self) -> Parsed<()> {
        match self.names.iter().filter_map(|(name, (_, first_use))| Some(((*first_use)?, name))).min() {
            Some((offset, name)) => error_at(offset, format!("`{}{name}` is not defined", self.sigil)),
            None => Ok(()),
        }
    }
}

struct BodyParser<'t> {
    function: Function,
    values: Scope<'t, ValueId>,
    /// Until the body ends, a target's block is an index into `places`.
    labels: Scope<'t, BlockId>,
    places: Vec<BlockId>,
}

impl<'t> BodyParser<'t> {
    fn new(function: Function) -> Self {
        Self { function, values: Scope::new('%'), labels: Scope::new('^'), places: Vec::new() }
    }

    /// Gives the function, and the offset of each op of each block.
    fn parse(mut self, scanner: &mut Scanner<'t>) -> Parsed<(Function, Vec<Vec<usize>>)> {
        let mut offsets = Vec::new();
        while offsets.is_empty() || !scanner.eat("}") {
            let mut block = Block { parameters: self.block_header(scanner)?, insts: Vec::new() };
            let mut starts = Vec::new();
            while !scanner.sees("^") && !scanner.sees("}") {
                starts.push(scanner.offset());
                block.insts.push(self.inst(scanner)?);
            }
            self.function.blocks.push(block);
            offsets.push(starts);
        }
        self.values.check_all_defined()?;
        self.labels.check_all_defined()?;
        for target in self.function.insts_mut().flat_map(|inst| &mut inst.targets) {
            target.block = self.places[target.block.index()];
        }
        Ok((self.function, offsets))
    }

    fn block_header(&mut self, scanner: &mut Scanner<'t>) -> Parsed<Vec<ValueId>> {
        let start = scanner.offset();
        let label = self.labels.define(scanner.name("^", "a block")?, start, || new_label(&mut self.places))?;
        self.places[label.index()] = BlockId(self.function.blocks.len() as u32);
        let parameter = |scanner: &mut Scanner<'t>| {
            let (value, ty) = self.definition(scanner)?;
            self.function[value] = ValueData { ty: ty.unwrap_or(Type::Value), prediction: parse_prediction(scanner)? };
            Ok(value)
        };
        let parameters = if scanner.eat("(") { scanner.list(")", parameter)? } else { Vec::new() };
        scanner.expect(":")?;
        scanner.end_line()?;
        Ok(parameters)
    }

    fn definition(&mut self, scanner: &mut Scanner<'t>) -> Parsed<(ValueId, Option<Type>)> {
        let start = scanner.offset();
        let value = self.values.define(scanner.name("%", "a value")?, start, || new_value(&mut self.function))?;
        Ok((value, if scanner.eat(":") { Some(scanner.ty()?) } else { None }))
    }

    fn inst(&mut self, scanner: &mut Scanner<'t>) -> Parsed<Inst> {
        let named = if scanner.sees("%") { Some(self.definition(scanner)?) } else { None };
        if named.is_some() {
            scanner.expect("=")?;
        }
        let start = scanner.offset();
        let name = scanner.word("an op")?;
        let mut inst = match Opcode::named(name).filter(|&opcode| opcode != Opcode::Custom) {
            Some(opcode) => self.table_op(scanner, opcode)?,
            None if name.starts_with("ts.") || name.starts_with("low.") => {
                return error_at(start, format!("there is no op `{name}`"));
            }
            None => self.custom_op(scanner, name)?,
        };
        let implied = inst.opcode.info().result.filter(|_| inst.opcode != Opcode::Custom || named.is_some());
        if scanner.eat("->") {
            while inst.targets.is_empty() || scanner.eat(",") {
                inst.targets.push(self.target(scanner)?);
            }
        }
        if let Some(ty) = named.and_then(|(_, ty)| ty).or(implied) {
            let result = named.map_or_else(|| new_value(&mut self.function), |(value, _)| value);
            self.function[result] = ValueData { ty, prediction: parse_prediction(scanner)? };
            inst.result = Some(result);
        } else if named.is_some() {
            return error_at(start, format!("`{name}` has no result"));
        }
        inst.caught = scanner.eat_keyword("caught");
        if scanner.eat_keyword("at") {
            inst.position = parse_position(scanner, &mut self.function.provenance)?;
        }
        scanner.end_line()?;
        Ok(inst)
    }

    fn custom_op(&mut self, scanner: &mut Scanner<'t>, name: &str) -> Parsed<Inst> {
        let mut operands = Vec::new();
        while if operands.is_empty() { scanner.sees("%") } else { scanner.eat(",") } {
            operands.push(self.value(scanner)?);
        }
        let attributes = if scanner.sees("[") { scanner.bracketed()? } else { "[]" };
        Ok(Inst::new(Opcode::Custom, [name.into(), attributes.into()], &operands))
    }

    fn table_op(&mut self, scanner: &mut Scanner<'t>, opcode: Opcode) -> Parsed<Inst> {
        let (mut inst, info) = (Inst::new(opcode, [], &[]), opcode.info());
        let mut has_more = !info.attrs.is_empty() || scanner.sees_attr_or_value();
        while has_more {
            let required = info.attrs.get(inst.attrs.len()).copied();
            match required.or(info.more_attrs.filter(|_| inst.operands.is_empty() && !scanner.sees("%"))) {
                Some((_, kind)) => inst.attrs.push(scanner.attr(kind)?),
                None => inst.operands.push(self.value(scanner)?),
            }
            has_more = scanner.eat(",");
        }
        Ok(inst)
    }

    fn value(&mut self, scanner: &mut Scanner<'t>) -> Parsed<ValueId> {
        let start = scanner.offset();
        Ok(self.values.mention(scanner.name("%", "a value")?, start, || new_value(&mut self.function)))
    }

    fn target(&mut self, scanner: &mut Scanner<'t>) -> Parsed<Target> {
        let start = scanner.offset();
        let block = self.labels.mention(scanner.name("^", "a block")?, start, || new_label(&mut self.places));
        let arguments = if scanner.eat("(") { scanner.list(")", |scanner| self.value(scanner))? } else { Vec::new() };
        Ok(Target { block, arguments })
    }
}

/// A value whose definition will say what it is.
fn new_value(function: &mut Function) -> ValueId {
    function.add_value(Type::Value, Prediction::Any)
}

fn new_label(places: &mut Vec<BlockId>) -> BlockId {
    places.push(BlockId::ENTRY);
    BlockId(places.len() as u32 - 1)
}
