//! Finding the built-in that a `ts.intrinsic` names.

use super::prelude::*;
use super::self_hosted;

/// A built-in by its path from the global object, such as `Object.defineProperty`. The first name gives the original
/// even if the program has replaced that global. It may also be that of an internal object, a part or a self-hosted
/// module.
pub fn intrinsic(cx: &mut Context, path: &str) -> Completion {
    let mut names = path.split('.');
    let first = names.next().unwrap_or_default();
    let start = match cx.realm.catalogue.globals.iter().position(|(name, _)| *name == first) {
        Some(number) => cx.make_global(number.into()),
        None if first == "globalThis" => cx.realm.global().into(),
        None => match Builtin::ALL.iter().find(|(name, _)| *name == first) {
            Some(&(_, builtin)) if !cx.realm.is_linked(builtin) => {
                return Err(cx.type_error(&format!("The built-in `{first}` is not part of this program")));
            }
            Some(&(_, builtin)) => cx.constructor(builtin).into(),
            None => self_hosted::find(cx, first)?,
        },
    };
    names.try_fold(start, |holder, name| holder.as_object().map_or(Ok(Value::UNDEFINED), |holder| holder.get(cx, name)))
}
