//! From pliron ops to a model. A pass may have done anything to them.

use pliron::attribute::Attribute;
use pliron::basic_block::BasicBlock;
use pliron::builtin::attributes::{StringAttr, TypeAttr, VecAttr};
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::location::{Location, Source};
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, Typed};
use pliron::uniqued_any;
use pliron::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ops::{ClassExternOp, ClassFieldsOp, ClassOp, ModuleOp, key, opcode_of};
use super::types::intern;
use crate::error::Error;
use crate::om::model::{
    Attr, Class, Draft, FieldDeclaration, Local, NameId, Opcode, Parameter, PlaceId, Position, TypeId,
};
use crate::om::path::Route;
use crate::om::text::read_constant;
use crate::om::{Model, verify};

impl Model {
    /// Reads and verifies the classes of a [`ModuleOp`].
    ///
    /// # Errors
    /// The first fault, with the location of its op.
    pub fn from_ops(context: &Context, module: Ptr<Operation>) -> Result<Self, Error> {
        let mut reader = Reader::new(context);
        if !Operation::is_op::<ModuleOp>(module, context) {
            return Err(reader.misplaced(module, "an `om.module`"));
        }
        for op in reader.block(module)?.deref(context).iter(context) {
            let class = reader.class(op)?;
            reader.model.add(class)?;
        }
        reader.model.finish()
    }
}

pub(super) struct Reader<'c> {
    context: &'c Context,
    model: Draft,
}

