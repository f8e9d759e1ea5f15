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
mod properties;
mod styles;

pub use arrange::width;
pub use format::format;
pub use kinds::class_of;
pub use options::Options;
pub use styles::highlight_pattern;

use self::arrange::{ArrayTraits, Listing};
use self::name::Name;
use self::options::Compact;
use crate::builtins::prelude::*;
use crate::builtins::regexp::RegExp;
use crate::builtins::{self_hosted, symbol};
use crate::vm::object::proxy;

/// How deeply values may nest. Each level copies the text of those inside it, so the depth needs a bound. This one is
/// about where Node runs out of stack.
const MOST_LEVELS: usize = 1200;

pub fn show(cx: &mut Context, value: Value, options: Options) -> Completion<String> {
    if !value.is_object() {
        return primitives::show(cx, value, &options, Some(0));
    }
    let open = Array::new(cx);
    let circular = Array::new(cx);
    Inspector { options, open, circular, indentation: 0, latest_level: 0, lengths: Vec::new(), bytes: 0 }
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
    /// By level, the length of all the objects that have been shown there.
    lengths: Vec<usize>,
    /// About how much of Rust's heap the texts so far have taken.
    bytes: usize,
}

/// `util.inspect` with its options in an object, for a program that does not have the self-hosted one.
pub static INSPECT: Method = Method::new("inspect", 2, |cx, call| {
    let options = Options::usual(cx)?.with(cx, call.argument(1))?;
    show(cx, call.argument(0), options).map(|text| cx.string(&text))
});

impl Inspector {
    fn show(&mut self, cx: &mut Context, value: Value) -> Completion<String> {
        /// For each value, apart from its text.
        const WEIGHT: usize = 192;
        self.bytes += WEIGHT + value.as_string().map_or(0, |text| 8 * text.len().min(self.options.longest_string));
        cx.poll().and_then(|()| cx.afford(self.bytes))?;
        let Some(mut object) = value.as_object() else {
            return primitives::show(cx, value, &self.options, Some(self.indentation));
        };
        if self.open.len() > MOST_LEVELS || cx.lacks_stack() {
            let class = object.class_name(cx).unwrap_or("Object".into());
            let text = format!("[{class}: Inspection interrupted prematurely. Maximum call stack size exceeded.]");
            return self.options.paint(cx, "special", text);
        }
        let mut proxies = 0;
        while let Some(proxy) = object.payload::<proxy::Proxy>() {
            match proxy.parts() {
                None => return self.options.paint(cx, "special", "<Revoked Proxy>"),
                Some(parts) if self.options.shows_proxies => return self.show_proxy(cx, object, parts),
                Some([target, _]) => object = target,
            }
            proxies += 1;
        }
        if let Some(custom) = self.show_custom(cx, object, value)? {
            return Ok(custom);
        } else if self.open.iter().any(|outer| outer == object.into()) {
            if self.reference_number(object).is_none() {
                self.circular.push(cx, object.into());
            }
            let number = self.reference_number(object).unwrap_or(0);
            return self.options.paint(cx, "special", format!("[Circular *{number}]"));
        }
        (0..proxies).try_fold(self.show_object(cx, object)?, |shown, _| {
            Ok(self.options.paint(cx, "special", "Proxy(")? + &shown + &self.options.paint(cx, "special", ")")?)
        })
    }

    /// How many more levels of objects may be opened. None may if it is negative.
    fn room(&self) -> f64 {
        self.options.depth - self.open.len() as f64
    }

    fn reference_number(&self, object: Object) -> Option<usize> {
        self.circular.iter().position(|known| known == object.into()).map(|position| position + 1)
    }

    fn show_proxy(&mut self, cx: &mut Context, proxy: Object, [target, handler]: [Object; 2]) -> Completion<String> {
        if self.room() < 0.0 {
            return self.options.paint(cx, "special", "Proxy [Array]");
        }
        let level = self.open.len();
        self.open.push(cx, proxy.into());
        let entries = vec![self.show_inner(cx, target.into())?, self.show_inner(cx, handler.into())?];
        self.open.set_len(cx, level);
        let listing = Listing { base: String::new(), open: "Proxy [".into(), close: "]", entries, elements: 0 };
        Ok(listing.arrange(None, &self.options, self.indentation, self.latest_level.saturating_sub(level)))
    }

