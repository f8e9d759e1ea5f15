//! Overload resolution. Each signature is tried in turn, and what a failed trial has inferred is rolled back.

use super::arguments::{Given, counted, needs_context, report_count, takes_count, takes_type_arguments};
use super::literal_parts::excess_property;
use super::{BodyContext, Checker};
use crate::hir::{self, Call, Expr, ExprId};
use crate::infer::types::*;

/// A call that is being resolved.
pub(super) struct Site<'s> {
    pub expr: ExprId,
    pub call: &'s Call,
    pub receiver: Option<Ty>,
    pub expected: Option<&'s Ty>,
}

struct Trial {
    verdict: Verdict,
    /// The signature that was tried, with its type arguments in place.
    signature: Signature,
    /// The first argument that does not fit, and the type of its parameter.
    misfit: Option<(ExprId, Ty)>,
    /// Whether some argument fails to fit only because of the type arguments that were chosen.
    is_misinferred: bool,
}

/// TypeScript tries first the overloads that have a literal as the type of a parameter.
fn is_specialized(signature: &Signature) -> bool {
    let is_literal = |ty: &Ty| ty.constant().is_some() && !ty.is_enum_member();
    signature.parameter_list().elements.iter().any(|(_, ty)| is_literal(ty))
}

/// Counts the trials that have been rolled back within one statement. A call in an argument is tried again for each
/// overload of the call around it, so without a limit nested calls would take exponential time.
#[derive(Default)]
pub(super) struct TrialBudget {
    failed: u32,
}

impl TrialBudget {
    pub fn reset(&mut self) {
        self.failed = 0;
    }

    fn charge(&mut self) {
        self.failed += 1;
    }

    /// Once this holds, a failed trial is not followed by another, and the call's result is unsure.
    fn is_spent(&self) -> bool {
        const MOST_FAILED_TRIALS: u32 = 400;
        self.failed >= MOST_FAILED_TRIALS
    }
}

impl Checker<'_> {
    /// Chooses the signature that a call uses, checks the arguments against it, and gives the type of the result.
    pub(super) fn resolve_call(&mut self, site: &Site, signatures: &[Signature]) -> Ty {
        let given = self.spread_arguments(site.call);
        OverloadResolver { checker: self, site, given: &given }.resolve(signatures)
    }

    /// The arguments of a call, with each tuple that is spread replaced by its elements.
    fn spread_arguments(&mut self, call: &Call) -> Vec<Given> {
        let mut all = Vec::new();
        for &hir::Argument { value: expr, spread } in &call.arguments {
            match spread.then(|| self.plain(expr)) {
                None => all.push(Given { expr, spread: None }),
                Some(Ty::Tuple(tuple)) => {
                    all.extend(tuple.elements.iter().map(|it| Given { expr, spread: Some(it.clone()) }))
                }
                Some(generic)
                    if self.cx.typer.is_opaque(&generic)
                        || generic.members().len() > 1
                        || generic == Ty::Unsure
                        || matches!(self.cx.body[expr], Expr::Array(_)) =>
                {
                    all.push(Given { expr, spread: Some((Arity::Spread, Ty::Unsure)) })
                }
                Some(_) => all.push(Given { expr, spread: Some((Arity::Rest, self.items_of(expr, None, false))) }),
            }
        }
        all
    }
}

/// Resolves one call. It needs the checker because an argument's type depends on the parameter that it is tried with.
struct OverloadResolver<'r, 'a> {
    checker: &'r mut Checker<'a>,
    site: &'r Site<'r>,
    given: &'r [Given],
}

