//! A lower bound on the size of a value's JSON. A list is written each time that it is met, so a small graph can have
//! an enormous text; this finds that out in time linear in the graph.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::om::Value;
use crate::om::model::Data;

/// The size of a text that is not indented, and its number of line breaks. Each level of nesting adds two bytes to each
/// line.
#[derive(Clone, Copy, Default)]
struct Size {
    bytes: u64,
    lines: u64,
}

impl Size {
    fn add_element(&mut self, element: Self) {
        let indented = element.bytes.saturating_add(element.lines.saturating_mul(2));
        self.bytes = self.bytes.saturating_add(indented).saturating_add("\n  ".len() as u64);
        self.lines = self.lines.saturating_add(element.lines).saturating_add(1);
    }
}

pub(super) fn least_size(root: Value<'_>) -> u64 {
    let mut lists = FxHashMap::default();
    let mut objects = FxHashSet::default();
    let mut total = 0u64;
    // The stack of lists and objects that are being measured. Each has the index of its next part, and its size so far.
    let mut open = vec![(root, 0, Size::default())];
    objects.insert(root.id);
    while let Some((holder, next, size)) = open.last_mut() {
        let Some((_, part)) = holder.part(*next) else {
            // A list is written wherever it is used, so its size is remembered for each holder to add. An object is
            // written in full just once, so its size goes straight into the total.
            match holder.cell().data {
                Data::List(_) if holder.id != root.id => _ = lists.insert(holder.id, *size),
                _ => total = total.saturating_add(size.bytes),
            }
            open.pop();
            continue;
        };
        let bytes = |bytes| Some(Size { bytes, lines: 0 });
        let known = match &part.cell().data {
            Data::List(_) => lists.get(&part.id).copied(),
            Data::Object(_) if objects.insert(part.id) => None,
            Data::String(text) => bytes(text.units().len() as u64),
            Data::Integer(integer) => bytes(integer.heap_size().saturating_sub(64) * 2),
            Data::Path(path) => bytes(path.length()),
            _ => bytes(1),
        };
        match known {
            Some(known) => {
                size.add_element(known);
                *next += 1;
            }
            None => open.push((part, 0, Size::default())),
        }
    }
    total
}
