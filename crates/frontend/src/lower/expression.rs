//! Expressions.

use swc_common::Spanned;
use swc_ecma_ast as ast;
use tsir::internal::semantics;

use super::early::starts_with_import;
use super::function::Naming;
use super::pattern::Binder;
use super::{Lowerer, text_of};
use crate::hir::*;

enum Operator {
    Binary(BinaryOp),
    Logical(LogicalOp),
}

fn operator(op: ast::BinaryOp) -> Operator {
    use ast::BinaryOp as Swc;
    Operator::Binary(match op {
        Swc::LogicalAnd => return Operator::Logical(LogicalOp::And),
        Swc::LogicalOr => return Operator::Logical(LogicalOp::Or),
        Swc::NullishCoalescing => return Operator::Logical(LogicalOp::Coalesce),
        Swc::Add => BinaryOp::Add,
        Swc::Sub => BinaryOp::Subtract,
        Swc::Mul => BinaryOp::Multiply,
        Swc::Div => BinaryOp::Divide,
        Swc::Mod => BinaryOp::Remainder,
        Swc::Exp => BinaryOp::Power,
        Swc::BitAnd => BinaryOp::BitAnd,
        Swc::BitOr => BinaryOp::BitOr,
        Swc::BitXor => BinaryOp::BitXor,
        Swc::LShift => BinaryOp::ShiftLeft,
        Swc::RShift => BinaryOp::ShiftRight,
        Swc::ZeroFillRShift => BinaryOp::ShiftRightUnsigned,
        Swc::Lt => BinaryOp::Less,
        Swc::LtEq => BinaryOp::LessEqual,
        Swc::Gt => BinaryOp::Greater,
        Swc::GtEq => BinaryOp::GreaterEqual,
        Swc::EqEq => BinaryOp::LooseEqual,
        Swc::NotEq => BinaryOp::LooseNotEqual,
        Swc::EqEqEq => BinaryOp::StrictEqual,
        Swc::NotEqEq => BinaryOp::StrictNotEqual,
        Swc::In => BinaryOp::In,
        Swc::InstanceOf => BinaryOp::InstanceOf,
    })
}

fn unary_operator(op: ast::UnaryOp) -> UnaryOp {
    match op {
        ast::UnaryOp::Minus => UnaryOp::Minus,
        ast::UnaryOp::Plus => UnaryOp::Plus,
        ast::UnaryOp::Bang => UnaryOp::Not,
        ast::UnaryOp::Tilde => UnaryOp::BitNot,
        ast::UnaryOp::TypeOf => UnaryOp::TypeOf,
        ast::UnaryOp::Void => UnaryOp::Void,
        ast::UnaryOp::Delete => UnaryOp::Delete,
    }
}

impl Lowerer {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> ExprId {
        self.lower_expr(expr, "")
    }

    pub(super) fn optional_expr(&mut self, expr: &Option<Box<ast::Expr>>) -> Option<ExprId> {
        expr.as_ref().map(|expr| self.expr(expr))
    }

    /// Lowers the value of a variable or property. If it is an anonymous function or class, it gets that name.
    pub(super) fn named_expr(&mut self, expr: &ast::Expr, name: &str) -> ExprId {
        if name.is_empty() {
            return self.expr(expr);
        }
        self.with_hint(self.paths.hint.under_name(name), |this| this.lower_expr(expr, name))
    }

    /// Lowers the value that a function returns.
    pub(super) fn returned_expr(&mut self, expr: &ast::Expr) -> ExprId {
        self.with_hint(self.paths.hint.under_name("return"), |this| this.expr(expr))
    }

    /// Lowers a value that is stored under what another expression names: a property, or a computed key.
    fn stored_expr(&mut self, expr: &ast::Expr, place: ExprId) -> ExprId {
        self.with_hint(self.paths.hint.under_expr(&self.draft.body, place), |this| this.expr(expr))
    }

