//! Which functions each call may reach, by following closures through the whole program.
//!
//! The functions' graphs of places are joined at the places that they share. All properties of one name count as one
//! place, and what passes through an element or a built-in is lost. So the answer is a prediction.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Summaries;
use super::globals::Globals;
use crate::data::{FunctionKind, Symbol};
use crate::summary::{Flow, NOTHING, Shared, UNKNOWN};

/// A place follows no more functions than this.
const MOST_FOLLOWED: usize = 12;

/// What one call probably reaches.
#[derive(Clone, Debug, Hash)]
pub(crate) struct PredictedCall {
    pub site: u32,
    /// In the order of their symbols.
    pub functions: Vec<Symbol>,
    /// Whether nothing else has been seen to flow there.
    pub is_closed: bool,
    /// Whether nothing else can.
    pub is_certain: bool,
}

/// A function, by its position in the program.
type FunctionId = u32;
pub(super) type PlaceId = u32;

#[derive(Default)]
struct Place {
    functions: SmallVec<[FunctionId; 2]>,
    /// Whether something else may be here too.
    is_open: bool,
    /// Whether nothing can flow into it.
    is_fixed: bool,
    /// Whether it is a parameter that some call gives no argument.
    is_omitted: bool,
    flows_to: SmallVec<[PlaceId; 2]>,
    /// The calls of what is here, each as a function and a position among its calls.
    calls: SmallVec<[(FunctionId, u32); 1]>,
}

pub(super) struct Callees {
    places: Vec<Place>,
    /// For each function, the place that each of its own is.
    renumbered: Vec<Vec<PlaceId>>,
}

impl Callees {
    pub fn new(summaries: &Summaries) -> Self {
        let callees = Self { places: Vec::new(), renumbered: Vec::new() };
        let mut solver = Solver { summaries, callees, shared: FxHashMap::default(), arrivals: Vec::new() };
        solver.add_place(Place { is_fixed: true, ..Place::default() });
        solver.add_place(Place { is_fixed: true, is_open: true, ..Place::default() });
        summaries.values().zip(0..).for_each(|(summary, function)| solver.add(function, &summary.flow));
        while let Some((place, function)) = solver.arrivals.pop() {
            solver.arrive(place, function);
        }
        solver.callees
    }

    pub fn place_count(&self) -> usize {
        self.places.len()
    }

    /// The place that each of a function's own is.
    pub fn places_of(&self, function: usize) -> &[PlaceId] {
        &self.renumbered[function]
    }

    pub fn successors(&self, place: PlaceId) -> &[PlaceId] {
        &self.places[place as usize].flows_to
    }

    pub fn is_fixed(&self, place: PlaceId) -> bool {
        self.places[place as usize].is_fixed
    }

    pub fn omitted_parameters(&self) -> impl Iterator<Item = PlaceId> {
        self.places.iter().zip(0..).filter(|(place, _)| place.is_omitted && !place.is_fixed).map(|(_, id)| id)
    }

    pub fn calls_in(&self, summaries: &Summaries, globals: &Globals, function: &Symbol) -> Vec<PredictedCall> {
        let Some((number, _, summary)) = summaries.get_full(function) else { return Vec::new() };
        let mut calls = Vec::new();
        for call in &summary.flow.calls {
            let place = &self.places[self.renumbered[number][call.callee as usize] as usize];
            let certain = call.known.as_ref().and_then(|known| globals.resolve(known));
            let mut functions: Vec<_> = match certain {
                Some(function) => vec![function.clone()],
                None => {
                    place.functions.iter().filter_map(|&it| Some(summaries.get_index(it as usize)?.0.clone())).collect()
                }
            };
            functions.sort();
            if !functions.is_empty() {
                calls.push(PredictedCall {
                    site: call.site,
                    functions,
                    is_closed: !place.is_open,
                    is_certain: certain.is_some(),
                });
            }
        }
        calls
    }
}

