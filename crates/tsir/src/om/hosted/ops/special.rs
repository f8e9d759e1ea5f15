//! The constructors and accessors of the ops whose form is `Special`, apart from `om.constant`.

use pliron::context::Context;
use pliron::op::Op;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;

use super::table::{create, operands};
use super::{
    AnyCastOp, ElaboratedObjectOp, FrozenBasePathCreateOp, FrozenPathCreateOp, FrozenPathEmptyOp, JsThisOp,
    ListCreateOp, ObjectFieldOp, ObjectOp, PropertyAssertOp, UnknownOp,
};
use crate::om::hosted::attributes::{FIELD, PATH_KIND, ROUTE, required};
use crate::om::hosted::types::{AnyType, ClassType, FrozenBasePathType, FrozenPathType, ListType};

fn class_type(context: &Context, class: &str) -> Option<TypeHandle> {
    Some(ClassType::get(context, class.to_owned()).into())
}

fn class_name(context: &Context, object: Value) -> String {
    let ty = object.get_type(context).deref(context);
    ty.downcast_ref::<ClassType>().expect("a well-formed object has the type of a class").class.clone()
}

impl UnknownOp {
    /// Makes an unknown value of a type, in no class yet.
    pub fn new(context: &mut Context, ty: TypeHandle) -> Self {
        create(context, Some(ty), &[])
    }
}

impl ObjectOp {
    /// Makes the op, in no class yet. It takes an argument for each parameter of the named class.
    pub fn new(context: &mut Context, class: &str, arguments: &[Value]) -> Self {
        create(context, class_type(context, class), arguments)
    }

    /// The name of the class that it instantiates.
    pub fn class_name(self, context: &Context) -> String {
        class_name(context, self.result(context))
    }

    operands! {
        /// The value of each parameter, in order.
        arguments = ..;
    }
}

impl ElaboratedObjectOp {
    /// Makes the op, in no class yet. It takes a value for each field of the named class.
    pub fn new(context: &mut Context, class: &str, fields: &[Value]) -> Self {
        create(context, class_type(context, class), fields)
    }

    /// The name of the object's class.
    pub fn class_name(self, context: &Context) -> String {
        class_name(context, self.result(context))
    }

    operands! {
        /// The value of each field, in the order in which the class declares them.
        fields = ..;
    }
}

impl ObjectFieldOp {
    /// Makes the op, in no class yet. `ty` is the type with which the object's class declares the field.
    pub fn new(context: &mut Context, object: Value, field: &str, ty: TypeHandle) -> Self {
        let op: Self = create(context, Some(ty), &[object]);
        FIELD.set_string(context, op.get_operation(), field);
        op
    }

    /// The name of the field that it reads.
    pub fn field(self, context: &Context) -> String {
        required(FIELD.string(context, self.get_operation()))
    }

    operands! {
        /// The object that it reads from.
        object = 0;
    }
}

impl ListCreateOp {
    /// Makes the op, in no class yet. It takes the type of the elements since there may be none.
    pub fn new(context: &mut Context, element_type: TypeHandle, elements: &[Value]) -> Self {
        create(context, Some(ListType::get(context, element_type).into()), elements)
    }

    operands! {
        /// The elements, in order.
        elements = ..;
    }
}

impl AnyCastOp {
    /// Makes the op, in no class yet.
    pub fn new(context: &mut Context, operand: Value) -> Self {
        create(context, Some(AnyType::get(context).into()), &[operand])
    }

    operands! {
        /// The value that it casts.
        operand = 0;
    }
}

impl PropertyAssertOp {
    /// Makes the op, in no class yet.
    pub fn new(context: &mut Context, condition: Value, message: Value) -> Self {
        create(context, None, &[condition, message])
    }

    operands! {
        /// The `i1` that must not be false.
        condition = 0;
        /// The string that is reported if the condition is false.
        message = 1;
    }
}

impl FrozenBasePathCreateOp {
    /// Makes the op, in no class yet. A route is written like `Top/a:Mid/b`.
    pub fn new(context: &mut Context, base: Value, route: &str) -> Self {
        let op: Self = create(context, Some(FrozenBasePathType::get(context).into()), &[base]);
        ROUTE.set_string(context, op.get_operation(), route);
        op
    }

    /// The steps that it adds.
    pub fn route(self, context: &Context) -> String {
        required(ROUTE.string(context, self.get_operation()))
    }

    operands! {
        /// The base path that it extends.
        base = 0;
    }
}

impl FrozenPathCreateOp {
    /// Makes the op, in no class yet. A route is written like `Top/a:Leaf>wire`.
    pub fn new(context: &mut Context, base: Value, kind: &str, route: &str) -> Self {
        let op: Self = create(context, Some(FrozenPathType::get(context).into()), &[base]);
        PATH_KIND.set_string(context, op.get_operation(), kind);
        ROUTE.set_string(context, op.get_operation(), route);
        op
    }

    /// The kind of target: `reference`, `instance`, `member_reference`, `member_instance` or `dont_touch`.
    pub fn kind(self, context: &Context) -> String {
        required(PATH_KIND.string(context, self.get_operation()))
    }

    /// The way from the base path to the target.
    pub fn route(self, context: &Context) -> String {
        required(ROUTE.string(context, self.get_operation()))
    }

    operands! {
        /// The base path that it starts from.
        base = 0;
    }
}

impl FrozenPathEmptyOp {
    /// Makes the op, in no class yet.
    pub fn new(context: &mut Context) -> Self {
        create(context, Some(FrozenPathType::get(context).into()), &[])
    }
}

impl JsThisOp {
    /// Makes the op, which must then be put in the named class.
    pub fn new(context: &mut Context, class: &str) -> Self {
        create(context, class_type(context, class), &[])
    }
}
