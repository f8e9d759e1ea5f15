//! From verified dense data to pliron ops. Blocks that nothing reaches are left out.

use pliron::attribute::{Attribute, AttributeDict};
use pliron::basic_block::BasicBlock;
use pliron::combine::stream::position::SourcePosition;
use pliron::context::{Context, Ptr};
use pliron::location::{Location, Source};
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::parsable::{Parsable, parse_from_str};

use super::attributes::{FunctionDetails, OpDetails, Predictions, ProgramDetails, set_details, type_handles};
use super::custom::{Placed, Registration};
use super::function::FunctionOp;
use super::ops::{ConcreteOpInfo, ProgramOp, concrete};
use crate::code::{Function, Inst, Position, Program, ValueId};
use crate::dialect::Opcode;
use crate::verify::Fault;

pub(super) fn holder(context: &mut Context, kind: ConcreteOpInfo, details: impl Attribute) -> Ptr<Operation> {
    let op = Operation::new(context, kind, Vec::new(), Vec::new(), Vec::new(), 1);
    set_details(&mut op.deref_mut(context).attributes, details);
    op
}

pub(super) fn location(source: Source, Position { line, column, .. }: Position) -> Location {
    Location::SrcPos { src: source, pos: SourcePosition { line: line as i32, column: column as i32 } }
}

/// It can fail only on another crate's op.
pub(super) fn program(context: &mut Context, program: &Program) -> Result<Ptr<Operation>, Fault> {
    let globals = program.globals.clone().into_iter().collect();
    let details = ProgramDetails {
        main: program.main.clone(),
        globals,
        history: program.history.clone(),
        sources: program.sources[..].into(),
    };
    let (root, block) =
        (holder(context, ProgramOp::get_concrete_op_info(), details), BasicBlock::new(context, None, Vec::new()));
    let (region, mut custom) = (root.deref(context).get_region(0), Vec::new());
    block.insert_at_back(region, context);
    for code in program.functions.values() {
        function(context, code, &mut custom)?.insert_at_back(block, context);
    }
    custom.iter().try_for_each(|placed| placed.verify(context)).map(|()| root)
}

/// What kind of pliron op an instruction is, and its attributes but for its details.
fn kind(context: &mut Context, inst: &Inst) -> Result<(ConcreteOpInfo, AttributeDict), String> {
    if inst.opcode != Opcode::Custom {
        return Ok((concrete(inst.opcode), AttributeDict::default()));
    }
    let kind = Registration::find(&inst.text(0).to_string())
        .ok_or("no linked crate has registered this op with `tsir::register_op!`")?;
    let attributes = parse_from_str(AttributeDict::parser(()), context, &inst.text(1).to_string());
    let in_one_line =
        |error: pliron::result::Error| error.err.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    Ok((kind, attributes.map_err(|error| format!("its attributes are malformed: {}", in_one_line(error)))?))
}

fn function(context: &mut Context, function: &Function, custom: &mut Vec<Placed>) -> Result<Ptr<Operation>, Fault> {
    let Function { symbol, signature, file, provenance, .. } = function;
    let details = FunctionDetails {
        symbol: symbol.clone(),
        signature: signature.clone(),
        file: file.clone(),
        provenance: provenance.clone(),
    };
    let holder = holder(context, FunctionOp::get_concrete_op_info(), details);
    let (region, source) = (holder.deref(context).get_region(0), Source::new_from_file(context, &**file));
    let (handles, order) = (type_handles(context), function.reverse_postorder());
    let type_of = |value: &ValueId| handles[function[*value].ty as usize];
    let (mut blocks, mut values) = (vec![None; function.blocks.len()], vec![None; function.values.len()]);
    for &id in &order {
        let parameters = &function[id].parameters;
        let block =
            *blocks[id.index()].insert(BasicBlock::new(context, None, parameters.iter().map(type_of).collect()));
        let predictions = Predictions(parameters.iter().map(|&value| function[value].prediction.clone()).collect());
        set_details(&mut block.deref_mut(context).attributes, predictions);
        parameters.iter().zip(block.deref(context).arguments()).for_each(|(own, it)| values[own.index()] = Some(it));
    }
    blocks.iter().flatten().for_each(|block| block.insert_at_back(region, context));
    let block = |id: crate::code::BlockId| blocks[id.index()].expect("it is reached");
    for id in order {
        for (index, inst) in function[id].insts.iter().enumerate() {
            let (kind, attributes) = kind(context, inst).map_err(|problem| Fault::at(symbol, (id, index), problem))?;
            let operands = inst.uses().map(|used| values[used.index()].expect("it is dominated")).collect();
            let successors = inst.targets.iter().map(|target| block(target.block)).collect();
            let op = Operation::new(context, kind, inst.result.iter().map(type_of).collect(), operands, successors, 0);
            op.insert_at_back(block(id), context);
            custom.extend((inst.opcode == Opcode::Custom).then(|| Placed {
                op,
                function: symbol.clone(),
                inst: (id, index),
            }));
            let (mut op, prediction) = (op.deref_mut(context), inst.result.map(|it| function[it].prediction.clone()));
            op.attributes = attributes;
            let details = OpDetails {
                attrs: inst.attrs.to_vec(),
                caught: inst.caught,
                prediction: prediction.unwrap_or_default(),
                inlined: inst.position.inlined,
            };
            set_details(&mut op.attributes, details);
            op.set_loc(location(source, inst.position));
            inst.result.iter().zip(op.results()).for_each(|(own, result)| values[own.index()] = Some(result));
        }
    }
    Ok(holder)
}
