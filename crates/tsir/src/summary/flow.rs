//! How values may flow through one function, as a graph of *places*.
//!
//! A place is a value, or something that functions share, such as a global. A variable or a record stands for what it
//! holds. Most values only pass on what they get from one place, and are then that same place, so the graph is small.
//! Closures are followed one by one, and other values by their [`Kinds`].

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::results::{self, Guess};
use super::{FunctionRef, Scan};
use crate::data::{ElementType, Kinds, Prediction, Symbol, Text};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;
use crate::passes::RESUMER;

/// The place of the `empty` marker, which is no value.
pub(crate) const NOTHING: u32 = 0;
/// The place of every value that may be anything.
pub(crate) const UNKNOWN: u32 = 1;

/// A place that several functions may name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Shared {
    /// All the properties of one name.
    Property(Text),
    Global(Symbol),
    Capture(Symbol, i64),
    /// A field of the frames that a coroutine's resumer is given.
    Frame(Symbol, i64),
    Result(Symbol),
    /// All the values whose kinds are predicted already. Nothing flows into it.
    Predicted(Kinds),
}

/// How the kinds of one place follow from those of another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Transfer {
    Same,
    Sum,
    Element,
}

impl Transfer {
    pub fn apply(self, kinds: Kinds) -> Kinds {
        match self {
            Self::Same => kinds,
            Self::Sum => kinds.sum(),
            Self::Element => kinds.element(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FlowCall {
    pub site: u32,
    /// What is called, if the function alone can tell.
    pub known: Option<FunctionRef>,
    pub callee: u32,
    pub arguments: Vec<u32>,
    pub result: u32,
    pub constructs: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Flow {
    /// How many places there are.
    pub places: u32,
    pub shared: Vec<(Shared, u32)>,
    /// What is in the first place may come to be in the second.
    pub links: Vec<(u32, u32)>,
    /// Where each closure starts out.
    pub closures: Vec<(u32, Symbol)>,
    /// Where closures start out that the graph does not follow.
    pub opaque: Vec<u32>,
    /// Where values of some kinds start out.
    pub sources: Vec<(u32, Kinds)>,
    /// The kinds of the first place give kinds to the second.
    pub derivations: Vec<(u32, Transfer, u32)>,
    pub calls: Vec<FlowCall>,
    /// The places of the parameters that take one argument each.
    pub parameters: Vec<u32>,
}

pub(super) fn summarize(scan: &Scan) -> Flow {
    let graph = Graph::new(scan);
    Flow { shared: graph.shared.into_iter().collect(), ..graph.flow }
}

/// The place that each of a function's values has in its [`Flow`].
pub(crate) fn places_of_values(ir: &Module, function: FunctionOp) -> FxHashMap<Value, u32> {
    Graph::new(&Scan::new(ir, function)).values
}

struct Graph<'m> {
    ir: &'m Module,
    symbol: Symbol,
    flow: Flow,
    values: FxHashMap<Value, u32>,
    shared: IndexMap<Shared, u32, FxBuildHasher>,
    /// In either half of a coroutine: its frame, and its resumer.
    frame: Option<(Value, Symbol)>,
}

impl<'m> Graph<'m> {
    fn new(scan: &Scan<'m>) -> Self {
        let ir = scan.ir;
        let header = scan.function.header(ir);
        let mut graph = Self {
            ir,
            symbol: header.symbol.clone(),
            flow: Flow { places: UNKNOWN + 1, sources: vec![(UNKNOWN, Kinds::UNKNOWN)], ..Flow::default() },
            values: FxHashMap::default(),
            shared: IndexMap::default(),
            frame: None,
        };
        if header.symbol.as_str().ends_with(RESUMER) && header.symbol.written() != header.symbol.as_str() {
            graph.frame = Some((scan.function.this(ir), header.symbol.clone()));
            graph.values.insert(scan.function.callee(ir), UNKNOWN);
        }
        if let Some(Launch { resumer, frame, .. }) = scan.views().find(|view| matches!(view, Launch { .. })) {
            graph.frame = Some((*frame, resumer.clone()));
        }
        let mut parameters = scan.function.parameters(ir);
        parameters.truncate(parameters.len().saturating_sub(header.signature.variadic.into()));
        graph.flow.parameters = parameters.into_iter().map(|parameter| graph.place(parameter)).collect();
        for (op, view) in &scan.ops {
            graph.add_stores(*op, view);
            graph.add_result(*op, view);
        }
        graph
    }

    fn fresh(&mut self) -> u32 {
        self.flow.places += 1;
        self.flow.places - 1
    }

    fn predicted(&mut self, kinds: Kinds) -> u32 {
        let next = self.flow.places;
        let place = self.shared(Shared::Predicted(kinds));
        self.flow.sources.extend((place == next).then_some((place, kinds)));
        place
    }

    fn place(&mut self, value: Value) -> u32 {
        if let Some(&place) = self.values.get(&value) {
            return place;
        }
        let place = Kinds::of(&value.prediction(self.ir)).map(|it| self.predicted(it)).unwrap_or_else(|| self.fresh());
        self.values.insert(value, place);
        place
    }

    fn shared(&mut self, shared: Shared) -> u32 {
        let next = self.flow.places;
        let place = *self.shared.entry(shared).or_insert(next);
        self.flow.places += u32::from(place == next);
        place
    }

    fn field(&mut self, record: Value, field: i64) -> u32 {
        match &self.frame {
            Some((frame, resumer)) if *frame == record => self.shared(Shared::Frame(resumer.clone(), field)),
            _ => self.place(record),
        }
    }

    fn link(&mut self, from: u32, to: u32) {
        if from != NOTHING && from != to {
            self.flow.links.push((from, to));
        }
    }

    fn store(&mut self, value: Value, target: Shared) {
        let to = self.shared(target);
        self.copy(value, to);
    }

    fn copy(&mut self, value: Value, to: u32) {
        let from = self.place(value);
        self.link(from, to);
    }

    fn add_kinds(&mut self, kinds: Kinds, value: Value) {
        let from = self.predicted(kinds);
        let to = self.place(value);
        self.link(from, to);
    }

    /// Adds what an op does with its operands.
    fn add_stores(&mut self, op: OpRef, view: &View) {
        let ir = self.ir;
        for Target { block, arguments } in op.targets(ir) {
            for (argument, parameter) in arguments.into_iter().zip(block.parameters(ir)) {
                let to = self.place(parameter);
                self.copy(argument, to);
            }
        }
        let is_missing = |value: &Value| matches!(value.source(ir), Some(Opcode::Undefined | Opcode::Null));
        match view {
            SetProperty { name, value, .. }
            | SloppySetProperty { name, value, .. }
            | DefineProperty { name, value, .. } => self.store(*value, Shared::Property(name.clone())),
            DefineMethod { key, function, .. } if let Some(View::String { value: name }) = key.definition(ir) => {
                self.store(*function, Shared::Property(name))
            }
            DefineGetter { key, .. } if let Some(View::String { value: name }) = key.definition(ir) => {
                let property = self.shared(Shared::Property(name));
                self.link(UNKNOWN, property);
            }
            Object { keys, values } | NewObject { keys, values, .. } | ExtendObject { keys, values, .. } => {
                let pairs = keys.iter().rev().zip(values.iter().rev());
                pairs.for_each(|(key, &value)| self.store(value, Shared::Property(key.clone())))
            }
            StoreGlobal { global, value } => self.store(*value, Shared::Global(global.clone())),
            Return { value } => self.store(*value, Shared::Result(self.symbol.clone())),
            Store { variable, value } => {
                let to = self.place(*variable);
                self.copy(*value, to);
            }
            StoreField { field, record, value } => {
                let to = self.field(*record, *field);
                self.copy(*value, to);
            }
            // Code that asks what a value is knows of more kinds than the graph may have seen.
            IsNullish { value } => self.add_kinds(Kinds::NULLISH, *value),
            StrictEqual { left, right } | LooseEqual { left, right } if is_missing(right) => {
                self.add_kinds(Kinds::NULLISH, *left)
            }
            TypeOf { value } => self.add_kinds(Kinds::UNKNOWN, *value),
            Call { callee, arguments, .. } | Construct { callee, arguments, .. } => {
                let call = FlowCall {
                    site: op.origin(ir).site,
                    known: FunctionRef::of(ir, *callee),
                    callee: self.place(*callee),
                    arguments: arguments.iter().map(|&argument| self.place(argument)).collect(),
                    result: self.place(op.result(ir)),
                    constructs: op.is(ir, Opcode::Construct),
                };
                self.flow.calls.push(call);
            }
            _ => {}
        }
    }

    /// Adds where an op's result comes from.
    fn add_result(&mut self, op: OpRef, view: &View) {
        let Some(result) = op.try_result(self.ir) else { return };
        let prediction = result.prediction(self.ir);
        let source = match view {
            _ if let Some(kinds) = Kinds::of(&prediction) => self.predicted(kinds),
            Closure { function, captures } | MakeClosure { function, captures } => self.add_closure(function, captures),
            Capture { position, .. } | Captured { position, .. } => {
                self.shared(Shared::Capture(self.symbol.clone(), *position))
            }
            Predict { value }
            | CheckInitialized { value, .. }
            | ExpectFunction { value, .. }
            | ToNumeric { value }
            | Load { variable: value } => self.place(*value),
            LoadField { field, record } => self.field(*record, *field),
            GetProperty { name, .. } if results::is_count(name) => self.predicted(Kinds::NUMBER),
            GetProperty { name, .. } | GetSuperProperty { name, .. } => self.shared(Shared::Property(name.clone())),
            LoadGlobal { global } => self.shared(Shared::Global(global.clone())),
            GetElement { object, .. } => {
                let element = self.derived(&[*object], Transfer::Element);
                self.flow.opaque.push(element);
                element
            }
            Add { left, right } => self.derived(&[*left, *right], Transfer::Sum),
            Call { spelling, .. } if results::makes_buffer(spelling) => {
                self.predicted(Kinds::typed_array(ElementType::Uint8))
            }
            Call { callee, this, .. } => return self.add_guess(*callee, *this, result),
            Construct { .. } => return self.add_kinds(Kinds::OTHER, result),
            NewRecord { .. } | Variable { .. } => return,
            Empty {} => NOTHING,
            _ => certain_kinds(op.opcode(self.ir), &prediction).map_or(UNKNOWN, |kinds| self.predicted(kinds)),
        };
        // It has a place already if a use has come first, as one may in IR that no pass has put in order.
        match self.values.get(&result) {
            Some(&own) => self.link(source, own),
            None => _ = self.values.insert(result, source),
        }
    }

    /// A new place, whose kinds follow from those of some values.
    fn derived(&mut self, values: &[Value], transfer: Transfer) -> u32 {
        let to = self.fresh();
        for &value in values {
            let from = self.place(value);
            self.flow.derivations.push((from, transfer, to));
        }
        to
    }

    fn add_guess(&mut self, callee: Value, this: Value, result: Value) {
        let Some(GetProperty { name, .. }) = callee.underlying(self.ir).definition(self.ir) else { return };
        match results::of_method(&name) {
            Some(Guess::Always(kinds)) => self.add_kinds(kinds, result),
            Some(Guess::Receiver) => {
                let derivation = (self.place(this), Transfer::Same, self.place(result));
                self.flow.derivations.push(derivation);
            }
            None => {}
        }
    }

    fn add_closure(&mut self, function: &Symbol, captures: &[Value]) -> u32 {
        for (&captured, position) in captures.iter().zip(0..) {
            let outer = self.place(captured);
            let inner = self.shared(Shared::Capture(function.clone(), position));
            self.link(outer, inner);
            // What the closure stores in a variable flows out of it too.
            let may_be_variable = matches!(
                captured.source(self.ir),
                None | Some(
                    Opcode::NewRecord | Opcode::Captured | Opcode::Variable | Opcode::Capture | Opcode::LoadField
                )
            );
            if may_be_variable {
                self.link(inner, outer);
            }
        }
        let place = self.fresh();
        self.flow.closures.push((place, function.clone()));
        self.flow.sources.push((place, Kinds::OTHER));
        place
    }
}

/// What an op gives whatever its operands are, or nearly always does.
fn certain_kinds(opcode: Opcode, prediction: &Prediction) -> Option<Kinds> {
    use Opcode::*;
    Some(match opcode {
        Undefined | Null => Kinds::NULLISH,
        Number | ToNumber | Subtract | Multiply | Divide | Remainder | Power | Negate | Increment | Decrement => {
            Kinds::NUMBER
        }
        BitAnd | BitOr | BitXor | BitNot | ShiftLeft | ShiftRight | ShiftRightUnsigned => Kinds::NUMBER,
        String | Concat | ToString | TypeOf | NextKey => Kinds::STRING,
        True | False | Not | StrictEqual | LooseEqual | Less | LessEqual | Greater | GreaterEqual => Kinds::BOOLEAN,
        Array => Kinds::ARRAY,
        Object | CopyObject | NewObject | CreateThis | RegExp | Arguments | MappedArguments => Kinds::OTHER,
        Table if matches!(prediction, Prediction::Object(_)) => Kinds::OTHER,
        _ => return None,
    })
}
