//! Adding, subtracting, rounding and comparing.

use temporal_rs::provider::TransitionDirection;

use super::options::Options;
use super::{Held, Item, wrong_kind};
use crate::protocol::{Fallible, Fault};

pub fn add(item: Held, duration: Held, subtracts: bool, options: Options) -> Fallible<Held> {
    let duration = duration.duration()?;
    let duration = &if subtracts { duration.negated() } else { *duration };
    let overflow = options.overflow();
    match &*item {
        Item::Duration(it) => Item::Duration(it.add(duration)?),
        Item::Instant(it) => Item::Instant(it.add(duration)?),
        Item::Date(it) => Item::Date(it.add(duration, Some(overflow))?),
        Item::DateTime(it) => Item::DateTime(it.add(duration, Some(overflow))?),
        Item::Time(it) => Item::Time(it.add(duration)?),
        Item::YearMonth(it) => Item::YearMonth(it.add(duration, overflow)?),
        Item::Zoned(it) => Item::Zoned(it.add(duration, Some(overflow))?),
        Item::MonthDay(_) => return Err(wrong_kind()),
    }
    .held()
}

pub fn difference(item: Held, other: Held, is_since: bool, options: Options) -> Fallible<Held> {
    let settings = options.difference();
    macro_rules! between {
        ($($kind:ident)*) => {
            match (&*item, &*other) {
                $(
                    (Item::$kind(it), Item::$kind(other)) if is_since => it.since(other, settings),
                    (Item::$kind(it), Item::$kind(other)) => it.until(other, settings),
                )*
                _ => return Err(wrong_kind()),
            }
        };
    }
    Item::Duration(between!(Instant Date DateTime Time YearMonth Zoned)?).held()
}

pub fn round(item: Held, options: Options) -> Fallible<Held> {
    let rounding = options.rounding();
    match &*item {
        Item::Duration(it) => Item::Duration(it.round(rounding, options.relative_to())?),
        Item::Instant(it) => Item::Instant(it.round(rounding)?),
        Item::DateTime(it) => Item::DateTime(it.round(rounding)?),
        Item::Time(it) => Item::Time(it.round(rounding)?),
        Item::Zoned(it) => Item::Zoned(it.round(rounding)?),
        _ => return Err(wrong_kind()),
    }
    .held()
}

pub fn total(item: Held, unit: String, options: Options) -> Fallible<f64> {
    Ok(item.duration()?.total(unit.parse().map_err(Fault::range)?, options.relative_to())?.as_inner())
}

pub fn compare(left: Held, right: Held, options: Options) -> Fallible<i8> {
    Ok(match (&*left, &*right) {
        (Item::Duration(left), Item::Duration(right)) => left.compare(right, options.relative_to())?,
        (Item::Instant(left), Item::Instant(right)) => left.cmp(right),
        (Item::Date(left), Item::Date(right)) => left.compare_iso(right),
        (Item::DateTime(left), Item::DateTime(right)) => left.compare_iso(right),
        (Item::Time(left), Item::Time(right)) => left.cmp(right),
        (Item::YearMonth(left), Item::YearMonth(right)) => left.compare_iso(right),
        (Item::Zoned(left), Item::Zoned(right)) => left.compare_instant(right),
        _ => return Err(wrong_kind()),
    } as i8)
}

pub fn equals(left: Held, right: Held) -> Fallible<bool> {
    Ok(match (&*left, &*right) {
        (Item::Instant(left), Item::Instant(right)) => left == right,
        (Item::Date(left), Item::Date(right)) => left == right,
        (Item::DateTime(left), Item::DateTime(right)) => left == right,
        (Item::MonthDay(left), Item::MonthDay(right)) => left == right,
        (Item::Time(left), Item::Time(right)) => left == right,
        (Item::YearMonth(left), Item::YearMonth(right)) => left == right,
        (Item::Zoned(left), Item::Zoned(right)) => left.equals(right)?,
        _ => return Err(wrong_kind()),
    })
}

pub fn transition(item: Held, is_next: bool) -> Fallible<Option<Held>> {
    let direction = if is_next { TransitionDirection::Next } else { TransitionDirection::Previous };
    item.zoned()?.get_time_zone_transition(direction)?.map(|it| Item::Zoned(it).held()).transpose()
}
