//! Makes each instance in its final shape: a constructor's first stores to `this` become a few ops with *layouts*,
//! most often one.
//!
//! Layouts that start with the same keys agree on which of those hold numbers, so an instance of a subclass has the
//! layouts of all its ancestors.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::abi::layout::shape::LAYOUT_POSITIONS;

use crate::analysis::{Classes, Dominators, Globals, Loops, Numbers};
use crate::code::{Attr, BlockId, Function, Inst, Prediction, Program, Symbol, Text, ValueId};
use crate::dialect::Opcode::*;

/// The masks of a layout have a bit for each key.
const MOST_KEYS: usize = 60;

/// Stores to `this` that can all be done at the place of the last.
struct Batch {
    block: BlockId,
    /// Where they are in the block. In a base class the first batch starts with the op that makes `this`.
    positions: Vec<usize>,
    fields: IndexMap<Text, ValueId>,
    /// The mask of the fields that are assigned and not defined.
    assigned: i64,
    /// How many keys the object has beforehand.
    first_slot: usize,
}

/// How a constructor gives `this` its fields.
struct Birth {
    this: ValueId,
    batches: Vec<Batch>,
    /// The keys of the parent's layout, then those of the batches.
    keys: Vec<Text>,
}

pub(super) fn gather(program: &mut Program) {
    let classes = Classes::new(program, &Globals::new(program));
    let mut births = IndexMap::<Symbol, Birth>::new();
    let roots = classes.all.iter().filter(|(_, class)| !class.is_derived);
    for symbol in roots.flat_map(|(root, _)| classes.family(root)) {
        let inherited =
            classes.all[symbol].parent.as_ref().map_or(Some(&[][..]), |parent| Some(&births.get(parent)?.keys));
        let birth = inherited.and_then(|inherited| find_birth(&program.functions[symbol], inherited, &classes));
        births.extend(birth.map(|birth| (symbol.clone(), birth)));
    }
    let unclaimed = unclaimed_slots(program, &births);
    let layouts: FxHashSet<_> = births.values().map(|birth| &birth.keys[..]).collect();
    for (symbol, birth) in &births {
        let function = &mut program.functions[symbol];
        let capacity = if classes.all[symbol].children.is_empty() { function.instance_slots() } else { 0 };
        for batch in birth.batches.iter().rev() {
            let keys = &birth.keys[..batch.first_slot + batch.fields.len()];
            let claims: i64 =
                (0..keys.len()).filter(|&slot| !unclaimed.contains(&keys[..=slot])).map(|slot| 1 << slot).sum();
            let position =
                (1..keys.len()).filter(|&length| layouts.contains(&keys[..length])).count() as u32 % LAYOUT_POSITIONS;
            let numbers = [capacity.into(), batch.assigned, claims, position.into()].map(Attr::Integer);
            rewrite(function, birth.this, batch, numbers.into_iter().chain(keys.iter().cloned().map(Attr::Text)));
        }
    }
}

/// The blocks that run exactly once in any call that returns, in order.
fn spine(function: &Function) -> Vec<BlockId> {
    let (dominators, loops) = (Dominators::new(function), Loops::new(function));
    let returns: Vec<_> = function.block_ids().filter(|&block| function[block].terminator().opcode == Return).collect();
    function
        .block_ids()
        .filter(|&block| loops.depth(block) == 0 && returns.iter().all(|&last| dominators.dominates(block, last)))
        .collect()
}

