//! Ranges of dates, such as "Jan 3 – 5, 2019".

use icu_datetime::range::DateRangeFormatter;
use writeable::Writeable;

use super::dates::{Fields, WallTime, type_of};
use super::parts::Parts;
use super::tag::Tag;
use crate::protocol::{Fallible, Fault, operations};

operations! { dispatch:
    "format" => format,
}

/// Each piece has its type, its text, and the end of the range that it is of.
fn format(
    tag: Tag,
    fields: Fields,
    start: WallTime,
    end: WallTime,
) -> Fallible<Vec<(&'static str, String, &'static str)>> {
    let formatter = DateRangeFormatter::try_new(tag.preferences(), fields.build()?).map_err(Fault::range)?;
    let mut parts = Parts::default();
    formatter.format(&start.date_time()?, &end.date_time()?).write_to_parts(&mut parts).map_err(Fault::error)?;
    let pieces = parts.pieces.into_iter().map(|(within, text)| {
        let source = within.iter().map(|it| it.value).find(|name| name.ends_with("Range"));
        (type_of(&within), text, source.unwrap_or("shared"))
    });
    Ok(pieces.collect())
}
