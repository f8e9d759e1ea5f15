//! References and C's pointers. They are objects that only the runtime makes, so no cast can forge an address.

use std::rc::Rc;

use super::{memory, parse_type};
use crate::abi::c::CType;
use crate::builtins::prelude::*;
use crate::gc::{Trace, Tracer};

pub static REFERENCE: Definition = Definition { tag: Some("Reference"), ..Definition::EMPTY };

#[derive(Clone)]
pub enum Reference {
    /// A variable, reached through a getter and a setter that have captured it. Pointer arithmetic changes `offset`,
    /// and the reference can be used only while that is 0.
    Variable {
        get: Value,
        set: Value,
        offset: f64,
    },
    /// A property. Its `offset` is as a variable's.
    Property {
        owner: Value,
        key: Value,
        offset: f64,
    },
    Element {
        array: Object,
        index: f64,
    },
    /// It comes from C, and nothing checks it. An opaque one has no type.
    Address {
        address: usize,
        ty: Option<Rc<CType>>,
    },
}

// SAFETY: it traces each variant's values. An address is outside the heap.
unsafe impl Trace for Reference {
    fn trace(&self, tracer: &mut Tracer) {
        match *self {
            Self::Variable { get: first, set: second, .. } | Self::Property { owner: first, key: second, .. } => {
                tracer.trace(&(first, second))
            }
            Self::Element { array, .. } => tracer.trace(&array),
            Self::Address { .. } => {}
        }
    }
}

impl Payload for Reference {}

impl Reference {
    pub fn into_value(self, cx: &mut Context) -> Value {
        let prototype = cx.prototype(Builtin::Reference);
        Object::with_payload(cx, prototype, self).into()
    }

    /// Throws unless it names something that is there.
    pub fn check(&self, cx: &mut Context) -> Completion<()> {
        let is_inside = match *self {
            Self::Variable { offset, .. } | Self::Property { offset, .. } => offset == 0.0,
            Self::Element { array, index } => index.fract() == 0.0 && (0.0..array.length(cx)? as f64).contains(&index),
            Self::Address { .. } => true,
        };
        if is_inside { Ok(()) } else { Err(cx.range_error("The reference is out of range")) }
    }

    pub fn load(&self, cx: &mut Context) -> Completion {
        self.check(cx)?;
        match *self {
            Self::Variable { get, .. } => cx.call(get, Value::UNDEFINED, &[]),
            Self::Property { owner, key, .. } => key.to_key(cx).and_then(|key| cx.get(owner, key)),
            Self::Element { array, index } => array.get(cx, index as u64),
            // SAFETY: the address is C's, and the program has said what is there.
            Self::Address { address, ref ty } => typed(cx, ty).map(|ty| unsafe { memory::load(cx, address, ty) }),
        }
    }

    pub fn store(&self, cx: &mut Context, value: Value) -> Completion<()> {
        self.check(cx)?;
        match *self {
            Self::Variable { set, .. } => cx.call(set, Value::UNDEFINED, &[value]).map(drop),
            Self::Property { owner, key, .. } => key.to_key(cx).and_then(|key| cx.set(owner, key, value, true)),
            Self::Element { array, index } => array.set(cx, index as u64, value),
            Self::Address { address, ref ty } => {
                let ty = typed(cx, ty)?;
                // SAFETY: the address is C's, and the program has said what is there.
                unsafe { memory::store(cx, address, ty, value, memory::word_of) }
            }
        }
    }

    /// The reference that is some elements further on.
    pub fn moved(&self, cx: &mut Context, count: f64) -> Completion<Self> {
        let mut moved = self.clone();
        match &mut moved {
            Self::Variable { offset, .. } | Self::Property { offset, .. } | Self::Element { index: offset, .. } => {
                *offset += count
            }
            Self::Address { .. } if count.fract() != 0.0 => return Err(cx.range_error("The offset is not an integer")),
            Self::Address { address, ty } => {
                *address = address.wrapping_add_signed((count as isize).wrapping_mul(typed(cx, ty)?.size() as isize))
            }
        }
        Ok(moved)
    }

