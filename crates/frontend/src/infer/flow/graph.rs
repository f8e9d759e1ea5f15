//! The control flow graph of a body. Each point links to those before it, since narrowing walks back from a use.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::hir::*;

pub type FlowId = Id<Flow>;
pub type PlaceId = Id<Place>;

/// Something that can be narrowed: a name, `this`, or a property of another place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub owner: Option<PlaceId>,
    pub name: Name,
    /// For a name, its binding. For `object[key]`, the binding of `key`. It is `None` unless this body declares that.
    pub binding: Option<BindingId>,
}

/// A point of the program, with how it is reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flow {
    Unreachable,
    /// The start of the body or of a function. A function expression has the point at which it is evaluated and its own
    /// id, since narrowing may carry on into it.
    Start(Option<(FlowId, ExprId)>),
    Assign {
        place: PlaceId,
        source: Source,
        before: FlowId,
    },
    Test {
        test: Test,
        holds: bool,
        before: FlowId,
    },
    /// A call that is a statement, and so may be an assertion or may never return.
    Call {
        call: ExprId,
        before: FlowId,
    },
    Join(Vec<FlowId>),
    /// The head of a loop. The first edge enters the loop, and the others are its back edges.
    Loop(Vec<FlowId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Truthy(ExprId),
    Nullish(ExprId),
    /// A `switch` took the case at this position or, for `None`, its value equals none of them.
    Case(StmtId, Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Value(ExprId),
    /// Any value of the declared type.
    Declared,
    /// A declaration with no initialiser.
    Unset,
    /// Something that is not followed, such as a part of a destructuring assignment.
    Unseen,
}

/// The statements and exits of one function, or of the top-level code, without those of nested functions.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Code {
    pub statements: Vec<StmtId>,
    /// The anchor of each `return`, its value, and the point after evaluating that.
    pub returns: Vec<(Anchor, Option<ExprId>, FlowId)>,
    pub yields: Vec<ExprId>,
    pub end: Option<FlowId>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct FlowGraph {
    pub points: Vec<Flow>,
    pub places: IndexSet<Place, FxBuildHasher>,
    /// The place that an expression is, and the point at which it is read.
    pub uses: FxHashMap<ExprId, (PlaceId, FlowId)>,
    /// The places that some test may be about.
    pub tested: FxHashSet<PlaceId>,
    /// The places that are assigned to after their declaration, each with its last assignment. That is `None` if a
    /// nested function assigns to the place, which may happen at any time.
    pub reassigned: FxHashMap<PlaceId, Option<ExprId>>,
    /// The places that have a property assigned to.
    pub extended: FxHashSet<PlaceId>,
    pub code: FxHashMap<Option<FunctionId>, Code>,
}

pub const UNREACHABLE: FlowId = FlowId::new(0);

impl FlowGraph {
    pub fn place(&self, id: PlaceId) -> &Place {
        &self.places[id.index()]
    }

    /// The place, then each that it is a property of.
    pub fn lineage(&self, place: PlaceId) -> impl Iterator<Item = PlaceId> {
        std::iter::successors(Some(place), |&place| self.place(place).owner)
    }

    pub fn variable(&self, body: &Body, binding: BindingId) -> Option<PlaceId> {
        self.places
            .get_index_of(&Place { owner: None, name: body[binding].name.clone(), binding: Some(binding) })
            .map(PlaceId::new)
    }

    pub fn property(&self, owner: PlaceId, name: &Name) -> Option<PlaceId> {
        self.places.get_index_of(&Place { owner: Some(owner), name: name.clone(), binding: None }).map(PlaceId::new)
    }

    pub fn is_reassigned(&self, body: &Body, binding: BindingId) -> bool {
        self.variable(body, binding).is_some_and(|place| self.reassigned.contains_key(&place))
    }
}
