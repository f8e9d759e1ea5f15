//! Choosing among signatures: each is tried in turn, and what a failed trial found out is forgotten.

use super::Checker;
use crate::hir::{self, Call, Expr, ExprId};
use crate::infer::types::*;

pub(super) struct Site<'s> {
    pub expr: ExprId,
    pub call: &'s Call,
    pub receiver: Option<Ty>,
    pub expected: Option<&'s Ty>,
}

/// One argument, or one element of a tuple that is spread.
struct Given {
    expr: ExprId,
    /// If it is spread: how many it stands for, and their type.
    spread: Option<(Arity, Ty)>,
}

struct Trial {
    verdict: Verdict,
    /// With its type arguments in place.
    signature: Signature,
    /// The first argument that does not fit, and what it should.
    misfit: Option<(ExprId, Ty)>,
    /// Whether some argument fails to fit only because of the type arguments that were chosen.
    is_misinferred: bool,
}

/// Trials inside trials multiply, so past this many in one statement a call's result is unsure.
const MOST_FAILED_TRIALS: u32 = 400;

/// TypeScript tries first the overloads that have a literal as the type of a parameter.
fn is_specialized(signature: &Signature) -> bool {
    let is_literal = |ty: &Ty| ty.constant().is_some() && !ty.is_enum_member();
    signature.parameter_list().elements.iter().any(|(_, ty)| is_literal(ty))
}

