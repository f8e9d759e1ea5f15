//! Changing case by the rules of a language.

use icu_casemap::CaseMapper;

use super::tag::Tag;
use crate::protocol::operations;

operations! { dispatch:
    "lower" => |Tag(locale), text: String| Ok(CaseMapper::new().lowercase_to_string(&text, &locale.id).into_owned()),
    "upper" => |Tag(locale), text: String| Ok(CaseMapper::new().uppercase_to_string(&text, &locale.id).into_owned()),
}
