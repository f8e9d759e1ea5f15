//! The table of ops. Each op's text form, typing rule and pliron op come from its row.

use std::sync::Arc;

use super::{NameId, TypeData, TypeId, ValueId};
use crate::om::path::Route;

/// The attribute of an op: the part of it that is neither an operand nor its type.
#[derive(Clone, Debug)]
pub enum Attr {
    /// The op has none.
    None,
    /// The value of an `om.constant`.
    Constant(ValueId),
    /// The field that an `om.object.field` reads.
    Field(NameId),
    /// What an op that makes a path adds to its base path.
    Route(Arc<Route>),
}

/// How an op is written and typed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// It is written `%a, ... : T`, and every operand is a `T` from the domain. The result has the type that is given
    /// here, or is a `T` if none is.
    Uniform(Count, Domain, Option<TypeId>),
    /// The reader, the printer and the verifier each have a case for this op.
    Special,
}

/// How many operands an op takes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Count {
    One,
    Two,
    OneOrMore,
}

/// The types that an op takes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Domain {
    Among(&'static [TypeId]),
    Builtins,
    Lists,
    StringsAndLists,
}

impl Domain {
    pub fn admits(self, ty: TypeId, data: TypeData) -> bool {
        match self {
            Self::Among(types) => types.contains(&ty),
            Self::Builtins => matches!(data, TypeData::Builtin(..)),
            Self::Lists => matches!(data, TypeData::List(_)),
            Self::StringsAndLists => matches!(data, TypeData::String | TypeData::List(_)),
        }
    }
}

const INTEGERS: Domain = Domain::Among(&[TypeId::INTEGER]);
const FLOATS: Domain = Domain::Among(&[TypeId::FLOAT]);
const STRINGS: Domain = Domain::Among(&[TypeId::STRING]);
const PROPERTIES: Domain = Domain::Among(&[TypeId::STRING, TypeId::INTEGER, TypeId::BOOLEAN]);
const PRIMITIVES: Domain = Domain::Among(&[TypeId::FLOAT, TypeId::STRING, TypeId::BOOLEAN]);
const BOOLEAN: Option<TypeId> = Some(TypeId::BOOLEAN);

