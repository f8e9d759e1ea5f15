//! Choosing among overloads, and inferring type arguments.

use super::body::Inferrer;
use super::declared::declared;
use super::library::builtin_name;
use super::members;
use super::ty::{Signature, Ty, Variable};
use crate::db::Db;
use crate::hir::*;

impl Inferrer<'_> {
    /// Whether an argument's type depends on that of its parameter, so that it is inferred after the others.
    fn needs_context(&self, argument: ExprId) -> bool {
        matches!(self.body[argument], Expr::Function(_) | Expr::Array(_) | Expr::Object(_))
    }

    fn fits(&mut self, signature: &Signature, arguments: &[Argument]) -> bool {
        let required = signature.parameters.iter().filter(|parameter| !parameter.optional && !parameter.rest).count();
        let fits = |(index, argument): (usize, &Argument)| match signature.parameter(self.db, index) {
            Some(parameter) if !argument.spread && !self.needs_context(argument.value) => {
                may_be(&self.expr(argument.value, None), &parameter)
            }
            parameter => parameter.is_some(),
        };
        arguments.len() >= required && arguments.iter().enumerate().all(fits)
    }

    pub fn call(&mut self, call: &Call, constructs: bool, expected: Option<&Ty>) -> Ty {
        let callee = self.expr(call.callee, None);
        let overloads = members::signatures(self.db, &callee, constructs);
        let chosen = overloads.iter().find(|signature| {
            signature.variables.len() >= call.type_arguments.len()
                && (overloads.len() == 1 || self.fits(signature, &call.arguments))
        });
        let unknown =
            Signature { returns: if callee == Ty::Never { Ty::Never } else { Ty::Any }, ..Signature::default() };
        let signature = chosen.or(overloads.first()).unwrap_or(&unknown);
        let given = signature
            .variables
            .iter()
            .zip(&call.type_arguments)
            .map(|(&variable, &ty)| (variable, declared(self.db, self.id, ty)));
        let mut solver = Solver { db: self.db, variables: &signature.variables, found: given.collect() };
        let mut order: Vec<_> = call.arguments.iter().enumerate().collect();
        order.sort_by_key(|(_, argument)| matches!(self.body[argument.value], Expr::Function(_)));
        for (index, argument) in order {
            let parameter = signature.parameter(self.db, index).filter(|_| !argument.spread);
            let ty = self.expr(argument.value, parameter.as_ref().map(|parameter| solver.apply(parameter)).as_ref());
            parameter.iter().for_each(|parameter| solver.unify(parameter, &ty, 0));
        }
        expected.iter().for_each(|expected| solver.unify(&signature.returns, expected, 0));
        solver.apply(&signature.returns)
    }
}

/// Whether nothing about primitives rules out passing one type as another.
fn may_be(argument: &Ty, parameter: &Ty) -> bool {
    let is_primitive =
        |ty: &Ty| matches!(ty, Ty::Nullish | Ty::Boolean | Ty::Number | Ty::String | Ty::BigInt | Ty::Symbol);
    let is_open = |ty: &Ty| matches!(ty, Ty::Any | Ty::Variable(_));
    let accepts = |wanted: &Ty, given: &Ty| {
        let is_text_as_object =
            *given == Ty::String && matches!(wanted, Ty::Interface(_, arguments) if !arguments.is_empty());
        wanted == given
            || is_open(wanted)
            || is_open(given)
            || is_text_as_object
            || !(is_primitive(wanted) || is_primitive(given))
    };
    argument
        .members()
        .iter()
        .all(|given| *given == Ty::Nullish || parameter.members().iter().any(|wanted| accepts(wanted, given)))
}

/// Finds type arguments by matching types against each other. The first answer for each stands.
struct Solver<'a> {
    db: &'a dyn Db,
    variables: &'a [Variable],
    found: Vec<(Variable, Ty)>,
}

impl Solver<'_> {
    fn apply(&self, ty: &Ty) -> Ty {
        let unknown = self.variables.iter().map(|&variable| (variable, Ty::Any));
        ty.substitute(&unknown.chain(self.found.iter().cloned()).collect::<Vec<_>>())
    }

    fn unify(&mut self, pattern: &Ty, actual: &Ty, depth: u32) {
        const DEEPEST: u32 = 6;
        let (db, depth) = (self.db, depth + 1);
        match (pattern, &actual.non_null()) {
            (_, Ty::Any | Ty::Never) => {}
            _ if depth > DEEPEST || self.variables.is_empty() => {}
            (Ty::Variable(variable), _)
                if self.variables.contains(variable) && self.found.iter().all(|(other, _)| other != variable) =>
            {
                self.found.push((*variable, actual.clone()));
            }
            (Ty::Union(options), actual) => {
                let (bare, shaped): (Vec<_>, Vec<_>) =
                    options.iter().partition(|option| matches!(option, Ty::Variable(_)));
                shaped.into_iter().chain(bare).for_each(|option| self.unify(option, actual, depth));
            }
            (Ty::Array(element), Ty::Array(_) | Ty::Tuple(_)) => {
                self.unify(element, &members::element(db, actual, None), depth)
            }
            (Ty::Dictionary(value), _) => self.unify(value, &members::element(db, actual, None), depth),
            (Ty::Tuple(patterns), _) => patterns
                .iter()
                .zip(0..)
                .for_each(|(it, at)| self.unify(it, &members::element(db, actual, Some(at)), depth)),
            (Ty::Instance(class, patterns), Ty::Instance(same, actuals)) if class == same => {
                self.unify_all(patterns, actuals, depth)
            }
            (Ty::Interface(interface, patterns), Ty::Interface(same, actuals)) if interface == same => {
                self.unify_all(patterns, actuals, depth)
            }
            (Ty::Interface(interface, patterns), _)
                if matches!(builtin_name(db, *interface), Some("Iterable" | "ArrayLike")) =>
            {
                self.unify_all(patterns, &[members::iterated(db, actual)], depth);
            }
            (Ty::Function(..) | Ty::Closure(_), _) => {
                let [patterns, actuals] = [pattern, actual].map(|ty| members::signatures(db, ty, false));
                patterns
                    .iter()
                    .zip(&actuals)
                    .for_each(|(pattern, actual)| self.unify(&pattern.returns, &actual.returns, depth));
            }
            _ => {}
        }
    }

    fn unify_all(&mut self, patterns: &[Ty], actuals: &[Ty], depth: u32) {
        patterns.iter().zip(actuals).for_each(|(pattern, actual)| self.unify(pattern, actual, depth));
    }
}
