//! The promises about cost. What patterns mean is tested by programs, in `tests/run/library`.

use crate::{Capture, Flags, Overflow, Regex};

fn compile(pattern: &str, flags: &str) -> Regex {
    let flags = Flags::parse(flags).expect("the flags are valid");
    Regex::new(&Vec::from_iter(pattern.encode_utf16()), flags).expect("the pattern is valid")
}

fn whole_match(pattern: &str, flags: &str, subject: &str) -> Result<Capture, Overflow> {
    let mut groups = vec![None];
    compile(pattern, flags).find_in_latin1(subject.as_bytes(), 0, false, &mut groups)?;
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
fn a_match_that_would_take_all_memory_is_given_up() {
    assert_eq!(whole_match("(?:a?){2000000000}", "", "b"), Err(Overflow));
}
