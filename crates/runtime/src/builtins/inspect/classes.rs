//! What is shown for each class of object, besides its properties.

use super::arrange::Listing;
use super::{Inspector, Options, primitives};
use crate::abi::data::FunctionKind;
use crate::builtins::arguments::Arguments;
use crate::builtins::binary::{Buffer, View};
use crate::builtins::collections::{Collection, WeakTable};
use crate::builtins::date::Date;
use crate::builtins::error::{self, ErrorData};
use crate::builtins::iterator::{Cursor, Part};
use crate::builtins::namespace::Namespace;
use crate::builtins::object;
use crate::builtins::prelude::*;
use crate::builtins::promise::Promise;
use crate::builtins::regexp::RegExp;
use crate::builtins::wrapper::Wrapper;

/// An object's class, and its `@@toStringTag` if that says something else.
pub struct Name {
    /// `None` if it has no prototype.
    class: Option<String>,
    tag: Option<String>,
}

impl Name {
    pub fn of(cx: &mut Context, object: Object) -> Completion<Self> {
        let mut class = None;
        for link in std::iter::successors(Some(object), |link| link.shape().prototype()) {
            let constructor =
                link.stored(cx, cx.names.constructor).and_then(Property::data_value).and_then(Value::as_object);
            let Some(constructor) = constructor else { continue };
            if let Some(prototype) = constructor.peek(cx, cx.names.prototype).and_then(Value::as_object)
                && object::inherits_from(cx, object, prototype)?
                && let Some(name) = constructor.peek_name(cx).filter(|name| !name.is_empty())
            {
                class = Some(name);
                break;
            }
        }
        let class = class.or_else(|| classless(cx, object));
        let listed = object.stored(cx, cx.symbols.to_string_tag).is_some_and(Property::is_enumerable);
        let tag = object.get(cx, cx.symbols.to_string_tag)?.as_string().map(|tag| tag.text(cx));
        Ok(Self { tag: tag.filter(|tag| !listed && !tag.is_empty() && Some(tag) != class.as_ref()), class })
    }

    fn is_just(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class) && self.tag.is_none()
    }

    fn tag_besides(&self, said: &str) -> String {
        self.tag.iter().filter(|tag| *tag != said).map(|tag| format!(" [{tag}]")).collect()
    }

    fn prefix(&self, fallback: &str, size: Option<usize>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        match &self.class {
            Some(class) => format!("{class}{size}{}", self.tag_besides("")),
            None => format!("[{fallback}{size}: null prototype]{}", self.tag_besides(fallback)),
        }
    }

    /// What stands for an object that is nested too deeply.
    pub fn elided(&self, fallback: &str) -> String {
        let prefix = self.prefix(fallback, None);
        if self.class.is_some() { format!("[{prefix}]") } else { prefix }
    }
}

