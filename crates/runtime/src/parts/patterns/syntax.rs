//! Reads a pattern that is known to be valid. It gives up on the rarer forms, which the general engine then matches.

use std::ops::Range;

use super::class::{Class, Table};
use crate::semantics::is_white_space;

const DEEPEST: usize = 100;

pub enum Node {
    /// One unit of the class with this number.
    Class(usize),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Group(usize, Box<Node>),
    /// `groups` are those inside it.
    Repeat {
        body: Box<Node>,
        least: u32,
        most: u32,
        is_greedy: bool,
        groups: Range<usize>,
    },
    Anchor(Anchor),
    Look {
        body: Box<Node>,
        is_behind: bool,
        is_negated: bool,
    },
    Reference(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    End,
    LineStart,
    LineEnd,
    /// Whether a word starts or ends here.
    Boundary(bool),
}

pub struct Syntax {
    pub root: Node,
    pub classes: Vec<Class>,
    /// With the whole match.
    pub groups: usize,
    pub names: Vec<(String, usize)>,
    pub is_unicode: bool,
}

struct Parser<'a> {
    codes: &'a [u32],
    at: usize,
    flags: &'a str,
    depth: usize,
    syntax: Syntax,
}

/// What an escape or a member of a class stands for.
enum Member {
    Code(u32),
    Set(fn(u8) -> bool),
    Property,
}

pub fn parse(codes: &[u32], flags: &str) -> Option<Syntax> {
    let syntax = Syntax {
        root: Node::Sequence(Vec::new()),
        classes: Vec::new(),
        groups: 1,
        names: Vec::new(),
        is_unicode: flags.contains('u'),
    };
    let mut parser = Parser { codes, at: 0, flags, depth: 0, syntax };
    let root = (!flags.contains('v')).then(|| parser.choice())??;
    (parser.at == codes.len()).then_some(Syntax { root, ..parser.syntax })
}

pub fn is_word(unit: u8) -> bool {
    unit.is_ascii_alphanumeric() || unit == b'_'
}