    fn lower_expr(&mut self, expr: &ast::Expr, name: &str) -> ExprId {
        let lowered = match expr {
            ast::Expr::Paren(inner) => return self.lower_expr(&inner.expr, name),
            ast::Expr::Ident(ident) => {
                self.items.uses_record |=
                    self.items.is_transpiled && super::COMMON_JS_NAMES.iter().any(|it| ident.sym == it.0);
                return self.name(ident);
            }
            _ => self.nested(expr, Expr::Invalid, |this| this.compound_expr(expr, name)),
        };
        let lowered = self.add(lowered, expr);
        self.note_spelling(expr.as_lit().and_then(ast::Lit::as_num), self.draft.body.anchor(lowered));
        lowered
    }

    pub(super) fn name(&mut self, ident: &ast::Ident) -> ExprId {
        self.check_identifier(&ident.sym, ident);
        if ident.sym == "arguments" {
            self.declare_arguments(&ident.sym, ident);
        }
        let name = Expr::Name(self.reference(&ident.sym, ident));
        self.add(name, ident)
    }

    /// An expression that is assigned to.
    pub(super) fn target(&mut self, expr: &ast::Expr) -> ExprId {
        let target = self.expr(expr);
        if let ast::Expr::Ident(name) = expr.unwrap_parens() {
            self.check_binding_name(&name.sym, name);
        }
        let body = &self.draft.body;
        let is_dereference = expr.is_member() && matches!(body[target], Expr::Call { .. });
        if !is_dereference
            && !matches!(
                body[body.without_types(target)],
                Expr::Name(_) | Expr::Member { .. } | Expr::PrivateMember { .. } | Expr::Index { .. }
            )
        {
            self.error(2364, expr, "only a variable or a property can be assigned to");
        }
        target
    }

    fn refuse(&mut self, at: &impl Spanned, what: &str) -> Expr {
        self.unsupported(at, what);
        Expr::Invalid
    }

