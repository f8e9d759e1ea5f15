//! *Clones*: further fast copies of a function, each for the callers that know the same about their arguments.
//!
//! `sort(numbers, byValue)` and `sort(names, byLength)` so get a `sort` each, which has the comparison inlined and knows what the
//! array holds. A clone also takes and returns 64-bit integers without their boxes. All clones deoptimise to the function's one
//! generic copy.
//!
//! Each caller makes the clones that it needs. Their symbols follow from what they are given, so the program keeps one of each.

use std::hash::Hash;

use indexmap::IndexSet;
use tsir_runtime::internal::semantics::Scalar;
use xxhash_rust::xxh3::Xxh3Default;

use super::copier::Copier;
use super::values::Fact;
use crate::analysis::Aliases;
use crate::data::{Prediction, Symbol};
use crate::dialect::View::*;
use crate::ir::prelude::*;
use crate::passes::{CLONE, Level};
use crate::summary::{Outline, Wish};

/// How many clones one function may have made, with those that they need in turn.
const MOST_CLONES: usize = 8;

/// What a clone is given for one argument.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Given {
    Anything,
    /// Certainly a closure of this function.
    Function(Symbol),
    Predicted(Prediction),
    /// What `low.pack_word` has made.
    Word {
        is_signed: bool,
    },
}

/// A clone that is to be made.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub function: Symbol,
    arguments: Vec<Given>,
    /// If it returns what `low.pack_word` makes: whether that is signed.
    pub returns_word: Option<bool>,
}

pub(super) type Requests = IndexSet<Request>;

impl Request {
    pub fn symbol(&self) -> Symbol {
        let mut hasher = Xxh3Default::new();
        self.hash(&mut hasher);
        self.function.derived(&format!("{CLONE}{:016x}", hasher.digest()))
    }

    /// Has a model predict the kinds that its arguments are given, and their elements.
    pub fn predict(&self, ir: &Module, model: FunctionOp) {
        let aliases = Aliases::new(ir, model);
        for (parameter, given) in model.parameters(ir).into_iter().zip(&self.arguments) {
            let Given::Predicted(prediction) = given else { continue };
            let declared = parameter.prediction(ir);
            // A name that has been narrowed knows better.
            for name in aliases.of(parameter).filter(|name| name.prediction(ir) == declared) {
                name.set_prediction(ir, prediction.clone());
            }
        }
        for op in model.operations(ir) {
            let (whole, is_element) = match op.view(ir) {
                IterationSource { iterable, .. } => (iterable, false),
                GetElement { object, .. } | PresentElement { object, .. } | IterationStep { source: object, .. } => {
                    (object, true)
                }
                _ => continue,
            };
            let Prediction::Array(element) = whole.prediction(ir) else { continue };
            let result = op.result(ir);
            match result.prediction(ir) {
                Prediction::Any if is_element => result.set_prediction(ir, Prediction::clone(&element)),
                Prediction::Array(own) if !is_element && *own == Prediction::Any => {
                    result.set_prediction(ir, Prediction::Array(element))
                }
                _ => {}
            }
        }
    }
}

/// Whether a function that knows this of a value is much faster than one that does not.
fn is_telling(prediction: &Prediction) -> bool {
    use Prediction::*;
    match prediction {
        Array(element) => matches!(**element, Number | String),
        _ => matches!(prediction, Number | String | TypedArray(_) | Instance(_)),
    }
}

impl Copier<'_> {
    /// What one of the model's values probably is, if it is never missing.
    pub fn sure_prediction(&self, own: Value) -> Prediction {
        match own.prediction(self.ir()) {
            _ if self.is_number(own) => Prediction::Number,
            Prediction::Nullable(_) => Prediction::Any,
            _ => self.prediction(own),
        }
    }

    /// Calls a clone of a function, if that is worth having. `parameters` are those of its entry block, and each argument among them
    /// may have a prediction.
    pub fn call_clone(
        &mut self,
        function: &Symbol,
        outline: &Outline,
        parameters: &[Value],
        predictions: &[Prediction],
    ) -> Option<Value> {
        (self.facts.level() >= Level::O2 && !self.facts.is_running()).then_some(())?;
        let (receivers, arguments) = parameters.split_at(parameters.len() - outline.wishes.len());
        // Without a loop it has little use for kinds, and if it has been seen to run it knows them.
        let wants_kinds = outline.deepest_loop > 0 && self.facts.feedback(function).is_none();
        let given = |(position, (wish, argument)): (usize, (&Wish, &Value))| match (
            *wish,
            self.known.facts.get(argument),
            predictions.get(position),
        ) {
            (Wish::Function, Some(Fact::Function(symbol)), _) => Given::Function(symbol.clone()),
            (Wish::Word { is_signed }, Some(Fact::Word { .. }), _)
            | (Wish::Word { is_signed }, _, Some(Prediction::BigInt)) => Given::Word { is_signed },
            (Wish::Kind, _, Some(prediction)) if wants_kinds && is_telling(prediction) => {
                Given::Predicted(prediction.clone())
            }
            _ => Given::Anything,
        };
        let request = Request {
            function: function.clone(),
            arguments: outline.wishes.iter().zip(arguments).enumerate().map(given).collect(),
            returns_word: outline.returns_word,
        };
        let gains = request.returns_word.is_some() || request.arguments.iter().any(|it| *it != Given::Anything);
        (gains && (self.clones.len() < MOST_CLONES || self.clones.contains(&request))).then_some(())?;
        let arguments = request.arguments.iter().zip(arguments).map(|(given, &argument)| self.pass(given, argument));
        let parameters = receivers.iter().copied().chain(arguments).collect();
        let packed = self.emit(CallDirect { function: request.symbol(), parameters });
        let result = request.returns_word.map_or(packed, |is_signed| self.unpacked(packed, is_signed));
        self.clones.insert(request);
        Some(result)
    }

    fn pass(&mut self, given: &Given, argument: Value) -> Value {
        let Given::Word { is_signed } = *given else { return argument };
        match self.known.facts.get(&argument) {
            Some(&Fact::Word { word, .. }) => self.emit(PackWord { is_signed: is_signed.into(), word }),
            _ => self.guard(|exit| CheckBigInt { value: argument, exit }),
        }
    }

    fn unpacked(&mut self, packed: Value, is_signed: bool) -> Value {
        let word = self.emit(UnpackWord { packed });
        self.boxed_word(word, Some(is_signed))
    }

    /// At the start of a clone, takes what it is given as what the model's parameters are.
    pub fn receive(&mut self, request: &Request) {
        let parameters = self.frame.model.function.parameters(self.ir());
        for (parameter, given) in parameters.into_iter().zip(&request.arguments) {
            let argument = self.frame.values[&parameter];
            let value = match given {
                Given::Function(symbol) => self.with_fact(argument, Fact::Function(symbol.clone())),
                Given::Word { is_signed } => self.unpacked(argument, *is_signed),
                Given::Anything | Given::Predicted(_) => argument,
            };
            self.frame.values.insert(parameter, value);
        }
    }

    /// Returns one of the model's values, which is certainly a 64-bit integer, from a clone.
    pub fn return_word(&mut self, own: Value, is_signed: bool) {
        let word = self.certain_word(own, if is_signed { Scalar::I64 } else { Scalar::U64 });
        let packed = self.emit(PackWord { is_signed: is_signed.into(), word });
        self.build.ret(packed);
    }
}
