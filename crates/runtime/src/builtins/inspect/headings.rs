//! What stands for a function or an error, before its properties.

use super::name::Name;
use crate::abi::data::FunctionKind;
use crate::builtins::error;
use crate::builtins::prelude::*;

pub fn function_heading(cx: &mut Context, function: Function, name: &Name) -> String {
    let own = function.object().stored(cx, cx.names.name).and_then(Property::data_value).and_then(Value::as_string);
    let own = own.map(|own| own.text(cx)).filter(|own| !own.is_empty());
    let kind = match function.info().map(|info| info.kind) {
        Some(FunctionKind::Class) => {
            let parent = function.object().shape().prototype().and_then(|parent| parent.peek_name(cx));
            let extends = parent.filter(|parent| !parent.is_empty()).map(|parent| format!(" extends {parent}"));
            return format!("[class {}{}]", own.as_deref().unwrap_or("(anonymous)"), extends.unwrap_or_default());
        }
        Some(FunctionKind::Generator) => "GeneratorFunction",
        Some(FunctionKind::Async) => "AsyncFunction",
        Some(FunctionKind::AsyncGenerator) => "AsyncGeneratorFunction",
        _ => "Function",
    };
    let class: String = name.class.iter().filter(|class| *class != kind).map(|class| format!(" {class}")).collect();
    format!("[{kind}{}]{class}{}", own.map_or(" (anonymous)".into(), |own| format!(": {own}")), name.tag_besides(""))
}

/// An error's stack. It also drops the keys that this repeats, and adds those that explain the error.
pub fn error_heading(cx: &mut Context, object: Object, name: &Name, keys: Array) -> Completion<String> {
    let mut stack = match object.get(cx, "stack")?.as_string().filter(|stack| !stack.is_empty()) {
        Some(stack) => stack.text(cx),
        None => error::heading_of(cx, object)?,
    };
    let listed: Vec<Key> = keys.keys().collect();
    let mut kept = 0;
    for key in listed {
        let is_standard = matches!(key.text(cx).as_str(), "name" | "message" | "stack");
        if !(is_standard && object.get(cx, key)?.as_string().is_some_and(|text| stack.contains(&text.text(cx)))) {
            keys.elements()[kept].swap(&keys.elements()[keys.keys().position(|other| other == key).unwrap_or(kept)]);
            kept += 1;
        }
    }
    keys.set_len(cx, kept);
    for key in ["cause", "errors"].map(|name| name.into_key(cx)) {
        if object.stored(cx, key).is_some_and(|own| !own.is_enumerable()) && keys.keys().all(|other| other != key) {
            keys.push(cx, key.value());
        }
    }
    let said = stack.split([':', '\n']).next().unwrap_or_default().to_owned();
    if let Some(class) = name.class.as_ref().filter(|class| said.ends_with("Error") && !said.contains(*class)) {
        stack.replace_range(
            ..said.len(),
            &if class.contains(&said) { class.clone() } else { format!("{class} [{said}]") },
        );
    }
    Ok(if stack.contains("\n    at") { stack } else { format!("[{stack}]") })
}
