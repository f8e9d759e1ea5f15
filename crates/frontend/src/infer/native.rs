//! What the native extensions mean in one body, as the checker hands it to `generate`: plain data, with no types.

use rustc_hash::FxHashMap;
use tsir::internal::abi::c::CSignature;
use tsir::internal::semantics::{Scalar, Wrapping};

use crate::hir::{ExprId, FunctionId, Literal, Name, PatternId, Reference, ScopeId};
use crate::syntax::Definition;

/// It is empty for a body that is valid TypeScript.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Native {
    /// The expressions that mean something else than in TypeScript.
    pub forms: FxHashMap<ExprId, Form>,
    /// For a value that is read through a sized type.
    pub reads: FxHashMap<ExprId, Conversion>,
    /// What an expression's surroundings then do to its value.
    pub entries: FxHashMap<ExprId, Entry>,
    /// For what is written to a target.
    pub stores: FxHashMap<ExprId, Conversion>,
    pub patterns: FxHashMap<PatternId, Conversion>,
    /// The fields that start as a zero, by the scope of their initialiser or class and their position.
    pub zeros: FxHashMap<(ScopeId, usize), Scalar>,
    /// What a `catch` takes, by its scope.
    pub catches: FxHashMap<ScopeId, Vec<Test>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conversion {
    pub to: Scalar,
    pub from: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Anything,
    /// Any value but a number or bigint is left as it is.
    Numeric,
    /// A `char`, whose code is taken.
    Char,
}

impl From<Scalar> for Conversion {
    fn from(to: Scalar) -> Self {
        Self { to, from: Source::Anything }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Convert(Conversion),
    /// Nothing: its parts have been converted, so it is of this type already.
    Holds(Scalar),
    /// It has `next`, whose results have their value and their `done` under these keys.
    Iterator([Name; 2]),
    /// It has a `length`, and elements or, if this holds, perhaps a `get`.
    Indexed(bool),
    /// An object literal gets the prototype of a class.
    Adopt(ClassValue),
    /// A pointer from C gets the type that has this text.
    Cast(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// It cannot be compiled, and this is why.
    Refused(String),
    Constant(Literal),

    // Operators.
    Operator(Operation),
    /// `===` or one of its kin, on references.
    SamePlace,
    /// `instanceof` a type.
    Is(Vec<Test>),

    // Names.
    Print,
    Assert,
    /// What may be the C function of a name.
    CFunction(Name, CSignature),

    // Members and elements.
    /// A tuple's element at this position.
    Label(usize),
    /// `object.super`.
    Base,
    /// A static member, which may take the instance as its `this`.
    Static {
        class: Option<Definition>,
        takes_instance: bool,
    },
    /// What a namespace does not export.
    Hidden(Definition),
    /// A function that takes the object as its `this`, or else as its first argument. `None` stands for `view`.
    Extension {
        function: Option<Definition>,
        takes_this: bool,
    },
    /// An element by way of `get` and `set`, which the object has for certain or may have.
    Indexer {
        is_certain: bool,
    },
    Offset,

    // Calls.
    Construct,
    ExplicitReceiver,
    Refer,
    Dereference,
    /// A call of what may be a C function, or why it throws if that is so.
    CallC(Name, Result<CSignature, String>),
    /// A type guard that is false unless its argument at `subject` meets a constraint. The caller of `function` may
    /// have decided that, in this bit of its `this`.
    Guard {
        subject: usize,
        tests: Vec<Test>,
        decided: Option<(FunctionId, usize)>,
    },
    /// A call that decides its callee's guards.
    Decides(u32),

    // `new` on a type.
    Zeros {
        length: Option<ExprId>,
        zero: Zero,
    },
    Cell(Zero),
}

/// An operator with a sized operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Wrapping(Wrapping, Scalar),
    /// The language's own operator, between conversions. An equality is then loose.
    Plain {
        operands: [Option<Conversion>; 2],
        result: Option<Scalar>,
    },
}

/// How code gets hold of a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ClassValue {
    Global(Definition),
    Named(Reference),
}

/// One way for a value to be of a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    /// `typeof` gives this.
    Kind(&'static str),
    Equals(Literal),
    /// It is an integer or `char` that converting leaves the same.
    Fits(Scalar),
    Instance(ClassValue),
    Array,
    /// It is not nullish, and has these properties.
    Has(Vec<Name>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Zero {
    Undefined,
    Sized(Scalar),
    Literal(Literal),
    Tuple(Vec<Zero>),
}
