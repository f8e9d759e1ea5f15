//! The instructions, and how they name values.
//!
//! Nearly every op becomes one of the `Runtime` instructions, which calls the function that the op's row names. The others
//! steer control, reach into cells, or have the common case of such a function inline and call it for the rest.

use serde::{Deserialize, Serialize};

/// A word that names a value: its low two bits say in which of three arrays that is, and the others where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Operand(pub u32);

impl Operand {
    /// One of the frame's registers. Only these are written to.
    pub const fn register(number: u32) -> Self {
        Self(number << 2)
    }

    /// A word of the pool.
    pub const fn constant(position: u32) -> Self {
        Self(position << 2 | 1)
    }

    /// One of the values that the running closure holds.
    pub const fn capture(position: u32) -> Self {
        Self(position << 2 | 2)
    }

    /// Whether it is a register.
    pub const fn is_register(self) -> bool {
        self.0 & 3 == 0
    }
}

/// What the interpreter is to do. The words that follow each are listed, and are operands unless more is said.
///
/// A `target` is the position of a word. An instruction reads all its operands before it writes its `result`, and does
/// not write that if it throws. One that starts with `If` has a last word of `target << 1 | truth`, and goes to the target
/// if its test gives that truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum Instruction {
    /// `result, value`.
    Move,
    /// `target`.
    Jump,
    /// `value`.
    Return,
    /// The number of the first op of a loop's header, and the number of words that a round counts for.
    Loop,
    /// In a generic copy: a loop's number, a count, and so many values. It returns those to the fast copy, if that waits.
    HandBack,

    /// `probe`, a count, and so many of the operands of the op that is about to run.
    Observe,
    /// `probe, value`: what the op has given.
    ObserveResult,
    /// `probe`, and 1 if the branch's condition was truthy or else 0.
    CountBranch,

    /// `result, function`. It calls the runtime's function at that address.
    Runtime0,
    /// `result, function`, and one argument.
    Runtime1,
    /// `result, function`, and two arguments.
    Runtime2,
    /// `result, function`, and three arguments.
    Runtime3,
    /// `result, function`, and four arguments.
    Runtime4,
    /// `result, function`, and five arguments.
    Runtime5,
    /// `result, first`, a count, and so many values. It copies those to the registers from `first` on, and gives their address.
    Gather,
    /// `result, callee, this, spelling, first`, a count, and so many arguments, which are gathered from `first` on.
    Call,

    /// `result, address`.
    Load,
    /// `address, value`.
    Store,
    /// `result, cell`, and an offset in bytes.
    LoadFromCell,
    /// `record, value`, and the number of a field.
    StoreField,
    /// `value, name`. It throws if the value is `empty`.
    CheckInitialized,

    /// `result, object, cache`.
    GetProperty,
    /// `result, object, cache`.
    GetLength,
    /// `result, object, value, cache`.
    SetProperty,
    /// `result, object, value, cache`.
    SloppySetProperty,
    /// `result, object, key`.
    GetElement,

    /// `result, left, right`, as have the next nine.
    Add,
    Subtract,
    Multiply,
    Divide,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    /// `result, value`.
    Increment,
    /// `result, value`.
    Decrement,

    /// `value`.
    IfTruthy,
    /// `value`.
    IfNullish,
    /// `value`.
    IfObject,
    /// `value, name`: whether `typeof value` is that name.
    IfType,
    /// `left, right`: whether they have the same bits.
    IfSame,
    /// `left, right`, as have the next five.
    IfStrictEqual,
    IfLooseEqual,
    IfLess,
    IfLessEqual,
    IfGreater,
    IfGreaterEqual,
}
