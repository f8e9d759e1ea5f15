//! The parts of types, shared and summarised so that hashing one and asking what it holds take constant time.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Ty, Variable};

/// Something that is made of types.
pub trait Parts: Clone + Eq + Hash {
    fn parts(&mut self) -> impl Iterator<Item = &mut Ty>;

    /// The variables that it declares, as a generic signature does.
    fn own_variables(&self) -> impl Iterator<Item = Variable> {
        std::iter::empty()
    }
}

impl Parts for Ty {
    fn parts(&mut self) -> impl Iterator<Item = &mut Ty> {
        std::iter::once(self)
    }
}

impl Parts for Vec<Ty> {
    fn parts(&mut self) -> impl Iterator<Item = &mut Ty> {
        self.iter_mut()
    }
}

/// What holds of all the parts together.
#[derive(Debug, Default)]
pub struct Summary {
    hash: u64,
    /// How many nodes it would have if nothing were shared.
    pub size: u32,
    pub has_fresh: bool,
    pub has_unsure: bool,
    pub has_any: bool,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub struct Shared<T>(Arc<(Summary, T)>);

impl<T: Parts> From<T> for Shared<T> {
    fn from(mut value: T) -> Self {
        let mut summary = Summary { hash: FxBuildHasher.hash_one(&value), size: 1, ..Summary::default() };
        let mut variables = IndexSet::<Variable, FxBuildHasher>::default();
        for part in value.parts() {
            summary.size = summary.size.saturating_add(part.summary().map_or(1, |it| it.size));
            summary.has_fresh |= part.has_fresh();
            summary.has_unsure |= part.has_unsure();
            summary.has_any |= part.has_any();
            variables.extend(part.variables());
        }
        value.own_variables().for_each(|own| _ = variables.swap_remove(&own));
        summary.variables = variables.into_iter().collect();
        Self(Arc::new((summary, value)))
    }
}

impl FromIterator<Ty> for Shared<Vec<Ty>> {
    fn from_iter<I: IntoIterator<Item = Ty>>(types: I) -> Self {
        Vec::from_iter(types).into()
    }
}

impl<T: Parts> Shared<T> {
    pub fn summary(&self) -> &Summary {
        &self.0.0
    }

    /// A copy with each part changed.
    pub fn map(&self, mut change: impl FnMut(&Ty) -> Ty) -> T {
        let mut value = self.0.1.clone();
        value.parts().for_each(|part| *part = change(part));
        value
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.1
    }
}

impl<T: Eq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.0.hash == other.0.0.hash && self.0.1 == other.0.1)
    }
}

impl<T: Eq> Eq for Shared<T> {}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0.hash);
    }
}
