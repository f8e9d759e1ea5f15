//! Makes a program of a tree.
//!
//! Each node is expanded once, into instructions, labels and its children, and those wait on a stack for their turn.
//! Nothing is written out twice: a counted repetition is a loop with a counter.

mod assembler;
mod choice;
mod repeat;

use self::assembler::{Assembler, Label, append};
use crate::first_set::{FirstSet, Opening};
use crate::flags::Flags;
use crate::program::{Instruction, Program, Way};
use crate::set::CharSet;
use crate::syntax::{Direction, Node, NodeId, Tree, UNBOUNDED};

/// Where a node stands.
#[derive(Clone, Copy)]
struct Context {
    /// It is backward in a lookbehind.
    direction: Direction,
    /// The first set of all that comes after the node.
    follow: FirstSet,
}

/// Nodes that are matched one after another: all or the rest of an alternative.
type Terms<'a> = &'a [NodeId];

enum Task<'a> {
    Expand(NodeId, Context),
    Sequence(Terms<'a>, Context),
    Choice(Vec<Terms<'a>>, Context),
    Emit(Instruction),
    Bind(Label),
}

struct Compiler<'a> {
    nodes: &'a [Node],
    openings: Vec<Opening>,
    has_backreferences: bool,
    assembler: Assembler,
    /// What the node that is being expanded comes to, in order.
    expansion: Vec<Task<'a>>,
}

pub fn compile(tree: &Tree, flags: Flags) -> Program {
    let openings = Opening::of_all(&tree.nodes);
    let first = openings[tree.root].before(FirstSet::ALL);
    let mut assembler = Assembler::new(Program {
        groups: tree.groups,
        registers: 2 * tree.groups,
        is_unicode: flags.unicode,
        is_anchored: openings[tree.root].is_anchored,
        first_unit: first.only_unit(),
        ..Program::default()
    });
    assembler.program.start = assembler.filter(first);
    let has_backreferences = tree.nodes.iter().any(|node| matches!(node, Node::Backreference { .. }));
    let mut compiler = Compiler { nodes: &tree.nodes, openings, has_backreferences, assembler, expansion: Vec::new() };
    let whole = Context { direction: Direction::Forward, follow: FirstSet::ALL };
    let mut tasks = vec![Task::Emit(Instruction::Accept), Task::Expand(tree.root, whole)];
    while let Some(task) = tasks.pop() {
        match task {
            Task::Expand(node, context) => compiler.expand(node, context),
            Task::Sequence(terms, context) => compiler.sequence(terms, context),
            Task::Choice(ways, context) => compiler.choice(ways, context),
            Task::Emit(instruction) => compiler.assembler.program.instructions.push(instruction),
            Task::Bind(label) => compiler.assembler.bind(label),
        }
        tasks.extend(compiler.expansion.drain(..).rev());
    }
    let program = compiler.assembler.finish();
    Program { leading_run: leading_run(&program).filter(|_| !has_backreferences), ..program }
}

fn leading_run(program: &Program) -> Option<u32> {
    let enters_group = |it: &&Instruction| matches!(it, Instruction::Mark(register) if *register < 2 * program.groups);
    match *program.instructions.iter().find(|instruction| !enters_group(instruction))? {
        Instruction::GreedyRun { class, most: UNBOUNDED, .. } | Instruction::LazyRun { class, most: UNBOUNDED, .. } => {
            Some(class)
        }
        _ => None,
    }
}

