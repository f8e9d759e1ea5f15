//! Counts what instantiating a class would make, before anything is made. A body has no branches, so this is exact.

use super::abridged;
use crate::Error;
use crate::om::graph::{Graph, Instance};
use crate::om::model::{Cell, Draft, Opcode, ValueId};

/// What one instance of a class makes, including the instances inside it. The counts saturate, since they can grow
/// exponentially with the number of classes.
#[derive(Clone, Copy, Default)]
struct Count {
    objects: u64,
    slots: u64,
    /// How many ops make a new value. The others, such as a read of a field, give a value that exists already.
    cells: u64,
}

impl Count {
    fn add(&mut self, other: Self) {
        self.objects = self.objects.saturating_add(other.objects);
        self.slots = self.slots.saturating_add(other.slots);
        self.cells = self.cells.saturating_add(other.cells);
    }

    fn bytes(self) -> u64 {
        [(self.objects, size_of::<Instance>()), (self.slots, size_of::<ValueId>()), (self.cells, size_of::<Cell>())]
            .iter()
            .fold(0, |sum, &(count, size)| count.saturating_mul(size as u64).saturating_add(sum))
    }
}

/// The count for each class, which is worked out when it is first needed.
pub(super) struct Census(Vec<Option<Count>>);

impl Census {
    pub fn new(model: &Draft) -> Self {
        Self(vec![None; model.classes.len()])
    }

    /// Refuses a class that is recursive or too large. Otherwise it gives how many bytes of the memory limit are left
    /// for strings, lists and big integers, whose sizes cannot be known beforehand.
    pub fn admit(&mut self, graph: &Graph<'_>, class: usize) -> Result<u64, Error> {
        /// Ids have 32 bits. This limit keeps within those, and leaves room for the values of the arguments.
        const MOST_VALUES: u64 = 3 << 30;
        let count = self.count(graph, class)?;
        let limits = graph.limits;
        let class = &graph.model.classes[class];
        let name = &graph.model[class.name];
        let held = graph.cells.len().max(graph.slots.len()) as u64;
        let message = if count.objects > limits.objects {
            let more = if count.objects == u64::MAX { "at least " } else { "" };
            format!("`{name}` is too large: its {more}{} objects pass the limit of {}", count.objects, limits.objects)
        } else if count.bytes() > limits.memory {
            limits.too_much_memory()
        } else if count.slots.saturating_add(held) > MOST_VALUES {
            format!("`{name}` is too large: an evaluator has a limit of {MOST_VALUES} values")
        } else {
            return Ok(limits.memory - count.bytes());
        };
        Err(graph.model.error(class.place, message))
    }

    /// Walks depth first through the classes that `root` instantiates. To meet a class that is still open is recursion.
    fn count(&mut self, graph: &Graph<'_>, root: usize) -> Result<Count, Error> {
        let classes = &graph.model.classes;
        let start = |index: usize| {
            let class = &classes[index];
            let objects = u64::from(!class.is_external());
            (index, 0, Count { objects, slots: objects * u64::from(class.local_count()), cells: 0 })
        };
        // The stack of classes that are being counted. Each has the index of its next op, and its count so far.
        let mut open = vec![start(root)];
        let mut is_open = vec![false; classes.len()];
        is_open[root] = true;
        while let Some((class, next, sum)) = open.last_mut().filter(|_| self.0[root].is_none()) {
            let Some(op) = classes[*class].ops.get(*next) else {
                self.0[*class] = Some(*sum);
                is_open[*class] = false;
                open.pop();
                continue;
            };
            if op.opcode == Opcode::Object {
                let inner = graph.class_made(op.ty);
                if let Some(count) = self.0[inner] {
                    sum.add(count);
                } else if std::mem::replace(&mut is_open[inner], true) {
                    let ring: Vec<_> =
                        open.iter().map(|it| it.0).skip_while(|&it| it != inner).chain([inner]).collect();
                    let names = ring.iter().map(|&class| format!("`{}`", &graph.model[classes[class].name]));
                    let message = format!("a recursive class has no end: {}", abridged(names, " instantiates "));
                    return Err(graph.model.error(op.place, message));
                } else {
                    open.push(start(inner));
                    continue;
                }
            } else if op.opcode == Opcode::ElaboratedObject {
                sum.add(Count { objects: 1, slots: classes[*class].operands(op).len() as u64, cells: 0 });
            }
            let is_new =
                !matches!(op.opcode, Opcode::Constant | Opcode::ObjectField | Opcode::AnyCast | Opcode::JsThis);
            sum.add(Count { cells: is_new.into(), ..Count::default() });
            *next += 1;
        }
        Ok(self.0[root].unwrap_or_default())
    }
}
