//! Values, as constants and the evaluator hold them.

use std::sync::Arc;

use super::{InstanceId, NameId, PlaceId, TypeId, ValueId};
use crate::Text;
use crate::om::Integer;
use crate::om::path::Path;

/// A value.
#[derive(Clone, Debug)]
pub struct Cell {
    /// What it holds.
    pub data: Data,
    /// Its own type, which a cast leaves as it is.
    pub ty: TypeId,
    /// What made it.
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
