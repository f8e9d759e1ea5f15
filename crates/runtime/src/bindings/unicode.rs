//! What needs Unicode's large tables: ordering and normalising text.

use icu_normalizer::{ComposingNormalizerBorrowed as Composing, DecomposingNormalizerBorrowed as Decomposing};

use crate::builtins::prelude::*;
use crate::builtins::string::map_text;

pub const COLLATION: &[Method] = &[
    #[cfg(feature = "collation")]
    Method::new("comparison", 2, super::collation::comparison),
    #[cfg(not(feature = "collation"))]
    Method::new("comparison", 2, |cx, _| {
        Err(cx.error(
            Builtin::Error,
            "Ordering text by a locale is not supported without the feature `collation` of `tsir-host`",
        ))
    }),
];

pub const NORMALIZATION: &[Method] = &[Method::new("normalize", 2, |cx, call| {
    let string = call.argument(0).to_str(cx)?;
    let normalize: fn(&str) -> String =
        match call.argument(1).defined().map(|form| form.to_text(cx)).transpose()?.as_deref() {
            None | Some("NFC") => |text| Composing::new_nfc().normalize(text).into(),
            Some("NFKC") => |text| Composing::new_nfkc().normalize(text).into(),
            Some("NFD") => |text| Decomposing::new_nfd().normalize(text).into(),
            Some("NFKD") => |text| Decomposing::new_nfkd().normalize(text).into(),
            _ => return Err(cx.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.")),
        };
    // These never combine with what is before them.
    map_text(cx, string, normalize, |it| it.is_ascii() || ('一'..='鿿').contains(&it))
})];