impl Compiler<'_> {
    fn emit(&mut self, instruction: Instruction) {
        self.expansion.push(Task::Emit(instruction));
    }

    fn bind(&mut self, label: Label) {
        self.expansion.push(Task::Bind(label));
    }

    fn child(&mut self, node: NodeId, context: Context) {
        self.expansion.push(Task::Expand(node, context));
    }

    /// The first set of a node and what follows it. Going backward, the next unit says nothing.
    fn first(&self, node: NodeId, context: Context) -> FirstSet {
        match context.direction {
            Direction::Forward => self.openings[node].before(context.follow),
            Direction::Backward => FirstSet::ALL,
        }
    }

    /// The class of a node that takes exactly one character.
    fn class_of(&mut self, node: NodeId) -> Option<u32> {
        match &self.nodes[node] {
            Node::Character(character) => Some(self.assembler.class(&CharSet::of(*character))),
            Node::Set(set) => Some(self.assembler.class(set)),
            _ => None,
        }
    }

    /// The character of a node that can be matched by comparing units. A surrogate cannot: it may be half of a pair.
    fn literal(&self, node: NodeId, context: Context) -> Option<char> {
        match (&self.nodes[node], context.direction) {
            (Node::Character(character), Direction::Forward) => char::from_u32(*character),
            _ => None,
        }
    }

    fn expand(&mut self, node: NodeId, context: Context) {
        let direction = context.direction;
        match &self.nodes[node] {
            Node::Character(_) if self.literal(node, context).is_some() => self.sequence(&[node], context),
            Node::Character(_) | Node::Set(_) => {
                let class = self.class_of(node).expect("it takes one character");
                self.emit(match direction {
                    Direction::Forward => Instruction::Class(class),
                    Direction::Backward => Instruction::ClassBackward(class),
                });
            }
            Node::Strings(strings) => {
                let index = append(&mut self.assembler.program.strings, strings.clone());
                self.emit(Instruction::Strings { index, direction });
            }
            Node::Sequence(parts) => self.sequence(parts, context),
            Node::Choice(ways) => self.choice(ways.iter().map(|way| self.terms_of(way)).collect(), context),
            Node::Group { number, body } => {
                let [entered, left] = if direction == Direction::Forward { [0, 1] } else { [1, 0] };
                self.emit(Instruction::Mark(2 * number + entered));
                self.child(*body, context);
                self.emit(Instruction::Mark(2 * number + left));
            }
            Node::Repeat(repeat) => self.repeat(repeat, context),
            Node::Assertion(assertion) => self.emit(Instruction::Assert(*assertion)),
            Node::Lookaround { body, direction, is_negated } => self.lookaround(*body, *direction, *is_negated),
            Node::Backreference { groups, folding } => {
                let index = append(&mut self.assembler.program.references, groups.clone());
                self.emit(Instruction::Backreference { index, direction, folding: *folding });
            }
        }
    }

    fn sequence(&mut self, parts: &[NodeId], mut context: Context) {
        if context.direction == Direction::Backward {
            return parts.iter().rev().for_each(|&part| self.child(part, context));
        }
        // What follows a part is known once the later parts have been seen, so this goes from the end.
        let mut rest = parts;
        while let Some(&last) = rest.last() {
            let literals = rest.iter().rev().take_while(|&&part| self.literal(part, context).is_some()).count();
            let (earlier, taken) = rest.split_at(rest.len() - literals.max(1));
            if literals == 0 {
                self.child(last, context);
            } else {
                let text: String = taken.iter().filter_map(|&part| self.literal(part, context)).collect();
                let instruction = self.assembler.text(&Vec::from_iter(text.encode_utf16()));
                self.emit(instruction);
            }
            context.follow = self.first(taken[0], context);
            rest = earlier;
        }
        self.expansion.reverse();
    }

    fn new_way(&mut self, first: FirstSet) -> Way {
        Way { address: self.assembler.label(), filter: self.assembler.filter(first) }
    }

    fn lookaround(&mut self, body: NodeId, direction: Direction, is_negated: bool) {
        if let Some(class) = self.class_of(body) {
            return self.emit(Instruction::Peek { class, direction, is_negated });
        }
        let context = Context { direction, follow: FirstSet::ALL };
        let height = self.assembler.register();
        let on_failure = self.assembler.label();
        let filter = self.assembler.filter(self.first(body, context));
        self.emit(Instruction::Look { height, on_failure, filter });
        self.child(body, context);
        self.emit(Instruction::Looked { height, is_negated });
        if is_negated {
            return self.bind(on_failure);
        }
        let after = self.assembler.label();
        self.emit(Instruction::Jump(after));
        self.bind(on_failure);
        self.emit(Instruction::Fail);
        self.bind(after);
    }
}
