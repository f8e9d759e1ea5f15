//! Getting the data of compiled code ready for the functions that it calls.

use crate::abi::data::Unit;
use crate::builtins::intrinsic::intrinsic;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::IntoKey;
use crate::vm::value::{Completion, Value};

/// Interns a unit's strings, and fills in the words of its data that depend on the context.
pub fn load_unit(cx: &mut Context, unit: &'static Unit) -> Completion<()> {
    cx.code.units.push(unit);
    let strings = unit.values.items();
    for (slot, text) in strings.iter().zip(unit.strings.items()) {
        slot.set(Value::from(cx.intern_units(text.units())).bits());
        cx.code.has_new_literals = true;
    }
    for cache in unit.caches.items() {
        cache.key.set(strings[cache.key.get() as usize].get());
    }
    unit.builtins.items().iter().try_for_each(|builtin| {
        let key = cx.intern_units(builtin.name.units()).into_key(cx);
        let path = builtin.holder.units().to_string();
        // Code may watch a method by its name alone, in a program that has no such class.
        let is_absent =
            |&(name, class): &(&str, Builtin)| path.split('.').next() == Some(name) && !cx.realm.is_linked(class);
        if !Builtin::ALL.iter().any(is_absent)
            && let Some(holder) = intrinsic(cx, &path)?.as_object()
        {
            // Other code may have run by now, and put something else there.
            let current = holder.rely_on(cx, key).map_or(Value::UNDEFINED, |(value, _)| value);
            if is_original(cx, &path, &builtin.name.units().to_string(), current)? {
                cx.watch_builtin(holder, key, &builtin.value, current);
            } else {
                builtin.value.set(Value::EMPTY.bits());
            }
        }
        Ok(())
    })
}

/// Whether a value is the global, the method or the getter that the runtime has put under a name.
fn is_original(cx: &mut Context, holder: &str, name: &str, value: Value) -> Completion<bool> {
    if holder == "globalThis" && value.is_object() {
        return Ok(intrinsic(cx, name)? == value);
    }
    let method = value.as_function().and_then(|function| function.method());
    Ok(method.is_some_and(|method| method.name.rsplit(' ').next() == Some(name)))
}
