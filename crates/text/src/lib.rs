//! The compiler that a running program uses: the front end, the required passes, and the lowering to bytecode.
//!
//! It keeps nothing between requests. tsir's own compiler has it as a Rust library, and an executable as a shared one.

mod bundling;
mod prebuilding;
mod requests;

/// What the other tsir crates need. It changes with every release and is not API.
#[doc(hidden)]
pub mod internal {
    pub use crate::bundling::bundle_code;
    pub use crate::requests::tsir_compile_text;
}