impl OverloadResolver<'_, '_> {
    fn resolve(&mut self, signatures: &[Signature]) -> Ty {
        let Self { site, given, .. } = *self;
        let written = site.call.type_arguments.len();
        let takes_types = |it: &&Signature| {
            written == 0
                || it.parameters == Ty::Unsure
                || (written <= it.generics.len() && it.generics[written..].iter().all(|it| it.default.is_some()))
        };
        let mut candidates: Vec<_> =
            signatures.iter().filter(takes_types).filter(|it| takes_count(it, given)).collect();
        candidates.sort_by_key(|it| !is_specialized(it));
        if candidates.iter().any(|it| takes_type_arguments(&self.checker.cx, it, site.call)) {
            candidates.retain(|it| takes_type_arguments(&self.checker.cx, it, site.call));
        }
        for (position, candidate) in candidates.iter().enumerate() {
            let checkpoint = self.checker.checkpoint();
            let others = &candidates[position + 1..];
            let trial = self.attempt(candidate, others.is_empty());
            if trial.verdict == Verdict::No && !others.is_empty() && !self.checker.trials.is_spent() {
                self.checker.trials.charge();
                self.checker.roll_back(checkpoint);
                continue;
            }
            match trial.misfit {
                Some(_) if !others.is_empty() => {}
                Some((argument, wanted)) if candidates.len() == 1 => {
                    self.checker.expect(argument, &wanted, 2345, self.checker.cx.body.anchor(argument));
                    // If `@ts-ignore` silences this error the program is valid, and further errors must not follow from
                    // doubtful type arguments.
                    if candidate.generics.is_empty()
                        || self.checker.cx.extends_at(self.checker.cx.body.anchor(argument))
                    {
                        return trial.signature.returns;
                    }
                }
                Some((argument, _)) => {
                    self.checker.diagnostics.report(2769, self.checker.cx.body.anchor(argument), || {
                        "no overload takes these arguments".into()
                    })
                }
                None if trial.verdict == Verdict::Maybe && self.checker.cx.is_cautious && !others.is_empty() => {
                    // TypeScript may have chosen a later overload, which would give the callbacks other parameter
                    // types. So what has been inferred for them is dropped.
                    if given.iter().any(|it| needs_context(self.checker.cx.body, it.expr)) {
                        self.checker.trials.charge();
                        self.checker.roll_back(checkpoint);
                        self.visit_without_context();
                    }
                    let agrees = |it: &&Signature| it.returns == candidate.returns && it.predicate.is_none();
                    if candidate.predicate.is_none() && others.iter().all(agrees) {
                        return trial.signature.returns;
                    }
                }
                None => {
                    self.checker
                        .types
                        .predicates
                        .extend(trial.signature.predicate.map(|predicate| (site.expr, predicate)));
                    return trial.signature.returns;
                }
            }
            return Ty::Unsure;
        }
        self.visit_without_context();
        let typed: Vec<_> = signatures.iter().filter(takes_types).collect();
        match site.call.type_arguments.first() {
            Some(_) if signatures.iter().any(|it| it.is_builtin) => {}
            Some(&first) if typed.is_empty() => {
                self.checker.diagnostics.report(2558, self.checker.cx.body.anchor(first), || {
                    "this is the wrong number of type arguments".into()
                })
            }
            _ if typed.is_empty() => {}
            _ => report_count(self.checker.cx.body, &mut self.checker.diagnostics, site, &typed, given),
        }
        Ty::Unsure
    }

    /// Infers the arguments' types for when no signature is known to apply.
    fn visit_without_context(&mut self) {
        self.given.iter().for_each(|argument| drop(self.checker.expr(argument.expr, Some(&Ty::Unsure))));
    }

    /// Tries one signature. If the arguments fail to fit only because of the inferred type arguments, those are dropped
    /// and the result is unsure, since TypeScript may infer better ones.
    fn attempt(&mut self, generic: &Signature, is_last: bool) -> Trial {
        let checkpoint = self.checker.checkpoint();
        let solution = self.type_arguments(generic);
        let mut trial = self.attempt_with(generic, &solution, is_last);
        if trial.is_misinferred && trial.misfit.is_none() {
            if !self.checker.trials.is_spent() {
                self.checker.trials.charge();
                self.checker.roll_back(checkpoint);
                self.visit_without_context();
            }
            trial.signature = self.checker.cx.typer.erase(generic);
        } else if let Some(expected) =
            self.site.expected.filter(|_| self.checker.cx.is_cautious && !generic.generics.is_empty())
            && self.checker.cx.typer.assignable(&trial.signature.returns, expected) == Verdict::No
        {
            trial.signature.returns = self.checker.cx.typer.instantiate(&generic.returns, &solution.for_result);
        }
        trial
    }

    /// The type arguments of a signature for this call, as they are written or as they are inferred from the arguments.
    fn type_arguments(&mut self, signature: &Signature) -> Solution {
        let Self { site, given, .. } = *self;
        if signature.generics.is_empty() {
            return Solution::default();
        }
        if !site.call.type_arguments.is_empty() {
            return Solution::certain(
                self.checker.annotations().checked_arguments(&signature.generics, &site.call.type_arguments),
            );
        }
        let mut solver = Solver::new(&signature.generics);
        let parameters = signature.parameter_list();
        site.expected
            .into_iter()
            .for_each(|expected| solver.hint(&self.checker.cx.typer, expected, &signature.returns));
        signature
            .this
            .iter()
            .zip(&site.receiver)
            .for_each(|(wanted, receiver)| solver.add(&self.checker.cx.typer, receiver, wanted));
        let is_simple = parameters.elements.len() <= parameters.leading() + 1 && !parameters.has_spread();
        let singly = counted(given).min(if is_simple { given.len() } else { parameters.leading() });
        let mut order: Vec<_> = (0..singly).collect();
        order.sort_by_key(|&at| needs_context(self.checker.cx.body, given[at].expr));
        for at in order {
            let wanted = parameters.at(at).unwrap_or_default();
            let has_callback = needs_context(self.checker.cx.body, given[at].expr);
            if has_callback {
                solver.before_callback(&wanted);
            }
            // Within a literal, TypeScript infers from each member before it types the next callback. That is not
            // followed, so the expected result is not used as a guess there.
            let takes_hints = !has_callback || matches!(self.checker.cx.body[given[at].expr], Expr::Function(_));
            let context =
                self.checker.cx.typer.instantiate(&wanted, &solver.provisional(&self.checker.cx.typer, takes_hints));
            let (_, ty) = self.argument(&given[at], if context == Ty::Any { &Ty::Unsure } else { &context });
            solver.add(&self.checker.cx.typer, &ty, &wanted);
        }
        if singly < given.len() || !is_simple {
            let rest = Ty::list(given[singly..].iter().map(|it| self.argument(it, &Ty::Unsure)).collect::<Vec<_>>());
            solver.add(&self.checker.cx.typer, &rest, &parameters.after(singly));
        }
        let returns = signature.returns.members();
        let is_result = |variable| returns.iter().flat_map(Ty::factors).any(|it| *it == Ty::Variable(variable));
        solver.solution(&self.checker.cx.typer, |variable, is_hinted| {
            is_result(variable) || (site.expected.is_some() && !is_hinted)
        })
    }

