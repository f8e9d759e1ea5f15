//! Calls of known functions: direct, or inlined.

use tsir_runtime::internal::abi::feedback::Outcome;

use super::copier::Copier;
use super::values::Fact;
use crate::data::{FunctionKind, Prediction, Symbol};
use crate::dialect::View::*;
use crate::dialect::{Opcode, Type};
use crate::feedback::Seen;
use crate::ir::prelude::*;
use crate::summary::Outline;

/// A function that has a fast copy.
struct Callee {
    symbol: Symbol,
    outline: Outline,
}

/// What a call passes, as values of the fast copy.
#[derive(Clone)]
struct Passed {
    callee: Value,
    this: Value,
    new_target: Value,
    arguments: Vec<Value>,
    /// What the arguments probably are. It is empty if that is not known.
    predictions: Vec<Prediction>,
    constructs: bool,
}

/// The functions that a call has reached often enough for a test of each to pay.
fn usual_callees(seen: &Seen) -> Vec<Symbol> {
    const LEAST_PART: f64 = 0.15;
    let function =
        |outcome: &Outcome| if let Outcome::Function(it) = outcome { Some(it.as_str().into()) } else { None };
    seen.usual(LEAST_PART).filter_map(function).collect()
}

impl Copier<'_> {
    /// What is probably called, unless that is known better.
    pub fn expect_function(&mut self, callee: Value, symbols: Vec<Symbol>, is_sure: bool) -> Value {
        let value = self.value(callee);
        let is_known = self.known.facts.get(&value).is_some_and(|fact| !matches!(fact, Fact::Present | Fact::Step(_)));
        if is_known || symbols.len() > self.inliner.most_guesses {
            return value;
        }
        let expected = self.emit(Predict { value });
        self.with_fact(expected, Fact::OneOf { is_closed: is_sure && symbols.len() == 1, symbols })
    }

    /// A function, if it has a fast copy and can be entered so.
    fn callee(&self, symbol: &Symbol, constructs: bool) -> Option<Callee> {
        let fits = |outline: &Outline| match outline.signature.kind {
            FunctionKind::Plain => true,
            kind => (kind == FunctionKind::Class) == constructs,
        };
        let outline = self.facts.outline(symbol).filter(fits)?;
        Some(Callee { symbol: symbol.clone(), outline })
    }

    /// `receiver` is `this` for a call, and `new.target` for a construction.
    pub fn call(&mut self, callee: Value, receiver: Value, arguments: &[Value], constructs: bool) -> Option<Value> {
        let (symbols, is_closed, is_certain) = match (self.fact(callee), self.seen()) {
            (Some(Fact::Builtin(path)), _) if !constructs => return self.call_builtin(&path, receiver, arguments),
            (Some(Fact::Builtin(path)), _) if arguments.is_empty() && receiver == callee => {
                return self.new_collection(&path);
            }
            (Some(Fact::Function(symbol)), _) => (vec![symbol], true, true),
            (_, Some(seen)) => (usual_callees(&seen), seen.sole_outcome().is_some() && !self.is_cautious, false),
            (Some(Fact::OneOf { symbols, is_closed }), None) => (symbols, is_closed, false),
            _ => return None,
        };
        let mut guesses: Vec<_> = symbols.iter().filter_map(|symbol| self.callee(symbol, constructs)).collect();
        if guesses.is_empty() {
            return None;
        }
        let [callee, receiver] = [callee, receiver].map(|value| self.value(value));
        let undefined = self.constant(Opcode::Undefined);
        let (this, new_target) = if constructs { (undefined, receiver) } else { (receiver, undefined) };
        let predictions = arguments.iter().map(|&argument| self.sure_prediction(argument)).collect();
        let passed = Passed { callee, this, new_target, arguments: self.values(arguments), predictions, constructs };
        let last = if is_closed && guesses.len() == symbols.len() { guesses.pop() } else { None };
        let result = match last {
            Some(only) if is_certain => self.call_known(&only, passed),
            Some(only) if guesses.is_empty() => {
                let checked = self.check_function(callee, &only.symbol);
                let new_target = if new_target == callee { checked } else { new_target };
                self.call_known(&only, Passed { callee: checked, new_target, ..passed })
            }
            _ => self.call_one_of(&guesses, last, passed)?,
        };
        Some(if constructs { self.with_fact(result, Fact::Object) } else { result })
    }

    /// Calls one of the model's values with some of the fast copy's, if it is a known function.
    pub fn call_with(&mut self, callee: Value, this: Value, arguments: Vec<Value>) -> Option<Value> {
        let Fact::Function(symbol) = self.fact(callee)? else { return None };
        let known = self.callee(&symbol, false)?;
        let [callee, this] = [callee, this].map(|value| self.value(value));
        let new_target = self.constant(Opcode::Undefined);
        Some(self.call_known(
            &known,
            Passed { callee, this, new_target, arguments, predictions: Vec::new(), constructs: false },
        ))
    }

    /// A class with no constructor passes its arguments on, which the program has then not seen.
    pub fn construct_spread(&mut self, callee: Value, new_target: Value, arguments: Value) -> Option<Value> {
        let (Fact::Function(class), Fact::Rest(arguments)) = (self.fact(callee)?, self.fact(arguments)?) else {
            return None;
        };
        let class = self.callee(&class, true)?;
        let passed = Passed {
            callee: self.value(callee),
            this: self.constant(Opcode::Undefined),
            new_target: self.value(new_target),
            arguments,
            predictions: Vec::new(),
            constructs: true,
        };
        let instance = self.call_known(&class, passed);
        Some(self.with_fact(instance, Fact::Object))
    }

    pub fn call_getter(&mut self, symbol: &Symbol, callee: Value, this: Value) -> Value {
        let new_target = self.constant(Opcode::Undefined);
        match self.callee(symbol, false) {
            Some(getter) => self.call_known(
                &getter,
                Passed { callee, this, new_target, arguments: Vec::new(), predictions: Vec::new(), constructs: false },
            ),
            None => self.emit(Call { spelling: "getter".into(), callee, this, arguments: Vec::new() }),
        }
    }

    /// Tries each function in turn, and then checks that it is the last or, with none, calls whatever it is.
    fn call_one_of(&mut self, guesses: &[Callee], last: Option<Callee>, passed: Passed) -> Option<Value> {
        let after = self.build.new_block();
        for guess in guesses {
            let [taken, next] = self.build.blocks();
            let truth = self.emit(IsFunction { function: guess.symbol.clone(), value: passed.callee });
            self.build.terminate(If { weights: Vec::new(), truth }, [taken.into(), next.into()]);
            self.build.switch_to(taken);
            let result = self.call_known(guess, passed.clone());
            self.build.jump(after, &[result]);
            self.build.switch_to(next);
        }
        // A checkpoint on one of those paths cannot serve another.
        self.exit = None;
        let result = match last {
            Some(last) => {
                self.check_function(passed.callee, &last.symbol);
                self.call_known(&last, passed)
            }
            None => self.unchanged(self.frame.at)?,
        };
        self.build.jump(after, &[result]);
        self.build.switch_to(after);
        self.exit = None;
        Some(after.add_parameter(self.ir(), Type::Value, Prediction::Any))
    }

    fn call_known(&mut self, Callee { symbol, outline }: &Callee, passed: Passed) -> Value {
        let undefined = self.constant(Opcode::Undefined);
        // A plain function does not make its own `this`.
        let is_given_this = passed.constructs && outline.signature.kind == FunctionKind::Plain;
        let this = if is_given_this { self.emit(CreateThis { new_target: passed.new_target }) } else { passed.this };
        let mut parameters = [vec![passed.callee, this, passed.new_target], passed.arguments].concat();
        let fixed = outline.parameters - usize::from(outline.signature.variadic);
        let rest = parameters.split_off(fixed.min(parameters.len()));
        parameters.resize(fixed, undefined);
        if outline.signature.variadic {
            let array = self.emit(Array { elements: rest.clone() });
            parameters.push(self.with_fact(array, Fact::Rest(rest)));
        }
        if is_given_this {
            // It is not inlined, since its generic copy would not choose between its result and `this`.
            let result = self.emit(CallDirect { function: symbol.clone(), parameters });
            let is_object = self.emit(IsObject { value: result });
            let truth = self.emit(Truthy { value: is_object });
            self.emit(Select { truth, then: result, otherwise: this })
        } else if self.should_inline(symbol, outline, &parameters) {
            self.inline(symbol, &parameters)
        } else if let Some(result) = self.call_clone(symbol, outline, &parameters, &passed.predictions) {
            result
        } else {
            self.emit(CallDirect { function: symbol.clone(), parameters })
        }
    }
}
