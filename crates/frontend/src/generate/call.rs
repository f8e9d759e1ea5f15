//! Calls and `new`.

use tsir::internal::abi::text::Caller;
use tsir::internal::{Value, semantics};

use super::Generator;
use super::class::Hidden;
use super::frame::HomeObject;
use super::reference::Target;
use super::variables::Slot;
use crate::diagnostic::Problem;
use crate::hir::*;

/// Whether a function is called or constructed.
#[derive(Clone, Copy)]
pub(super) enum Invocation {
    Call,
    Construct,
}

impl Generator<'_> {
    /// An expression as an error message shows it.
    pub(super) fn spelling(&self, expr: ExprId) -> String {
        const MOST_LINKS: u32 = 8;
        spell(self.body, expr, MOST_LINKS)
    }

    /// The function to call, and its `this`.
    pub(super) fn callee(&mut self, callee: ExprId) -> [Value; 2] {
        if let Expr::Chain(inner) = self.body[self.body.without_types(callee)] {
            let skipped = self.build.undefined();
            return self.chain([skipped; 2], |this| this.callee(inner));
        }
        self.spanning(callee, |this| match this.target(callee) {
            Some(target) => {
                let function = this.read_predicted(&target, callee);
                let receiver = target.receiver().unwrap_or_else(|| this.build.undefined());
                let may_be_hidden = matches!(target, Target::With { .. }) && !this.body.open_scopes.is_empty();
                [function, if may_be_hidden { this.call_text_compiler("receiver", &[receiver]) } else { receiver }]
            }
            None => [this.expr(callee), this.build.undefined()],
        })
    }

    /// Evaluates the arguments, and invokes a function with them. `receiver` is its `this` or its `new.target`.
    pub(super) fn apply(
        &mut self,
        expr: ExprId,
        how: Invocation,
        [callee, receiver]: [Value; 2],
        call: &Call,
    ) -> Value {
        let spelling = &*self.spelling(call.callee);
        if call.arguments.iter().any(|argument| argument.spread) {
            let arguments = self.array(call.arguments.iter().copied().map(Some));
            self.at_call(expr, call.callee);
            return match how {
                Invocation::Call => self.build.call_spread(spelling, callee, receiver, arguments),
                Invocation::Construct => self.build.construct_spread(spelling, callee, receiver, arguments),
            };
        }
        let arguments = self.arguments(call);
        self.at_call(expr, call.callee);
        match how {
            Invocation::Call => self.build.call(spelling, callee, receiver, &arguments),
            Invocation::Construct => self.build.construct(spelling, callee, receiver, &arguments),
        }
    }

    /// Evaluates the arguments of a call that spreads none.
    pub(super) fn arguments(&mut self, call: &Call) -> Vec<Value> {
        call.arguments.iter().map(|argument| self.expr(argument.value)).collect()
    }

    pub(super) fn call(&mut self, expr: ExprId, call: &Call, optional: bool) -> Value {
        if let Some(scope) =
            self.body.eval_scope(call.callee).filter(|it| !optional && self.body.scopes_seen_by_eval.contains(it))
        {
            return self.direct_eval(expr, call, scope);
        } else if matches!(self.body[call.callee], Expr::Super(_)) && self.inherits(Caller::SUPER_CALL) {
            let arguments = self.array(call.arguments.iter().copied().map(Some));
            return self.use_key(Caller::SUPER_CALL, &[arguments]);
        } else if let Expr::Super(_) = self.body[call.callee] {
            return self.super_call(self.body.anchor(expr), |this, first| {
                this.apply(expr, Invocation::Construct, first, call)
            });
        }
        let callee = self.callee(call.callee);
        self.skip_chain_if_nullish(callee[0], optional);
        self.apply(expr, Invocation::Call, callee, call)
    }

    pub(super) fn construct(&mut self, expr: ExprId, call: &Call) -> Value {
        let class = self.expr(call.callee);
        self.apply(expr, Invocation::Construct, [class; 2], call)
    }

    /// `super(...)`, and then the initialisation of the instance. `construct` is given the parent class and `new.target`.
    pub(super) fn super_call(&mut self, at: Anchor, construct: impl FnOnce(&mut Self, [Value; 2]) -> Value) -> Value {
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
            self.frame.op.callee(&self.build)
        } else {
            self.load_hidden(class, Hidden::Constructor)
        };
        let first = [self.build.get_prototype(own), self.load_slot(Slot::NewTarget(function))];
        let this = construct(self, first);
        let before = self.load_slot(Slot::This(function));
        let is_first = self.build.is_empty(before);
        self.unless(is_first, |this| this.throw_error("ReferenceError", "Super constructor may only be called once"));
        let this = self.predict(this, self.predictions.this(function), true);
        self.store_slot(Slot::This(function), this);
        self.initialize_instance(function, class, this);
        self.assign_parameter_properties(function, this);
        this
    }

    pub(super) fn tagged_template(&mut self, expr: ExprId, template: &TaggedTemplate) -> Value {
        let [tag, this] = self.callee(template.tag);
        let mut arguments = vec![self.template_object(expr, template)];
        arguments.extend(template.values.iter().map(|&value| self.expr(value)));
        self.at_call(expr, template.tag);
        self.build.call(&*self.spelling(template.tag), tag, this, &arguments)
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
