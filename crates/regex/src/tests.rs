//! The promises about cost. What patterns mean is tested by programs, in `tests/run/library`.

use crate::{Capture, Flags, Overflow, Regex};

fn compile(pattern: &str, flags: &str) -> Regex {
    let flags = Flags::parse(flags).expect("the flags are valid");
    Regex::new(&Vec::from_iter(pattern.encode_utf16()), flags).expect("the pattern is valid")
}

fn whole_match(pattern: &str, flags: &str, subject: &str) -> Result<Capture, Overflow> {
    let mut groups = vec![None];
    compile(pattern, flags).find_in_latin1(subject.as_bytes(), 0, false, crate::Limits::default(), &mut groups)?;
    Ok(groups.swap_remove(0))
}

#[test]
fn nesting_takes_no_native_stack() {
    const DEPTH: usize = 50_000;
    for (open, close, flags) in [("(?:", ")?", ""), ("(?:b|", ")", ""), ("(?=", ")a", ""), ("[", "]", "v")] {
        let pattern = format!("{}a{}", open.repeat(DEPTH), close.repeat(DEPTH));
        let found = whole_match(&pattern, flags, &"a".repeat(DEPTH + 1));
        assert_eq!(found, Ok(Some(0..1)), "{open}");
    }
}

#[test]
fn counted_repetitions_are_not_written_out() {
    let regex = compile("(?:(?:(?:ab){1000}c){1000}d){1000,2000000000}", "");
    assert!(regex.program.instructions.len() < 20);
    assert_eq!(whole_match("(?:ab){3000}", "", &"ab".repeat(4000)), Ok(Some(0..6000)));
    assert_eq!(whole_match("(?:^|$){2000000000}a", "", "a"), Ok(Some(0..1)));
}

#[test]
fn a_long_choice_is_compiled_and_matched_whole() {
    let words: Vec<_> = (0..50_000).map(|number| format!("{number};")).collect();
    assert_eq!(whole_match(&words.join("|"), "", "x49999;"), Ok(Some(1..7)));
}

#[test]
fn a_list_of_words_leaves_one_way_for_each_unit() {
    let words: Vec<_> = (0..1000).map(|number| format!("{:03}k", number * 7 % 1000)).collect();
    for flags in ["", "i"] {
        let program = compile(&words.join("|"), flags).program;
        assert_eq!(program.switches.len(), 111);
        assert!(program.switches.iter().flat_map(|switch| &switch.cases).all(|ways| ways.len() <= 1));
    }
}

#[test]
fn a_leading_run_that_has_failed_is_not_tried_again() {
    let spaces = " ".repeat(1_000_000);
    assert_eq!(whole_match(r"(\s+)$", "", &format!("{spaces}a ")), Ok(Some(1_000_001..1_000_002)));
    assert_eq!(whole_match(r"(a+)b\1$", "", "aaaba"), Ok(Some(2..5)));
}

#[test]
fn a_match_that_would_take_all_memory_is_given_up() {
    assert_eq!(whole_match("(?:a?){2000000000}", "", "b"), Err(Overflow));
}

#[test]
fn an_endless_match_is_given_up_when_asked() {
    let limits = crate::Limits { stop: &1.into(), ..Default::default() };
    let subject = "a".repeat(80) + "b";
    let found = compile("^(a+)+$", "").find_in_latin1(subject.as_bytes(), 0, false, limits, &mut Vec::new());
    assert_eq!(found, Err(Overflow));
}
