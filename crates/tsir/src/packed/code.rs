//! The bytes of a packed function's blocks, in both directions.
//!
//! Values and blocks are numbered in the order of their definitions, so equal functions have equal bytes.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::data::{Attr, Header, Name, Origin, Position, Prediction, Span};
use crate::dialect::{Opcode, Type};
use crate::ir::prelude::*;
use crate::ir::{self, edges, naming};

/// Each list is read from its start, as far as the lists above it say.
#[derive(Default, Serialize, Deserialize)]
struct Code {
    blocks: Vec<BlockRecord>,
    /// The types of the blocks' parameters.
    types: Vec<Type>,
    ops: Vec<OpRecord>,
    attrs: Vec<Attr>,
    /// For each op its operands, and then for each of its edges the block and the arguments.
    references: Vec<u32>,
    /// For those values that have any.
    notes: Vec<(u32, Prediction, Name)>,
}

#[derive(Serialize, Deserialize)]
struct BlockRecord {
    parameters: u32,
    ops: u32,
}

#[derive(Serialize, Deserialize)]
struct OpRecord {
    opcode: Opcode,
    attrs: u32,
    operands: u32,
    edges: u32,
    /// Whether it has the next position, and not that of the op before it.
    moves_on: bool,
    site: u32,
}

/// Gives the bytes, and the positions and spans that they refer to.
pub(super) fn pack(module: &Module, function: FunctionOp) -> (Vec<u8>, Vec<Position>, Vec<Span>) {
    let blocks = function.blocks(module);
    let block_numbers: FxHashMap<Block, u32> = blocks.iter().copied().zip(0..).collect();
    let mut values = FxHashMap::<Value, u32>::default();
    let mut code = Code::default();
    let mut places = Vec::new();
    let define = |code: &mut Code, values: &mut FxHashMap<Value, u32>, value: Value| {
        let number = values.len() as u32;
        values.insert(value, number);
        // A number means something only in a module, where it is given anew.
        let name = Name { number: None, ..naming::name(module, value) };
        let prediction = value.prediction(module);
        if prediction != Prediction::Any || name.stem.is_some() {
            code.notes.push((number, prediction, name));
        }
    };
    for block in blocks {
        let parameters = block.parameters(module);
        let ops = block.ops(module);
        code.blocks.push(BlockRecord { parameters: parameters.len() as u32, ops: ops.len() as u32 });
        for parameter in parameters {
            code.types.push(parameter.ty(module).expect("another dialect's types are gone"));
            define(&mut code, &mut values, parameter);
        }
        for op in ops {
            let Origin { position, span, site } = op.origin(module);
            let moves_on = places.last() != Some(&(position, span));
            places.extend(moves_on.then_some((position, span)));
            let attrs = op.with_attrs(module, |attrs| {
                code.attrs.extend_from_slice(attrs);
                attrs.len() as u32
            });
            let operands = op.operands(module);
            let targets = op.targets(module);
            code.references.extend(operands.iter().map(|operand| values[operand]));
            for Target { block, arguments } in &targets {
                code.references.push(block_numbers[block]);
                code.references.extend(arguments.iter().map(|argument| values[argument]));
            }
            let opcode = op.opcode(module);
            code.ops.push(OpRecord {
                opcode,
                attrs,
                operands: operands.len() as u32,
                edges: targets.len() as u32,
                moves_on,
                site,
            });
            op.try_result(module).into_iter().for_each(|result| define(&mut code, &mut values, result));
        }
    }
    let (positions, spans) = places.into_iter().unzip();
    (postcard::to_allocvec(&code).expect("memory takes any bytes"), positions, spans)
}

pub(super) fn unpack(
    module: &mut Module,
    header: Arc<Header>,
    code: &[u8],
    positions: &[Position],
    spans: &[Span],
) -> FunctionOp {
    let code: Code = postcard::from_bytes(code).expect("they are the bytes that `pack` gave");
    let function = FunctionOp::bare(module, header);
    let mut types = code.types.into_iter();
    let mut add_block = |record: &BlockRecord| {
        let block = function.add_block(module);
        types
            .by_ref()
            .take(record.parameters as usize)
            .for_each(|ty| _ = block.add_parameter(module, ty, Prediction::Any));
        block
    };
    let blocks: Vec<_> = code.blocks.iter().map(&mut add_block).collect();

    let mut ops = code.ops.into_iter();
    let mut attrs = code.attrs.into_iter();
    let mut references = code.references.into_iter().map(|reference| reference as usize);
    let mut values = Vec::new();
    let mut places = 0;
    for (&block, record) in blocks.iter().zip(&code.blocks) {
        values.extend(block.parameters(module));
        for record in ops.by_ref().take(record.ops as usize) {
            let operands = references.by_ref().take(record.operands as usize).map(|it| values[it]).collect();
            let op = ir::create(module, record.opcode, attrs.by_ref().take(record.attrs as usize).collect(), operands);
            op.insert_at_back(block, module);
            if record.edges > 0 {
                let target = |_| {
                    let number = references.next().expect("an edge has its block");
                    let arguments = references.by_ref().take(code.blocks[number].parameters as usize);
                    Target { block: blocks[number], arguments: arguments.map(|it| values[it]).collect() }
                };
                edges::set_targets(module, op, (0..record.edges).map(target));
            }
            places += usize::from(record.moves_on);
            let span = spans.get(places - 1).copied().unwrap_or_default();
            function.locate(module, op, Origin { position: positions[places - 1], span, site: record.site });
            values.extend(op.try_result(module));
        }
    }
    for (number, prediction, name) in code.notes {
        values[number as usize].set_prediction(module, prediction);
        naming::set_name(module, values[number as usize], name);
    }
    function
}
