//! An op as an enum whose fields are its attributes and operands, by name.

use smallvec::SmallVec;
use tsir_runtime::internal::semantics::{Scalar, Wrapping};

use super::Opcode;
use super::table::for_each_op;
use crate::data::{Attr, ElementType, Layout, Local, Primitive, Symbol, Text};
use crate::ir::{Attrs, Value};

/// The Rust type of one kind of attribute.
trait FromAttr {
    fn from_attr(attr: &Attr) -> Self;
}

macro_rules! kinds {
    ($($kind:ident($inner:ident) => $ty:ty = $read:expr;)*) => {$(
        impl FromAttr for $ty {
            fn from_attr(attr: &Attr) -> Self {
                let Attr::$kind($inner) = attr else { misfit() };
                $read
            }
        }
    )*};
}

kinds! {
    Number(bits) => f64 = f64::from_bits(*bits);
    Integer(integer) => i64 = *integer;
    Text(text) => Text = text.clone();
    Symbol(symbol) => Symbol = symbol.clone();
}

macro_rules! rust_type {
    (Number) => {
        f64
    };
    (Integer) => {
        i64
    };
    ($same:ident) => {
        $same
    };
}

#[cold]
fn misfit() -> ! {
    panic!("an op does not fit its row of the table")
}

/// What is left of an op's attributes and operands while its fields are taken from them, in order.
struct Parts<'a> {
    attrs: std::slice::Iter<'a, Attr>,
    operands: std::slice::Iter<'a, Value>,
}

impl Parts<'_> {
    fn attr<T: FromAttr>(&mut self) -> T {
        T::from_attr(self.attrs.next().unwrap_or_else(|| misfit()))
    }

    fn attrs<T: FromAttr>(&mut self) -> Vec<T> {
        self.attrs.by_ref().map(T::from_attr).collect()
    }

    fn operand(&mut self) -> Value {
        *self.operands.next().unwrap_or_else(|| misfit())
    }

    fn operands(&mut self) -> Vec<Value> {
        self.operands.as_slice().to_vec()
    }
}

macro_rules! define_view {
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal [$($attr:ident: $kind:ident),* $(; $attrs:ident: $kinds:ident)?]
        ($($operand:ident: $ty:ident),* $(; $operands:ident: $types:ident)?) $(-> $result:ident)?,
        $effect:ident $(($targets:literal))? $([$($memory:ident),*])? $(= $runtime:ident)?;
    )*) => { pastey::paste! {
        /// An op's attributes and operands by name, to match on. [`Module::view`](crate::Module::view) gives it.
        ///
        /// The variants for `low` ops are not API.
        #[derive(Clone, Debug)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum View {
            $(
                #[doc = "`" $name "`"]
                $opcode {
                    $($attr: rust_type!($kind),)* $($attrs: Vec<rust_type!($kinds)>,)?
                    $($operand: Value,)* $($operands: Vec<Value>,)?
                },
            )*
            /// An op of another dialect.
            Foreign,
        }

        impl View {
            pub(crate) fn read(opcode: Opcode, attrs: &[Attr], operands: &[Value]) -> Self {
                let mut parts = Parts { attrs: attrs.iter(), operands: operands.iter() };
                match opcode {
                    $(Opcode::$opcode => Self::$opcode {
                        $($attr: parts.attr(),)* $($attrs: parts.attrs(),)?
                        $($operand: parts.operand(),)* $($operands: parts.operands(),)?
                    },)*
                    Opcode::Foreign => Self::Foreign,
                }
            }

            /// The inverse of [`Self::read`].
            pub(crate) fn into_parts(self) -> (Opcode, Attrs, Vec<Value>) {
                let mut attrs = SmallVec::new();
                let mut operands = Vec::new();
                let opcode = match self {
                    $(Self::$opcode { $($attr,)* $($attrs,)? $($operand,)* $($operands,)? } => {
                        $(push_attr(&mut attrs, $attr);)* $(push_attrs(&mut attrs, $attrs);)?
                        $(push_operand(&mut operands, $operand);)* $(push_operands(&mut operands, $operands);)?
                        Opcode::$opcode
                    })*
                    Self::Foreign => Opcode::Foreign,
                };
                (opcode, attrs, operands)
            }
        }
    } };
}

