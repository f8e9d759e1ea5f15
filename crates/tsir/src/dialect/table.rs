//! What is known about each op, gathered from the dialects' tables.

/// The type of an SSA value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Any value of the language, or the `empty` marker.
    Value,
    /// A mutable binding, which closures can share.
    Variable,
    /// An iteration in progress. It is used only as an operand, never passed to a block or stored.
    Iteration,
    /// An unboxed number.
    Float,
    /// A 64-bit integer.
    Int,
    /// A truth value.
    Bool,
    /// An address.
    Pointer,
    /// The state from which generic code can take over when a guard fails.
    Checkpoint,
}

impl Type {
    /// Every type.
    pub const ALL: &[Self] = &[
        Self::Value,
        Self::Variable,
        Self::Iteration,
        Self::Float,
        Self::Int,
        Self::Bool,
        Self::Pointer,
        Self::Checkpoint,
    ];
}

/// The kind of an [`Attr`](crate::code::Attr).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum AttrKind {
    Number,
    Integer,
    Text,
    Symbol,
}

/// What running an op may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Its result depends on its operands alone.
    Pure,
    /// It reads memory, and can be dropped if unused.
    Reads,
    /// It makes something new, and can be dropped if unused.
    Allocates,
    /// It writes memory, but neither throws nor runs the program's code.
    Writes,
    /// It leaves for the generic copy, through its last operand, unless its condition holds.
    Guards,
    /// It may throw, and does nothing else.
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
}

/// Calls `$callback!` with the rows of both dialects' tables. A row reads
/// `Name "dialect.name" [attr: Kind; more: Kind] (operand: Type; more: Type) -> Result, Effect;`.
macro_rules! for_each_op {
    ($callback:ident) => {
        $crate::dialect::ts::ts_ops! { crate::dialect::low::low_ops! $callback }
    };
}

pub(crate) use for_each_op;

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
        $opcode:ident $name:literal [$($attr:ident: $kind:ident),* $(; $more_attrs:ident: $more_kind:ident)?]
        ($($operand:ident: $ty:ident),* $(; $more:ident: $more_ty:ident)?) $(-> $result:ident)?,
        $effect:ident $(($targets:literal))?;
    )*) => {
        /// Which op an instruction is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Opcode { $($(#[doc = $doc])+ $opcode,)* }

        impl Opcode {
            /// Every op.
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
                    more_attrs: optional!($((stringify!($more_attrs), AttrKind::$more_kind))?),
                    operands: &[$((stringify!($operand), Type::$ty)),*],
                    more_operands: optional!($((stringify!($more), Type::$more_ty))?),
                    result: optional!($(Type::$result)?),
                    effect: $effect $(($targets))?,
                },)*];
                &TABLE[self as usize]
            }
        }
    };
}

for_each_op!(define_opcodes);

impl Opcode {
    /// What the op may do.
    pub fn effect(self) -> Effect {
        self.info().effect
    }

    /// Whether the op is of the `low` dialect.
    pub fn is_low(self) -> bool {
        self.info().name.starts_with("low.") && self != Self::Custom
    }

    /// Whether the op ends a block.
    pub fn is_terminator(self) -> bool {
        matches!(self.effect(), Effect::Ends(_) | Effect::Dispatches)
    }

    /// Whether the op may throw. Every such op has a result of type `Value`.
    pub fn may_throw(self) -> bool {
        matches!(self.effect(), Effect::Throws | Effect::Anything)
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
}