type Contents = fn(&mut Context, &mut Inspector, Object, &mut Listing) -> Completion<()>;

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
    let keys = Array::new(cx);
    let own = if lists_elements { Array::new(cx) } else { object.own_keys(cx)? };
    let own = if lists_elements { object.ordinary_own_keys(cx, own, array.and(Some(cx.names.length))) } else { own };
    for key in own.keys().filter(|key| !lists_elements || key.as_index().is_none()) {
        if object.get_own(cx, key)?.is_some_and(|own| own.is_enumerable() || inspector.options.shows_hidden) {
            keys.push(cx, key.value());
        }
    }
    let braced = |prefix: String, contents| Form {
        base: String::new(),
        color: "",
        open: format!("{prefix} {{"),
        close: "}",
        contents,
        keys,
    };
    let based = |color, base: String| Form { base, color, open: "{".into(), close: "}", contents: None, keys };
    let cursor =
        object.payload::<Cursor>().filter(|cursor| matches!(cursor.class, Builtin::MapIterator | Builtin::SetIterator));
    Ok(if let Some(array) = array {
        let open =
            if name.is_just("Array") { "[".into() } else { format!("{} [", name.prefix("Array", Some(array.len()))) };
        Form {
            base: String::new(),
            color: "",
            open,
            close: "]",
            contents: (!array.is_empty()).then_some(elements),
            keys,
        }
    } else if let Some(view) = typed {
        let open = format!("{} [", name.prefix(view.ty().constructor_name(), Some(view.len())));
        // Node believes the `length` property, which a program may have replaced.
        let has_elements = object.length(cx)? as usize > 0;
        Form { base: String::new(), color: "", open, close: "]", contents: has_elements.then_some(elements), keys }
    } else if object.payload::<Buffer>().is_some() || object.payload::<View>().is_some_and(|it| it.element.is_none()) {
        braced(name.prefix("Object", None), Some(binary))
    } else if let Some(date) = object.payload::<Date>() {
        let class = if name.is_just("Date") { String::new() } else { name.prefix("Date", None) + " " };
        based("date", class + &date.iso().unwrap_or("Invalid Date".into()))
    } else if let Some(collection) = object.payload::<Collection>().filter(|_| is_container) {
        braced(name.prefix("Object", Some(collection.len())), (collection.len() > 0).then_some(members))
    } else if let Some(cursor) = cursor {
        let class = if cursor.class == Builtin::MapIterator { "Map" } else { "Set" };
        braced(
            format!("[{class} {}]", if cursor.part == Part::Entries { "Entries" } else { "Iterator" }),
            Some(remaining),
        )
    } else if object.payload::<WeakTable>().is_some() {
        braced(
            name.prefix("Object", None),
            Some(|_, inspector, _, listing| {
                listing.entries.push(inspector.options.paint("special", "<items unknown>"));
                Ok(())
            }),
        )
    } else if object.payload::<Promise>().is_some() {
        braced(name.prefix("Promise", None), Some(settlement))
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

fn function_heading(cx: &mut Context, function: Function, name: &Name) -> String {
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
fn error_heading(cx: &mut Context, object: Object, name: &Name, keys: Array) -> Completion<String> {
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

fn elements(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let (length, most, mut next) = (object.length(cx)? as usize, inspector.options.most_items, 0);
    let typed = Value::from(object).as_typed_array().map(|typed| typed.len());
    let present: Vec<_> = match typed {
        Some(count) => (0..count.min(most)).collect(),
        None => object.own_keys(cx)?.keys().filter_map(Key::as_index).map(|index| index as usize).collect(),
    };
    let options = inspector.options;
    let holes = |count| options.paint("undefined", format!("<{}>", primitives::plural(count, "empty item")));
    let mut is_sparse = false;
    for index in present {
        let Some(own) = object.get_own(cx, (index as u32).into())? else { break };
        // From the first hole on, Node shows only what is enumerable.
        is_sparse |= index > next;
        if is_sparse && !own.is_enumerable() {
            continue;
        }
        if index > next && listing.entries.len() < most {
            listing.entries.push(holes(index - next));
            next = index;
        }
        if listing.entries.len() >= most {
            break;
        }
        listing.entries.push(inspector.show_property(cx, object, own)?);
        next += 1;
    }
    if next < length {
        let has_room = typed.is_none() && listing.entries.len() < most;
        listing.entries.push(if has_room { holes(length - next) } else { primitives::more(length - next, "item") });
    }
    listing.elements = listing.entries.len();
    Ok(())
}

/// An `ArrayBuffer` or a `DataView`.
fn binary(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let names: &[_] = match object.payload::<Buffer>() {
        Some(buffer) => {
            let shown =
                buffer.bytes().iter().take(inspector.options.most_items).map(|byte| format!("{:02x}", byte.get()));
            let all: Vec<_> = shown
                .chain(
                    (buffer.len() > inspector.options.most_items)
                        .then(|| primitives::more(buffer.len() - inspector.options.most_items, "byte")),
                )
                .collect();
            listing.entries.push(if buffer.is_detached() {
                "(detached)".into()
            } else {
                format!("[Uint8Contents]: <{}>", all.join(" "))
            });
            &["byteLength"]
        }
        None => &["byteLength", "byteOffset", "buffer"],
    };
    for &name in names {
        let value = object.get(cx, name)?;
        listing.entries.push(format!("[{name}]: {}", inspector.show_inner(cx, value)?));
    }
    Ok(())
}

fn members(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let Some(collection) = object.payload::<Collection>() else { return Ok(()) };
    let position = Cell::new(0);
    while let Some((key, value)) =
        collection.next(&position).filter(|_| listing.entries.len() < inspector.options.most_items)
    {
        let key = inspector.show_inner(cx, key)?;
        listing.entries.push(if collection.is_map {
            format!("{key} => {}", inspector.show_inner(cx, value)?)
        } else {
            key
        });
    }
    listing.entries.extend(
        (collection.len() > inspector.options.most_items)
            .then(|| primitives::more(collection.len() - inspector.options.most_items, "item")),
    );
    Ok(())
}

fn remaining(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let Some(cursor) = object.payload::<Cursor>().cloned() else { return Ok(()) };
    while let Some(item) = cursor.step(cx)? {
        listing.entries.push(inspector.show_inner(cx, item)?);
    }
    Ok(())
}

fn settlement(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    listing.entries.push(match object.payload::<Promise>().and_then(|promise| promise.settlement.get()) {
        None => inspector.options.paint("special", "<pending>"),
        Some(Ok(value)) => inspector.show_inner(cx, value)?,
        Some(Err(reason)) => {
            format!("{} {}", inspector.options.paint("special", "<rejected>"), inspector.show_inner(cx, reason)?)
        }
    });
    Ok(())
}

/// What an object with a prototype but no constructor is called: its chain, to the end.
fn classless(cx: &mut Context, object: Object) -> Option<String> {
    let (links, root) =
        std::iter::successors(object.shape().prototype(), |link| link.shape().prototype()).enumerate().last()?;
    let is_empty = root.own_keys(cx).is_ok_and(Array::is_empty);
    let end = if is_empty { "[Object: null prototype] {}" } else { "[Object: null prototype]" };
    Some(format!("{}{end}{}", "Object <".repeat(links + 1), ">".repeat(links + 1)))
}
