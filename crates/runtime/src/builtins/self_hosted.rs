//! The *self-hosted* built-ins, which are written in TypeScript and run before the program. Each hands the runtime its
//! values under names, and this is where the runtime finds them again.

use super::intrinsic::intrinsic;
use super::missing;
use super::prelude::*;
use crate::abi::node;

/// What has been provided under a name. There is nothing unless the program was linked with the file that provides it.
pub fn provided(cx: &mut Context, name: &str) -> Option<Value> {
    let all = cx.realm.singleton_if_made("self-hosted")?.as_object()?;
    let key = name.into_key(cx);
    all.stored(cx, key)?.data_value()
}

fn provisions(cx: &mut Context) -> Completion<Object> {
    cx.singleton("self-hosted", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

pub fn provide(cx: &mut Context, name: Value, value: Value) -> Completion {
    let key = name.to_key(cx)?;
    provisions(cx)?.put(cx, key, value, Flags::DATA);
    Ok(value)
}

/// What has been provided under a name, or one of the runtime's parts, or a module that Node has and this lacks.
pub fn find(cx: &mut Context, name: &str) -> Completion {
    let found = provisions(cx)?.get(cx, name)?;
    let made = match cx.realm.part(name) {
        _ if !found.is_undefined() => return Ok(found),
        Some(part) => {
            let object = Object::new(cx);
            cx.add_methods(object, part.methods);
            object
        }
        None if name.starts_with(node::SCHEME) => missing::missing_object(cx, name.into()),
        None => return Ok(found),
    };
    provisions(cx)?.put(cx, name, made, Flags::DATA);
    Ok(made.into())
}

/// Calls a function that is self-hosted or in an optional part. It is linked only if the program spells the name of a
/// method that needs it, so this throws if the program has reached that method by a computed name.
pub fn call(cx: &mut Context, name: &str, this: Value, arguments: &[Value]) -> Completion {
    let function = match find(cx, name)?.defined() {
        Some(provided) => provided,
        None => intrinsic(cx, name)?,
    };
    if !function.is_callable() {
        return Err(cx.type_error(&format!("Reaching `{name}` by a computed name is not supported")));
    }
    cx.call(function, this, arguments)
}
