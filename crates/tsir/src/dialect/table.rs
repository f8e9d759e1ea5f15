//! What is known about each op, gathered from the dialects' tables.

use serde::{Deserialize, Serialize};
use tsir_runtime::internal::abi::functions::RuntimeFn;

use super::Type;
use super::effects::Memory;
use crate::data::Attr;

/// The kind of an [`Attr`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum AttrKind {
    Number,
    Integer,
    Text,
    Symbol,
}

impl AttrKind {
    pub(crate) fn of(attr: &Attr) -> Self {
        match attr {
            Attr::Number(_) => Self::Number,
            Attr::Integer(_) => Self::Integer,
            Attr::Text(_) => Self::Text,
            Attr::Symbol(_) => Self::Symbol,
        }
    }
}

/// What running an op may do. A row may add, in brackets, the memory that it reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Its result depends on its operands alone.
    Pure,
    /// It reads memory, and can be dropped if unused.
    Reads,
    /// It makes something new, and can be dropped if unused.
    Allocates,
    /// It must stay where it is, but neither throws nor runs the program's code.
    Writes,
    /// It deoptimises, through its `exit`, unless its condition holds.
    Guards,
    /// It may throw, but does not run the program's code.
    Throws,
    /// It may run any code, and throw.
    Anything,
    /// It ends a block, with this many targets.
    Ends(usize),
    /// It ends a block, with one target or more.
    Dispatches,
}

/// The definition of an op.
#[derive(Debug)]
pub struct OpInfo {
    /// The name, with its dialect: `ts.add`.
    pub name: &'static str,
    /// The documentation.
    pub doc: &'static str,
    /// The names and kinds of the attributes that it must have.
    pub attrs: &'static [(&'static str, AttrKind)],
    /// The name and kind of any number of further attributes.
    pub more_attrs: Option<(&'static str, AttrKind)>,
    /// The names and types of the operands that it must have.
    pub operands: &'static [(&'static str, Type)],
    /// The name and type of any number of further operands.
    pub more_operands: Option<(&'static str, Type)>,
    /// The type of its result.
    pub result: Option<Type>,
    /// What it may do.
    pub effect: Effect,
    /// What it reads or, if its effect is `Writes` or `Throws`, writes.
    pub(crate) memory: &'static [Memory],
    /// The runtime's function that does all that it does, if there is one.
    pub runtime: Option<RuntimeFn>,
}

impl OpInfo {
    /// Whether all its operands and its result are values, and it has a result.
    pub fn takes_and_gives_values(&self) -> bool {
        self.result == Some(Type::Value)
            && self.operands.iter().chain(&self.more_operands).all(|it| it.1 == Type::Value)
    }
}

/// Calls `$callback!` with the rows of all the tables. A row reads
/// `Name "dialect.name" [attr: Kind; more: Kind] (operand: Type; more: Type) -> Result, Effect[Memory] = RuntimeFn;`.
macro_rules! for_each_op {
    ($callback:ident) => {
        $crate::dialect::ts::ts_ops! {
            crate::dialect::machine::machine_ops! crate::dialect::low::low_ops! $callback!
        }
    };
}

pub(super) use for_each_op;

macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

macro_rules! define_opcodes {
    ($(
        $(#[doc = $doc:literal])+
        $opcode:ident $name:literal [$($attr:ident: $kind:ident),* $(; $attrs:ident: $kinds:ident)?]
        ($($operand:ident: $ty:ident),* $(; $operands:ident: $types:ident)?) $(-> $result:ident)?,
        $effect:ident $(($targets:literal))? $([$($memory:ident),*])? $(= $runtime:ident)?;
    )*) => {
        /// Which kind of op something is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Opcode {
            $($(#[doc = $doc])+ $opcode,)*
            /// Any op that is in none of the tables.
            Foreign,
        }

        impl Opcode {
            /// Every op of the tables.
            pub const ALL: &[Self] = &[$(Self::$opcode,)*];

            /// The op with this name, such as `ts.add`.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$opcode),)*
                    _ => None,
                }
            }

            /// The op's definition.
            pub fn info(self) -> &'static OpInfo {
                use Effect::*;
                static TABLE: &[OpInfo] = &[$(OpInfo {
                    name: $name,
                    doc: concat!($($doc, "\n"),+),
                    attrs: &[$((stringify!($attr), AttrKind::$kind)),*],
                    more_attrs: optional!($((stringify!($attrs), AttrKind::$kinds))?),
                    operands: &[$((stringify!($operand), Type::$ty)),*],
                    more_operands: optional!($((stringify!($operands), Type::$types))?),
                    result: optional!($(Type::$result)?),
                    effect: $effect $(($targets))?,
                    memory: &[$($(Memory::$memory),*)?],
                    runtime: optional!($(RuntimeFn::$runtime)?),
                },)* FOREIGN];
                &TABLE[self as usize]
            }
        }
    };
}

/// What must be assumed of an op that says nothing of itself.
const FOREIGN: OpInfo = OpInfo {
    name: "",
    doc: "",
    attrs: &[],
    more_attrs: None,
    operands: &[],
    more_operands: None,
    result: None,
    effect: Effect::Anything,
    memory: &[],
    runtime: None,
};

for_each_op!(define_opcodes);

impl Opcode {
    /// What the op may do.
    pub fn effect(self) -> Effect {
        self.info().effect
    }

    /// Whether the op is of the `machine` dialect.
    pub fn is_machine(self) -> bool {
        self.info().name.starts_with("machine.")
    }

    /// Whether the op is of the `low` dialect.
    pub fn is_low(self) -> bool {
        self.info().name.starts_with("low.")
    }

    /// Whether the op ends a block.
    pub fn is_terminator(self) -> bool {
        matches!(self.effect(), Effect::Ends(_) | Effect::Dispatches)
    }

    /// Whether the op may throw. Every such op of the tables has a result of type `Value`.
    pub fn may_throw(self) -> bool {
        matches!(self.effect(), Effect::Throws | Effect::Anything)
    }

    /// Whether the op has a [`Site`](crate::Site): what it does depends on what it is given, or what it makes may grow.
    pub fn has_site(self) -> bool {
        self.effect() == Effect::Anything || matches!(self, Self::StrictEqual | Self::Branch | Self::Object)
    }

    /// Whether the op's result is a value that takes no work and no operands to make.
    pub fn is_constant(self) -> bool {
        use Opcode::*;
        matches!(self, Undefined | Null | True | False | Empty | Number | String | Float | Int)
    }

    /// Whether the op only shows a variable to a debugger.
    pub fn is_for_debugger(self) -> bool {
        matches!(self, Self::ShowVariable | Self::ShowValue | Self::ShowField)
    }

    /// Whether the op can be dropped when nothing uses its result.
    pub fn is_removable(self) -> bool {
        matches!(self.effect(), Effect::Pure | Effect::Reads | Effect::Allocates)
    }

    /// The position of the operand `exit`, if the op is a guard. It is always the last.
    pub(crate) fn exit_position(self) -> Option<usize> {
        let operands = self.info().operands;
        matches!(operands, [.., ("exit", Type::Checkpoint)]).then(|| operands.len() - 1)
    }
}
