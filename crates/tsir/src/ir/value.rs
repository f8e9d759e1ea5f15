//! What can be asked of a value.

use pliron::context::Context;
use pliron::r#type::Typed;
use pliron::value::DefiningEntity;

use super::details::{self, BlockDetails, Notes, OpDetails};
use super::prelude::*;
use super::{block, module, op};
use crate::data::Prediction;
use crate::dialect::{Opcode, Type, View};

pub(super) fn notes<R: Default>(context: &Context, value: Value, look: impl FnOnce(&Notes) -> R) -> R {
    match value.defining_entity() {
        DefiningEntity::Op(op) => {
            let op = op.deref(context);
            let details = details::get::<OpDetails>(&op.attributes);
            details.and_then(|it| it.results.get(value.find_index(context))).map(look)
        }
        DefiningEntity::Block(block) => {
            let block = block.deref(context);
            let details = details::get::<BlockDetails>(&block.attributes);
            details.and_then(|it| Some(&it.parameters[it.owners.iter().position(|&owner| owner == value)?])).map(look)
        }
    }
    .unwrap_or_default()
}

pub(super) fn update_notes(context: &Context, value: Value, change: impl FnOnce(&mut Notes)) {
    match value.defining_entity() {
        DefiningEntity::Op(op) => {
            let index = value.find_index(context);
            op::update(context, op, |it| {
                it.results.resize(it.results.len().max(index + 1), Notes::default());
                change(&mut it.results[index]);
            });
        }
        DefiningEntity::Block(block) => block::update(context, block, |it| {
            let index = it.owners.iter().rposition(|&owner| owner == value).unwrap_or_else(|| {
                it.owners.push(value);
                it.parameters.push(Notes::default());
                it.owners.len() - 1
            });
            change(&mut it.parameters[index]);
        }),
    }
}

/// The methods of a [`Value`].
pub trait ValueExt: Copy {
    /// The value itself.
    fn value(self) -> Value;

    /// Its type, unless that is another dialect's.
    fn ty(self, context: &Context) -> Option<Type> {
        module::type_of(context, self.value().get_type(context))
    }

    /// The op that defines it, by its view. A block's parameter has none.
    fn definition(self, context: &Context) -> Option<View> {
        self.value().defining_op().map(|op| op.view(context))
    }

    /// The row of the op that defines it.
    fn source(self, context: &Context) -> Option<Opcode> {
        self.value().defining_op().map(|op| op.opcode(context))
    }

    /// Whether an op of this row defines it.
    fn is_from(self, context: &Context, opcode: Opcode) -> bool {
        self.source(context) == Some(opcode)
    }

    /// The block that defines it.
    fn home(self, context: &Context) -> Block {
        self.value().get_parent_block(context).expect("the value's op is in a block")
    }

    /// The value behind any ops that only say what it probably is.
    fn underlying(self, context: &Context) -> Value {
        let mut underlying = self.value();
        while matches!(underlying.source(context), Some(Opcode::Predict | Opcode::ExpectFunction))
            && let Some(View::Predict { value } | View::ExpectFunction { value, .. }) = underlying.definition(context)
        {
            underlying = value;
        }
        underlying
    }

    /// The ops that use it, once for each use. Their order is of no significance.
    fn users(self, context: &Context) -> Vec<OpRef> {
        self.value().uses(context).iter().map(|it| it.user_op()).collect()
    }

    /// What it probably is. For a variable, it is what that probably holds.
    fn prediction(self, context: &Context) -> Prediction {
        notes(context, self.value(), |it| it.prediction.clone())
    }

    /// Says what it probably is.
    fn set_prediction(self, context: &Context, prediction: Prediction) {
        if prediction != self.prediction(context) {
            update_notes(context, self.value(), |it| it.prediction = prediction);
        }
    }
}

impl ValueExt for Value {
    fn value(self) -> Value {
        self
    }
}
