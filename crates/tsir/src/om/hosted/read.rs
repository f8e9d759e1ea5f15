//! Makes a model from pliron ops. A pass may have done anything to them, so nothing about them is assumed.

use pliron::basic_block::BasicBlock;
use pliron::common_traits::Named;
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::location::Location;
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, Typed};
use pliron::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::{
    CLASS_NAME, CONSTANT, FIELD, FIELD_NAMES, FIELD_TYPES, Key, PARAMETER_NAMES, PATH_KIND, ROUTE,
};
use super::locations::{FieldLocations, to_place};
use super::ops::{ClassExternOp, ClassFieldsOp, ClassOp, ModuleOp, opcode_of};
use super::types::intern;
use crate::Error;
use crate::om::model::{Attr, Class, Draft, FieldDeclaration, Local, NameId, Opcode, Parameter, PlaceId, TypeId};
use crate::om::path::Route;
use crate::om::text::read_constant;
use crate::om::{Model, verify};

impl Model {
    /// Reads and verifies the classes of a [`ModuleOp`].
    ///
    /// # Errors
    /// The first fault, with the location of its op. If that op has none, the location of its class is given.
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

/// Reads ops into a model. The ops' verifiers use it too, so that pliron and [`Model::from_ops`] apply the same rules.
pub(super) struct Reader<'c> {
    context: &'c Context,
    model: Draft,
}

