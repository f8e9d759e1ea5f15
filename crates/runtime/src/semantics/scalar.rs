//! The sized types, and arithmetic that wraps. An integer is worked on as a *word*: its 64 bits, extended by its sign.

macro_rules! named {
    ($(#[$doc:meta])* $ty:ident { $($variant:ident $name:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum $ty { $($variant,)* }

        impl $ty {
            /// Each one, at the position of its number.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// What the IR calls it.
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// The one that the IR calls this.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|it| it.name() == name)
            }
        }
    };
}

named! {
    /// A machine type. As a value, `i64` and `u64` are bigints, `char` is a string, and the rest are numbers.
    Scalar {
        I8 "i8" I16 "i16" I32 "i32" I64 "i64" U8 "u8" U16 "u16" U32 "u32" U64 "u64" Index "index"
        F16 "f16" F32 "f32" F64 "f64" Char "char"
    }
}

named! {
    /// An operator on two integers of one type.
    Wrapping {
        Add "add" Subtract "subtract" Multiply "multiply" Divide "divide" Remainder "remainder"
        And "and" Or "or" Xor "xor" ShiftLeft "shift_left" ShiftRight "shift_right"
    }
}

impl Scalar {
    /// Its width in C.
    pub fn bits(self) -> u32 {
        match self {
            Self::I8 | Self::U8 | Self::Char => 8,
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::Index | Self::F64 => 64,
        }
    }

    /// Whether it is an integer type.
    pub fn is_integer(self) -> bool {
        !matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::Char)
    }

    /// Whether it is an integer type with negative values.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::Index)
    }

    /// Whether its values are bigints.
    pub fn is_big(self) -> bool {
        matches!(self, Self::I64 | Self::U64)
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> std::ops::RangeInclusive<i128> {
        let count = 1i128 << self.bits();
        if self.is_signed() { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
    }

    /// The word of this integer type that has the same low bits.
    #[inline]
    pub fn wrap(self, word: i64) -> i64 {
        let unused = 64 - self.bits();
        if self.is_signed() { word << unused >> unused } else { ((word as u64) << unused >> unused) as i64 }
    }
}

impl Wrapping {
    /// The result for two words of a type. Dividing by zero gives 0.
    pub fn apply(self, ty: Scalar, left: i64, right: i64) -> i64 {
        let count = right as u32 % ty.bits();
        ty.wrap(match (self, ty.is_signed()) {
            (Self::Add, _) => left.wrapping_add(right),
            (Self::Subtract, _) => left.wrapping_sub(right),
            (Self::Multiply, _) => left.wrapping_mul(right),
            (Self::Divide | Self::Remainder, _) if right == 0 => 0,
            (Self::Divide, true) => left.wrapping_div(right),
            (Self::Divide, false) => (left as u64 / right as u64) as i64,
            (Self::Remainder, true) => left.wrapping_rem(right),
            (Self::Remainder, false) => (left as u64 % right as u64) as i64,
            (Self::And, _) => left & right,
            (Self::Or, _) => left | right,
            (Self::Xor, _) => left ^ right,
            (Self::ShiftLeft, _) => left << count,
            (Self::ShiftRight, true) => left >> count,
            (Self::ShiftRight, false) => (left as u64 >> count) as i64,
        })
    }
}

/// A number truncated, modulo 2^64. NaN and the infinities give 0.
#[inline]
pub fn to_word(number: f64) -> i64 {
    const TWO_TO_THE_64: f64 = 18_446_744_073_709_551_616.0;
    if number.abs() < i64::MAX as f64 { number as i64 } else { (number % TWO_TO_THE_64) as i128 as i64 }
}
