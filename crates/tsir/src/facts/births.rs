//! Plans how each constructor gives its instance its fields, so that the instance is made in its final shape.
//!
//! Layouts that start with the same keys agree on which of those hold numbers, so an instance of a subclass has the
//! layouts of all its ancestors.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::abi::layout::shape::LAYOUT_POSITIONS;

use super::Summaries;
use super::classes::Classes;
use crate::data::{Layout, Symbol, Text};
use crate::summary::{Construction, Step};

/// The masks of a layout have a bit for each key.
const MOST_KEYS: usize = 60;

/// Stores to `this` that can all be done at the place of the last. Each is known by its position among the steps of the
/// constructor's [`Construction`].
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Batch {
    /// Whether it starts by making `this`.
    pub creates_this: bool,
    pub stores: Vec<usize>,
    /// For each of its keys, the last store to that.
    pub values: Vec<usize>,
    /// The mask of its keys that are assigned and not defined.
    pub assigned: i64,
    /// How many keys the object has beforehand.
    first_slot: usize,
}

impl Batch {
    fn end(&self) -> usize {
        self.first_slot + self.values.len()
    }
}

/// How a constructor gives `this` its fields.
#[derive(Clone, Debug, Hash)]
pub(crate) struct Birth {
    /// Each with the layout that the object has afterwards.
    pub batches: Vec<(Batch, Layout)>,
    /// How many slots the object needs, or 0 if a subclass may need more.
    pub capacity: u32,
}

/// A birth, before the layouts are known.
struct Draft {
    batches: Vec<Batch>,
    /// The keys of the parent's layout, then those of the batches.
    keys: Vec<Text>,
}

pub(super) fn plan(summaries: &Summaries, classes: &Classes) -> FxHashMap<Symbol, Birth> {
    let mut drafts = IndexMap::<&Symbol, Draft>::new();
    for class in classes.rooted() {
        let inherited = classes.parent(class).map_or(Some(&[][..]), |parent| Some(&drafts.get(parent)?.keys));
        let construction = summaries.get(class).and_then(|summary| summary.construction.as_ref());
        let draft =
            construction.zip(inherited).map(|(construction, inherited)| draft(construction, inherited, classes));
        drafts.extend(draft.map(|draft| (class, draft)));
    }
    let unclaimed = unclaimed_slots(summaries, &drafts);
    let finished: FxHashSet<_> = drafts.values().map(|draft| &draft.keys[..]).collect();
    let layout = |keys: &[Text]| Layout {
        claims: (0..keys.len()).filter(|&slot| !unclaimed.contains(&keys[..=slot])).map(|slot| 1 << slot).sum(),
        position: (1..keys.len()).filter(|&length| finished.contains(&keys[..length])).count() as i64
            % i64::from(LAYOUT_POSITIONS),
        keys: keys.to_vec(),
    };
    let birth = |(&class, draft): (&&Symbol, &Draft)| {
        let batches = draft.batches.iter().map(|batch| (batch.clone(), layout(&draft.keys[..batch.end()]))).collect();
        let capacity = if classes.is_extended(class) { 0 } else { summaries[class].codegen.instance_slots };
        (class.clone(), Birth { batches, capacity })
    };
    drafts.iter().map(birth).collect()
}

/// Nothing can see a new `this` until it is used in another way, so defining its fields can wait until then. An
/// assignment may call a setter, and so waits only past ops that have no effect, as do all stores once it is seen.
fn draft(construction: &Construction, inherited: &[Text], classes: &Classes) -> Draft {
    let mut draft = Draft { batches: Vec::new(), keys: inherited.to_vec() };
    let creates_this = construction.creates_this;
    let mut open = creates_this.then(|| Batch { creates_this, ..Batch::default() });
    let mut is_unseen = creates_this;
    // Once `this` has been used in another way, something else may have given it properties.
    let mut is_used = false;
    for (position, (step, _)) in construction.steps.iter().enumerate() {
        let can_wait = match step {
            Step::Store { key, is_assigned } => match draft.keys.iter().position(|known| known == key) {
                Some(slot)
                    if let Some(batch) = open.as_mut().filter(|it| slot >= it.first_slot && it.assigned == 0) =>
                {
                    batch.values[slot - batch.first_slot] = position;
                    batch.stores.push(position);
                    true
                }
                Some(_) => false,
                None if draft.keys.len() == MOST_KEYS => break,
                None if *is_assigned && (is_used || classes.may_be_accessor(key)) => {
                    is_used = true;
                    false
                }
                None => {
                    let batch = open.get_or_insert_with(|| Batch { first_slot: draft.keys.len(), ..Batch::default() });
                    batch.assigned |= i64::from(*is_assigned) << batch.values.len();
                    batch.values.push(position);
                    batch.stores.push(position);
                    draft.keys.push(key.clone());
                    true
                }
            },
            // The keys after it would not be where a layout has them.
            Step::Other { takes_slot: true, .. } => break,
            Step::Other { uses_this, ends_block, .. } => {
                is_used |= uses_this;
                is_unseen && !uses_this && !ends_block && open.as_ref().is_some_and(|batch| batch.assigned == 0)
            }
        };
        if !can_wait {
            draft.batches.extend(open.take());
            is_unseen = false;
        }
    }
    draft.batches.extend(open);
    draft
}

/// The slots, each as the keys up to it, that something may put other than a number in.
fn unclaimed_slots<'a>(summaries: &Summaries, drafts: &'a IndexMap<&Symbol, Draft>) -> FxHashSet<&'a [Text]> {
    let mut unclaimed = FxHashSet::default();
    let mut slots_named = FxHashMap::<&Text, Vec<&[Text]>>::default();
    for (&class, draft) in drafts {
        for (slot, key) in draft.keys.iter().enumerate() {
            slots_named.entry(key).or_default().push(&draft.keys[..=slot]);
        }
        let steps = summaries[class].construction.as_ref().map_or(&[][..], |it| &it.steps);
        let fields = draft.batches.iter().flat_map(|batch| batch.values.iter().zip(batch.first_slot..));
        unclaimed.extend(fields.filter(|&(&store, _)| !steps[store].1).map(|(_, slot)| &draft.keys[..=slot]));
    }
    let stores: FxHashSet<_> = summaries.values().flat_map(|summary| &summary.hints.mixed_stores).collect();
    for (name, class) in stores {
        let own = class.as_ref().and_then(|class| drafts.get(class)).map(|draft| &draft.keys);
        let slots = slots_named.get(name).into_iter().flatten();
        unclaimed.extend(slots.filter(|slot| own.is_none_or(|own| own.starts_with(slot) || slot.starts_with(own))));
    }
    unclaimed
}
