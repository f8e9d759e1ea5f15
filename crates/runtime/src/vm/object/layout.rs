//! Giving objects the [`Layout`]s that compiled code expects, and finding that they have its [`KeySet`]s.

use super::{Flags, Found, Object, Shape};
use crate::abi::data::{Access, KeySet, KeySetMember, Layout};
use crate::abi::layout::kind;
use crate::vm::context::Context;
use crate::vm::key::Key;
use crate::vm::value::{Completion, Value};

impl Layout {
    /// Each slot's key, and whether it is claimed to hold a number.
    pub(crate) fn keys(&self) -> impl ExactSizeIterator<Item = (Key, bool)> + Clone {
        self.slots.items().iter().map(|slot| {
            // SAFETY: the compiler points each slot at a root that holds a key or `EMPTY`.
            (Key::from_canonical(unsafe { Value::from_bits(*slot.key) }), slot.holds_number != 0)
        })
    }
}

impl Shape {
    /// The shape that [`Object::extend`] last led to from this one, for the same layout. It is remembered only if the
    /// keys were defined and not assigned, since then no setter of a prototype can change the outcome.
    #[inline]
    pub fn grown(self, layout: &Layout) -> Option<Self> {
        let last = self.last_growth.get().filter(|(known, _)| std::ptr::eq(*known, layout));
        last.map(|(_, shape)| shape).or((layout.slots.length == 0).then_some(self))
    }

    /// Whether its slots are claimed to hold numbers wherever the layout's are.
    pub fn claims_as(self, layout: &Layout) -> bool {
        layout.keys().zip(0..self.len()).all(|((_, number), slot)| !number || self.entry(slot).1.has(Flags::NUMBER))
    }
}

impl Object {
    /// Moves the object to a shape that has and lists the layout, if its keys and values fit.
    pub fn adopt(self, cx: &mut Context, layout: &Layout) -> bool {
        let shape = self.shape();
        let length = layout.keys().len();
        let fits = self.kind() == kind::OBJECT
            && !shape.is_dictionary()
            && length <= shape.len().min(shape.capacity as usize)
            && layout.keys().enumerate().all(|(slot, (key, number))| {
                let (own, flags) = shape.entry(slot);
                own == key && flags.has(Flags::WRITABLE) && (!number || self.slot(slot).is_number())
            });
        let claimed = |slot: usize, flags: Flags| {
            layout.slots.items().get(slot).map_or(flags, |slot| flags.with(Flags::NUMBER, slot.holds_number != 0))
        };
        let Some(shape) = fits.then(|| shape.reflagged(cx, claimed)).flatten() else { return false };
        shape.list(layout);
        self.set_shape(cx, shape);
        true
    }

    /// Has the object's shape list some keys, if it has them.
    pub fn list_keys(self, keys: &KeySet) -> bool {
        let shape = self.shape();
        let has = |&KeySetMember { key, slot, access }: &KeySetMember| {
            let allows = |flags: Flags| match access {
                Access::Load => !flags.has(Flags::ACCESSOR),
                Access::StoreNumber => flags.has(Flags::WRITABLE),
                Access::Store => flags.has(Flags::WRITABLE) && !flags.has(Flags::NUMBER),
            };
            let entry = (slot < shape.capacity.min(shape.len() as u32)).then(|| shape.entry(slot as usize));
            // SAFETY: the compiler points each member at a root that holds a key.
            entry.is_some_and(|(own, flags)| own.value().bits() == unsafe { *key } && allows(flags))
        };
        let fits = self.kind() == kind::OBJECT && !shape.is_dictionary() && keys.members.items().iter().all(has);
        if fits {
            shape.list_keys(keys);
        }
        fits
    }

    /// Gives the object the last keys of a layout, defining each or, where its bit in `assigned` is set, assigning it.
    ///
    /// It says whether the outcome can be cached: whether any object of the same shape would simply gain the keys, and
    /// end in a shape that lists the layout.
    pub fn extend(self, cx: &mut Context, layout: &Layout, values: &[Value], assigned: u64) -> Completion<bool> {
        let first = layout.keys().len() - values.len();
        let before = self.shape();
        let mut repeatable = before.len() == first;
        for (index, ((key, _), &value)) in layout.keys().skip(first).zip(values).enumerate() {
            if key.is_private() {
                self.define_private(cx, key, value)?;
            } else if assigned.checked_shr(index as u32).is_some_and(|bits| bits & 1 != 0) {
                repeatable &= self.lookup(cx, key).is_some_and(Found::allows_adding);
                self.set(cx, key, value)?;
            } else {
                self.create(cx, key, value)?;
            }
        }
        repeatable &= self.adopt(cx, layout) && self.shape().len() == layout.keys().len() && before.claims_as(layout);
        if repeatable && assigned == 0 {
            before.last_growth.set(Some((layout, self.shape())));
        }
        Ok(repeatable)
    }

    /// Makes an object of a shape that [`Self::extend`] led to, if the values meet its claims.
    #[inline]
    pub fn with_values(cx: &mut Context, shape: Shape, layout: &Layout, values: &[Value]) -> Option<Self> {
        meets_claims(layout, values).then(|| Self::of_values(cx, shape, values.iter().copied()))
    }

    /// Moves to a shape that [`Self::extend`] led to from this one, if the values meet its claims.
    #[inline]
    pub fn extend_to(self, cx: &mut Context, shape: Shape, layout: &Layout, values: &[Value]) -> bool {
        let fits = meets_claims(layout, values);
        if fits {
            let unused = &self.inline_slots()[self.shape().len()..];
            self.set_shape(cx, shape);
            unused.iter().zip(values).for_each(|(slot, &value)| slot.set(value));
        }
        fits
    }

    pub fn define_private(self, cx: &mut Context, name: Key, value: Value) -> Completion<()> {
        if self.repeat_addition(cx, name, value)
            || (matches!(self.lookup(cx, name), Some(Found::Missing))
                && self.add_quickly(cx, name, value, Found::Missing))
        {
            return Ok(());
        } else if self.stored(cx, name).is_some() {
            return Err(cx.type_error_about("Cannot initialize {} twice on the same object", name.value()));
        }
        self.put(cx, name, value, Flags::WRITABLE);
        Ok(())
    }
}

#[inline]
fn meets_claims(layout: &Layout, values: &[Value]) -> bool {
    let slots = layout.slots.items().iter().rev();
    slots.zip(values.iter().rev()).all(|(slot, value)| slot.holds_number == 0 || value.is_number())
}
