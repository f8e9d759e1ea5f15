//! Which calls are inlined, and copying a callee in place of its call.
//!
//! Each function has a budget of its own, which depends on nothing but the function. So an edit does not change what is
//! inlined elsewhere.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tsir_runtime::internal::abi::feedback::Outcome;

use super::copier::{Copier, Frame};
use super::model::Model;
use super::values::Fact;
use crate::data::{FunctionKind, InlinedCall, Prediction, Symbol};
use crate::dialect::{Opcode, Type};
use crate::facts::{Heat, Inquiry};
use crate::feedback::FunctionFeedback;
use crate::ir::prelude::*;
use crate::passes::Level;
use crate::summary::Outline;

/// A function of this size takes no more code than a call.
const TINY: usize = 5;
/// The largest function that is inlined anywhere, in ops.
const SMALL: usize = 20;
/// The largest that is inlined into a function that is called from nested loops.
const SMALL_IN_HOT: usize = 50;
/// The largest that is inlined into a loop.
const SMALL_IN_LOOP: usize = 80;
pub(crate) const TOO_LARGE_TO_INLINE: usize = SMALL_IN_LOOP + 1;

/// How many ops may be inlined into one function, at most.
const BUDGET: usize = 600;
/// The same for a package's function in a program that is running, or one of the hundreds that a borrowed profile says are hot.
/// There the time that LLVM takes over the copies costs more than calls do.
const TIGHT_BUDGET: usize = 30;
/// How many may be inlined for every ten of its own. A package has far more code that only looks hot, and with no types
/// gains less from it.
const GROWTH: usize = 160;
const GROWTH_IN_PACKAGES: usize = 6;
const DEEPEST: usize = 6;

/// With more candidates than this, a call goes through the function object.
pub(super) const MOST_CANDIDATES: usize = 6;

pub(super) struct Inliner {
    is_enabled: bool,
    heat: Heat,
    budget: usize,
    /// How many ops have been inlined.
    spent: usize,
    /// How many functions a call is worth testing its callee against.
    pub most_guesses: usize,
    /// The frames that have calls being inlined, outermost first.
    callers: Vec<Frame>,
    /// The callees that have been unpacked.
    models: FxHashMap<Symbol, Rc<Model>>,
}

impl Inliner {
    pub fn new(outermost: &Model, facts: &Inquiry) -> Self {
        // The platform has types, and only what a program uses of it is hot.
        let is_package = outermost.is_package && !outermost.header.file.starts_with('<');
        let growth = if is_package { GROWTH_IN_PACKAGES } else { GROWTH };
        Self {
            is_enabled: facts.level() >= Level::O2,
            heat: facts.heat(&outermost.header.symbol).unwrap_or_default(),
            budget: match outermost.feedback {
                _ if outermost.is_package && facts.is_running() => TIGHT_BUDGET,
                Some(_) if facts.is_borrowed() => TIGHT_BUDGET,
                Some(_) => BUDGET,
                None => BUDGET.min(outermost.workload.size * growth / 10),
            },
            spent: 0,
            most_guesses: if is_package { 1 } else { MOST_CANDIDATES },
            callers: Vec::new(),
            models: FxHashMap::default(),
        }
    }

    /// Whether the current op is an inlined function's.
    pub fn is_inlining(&self) -> bool {
        !self.callers.is_empty()
    }

    pub fn erase_models(&mut self, ir: &mut Module) {
        self.models.drain().for_each(|(_, model)| model.function.erase(ir));
    }
}

