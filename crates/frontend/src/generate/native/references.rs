//! Making references, and the storage that `new` makes of a type.

use tsir::internal::Value;

use super::Extended;
use crate::generate::Generator;
use crate::generate::reference::Target;
use crate::hir::*;
use crate::infer::native::{Form, Zero};

impl Generator<'_> {
    /// Whether a reference is made to what an expression names.
    pub(in crate::generate) fn is_referred_to(&self, place: ExprId) -> bool {
        let refers = |call: ExprId| self.body.without_types(self.body.operands(call)[1]) == place;
        self.native.forms.iter().any(|(&expr, form)| *form == Form::Refer && refers(expr))
    }

    pub(super) fn reference_to(&mut self, place: ExprId) -> Value {
        let place = self.body.without_types(place);
        if matches!(self.body[place], Expr::Name(_)) || matches!(self.form(place), Some(Form::Hidden(_))) {
            let get = self.made_up_function(place, ("get", 0), |this, _| this.with_target(place, false, Self::read));
            let set = self.made_up_function(place, ("set", 1), |this, given| {
                this.with_target(place, false, |this, target| {
                    this.write(target, given[0]);
                    given[0]
                })
            });
            return self.call_intrinsic("Native.variable", &[get, set]);
        }
        let arguments = match self.target(place) {
            Some(Target::Property { object, name }) => [object, self.build.string(name)],
            Some(Target::Export { namespace, name, .. }) => [namespace, self.build.string(&*name)],
            Some(Target::Element { object, key }) => [object, key],
            Some(Target::Extended(Extended::Static { class, name, .. })) => [class, self.build.string(&*name)],
            Some(Target::Extended(Extended::Referent(reference))) => return reference,
            _ => return self.refuse(place, "a reference to anything but a variable, a public property or an element"),
        };
        self.call_intrinsic("Native.property", &arguments)
    }

    fn zero(&mut self, zero: &Zero) -> Value {
        match zero {
            Zero::Undefined => self.build.undefined(),
            Zero::Sized(ty) => self.sized_zero(*ty),
            Zero::Literal(literal) => self.literal(literal),
            Zero::Tuple(fields) => {
                let fields: Vec<_> = fields.iter().map(|field| self.zero(field)).collect();
                self.build.array(&fields)
            }
        }
    }

    pub(super) fn zeros(&mut self, length: Option<ExprId>, zero: &Zero) -> Value {
        let Some(length) = length else { return self.build.array(&[]) };
        let arguments = [self.expr(length), self.zero(zero)];
        self.call_intrinsic("Native.zeros", &arguments)
    }

    /// A reference to a fresh zero.
    pub(super) fn cell(&mut self, zero: &Zero) -> Value {
        let zero = self.zero(zero);
        let arguments = [self.build.array(&[zero]), self.build.number(0.0)];
        self.call_intrinsic("Native.property", &arguments)
    }
}
