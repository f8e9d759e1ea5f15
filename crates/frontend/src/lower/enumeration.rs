//! Enums, and the values of their constant members.

use swc_ecma_ast as ast;
use tsir::internal::Text;
use tsir::internal::semantics::{self, Arithmetic};

use super::binding::Visibility;
use super::{Lowerer, name_of};
use crate::hir::*;

impl Lowerer {
    pub(super) fn enumeration(&mut self, declaration: &ast::TsEnumDecl, visibility: Visibility) -> StmtId {
        let name = self.builder.ident(&declaration.id.sym, &declaration.id);
        let id = EnumId::new(self.builder.body.enums.len());
        let members = self.declarer().merged_members(&name.name, visibility);
        // An ambient `const enum` has no object, but its members are still constants.
        let binding =
            self.declarer().declare(&name.name, &declaration.id, Declaration::Enum(id), Some(Storage::Var), visibility);
        let members =
            members.unwrap_or_else(|| self.builder.new_scope(ScopeKind::Members { owner: Some(binding) }, declaration));
        let scope = self.builder.new_scope(ScopeKind::Namespace { members }, declaration);
        self.builder.add(
            Enum {
                name,
                binding,
                scope,
                is_const: declaration.is_const,
                ambient: self.context.ambient,
                members: Vec::new(),
            },
            declaration,
        );
        let mut next = Some(0.0);
        // Whether a member with no initialiser may follow. It may after any constant number, even one from another
        // file, whose value is known only at run time.
        let mut may_count = true;
        for (index, member) in declaration.members.iter().enumerate() {
            let name = match &member.id {
                ast::TsEnumMemberId::Ident(ident) => ident.sym.clone(),
                ast::TsEnumMemberId::Str(string) => name_of(string),
            };
            let initializer = member.init.as_ref().map(|value| self.within(scope, |this| this.expr(value)));
            let counted = || next.map(|next| Literal::Number(Number::new(next)));
            let value = initializer.map_or_else(counted, |value| constant(&self.builder.body, value));
            if let Some(initializer) = initializer {
                may_count =
                    !matches!(value, Some(Literal::String(_))) && may_be_constant(&self.builder.body, initializer);
            } else if !may_count {
                self.problems.error(1061, member, format!("the enum member `{name}` needs an initialiser"));
            }
            next = value.as_ref().and_then(number).map(|number| number + 1.0);
            let declared = Declaration::EnumMember { of: id, index };
            self.within(scope, |this| {
                this.declarer().declare(&name, member, declared, Some(Storage::Member), Visibility::Exported)
            });
            let name = self.builder.ident(&name, &member.id);
            self.builder.body[id].members.push(EnumMember { name, initializer, value });
        }
        self.builder.add(Stmt::Enum(id), declaration)
    }
}

fn number(literal: &Literal) -> Option<f64> {
    if let Literal::Number(number) = literal { Some(number.value()) } else { None }
}

fn text(literal: Literal) -> Option<Text> {
    match literal {
        Literal::String(text) => Some(text),
        other => Some(semantics::number_text(number(&other)?).as_str().into()),
    }
}

/// Whether an expression has the form of a constant one, whatever its names stand for.
fn may_be_constant(body: &Body, expr: ExprId) -> bool {
    match body[expr] {
        Expr::Literal(_) | Expr::Name(_) => true,
        Expr::Member { .. } | Expr::Index { .. } | Expr::Unary { .. } | Expr::Binary { .. } | Expr::Template { .. } => {
            body.operands(expr).into_iter().all(|operand| may_be_constant(body, operand))
        }
        _ => false,
    }
}

/// The value of a [constant enum expression](https://www.typescriptlang.org/docs/handbook/enums.html).
fn constant(body: &Body, expr: ExprId) -> Option<Literal> {
    let of_number = |number| Some(Literal::Number(Number::new(number)));
    match &body[expr] {
        Expr::Literal(literal @ (Literal::Number(_) | Literal::String(_))) => Some(literal.clone()),
        Expr::Template { strings, values } => {
            let mut units = strings[0].units().to_vec();
            for (&value, after) in values.iter().zip(&strings[1..]) {
                units.extend(text(constant(body, value)?)?.units().iter().chain(after.units()));
            }
            Some(Literal::String(units.into_iter().collect()))
        }
        Expr::Unary { op, operand } => match (op, number(&constant(body, *operand)?)?) {
            (UnaryOp::Plus, operand) => of_number(operand),
            (UnaryOp::Minus, operand) => of_number(-operand),
            (UnaryOp::BitNot, operand) => of_number((!semantics::to_int32(operand)).into()),
            _ => None,
        },
        Expr::Binary { op, left, right } => {
            let operator = op.arithmetic()?;
            let left = constant(body, *left)?;
            let right = constant(body, *right)?;
            match number(&left).zip(number(&right)) {
                Some((left, right)) => of_number(operator.apply(left, right)),
                None if operator == Arithmetic::Add => {
                    Some(Literal::String(text(left)?.units().iter().chain(text(right)?.units()).copied().collect()))
                }
                None => None,
            }
        }
        Expr::Name(name) => constant_binding(body, body.lookup(name.scope, &name.name, Meanings::VALUE)?, expr),
        Expr::Member { object, name, .. } => {
            let Expr::Name(owner) = &body[*object] else { return None };
            body.enum_constant(body.lookup(owner.scope, &owner.name, Meanings::VALUE)?, &name.name)
        }
        _ => None,
    }
}

fn constant_binding(body: &Body, binding: BindingId, used_at: ExprId) -> Option<Literal> {
    match *body[binding].declarations.first()? {
        Declaration::EnumMember { of, index } => body[of].members.get(index)?.value.clone(),
        Declaration::Variable { kind: VariableKind::Const, statement, index, pattern } => {
            let Stmt::Variables { declarators, .. } = &body[statement] else { return None };
            let declarator = declarators.get(index).filter(|declarator| declarator.pattern == pattern)?;
            // Only what comes earlier counts, which rules out cycles.
            constant(body, declarator.initializer.filter(|value| value.index() < used_at.index())?)
        }
        _ => None,
    }
}
