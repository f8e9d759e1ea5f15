//! A pattern as steps for the matcher.

use std::ops::Range;

use super::class::Class;
use super::syntax::{Anchor, Node, Syntax};

/// Counted repetitions are written out, so a pattern can be too long.
const MOST_STEPS: usize = 4000;

const WAYS_WORTH_A_SWITCH: usize = 4;

/// What may come next if some way is to match: each Latin-1 unit, then any other, then the end.
pub type Ahead = [bool; 258];

pub const WIDE: usize = 256;
pub const END: usize = 257;

/// A *slot* holds a position: the start or end of a group, or after those where a round of a loop began.
#[derive(Clone, Copy)]
pub enum Step {
    One {
        class: u32,
    },
    /// Repeats a class. A greedy run is `final` if no shorter one can do on Latin-1.
    Run {
        class: u32,
        least: u32,
        most: u32,
        is_greedy: bool,
        is_final: bool,
    },
    /// Tries one step, and if that fails the other.
    Fork {
        first: u32,
        second: u32,
    },
    Jump(u32),
    /// Goes to the first of the following ways that the next unit leaves a chance, as one of the `switches` says.
    Switch(u32),
    Save {
        slot: u32,
    },
    Clear {
        slot: u32,
    },
    /// Fails if nothing has been matched since the slot was saved.
    Progress {
        slot: u32,
    },
    Anchor(Anchor),
    /// Matches the following steps, from so many units back, and goes on at `after`.
    Look {
        back: u32,
        is_negated: bool,
        after: u32,
    },
    Reference {
        slot: u32,
    },
    Accept,
}

pub struct Program {
    pub steps: Vec<Step>,
    /// For each step that can be chosen, which of `aheads` it has. The first of those allows anything.
    pub ahead_of: Vec<u16>,
    pub aheads: Vec<Ahead>,
    pub switches: Vec<[u16; END + 1]>,
    pub classes: Vec<Class>,
    pub slots: usize,
    pub groups: usize,
    pub names: Vec<(String, usize)>,
    pub is_unicode: bool,
    /// Whether it can match only at the start.
    pub is_anchored: bool,
}

impl Node {
    /// The fewest units that it matches, and whether it always matches that many.
    fn length(&self) -> (u32, bool) {
        match self {
            Self::Class(_) => (1, true),
            Self::Sequence(parts) => parts
                .iter()
                .map(Self::length)
                .fold((0, true), |all, part| (part.0.saturating_add(all.0), all.1 && part.1)),
            Self::Choice(ways) => ways
                .iter()
                .map(Self::length)
                .reduce(|all, way| (all.0.min(way.0), all.1 && all == way))
                .unwrap_or_default(),
            Self::Group(_, body) => body.length(),
            Self::Repeat { body, least, most, .. } => {
                let (length, is_fixed) = body.length();
                (length.saturating_mul(*least), is_fixed && least == most)
            }
            Self::Anchor(_) | Self::Look { .. } => (0, true),
            Self::Reference(_) => (0, false),
        }
    }

    fn is_anchored(&self) -> bool {
        match self {
            Self::Sequence(parts) => parts.first().is_some_and(Self::is_anchored),
            Self::Choice(ways) => ways.iter().all(Self::is_anchored),
            Self::Group(_, body) => body.is_anchored(),
            _ => matches!(self, Self::Anchor(Anchor::Start)),
        }
    }
}

impl Program {
    pub fn new(Syntax { root, classes, groups, names, is_unicode }: Syntax) -> Option<Self> {
        let (steps, ahead_of, aheads, is_anchored) = (Vec::new(), Vec::new(), vec![[true; _]], root.is_anchored());
        let mut program = Self {
            steps,
            ahead_of,
            aheads,
            switches: Vec::new(),
            classes,
            slots: 2 * groups,
            groups,
            names,
            is_unicode,
            is_anchored,
        };
        program.add(&root)?;
        program.steps.push(Step::Accept);
        program.look_ahead();
        program.fill_switches();
        Some(program)
    }

    fn here(&self) -> u32 {
        self.steps.len() as u32
    }

    /// Adds a step that is yet to be filled in.
    fn reserve(&mut self) -> usize {
        self.steps.push(Step::Accept);
        self.steps.len() - 1
    }

