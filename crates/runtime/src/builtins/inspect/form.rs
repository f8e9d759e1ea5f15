//! What is shown for each class of object, besides its properties.

use super::contents::{self, Contents};
use super::headings::{error_heading, function_heading};
use super::name::Name;
use super::{Inspector, Options, primitives};
use crate::builtins::arguments::Arguments;
use crate::builtins::binary::{Buffer, View};
use crate::builtins::collections::{Collection, WeakTable};
use crate::builtins::date::Date;
use crate::builtins::error::ErrorData;
use crate::builtins::iterator::{Cursor, Part};
use crate::builtins::namespace::Namespace;
use crate::builtins::prelude::*;
use crate::builtins::promise::Promise;
use crate::builtins::regexp::RegExp;
use crate::builtins::wrapper::Wrapper;

pub struct Form {
    pub base: String,
    /// The kind of value whose colour the base has, if it stands alone.
    pub color: &'static str,
    pub open: String,
    pub close: &'static str,
    /// Lists what the object holds other than properties.
    pub contents: Option<Contents>,
    /// The properties to list.
    pub keys: Array,
}

pub fn form(cx: &mut Context, inspector: &Inspector, object: Object, name: &Name) -> Completion<Form> {
    let wrapped = object.payload::<Wrapper>().map(|wrapper| wrapper.0);
    // A container whose prototype does not let it be iterated is shown as an ordinary object.
    let (array, typed) = (object.as_array(), Value::from(object).as_typed_array());
    let is_container = (array.is_some() || typed.is_some() || object.payload::<Collection>().is_some())
        && (name.class.is_none() || object.has(cx, cx.symbols.iterator)?);
    let (array, typed) = (array.filter(|_| is_container), typed.filter(|_| is_container));
    let lists_elements = array.is_some() || typed.is_some() || wrapped.and_then(Value::as_string).is_some();
    let keys = listed_keys(cx, object, lists_elements, inspector.options.shows_hidden)?;
    let braced = |prefix: String, contents| Form {
        base: String::new(),
        color: "",
        open: format!("{prefix} {{"),
        close: "}",
        contents,
        keys,
    };
    let based = |color, base: String| Form { base, color, open: "{".into(), close: "}", contents: None, keys };
    let bracketed = |open: String, has_elements: bool| Form {
        open,
        close: "]",
        contents: has_elements.then_some(contents::elements),
        ..based("", String::new())
    };
    let cursor =
        object.payload::<Cursor>().filter(|cursor| matches!(cursor.class, Builtin::MapIterator | Builtin::SetIterator));
    Ok(if let Some(array) = array {
        let open =
            if name.is_just("Array") { "[".into() } else { format!("{} [", name.prefix("Array", Some(array.len()))) };
        bracketed(open, !array.is_empty())
    } else if let Some(view) = typed {
        let open = format!("{} [", name.prefix(view.ty().constructor_name(), Some(view.len())));
        // Node believes the `length` property, which a program may have replaced.
        bracketed(open, object.length(cx)? as usize > 0)
    } else if object.payload::<Buffer>().is_some() || object.payload::<View>().is_some_and(|it| it.element.is_none()) {
        braced(name.prefix("Object", None), Some(contents::binary))
    } else if let Some(date) = object.payload::<Date>() {
        let class = if name.is_just("Date") { String::new() } else { name.prefix("Date", None) + " " };
        based("date", class + &date.iso().unwrap_or("Invalid Date".into()))
    } else if let Some(collection) = object.payload::<Collection>().filter(|_| is_container) {
        braced(name.prefix("Object", Some(collection.len())), (collection.len() > 0).then_some(contents::members))
    } else if let Some(cursor) = cursor {
        let class = if cursor.class == Builtin::MapIterator { "Map" } else { "Set" };
        braced(
            format!("[{class} {}]", if cursor.part == Part::Entries { "Entries" } else { "Iterator" }),
            Some(contents::remaining),
        )
    } else if object.payload::<WeakTable>().is_some() {
        braced(name.prefix("Object", None), Some(contents::unknown))
    } else if object.payload::<Promise>().is_some() {
        braced(name.prefix("Promise", None), Some(contents::settlement))
    } else if object.payload::<Namespace>().is_some() {
        braced(name.prefix("Module", None), None)
    } else if object.payload::<Arguments>().is_some() {
        braced("[Arguments]".into(), None)
    } else if let Some(function) = object.as_function() {
        based("special", function_heading(cx, function, name))
    } else if object.payload::<ErrorData>().is_some() {
        based("", inspector.indent(&error_heading(cx, object, name, keys)?))
    } else if object.payload::<RegExp>().is_some() {
        based("regexp", Value::from(object).to_text(cx)?)
    } else if let Some(primitive) = wrapped {
        let class =
            cx.primitive_prototype(primitive).and_then(|prototype| prototype.class_name(cx)).unwrap_or_default();
        let shown = primitives::show(cx, primitive, &Options { colors: false, ..inspector.options }, None);
        based(if class == "String" || class == "Symbol" { "string" } else { "number" }, format!("[{class}: {shown}]"))
    } else if name.is_just("Object") {
        based("", String::new())
    } else {
        braced(name.prefix("Object", None), None)
    })
}

/// The own properties to show, apart from the elements if those are listed.
fn listed_keys(cx: &mut Context, object: Object, lists_elements: bool, shows_hidden: bool) -> Completion<Array> {
    let (keys, length) = (Array::new(cx), object.as_array().and(Some(cx.names.length)));
    let own = if lists_elements {
        let own = Array::new(cx);
        object.ordinary_own_keys(cx, own, length)
    } else {
        object.own_keys(cx)?
    };
    for key in own.keys().filter(|key| !lists_elements || key.as_index().is_none()) {
        if object.get_own(cx, key)?.is_some_and(|own| own.is_enumerable() || shows_hidden) {
            keys.push(cx, key.value());
        }
    }
    Ok(keys)
}
