//! What `Intl` needs of ICU4X: its formatters where they can do what ECMA-402 asks, and CLDR's data where they cannot.
//!
//! A locale is its tag, with any calendar, hour cycle and numbering system as extensions. A *pattern* is a text with `{0}` and
//! `{1}` in the places of what goes into it.

pub mod case;
pub mod currencies;
pub mod date_ranges;
pub mod dates;
pub mod display_names;
pub mod lists;
pub mod locales;
pub mod numbers;
mod parts;
mod plurals;
pub mod regions;
pub mod relative_times;
pub mod segments;
mod tag;
pub mod units;
pub mod zone_names;
