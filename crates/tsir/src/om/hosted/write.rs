//! From a model to pliron ops.

use pliron::attribute::{AttrObj, Attribute};
use pliron::basic_block::BasicBlock;
use pliron::builtin::attributes::{StringAttr, TypeAttr, VecAttr};
use pliron::combine::stream::position::SourcePosition;
use pliron::context::{Context, Ptr};
use pliron::location::{Location, Source};
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;

use super::ops::{ClassExternOp, ClassFieldsOp, ClassOp, ModuleOp, concrete, key};
use super::types::handles;
use crate::om::Model;
use crate::om::model::{self, Attr, Class, Draft, Local, NameId, PlaceId, TypeId};
use crate::om::text::constant_text;

impl Model {
    /// The classes as pliron ops, in a new [`ModuleOp`]. Each op has the location that the API would give for it.
    pub fn to_ops(&self, context: &mut Context) -> Ptr<Operation> {
        let module = Operation::new(context, ModuleOp::get_concrete_op_info(), Vec::new(), Vec::new(), Vec::new(), 1);
        let mut writer = Writer { handles: handles(context, &self.0), context, model: &self.0 };
        let block = writer.block(module, Vec::new());
        for class in self.0.classes.values() {
            writer.class(class).insert_at_back(block, writer.context);
        }
        module
    }
}

struct Writer<'a> {
    context: &'a mut Context,
    model: &'a Draft,
    handles: Vec<Option<TypeHandle>>,
}

impl Writer<'_> {
    fn block(&mut self, holder: Ptr<Operation>, arguments: Vec<TypeHandle>) -> Ptr<BasicBlock> {
        let (block, region) =
            (BasicBlock::new(self.context, None, arguments), holder.deref(self.context).get_region(0));
        block.insert_at_back(region, self.context);
        block
    }

    fn types(&self, types: impl Iterator<Item = TypeId>) -> Vec<TypeHandle> {
        types.filter_map(|ty| self.handles[ty.index()]).collect()
    }

    fn location(&self, place: PlaceId) -> Location {
        self.model.origin(place).map_or(Location::Unknown, |at| Location::SrcPos {
            src: Source::new_from_file(self.context, at.file()),
            pos: SourcePosition { line: at.line() as i32, column: at.column() as i32 },
        })
    }

    fn set(&self, op: Ptr<Operation>, name: &'static str, attribute: impl Attribute) {
        op.deref_mut(self.context).attributes.set(key(name), attribute);
    }

    fn set_text(&self, op: Ptr<Operation>, name: &'static str, text: &str) {
        self.set(op, name, StringAttr::new(text.into()));
    }

    fn names(&self, names: impl Iterator<Item = NameId>) -> VecAttr {
        VecAttr(names.map(|name| Box::new(StringAttr::new(self.model[name].into())) as AttrObj).collect())
    }

    fn class(&mut self, class: &Class) -> Ptr<Operation> {
        let kind =
            if class.is_external() { ClassExternOp::get_concrete_op_info() } else { ClassOp::get_concrete_op_info() };
        let holder = Operation::new(self.context, kind, Vec::new(), Vec::new(), Vec::new(), 1);
        let location = self.location(class.place);
        holder.deref_mut(self.context).set_loc(location);
        self.set_text(holder, "om_name", &self.model[class.name]);
        self.set(holder, "om_parameters", self.names(class.parameters.iter().map(|it| it.name)));
        self.set(holder, "om_fields", self.names(class.fields.keys().copied()));
        let field_types = self.types(class.fields.values().map(|it| it.ty)).into_iter();
        self.set(
            holder,
            "om_field_types",
            VecAttr(field_types.map(|ty| Box::new(TypeAttr::new(ty)) as AttrObj).collect()),
        );
        let block = self.block(holder, self.types(class.parameters.iter().map(|it| it.ty)));
        let Some((results, end)) = &class.results else { return holder };

        // An operand may be defined after its use, so all the ops are made before any is given its operands.
        let mut ops: Vec<_> = class.ops.iter().map(|op| self.op(op)).collect();
        let fields =
            Operation::new(self.context, ClassFieldsOp::get_concrete_op_info(), Vec::new(), Vec::new(), Vec::new(), 0);
        let places = [*end].into_iter().chain(class.fields.values().map(|it| it.place));
        let locations = places.map(|place| self.location(place)).collect();
        fields.deref_mut(self.context).set_loc(Location::Fused { metadata: None, locations });
        ops.push(fields);
        let value = |Local(index): Local| match (index as usize).checked_sub(class.parameters.len()) {
            Some(op) => ops[op].deref(self.context).get_result(0),
            None => block.deref(self.context).get_argument(index as usize),
        };
        for (&op, operands) in ops.iter().zip(class.ops.iter().map(|op| class.operands(op)).chain([&results[..]])) {
            op.insert_at_back(block, self.context);
            operands.iter().for_each(|&operand| _ = Operation::push_operand(op, self.context, value(operand)));
        }
        holder
    }

    fn op(&mut self, op: &model::Op) -> Ptr<Operation> {
        let (results, location) = (self.types([op.ty].into_iter()), self.location(op.place));
        let hosted = Operation::new(self.context, concrete(op.opcode), results, Vec::new(), Vec::new(), 0);
        hosted.deref_mut(self.context).set_loc(location);
        match &op.attr {
            Attr::None => {}
            &Attr::Constant(value) => self.set_text(hosted, "om_value", &constant_text(self.model, value)),
            &Attr::Field(name) => self.set_text(hosted, "om_field", &self.model[name]),
            Attr::Route(route) => {
                self.set_text(hosted, "om_route", route.text());
                route.kind().into_iter().for_each(|kind| self.set_text(hosted, "om_kind", kind));
            }
        }
        hosted
    }
}
