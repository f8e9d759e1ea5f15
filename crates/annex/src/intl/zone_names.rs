//! The names of time zones.

use icu_datetime::NoCalendarFormatter;
use icu_datetime::fieldsets::builder::{FieldSetBuilder, ZoneStyle};
use icu_time::TimeZone;
use icu_time::zone::{UtcOffset, ZoneNameTimestamp};

use super::tag::Tag;
use crate::protocol::{Fallible, Fault, operations};

operations! { dispatch:
    "name" => name,
}

/// It takes how many seconds the zone is ahead, and the seconds since the epoch.
fn name(tag: Tag, style: String, zone: String, offset: i32, time: i64) -> Fallible<String> {
    let mut fields = FieldSetBuilder::new();
    fields.zone_style = Some(match &*style {
        "short" => ZoneStyle::SpecificShort,
        "long" => ZoneStyle::SpecificLong,
        "shortOffset" => ZoneStyle::LocalizedOffsetShort,
        "longOffset" => ZoneStyle::LocalizedOffsetLong,
        "shortGeneric" => ZoneStyle::GenericShort,
        _ => ZoneStyle::GenericLong,
    });
    let fields = fields.build_zone().map_err(Fault::range)?;
    let formatter = NoCalendarFormatter::try_new(tag.preferences(), fields).map_err(Fault::range)?;
    let zone = TimeZone::from_iana_id(&zone).with_offset(UtcOffset::try_from_seconds(offset).ok());
    Ok(formatter.format(&zone.with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds(time))).to_string())
}
