//! The accessors of each stable op and the builder's method for it, made from its row of the table.

use pliron::context::Context;
use pliron::op::Op;

use super::View;
use super::ops::machine::*;
use super::ops::ts::*;
use crate::data::{Symbol, Text};
use crate::ir::prelude::*;

macro_rules! attribute {
    (got Number) => { f64 };
    (got Integer) => { i64 };
    (got $same:ident) => { $same };
    (given Number) => { f64 };
    (given Integer) => { i64 };
    (given $same:ident) => { impl Into<$same> };
}

macro_rules! define_maker {
    (Ends $($row:tt)*) => {};
    (
        $effect:ident $name:literal $(#[doc = $doc:literal])+ $opcode:ident
        [$($attr:ident: $kind:ident),* $(; $attrs:ident: $kinds:ident)?]
        ($($operand:ident),* $(; $operands:ident)?) $($result:ident)?
    ) => { pastey::paste! {
        impl Builder<'_> {
            #[doc = "Adds `" $name "`:"]
            $(#[doc = $doc])+
            pub fn [<# $opcode:snake>](
                &mut self,
                $($attr: attribute!(given $kind),)* $($attrs: impl IntoIterator<Item = attribute!(given $kinds)>,)?
                $($operand: Value,)* $($operands: &[Value],)?
            ) $(-> define_maker!(@value $result))? {
                let _op = self.emit(View::$opcode {
                    $($attr: $attr.into(),)* $($attrs: $attrs.into_iter().map(Into::into).collect(),)?
                    $($operand,)* $($operands: $operands.to_vec(),)?
                });
                $(let result: define_maker!(@value $result) = _op.result(self); result)?
            }
        }
    } };
    (@value $ty:ident) => { Value };
}

macro_rules! define_accessor {
    ($doc:literal $opcode:ident $field:ident -> $ty:ty) => {
        pastey::paste! {
            #[doc = $doc " `" $field "`."]
            pub fn $field(self, context: &Context) -> $ty {
                let View::$opcode { $field, .. } = self.get_operation().view(context) else {
                    unreachable!("an op has the view of its own row")
                };
                $field
            }
        }
    };
}

macro_rules! define_accessors {
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal [$($attr:ident: $kind:ident),* $(; $attrs:ident: $kinds:ident)?]
        ($($operand:ident: $ty:ident),* $(; $operands:ident: $types:ident)?) $(-> $result:ident)?,
        $effect:ident $(($targets:literal))? $([$($memory:ident),*])? $(= $runtime:ident)?;
    )*) => { pastey::paste! {$(
        impl [<$opcode Op>] {
            $(define_accessor!("The attribute" $opcode $attr -> attribute!(got $kind));)*
            $(define_accessor!("The attributes" $opcode $attrs -> Vec<attribute!(got $kinds)>);)?
            $(define_accessor!("The operand" $opcode $operand -> Value);)*
            $(define_accessor!("The operands" $opcode $operands -> Vec<Value>);)?
            $(
                /// The value that it defines.
                pub fn result(self, context: &Context) -> define_maker!(@value $result) {
                    self.get_operation().result(context)
                }
            )?
        }

        define_maker! {
            $effect $name $(#[doc = $doc])+ $opcode [$($attr: $kind),* $(; $attrs: $kinds)?]
            ($($operand),* $(; $operands)?) $($result)?
        }
    )*} };
}

super::ts::ts_ops!(super::machine::machine_ops! define_accessors!);
