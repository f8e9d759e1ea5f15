//! Makes pliron ops from a model.

use pliron::builtin::op_interfaces::SingleBlockRegionInterface;
use pliron::context::{Context, Ptr};
use pliron::location::Location;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;

use super::attributes::{CONSTANT, FIELD, PATH_KIND, ROUTE};
use super::locations::{FieldLocations, to_location};
use super::ops::{ClassExternOp, ClassFieldsOp, ClassOp, ModuleOp, op_info};
use super::types::handles;
use crate::om::Model;
use crate::om::model::{self, Attr, Class, Draft, Local, NameId, PlaceId, TypeId};
use crate::om::text::constant_text;

impl Model {
    /// The classes as pliron ops, in a new [`ModuleOp`].
    ///
    /// Each op has the location that [`Value::location`](crate::om::Value::location) would give for it. If the op is
    /// written somewhere else, because it has a `loc(...)`, that position is fused after the first.
    pub fn to_ops(&self, context: &mut Context) -> Ptr<Operation> {
        let module = ModuleOp::new(context);
        let mut writer = Writer { handles: handles(context, &self.0), context, model: &self.0 };
        for class in self.0.classes.values() {
            writer.class(module, class);
        }
        module.get_operation()
    }
}

struct Writer<'a> {
    context: &'a mut Context,
    model: &'a Draft,
    /// pliron's type for each of the model's.
    handles: Vec<Option<TypeHandle>>,
}

impl<'a> Writer<'a> {
    fn location(&self, place: PlaceId) -> Location {
        to_location(self.context, self.model, place)
    }

    fn declaration(&self, name: NameId, ty: TypeId) -> (&'a str, TypeHandle) {
        (&self.model[name], self.handles[ty.index()].expect("a parameter or field has the type of a value"))
    }

    fn class(&mut self, module: ModuleOp, class: &Class) {
        let name = &self.model[class.name];
        let parameters: Vec<_> = class.parameters.iter().map(|it| self.declaration(it.name, it.ty)).collect();
        let fields: Vec<_> = class.fields.iter().map(|(&name, field)| self.declaration(name, field.ty)).collect();
        let op = if let Some((results, end)) = &class.results {
            let hosted = module.declare(self.context, name, &parameters, &fields);
            self.body(hosted, class, results, *end);
            hosted.get_operation()
        } else {
            module.declare::<ClassExternOp>(self.context, name, &parameters, &fields).get_operation()
        };
        let location = self.location(class.place);
        op.deref_mut(self.context).set_loc(location);
    }

    fn body(&mut self, hosted: ClassOp, class: &Class, results: &[Local], end: PlaceId) {
        // An operand may be defined after its use, so all the ops are made before any is given its operands.
        let mut names = class.result_names.split(' ');
        let mut ops: Vec<_> = class.ops.iter().map(|op| self.op(op, names.next().unwrap_or_default())).collect();
        ops.push(self.terminator(class, end));

        let context = &*self.context;
        let block = hosted.get_body(context, 0);
        let value = |Local(index): Local| match (index as usize).checked_sub(class.parameters.len()) {
            Some(op) => ops[op].deref(context).get_result(0),
            None => block.deref(context).get_argument(index as usize),
        };
        let operand_lists = class.ops.iter().map(|op| class.operands(op)).chain([results]);
        for (&op, operands) in ops.iter().zip(operand_lists) {
            op.insert_at_back(block, context);
            for &operand in operands {
                Operation::push_operand(op, context, value(operand));
            }
        }
    }

    fn terminator(&mut self, class: &Class, place: PlaceId) -> Ptr<Operation> {
        let op = Operation::new(self.context, ClassFieldsOp::get_concrete_op_info(), vec![], vec![], vec![], 0);
        let fields = class.fields.values().map(|field| self.location(field.place)).collect();
        let locations = FieldLocations { terminator: self.location(place), fields };
        op.deref_mut(self.context).set_loc(locations.fuse());
        op
    }

    /// Makes an op without its operands. Its result keeps its name if pliron allows that as an identifier.
    fn op(&mut self, op: &model::Op, result_name: &str) -> Ptr<Operation> {
        let results = self.handles[op.ty.index()].into_iter().collect();
        let hosted = Operation::new(self.context, op_info(op.opcode), results, vec![], vec![], 0);
        let context = &*self.context;
        let location = self.location(op.place);
        hosted.deref_mut(context).set_loc(location);
        if result_name.starts_with(|first: char| !first.is_ascii_digit()) {
            let result = hosted.deref(context).get_result(0);
            result.set_name(context, result_name.try_into().ok());
        }
        match &op.attr {
            Attr::None => {}
            &Attr::Constant(value) => CONSTANT.set_string(context, hosted, &constant_text(self.model, value)),
            &Attr::Field(name) => FIELD.set_string(context, hosted, &self.model[name]),
            Attr::Route(route) => {
                ROUTE.set_string(context, hosted, route.text());
                if let Some(kind) = route.kind() {
                    PATH_KIND.set_string(context, hosted, kind);
                }
            }
        }
        hosted
    }
}
