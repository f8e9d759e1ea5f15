//! Finds the candidates for each variable, by walking a given type and a wanted one side by side.

use super::{Bearing, Solver};
use crate::infer::names::builtin_name;
use crate::infer::types::*;

impl Solver<'_> {
    pub(super) fn is_own(&self, variable: &Variable) -> bool {
        self.generics.iter().any(|generic| generic.variable == *variable)
    }

    fn doubt(&mut self, target: &Ty, bearing: Bearing) {
        self.candidates.extend(target.variables().iter().map(|&variable| (variable, bearing, Ty::Unsure)));
    }

    pub(super) fn infer(&mut self, typer: &Typer, source: &Ty, target: &Ty, bearing: Bearing) {
        const DEEPEST: u32 = 12;
        if !target.variables().iter().any(|variable| self.is_own(variable)) {
            return;
        }
        match target {
            _ if bearing == Bearing::Hint && *source == Ty::Never => {}
            Ty::Variable(variable) => self.candidates.push((*variable, bearing, source.clone())),
            _ if source.is_dynamic() => self.doubt(target, bearing),
            _ if self.depth == DEEPEST => self.doubt(target, bearing.becoming(Bearing::Weak)),
            _ if !self.seen.insert((source.clone(), target.clone(), bearing)) => {}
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
                // The candidates from the members of one union are joined into a union. They do not compete with each
                // other.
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
            // TypeScript also infers to the branches of a conditional type. That is not followed, so the variables in
            // it become doubtful.
            _ if typer.is_opaque(target) => self.doubt(target, bearing.becoming(Bearing::Weak)),
            _ if source.is_nullish() => {}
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

    /// Where one type has matched several options of a union with different outcomes, TypeScript picks one of them.
    fn doubt_rivals_since(&mut self, typer: &Typer, start: usize) {
        let found = self.candidates[start..].to_vec();
        let is_apart = |a: &Ty, b: &Ty| typer.assignable(a, b).or(|| typer.assignable(b, a)) == Verdict::No;
        for (variable, bearing, ty) in &mut self.candidates[start..] {
            let first = found.iter().find(|it| (it.0, it.1) == (*variable, *bearing));
            if first.is_some_and(|first| is_apart(&first.2, ty)) {
                *ty = Ty::Unsure;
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
            let count = self.candidates.len();
            let is_related = |it: &&&Ty| match (it, member) {
                (Ty::Instance(nominal, _), _) => typer.arguments_as(member, *nominal).is_some(),
                (Ty::Written(body, syntax, _), Ty::Written(same, written, _)) => (body, syntax) == (same, written),
                _ => false,
            };
            let related: Vec<_> = shaped.iter().filter(is_related).copied().collect();
            if related.is_empty() { &shaped } else { &related }
                .iter()
                .for_each(|option| self.infer(typer, member, option, bearing));
            self.doubt_rivals_since(typer, count);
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
    }

    fn lists(&mut self, typer: &Typer, source: &Tuple, target: &Tuple, bearing: Bearing) {
        let leading = target.leading();
        let count = source.elements.len();
        for (at, (arity, wanted)) in target.elements[..leading].iter().enumerate() {
            let given = source.at(at).map(|given| if *arity == Arity::Optional { given.defined() } else { given });
            given.iter().for_each(|given| self.infer(typer, given, wanted, bearing));
        }
        let Some(((arity, middle), trailing)) = target.elements[leading..].split_first() else { return };
        let start = leading.min(source.leading());
        let end = count.saturating_sub(trailing.len());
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
        // One case of a tagged union says nothing about another.
        let is_tag = |ty: &Ty| ty.defined().constant().is_some();
        let has_other_tag = |(given, wanted): &(Option<Property>, Property)| {
            given.as_ref().is_some_and(|it| {
                is_tag(&it.ty) && is_tag(&wanted.ty) && it.ty.defined().constant() != wanted.ty.defined().constant()
            })
        };
        if pairs.iter().any(has_other_tag) {
            return;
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
            let present = |it: Property| if it.optional { it.ty.defined() } else { it.ty };
            let listed =
                || Ty::union(typer.names(source).iter().filter_map(|it| typer.property(source, it)).map(present));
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
