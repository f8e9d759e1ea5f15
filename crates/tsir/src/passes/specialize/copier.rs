//! The walk over a model's ops that builds a fast copy.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::abi::feedback::{Outcome, Role, ValueKinds};

use super::clones::{Request, Requests};
use super::inlining::Inliner;
use super::model::Model;
use super::remarks::Remark;
use super::values::{Fact, Knowledge};
use crate::data::{FunctionKind, Header, Prediction};
use crate::dialect::View::{self, *};
use crate::dialect::{Effect, Opcode, Type};
use crate::facts::Inquiry;
use crate::feedback::Seen;
use crate::ir::naming;
use crate::ir::prelude::*;
use crate::passes::GENERIC;
use crate::passes::simplify::simplify;

/// One model as it is being copied: the function itself, or one that is inlined.
pub(super) struct Frame {
    pub model: Rc<Model>,
    /// What each of the model's values has become.
    pub values: FxHashMap<Value, Value>,
    pub blocks: FxHashMap<Block, Block>,
    /// For each block, what all the edges so far agree on giving each parameter.
    pub agreed: FxHashMap<Block, Vec<Option<Value>>>,
    /// The ranks of the blocks that have been reached and not yet copied.
    pub pending: BTreeSet<usize>,
    /// The op that is being copied.
    pub at: OpRef,
    /// What that has met.
    pub seen: Option<Arc<Seen>>,
    /// How often the model has been seen to run here, in all.
    pub runs: f64,
    /// The checkpoint of the call that is inlined.
    caller: Value,
    /// Where a throw goes that the model does not catch.
    pub handler: Option<Target>,
    /// Where an inlined function returns to; and what it returns, if it does so in one place.
    pub returns: Option<(Block, Option<Value>)>,
    /// How many loops are around the call that is inlined.
    pub loop_depth: u32,
    /// The number of that call, for positions.
    pub inlined: u32,
}

impl Frame {
    pub fn new(ir: &Module, model: Rc<Model>, parameters: &[Value], caller: Value) -> Self {
        let entry = model.function.entry(ir);
        Self {
            seen: None,
            runs: model.feedback.as_ref().map_or(0.0, |feedback| feedback.calls() as f64),
            model,
            values: entry.parameters(ir).into_iter().zip(parameters.iter().copied()).collect(),
            blocks: FxHashMap::default(),
            agreed: FxHashMap::default(),
            pending: BTreeSet::new(),
            at: entry.first(ir),
            caller,
            handler: None,
            returns: None,
            loop_depth: 0,
            inlined: 0,
        }
    }
}

pub(super) struct Copier<'a> {
    pub facts: &'a Inquiry<'a>,
    /// It adds to the fast copy. The models are in the same module.
    pub build: Builder<'a>,
    pub copy: FunctionOp,
    pub frame: Frame,
    pub inliner: Inliner,
    pub known: Knowledge,
    /// The clones that have been called so far.
    pub clones: &'a mut Requests,
    /// If it is a clone that returns a packed word: whether that is signed.
    pub returns_word: Option<bool>,
    /// Whether it must not count on branches, callees and layouts being those that have been seen.
    pub is_cautious: bool,
    /// A checkpoint since which nothing has had an effect, so that deoptimising may redo it all.
    pub exit: Option<Value>,
    /// The copy's blocks that have their `low.cold`.
    cold: FxHashSet<Block>,
    remarks: Vec<Remark>,
}

impl<'a> Copier<'a> {
    /// The fast copy of a model, which is in no module yet, and what stays generic in its loops.
    /// With a request, it is that clone.
    pub fn fast_copy(
        ir: &'a mut Module,
        generic: FunctionOp,
        clone: Option<&Request>,
        clones: &'a mut Requests,
        facts: &'a Inquiry<'a>,
    ) -> (FunctionOp, Vec<Remark>) {
        clone.into_iter().for_each(|request| request.predict(ir, generic));
        let model = Rc::new(Model::new(ir, generic, facts));
        let symbol = clone.map_or_else(|| model.header.symbol.clone(), Request::symbol);
        let copy = FunctionOp::new(ir, Header { symbol, ..Header::clone(&model.header) });
        let entry = copy.entry(ir);
        for parameter in generic.parameters(ir) {
            naming::name_after(ir, entry.add_parameter(ir, Type::Value, Prediction::Any), parameter);
        }
        let mut build = ir.at_end(entry);
        let outermost = build.value(Outermost {});
        let mut copier = Self {
            facts,
            copy,
            inliner: Inliner::new(&model, facts),
            frame: Frame::new(&build, model.clone(), &entry.parameters(&build), outermost),
            build,
            known: Knowledge::default(),
            clones,
            returns_word: clone.and_then(|request| request.returns_word),
            is_cautious: facts.is_cautious(&model.header.symbol),
            exit: None,
            cold: FxHashSet::default(),
            remarks: Vec::new(),
        };
        if model.header.signature.kind == FunctionKind::Class {
            copier.with_fact(copy.callee(&copier.build), Fact::Function(model.header.symbol.clone()));
        }
        copier.copy_function(clone);
        copier.inliner.erase_models(&mut copier.build);
        copy.finish(&mut copier.build);
        simplify(&mut copier.build, copy);
        (copy, copier.remarks)
    }

