//! Lists what objects hold other than properties.

use super::arrange::Listing;
use super::{Inspector, primitives};
use crate::builtins::binary::Buffer;
use crate::builtins::collections::{Collection, WeakTable};
use crate::builtins::iterator::Cursor;
use crate::builtins::prelude::*;
use crate::builtins::promise::Promise;

pub type Contents = fn(&mut Context, &mut Inspector, Object, &mut Listing) -> Completion<()>;

/// Node believes the `length` property of a typed array, which a program may have replaced.
pub fn listed_length(cx: &mut Context, object: Object) -> Completion<usize> {
    match Value::from(object).as_typed_array() {
        Some(view) if object.shape().prototype().is_none() => Ok(view.len()),
        _ => object.length(cx).map(|length| length as usize),
    }
}

pub fn elements(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let length = listed_length(cx, object)?;
    let most = inspector.options.most_items;
    let mut next = 0;
    let typed = Value::from(object).as_typed_array().map(|typed| typed.len());
    let present: Vec<_> = match typed {
        Some(count) => (0..count.min(most)).collect(),
        None if let Some(array) = object.as_array().filter(|array| array.is_dense()) => {
            (0..array.len()).filter(|&index| array.element(index).is_some()).take(most.saturating_add(1)).collect()
        }
        None => object.own_keys(cx)?.keys().filter_map(Key::as_index).map(|index| index as usize).collect(),
    };
    let options = inspector.options;
    let holes = |cx: &mut Context, count| {
        options.paint(cx, "undefined", format!("<{}>", primitives::plural(count, "empty item")))
    };
    let mut is_sparse = false;
    for index in present {
        let Some(own) = object.get_own(cx, (index as u32).into())? else { break };
        // From the first hole on, Node shows only what is enumerable.
        is_sparse |= index > next;
        if is_sparse && !own.is_enumerable() {
            continue;
        }
        if index > next && listing.entries.len() < most {
            listing.entries.push(holes(cx, index - next)?);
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
        listing.entries.push(if has_room {
            holes(cx, length - next)?
        } else {
            primitives::more(length - next, "item")
        });
    }
    if typed.is_some() && options.shows_hidden {
        for name in ["BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset"] {
            listing.entries.push(format!("[{name}]: {}", object.get(cx, name).and_then(|it| inspector.show(cx, it))?));
        }
        // Its bytes have just been listed.
        let size = Value::from(object).as_typed_array().map_or(0, |view| view.contents().len());
        listing.entries.push(format!("[buffer]: ArrayBuffer {{ [byteLength]: {} }}", inspector.show(cx, size.into())?));
    }
    listing.elements = listing.entries.len();
    Ok(())
}

/// An `ArrayBuffer` or a `DataView`.
pub fn binary(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let options = inspector.options;
    let names: &[_] = match object.payload::<Buffer>() {
        Some(buffer) if buffer.is_detached() => {
            listing.entries.push(options.paint(cx, "special", "(detached)")?);
            &["byteLength"]
        }
        Some(buffer) => {
            let shown = buffer.bytes().iter().take(options.most_items).map(|byte| format!("{:02x}", byte.get()));
            let all: Vec<_> = shown.chain(surplus(buffer.len(), options.most_items, "byte")).collect();
            listing.entries.push(format!("{}: <{}>", options.paint(cx, "special", "[Uint8Contents]")?, all.join(" ")));
            &["byteLength"]
        }
        None => &["byteLength", "byteOffset", "buffer"],
    };
    for &name in names {
        let label = options.paint(cx, "string", format!("[{name}]"))?;
        let value = object.get(cx, name)?;
        listing.entries.push(format!("{label}: {}", inspector.show_inner(cx, value)?));
    }
    Ok(())
}

/// What stands for the items that are past the most that may be shown, if there are any.
fn surplus(count: usize, most: usize, noun: &str) -> Option<String> {
    (count > most).then(|| primitives::more(count - most, noun))
}

fn member(cx: &mut Context, inspector: &mut Inspector, key: Value, value: Option<Value>) -> Completion<String> {
    let key = inspector.show_inner(cx, key)?;
    value.map_or(Ok(key.clone()), |value| Ok(format!("{key} => {}", inspector.show_inner(cx, value)?)))
}

pub fn members(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let Some(collection) = object.payload::<Collection>() else { return Ok(()) };
    let position = Cell::new(0);
    while let Some((key, value)) =
        collection.next(&position).filter(|_| listing.entries.len() < inspector.options.most_items)
    {
        listing.entries.push(member(cx, inspector, key, collection.is_map.then_some(value))?);
    }
    listing.entries.extend(surplus(collection.len(), inspector.options.most_items, "item"));
    Ok(())
}

/// What an iterator of a `Map` or a `Set` has yet to give.
pub fn remaining(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let Some(cursor) = object.payload::<Cursor>().cloned() else { return Ok(()) };
    let mut count = 0;
    while let Some(item) = cursor.step(cx)? {
        count += 1;
        if count <= inspector.options.most_items {
            listing.entries.push(inspector.show_inner(cx, item)?);
        }
    }
    listing.entries.extend(surplus(count, inspector.options.most_items, "item"));
    Ok(())
}

pub fn settlement(
    cx: &mut Context,
    inspector: &mut Inspector,
    object: Object,
    listing: &mut Listing,
) -> Completion<()> {
    listing.entries.push(match object.payload::<Promise>().and_then(|promise| promise.settlement.get()) {
        None => inspector.options.paint(cx, "special", "<pending>")?,
        Some(Ok(value)) => inspector.show_inner(cx, value)?,
        Some(Err(reason)) => {
            format!("{} {}", inspector.options.paint(cx, "special", "<rejected>")?, inspector.show_inner(cx, reason)?)
        }
    });
    Ok(())
}

/// The members of a `WeakMap` or a `WeakSet`, which are shown only with what else is hidden.
pub fn weak_members(
    cx: &mut Context,
    inspector: &mut Inspector,
    object: Object,
    listing: &mut Listing,
) -> Completion<()> {
    let Some(table) = object.payload::<WeakTable>().filter(|_| inspector.options.shows_hidden) else {
        listing.entries.push(inspector.options.paint(cx, "special", "<items unknown>")?);
        return Ok(());
    };
    let all = table.keys_and_values(cx);
    for (key, value) in all.iter().step_by(2).zip(all.iter().skip(1).step_by(2)).take(inspector.options.most_items) {
        listing.entries.push(member(cx, inspector, key, table.is_map.then_some(value))?);
    }
    inspector.sort_by(cx, &mut listing.entries, None)?;
    listing.entries.extend(surplus(all.len() / 2, inspector.options.most_items, "item"));
    Ok(())
}
