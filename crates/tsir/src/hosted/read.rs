//! From pliron ops, as [`super::write`] makes them, to dense data.

use pliron::attribute::{Attribute, AttributeDict};
use pliron::basic_block::BasicBlock;
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::location::Location;
use pliron::operation::Operation;
use pliron::r#type::Typed;
use pliron::value::Value;
use rustc_hash::FxHashMap;

use super::attributes::{FunctionDetails, OpDetails, Predictions, ProgramDetails, details, type_handles};
use crate::code::{Block, BlockId, Function, Inst, Position, Prediction, Program, Target};
use crate::dialect::{Opcode, Type};

fn blocks(context: &Context, holder: Ptr<Operation>) -> impl Iterator<Item = Ptr<BasicBlock>> {
    holder.deref(context).get_region(0).deref(context).iter(context)
}

/// The ops in an op's region.
pub(super) fn children(context: &Context, holder: Ptr<Operation>) -> impl Iterator<Item = Ptr<Operation>> {
    blocks(context, holder).flat_map(|block| block.deref(context).iter(context))
}

fn copy_of<T: Attribute + Clone>(attributes: &AttributeDict) -> T {
    details::<T>(attributes).expect("each op and block is made with its details").clone()
}

pub(super) fn program(context: &Context, root: Ptr<Operation>) -> Program {
    let ProgramDetails { main, globals, history } = copy_of(&root.deref(context).attributes);
    let functions =
        children(context, root).map(|op| function(context, op)).map(|function| (function.symbol.clone(), function));
    Program { main, globals: globals.into_iter().collect(), history, functions: functions.collect() }
}

fn function(context: &Context, holder: Ptr<Operation>) -> Function {
    let FunctionDetails { symbol, signature, file } = copy_of(&holder.deref(context).attributes);
    let mut function = Function { symbol, signature, file, blocks: Vec::new(), values: Vec::new() };
    let (numbers, handles): (FxHashMap<_, _>, _) =
        (blocks(context, holder).zip((0..).map(BlockId)).collect(), type_handles(context));
    let mut values = FxHashMap::default();
    let mut define = |values: &mut FxHashMap<_, _>, value: Value, prediction: Prediction| {
        let ty = handles
            .iter()
            .position(|&handle| handle == value.get_type(context))
            .map_or(Type::Value, |position| Type::ALL[position]);
        *values.entry(value).or_insert(function.add_value(ty, prediction))
    };
    let mut read = Vec::new();
    for block in blocks(context, holder).map(|block| block.deref(context)) {
        let Predictions(predictions) = copy_of(&block.attributes);
        let parameters = block
            .arguments()
            .zip(predictions)
            .map(|(value, prediction)| define(&mut values, value, prediction))
            .collect();
        let inst = |pointer: Ptr<Operation>| {
            let (op, opcode) =
                (pointer.deref(context), Opcode::named(&Operation::get_opid(pointer, context).to_string()));
            let OpDetails { attrs, caught, prediction } = copy_of(&op.attributes);
            let mut operands: Vec<_> = op.operands().map(|operand| values[&operand]).collect();
            let mut targets: Vec<_> =
                op.successors().map(|to| (numbers[&to], to.deref(context).get_num_arguments())).collect();
            let mut passed =
                operands.split_off(operands.len() - targets.iter().map(|(_, count)| count).sum::<usize>()).into_iter();
            let position = match op.loc() {
                Location::SrcPos { pos, .. } => Position { line: pos.line as u32, column: pos.column as u32 },
                _ => Position::default(),
            };
            Inst {
                result: op.results().next().map(|result| define(&mut values, result, prediction)),
                targets: targets
                    .drain(..)
                    .map(|(block, count)| Target { block, arguments: passed.by_ref().take(count).collect() })
                    .collect(),
                caught,
                position,
                ..Inst::new(opcode.expect("a function holds only ops of the tables"), attrs, &operands)
            }
        };
        read.push(Block { parameters, insts: block.iter(context).map(inst).collect() });
    }
    Function { blocks: read, ..function }
}
