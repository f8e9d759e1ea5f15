//! Infers type arguments, by matching the types that were given against those that mention the variables.

use rustc_hash::FxHashSet;
use tsir::internal::semantics;

use super::*;
use crate::infer::names::builtin_name;

/// How a candidate bears on its variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Bearing {
    /// It must fit the variable.
    Below,
    /// The variable must fit it.
    Above,
    /// One of the two, by the variance of a type that the program declares.
    Either,
    /// It counts only if nothing else does.
    Weak,
    /// It is what the result should be.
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

    /// The same, unless it is a direction, which gives way to another.
    fn becoming(self, other: Self) -> Self {
        if matches!(self, Self::Below | Self::Above) { other } else { self }
    }
}

pub struct Solver<'g> {
    generics: &'g [Generic],
    candidates: Vec<(Variable, Bearing, Ty)>,
    /// The variables that some argument should have decided.
    mentioned: Vec<Variable>,
    seen: FxHashSet<(Ty, Ty, Bearing)>,
    depth: u32,
}

impl<'g> Solver<'g> {
    pub fn new(generics: &'g [Generic]) -> Self {
        Self { generics, candidates: Vec::new(), mentioned: Vec::new(), seen: FxHashSet::default(), depth: 0 }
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
            // One that misses its constraint makes the test fail, which a conversion from text may prevent.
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
        self.infer(typer, argument, parameter, Bearing::Below);
    }

    /// Learns from the type that the result should have.
    pub fn hint(&mut self, typer: &Typer, expected: &Ty, result: &Ty) {
        self.infer(typer, expected, result, Bearing::Hint);
    }

    fn of(&self, generic: &Generic, bearings: &[Bearing]) -> Vec<Ty> {
        let own = self
            .candidates
            .iter()
            .filter(|(variable, bearing, _)| *variable == generic.variable && bearings.contains(bearing));
        own.map(|candidate| candidate.2.clone()).collect()
    }

    /// The best answer so far, for giving context to further arguments.
    pub fn provisional(&self, typer: &Typer) -> Vec<(Variable, Ty)> {
        let solve =
            |generic: &Generic| self.candidate(typer, generic).or_else(|| self.of(generic, &[Bearing::Hint]).pop());
        self.generics.iter().map(|it| (it.variable, typer.widen(&solve(it).unwrap_or_default()))).collect()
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
                None => hint.or_else(default).unwrap_or_default(),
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
        let wants_literals = generic.constraint.members().iter().any(|it| it.primitive().is_some() && !it.is_nullish());
        let found = if wants_literals { typer.retain(found, &Ty::Variable(generic.variable)) } else { found.clone() };
        let contexts =
            self.of(generic, &[Bearing::Hint]).into_iter().chain(above.cloned()).chain([generic.constraint.clone()]);
        contexts.fold(found, |found, context| typer.retain(&found, &context))
    }

    fn is_own(&self, variable: &Variable) -> bool {
        self.generics.iter().any(|generic| generic.variable == *variable)
    }

    fn doubt(&mut self, target: &Ty, bearing: Bearing) {
        self.candidates.extend(target.variables().iter().map(|&variable| (variable, bearing, Ty::Unsure)));
    }

    fn infer(&mut self, typer: &Typer, source: &Ty, target: &Ty, bearing: Bearing) {
        const DEEPEST: u32 = 12;
        if !target.variables().iter().any(|variable| self.is_own(variable)) {
            return;
        }
        match target {
            Ty::Variable(variable) => self.candidates.push((*variable, bearing, source.clone())),
            _ if source.is_dynamic() => self.doubt(target, bearing),
            _ if self.depth == DEEPEST || !self.seen.insert((source.clone(), target.clone(), bearing)) => {}
            _ => {
                self.depth += 1;
                let is_done = typer.limited(false, || {
                    self.compound(typer, source, target, bearing);
                    true
                });
                if !is_done {
                    self.doubt(target, bearing);
                }
                self.depth -= 1;
            }
        }
    }

    fn pairwise(&mut self, typer: &Typer, sources: &[Ty], targets: &[Ty], bearing: Bearing) {
        sources.iter().zip(targets).for_each(|(source, target)| self.infer(typer, source, target, bearing));
    }

