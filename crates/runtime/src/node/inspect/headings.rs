//! What stands for a function, a wrapped primitive or an error, before its properties.

use super::name::Name;
use super::{Inspector, Options, primitives};
use crate::abi::data::FunctionKind;
use crate::builtins::error;
use crate::builtins::prelude::*;

const FRAME: &str = "\n    at";

pub fn function_heading(cx: &mut Context, function: Function, name: &Name) -> String {
    let own = function.object().stored(cx, cx.names.name).and_then(Property::data_value);
    let own = own.map(|own| cx.describe(own)).filter(|own| !own.is_empty());
    let kind = match function.info().map(|info| info.kind) {
        Some(FunctionKind::Class) => return class_heading(cx, function.object(), own, name),
        Some(FunctionKind::Generator) => "GeneratorFunction",
        Some(FunctionKind::Async) => "AsyncFunction",
        Some(FunctionKind::AsyncGenerator) => "AsyncGeneratorFunction",
        _ => "Function",
    };
    let own = own.map_or(" (anonymous)".into(), |own| format!(": {own}"));
    let tag = name.tag_besides("");
    match &name.class {
        None => format!("[{kind} (null prototype){own}]{tag}"),
        Some(class) if class == kind => format!("[{kind}{own}]{tag}"),
        Some(class) => format!("[{kind}{own}] {class}{tag}"),
    }
}

fn class_heading(cx: &mut Context, class: Object, own: Option<String>, name: &Name) -> String {
    let kind: String = name.class.iter().filter(|kind| *kind != "Function").map(|kind| format!(" [{kind}]")).collect();
    let parent = match class.shape().prototype() {
        Some(parent) => parent.peek_name(cx).filter(|parent| !parent.is_empty()),
        None => Some("[null prototype]".into()),
    };
    let extends = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
    format!("[class {}{kind}{}{extends}]", own.as_deref().unwrap_or("(anonymous)"), name.tag_besides(""))
}

/// `kind` is the wrapper's built-in class.
pub fn wrapper_heading(
    cx: &mut Context,
    options: &Options,
    kind: &str,
    value: Value,
    name: &Name,
) -> Completion<String> {
    let shown = primitives::show(cx, value, &Options { colors: false, stylize: Value::UNDEFINED, ..*options }, None)?;
    let class = match name.class.as_deref() {
        Some(class) if class == kind => String::new(),
        class => format!(" ({})", class.unwrap_or("null prototype")),
    };
    Ok(format!("[{kind}{class}: {shown}]{}", name.tag_besides("")))
}

/// A property, or `undefined` if reading it throws. An error must be shown however broken it is.
fn read(cx: &mut Context, object: Object, key: impl IntoKey) -> Completion {
    let outcome = object.get(cx, key);
    cx.attempt(outcome).map(Result::unwrap_or_default)
}

fn read_text(cx: &mut Context, object: Object, key: &str) -> Completion<Option<String>> {
    Ok(read(cx, object, key)?.as_string().map(|text| text.text(cx)))
}

pub fn is_error(cx: &mut Context, object: Object) -> bool {
    let prototype = cx.prototype(Builtin::Error);
    object.payload::<error::ErrorData>().is_some() || super::name::chain(object).skip(1).any(|link| link == prototype)
}

/// An error's stack. It also drops the keys that this repeats, and adds those that explain the error.
pub fn error_heading(
    cx: &mut Context,
    inspector: &mut Inspector,
    error: Object,
    name: &Name,
    keys: Array,
) -> Completion<String> {
    let stack = stack_of(cx, inspector, error)?;
    choose_keys(cx, error, &stack, keys, inspector.options.shows_hidden)?;
    let stack = with_class(cx, error, stack, name)?;
    // The message may itself look like frames.
    let message = read_text(cx, error, "message")?.unwrap_or_default();
    let message_end = stack.find(&message).map_or(0, |start| start + message.len());
    let Some(start) = stack[message_end..].find(FRAME) else { return Ok(format!("[{stack}]")) };
    let (heading, frames) = stack.split_at(message_end + start);
    let mut frames: Vec<String> = frames[1..].split('\n').map(String::from).collect();
    if let Some(cause) = read(cx, error, "cause")?.as_object().filter(|&cause| is_error(cx, cause))
        && let Some(inner) = read_text(cx, cause, "stack")?
    {
        fold_shared_frames(cx, &inspector.options, &mut frames, &inner)?;
    }
    if inspector.options.colors {
        frames.iter_mut().try_for_each(|frame| mark_packages(cx, &inspector.options, frame))?;
    }
    Ok(format!("{heading}\n{}", frames.join("\n")))
}

