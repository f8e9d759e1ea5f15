//! The walk over a model's blocks that builds a fast copy.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use tsir_runtime::internal::semantics::Scalar;

use super::model::Model;
use super::remarks::{Remark, remark};
use super::survey::Survey;
use super::values::Fact;
use crate::code::{
    Attr, BlockId, Builder, Function, FunctionKind, InlinedCall, Inst, Position, Prediction, Target, ValueId,
};
use crate::dialect::Opcode::{self, *};
use crate::dialect::{Effect, Type};
use crate::passes::GENERIC;
use crate::passes::simplify::simplify;

/// One model as it is being copied: the function itself, or one that is inlined.
pub(super) struct Frame<'a> {
    pub model: &'a Model,
    /// What each of the model's values has become.
    values: Vec<Option<ValueId>>,
    blocks: Vec<Option<BlockId>>,
    /// For each block, what all the edges so far agree on giving each parameter.
    agreed: FxHashMap<BlockId, Vec<Option<ValueId>>>,
    /// The blocks that have been reached and not yet copied.
    pending: BTreeSet<BlockId>,
    /// The op that is being copied.
    at: (BlockId, usize),
    /// The checkpoint of the call that is inlined.
    caller: ValueId,
    /// Where a throw goes that the model does not catch.
    handler: Option<Target>,
    /// Where an inlined function returns to; and what it returns, if it does so in one place.
    pub returns: Option<(BlockId, Option<ValueId>)>,
    /// How many loops are around the call that is inlined.
    loop_depth: u32,
    /// The number of that call, for positions.
    inlined: u32,
}

impl<'a> Frame<'a> {
    pub fn new(model: &'a Model, parameters: &[ValueId], caller: ValueId) -> Self {
        let (mut values, blocks) = (vec![None; model.function.values.len()], vec![None; model.function.blocks.len()]);
        model.function.parameters().iter().zip(parameters).for_each(|(own, &given)| values[own.index()] = Some(given));
        Self {
            model,
            values,
            blocks,
            agreed: FxHashMap::default(),
            pending: BTreeSet::new(),
            at: (BlockId::ENTRY, 0),
            caller,
            handler: None,
            returns: None,
            loop_depth: 0,
            inlined: 0,
        }
    }
}

pub(super) struct Copier<'a> {
    pub survey: &'a Survey<'a>,
    pub builder: Builder,
    pub frame: Frame<'a>,
    /// The frames that have calls being inlined, outermost first.
    pub callers: Vec<Frame<'a>>,
    pub facts: FxHashMap<ValueId, Fact>,
    /// The unboxed numbers that are constants.
    pub known_numbers: FxHashMap<ValueId, f64>,
    /// The unboxed numbers that are sized integers, each with its word.
    pub known_words: FxHashMap<ValueId, ValueId>,
    /// The layout that each instance that is being constructed has so far.
    pub layouts: FxHashMap<ValueId, Vec<Attr>>,
    /// A checkpoint since which nothing has had an effect, so that leaving may redo it all.
    exit: Option<ValueId>,
    /// How many ops have been inlined.
    pub inlined: usize,
    remarks: Vec<Remark>,
}

impl<'a> Copier<'a> {
    pub fn fast_copy(survey: &'a Survey<'a>, model: &'a Model) -> (Function, Vec<Remark>) {
        let generic = &model.function;
        let mut function = Function::new(generic.symbol.clone(), generic.signature.clone(), generic.file.clone());
        function.provenance = generic.provenance.clone();
        (Function::IMPLICIT_PARAMETERS..generic.parameters().len())
            .for_each(|_| _ = function.add_parameter(BlockId::ENTRY, Type::Value, Prediction::Any));
        let (callee, start) = (function.callee(), function.add_block());
        let mut builder = Builder::new(function);
        let outermost = builder.op(Outermost, &[]);
        let frame = Frame::new(model, builder.function.parameters(), outermost);
        let mut copier = Self {
            survey,
            builder,
            frame,
            callers: Vec::new(),
            facts: FxHashMap::default(),
            layouts: FxHashMap::default(),
            exit: None,
            known_numbers: FxHashMap::default(),
            known_words: FxHashMap::default(),
            inlined: 0,
            remarks: Vec::new(),
        };
        if generic.signature.kind == FunctionKind::Class {
            copier.facts.insert(callee, Fact::Function(generic.symbol.clone()));
        }
        // A loop that the fast copy finds it cannot reach may still be reached by the generic copy.
        for entry in generic.block_ids().filter(|&block| generic[block].insts[0].opcode == LoopEntry) {
            copier.block_for(entry);
            copier.frame.agreed.insert(entry, Vec::new());
        }
        copier.builder.switch_to(start);
        copier.copy_blocks();
        copier.add_ways_back(start);
        let mut function = copier.builder.finish();
        simplify(&mut function);
        (function, copier.remarks)
    }

