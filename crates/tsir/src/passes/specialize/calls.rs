//! Calls of known functions: direct, or inlined.

use super::copier::Copier;
use super::model::Model;
use super::values::Fact;
use crate::code::{FunctionKind, Inst, Prediction, Symbol, ValueId};
use crate::dialect::Opcode::*;
use crate::dialect::Type;
use crate::passes::Level;

/// The largest function that is inlined anywhere, into a function that is called from nested loops, and into a loop, in
/// ops.
const SMALL: usize = 20;
const SMALL_IN_HOT: usize = 50;
const SMALL_IN_LOOP: usize = 80;
/// With more candidates than this, a call goes through the function object.
pub(super) const MOST_CANDIDATES: usize = 6;
/// A function of this size takes no more code than a call.
const TINY: usize = 5;
/// How many ops may be inlined into one function, at most.
const BUDGET: usize = 600;
const DEEPEST: usize = 6;

impl<'a> Copier<'a> {
    /// What is probably called, unless that is known better.
    pub fn expect_function(&mut self, inst: &Inst) -> ValueId {
        let (value, symbols): (_, Vec<_>) = (self.value(inst.operands[0]), inst.symbols().cloned().collect());
        let most = if self.survey.growth < 2.0 { 1 } else { MOST_CANDIDATES };
        if self.facts.get(&value).is_some_and(|fact| !matches!(fact, Fact::Present | Fact::Step(_)))
            || symbols.len() > most
        {
            return value;
        }
        let expected = self.op(Predict, &[value]);
        self.with_fact(expected, Fact::OneOf { is_closed: inst.integer(0) == 1 && symbols.len() == 1, symbols })
    }

    pub fn call(&mut self, inst: &Inst) -> Option<ValueId> {
        let (fact, mut operands) = (self.fact(inst.operands[0])?, self.values(&inst.operands));
        let undefined = self.constant(Undefined);
        operands.insert(if inst.opcode == Call { 2 } else { 1 }, undefined);
        // Constructing anything but a class takes the runtime's help.
        let suits =
            |model: &&Model| (model.function.signature.kind == FunctionKind::Class) == (inst.opcode == Construct);
        let survey = self.survey;
        let model_of = |symbol: &Symbol| survey.models.get(symbol).filter(suits);
        let result = match fact {
            Fact::Builtin(path) if inst.opcode == Call => self.call_builtin(&path, inst)?,
            Fact::Function(symbol) => self.call_known(model_of(&symbol)?, &operands),
            Fact::OneOf { symbols, is_closed } => {
                let mut models: Vec<_> = symbols.iter().filter_map(model_of).collect();
                let last = (is_closed && models.len() == symbols.len()).then(|| models.pop()).flatten();
                match last {
                    Some(only) if models.is_empty() => {
                        operands[0] = self.check_function(operands[0], &only.function.symbol);
                        self.call_known(only, &operands)
                    }
                    None if models.is_empty() => return None,
                    _ => self.call_one_of(inst, models, last, &operands)?,
                }
            }
            _ => return None,
        };
        Some(if inst.opcode == Construct { self.with_fact(result, Fact::Object) } else { result })
    }

    /// A class with no constructor passes its arguments on, which the program has then not seen.
    pub fn construct_spread(&mut self, inst: &Inst) -> Option<ValueId> {
        let (Fact::Function(class), Fact::Rest(arguments)) =
            (self.fact(inst.operands[0])?, self.fact(inst.operands[2])?)
        else {
            return None;
        };
        let model =
            self.survey.models.get(&class).filter(|model| model.function.signature.kind == FunctionKind::Class)?;
        let first = [self.value(inst.operands[0]), self.constant(Undefined), self.value(inst.operands[1])];
        let instance = self.call_known(model, &[&first[..], &arguments].concat());
        Some(self.with_fact(instance, Fact::Object))
    }

    pub fn call_getter(&mut self, symbol: &Symbol, function: ValueId, receiver: ValueId) -> ValueId {
        let undefined = self.constant(Undefined);
        match self.survey.models.get(symbol) {
            Some(model) => self.call_known(model, &[function, receiver, undefined]),
            None => self.emit(Call, ["getter".into()], &[function, receiver]),
        }
    }