    fn add(&mut self, node: &Node) -> Option<()> {
        (self.steps.len() < MOST_STEPS).then_some(())?;
        match *node {
            Node::Class(class) => self.steps.push(Step::One { class: class as u32 }),
            Node::Anchor(anchor) => self.steps.push(Step::Anchor(anchor)),
            Node::Reference(group) => self.steps.push(Step::Reference { slot: 2 * group as u32 }),
            Node::Sequence(ref parts) => parts.iter().try_for_each(|part| self.add(part))?,
            Node::Choice(ref ways) => {
                let ((last, others), mut jumps) = (ways.split_last()?, Vec::new());
                for (done, way) in others.iter().enumerate() {
                    if others.len() - done >= WAYS_WORTH_A_SWITCH {
                        self.steps.push(Step::Switch(self.switches.len() as u32));
                        self.switches.push([0; _]);
                    }
                    let fork = self.reserve();
                    self.add(way)?;
                    jumps.push(self.reserve());
                    self.steps[fork] = Step::Fork { first: fork as u32 + 1, second: self.here() };
                }
                self.add(last)?;
                jumps.into_iter().for_each(|jump| self.steps[jump] = Step::Jump(self.here()));
            }
            Node::Group(group, ref body) => {
                self.steps.push(Step::Save { slot: 2 * group as u32 });
                self.add(body)?;
                self.steps.push(Step::Save { slot: 2 * group as u32 + 1 });
            }
            Node::Look { ref body, is_behind, is_negated } => {
                let (look, (length, is_fixed)) = (self.reserve(), body.length());
                self.add(body)?;
                // Matching forward from further back gives the same, unless it decides what a group holds.
                let is_plain = || {
                    is_fixed
                        && !self.steps[look..]
                            .iter()
                            .any(|step| matches!(step, Step::Save { .. } | Step::Reference { .. }))
                };
                let back = if is_behind { is_plain().then_some(length)? } else { 0 };
                self.steps.push(Step::Accept);
                self.steps[look] = Step::Look { back, is_negated, after: self.here() };
            }
            Node::Repeat { ref body, least, most, is_greedy, .. } if let Node::Class(class) = **body => {
                self.steps.push(Step::Run { class: class as u32, least, most, is_greedy, is_final: false });
            }
            Node::Repeat { ref body, least, most, is_greedy, ref groups } => {
                (least < MOST_STEPS as u32).then_some(())?;
                (0..least).try_for_each(|_| self.add_round(body, groups))?;
                let (mut forks, mark) = (Vec::new(), (body.length().0 == 0).then_some(self.slots as u32));
                self.slots += usize::from(mark.is_some());
                for _ in 0..if most == u32::MAX { 1 } else { most - least } {
                    forks.push(self.reserve());
                    self.steps.extend(mark.map(|slot| Step::Save { slot }));
                    self.add_round(body, groups)?;
                    self.steps.extend(mark.map(|slot| Step::Progress { slot }));
                }
                self.steps.extend((most == u32::MAX).then(|| Step::Jump(forks[0] as u32)));
                for fork in forks {
                    let (again, out) = (fork as u32 + 1, self.here());
                    self.steps[fork] = if is_greedy {
                        Step::Fork { first: again, second: out }
                    } else {
                        Step::Fork { first: out, second: again }
                    };
                }
            }
        }
        Some(())
    }

    /// A group whose end is cleared has not matched.
    fn add_round(&mut self, body: &Node, groups: &Range<usize>) -> Option<()> {
        self.steps.extend(groups.clone().map(|group| Step::Clear { slot: 2 * group as u32 + 1 }));
        self.add(body)
    }

    fn look_ahead(&mut self) {
        let mut chosen = vec![0];
        for (at, step) in (0..).zip(&self.steps) {
            match *step {
                Step::Fork { first, second } => chosen.extend([first, second]),
                Step::Run { .. } | Step::Look { .. } => chosen.push(at + 1),
                _ => {}
            }
        }
        self.ahead_of = vec![0; self.steps.len()];
        for at in chosen.into_iter().map(|at| at as usize) {
            let ahead = self.ahead(at);
            self.ahead_of[at] = self.aheads.iter().position(|known| *known == ahead).unwrap_or_else(|| {
                self.aheads.push(ahead);
                self.aheads.len() - 1
            }) as u16;
            if let Some(Step::Run { class, is_final, .. }) = self.steps[..at].last_mut() {
                *is_final =
                    !self.classes[*class as usize].table.iter().zip(ahead).any(|(&has, follows)| has && follows);
            }
        }
    }

    /// A switch is followed by a fork, whose second way is the next switch if there is one.
    fn fill_switches(&mut self) {
        for at in (1..self.steps.len()).rev() {
            let [Step::Switch(table), Step::Fork { first, second }] = self.steps[at - 1..=at] else { continue };
            let ahead = &self.aheads[usize::from(self.ahead_of[first as usize])];
            let later = match self.steps[second as usize] {
                Step::Switch(next) => self.switches[next as usize],
                _ => [second as u16; _],
            };
            self.switches[table as usize] =
                std::array::from_fn(|next| if ahead[next] { at as u16 } else { later[next] });
        }
    }

    fn ahead(&self, start: usize) -> Ahead {
        let (mut ahead, mut seen, mut pending) = ([false; _], vec![false; self.steps.len()], vec![start]);
        ahead[WIDE] = true;
        while let Some(at) = pending.pop() {
            let mut allow = |class: u32| {
                ahead.iter_mut().zip(&self.classes[class as usize].table).for_each(|(all, has)| *all |= has)
            };
            match self.steps[at] {
                _ if std::mem::replace(&mut seen[at], true) => {}
                Step::One { class } => allow(class),
                Step::Run { class, least, .. } => {
                    allow(class);
                    pending.extend((least == 0).then_some(at + 1));
                }
                Step::Fork { first, second } => pending.extend([first as usize, second as usize]),
                Step::Look { back: 0, is_negated: false, .. } => pending.push(at + 1),
                Step::Jump(to) | Step::Look { after: to, .. } => pending.push(to as usize),
                Step::Anchor(Anchor::End) => ahead[END] = true,
                Step::Anchor(Anchor::LineEnd) => [END, 10, 13].into_iter().for_each(|next| ahead[next] = true),
                Step::Save { .. } | Step::Clear { .. } | Step::Progress { .. } | Step::Anchor(_) | Step::Switch(_) => {
                    pending.push(at + 1)
                }
                Step::Reference { .. } | Step::Accept => return [true; _],
            }
        }
        ahead
    }
}