    fn compound_expr(&mut self, expr: &ast::Expr, name: &str) -> Expr {
        use ast::Expr as Swc;
        let mut typed = |value: &ast::Expr, typing: &dyn Fn(&mut Self) -> Typing| {
            self.erase_around(expr, value);
            Expr::Typed { value: self.lower_expr(value, name), typing: typing(self) }
        };
        match expr {
            Swc::TsAs(it) => typed(&it.expr, &|this| Typing::As(this.ty(&it.type_ann))),
            Swc::TsTypeAssertion(it) => typed(&it.expr, &|this| Typing::As(this.ty(&it.type_ann))),
            Swc::TsSatisfies(it) => typed(&it.expr, &|this| Typing::Satisfies(this.ty(&it.type_ann))),
            Swc::TsConstAssertion(it) => typed(&it.expr, &|_| Typing::AsConst),
            Swc::TsNonNull(it) => typed(&it.expr, &|_| Typing::NonNull),
            Swc::TsInstantiation(it) => {
                typed(&it.expr, &|this| Typing::Instantiate(this.type_arguments(Some(&it.type_args))))
            }
            Swc::Lit(literal) => self.literal(literal),
            Swc::This(_) => Expr::This(self.draft.scope),
            Swc::Array(it) => {
                Expr::Array(it.elems.iter().map(|item| item.as_ref().map(|item| self.argument(item))).collect())
            }
            Swc::Object(it) => {
                let properties: Vec<_> = it.props.iter().map(|property| self.property(property)).collect();
                self.check_object(&properties, it);
                Expr::Object(properties)
            }
            Swc::Fn(it) => Expr::Function(self.function_expression(it, name)),
            Swc::Arrow(it) => Expr::Function(self.arrow(it, name)),
            Swc::Class(it) => Expr::Class(self.class_expression(it, name)),
            Swc::Unary(it) => self.unary(it),
            Swc::Update(it) => Expr::Update {
                increment: it.op == ast::UpdateOp::PlusPlus,
                prefix: it.prefix,
                target: self.target(&it.arg),
            },
            Swc::Bin(it) => self.binary(it),
            Swc::Assign(it) => self.assignment(it),
            Swc::Member(it) if let Some(call) = self.repaired_dereference(it) => call,
            Swc::Member(it) if continues_chain(&it.obj) => Expr::Chain(self.link(expr)),
            Swc::Member(it) => self.member(it, false),
            Swc::SuperProp(it) => self.super_property(it),
            Swc::OptChain(_) => Expr::Chain(self.link(expr)),
            Swc::Call(it) => self.call(it),
            Swc::New(it) if starts_with_import(&it.callee) => {
                self.error(1109, it, "`import()` cannot be used with `new`");
                Expr::Invalid
            }
            Swc::New(it) => {
                let callee = self.expr(&it.callee);
                Expr::New(self.call_of(callee, it.type_args.as_deref(), it.args.as_deref().unwrap_or_default()))
            }
            Swc::Cond(it) => Expr::Conditional {
                test: self.expr(&it.test),
                then: self.expr(&it.cons),
                otherwise: self.expr(&it.alt),
            },
            Swc::Seq(it) => Expr::Sequence(self.exprs(&it.exprs)),
            Swc::Tpl(it) => Expr::Template {
                strings: it.quasis.iter().map(|part| part.cooked.as_ref().map(text_of).unwrap_or_default()).collect(),
                values: self.exprs(&it.exprs),
            },
            Swc::TaggedTpl(it) => Expr::TaggedTemplate(Box::new(TaggedTemplate {
                tag: self.expr(&it.tag),
                type_arguments: self.type_arguments(it.type_params.as_deref()),
                cooked: (it.tpl.quasis.iter())
                    .map(|part| {
                        part.cooked.as_ref().filter(|_| !super::early::has_invalid_escape(&part.raw)).map(text_of)
                    })
                    .collect(),
                raw: it
                    .tpl
                    .quasis
                    .iter()
                    .map(|part| part.raw.replace("\r\n", "\n").replace('\r', "\n").as_str().into())
                    .collect(),
                values: self.exprs(&it.tpl.exprs),
            })),
            Swc::Yield(it) => {
                self.check_suspension(it, true);
                Expr::Yield { value: self.optional_expr(&it.arg), delegate: it.delegate }
            }
            Swc::Await(it) => {
                self.check_suspension(it, false);
                self.items.has_top_level_await |= self.function_depth == 0;
                Expr::Await(self.expr(&it.arg))
            }
            Swc::MetaProp(it) if it.kind == ast::MetaPropKind::NewTarget => Expr::NewTarget,
            Swc::MetaProp(it) => {
                if self.items.format == Format::CommonJs {
                    self.error(1470, it, "`import.meta` can be used only in an ES module");
                }
                self.call_on_module(IMPORT_META, &[], it)
            }
            Swc::JSXElement(it) => self.jsx_element(it),
            Swc::JSXFragment(it) => self.jsx_call(None, Vec::new(), &it.children, it.span),
            Swc::JSXMember(_)
            | Swc::JSXNamespacedName(_)
            | Swc::JSXEmpty(_)
            | Swc::PrivateName(_)
            | Swc::Invalid(_)
            | Swc::Paren(_)
            | Swc::Ident(_) => {
                self.error(1109, expr, "an expression is expected here");
                Expr::Invalid
            }
        }
    }

    fn exprs(&mut self, exprs: &[Box<ast::Expr>]) -> Vec<ExprId> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn literal(&mut self, literal: &ast::Lit) -> Expr {
        Expr::Literal(match literal {
            ast::Lit::Null(_) => Literal::Null,
            ast::Lit::Bool(it) => Literal::Boolean(it.value),
            ast::Lit::Num(it) => Literal::Number(Number::new(it.value)),
            ast::Lit::Str(it) => Literal::String(text_of(&it.value)),
            ast::Lit::BigInt(it) => Literal::BigInt(it.value.to_string().into()),
            ast::Lit::JSXText(it) => Literal::String(text_of(&it.value)),
            ast::Lit::Regex(it) => {
                self.check_regex(it);
                return Expr::RegExp { pattern: it.exp.clone(), flags: it.flags.clone() };
            }
        })
    }

    fn unary(&mut self, it: &ast::UnaryExpr) -> Expr {
        let (op, operand) = (unary_operator(it.op), self.expr(&it.arg));
        if op == UnaryOp::Delete && self.is_undeletable(operand) {
            self.error(1102, &it.arg, "`delete` applies only to a public property");
        }
        Expr::Unary { op, operand }
    }