    /// Ends the entry block, with a target for each loop that the generic copy may hand back.
    fn add_ways_back(&mut self, start: BlockId) {
        let (generic, mut targets) = (&self.frame.model.function, vec![Target::from(start)]);
        let mut entries: Vec<_> =
            generic.block_ids().filter(|&block| generic[block].insts[0].opcode == LoopEntry).collect();
        entries.sort_by_key(|&entry| generic[entry].insts[0].integer(0));
        for entry in entries {
            // Numbers that simplification has left unused lead nowhere.
            while targets.len() as i64 <= generic[entry].insts[0].integer(0) + 1 {
                targets.push(self.builder.function.add_block().into());
            }
            self.builder.switch_to(targets[targets.len() - 1].block);
            let (block, mut values) = (self.block_for(entry), Vec::new());
            for (index, &parameter) in generic[entry].parameters.iter().enumerate() {
                let value = self.emit(HandedBack, [(index as i64).into()], &[]);
                let ty = self.frame.model.words.type_of(parameter).filter(|&ty| ty != Scalar::Index);
                values.push(ty.map_or(value, |ty| self.unboxed_word(value, ty)));
            }
            self.builder.jump(block, &values);
        }
        self.builder.switch_to(BlockId::ENTRY);
        self.builder.terminate(Enter, &[], targets);
    }

    /// Copies the current frame's model, starting in the current block. The lowest block is next, so all its ways in
    /// have been seen, but for those that repeat it.
    fn copy_blocks(&mut self) {
        self.frame.blocks[0] = Some(self.builder.block());
        self.frame.pending.insert(BlockId::ENTRY);
        while let Some(block) = self.frame.pending.pop_first() {
            let (copy, generic) = (self.block_for(block), &self.frame.model.function[block]);
            self.builder.switch_to(copy);
            self.exit = None;
            let agreed = self.frame.agreed.remove(&block).filter(|_| !self.frame.model.repeats(block));
            let parameters = generic.parameters.iter().zip(self.builder.function[copy].parameters.clone()).enumerate();
            for (position, (parameter, own)) in parameters.filter(|_| block != BlockId::ENTRY) {
                let own = agreed.as_ref().and_then(|agreed| *agreed.get(position)?).unwrap_or(own);
                let value = match (self.builder.function[own].ty, self.frame.model.words.type_of(*parameter)) {
                    (Type::Float, _) => self.boxed(own),
                    (Type::Int, Some(ty)) => self.boxed_parameter(own, ty),
                    _ => own,
                };
                self.frame.values[parameter.index()] = Some(value);
            }
            for (index, inst) in generic.insts.iter().enumerate() {
                self.frame.at = (block, index);
                self.builder.position = Position { inlined: self.frame.inlined, ..inst.position };
                self.builder.handler = if inst.caught {
                    Some(self.edge(&generic.terminator().targets[0]))
                } else {
                    self.frame.handler.clone()
                };
                self.copy(inst);
            }
        }
    }

    /// Copies a model in place of the current op, and gives its result if it returns in one place.
    pub fn copy_inlined(&mut self, model: &'a Model, parameters: &[ValueId], returns: BlockId) -> Option<ValueId> {
        let (block, index) = self.frame.at;
        let caller = self.checkpoint(self.frame.model.liveness.across(&self.frame.model.function, block, index));
        let (handler, loop_depth, at) = (self.builder.handler.clone(), self.loop_depth(), self.builder.position);
        let frame = Frame {
            handler: handler.clone(),
            returns: Some((returns, None)),
            loop_depth,
            inlined: self.builder.function.provenance.inline(InlinedCall { callee: model.function.symbol.clone(), at }),
            ..Frame::new(model, parameters, caller)
        };
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        self.copy_blocks();
        let frame = std::mem::replace(&mut self.frame, self.callers.pop().expect("it was pushed"));
        (self.builder.handler, self.builder.position, self.exit) = (handler, at, None);
        frame.returns?.1
    }

    /// How many loops are around the current op.
    pub fn loop_depth(&self) -> u32 {
        self.frame.loop_depth + self.frame.model.loops.depth(self.frame.at.0)
    }

