//! Lists what objects hold other than properties.

use super::arrange::Listing;
use super::{Inspector, primitives};
use crate::builtins::binary::Buffer;
use crate::builtins::collections::Collection;
use crate::builtins::iterator::Cursor;
use crate::builtins::prelude::*;
use crate::builtins::promise::Promise;

pub type Contents = fn(&mut Context, &mut Inspector, Object, &mut Listing) -> Completion<()>;

pub fn elements(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let (length, most, mut next) = (object.length(cx)? as usize, inspector.options.most_items, 0);
    let typed = Value::from(object).as_typed_array().map(|typed| typed.len());
    let present: Vec<_> = match typed {
        Some(count) => (0..count.min(most)).collect(),
        None if let Some(array) = object.as_array().filter(|array| array.is_dense()) => {
            (0..array.len()).filter(|&index| array.element(index).is_some()).take(most.saturating_add(1)).collect()
        }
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
pub fn binary(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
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

pub fn members(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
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

pub fn remaining(cx: &mut Context, inspector: &mut Inspector, object: Object, listing: &mut Listing) -> Completion<()> {
    let Some(cursor) = object.payload::<Cursor>().cloned() else { return Ok(()) };
    while let Some(item) = cursor.step(cx)? {
        listing.entries.push(inspector.show_inner(cx, item)?);
    }
    Ok(())
}

pub fn settlement(
    cx: &mut Context,
    inspector: &mut Inspector,
    object: Object,
    listing: &mut Listing,
) -> Completion<()> {
    listing.entries.push(match object.payload::<Promise>().and_then(|promise| promise.settlement.get()) {
        None => inspector.options.paint("special", "<pending>"),
        Some(Ok(value)) => inspector.show_inner(cx, value)?,
        Some(Err(reason)) => {
            format!("{} {}", inspector.options.paint("special", "<rejected>"), inspector.show_inner(cx, reason)?)
        }
    });
    Ok(())
}

pub fn unknown(_: &mut Context, inspector: &mut Inspector, _: Object, listing: &mut Listing) -> Completion<()> {
    listing.entries.push(inspector.options.paint("special", "<items unknown>"));
    Ok(())
}
