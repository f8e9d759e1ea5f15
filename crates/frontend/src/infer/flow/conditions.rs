//! Which refinement each kind of test makes, and of what.

use super::graph::*;
use super::reach::Effect;
use super::refine::Refinement;
use super::walk::Narrower;
use crate::hir::*;
use crate::infer::check::{BodyContext, type_named_by};
use crate::infer::types::*;
use crate::syntax;

/// How an expression's value depends on the subject.
#[derive(Default)]
struct Relation {
    is_subject: bool,
    /// The subject's property that it is.
    property: Option<Name>,
    /// Whether it is an optional chain that starts from the subject.
    is_chained: bool,
}

impl Narrower<'_, '_> {
    fn place_of(&self, expr: ExprId) -> Option<PlaceId> {
        self.checker.cx.flow.uses.get(&self.checker.cx.body.subject_of(expr)).map(|it| it.0)
    }

    /// The value of the `const` that an expression names and, if it is destructured from that, its key.
    fn alias(&self, expr: ExprId) -> Option<(ExprId, Option<Name>)> {
        let body = self.checker.cx.body;
        let flow = self.checker.cx.flow;
        let Place { owner: None, binding: Some(binding), .. } = *flow.place(self.place_of(expr)?) else { return None };
        let declarator = body
            .declarator_of(binding)
            .filter(|it| it.annotation.is_none() && body[binding].storage == Some(Storage::Const))?;
        let key = match &body[declarator.pattern] {
            Pattern::Binding { .. } => None,
            Pattern::Object { properties, .. } => {
                let is_own = |element: &PatternElement| matches!(body[element.pattern], Pattern::Binding { binding: it, .. } if it == binding);
                Some(properties.iter().find(|it| is_own(&it.1))?.0.name().into())
            }
            _ => return None,
        };
        Some((declarator.initializer?, key)).filter(|_| !flow.reassigned.contains_key(&self.subject.place))
    }

    /// Whether a name is a constant in another body whose initialiser mentions the subject. It may be an alias of a
    /// test, which is not followed across bodies.
    fn is_tested_outside(&self, name: &Reference) -> bool {
        let BodyContext { db, id, flow, .. } = self.checker.cx;
        let Some(root) = flow.lineage(self.subject.place).last().map(|it| flow.place(it)) else { return false };
        if root.binding.is_some() || root.name == name.name {
            return false;
        }
        let Some(constant) = syntax::resolve(db, id, name, Meanings::VALUE).filter(|it| it.body != id) else {
            return false;
        };
        let outer = syntax::body(db, constant.body);
        let mut pending = Vec::from_iter(outer.declarator_of(constant.binding).and_then(|it| it.initializer));
        while let Some(next) = pending.pop() {
            if matches!(&outer[next], Expr::Name(it) if it.name == root.name) {
                return true;
            }
            pending.extend(outer.operands(next));
        }
        false
    }

    fn relation(&self, expr: ExprId) -> Option<Relation> {
        let body = self.checker.cx.body;
        let flow = self.checker.cx.flow;
        let subject = Some(self.subject.place);
        let key_of = |expr| {
            self.place_of(expr).map(|it| flow.place(it)).filter(|it| it.owner == subject).map(|it| it.name.clone())
        };
        let property = key_of(expr).or_else(|| match self.alias(expr)? {
            (value, None) => key_of(value),
            (value, key) => key.filter(|_| self.place_of(value) == subject),
        });
        let object_of = |&link: &ExprId| match body[body.subject_of(link)] {
            Expr::Member { object, .. } | Expr::PrivateMember { object, .. } | Expr::Index { object, .. } => {
                Some(object)
            }
            Expr::Call { ref call, .. } => Some(call.callee),
            _ => None,
        };
        let is_chained = matches!(body[body.without_types(expr)], Expr::Chain(_))
            && std::iter::successors(Some(expr), object_of).skip(1).any(|link| self.place_of(link) == subject);
        let is_subject = self.place_of(expr) == subject;
        (is_subject || is_chained || property.is_some()).then_some(Relation { is_subject, property, is_chained })
    }

    /// Narrows the subject by what a test has shown about an expression's value. `refinement` may infer types, so it is
    /// called only if the expression involves the subject.
    fn by_value(&mut self, ty: Ty, expr: ExprId, holds: bool, refinement: impl FnOnce(&mut Self) -> Refinement) -> Ty {
        let Some(relation) = self.relation(expr) else { return ty };
        let refinement = refinement(self);
        let typer = &self.checker.cx.typer;
        let refine = |ty: &Ty| typer.refine(ty, &refinement, holds);
        if relation.is_subject {
            return refine(&ty);
        }
        let ty = match refine(&Ty::Undefined) {
            Ty::Never if relation.is_chained => typer.refine(&ty, &Refinement::Nullish, false),
            Ty::Unsure if relation.is_chained => Ty::Unsure,
            _ => ty,
        };

        let Some(name) = relation.property.filter(|_| typer.is_union(&self.subject.declared) || typer.is_union(&ty))
        else {
            return ty;
        };
        let is_single = typer.apparent(&ty).non_null().members().len() == 1;
        typer.sift(&ty, &|member| match typer.property(member, &name).map(|property| refine(&property.ty)) {
            _ if name.starts_with('[') && !is_single => Ty::Unsure,
            None if matches!(member, Ty::Object(it) if it.is_literal) && refine(&Ty::Undefined) == Ty::Never => {
                Ty::Never
            }
            Some(Ty::Never) => Ty::Never,
            Some(Ty::Unsure) if !is_single => Ty::Unsure,
            _ => member.clone(),
        })
    }