    fn compound(&mut self, typer: &Typer, source: &Ty, target: &Ty, bearing: Bearing) {
        match (source, target) {
            (_, Ty::Union(options)) => self.against_union(typer, source, options, bearing),
            (_, Ty::Intersection(factors)) => {
                factors.iter().for_each(|factor| self.infer(typer, source, factor, bearing))
            }
            (Ty::Pending(own, given), Ty::Pending(same, wanted)) if own == same => {
                self.pairwise(typer, given, wanted, bearing)
            }
            (Ty::Written(body, syntax, given), Ty::Written(same, written, wanted))
                if (body, syntax) == (same, written) =>
            {
                self.pairwise(typer, given, wanted, bearing.becoming(Bearing::Either));
            }
            (_, Ty::Pending(Operator::Awaited, of)) if bearing == Bearing::Hint => {
                self.infer(typer, source, &of[0], bearing)
            }
            (_, Ty::Pending(..)) => {}
            (Ty::Union(members), _) => {
                // What one union gives is itself a union, not a row of rivals.
                let before = self.candidates.len();
                members.iter().for_each(|member| self.infer(typer, member, target, bearing));
                self.merge_since(before);
            }
            (_, Ty::Template(template)) => match source.constant().map(Constant::text) {
                Some(text) => {
                    let pieces = template.split(&text).map(|pieces| pieces.into_iter().map(Ty::text).collect());
                    self.pairwise(
                        typer,
                        &pieces.unwrap_or_else(|| vec![Ty::Never; template.holes.len()]),
                        &template.holes,
                        bearing,
                    );
                }
                None => self.doubt(target, bearing),
            },
            _ if typer.is_opaque(source) && !source.is_list() => {
                self.infer(typer, &typer.apparent(source), target, bearing)
            }
            _ if let Some(wanted) = target.as_tuple() => match source.factors().iter().find_map(Ty::as_tuple) {
                Some(given) => self.lists(typer, &given, &wanted, bearing),
                None if source.primitive().is_some() || typer.is_callable(source, false) => {}
                None => {
                    let item = typer.iterated(source, false).filter(|item| {
                        bearing == Bearing::Hint
                            || item.is_dynamic()
                            || typer.property(source, &"concat".into()).is_some()
                    });
                    item.iter().for_each(|item| self.infer(typer, item, &wanted.from(0), bearing));
                }
            },
            _ if let Some((id, mapped, map)) = typer.as_mapped(target).filter(|_| typer.is_opaque(target)) => {
                let keys = typer.instantiate(&typer.mapped_constraint(id, mapped), &map);
                if matches!(keys, Ty::Variable(_)) && typer.mapped_subject(id, mapped).is_none() {
                    let own = typer.own_keys(source);
                    let values = Ty::union(own.iter().filter_map(|key| typer.indexed(source, key)));
                    let wanted = [keys, typer.mapped_value(id, mapped, &map, Ty::Unsure)];
                    self.pairwise(typer, &[Ty::union(own), values], &wanted, bearing);
                }
            }
            _ if typer.is_opaque(target) || source.is_nullish() => {}
            _ => self.objects(typer, source, target, bearing),
        }
    }

    fn merge_since(&mut self, start: usize) {
        for (variable, bearing, ty) in self.candidates.split_off(start) {
            match self.candidates[start..]
                .iter_mut()
                .find(|it| (it.0, it.1) == (variable, bearing) && bearing != Bearing::Above)
            {
                Some(earlier) if bearing == Bearing::Either && earlier.2 != ty => earlier.2 = Ty::Unsure,
                Some(earlier) => earlier.2 = earlier.2.clone().or(ty),
                None => self.candidates.push((variable, bearing, ty)),
            }
        }
    }

    fn against_union(&mut self, typer: &Typer, source: &Ty, options: &[Ty], bearing: Bearing) {
        let (bare, shaped): (Vec<_>, Vec<_>) =
            options.iter().partition(|it| matches!(it, Ty::Variable(it) if self.is_own(it)));
        let before = self.candidates.len();
        let left_over = source.filter(|member| {
            let is_listed = |it: &Ty| shaped.contains(&it);
            if is_listed(&member.with_freshness(false)) || member.primitive().is_some_and(|it| is_listed(&it)) {
                return false;
            }
            let (count, is_related) = (self.candidates.len(), |it: &&&Ty| match (it, member) {
                (Ty::Instance(nominal, _), _) => typer.arguments_as(member, *nominal).is_some(),
                (Ty::Written(body, syntax, _), Ty::Written(same, written, _)) => (body, syntax) == (same, written),
                _ => false,
            });
            let related: Vec<_> = shaped.iter().filter(is_related).copied().collect();
            if related.is_empty() { &shaped } else { &related }
                .iter()
                .for_each(|option| self.infer(typer, member, option, bearing));
            self.candidates.len() == count
        });
        self.merge_since(before);
        match bare[..] {
            [only] if left_over != Ty::Never => self.infer(typer, &left_over, only, bearing),
            [only] if bearing != Bearing::Hint => self.infer(typer, source, only, Bearing::Weak),
            _ => bare.iter().for_each(|option| {
                self.infer(typer, if bearing == Bearing::Hint { &left_over } else { &Ty::Unsure }, option, bearing)
            }),
        }
        self.candidates.retain(|candidate| candidate.1 != Bearing::Hint || candidate.2 != Ty::Never);
    }

