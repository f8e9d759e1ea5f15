//! The ops that give a model its structure: the module, its classes, and the terminator of a class's body.

use pliron::basic_block::BasicBlock;
use pliron::builtin::op_interfaces::{
    IsTerminatorInterface, IsolatedFromAboveInterface, NoTerminatorInterface, OneRegionInterface, RegionKind,
    RegionKindInterface, SingleBlockRegionInterface,
};
use pliron::common_traits::Verify;
use pliron::context::{Context, Ptr};
use pliron::derive::{op_interface_impl, pliron_op};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::result::Result;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;

use super::verdict;
use crate::om::Model;
use crate::om::hosted::attributes::{CLASS_NAME, FIELD_NAMES, FIELD_TYPES, PARAMETER_NAMES, required};
use crate::om::hosted::locations::FieldLocations;
use crate::om::hosted::read::Reader;

/// The root of a model. Its one block holds the classes, and its verifier checks the rules that involve more than one
/// op.
#[pliron_op(name = "om.module", format, interfaces = [OneRegionInterface, SingleBlockRegionInterface, NoTerminatorInterface])]
pub struct ModuleOp;

impl ModuleOp {
    /// A module with no classes.
    pub fn new(context: &mut Context) -> Self {
        with_block(context, Vec::new())
    }

    /// The classes that have a body, in order.
    pub fn classes(self, context: &Context) -> Vec<ClassOp> {
        ops_in(context, self.get_body(context, 0))
    }

    /// The external classes, in order.
    pub fn external_classes(self, context: &Context) -> Vec<ClassExternOp> {
        ops_in(context, self.get_body(context, 0))
    }

    /// Searches the classes that have a body for the one with a name.
    pub fn class(self, context: &Context, name: &str) -> Option<ClassOp> {
        self.classes(context).into_iter().find(|class| class.name(context) == name)
    }

    /// Adds a class that has the given parameters, and no fields yet.
    pub fn add_class(self, context: &mut Context, name: &str, parameters: &[(&str, TypeHandle)]) -> ClassOp {
        let class: ClassOp = self.declare(context, name, parameters, &[]);
        let terminator = Operation::new(context, ClassFieldsOp::get_concrete_op_info(), vec![], vec![], vec![], 0);
        class.append_operation(context, terminator, 0);
        class
    }

    /// Adds an external class, whose instances are unknown values.
    pub fn add_external_class(
        self,
        context: &mut Context,
        name: &str,
        parameters: &[(&str, TypeHandle)],
        fields: &[(&str, TypeHandle)],
    ) -> ClassExternOp {
        self.declare(context, name, parameters, fields)
    }

    /// Adds a class of either kind, and leaves its block empty.
    pub(in crate::om::hosted) fn declare<T: Op>(
        self,
        context: &mut Context,
        name: &str,
        parameters: &[(&str, TypeHandle)],
        fields: &[(&str, TypeHandle)],
    ) -> T {
        let class: T = with_block(context, parameters.iter().map(|&(_, ty)| ty).collect());
        let op = class.get_operation();
        CLASS_NAME.set_string(context, op, name);
        PARAMETER_NAMES.set_strings(context, op, parameters.iter().map(|&(name, _)| name));
        set_field_types(context, op, fields);
        self.append_operation(context, op, 0);
        class
    }
}

impl Verify for ModuleOp {
    fn verify(&self, context: &Context) -> Result<()> {
        verdict(context, self, Model::from_ops(context, self.get_operation()))
    }
}

/// `om.class`. Its one block has the parameters as arguments, and ends with a [`ClassFieldsOp`].
///
/// The block is a graph: the order of its ops means nothing, and an op may use a value that is defined after it.
#[pliron_op(name = "om.class", format, interfaces = [OneRegionInterface, SingleBlockRegionInterface, IsolatedFromAboveInterface])]
pub struct ClassOp;

#[op_interface_impl]
impl RegionKindInterface for ClassOp {
    fn get_region_kind(&self, _: usize) -> RegionKind {
        RegionKind::Graph
    }
}

impl ClassOp {
    /// The ops of one kind in its body. The list is a copy, so a pass may change the body while it walks the list.
    pub fn ops<T: Op>(self, context: &Context) -> Vec<T> {
        ops_in(context, self.get_body(context, 0))
    }

    /// The op that ends its body.
    pub fn terminator(self, context: &Context) -> ClassFieldsOp {
        let last = self.get_body(context, 0).deref(context).get_tail();
        last.and_then(|op| Operation::get_op(op, context)).expect("a well-formed class ends with `om.class_fields`")
    }

    /// The value of the field with a name.
    pub fn field(self, context: &Context, name: &str) -> Option<Value> {
        Some(self.terminator(context).values(context)[self.field_index(context, name)?])
    }

