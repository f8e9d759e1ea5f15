//! Shows values as Node's `util.inspect` does.

mod arrange;
mod contents;
mod form;
mod format;
mod headings;
mod kinds;
mod name;
mod options;
mod primitives;

pub use arrange::width;
pub use format::format;
pub use kinds::class_of;
pub use options::Options;

use self::arrange::{ArrayTraits, Listing};
use self::name::Name;
use self::options::Compact;
use super::prelude::*;
use super::{proxy, symbol};
use crate::object::Content;

pub fn inspect(cx: &mut Context, value: Value) -> Completion<String> {
    Options::usual(cx).and_then(|options| show(cx, value, options))
}

pub fn show(cx: &mut Context, value: Value, options: Options) -> Completion<String> {
    if !value.is_object() {
        return Ok(primitives::show(cx, value, &options, Some(0)));
    }
    Inspector { options, open: Array::new(cx), circular: Array::new(cx), indentation: 0, latest_level: 0 }
        .show(cx, value)
}

pub struct Inspector {
    options: Options,
    /// The objects being shown, outermost first.
    open: Array,
    /// The objects that have been found inside themselves, numbered from 1.
    circular: Array,
    indentation: usize,
    /// The level of the object that was opened last.
    latest_level: usize,
}

impl Inspector {
    fn show(&mut self, cx: &mut Context, value: Value) -> Completion<String> {
        let target = proxy::original_target(value).filter(|_| !self.options.shows_proxies);
        let Some(object) = target.or(value.as_object()) else {
            return Ok(primitives::show(cx, value, &self.options, Some(self.indentation)));
        };
        cx.check_stack()?;
        if let Some(parts) = object.payload::<proxy::Proxy>().and_then(proxy::Proxy::parts) {
            let parts = Array::of(cx, &parts.map(Value::from));
            return Ok(format!("Proxy {}", self.show(cx, parts.into())?));
        } else if let Some(custom) = self.show_custom(cx, object, value)? {
            return Ok(custom);
        } else if self.open.iter().any(|outer| outer == object.into()) {
            if self.reference_number(object).is_none() {
                self.circular.push(cx, object.into());
            }
            return Ok(self
                .options
                .paint("special", format!("[Circular *{}]", self.reference_number(object).unwrap_or(0))));
        }
        let shown = self.show_object(cx, object)?;
        Ok(if value == object.into() { shown } else { format!("Proxy({shown})") })
    }

    fn reference_number(&self, object: Object) -> Option<usize> {
        self.circular.iter().position(|known| known == object.into()).map(|position| position + 1)
    }

    fn show_custom(&mut self, cx: &mut Context, object: Object, this: Value) -> Completion<Option<String>> {
        static STYLIZE: Method = Method::closure(2, 1, |cx, call| {
            let options = Options { colors: call.captured(0).is_truthy(), ..Options::usual(cx)? };
            let painted = options.paint(&call.argument(1).to_text(cx)?, call.argument(0).to_text(cx)?);
            Ok(cx.string(&painted))
        });
        let name = cx.string("nodejs.util.inspect.custom");
        let key = symbol::registered(cx, name)?.to_key(cx)?;
        let Some(custom) = object.peek(cx, key).filter(|custom| custom.is_callable() && self.options.calls_custom)
        else {
            return Ok(None);
        };
        // A prototype has the method, but is no instance that it could show.
        let class = object.stored(cx, cx.names.constructor).and_then(Property::data_value).and_then(Value::as_object);
        if class.is_some_and(|class| class.peek(cx, cx.names.prototype) == Some(object.into())) {
            return Ok(None);
        }
        let (options, stylize) =
            (self.options.to_object(cx), Function::native(cx, &STYLIZE, &[self.options.colors.into()]));
        options.put(cx, "stylize", stylize, Flags::DATA);
        let arguments =
            [(self.options.depth - self.open.len() as f64).into(), options.into(), cx.intrinsic("Library.inspect")?];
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
        let (level, name) = (self.open.len(), Name::of(cx, object)?);
        let form = form::form(cx, self, object, &name)?;
        let mut listing =
            Listing { base: form.base, open: form.open, close: form.close, entries: Vec::new(), elements: 0 };
        if form.keys.is_empty() && form.contents.is_none() {
            return Ok(if listing.base.is_empty() {
                listing.open + listing.close
            } else {
                self.options.paint(form.color, listing.base)
            });
        } else if level as f64 > self.options.depth {
            return Ok(self
                .options
                .paint("special", name.elided(if object.as_array().is_some() { "Array" } else { "Object" })));
        }
        self.open.push(cx, object.into());
        self.latest_level = level;
        if let Some(contents) = form.contents {
            contents(cx, self, object, &mut listing)?;
        }
        for key in form.keys.keys() {
            let Some(property) = object.get_own(cx, key)? else { continue };
            listing.entries.push(self.show_entry(cx, object, key, property)?);
        }
        self.sort(cx, &mut listing.entries[listing.elements..])?;
        let array = self.array_traits(cx, object, &listing)?;
        self.open.set_len(cx, level);
        if let Some(number) = self.reference_number(object) {
            let reference = self.options.paint("special", format!("<ref *{number}>"));
            listing.base = format!("{reference} {}", listing.base).trim_end().to_owned();
        }
        Ok(listing.arrange(array, &self.options, self.indentation, self.latest_level - level))
    }

