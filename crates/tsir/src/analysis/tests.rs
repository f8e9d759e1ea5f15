use super::*;
use crate::dialect::Opcode;
use crate::ir::prelude::*;
use crate::text::parse_body;

const NESTED_LOOPS: &str = "
    %zero = ts.number 0; ts.jump -> ^outer(%zero)
    ^outer(%i):; ts.branch %i -> ^inner(%zero), ^end
    ^inner(%j):; %next = ts.increment %j; ts.branch %next -> ^inner(%next), ^latch
    ^latch:; %more = ts.add %i, %this; ts.jump -> ^outer(%more)
    ^end:; ts.return %i";

fn first(module: &Module, opcode: Opcode) -> OpRef {
    module.main().ops_of(module, opcode)[0]
}

#[test]
fn a_block_is_dominated_by_what_all_its_paths_pass() {
    let module = parse_body(
        "ts.branch %this -> ^a, ^b; ^a:; ts.jump -> ^c; ^b:; ts.jump -> ^c; ^c:; ts.return %this; ^dead:; ts.jump -> ^c",
    );
    let dominators = Dominators::new(&module, module.main());
    let [entry, left, right, join, dead] = module.main().blocks(&module)[..] else { panic!() };
    assert_eq!(dominators.cfg().blocks(), [entry, left, right, join]);
    assert_eq!(dominators.cfg().predecessors(join), [left, right]);
    assert_eq!([entry, left, join, dead].map(|it| dominators.parent(it)), [None, Some(entry), Some(entry), None]);
    assert!(dominators.dominates(entry, join) && dominators.dominates(join, join));
    assert!(
        !dominators.dominates(left, join) && !dominators.dominates(entry, dead) && !dominators.dominates(dead, dead)
    );
}

#[test]
fn loops_nest() {
    let module = parse_body(NESTED_LOOPS);
    let loops = Loops::new(&module, module.main());
    let blocks = module.main().blocks(&module);
    assert_eq!(Vec::from_iter(blocks.iter().map(|&block| loops.depth(block))), [0, 1, 2, 1, 0]);
    let [outer, inner] = loops.all() else { panic!() };
    assert_eq!(Vec::from_iter(outer.blocks()), blocks[1..4]);
    assert_eq!((outer.latches(), inner.latches()), (&blocks[3..4], &blocks[2..3]));
    assert_eq!(loops.with_header(blocks[2]).map(Loop::depth), Some(2));
}

#[test]
fn a_cycle_with_two_ways_in_is_no_loop() {
    let module = parse_body("ts.branch %this -> ^a, ^b; ^a:; ts.jump -> ^b; ^b:; ts.jump -> ^a");
    assert!(Loops::new(&module, module.main()).all().is_empty());
}

#[test]
fn a_value_is_live_round_the_loops_that_it_outlasts() {
    let module = parse_body(NESTED_LOOPS);
    let function = module.main();
    let liveness = Liveness::new(&module, function, &Cfg::new(&module, function));
    let [outer, inner] = [1, 2].map(|block| function.blocks(&module)[block].parameters(&module)[0]);
    let increment = first(&module, Opcode::Increment);
    assert_eq!(liveness.before(&module, increment), [function.this(&module), outer, inner]);
    assert_eq!(liveness.across(&module, increment), [function.this(&module), outer]);
}

#[test]
fn a_counter_is_a_number_unless_something_else_flows_in() {
    let module = parse_body(NESTED_LOOPS);
    let numbers = Numbers::new(&module, module.main(), Vec::new());
    let [outer, inner] = [1, 2].map(|block| module.main().blocks(&module)[block].parameters(&module)[0]);
    assert!(numbers.is_number(inner) && !numbers.is_number(outer));
}

#[test]
fn empty_flows_through_edges_but_not_through_a_check() {
    let module = parse_body(
        "%e = ts.empty; ts.branch %this -> ^a(%e, %this), ^a(%this, %this)
         ^a(%x, %y):; %z = ts.check_initialized \"x\", %x; ts.return %z",
    );
    let empty = maybe_empty(&module, &module.main().operations(&module));
    let parameters = module.main().blocks(&module)[1].parameters(&module);
    let checked = first(&module, Opcode::CheckInitialized).result(&module);
    assert_eq!([parameters[0], parameters[1], checked].map(|it| empty.contains(&it)), [true, false, false]);
}

#[test]
fn a_word_is_as_wide_as_all_that_flows_into_it() {
    let module = parse_body(
        "%a = ts.convert \"u8\", %this; %b = ts.number -1; ts.branch %this -> ^c(%a, %a), ^c(%b, %this)
         ^c(%x, %y):; ts.return %x",
    );
    let words = Words::new(&module, module.main());
    let parameters = module.main().blocks(&module)[1].parameters(&module);
    let expected = [Some(tsir_runtime::internal::semantics::Scalar::I16), None];
    assert_eq!([parameters[0], parameters[1]].map(|it| words.type_of(it)), expected);
}