    fn lists(&mut self, typer: &Typer, source: &Tuple, target: &Tuple, bearing: Bearing) {
        let (leading, count) = (target.leading(), source.elements.len());
        for (at, (arity, wanted)) in target.elements[..leading].iter().enumerate() {
            let given = source.at(at).map(|given| if *arity == Arity::Optional { given.defined() } else { given });
            given.iter().for_each(|given| self.infer(typer, given, wanted, bearing));
        }
        let Some(((arity, middle), trailing)) = target.elements[leading..].split_first() else { return };
        let (start, end) = (leading.min(source.leading()), count.saturating_sub(trailing.len()));
        let is_plain = |elements: &[(Arity, Ty)]| elements.iter().all(|it| it.0 == Arity::Required);
        if !is_plain(trailing) || start > end || !is_plain(&source.elements[end..]) {
            return target.elements[leading..].iter().for_each(|(_, wanted)| self.doubt(wanted, bearing));
        }
        let between = Tuple { elements: source.elements[start..end].to_vec(), ..Tuple::default() };
        match arity {
            Arity::Spread => self.infer(typer, &Ty::tuple(between), middle, bearing),
            _ if source.fresh && count == 0 => self.infer(typer, &Ty::Unsure, middle, bearing.becoming(Bearing::Weak)),
            _ if start < end || bearing == Bearing::Below => self.infer(typer, &between.from(0), middle, bearing),
            _ => {}
        }
        source.elements[end..]
            .iter()
            .zip(trailing)
            .for_each(|(given, wanted)| self.infer(typer, &given.1, &wanted.1, bearing));
    }

    fn objects(&mut self, typer: &Typer, source: &Ty, target: &Ty, bearing: Bearing) {
        if let Ty::Instance(nominal, wanted) = target {
            let builtin = if let Nominal::Interface(it) = nominal { builtin_name(typer.db, *it) } else { None };
            let promised = || typer.as_builtin(source, "Promise").or_else(|| typer.as_builtin(source, "PromiseLike"));
            let given = typer.arguments_as(source, *nominal).or_else(|| match builtin? {
                "Iterable" if source.is_fresh() && source.as_tuple().is_some_and(|it| it.elements.is_empty()) => {
                    Some(vec![Ty::Unsure])
                }
                "Iterable" => Some(Vec::from_iter(typer.iterated(source, false))),
                "PromiseLike" | "Promise" => promised(),
                _ => None,
            });
            if let Some(given) = given {
                return self.pairwise(
                    typer,
                    &given,
                    wanted,
                    if builtin.is_some() { bearing } else { bearing.becoming(Bearing::Either) },
                );
            }
        }
        let pairs: Vec<_> = typer
            .names(target)
            .iter()
            .filter_map(|name| Some((typer.property(source, name), typer.property(target, name)?)))
            .collect();
        if bearing != Bearing::Hint && pairs.iter().any(|(given, wanted)| given.is_none() && !wanted.optional) {
            return if typer.is_open(source) {
                self.doubt(target, bearing)
            };
        }
        for (given, wanted) in pairs {
            given.iter().for_each(|given| self.infer(typer, &given.ty, &wanted.ty, bearing));
        }
        for constructs in [false, true] {
            let [given, wanted] =
                [source, target].map(|it| typer.signatures(it, constructs).pop().map(|it| typer.erase(&it)));
            given.iter().zip(&wanted).for_each(|(given, wanted)| self.signatures(typer, given, wanted, bearing));
        }
        for wanted in typer.indexes(target) {
            let is_literal = matches!(source, Ty::Object(_) | Ty::Written(..) | Ty::Namespace(_) | Ty::Intersection(_))
                && wanted.key == Ty::String;
            let listed =
                || Ty::union(typer.names(source).iter().filter_map(|name| Some(typer.property(source, name)?.ty)));
            let given = typer.index_for(source, &wanted.key).map(|it| it.value).or_else(|| is_literal.then(listed));
            given
                .iter()
                .filter(|it| **it != Ty::Never)
                .for_each(|given| self.infer(typer, given, &wanted.value, bearing));
        }
    }

    fn signatures(&mut self, typer: &Typer, source: &Signature, target: &Signature, bearing: Bearing) {
        let inward =
            if source.is_method || target.is_method { bearing.becoming(Bearing::Weak) } else { bearing.reversed() };
        let inward = if target.parameter_list().has_spread() { bearing.reversed() } else { inward };
        self.infer(typer, &source.parameters, &target.parameters, inward);
        source.this.iter().zip(&target.this).for_each(|(given, wanted)| self.infer(typer, given, wanted, inward));
        let [given, wanted] = [source, target].map(|it| it.predicate.as_ref().and_then(|it| it.target.as_ref()));
        let (given, wanted) = given.zip(wanted).unwrap_or((&source.returns, &target.returns));
        self.infer(
            typer,
            &if matches!(given, Ty::Union(_)) { given.with_freshness(false) } else { given.clone() },
            wanted,
            bearing,
        );
    }
}

/// The candidate that all others fit. Failing that, TypeScript takes the first and refuses the call, which is followed
/// here only for plain primitives.
fn common_supertype(typer: &Typer, candidates: &[Ty], is_directed: bool) -> Option<Ty> {
    let (first, all) = (candidates.first()?, Ty::union(candidates.iter().cloned()));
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
