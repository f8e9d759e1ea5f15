//! Whether a value of one type may stand where another is wanted.
//!
//! This file takes unions, intersections and type variables apart. The others compare what is left.

mod objects;
mod primitives;
mod signatures;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use self::primitives::primitive;
use super::Verdict::{Maybe, No, Yes};
use super::*;
use crate::hir::Access;

impl Typer<'_> {
    pub fn assignable(&self, source: &Ty, target: &Ty) -> Verdict {
        if source == target && !source.has_unsure() {
            return Yes;
        }
        let judge = || {
            Relation { typer: self, assumed: IndexMap::default(), depth: 0, is_among_others: false }
                .relate(source, target)
        };
        self.verdicts.get_or((source.clone(), target.clone()), || self.limited(Maybe, judge))
    }

    /// Whether two types may have a value in common. Only primitives are told apart.
    pub fn may_overlap(&self, left: &Ty, right: &Ty) -> bool {
        let left = self.apparent(left);
        let right = self.apparent(right);
        let meet = |a: &Ty, b: &Ty| match (a.primitive(), b.primitive(), a.constant().zip(b.constant())) {
            _ if a.is_nullish() || b.is_nullish() => {
                left.non_null() == Ty::Never || right.non_null() == Ty::Never || a.is_nullish() == b.is_nullish()
            }
            _ if a.scalar().or(b.scalar()).is_some() => true,
            (_, _, Some((a, b))) => a == b,
            (Some(a), Some(b), _) => a == b,
            _ => true,
        };
        left == Ty::Never
            || right == Ty::Never
            || left.members().iter().any(|a| right.members().iter().any(|b| meet(a, b)))
    }
}

/// The state of one comparison. A pair of types that is met again while it is being compared is assumed to fit, which
/// ends the recursion for recursive types.
struct Relation<'t, 'a> {
    typer: &'t Typer<'a>,
    assumed: IndexMap<(Ty, Ty), Verdict, FxBuildHasher>,
    depth: u32,
    /// Whether the source is inside one of several elements of an array literal.
    is_among_others: bool,
}

impl Relation<'_, '_> {
    fn relate(&mut self, source: &Ty, target: &Ty) -> Verdict {
        let typer = self.typer;
        match (source, target) {
            _ if source == target && !source.has_unsure() => Yes,
            (_, Ty::Any | Ty::Unknown) | (Ty::Never, _) | (Ty::Undefined, Ty::Void) => Yes,
            (Ty::Unsure, _) | (_, Ty::Unsure) => Maybe,
            _ if source == target => Maybe,
            (Ty::Any, _) => (*target != Ty::Never).into(),
            (Ty::Null | Ty::Undefined, _) if !typer.checks.strict_null_checks && *target != Ty::Never => Yes,
            // Without `strictNullChecks` these two are mostly what TypeScript has widened to `any`.
            (_, Ty::Null | Ty::Undefined) if !typer.checks.strict_null_checks => Maybe,
            (Ty::Union(members), _) => Verdict::all(members.iter(), |member| self.relate(member, target)),
            (Ty::Template(it), _) if it.fresh => self.relate(&self.typer.template(&it.texts, &it.holes), target),
            _ if target.is_fresh() => self.relate(source, &typer.widen(target)),
            (_, Ty::Union(members)) => self.against_union(source, members),
            // TypeScript lets a constrained `T` pass for some `T & U`.
            (Ty::Variable(_), Ty::Intersection(factors))
                if factors.contains(source) && factors.iter().all(|it| matches!(it, Ty::Variable(_))) =>
            {
                Maybe
            }
            (_, Ty::Intersection(factors)) => Verdict::all(factors.iter(), |factor| self.relate(source, factor)),
            (Ty::Intersection(factors), _) if factors.contains(target) => Yes,
            _ if typer.is_opaque(source) || typer.is_opaque(target) => self.generic(source, target),
            (Ty::Unknown, _) if !typer.checks.strict_null_checks => Maybe,
            (Ty::Unknown, _) | (_, Ty::Never) => self.may_be_never(source),
            // In an array literal, TypeScript may widen a member of an enum to `number` because of its neighbours, and
            // `number` fits any numeric enum.
            _ if self.is_among_others && source.is_enum_member() && target.is_enum_member() => {
                primitive(typer.db, source, target)
                    .or(|| primitive(typer.db, &source.primitive().unwrap_or_default(), target).min(Maybe))
            }
            _ if target.primitive().is_some() => {
                Verdict::any(source.factors(), |factor| primitive(typer.db, factor, target))
                    .or(|| self.may_be_never(source))
            }
            (Ty::Null, _) if typer.is_pointer(target) => Yes,
            _ if source.is_nullish() => No,
            (_, Ty::NonPrimitive) => source.factors().iter().any(|factor| factor.primitive().is_none()).into(),
            (Ty::Intersection(factors), _) => self
                .objects(source, target)
                .or(|| Verdict::any(factors.iter(), |factor| self.relate(factor, target)).min(Maybe))
                .or(|| self.may_be_never(source)),
            _ => self.objects(source, target),
        }
    }