    fn binary(&mut self, it: &ast::BinExpr) -> Expr {
        if let (ast::Expr::PrivateName(name), ast::BinaryOp::In) = (&*it.left, it.op) {
            return Expr::PrivateIn { name: self.private_name(name), object: self.expr(&it.right) };
        }
        let (left, right) = (self.expr(&it.left), self.expr(&it.right));
        match operator(it.op) {
            Operator::Binary(op) => Expr::Binary { op, left, right },
            Operator::Logical(op) => Expr::Logical { op, left, right },
        }
    }

    fn assignment(&mut self, it: &ast::AssignExpr) -> Expr {
        let simple = match &it.left {
            ast::AssignTarget::Simple(simple) => simple,
            ast::AssignTarget::Pat(pattern) => {
                let pattern = self.pattern(&pattern.clone().into(), Binder::Assign);
                return Expr::Destructure { pattern, value: self.expr(&it.right) };
            }
        };
        let target = self.target(&Box::<ast::Expr>::from(simple.clone()));
        let mut value = || match simple.as_ident() {
            Some(variable) => self.named_expr(&it.right, &variable.sym),
            None => self.stored_expr(&it.right, target),
        };
        match it.op.to_update().map(operator) {
            None => Expr::Assign { target, value: value() },
            Some(Operator::Logical(op)) => Expr::LogicalAssign { op, target, value: value() },
            Some(Operator::Binary(op)) => Expr::CompoundAssign { op, target, value: self.expr(&it.right) },
        }
    }

    pub(super) fn private_name(&mut self, name: &ast::PrivateName) -> Reference {
        self.reference(&format!("#{}", name.name).into(), name)
    }

    fn member(&mut self, it: &ast::MemberExpr, optional: bool) -> Expr {
        let object = self.link(&it.obj);
        match &it.prop {
            ast::MemberProp::Ident(name) => Expr::Member { object, name: self.ident(&name.sym, name), optional },
            ast::MemberProp::PrivateName(name) => {
                Expr::PrivateMember { object, name: self.private_name(name), optional }
            }
            ast::MemberProp::Computed(index) => Expr::Index { object, index: self.expr(&index.expr), optional },
        }
    }

    fn super_property(&mut self, it: &ast::SuperPropExpr) -> Expr {
        let object = self.add(Expr::Super(self.draft.scope), &it.obj);
        match &it.prop {
            ast::SuperProp::Ident(name) => Expr::Member { object, name: self.ident(&name.sym, name), optional: false },
            ast::SuperProp::Computed(index) => Expr::Index { object, index: self.expr(&index.expr), optional: false },
        }
    }

    /// The object of a member or the callee of a call, which stays within the optional chain that it is part of.
    fn link(&mut self, expr: &ast::Expr) -> ExprId {
        if !continues_chain(expr) {
            return self.expr(expr);
        }
        let link = self.nested(expr, Expr::Invalid, |this| match expr {
            ast::Expr::OptChain(chain) => match &*chain.base {
                ast::OptChainBase::Member(member) => this.member(member, chain.optional),
                ast::OptChainBase::Call(call) => {
                    let callee = this.link(&call.callee);
                    Expr::Call {
                        call: this.call_of(callee, call.type_args.as_deref(), &call.args),
                        optional: chain.optional,
                    }
                }
            },
            ast::Expr::Member(member) => this.member(member, false),
            ast::Expr::TsNonNull(inner) => {
                this.erase_around(inner, &inner.expr);
                Expr::Typed { value: this.link(&inner.expr), typing: Typing::NonNull }
            }
            _ => Expr::Invalid,
        });
        self.add(link, expr)
    }

