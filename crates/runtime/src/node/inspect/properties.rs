//! How properties are shown.

use super::arrange::width;
use super::name::chain;
use super::options::{Compact, Getters};
use super::{Inspector, primitives};
use crate::builtins::prelude::*;
use crate::vm::object::Content;

/// Whether an object is the prototype of one of the language's global classes.
pub(super) fn is_builtin_prototype(cx: &mut Context, object: Object) -> bool {
    let class = object.stored(cx, cx.names.constructor).and_then(|own| own.data_value()?.as_function()?.method());
    class.is_some_and(|class| {
        class.name == "TypedArray" || cx.realm.catalogue.globals.iter().any(|(name, _)| *name == class.name)
    })
}

impl Inspector {
    pub(super) fn show_own(&mut self, cx: &mut Context, object: Object, key: Key) -> Completion<Option<String>> {
        let own = object.get_own(cx, key);
        match cx.attempt(own)? {
            Ok(own) => own.map(|own| self.show_entry(cx, object, key, own)).transpose(),
            Err(_) => {
                let label = primitives::key(cx, key, true, &self.options)?;
                Ok(Some(format!("{label}: {}", self.options.paint(cx, "special", "<uninitialized>")?)))
            }
        }
    }

    /// The keys, each followed by its holder, of what the program's own prototypes add to an object other than methods.
    pub(super) fn inherited(&self, cx: &mut Context, object: Object) -> Completion<Array> {
        const MOST_PROTOTYPES: usize = 3;
        let found = Array::new(cx);
        for (distance, prototype) in chain(object).enumerate().skip(1).take(MOST_PROTOTYPES) {
            if is_builtin_prototype(cx, prototype) {
                break;
            }
            for key in prototype.own_keys(cx)?.keys() {
                let is_shadowed = chain(object).take(distance).any(|nearer| nearer.stored(cx, key).is_some());
                let is_method =
                    prototype.stored(cx, key).and_then(Property::data_value).is_some_and(Value::is_callable);
                if key != cx.names.constructor && !is_shadowed && !is_method {
                    found.extend(cx, [key.value(), prototype.into()].into_iter());
                }
            }
        }
        Ok(found)
    }

    pub(super) fn show_inherited(&mut self, cx: &mut Context, object: Object, found: Array) -> Completion<Vec<String>> {
        let mut entries = Vec::new();
        for (key, holder) in found.keys().step_by(2).zip(found.iter().skip(1).step_by(2)) {
            let Some(property) = holder.to_object(cx)?.get_own(cx, key)? else { continue };
            let entry = self.show_entry(cx, object, key, property)?;
            entries.push(if self.options.colors { format!("\x1b[2m{entry}\x1b[22m") } else { entry });
        }
        Ok(entries)
    }

    fn show_entry(&mut self, cx: &mut Context, object: Object, key: Key, property: Property) -> Completion<String> {
        let label = primitives::key(cx, key, property.is_enumerable(), &self.options)?;
        let hugs = self.options.compact == Compact::All;
        self.indentation += usize::from(hugs);
        let shown = self.show_property(cx, object, property)?;
        let gap = if hugs && width(&shown) > self.options.line_width { self.indent("\n  ") } else { " ".into() };
        self.indentation -= usize::from(hugs);
        Ok(format!("{label}:{gap}{shown}"))
    }

    pub(super) fn show_property(&mut self, cx: &mut Context, object: Object, property: Property) -> Completion<String> {
        let (get, set) = match property.content {
            Content::Data(value) => return self.show_inner(cx, value),
            Content::Accessor { get, set } => (get, set),
        };
        let options = self.options;
        let (label, is_called) = match (get.is_undefined(), set.is_undefined()) {
            (false, false) => ("Getter/Setter", matches!(options.getters, Getters::All | Getters::WithSetter)),
            (false, true) => ("Getter", matches!(options.getters, Getters::All | Getters::WithoutSetter)),
            (true, false) => ("Setter", false),
            (true, true) => return self.show_inner(cx, get),
        };
        let bare = options.paint(cx, "special", format!("[{label}]"))?;
        if !is_called {
            return Ok(bare);
        }
        let outcome = cx.call(get, object.into(), &[]);
        let shown = match cx.attempt(outcome)? {
            Ok(value) if value.is_object() => return Ok(format!("{bare} {}", self.show_inner(cx, value)?)),
            Ok(value) => self.show_inner(cx, value)?,
            Err(error) => format!("<Inspection threw ({})>", self.show_inner(cx, error)?),
        };
        let open = options.paint(cx, "special", format!("[{label}:"))?;
        Ok(format!("{open} {shown}{}", options.paint(cx, "special", "]")?))
    }
}
