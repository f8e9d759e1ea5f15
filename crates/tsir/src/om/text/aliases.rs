//! Reads `!name = TYPE` and `#name = ATTRIBUTE`. Such an alias must be defined before it is used. The aliases of
//! locations need not be, so `locations.rs` deals with those.

use rustc_hash::FxHashMap;

use super::read::Reader;
use super::scanner::{Mistake, Scanned, mistake};
use crate::om::model::{Data, TypeId, ValueId};

/// What each alias stands for, or why that is not supported. Only a use of it is then an error: most aliases are for
/// attributes in dictionaries, which mean nothing to the evaluator.
type Definitions<'t, T> = FxHashMap<&'t str, Result<T, String>>;

#[derive(Default)]
pub(super) struct Aliases<'t> {
    types: Definitions<'t, TypeId>,
    constants: Definitions<'t, ValueId>,
}

/// Whether a word is an alias. One with a dot in it, such as `!om.string`, belongs to a dialect instead.
pub(super) fn is_alias(word: &str) -> bool {
    word.starts_with(['!', '#']) && !word.contains('.')
}

fn look_up<T: Copy>(definitions: &Definitions<T>, at: usize, name: &str) -> Scanned<T> {
    match definitions.get(name) {
        Some(Ok(meaning)) => Ok(*meaning),
        Some(Err(reason)) => mistake(at, format!("`{name}` cannot be used: {reason}")),
        None => mistake(at, format!("undefined alias `{name}`")),
    }
}

impl Reader<'_, '_> {
    pub(super) fn alias(&mut self) -> Scanned<()> {
        let at = self.scanner.offset();
        let name = self.scanner.word("an alias")?;
        self.scanner.expect("=")?;
        let is_duplicate = if name.starts_with('!') {
            let ty = self.meaning(Self::ty)?;
            self.aliases.types.insert(name, ty).is_some()
        } else if self.scanner.eat_word("loc") {
            return self.location_alias(at, name);
        } else {
            let place = self.place();
            let constant = self.meaning(|this| this.constant(place))?;
            self.aliases.constants.insert(name, constant).is_some()
        };
        if is_duplicate { mistake(at, format!("duplicate alias `{name}`")) } else { Ok(()) }
    }

    /// Reads what an alias stands for. If that is not supported, it skips the definition and gives the reason.
    fn meaning<T>(&mut self, read: impl FnOnce(&mut Self) -> Scanned<T>) -> Scanned<Result<T, String>> {
        let start = self.scanner.clone();
        let outcome = read(self).map_err(|mistake: Box<Mistake>| mistake.message);
        if outcome.is_err() {
            self.scanner = start;
            self.scanner.skip_attribute()?;
        }
        Ok(outcome)
    }

    pub(super) fn aliased_type(&self, at: usize, name: &str) -> Scanned<TypeId> {
        look_up(&self.aliases.types, at, name)
    }

    pub(super) fn aliased_constant(&self, at: usize, name: &str) -> Scanned<(Data, TypeId)> {
        let cell = &self.model.constants[look_up(&self.aliases.constants, at, name)?.index()];
        Ok((cell.data.clone(), cell.ty))
    }
}
