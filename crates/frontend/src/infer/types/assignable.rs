//! Whether a value of one type may stand where another is wanted.

use Verdict::{Maybe, No, Yes};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use tsir::internal::semantics;

use super::*;
use crate::hir::Access;
use crate::infer::names::builtin_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Verdict {
    fn from(truth: bool) -> Self {
        if truth { Yes } else { No }
    }
}

impl Verdict {
    pub fn all<T>(items: impl IntoIterator<Item = T>, mut judge: impl FnMut(T) -> Self) -> Self {
        items
            .into_iter()
            .try_fold(Yes, |so_far, item| Some(so_far.min(judge(item))).filter(|it| *it != No))
            .unwrap_or(No)
    }

    pub fn any<T>(items: impl IntoIterator<Item = T>, mut judge: impl FnMut(T) -> Self) -> Self {
        items
            .into_iter()
            .try_fold(No, |so_far, item| Some(so_far.max(judge(item))).filter(|it| *it != Yes))
            .unwrap_or(Yes)
    }

    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if self == No { No } else { self.min(other()) }
    }

    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self == Yes { Yes } else { self.max(other()) }
    }
}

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
        let (left, right) = (self.apparent(left), self.apparent(right));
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

/// TypeScript takes short cuts through deep and recursive types, so a difference further down proves nothing.
const DEEPEST: u32 = 8;
/// The same, below two instances of one generic type. TypeScript compares those by the variance of each parameter, and
/// in working that out it overlooks what it reaches only through a cycle.
const DEEPEST_IN_GENERIC: u32 = 2;