    /// Only an array with enough entries is put in columns, and only then are its getters called.
    fn array_traits(&self, cx: &mut Context, array: Object, listing: &Listing) -> Completion<Option<ArrayTraits>> {
        const MOST_UNGROUPED: usize = 6;
        let entries = listing.entries.len();
        if listing.elements == 0 || entries <= MOST_UNGROUPED {
            return Ok(None);
        }
        let mut traits = ArrayTraits { all_numbers: true, truncated: entries > self.options.most_items };
        for index in 0..entries as u32 {
            let element = array.get(cx, Key::from(index));
            if !cx.attempt(element)?.is_ok_and(|value| value.is_number() || value.as_bigint().is_some()) {
                traits.all_numbers = false;
                break;
            }
        }
        Ok(Some(traits))
    }

    fn sort(&self, cx: &mut Context, entries: &mut [String]) -> Completion<()> {
        if self.options.sorted.is_truthy() {
            let (list, order) =
                (Array::of_texts(cx, &*entries), Some(self.options.sorted).filter(|it| it.is_callable()));
            cx.invoke(list.into(), "sort", order.as_slice())?;
            entries
                .iter_mut()
                .zip(list.iter())
                .try_for_each(|(entry, text)| text.to_text(cx).map(|text| *entry = text))?;
        }
        Ok(())
    }

    fn show_entry(&mut self, cx: &mut Context, object: Object, key: Key, property: Property) -> Completion<String> {
        let (label, hugs) =
            (primitives::key(cx, key, property.is_enumerable(), &self.options), self.options.compact == Compact::All);
        self.indentation += usize::from(hugs);
        let shown = self.show_property(cx, object, property)?;
        let gap = if hugs && width(&shown) > self.options.line_width { self.indent("\n  ") } else { " ".into() };
        self.indentation -= usize::from(hugs);
        Ok(format!("{label}:{gap}{shown}"))
    }

    fn show_property(&mut self, cx: &mut Context, object: Object, property: Property) -> Completion<String> {
        let (get, set) = match property.content {
            Content::Data(value) => return self.show_inner(cx, value),
            Content::Accessor { get, set } => (get, set),
        };
        let label = match (get.is_undefined(), set.is_undefined()) {
            (false, false) => "Getter/Setter",
            (false, true) => "Getter",
            (true, false) => "Setter",
            (true, true) => return self.show_inner(cx, get),
        };
        let (options, bare) = (self.options, self.options.paint("special", format!("[{label}]")));
        if get.is_undefined() || !options.calls_getters {
            return Ok(bare);
        }
        let outcome = cx.call(get, object.into(), &[]);
        let shown = match cx.attempt(outcome)? {
            Ok(value) if value.is_object() => return Ok(format!("{bare} {}", self.show_inner(cx, value)?)),
            Ok(value) => self.show_inner(cx, value)?,
            Err(error) => format!("<Inspection threw ({})>", self.show_inner(cx, error)?),
        };
        Ok(format!("{} {shown}{}", options.paint("special", format!("[{label}:")), options.paint("special", "]")))
    }
}