    fn copy(&mut self, inst: &Inst) {
        let result = match inst.opcode {
            _ if inst.opcode.is_terminator() => return self.copy_terminator(inst),
            LoopEntry => return,
            ShowValue if !self.callers.is_empty() => return,
            // Each use makes a constant again, so none need be handed back.
            _ if inst.opcode.is_constant() => return,
            Predict => Some(self.value(inst.operands[0])),
            ExpectFunction => Some(self.expect_function(inst)),
            _ if self.frame.model.is_cold(self.frame.at.0) => {
                let block = &self.builder.function[self.builder.block()];
                if inst.opcode != Catch && block.insts.iter().all(|inst| inst.opcode != Cold) {
                    self.builder.effect(Cold, [], &[]);
                }
                self.unchanged(inst)
            }
            _ => self.specialized(inst).or_else(|| {
                let reason = if self.loop_depth() > 0 { self.why_generic(inst) } else { None };
                self.remarks.extend(reason.and_then(|text| remark(&self.frame.model.function, inst.position, text)));
                self.unchanged(inst)
            }),
        };
        if let Some((own, result)) = inst.result.zip(result) {
            self.frame.values[own.index()] = Some(result);
            let (predicted, prediction) =
                (&self.frame.model.function[own].prediction, &mut self.builder.function[result].prediction);
            if *prediction == Prediction::Any {
                *prediction = predicted.clone();
            }
        }
    }

    /// The op's fast form, if it has one here.
    fn specialized(&mut self, inst: &Inst) -> Option<ValueId> {
        match inst.opcode {
            _ if let Some(result) = self.sized(inst) => Some(result),
            LoadGlobal => self.load_global(inst),
            CheckInitialized => Some(self.check_initialized(inst)),
            Not | IsNullish | IsObject | IsEmpty | StrictEqual | LooseEqual => self.test(inst),
            ToObject => Some(self.values(&inst.operands)).map(|operands| self.check(CheckObject, [], &operands)),
            GetProperty => self.get_property(inst),
            SetProperty | SloppySetProperty => self.set_property(inst),
            GetPrivate | SetPrivate | HasPrivate => Some(self.private_field(inst)),
            InstanceOf => self.instance_of(inst),
            TypeOf => Some(self.type_of(inst)),
            GetSuperProperty => self.get_super_property(inst),
            GetPrototype | InstancePrototype => self.construction(inst),
            NewObject | ExtendObject => self.grow_instance(inst),
            PresentElement => self.get_element(inst),
            RunsBuiltinLoop => self.runs_builtin_loop(inst),
            Append => self.append(inst),
            GetElement => self.get_typed(inst).or_else(|| self.get_element(inst)),
            SetElement | SloppySetElement => self.set_typed(inst).or_else(|| self.set_element(inst)),
            IterationMethod | IterationSource | IterationCursor | IterationStep | IterationAdvance | IterationClose => {
                self.iterate(inst)
            }
            LookupName => self.lookup_builtin(inst),
            Call | Construct => self.call(inst),
            ConstructSpread => self.construct_spread(inst),
            _ => self.arithmetic(inst),
        }
    }

    pub fn unchanged(&mut self, inst: &Inst) -> Option<ValueId> {
        let operands = self.values(&inst.operands);
        let result = self.push(Inst::new(inst.opcode, inst.attrs.clone(), &operands));
        self.facts.extend(result.zip(Fact::of(inst)));
        result
    }

    fn push(&mut self, inst: Inst) -> Option<ValueId> {
        if matches!(inst.opcode.effect(), Effect::Writes | Effect::Throws | Effect::Anything) {
            self.exit = None;
        }
        self.builder.push(inst)
    }

    /// Appends an op. One with no result gives `undefined`.
    pub fn emit(&mut self, opcode: Opcode, attrs: impl IntoIterator<Item = Attr>, operands: &[ValueId]) -> ValueId {
        self.push(Inst::new(opcode, attrs, operands)).unwrap_or_else(|| self.constant(Undefined))
    }

    pub fn op(&mut self, opcode: Opcode, operands: &[ValueId]) -> ValueId {
        self.emit(opcode, [], operands)
    }

    /// Appends an op that may leave, for the current op or an earlier one.
    pub fn check(&mut self, opcode: Opcode, attrs: impl IntoIterator<Item = Attr>, operands: &[ValueId]) -> ValueId {
        let exit = self.exit();
        self.emit(opcode, attrs, &[operands, &[exit]].concat())
    }

    fn exit(&mut self) -> ValueId {
        let (model, (block, index)) = (self.frame.model, self.frame.at);
        let exit = self.exit.unwrap_or_else(|| self.checkpoint(model.liveness.before(&model.function, block, index)));
        *self.exit.insert(exit)
    }

    /// Stops sharing the current checkpoint, as code on another path must.
    pub fn forget_exit(&mut self) {
        self.exit = None;
    }