impl<'c> Reader<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self { context, model: Draft::default() }
    }

    fn place(&mut self, mut location: &Location) -> PlaceId {
        let (file, line, column) = loop {
            location = match location {
                Location::Fused { locations, .. } if !locations.is_empty() => &locations[0],
                Location::Named { child_loc: inner, .. } | Location::CallSite { callee: inner, .. } => inner,
                &Location::SrcPos { src: Source::File(path), pos } => {
                    break (uniqued_any::get(self.context, path).display().to_string(), pos.line, pos.column);
                }
                _ => break (String::new(), 0, 0),
            };
        };
        let file = self.model.name(&file);
        self.model.place(Position { file, line: line as u32, column: column as u32 })
    }

    fn place_of(&mut self, op: Ptr<Operation>) -> PlaceId {
        self.place(op.deref(self.context).loc())
    }

    fn error(&mut self, op: Ptr<Operation>, message: String) -> Error {
        let place = self.place_of(op);
        self.model.error(place, message)
    }

    /// Says what is wrong with an op, after its name.
    fn fault(&mut self, op: Ptr<Operation>, predicate: &str) -> Error {
        self.error(op, format!("`{}` {predicate}", Operation::get_opid(op, self.context)))
    }

    fn misplaced(&mut self, op: Ptr<Operation>, wanted: &str) -> Error {
        self.fault(op, &format!("is where {wanted} should be"))
    }

    fn block(&mut self, op: Ptr<Operation>) -> Result<Ptr<BasicBlock>, Error> {
        let (context, regions) = (self.context, op.deref(self.context).regions().collect::<Vec<_>>());
        match regions.iter().flat_map(|region| region.deref(context).iter(context)).collect::<Vec<_>>()[..] {
            [block] => Ok(block),
            _ => Err(self.fault(op, "must have one block")),
        }
    }

    fn ty(&mut self, op: Ptr<Operation>, handle: TypeHandle) -> Result<TypeId, Error> {
        intern(self.context, &mut self.model, handle).map_err(|message| self.error(op, message))
    }

    fn text(&mut self, op: Ptr<Operation>, name: &'static str) -> Result<String, Error> {
        let text = op.deref(self.context).attributes.get::<StringAttr>(&key(name)).map(|it| it.as_str().to_owned());
        text.ok_or_else(|| self.fault(op, &format!("lacks the string `{name}`")))
    }

    fn list<T: Attribute + Clone>(&mut self, op: Ptr<Operation>, name: &'static str) -> Result<Vec<T>, Error> {
        let items = |list: &VecAttr| list.0.iter().map(|item| item.downcast_ref::<T>().cloned()).collect();
        let items: Option<_> = op.deref(self.context).attributes.get(&key(name)).and_then(items);
        items.ok_or_else(|| self.fault(op, &format!("lacks the list `{name}`")))
    }

    /// So many names, all different.
    fn names(&mut self, op: Ptr<Operation>, name: &'static str, count: usize) -> Result<Vec<NameId>, Error> {
        let names: Vec<_> = self.list::<StringAttr>(op, name)?.iter().map(|it| self.model.name(it.as_str())).collect();
        if names.len() != count || names.iter().collect::<FxHashSet<_>>().len() != count {
            return Err(self.fault(op, &format!("must have {count} different names in `{name}`")));
        }
        Ok(names)
    }

    pub fn class(&mut self, op: Ptr<Operation>) -> Result<Class, Error> {
        let (context, is_external) = (self.context, Operation::is_op::<ClassExternOp>(op, self.context));
        if !is_external && !Operation::is_op::<ClassOp>(op, context) {
            return Err(self.misplaced(op, "a class"));
        }
        let (name, place, block) = (self.text(op, "om_name")?, self.place_of(op), self.block(op)?.deref(context));
        let mut class = Class::new(self.model.name(&name), place);
        for (name, value) in
            self.names(op, "om_parameters", block.get_num_arguments())?.into_iter().zip(block.arguments())
        {
            class.parameters.push(Parameter { name, ty: self.ty(op, value.get_type(context))? });
        }
        let types = self.list::<TypeAttr>(op, "om_field_types")?;
        for (name, ty) in self.names(op, "om_fields", types.len())?.into_iter().zip(types) {
            class.fields.insert(name, FieldDeclaration { ty: self.ty(op, ty.get_type(context))?, place });
        }
        match block.iter(context).collect::<Vec<_>>().split_last() {
            None if is_external => {}
            Some(_) if is_external => return Err(self.fault(op, "can have no ops")),
            Some((&end, ops)) if Operation::is_op::<ClassFieldsOp>(end, context) => {
                self.body(&mut class, block.arguments(), ops, end)?;
            }
            _ => return Err(self.fault(op, "must end with `om.class_fields`")),
        }
        Ok(class)
    }

    fn body(
        &mut self,
        class: &mut Class,
        parameters: impl Iterator<Item = Value>,
        ops: &[Ptr<Operation>],
        end: Ptr<Operation>,
    ) -> Result<(), Error> {
        let context = self.context;
        let values = parameters.map(Some).chain(ops.iter().map(|op| op.deref(context).results().next()));
        let locals: FxHashMap<_, _> =
            values.zip(0..).filter_map(|(value, index)| Some((value?, Local(index)))).collect();
        let operands = |this: &mut Self, op: Ptr<Operation>| {
            let operands: Option<Vec<_>> = op.deref(context).operands().map(|it| locals.get(&it).copied()).collect();
            operands.ok_or_else(|| this.fault(op, "uses a value from outside its class"))
        };
        for &op in ops {
            let opcode = opcode_of(context, op).ok_or_else(|| self.misplaced(op, "an op of a class's body"))?;
            let (place, operands) = (self.place_of(op), operands(self, op)?);
            class.push(opcode, self.attr(op, opcode, place)?, &operands, self.result(op)?, place);
        }
        let place = self.place_of(end);
        class.results = Some((operands(self, end)?, place));
        class.fields.values_mut().for_each(|field| field.place = place);
        if let Location::Fused { locations, .. } = end.deref(context).loc()
            && locations.len() == class.fields.len() + 1
        {
            class.fields.values_mut().zip(&locations[1..]).for_each(|(field, at)| field.place = self.place(at));
        }
        Ok(())
    }

    fn result(&mut self, op: Ptr<Operation>) -> Result<TypeId, Error> {
        let data = op.deref(self.context);
        match data.get_num_results() {
            _ if data.num_regions() + data.get_num_successors() > 0 => Err(self.fault(op, "can have no blocks")),
            0 => Ok(TypeId::NOTHING),
            1 => self.ty(op, data.get_type(0)),
            _ => Err(self.fault(op, "has the wrong number of results")),
        }
    }

    fn attr(&mut self, op: Ptr<Operation>, opcode: Opcode, place: PlaceId) -> Result<Attr, Error> {
        let route = |route: Route| Attr::Route(route.into());
        let attr = match opcode {
            Opcode::Constant => {
                let text = self.text(op, "om_value")?;
                read_constant(&mut self.model, &text, place).map(Attr::Constant)
            }
            Opcode::ObjectField => Ok(Attr::Field(self.text(op, "om_field").map(|name| self.model.name(&name))?)),
            Opcode::FrozenBasePathCreate => Route::steps(&self.text(op, "om_route")?).map(route),
            Opcode::FrozenPathCreate => {
                Route::target(&self.text(op, "om_kind")?, &self.text(op, "om_route")?).map(route)
            }
            _ => Ok(Attr::None),
        };
        attr.map_err(|message| self.model.error(place, message))
    }

    /// Checks what can be told of an op of the table without the others.
    pub fn check_alone(&mut self, op: Ptr<Operation>, opcode: Opcode) -> Result<(), Error> {
        let (context, place) = (self.context, self.place_of(op));
        let operands =
            op.deref(context).operand_types(context).map(|ty| self.ty(op, ty)).collect::<Result<Vec<_>, _>>()?;
        let (attr, result) = (self.attr(op, opcode, place)?, self.result(op)?);
        verify::check_alone(&self.model, opcode, &attr, &operands, result).map_err(|it| self.model.error(place, it))
    }

    /// Checks that an `om.class_fields` is in a class.
    pub fn check_end(&mut self, op: Ptr<Operation>) -> Result<(), Error> {
        let parent = op.deref(self.context).get_parent_op(self.context);
        if self.result(op)? != TypeId::NOTHING
            || !parent.is_some_and(|it| Operation::is_op::<ClassOp>(it, self.context))
        {
            return Err(self.fault(op, "must end a class, and has no result"));
        }
        Ok(())
    }
}
