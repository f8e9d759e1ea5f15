//! The language's operators, on any values.

mod arithmetic;
mod compare;
mod enumeration;
mod instance_of;

pub use arithmetic::{add, apply_to_integers, arithmetic, unary};
pub use compare::{compare, loose_equal};
pub use enumeration::Enumeration;
pub use instance_of::{
    HAS_INSTANCE, inherits_from, inherits_plainly, instance_of, is_usual_has_instance, ordinary_has_instance,
};
