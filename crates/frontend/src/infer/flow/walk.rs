//! Follows the flow graph back from a use, to the type that a place has there.

use rustc_hash::FxHashSet;

use super::graph::*;
use super::reach::Effect;
use crate::hir::*;
use crate::infer::check::{BodyContext, Checker};
use crate::infer::program;
use crate::infer::types::*;

/// What is being narrowed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub place: PlaceId,
    pub declared: Ty,
    /// Its type after a declaration with no initialiser.
    pub unset: Ty,
}

pub(super) struct Narrower<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub subject: Subject,
    /// How many aliases of tests are being looked through, as `isText` is after `const isText = typeof x === "string"`.
    pub aliases: u32,
}

impl Checker<'_> {
    /// The type of a name or property where it is read.
    pub fn narrowed(&mut self, expr: ExprId, declared: Ty) -> Ty {
        match self.cx.flow.uses.get(&expr) {
            Some(&(place, point)) => self.narrowed_at(Subject { place, unset: declared.clone(), declared }, point),
            None => declared,
        }
    }

    pub fn narrowed_at(&mut self, subject: Subject, point: FlowId) -> Ty {
        let flow = self.cx.flow;
        let declared = subject.declared.clone();
        let has_changing_key = |place| matches!(*flow.place(place), Place { owner: Some(_), binding: Some(key), .. } if flow.is_reassigned(self.cx.body, key));
        let may_narrow = flow.tested.contains(&subject.place) || self.cx.typer.is_union(&subject.unset);
        if !may_narrow
            || declared == Ty::Unsure
            || point == UNREACHABLE
            || flow.lineage(subject.place).any(has_changing_key)
        {
            return declared;
        }
        let ty = Narrower { checker: self, subject: subject.clone(), aliases: 0 }.at(point);
        self.narrowing.types.insert((subject, point), ty.clone());
        ty
    }

    /// What is left of a place's type once a test has held or failed.
    pub fn narrowed_by(&mut self, place: PlaceId, [declared, ty]: [&Ty; 2], test: ExprId, holds: bool) -> Ty {
        let subject = Subject { place, declared: declared.clone(), unset: declared.clone() };
        Narrower { checker: self, subject, aliases: 0 }.by_truth(ty.clone(), test, holds)
    }
}

impl Narrower<'_, '_> {
    fn at(&mut self, mut point: FlowId) -> Ty {
        let flow = self.checker.cx.flow;
        loop {
            if !self.checker.narrowing.may_spend(1) {
                return Ty::Unsure;
            }
            let key = || (self.subject.clone(), point);
            point = match flow.points[point.index()] {
                Flow::Unreachable => return Ty::Never,
                _ if let Some(known) = self.checker.narrowing.types.get(&key()) => return known.clone(),
                Flow::Start(Some((outer, function))) if outer != UNREACHABLE && self.stays_put_after(function) => outer,
                Flow::Start(_) => return self.subject.declared.clone(),
                Flow::Assign { place, source, .. } if place == self.subject.place => return self.assigned(source),
                Flow::Assign { place, .. } if flow.lineage(self.subject.place).any(|owner| owner == place) => {
                    return self.subject.declared.clone();
                }
                Flow::Assign { before, .. } => before,
                Flow::Test { test, holds, before } => {
                    let ty = self.at(before);
                    return if matches!(ty, Ty::Never | Ty::Unsure) { ty } else { self.by_test(ty, test, holds) };
                }
                Flow::Call { call, before } => match self.checker.effect(call) {
                    Effect::None => before,
                    Effect::Ends => return Ty::Never,
                    effect => {
                        let ty = self.at(before);
                        return self.by_assertion(ty, call, effect);
                    }
                },
                Flow::Loop(ref ways)
                    if !flow.lineage(self.subject.place).any(|it| flow.reassigned.contains_key(&it)) =>
                {
                    ways[0]
                }
                Flow::Loop(ref ways) => return self.around(point, ways),
                Flow::Join(ref ways) => {
                    let ty = self.joined(ways);
                    self.checker.narrowing.types.insert((self.subject.clone(), point), ty.clone());
                    return ty;
                }
            };
        }
    }

