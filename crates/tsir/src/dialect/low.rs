//! The `low` dialect: the runtime's layout, guards and machine arithmetic. It is ours, and not API.

macro_rules! low_ops {
    ($callback:ident $($ts_rows:tt)*) => { $callback! { $($ts_rows)*
        /// An integer constant.
        Int "low.int" [Integer] () -> Int, Pure;
    } };
}

pub(crate) use low_ops;
