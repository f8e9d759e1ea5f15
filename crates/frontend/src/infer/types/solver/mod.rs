//! Infers type arguments, by matching the types that were given against those that mention the variables.
//!
//! `collect` finds the candidates for each variable, and this module chooses among them. TypeScript's own choice follows
//! more rules than these, so a [`Solution`] also says which of its answers an error may rest on.

mod collect;

use rustc_hash::FxHashSet;
use tsir::internal::semantics;

use super::widen::Context;
use super::*;

/// How a candidate type constrains its type variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Bearing {
    /// A lower bound: the candidate must fit the variable.
    Below,
    /// An upper bound: the variable must fit the candidate.
    Above,
    /// A lower or an upper bound, depending on the variance of a generic type, which is not computed.
    Either,
    /// A candidate that is used only if there is no other.
    Weak,
    /// A candidate from the type that is expected of the call's result.
    Hint,
}

impl Bearing {
    fn reversed(self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::Above => Self::Below,
            other => other,
        }
    }

    /// Replaces a lower or upper bound with `other`. Any other bearing is kept.
    fn becoming(self, other: Self) -> Self {
        if matches!(self, Self::Below | Self::Above) { other } else { self }
    }
}

/// The type arguments of a call.
#[derive(Default)]
pub struct Solution {
    /// The best answer for each variable.
    pub best: Vec<(Variable, Ty)>,
    /// The same, but unsure wherever TypeScript might choose something else that the arguments fit.
    pub for_arguments: Vec<(Variable, Ty)>,
    /// The same, but unsure wherever TypeScript might choose something else that makes the result fit its context.
    pub for_result: Vec<(Variable, Ty)>,
}

impl Solution {
    /// The solution for type arguments that are written out.
    pub fn certain(map: Vec<(Variable, Ty)>) -> Self {
        Self { for_arguments: map.clone(), for_result: map.clone(), best: map }
    }
}

pub struct Solver<'g> {
    generics: &'g [Generic],
    candidates: Vec<(Variable, Bearing, Ty)>,
    /// The variables that some argument should have decided.
    mentioned: Vec<Variable>,
    /// The variables that are the whole type of some parameter.
    bare: Vec<Variable>,
    /// The variables that a callback's parameters needed before any argument had decided them.
    premature: Vec<Variable>,
    /// Whether the result has a context.
    is_hinted: bool,
    seen: FxHashSet<(Ty, Ty, Bearing)>,
    depth: u32,
}

impl<'g> Solver<'g> {
    pub fn new(generics: &'g [Generic]) -> Self {
        Self {
            generics,
            candidates: Vec::new(),
            mentioned: Vec::new(),
            bare: Vec::new(),
            premature: Vec::new(),
            is_hinted: false,
            seen: FxHashSet::default(),
            depth: 0,
        }
    }

    /// What the `infer` declarations of a conditional type take from the type that it tests.
    pub(super) fn matching(typer: &Typer, generics: &'g [Generic], source: &Ty, pattern: &Ty) -> Vec<(Variable, Ty)> {
        let mut solver = Self::new(generics);
        solver.add(typer, source, pattern);
        let solve = |generic: &Generic| {
            let of = |bearings: &[Bearing]| Some(solver.of(generic, bearings)).filter(|found| !found.is_empty());
            let found = of(&[Bearing::Below, Bearing::Either])
                .map(Ty::union)
                .or_else(|| of(&[Bearing::Above]).map(Ty::intersection));
            let found = found.or_else(|| of(&[Bearing::Weak]).map(Ty::union)).unwrap_or_default();
            // A type that does not meet its constraint is replaced by the constraint, so that the test fails. A string
            // may be converted instead, as for `infer N extends number`.
            match typer.assignable(&found, &generic.constraint) {
                Verdict::Yes => found,
                Verdict::No if found.primitive() != Some(Ty::String) => generic.constraint.clone(),
                _ => from_text(&found, &generic.constraint),
            }
        };
        generics.iter().map(|generic| (generic.variable, solve(generic))).collect()
    }

    /// Learns from an argument.
    pub fn add(&mut self, typer: &Typer, argument: &Ty, parameter: &Ty) {
        self.mentioned.extend(parameter.variables());
        if let Ty::Variable(variable) = parameter.non_null() {
            self.bare.push(variable);
        }
        self.infer(typer, argument, parameter, Bearing::Below);
    }

    /// Notes that the next argument has a callback whose parameters take their types from this parameter.
    pub fn before_callback(&mut self, parameter: &Ty) {
        let is_undecided = |variable: &&Variable| self.evidence(**variable).next().is_none();
        let undecided: Vec<_> = parameter.variables().iter().filter(is_undecided).copied().collect();
        self.premature.extend(undecided);
    }