impl Parser<'_> {
    fn peek(&self) -> Option<char> {
        self.codes.get(self.at).map(|&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = self.codes[self.at..].iter().copied().take(text.len()).eq(text.bytes().map(u32::from));
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.peek().filter(|&next| is_wanted(next)).inspect(|_| self.at += 1)).collect()
    }

    fn choice(&mut self) -> Option<Node> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth < DEEPEST)?;
        let mut ways = Vec::new();
        while ways.is_empty() || self.take("|") {
            let mut terms = Vec::new();
            while !matches!(self.peek(), None | Some('|' | ')')) {
                terms.push(self.term()?);
            }
            ways.push(if terms.len() == 1 { terms.pop()? } else { Node::Sequence(terms) });
        }
        self.depth -= 1;
        if ways.len() == 1 { ways.pop() } else { Some(Node::Choice(ways)) }
    }

    fn term(&mut self) -> Option<Node> {
        let (first_group, atom) = (self.syntax.groups, self.atom()?);
        let Some((least, most)) = self.bounds() else { return Some(atom) };
        let (is_greedy, groups) = (!self.take("?"), first_group..self.syntax.groups);
        (!matches!(atom, Node::Look { .. })).then(|| Node::Repeat { body: atom.into(), least, most, is_greedy, groups })
    }

    fn bounds(&mut self) -> Option<(u32, u32)> {
        let start = self.at;
        let number = |parser: &mut Self| {
            let digits = Some(parser.take_while(|it| it.is_ascii_digit())).filter(|digits| !digits.is_empty())?;
            Some(digits.parse().unwrap_or(u32::MAX))
        };
        let sign =
            [("*", (0, u32::MAX)), ("+", (1, u32::MAX)), ("?", (0, 1))].into_iter().find(|sign| self.take(sign.0));
        let bounds = sign.map(|sign| sign.1).or_else(|| {
            let least = self.take("{").then(|| number(self))??;
            let most = if self.take(",") { number(self).unwrap_or(u32::MAX) } else { least };
            self.take("}").then_some((least, most))
        });
        self.at = if bounds.is_some() { self.at } else { start };
        bounds
    }

    fn atom(&mut self) -> Option<Node> {
        let (by_lines, ignores_case) = (self.flags.contains('m'), self.flags.contains('i'));
        let anchors = [
            ("^", if by_lines { Anchor::LineStart } else { Anchor::Start }),
            ("$", if by_lines { Anchor::LineEnd } else { Anchor::End }),
            ("\\b", Anchor::Boundary(true)),
            ("\\B", Anchor::Boundary(false)),
        ];
        if let Some((_, anchor)) = anchors.into_iter().find(|anchor| self.take(anchor.0)) {
            // With both flags, two letters past Latin-1 are word characters.
            let is_unusual = matches!(anchor, Anchor::Boundary(_)) && ignores_case && self.syntax.is_unicode;
            return (!is_unusual).then_some(Node::Anchor(anchor));
        } else if self.take("(") {
            return self.group().filter(|_| self.take(")"));
        }
        let start = self.at;
        let group = if self.take("\\k<") {
            let name = self.name()?;
            self.syntax.names.iter().find(|known| known.0 == name)?.1
        } else if self.take("\\") && matches!(self.peek(), Some('1'..='9')) {
            self.take_while(|it| it.is_ascii_digit()).parse().ok().filter(|&group| group < self.syntax.groups)?
        } else {
            self.at = start;
            return self.class();
        };
        (!ignores_case).then_some(Node::Reference(group))
    }

    fn name(&mut self) -> Option<String> {
        Some(self.take_while(|it| it.is_ascii_alphanumeric() || it == '_' || it == '$')).filter(|_| self.take(">"))
    }

    fn group(&mut self) -> Option<Node> {
        if let Some(sign) = ["?=", "?!", "?<=", "?<!"].into_iter().find(|sign| self.take(sign)) {
            return Some(Node::Look {
                body: self.choice()?.into(),
                is_behind: sign.len() == 3,
                is_negated: sign.ends_with('!'),
            });
        } else if self.take("?:") {
            return self.choice();
        }
        let number = self.syntax.groups;
        self.syntax.groups += 1;
        if self.take("?") {
            let name = self.take("<").then(|| self.name())??;
            self.syntax.names.iter().all(|known| known.0 != name).then(|| self.syntax.names.push((name, number)))?;
        }
        Some(Node::Group(number, self.choice()?.into()))
    }

    /// Anything that matches one character.
    fn class(&mut self) -> Option<Node> {
        let (start, mut table, mut is_known) = (self.at, [false; 256], true);
        let ignores_case = self.flags.contains('i');
        let mut add = |first: Member, last: Option<u32>| match first {
            Member::Code(first) => {
                let last = last.unwrap_or(first);
                is_known &= !ignores_case || last < 128;
                (first..=last.min(255)).for_each(|unit| table[unit as usize] = true);
            }
            Member::Set(has) => (0..=255).filter(|&unit| has(unit)).for_each(|unit| table[usize::from(unit)] = true),
            Member::Property => is_known = false,
        };
        let is_bracketed = self.take("[");
        let is_negated = is_bracketed && self.take("^");
        if !is_bracketed {
            let dot: fn(u8) -> bool =
                if self.flags.contains('s') { |_| true } else { |unit| !matches!(unit, b'\n' | b'\r') };
            add(if self.take(".") { Member::Set(dot) } else { self.member()? }, None);
        }
        while is_bracketed && !self.take("]") {
            let first = self.member()?;
            let is_range = self.codes.get(self.at + 1) != Some(&']'.into()) && self.take("-");
            match (first, if is_range { Some(self.member()?) } else { None }) {
                (first @ Member::Code(_), Some(Member::Code(last))) => add(first, Some(last)),
                (first, Some(last)) => [first, Member::Code('-'.into()), last].into_iter().for_each(|it| add(it, None)),
                (only, None) => add(only, None),
            }
        }
        let has = |unit: u8| table[usize::from(unit)];
        let has_in_any_case = |unit: u8| {
            has(unit) || (ignores_case && (has(unit.to_ascii_lowercase()) || has(unit.to_ascii_uppercase())))
        };
        let table: Option<Table> =
            is_known.then(|| std::array::from_fn(|unit| has_in_any_case(unit as u8) != is_negated));
        let (source, classes) = (&self.codes[start..self.at], &mut self.syntax.classes);
        Some(Node::Class(classes.iter().position(|class| class.is_spelt(source)).unwrap_or_else(|| {
            classes.push(Class::new(source, self.flags, table));
            classes.len() - 1
        })))
    }

    fn member(&mut self) -> Option<Member> {
        let (is_escaped, letter, code) = (self.take("\\"), self.peek()?, *self.codes.get(self.at)?);
        self.at += 1;
        let mut hexadecimal = |count: usize| {
            let digits = self.codes.get(self.at..self.at + count)?;
            self.at += count;
            digits.iter().try_fold(0, |code, &digit| Some(code << 4 | char::from_u32(digit)?.to_digit(16)?))
        };
        Some(match letter {
            _ if !is_escaped || !letter.is_ascii_alphanumeric() => Member::Code(code),
            'd' => Member::Set(|unit| unit.is_ascii_digit()),
            'D' => Member::Set(|unit| !unit.is_ascii_digit()),
            's' => Member::Set(|unit| is_white_space(unit.into())),
            'S' => Member::Set(|unit| !is_white_space(unit.into())),
            'w' => Member::Set(is_word),
            'W' => Member::Set(|unit| !is_word(unit)),
            'x' => Member::Code(hexadecimal(2)?),
            'u' => Member::Code(
                hexadecimal(4).filter(|code| !(self.syntax.is_unicode && (0xD800..0xE000).contains(code)))?,
            ),
            '0' if !self.peek().is_some_and(|next| next.is_ascii_digit()) => Member::Code(0),
            'p' | 'P' if self.syntax.is_unicode => {
                self.take_while(|it| it != '}');
                self.take("}").then_some(Member::Property)?
            }
            _ => Member::Code(8 + "btnvfr".find(letter)? as u32),
        })
    }
}
