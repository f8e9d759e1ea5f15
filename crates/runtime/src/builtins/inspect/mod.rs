//! Shows values as Node's `util.inspect` does with its default options.

mod arrange;
mod classes;
mod primitives;

use arrange::Listing;

use super::prelude::*;
use super::{proxy, symbol};
use crate::object::Content;

pub fn inspect(cx: &mut Context, value: Value) -> Completion<String> {
    Inspector::new(cx, 2).show(cx, value)
}

pub struct Inspector {
    /// How many levels of objects are opened, beyond the first.
    depth: usize,
    /// The objects being shown, outermost first.
    open: Array,
    /// The objects that have been found inside themselves, numbered from 1.
    circular: Array,
    indentation: usize,
    /// The level of the object that was opened last.
    latest_level: usize,
}

impl Inspector {
    pub fn new(cx: &mut Context, depth: usize) -> Self {
        Self { depth, open: Array::new(cx), circular: Array::new(cx), indentation: 0, latest_level: 0 }
    }

    pub fn show(&mut self, cx: &mut Context, value: Value) -> Completion<String> {
        let Some(object) = proxy::original_target(value).or(value.as_object()) else {
            return Ok(primitives::show(cx, value, Some(self.indentation)));
        };
        cx.check_stack()?;
        if let Some(custom) = self.show_custom(cx, object, value)? {
            return Ok(custom);
        } else if self.open.iter().any(|outer| outer == object.into()) {
            if self.reference_number(object).is_none() {
                self.circular.push(cx, object.into());
            }
            return Ok(format!("[Circular *{}]", self.reference_number(object).unwrap_or(0)));
        }
        let shown = self.show_object(cx, object)?;
        Ok(if value == object.into() { shown } else { format!("Proxy({shown})") })
    }

    fn reference_number(&self, object: Object) -> Option<usize> {
        self.circular.iter().position(|known| known == object.into()).map(|position| position + 1)
    }

    fn show_custom(&mut self, cx: &mut Context, object: Object, this: Value) -> Completion<Option<String>> {
        let name = cx.string("nodejs.util.inspect.custom");
        let key = symbol::registered(cx, name)?.to_key(cx)?;
        let Some(custom) = object.peek(cx, key).filter(|custom| custom.is_callable()) else { return Ok(None) };
        let arguments = [(self.depth as f64 - self.open.len() as f64).into(), Object::new(cx).into()];
        match cx.call(custom, this, &arguments)? {
            same if same == this => Ok(None),
            other if other.is_object() => self.show(cx, other).map(Some),
            text => Ok(Some(self.indent(&text.to_text(cx)?))),
        }
    }

    /// Moves all lines but the first to where the value stands.
    fn indent(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{}", " ".repeat(self.indentation)))
    }

    /// Shows a part of an object.
    fn show_inner(&mut self, cx: &mut Context, value: Value) -> Completion<String> {
        self.indentation += 2;
        let text = self.show(cx, value);
        self.indentation -= 2;
        text
    }

    fn show_object(&mut self, cx: &mut Context, object: Object) -> Completion<String> {
        let (level, name) = (self.open.len(), classes::Name::of(cx, object)?);
        let form = classes::form(cx, self, object, &name)?;
        let mut listing =
            Listing { base: form.base, open: form.open, close: form.close, entries: Vec::new(), array: None };
        if form.keys.is_empty() && form.contents.is_none() {
            return Ok(if listing.base.is_empty() { listing.open + listing.close } else { listing.base });
        } else if level > self.depth {
            return Ok(name.elided(if object.as_array().is_some() { "Array" } else { "Object" }));
        }
        self.open.push(cx, object.into());
        self.latest_level = level;
        if let Some(contents) = form.contents {
            contents(cx, self, object, &mut listing)?;
        }
        for key in form.keys.keys() {
            let Some(property) = object.get_own(cx, key)? else { continue };
            let label = primitives::key(cx, key, property.is_enumerable());
            listing.entries.push(format!("{label}: {}", self.show_property(cx, property)?));
        }
        self.open.set_len(cx, level);
        if let Some(number) = self.reference_number(object) {
            listing.base = format!("<ref *{number}> {}", listing.base).trim_end().to_owned();
        }
        const LEVELS_ON_ONE_LINE: usize = 3;
        Ok(listing.arrange(self.indentation, self.latest_level - level < LEVELS_ON_ONE_LINE))
    }

    fn show_property(&mut self, cx: &mut Context, property: Property) -> Completion<String> {
        match property.content {
            Content::Data(value) => self.show_inner(cx, value),
            Content::Accessor { get, set } => Ok(match (get.is_undefined(), set.is_undefined()) {
                (false, false) => "[Getter/Setter]",
                (false, true) => "[Getter]",
                (true, false) => "[Setter]",
                (true, true) => "undefined",
            }
            .into()),
        }
    }
}
