//! What each op becomes, but for the terminators and the tests.

use tsir::internal::View::{self, *};
use tsir::internal::abi::bytecode::{Constant, Instruction, Link, Operand};
use tsir::internal::abi::functions::RuntimeFn;
use tsir::internal::abi::layout::{function, record};
use tsir::internal::prelude::*;
use tsir::internal::{Argument, GenericForm, Layout, ObjectSite, TableContents, Text};

use crate::conditions::Condition;
use crate::function::{Flavor, Lowering};

/// An array literal has no more elements than this in the frame at once. The rest are appended.
const MOST_ELEMENTS_GATHERED: usize = 1024;

/// The instruction that has the common case of a function inline, and takes the same arguments.
fn inline_form(function: RuntimeFn) -> Option<Instruction> {
    macro_rules! namesakes {
        ($($name:ident)*) => {
            match function {
                $(RuntimeFn::$name => Some(Instruction::$name),)*
                _ => None,
            }
        };
    }
    namesakes! {
        GetProperty GetLength SetProperty SloppySetProperty GetElement Add Subtract Multiply Divide BitAnd BitOr BitXor
        ShiftLeft ShiftRight ShiftRightUnsigned Increment Decrement
    }
}

impl Lowering<'_> {
    pub fn op(&mut self, op: OpRef) {
        let Self { ir, registers, .. } = *self;
        let opcode = op.opcode(ir);
        let result = op.try_result(ir).map_or(registers.spare(), |result| registers.destination(result));
        let is_in_place = op.try_result(ir).is_some_and(|result| registers.is_in_place(result));
        if is_in_place && opcode != tsir::internal::Opcode::CheckInitialized {
            return;
        }
        let view = op.view(ir);
        if let Some(condition) = Condition::of(self, op, &view) {
            return condition.materialize(self, result);
        }
        if opcode.may_throw() {
            self.code.locate(op.position(ir));
        }
        match view {
            Predict { value } | ExpectFunction { value, .. } => self.copy(result, value),
            CheckInitialized { name, value } => {
                let words = [self.operand(value), self.pool.string(&name)];
                self.code.emit(Instruction::CheckInitialized, &words);
                self.copy(if is_in_place { words[0] } else { result }, value);
            }
            Call { spelling, callee, this, arguments } => {
                let words = [result, self.operand(callee), self.operand(this), self.pool.string(&spelling)];
                self.code.emit(Instruction::Call, &words);
                self.gathered(&arguments);
            }
            LoopEntry { number, live } => {
                let live = Vec::from_iter(live.into_iter().map(|value| self.operand(value)));
                self.code.emit(Instruction::HandBack, &[Operand(number as u32)]);
                self.code.list(&live);
            }
            Table { steps, strings } => self.table(result, &steps, &strings),
            Object { keys, values } if self.flavor == Flavor::Transient => self.piecemeal_object(result, keys, values),
            Array { elements } if elements.len() > MOST_ELEMENTS_GATHERED => self.long_array(result, &elements),
            _ if let Some((instruction, words)) = self.access(&view, result) => self.code.emit(instruction, &words),
            _ => {
                let form =
                    GenericForm::of(ir, op, &view).unwrap_or_else(|| panic!("there is no bytecode for {view:?}"));
                let arguments = self.arguments(form.arguments);
                self.call_runtime(form.function, result, &arguments);
            }
        }
    }

    fn copy(&mut self, result: Operand, value: Value) {
        let value = self.operand(value);
        self.code.copy(result, value);
    }

    /// The instruction for an op that loads or stores one word.
    fn access(&mut self, view: &View, result: Operand) -> Option<(Instruction, Vec<Operand>)> {
        let offset = |first: u32, position: i64| Operand(first + 8 * position as u32);
        Some(match *view {
            LoadGlobal { ref global } => {
                (Instruction::Load, vec![result, self.pool.link(Link::Global(global.to_string()))])
            }
            StoreGlobal { ref global, value } => {
                (Instruction::Store, vec![self.pool.link(Link::Global(global.to_string())), self.operand(value)])
            }
            // A place has the bits of its variable's address.
            LoadOffered { place } => (Instruction::Load, vec![result, self.operand(place)]),
            StoreOffered { place, value } => (Instruction::Store, vec![self.operand(place), self.operand(value)]),
            Captured { position, callee } => {
                (Instruction::LoadFromCell, vec![result, self.operand(callee), offset(function::CAPTURES, position)])
            }
            LoadField { field, record } => {
                (Instruction::LoadFromCell, vec![result, self.operand(record), offset(record::SLOTS, field)])
            }
            StoreField { field, record, value } => {
                (Instruction::StoreField, vec![self.operand(record), self.operand(value), Operand(field as u32)])
            }
            _ => return None,
        })
    }

    /// No function takes more than one list, so the spare register can hold its address.
    fn arguments(&mut self, arguments: Vec<Argument>) -> Vec<Operand> {
        let spare = self.registers.spare();
        let word = |argument| match argument {
            Argument::Value(value) => self.operand(value),
            Argument::Values(values) if values.is_empty() => self.pool.share(Constant::Pool),
            Argument::Values(values) => {
                self.code.emit(Instruction::Gather, &[spare]);
                self.gathered(&values);
                spare
            }
            Argument::Integer(integer) => self.pool.bits(integer),
            Argument::String(text) => self.pool.string(&text),
            Argument::Cache(name) => self.pool.new_cache(&name),
            Argument::Function(function) => self.pool.link(Link::Function(function.to_string())),
            Argument::Global(global) => self.pool.link(Link::Global(global.to_string())),
            Argument::ClosureSite => self.pool.new_closure_site(),
            Argument::ObjectSite(site) => self.pool.new_object_site(&site),
        };
        arguments.into_iter().map(word).collect()
    }

    fn call_runtime(&mut self, function: RuntimeFn, result: Operand, arguments: &[Operand]) {
        use Instruction::*;
        if let Some(instruction) = inline_form(function) {
            self.code.emit(instruction, &[result]);
        } else {
            let instruction = [Runtime0, Runtime1, Runtime2, Runtime3, Runtime4, Runtime5][arguments.len()];
            self.code.emit(instruction, &[result, self.pool.share(Constant::Runtime(function as u8))]);
        }
        self.code.extend(arguments);
    }

    fn table(&mut self, result: Operand, steps: &Text, strings: &[Text]) {
        let words = TableContents::read(steps, strings).expect("the verifier has read it").words(&mut self.pool);
        let pool = &mut self.pool;
        let arguments = [
            pool.bits(words.len() as u64),
            pool.add(Constant::Table(words)),
            pool.share(Constant::Pool),
            pool.share(Constant::Site(0)),
        ];
        self.call_runtime(RuntimeFn::NewTable, result, &arguments);
    }

    /// Makes something, and adds each of some parts to it. The result's register may be a part's, so it is written last.
    fn build_up(
        &mut self,
        result: Operand,
        (maker, arguments): (RuntimeFn, Vec<Argument>),
        adder: RuntimeFn,
        parts: impl Iterator<Item = Vec<Argument>>,
    ) {
        let made = self.registers.spare();
        let unused = self.first_gathered();
        let arguments = self.arguments(arguments);
        self.call_runtime(maker, made, &arguments);
        for part in parts {
            let arguments = [vec![made], self.arguments(part)].concat();
            self.call_runtime(adder, unused, &arguments);
        }
        self.code.copy(result, made);
    }

    fn piecemeal_object(&mut self, result: Operand, keys: Vec<Text>, values: Vec<Value>) {
        let whole = ObjectSite::of_literal(Layout::of_literal(keys.clone()));
        let empty = ObjectSite { layout: Layout::of_literal(Vec::new()), count: 0, ..whole };
        let arguments = vec![
            Argument::Integer(ObjectSite::USUAL_PROTOTYPE),
            Argument::ObjectSite(empty),
            Argument::Values(Vec::new()),
        ];
        let parts = keys.into_iter().zip(values).map(|(key, value)| vec![Argument::Value(value), Argument::Cache(key)]);
        self.build_up(result, (RuntimeFn::NewObject, arguments), RuntimeFn::DefineProperty, parts);
    }

    fn long_array(&mut self, result: Operand, elements: &[Value]) {
        let (first, rest) = elements.split_at(MOST_ELEMENTS_GATHERED);
        let arguments = vec![Argument::Integer(first.len() as u64), Argument::Values(first.to_vec())];
        let parts = rest.iter().map(|&element| vec![Argument::Value(element)]);
        self.build_up(result, (RuntimeFn::NewArray, arguments), RuntimeFn::Append, parts);
    }
}
