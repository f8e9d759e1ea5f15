//! Makes each instance in its final shape: a constructor's first stores to `this` become one op with a *layout*.
//!
//! Layouts that start with the same keys agree on which of those hold numbers, so an instance of a subclass has the
//! layouts of all its ancestors.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::abi::layout::shape::LAYOUT_POSITIONS;

use crate::analysis::{Classes, Globals, Numbers};
use crate::code::{Attr, BlockId, Function, Inst, Prediction, Program, Symbol, Text, ValueId};
use crate::dialect::Opcode::*;

/// The masks of a layout have a bit for each key.
const MOST_KEYS: usize = 60;

/// The stores that a constructor starts with.
struct Birth {
    block: BlockId,
    /// The op that makes `this`, and the others that are gathered, by their positions in the block.
    positions: Vec<usize>,
    fields: IndexMap<Text, ValueId>,
    /// The mask of the fields that are assigned and not defined.
    assigned: i64,
    /// The keys of the parent's layout, then those of the fields.
    keys: Vec<Text>,
}

pub(super) fn gather(program: &mut Program) {
    let classes = Classes::new(program, &Globals::new(program));
    let mut births = IndexMap::<Symbol, Birth>::new();
    let roots = classes.all.iter().filter(|(_, class)| !class.is_derived);
    for symbol in roots.flat_map(|(root, _)| classes.family(root)) {
        let inherited =
            classes.all[symbol].parent.as_ref().map_or(Some(&[][..]), |parent| Some(&births.get(parent)?.keys));
        let birth = inherited.and_then(|inherited| {
            find_birth(&program.functions[symbol], inherited, |key| classes.may_be_accessor(key))
        });
        births.extend(birth.map(|birth| (symbol.clone(), birth)));
    }
    let unclaimed = unclaimed_slots(program, &births);
    let layouts: FxHashSet<_> = births.values().map(|birth| &birth.keys[..]).collect();
    for (symbol, birth) in &births {
        let keys = &birth.keys;
        let claims: i64 =
            (0..keys.len()).filter(|&slot| !unclaimed.contains(&keys[..=slot])).map(|slot| 1 << slot).sum();
        let position =
            (1..keys.len()).filter(|&length| layouts.contains(&keys[..length])).count() as u32 % LAYOUT_POSITIONS;
        let function = &mut program.functions[symbol];
        let capacity = if classes.all[symbol].children.is_empty() { function.instance_slots() } else { 0 };
        let numbers = [capacity.into(), birth.assigned, claims, position.into()].map(Attr::Integer);
        rewrite(function, birth, numbers.into_iter().chain(keys.iter().cloned().map(Attr::Text)));
    }
}

/// Nothing can see `this` until it is first used in another way, so defining its fields can wait until then. An
/// assignment may call a setter, and so waits only past ops that have no effect.
fn find_birth(function: &Function, inherited: &[Text], may_be_accessor: impl Fn(&Text) -> bool) -> Option<Birth> {
    let definitions = function.definitions();
    let makes_this = |inst: &Inst| match inst.opcode {
        Construct | ConstructSpread => {
            definitions[inst.operands[0].index()].is_some_and(|parent| parent.opcode == GetPrototype)
        }
        opcode => opcode == CreateThis,
    };
    let (block, first) =
        function.block_ids().find_map(|block| Some((block, function[block].insts.iter().position(makes_this)?)))?;
    let insts = &function[block].insts;
    let mut birth =
        Birth { block, positions: vec![first], fields: IndexMap::new(), assigned: 0, keys: inherited.to_vec() };
    let (this, is_base) = (insts[first].value(), insts[first].opcode == CreateThis);
    for (position, inst) in insts.iter().enumerate().skip(first + 1) {
        let is_field =
            matches!(inst.opcode, DefineProperty | SetProperty) && inst.operands[0] == this && inst.operands[1] != this;
        if !is_field {
            // A parent's constructor may have let `this` be seen.
            let can_wait = inst.opcode.is_removable() || (is_base && birth.assigned == 0);
            if can_wait && inst.uses().all(|used| used != this) { continue } else { break }
        }
        let (key, is_new) = (inst.text(0), !birth.fields.contains_key(inst.text(0)));
        let is_assigned = is_new && inst.opcode == SetProperty;
        let repeats_assignment = birth.fields.get_index_of(key).is_some_and(|index| birth.assigned >> index & 1 == 1);
        let is_full = birth.keys.len() == MOST_KEYS;
        if inst.caught
            || is_full
            || repeats_assignment
            || inherited.contains(key)
            || (is_assigned && may_be_accessor(key))
            || (!is_new && birth.assigned != 0)
        {
            break;
        }
        birth.assigned |= i64::from(is_assigned) << birth.fields.len();
        birth.keys.extend(is_new.then(|| key.clone()));
        birth.fields.insert(key.clone(), inst.operands[1]);
        birth.positions.push(position);
    }
    (!insts[first].caught).then_some(birth)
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
            let others = birth
                .fields
                .values()
                .zip(birth.keys.len() - birth.fields.len()..)
                .filter(|(value, _)| !numbers.is_number(**value));
            unclaimed.extend(others.map(|(_, slot)| &birth.keys[..=slot]));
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

fn rewrite(function: &mut Function, birth: &Birth, attrs: impl Iterator<Item = Attr>) {
    let (first, last) = (birth.positions[0], birth.positions[birth.positions.len() - 1]);
    let maker = function[birth.block].insts[first].clone();
    let with_values = |first: ValueId| [first].into_iter().chain(birth.fields.values().copied()).collect::<Vec<_>>();
    let gathered = if maker.opcode == CreateThis {
        let prototype = Inst { position: maker.position, ..function.make(InstancePrototype, [], &maker.operands) };
        let gathered = maker.replaced_by(NewObject, attrs, &with_values(prototype.value()));
        function[birth.block].insts[first] = prototype;
        gathered
    } else if birth.fields.is_empty() {
        return;
    } else {
        Inst { position: maker.position, ..function.make(ExtendObject, attrs, &with_values(maker.value())) }
    };
    let insts = &mut function[birth.block].insts;
    insts.insert(last + 1, gathered);
    birth.positions[1..].iter().rev().for_each(|&position| _ = insts.remove(position));
}
