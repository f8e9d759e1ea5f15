//! What ops become. LLVM verifies every module here.

use tsir::Level;

use super::{IDENTITY, PRODUCT, one_function, options};
use crate::options::{Options, Output, Startup};
use crate::units::compile_as_one;

fn llvm_text_with(options: Options, level: Level, body: &str) -> String {
    let text = compile_as_one(&one_function(level, body), options, &Startup::default(), Output::Llvm).unwrap();
    String::from_utf8(text).unwrap()
}

#[track_caller]
fn check(level: Level, body: &str, expected: &[&str]) {
    let text = llvm_text_with(options(), level, body);
    for part in expected {
        assert!(text.contains(part), "there is no `{part}` in:\n{text}");
    }
}

const DOT_PRODUCT: &str = r#"
    %index = machine.float 0
    %left = machine.vector_load "Float64Array", %c, %index
    %right = machine.vector_load "Float64Array", %this, %index
    %products = machine.vector_multiply %left, %right
    %sum = machine.vector_sum %products
    %0 = machine.box_number %sum
    ts.return %0"#;

#[test]
fn a_generic_op_calls_the_function_that_its_row_names() {
    check(Level::O0, PRODUCT, &["call i64 @tsir_Multiply(ptr"]);
}

#[test]
fn a_fast_copy_computes_inline_and_deoptimises_to_its_generic_copy() {
    check(Level::O3, PRODUCT, &["fmul double", "@tsir_Deoptimize(", "@\"ts:f%generic\"(", "@tsir_Unpack("]);
}

#[test]
fn a_generic_copy_that_no_guard_needs_has_no_code() {
    assert!(!llvm_text_with(options(), Level::O3, IDENTITY).contains("ts:f%generic"));
}

#[test]
fn a_loop_and_a_handler_are_well_formed_at_every_level_and_for_a_debugger() {
    let body = r#"
        ts.jump -> ^1(%a)
    ^1(%count as number):
        %0 = ts.less %count, %b at 2:3
        ts.branch %0 -> ^2, ^4
    ^2:
        %1 = ts.call "c", %c, %this, %count caught at 3:5
        ts.if_threw %1 -> ^5, ^3
    ^3:
        %next = ts.increment %count as number at 4:5
        ts.jump -> ^1(%next)
    ^4:
        ts.return %count
    ^5:
        %error = ts.catch
        ts.return %error"#;
    for level in [Level::O0, Level::O3] {
        for debug_folder in [None, Some("/src".into())] {
            let text = llvm_text_with(Options { polls: true, debug_folder, ..options() }, level, body);
            assert!(text.contains("@tsir_Catch(") && text.contains("@tsir_Stop("), "{text}");
        }
    }
}

#[test]
fn a_vector_is_loaded_whole_in_fast_code() {
    check(Level::O3, DOT_PRODUCT, &["load <4 x double>", "@tsir_LoadNumberElement(", "memory(read)"]);
}

#[test]
fn a_vector_is_loaded_by_the_runtime_in_compact_code() {
    let text = llvm_text_with(options(), Level::O0, DOT_PRODUCT);
    assert_eq!(text.matches("call double @tsir_LoadNumberElement(").count(), 8, "{text}");
}

#[test]
fn every_typed_array_of_numbers_can_be_read_and_written() {
    for class in "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64".split(' ') {
        let body = format!(
            r#"%index = machine.unbox_number %a
            %number = machine.float_load "{class}Array", %c, %index
            machine.float_store "{class}Array", %this, %index, %number
            %vector = machine.vector_load "{class}Array", %c, %index
            machine.vector_store "{class}Array", %this, %index, %vector
            ts.return %c"#
        );
        check(Level::O3, &body, &["@tsir_LoadNumberElement(", "@tsir_StoreNumberElement("]);
    }
}

#[test]
fn unboxing_drops_the_bits_of_a_value_that_is_no_number() {
    let body = "%0 = machine.unbox_number %c\n%1 = machine.box_number %0\nts.return %1";
    check(Level::O0, body, &["fcmp ord double", "double 0x7FF8000000000000"]);
}

#[test]
fn a_generic_copy_can_be_entered_between_a_box_and_its_use() {
    let body = "
        %number = machine.unbox_number %c
        %root = machine.float_sqrt %number
        %0 = ts.multiply %a, %b
        %1 = machine.box_number %root
        %2 = ts.subtract %0, %1
        ts.return %2";
    check(Level::O3, body, &["@\"ts:f%generic\"(", "@llvm.sqrt.f64("]);
}

#[test]
fn a_place_is_offered_to_the_runtime_and_checked_before_it_is_read() {
    let body = "%0 = ts.offer_global @shared, 1\n%1 = ts.load_offered %c\nts.store_global @shared, %1\nts.return %0";
    check(Level::O0, body, &["@tsir_OfferGlobal(ptr %0, ptr @\"ts:shared%global\", i64 1)", "call i64 @tsir_Require("]);
}
