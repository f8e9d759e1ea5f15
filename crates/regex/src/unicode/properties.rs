//! [The properties](https://tc39.es/ecma262/#sec-runtime-semantics-unicodematchproperty-p) that `\p` can name.

use std::ops::RangeInclusive;

use icu_properties::props::{
    BasicEmoji, EmojiModifier, GeneralCategory, GeneralCategoryGroup, IdContinue, IdStart, RegionalIndicator, Script,
};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, EmojiSetData, PropertyParser};

use crate::set::{CharSet, ClassSet, LAST_CODE_POINT};

const ZERO_WIDTH_NON_JOINER: char = '\u{200C}';
const ZERO_WIDTH_JOINER: char = '\u{200D}';
const KEYCAP: char = '\u{20E3}';
const CANCEL_TAG: char = '\u{E007F}';

pub fn starts_identifier(character: char) -> bool {
    matches!(character, '$' | '_') || CodePointSetData::new::<IdStart>().contains(character)
}

pub fn continues_identifier(character: char) -> bool {
    matches!(character, '$' | ZERO_WIDTH_NON_JOINER | ZERO_WIDTH_JOINER)
        || CodePointSetData::new::<IdContinue>().contains(character)
}

/// The code points that have a property, given what is between the braces.
pub fn property(text: &str) -> Option<CharSet> {
    let script = |name| PropertyParser::<Script>::new().get_strict(name);
    let set = match text.split_once('=') {
        Some(("General_Category" | "gc", value)) => category(value)?,
        Some(("Script" | "sc", value)) => {
            from_ranges(CodePointMapData::<Script>::new().iter_ranges_for_value(script(value)?))
        }
        Some(("Script_Extensions" | "scx", value)) => {
            from_ranges(ScriptWithExtensions::new().get_script_extensions_ranges(script(value)?))
        }
        Some(_) => return None,
        None => category(text).or_else(|| binary_property(text))?,
    };
    // ICU also knows the codes of scripts that have no characters, which are not values of the property.
    (!set.spans().is_empty()).then_some(set)
}

fn from_ranges(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> CharSet {
    ranges.map(RangeInclusive::into_inner).collect()
}

fn category(name: &str) -> Option<CharSet> {
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name)?;
    Some(from_ranges(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group)))
}

fn binary_property(name: &str) -> Option<CharSet> {
    Some(match name {
        "Any" => CharSet::new(vec![(0, LAST_CODE_POINT)]),
        "ASCII" => CharSet::new(vec![(0, 0x7F)]),
        "Assigned" => category("Unassigned")?.complement(),
        "space" => binary_property("White_Space")?,
        _ => from_ranges(CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges()),
    })
}

/// The kinds into which Unicode divides the emoji that it recommends for general interchange.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EmojiKind {
    Basic,
    Keycap,
    Modifier,
    Flag,
    Tag,
    Joined,
}

impl EmojiKind {
    fn of(sequence: &str) -> Self {
        match sequence.chars().next_back() {
            _ if sequence.contains(ZERO_WIDTH_JOINER) => Self::Joined,
            Some(KEYCAP) => Self::Keycap,
            Some(CANCEL_TAG) => Self::Tag,
            Some(last) if CodePointSetData::new::<RegionalIndicator>().contains(last) => Self::Flag,
            Some(last) if CodePointSetData::new::<EmojiModifier>().contains(last) => Self::Modifier,
            _ => Self::Basic,
        }
    }
}

/// [A property of strings](https://tc39.es/ecma262/#table-binary-unicode-properties-of-strings).
pub fn property_of_strings(name: &str) -> Option<ClassSet> {
    const SEQUENCES: &str = include_str!(concat!(env!("OUT_DIR"), "/emoji_sequences.txt"));
    let wanted = match name {
        "RGI_Emoji" => None,
        "Basic_Emoji" => Some(EmojiKind::Basic),
        "Emoji_Keycap_Sequence" => Some(EmojiKind::Keycap),
        "RGI_Emoji_Modifier_Sequence" => Some(EmojiKind::Modifier),
        "RGI_Emoji_Flag_Sequence" => Some(EmojiKind::Flag),
        "RGI_Emoji_Tag_Sequence" => Some(EmojiKind::Tag),
        "RGI_Emoji_ZWJ_Sequence" => Some(EmojiKind::Joined),
        _ => return None,
    };
    let is_wanted = |kind| wanted.is_none_or(|wanted| wanted == kind);
    let sequences = SEQUENCES.lines().filter(|sequence| is_wanted(EmojiKind::of(sequence)));
    let mut set = ClassSet::of_strings(sequences.map(|sequence| sequence.chars().map(u32::from).collect()));
    if is_wanted(EmojiKind::Basic) {
        let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
        set.characters = from_ranges(basic.to_code_point_inversion_list_string_list().code_points().iter_ranges());
    }
    Some(set)
}
