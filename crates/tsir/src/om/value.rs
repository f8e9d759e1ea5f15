//! Walking the graph that an evaluator has made.

use std::fmt;

use super::Integer;
use super::graph::Graph;
use super::model::{Cell, Data, Draft, InstanceId, TypeId, ValueId};
use super::verify::no_field;
use crate::Text;
use crate::{Error, Location};

/// A value that an [`Evaluator`](super::Evaluator) has made. It is a reference, and cheap to copy.
#[derive(Clone, Copy)]
pub struct Value<'e> {
    pub(super) graph: &'e Graph<'e>,
    pub(super) id: ValueId,
}

/// What a value is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind<'e> {
    /// It is not known, though its type is.
    Unknown,
    /// An `i1`.
    Boolean(bool),
    /// An `!om.integer`, or a built-in integer other than `i1`.
    Integer(&'e Integer),
    /// An `f64`.
    Float(f64),
    /// An `!om.string`.
    String(&'e Text),
    /// A list, which has [`Value::elements`].
    List,
    /// An object, which has [`Value::fields`] and an [`Value::identity`].
    Object,
    /// A path, such as `OMReferenceTarget:~Top|Top/a:Leaf>wire`.
    Path(String),
    /// A base path, such as `Top/a:Mid/b`.
    BasePath(String),
    /// An `!om.ref`: the name of a hardware module, and of something inside that module.
    InnerRef(&'e str, &'e str),
    /// An `!om.sym_ref`.
    Symbol(&'e str),
}

/// Which object a value is. Two are equal only if one op of one instance has made both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub(super) graph: u64,
    pub(super) value: ValueId,
}

/// A field of an object.
#[derive(Clone, Copy)]
pub struct Field<'e> {
    graph: &'e Graph<'e>,
    object: InstanceId,
    /// Its position in the class.
    index: usize,
}

/// A type. It is shown in the text form.
#[derive(Clone, Copy)]
pub struct Type<'e> {
    model: &'e Draft,
    id: TypeId,
}

impl<'e> Value<'e> {
    pub(super) fn new(graph: &'e Graph<'e>, id: ValueId) -> Self {
        Self { graph, id }
    }

    pub(super) fn cell(self) -> &'e Cell {
        &self.graph.cells[self.id.index()]
    }

    /// What it is.
    pub fn kind(self) -> Kind<'e> {
        let model = self.graph.model;
        match &self.cell().data {
            Data::Unknown => Kind::Unknown,
            &Data::Boolean(truth) => Kind::Boolean(truth),
            Data::Integer(integer) => Kind::Integer(integer),
            &Data::Float(number) => Kind::Float(number),
            Data::String(text) => Kind::String(text),
            Data::List(_) => Kind::List,
            Data::Object(_) => Kind::Object,
            Data::Path(path) if self.cell().ty != TypeId::PATH => Kind::BasePath(path.spelling(&self.graph.cells)),
            Data::Path(path) => Kind::Path(path.spelling(&self.graph.cells)),
            Data::EmptyPath => Kind::Path("OMDeleted:".into()),
            &Data::InnerRef(module, name) => Kind::InnerRef(&model[module], &model[name]),
            &Data::Symbol(name) => Kind::Symbol(&model[name]),
        }
    }

    /// The type that it was made with. A cast to `!om.any` does not change this.
    pub fn ty(self) -> Type<'e> {
        Type { model: self.graph.model, id: self.cell().ty }
    }

    /// The location of the op that made it, unless that is `loc(unknown)`. No op makes the object that `instantiate`
    /// returns, or its arguments, so those have the location of the class.
    pub fn location(self) -> Option<Location> {
        self.graph.model.origin(self.cell().place)
    }

    /// Which object it is, if it is one.
    pub fn identity(self) -> Option<Identity> {
        matches!(self.cell().data, Data::Object(_)).then_some(Identity { graph: self.graph.serial, value: self.id })
    }

    /// The elements of a list. Any other value has none.
    pub fn elements(self) -> impl ExactSizeIterator<Item = Value<'e>> {
        let ids: &[_] = if let Data::List(elements) = &self.cell().data { elements } else { &[] };
        ids.iter().map(move |&id| Self { id, ..self })
    }

    /// The fields of an object, sorted by the bytes of their names. Any other value has none.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field<'e>> {
        let graph = self.graph;
        let (object, order) = self.field_order();
        order.iter().map(move |&index| Field { graph, object, index: index as usize })
    }

    fn field_order(self) -> (InstanceId, &'e [u32]) {
        match self.cell().data {
            Data::Object(object) => (object, self.graph.sorted_fields(object)),
            _ => (InstanceId::new(0), &[]),
        }
    }

    /// The element or field at a position, with its name if it is a field.
    pub(super) fn part(self, position: usize) -> Option<(Option<&'e str>, Self)> {
        if let Data::List(elements) = &self.cell().data {
            return Some((None, Self { id: *elements.get(position)?, ..self }));
        }
        let (object, order) = self.field_order();
        let field = Field { graph: self.graph, object, index: *order.get(position)? as usize };
        Some((Some(field.name()), field.value()))
    }

    /// The value of a field.
    ///
    /// # Errors
    /// If this value is unknown, is not an object, or has no such field.
    pub fn field(self, name: &str) -> Result<Self, Error> {
        let graph = self.graph;
        let model = self.graph.model;
        let Data::Object(object) = self.cell().data else {
            let what = if matches!(self.cell().data, Data::Unknown) { "an unknown value" } else { "a value" };
            return Err(self.error(format!("{what} of type `{}` has no field `{name}`", self.ty())));
        };
        let index = model.find_name(name).and_then(|name| graph.class(object).fields.get_index_of(&name));
        let index = index.ok_or_else(|| self.error(no_field(&model[graph.class(object).name], name)))?;
        Ok(Field { graph, object, index }.value())
    }

    pub(super) fn error(self, message: String) -> Error {
        self.graph.model.error(self.cell().place, message)
    }
}

impl<'e> Field<'e> {
    /// Its name.
    pub fn name(self) -> &'e str {
        &self.graph.model[self.graph.class(self.object).fields.keys()[self.index]]
    }

    /// Its value.
    pub fn value(self) -> Value<'e> {
        Value::new(self.graph, self.graph.slots[self.graph.slot(self.graph.field(self.object, self.index))])
    }

    /// The type that it is declared with.
    pub fn ty(self) -> Type<'e> {
        Type { model: self.graph.model, id: self.graph.class(self.object).fields[self.index].ty }
    }

    /// Its entry in `field_locs`, or else the location of `om.class.fields`.
    pub fn location(self) -> Option<Location> {
        self.graph.model.origin(self.graph.class(self.object).fields[self.index].place)
    }
}

impl<'e> Type<'e> {
    /// For a list's type, that of the elements.
    pub fn element(self) -> Option<Self> {
        self.model.types.element(self.id).map(|id| Self { id, ..self })
    }

    /// For an object's type, the name of the class.
    pub fn class(self) -> Option<&'e str> {
        self.model.types.class(self.id).map(|name| &self.model[name])
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.model.type_text(self.id))
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} : {}", self.kind(), self.ty())
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {:?}", self.name(), self.value())
    }
}
