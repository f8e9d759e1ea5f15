//! The variables and properties that a body uses and assigns to.

use super::Builder;
use crate::hir::*;
use crate::infer::flow::graph::*;
use crate::infer::types::Ty;

impl Builder<'_> {
    fn intern(&mut self, owner: Option<PlaceId>, name: Name, binding: Option<BindingId>) -> PlaceId {
        PlaceId::new(self.graph.places.insert_full(Place { owner, name, binding }).0)
    }

    fn place_of(&self, expr: ExprId) -> Option<PlaceId> {
        self.graph.uses.get(&self.body.subject_of(expr)).map(|it| it.0)
    }

    /// The property that a binding names, if it is a constant that is set to a literal.
    fn constant_key(&self, binding: BindingId) -> Option<Name> {
        let declarator = self.body.declarator_of(binding).filter(|it| it.annotation.is_none())?;
        match (self.body[binding].storage, &self.body[declarator.pattern], &self.body[declarator.initializer?]) {
            (Some(Storage::Const), Pattern::Binding { .. }, Expr::Literal(key)) => {
                Some(Ty::literal(key).constant()?.text())
            }
            _ => None,
        }
    }

    pub(super) fn record_use(&mut self, expr: ExprId) -> Option<()> {
        let lookup = |it: &Reference| self.body.lookup(it.scope, &it.name, Meanings::VALUE);
        let (owner, name, binding) = match &self.body[expr] {
            Expr::Name(it) => (None, it.name.clone(), lookup(it)),
            Expr::This(_) => (None, "this".into(), None),
            Expr::Super(_) => (None, "super".into(), None),
            Expr::Member { object, name: Ident { name, .. }, .. }
            | Expr::PrivateMember { object, name: Reference { name, .. }, .. } => {
                (Some(self.place_of(*object)?), name.clone(), None)
            }
            Expr::Index { object, index, .. } => match &self.body[*index] {
                Expr::Literal(key) => (Some(self.place_of(*object)?), Ty::literal(key).constant()?.text(), None),
                Expr::Template { strings, values } if values.is_empty() => {
                    (Some(self.place_of(*object)?), strings[0].to_string().into(), None)
                }
                Expr::Name(key) if let Some(name) = lookup(key).and_then(|it| self.constant_key(it)) => {
                    (Some(self.place_of(*object)?), name, None)
                }
                Expr::Name(key) => (Some(self.place_of(*object)?), format!("[{}]", key.name).into(), lookup(key)),
                Expr::Member { .. } => {
                    (Some(self.place_of(*object)?), format!("[{:?}]", self.place_of(*index)?).into(), None)
                }
                _ => return None,
            },
            _ => return None,
        };
        let place = self.intern(owner, name, binding);
        self.graph.tested.extend(self.frame.is_testing.then_some(place));
        self.graph.uses.insert(expr, (place, self.now));
        Some(())
    }

    fn write(&mut self, place: PlaceId, source: Source) {
        self.now = self.after(|before| Flow::Assign { place, source, before });
        self.frame.throws.push(self.now);
    }

    fn reassign(&mut self, place: PlaceId, source: Source, at: ExprId) {
        let scope = self.graph.place(place).binding.map(|binding| self.body[binding].scope);
        let is_local = scope.is_some_and(|scope| self.body.function_around(scope) == self.frame.function);
        let last = self.graph.reassigned.entry(place).or_insert(Some(at));
        *last = last.filter(|_| is_local).map(|_| at);
        self.graph.extended.extend(self.graph.place(place).owner);
        self.write(place, source);
    }

    pub(super) fn assign(&mut self, target: ExprId, source: Source) {
        if let Some(place) = self.place_of(target) {
            self.reassign(place, source, target);
        }
    }

    pub(super) fn pattern(&mut self, pattern: PatternId, source: Source) {
        let part = |this: &mut Self, element: &PatternElement| {
            let skipped = this.now;
            this.exprs(element.default);
            this.now = this.join([skipped, this.now]);
            this.pattern(element.pattern, Source::Declared);
        };
        match &self.body[pattern] {
            &Pattern::Binding { binding, .. } => {
                let place = self.intern(None, self.body[binding].name.clone(), Some(binding));
                match self.body[binding].storage {
                    Some(Storage::Var) if source == Source::Unset => {}
                    Some(Storage::Var) => self.reassign(place, source, ExprId::new(self.body.exprs.len())),
                    _ => self.write(place, source),
                }
            }
            Pattern::Target(target) => {
                self.expr(*target);
                self.assign(*target, Source::Unseen);
            }
            Pattern::Array { elements, rest } => {
                elements.iter().flatten().for_each(|element| part(self, element));
                rest.iter().for_each(|&rest| self.pattern(rest, Source::Declared));
            }
            Pattern::Object { properties, rest } => {
                for (key, element) in properties {
                    self.key(key);
                    part(self, element);
                }
                rest.iter().for_each(|&rest| self.pattern(rest, Source::Declared));
            }
        }
    }

    pub(super) fn key(&mut self, key: &Key) {
        if let Key::Computed(key) = key {
            self.expr(*key);
        }
    }
}
