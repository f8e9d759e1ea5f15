//! Paths into a hardware design: their spellings, and what they print as.

use std::sync::Arc;

use super::model::{Cell, Data, ValueId};

/// Each kind of target, and the prefix of its paths.
const KINDS: [(&str, &str); 5] = [
    ("reference", "OMReferenceTarget"),
    ("instance", "OMInstanceTarget"),
    ("member_reference", "OMMemberReferenceTarget"),
    ("member_instance", "OMMemberInstanceTarget"),
    ("dont_touch", "OMDontTouchedReferenceTarget"),
];

/// What an op adds to a base path. It is well formed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    /// The row of [`KINDS`], unless the result is a base path too.
    kind: Option<usize>,
    text: Arc<str>,
}

/// A path or base path. It shares its base, so that making one takes constant time.
#[derive(Debug)]
pub struct Path {
    base: Option<ValueId>,
    route: Route,
    length: u64,
}

const SEPARATORS: [char; 9] = [' ', '~', '|', ':', '>', '/', '[', ']', '.'];

fn is_name(text: &str) -> bool {
    !text.is_empty() && !text.contains(SEPARATORS)
}

fn are_steps(text: &str) -> bool {
    text.split(':').all(|step| step.split_once('/').is_some_and(|(module, it)| is_name(module) && is_name(it)))
}

/// A name, and then any number of `.field` and `[index]`.
fn is_component(text: &str) -> bool {
    let is_index = |index: &str| index.strip_suffix(']').is_some_and(is_name);
    text.split('.').all(|part| {
        let mut pieces = part.split('[');
        pieces.next().is_some_and(is_name) && pieces.all(is_index)
    })
}

impl Route {
    /// `Module/instance:Module/instance`, or nothing.
    pub(super) fn steps(text: &str) -> Result<Self, String> {
        if !text.is_empty() && !are_steps(text) {
            return Err(format!("{text:?} is not a base path, which is like \"Top/a:Mid/b\""));
        }
        Ok(Self { kind: None, text: text.into() })
    }

    /// Steps, a module, and perhaps something in that.
    pub(super) fn target(kind: &str, text: &str) -> Result<Self, String> {
        let row = KINDS.iter().position(|row| row.0 == kind).ok_or_else(|| format!("`{kind}` is no kind of path"))?;
        let (place, component) = text.split_once('>').map_or((text, None), |(place, it)| (place, Some(it)));
        let is_place = place.rsplit_once(':').map_or(is_name(place), |(steps, it)| are_steps(steps) && is_name(it));
        if !is_place || !component.is_none_or(is_component) {
            return Err(format!("{text:?} is not a path, which is like \"Top/a:Leaf>wire.x[2]\""));
        }
        Ok(Self { kind: Some(row), text: text.into() })
    }

    pub(super) fn kind(&self) -> Option<&'static str> {
        self.kind.map(|row| KINDS[row].0)
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }
}

impl Path {
    pub(super) fn new(base: Option<(ValueId, &Self)>, route: Route) -> Self {
        let length = base.map_or(0, |base| base.1.length) + route.text.len() as u64;
        Self { base: base.map(|base| base.0), route, length }
    }

    /// The bytes of its route and of its bases'.
    pub(super) fn length(&self) -> u64 {
        self.length
    }

    /// The whole path, with the steps of its bases.
    pub(super) fn spelling(&self, values: &[Cell]) -> String {
        let base = |path: &&Self| match &values[path.base?.index()].data {
            Data::Path(base) => Some(&**base),
            _ => None,
        };
        let parts = std::iter::successors(Some(self), base).map(|path| path.route.text());
        let mut parts: Vec<_> = parts.filter(|text| !text.is_empty()).collect();
        parts.reverse();
        let whole = parts.join(":");
        let Some(row) = self.route.kind else { return whole };
        format!("{}:~{}|{whole}", KINDS[row].1, whole.split(SEPARATORS).next().unwrap_or_default())
    }
}
