//! Alternatives, groups and quantifiers. The groups that are open are on a stack of the parser's own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::class::class;
use super::class_set::class_set;
use super::cursor::Cursor;
use super::escape::{Mode, character_escape, class_escape};
use super::groups::{Census, Names, group_name};
use super::{Assertion, Direction, Node, NodeId, Parsed, Quantifier, Repeat, Strings, Tree, UNBOUNDED};
use crate::error::{Mistake, SyntaxError};
use crate::flags::Flags;
use crate::set::{CharSet, ClassSet};
use crate::unicode::LINE_TERMINATORS;

/// V8's limit.
const MOST_GROUPS: u32 = (1 << 15) - 1;

#[derive(Clone, Copy)]
enum GroupKind {
    Plain,
    Capturing(u32),
    Lookaround { direction: Direction, is_negated: bool },
}

/// A group whose closing parenthesis is yet to come, or the whole pattern.
struct OpenGroup {
    kind: GroupKind,
    flags: Flags,
    alternatives: Vec<NodeId>,
    /// The alternative that is being read.
    terms: Vec<NodeId>,
    /// The number of the first capturing group inside it, and inside the alternative that is being read.
    first_inside: u32,
    first_in_alternative: u32,
}

impl OpenGroup {
    fn new(kind: GroupKind, flags: Flags, first_inside: u32) -> Self {
        Self {
            kind,
            flags,
            alternatives: Vec::new(),
            terms: Vec::new(),
            first_inside,
            first_in_alternative: first_inside,
        }
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    census: Census,
    nodes: Vec<Node>,
    current: OpenGroup,
    outer: Vec<OpenGroup>,
    next_group: u32,
    names: Names,
    /// The backreferences by name, whose groups may not have been seen yet.
    unresolved: Vec<(NodeId, String)>,
}

pub fn parse(pattern: &[u16], flags: Flags) -> Result<Tree, SyntaxError> {
    let cursor = Cursor::new(pattern);
    let parser = Parser {
        cursor,
        census: Census::of(cursor, flags),
        nodes: Vec::new(),
        current: OpenGroup::new(GroupKind::Plain, flags, 1),
        outer: Vec::new(),
        next_group: 1,
        names: Names::default(),
        unresolved: Vec::new(),
    };
    parser.pattern().map_err(SyntaxError)
}

impl Parser<'_> {
    fn pattern(mut self) -> Parsed<Tree> {
        while self.cursor.peek().is_some() {
            if self.cursor.eat("|") {
                self.end_alternative();
            } else if self.cursor.eat("(") {
                self.open_group()?;
            } else if self.cursor.eat(")") {
                self.close_group()?;
            } else if let Some(assertion) = self.assertion() {
                let term = self.add(Node::Assertion(assertion));
                self.current.terms.push(term);
            } else {
                let atom = self.atom()?;
                let quantifier = self.quantifier()?;
                self.add_term(atom, quantifier, self.next_group);
            }
        }
        if !self.outer.is_empty() {
            return Err(Mistake::UnterminatedGroup);
        }
        let root = self.end_disjunction();
        for (reference, name) in self.unresolved {
            if let Node::Backreference { groups, .. } = &mut self.nodes[reference] {
                groups.extend(self.names.groups_called(&name).ok_or(Mistake::UnknownGroupName)?);
            }
        }
        Ok(Tree { nodes: self.nodes, root, groups: self.next_group, names: self.names.in_order })
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Joins some nodes, unless there is just one.
    fn join(&mut self, parts: Vec<NodeId>, joined: fn(Vec<NodeId>) -> Node) -> NodeId {
        if let [only] = parts[..] { only } else { self.add(joined(parts)) }
    }

    fn add_term(&mut self, body: NodeId, quantifier: Option<Quantifier>, first_group: u32) {
        let groups = first_group..self.next_group;
        let term = quantifier.map_or(body, |quantifier| self.add(Node::Repeat(Repeat { body, quantifier, groups })));
        self.current.terms.push(term);
    }

    fn end_alternative(&mut self) {
        let terms = std::mem::take(&mut self.current.terms);
        let alternative = self.join(terms, Node::Sequence);
        self.current.alternatives.push(alternative);
        self.current.first_in_alternative = self.next_group;
    }

    fn end_disjunction(&mut self) -> NodeId {
        self.end_alternative();
        let alternatives = std::mem::take(&mut self.current.alternatives);
        self.join(alternatives, Node::Choice)
    }

    fn open_group(&mut self) -> Parsed<()> {
        const LOOKAROUNDS: [(&str, Direction, bool); 4] = [
            ("?=", Direction::Forward, false),
            ("?!", Direction::Forward, true),
            ("?<=", Direction::Backward, false),
            ("?<!", Direction::Backward, true),
        ];
        let mut flags = self.current.flags;
        let kind = if let Some((_, direction, is_negated)) = LOOKAROUNDS.into_iter().find(|it| self.cursor.eat(it.0)) {
            GroupKind::Lookaround { direction, is_negated }
        } else if self.cursor.eat("?<") {
            let number = self.number_group()?;
            self.name_group(number)?;
            GroupKind::Capturing(number)
        } else if self.cursor.eat("?") {
            flags = self.modifiers()?;
            GroupKind::Plain
        } else {
            GroupKind::Capturing(self.number_group()?)
        };
        self.outer.push(std::mem::replace(&mut self.current, OpenGroup::new(kind, flags, self.next_group)));
        Ok(())
    }

    fn number_group(&mut self) -> Parsed<u32> {
        let number = Some(self.next_group).filter(|&number| number <= MOST_GROUPS).ok_or(Mistake::TooManyGroups)?;
        self.next_group += 1;
        Ok(number)
    }

    fn name_group(&mut self, number: u32) -> Parsed<()> {
        let name = group_name(&mut self.cursor)?;
        // A group that cannot match together with the last of its name cannot with the earlier ones either.
        if self.names.groups_called(&name).and_then(<[u32]>::last).is_some_and(|&last| self.might_take_part(last)) {
            return Err(Mistake::DuplicateGroupName);
        }
        self.names.add(name, number);
        Ok(())
    }

    /// Whether an earlier group can be in one match with the place that is being read. It cannot if the innermost
    /// disjunction around both has them in different alternatives.
    fn might_take_part(&self, group: u32) -> bool {
        let around_both = match self.current.first_inside <= group {
            true => &self.current,
            false => &self.outer[self.outer.partition_point(|open| open.first_inside <= group) - 1],
        };
        group >= around_both.first_in_alternative
    }

    /// Reads what follows `(?`, such as `i-m:` or just `:`, and gives the flags for the group.
    fn modifiers(&mut self) -> Parsed<Flags> {
        let mut flags = self.current.flags;
        let mut seen = String::new();
        while !self.cursor.eat(":") {
            let letter = self.cursor.eat_if(|next| "ims-".contains(next)).ok_or(Mistake::InvalidGroup)?;
            let is_added = !seen.contains('-');
            match letter {
                '-' if !is_added => return Err(Mistake::SecondDashInModifiers),
                _ if seen.contains(letter) => return Err(Mistake::RepeatedModifier),
                'i' => flags.ignore_case = is_added,
                'm' => flags.multiline = is_added,
                's' => flags.dot_all = is_added,
                _ => {}
            }
            seen.push(letter);
        }
        if seen == "-" { Err(Mistake::EmptyModifiers) } else { Ok(flags) }
    }

    fn close_group(&mut self) -> Parsed<()> {
        let outer = self.outer.pop().ok_or(Mistake::UnmatchedParenthesis)?;
        let body = self.end_disjunction();
        let closed = std::mem::replace(&mut self.current, outer);
        let quantifier = self.quantifier()?;
        let (group, first_group) = match closed.kind {
            GroupKind::Plain => (body, closed.first_inside),
            GroupKind::Capturing(number) => (self.add(Node::Group { number, body }), number),
            GroupKind::Lookaround { direction, is_negated } => {
                // Annex B allows a quantifier after a lookahead.
                if quantifier.is_some() && (closed.flags.unicode || direction == Direction::Backward) {
                    return Err(Mistake::QuantifiedAssertion);
                }
                (self.add(Node::Lookaround { body, direction, is_negated }), closed.first_inside)
            }
        };
        self.add_term(group, quantifier, first_group);
        Ok(())
    }

    fn quantifier(&mut self) -> Parsed<Option<Quantifier>> {
        let (least, most) = if self.cursor.eat("*") {
            (0, UNBOUNDED)
        } else if self.cursor.eat("+") {
            (1, UNBOUNDED)
        } else if self.cursor.eat("?") {
            (0, 1)
        } else if let Some(bounds) = self.cursor.attempt(bounds) {
            bounds
        } else if self.current.flags.unicode && self.cursor.is_at("{") {
            return Err(Mistake::IncompleteQuantifier);
        } else {
            return Ok(None);
        };
        if least > most {
            return Err(Mistake::BoundsOutOfOrder);
        }
        Ok(Some(Quantifier { least, most, is_greedy: !self.cursor.eat("?") }))
    }

    fn assertion(&mut self) -> Option<Assertion> {
        let flags = self.current.flags;
        let assertions = [
            ("^", if flags.multiline { Assertion::LineStart } else { Assertion::Start }),
            ("$", if flags.multiline { Assertion::LineEnd } else { Assertion::End }),
            ("\\b", Assertion::WordBoundary { is_negated: false, folding: flags.folding() }),
            ("\\B", Assertion::WordBoundary { is_negated: true, folding: flags.folding() }),
        ];
        assertions.into_iter().find(|(text, _)| self.cursor.eat(text)).map(|(_, assertion)| assertion)
    }

    /// Reads any atom but a group.
    fn atom(&mut self) -> Parsed<NodeId> {
        let flags = self.current.flags;
        let mode = Mode { flags, has_named_groups: self.census.has_names, is_in_class: false };
        if self.cursor.eat("\\") {
            return self.escape(mode);
        } else if self.cursor.eat(".") {
            let excluded = if flags.dot_all { CharSet::default() } else { CharSet::from_iter(LINE_TERMINATORS) };
            return Ok(self.add(Node::Set(excluded.complement())));
        } else if self.cursor.eat("[") {
            let mode = Mode { is_in_class: true, ..mode };
            let set = match flags.unicode_sets {
                true => class_set(&mut self.cursor, mode)?,
                false => class(&mut self.cursor, mode)?.into(),
            };
            return Ok(self.add_class(set));
        }
        match self.cursor.peek() {
            Some('*' | '+' | '?') => Err(Mistake::NothingToRepeat),
            Some('{') if self.cursor.attempt(bounds).is_some() => Err(Mistake::NothingToRepeat),
            Some('{' | '}' | ']') if flags.unicode => Err(Mistake::LoneBracket),
            _ => {
                let character = self.cursor.character(flags.unicode).expect("the pattern has not ended");
                Ok(self.add_character(character))
            }
        }
    }

    fn escape(&mut self, mode: Mode) -> Parsed<NodeId> {
        let folding = mode.flags.folding();
        if matches!(self.cursor.peek(), Some('1'..='9')) {
            let count = self.census.count;
            match self.cursor.attempt(|cursor| cursor.number(10).filter(|&group| group <= count)) {
                Some(group) => return Ok(self.add(Node::Backreference { groups: vec![group], folding })),
                None if mode.flags.unicode => return Err(Mistake::InvalidEscape),
                None => {}
            }
        } else if (mode.flags.unicode || mode.has_named_groups) && self.cursor.eat("k") {
            let name = self.cursor.eat("<").then(|| group_name(&mut self.cursor));
            let reference = self.add(Node::Backreference { groups: Vec::new(), folding });
            self.unresolved.push((reference, name.ok_or(Mistake::InvalidNamedReference)??));
            return Ok(reference);
        } else if let Some(set) = class_escape(&mut self.cursor, mode)? {
            return Ok(self.add_class(set));
        }
        character_escape(&mut self.cursor, mode).map(|character| self.add_character(character))
    }

    fn add_character(&mut self, character: u32) -> NodeId {
        match self.current.flags.ignore_case {
            true => self.add_set(self.current.flags.folding().close(CharSet::of(character))),
            false => self.add(Node::Character(character)),
        }
    }

    fn add_set(&mut self, set: CharSet) -> NodeId {
        self.add(set.only_member().map_or(Node::Set(set), Node::Character))
    }

    /// A class with strings is a choice among its members, the longest first.
    fn add_class(&mut self, set: ClassSet) -> NodeId {
        let mut by_length = BTreeMap::<_, Vec<_>>::new();
        for string in set.strings {
            by_length.entry(Reverse(string.len())).or_default().push(string);
        }
        let has_empty = by_length.remove(&Reverse(0)).is_some();
        let folding = self.current.flags.folding();
        let mut alternatives: Vec<_> =
            by_length.into_values().map(|members| self.add(Node::Strings(Strings { members, folding }))).collect();
        alternatives.push(self.add_set(set.characters));
        alternatives.extend(has_empty.then(|| self.add(Node::Sequence(Vec::new()))));
        self.join(alternatives, Node::Choice)
    }
}

/// Reads a quantifier in braces.
fn bounds(cursor: &mut Cursor) -> Option<(u32, u32)> {
    let least = cursor.eat("{").then(|| cursor.number(10))??;
    let most = if cursor.eat(",") { cursor.number(10).unwrap_or(UNBOUNDED) } else { least };
    cursor.eat("}").then_some((least, most))
}
