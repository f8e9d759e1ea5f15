//! What sorts of value reach each place of the program's flow graph. This is what predicts in code that has no types.
//!
//! It runs on the graph that [`Callees`] has completed with an edge for each argument and result.

use super::Summaries;
use super::callees::{Callees, PlaceId};
use crate::data::{Kinds, Prediction};
use crate::summary::Transfer;

pub(super) struct PlaceKinds(Vec<Kinds>);

impl PlaceKinds {
    pub fn new(summaries: &Summaries, graph: &Callees) -> Self {
        let count = graph.place_count();
        let mut solver =
            Solver { graph, kinds: vec![Kinds::NONE; count], derived: vec![Vec::new(); count], pending: Vec::new() };
        for (function, summary) in summaries.values().enumerate() {
            let places = graph.places_of(function);
            for &(own, kinds) in &summary.flow.sources {
                solver.add(places[own as usize], kinds);
            }
            for &(from, transfer, to) in &summary.flow.derivations {
                let to = Some(places[to as usize]).filter(|&to| !graph.is_fixed(to));
                solver.derived[places[from as usize] as usize].extend(to.map(|to| (transfer, to)));
            }
        }
        graph.omitted_parameters().for_each(|place| solver.add(place, Kinds::NULLISH));
        solver.settle();
        // What nothing is seen to reach gets its values some other way, such as from JSON or from a built-in's call.
        for place in 0..count {
            if (solver.kinds[place] | Kinds::NULLISH) == Kinds::NULLISH && !graph.is_fixed(place as PlaceId) {
                solver.add(place as PlaceId, Kinds::UNKNOWN);
            }
        }
        solver.settle();
        Self(solver.kinds)
    }

    /// A prediction for each of one function's places.
    pub fn predictions(&self, places: &[PlaceId]) -> Vec<Prediction> {
        places.iter().map(|&place| self.0[place as usize].prediction()).collect()
    }
}

struct Solver<'a> {
    graph: &'a Callees,
    kinds: Vec<Kinds>,
    derived: Vec<Vec<(Transfer, PlaceId)>>,
    /// The places that have gained a kind, and have yet to pass it on.
    pending: Vec<PlaceId>,
}

impl Solver<'_> {
    fn add(&mut self, place: PlaceId, more: Kinds) {
        let kinds = &mut self.kinds[place as usize];
        if (*kinds | more) != *kinds {
            *kinds = *kinds | more;
            self.pending.push(place);
        }
    }

    fn settle(&mut self) {
        while let Some(place) = self.pending.pop() {
            let kinds = self.kinds[place as usize];
            self.graph.successors(place).iter().for_each(|&next| self.add(next, kinds));
            for position in 0..self.derived[place as usize].len() {
                let (transfer, next) = self.derived[place as usize][position];
                self.add(next, transfer.apply(kinds));
            }
        }
    }
}
