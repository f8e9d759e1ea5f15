//! Values, as constants and the evaluator hold them.

use std::sync::Arc;

use super::{InstanceId, NameId, PlaceId, TypeId, ValueId};
use crate::Text;
use crate::om::Integer;
use crate::om::path::Path;

/// One value: a constant of the model, or a result of evaluation. A [`ValueId`] is the index of a cell.
#[derive(Clone, Debug)]
pub struct Cell {
    /// What it holds.
    pub data: Data,
    /// The type that it was made with. A cast to `!om.any` gives the same cell, and so does not change this.
    pub ty: TypeId,
    /// The place of the op that made it.
    pub place: PlaceId,
}

/// What a value holds.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Data {
    Unknown,
    Boolean(bool),
    /// An `!om.integer`, or a built-in one other than `i1`.
    Integer(Integer),
    Float(f64),
    String(Text),
    List(Arc<[ValueId]>),
    Object(InstanceId),
    /// A path or a base path, as the type says.
    Path(Arc<Path>),
    EmptyPath,
    InnerRef(NameId, NameId),
    Symbol(NameId),
}
