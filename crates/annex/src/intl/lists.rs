//! Lists such as "A, B, and C".

use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use writeable::Writeable;

use super::parts::Parts;
use super::tag::Tag;
use crate::protocol::{Fallible, Fault, operations};

operations! { dispatch:
    "join" => join,
}

/// Gives the texts between the items, with nothing in the place of each item. None of those may be empty.
fn join(tag: Tag, kind: String, width: String, items: Vec<String>) -> Fallible<Vec<Option<String>>> {
    let options = ListFormatterOptions::default().with_length(match &*width {
        "long" => ListLength::Wide,
        "short" => ListLength::Short,
        _ => ListLength::Narrow,
    });
    let formatter = match &*kind {
        "conjunction" => ListFormatter::try_new_and(tag.preferences(), options),
        "disjunction" => ListFormatter::try_new_or(tag.preferences(), options),
        _ => ListFormatter::try_new_unit(tag.preferences(), options),
    }?;
    // Some locales put nothing between two items, so each ends in a mark by which they are told apart.
    let marked = items.iter().map(|item| item.replace('\0', " ") + "\0");
    let mut parts = Parts::default();
    formatter.format(marked).write_to_parts(&mut parts).map_err(Fault::error)?;
    let pieces = parts.pieces.into_iter().flat_map(|(_, text)| match text.matches('\0').count() {
        0 => vec![Some(text)],
        items => vec![None; items],
    });
    Ok(pieces.collect())
}
