//! Collects a function's instructions, and fills in the targets of its jumps.

use tsir::internal::Position;
use tsir::internal::abi::bytecode::{Body, CodePlace, Handler, Instruction, Operand};

/// A place in the code, which may not have been reached yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Label(usize);

#[derive(Default)]
pub(crate) struct Assembler {
    code: Vec<u32>,
    /// The word at which each label has been put.
    labels: Vec<u32>,
    /// The words that are to have a label added, after shifting it so far.
    jumps: Vec<(usize, Label, u32)>,
    handlers: Vec<(u32, u32, Label)>,
    places: Vec<CodePlace>,
}

impl Assembler {
    /// The word at which the next instruction starts.
    pub fn here(&self) -> u32 {
        self.code.len() as u32
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(u32::MAX);
        Label(self.labels.len() - 1)
    }

    /// Puts a label before the next instruction.
    pub fn bind(&mut self, label: Label) {
        self.labels[label.0] = self.here();
    }

    /// An integer among the words is written as an operand too.
    pub fn emit(&mut self, instruction: Instruction, words: &[Operand]) {
        self.code.push(instruction as u32);
        self.extend(words);
    }

    /// Adds to the latest instruction.
    pub fn extend(&mut self, words: &[Operand]) {
        self.code.extend(words.iter().map(|word| word.0));
    }

    /// Ends the latest instruction with a count, and so many operands.
    pub fn list(&mut self, operands: &[Operand]) {
        self.code.push(operands.len() as u32);
        self.extend(operands);
    }

    /// Changes a word that has been emitted.
    pub fn patch(&mut self, at: u32, word: u32) {
        self.code[at as usize] = word;
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Instruction::Jump, &[Operand(0)]);
        self.jumps.push((self.code.len() - 1, target, 0));
    }

    /// Goes to a label if a test gives a truth.
    pub fn branch(&mut self, test: Instruction, operands: &[Operand], truth: bool, target: Label) {
        self.emit(test, operands);
        self.code.push(truth.into());
        self.jumps.push((self.code.len() - 1, target, 1));
    }

    pub fn copy(&mut self, to: Operand, from: Operand) {
        if to != from {
            self.emit(Instruction::Move, &[to, from]);
        }
    }

    /// Does some moves, each to a register of its own, as if all at once. It may overwrite `spare`.
    pub fn copy_all(&mut self, mut moves: Vec<(Operand, Operand)>, spare: Operand) {
        moves.retain(|(to, from)| to != from);
        while let Some(&(first, _)) = moves.first() {
            match moves.iter().position(|&(to, _)| moves.iter().all(|&(_, from)| from != to)) {
                Some(free) => {
                    let (to, from) = moves.swap_remove(free);
                    self.copy(to, from);
                }
                // What is left is in circles, and saving one register opens its circle.
                None => {
                    self.copy(spare, first);
                    moves.iter_mut().filter(|(_, from)| *from == first).for_each(|(_, from)| *from = spare);
                }
            }
        }
    }

    /// Has the instructions from a word up to here go to a label when they throw.
    pub fn catch_since(&mut self, start: u32, handler: Label) {
        self.handlers.push((start, self.here(), handler));
    }

    /// Says where in the source the next instructions are.
    pub fn locate(&mut self, Position { line, column, .. }: Position) {
        if self.places.last().map_or((0, 0), |last| (last.line, last.column)) != (line, column) {
            self.places.push(CodePlace { start: self.here(), line, column });
        }
    }

    /// A body with the code, its handlers and its places.
    pub fn finish(mut self) -> Body {
        self.jumps.iter().for_each(|&(word, label, shift)| self.code[word] |= self.labels[label.0] << shift);
        let handler = |&(start, end, label): &(u32, u32, Label)| Handler { start, end, target: self.labels[label.0] };
        let handlers = self.handlers.iter().map(handler).collect();
        Body { code: self.code, handlers, places: self.places, ..Body::default() }
    }
}
