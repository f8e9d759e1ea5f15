//! Gathers a program's instructions and tables, and turns labels into addresses.

use rustc_hash::FxHashMap;

use crate::first_set::FirstSet;
use crate::program::{Address, Class, Filter, Instruction, Program, Register, Switch};
use crate::set::CharSet;

/// It stands where an address will, until [`Assembler::finish`].
pub type Label = u32;

pub struct Assembler {
    pub program: Program,
    addresses: Vec<Address>,
    classes: FxHashMap<CharSet, u32>,
    filters: FxHashMap<FirstSet, Filter>,
}

/// Adds an item to a table, and gives its index.
pub fn append<T>(table: &mut Vec<T>, item: T) -> u32 {
    table.push(item);
    table.len() as u32 - 1
}

impl Assembler {
    pub fn new(program: Program) -> Self {
        Self { program, addresses: Vec::new(), classes: FxHashMap::default(), filters: FxHashMap::default() }
    }

    pub fn label(&mut self) -> Label {
        append(&mut self.addresses, 0)
    }

    /// Makes a label stand for the next instruction.
    pub fn bind(&mut self, label: Label) {
        self.addresses[label as usize] = self.program.instructions.len() as Address;
    }

    pub fn register(&mut self) -> Register {
        self.program.registers += 1;
        self.program.registers - 1
    }

    pub fn class(&mut self, members: &CharSet) -> u32 {
        if let Some(&known) = self.classes.get(members) {
            return known;
        }
        let first = FirstSet::of(members);
        let class = Class { latin1: std::array::from_fn(|unit| first.contains(unit)), members: members.clone() };
        let index = append(&mut self.program.classes, class);
        self.classes.insert(members.clone(), index);
        index
    }

    pub fn filter(&mut self, set: FirstSet) -> Filter {
        let table = || std::array::from_fn(|symbol| set.contains(symbol));
        *self.filters.entry(set).or_insert_with(|| append(&mut self.program.filters, table()))
    }

    pub fn text(&mut self, units: &[u16]) -> Instruction {
        if let [only] = *units {
            return Instruction::Unit(only);
        }
        let start = self.program.text.len() as u32;
        self.program.text.extend(units);
        Instruction::Text { start, end: self.program.text.len() as u32 }
    }

    pub fn switch(&mut self, ways: &[(Label, FirstSet)]) -> Instruction {
        let all = &mut self.program.cases;
        let mut previous = 0..0;
        let cases = std::array::from_fn(|symbol| {
            let start = all.len();
            all.extend(ways.iter().filter(|(_, first)| first.contains(symbol)).map(|&(label, _)| label));
            // Neighbouring symbols often have the same ways, which are then listed once.
            if all[start..] == all[previous.clone()] {
                all.truncate(start);
            } else {
                previous = start..all.len();
            }
            previous.start as u32..previous.end as u32
        });
        Instruction::Switch(append(&mut self.program.switches, Switch { cases }))
    }

    pub fn finish(mut self) -> Program {
        let resolve = |label: &mut Label| *label = self.addresses[*label as usize];
        self.program.cases.iter_mut().for_each(resolve);
        for instruction in &mut self.program.instructions {
            match instruction {
                Instruction::Jump(label)
                | Instruction::Count { round: label, .. }
                | Instruction::Look { on_failure: label, .. } => resolve(label),
                Instruction::Fork(first, second) => {
                    [first, second].into_iter().for_each(|way| resolve(&mut way.address))
                }
                _ => {}
            }
        }
        self.program
    }
}
