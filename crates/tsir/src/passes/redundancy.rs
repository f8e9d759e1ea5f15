//! Drops each computation, check and load that has been done already, with nothing since that could change it.
//!
//! It asks an op only for its [`Effects`], so it works on any dialect. It knows a few more rules for the ops of fast copies.

use indexmap::IndexMap;
use pliron::context::Context;
use pliron::r#type::TypeHandle;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::carry::load_after;
use super::simplify::simplify;
use crate::analysis::Loops;
use crate::dialect::View::*;
use crate::dialect::{Effects, Opcode};
use crate::ir::Attrs;
use crate::ir::prelude::*;

/// An op, apart from where it is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    opcode: Opcode,
    attrs: Attrs,
    inputs: SmallVec<[Value; 2]>,
    /// For an op of another dialect: its name and attributes, and its results' types.
    foreign: Option<std::boxed::Box<(std::string::String, Vec<TypeHandle>)>>,
}

type Results = SmallVec<[Value; 1]>;

/// The results that depend on memory and still hold, each with what it was read from.
type Available = IndexMap<Key, (Results, Effects), FxBuildHasher>;

pub(super) fn remove(ir: &mut Module, function: FunctionOp) {
    let loops = Loops::new(ir, function);
    let mut pass = Numbering { ir, loops: &loops, timeless: FxHashMap::default(), available: Available::default() };
    let mut at_end = FxHashMap::<Block, Available>::default();
    for &block in loops.cfg().blocks() {
        let inner = loops.with_header(block);
        let ways_in =
            loops.cfg().predecessors(block).iter().filter(|&&from| inner.is_none_or(|inner| !inner.contains(from)));
        let mut ways_in = ways_in.map(|from| at_end.get(from));
        pass.available = ways_in.next().flatten().cloned().unwrap_or_default();
        ways_in.for_each(|other| {
            pass.available.retain(|key, known| other.and_then(|other| other.get(key)) == Some(known))
        });
        if let Some(inner) = inner {
            pass.forget(&Effects::written_by(pass.ir, inner.blocks().flat_map(|block| block.ops(pass.ir))));
        }
        block.ops(pass.ir).into_iter().for_each(|op| pass.visit(op));
        at_end.insert(block, std::mem::take(&mut pass.available));
    }
    simplify(ir, function);
}

struct Numbering<'a> {
    ir: &'a mut Module,
    loops: &'a Loops,
    /// The results that depend on no memory, with the blocks that have them.
    timeless: FxHashMap<Key, Vec<(Block, Results)>>,
    available: Available,
}

/// The value behind any checks of it.
pub(super) fn unchecked(context: &Context, mut checked: Value) -> Value {
    while let Some(
        CheckLayout { object: value, .. }
        | CheckKeys { object: value, .. }
        | CheckObject { object: value, .. }
        | CheckArray { array: value, .. }
        | CheckPristineArray { array: value, .. }
        | CheckNumberArray { array: value, .. }
        | CheckString { string: value, .. }
        | CheckFunction { function: value, .. }
        | CheckIndex { index: value, .. }
        | CheckCollection { collection: value, .. }
        | CheckPresent { value, .. }
        | Predict { value },
    ) = checked.definition(context)
    {
        checked = value;
    }
    checked
}

