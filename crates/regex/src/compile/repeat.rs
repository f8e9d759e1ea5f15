//! Quantifiers, as [RepeatMatcher](https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation)
//! defines them.

use super::{Compiler, Context};
use crate::first_set::FirstSet;
use crate::program::{Instruction, Register, Way};
use crate::syntax::{Direction, Node, Quantifier, Repeat, UNBOUNDED};

/// What the instructions of a loop share.
struct Loop {
    /// Where the body stands: another round may follow it.
    inside: Context,
    round: Way,
    exit: Way,
    /// Chooses between another round and the exit.
    fork: Instruction,
    /// Where the round began. A body that always takes something needs none.
    mark: Option<Register>,
}

impl Compiler<'_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat, context: Context) {
        let Quantifier { least, most, .. } = repeat.quantifier;
        // A round that takes nothing fails unless it is owed, and one such round does all that many would.
        let takes_nothing = self.openings[repeat.body].is_zero_width;
        if most == 0 || (takes_nothing && least == 0) {
            return;
        } else if takes_nothing || (least, most) == (1, 1) {
            return self.child(repeat.body, context);
        } else if context.direction == Direction::Forward
            && let Some(class) = self.class_of(repeat.body)
        {
            return self.run(class, repeat, context);
        }
        let parts = self.prepare_loop(repeat, context);
        match (least, most) {
            (0, 1 | UNBOUNDED) => self.plain_loop(repeat, &parts),
            (1, UNBOUNDED) if parts.mark.is_none() => self.plain_loop(repeat, &parts),
            _ => self.counted_loop(repeat, &parts),
        }
        self.bind(parts.exit.address);
    }

    fn run(&mut self, class: u32, repeat: &Repeat, context: Context) {
        let Quantifier { least, most, is_greedy } = repeat.quantifier;
        let follow = self.assembler.filter(context.follow);
        let is_possessive = self.openings[repeat.body].taking & context.follow == FirstSet::NONE;
        // If no member can start what follows, a lazy run must take them all too.
        self.emit(match is_greedy || is_possessive {
            true => Instruction::GreedyRun { class, least, most, follow, is_possessive },
            false => Instruction::LazyRun { class, least, most, follow },
        });
    }

    fn prepare_loop(&mut self, repeat: &Repeat, context: Context) -> Loop {
        let opening = self.openings[repeat.body];
        let again = if repeat.quantifier.most > 1 { opening.taking } else { FirstSet::NONE };
        let inside = Context { follow: context.follow | again, ..context };
        let round = self.new_way(self.first(repeat.body, inside));
        let exit = self.new_way(context.follow);
        let fork = match repeat.quantifier.is_greedy {
            true => Instruction::Fork(round, exit),
            false => Instruction::Fork(exit, round),
        };
        let mark = opening.may_be_empty.then(|| self.assembler.register());
        Loop { inside, round, exit, fork, mark }
    }

    fn round(&mut self, repeat: &Repeat, parts: &Loop) {
        self.bind(parts.round.address);
        if let Some(mark) = parts.mark {
            self.emit(Instruction::Mark(mark));
        }
        // A group that is the whole body is set anew by each round, and only a backreference could look before that.
        let is_set_anew = matches!(self.nodes[repeat.body], Node::Group { .. }) && !self.has_backreferences;
        let stale = repeat.groups.start + u32::from(is_set_anew)..repeat.groups.end;
        // A lone round finds its groups empty: any loop further out has cleared them.
        if repeat.quantifier.most > 1 && !stale.is_empty() {
            self.emit(Instruction::Clear { start: 2 * stale.start, end: 2 * stale.end });
        }
        self.child(repeat.body, parts.inside);
    }

    /// `?`, `*` and `+`, which need no counter.
    fn plain_loop(&mut self, repeat: &Repeat, parts: &Loop) {
        if repeat.quantifier.least == 0 {
            self.emit(parts.fork);
        }
        self.round(repeat, parts);
        if let Some(mark) = parts.mark {
            self.emit(Instruction::Progress(mark));
        }
        if repeat.quantifier.most == UNBOUNDED {
            self.emit(parts.fork);
        }
    }

    fn counted_loop(&mut self, repeat: &Repeat, parts: &Loop) {
        let Quantifier { least, most, .. } = repeat.quantifier;
        let counter = self.assembler.register();
        self.emit(Instruction::ResetCounter(counter));
        if least == 0 {
            self.emit(parts.fork);
        }
        self.round(repeat, parts);
        self.emit(Instruction::Count { counter, least, most, mark: parts.mark, round: parts.round.address });
        self.emit(parts.fork);
    }
}