    /// What the arguments say of a variable.
    fn evidence(&self, variable: Variable) -> impl Iterator<Item = (Bearing, &Ty)> {
        let own = self.candidates.iter().filter(move |it| it.0 == variable && it.1 != Bearing::Hint);
        own.map(|(_, bearing, ty)| (*bearing, ty))
    }

    /// Learns from the type that the result should have.
    pub fn hint(&mut self, typer: &Typer, expected: &Ty, result: &Ty) {
        self.is_hinted = true;
        self.infer(typer, expected, result, Bearing::Hint);
    }

    fn of(&self, generic: &Generic, bearings: &[Bearing]) -> Vec<Ty> {
        let own = self
            .candidates
            .iter()
            .filter(|(variable, bearing, _)| *variable == generic.variable && bearings.contains(bearing));
        own.map(|candidate| candidate.2.clone()).collect()
    }

    /// The best answer so far, for giving context to further arguments. A variable that they have not decided yet is
    /// what the result should be if `takes_hints`, and else unsure.
    pub fn provisional(&self, typer: &Typer, takes_hints: bool) -> Vec<(Variable, Ty)> {
        let hint = |generic: &Generic| self.of(generic, &[Bearing::Hint]).pop().filter(|_| takes_hints);
        let solve = |generic: &Generic| self.candidate(typer, generic).or_else(|| hint(generic)).unwrap_or_default();
        self.generics.iter().map(|it| (it.variable, typer.widen(&solve(it)))).collect()
    }

    /// Whether the arguments leave TypeScript no other choice: they give only primitives, or one whole type.
    fn is_forced(&self, variable: Variable) -> bool {
        let evidence: Vec<_> = self.evidence(variable).collect();
        let is_single = evidence.len() == 1 && self.bare.contains(&variable);
        !self.premature.contains(&variable)
            && evidence.iter().all(|(bearing, ty)| *bearing == Bearing::Below && (is_single || ty.is_primitive()))
    }

    /// Whether the expected result cannot change what a variable is inferred as, because the arguments agree on a type
    /// that is incompatible with it.
    fn resists_hint(&self, typer: &Typer, generic: &Generic, answer: &Ty) -> bool {
        let evidence: Vec<_> = self.evidence(generic.variable).collect();
        let Some(&(bearing, first)) = evidence.first() else { return false };
        let fits = |source: &Ty, target: &Ty| typer.assignable(source, target) != Verdict::No;
        let could_be = |hint: &Ty| fits(first, hint) || (bearing == Bearing::Either && fits(hint, answer));
        evidence.iter().all(|it| it.0 == Bearing::Below || *it == (Bearing::Either, first))
            && !self.of(generic, &[Bearing::Hint]).iter().any(could_be)
    }

    /// The answer, with how far it can be trusted.
    pub fn solution(&self, typer: &Typer, stays_fresh: impl Fn(Variable, bool) -> bool) -> Solution {
        let best = self.solve(typer, stays_fresh);
        let trusted = |is_trusted: &dyn Fn(&Generic, &Ty) -> bool| {
            let answers = self.generics.iter().zip(&best);
            answers
                .map(|(it, (_, ty))| (it.variable, if is_trusted(it, ty) { ty.clone() } else { Ty::Unsure }))
                .collect()
        };
        let for_arguments = trusted(&|generic, _| {
            let mut involved = generic.constraint.variables().iter().chain([&generic.variable]);
            involved.all(|variable| !self.is_own(variable) || self.is_forced(*variable))
        });
        let for_result = trusted(&|generic, answer| self.is_hinted && self.resists_hint(typer, generic, answer));
        Solution { best, for_arguments, for_result }
    }

    /// The answer. Literals stay fresh in the variables for which `stays_fresh` holds.
    pub fn solve(&self, typer: &Typer, stays_fresh: impl Fn(Variable, bool) -> bool) -> Vec<(Variable, Ty)> {
        let mut map: Vec<_> = self.generics.iter().map(|generic| (generic.variable, Ty::Unsure)).collect();
        for (at, generic) in self.generics.iter().enumerate() {
            let hint = self.of(generic, &[Bearing::Hint]).pop();
            let default = || generic.default.as_ref().map(|default| typer.instantiate(default, &map));
            let is_hinted = hint.as_ref().is_some_and(|hint| !hint.has_unsure());
            map[at].1 = match self.candidate(typer, generic) {
                Some(found) if stays_fresh(generic.variable, is_hinted) => found,
                Some(found) => typer.widen(&found),
                None if self.mentioned.contains(&generic.variable) => Ty::Unsure,
                None if self.is_hinted => hint.unwrap_or_default(),
                None => default().unwrap_or_default(),
            };
        }
        for (at, generic) in self.generics.iter().enumerate() {
            let constraint = typer.instantiate(&generic.constraint, &map);
            if typer.assignable(&map[at].1, &constraint) == Verdict::No {
                let narrow = self.candidate(typer, generic).map(|found| typer.retain(&found, &constraint));
                map[at].1 = narrow
                    .filter(|it| typer.assignable(it, &constraint) != Verdict::No)
                    .map_or(constraint, |it| typer.widen(&it));
            }
        }
        map
    }