impl Numbering<'_> {
    fn key(&self, opcode: Opcode, attrs: Attrs, inputs: &[Value]) -> Key {
        Key { opcode, attrs, inputs: inputs.iter().map(|&input| unchecked(self.ir, input)).collect(), foreign: None }
    }

    fn key_of(&self, op: OpRef) -> Key {
        let ir = &*self.ir;
        let foreign = || (op.name(ir) + &op.foreign_attrs(ir), op.deref(ir).result_types().collect()).into();
        let mut attrs = op.attrs(ir);
        // A stamp stands for all its keys, and the ways to a property do not change what is found.
        if matches!(op.opcode(ir), Opcode::CheckKeys | Opcode::LoadCached) {
            attrs.truncate(1);
        }
        Key { foreign: op.is(ir, Opcode::Foreign).then(foreign), ..self.key(op.opcode(ir), attrs, &op.inputs(ir)) }
    }

    fn find(&self, key: &Key, block: Block) -> Option<Results> {
        let timeless =
            || self.timeless.get(key)?.iter().rfind(|(home, _)| self.loops.dominators().dominates(*home, block));
        self.available.get(key).map(|(results, _)| results).or_else(|| timeless().map(|(_, results)| results)).cloned()
    }

    /// The result of an op with no attributes, if that has been done.
    fn find_value(&self, opcode: Opcode, inputs: &[Value], block: Block) -> Option<Value> {
        self.find(&self.key(opcode, Attrs::new(), inputs), block)?.first().copied()
    }

    fn forget(&mut self, writer: &Effects) {
        if !writer.writes().is_empty() {
            self.available.retain(|_, (_, reader)| !writer.may_change(reader));
        }
    }

    fn visit(&mut self, op: OpRef) {
        let block = op.block(self.ir);
        if let Some(ops) = self.store_within_bounds(op) {
            return ops.into_iter().for_each(|op| self.visit(op));
        }
        let effects = op.effects(self.ir);
        let is_unique = matches!(op.opcode(self.ir), Opcode::Checkpoint | Opcode::Predict) || op.has_regions(self.ir);
        if !effects.is_repeatable() || is_unique {
            self.forget(&effects);
            return self.note_stored(op, &effects);
        }
        let key = self.key_of(op);
        let results = Results::from_slice(&op.results(self.ir));
        if let Some(known) = self.find(&key, block).or_else(|| self.shortcut(op).map(|value| [value].into())) {
            results.iter().zip(&known).for_each(|(own, known)| own.replace_all_uses_with(self.ir, known));
            self.ir.discard(op);
        } else if effects.reads().is_empty() {
            self.timeless.entry(key).or_default().push((block, results));
        } else {
            self.available.insert(key, (results, effects));
        }
    }

    /// What an op gives that only undoes another, or that a stronger check has vouched for.
    fn shortcut(&self, op: OpRef) -> Option<Value> {
        use Opcode as Op;
        let ir = &*self.ir;
        let integer = |value: Value| if let Int { value } = value.definition(ir)? { Some(value) } else { None };
        match op.view(ir) {
            CheckIndex { index, length, .. } => (0..integer(length)?).contains(&integer(index)?).then_some(index),
            CheckNumber { value, .. } | Unbox { value } | UnboxNumber { value }
                if let BoxNumber { number } = value.definition(ir)? =>
            {
                Some(number)
            }
            CheckBigInt { value, .. } => value.is_from(ir, Op::BoxWord).then_some(value),
            LowWord { bigint } if let BoxWord { word, .. } = bigint.definition(ir)? => Some(word),
            Truthy { value } if let BoxBool { truth } = value.definition(ir)? => Some(truth),
            CheckPresent { value, .. } => matches!(
                value.source(ir)?,
                Op::BoxNumber
                    | Op::BoxBool
                    | Op::CheckPresent
                    | Op::LoadCached
                    | Op::LoadExpected
                    | Op::LoadSlot
                    | Op::ReadElement
            )
            .then_some(value),
            CheckObject { object, .. } => {
                matches!(object.source(ir)?, Op::Object | Op::NewObject | Op::CreateThis | Op::Array | Op::MakeClosure)
                    .then_some(object)
            }
            CheckArray { array, .. } => self.find_value(Op::CheckNumberArray, &[array], op.block(ir)),
            CheckPristineArray { array, .. } => [Op::CheckNumberArray, Op::CheckArray]
                .into_iter()
                .find_map(|it| self.find_value(it, &[array], op.block(ir))),
            CheckLayout { keys, object, .. } => {
                let object = unchecked(self.ir, object);
                let of_object = self
                    .available
                    .iter()
                    .filter(|(key, _)| key.opcode == Op::CheckLayout && key.inputs[..] == [object]);
                let has_more_keys = |checked: &Value| matches!(checked.definition(ir), Some(CheckLayout { keys: all, .. }) if all.starts_with(&keys));
                of_object.flat_map(|(_, (results, _))| results).copied().find(has_more_keys)
            }
            _ => None,
        }
    }

    /// Replaces a store that cannot be past the end, since its index has been checked, and gives the new ops.
    fn store_within_bounds(&mut self, op: OpRef) -> Option<[OpRef; 2]> {
        let PutElement { array, index, value, .. } = op.is(self.ir, Opcode::PutElement).then(|| op.view(self.ir))?
        else {
            return None;
        };
        let length = self.find_value(Opcode::Length, &[array], op.block(self.ir))?;
        let index = self.find_value(Opcode::CheckIndex, &[index, length], op.block(self.ir))?;
        let find_elements = self.ir.before(op).emit(Elements { array });
        let elements = find_elements.result(self.ir);
        Some([find_elements, self.ir.rewrite(op, StoreElement { array, elements, index, value })])
    }

    /// Notes what loading would give after a store.
    fn note_stored(&mut self, store: OpRef, effects: &Effects) {
        let Some(place) = effects.writes().first() else { return };
        let Some((load, value)) = load_after(store.view(self.ir)) else { return };
        let (opcode, attrs, mut inputs) = load.into_parts();
        inputs.truncate(opcode.exit_position().unwrap_or(usize::MAX));
        self.available
            .insert(self.key(opcode, attrs, &inputs), ([value].into(), Effects::pure().reading(place.clone())));
    }
}
