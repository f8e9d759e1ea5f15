//! Expressions and patterns. Parentheses are gone.

use tsir::internal::Text;
use tsir::internal::semantics::Arithmetic;

use super::*;

/// A number that compares by its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Number(u64);

impl Number {
    pub fn new(value: f64) -> Self {
        Self(value.to_bits())
    }

    pub fn value(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// How a number literal is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// A whole number that is written with a point or an exponent, or is too large for any sized type.
    Float,
    /// An integer so large that a `number` may not hold it exactly, with its exact value.
    Integer(i128),
}

/// A primitive that is written out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Literal {
    Null,
    Boolean(bool),
    Number(Number),
    String(Text),
    /// Its digits, in decimal.
    BigInt(Name),
}

/// The [`Expr::Intrinsic`]s that `import()` and `import.meta` are calls of.
pub(crate) const IMPORT: &str = "Modules.import";
pub(crate) const IMPORT_META: &str = "Modules.meta";

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Expr {
    /// Something that has been reported as an error.
    Invalid,
    Literal(Literal),
    RegExp {
        pattern: Name,
        flags: Name,
    },
    /// There is one more string than there are values.
    Template {
        strings: Vec<Text>,
        values: Vec<ExprId>,
    },
    TaggedTemplate(Box<TaggedTemplate>),
    /// An identifier, even `undefined` or `arguments`.
    Name(Reference),
    This(ScopeId),
    /// `super`, which appears only as the object of a `Member` or `Index`, or as the callee of a `Call`.
    Super(ScopeId),
    NewTarget,
    /// One of the runtime's functions, by its path. Constructs such as `import()` are lowered to calls of these.
    Intrinsic(&'static str),
    /// The runtime's record of the module.
    Module,
    /// `None` is a hole.
    Array(Vec<Option<Argument>>),
    Object(Vec<Property>),
    /// A function expression or arrow.
    Function(FunctionId),
    Class(ClassId),
    /// `object.name`, or if `optional`, `object?.name`.
    Member {
        object: ExprId,
        name: Ident,
        optional: bool,
    },
    /// `object.#name`. The reference's name has the `#`.
    PrivateMember {
        object: ExprId,
        name: Reference,
        optional: bool,
    },
    Index {
        object: ExprId,
        index: ExprId,
        optional: bool,
    },
    Call {
        call: Call,
        optional: bool,
    },
    New(Call),
    /// The whole of an optional chain. When an `optional` link inside it meets `null` or `undefined`, evaluation skips
    /// to here.
    Chain(ExprId),
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Update {
        increment: bool,
        prefix: bool,
        target: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    Logical {
        op: LogicalOp,
        left: ExprId,
        right: ExprId,
    },
    /// `#name in object`.
    PrivateIn {
        name: Reference,
        object: ExprId,
    },
    /// `target = value`.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `[a, b] = value` or `{ a, b } = value`. The pattern's leaves are [`Pattern::Target`]s.
    Destructure {
        pattern: PatternId,
        value: ExprId,
    },
    /// `target += value` and the like.
    CompoundAssign {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    /// `target ??= value` and the like.
    LogicalAssign {
        op: LogicalOp,
        target: ExprId,
        value: ExprId,
    },
    Conditional {
        test: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Sequence(Vec<ExprId>),
    Await(ExprId),
    Yield {
        value: Option<ExprId>,
        delegate: bool,
    },
    /// An expression with type syntax that changes nothing at run time.
    Typed {
        value: ExprId,
        typing: Typing,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Typing {
    /// `value as T` or `<T>value`.
    As(TypeSyntaxId),
    AsConst,
    Satisfies(TypeSyntaxId),
    NonNull,
    /// `value<T>`.
    Instantiate(Vec<TypeSyntaxId>),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub callee: ExprId,
    pub type_arguments: Vec<TypeSyntaxId>,
    pub arguments: Vec<Argument>,
}

/// An argument, or an element of an array literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Argument {
    pub value: ExprId,
    pub spread: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TaggedTemplate {
    pub tag: ExprId,
    pub type_arguments: Vec<TypeSyntaxId>,
    /// `None` where an escape is invalid.
    pub cooked: Vec<Option<Text>>,
    pub raw: Vec<Text>,
    pub values: Vec<ExprId>,
}

/// The name of a property or class member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// An identifier, string or number, as the string that it stands for.
    Named(Ident),
    Computed(ExprId),
    Private(Reference),
}

impl Key {
    /// The name, or nothing for a computed key.
    pub fn name(&self) -> &str {
        match self {
            Self::Named(Ident { name, .. }) | Self::Private(Reference { name, .. }) => name,
            Self::Computed(_) => "",
        }
    }
}

/// A member of an object literal.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Property {
    /// `key: value`, or the shorthand.
    Value {
        key: Key,
        value: ExprId,
    },
    /// A method, getter or setter, as the function's role says.
    Method {
        key: Key,
        function: FunctionId,
    },
    Spread(ExprId),
    /// `__proto__: value`.
    Prototype(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Minus,
    Plus,
    Not,
    BitNot,
    TypeOf,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    LooseEqual,
    LooseNotEqual,
    StrictEqual,
    StrictNotEqual,
    In,
    InstanceOf,
}

impl BinaryOp {
    pub fn is_equality(self) -> bool {
        matches!(self, Self::LooseEqual | Self::LooseNotEqual | Self::StrictEqual | Self::StrictNotEqual)
    }

    /// The operator, if it takes two numbers to a number.
    pub fn arithmetic(self) -> Option<Arithmetic> {
        Some(match self {
            Self::Add => Arithmetic::Add,
            Self::Subtract => Arithmetic::Subtract,
            Self::Multiply => Arithmetic::Multiply,
            Self::Divide => Arithmetic::Divide,
            Self::Remainder => Arithmetic::Remainder,
            Self::Power => Arithmetic::Power,
            Self::BitAnd => Arithmetic::BitAnd,
            Self::BitOr => Arithmetic::BitOr,
            Self::BitXor => Arithmetic::BitXor,
            Self::ShiftLeft => Arithmetic::ShiftLeft,
            Self::ShiftRight => Arithmetic::ShiftRight,
            Self::ShiftRightUnsigned => Arithmetic::ShiftRightUnsigned,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogicalOp {
    And,
    Or,
    Coalesce,
}

/// What a declaration, parameter or destructuring assignment gives values to.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// A name being declared, and the scope in which that is written.
    Binding {
        binding: BindingId,
        scope: ScopeId,
    },
    /// Something being assigned to.
    Target(ExprId),
    /// `None` is a hole.
    Array {
        elements: Vec<Option<PatternElement>>,
        rest: Option<PatternId>,
    },
    Object {
        properties: Vec<(Key, PatternElement)>,
        rest: Option<PatternId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PatternElement {
    pub pattern: PatternId,
    pub default: Option<ExprId>,
}
