//! Values as C has them. All but a struct fit in a *word*, at its low end.

use std::ffi::CStr;
use std::rc::Rc;

use half::f16;

use super::reference::Reference;
use super::view;
use crate::abi::c::CType;
use crate::builtins::prelude::*;
use crate::semantics::Scalar;

/// The word for a value that needs no loan: a scalar, `null`, or a pointer that came from C.
pub fn word_of(cx: &mut Context, value: Value, ty: &CType) -> Completion<u64> {
    Ok(match (ty, value.with_payload()) {
        (CType::Scalar(Scalar::Char), _) => Scalar::unit_of(cx, value)? as i8 as u64,
        (CType::Scalar(Scalar::F16), _) => f16::from_f64(Scalar::F16.float_of(cx, value)?).to_bits().into(),
        (CType::Scalar(Scalar::F32), _) => (Scalar::F32.float_of(cx, value)? as f32).to_bits().into(),
        (CType::Scalar(Scalar::F64), _) => Scalar::F64.float_of(cx, value)?.to_bits(),
        (CType::Scalar(integer), _) => integer.word_of(cx, value)? as u64,
        (CType::Usize, _) => value.to_number(cx)? as u64,
        (CType::Bool, _) => value.is_truthy().into(),
        _ if value.is_nullish() => 0,
        (CType::Opaque | CType::Reference(_), Some((_, &Reference::Address { address, .. }))) => address as u64,
        _ => return Err(cx.type_error_about(&format!("{{}} does not fit the C type {ty} here"), value)),
    })
}

/// # Safety
/// A word that is a string must be null, or point to text that a NUL ends. Any other pointer must be C's.
pub unsafe fn value_of(cx: &mut Context, word: u64, ty: &CType) -> Value {
    let pointer = |cx: &mut Context, ty| Reference::Address { address: word as usize, ty }.into_value(cx);
    match ty {
        CType::Scalar(Scalar::Char) => Str::from_latin1(cx, &[word as u8]).into(),
        CType::Scalar(Scalar::F16) => Value::number(f16::from_bits(word as u16).to_f64()),
        CType::Scalar(Scalar::F32) => Value::number(f32::from_bits(word as u32).into()),
        CType::Scalar(Scalar::F64) => Value::number(f64::from_bits(word)),
        CType::Scalar(integer) => integer.integer(cx, integer.wrap(word as i64)),
        CType::Usize => word.into(),
        CType::Bool => (word as u8 != 0).into(),
        _ if word == 0 => Value::NULL,
        // SAFETY: the caller vouches for it.
        CType::String => cx.string(&unsafe { CStr::from_ptr(word as *const _) }.to_string_lossy()),
        CType::Reference(target) => pointer(cx, Some(Rc::new((**target).clone()))),
        _ => pointer(cx, None),
    }
}

/// What is at an address. A struct is a view of it.
///
/// # Safety
/// A value of the type must be there.
pub unsafe fn load(cx: &mut Context, address: usize, ty: &CType) -> Value {
    if let CType::Struct(_) = ty {
        return view::of_struct(cx, address, ty);
    }
    let mut bytes = [0; 8];
    // SAFETY: the caller vouches for the source, and the type fits a word.
    unsafe {
        std::ptr::copy_nonoverlapping(address as *const u8, bytes.as_mut_ptr(), ty.size());
        value_of(cx, u64::from_le_bytes(bytes), ty)
    }
}

/// Writes a value, with `encode` giving the word for each of its parts. A struct's fields are a tuple's elements.
///
/// # Safety
/// There must be room for the type at the address.
pub unsafe fn store(
    cx: &mut Context,
    address: usize,
    ty: &CType,
    value: Value,
    encode: fn(&mut Context, Value, &CType) -> Completion<u64>,
) -> Completion<()> {
    if let CType::Struct(_) = ty {
        return ty.fields().zip(0u64..).try_for_each(|((offset, field), index)| {
            let part = value.as_object().map_or(Ok(Value::UNDEFINED), |tuple| tuple.get(cx, index))?;
            // SAFETY: the field is inside the struct.
            unsafe { store(cx, address + offset, field, part, encode) }
        });
    }
    let bytes = encode(cx, value, ty)?.to_le_bytes();
    // SAFETY: the caller vouches for the destination, and the type fits a word.
    unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), address as *mut u8, ty.size()) };
    Ok(())
}