    fn call(&mut self, it: &ast::CallExpr) -> Expr {
        let callee = match &it.callee {
            ast::Callee::Expr(callee) => self.link(callee),
            ast::Callee::Super(callee) => self.add(Expr::Super(self.draft.scope), callee),

            ast::Callee::Import(callee) => {
                if !(1..=2).contains(&it.args.len()) || it.args.iter().any(|argument| argument.spread.is_some()) {
                    self.error(1450, it, "`import()` takes a specifier and perhaps options");
                    return Expr::Invalid;
                }
                match callee.phase {
                    ast::ImportPhase::Source => return self.call_on_module("Modules.importSource", &it.args, callee),
                    ast::ImportPhase::Defer => return self.refuse(callee, "`import.defer`"),
                    ast::ImportPhase::Evaluation => {}
                }
                return self.call_on_module(IMPORT, &it.args, callee);
            }
        };
        let call = Expr::Call { call: self.call_of(callee, it.type_args.as_deref(), &it.args), optional: false };
        if it.callee.as_expr().is_some_and(|callee| continues_chain(callee)) {
            Expr::Chain(self.add(call, it))
        } else {
            call
        }
    }

    pub(super) fn call_of(
        &mut self,
        callee: ExprId,
        types: Option<&ast::TsTypeParamInstantiation>,
        arguments: &[ast::ExprOrSpread],
    ) -> Call {
        let type_arguments = self.type_arguments(types);
        let arguments = self.with_hint(self.paths.hint.under_expr(&self.draft.body, callee), |this| {
            let lower = |argument| {
                let lowered = this.argument(argument);
                this.paths.hint.pass_argument(&this.draft.body[lowered.value]);
                lowered
            };
            arguments.iter().map(lower).collect()
        });
        Call { callee, type_arguments, arguments }
    }

    fn argument(&mut self, argument: &ast::ExprOrSpread) -> Argument {
        Argument { value: self.expr(&argument.expr), spread: argument.spread.is_some() }
    }

    pub(super) fn key(&mut self, key: &ast::PropName) -> Key {
        let name: Name = match key {
            ast::PropName::Ident(name) => name.sym.clone(),
            ast::PropName::Num(number) => semantics::number_text(number.value).into(),
            ast::PropName::BigInt(number) => number.value.to_string().into(),
            ast::PropName::Computed(computed) => return Key::Computed(self.expr(&computed.expr)),
            ast::PropName::Str(string) => match string.value.as_str() {
                Some(name) => name.into(),
                None => return Key::Computed(self.add(Expr::Literal(Literal::String(text_of(&string.value))), string)),
            },
        };
        Key::Named(self.ident(&name, key))
    }

    fn property(&mut self, property: &ast::PropOrSpread) -> Property {
        let (key, function, role) = match property {
            ast::PropOrSpread::Spread(spread) => return Property::Spread(self.expr(&spread.expr)),
            ast::PropOrSpread::Prop(property) => match &**property {
                ast::Prop::Method(it) => (&it.key, &it.function, Role::Method),
                ast::Prop::Getter(it) => (&it.key, &it.function, Role::Getter),
                ast::Prop::Setter(it) => (&it.key, &it.function, Role::Setter),
                ast::Prop::Shorthand(name) | ast::Prop::Assign(ast::AssignProp { key: name, .. }) => {
                    if property.is_assign() {
                        self.error(1312, property, "`=` can follow a property's name only in a pattern");
                    }
                    return Property::Value { key: Key::Named(self.ident(&name.sym, name)), value: self.name(name) };
                }
                ast::Prop::KeyValue(it) => {
                    let key = self.key(&it.key);
                    return match key.name() {
                        "__proto__" => Property::Prototype(self.expr(&it.value)),
                        _ if let Key::Computed(computed) = key => {
                            Property::Value { value: self.stored_expr(&it.value, computed), key }
                        }
                        name => Property::Value { value: self.named_expr(&it.value, name), key },
                    };
                }
            },
        };
        let key = self.key(key);
        let naming =
            Naming { path: self.method_path("", &key, function), name: key.name().into(), role, home: Home::Object };
        Property::Method { function: self.function(function, naming, None), key }
    }
}

/// Whether an optional link inside the expression may skip what follows it too.
fn continues_chain(mut expr: &ast::Expr) -> bool {
    // The parser marks every later link of a chain, except those that follow a `!`.
    loop {
        expr = match expr {
            ast::Expr::OptChain(_) => return true,
            ast::Expr::TsNonNull(inner) => &inner.expr,
            ast::Expr::Member(member) => &member.obj,
            _ => return false,
        };
    }
}
