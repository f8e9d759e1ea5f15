//! A locale as an argument, and its data.

use icu_locale::Locale;
use icu_provider::prelude::*;
use serde::Deserialize;

use crate::protocol::{Fallible, Fault};

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Tag(pub Locale);

impl TryFrom<String> for Tag {
    type Error = icu_locale::ParseError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl From<DataError> for Fault {
    fn from(error: DataError) -> Self {
        Self::range(error)
    }
}

impl Tag {
    pub fn preferences<'a, Preferences: From<&'a Locale>>(&'a self) -> Preferences {
        Preferences::from(&self.0)
    }

    /// The data of the nearest locale that has any under some attributes, such as a currency's code.
    pub fn find<M: DataMarker>(&self, provider: &impl DataProvider<M>, attributes: &str) -> Option<DataResponse<M>> {
        let locale = M::make_locale(self.preferences());
        let attributes = DataMarkerAttributes::try_from_str(attributes).ok()?;
        let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
        let mut request = DataRequest { id, ..Default::default() };
        // A debug build would otherwise print each miss.
        request.metadata.silent = true;
        provider.load(request).ok()
    }

    /// Data that every locale has, and that some have another form of for a numbering system.
    pub fn load<M: DataMarker>(&self, provider: &impl DataProvider<M>) -> Fallible<DataPayload<M>> {
        let particular = self.numbering_system().and_then(|system| self.find(provider, &system));
        let found = particular.or_else(|| self.find(provider, ""));
        Ok(found.ok_or_else(|| Fault::range(format_args!("there is no data for the locale {}", self.0)))?.payload)
    }

    pub fn numbering_system(&self) -> Option<String> {
        self.0.extensions.unicode.keywords.get(&icu_locale::extensions::unicode::key!("nu")).map(ToString::to_string)
    }
}