    fn show_custom(&mut self, cx: &mut Context, object: Object, this: Value) -> Completion<Option<String>> {
        if !self.options.calls_custom {
            return Ok(None);
        }
        let name = cx.string("nodejs.util.inspect.custom");
        let key = symbol::registered(cx, name)?.to_key(cx)?;
        let property = name::chain(object).find_map(|link| link.stored(cx, key));
        let custom = property.map_or(Ok(Value::UNDEFINED), |property| property.read(cx, object.into()))?;
        // A prototype has the method, but is no instance that it could show.
        let class = object.stored(cx, cx.names.constructor).and_then(Property::data_value).and_then(Value::as_object);
        if !custom.is_callable() || class.is_some_and(|class| class.peek(cx, cx.names.prototype) == Some(object.into()))
        {
            return Ok(None);
        }
        let inspect =
            self_hosted::provided(cx, "inspect").unwrap_or_else(|| Function::native(cx, &INSPECT, &[]).into());
        if custom == inspect {
            return Ok(None);
        }
        let arguments = [self.room().into(), self.options.for_custom(cx)?.into(), inspect];
        let result = cx.call(custom, this, &arguments)?;
        match result.as_string() {
            _ if result == this => Ok(None),
            Some(text) => Ok(Some(self.indent(&text.text(cx)))),
            None => cx.check_stack().and_then(|()| self.show(cx, result)).map(Some),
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
        let level = self.open.len();
        let is_too_deep = self.room() < 0.0;
        let name = Name::of(cx, object, &self.options, self.room())?;
        let form = form::form(cx, self, object, &name)?;
        let inherited = (self.options.shows_hidden && !is_too_deep).then(|| self.inherited(cx, object)).transpose()?;
        let is_bare = form.keys.is_empty() && form.contents.is_none() && inherited.is_none_or(Array::is_empty);
        if is_bare || (is_too_deep && object.payload::<RegExp>().is_some()) {
            return match form.color {
                _ if form.base.is_empty() => Ok(form.open + form.close),
                Some(color) => self.options.paint(cx, color, form.base),
                None => Ok(form.base),
            };
        } else if is_too_deep {
            let kind = if object.as_array().is_some() { Some("Array") } else { class_of(object) };
            return self.options.paint(cx, "special", name.elided(kind.unwrap_or("Object")));
        }
        let mut listing =
            Listing { base: form.base, open: form.open, close: form.close, entries: Vec::new(), elements: 0 };
        self.open.push(cx, object.into());
        self.latest_level = level;
        if let Some(contents) = form.contents {
            contents(cx, self, object, &mut listing)?;
        }
        for key in form.keys.keys() {
            listing.entries.extend(self.show_own(cx, object, key)?);
        }
        if let Some(inherited) = inherited {
            listing.entries.extend(self.show_inherited(cx, object, inherited)?);
        }
        if self.options.sorted.is_truthy() {
            let order = Some(self.options.sorted).filter(|it| it.is_callable());
            self.sort_by(cx, &mut listing.entries[listing.elements..], order)?;
        }
        let array = self.array_traits(cx, object, &listing)?;
        self.open.set_len(cx, level);
        if let Some(number) = self.reference_number(object) {
            let reference = self.options.paint(cx, "special", format!("<ref *{number}>"))?;
            let first = if self.options.compact == Compact::All { &mut listing.open } else { &mut listing.base };
            *first = format!("{reference} {first}").trim_end().to_owned();
        }
        let text = listing.arrange(array, &self.options, self.indentation, self.latest_level - level);
        self.count(level, text.len());
        Ok(text)
    }

    /// Stops opening objects once a level has too much text. An object that many paths lead to is shown for each, so the
    /// text of a small graph can be exponentially long. Deep text counts for more, since each level around it copies it.
    fn count(&mut self, level: usize, length: usize) {
        const MOST_LENGTH: usize = 1 << 27;
        const SHALLOW_LEVELS: usize = 16;
        self.lengths.resize(self.lengths.len().max(level + 1), 0);
        self.lengths[level] += length;
        if self.lengths[level] > MOST_LENGTH * SHALLOW_LEVELS / level.max(SHALLOW_LEVELS) {
            self.options.depth = -1.0;
        }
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

    /// Orders entries as `Array.prototype.sort` does.
    fn sort_by(&self, cx: &mut Context, entries: &mut [String], order: Option<Value>) -> Completion<()> {
        let list = Array::of_texts(cx, &*entries);
        cx.invoke(list.into(), "sort", order.as_slice())?;
        entries.iter_mut().zip(list.iter()).try_for_each(|(entry, text)| text.to_text(cx).map(|text| *entry = text))
    }
}
