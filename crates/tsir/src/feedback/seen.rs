//! What one op has met, and the predictions that follow from that.

use std::cmp::Reverse;
use std::ops::Deref;
use std::sync::Arc;

use tsir_runtime::internal::abi::feedback::{Observation, Outcome, ValueKinds};
use tsir_runtime::internal::abi::layout::context::LARGEST_INLINE_CELL;
use tsir_runtime::internal::abi::layout::object::SLOTS;

use crate::data::{ElementType, KeySet, Prediction};

/// A larger object cannot be allocated inline.
const MOST_SLOTS: u32 = (LARGEST_INLINE_CELL - SLOTS) / 8;

/// An observation, with its outcomes from the commonest on.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Seen {
    observation: Observation,
    /// If all its objects have had one layout: the keys of that which any site has used.
    pub keys: Option<Arc<KeySet>>,
}

impl Deref for Seen {
    type Target = Observation;

    fn deref(&self) -> &Observation {
        &self.observation
    }
}

impl Seen {
    pub fn new(mut observation: Observation, keys: Option<Arc<KeySet>>) -> Self {
        observation.outcomes.sort_by_key(|&(_, count)| Reverse(count));
        Self { observation, keys }
    }

    /// How it has gone, if that was always the same.
    pub fn sole_outcome(&self) -> Option<&Outcome> {
        if let [(sole, _)] = &self.outcomes[..] { Some(sole) } else { None }
    }

    pub fn has(&self, outcome: &Outcome) -> bool {
        self.outcomes.iter().any(|(own, _)| own == outcome)
    }

    /// The part of its runs that have gone in some ways, from 0 to 1.
    pub fn part(&self, is_counted: impl Fn(&Outcome) -> bool) -> f64 {
        let counts = self.outcomes.iter().filter(|(outcome, _)| is_counted(outcome)).map(|&(_, count)| count as f64);
        counts.sum::<f64>() / self.count.max(1) as f64
    }

    /// The ways in which at least some part of its runs have gone.
    pub fn usual(&self, least: f64) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(move |&&(_, count)| count as f64 >= least * self.count as f64).map(|it| &it.0)
    }

    /// Whether a cache for one shape would nearly always have served.
    pub fn keeps_shape(&self) -> bool {
        self.switches <= self.count / 32
    }

    fn rooms(&self) -> impl Iterator<Item = (u32, u32)> {
        let room = |(outcome, _): &(Outcome, u64)| match *outcome {
            Outcome::Room { asked, needed } => Some((asked, needed)),
            _ => None,
        };
        self.outcomes.iter().filter_map(room)
    }

    /// How many slots to give an object whose constructors ask for so many, so that it has room for the keys that it gets later.
    pub fn capacity_for(&self, asked: u32) -> u32 {
        let growth = self.rooms().map(|(asked, needed)| needed.saturating_sub(asked)).max().unwrap_or(0);
        asked.saturating_add(growth).min(MOST_SLOTS).max(asked)
    }

    /// How many slots its objects need, if they have all been of one class and fit in a cell that is allocated inline.
    pub fn sole_capacity(&self) -> Option<u32> {
        self.sole_outcome().and(self.rooms().next()).map(|(_, needed)| needed).filter(|&needed| needed <= MOST_SLOTS)
    }
}

/// What a value probably is, given the kinds that it has had and a guess from its type. The guess is kept where it says more.
pub(crate) fn refined(guess: &Prediction, kinds: ValueKinds) -> Prediction {
    let present = kinds.without(ValueKinds::NULLISH | ValueKinds::EMPTY);
    let sure =
        if is_predicted_by(guess.non_null(), present) { guess.non_null().clone() } else { prediction_of(present) };
    if sure != Prediction::Any && present != kinds { Prediction::Nullable(Arc::new(sure)) } else { sure }
}

/// Whether the guards for a prediction may hold for all of some kinds.
fn is_predicted_by(prediction: &Prediction, kinds: ValueKinds) -> bool {
    kinds.is_only(match prediction {
        Prediction::Any | Prediction::Nullable(_) => return false,
        Prediction::Number => ValueKinds::NUMBER,
        Prediction::String => ValueKinds::STRING,
        Prediction::Boolean => ValueKinds::BOOLEAN,
        Prediction::BigInt => ValueKinds::BIGINT,
        Prediction::Array(_) => ValueKinds::PLAIN_ARRAY | ValueKinds::FROZEN_ARRAY,
        Prediction::TypedArray(element) => ValueKinds::typed_array(*element),
        Prediction::Map => ValueKinds::MAP,
        Prediction::Set => ValueKinds::SET,
        Prediction::Function => ValueKinds::FUNCTION,
        Prediction::Instance(_) | Prediction::Object(_) => ValueKinds::ORDINARY,
    })
}

fn prediction_of(kinds: ValueKinds) -> Prediction {
    use Prediction::*;
    let plain = [Number, String, Boolean, BigInt, Map, Set, Function];
    let compound = || [Array(Arc::default()), Object(Arc::default())];
    let typed = ElementType::ALL.into_iter().map(TypedArray);
    let fits = |prediction: &Prediction| is_predicted_by(prediction, kinds);
    plain.into_iter().chain(typed).find(fits).or_else(|| compound().into_iter().find(fits)).unwrap_or_default()
}