    fn checkpoint(&mut self, live: BTreeSet<ValueId>) -> ValueId {
        let (block, index) = self.frame.at;
        let place = [
            self.frame.model.function.symbol.derived(GENERIC).into(),
            i64::from(block.0).into(),
            (index as i64).into(),
        ];
        let operands: Vec<_> =
            [self.frame.caller].into_iter().chain(live.iter().map(|&value| self.value(value))).collect();
        self.emit(Checkpoint, place.into_iter().chain(live.iter().map(|value| i64::from(value.0).into())), &operands)
    }

    /// What one of the model's values has become.
    pub fn value(&mut self, value: ValueId) -> ValueId {
        self.frame.values[value.index()].map(|copy| self.boxed_anew(copy)).unwrap_or_else(|| {
            let constant = self.frame.model.constant(value);
            if constant.opcode == Number {
                self.number(constant.number(0))
            } else {
                self.unchanged(constant).expect("a constant has a result")
            }
        })
    }

    pub fn values(&mut self, values: &[ValueId]) -> Vec<ValueId> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn block_for(&mut self, block: BlockId) -> BlockId {
        let (model, function) = (self.frame.model, &mut self.builder.function);
        *self.frame.blocks[block.index()].get_or_insert_with(|| {
            // Nothing can be checked on the way to a handler, or back from the generic copy.
            let first = model.function[block].insts[0].opcode;
            let is_checked =
                first != Catch && !(first == LoopEntry && self.callers.is_empty()) && !model.is_cold(block);
            let copy = function.add_block();
            for &parameter in &model.function[block].parameters {
                let ty = match model.words.type_of(parameter) {
                    Some(ty) if is_checked || ty != Scalar::Index => Type::Int,
                    _ if is_checked && model.numbers.is_number(parameter) => Type::Float,
                    _ => Type::Value,
                };
                function.add_parameter(copy, ty, Prediction::Any);
            }
            self.frame.pending.insert(block);
            copy
        })
    }

    fn edge(&mut self, target: &Target) -> Target {
        let block = self.block_for(target.block);
        let types: Vec<_> =
            self.builder.function[block].parameters.iter().map(|&it| self.builder.function[it].ty).collect();
        let model = self.frame.model;
        let argument =
            |((&value, &parameter), ty): ((&ValueId, &ValueId), Type)| match (ty, model.words.type_of(parameter)) {
                (Type::Float, _) => self.float(value),
                (Type::Int, Some(ty)) => self.certain_word(value, ty),
                _ => self.value(value),
            };
        let pairs = target.arguments.iter().zip(&model.function[target.block].parameters);
        let arguments: Vec<_> = pairs.zip(types).map(argument).collect();
        let agreed =
            self.frame.agreed.entry(target.block).or_insert_with(|| arguments.iter().copied().map(Some).collect());
        agreed.iter_mut().zip(&arguments).for_each(|(agreed, given)| _ = agreed.take_if(|agreed| agreed != given));
        Target { block, arguments }
    }

    /// Ends the current block with a jump, after any checks that the target needs.
    fn take(&mut self, target: &Target) {
        let (edge, from) = (self.edge(target), self.frame.at.0);
        if self.frame.model.loops.with_header(target.block).is_some_and(|it| !it.contains(from)) {
            let exit = self.exit();
            self.builder.effect(Preheader, [], &[exit]);
        }
        self.builder.jump(edge.block, &edge.arguments);
    }

    fn copy_terminator(&mut self, inst: &Inst) {
        match (inst.opcode, self.frame.returns) {
            (Jump | IfThrew, _) => self.take(&inst.targets[inst.targets.len() - 1]),
            (Branch, _) => self.branch(inst),
            (Return, Some((block, _))) if self.frame.model.returns_once => {
                self.frame.returns = Some((block, Some(self.value(inst.operands[0]))));
                self.builder.jump(block, &[]);
            }
            (Return, Some((block, _))) => {
                let is_float = self.builder.function[self.builder.function[block].parameters[0]].ty == Type::Float;
                let result = if is_float { self.float(inst.operands[0]) } else { self.value(inst.operands[0]) };
                self.builder.jump(block, &[result]);
            }
            _ => _ = self.unchanged(inst),
        }
    }

    fn branch(&mut self, inst: &Inst) {
        let condition = self.value(inst.operands[0]);
        if let Some(truth) = self.known_truth(condition) {
            return self.take(&inst.targets[usize::from(!truth)]);
        }
        // The checks for an edge belong on that edge alone.
        let (truth, exit, ways) =
            (self.truth(condition), self.exit, [(); 2].map(|()| self.builder.function.add_block()));
        self.builder.terminate(If, &[truth], ways.map(Target::from));
        for (way, target) in ways.into_iter().zip(&inst.targets) {
            self.builder.switch_to(way);
            self.exit = exit;
            self.take(target);
        }
    }
}