    /// The module, to look at.
    pub fn ir(&self) -> &Module {
        &self.build
    }

    /// How many loops are around the current op.
    pub fn loop_depth(&self) -> u32 {
        self.frame.loop_depth + self.frame.model.loops.depth(self.frame.at.block(self.ir()))
    }

    /// Whether the current op is a package's, and has not been seen. Such code was not written to satisfy a checker, and is
    /// likely to read past the end of an array or to leave holes in it.
    pub fn is_untyped(&self) -> bool {
        self.frame.model.is_package && self.frame.seen.is_none()
    }

    /// Copies an op that is no terminator.
    pub fn copy_op(&mut self, op: OpRef) {
        let opcode = op.opcode(self.ir());
        // Each use makes a constant again, so none need be handed back.
        if opcode.is_constant() {
            return;
        }
        let result = match op.view(self.ir()) {
            LoopEntry { .. } => return,
            ShowValue { .. } if self.inliner.is_inlining() => return,
            Predict { value } => Some(self.value(value)),
            ExpectFunction { is_sure, functions, value } => Some(self.expect_function(value, functions, is_sure == 1)),
            _ if self.frame.model.workload.is_cold(op.block(self.ir())) => {
                if opcode != Opcode::Catch && self.cold.insert(self.build.block()) {
                    self.build.emit(Cold {});
                }
                self.unchanged(op)
            }
            view => self.specialized(opcode, &view).or_else(|| {
                let remark = if self.loop_depth() > 0 { self.remark(op, &view) } else { None };
                self.remarks.extend(remark);
                self.unchanged(op)
            }),
        };
        if let Some((own, result)) = op.try_result(self.ir()).zip(result) {
            self.frame.values.insert(own, result);
            let ir = self.ir();
            if result.prediction(ir) == Prediction::Any {
                result.set_prediction(ir, own.prediction(ir));
            }
            naming::name_after(ir, result, own);
        }
    }

    /// The op's fast form, if it has one here.
    fn specialized(&mut self, opcode: Opcode, view: &View) -> Option<Value> {
        match *view {
            _ if let Some(result) = self.sized(opcode, view) => Some(result),
            LoadGlobal { ref global } => self.load_global(global),
            CheckInitialized { value, .. } => Some(self.check_initialized(value)),
            Not { value } | IsNullish { value } | IsObject { value } | IsEmpty { value } => self.test(opcode, value),
            StrictEqual { left, right } | LooseEqual { left, right } => self.equality(opcode, left, right),
            TypeOf { value } => Some(self.type_of(value)),
            ToObject { value } => {
                let object = self.value(value);
                Some(self.guard(|exit| CheckObject { object, exit }))
            }
            GetProperty { ref name, object } => self.get_property(object, name),
            SetProperty { ref name, object, value } | SloppySetProperty { ref name, object, value } => {
                self.set_property(object, name, value)
            }
            // That is how a method's receiver is checked to be of its class.
            GetPrivate { object, name } if self.frame.at.result(self.ir()).users(self.ir()).is_empty() => {
                Some(self.check_private(object, name))
            }
            GetPrivate { object, name } => Some(self.load_private(object, name)),
            // Code that lacks the field throws, or is a rare `#name in object`.
            HasPrivate { object, name } => {
                self.check_private(object, name);
                Some(self.boolean(true))
            }
            SetPrivate { object, name, value } => {
                let [object, name, value] = [object, name, value].map(|it| self.value(it));
                Some(self.guard(|exit| StorePrivate { object, name, value, exit }))
            }
            InstanceOf { value, target } => self.instance_of(value, target),
            GetSuperProperty { ref name, home, this } => self.get_super_property(home, this, name),
            GetPrototype { object } => self.parent_class(object),
            InstancePrototype { new_target } => self.instance_prototype(new_target),
            Object { ref keys, ref values } => self.literal_with_room(keys, values),
            NewObject { .. } | ExtendObject { .. } => self.grow_instance(view.clone()),
            PresentElement { object, index } => self.get_element(object, index, false),
            GetElement { object, key } => {
                let is_tested = self.frame.model.numbers.is_tested(self.frame.at.result(self.ir()));
                let has_missed =
                    self.seen().map(|it| it.has(&Outcome::OutOfRange) || it.result.has(ValueKinds::NULLISH));
                let may_be_missing = has_missed.unwrap_or(is_tested || self.is_untyped());
                self.get_typed(object, key, has_missed.unwrap_or(is_tested))
                    .or_else(|| self.get_element(object, key, may_be_missing))
            }
            SetElement { .. } | SloppySetElement { .. } if self.has_kept_in_range() == Some(false) => None,
            SetElement { object, key, value } | SloppySetElement { object, key, value } => {
                self.set_typed(object, key, value).or_else(|| self.set_element(object, key, value))
            }
            RunsBuiltinLoop { ref name, method, array, callback } => {
                self.runs_builtin_loop(name, method, array, callback)
            }
            ArgumentsFor { array, purpose, .. } => self.arguments_for(array, purpose),
            Append { array, value } => Some(self.append(array, value)),
            IterationMethod { .. }
            | IterationSource { .. }
            | IterationCursor { .. }
            | IterationStep { .. }
            | IterationAdvance { .. }
            | IterationClose { .. } => self.iterate(view),
            LookupName { ref name } => self.lookup_builtin(name),
            Call { callee, this, ref arguments, .. } => self.call(callee, this, arguments, false),
            Construct { callee, new_target, ref arguments, .. } => self.call(callee, new_target, arguments, true),
            ConstructSpread { callee, new_target, arguments, .. } => {
                self.construct_spread(callee, new_target, arguments)
            }
            _ => self.truncated_operator(opcode).or_else(|| self.arithmetic(opcode, view)),
        }
    }

