//! Fills the slots of instances.
//!
//! An instance starts with a placeholder in each slot. To fill a slot, it is pushed on a stack. If it needs a slot that
//! is not filled yet, that is pushed too, and the first waits. So each slot on the stack needs the one above it, and to
//! need a slot that is already on the stack is a dataflow cycle.
//!
//! An op that makes an object does not wait for its operands: the new object's parameters fetch them later. That is why
//! objects may refer to each other.

use super::abridged;
use super::compute::Computer;
use crate::Error;
use crate::om::graph::{Graph, Instance, Site};
use crate::om::model::{Attr, Cell, Class, Data, InstanceId, Local, Op, Opcode, PlaceId, TypeData, TypeId, ValueId};

/// Marks a slot whose evaluation has not begun.
const PLACEHOLDER: ValueId = ValueId(u32::MAX);
/// Marks a slot that is on the stack.
const WAITING: ValueId = ValueId(u32::MAX - 1);

/// The outcome of trying to fill a slot: another slot that must be filled first, or the value.
enum Progress {
    Needs(Site),
    Done(ValueId),
}

pub(super) struct Worklist<'g, 'm> {
    graph: &'g mut Graph<'m>,
    /// The stack of slots. Each has a count of its operands that are known to be filled, so that an op with many
    /// operands does not check them all again each time that it resumes.
    waiting: Vec<(Site, u32)>,
    /// The values of the operands of the op that is being computed. It is kept here to reuse its allocation.
    operands: Vec<ValueId>,
    /// How many bytes of the memory limit are left for strings, lists and big integers.
    allowance: u64,
}

impl<'g, 'm> Worklist<'g, 'm> {
    pub fn new(graph: &'g mut Graph<'m>, allowance: u64) -> Self {
        Self { graph, waiting: Vec::new(), operands: Vec::new(), allowance }
    }

    /// Makes an object and fills its slots. Each object that this makes appends more slots, which are filled in turn.
    pub fn instantiate(mut self, class: usize, arguments: &[ValueId]) -> Result<ValueId, Error> {
        let model = self.graph.model;
        let mut instance = self.graph.instances.len();
        let Class { name, place, .. } = model.classes[class];
        let ty = model.types.find(TypeData::Class(name)).expect("a model has the type of each class");
        let first_slot = self.graph.slots.len();
        let maker = Site { instance: InstanceId::new(instance), local: Local(0) };
        let root = self.make_object(class, ty, place, maker, false);
        self.graph.slots[first_slot..].iter_mut().zip(arguments).for_each(|(slot, &value)| *slot = value);
        let mut slot = first_slot;
        while slot < self.graph.slots.len() {
            if self.graph.slots[slot] == PLACEHOLDER {
                while self.graph.instances.get(instance + 1).is_some_and(|next| next.first_slot as usize <= slot) {
                    instance += 1;
                }
                let local = Local(slot as u32 - self.graph.instances[instance].first_slot);
                self.fill(Site { instance: InstanceId::new(instance), local })?;
            }
            slot += 1;
        }
        Ok(root)
    }

    fn make_object(&mut self, class: usize, ty: TypeId, place: PlaceId, maker: Site, is_elaborated: bool) -> ValueId {
        let declared = &self.graph.model.classes[class];
        let graph = &mut *self.graph;
        if declared.is_external() {
            return graph.add(Cell { data: Data::Unknown, ty, place });
        }
        let value = graph.add(Cell { data: Data::Object(InstanceId::new(graph.instances.len())), ty, place });
        let first = graph.slots.len();
        let count = if is_elaborated { declared.fields.len() } else { declared.local_count() as usize };
        graph.instances.push(Instance { class: class as u32, first_slot: first as u32, value, maker, is_elaborated });
        graph.slots.resize(first + count, PLACEHOLDER);
        value
    }

    fn fill(&mut self, site: Site) -> Result<(), Error> {
        self.wait_for(site)?;
        while let Some(&(site, ready)) = self.waiting.last() {
            match self.advance(site, ready)? {
                Progress::Needs(other) => self.wait_for(other)?,
                Progress::Done(value) => {
                    let slot = self.graph.slot(site);
                    self.graph.slots[slot] = value;
                    self.waiting.pop();
                }
            }
        }
        Ok(())
    }

