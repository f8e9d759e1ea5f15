//! The two kinds of string in the IR.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The name of a function or module-level variable, unique in its program, such as `main.ts:Body.drift`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Symbol(Arc<str>);

impl Symbol {
    /// The name as written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name of something that a pass derives from this. Source names have no `%`, so the result is unique.
    #[doc(hidden)]
    pub fn derived(&self, role: &str) -> Self {
        format!("{self}%{role}").as_str().into()
    }

    /// The symbol of the function of the source that this one is derived from, or else this one.
    #[doc(hidden)]
    pub fn written(&self) -> &str {
        let path = self.0.rfind(':').unwrap_or(0);
        self.0[path..].find('%').map_or(&self.0, |role| &self.0[..path + role])
    }

    /// Whether it is that of a module's top-level code.
    #[doc(hidden)]
    pub fn is_top_level(&self) -> bool {
        [":<module>", ":<commonjs>", ":<hoist>"].iter().any(|path| self.written().ends_with(path))
    }

    /// The role that it has been derived for last.
    #[doc(hidden)]
    pub fn role(&self) -> Option<&str> {
        self.0[self.written().len()..].rsplit_once('%').map(|(_, role)| role)
    }

    /// The function that this one is a clone of, if it is one.
    #[doc(hidden)]
    pub fn cloned(&self) -> Option<Self> {
        let role = self.role().filter(|role| role.starts_with(crate::passes::CLONE))?;
        Some(self.0[..self.0.len() - role.len() - "%".len()].into())
    }

    /// The function whose feedback serves this one. That is the function of the source, or its resumer.
    #[doc(hidden)]
    pub fn observed(&self) -> Self {
        let written = self.written().len();
        let resumer = format!("%{}", crate::passes::RESUMER);
        let end = if self.0[written..].starts_with(&resumer) { written + resumer.len() } else { written };
        if end == self.0.len() { self.clone() } else { self.0[..end].into() }
    }

    /// What the runtime knows the function of the source by. It is never 0.
    #[doc(hidden)]
    pub fn identity(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.written().as_bytes()) | 1
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl From<&Self> for Symbol {
    fn from(symbol: &Self) -> Self {
        symbol.clone()
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.0)
    }
}

/// A string of the language: UTF-16 code units, which need not be well formed.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Text(Arc<[u16]>);

impl Text {
    /// The code units.
    pub fn units(&self) -> &[u16] {
        &self.0
    }

    /// Whether this is the same string as `other`.
    pub fn is(&self, other: &str) -> bool {
        self.0.iter().copied().eq(other.encode_utf16())
    }

    /// The array index that this spells, if it is one.
    #[doc(hidden)]
    pub fn array_index(&self) -> Option<u32> {
        let first = *self.0.first()?;
        if !(u16::from(b'0')..=u16::from(b'9')).contains(&first) {
            return None;
        }
        let index: u32 = self.to_string().parse().ok()?;
        (index != u32::MAX && self.is(&index.to_string())).then_some(index)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.encode_utf16().collect()
    }
}

impl From<&Self> for Text {
    fn from(text: &Self) -> Self {
        text.clone()
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.is(other)
    }
}

impl FromIterator<u16> for Text {
    fn from_iter<I: IntoIterator<Item = u16>>(units: I) -> Self {
        Self(units.into_iter().collect())
    }
}

/// Shows a lone surrogate as U+FFFD.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf16_lossy(&self.0))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.to_string())
    }
}
