//! Iterating over what has no `Symbol.iterator`, but has `next`, or a length and elements.

use super::Note;
use super::members::labelled;
use crate::hir::{ExprId, Name};
use crate::infer::check::Checker;
use crate::infer::native::Entry;
use crate::infer::types::*;

impl Checker<'_> {
    /// What iterating over an expression of a type gives, if only this extension allows that.
    pub fn loose_item(&mut self, source: ExprId, ty: &Ty) -> Option<Ty> {
        if !self.is_extended || self.typer.iterated(ty, false).is_some() || !self.extends_at(self.body.anchor(source)) {
            return None;
        }
        let (iterable, whole) = (|it: &Ty| self.typer.iterated(it, false), self.typer.apparent(ty));
        let others = whole.filter(|member| iterable(member).is_none());
        let (entry, item) = self.by_next(&others).or_else(|| self.by_length(&others))?;
        let item = Ty::union(whole.members().iter().filter_map(iterable).chain([item]));
        self.note(source, Note::Entry(entry));
        Some(item)
    }

    fn by_next(&self, ty: &Ty) -> Option<(Entry, Ty)> {
        let next = self.typer.signatures(&self.typer.property(ty, &"next".into())?.ty, false).into_iter().next()?;
        let result = self.typer.erase(&next).returns;
        let keys = ["value", "done"]
            .map(Name::from)
            .map(|key| labelled(&result, &key).map_or(key, |at| at.to_string().into()));
        let is_last =
            |it: &Ty| self.typer.property(it, &keys[1]).is_some_and(|it| it.ty == Constant::Boolean(true).into());
        let item = self.typer.property(&result.filter(|it| !is_last(it)), &keys[0]).unwrap_or_default().ty;
        Some((Entry::Iterator(keys), item))
    }

    fn by_length(&self, ty: &Ty) -> Option<(Entry, Ty)> {
        self.typer.property(ty, &"length".into())?;
        let positions = self.typer.names(ty).into_iter().filter(|name| name.parse::<u32>().is_ok());
        let listed = positions.filter_map(|name| Some(self.typer.property(ty, &name)?.ty));
        let item = Ty::union(listed.chain(self.typer.index_for(ty, &Ty::Number).map(|index| index.value)));
        (item != Ty::Never).then(|| (Entry::Indexed(self.indexer(ty, &Ty::Number).is_some()), item))
    }
}
