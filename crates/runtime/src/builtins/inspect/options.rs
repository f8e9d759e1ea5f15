//! The options of `util.inspect`, and its colours.

use crate::builtins::prelude::*;

const DEFAULTS: &str = "inspect.defaultOptions";

/// How many of the innermost levels may share a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compact {
    Levels(usize),
    /// `compact: true`, which also keeps the braces beside the entries.
    All,
}

#[derive(Clone, Copy)]
pub struct Options {
    /// How many levels of objects are opened, beyond the first.
    pub depth: f64,
    pub colors: bool,
    pub compact: Compact,
    pub line_width: usize,
    pub most_items: usize,
    pub longest_string: usize,
    /// Whether entries are sorted, or the function that orders them.
    pub sorted: Value,
    pub shows_hidden: bool,
    pub shows_proxies: bool,
    pub calls_custom: bool,
    pub calls_getters: bool,
    pub separates_digits: bool,
}

impl Options {
    const FIRST: Self = Self {
        depth: 2.0,
        colors: false,
        compact: Compact::Levels(3),
        line_width: 80,
        most_items: 100,
        longest_string: 10_000,
        sorted: Value::FALSE,
        shows_hidden: false,
        shows_proxies: false,
        calls_custom: true,
        calls_getters: false,
        separates_digits: false,
    };

    /// The object through which the program changes the defaults.
    pub fn defaults(cx: &mut Context) -> Value {
        cx.singleton(DEFAULTS, |cx| Self::FIRST.to_object(cx).into())
    }

    pub fn usual(cx: &mut Context) -> Completion<Self> {
        cx.singleton_if_made(DEFAULTS).map_or(Ok(Self::FIRST), |changed| Self::FIRST.with(cx, changed))
    }

    /// These, with the changes that an object asks for.
    pub fn with(mut self, cx: &mut Context, changes: Value) -> Completion<Self> {
        let Some(changes) = changes.as_object() else { return Ok(self) };
        let read = |cx: &mut Context, name: &str| changes.get(cx, name).map(Value::defined);
        let limit =
            |cx: &mut Context, value: Value| if value.is_nullish() { Ok(f64::INFINITY) } else { value.to_number(cx) };
        for (name, flag) in [
            ("colors", &mut self.colors),
            ("showHidden", &mut self.shows_hidden),
            ("showProxy", &mut self.shows_proxies),
            ("customInspect", &mut self.calls_custom),
            ("getters", &mut self.calls_getters),
            ("numericSeparator", &mut self.separates_digits),
        ] {
            *flag = read(cx, name)?.map_or(*flag, Value::is_truthy);
        }
        for (name, count) in [
            ("breakLength", &mut self.line_width),
            ("maxArrayLength", &mut self.most_items),
            ("maxStringLength", &mut self.longest_string),
        ] {
            *count = read(cx, name)?.map_or(Ok(*count), |value| limit(cx, value).map(|limit| limit as usize))?;
        }
        self.depth = read(cx, "depth")?.map_or(Ok(self.depth), |depth| limit(cx, depth))?;
        self.sorted = read(cx, "sorted")?.unwrap_or(self.sorted);
        self.compact = match read(cx, "compact")? {
            Some(Value::TRUE) => Compact::All,
            Some(levels) => Compact::Levels(levels.to_number(cx)? as usize),
            None => self.compact,
        };
        Ok(self)
    }

    pub fn to_object(self, cx: &mut Context) -> Object {
        let count = |count: usize| if count == usize::MAX { f64::INFINITY.into() } else { Value::from(count) };
        let fields = [
            ("showHidden", self.shows_hidden.into()),
            ("depth", self.depth.into()),
            ("colors", self.colors.into()),
            ("customInspect", self.calls_custom.into()),
            ("showProxy", self.shows_proxies.into()),
            ("maxArrayLength", count(self.most_items)),
            ("maxStringLength", count(self.longest_string)),
            ("breakLength", count(self.line_width)),
            ("compact", if let Compact::Levels(levels) = self.compact { count(levels) } else { Value::TRUE }),
            ("sorted", self.sorted),
            ("getters", self.calls_getters.into()),
            ("numericSeparator", self.separates_digits.into()),
        ];
        Object::of(cx, &fields)
    }

    /// Text in the colour of a kind of value, by Node's name for that.
    pub fn paint(&self, kind: &str, text: impl Into<String>) -> String {
        let (start, end) = match kind {
            _ if !self.colors => return text.into(),
            "special" => (36, 39),
            "number" | "bigint" | "boolean" => (33, 39),
            "undefined" => (90, 39),
            "null" => (1, 22),
            "string" | "symbol" => (32, 39),
            "date" => (35, 39),
            "regexp" => (31, 39),
            _ => return text.into(),
        };
        format!("\x1b[{start}m{}\x1b[{end}m", text.into())
    }
}