fn stack_of(cx: &mut Context, inspector: &mut Inspector, error: Object) -> Completion<String> {
    let stack = read(cx, error, cx.names.stack)?;
    if let Some(text) = stack.as_string().filter(|text| !text.is_empty()) {
        return Ok(text.text(cx));
    }
    let heading = error::heading_of(cx, error);
    let heading = cx.attempt(heading)?.unwrap_or_else(|_| "Error".into());
    if !stack.is_truthy() {
        return Ok(heading);
    }
    inspector.open.push(cx, error.into());
    let shown = inspector.show(cx, stack)?;
    inspector.open.set_len(cx, inspector.open.len() - 1);
    Ok(format!("{heading}\n{shown}").replace('\n', "\n    "))
}

fn choose_keys(cx: &mut Context, error: Object, stack: &str, keys: Array, shows_hidden: bool) -> Completion<()> {
    let listed = Array::new(cx);
    listed.extend(cx, keys.elements().iter().map(Cell::get));
    keys.set_len(cx, 0);
    for key in listed.keys() {
        let is_standard = !shows_hidden && matches!(key.text(cx).as_str(), "name" | "message" | "stack");
        if !(is_standard && read(cx, error, key)?.as_string().is_none_or(|text| stack.contains(&text.text(cx)))) {
            keys.push(cx, key.value());
        }
    }
    for name in ["cause", "errors", "error", "suppressed"] {
        let key = name.into_key(cx);
        if error.stored(cx, key).is_some() && keys.keys().all(|other| other != key) {
            keys.push(cx, key.value());
        }
    }
    Ok(())
}

/// Puts an error's class at the start of its stack, where its name does not say that.
fn with_class(cx: &mut Context, error: Object, stack: String, name: &Name) -> Completion<String> {
    let (said, rest) = stack.split_at(stack.find([':', '\n']).unwrap_or(stack.len()));
    let own = read_text(cx, error, "name")?;
    if !said.ends_with("Error") || (name.class.is_some() && own.is_some_and(|own| own != said)) {
        return Ok(stack);
    }
    let prefix = name.prefix(said, None);
    Ok(if prefix.contains(said) { prefix + rest } else { format!("{prefix} [{said}]{rest}") })
}

/// Replaces the middle of the first long run of frames that the error's cause has too.
fn fold_shared_frames(cx: &mut Context, options: &Options, frames: &mut Vec<String>, cause: &str) -> Completion<()> {
    const SHORTEST_RUN: usize = 4;
    let inner: Vec<_> = cause.find(FRAME).map(|start| cause[start + 1..].split('\n').collect()).unwrap_or_default();
    let run_at = |start: usize| {
        let from = inner.iter().position(|frame| *frame == frames[start])?;
        let length = frames[start..].iter().zip(&inner[from..]).take_while(|(outer, inner)| outer == *inner).count();
        (length >= SHORTEST_RUN).then_some(start + 1..start + length - 1)
    };
    if let Some(middle) = (0..frames.len()).find_map(run_at) {
        let note = format!("    ... {} lines matching cause stack trace ...", middle.len());
        frames[middle.start] = options.paint(cx, "undefined", note)?;
        frames.drain(middle.start + 1..middle.end);
    }
    Ok(())
}

/// Underlines the names of the packages in a frame's path.
fn mark_packages(cx: &mut Context, options: &Options, frame: &mut String) -> Completion<()> {
    const FOLDER: &str = "/node_modules/";
    let mut parts = frame.split(FOLDER);
    let mut marked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let end = part.match_indices('/').nth(usize::from(part.starts_with('@'))).map_or(part.len(), |found| found.0);
        marked = marked + FOLDER + &options.paint(cx, "module", &part[..end])? + &part[end..];
    }
    *frame = marked;
    Ok(())
}
