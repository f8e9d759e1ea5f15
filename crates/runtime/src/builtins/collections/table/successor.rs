//! Growing or compacting a large table a little at a time, where pauses must be short.
//!
//! Some time before the table is full it gets a *successor*, and each later change takes a step toward filling that. The table
//! stays the one that is read and traced, and passes on its changes to the entries that have been copied.

use super::{Collection, Entry, bucket_count, capacity_for, storage_size};
use crate::builtins::prelude::*;
use crate::gc::{Gc, Header};
use crate::vm::private_kind;

// With these it takes fewer steps than an eighth of the table's entries.
const CLEARED_IN_A_STEP: usize = 128;
const COPIED_IN_A_STEP: usize = 16;

/// The start of a cell whose remainder is the storage of its table. It is a leaf, since the older table has all its values.
#[repr(C)]
pub struct Successor {
    header: Header,
    table: Collection,
    /// How many of its buckets have been cleared. Copying starts once all have.
    cleared: Cell<usize>,
    /// How many of the older table's entries it has been through.
    copied: Cell<usize>,
}

impl Collection {
    /// Follows a change to the entry of a key, which now has a value or is gone.
    #[inline(never)]
    pub(super) fn work_on_successor(&self, cx: &mut Context, object: Object, key: Value, value: Option<Value>) {
        let Some(successor) = self.successor.get() else {
            if self.used.get() >= self.capacity.get() / 8 * 7 || self.is_mostly_deleted() {
                self.start_successor(cx, object);
            }
            return;
        };
        if successor.table.used.get() > 0
            && let Ok(copy) = successor.table.find(key)
        {
            copy.value.set(value.unwrap_or(Value::EMPTY));
            value.is_none().then(|| copy.key.set(Value::EMPTY));
        }
        self.take_step(cx, object, successor);
    }

    fn start_successor(&self, cx: &mut Context, object: Object) {
        let room = self.len() + self.used.get() as usize / 8 + 4;
        let capacity = capacity_for(room);
        let table = Self::new(self.is_map);
        table.capacity.set(capacity as u32);
        let (cleared, copied) = (Cell::new(0), Cell::new(self.first_live.get() as usize));
        let header = Header::new(private_kind::LEAF, 0);
        let successor = cx.allocate(Successor { header, table, cleared, copied }, storage_size(capacity));
        successor.table.start.set((successor.address() + size_of::<Successor>()) as *mut Entry);
        cx.heap.before_adding(object, self.row_length(), successor);
        self.successor.set(Some(successor));
    }

    /// After the last step, the table has its successor's storage and no successor.
    fn take_step(&self, cx: &mut Context, object: Object, successor: Gc<Successor>) {
        let Successor { table, cleared, copied, .. } = successor.cell();
        let capacity = table.capacity.get() as usize;
        let count = CLEARED_IN_A_STEP.min(bucket_count(capacity) - cleared.get());
        if count > 0 {
            // SAFETY: these are among the buckets, which follow the entries.
            unsafe { table.start.get().add(capacity).cast::<u32>().add(cleared.get()).write_bytes(0, count) };
            return cleared.set(cleared.get() + count);
        }
        for Entry { key, value, serial } in self.entries()[copied.get()..].iter().take(COPIED_IN_A_STEP) {
            copied.set(copied.get() + 1);
            if !key.get().is_empty() {
                table.append(
                    Entry { key: key.clone(), value: value.clone(), serial: *serial },
                    table.free_bucket(key.get()),
                );
            }
        }
        if copied.get() == self.entries().len() {
            // SAFETY: it is an address in the table's storage. The successor's cell is the new storage.
            unsafe { cx.heap.before_moving_out(object, self.row_length(), self.inside_storage(), successor.cast()) };
            self.drop_successor(cx, object);
            self.start.set(table.start.get());
            self.capacity.set(table.capacity.get());
            self.used.set(table.used.get());
            self.first_live.set(0);
        }
    }

    pub(super) fn drop_successor(&self, cx: &mut Context, object: Object) {
        cx.heap.before_dropping(object, self.row_length(), self.successor.get());
        self.successor.set(None);
    }
}