struct Solver<'a> {
    summaries: &'a Summaries,
    callees: Callees,
    shared: FxHashMap<&'a Shared, PlaceId>,
    /// What has arrived where and is yet to be passed on: a function, or `None` for the unknown.
    arrivals: Vec<(PlaceId, Option<FunctionId>)>,
}

impl<'a> Solver<'a> {
    fn add_place(&mut self, place: Place) -> PlaceId {
        self.callees.places.push(place);
        self.callees.places.len() as PlaceId - 1
    }

    fn add(&mut self, function: FunctionId, flow: &'a Flow) {
        let mut known = vec![None; flow.places as usize];
        known.iter_mut().zip([NOTHING, UNKNOWN]).for_each(|(place, fixed)| *place = Some(fixed));
        for (shared, own) in &flow.shared {
            let is_open = matches!(shared, Shared::Property(_));
            let is_fixed = matches!(shared, Shared::Predicted(_));
            let place = self.shared.get(shared).copied();
            let place = place.unwrap_or_else(|| self.add_place(Place { is_open, is_fixed, ..Place::default() }));
            self.shared.insert(shared, place);
            known[*own as usize] = Some(place);
        }
        let places = Vec::from_iter(known.into_iter().map(|it| it.unwrap_or_else(|| self.add_place(Place::default()))));
        self.arrivals.extend(flow.opaque.iter().map(|&own| (places[own as usize], None)));
        for &(from, to) in &flow.links {
            self.link(places[from as usize], places[to as usize]);
        }
        for (own, closure) in &flow.closures {
            self.arrivals
                .push((places[*own as usize], self.summaries.get_index_of(closure).map(|it| it as FunctionId)));
        }
        for (call, position) in flow.calls.iter().zip(0..) {
            let callee = &mut self.callees.places[places[call.callee as usize] as usize];
            callee.calls.push((function, position));
            if callee.is_open {
                self.arrivals.push((places[call.result as usize], None));
            }
        }
        self.callees.renumbered.push(places);
    }

    fn link(&mut self, from: PlaceId, to: PlaceId) {
        if self.callees.is_fixed(to) {
            return;
        }
        let source = &mut self.callees.places[from as usize];
        source.flows_to.push(to);
        let present = source.functions.iter().copied().map(Some).chain(source.is_open.then_some(None));
        self.arrivals.extend(present.map(|function| (to, function)));
    }

    fn arrive(&mut self, at: PlaceId, function: Option<FunctionId>) {
        let place = &mut self.callees.places[at as usize];
        match function {
            _ if place.is_fixed => return,
            Some(function) if place.functions.contains(&function) => return,
            Some(_) if place.functions.len() == MOST_FOLLOWED => return self.arrive(at, None),
            Some(function) => place.functions.push(function),
            None if std::mem::replace(&mut place.is_open, true) => return,
            None => {}
        }
        self.arrivals.extend(place.flows_to.iter().map(|&to| (to, function)));
        for (caller, position) in place.calls.clone() {
            self.call(caller as usize, position as usize, function);
        }
    }

    /// Joins a call to a function that it has turned out to reach.
    fn call(&mut self, caller: usize, position: usize, callee: Option<FunctionId>) {
        let summaries = self.summaries;
        let call = &summaries[caller].flow.calls[position];
        let place = |solver: &Self, function: usize, own: u32| solver.callees.renumbered[function][own as usize];
        let result = place(self, caller, call.result);
        let Some((callee, (symbol, summary))) =
            callee.and_then(|it| Some((it as usize, summaries.get_index(it as usize)?)))
        else {
            return self.arrivals.push((result, None));
        };
        for (position, &parameter) in summary.flow.parameters.iter().enumerate() {
            let parameter = place(self, callee, parameter);
            match call.arguments.get(position) {
                Some(&argument) => self.link(place(self, caller, argument), parameter),
                None => self.callees.places[parameter as usize].is_omitted = true,
            }
        }
        let returns = !call.constructs && matches!(summary.signature.kind, FunctionKind::Plain | FunctionKind::Method);
        if let Some(&returned) = self.shared.get(&Shared::Result(symbol.clone())).filter(|_| returns) {
            self.link(returned, result);
        }
    }
}
