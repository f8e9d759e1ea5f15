//! The properties that the runtime gives to all its objects of one sort, at once.

use super::{Object, Shape};
use crate::vm::context::Context;
use crate::vm::value::Value;

/// A sort of object that has no inline slots, and always starts with the same keys.
#[derive(Clone, Copy)]
pub enum Template {
    StrictArguments,
    SloppyArguments,
    BoundFunction,
    /// A function that has only a `length` and a `name`.
    Method,
    /// One that has a `prototype` too.
    Constructor,
}

impl Template {
    pub const COUNT: usize = Self::Constructor as usize + 1;
}

impl Object {
    /// Gives a new object its first properties. `values` are those of its first slots, and the rest are the same in all
    /// objects of the template. `add` adds them all one by one, which is needed only for the first such object.
    #[inline]
    pub fn fill_from(self, cx: &mut Context, template: Template, values: &[Value], add: impl Fn(&mut Context, Self)) {
        const MOST_SLOTS: usize = 4;
        let model =
            cx.realm.templates[template as usize].unwrap_or_else(|| self.make_model(cx, template, values.len(), &add));
        let shape = model.shape();
        if shape.is_dictionary() || shape.prototype() != self.shape().prototype() {
            return add(cx, self);
        }
        let slot = |slot: usize| values.get(slot).copied().or_else(|| (slot < shape.len()).then(|| model.slot(slot)));
        let slots: [Value; MOST_SLOTS] = std::array::from_fn(|at| slot(at).unwrap_or_default());
        self.attach(cx, shape, &slots[..shape.len()]);
    }

    #[cold]
    fn make_model(
        self,
        cx: &mut Context,
        template: Template,
        varying: usize,
        add: &dyn Fn(&mut Context, Self),
    ) -> Self {
        let root = Shape::root(cx, self.shape().prototype(), 0);
        let model = Self::of_shape(cx, root);
        add(cx, model);
        // It must not keep this object's values alive.
        (0..varying).for_each(|slot| model.set_slot(cx, slot, Value::UNDEFINED));
        *cx.realm.templates[template as usize].insert(model)
    }
}