    /// An intersection of objects whose properties contradict each other is `never`, which is not always worked out.
    fn may_be_never(&self, source: &Ty) -> Verdict {
        let typer = self.typer;
        let Ty::Intersection(factors) = source else { return No };
        let may_clash = |name| {
            let all: Vec<_> = factors.iter().filter_map(|it| typer.own_property(it, source, name)).collect();
            let is_tag = |it: &Property| it.access == Access::Private || it.ty.is_dynamic() || it.ty.is_primitive();
            all.iter().any(is_tag) && all.iter().any(|it| it.ty != all[0].ty)
        };
        let is_object = source.primitive().is_none();
        if is_object && (typer.is_open(source) || typer.names(source).iter().any(may_clash)) { Maybe } else { No }
    }

    fn against_union(&mut self, source: &Ty, members: &[Ty]) -> Verdict {
        let typer = self.typer;
        if members.contains(&source.with_freshness(false)) && !source.has_unsure() {
            return Yes;
        }
        // Without `strictNullChecks` a union has neither `null` nor `undefined`, though ours keep them for predictions.
        let options =
            members.iter().filter(|it| typer.checks.strict_null_checks || !it.is_nullish() || source.is_nullish());
        Verdict::any(options, |member| self.relate(source, member)).or(|| match source {
            Ty::Unknown => [Ty::Null, Ty::Undefined, Ty::empty()].iter().all(|it| members.contains(it)).into(),
            // `T` is `T & A | T & B` if its constraint is `A | B`.
            _ if typer.is_opaque(source) && members.iter().any(|it| it.factors().contains(source)) => Maybe,
            _ if typer.is_opaque(source) => {
                let union = Ty::Union(members.to_vec().into());
                self.generic(source, &union).or(|| self.relate(&typer.apparent(source), &union))
            }
            _ if source.primitive().is_some() => No,
            _ => self.by_discriminants(source, members),
        })
    }

    /// `{ kind: "a" | "b" }` fits `{ kind: "a" } | { kind: "b" }`.
    fn by_discriminants(&self, source: &Ty, members: &[Ty]) -> Verdict {
        let typer = self.typer;
        let objects: Vec<_> = members.iter().filter(|member| member.primitive().is_none()).collect();
        let is_split = |name| {
            let own = typer.property(source, name).unwrap_or_default().ty;
            let theirs: Vec<_> = objects.iter().filter_map(|it| Some(typer.property(it, name)?.ty)).collect();
            own.members().len() > 1 && theirs.iter().any(|it| *it != theirs[0])
        };
        if objects.len() > 1 && typer.names(source).iter().any(is_split) { Maybe } else { No }
    }

    fn generic(&mut self, source: &Ty, target: &Ty) -> Verdict {
        let typer = self.typer;
        match (source, target) {
            (Ty::Variable(variable), _) if typer.is_certain(target) => match typer.constraint(*variable) {
                Ty::Unknown
                    if target.is_empty_object() || typer.is_open(target) || !typer.checks.strict_null_checks =>
                {
                    Maybe
                }
                constraint => typer.limited(Maybe, || self.relate(&constraint, target)).or(|| this_may_be(target)),
            },
            // A mixin's class is also whatever it extends.
            (Ty::Class(class, _), Ty::Variable(_)) if class.data(typer.db).extends.is_some() => Maybe,
            (Ty::Object(_), Ty::Variable(_)) if source.has_unsure() => Maybe,
            (_, Ty::Variable(_)) if !typer.is_opaque(source) => this_may_be(target).or(|| self.may_be_never(source)),
            (Ty::Intersection(_), _) if !typer.is_opaque(target) => {
                self.relate(&typer.apparent(source), target).max(Maybe)
            }
            _ => Maybe,
        }
    }
}

/// The checker does not track the type `this` through every use, so it never refuses a value where `this` is wanted.
fn this_may_be(target: &Ty) -> Verdict {
    if matches!(target, Ty::Variable(Variable::This(_))) { Maybe } else { No }
}
