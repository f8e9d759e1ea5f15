//! Bigint values.

use num_traits::Num;

use crate::context::Context;
use crate::gc::{Gc, Header, private_kind};
use crate::string::Units;
use crate::value::Value;

/// The arithmetic type inside a bigint.
pub type Integer = num_bigint::BigInt;

pub type BigInt = Gc<BigIntCell>;

#[repr(C)]
pub struct BigIntCell {
    header: Header,
    pub integer: Integer,
}

impl Context {
    pub fn bigint(&mut self, integer: Integer) -> Value {
        self.heap.count_outside(integer.bits() as usize / 8);
        self.allocate(BigIntCell { header: Header::new(private_kind::BIGINT, 0), integer }, 0).into()
    }
}

/// [StringToBigInt](https://tc39.es/ecma262/#sec-stringtobigint).
pub fn parse(units: Units) -> Option<Integer> {
    let text = units.slice(units.trimmed(true, true)).to_string();
    let (radix, digits) = crate::semantics::radix_prefix(&text).unwrap_or((10, &text));
    let unsigned = if radix == 10 { digits.strip_prefix(['+', '-']).unwrap_or(digits) } else { digits };
    match text.as_str() {
        "" => Some(Integer::ZERO),
        _ if unsigned.chars().all(|digit| digit.is_digit(radix)) => Integer::from_str_radix(digits, radix).ok(),
        _ => None,
    }
}
