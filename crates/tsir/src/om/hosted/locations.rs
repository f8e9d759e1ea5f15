//! Converts between a model's places and pliron's locations.
//!
//! A place has two positions: where an op is written, and the origin that its `loc(...)` names. Errors mention both, so
//! both must survive the trip through pliron. Where they differ, the op's location is the two fused, origin first.

use pliron::builtin::attributes::StringAttr;
use pliron::combine::stream::position::SourcePosition;
use pliron::context::{Context, Ptr};
use pliron::location::{Location, Source};
use pliron::operation::Operation;
use pliron::uniqued_any;

use crate::om::model::{Draft, Place, PlaceId, Position};

/// The metadata that tells such a pair from any other fused location.
const ORIGIN_AND_TEXT: &str = "om.origin_and_text";

pub(super) fn to_location(context: &Context, model: &Draft, place: PlaceId) -> Location {
    let point = |position: Option<Position>| {
        position.map_or(Location::Unknown, |Position { file, line, column }| Location::SrcPos {
            src: Source::new_from_file(context, &model[file]),
            pos: SourcePosition { line: line as i32, column: column as i32 },
        })
    };
    let Place { written, origin } = model.places[place.index()];
    let written = Some(written).filter(|position| position.line > 0);
    if origin == written {
        return point(origin);
    }
    Location::Fused {
        metadata: Some(Box::new(StringAttr::new(ORIGIN_AND_TEXT.into()))),
        locations: vec![point(origin), point(written)],
    }
}

/// Adds the place of a location to a model. If the location names no position, errors will point at `parent`.
pub(super) fn to_place(
    context: &Context,
    model: &mut Draft,
    location: &Location,
    parent: Option<Ptr<Operation>>,
) -> PlaceId {
    let (origin, written) = origin_and_text(location);
    let origin = position(context, model, origin);
    let written = position(context, model, written)
        .or_else(|| position(context, model, origin_and_text(parent?.deref(context).loc()).1));
    match written {
        Some(written) => model.add_place(Place { written, origin }),
        None => model.nowhere(),
    }
}

/// The two parts of a location, neither of which is made of others. Like the text's reader, this keeps only the first
/// part of any other compound location.
fn origin_and_text(mut location: &Location) -> (&Location, &Location) {
    loop {
        location = match location {
            Location::Fused { metadata: Some(tag), locations }
                if tag.downcast_ref::<StringAttr>().is_some_and(|tag| tag.as_str() == ORIGIN_AND_TEXT)
                    && let [origin, written] = &locations[..] =>
            {
                return (origin, written);
            }
            Location::Fused { locations, .. } if let [first, ..] = &locations[..] => first,
            Location::Named { child_loc: inner, .. } | Location::CallSite { callee: inner, .. } => inner,
            _ => return (location, location),
        };
    }
}

fn position(context: &Context, model: &mut Draft, location: &Location) -> Option<Position> {
    let &Location::SrcPos { src: Source::File(path), pos } = location else { return None };
    let file = model.name(&uniqued_any::get(context, path).display().to_string());
    Some(Position { file, line: pos.line as u32, column: pos.column as u32 })
}

/// The location of an `om.class_fields` op, which also carries the location of each field.
pub(super) struct FieldLocations {
    pub terminator: Location,
    pub fields: Vec<Location>,
}

impl FieldLocations {
    /// If the location does not list `count` fields, each field is given the op's own location.
    pub fn split(location: &Location, count: usize) -> Self {
        match location {
            Location::Fused { metadata: None, locations } if locations.len() == count + 1 => {
                Self { terminator: locations[0].clone(), fields: locations[1..].to_vec() }
            }
            _ => Self { terminator: location.clone(), fields: vec![location.clone(); count] },
        }
    }

    pub fn fuse(self) -> Location {
        Location::Fused { metadata: None, locations: [self.terminator].into_iter().chain(self.fields).collect() }
    }
}