    fn is_same(&self, cx: &mut Context, other: &Self) -> bool {
        match (self, other) {
            (Self::Address { address, .. }, Self::Address { address: other, .. }) => address == other,
            (Self::Element { array, index }, Self::Element { array: other, index: at }) => {
                array == other && index == at
            }
            (&Self::Property { owner, key, offset }, &Self::Property { owner: other, key: name, offset: by }) => {
                cx.strict_equal(owner, other) && cx.strict_equal(key, name) && offset == by
            }
            // Only a variable that both share can change through the one and be seen through the other.
            (&Self::Variable { get, set, offset }, &Self::Variable { get: other, offset: by, .. }) => {
                offset == by && (get.bits() == other.bits() || shares_variable(cx, [get, set, other]).unwrap_or(false))
            }
            _ => false,
        }
    }
}

/// Whether two references are to one variable. It stores a value that nothing else holds through the first, looks for
/// that through the second, and then puts the old value back.
fn shares_variable(cx: &mut Context, [get, set, other]: [Value; 3]) -> Option<bool> {
    let mut call = |function, arguments: &[Value]| {
        let outcome = cx.call(function, Value::UNDEFINED, arguments);
        cx.attempt(outcome).ok()?.ok()
    };
    let held = call(get, &[])?;
    call(set, &[set])?;
    let seen = call(other, &[]);
    call(set, &[held])?;
    Some(seen?.bits() == set.bits())
}

fn typed<'a>(cx: &mut Context, ty: &'a Option<Rc<CType>>) -> Completion<&'a CType> {
    ty.as_deref().ok_or_else(|| cx.type_error("An opaque pointer must first be cast to a reference of a sized type"))
}

pub fn given<'a>(cx: &mut Context, value: Value) -> Completion<&'a Reference> {
    value.with_payload().map(|found| found.1).ok_or_else(|| cx.type_error_about("{} is not a reference", value))
}

pub fn to_variable(cx: &mut Context, call: &Call) -> Completion {
    Ok(Reference::Variable { get: call.argument(0), set: call.argument(1), offset: 0.0 }.into_value(cx))
}

pub fn to_property(cx: &mut Context, call: &Call) -> Completion {
    let owner = call.argument(0);
    let key = call.argument(1);
    let object = owner.to_object(cx)?;
    let is_list = owner.as_typed_array().is_some() || crate::builtins::array::is_array(cx, owner)?;
    let reference = match key.as_number() {
        Some(index) if is_list => Reference::Element { array: object, index },
        _ => Reference::Property { owner, key: key.to_key(cx)?.visible(cx), offset: 0.0 },
    };
    Ok(reference.into_value(cx))
}

pub fn offset(cx: &mut Context, call: &Call) -> Completion {
    let start = given(cx, call.argument(0))?;
    let count = call.argument(1).to_number(cx)?;
    Ok(start.moved(cx, count)?.into_value(cx))
}

/// Gives a pointer from C the type that is behind it. Any other value stays as it is.
pub fn cast(cx: &mut Context, call: &Call) -> Completion {
    let Some((_, &Reference::Address { address, .. })) = call.argument(0).with_payload() else {
        return Ok(call.argument(0));
    };
    let ty = Some(parse_type(cx, call.argument(1))?.into());
    Ok(Reference::Address { address, ty }.into_value(cx))
}

/// `===`, except that references are the same if they name one place.
pub fn are_same(cx: &mut Context, call: &Call) -> Completion {
    let [left, right] = [0, 1].map(|index| call.argument(index));
    Ok(match left.with_payload::<Reference>().zip(right.with_payload()) {
        Some(((_, left), (_, right))) => left.is_same(cx, right),
        None => cx.strict_equal(left, right),
    }
    .into())
}
