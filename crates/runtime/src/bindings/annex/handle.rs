//! What a program holds for some state of the annex's, and the bytes that this lends.

use std::sync::Arc;

use crate::builtins::binary::Buffer;
use crate::builtins::prelude::*;
use crate::node::messages::Shareable;

/// The state itself, which any thread may use.
pub struct Foreign {
    pub address: usize,
    pub release: unsafe extern "C" fn(usize),
}

impl Drop for Foreign {
    fn drop(&mut self) {
        // SAFETY: the annex has given this function for this address.
        unsafe { (self.release)(self.address) }
    }
}

pub fn hold(cx: &mut Context, state: Foreign) -> Value {
    Object::holding(cx, Shareable(Arc::new(state))).into()
}

pub fn state_of(object: Object) -> Option<Arc<Foreign>> {
    object.payload::<Shareable>()?.0.clone().downcast().ok()
}

/// The buffer of a loan. The owner has each as a property, under its key.
///
/// # Safety
/// The bytes must be the owner's, and stay where they are until they are [recalled](recall).
pub unsafe fn lend(cx: &mut Context, owner: Object, key: Key, bytes: *mut [u8]) -> Value {
    owner.stored(cx, key).and_then(Property::data_value).unwrap_or_else(|| {
        // SAFETY: the caller vouches for the bytes.
        let buffer = unsafe { Buffer::lent_by(cx, owner, bytes) };
        owner.put(cx, key, buffer, Flags::DATA);
        buffer.into()
    })
}

pub fn recall(cx: &mut Context, owner: Object, key: Key) {
    let lent = owner.stored(cx, key).and_then(Property::data_value);
    if let Some((_, buffer)) = lent.and_then(Value::with_payload::<Buffer>) {
        buffer.detach(cx);
        owner.ordinary_delete(cx, key);
    }
}