/// One comparison. A pair that is met again inside itself is taken to hold.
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
            // Beside a `number`, a member of an enum is just a number, and that fits any other enum.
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

    fn objects(&mut self, source: &Ty, target: &Ty) -> Verdict {
        let pair = (source.clone(), target.clone());
        if let Some(&known) = self.assumed.get(&pair) {
            return known;
        }
        let before = self.assumed.insert_full(pair, Yes).0;
        // A literal is only as deep as it is written.
        let step = u32::from(!source.is_fresh());
        self.depth += step;
        let verdict =
            if self.depth > DEEPEST { Maybe } else { self.typer.limited(Maybe, || self.structures(source, target)) };
        self.depth -= step;
        if verdict == No {
            self.assumed.truncate(before + 1);
        }
        self.assumed[before] = verdict;
        verdict
    }

    fn structures(&mut self, source: &Ty, target: &Ty) -> Verdict {
        let typer = self.typer;
        if let Some(wanted) = target.as_tuple() {
            return Verdict::any(source.factors(), |factor| match factor.as_tuple() {
                Some(given) => self.lists(&given, &wanted),
                None if factor.primitive().is_some()
                    || typer.property(factor, &"concat".into()).is_none() && !typer.is_open(factor) =>
                {
                    No
                }
                None => Maybe,
            });
        }
        let arguments = match (source, target) {
            (_, Ty::Instance(nominal, wanted)) => {
                let builtin = if let Nominal::Interface(it) = nominal { builtin_name(typer.db, *it) } else { None };
                match (builtin, typer.arguments_as(source, *nominal)) {
                    (Some("Object"), _) => return Yes,
                    (Some("Function"), _) if [false, true].iter().any(|&it| typer.is_callable(source, it)) => {
                        return Yes;
                    }
                    (Some("ConcatArray" | "ArrayLike"), None) if let Some(list) = source.as_tuple() => {
                        return self.relate(&list.from(0), &wanted[0]);
                    }
                    (Some("Iterable"), None) => {
                        return typer.iterated(source, false).map_or(No, |item| self.relate(&item, &wanted[0]));
                    }
                    (Some("PromiseLike"), None) if let Some(given) = typer.as_builtin(source, "Promise") => {
                        return self.relate(&given[0], &wanted[0]);
                    }
                    // What extends a built-in type may have narrower members than its arguments say.
                    (Some(name), Some(given)) if !typer.is_builtin(source) => {
                        return self.builtin_arguments(name, &given, wanted).or(|| self.members(source, target));
                    }
                    (Some(name), Some(given)) => return self.builtin_arguments(name, &given, wanted),
                    (_, given) => given.map(|given| (given, wanted)),
                }
            }
            (Ty::Written(body, syntax, given), Ty::Written(same, written, wanted))
                if (body, syntax) == (same, written) =>
            {
                Some((given.to_vec(), wanted))
            }
            _ => None,
        };
        let Some((given, wanted)) = arguments else { return self.members(source, target) };
        let pairs = || given.iter().zip(wanted.iter()).filter(|(a, b)| **a != Ty::Any && **b != Ty::Any);
        let widens = Verdict::all(pairs(), |(a, b)| self.relate(a, b));
        match widens.and(|| Verdict::all(pairs(), |(a, b)| self.relate(b, a))) {
            No => {
                let depth = self.depth;
                self.depth = depth.max(DEEPEST - DEEPEST_IN_GENERIC);
                let by_members = self.members(source, target);
                self.depth = depth;
                // Most parameters are covariant, and there `void` takes any argument.
                let wanted = pairs().filter(|pair| *pair.1 != Ty::Void);
                by_members.or(|| Verdict::all(wanted, |(a, b)| self.relate(a, b)).min(Maybe))
            }
            alike => alike,
        }
    }

    /// Compares the arguments of a built-in type. Most of them are covariant, since methods are compared both ways.
    fn builtin_arguments(&mut self, name: &str, given: &[Ty], wanted: &[Ty]) -> Verdict {
        let is_covariant = |position: usize| match name {
            "WeakSet" | "FinalizationRegistry" | "ProxyHandler" | "ThisType" => false,
            "WeakMap" => position == 1,
            // An iterator's third argument is what it is sent.
            _ => position < 2,
        };
        Verdict::all(given.iter().zip(wanted).enumerate(), |(position, (a, b))| {
            self.relate(a, b).max(if is_covariant(position) { No } else { Maybe })
        })
    }

    fn members(&mut self, source: &Ty, target: &Ty) -> Verdict {
        self.properties(source, target).and(|| self.calls(source, target)).and(|| self.indexes(source, target))
    }

    fn lists(&mut self, source: &Tuple, target: &Tuple) -> Verdict {
        let is_too_long = target.most().is_some_and(|most| source.most().is_none_or(|own| own > most));
        if (source.readonly && !target.readonly) || source.fewest() < target.fewest() || is_too_long {
            return No;
        }
        let (count, trailing) = (source.elements.len(), target.elements.len().saturating_sub(target.leading() + 1));
        let was_among_others = self.is_among_others;
        self.is_among_others |= source.fresh && count > 1;
        let verdict = Verdict::all(source.elements.iter().enumerate(), |(at, (arity, given))| {
            let wanted = match at < target.leading() {
                true if *arity == Arity::Rest => target.from(at),
                true => target.at(at).unwrap_or_default(),
                false if count - at <= trailing => target.elements[target.elements.len() - (count - at)].1.clone(),
                false => target.elements[target.leading()].1.clone(),
            };
            self.relate(given, &wanted)
        });
        self.is_among_others = was_among_others;
        verdict
    }

    fn properties(&mut self, source: &Ty, target: &Ty) -> Verdict {
        let (typer, names) = (self.typer, self.typer.names(target));
        let is_missing = |name: &&_| typer.property(source, name).is_none();
        let missing = names.iter().filter(is_missing).filter_map(|name| typer.property(target, name));
        let mut missing = missing.filter(|wanted| !wanted.optional).peekable();
        if missing.peek().is_some() {
            let is_older = missing.all(|wanted| wanted.is_builtin) && self.imitates(source, target);
            return if is_older || typer.is_open(source) { Maybe } else { No };
        }
        // TypeScript refuses a type that shares nothing with one whose properties are all optional.
        let is_weak = !names.is_empty() && names.iter().all(|name| is_missing(&name)) && !source.is_empty_object();
        let verdict = Verdict::all(&names, |name| {
            let Some((given, wanted)) = typer.property(source, name).zip(typer.own_property(target, source, name))
            else {
                return Yes;
            };
            let is_visible = match (given.access, wanted.access) {
                (Access::Public, Access::Public) | (_, Access::Protected) => true,
                _ => {
                    given.class == wanted.class
                        || given.class.zip(wanted.class).is_some_and(|(a, b)| are_copies(typer.db, a, b))
                }
            };
            let is_present = wanted.optional || !given.optional || !typer.checks.strict_null_checks;
            Verdict::from(is_visible && is_present)
                .and(|| self.relate(&given.ty, &wanted.ty).max(if given.stands_in_for(&wanted) { Maybe } else { No }))
        });
        verdict.min(if is_weak || typer.is_open(target) { Maybe } else { Yes })
    }

    /// Whether a type of the program's own has a method of a built-in one. It may then be a whole imitation of that, as
    /// an older edition of the language had it.
    fn imitates(&self, source: &Ty, target: &Ty) -> bool {
        let typer = self.typer;
        typer.names(target).iter().any(|name| {
            let pair = typer.own_property(source, source, name).zip(typer.property(target, name));
            pair.is_some_and(|(given, wanted)| given.stands_in_for(&wanted))
        })
    }

    fn indexes(&mut self, source: &Ty, target: &Ty) -> Verdict {
        let typer = self.typer;
        let indexes = typer.indexes(target);
        let has_string_index = indexes.iter().any(|it| it.key == Ty::String);
        Verdict::all(indexes.iter().filter(|it| !matches!(it.key, Ty::Unsure | Ty::Never)), |wanted| {
            if has_string_index && wanted.value.is_dynamic() && source.primitive().is_none() {
                return if wanted.value == Ty::Any { Yes } else { Maybe };
            }
            if let Some(given) = typer.index_for(source, &wanted.key) {
                return self.relate(&given.value, &wanted.value);
            }
            // Only the type of a literal is known to have no further properties.
            let is_literal = source
                .factors()
                .iter()
                .all(|it| matches!(it, Ty::Object(_) | Ty::Written(..) | Ty::Namespace(_) | Ty::Module(_)));
            let names = typer.names(source);
            let covered = names
                .iter()
                .filter(|name| typer.index_for(target, &Ty::key(name)).is_some_and(|it| it.key == wanted.key));
            Verdict::from(is_literal).and(|| {
                Verdict::all(covered.filter_map(|name| typer.property(source, name)), |given| {
                    self.relate(&if given.optional { given.ty.defined() } else { given.ty }, &wanted.value)
                })
            })
        })
    }

    fn calls(&mut self, source: &Ty, target: &Ty) -> Verdict {
        let typer = self.typer;
        Verdict::all([false, true], |constructs| {
            Verdict::all(typer.signatures(target, constructs), |wanted| {
                let given = typer.signatures(source, constructs);
                // A mixin's class has the constructors of what it extends too.
                let has_more = (given.is_empty() && typer.is_open(source)) || typer.is_mixin(source);
                let unknown = if has_more { Maybe } else { No };
                unknown.or(|| Verdict::any(&given, |given| self.signatures(&typer.erase(given), &typer.erase(&wanted))))
            })
        })
    }

    fn signatures(&mut self, source: &Signature, target: &Signature) -> Verdict {
        let (given, wanted) = (source.parameter_list(), target.parameter_list());
        // `(...args: any[]) => any` stands for every function, even one that takes `never`.
        if wanted.elements == [(Arity::Rest, Ty::Any)] && matches!(target.returns, Ty::Any | Ty::Unknown) {
            return (!source.is_abstract || target.is_abstract).into();
        }
        if source.is_abstract && !target.is_abstract {
            return No;
        }
        // A parameter that is never passed must be optional, or take `void`.
        let unpassed = given.elements.iter().skip(wanted.most().unwrap_or(usize::MAX));
        let count = Verdict::all(unpassed, |(arity, ty)| match ty {
            _ if *arity != Arity::Required || ty.members().contains(&Ty::Void) => Yes,
            Ty::Unsure => Maybe,
            _ => No,
        });
        if count == No {
            return No;
        }
        let either_way = source.is_method || target.is_method || !self.typer.checks.strict_function_types;
        let parameters = Verdict::all(0..given.elements.len().max(wanted.elements.len()), |at| {
            let Some((takes, gets)) = given.at(at).zip(wanted.at(at)) else { return Yes };
            let strictly = self.relate(&gets, &takes).or(|| if either_way { self.relate(&takes, &gets) } else { No });
            // A method's callbacks are compared by looser rules still.
            let are_callbacks = || [&takes, &gets].iter().all(|it| self.typer.is_callable(&it.non_null(), false));
            strictly
                .or(|| if either_way && are_callbacks() { Maybe } else { No })
                .or(|| if wanted.fewest() <= at { self.relate(&gets.defined(), &takes).min(Maybe) } else { No })
        });
        parameters.min(count).and(|| match (&source.predicate, &target.predicate) {
            _ if matches!(target.returns, Ty::Void | Ty::Any) => Yes,
            (Some(Predicate { target: Some(given), .. }), Some(Predicate { target: Some(wanted), .. })) => {
                self.relate(given, wanted)
            }
            (_, Some(_)) => {
                if source.returns == Ty::Unsure {
                    Maybe
                } else {
                    No
                }
            }
            _ => self.relate(&source.returns, &target.returns),
        })
    }
}

