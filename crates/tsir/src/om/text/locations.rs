//! Reads `loc(...)`, and its aliases. Of a location that is made of others, the first position in a file is kept.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::read::Reader;
use super::scanner::{Scanned, mistake};
use crate::om::model::{Draft, PlaceId, Position};

/// A part of a location that may give a position.
#[derive(Clone, Copy)]
enum Part<'t> {
    Position(Position),
    /// The name of an alias, and the offset in the text at which it is used.
    Alias(&'t str, usize),
}

/// The part of a compound location that is being read: the inside of `"name"(...)`, either side of
/// `callsite(... at ...)`, or an element of `fused[...]`.
enum Enclosing {
    Name,
    Callee,
    Caller,
    Fused,
}

/// How far an alias has been resolved. To meet one that is only started means that it refers to itself.
#[derive(Clone, Copy)]
enum Progress {
    Started,
    Done(Option<Position>),
}

/// The locations of a file. They are resolved at its end, since an alias may be defined after its use.
#[derive(Default)]
pub(super) struct Locations<'t> {
    parts: Vec<Part<'t>>,
    aliases: FxHashMap<&'t str, Range<usize>>,
    uses: Vec<(PlaceId, Range<usize>)>,
}

impl Locations<'_> {
    /// Gives each place its origin.
    pub fn resolve(&self, model: &mut Draft) -> Scanned<()> {
        let mut progress = FxHashMap::default();
        for (place, parts) in &self.uses {
            // A stack with the use at the bottom, and above it each alias that is being resolved for it. An entry has
            // the alias's name, the parts that are still to be looked at, and the first position found among the
            // others.
            let mut open = vec![(None, parts.clone(), None)];
            while let Some((name, parts, first)) = open.last_mut() {
                let found = match self.parts[parts.clone()].first() {
                    Some(&Part::Position(position)) => Some(position),
                    Some(&Part::Alias(alias, at)) => match (progress.get(alias), self.aliases.get(alias)) {
                        (Some(&Progress::Done(position)), _) => position,
                        (Some(Progress::Started), _) => return mistake(at, format!("`{alias}` refers to itself")),
                        (None, None) => return mistake(at, format!("undefined location `{alias}`")),
                        (None, Some(parts)) => {
                            progress.insert(alias, Progress::Started);
                            open.push((Some(alias), parts.clone(), None));
                            continue;
                        }
                    },
                    None => {
                        match name {
                            Some(alias) => _ = progress.insert(*alias, Progress::Done(*first)),
                            None => model.places[place.index()].origin = *first,
                        }
                        open.pop();
                        continue;
                    }
                };
                *first = first.or(found);
                parts.start += 1;
            }
        }
        Ok(())
    }
}

impl<'t> Reader<'t, '_> {
    /// Reads a `loc(...)` if one is next, and records it as the origin of a place.
    pub(super) fn trailing_location(&mut self, place: PlaceId) -> Scanned<()> {
        if self.scanner.eat_word("loc") {
            let parts = self.location()?;
            self.locations.uses.push((place, parts));
        }
        Ok(())
    }

    /// Reads an entry of `field_locs`, where an alias needs no `loc` around it.
    pub(super) fn listed_location(&mut self, place: PlaceId) -> Scanned<()> {
        match self.scanner.peek_word() {
            "loc" => self.trailing_location(place),
            alias if alias.starts_with('#') => {
                let start = self.locations.parts.len();
                self.locations.uses.push((place, start..start + 1));
                self.start_of_location().map(drop)
            }
            _ => self.scanner.expected("`loc`"),
        }
    }

    /// Reads what follows `#name = loc`.
    pub(super) fn location_alias(&mut self, at: usize, name: &'t str) -> Scanned<()> {
        let parts = self.location()?;
        self.locations.aliases.insert(name, parts).map_or(Ok(()), |_| mistake(at, format!("duplicate alias `{name}`")))
    }

    /// Reads what follows the word `loc`.
    fn location(&mut self) -> Scanned<Range<usize>> {
        self.scanner.expect("(")?;
        let start = self.locations.parts.len();
        let mut open = Vec::new();
        loop {
            if let Some(enclosing) = self.start_of_location()? {
                open.push(enclosing);
                continue;
            }
            loop {
                match open.pop() {
                    None => return self.scanner.expect(")").map(|()| start..self.locations.parts.len()),
                    Some(Enclosing::Name | Enclosing::Caller) => self.scanner.expect(")")?,
                    Some(Enclosing::Callee) if self.scanner.eat_word("at") => break open.push(Enclosing::Caller),
                    Some(Enclosing::Callee) => return self.scanner.expected("`at`"),
                    Some(Enclosing::Fused) if self.scanner.eat(",") => break open.push(Enclosing::Fused),
                    Some(Enclosing::Fused) => self.scanner.expect("]")?,
                }
            }
        }
    }

    /// Reads the whole of a simple location, and gives `None`. Of a compound one it reads only the opening, and gives
    /// the part that comes next.
    fn start_of_location(&mut self) -> Scanned<Option<Enclosing>> {
        if self.scanner.peek() == Some(b'"') {
            let name = self.scanner.bytes()?;
            if self.scanner.eat(":") {
                let position = self.file_position(&String::from_utf8_lossy(&name))?;
                self.locations.parts.push(Part::Position(position));
                return Ok(None);
            }
            return Ok(self.scanner.eat("(").then_some(Enclosing::Name));
        }
        match (self.scanner.offset(), self.scanner.word("a location")?) {
            (_, "unknown") => Ok(None),
            (_, "callsite") => self.scanner.expect("(").map(|()| Some(Enclosing::Callee)),
            (_, "fused") => {
                self.scanner.skip_group(b'<')?;
                self.scanner.expect("[")?;
                Ok((!self.scanner.eat("]")).then_some(Enclosing::Fused))
            }
            (at, alias) if alias.starts_with('#') => {
                self.locations.parts.push(Part::Alias(alias, at));
                Ok(None)
            }
            (at, other) => mistake(at, format!("expected a location, but found `{other}`")),
        }
    }

    /// Reads `LINE[:COLUMN [to [LINE]:COLUMN]]`.
    fn file_position(&mut self, file: &str) -> Scanned<Position> {
        let line = self.coordinate()?;
        let column = if self.scanner.eat(":") { self.coordinate()? } else { 0 };
        if self.scanner.eat_word("to") {
            if !self.scanner.eat(":") {
                self.coordinate()?;
                self.scanner.expect(":")?;
            }
            self.coordinate()?;
        }
        Ok(Position { file: self.model.name(file), line, column })
    }

    fn coordinate(&mut self) -> Scanned<u32> {
        let at = self.scanner.offset();
        let written = self.scanner.number()?;
        written.parse().or_else(|_| mistake(at, format!("`{written}` is not a line or column")))
    }
}
