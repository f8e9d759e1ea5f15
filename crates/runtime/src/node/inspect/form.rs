//! What is shown for each class of object, besides its properties.

use super::contents::{self, Contents};
use super::headings::{error_heading, function_heading, is_error, wrapper_heading};
use super::name::Name;
use super::{Inspector, class_of};
use crate::builtins::arguments::Arguments;
use crate::builtins::binary::{Buffer, View};
use crate::builtins::collections::{Collection, WeakTable};
use crate::builtins::date::Date;
use crate::builtins::iterator::{Cursor, Part};
use crate::builtins::prelude::*;
use crate::builtins::promise::Promise;
use crate::builtins::regexp::RegExp;
use crate::vm::object::wrapper::Wrapper;

pub struct Form {
    pub base: String,
    /// The kind of value whose colour the base has, if it stands alone.
    pub color: Option<&'static str>,
    pub open: String,
    pub close: &'static str,
    /// Lists what the object holds other than properties.
    pub contents: Option<Contents>,
    /// The properties to list.
    pub keys: Array,
}

impl Form {
    fn based(self, color: Option<&'static str>, base: String) -> Self {
        Self { base, color, ..self }
    }

    fn braced(self, prefix: &str, contents: Option<Contents>) -> Self {
        Self { open: format!("{prefix} {{"), contents, ..self }
    }

    fn bracketed(self, open: String, has_contents: bool) -> Self {
        Self { open, close: "]", contents: has_contents.then_some(contents::elements), ..self }
    }
}

pub fn form(cx: &mut Context, inspector: &mut Inspector, object: Object, name: &Name) -> Completion<Form> {
    let shows_hidden = inspector.options.shows_hidden;
    let kind = class_of(object).unwrap_or("Object");
    // An object whose prototype is not of its kind, so that its methods are lost, is shown as an ordinary one.
    let is_ordinary = name.class.as_deref() == Some("Object") && object.as_function().is_none();
    let is_iterable = name.class.is_none() || object.has(cx, cx.symbols.iterator)?;
    let array = object.as_array().filter(|_| is_iterable);
    let typed = Value::from(object).as_typed_array().filter(|_| is_iterable);
    let lists_elements = array.is_some() || typed.is_some() || (kind == "String" && !is_ordinary);
    let keys = listed_keys(cx, object, lists_elements, shows_hidden)?;
    let plain = Form { base: String::new(), color: None, open: "{".into(), close: "}", contents: None, keys };
    Ok(if let Some(array) = array {
        let prefix = name.prefix("Array", Some(array.len()));
        plain.bracketed(if name.is_just("Array") { "[".into() } else { prefix + " [" }, !array.is_empty())
    } else if let Some(view) = typed {
        let has_contents = shows_hidden || contents::listed_length(cx, object)? > 0;
        plain.bracketed(name.prefix(kind, Some(view.len())) + " [", has_contents)
    } else if let Some(collection) = object.payload::<Collection>().filter(|_| is_iterable) {
        plain.braced(&name.prefix(kind, Some(collection.len())), (collection.len() > 0).then_some(contents::members))
    } else if let Some(cursor) = object.payload::<Cursor>().filter(|_| is_iterable)
        && let Some(class) = kind.strip_suffix("Iterator").filter(|class| matches!(*class, "Map" | "Set"))
    {
        let part = if cursor.part == Part::Entries { "Entries" } else { "Iterator" };
        let tag = name.tag_besides(&format!("{class} Iterator"));
        plain.braced(format!("{tag} [{class} {part}]").trim_start(), Some(contents::remaining))
    } else if is_ordinary && object.payload::<Arguments>().is_some() {
        plain.braced("[Arguments]", None)
    } else if name.is_just("Object") && is_ordinary {
        plain
    } else if is_ordinary {
        plain.braced(&name.prefix(kind, None), None)
    } else {
        uniterated(cx, inspector, object, name, plain)?
    })
}

/// The form of an object that has no elements or members to list.
fn uniterated(
    cx: &mut Context,
    inspector: &mut Inspector,
    object: Object,
    name: &Name,
    plain: Form,
) -> Completion<Form> {
    let kind = class_of(object).unwrap_or("Object");
    let prefix = name.prefix(kind, None);
    let unless_usual = if name.is_just(kind) { String::new() } else { format!("{prefix} ") };
    Ok(if let Some(function) = object.as_function() {
        plain.based(Some("special"), function_heading(cx, function, name))
    } else if let Some(pattern) = object.payload::<RegExp>() {
        let prototype = cx.prototype(Builtin::RegExp);
        let mut part = |name: &str| {
            let key = name.into_key(cx);
            prototype.get_for(cx, key, object.into())?.to_text(cx)
        };
        let source = part("source")?;
        let flags = if name.class.is_some() { part("flags")? } else { pattern.flags().text(cx) };
        let literal = inspector.options.paint(cx, "regexp", format!("/{source}/{flags}"))?;
        plain.based(None, unless_usual + &literal)
    } else if let Some(date) = object.payload::<Date>() {
        plain.based(Some("date"), unless_usual + &date.iso().unwrap_or("Invalid Date".into()))
    } else if is_error(cx, object) {
        let heading = error_heading(cx, inspector, object, name, plain.keys)?;
        plain.based(None, inspector.indent(&heading))
    } else if let Some(Wrapper(primitive)) = object.payload::<Wrapper>() {
        let color = if matches!(kind, "String" | "Symbol") { "string" } else { "number" };
        plain.based(Some(color), wrapper_heading(cx, &inspector.options, kind, *primitive, name)?)
    } else if object.payload::<Buffer>().is_some() || object.payload::<View>().is_some_and(|it| it.element.is_none()) {
        plain.braced(&prefix, Some(contents::binary))
    } else if object.payload::<WeakTable>().is_some() {
        plain.braced(&prefix, Some(contents::weak_members))
    } else if object.payload::<Promise>().is_some() {
        plain.braced(&prefix, Some(contents::settlement))
    } else {
        plain.braced(&prefix, None)
    })
}

/// The own properties to show, apart from the elements if those are listed.
fn listed_keys(cx: &mut Context, object: Object, lists_elements: bool, shows_hidden: bool) -> Completion<Array> {
    let keys = Array::new(cx);
    let own = if lists_elements {
        let has_length = object.as_array().is_some() || object.payload::<Wrapper>().is_some();
        let own = Array::new(cx);
        object.ordinary_own_keys(cx, own, has_length.then_some(cx.names.length))
    } else {
        object.own_keys(cx)?
    };
    for key in own.keys().filter(|key| !lists_elements || key.as_index().is_none()) {
        // An export that is not yet initialized cannot even be described.
        let own = object.get_own(cx, key);
        if cx.attempt(own)?.map_or(true, |own| own.is_some_and(|own| own.is_enumerable() || shows_hidden)) {
            keys.push(cx, key.value());
        }
    }
    Ok(keys)
}