    fn candidate(&self, typer: &Typer, generic: &Generic) -> Option<Ty> {
        let mut below = self.of(generic, &[Bearing::Below, Bearing::Either]);
        let mut above = self.of(generic, &[Bearing::Above]);
        above.retain(|it| !it.is_dynamic());
        if below.is_empty() && above.is_empty() {
            below = self.of(generic, &[Bearing::Weak]);
        }
        let fits = |source: &Ty, target: &Ty| typer.assignable(source, target) != Verdict::No;
        let narrowest = above.iter().find(|it| above.iter().all(|other| fits(it, other))).or(above.first());
        let below: Vec<_> = below.iter().map(|found| self.keep_narrow(typer, generic, found, narrowest)).collect();
        let below = super::native::boxed_if_mixed(below);
        let is_directed = self.of(generic, &[Bearing::Either]).is_empty();
        let widest = common_supertype(typer, &below, is_directed);
        match (widest, narrowest) {
            (Some(widest), Some(bound)) if widest == Ty::Never || !fits(&widest, bound) => Some(bound.clone()),
            (widest, bound) => widest.or(bound.cloned()),
        }
    }

    fn keep_narrow(&self, typer: &Typer, generic: &Generic, found: &Ty, above: Option<&Ty>) -> Ty {
        if generic.is_const {
            let frozen = typer.freeze(found);
            return if typer.assignable(&frozen, &generic.constraint) == Verdict::No { Ty::Unsure } else { frozen };
        }
        let constraint = &generic.constraint;
        let has_primitives = |list: Shared<Tuple>| list.from(0).non_null().members().iter().any(Ty::is_primitive);
        let found = match found {
            // The arguments that a rest parameter gathers are literals if its elements may be primitives.
            Ty::Tuple(rest) if !rest.fresh && constraint.as_tuple().is_some_and(has_primitives) => {
                Ty::tuple(rest.map(|element| element.with_freshness(false)))
            }
            _ => typer.retain_in(found, &Ty::Variable(generic.variable), Context::Constraint),
        };
        let found = typer.retain_in(&found, constraint, Context::Constraint);
        let hints = self.of(generic, &[Bearing::Hint]);
        hints.iter().chain(above).fold(found, |found, context| typer.retain_in(&found, context, Context::Result))
    }
}

/// The candidate that all the others fit. If there is none, TypeScript takes the first and refuses the call. That is
/// imitated only for primitives, and the answer is otherwise unsure.
fn common_supertype(typer: &Typer, candidates: &[Ty], is_directed: bool) -> Option<Ty> {
    let first = candidates.first()?;
    let all = Ty::union(candidates.iter().cloned());
    let solid: Vec<_> = candidates.iter().map(Ty::non_null).filter(|it| *it != Ty::Never).collect();
    let kinds: Vec<_> = solid.iter().map(|it| typer.without_literals(it)).collect();
    let covers = |wide: &Ty, narrow: &Ty| typer.assignable(narrow, wide) != Verdict::No;
    Some(match solid.iter().find(|it| solid.iter().all(|other| covers(it, other))) {
        _ if all.is_dynamic() || solid.len() < 2 => all,
        _ if kinds.iter().all(|it| *it == kinds[0] && it.members().iter().all(|it| it.primitive().is_some())) => all,
        Some(widest) if is_directed || solid.iter().all(|other| covers(other, widest)) => {
            widest.clone().or(all.filter(Ty::is_nullish))
        }
        None if kinds.iter().all(|it| it.primitive().is_some()) => first.clone(),
        _ if is_directed && solid.iter().all(Ty::is_fresh) => all,
        _ => Ty::Unsure,
    })
}

/// What `infer N extends number` makes of a piece of a template.
fn from_text(found: &Ty, constraint: &Ty) -> Ty {
    let number = found.constant().map(|text| (semantics::parse_number(&text.text()), text.text()));
    match number.filter(|(number, text)| *constraint == Ty::Number && semantics::number_text(*number) == **text) {
        Some((number, _)) => Constant::number(number).into(),
        None => Ty::Unsure,
    }
}
