//! Calls and `new`.

use tsir::internal::{Opcode, ValueId, semantics};

use super::Generator;
use super::class::Hidden;
use super::frame::{HomeObject, Slot};
use crate::diagnostic::Problem;
use crate::hir::*;

impl Generator<'_> {
    /// An expression as an error message shows it.
    pub(super) fn spelling(&self, expr: ExprId) -> String {
        const MOST_LINKS: u32 = 8;
        spell(self.body, expr, MOST_LINKS)
    }

    /// The function to call, and its `this`.
    pub(super) fn callee(&mut self, callee: ExprId) -> [ValueId; 2] {
        if let Expr::Chain(inner) = self.body[self.body.without_types(callee)] {
            let skipped = self.undefined();
            return self.chain([skipped; 2], |this| this.callee(inner));
        }
        match self.target(callee) {
            Some(target) => {
                [self.read_predicted(&target, callee), target.receiver().unwrap_or_else(|| self.undefined())]
            }
            None => [self.expr(callee), self.undefined()],
        }
    }

    /// Evaluates the arguments, and applies the first of the ops to them or the second to an array of them.
    pub(super) fn apply(
        &mut self,
        expr: ExprId,
        [direct, spread]: [Opcode; 2],
        first: [ValueId; 2],
        call: &Call,
    ) -> ValueId {
        let (mut operands, spreads) = (first.to_vec(), call.arguments.iter().any(|argument| argument.spread));
        if spreads {
            operands.push(self.array(call.arguments.iter().copied().map(Some)));
        } else {
            operands.extend(call.arguments.iter().map(|argument| self.expr(argument.value)));
        }
        self.at_call(expr, call.callee);
        self.op_with(if spreads { spread } else { direct }, &*self.spelling(call.callee), &operands)
    }

    pub(super) fn call(&mut self, expr: ExprId, call: &Call, optional: bool) -> ValueId {
        if let Expr::Super(_) = self.body[call.callee] {
            return self.super_call(self.body.anchor(expr), |this, first| {
                this.apply(expr, [Opcode::Construct, Opcode::ConstructSpread], first, call)
            });
        }
        let callee = self.callee(call.callee);
        self.skip_chain_if_nullish(callee[0], optional);
        self.apply(expr, [Opcode::Call, Opcode::CallSpread], callee, call)
    }

    pub(super) fn construct(&mut self, expr: ExprId, call: &Call) -> ValueId {
        let class = self.expr(call.callee);
        self.apply(expr, [Opcode::Construct, Opcode::ConstructSpread], [class; 2], call)
    }

    /// `construct` is given the parent class and `new.target`.
    pub(super) fn super_call(
        &mut self,
        at: Anchor,
        construct: impl FnOnce(&mut Self, [ValueId; 2]) -> ValueId,
    ) -> ValueId {
        let receiver = self.frame.receiver;
        let is_derived =
            |&function: &FunctionId| self.body[function].construction.as_ref().is_some_and(|it| it.derived);
        let (Some(function), HomeObject::Prototype(class), false) =
            (receiver.function.filter(is_derived), receiver.home, receiver.in_initializer)
        else {
            return self.report(Problem::new(
                2337,
                at,
                "`super(...)` can be used only in the constructor of a derived class",
            ));
        };
        let own = if self.frame.function == Some(function) {
            self.frame.builder.function.callee()
        } else {
            self.load_hidden(class, Hidden::Constructor)
        };
        let first = [self.op(Opcode::GetPrototype, &[own]), self.frame.load(Slot::NewTarget(function))];
        let (this, before) = (construct(self, first), self.frame.load(Slot::This(function)));
        let is_first = self.op(Opcode::IsEmpty, &[before]);
        self.unless(is_first, |this| this.throw_error("ReferenceError", "Super constructor may only be called once"));
        let this = self.predict(this, self.predictions.this(function), true);
        self.frame.store(Slot::This(function), this);
        self.initialize_instance(function, class, this);
        self.assign_parameter_properties(function, this);
        this
    }

    pub(super) fn tagged_template(&mut self, expr: ExprId, template: &TaggedTemplate) -> ValueId {
        let mut operands = self.callee(template.tag).to_vec();
        operands.push(self.template_object(expr, template));
        operands.extend(template.values.iter().map(|&value| self.expr(value)));
        self.at_call(expr, template.tag);
        self.op_with(Opcode::Call, &*self.spelling(template.tag), &operands)
    }
}

fn spell(body: &Body, expr: ExprId, links: u32) -> String {
    let inner = |expr| spell(body, expr, links - 1);
    let dot = |optional: bool| if optional { "?." } else { "." };
    match &body[body.without_types(expr)] {
        Expr::Name(name) => name.name.to_string(),
        Expr::This(_) => "this".into(),
        Expr::Literal(Literal::Null) => "null".into(),
        Expr::Literal(Literal::Boolean(truth)) => truth.to_string(),
        Expr::Literal(Literal::Number(number)) => semantics::number_text(number.value()),
        Expr::Literal(Literal::String(text)) => format!("\"{text}\""),
        _ if links == 0 => "(intermediate value)".into(),
        Expr::Member { object, name: Ident { name, .. }, optional }
        | Expr::PrivateMember { object, name: Reference { name, .. }, optional } => {
            format!("{}{}{name}", inner(*object), dot(*optional))
        }
        Expr::Index { object, index, optional } => match &body[*index] {
            Expr::Literal(Literal::String(name)) => format!("{}{}{name}", inner(*object), dot(*optional)),
            _ => format!("{}{}[{}]", inner(*object), if *optional { "?." } else { "" }, inner(*index)),
        },
        Expr::Call { call, .. } => format!("{}(...)", inner(call.callee)),
        Expr::Chain(chain) => inner(*chain),
        _ => "(intermediate value)".into(),
    }
}