    /// Copies one of the model's ops as it is.
    pub fn unchanged(&mut self, op: OpRef) -> Option<Value> {
        let opcode = op.opcode(self.ir());
        let operands = op.operands(self.ir());
        let operands = match opcode.role() {
            Some(Role::Operator | Role::ElementLoad | Role::ElementStore) => {
                operands.into_iter().map(|operand| self.with_seen_prediction(operand)).collect()
            }
            _ => self.values(&operands),
        };
        let attrs = op.attrs(self.ir());
        self.note_effect(opcode);
        let copy = self.build.emit_parts(opcode, attrs, operands);
        let result = copy.try_result(self.ir())?;
        self.known.facts.extend(Fact::of(copy.view(&self.build)).map(|fact| (result, fact)));
        Some(result)
    }

    fn note_effect(&mut self, opcode: Opcode) {
        if matches!(opcode.effect(), Effect::Writes | Effect::Throws | Effect::Anything) {
            self.exit = None;
        }
    }

    /// Adds an op. One with no result gives `undefined`.
    pub fn emit(&mut self, view: View) -> Value {
        let op = self.build.emit(view);
        self.note_effect(op.opcode(self.ir()));
        op.try_result(self.ir()).unwrap_or_else(|| self.constant(Opcode::Undefined))
    }

    /// Adds an op that may deoptimise, to the current op or an earlier one.
    pub fn guard(&mut self, view: impl FnOnce(Value) -> View) -> Value {
        let exit = self.current_exit();
        self.emit(view(exit))
    }

    /// Guards on one of the context's flags.
    pub fn check_flag(&mut self, offset: u32) {
        let exit = self.current_exit();
        self.build.emit(CheckFlag { offset: offset.into(), exit });
    }

    pub fn current_exit(&mut self) -> Value {
        let exit =
            self.exit.unwrap_or_else(|| self.checkpoint(self.frame.model.liveness.before(self.ir(), self.frame.at)));
        *self.exit.insert(exit)
    }

    /// The state of the generic copy at the current op, given the model's values that are live there.
    pub fn checkpoint(&mut self, live: Vec<Value>) -> Value {
        let model = self.frame.model.clone();
        let numbering = model.liveness.numbering();
        let checkpoint = Checkpoint {
            copy: model.header.symbol.derived(GENERIC),
            op: numbering.of_op(self.frame.at) as i64,
            numbers: live.iter().map(|&value| numbering.of_value(value) as i64).collect(),
            caller: self.frame.caller,
            live: self.values(&live),
        };
        self.emit(checkpoint)
    }

    /// What one of the model's values has become.
    pub fn value(&mut self, value: Value) -> Value {
        if let Some(&copy) = self.frame.values.get(&value) {
            return self.boxed_anew(copy);
        }
        let constant = value.defining_op().expect("only a constant has no copy");
        match constant.view(self.ir()) {
            Number { value } => self.number(value),
            _ => self.unchanged(constant).expect("a constant has a result"),
        }
    }

    pub fn values(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.value(value)).collect()
    }
}