    fn wait_for(&mut self, site: Site) -> Result<(), Error> {
        let slot = self.graph.slot(site);
        if std::mem::replace(&mut self.graph.slots[slot], WAITING) == WAITING {
            return Err(self.cycle(site));
        }
        self.waiting.push((site, 0));
        Ok(())
    }

    fn read(&self, site: Site) -> Progress {
        match self.graph.slots[self.graph.slot(site)] {
            PLACEHOLDER | WAITING => Progress::Needs(site),
            value => Progress::Done(value),
        }
    }

    /// The op that computes a slot. It is `None` for a parameter, or a field of an elaborated object, since those are
    /// operands of the op that made the object.
    fn op(&self, Site { instance, local }: Site) -> Option<&'m Op> {
        self.graph.class(instance).op(local).filter(|_| !self.graph.instances[instance.index()].is_elaborated)
    }

    /// Tries to fill the slot on top of the stack, whose first `ready` operands are known to be filled.
    fn advance(&mut self, site: Site, ready: u32) -> Result<Progress, Error> {
        let Instance { maker, value: this, .. } = self.graph.instances[site.instance.index()];
        let Some(op) = self.op(site) else {
            let given = self.graph.class(maker.instance).operands(self.op(maker).expect("an op has made the object"));
            return Ok(self.read(Site { local: given[site.local.0 as usize], ..maker }));
        };
        if matches!(op.opcode, Opcode::Object | Opcode::ElaboratedObject) {
            let class = self.graph.class_made(op.ty);
            let is_elaborated = op.opcode == Opcode::ElaboratedObject;
            return Ok(Progress::Done(self.make_object(class, op.ty, op.place, site, is_elaborated)));
        }
        let operands = self.graph.class(site.instance).operands(op).iter().map(|&local| Site { local, ..site });
        let mut unchecked = operands.clone().enumerate().skip(ready as usize);
        if let Some((ready, operand)) = unchecked.find(|it| matches!(self.read(it.1), Progress::Needs(_))) {
            self.waiting.last_mut().expect("this is the last").1 = ready as u32;
            return Ok(Progress::Needs(operand));
        }
        self.operands.clear();
        self.operands.extend(operands.map(|operand| self.graph.slots[self.graph.slot(operand)]));
        let first = self.operands.first().map(|value| &self.graph.cells[value.index()].data);
        Ok(Progress::Done(match (op.opcode, &op.attr, first) {
            (_, &Attr::Constant(value), _) => value,
            (_, Attr::Field(name), Some(&Data::Object(object))) => {
                let field = self.graph.class(object).fields.get_index_of(name).expect("the verifier has found it");
                return Ok(self.read(self.graph.field(object, field)));
            }
            (Opcode::JsThis, ..) => this,
            (Opcode::AnyCast, _, Some(data)) if !matches!(data, Data::Unknown) => self.operands[0],
            _ => {
                let graph = &*self.graph;
                let operands = &self.operands;
                let data = Computer { graph, operands, allowance: &mut self.allowance }.compute(op);
                let data = data.map_err(|message| graph.model.error(op.place, message))?;
                self.graph.add(Cell { data, ty: op.ty, place: op.place })
            }
        }))
    }

    fn cycle(&self, start: Site) -> Error {
        let ring = self.waiting.iter().map(|it| it.0).skip_while(|&site| site != start);
        let model = self.graph.model;
        let ops = ring.filter_map(|site| Some((site, self.op(site)?))).collect::<Vec<_>>();
        let describe = |&(site, op): &(Site, &Op)| {
            let class = self.graph.class(site.instance);
            let name = class.result_names.split(' ').nth(site.local.0 as usize - class.parameters.len());
            let name = name.filter(|name| !name.is_empty()).map(|name| format!("%{name} = ")).unwrap_or_default();
            let line = model.places[op.place.index()].written.line;
            format!("`{name}{}` in `{}` at line {line}", op.opcode.name(), &model[class.name])
        };
        let chain = abridged(ops.iter().map(describe), ", which needs ");
        model.error(ops[0].1.place, format!("a dataflow cycle: {chain}, which needs the first"))
    }
}
