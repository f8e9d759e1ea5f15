//! The names of units. ICU4X has those of area, time, length, mass and volume.

use std::cmp::Reverse;

use icu_experimental::dimension::provider::units::categorized_display_names::*;
use icu_experimental::dimension::provider::units::essentials::UnitsEssentialsV1;
use icu_experimental::duration::provider::DigitalDurationDataV1;
use icu_experimental::provider::Baked;
use icu_provider::DataResponse;

use super::plurals::{Shown, cardinal_rules};
use super::tag::Tag;
use crate::protocol::{Fallible, operations};

operations! { dispatch:
    "pattern" => pattern,
    "perPattern" => |tag: Tag, width: String| {
        Ok(tag.find::<UnitsEssentialsV1>(&Baked, &width).map(|it| it.payload.get().per.to_string()))
    },
    "timeSeparator" => |tag: Tag| Ok(tag.load::<DigitalDurationDataV1>(&Baked)?.get().separator.to_string()),
}

fn pattern(tag: Tag, unit: String, width: String, shown: Shown) -> Fallible<Option<String>> {
    let attributes = format!("{width}-{unit}");
    macro_rules! each_of {
        ($($marker:ident)*) => {
            [$(tag.find::<$marker>(&Baked, &attributes).map(|it| it.cast::<UnitsNamesAreaCoreV1>())),*]
        };
    }
    let found = each_of! {
        UnitsNamesDurationCoreV1 UnitsNamesDurationExtendedV1 UnitsNamesDurationOutlierV1
        UnitsNamesLengthCoreV1 UnitsNamesLengthExtendedV1 UnitsNamesLengthOutlierV1
        UnitsNamesMassCoreV1 UnitsNamesMassExtendedV1 UnitsNamesMassOutlierV1
        UnitsNamesVolumeCoreV1 UnitsNamesVolumeExtendedV1 UnitsNamesVolumeOutlierV1
        UnitsNamesAreaCoreV1 UnitsNamesAreaExtendedV1 UnitsNamesAreaOutlierV1
    };
    // Locales sort a unit into different tables, so one table may have only a more general locale's name for it.
    let generality =
        |it: &DataResponse<_>| it.metadata.locale.map(|it| (it.is_unknown(), Reverse(it.to_string().len())));
    let names = found.into_iter().flatten().min_by_key(generality).map(|it| it.payload);
    let rules = cardinal_rules(&tag)?;
    let operands = shown.operands()?;
    Ok(names.map(|it| it.get().get(operands, &rules).interpolate(["{0}"]).to_string()))
}
