//! From pliron ops to dense data. A pass may have done anything to them, so what cannot be read is noted or is left
//! for the verifier to find.

use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::location::Location;
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;
use rustc_hash::FxHashMap;

use super::attributes::{
    FunctionDetails, OpDetails, Predictions, ProgramDetails, details, other_attributes, type_handles,
};
use super::custom::Placed;
use super::function::FunctionOp;
use super::ops::opcode_of;
use crate::code::{Block, BlockId, Function, Inst, Position, Prediction, Program, Target, ValueId};
use crate::dialect::{Opcode, Type};
use crate::verify::Fault;

/// What is found besides the code.
#[derive(Default)]
pub(super) struct Notes {
    pub faults: Vec<Fault>,
    pub custom: Vec<Placed>,
}

pub(super) fn program(module: &super::Module, notes: &mut Notes) -> Program {
    let ProgramDetails { main, globals, history, sources } = module.details();
    let mut program =
        Program { globals: globals.into_iter().collect(), history, sources: sources.to_vec(), ..Program::new(main) };
    for op in module.children() {
        match Operation::get_op(op, module).map(|holder| function(module, holder, notes)) {
            Some(read) if !program.functions.contains_key(&read.symbol) => program.add(read),
            Some(read) => notes.faults.push(Fault::new(format!("@{} is defined twice", read.symbol))),
            None => {
                notes.faults.push(Fault::new(format!("`{}` is outside any function", Operation::get_opid(op, module))))
            }
        }
    }
    program
}

pub(super) fn function(context: &Context, holder: FunctionOp, notes: &mut Notes) -> Function {
    let (FunctionDetails { symbol, signature, file, provenance }, blocks) =
        (holder.details(context), holder.blocks(context));
    let mut reader = Reader {
        context,
        notes,
        function: Function { symbol, signature, file, provenance, blocks: Vec::new(), values: Vec::new() },
        blocks: blocks.iter().copied().zip((0..).map(BlockId)).collect(),
        values: FxHashMap::default(),
        handles: type_handles(context),
    };
    for block in blocks {
        let (block, number) = (block.deref(context), reader.blocks[&block]);
        let predictions = details::<Predictions>(&block.attributes).into_iter().flat_map(|it| it.0.clone());
        let parameters = block.arguments().zip(predictions.chain(std::iter::repeat(Prediction::Any)));
        let parameters = parameters.map(|(value, prediction)| reader.define(value, prediction)).collect();
        let insts = block.iter(context).enumerate().map(|(index, op)| reader.inst(op, (number, index))).collect();
        reader.function.blocks.push(Block { parameters, insts });
    }
    reader.function
}

struct Reader<'a> {
    context: &'a Context,
    notes: &'a mut Notes,
    function: Function,
    blocks: FxHashMap<super::Block, BlockId>,
    values: FxHashMap<Value, ValueId>,
    handles: Vec<TypeHandle>,
}

impl Reader<'_> {
    fn value(&mut self, value: Value) -> ValueId {
        *self.values.entry(value).or_insert_with(|| {
            // No op that a pass can make takes a pointer, so the verifier refuses a type that is not ours.
            let position = self.handles.iter().position(|&handle| handle == value.get_type(self.context));
            self.function.add_value(position.map_or(Type::Pointer, |position| Type::ALL[position]), Prediction::Any)
        })
    }

    fn define(&mut self, value: Value, prediction: Prediction) -> ValueId {
        let value = self.value(value);
        self.function[value].prediction = prediction;
        value
    }

    fn inst(&mut self, pointer: Ptr<Operation>, place: (BlockId, usize)) -> Inst {
        let (context, op) = (self.context, pointer.deref(self.context));
        let OpDetails { mut attrs, caught, prediction, inlined } = details(&op.attributes).cloned().unwrap_or_default();
        let opcode = opcode_of(context, pointer).unwrap_or_else(|| {
            let texts = [Operation::get_opid(pointer, context).to_string(), other_attributes(context, &op.attributes)];
            attrs = texts.iter().map(|text| text.as_str().into()).collect();
            self.notes.custom.push(Placed { op: pointer, function: self.function.symbol.clone(), inst: place });
            Opcode::Custom
        });
        if op.get_num_results() > 1 || op.num_regions() > 0 {
            self.notes.faults.push(Fault::at(
                &self.function.symbol,
                place,
                "an op can have no region and at most one result",
            ));
        }
        let mut operands: Vec<_> = op.operands().map(|operand| self.value(operand)).collect();
        let counts: Vec<_> = op.successors().map(|block| block.deref(context).get_num_arguments()).collect();
        let own = if counts.is_empty() { operands.len() } else { opcode.info().operands.len().min(operands.len()) };
        let mut passed = operands.split_off(own).into_iter();
        let target = |(position, block)| Target {
            block: self.blocks.get(&block).copied().unwrap_or(BlockId(self.blocks.len() as u32)),
            arguments: passed
                .by_ref()
                .take(if position + 1 == counts.len() { usize::MAX } else { counts[position] })
                .collect(),
        };
        let targets = op.successors().enumerate().map(target).collect();
        let result = op.results().next().map(|result| self.define(result, prediction));
        let position = Position { inlined, ..position(op.loc()) };
        Inst { result, targets, caught, position, ..Inst::new(opcode, attrs, &operands) }
    }
}

pub(super) fn position(location: &Location) -> Position {
    match location {
        Location::SrcPos { pos, .. } => Position::new(pos.line as u32, pos.column as u32),
        _ => Position::default(),
    }
}