/// Calls the macro `$then` with all the rows. A row has an op's opcode, its name in the text, its name in pliron (which
/// allows only one dot in a name), and its [`Form`].
macro_rules! om_ops {
    ($then:ident) => {
        $then! {
            /// A constant.
            Constant "om.constant" "om.constant" Special;
            /// A value that is not known.
            Unknown "om.unknown" "om.unknown" Special;
            /// A new instance of the result's class, from its parameters.
            Object "om.object" "om.object" Special;
            /// A new object of the result's class, from its fields. The class's body is not run.
            ElaboratedObject "om.elaborated_object" "om.elaborated_object" Special;
            /// A field of an object.
            ObjectField "om.object.field" "om.object_field" Special;
            /// A list of the operands.
            ListCreate "om.list_create" "om.list_create" Special;
            /// Lists, joined.
            ListConcat "om.list_concat" "om.list_concat" Uniform(OneOrMore, Lists, None);
            /// Its operand, as an `!om.any`.
            AnyCast "om.any_cast" "om.any_cast" Special;
            /// The sum, wrapped at the wider operand's width.
            IntegerAdd "om.integer.add" "om.integer_add" Uniform(Two, INTEGERS, None);
            /// The product, wrapped at the wider operand's width.
            IntegerMul "om.integer.mul" "om.integer_mul" Uniform(Two, INTEGERS, None);
            /// A left shift, which widens.
            IntegerShl "om.integer.shl" "om.integer_shl" Uniform(Two, INTEGERS, None);
            /// A right shift, which rounds down.
            IntegerShr "om.integer.shr" "om.integer_shr" Uniform(Two, INTEGERS, None);
            /// Bitwise and.
            IntegerBitAnd "om.integer.bitand" "om.integer_bitand" Uniform(Two, INTEGERS, None);
            /// Bitwise or.
            IntegerBitOr "om.integer.bitor" "om.integer_bitor" Uniform(Two, INTEGERS, None);
            /// Bitwise not.
            IntegerBitNot "om.integer.bitnot" "om.integer_bitnot" Uniform(One, INTEGERS, None);
            /// Bitwise and, of built-in integers. It is known if either operand is zero.
            IntegerAnd "om.integer.and" "om.integer_and" Uniform(Two, Builtins, None);
            /// Bitwise or, of built-in integers. It is known if either operand is all ones.
            IntegerOr "om.integer.or" "om.integer_or" Uniform(Two, Builtins, None);
            /// Bitwise exclusive or, of built-in integers.
            IntegerXor "om.integer.xor" "om.integer_xor" Uniform(Two, Builtins, None);
            /// Strings, joined.
            StringConcat "om.string.concat" "om.string_concat" Uniform(OneOrMore, STRINGS, None);
            /// Whether two strings, integers or booleans have the same value.
            PropEq "om.prop.eq" "om.prop_eq" Uniform(Two, PROPERTIES, BOOLEAN);
            /// Fails with the second operand as its message if the first is false.
            PropertyAssert "om.property_assert" "om.property_assert" Special;
            /// A base path with more steps.
            FrozenBasePathCreate "om.frozenbasepath_create" "om.frozenbasepath_create" Special;
            /// A path from a base path.
            FrozenPathCreate "om.frozenpath_create" "om.frozenpath_create" Special;
            /// The path of something that has been deleted.
            FrozenPathEmpty "om.frozenpath_empty" "om.frozenpath_empty" Special;

            /// The object whose body this is.
            JsThis "om.js.this" "om.js_this" Special;
            /// JavaScript's `+` of numbers.
            JsAdd "om.js.add" "om.js_add" Uniform(Two, FLOATS, None);
            /// JavaScript's `-`.
            JsSubtract "om.js.subtract" "om.js_subtract" Uniform(Two, FLOATS, None);
            /// JavaScript's `*`.
            JsMultiply "om.js.multiply" "om.js_multiply" Uniform(Two, FLOATS, None);
            /// JavaScript's `/`.
            JsDivide "om.js.divide" "om.js_divide" Uniform(Two, FLOATS, None);
            /// JavaScript's `%`.
            JsRemainder "om.js.remainder" "om.js_remainder" Uniform(Two, FLOATS, None);
            /// JavaScript's `**`.
            JsPower "om.js.power" "om.js_power" Uniform(Two, FLOATS, None);
            /// JavaScript's `&`.
            JsBitAnd "om.js.bit_and" "om.js_bit_and" Uniform(Two, FLOATS, None);
            /// JavaScript's `|`.
            JsBitOr "om.js.bit_or" "om.js_bit_or" Uniform(Two, FLOATS, None);
            /// JavaScript's `^`.
            JsBitXor "om.js.bit_xor" "om.js_bit_xor" Uniform(Two, FLOATS, None);
            /// JavaScript's `<<`.
            JsShiftLeft "om.js.shift_left" "om.js_shift_left" Uniform(Two, FLOATS, None);
            /// JavaScript's `>>`.
            JsShiftRight "om.js.shift_right" "om.js_shift_right" Uniform(Two, FLOATS, None);
            /// JavaScript's `>>>`.
            JsShiftRightUnsigned "om.js.shift_right_unsigned" "om.js_shift_right_unsigned" Uniform(Two, FLOATS, None);
            /// JavaScript's unary `-`.
            JsNegate "om.js.negate" "om.js_negate" Uniform(One, FLOATS, None);
            /// JavaScript's `<`.
            JsLess "om.js.less" "om.js_less" Uniform(Two, PRIMITIVES, BOOLEAN);
            /// JavaScript's `<=`.
            JsLessEqual "om.js.less_equal" "om.js_less_equal" Uniform(Two, PRIMITIVES, BOOLEAN);
            /// JavaScript's `===`.
            JsEqual "om.js.equal" "om.js_equal" Uniform(Two, PRIMITIVES, BOOLEAN);
            /// JavaScript's ToNumber.
            JsToNumber "om.js.to_number" "om.js_to_number" Uniform(One, PRIMITIVES, Some(TypeId::FLOAT));
            /// JavaScript's ToString.
            JsToString "om.js.to_string" "om.js_to_string" Uniform(One, PRIMITIVES, Some(TypeId::STRING));
            /// JavaScript's `!`.
            JsNot "om.js.not" "om.js_not" Uniform(One, PRIMITIVES, BOOLEAN);
            /// How many UTF-16 units a string has, or elements a list.
            JsLength "om.js.length" "om.js_length" Uniform(One, StringsAndLists, Some(TypeId::FLOAT));
        }
    };
}

pub(crate) use om_ops;

macro_rules! define_opcodes {
    ($($(#[doc = $doc:literal])+ $opcode:ident $name:literal $hosted:literal $form:expr;)*) => {
        /// A kind of op.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($(#[doc = $doc])+ $opcode,)*
        }

        impl Opcode {
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$opcode),)*
                    _ => None,
                }
            }

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$opcode => $name,)* }
            }

            pub(crate) fn form(self) -> Form {
                use {Count::*, Domain::*, Form::*};
                match self { $(Self::$opcode => $form,)* }
            }
        }
    };
}

om_ops!(define_opcodes);