    pub fn by_test(&mut self, ty: Ty, test: Test, holds: bool) -> Ty {
        match test {
            Test::Truthy(value) => self.by_truth(ty, value, holds),
            Test::Nullish(value) => self.by_value(ty, value, holds, |_| Refinement::Nullish),
            Test::Case(switch, position) => {
                let Stmt::Switch { value, ref cases, .. } = self.checker.cx.body[switch] else { return ty };
                let is_chain_of_tests = self.checker.cx.body[value] == Expr::Literal(Literal::Boolean(true));
                let may_overlap =
                    is_chain_of_tests || matches!(self.checker.cx.body[value], Expr::Unary { op: UnaryOp::TypeOf, .. });
                let passed = &cases[..position.map_or(cases.len(), |at| if may_overlap { at } else { 0 })];
                if !self.checker.narrowing.may_spend((passed.len() + 1) * ty.members().len()) {
                    return Ty::Unsure;
                }
                // A member of a union whose tag is itself a union is ruled out only by all the cases together.
                if position.is_none() && !may_overlap {
                    return self.by_value(ty, value, false, |this| {
                        Refinement::Among(
                            cases.iter().filter_map(|it| it.test).map(|it| this.checker.plain(it)).collect(),
                        )
                    });
                }
                let failed = passed.iter().filter_map(|case| case.test).map(|test| (test, false));
                let tests = failed.chain(position.and_then(|at| cases[at].test).map(|test| (test, true)));
                tests.fold(ty, |ty, (test, holds)| self.by_equality(ty, [value, test], true, holds))
            }
        }
    }

    pub fn by_truth(&mut self, ty: Ty, test: ExprId, holds: bool) -> Ty {
        const DEEPEST_ALIAS: u32 = 5;
        if !self.checker.narrowing.may_spend(1) {
            return Ty::Unsure;
        }
        let body = self.checker.cx.body;
        let ty = self.by_value(ty, test, holds, |_| Refinement::Truthy);
        match body[test] {
            Expr::Name(_)
                if self.aliases < DEEPEST_ALIAS
                    && let Some((value, None)) = self.alias(test)
                    && self.place_of(test) != Some(self.subject.place) =>
            {
                self.aliases += 1;
                let ty = self.by_truth(ty, value, holds);
                self.aliases -= 1;
                ty
            }
            Expr::Name(ref name) if self.is_tested_outside(name) => Ty::Unsure,
            Expr::Unary { op: UnaryOp::Not, operand } => self.by_truth(ty, operand, !holds),
            Expr::Typed { value, typing: Typing::NonNull | Typing::Satisfies(_) } | Expr::Assign { value, .. } => {
                self.by_truth(ty, value, holds)
            }
            Expr::Chain(inner) | Expr::LogicalAssign { op: LogicalOp::And, value: inner, .. } if holds => {
                self.by_truth(ty, inner, holds)
            }
            Expr::Sequence(ref all) => all.last().into_iter().fold(ty, |ty, &last| self.by_truth(ty, last, holds)),
            Expr::Logical { op: LogicalOp::Coalesce, left, right }
                if holds && body[right] == Expr::Literal(Literal::Boolean(false)) =>
            {
                self.by_truth(ty, left, true)
            }
            Expr::Logical { op: op @ (LogicalOp::And | LogicalOp::Or), left, right } => {
                let goes_on = op == LogicalOp::And;
                let after_left = self.by_truth(ty.clone(), left, goes_on);
                let by_right = self.by_truth(after_left, right, holds);
                if holds == goes_on || by_right == ty { by_right } else { self.by_truth(ty, left, holds).or(by_right) }
            }
            Expr::Binary { op, left, right } => self.by_operator(ty, op, [left, right], holds),
            Expr::PrivateIn { ref name, object } => self.by_value(ty, object, holds, |this| {
                let class = ClassRef::around(this.checker.cx.db, this.checker.cx.id, name.scope).next();
                Refinement::Instance(
                    class.map_or(Ty::Unsure, |class| Nominal::Class(class).own_instance(this.checker.cx.db)),
                )
            }),
            Expr::Call { ref call, .. } => self.by_call(ty, test, call, holds),
            _ => ty,
        }
    }

