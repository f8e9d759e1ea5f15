//! Array literals.
//!
//! Lists are invariant, but `[]` fits any array. So an array whose type nothing tells, which can hold nothing but others
//! like it, is a list of `!om.any`, and is made again wherever it needs a type.

use tsir::internal::om::{Attr, Local, Opcode, TypeData, TypeId};

use super::refusal::{At, Refusable};
use super::{Cursor, Item, Lowering};
use crate::hir::*;

impl Lowering<'_> {
    pub(super) fn array(
        &mut self,
        cursor: Cursor,
        written: &[Option<Argument>],
        hint: Option<TypeId>,
        at: At,
    ) -> Refusable<Local> {
        let class = cursor.class;
        let hinted = hint.and_then(|ty| self.registry.model.types.element(ty));
        // Each part, whether it is spread, and the type of the elements that it gives.
        let mut parts = Vec::new();
        for part in written {
            let Some(Argument { value, spread }) = *part else { return at.refuse(self.db, "a hole in an array") };
            let value = self.expr(cursor, value, if spread { hint } else { hinted })?;
            let ty = Some(self.registry.type_of(class, value))
                .and_then(|ty| if spread { self.registry.model.types.element(ty) } else { Some(ty) });
            let Some(ty) = ty else { return at.refuse(self.db, "spreading anything but an array") };
            parts.push((value, spread, ty));
        }
        let element = hinted.or_else(|| parts.iter().map(|it| it.2).rev().max_by_key(|&ty| self.detail(ty)));
        let element = element.unwrap_or(TypeId::ANY);
        let ty = self.registry.model.types.intern(TypeData::List(element));
        let mut lists = Vec::new();
        for run in parts.chunk_by(|left, right| !left.1 && !right.1) {
            lists.push(match *run {
                [(list, true, _)] => self.fit(class, list, ty, at)?,
                _ => self.list(class, &run.iter().map(|it| it.0).collect::<Vec<_>>(), element, at)?,
            });
        }
        match lists[..] {
            [] => self.list(class, &[], element, at),
            [only] => Ok(only),
            _ => Ok(self.registry.emitter(class, at).emit(Opcode::ListConcat, Attr::None, &lists, ty)),
        }
    }

    /// How much a type tells.
    fn detail(&self, ty: TypeId) -> usize {
        let levels = std::iter::successors(Some(ty), |&ty| self.registry.model.types.element(ty));
        levels.enumerate().last().filter(|it| it.1 == TypeId::ANY).map_or(usize::MAX, |it| it.0)
    }

    fn list(&mut self, class: usize, values: &[Local], element: TypeId, at: At) -> Refusable<Local> {
        let values = values.iter().map(|&value| self.fit(class, value, element, at)).collect::<Refusable<Vec<_>>>()?;
        let ty = self.registry.model.types.intern(TypeData::List(element));
        Ok(self.registry.emitter(class, at).emit(Opcode::ListCreate, Attr::None, &values, ty))
    }

    /// A value as one of a type.
    pub(super) fn fit(&mut self, class: usize, value: Local, wanted: TypeId, at: At) -> Refusable<Local> {
        if self.registry.type_of(class, value) == wanted {
            Ok(value)
        } else {
            self.retype(class, (class, value), wanted, at)
        }
    }

    /// Makes an array with no type again. It is the same in every instance, so it may be another class's.
    fn retype(&mut self, class: usize, (owner, value): (usize, Local), wanted: TypeId, at: At) -> Refusable<Local> {
        let found = self.registry.type_of(owner, value);
        let source = &self.registry.classes[owner].class;
        let op = source.op(value).filter(|_| self.detail(found) < usize::MAX);
        let Some((op, element)) = op.zip(self.registry.model.types.element(wanted)) else {
            let [found, wanted] = [found, wanted].map(|ty| self.registry.model.type_text(ty));
            return at.refuse(self.db, &format!("a value of type `{found}` in place of one of type `{wanted}`"));
        };
        let opcode = op.opcode;
        let attr = op.attr.clone();
        let operands = source.operands(op).to_vec();
        self.once(class, Item::Retyped(owner, value, wanted), at, |this| {
            if let Attr::Field(name) = attr {
                let holder = this.registry.by_type[&this.registry.type_of(owner, operands[0])];
                let step = this.field_step(holder, &this.registry.model[name].into(), at)?;
                return this.step(holder, step).and_then(|value| this.retype(class, (holder, value), wanted, at));
            }
            let part = if opcode == Opcode::ListCreate { element } else { wanted };
            let parts =
                operands.iter().map(|&it| this.retype(class, (owner, it), part, at)).collect::<Refusable<Vec<_>>>()?;
            Ok(this.registry.emitter(class, at).emit(opcode, Attr::None, &parts, wanted))
        })
    }
}
