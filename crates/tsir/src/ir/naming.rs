//! The names that values and blocks have in the text form.
//!
//! A name is *settled* once it has its number. What a pass leaves alone keeps its name, and what it adds gets numbers
//! that nothing else in the function has. So the text before and after a pass differs only where the pass has worked.

use pliron::context::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::details::{self, BlockDetails};
use super::prelude::*;
use super::{block, value};
use crate::data::{Name, Prediction, Text};
use crate::dialect::{Opcode, View};

/// What the entry block's first parameters are always called.
const IMPLICIT_PARAMETERS: [&str; 3] = ["callee", "this", "new_target"];

pub(crate) fn name(context: &Context, value: Value) -> Name {
    value::notes(context, value, |it| it.name.clone())
}

pub(crate) fn set_name(context: &Context, value: Value, name: Name) {
    if name != self::name(context, value) {
        value::update_notes(context, value, |it| it.name = name);
    }
}

/// Names a value after a variable that holds it, unless it is named after another.
pub(crate) fn name_after(context: &Context, value: Value, variable: Value) {
    if name(context, value).stem.is_none()
        && let stem @ Some(_) = given_name(context, variable).stem
    {
        set_name(context, value, Name { stem, number: None });
    }
}

/// The name that a value asks for.
fn given_name(context: &Context, value: Value) -> Name {
    match name(context, value) {
        Name { stem: None, number: None }
            if value.is_from(context, Opcode::Variable)
                && let Some(op) = value.defining_op().filter(|&op| crate::verify::check_row(context, op).is_ok())
                && let View::Variable { name } = op.view(context) =>
        {
            Name::after(&name)
        }
        name => name,
    }
}

fn label(context: &Context, block: Block) -> Option<u32> {
    details::get::<BlockDetails>(&block.deref(context).attributes)?.label
}

pub(crate) fn set_label(context: &Context, block: Block, label: u32) {
    block::update(context, block, |it| it.label = Some(label));
}

/// Gives each of some things a number that no other with its key has. One that asks for a free number gets it.
fn distinct<K: Clone + Eq + std::hash::Hash>(wishes: &[(K, Option<u32>)]) -> Vec<u32> {
    /// Numbers from here on are not granted, so that there is always a next one.
    const TOO_LARGE: u32 = u32::MAX / 2;
    let mut taken = FxHashSet::default();
    let mut next = FxHashMap::<K, u32>::default();
    let mut grant = |(key, wish): &(K, Option<u32>)| {
        let number = wish.filter(|&number| number < TOO_LARGE && taken.insert((key.clone(), number)))?;
        let next = next.entry(key.clone()).or_default();
        *next = (*next).max(number + 1);
        Some(number)
    };
    let granted: Vec<_> = wishes.iter().map(&mut grant).collect();
    let mut fresh = |key: &K| {
        let next = next.entry(key.clone()).or_default();
        *next += 1;
        *next - 1
    };
    granted.into_iter().zip(wishes).map(|(granted, (key, _))| granted.unwrap_or_else(|| fresh(key))).collect()
}

/// A name for each value and block of a function that the text shows.
pub(crate) struct Names {
    pub values: FxHashMap<Value, Name>,
    pub labels: FxHashMap<Block, u32>,
}

impl Names {
    /// `blocks` are the function's own, in the order in which they are printed.
    pub fn new(context: &Context, blocks: &[Block]) -> Self {
        let mut all_blocks = Vec::new();
        let mut values = Vec::new();
        blocks.iter().for_each(|&block| gather(context, block, &mut all_blocks, &mut values));

        let implicit = blocks.first().map_or(0, |entry| entry.parameters(context).len());
        let wish = |(position, &value): (usize, &Value)| -> (Option<Text>, Option<u32>) {
            match IMPLICIT_PARAMETERS.get(position).filter(|_| position < implicit) {
                Some(&name) => (Some(name.into()), Some(0)),
                None => {
                    let Name { stem, number } = given_name(context, value);
                    (stem, number)
                }
            }
        };
        let wishes: Vec<_> = values.iter().enumerate().map(wish).collect();
        let names =
            distinct(&wishes).into_iter().zip(wishes).map(|(number, (stem, _))| Name { stem, number: Some(number) });
        let labels = distinct(&Vec::from_iter(all_blocks.iter().map(|&block| ((), label(context, block)))));
        Self { values: values.into_iter().zip(names).collect(), labels: all_blocks.into_iter().zip(labels).collect() }
    }
}

fn gather(context: &Context, block: Block, blocks: &mut Vec<Block>, values: &mut Vec<Value>) {
    blocks.push(block);
    values.extend(block.parameters(context));
    for op in block.ops(context) {
        values.extend(op.results(context).into_iter().filter(|&result| is_shown(context, op, result)));
        for region in op.deref(context).regions() {
            region.iter(context).for_each(|inner| gather(context, inner, blocks, values));
        }
    }
}

/// Most stores and calls have a result only because they may throw. The text leaves those out.
fn is_shown(context: &Context, op: OpRef, result: Value) -> bool {
    let opcode = op.opcode(context);
    opcode.is_removable()
        || opcode == Opcode::Foreign
        || result.is_used(context)
        || result.prediction(context) != Prediction::Any
        || result.ty(context) != opcode.info().result
}

impl FunctionOp {
    /// Has each value and block keep the name that it would be printed with now.
    pub(crate) fn settle_names(self, context: &Context) {
        let Names { values, labels } = Names::new(context, &self.blocks(context));
        values.into_iter().for_each(|(value, name)| set_name(context, value, name));
        labels.into_iter().for_each(|(block, label)| set_label(context, block, label));
    }
}