    fn by_operator(&mut self, ty: Ty, op: BinaryOp, [left, right]: [ExprId; 2], holds: bool) -> Ty {
        match op {
            BinaryOp::StrictEqual | BinaryOp::LooseEqual => {
                self.by_equality(ty, [left, right], op == BinaryOp::StrictEqual, holds)
            }
            BinaryOp::StrictNotEqual | BinaryOp::LooseNotEqual => {
                self.by_equality(ty, [left, right], op == BinaryOp::StrictNotEqual, !holds)
            }
            // Under `exactOptionalPropertyTypes`, an optional property that is there is not `undefined`.
            BinaryOp::In if holds && self.is_property_of(right, left) => ty.defined(),
            BinaryOp::In => self.by_value(ty, right, holds, |this| Refinement::Has(this.checker.plain(left))),
            BinaryOp::InstanceOf => self.by_value(ty, left, holds, |this| {
                if let Some(ty) = type_named_by(&this.checker.cx, right) {
                    return Refinement::Is(ty);
                }
                let class = this.checker.plain(right);
                this.checker.cx.typer.instance_test(&class)
            }),
            _ => ty,
        }
    }

    /// Whether the subject is the property of one expression that another names.
    fn is_property_of(&mut self, owner: ExprId, key: ExprId) -> bool {
        let subject = self.checker.cx.flow.place(self.subject.place);
        subject.owner.is_some()
            && subject.owner == self.place_of(owner)
            && self.checker.plain(key).constant().is_some_and(|it| it.text() == subject.name)
    }

    fn by_equality(&mut self, ty: Ty, [left, right]: [ExprId; 2], is_strict: bool, holds: bool) -> Ty {
        let body = self.checker.cx.body;
        [(left, right), (right, left)].into_iter().fold(ty, |ty, (side, other)| {
            let comparison =
                |by_kind| move |this: &mut Self| Refinement::comparison(this.checker.plain(other), by_kind, is_strict);
            match (&body[side], &body[other]) {
                (&Expr::Unary { op: UnaryOp::TypeOf, operand }, _) => {
                    self.by_value(ty, operand, holds, comparison(true))
                }
                (Expr::Member { object, name, .. }, _) if name.name == "constructor" && holds => {
                    self.by_value(ty, *object, holds, |_| Refinement::Instance(Ty::Unsure))
                }
                (
                    Expr::Call { .. } | Expr::Binary { .. } | Expr::Logical { .. } | Expr::Unary { .. },
                    &Expr::Literal(Literal::Boolean(truth)),
                ) => self.by_truth(ty, side, holds == truth),
                _ => self.by_value(ty, side, holds, comparison(false)),
            }
        })
    }

    /// The expression that a call's predicate is about.
    fn subject_in(&self, call: &Call, predicate: &Predicate) -> Option<ExprId> {
        match predicate.subject {
            Some(position) => call.arguments.get(position).map(|argument| argument.value),
            None => self.checker.cx.body.receiver_of(call.callee),
        }
    }

    fn by_call(&mut self, ty: Ty, expr: ExprId, call: &Call, holds: bool) -> Ty {
        let mut operands =
            call.arguments.iter().map(|argument| argument.value).chain(self.checker.cx.body.receiver_of(call.callee));
        let Some(related) = operands.find(|&operand| self.relation(operand).is_some()) else { return ty };
        let result = self.checker.plain(expr);
        match self.checker.types.predicates.get(&expr).cloned() {
            Some(ref predicate @ Predicate { asserts: false, target: Some(ref target), .. })
                if let Some(subject) = self.subject_in(call, predicate) =>
            {
                self.by_value(ty, subject, holds, |_| Refinement::Is(target.clone()))
            }
            None if result == Ty::Unsure && self.checker.cx.is_cautious => {
                self.by_value(ty, related, holds, |_| Refinement::Is(Ty::Unsure))
            }
            _ => ty,
        }
    }

    pub fn by_assertion(&mut self, ty: Ty, expr: ExprId, effect: Effect) -> Ty {
        let Expr::Call { call, .. } = &self.checker.cx.body[expr] else { return ty };
        if effect == Effect::Asserts {
            self.checker.plain(expr);
        }
        match self.checker.types.predicates.get(&expr).cloned().filter(|predicate| predicate.asserts) {
            Some(predicate) => match (self.subject_in(call, &predicate), predicate.target) {
                (Some(subject), Some(target)) => self.by_value(ty, subject, true, |_| Refinement::Is(target)),
                (Some(test), None) => self.by_truth(ty, test, true),
                (None, _) => ty,
            },
            // Some overload asserts something, of any argument.
            None if effect == Effect::Asserts && call.arguments.iter().any(|it| self.relation(it.value).is_some()) => {
                Ty::Unsure
            }
            None if let Some(first) = call.arguments.first() => {
                let doubted = self.by_value(ty.clone(), first.value, true, |_| Refinement::Is(Ty::Unsure));
                let is_plain = ty.members().len() == 1 && ty.primitive().is_some();
                if is_plain || (doubted == ty && self.by_truth(doubted, first.value, true) == ty) {
                    ty
                } else {
                    Ty::Unsure
                }
            }
            None => ty,
        }
    }
}
