//! Compares what can be called or constructed, by parameters and results.

use super::Relation;
use crate::infer::types::Verdict::{Maybe, No, Yes};
use crate::infer::types::*;

impl Relation<'_, '_> {
    pub(super) fn calls(&mut self, source: &Ty, target: &Ty) -> Verdict {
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
        let given = source.parameter_list();
        let wanted = target.parameter_list();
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
