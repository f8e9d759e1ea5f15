//! Compares object types by their type arguments or their members, and lists by their elements.

use super::Relation;
use crate::db::Db;
use crate::hir::Access;
use crate::infer::names::builtin_name;
use crate::infer::types::Verdict::{Maybe, No, Yes};
use crate::infer::types::*;

/// TypeScript takes short cuts through deep and recursive types, so a difference further down proves nothing.
const DEEPEST: u32 = 8;

/// How much further two instances of one generic type are compared by their members. TypeScript compares them by the
/// variance of each type parameter, and its computation of variance overlooks uses that it reaches only through a
/// cycle.
const DEEPEST_IN_GENERIC: u32 = 2;

impl Relation<'_, '_> {
    pub(super) fn objects(&mut self, source: &Ty, target: &Ty) -> Verdict {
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
        let count = source.elements.len();
        let trailing = target.elements.len().saturating_sub(target.leading() + 1);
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
        let typer = self.typer;
        let names = self.typer.names(target);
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

    /// Whether one of the program's own types has a method of a built-in type. It may then implement that type as an
    /// older edition of the language declared it, with fewer members.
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
}

impl Property {
    /// Whether it is the program's own version of a built-in method, which was written to fit TypeScript's declaration.
    pub fn stands_in_for(&self, wanted: &Self) -> bool {
        !self.is_builtin && wanted.is_builtin && matches!(wanted.ty.non_null(), Ty::Function(_))
    }
}

/// Whether two classes may be one at run time, since a shared library was built from the file that has the other.
fn are_copies(db: &dyn Db, first: ClassRef, second: ClassRef) -> bool {
    let files = [first, second].map(|class| class.body.file(db));
    first.data(db).path == second.data(db).path
        && files[0].text(db) == files[1].text(db)
        && files.iter().any(|&file| crate::members::library_of(db, file).is_some())
}
