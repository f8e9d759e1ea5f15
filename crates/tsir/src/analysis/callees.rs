//! Which functions each value may be a closure of, by following closures through the whole program.
//!
//! All properties of one name count as one place, and what passes through an element or a built-in is lost. So the
//! answer is a prediction.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::code::{Function, FunctionKind, Inst, Prediction, Program, Symbol, Text, ValueId};
use crate::dialect::Opcode::*;

/// A place follows no more functions than this.
const MOST_FOLLOWED: usize = 12;

/// A place that is not a value of one function.
#[derive(PartialEq, Eq, Hash)]
enum Shared<'a> {
    Property(&'a Text),
    Global(&'a Symbol),
    Capture(&'a Symbol, i64),
    Result(usize),
}

#[derive(Default)]
struct Place<'a> {
    /// By their positions in the program.
    functions: SmallVec<[u32; 2]>,
    /// Whether something else may be here too.
    is_open: bool,
    flows_to: SmallVec<[u32; 2]>,
    /// The calls of it, each with the first place of its function.
    calls: Vec<(u32, &'a Inst)>,
}

pub(crate) struct Callees<'a> {
    program: &'a Program,
    places: Vec<Place<'a>>,
    /// The place of each function's first value.
    starts: Vec<u32>,
    shared: FxHashMap<Shared<'a>, u32>,
    /// What has arrived where and is yet to be passed on: a function, or `None` for the unknown.
    arrivals: Vec<(u32, Option<u32>)>,
}

impl<'a> Callees<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (places, starts, shared, arrivals) = Default::default();
        let mut flow = Self { program, places, starts, shared, arrivals };
        for function in program.functions.values() {
            flow.starts.push(flow.places.len() as u32);
            flow.places.resize_with(flow.places.len() + function.values.len(), Place::default);
        }
        program.functions.values().enumerate().for_each(|(number, function)| flow.read(number, function));
        while let Some((place, function)) = flow.arrivals.pop() {
            flow.arrive(place, function);
        }
        flow
    }

    /// The functions that a value of the function at a position may be, and whether it is likely to be nothing else.
    pub fn of(&self, function: usize, value: ValueId) -> (impl Iterator<Item = &'a Symbol>, bool) {
        let place = &self.places[(self.starts[function] + value.0) as usize];
        (place.functions.iter().map(|&number| &self.program.functions[number as usize].symbol), !place.is_open)
    }

    fn place(&mut self, shared: Shared<'a>) -> u32 {
        let is_open = matches!(shared, Shared::Property(_));
        *self.shared.entry(shared).or_insert_with(|| {
            self.places.push(Place { is_open, ..Place::default() });
            self.places.len() as u32 - 1
        })
    }

    fn link(&mut self, from: u32, to: u32) {
        let source = &mut self.places[from as usize];
        source.flows_to.push(to);
        let present = source.functions.iter().copied().map(Some).chain(source.is_open.then_some(None));
        self.arrivals.extend(present.map(|function| (to, function)));
    }

    fn read(&mut self, number: usize, function: &'a Function) {
        let (start, definitions) = (self.starts[number], function.definitions());
        let may_be_function = |value: &ValueId| {
            matches!(
                function[*value].prediction.non_null(),
                Prediction::Any | Prediction::Function | Prediction::Object(_)
            )
        };
        let name_in = |value: ValueId| definitions[value.index()].filter(|it| it.opcode == String).map(|it| it.text(0));
        for inst in function.insts() {
            let (operand, result) = (|at: usize| start + inst.operands[at].0, inst.result.map(|it| start + it.0));
            for target in &inst.targets {
                let pairs = target.arguments.iter().zip(&function[target.block].parameters);
                pairs.for_each(|(from, to)| self.link(start + from.0, start + to.0));
            }
            let mut store = |at: usize, shared| {
                if may_be_function(&inst.operands[at]) {
                    let to = self.place(shared);
                    self.link(operand(at), to);
                }
            };
            match inst.opcode {
                SetProperty | SloppySetProperty | DefineProperty => store(1, Shared::Property(inst.text(0))),
                DefineMethod if let Some(name) = name_in(inst.operands[1]) => store(2, Shared::Property(name)),
                Object => (0..inst.operands.len()).for_each(|at| store(at, Shared::Property(inst.text(at)))),
                StoreGlobal => store(0, Shared::Global(inst.symbol(0))),
                Return => store(0, Shared::Result(number)),
                StoreField => self.link(operand(1), operand(0)),
                Call | Construct => self.places[operand(0) as usize].calls.push((start, inst)),
                _ => {}
            }
            let Some(result) = result.filter(|_| may_be_function(&inst.value())) else { continue };
            match inst.opcode {
                MakeClosure => {
                    self.arrivals
                        .push((result, self.program.functions.get_index_of(inst.symbol(0)).map(|it| it as u32)));
                    for at in 0..inst.operands.len() {
                        self.share(operand(at), Shared::Capture(inst.symbol(0), at as i64));
                    }
                }
                Captured => self.share(result, Shared::Capture(&function.symbol, inst.integer(0))),
                Predict | CheckInitialized | LoadField => self.link(operand(0), result),
                GetProperty | GetSuperProperty | LoadGlobal => {
                    let is_global = inst.opcode == LoadGlobal;
                    let from = self.place(if is_global {
                        Shared::Global(inst.symbol(0))
                    } else {
                        Shared::Property(inst.text(0))
                    });
                    self.link(from, result);
                }
                Call | NewRecord | Undefined | Null | Empty => {}
                _ => self.arrivals.push((result, None)),
            }
        }
    }

    /// A variable's record stands for what it holds, so what a closure stores flows out of it too.
    fn share(&mut self, place: u32, capture: Shared<'a>) {
        let capture = self.place(capture);
        self.link(place, capture);
        self.link(capture, place);
    }

    fn arrive(&mut self, at: u32, function: Option<u32>) {
        let place = &mut self.places[at as usize];
        match function {
            Some(function) if place.functions.contains(&function) => return,
            Some(_) if place.functions.len() == MOST_FOLLOWED => return self.arrive(at, None),
            Some(function) => place.functions.push(function),
            None if std::mem::replace(&mut place.is_open, true) => return,
            None => {}
        }
        self.arrivals.extend(place.flows_to.iter().map(|&to| (to, function)));
        for (start, call) in place.calls.clone() {
            match function {
                Some(function) => self.call(start, call, function as usize),
                None => self.arrivals.push((start + call.value().0, None)),
            }
        }
    }

    fn call(&mut self, start: u32, call: &Inst, number: usize) {
        let callee = &self.program.functions[number];
        let fixed = callee.parameters().len() - usize::from(callee.signature.variadic);
        for (argument, parameter) in
            call.operands[2..].iter().zip(&callee.parameters()[Function::IMPLICIT_PARAMETERS..fixed])
        {
            self.link(start + argument.0, self.starts[number] + parameter.0);
        }
        if call.opcode == Call && matches!(callee.signature.kind, FunctionKind::Plain | FunctionKind::Method) {
            let result = self.place(Shared::Result(number));
            self.link(result, start + call.value().0);
        }
    }
}
