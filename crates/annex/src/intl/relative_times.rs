//! Times such as "in 3 days" and "yesterday".

use icu_experimental::provider::Baked;
use icu_experimental::relativetime::provider::*;
use icu_provider::DataPayload;

use super::plurals::{Shown, cardinal_rules};
use super::tag::Tag;
use crate::protocol::{Fallible, Fault, operations};

operations! { dispatch:
    "word" => |tag: Tag, unit: String, width: String, offset: i8| {
        Ok(load(&tag, &unit, &width)?.get().relatives.get(&offset).map(String::from))
    },
    "pattern" => pattern,
}

fn load(tag: &Tag, unit: &str, width: &str) -> Fallible<DataPayload<LongDayRelativeV1>> {
    macro_rules! by_unit {
        ($($name:literal $long:ident $short:ident $narrow:ident)*) => {
            match (unit, width) {
                $(
                    ($name, "long") => tag.load::<$long>(&Baked).map(DataPayload::cast),
                    ($name, "short") => tag.load::<$short>(&Baked).map(DataPayload::cast),
                    ($name, _) => tag.load::<$narrow>(&Baked).map(DataPayload::cast),
                )*
                _ => Err(Fault::range(format_args!("Invalid unit argument for format() '{unit}'"))),
            }
        };
    }
    by_unit! {
        "second" LongSecondRelativeV1 ShortSecondRelativeV1 NarrowSecondRelativeV1
        "minute" LongMinuteRelativeV1 ShortMinuteRelativeV1 NarrowMinuteRelativeV1
        "hour" LongHourRelativeV1 ShortHourRelativeV1 NarrowHourRelativeV1
        "day" LongDayRelativeV1 ShortDayRelativeV1 NarrowDayRelativeV1
        "week" LongWeekRelativeV1 ShortWeekRelativeV1 NarrowWeekRelativeV1
        "month" LongMonthRelativeV1 ShortMonthRelativeV1 NarrowMonthRelativeV1
        "quarter" LongQuarterRelativeV1 ShortQuarterRelativeV1 NarrowQuarterRelativeV1
        "year" LongYearRelativeV1 ShortYearRelativeV1 NarrowYearRelativeV1
    }
}

fn pattern(tag: Tag, unit: String, width: String, is_past: bool, shown: Shown) -> Fallible<String> {
    let data = load(&tag, &unit, &width)?;
    let forms = if is_past { &data.get().past } else { &data.get().future };
    Ok(forms.get(shown.operands()?, &cardinal_rules(&tag)?).interpolate(["{0}"]).to_string())
}
