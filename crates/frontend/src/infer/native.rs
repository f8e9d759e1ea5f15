//! What the native extensions mean in one body, as the checker hands it to `generate`: plain data, with no types.

use rustc_hash::FxHashMap;
use tsir::internal::abi::c::CSignature;
use tsir::internal::semantics::{Scalar, Wrapping};

use crate::hir::{ExprId, FunctionId, Literal, Name, PatternId, Reference, ScopeId};
use crate::syntax::Definition;

/// The uses of the native extensions in one body. It is empty for a body that is valid TypeScript.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Native {
    /// The expressions that mean something else than in TypeScript.
    pub forms: FxHashMap<ExprId, Form>,
    /// The conversion of each value that is read as a sized type. Types are unsound, so the value may not be in range
    /// yet.
    pub reads: FxHashMap<ExprId, Conversion>,
    /// What is done to an expression's value as it *enters* the type that its context wants, as an argument enters its
    /// parameter's type.
    pub entries: FxHashMap<ExprId, Entry>,
    /// The conversion of the values that are assigned to each target.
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
    /// No conversion is needed, because the expression's parts have been converted to this type already.
    Holds(Scalar),
    /// The value is iterated by calling its `next`. Each result has its value and its `done` under these two keys.
    Iterator([Name; 2]),
    /// The value is iterated by index, up to its `length`. If the flag is set, its elements may have to be read with
    /// its `get` method.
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
    /// An equality operator on two references, which compares the places that they refer to.
    SamePlace,
    /// `instanceof` a type.
    Is(Vec<Test>),

    // Names.
    Print,
    Assert,
    /// A declared function, which may turn out to be the C function of this name.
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
    /// An element that is accessed through the object's `get` and `set` methods. Unless `is_certain`, the object may
    /// lack them.
    Indexer {
        is_certain: bool,
    },
    Offset,

    // Calls.
    Construct,
    ExplicitReceiver,
    Refer,
    Dereference,
    /// A call of a declared function that may turn out to be C's. The error is the message that the call then throws.
    CallC(Name, Result<CSignature, String>),
    /// A call of a generic type guard, which is false unless its argument at `subject` passes one of the `tests`. If
    /// `decided` is set, the caller of that function may have given the verdict already, in that bit of `this`.
    Guard {
        subject: usize,
        tests: Vec<Test>,
        decided: Option<(FunctionId, usize)>,
    },
    /// A call whose type arguments decide its callee's guards. The verdicts are the bits of this number.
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
