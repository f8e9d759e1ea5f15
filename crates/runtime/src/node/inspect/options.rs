//! The options of `util.inspect`.

use crate::builtins::prelude::*;

const DEFAULTS: &str = "inspect.defaultOptions";

/// How many of the innermost levels may share a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compact {
    Levels(usize),
    /// `compact: true`, which also keeps the braces beside the entries.
    All,
}

/// Which getters are called to show their values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Getters {
    None,
    WithoutSetter,
    WithSetter,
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
    pub getters: Getters,
    pub separates_digits: bool,
    /// The program's own function for styling text, which is used unless there are colours.
    pub stylize: Value,
    /// The object that the options were last read from. A custom inspection is passed whatever else that has.
    pub given: Value,
}

impl Options {
    pub const FIRST: Self = Self {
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
        getters: Getters::None,
        separates_digits: false,
        stylize: Value::UNDEFINED,
        given: Value::UNDEFINED,
    };

    /// The object through which the program changes the defaults.
    pub fn defaults(cx: &mut Context) -> Value {
        cx.singleton(DEFAULTS, |cx| Self::FIRST.to_object(cx).into())
    }

    pub fn usual(cx: &mut Context) -> Completion<Self> {
        cx.realm.singleton_if_made(DEFAULTS).map_or(Ok(Self::FIRST), |changed| Self::FIRST.with(cx, changed))
    }

    /// These, with the changes that an object asks for.
    pub fn with(mut self, cx: &mut Context, changes: Value) -> Completion<Self> {
        let Some(changes) = changes.as_object() else { return Ok(self) };
        // An option that is there but `undefined` is set all the same: to off, or to no limit.
        let read = |cx: &mut Context, name: &str| changes.has(cx, name)?.then(|| changes.get(cx, name)).transpose();
        let limit =
            |cx: &mut Context, value: Value| if value.is_nullish() { Ok(f64::INFINITY) } else { value.to_number(cx) };
        for (name, flag) in [
            ("colors", &mut self.colors),
            ("showHidden", &mut self.shows_hidden),
            ("showProxy", &mut self.shows_proxies),
            ("customInspect", &mut self.calls_custom),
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
        self.stylize = read(cx, "stylize")?.filter(|it| it.is_callable()).unwrap_or(self.stylize);
        self.given = changes.into();
        self.getters = match read(cx, "getters")?.map(|it| (it.is_truthy(), cx.describe(it))) {
            None => self.getters,
            Some((false, _)) => Getters::None,
            Some((_, which)) if which == "get" => Getters::WithoutSetter,
            Some((_, which)) if which == "set" => Getters::WithSetter,
            Some(_) => Getters::All,
        };
        self.compact = match read(cx, "compact")? {
            Some(Value::TRUE) => Compact::All,
            Some(levels) => Compact::Levels(levels.to_number(cx)? as usize),
            None => self.compact,
        };
        Ok(self)
    }

    fn to_object(self, cx: &mut Context) -> Object {
        let count = |count: usize| if count == usize::MAX { f64::INFINITY.into() } else { Value::from(count) };
        let getters = match self.getters {
            Getters::WithoutSetter => cx.string("get"),
            Getters::WithSetter => cx.string("set"),
            other => (other == Getters::All).into(),
        };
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
            ("getters", getters),
            ("numericSeparator", self.separates_digits.into()),
        ];
        Object::of(cx, &fields)
    }

    /// What a custom inspection is given.
    pub fn for_custom(self, cx: &mut Context) -> Completion<Object> {
        static STYLIZE: Method = Method::closure(2, 1, |cx, call| {
            let options = Options { colors: call.captured(0).is_truthy(), ..Options::FIRST };
            let kind = call.argument(1).to_text(cx)?;
            let text = call.argument(0).to_text(cx)?;
            options.paint(cx, &kind, text).map(|painted| cx.string(&painted))
        });
        let own = self.stylize.defined().filter(|_| !self.colors);
        let stylize = own.unwrap_or_else(|| Function::native(cx, &STYLIZE, &[self.colors.into()]).into());
        let options = Object::of(cx, &[("stylize", stylize)]);
        let standard = self.to_object(cx);
        cx.copy_properties(options, self.given, |_| false)?;
        cx.copy_properties(options, standard.into(), |_| false)?;
        options.set(cx, "stylize", stylize)?;
        Ok(options)
    }
}