    /// Whether the subject is a variable that nothing assigns to once a function expression has been evaluated.
    fn stays_put_after(&self, function: ExprId) -> bool {
        let BodyContext { db, id, body, flow, .. } = self.checker.cx;
        let Place { owner: None, binding, ref name } = *flow.place(self.subject.place) else { return false };
        let is_assigned_here = flow
            .reassigned
            .get(&self.subject.place)
            .is_some_and(|last| last.is_none_or(|last| last.index() > function.index()));
        let is_shared = binding.is_none_or(|it| body[it].global.is_some());
        let is_other_this =
            name == "this" && !matches!(body[function], Expr::Function(it) if body[it].role == Role::Arrow);
        let is_assigned_elsewhere = || is_shared && program::is_assigned_in_function(db, id.file(db), name.clone());
        !(is_assigned_here || is_other_this || is_assigned_elsewhere())
    }

    fn assigned(&mut self, source: Source) -> Ty {
        let declared = self.subject.declared.clone();
        let is_union = self.checker.cx.typer.is_union(&declared);
        let value = match source {
            Source::Unset => return self.subject.unset.clone(),
            Source::Value(value) if is_union => self.checker.expr(value, Some(&declared)),
            Source::Unseen if is_union => Ty::Unsure,
            _ => return declared,
        };
        let typer = &self.checker.cx.typer;
        let value = typer.as_checked(&value);
        let verdict = |option: &Ty| Verdict::any(value.members(), |given| typer.assignable(given, option));
        let kept = declared.filter(|option| verdict(option) != Verdict::No);
        let is_doubtful =
            kept.members().len() > 1 && kept.members().iter().any(|option| verdict(option) == Verdict::Maybe);
        let widens = |unit: &Ty| matches!(unit, Ty::Unit(it) if it.fresh && (it.member.is_some() || matches!(it.value, Constant::Boolean(_))));
        match value {
            Ty::Any => declared,
            Ty::Never => Ty::Never,
            _ if value == Ty::Unsure || is_doubtful => Ty::Unsure,
            _ if kept == Ty::Never => declared,
            _ if value.members().iter().all(widens) => kept.with_freshness(true),
            _ => kept,
        }
    }

    /// The union of some types, which is the declared type itself if it has all of that.
    fn merged(&self, types: Vec<Ty>) -> Ty {
        let all = Ty::union(types);
        let Subject { declared, .. } = &self.subject;
        let is_whole = match declared {
            Ty::Unknown => self.checker.cx.typer.assignable(declared, &all) == Verdict::Yes,
            _ => {
                declared.members().len() == all.members().len()
                    && FxHashSet::from_iter(declared.members()) == FxHashSet::from_iter(all.members())
            }
        };
        if is_whole { declared.clone() } else { all }
    }

    fn joined(&mut self, ways: &[FlowId]) -> Ty {
        let mut certain = Vec::new();
        let mut doubtful = Vec::new();
        for &way in ways {
            let ty = self.at(way);
            let is_reached = self.checker.is_left(way);
            match is_reached {
                Verdict::Yes if ty == self.subject.declared && ty == self.subject.unset => return ty,
                Verdict::Yes => certain.push(ty),
                Verdict::Maybe => doubtful.push(ty),
                Verdict::No => {}
            }
        }
        let all = self.merged([&certain[..], &doubtful].concat());
        if doubtful.is_empty() || certain.is_empty() || all == self.merged(certain) { all } else { Ty::Unsure }
    }

    /// The type at the head of a loop, which is found by iteration. While the back edges are followed, the head is
    /// assumed to have the type that is known so far. All that is inferred under that assumption is rolled back.
    fn around(&mut self, point: FlowId, ways: &[FlowId]) -> Ty {
        const MOST_ROUNDS: u32 = 3;
        let mut ty = self.at(ways[0]);
        let key = (self.subject.clone(), point);
        for round in 0.. {
            if ty == Ty::Unsure || (ty == self.subject.declared && ty == self.subject.unset) {
                break;
            }
            if round == MOST_ROUNDS {
                ty = Ty::Unsure;
                break;
            }
            let checkpoint = self.checker.checkpoint();
            self.checker.narrowing.types.insert(key.clone(), ty.clone());
            let back = ways[1..].iter().map(|&way| self.at(way)).chain([ty.clone()]).collect();
            self.checker.roll_back(checkpoint);
            let wider = self.merged(back);
            if std::mem::replace(&mut ty, wider) == ty {
                break;
            }
        }
        self.checker.narrowing.types.insert(key, ty.clone());
        ty
    }
}