impl<'c> Reader<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self { context, model: Draft::default() }
    }

    /// The place of a location that belongs to an op. If it is unknown, errors point at the op's parent.
    fn place(&mut self, op: Ptr<Operation>, location: &Location) -> PlaceId {
        let parent = op.deref(self.context).get_parent_op(self.context);
        to_place(self.context, &mut self.model, location, parent)
    }

    fn place_of(&mut self, op: Ptr<Operation>) -> PlaceId {
        self.place(op, op.deref(self.context).loc())
    }

    fn error(&mut self, op: Ptr<Operation>, message: String) -> Error {
        let place = self.place_of(op);
        self.model.error(place, message)
    }

    /// An error whose message is the op's name and then `predicate`.
    fn fault(&mut self, op: Ptr<Operation>, predicate: &str) -> Error {
        self.error(op, format!("`{}` {predicate}", Operation::get_opid(op, self.context)))
    }

    fn misplaced(&mut self, op: Ptr<Operation>, wanted: &str) -> Error {
        self.fault(op, &format!("is where {wanted} should be"))
    }

    fn lacks(&mut self, op: Ptr<Operation>, kind: &str, Key(name): Key) -> Error {
        self.fault(op, &format!("lacks the {kind} `{name}`"))
    }

    /// The only block of a module or class.
    fn block(&mut self, op: Ptr<Operation>) -> Result<Ptr<BasicBlock>, Error> {
        let context = self.context;
        let regions: Vec<_> = op.deref(context).regions().collect();
        match regions.iter().flat_map(|region| region.deref(context).iter(context)).collect::<Vec<_>>()[..] {
            [block] => Ok(block),
            _ => Err(self.fault(op, "must have one block")),
        }
    }

    fn ty(&mut self, op: Ptr<Operation>, handle: TypeHandle) -> Result<TypeId, Error> {
        intern(self.context, &mut self.model, handle).map_err(|message| self.error(op, message))
    }

    fn string(&mut self, op: Ptr<Operation>, key: Key) -> Result<String, Error> {
        key.string(self.context, op).ok_or_else(|| self.lacks(op, "string", key))
    }

    /// Reads a list of names, of which there must be `count`, all different.
    fn names(&mut self, op: Ptr<Operation>, key: Key, count: usize) -> Result<Vec<NameId>, Error> {
        let names = key.strings(self.context, op).ok_or_else(|| self.lacks(op, "list", key))?;
        if names.len() != count || names.iter().collect::<FxHashSet<_>>().len() != count {
            return Err(self.fault(op, &format!("must have {count} different names in `{}`", key.0)));
        }
        Ok(names.iter().map(|name| self.model.name(name)).collect())
    }

    pub fn class(&mut self, op: Ptr<Operation>) -> Result<Class, Error> {
        let context = self.context;
        let is_external = Operation::is_op::<ClassExternOp>(op, context);
        if !is_external && !Operation::is_op::<ClassOp>(op, context) {
            return Err(self.misplaced(op, "a class"));
        }
        let name = self.string(op, CLASS_NAME)?;
        let place = self.place_of(op);
        let mut class = Class::new(self.model.name(&name), place);

        let block = self.block(op)?.deref(context);
        let parameter_names = self.names(op, PARAMETER_NAMES, block.get_num_arguments())?;
        for (name, value) in parameter_names.into_iter().zip(block.arguments()) {
            class.parameters.push(Parameter { name, ty: self.ty(op, value.get_type(context))? });
        }
        let types = FIELD_TYPES.types(context, op).ok_or_else(|| self.lacks(op, "list", FIELD_TYPES))?;
        for (name, ty) in self.names(op, FIELD_NAMES, types.len())?.into_iter().zip(types) {
            class.fields.insert(name, FieldDeclaration { ty: self.ty(op, ty)?, place });
        }
        match block.iter(context).collect::<Vec<_>>().split_last() {
            None if is_external => {}
            Some(_) if is_external => return Err(self.fault(op, "can have no ops")),
            Some((&terminator, ops)) if Operation::is_op::<ClassFieldsOp>(terminator, context) => {
                self.body(&mut class, block.arguments(), ops, terminator)?;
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
        terminator: Ptr<Operation>,
    ) -> Result<(), Error> {
        let context = self.context;
        let result_of = |op: Ptr<Operation>| op.deref(context).results().next();
        // An op with no result still takes a number, as it does in the model.
        let values = parameters.map(Some).chain(ops.iter().copied().map(result_of));
        let locals: FxHashMap<_, _> =
            values.zip(0..).filter_map(|(value, index)| Some((value?, Local(index)))).collect();
        let operands = |this: &mut Self, op: Ptr<Operation>| {
            let operands: Option<Vec<_>> = op.deref(context).operands().map(|it| locals.get(&it).copied()).collect();
            operands.ok_or_else(|| this.fault(op, "uses a value from outside its class"))
        };
        for &op in ops {
            let opcode = opcode_of(context, op).ok_or_else(|| self.misplaced(op, "an op of a class's body"))?;
            let place = self.place_of(op);
            let operands = operands(self, op)?;
            class.push(opcode, self.attr(op, opcode, place)?, &operands, self.result(op)?, place);
            let name = result_of(op).and_then(|result| result.given_name(context));
            class.name_next_result(&name.map(|name| name.to_string()).unwrap_or_default());
        }
        self.check_terminator(terminator)?;
        let locations = FieldLocations::split(terminator.deref(context).loc(), class.fields.len());
        class.results = Some((operands(self, terminator)?, self.place(terminator, &locations.terminator)));
        for (field, location) in class.fields.values_mut().zip(&locations.fields) {
            field.place = self.place(terminator, location);
        }
        Ok(())
    }

    /// The type of the result of an op in a body.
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
                let text = self.string(op, CONSTANT)?;
                read_constant(&mut self.model, &text, place).map(Attr::Constant)
            }
            Opcode::ObjectField => Ok(Attr::Field(self.string(op, FIELD).map(|name| self.model.name(&name))?)),
            Opcode::FrozenBasePathCreate => Route::steps(&self.string(op, ROUTE)?).map(route),
            Opcode::FrozenPathCreate => {
                Route::target(&self.string(op, PATH_KIND)?, &self.string(op, ROUTE)?).map(route)
            }
            _ => Ok(Attr::None),
        };
        attr.map_err(|message| self.model.error(place, message))
    }

    /// Checks the rules for an op of a body that do not depend on any class.
    pub fn check_alone(&mut self, op: Ptr<Operation>, opcode: Opcode) -> Result<(), Error> {
        let context = self.context;
        let place = self.place_of(op);
        let operands =
            op.deref(context).operand_types(context).map(|ty| self.ty(op, ty)).collect::<Result<Vec<_>, _>>()?;
        let attr = self.attr(op, opcode, place)?;
        let result = self.result(op)?;
        verify::check_alone(&self.model, opcode, &attr, &operands, result).map_err(|it| self.model.error(place, it))
    }

    /// Checks that an `om.class_fields` is in a class, and has no result.
    pub fn check_terminator(&mut self, op: Ptr<Operation>) -> Result<(), Error> {
        let parent = op.deref(self.context).get_parent_op(self.context);
        if self.result(op)? != TypeId::NOTHING
            || !parent.is_some_and(|it| Operation::is_op::<ClassOp>(it, self.context))
        {
            return Err(self.fault(op, "must end a class, and has no result"));
        }
        Ok(())
    }
}
