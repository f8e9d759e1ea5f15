//! How closures may flow through one function, as a graph of *places*.
//!
//! A place is a value, or something that functions share, such as a global. A variable or a record stands for what it
//! holds. Most values only pass on what they get from one place, and are then that same place, so the graph is small.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::{FunctionRef, Scan};
use crate::data::{Prediction, Symbol, Text};
use crate::dialect::Opcode;
use crate::dialect::View::{self, *};
use crate::ir::prelude::*;
use crate::passes::RESUMER;

/// The place of every value that is no function.
const NOTHING: u32 = 0;
/// The place of every value that may be any function.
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
    pub calls: Vec<FlowCall>,
    /// The places of the parameters that take one argument each.
    pub parameters: Vec<u32>,
}

impl Flow {
    /// Whether anything can be added to what is in a place.
    pub fn takes_values(place: u32) -> bool {
        place > UNKNOWN
    }
}

pub(super) fn summarize(scan: &Scan) -> Flow {
    let ir = scan.ir;
    let header = scan.function.header(ir);
    let mut graph = Graph {
        ir,
        symbol: header.symbol.clone(),
        flow: Flow { places: UNKNOWN + 1, ..Flow::default() },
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
    Flow { shared: graph.shared.into_iter().collect(), ..graph.flow }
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

impl Graph<'_> {
    fn fresh(&mut self) -> u32 {
        self.flow.places += 1;
        self.flow.places - 1
    }

    fn may_be_function(&self, value: Value) -> bool {
        matches!(value.prediction(self.ir).non_null(), Prediction::Any | Prediction::Function | Prediction::Object(_))
    }

    fn place(&mut self, value: Value) -> u32 {
        if let Some(&place) = self.values.get(&value) {
            return place;
        }
        let place = if self.may_be_function(value) { self.fresh() } else { NOTHING };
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
        if from != NOTHING && from != to && Flow::takes_values(to) {
            self.flow.links.push((from, to));
        }
    }

    fn store(&mut self, value: Value, target: Shared) {
        let from = self.place(value);
        if from != NOTHING {
            let to = self.shared(target);
            self.link(from, to);
        }
    }

    fn copy(&mut self, value: Value, to: u32) {
        let from = self.place(value);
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
        match view {
            SetProperty { name, value, .. }
            | SloppySetProperty { name, value, .. }
            | DefineProperty { name, value, .. } => self.store(*value, Shared::Property(name.clone())),
            DefineMethod { key, function, .. } if let Some(View::String { value: name }) = key.definition(ir) => {
                self.store(*function, Shared::Property(name))
            }
            Object { keys, values } => {
                keys.iter().zip(values).for_each(|(key, &value)| self.store(value, Shared::Property(key.clone())))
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
        let source = match view {
            _ if !self.may_be_function(result) => NOTHING,
            Closure { function, captures } | MakeClosure { function, captures } => self.add_closure(function, captures),
            Capture { position, .. } | Captured { position, .. } => {
                self.shared(Shared::Capture(self.symbol.clone(), *position))
            }
            Predict { value }
            | CheckInitialized { value, .. }
            | ExpectFunction { value, .. }
            | Load { variable: value } => self.place(*value),
            LoadField { field, record } => self.field(*record, *field),
            GetProperty { name, .. } | GetSuperProperty { name, .. } => self.shared(Shared::Property(name.clone())),
            LoadGlobal { global } => self.shared(Shared::Global(global.clone())),
            Call { .. } | NewRecord { .. } | Variable { .. } => return,
            Undefined {} | Null {} | Empty {} => NOTHING,
            _ => UNKNOWN,
        };
        // It has a place already if a use has come first, as one may in IR that no pass has put in order.
        match self.values.get(&result) {
            Some(&own) => self.link(source, own),
            None => _ = self.values.insert(result, source),
        }
    }

    fn add_closure(&mut self, function: &Symbol, captures: &[Value]) -> u32 {
        for (&captured, position) in captures.iter().zip(0..) {
            let outer = self.place(captured);
            let inner = self.shared(Shared::Capture(function.clone(), position));
            self.link(outer, inner);
            // What the closure stores in a variable flows out of it too.
            if !matches!(captured.source(self.ir), Some(Opcode::GetProperty | Opcode::LoadGlobal)) {
                self.link(inner, outer);
            }
        }
        let place = self.fresh();
        self.flow.closures.push((place, function.clone()));
        place
    }
}