impl Copier<'_> {
    /// `parameters` are those of the callee's entry block.
    pub fn should_inline(&self, function: &Symbol, callee: &Outline, parameters: &[Value]) -> bool {
        let inliner = &self.inliner;
        let [_, this, new_target, arguments @ ..] = parameters else { return false };
        let is_running =
            inliner.callers.iter().chain([&self.frame]).any(|frame| frame.model.header.symbol == *function);
        let is_function = |value: &Value| matches!(self.known.facts.get(value), Some(Fact::Function(_)));
        let is_given_function = [this, new_target].into_iter().chain(arguments).any(is_function);
        let feedback = self.facts.feedback(function).filter(|_| !self.is_cautious);
        let size = feedback.as_ref().map_or(callee.size, |feedback| feedback.size());
        // An inlined loop that deoptimises has no way back, so only those that are likely to be short are inlined.
        let limit = match (self.loop_depth(), callee.deepest_loop) {
            (_, 0..=1) if let Some((calls, feedback)) = self.calls_of(function).zip(feedback) => {
                self.seen_limit(calls, &feedback)
            }
            (1.., 0..=1) => SMALL_IN_LOOP,
            (0, 0..=1) if is_given_function => SMALL_IN_LOOP,
            (0, 0) if inliner.heat.outside >= 2 => SMALL_IN_HOT,
            (0, 0) => SMALL,
            _ => 0,
        };
        // A constructor that knows the class of its instance makes that inline.
        let knows_class = callee.signature.kind == FunctionKind::Class && self.known.facts.contains_key(new_target);
        let is_free = size <= if knows_class { SMALL } else { TINY };
        let is_affordable = size <= limit && inliner.spent + size <= inliner.budget;
        let depth = inliner.callers.len();
        inliner.is_enabled && !is_running && ((is_affordable && depth < DEEPEST) || (is_free && depth < 2 * DEEPEST))
    }

    /// How often the current op has been seen to reach a function, in the calls that this copy of it is for.
    fn calls_of(&self, function: &Symbol) -> Option<f64> {
        let seen = self.frame.seen.as_ref()?;
        let is_other = |outcome: &Outcome| matches!(outcome, Outcome::Function(other) if other != function.as_str());
        let own_calls = self.frame.model.feedback.as_ref()?.calls();
        Some(seen.count as f64 * (1.0 - seen.part(is_other)) * self.frame.runs / own_calls as f64)
    }

    /// The size up to which a function is worth inlining, to save so many calls of it.
    fn seen_limit(&self, calls: f64, callee: &FunctionFeedback) -> usize {
        /// A call costs nothing beside a function that runs more ops than this each time.
        const LONGEST_RUN: u64 = 150;
        let outermost = self.inliner.callers.first().unwrap_or(&self.frame);
        let by_frequency = match calls / outermost.runs.max(1.0) {
            _ if callee.weight / callee.calls() > LONGEST_RUN => 0,
            0.7.. => SMALL_IN_LOOP,
            0.2.. => SMALL_IN_HOT,
            0.03.. => SMALL,
            _ => 0,
        };
        by_frequency.min((calls / self.facts.inlining_price().max(1) as f64) as usize)
    }

    fn model_of(&mut self, function: &Symbol) -> Rc<Model> {
        let unpack = || {
            let packed = self.facts.model(function).expect("it has an outline");
            let function = packed.unpack(&mut self.build);
            Rc::new(Model::new(&self.build, function, self.facts))
        };
        self.inliner.models.entry(function.clone()).or_insert_with(unpack).clone()
    }

    /// Copies a function in place of the current op, and gives its result.
    pub fn inline(&mut self, function: &Symbol, parameters: &[Value]) -> Value {
        let model = self.model_of(function);
        self.inliner.spent += if self.is_cautious { model.workload.size } else { model.size() };
        let after = self.build.new_block();
        let ty = if model.returned.iter().all(|&it| model.numbers.is_number(it)) { Type::Float } else { Type::Value };
        let merged = (!model.returns_once()).then(|| after.add_parameter(self.ir(), ty, Prediction::Any));

        let caller = self.checkpoint(self.frame.model.liveness.across(self.ir(), self.frame.at));
        let origin = self.build.cursor.origin;
        let handler = self.build.cursor.handler.clone();
        let call = InlinedCall { callee: function.clone(), at: origin.position };
        let mut frame = Frame::new(self.ir(), model, parameters, caller);
        frame.handler = handler.clone();
        frame.returns = Some((after, None));
        frame.runs = self.calls_of(function).unwrap_or(frame.runs);
        frame.loop_depth = self.loop_depth();
        frame.inlined = self.copy.update_header(self.ir(), |header| header.provenance.inline(call));
        self.inliner.callers.push(std::mem::replace(&mut self.frame, frame));
        self.copy_blocks();
        let frame = std::mem::replace(&mut self.frame, self.inliner.callers.pop().expect("it was pushed"));

        self.build.switch_to(after);
        self.build.cursor.origin = origin;
        self.build.cursor.handler = handler;
        self.exit = None;
        match merged {
            Some(float) if ty == Type::Float => self.boxed(float),
            _ => {
                merged.or(frame.returns.and_then(|(_, only)| only)).unwrap_or_else(|| self.constant(Opcode::Undefined))
            }
        }
    }
}
