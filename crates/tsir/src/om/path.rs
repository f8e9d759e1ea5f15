//! Paths, which name things in a hardware design.
//!
//! A *step*, `Module/instance`, goes from a module into one of its instances. A *base path* is a series of steps, such
//! as `Top/a:Mid/b`. A *path* adds the module that it arrives at, and perhaps a component of that:
//! `Top/a:Leaf>wire.x[2]`.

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

/// The text that one op appends to a base path. Its constructors check its syntax.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    /// The index in [`KINDS`] of the kind of target. It is `None` if the op's result is another base path.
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

/// Whether a text is a name, and then any number of `.field` and `[index]`.
fn is_component(text: &str) -> bool {
    let is_index = |index: &str| index.strip_suffix(']').is_some_and(is_name);
    text.split('.').all(|part| {
        let mut pieces = part.split('[');
        pieces.next().is_some_and(is_name) && pieces.all(is_index)
    })
}

impl Route {
    /// Reads the route of a base path: any number of steps, as in `Top/a:Mid/b`.
    pub(super) fn steps(text: &str) -> Result<Self, String> {
        if !text.is_empty() && !are_steps(text) {
            return Err(format!("{text:?} is not a base path, which is like \"Top/a:Mid/b\""));
        }
        Ok(Self { kind: None, text: text.into() })
    }

    /// Reads the route of a path: any number of steps, a module, and perhaps a component, as in `Top/a:Leaf>wire`.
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

    /// The length in bytes of its route and of those of all its bases.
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