    /// Checks the arguments against a signature, with the type arguments of a solution in place.
    fn attempt_with(&mut self, generic: &Signature, solution: &Solution, is_last: bool) -> Trial {
        let Self { site, given, .. } = *self;
        let signature = self.checker.cx.typer.instantiate_signature(generic, &solution.best);
        let parameters = signature.parameter_list();
        let written = generic.parameter_list();
        self.checker.extensions().note_type_arguments(site, solution.best.clone());
        let mut omitted = written.elements.iter().skip(given.len());
        let may_need_more = counted(given) < given.len() || omitted.any(|it| *it == (Arity::Required, Ty::Unsure));
        let mut trial = Trial {
            verdict: if may_need_more { Verdict::Maybe } else { Verdict::Yes },
            signature,
            misfit: None,
            is_misinferred: false,
        };
        for (at, argument) in given.iter().enumerate() {
            let is_placed = at < counted(given)
                && (at < parameters.leading() || parameters.elements.len() == parameters.leading() + 1);
            let wanted = parameters.at(at).filter(|_| is_placed).unwrap_or_default();
            let (_, ty) = self.argument(argument, &wanted);
            if argument.spread.is_none() {
                self.checker.extensions().note_entry(argument.expr, &wanted);
                if is_last
                    && (self.checker.extensions().adopts(argument.expr, &wanted)
                        || self.checker.extensions().guards(site, generic, at, &ty))
                {
                    continue;
                }
            }
            let is_settled = is_last
                && !self.checker.diagnostics.is_enabled()
                && (!self.checker.cx.is_cautious || generic.generics.is_empty());
            if is_settled || trial.misfit.is_some() {
                continue;
            }
            let parameter = written.at(at).unwrap_or_default();
            let is_inferred =
                written.at(at).is_none_or(|it| it.variables().iter().any(|it| matches!(it, Variable::Bound(..))));
            let verdict = match self.checker.cx.typer.assignable(&ty, &wanted) {
                Verdict::No if argument.spread.is_some() => Verdict::Maybe,
                Verdict::No
                    if is_inferred
                        && !is_hopeless(&self.checker.cx, argument.expr, &ty, &parameter, generic, solution) =>
                {
                    trial.is_misinferred = true;
                    Verdict::Maybe
                }
                // TypeScript prefers an overload that the argument fits without the help of `any`.
                Verdict::Yes if ty.has_any() && ty != wanted && !matches!(wanted, Ty::Any | Ty::Unknown) => {
                    Verdict::Maybe
                }
                _ if !is_inferred && excess_property(&self.checker.cx, argument.expr, &wanted).is_some() => Verdict::No,
                verdict => verdict,
            };
            trial.verdict = trial.verdict.min(verdict);
            trial.misfit = (verdict == Verdict::No).then_some((argument.expr, wanted));
        }
        trial
    }

    fn argument(&mut self, given: &Given, context: &Ty) -> (Arity, Ty) {
        given.spread.clone().unwrap_or_else(|| (Arity::Required, self.checker.expr(given.expr, Some(context))))
    }
}

/// Whether an argument fails to fit its parameter whichever type arguments TypeScript chooses.
fn is_hopeless(
    cx: &BodyContext,
    argument: ExprId,
    ty: &Ty,
    parameter: &Ty,
    generic: &Signature,
    solution: &Solution,
) -> bool {
    let misfits =
        |wanted: &Ty| cx.typer.assignable(ty, &cx.typer.instantiate(wanted, &solution.for_arguments)) == Verdict::No;
    // Where a mutable array is the constraint, `as const` leaves an array mutable.
    if matches!(cx.body[argument], Expr::Typed { typing: hir::Typing::AsConst, .. }) && ty.is_list() {
        return parameter.variables().is_empty();
    }
    let own = generic.generics.iter().find(|it| *parameter == Ty::Variable(it.variable));
    misfits(parameter) || own.is_some_and(|it| misfits(&it.constraint))
}
