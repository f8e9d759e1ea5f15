use tsir::internal::abi::bytecode::{Instruction, Operand};
use tsir::internal::prelude::*;
use tsir::internal::{Header, Packed, Prediction, Type};

use crate::assembler::Assembler;
use crate::function::{Flavor, can_lower, lower};

fn function(body: impl FnOnce(&mut Builder, Value)) -> Packed {
    Packed::build(Header::synthetic("f".into(), "f.ts".into()), |build| {
        let parameter = build.block().add_parameter(build, Type::Value, Prediction::Any);
        body(build, parameter);
    })
}

/// What some registers hold after moves that are done as if at once, if each starts with its own number.
fn after_moves(moves: &[(u32, u32)]) -> Vec<u32> {
    let mut code = Assembler::default();
    let moves = moves.iter().map(|&(to, from)| (Operand::register(to), Operand::register(from))).collect();
    code.copy_all(moves, Operand::register(4));
    let mut registers = Vec::from_iter(0..5);
    for &[_, to, from] in code.finish().code.as_chunks().0 {
        registers[to as usize >> 2] = registers[from as usize >> 2];
    }
    registers[..4].to_vec()
}

#[test]
fn an_edges_moves_happen_at_once() {
    assert_eq!(after_moves(&[(0, 1), (1, 2), (2, 3)]), [1, 2, 3, 3]);
    assert_eq!(after_moves(&[(0, 1), (1, 0), (2, 3), (3, 2)]), [1, 0, 3, 2]);
    assert_eq!(after_moves(&[(3, 0), (0, 1), (1, 2), (2, 0)]), [1, 2, 0, 0]);
}

#[test]
fn a_counting_loop_has_no_moves() {
    let counting = function(|build, limit| {
        let (header, [counter]) = build.add_block();
        let after = build.new_block();
        let zero = build.number(0.0);
        build.jump(header, &[zero]);
        build.switch_to(header);
        let numeric = build.to_numeric(counter);
        let next = build.increment(numeric);
        let goes_on = build.less(next, limit);
        build.branch(goes_on, (header, &[next]), (after, &[]));
        build.switch_to(after);
        build.ret(limit);
    });
    let code = lower(&counting, Flavor::Plain).body.code;
    let starts = [0, 3, 6, 9, 13];
    let expected =
        [Instruction::Move, Instruction::Loop, Instruction::Increment, Instruction::IfLess, Instruction::Return];
    assert_eq!((starts.map(|start| code[start]), code.len()), (expected.map(|it| it as u32), 15));
}

#[test]
fn a_long_function_reuses_its_registers() {
    let long = function(|build, first| {
        let last = (0..1000).fold(first, |value, _| build.get_property("next", value));
        build.ret(last);
    });
    assert_eq!(lower(&long, Flavor::Plain).body.registers, 5);
}

#[test]
fn calls_of_c_and_unboxed_numbers_are_left_to_machine_code() {
    assert!(can_lower(&function(|build, value| build.ret(value))));
    assert!(!can_lower(&function(|build, value| _ = build.call_c("abs", "(i32) -> i32", &[value]))));
    assert!(!can_lower(&function(|build, value| _ = build.unbox_number(value))));
}