impl Checker<'_> {
    fn given(&mut self, call: &Call) -> Vec<Given> {
        let mut all = Vec::new();
        for &hir::Argument { value: expr, spread } in &call.arguments {
            match spread.then(|| self.plain(expr)) {
                None => all.push(Given { expr, spread: None }),
                Some(Ty::Tuple(tuple)) => {
                    all.extend(tuple.elements.iter().map(|it| Given { expr, spread: Some(it.clone()) }))
                }
                Some(generic)
                    if self.typer.is_opaque(&generic)
                        || generic.members().len() > 1
                        || generic == Ty::Unsure
                        || matches!(self.body[expr], Expr::Array(_)) =>
                {
                    all.push(Given { expr, spread: Some((Arity::Spread, Ty::Unsure)) })
                }
                Some(_) => all.push(Given { expr, spread: Some((Arity::Rest, self.items_of(expr, None, false))) }),
            }
        }
        all
    }

    /// How many arguments come before the first of unknown number.
    fn counted(given: &[Given]) -> usize {
        given.iter().take_while(|it| it.spread.as_ref().is_none_or(|it| it.0 == Arity::Required)).count()
    }

    /// How many arguments a list of parameters needs. One that takes `void`, or may, can be left out.
    fn fewest(&self, parameters: &Tuple) -> usize {
        let is_needed = |ty: &Ty| !ty.members().contains(&Ty::Void) && *ty != Ty::Unsure;
        parameters
            .elements
            .iter()
            .rposition(|(arity, ty)| *arity == Arity::Required && is_needed(ty))
            .map_or(0, |last| last.min(parameters.fewest() - 1) + 1)
    }

    fn takes_count(&self, signature: &Signature, given: &[Given]) -> bool {
        let (parameters, counted) = (signature.parameter_list(), Self::counted(given));
        let fewest = self.fewest(&parameters);
        parameters.most().is_none_or(|most| counted <= most) && (counted >= fewest || counted < given.len())
    }

    pub(super) fn resolve(&mut self, site: &Site, signatures: &[Signature]) -> Ty {
        let (given, written) = (self.given(site.call), site.call.type_arguments.len());
        let takes_types = |it: &&Signature| {
            written == 0
                || it.parameters == Ty::Unsure
                || (written <= it.generics.len() && it.generics[written..].iter().all(|it| it.default.is_some()))
        };
        let mut candidates: Vec<_> =
            signatures.iter().filter(takes_types).filter(|it| self.takes_count(it, &given)).collect();
        candidates.sort_by_key(|it| !is_specialized(it));
        if candidates.iter().any(|it| self.takes_type_arguments(it, site.call)) {
            candidates.retain(|it| self.takes_type_arguments(it, site.call));
        }
        for (position, candidate) in candidates.iter().enumerate() {
            let (mark, others) = (self.found.mark(), &candidates[position + 1..]);
            let trial = self.attempt(site, candidate, &given, others.is_empty());
            if trial.verdict == Verdict::No && !others.is_empty() && self.failed_trials < MOST_FAILED_TRIALS {
                self.failed_trials += 1;
                self.found.forget_since(mark);
                continue;
            }
            match trial.misfit {
                Some(_) if !others.is_empty() => {}
                Some((argument, wanted)) if candidates.len() == 1 => {
                    self.expect(argument, &wanted, 2345, self.body.anchor(argument));
                    // Where the error is silenced the program is valid, and nothing may rest on doubtful type arguments.
                    if candidate.generics.is_empty() || self.extends_at(self.body.anchor(argument)) {
                        return trial.signature.returns;
                    }
                }
                Some((argument, _)) => {
                    self.report(2769, self.body.anchor(argument), |_| "no overload takes these arguments".into())
                }
                None if trial.verdict == Verdict::Maybe && self.is_cautious && !others.is_empty() => {
                    // TypeScript may have taken another, which would give the arguments another context.
                    if given.iter().any(|it| self.needs_context(it.expr)) {
                        self.failed_trials += 1;
                        self.found.forget_since(mark);
                        self.visit_without_context(&given);
                    }
                    let agrees = |it: &&Signature| it.returns == candidate.returns && it.predicate.is_none();
                    if candidate.predicate.is_none() && others.iter().all(agrees) {
                        return trial.signature.returns;
                    }
                }
                None => {
                    self.found.predicates.extend(trial.signature.predicate.map(|predicate| (site.expr, predicate)));
                    return trial.signature.returns;
                }
            }
            return Ty::Unsure;
        }
        self.visit_without_context(&given);
        let typed: Vec<_> = signatures.iter().filter(takes_types).collect();
        match site.call.type_arguments.first() {
            Some(_) if signatures.iter().any(|it| it.is_builtin) => {}
            Some(&first) if typed.is_empty() => {
                self.report(2558, self.body.anchor(first), |_| "this is the wrong number of type arguments".into())
            }
            _ if typed.is_empty() => {}
            _ => self.report_count(site, &typed, &given),
        }
        Ty::Unsure
    }

    fn visit_without_context(&mut self, given: &[Given]) {
        given.iter().for_each(|argument| drop(self.expr(argument.expr, Some(&Ty::Unsure))));
    }

    /// Whether the written type arguments may meet the constraints of a signature.
    fn takes_type_arguments(&self, signature: &Signature, call: &Call) -> bool {
        let written = self.typer.all_declared(self.id, &call.type_arguments);
        written.is_empty() || {
            let map = self.typer.bind(&signature.generics, &written);
            signature.generics.iter().zip(&written).all(|(generic, given)| {
                self.typer.assignable(given, &self.typer.instantiate(&generic.constraint, &map)) != Verdict::No
            })
        }
    }

    fn report_count(&mut self, site: &Site, signatures: &[&Signature], given: &[Given]) {
        let lists: Vec<_> = signatures.iter().map(|signature| signature.parameter_list()).collect();
        let fewest = lists.iter().map(|list| self.fewest(list)).min().unwrap_or(0);
        let most =
            lists.iter().map(|list| list.most()).collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max());
        let (code, wanted) = match most {
            _ if given.len() > fewest && most.is_none_or(|most| given.len() < most) => {
                (2575, "another number of".into())
            }
            None => (2555, format!("at least {fewest}")),
            Some(most) if most == fewest => (2554, most.to_string()),
            Some(most) => (2554, format!("{fewest} to {most}")),
        };
        let at = most.and_then(|most| given.get(most)).map_or(site.call.callee, |extra| extra.expr);
        let anchor = if let Expr::Member { name, .. } = &self.body[at] { name.anchor } else { self.body.anchor(at) };
        self.report(code, anchor, |_| {
            format!("this takes {wanted} argument{}, not {}", if wanted == "1" { "" } else { "s" }, given.len())
        });
    }

    /// Whether an argument has a function whose parameters take their types from the context.
    fn needs_context(&self, argument: ExprId) -> bool {
        let is_untyped = |id: hir::FunctionId| {
            let function = &self.body[id];
            function.parameters.iter().any(|it| it.annotation.is_none())
                || matches!(function.body, Some(hir::FunctionBody::Expr(it)) if self.needs_context(it))
        };
        match &self.body[argument] {
            Expr::Function(function) => is_untyped(*function),
            Expr::Object(properties) => properties.iter().any(|property| match *property {
                hir::Property::Value { value, .. } => self.needs_context(value),
                hir::Property::Method { function, .. } => is_untyped(function),
                _ => false,
            }),
            Expr::Array(_) | Expr::Conditional { .. } | Expr::Logical { .. } => {
                self.body.operands(argument).into_iter().any(|it| self.needs_context(it))
            }
            _ => false,
        }
    }

    fn argument(&mut self, given: &Given, context: &Ty) -> (Arity, Ty) {
        given.spread.clone().unwrap_or_else(|| (Arity::Required, self.expr(given.expr, Some(context))))
    }

    fn type_arguments(&mut self, site: &Site, signature: &Signature, given: &[Given]) -> Solution {
        if signature.generics.is_empty() {
            return Solution::default();
        }
        if !site.call.type_arguments.is_empty() {
            return Solution::certain(self.checked_arguments(&signature.generics, &site.call.type_arguments));
        }
        let (mut solver, parameters) = (Solver::new(&signature.generics), signature.parameter_list());
        site.expected.into_iter().for_each(|expected| solver.hint(&self.typer, expected, &signature.returns));
        signature
            .this
            .iter()
            .zip(&site.receiver)
            .for_each(|(wanted, receiver)| solver.add(&self.typer, receiver, wanted));
        let is_simple = parameters.elements.len() <= parameters.leading() + 1 && !parameters.has_spread();
        let singly = Self::counted(given).min(if is_simple { given.len() } else { parameters.leading() });
        let mut order: Vec<_> = (0..singly).collect();
        order.sort_by_key(|&at| self.needs_context(given[at].expr));
        for at in order {
            let wanted = parameters.at(at).unwrap_or_default();
            let has_callback = self.needs_context(given[at].expr);
            if has_callback {
                solver.before_callback(&wanted);
            }
            // In a literal, TypeScript learns from each member before it goes on to the next callback.
            let takes_hints = !has_callback || matches!(self.body[given[at].expr], Expr::Function(_));
            let context = self.typer.instantiate(&wanted, &solver.provisional(&self.typer, takes_hints));
            let (_, ty) = self.argument(&given[at], if context == Ty::Any { &Ty::Unsure } else { &context });
            solver.add(&self.typer, &ty, &wanted);
        }
        if singly < given.len() || !is_simple {
            let rest = Ty::list(given[singly..].iter().map(|it| self.argument(it, &Ty::Unsure)).collect::<Vec<_>>());
            solver.add(&self.typer, &rest, &parameters.after(singly));
        }
        let returns = signature.returns.members();
        let is_result = |variable| returns.iter().flat_map(Ty::factors).any(|it| *it == Ty::Variable(variable));
        solver
            .solution(&self.typer, |variable, is_hinted| is_result(variable) || (site.expected.is_some() && !is_hinted))
    }

    /// Tries one signature. Type arguments that do not work out are taken back, since TypeScript may find better ones.
    fn attempt(&mut self, site: &Site, generic: &Signature, given: &[Given], is_last: bool) -> Trial {
        let mark = self.found.mark();
        let solution = self.type_arguments(site, generic, given);
        let mut trial = self.attempt_with(site, generic, &solution, given, is_last);
        if trial.is_misinferred && trial.misfit.is_none() {
            if self.failed_trials < MOST_FAILED_TRIALS {
                self.failed_trials += 1;
                self.found.forget_since(mark);
                self.visit_without_context(given);
            }
            trial.signature = self.typer.erase(generic);
        } else if let Some(expected) = site.expected.filter(|_| self.is_cautious && !generic.generics.is_empty())
            && self.typer.assignable(&trial.signature.returns, expected) == Verdict::No
        {
            trial.signature.returns = self.typer.instantiate(&generic.returns, &solution.for_result);
        }
        trial
    }

    /// Whether an argument of a type fits a parameter under no type arguments that TypeScript may choose.
    fn is_hopeless(&self, argument: ExprId, ty: &Ty, parameter: &Ty, generic: &Signature, solution: &Solution) -> bool {
        let misfits = |wanted: &Ty| {
            self.typer.assignable(ty, &self.typer.instantiate(wanted, &solution.for_arguments)) == Verdict::No
        };
        // Where a mutable array is the constraint, `as const` leaves an array mutable.
        if matches!(self.body[argument], Expr::Typed { typing: hir::Typing::AsConst, .. }) && ty.is_list() {
            return parameter.variables().is_empty();
        }
        let own = generic.generics.iter().find(|it| *parameter == Ty::Variable(it.variable));
        misfits(parameter) || own.is_some_and(|it| misfits(&it.constraint))
    }

    fn attempt_with(
        &mut self,
        site: &Site,
        generic: &Signature,
        solution: &Solution,
        given: &[Given],
        is_last: bool,
    ) -> Trial {
        let signature = self.typer.instantiate_signature(generic, &solution.best);
        let (parameters, written) = (signature.parameter_list(), generic.parameter_list());
        self.note_type_arguments(site, solution.best.clone());
        let mut omitted = written.elements.iter().skip(given.len());
        let may_need_more =
            Self::counted(given) < given.len() || omitted.any(|it| *it == (Arity::Required, Ty::Unsure));
        let mut trial = Trial {
            verdict: if may_need_more { Verdict::Maybe } else { Verdict::Yes },
            signature,
            misfit: None,
            is_misinferred: false,
        };
        for (at, argument) in given.iter().enumerate() {
            let is_placed = at < Self::counted(given)
                && (at < parameters.leading() || parameters.elements.len() == parameters.leading() + 1);
            let wanted = parameters.at(at).filter(|_| is_placed).unwrap_or_default();
            let (_, ty) = self.argument(argument, &wanted);
            if argument.spread.is_none() {
                self.note_entry(argument.expr, &wanted);
                if is_last && (self.adopts(argument.expr, &wanted) || self.guards(site, generic, at, &ty)) {
                    continue;
                }
            }
            let is_settled = is_last && !self.reports && (!self.is_cautious || generic.generics.is_empty());
            if is_settled || trial.misfit.is_some() {
                continue;
            }
            let parameter = written.at(at).unwrap_or_default();
            let is_inferred =
                written.at(at).is_none_or(|it| it.variables().iter().any(|it| matches!(it, Variable::Bound(..))));
            let verdict = match self.typer.assignable(&ty, &wanted) {
                Verdict::No if argument.spread.is_some() => Verdict::Maybe,
                Verdict::No if is_inferred && !self.is_hopeless(argument.expr, &ty, &parameter, generic, solution) => {
                    trial.is_misinferred = true;
                    Verdict::Maybe
                }
                // TypeScript prefers an overload that the argument fits without the help of `any`.
                Verdict::Yes if ty.has_any() && ty != wanted && !matches!(wanted, Ty::Any | Ty::Unknown) => {
                    Verdict::Maybe
                }
                _ if !is_inferred && self.excess_property(argument.expr, &wanted).is_some() => Verdict::No,
                verdict => verdict,
            };
            trial.verdict = trial.verdict.min(verdict);
            trial.misfit = (verdict == Verdict::No).then_some((argument.expr, wanted));
        }
        trial
    }
}
