//! Options, whose values the platform has checked to be among the names that each may have.

use std::str::FromStr;

use serde::Deserialize;
use temporal_rs::options::{
    DifferenceSettings, RelativeTo, RoundingIncrement, RoundingOptions, ToStringRoundingOptions,
};
use temporal_rs::options::{Disambiguation, OffsetDisambiguation, Overflow};
use temporal_rs::parsers::Precision;

use super::{Held, Item};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    pub calendar_name: Option<String>,
    disambiguation: Option<String>,
    fractional_second_digits: Option<u8>,
    largest_unit: Option<String>,
    pub offset: Option<String>,
    overflow: Option<String>,
    relative_to: Option<Held>,
    rounding_increment: Option<u32>,
    rounding_mode: Option<String>,
    smallest_unit: Option<String>,
    pub time_zone: Option<String>,
    pub time_zone_name: Option<String>,
}

pub fn parsed<T: FromStr>(name: &Option<String>) -> Option<T> {
    name.as_ref()?.parse().ok()
}

impl Options {
    pub fn overflow(&self) -> Overflow {
        parsed(&self.overflow).unwrap_or(Overflow::Constrain)
    }

    pub fn disambiguation(&self) -> Disambiguation {
        parsed(&self.disambiguation).unwrap_or(Disambiguation::Compatible)
    }

    pub fn offset(&self) -> OffsetDisambiguation {
        parsed(&self.offset).unwrap_or(OffsetDisambiguation::Reject)
    }

    pub fn relative_to(&self) -> Option<RelativeTo> {
        match self.relative_to.as_deref()? {
            Item::Date(date) => Some(date.clone().into()),
            Item::Zoned(zoned) => Some(zoned.clone().into()),
            _ => None,
        }
    }

    pub fn rounding(&self) -> RoundingOptions {
        let mut options = RoundingOptions::default();
        options.largest_unit = parsed(&self.largest_unit);
        options.smallest_unit = parsed(&self.smallest_unit);
        options.rounding_mode = parsed(&self.rounding_mode);
        options.increment = self.rounding_increment.and_then(|it| RoundingIncrement::try_new(it).ok());
        options
    }

    pub fn difference(&self) -> DifferenceSettings {
        let rounding = self.rounding();
        let mut settings = DifferenceSettings::default();
        settings.largest_unit = rounding.largest_unit;
        settings.smallest_unit = rounding.smallest_unit;
        settings.rounding_mode = rounding.rounding_mode;
        settings.increment = rounding.increment;
        settings
    }

    pub fn precision(&self) -> ToStringRoundingOptions {
        ToStringRoundingOptions {
            precision: self.fractional_second_digits.map_or(Precision::Auto, Precision::Digit),
            smallest_unit: parsed(&self.smallest_unit),
            rounding_mode: parsed(&self.rounding_mode),
        }
    }
}
