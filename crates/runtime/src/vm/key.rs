//! Symbols and property keys, and those that the runtime itself uses.

use super::context::Context;
use super::private_kind;
use super::string::Str;
use super::value::Value;
use crate::gc::{Gc, Header, trace_fields};

/// A symbol, or a private name.
pub type Symbol = Gc<SymbolCell>;

#[repr(C)]
pub struct SymbolCell {
    header: Header,
    description: Option<Str>,
    pub role: SymbolRole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolRole {
    Ordinary,
    /// From `Symbol.for`.
    Registered,
    Private,
}

impl Symbol {
    pub fn new(cx: &mut Context, description: Option<Str>, role: SymbolRole) -> Self {
        cx.allocate(SymbolCell { header: Header::new(private_kind::SYMBOL, 0), description, role }, 0)
    }

    pub fn description(self) -> Option<Str> {
        self.description
    }

    /// As `Symbol(description)`; a private name is only its description.
    pub fn text(self, cx: &mut Context) -> String {
        let description = self.description.map(|description| description.text(cx)).unwrap_or_default();
        if self.role == SymbolRole::Private { description } else { format!("Symbol({description})") }
    }
}

/// A property's key: an array index, as a number; any other string, interned; or a symbol. `==` is equality of keys.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
#[repr(transparent)]
pub struct Key(Value);

trace_fields!(unsafe Key: 0);

impl Key {
    /// Equal to no property's key.
    pub const NONE: Self = Self(Value::EMPTY);

    /// Wraps a value that is already in the one form that its key has: an index, an interned string that spells none,
    /// or a symbol.
    #[inline]
    pub fn from_canonical(value: Value) -> Self {
        Self(value)
    }

    /// The key as it is kept, with an index as a number.
    #[inline]
    pub fn value(self) -> Value {
        self.0
    }

    #[inline]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_number().map(|index| index as u32)
    }

    pub fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.role == SymbolRole::Private)
    }

    /// The string or symbol that programs see.
    pub fn visible(self, cx: &mut Context) -> Value {
        self.0.as_number().map_or(self.0, |index| cx.number_to_string(index).into())
    }

    /// The key, for a message.
    pub fn text(self, cx: &mut Context) -> String {
        cx.describe(self.0)
    }
}

/// What can name a property without running the program's code.
pub trait IntoKey: Copy {
    fn into_key(self, cx: &mut Context) -> Key;
}

impl IntoKey for Key {
    #[inline]
    fn into_key(self, _: &mut Context) -> Key {
        self
    }
}

impl IntoKey for Str {
    #[inline]
    fn into_key(self, cx: &mut Context) -> Key {
        Key(self.units(cx).array_index().map_or_else(|| cx.intern(self).into(), Value::from))
    }
}

impl IntoKey for &str {
    fn into_key(self, cx: &mut Context) -> Key {
        cx.intern_text(self).into_key(cx)
    }
}

impl IntoKey for u64 {
    #[inline]
    fn into_key(self, cx: &mut Context) -> Key {
        if self < u32::MAX.into() { Key(self.into()) } else { cx.number_to_string(self as f64).into_key(cx) }
    }
}

impl From<u32> for Key {
    /// The index must be below `u32::MAX`.
    #[inline]
    fn from(index: u32) -> Self {
        Self(index.into())
    }
}

impl From<Symbol> for Key {
    fn from(symbol: Symbol) -> Self {
        Self(symbol.into())
    }
}

macro_rules! key_table {
    ($(#[$doc:meta])* $table:ident { $($field:ident $text:literal)* }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $table { $(pub $field: Key,)* }

        trace_fields!(unsafe $table: $($field),*);

        impl $table {
            /// Each key's text, and its place in the table.
            pub const ALL: &[(&str, fn(&mut Self) -> &mut Key)] = &[$(($text, |table| &mut table.$field),)*];
        }
    };
}

key_table! {
    /// The strings that the runtime needs most.
    Names {
        empty "" length "length" name "name" prototype "prototype" constructor "constructor" value "value" done "done"
        next "next" r#return "return" then "then" to_string "toString" value_of "valueOf" last_index "lastIndex"
        undefined "undefined" object "object" function "function" number "number" string "string" boolean "boolean"
        symbol "symbol" bigint "bigint" message "message" stack "stack" stack_trace_limit "stackTraceLimit"
        get "get" set "set" writable "writable" enumerable "enumerable" configurable "configurable" callee "callee"
        default "default" bound_prefix "bound "
        add "add" exec "exec" flags "flags" join "join" resolve "resolve" to_json "toJSON" cause "cause"
    }
}

key_table! {
    /// The well-known symbols.
    Symbols {
        async_dispose "asyncDispose" async_iterator "asyncIterator" dispose "dispose" has_instance "hasInstance"
        is_concat_spreadable "isConcatSpreadable" iterator "iterator" r#match "match" match_all "matchAll"
        replace "replace" search "search" species "species" split "split" to_primitive "toPrimitive"
        to_string_tag "toStringTag" unscopables "unscopables"
    }
}

impl Context {
    pub(crate) fn make_common_keys(&mut self) {
        for (text, place) in Names::ALL {
            *place(&mut self.names) = text.into_key(self);
        }
        for (text, place) in Symbols::ALL {
            let description = Str::new(self, &format!("Symbol.{text}"));
            *place(&mut self.symbols) = Symbol::new(self, Some(description), SymbolRole::Ordinary).into();
        }
        let description = Str::new(self, "elements");
        self.elements_key = Symbol::new(self, Some(description), SymbolRole::Private).into();
    }
}

impl Symbols {
    /// The well-known symbol that is this property of `Symbol`.
    pub fn named(&mut self, name: &str) -> Option<Key> {
        Symbols::ALL.iter().find(|(text, _)| *text == name).map(|(_, place)| *place(self))
    }
}
