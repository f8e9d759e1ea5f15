//! The abstract values that expressions are evaluated to. An expression has a set of them.

use std::path::Path;
use std::rc::Rc;

use super::definitions::FunctionRef;
use super::text::Text;
use super::{Node, UNKNOWN};
use crate::db::File;
use crate::modules::Asking;

/// An expression that has more possible values than this is taken to be unknown.
const MOST_VALUES: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Text(Text),
    /// What an array or object literal makes.
    Literal(Node),
    /// An array that a built-in function makes, with the values that it may hold.
    List(Rc<[Value]>),
    Function(FunctionRef),
    Require,
    /// `require.resolve` or `import.meta.resolve`.
    Resolve(Asking),
    /// The `module` of a file.
    Module(File),
    /// The `import.meta` of a file.
    Meta(File),
    Unknown,
}

pub(super) fn place(path: &Path) -> Value {
    Value::Text(Text::located(path.display().to_string()))
}

/// Each value once.
pub(super) fn union(values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut distinct = indexmap::IndexSet::new();
    for value in values {
        if distinct.insert(value) && distinct.len() > MOST_VALUES {
            return vec![Value::Unknown];
        }
    }
    distinct.into_iter().collect()
}

/// The result of an operation on two texts, for each pair of them.
pub(super) fn combine(left: &[Value], right: &[Value], operation: impl Fn(&Text, &Text) -> Text + Copy) -> Vec<Value> {
    let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (Text::of(left), Text::of(right))));
    let is_unknown = |text: &Text| text.text.starts_with(UNKNOWN);
    let results = pairs.map(|(left, right)| operation(&left, &right));
    union(results.map(|text| if is_unknown(&text) { Value::Unknown } else { Value::Text(text) }))
}

/// Applies a change to the values that are located paths. Any other path depends on the current folder, and so is
/// unknown.
pub(super) fn located(values: &[Value], change: impl Fn(&Text) -> Text) -> Vec<Value> {
    let changed = |value: &Value| match value {
        Value::Text(text) if text.is_located => Value::Text(change(text)),
        _ => Value::Unknown,
    };
    union(values.iter().map(changed))
}
