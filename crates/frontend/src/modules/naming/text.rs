//! Strings that may be partly unknown, and the operations on them as paths and URLs.

use std::path::Path;

use super::UNKNOWN;
use super::value::Value;
use crate::overlay::normal;

const FILE_SCHEME: &str = "file://";

/// A string, or a URL by its text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Text {
    pub text: String,
    /// Whether it starts with the location of one of the program's files. That location is different in an executable,
    /// so such a path must be made relative.
    pub is_located: bool,
}

impl Text {
    pub fn of(value: &Value) -> Self {
        if let Value::Text(text) = value { text.clone() } else { Self::plain(UNKNOWN.into()) }
    }

    pub fn plain(text: String) -> Self {
        Self { text, is_located: false }
    }

    pub fn located(text: String) -> Self {
        Self { text, is_located: true }
    }

    pub fn followed_by(&self, rest: &Self) -> Self {
        let is_start = self.text.is_empty() || self.text == FILE_SCHEME;
        Self { text: self.text.clone() + &rest.text, is_located: self.is_located || (is_start && rest.is_located) }
    }

    /// The path, if this is a URL.
    pub fn path(&self) -> &str {
        self.text.strip_prefix(FILE_SCHEME).unwrap_or(&self.text)
    }

    /// The path with one more segment, as `path.resolve` makes it.
    pub fn joined(&self, segment: &Self) -> Self {
        if segment.is_located {
            return segment.clone();
        }
        let text = format!("{}/{}", self.path(), segment.text);
        if self.is_located { Self::located(normal(text.as_ref()).display().to_string()) } else { Self::plain(text) }
    }

    pub fn folder(&self) -> Self {
        Self { text: self.path().rsplit_once('/').map_or(".", |(folder, _)| folder).into(), ..*self }
    }

    /// The text as a specifier in a file. A located path becomes relative, so that it stays right when both files are
    /// moved.
    pub fn specifier_in(self, file: &Path) -> String {
        if !self.is_located {
            return self.text;
        }
        let path = crate::db::path_from(file.parent().unwrap_or(file), &normal(self.path().as_ref()));
        format!("{}{}", if path.starts_with("..") { "" } else { "./" }, path.display())
    }
}

/// `new URL(path, base)`. A final slash stays, since it makes the result a folder to go on from.
pub(super) fn url_from(base: &Text, path: &Text) -> Text {
    let is_folder = path.text.ends_with(['/', '.']);
    let url = base.folder().joined(path);
    if is_folder { url.followed_by(&Text::plain("/".into())) } else { url }
}