    /// Gives a field a value, and that value's type. If the class has no such field, it is added after the others.
    pub fn set_field(self, context: &Context, name: &str, value: Value) {
        let terminator = self.terminator(context).get_operation();
        let ty = value.get_type(context);
        let mut fields = self.field_types(context);
        if let Some(index) = self.field_index(context, name) {
            fields[index].1 = ty;
            Operation::replace_operand(terminator, context, index, value);
        } else {
            let mut locations = FieldLocations::split(terminator.deref(context).loc(), fields.len());
            locations.fields.push(value.loc(context));
            terminator.deref_mut(context).set_loc(locations.fuse());
            fields.push((name.to_owned(), ty));
            Operation::push_operand(terminator, context, value);
        }
        set_field_types(context, self.get_operation(), &fields);
    }

    /// Removes a field, and gives the value that it had. The ops that compute that value stay, for `dce` to remove.
    pub fn remove_field(self, context: &Context, name: &str) -> Option<Value> {
        let index = self.field_index(context, name)?;
        let terminator = self.terminator(context).get_operation();
        let mut fields = self.field_types(context);
        let mut locations = FieldLocations::split(terminator.deref(context).loc(), fields.len());
        locations.fields.remove(index);
        terminator.deref_mut(context).set_loc(locations.fuse());
        fields.remove(index);
        set_field_types(context, self.get_operation(), &fields);
        Some(Operation::remove_operand(terminator, context, index))
    }

    fn field_index(self, context: &Context, name: &str) -> Option<usize> {
        required(FIELD_NAMES.strings(context, self.get_operation())).iter().position(|field| field == name)
    }
}

/// `om.class.extern`. Its one block has the parameters as arguments, and no ops.
#[pliron_op(name = "om.class_extern", format, interfaces = [OneRegionInterface, SingleBlockRegionInterface, NoTerminatorInterface])]
pub struct ClassExternOp;

/// Implements what the two kinds of class have in common.
macro_rules! class_like {
    ($($class:ident)*) => {$(
        impl $class {
            /// Its name, without the `@`.
            pub fn name(self, context: &Context) -> String {
                required(CLASS_NAME.string(context, self.get_operation()))
            }

            /// The name and the value of each parameter, in order.
            pub fn parameters(self, context: &Context) -> Vec<(String, Value)> {
                let names = required(PARAMETER_NAMES.strings(context, self.get_operation()));
                names.into_iter().zip(self.get_body(context, 0).deref(context).arguments()).collect()
            }

            /// The value of the parameter with a name.
            pub fn parameter(self, context: &Context, name: &str) -> Option<Value> {
                self.parameters(context).into_iter().find_map(|(other, value)| (other == name).then_some(value))
            }

            /// The name and the declared type of each field, in order.
            pub fn field_types(self, context: &Context) -> Vec<(String, TypeHandle)> {
                let names = required(FIELD_NAMES.strings(context, self.get_operation()));
                names.into_iter().zip(required(FIELD_TYPES.types(context, self.get_operation()))).collect()
            }
        }

        impl Verify for $class {
            fn verify(&self, context: &Context) -> Result<()> {
                verdict(context, self, Reader::new(context).class(self.get_operation()))
            }
        }
    )*};
}

class_like!(ClassOp ClassExternOp);

/// `om.class.fields`, whose operands are the values of its class's fields. Its location may be fused of its own and
/// then one for each field.
#[pliron_op(name = "om.class_fields", format, interfaces = [IsTerminatorInterface])]
pub struct ClassFieldsOp;

impl ClassFieldsOp {
    /// The value of each field, in the order in which the class declares them.
    pub fn values(self, context: &Context) -> Vec<Value> {
        self.get_operation().deref(context).operands().collect()
    }
}

impl Verify for ClassFieldsOp {
    fn verify(&self, context: &Context) -> Result<()> {
        verdict(context, self, Reader::new(context).check_terminator(self.get_operation()))
    }
}

/// Makes an op that has one region, with one empty block.
fn with_block<T: Op>(context: &mut Context, arguments: Vec<TypeHandle>) -> T {
    let op = Operation::new(context, T::get_concrete_op_info(), vec![], vec![], vec![], 1);
    let region = op.deref(context).get_region(0);
    BasicBlock::new(context, None, arguments).insert_at_back(region, context);
    T::from_operation(op)
}

fn ops_in<T: Op>(context: &Context, block: Ptr<BasicBlock>) -> Vec<T> {
    block.deref(context).iter(context).filter_map(|op| Operation::get_op(op, context)).collect()
}

fn set_field_types(context: &Context, class: Ptr<Operation>, fields: &[(impl AsRef<str>, TypeHandle)]) {
    FIELD_NAMES.set_strings(context, class, fields.iter().map(|(name, _)| name.as_ref()));
    FIELD_TYPES.set_types(context, class, fields.iter().map(|&(_, ty)| ty));
}