    /// Tries each function in turn, and then checks that it is the last or, with none, calls whatever it is.
    fn call_one_of(
        &mut self,
        inst: &Inst,
        models: Vec<&'a Model>,
        last: Option<&'a Model>,
        operands: &[ValueId],
    ) -> Option<ValueId> {
        let after = self.builder.function.add_block();
        for model in models {
            let [taken, next] = [(); 2].map(|()| self.builder.function.add_block());
            let matches = self.emit(IsFunction, [model.function.symbol.clone().into()], &operands[..1]);
            self.builder.terminate(If, &[matches], [taken.into(), next.into()]);
            self.builder.switch_to(taken);
            let result = self.call_known(model, operands);
            self.builder.jump(after, &[result]);
            self.builder.switch_to(next);
        }
        self.forget_exit();
        let result = match last {
            Some(model) => {
                self.check_function(operands[0], &model.function.symbol);
                self.call_known(model, operands)
            }
            None => self.unchanged(inst)?,
        };
        self.builder.jump(after, &[result]);
        self.builder.switch_to(after);
        self.forget_exit();
        Some(self.builder.function.add_parameter(after, Type::Value, Prediction::Any))
    }

    /// `operands` are the callee, `this`, `new.target` and the arguments.
    fn call_known(&mut self, model: &'a Model, operands: &[ValueId]) -> ValueId {
        let (function, undefined) = (&model.function, self.constant(Undefined));
        let fixed = function.parameters().len() - usize::from(function.signature.variadic);
        let mut parameters: Vec<_> = operands.iter().copied().chain(std::iter::repeat(undefined)).take(fixed).collect();
        if function.signature.variadic {
            let rest = operands.get(fixed..).unwrap_or_default();
            let array = self.op(Array, rest);
            parameters.push(self.with_fact(array, Fact::Rest(rest.to_vec())));
        }
        if self.should_inline(model, &parameters) {
            self.inline(model, &parameters)
        } else {
            self.emit(CallDirect, [function.symbol.clone().into()], &parameters)
        }
    }

    fn should_inline(&self, model: &Model, parameters: &[ValueId]) -> bool {
        let is_running = self.callers.iter().chain([&self.frame]).any(|frame| std::ptr::eq(frame.model, model));
        // An inlined loop that leaves has no way back, so only those that are likely to be short are inlined.
        let deepest_loop = model.loops.all.iter().map(|it| it.depth).max().unwrap_or(0);
        let is_given_function = parameters[1..].iter().any(|it| matches!(self.facts.get(it), Some(Fact::Function(_))));
        let outermost = self.callers.first().unwrap_or(&self.frame).model;
        let limit = match (self.loop_depth(), deepest_loop) {
            (1.., 0..=1) => SMALL_IN_LOOP,
            (0, 0..=1) if is_given_function => SMALL_IN_LOOP,
            (0, 0) if outermost.heat.outside >= 2 => SMALL_IN_HOT,
            (0, 0) => SMALL,
            _ => 0,
        };
        let budget = BUDGET.min((self.survey.growth * outermost.size as f64) as usize);
        // A constructor that knows the class of its instance makes that inline.
        let knows_class =
            model.function.signature.kind == FunctionKind::Class && self.facts.contains_key(&parameters[2]);
        let is_free = model.size <= if knows_class { SMALL } else { TINY };
        let is_affordable = model.size <= limit && self.inlined + model.size <= budget && self.callers.len() < DEEPEST;
        self.survey.level >= Level::O2
            && !is_running
            && (is_affordable || (is_free && self.callers.len() < 2 * DEEPEST))
    }

    fn inline(&mut self, model: &'a Model, parameters: &[ValueId]) -> ValueId {
        self.inlined += model.size;
        let after = self.builder.function.add_block();
        let mut returns = model.function.insts().filter(|inst| inst.opcode == Return);
        let ty = if returns.all(|inst| model.numbers.is_number(inst.operands[0])) { Type::Float } else { Type::Value };
        let merged = (!model.returns_once).then(|| self.builder.function.add_parameter(after, ty, Prediction::Any));
        let only = self.copy_inlined(model, parameters, after);
        self.builder.switch_to(after);
        match merged {
            Some(float) if ty == Type::Float => self.boxed(float),
            _ => merged.or(only).unwrap_or_else(|| self.constant(Undefined)),
        }
    }
}