impl Property {
    /// Whether it is the program's own version of a built-in method, which was written to fit TypeScript's declaration.
    pub fn stands_in_for(&self, wanted: &Self) -> bool {
        !self.is_builtin && wanted.is_builtin && matches!(wanted.ty.non_null(), Ty::Function(_))
    }
}

/// The type `this` is not followed through every use.
fn this_may_be(target: &Ty) -> Verdict {
    if matches!(target, Ty::Variable(Variable::This(_))) { Maybe } else { No }
}

fn primitive(db: &dyn Db, source: &Ty, target: &Ty) -> Verdict {
    match (source, target) {
        _ if let Some(converts) = super::native::converts(source, target) => converts.into(),
        _ if source.primitive() != target.primitive() => No,
        (Ty::Void, _) => (*target == Ty::Void).into(),
        (Ty::Unit(given), Ty::Unit(wanted)) => {
            // Enums that are called the same are alike.
            let names = |unit: &Unit| unit.member.as_ref().map(|(of, name)| (of.data(db).name.clone(), name.clone()));
            let is_number = matches!(given.value, Constant::Number(_)) && given.member.is_none();
            (given.value == wanted.value && (wanted.member.is_none() || names(wanted) == names(given) || is_number))
                .into()
        }
        (Ty::Number, Ty::Unit(wanted)) => wanted.member.is_some().into(),
        (Ty::Symbol, Ty::Unit(_)) | (Ty::Template(_), Ty::Template(_)) => Maybe,
        (Ty::Unit(given), Ty::Template(template)) => template.split(&given.value.text()).map_or(No, |pieces| {
            Verdict::all(pieces.iter().zip(&template.holes), |(piece, hole)| match hole {
                Ty::String | Ty::Any => Yes,
                Ty::Number => (!piece.is_empty() && semantics::parse_number(piece).is_finite()).into(),
                _ => Maybe,
            })
        }),
        _ => (!matches!(target, Ty::Unit(_) | Ty::Template(_))).into(),
    }
}

/// Whether two classes may be one at run time, since a shared library was built from the file that has the other.
fn are_copies(db: &dyn crate::db::Db, first: super::ClassRef, second: super::ClassRef) -> bool {
    let files = [first, second].map(|class| class.body.file(db));
    first.data(db).path == second.data(db).path
        && files[0].text(db) == files[1].text(db)
        && files.iter().any(|&file| crate::members::library_of(db, file).is_some())
}
