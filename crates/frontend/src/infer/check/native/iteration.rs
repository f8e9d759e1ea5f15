//! Iterating over what has no `Symbol.iterator`, but has `next`, or a length and elements.

use super::members::{indexer, labelled};
use super::{Extensions, Note};
use crate::hir::{ExprId, Name};
use crate::infer::native::Entry;
use crate::infer::types::*;

impl Extensions<'_> {
    /// What iterating over an expression of a type gives, if only this extension allows that.
    pub fn loose_item(&mut self, source: ExprId, ty: &Ty) -> Option<Ty> {
        if !self.cx.is_extended
            || self.cx.typer.iterated(ty, false).is_some()
            || !self.cx.extends_at(self.cx.body.anchor(source))
        {
            return None;
        }
        let iterable = |it: &Ty| self.cx.typer.iterated(it, false);
        let whole = self.cx.typer.apparent(ty);
        let others = whole.filter(|member| iterable(member).is_none());
        let (entry, item) = by_next(&self.cx.typer, &others).or_else(|| by_length(&self.cx.typer, &others))?;
        let item = Ty::union(whole.members().iter().filter_map(iterable).chain([item]));
        self.notes.add(source, Note::Entry(entry));
        Some(item)
    }
}

fn by_next(typer: &Typer, ty: &Ty) -> Option<(Entry, Ty)> {
    let next = typer.signatures(&typer.property(ty, &"next".into())?.ty, false).into_iter().next()?;
    let result = typer.erase(&next).returns;
    let keys =
        ["value", "done"].map(Name::from).map(|key| labelled(&result, &key).map_or(key, |at| at.to_string().into()));
    let is_last = |it: &Ty| typer.property(it, &keys[1]).is_some_and(|it| it.ty == Constant::Boolean(true).into());
    let item = typer.property(&result.filter(|it| !is_last(it)), &keys[0]).unwrap_or_default().ty;
    Some((Entry::Iterator(keys), item))
}

fn by_length(typer: &Typer, ty: &Ty) -> Option<(Entry, Ty)> {
    typer.property(ty, &"length".into())?;
    let positions = typer.names(ty).into_iter().filter(|name| name.parse::<u32>().is_ok());
    let listed = positions.filter_map(|name| Some(typer.property(ty, &name)?.ty));
    let item = Ty::union(listed.chain(typer.index_for(ty, &Ty::Number).map(|index| index.value)));
    (item != Ty::Never).then(|| (Entry::Indexed(indexer(typer, ty, &Ty::Number).is_some()), item))
}