/// Nothing can see a new `this` until it is used in another way, so defining its fields can wait until then. An
/// assignment may call a setter, and so waits only past ops that have no effect, as do all stores once it is seen.
fn find_birth(function: &Function, inherited: &[Text], classes: &Classes) -> Option<Birth> {
    let definitions = function.definitions();
    let makes_this = |inst: &Inst| match inst.opcode {
        Construct | ConstructSpread => {
            definitions[inst.operands[0].index()].is_some_and(|parent| parent.opcode == GetPrototype)
        }
        opcode => opcode == CreateThis,
    };
    let ops = spine(function)
        .into_iter()
        .flat_map(|block| function[block].insts.iter().enumerate().map(move |(at, inst)| (block, at, inst)));
    let mut ops =
        ops.filter(|(_, _, inst)| !inst.opcode.is_for_debugger()).skip_while(|(_, _, inst)| !makes_this(inst));
    let (block, at, maker) = ops.next().filter(|(_, _, maker)| !maker.caught)?;
    let new_batch =
        |block, positions, first_slot| Batch { block, positions, fields: IndexMap::new(), assigned: 0, first_slot };
    let mut birth = Birth { this: maker.value(), batches: Vec::new(), keys: inherited.to_vec() };
    let mut open = (maker.opcode == CreateThis).then(|| new_batch(block, vec![at], 0));
    // Once `this` has been used in another way, something else may have given it properties.
    let (mut is_unseen, mut is_used) = (open.is_some(), false);
    for (block, at, inst) in ops {
        let is_field = matches!(inst.opcode, DefineProperty | SetProperty)
            && inst.operands[0] == birth.this
            && inst.operands[1] != birth.this
            && !inst.caught;
        let slot = is_field.then(|| birth.keys.iter().position(|key| key == inst.text(0)));
        let joins = match (slot, &open) {
            (Some(Some(slot)), Some(batch)) => slot >= batch.first_slot && batch.assigned == 0,
            (Some(None), _) if birth.keys.len() == MOST_KEYS => break,
            (Some(None), _) if inst.opcode == SetProperty => !is_used && !classes.may_be_accessor(inst.text(0)),
            (slot, _) => slot == Some(None),
        };
        if joins {
            let (batch, is_new) =
                (open.get_or_insert_with(|| new_batch(block, Vec::new(), birth.keys.len())), slot == Some(None));
            batch.assigned |= i64::from(is_new && inst.opcode == SetProperty) << batch.fields.len();
            batch.fields.insert(inst.text(0).clone(), inst.operands[1]);
            batch.positions.push(at);
            birth.keys.extend(is_new.then(|| inst.text(0).clone()));
            continue;
        }
        let uses_this = inst.uses().any(|used| used == birth.this);
        is_used |= uses_this && !matches!(slot, Some(Some(_)));
        is_unseen &= !uses_this && !inst.opcode.is_terminator();
        if uses_this
            || !(inst.opcode.is_removable() || (is_unseen && open.as_ref().is_some_and(|batch| batch.assigned == 0)))
        {
            birth.batches.extend(open.take());
            is_unseen = false;
        }
        // A private field takes a slot too, so the keys after it are not where a layout would have them.
        if matches!(inst.opcode, DefinePrivate | DefineElement | DefineProperty)
            && slot.is_none()
            && inst.operands[0] == birth.this
        {
            break;
        }
    }
    birth.batches.extend(open);
    Some(birth)
}

/// The slots, each as the keys up to it, that something may put other than a number in.
fn unclaimed_slots<'a>(program: &Program, births: &'a IndexMap<Symbol, Birth>) -> FxHashSet<&'a [Text]> {
    let (mut unclaimed, mut slots_named) = (FxHashSet::default(), FxHashMap::<&Text, Vec<&[Text]>>::default());
    for keys in births.values().flat_map(|birth| (1..=birth.keys.len()).map(|length| &birth.keys[..length])) {
        slots_named.entry(&keys[keys.len() - 1]).or_default().push(keys);
    }
    for function in program.functions.values() {
        let numbers = Numbers::new(function);
        if let Some(birth) = births.get(&function.symbol) {
            let fields = birth.batches.iter().flat_map(|batch| batch.fields.values().zip(batch.first_slot..));
            unclaimed
                .extend(fields.filter(|(value, _)| !numbers.is_number(**value)).map(|(_, slot)| &birth.keys[..=slot]));
        }
        for store in function.insts().filter(|inst| inst.opcode == SetProperty && !numbers.is_number(inst.operands[1]))
        {
            let own = match function[store.operands[0]].prediction.non_null() {
                Prediction::Instance(class) => births.get(class).map(|birth| &birth.keys),
                _ => None,
            };
            let slots = slots_named.get(store.text(0)).into_iter().flatten();
            unclaimed.extend(slots.filter(|slot| own.is_none_or(|own| own.starts_with(slot) || slot.starts_with(own))));
        }
    }
    unclaimed
}

fn rewrite(function: &mut Function, this: ValueId, batch: &Batch, attrs: impl Iterator<Item = Attr>) {
    let (first, last) = (batch.positions[0], batch.positions[batch.positions.len() - 1]);
    let leader = function[batch.block].insts[first].clone();
    let with_values = |first: ValueId| [first].into_iter().chain(batch.fields.values().copied()).collect::<Vec<_>>();
    let (prototype, gathered) = if leader.opcode == CreateThis {
        let prototype = Inst { position: leader.position, ..function.make(InstancePrototype, [], &leader.operands) };
        let gathered = leader.replaced_by(NewObject, attrs, &with_values(prototype.value()));
        (Some(prototype), gathered)
    } else {
        (None, Inst { position: leader.position, ..function.make(ExtendObject, attrs, &with_values(this)) })
    };
    let insts = &mut function[batch.block].insts;
    insts.insert(last + 1, gathered);
    batch.positions.iter().rev().for_each(|&position| _ = insts.remove(position));
    // A debugger is shown `this` only once it exists.
    let made = last + 1 - batch.positions.len();
    let shown: Vec<_> =
        insts.extract_if(first..made, |it| it.opcode.is_for_debugger() && it.operands[0] == this).collect();
    let after = made - shown.len() + 1;
    insts.splice(after..after, shown);
    insts.splice(first..first, prototype);
}
