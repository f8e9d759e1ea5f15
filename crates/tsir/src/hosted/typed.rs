//! The accessors of each `ts` op and the builder's method for it, made from its row of the table.

use pliron::context::Context;
use pliron::op::Op;
use pliron::value::Value;

use super::Builder;
use super::attributes::{OpDetails, details};
use super::ops::stable::*;
use crate::code::{Attr, Symbol, Text};
use crate::dialect::Opcode;
use crate::dialect::ts::ts_ops;

macro_rules! attribute {
    (got Number) => { f64 };
    (got Integer) => { i64 };
    (got $same:ident) => { $same };
    (given Number) => { f64 };
    (given Integer) => { i64 };
    (given $same:ident) => { impl Into<$same> };
    (read Number $inner:ident) => { f64::from_bits($inner) };
    (read $other:ident $inner:ident) => { $inner };
    (unwrap $kind:ident $attr:expr) => {
        match $attr {
            Some(Attr::$kind(inner)) => attribute!(read $kind inner),
            _ => unreachable!("an op is made with the attributes of its row"),
        }
    };
    (wrap $kind:ident $value:expr) => { Attr::from(Into::<attribute!(got $kind)>::into($value)) };
}

/// The attributes of an op, from the one with this name on.
fn attributes_from(context: &Context, op: &dyn Op, opcode: Opcode, name: &str) -> impl Iterator<Item = Attr> + use<> {
    let all = details::<OpDetails>(&op.get_operation().deref(context).attributes).map(|it| it.attrs.clone());
    all.into_iter().flatten().skip(opcode.info().attrs.iter().take_while(|it| it.0 != name).count())
}

/// The position of the operand with this name, or of the first of the further ones.
fn position(opcode: Opcode, name: &str) -> usize {
    opcode.info().operands.iter().take_while(|it| it.0 != name).count()
}

macro_rules! define_maker {
    (Ends $($row:tt)*) => {};
    (
        $effect:ident $(#[doc = $doc:literal])+ $opcode:ident [$($attr:ident: $kind:ident),* $(; $attrs:ident: $kinds:ident)?]
        ($($operand:ident),* $(; $operands:ident)?) $($result:ident)?
    ) => { pastey::paste! {
        impl Builder<'_> {
            #[doc = "Adds a [`ts::" $opcode "Op`](crate::ts::" $opcode "Op):"]
            $(#[doc = $doc])+
            pub fn [<# $opcode:snake>](
                &mut self,
                $($attr: attribute!(given $kind),)* $($attrs: impl IntoIterator<Item = attribute!(given $kinds)>,)?
                $($operand: Value,)* $($operands: &[Value],)?
            ) $(-> define_maker!(@value $result))? {
                let attrs = [$(attribute!(wrap $kind $attr)),*].into_iter()
                    $(.chain($attrs.into_iter().map(|it| attribute!(wrap $kinds it))))?;
                let _op = self.table_op(Opcode::$opcode, attrs.collect(), [&[$($operand),*][..] $(, $operands)?].concat());
                $(let result: define_maker!(@value $result) = _op.deref(self).get_result(0); result)?
            }
        }
    } };
    (@value $ty:ident) => { Value };
}

macro_rules! define_accessors {
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal [$($attr:ident: $kind:ident),* $(; $attrs:ident: $kinds:ident)?]
        ($($operand:ident: $ty:ident),* $(; $operands:ident: $types:ident)?) $(-> $result:ident)?,
        $effect:ident $(($targets:literal))?;
    )*) => { pastey::paste! {$(
        impl [<$opcode Op>] {
            $(
                #[doc = "The attribute `" $attr "`."]
                pub fn $attr(self, context: &Context) -> attribute!(got $kind) {
                    attribute!(unwrap $kind attributes_from(context, &self, Opcode::$opcode, stringify!($attr)).next())
                }
            )*
            $(
                #[doc = "The attributes `" $attrs "`."]
                pub fn $attrs(self, context: &Context) -> Vec<attribute!(got $kinds)> {
                    let attrs = attributes_from(context, &self, Opcode::$opcode, stringify!($attrs));
                    attrs.map(|it| attribute!(unwrap $kinds Some(it))).collect()
                }
            )?
            $(
                #[doc = "The operand `" $operand "`."]
                pub fn $operand(self, context: &Context) -> Value {
                    self.get_operation().deref(context).get_operand(position(Opcode::$opcode, stringify!($operand)))
                }
            )*
            $(
                #[doc = "The operands `" $operands "`."]
                pub fn $operands(self, context: &Context) -> Vec<Value> {
                    let first = position(Opcode::$opcode, stringify!($operands));
                    self.get_operation().deref(context).operands().skip(first).collect()
                }
            )?
            $(
                /// The value that it defines.
                pub fn result(self, context: &Context) -> define_maker!(@value $result) {
                    self.get_operation().deref(context).get_result(0)
                }
            )?
        }

        define_maker! {
            $effect $(#[doc = $doc])+ $opcode [$($attr: $kind),* $(; $attrs: $kinds)?] ($($operand),* $(; $operands)?) $($result)?
        }
    )*} };
}

ts_ops!(define_accessors!);
