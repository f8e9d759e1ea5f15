//! From dense data to pliron ops.

use pliron::basic_block::BasicBlock;
use pliron::combine::stream::position::SourcePosition;
use pliron::context::{Context, Ptr};
use pliron::location::{Location, Source};
use pliron::op::Op;
use pliron::operation::Operation;

use super::attributes::{FunctionDetails, OpDetails, Predictions, ProgramDetails, set_details, type_handles};
use super::ops::{ConcreteOpInfo, FunctionOp, ProgramOp, concrete};
use crate::code::{Function, Program, ValueId};

fn holder(context: &mut Context, kind: ConcreteOpInfo, details: impl pliron::attribute::Attribute) -> Ptr<Operation> {
    let op = Operation::new(context, kind, Vec::new(), Vec::new(), Vec::new(), 1);
    set_details(&mut op.deref_mut(context).attributes, details);
    op
}

pub(super) fn program(context: &mut Context, program: &Program) -> Ptr<Operation> {
    let globals = program.globals.clone().into_iter().collect();
    let details = ProgramDetails { main: program.main.clone(), globals, history: program.history.clone() };
    let (root, block) =
        (holder(context, ProgramOp::get_concrete_op_info(), details), BasicBlock::new(context, None, Vec::new()));
    let region = root.deref(context).get_region(0);
    block.insert_at_back(region, context);
    program.functions.values().for_each(|code| function(context, code).insert_at_back(block, context));
    root
}

fn function(context: &mut Context, function: &Function) -> Ptr<Operation> {
    let details = FunctionDetails {
        symbol: function.symbol.clone(),
        signature: function.signature.clone(),
        file: function.file.clone(),
    };
    let holder = holder(context, FunctionOp::get_concrete_op_info(), details);
    let (region, source, handles) =
        (holder.deref(context).get_region(0), Source::new_from_file(context, &*function.file), type_handles(context));
    let (type_of, mut values) =
        (|value: &ValueId| handles[function[*value].ty as usize], vec![None; function.values.len()]);
    let blocks: Vec<_> = function
        .blocks
        .iter()
        .map(|block| BasicBlock::new(context, None, block.parameters.iter().map(type_of).collect()))
        .collect();
    for (code, &block) in function.blocks.iter().zip(&blocks) {
        block.insert_at_back(region, context);
        let predictions =
            Predictions(code.parameters.iter().map(|&value| function[value].prediction.clone()).collect());
        set_details(&mut block.deref_mut(context).attributes, predictions);
        code.parameters
            .iter()
            .zip(block.deref(context).arguments())
            .for_each(|(own, argument)| values[own.index()] = Some(argument));
        for inst in &code.insts {
            let operands = inst.uses().map(|used| values[used.index()].expect("blocks are in order")).collect();
            let successors = inst.targets.iter().map(|target| blocks[target.block.index()]).collect();
            let op = Operation::new(
                context,
                concrete(inst.opcode),
                inst.result.iter().map(type_of).collect(),
                operands,
                successors,
                0,
            );
            op.insert_at_back(block, context);
            let (mut op, prediction) = (
                op.deref_mut(context),
                inst.result.map(|result| function[result].prediction.clone()).unwrap_or_default(),
            );
            set_details(&mut op.attributes, OpDetails { attrs: inst.attrs.to_vec(), caught: inst.caught, prediction });
            op.set_loc(Location::SrcPos {
                src: source,
                pos: SourcePosition { line: inst.position.line as i32, column: inst.position.column as i32 },
            });
            inst.result.iter().zip(op.results()).for_each(|(own, result)| values[own.index()] = Some(result));
        }
    }
    holder
}