// These are apart so that the hundreds of arms above share their code.

#[inline(never)]
fn push_attr(attrs: &mut Attrs, attr: impl Into<Attr>) {
    attrs.push(attr.into());
}

#[inline(never)]
fn push_attrs(attrs: &mut Attrs, more: Vec<impl Into<Attr>>) {
    attrs.extend(more.into_iter().map(Into::into));
}

#[inline(never)]
fn push_operand(operands: &mut Vec<Value>, operand: Value) {
    operands.push(operand);
}

#[inline(never)]
fn push_operands(operands: &mut Vec<Value>, more: Vec<Value>) {
    operands.extend(more);
}

for_each_op!(define_view);

#[doc(hidden)]
impl View {
    /// The op that gives a constant.
    pub fn constant(value: Primitive) -> Self {
        match value {
            Primitive::Undefined => Self::Undefined {},
            Primitive::Null => Self::Null {},
            Primitive::Boolean(true) => Self::True {},
            Primitive::Boolean(false) => Self::False {},
            Primitive::Number(value) => Self::Number { value },
            Primitive::String(value) => Self::String { value },
        }
    }

    /// What the op gives, if it is a constant.
    pub fn as_constant(&self) -> Option<Primitive> {
        Some(match self {
            Self::Undefined {} => Primitive::Undefined,
            Self::Null {} => Primitive::Null,
            Self::True {} => Primitive::Boolean(true),
            Self::False {} => Primitive::Boolean(false),
            Self::Number { value } => Primitive::Number(*value),
            Self::String { value } => Primitive::String(value.clone()),
            _ => return None,
        })
    }

    /// If the op compares `typeof` of a value with one of the names that it can give: that name, and the value.
    pub fn type_test(&self, context: &pliron::context::Context) -> Option<(Text, Value)> {
        use crate::ir::prelude::ValueExt;
        const NAMES: [&str; 8] = ["undefined", "boolean", "number", "string", "symbol", "bigint", "object", "function"];
        let (Self::StrictEqual { left, right } | Self::LooseEqual { left, right }) = *self else { return None };
        match (left.definition(context)?, right.definition(context)?) {
            (Self::TypeOf { value }, Self::String { value: name })
            | (Self::String { value: name }, Self::TypeOf { value }) => {
                NAMES.iter().any(|known| name.is(known)).then_some((name, value))
            }
            _ => None,
        }
    }

    /// The function that the op makes a closure of.
    pub fn closure_of(&self) -> Option<&Symbol> {
        match self {
            Self::Closure { function, .. } | Self::MakeClosure { function, .. } => Some(function),
            _ => None,
        }
    }

    /// The layout that the op makes or checks.
    pub fn layout(&self) -> Option<Layout> {
        match self {
            Self::CheckLayout { claims, position, keys, .. }
            | Self::HasLayout { claims, position, keys, .. }
            | Self::NewObject { claims, position, keys, .. }
            | Self::ExtendObject { claims, position, keys, .. } => {
                Some(Layout { claims: *claims, position: *position, keys: keys.clone() })
            }
            Self::Object { keys, .. } => Some(Layout::of_literal(keys.clone())),
            _ => None,
        }
    }

    /// The variable that the op shows to a debugger, and its operand.
    pub fn shown(&self) -> Option<(Local, Value)> {
        match self {
            Self::ShowVariable { name, parameter, scope, variable: shown }
            | Self::ShowValue { name, parameter, scope, value: shown }
            | Self::ShowField { name, parameter, scope, record: shown } => {
                Some((Local::read(name.clone(), *parameter, scope), *shown))
            }
            _ => None,
        }
    }
}

/// The verifier has made sure of these.
#[doc(hidden)]
impl Text {
    /// The sized type that an attribute names.
    pub fn scalar(&self) -> Scalar {
        Scalar::named(&self.to_string()).unwrap_or_else(|| misfit())
    }

    /// The operator on sized integers that an attribute names.
    pub fn wrapping(&self) -> Wrapping {
        Wrapping::named(&self.to_string()).unwrap_or_else(|| misfit())
    }

    /// The type of element of the typed array whose class an attribute names, if it names one.
    pub fn element_type(&self) -> Option<ElementType> {
        ElementType::ALL.into_iter().find(|element| self.is(element.constructor_name()))
    }
}
