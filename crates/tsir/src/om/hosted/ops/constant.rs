//! Makes and reads `om.constant`, whose attribute is the constant in the text form.

use pliron::context::Context;
use pliron::op::Op;

use super::ConstantOp;
use super::table::create;
use crate::om::Integer;
use crate::om::hosted::attributes::{CONSTANT, required};
use crate::om::hosted::types::handles;
use crate::om::model::{Cell, Data, Draft, TypeId, ValueId};
use crate::om::text::{constant_text, read_constant};
use crate::{Error, Text};

impl ConstantOp {
    /// Makes an `i1`.
    pub fn boolean(context: &mut Context, value: bool) -> Self {
        Self::scalar(context, Data::Boolean(value), TypeId::BOOLEAN)
    }

    /// Makes an `!om.integer`. One that is made from an `i64` is 64 bits wide.
    pub fn integer(context: &mut Context, value: impl Into<Integer>) -> Self {
        Self::scalar(context, Data::Integer(value.into().with_sign_bit()), TypeId::INTEGER)
    }

    /// Makes an `f64`.
    pub fn float(context: &mut Context, value: f64) -> Self {
        Self::scalar(context, Data::Float(value), TypeId::FLOAT)
    }

    /// Makes an `!om.string`.
    pub fn string(context: &mut Context, value: impl Into<Text>) -> Self {
        Self::scalar(context, Data::String(value.into()), TypeId::STRING)
    }

    /// Makes a constant of any type from its text form, such as `200 : ui8` or `#om.list<i1, [true, false]>`.
    ///
    /// # Errors
    /// If the text is not a constant.
    pub fn parse(context: &mut Context, text: &str) -> Result<Self, Error> {
        let (model, value) = read(text).map_err(|message| Error::new(message, None))?;
        Ok(Self::from_model(context, &model, value))
    }

    /// The constant in the text form.
    pub fn text(self, context: &Context) -> String {
        required(CONSTANT.string(context, self.get_operation()))
    }

    /// Its value, if it is an `i1`.
    pub fn as_boolean(self, context: &Context) -> Option<bool> {
        if let Data::Boolean(value) = self.data(context)? { Some(value) } else { None }
    }

    /// Its value, if it is an `!om.integer`, or a built-in integer other than `i1`.
    pub fn as_integer(self, context: &Context) -> Option<Integer> {
        if let Data::Integer(value) = self.data(context)? { Some(value) } else { None }
    }

    /// Its value, if it is an `f64`.
    pub fn as_float(self, context: &Context) -> Option<f64> {
        if let Data::Float(value) = self.data(context)? { Some(value) } else { None }
    }

    /// Its value, if it is an `!om.string`.
    pub fn as_string(self, context: &Context) -> Option<Text> {
        if let Data::String(value) = self.data(context)? { Some(value) } else { None }
    }

    fn data(self, context: &Context) -> Option<Data> {
        let (model, value) = read(&self.text(context)).ok()?;
        Some(model.constants[value.index()].data.clone())
    }

    fn scalar(context: &mut Context, data: Data, ty: TypeId) -> Self {
        let mut model = Draft::default();
        let place = model.nowhere();
        let value = model.constant(Cell { data, ty, place });
        Self::from_model(context, &model, value)
    }

    fn from_model(context: &mut Context, model: &Draft, value: ValueId) -> Self {
        let ty = handles(context, model)[model.constants[value.index()].ty.index()];
        let op: Self = create(context, ty, &[]);
        CONSTANT.set_string(context, op.get_operation(), &constant_text(model, value));
        op
    }
}

/// Reads a constant into a model of its own, which holds the names and types that the constant refers to.
fn read(text: &str) -> Result<(Draft, ValueId), String> {
    let mut model = Draft::default();
    let place = model.nowhere();
    let value = read_constant(&mut model, text, place)?;
    Ok((model, value))
}
