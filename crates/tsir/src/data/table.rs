//! What a `low.table` holds.
//!
//! Its first attribute is its steps, with spaces between them, and the others are the strings that those refer to by
//! number: `"1 $0 {1,2 null [2" "a" "size" "name"` is `[{ size: 1, name: "a" }, null]`.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::{bits, table};

use super::{Layout, ObjectSite, Primitive, Text};

/// A step works on a stack of values.
#[derive(Clone, Debug, PartialEq)]
pub enum TableStep {
    /// Pushes a value.
    Constant(Primitive),
    /// Pushes `empty`.
    Hole,
    /// Replaces so many values by an array of them.
    Array(u32),
    /// Replaces a value for each key by an object of them.
    Object(Vec<Text>),
    /// Takes a key and a value, and defines that property of the object beneath them.
    Define,
}

/// Steps that leave one value.
pub struct TableContents(pub Vec<TableStep>);

const WORDS: [(&str, TableStep); 6] = [
    ("undefined", TableStep::Constant(Primitive::Undefined)),
    ("null", TableStep::Constant(Primitive::Null)),
    ("true", TableStep::Constant(Primitive::Boolean(true))),
    ("false", TableStep::Constant(Primitive::Boolean(false))),
    ("empty", TableStep::Hole),
    ("=", TableStep::Define),
];

/// How the code that has a table numbers its strings and its sites.
pub trait TableNumbers {
    /// A string's number.
    fn of_string(&mut self, text: &Text) -> usize;

    /// Adds a site, and gives its number.
    fn of_new_site(&mut self, site: &ObjectSite) -> usize;
}

impl TableContents {
    /// The words that the runtime's `NewTable` reads. The objects that have the same keys share a site.
    pub fn words(self, numbers: &mut impl TableNumbers) -> Vec<u64> {
        let tagged = |tag: u64, number: usize| tag << bits::TAG_SHIFT | number as u64;
        let mut sites = FxHashMap::default();
        let word = |step| match step {
            TableStep::Constant(Primitive::String(text)) => tagged(table::STRING, numbers.of_string(&text)),
            TableStep::Constant(other) => other.bits().expect("only a string has a cell"),
            TableStep::Hole => bits::EMPTY,
            TableStep::Array(length) => tagged(table::ARRAY, length as usize),
            TableStep::Object(keys) => {
                let site = sites.entry(ObjectSite::of_literal(Layout::of_literal(keys)));
                tagged(table::OBJECT, *site.or_insert_with_key(|site| numbers.of_new_site(site)))
            }
            TableStep::Define => tagged(table::DEFINE, 0),
        };
        self.0.into_iter().map(word).collect()
    }

    /// The two attributes of the op: its steps and its strings.
    pub(crate) fn spell(&self) -> (Text, Vec<Text>) {
        let mut strings = IndexSet::new();
        let mut number = |text: &Text| strings.insert_full(text.clone()).0.to_string();
        let spell = |step: &TableStep| match step {
            TableStep::Constant(Primitive::Number(value)) => format!("{value:?}").trim_end_matches(".0").to_owned(),
            TableStep::Constant(Primitive::String(text)) => format!("${}", number(text)),
            TableStep::Array(length) => format!("[{length}"),
            TableStep::Object(keys) => format!("{{{}", keys.iter().map(&mut number).collect::<Vec<_>>().join(",")),
            word => WORDS.iter().find(|row| row.1 == *word).map_or("", |row| row.0).to_owned(),
        };
        let steps = self.0.iter().map(spell).collect::<Vec<_>>().join(" ");
        (steps.as_str().into(), strings.into_iter().collect())
    }

    /// Reads the attributes of an op, unless they are malformed, which the verifier rules out.
    pub fn read(steps: &Text, strings: &[Text]) -> Option<Self> {
        let string = |number: &str| strings.get(number.parse::<usize>().ok()?).cloned();
        let read = |word: &str| match word.split_at_checked(1)? {
            ("$", number) => string(number).map(|text| TableStep::Constant(Primitive::String(text))),
            ("[", length) => length.parse().ok().map(TableStep::Array),
            ("{", keys) => keys.split_terminator(',').map(string).collect::<Option<_>>().map(TableStep::Object),
            _ if let Some(row) = WORDS.iter().find(|row| row.0 == word) => Some(row.1.clone()),
            _ => word.parse().ok().map(|number| TableStep::Constant(Primitive::Number(number))),
        };
        let steps = steps.to_string().split(' ').map(read).collect::<Option<Vec<_>>>()?;
        // For each value on the stack, whether it is a hole, which only an array can take.
        let mut stack = Vec::new();
        for step in &steps {
            let taken = match step {
                TableStep::Constant(_) | TableStep::Hole => 0,
                &TableStep::Array(length) => length as usize,
                TableStep::Object(keys) => keys.len(),
                TableStep::Define => 3,
            };
            let has_hole = stack.drain(stack.len().checked_sub(taken)?..).any(|is_hole| is_hole);
            (!has_hole || matches!(step, TableStep::Array(_))).then(|| stack.push(*step == TableStep::Hole))?;
        }
        (stack == [false]).then_some(Self(steps))
    }
}
