//! The `var`s and functions of sloppy text, which belong to the function that has called `eval` or else to the global object.
//!
//! <https://tc39.es/ecma262/#sec-evaldeclarationinstantiation>

use super::chain::{Link, find_in, links};
use crate::abi::text::Layer;
use crate::builtins::prelude::*;

/// The function's layer. There is none if the variables are global.
fn variables<'a>(chain: Value) -> Option<&'a Link> {
    links(chain).find(|link| link.layer == Layer::Variables)
}

/// The lexical names of the scripts that have run, as the keys of an object.
fn published(cx: &mut Context) -> Completion<Object> {
    cx.singleton("lexical names of scripts", |cx| Object::with_prototype(cx, None).into()).to_object(cx)
}

fn is_blocked(cx: &mut Context, chain: Value, name: &str) -> Completion<bool> {
    let mut passed = links(chain).take_while(|link| link.layer != Layer::Variables);
    Ok(passed.any(|link| link.layer == Layer::Lexical && link.position_of(cx, name).is_some())
        || (variables(chain).is_none() && published(cx)?.has(cx, name)?))
}

fn redeclared(cx: &mut Context, name: &str) -> Thrown {
    cx.error(Builtin::SyntaxError, &format!("Identifier '{name}' has already been declared"))
}

/// [CanDeclareGlobalFunction](https://tc39.es/ecma262/#sec-candeclareglobalfunction), or the same for a variable.
fn can_be_global(cx: &mut Context, name: &str, is_function: bool) -> Completion<bool> {
    let global = cx.realm.global();
    let key = name.into_key(cx);
    match global.get_own(cx, key)?.map(Descriptor::from) {
        None => global.is_extensible(cx),
        Some(
            Descriptor { configurable: Some(true), .. }
            | Descriptor { writable: Some(true), enumerable: Some(true), .. },
        ) => Ok(true),
        Some(_) => Ok(!is_function),
    }
}

/// Takes a chain, and then three lists of names: of functions, of `var`s, and of the functions in blocks, which get a `var`
/// if they can. The last argument says whether the variables can be deleted.
pub(super) fn declare(cx: &mut Context, call: &Call) -> Completion {
    let chain = call.argument(0);
    let function = variables(chain);
    let lists = [call.argument(1).to_text(cx)?, call.argument(2).to_text(cx)?, call.argument(3).to_text(cx)?];
    let mut wanted = Vec::new();
    for (list, (is_function, is_optional)) in lists.iter().zip([(true, false), (false, false), (false, true)]) {
        for name in list.split_whitespace() {
            let is_blocked = is_blocked(cx, chain, name)?;
            if !is_blocked && (function.is_some() || can_be_global(cx, name, is_function)?) {
                wanted.push((name, is_function));
            } else if !is_optional {
                return Err(if is_blocked {
                    redeclared(cx, name)
                } else {
                    cx.type_error(&format!("Cannot define the global '{name}'"))
                });
            }
        }
    }
    let object = function.map_or(Ok(cx.realm.global()), |link| link.target.to_object(cx))?;
    let configurable = Some(call.argument(4).is_truthy());
    let new = Descriptor {
        writable: Some(true),
        enumerable: Some(true),
        configurable,
        ..Descriptor::of_value(Value::UNDEFINED)
    };
    for (name, is_function) in wanted {
        let key = name.into_key(cx);
        let is_replaced = |old| is_function && Descriptor::from(old).configurable == Some(true);
        if function.is_none_or(|link| link.position_of(cx, name).is_none())
            && object.get_own(cx, key)?.is_none_or(is_replaced)
        {
            object.define_or_throw(cx, key, new)?;
        }
    }
    Ok(Value::UNDEFINED)
}

/// Takes a chain, the name of a variable that [`declare`] has been given, and a function to put there, whatever hides it.
pub(super) fn assign(cx: &mut Context, call: &Call) -> Completion {
    let (chain, name) = (call.argument(0), call.argument(1));
    let text = name.to_text(cx)?;
    if !is_blocked(cx, chain, &text)? {
        let holder = match variables(chain) {
            Some(function) if function.position_of(cx, &text).is_some() => {
                find_in(cx, links(chain).skip_while(|link| link.layer != Layer::Variables), name, Value::TRUE)?
            }
            function => function.map(|link| link.target),
        };
        let holder = holder.map_or(Ok(cx.realm.global()), |holder| holder.to_object(cx))?;
        let key = name.to_key(cx)?;
        holder.set_for(cx, key, call.argument(2), holder.into())?;
    }
    Ok(Value::UNDEFINED)
}

/// Takes the layer of a script's `let`s, `const`s and classes, and has all code see those. Compiled code looks for a name
/// that it does not declare only on the global object, so they become accessors of that.
pub(super) fn publish(cx: &mut Context, call: &Call) -> Completion {
    let Some(link) = links(call.argument(0)).next() else { return Ok(Value::UNDEFINED) };
    let global = cx.realm.global();
    let variables = link.variables(cx);
    for (_, name) in &variables {
        let key = name.as_str().into_key(cx);
        if global.get_own(cx, key)?.is_some_and(|old| Descriptor::from(old).configurable == Some(false)) {
            return Err(redeclared(cx, name));
        }
    }
    for (position, name) in variables {
        let key = name.as_str().into_key(cx);
        let accessor = link.accessor(cx, position, Value::FALSE);
        global.define_or_throw(
            cx,
            key,
            Descriptor { enumerable: Some(false), configurable: Some(false), ..accessor },
        )?;
        published(cx)?.put(cx, key, Value::TRUE, Flags::DATA);
    }
    Ok(Value::UNDEFINED)
}
