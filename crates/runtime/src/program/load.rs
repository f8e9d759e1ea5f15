//! Bringing compiled code into a context.

use crate::abi::data::{Program, Unit};
use crate::builtins::intrinsic::intrinsic;
use crate::vm::builtin::Builtin;
use crate::vm::context::Context;
use crate::vm::key::IntoKey;
use crate::vm::object::Function;
use crate::vm::value::{Completion, Value};

/// Interns a unit's strings, and fills in the words of its data that depend on the context.
fn load_unit(cx: &mut Context, unit: &'static Unit) -> Completion<()> {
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
            cx.watch_builtin(holder, key, &builtin.value);
        }
        Ok(())
    })
}

/// Loads a program's units, and calls its main function.
pub fn join(cx: &mut Context, program: &Program) -> Completion {
    // SAFETY: a program's code and data stay loaded for as long as its context.
    cx.code.programs.push(unsafe { &*std::ptr::from_ref(program) });
    // SAFETY: the compiler points each at a variable, which lives as long as its code.
    cx.code.globals.extend(program.globals.items().iter().map(|&global| unsafe { &*global }));
    for &unit in program.units.items() {
        // SAFETY: the compiler points each at one of the program's units.
        load_unit(cx, unsafe { &*unit })?;
    }
    // SAFETY: the compiler points it at the program's main function.
    let main = unsafe { &*program.main };
    let shape = cx.closure_shape(main.kind);
    let main = Function::compiled(cx, shape, main, &[]);
    main.enter(cx, Value::UNDEFINED, Value::UNDEFINED, &[])
}
