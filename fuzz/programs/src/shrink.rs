//! Makes a failing program smaller, by edits that need only its braces and parentheses.

use std::ops::Range;

use crate::generate::indented;

/// Replaces some bytes with others.
type Edit = (Range<usize>, String);

/// Applies every edit after which the text still fails, until there is none.
pub fn shrink(text: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut text = text.to_owned();
    loop {
        let before = text.len();
        for edits in [line_edits, expression_edits] {
            let mut next = 0;
            while let Some((range, replacement)) = edits(&text).into_iter().nth(next) {
                let smaller = indented(&[&text[..range.start], &replacement, &text[range.end..]].concat());
                if smaller.len() < text.len() && fails(&smaller) {
                    text = smaller;
                } else {
                    next += 1;
                }
            }
        }
        if text.len() == before {
            return text;
        }
    }
}

/// Drops a line or a block, or leaves only what is in a block. The last come first, so uses go before declarations.
fn line_edits(text: &str) -> Vec<Edit> {
    let (mut edits, mut open, mut start) = (Vec::new(), Vec::<Range<usize>>::new(), 0);
    for line in text.split_inclusive('\n') {
        let (range, line) = (start..start + line.len(), line.trim());
        start = range.end;
        match (line.starts_with('}'), line.ends_with('{')) {
            (false, false) => edits.push((range, String::new())),
            (false, true) => open.push(range),
            (true, false) if let Some(first) = open.pop() => {
                edits.push((first.start..range.end, text[first.end..range.start].to_owned()));
                edits.push((first.start..range.end, String::new()));
            }
            (true, _) => {}
        }
    }
    edits.reverse();
    edits
}

/// Replaces an expression in parentheses with 1, or with one of those directly in it.
fn expression_edits(text: &str) -> Vec<Edit> {
    let (mut edits, mut open) = (Vec::new(), Vec::<(usize, Vec<&str>)>::new());
    for (at, character) in text.char_indices() {
        if character == '(' {
            open.push((at, Vec::new()));
        } else if let Some((start, inner)) = open.pop_if(|_| character == ')') {
            let before = text[..start].trim_end();
            let is_expression = before.ends_with(|it: char| it.is_ascii_punctuation() && !")]".contains(it));
            if is_expression || before.ends_with("return") {
                edits.extend(inner.into_iter().chain(["1"]).map(|it| (start..at + 1, it.to_owned())));
                open.last_mut().into_iter().for_each(|outer| outer.1.push(&text[start..=at]));
            }
        }
    }
    edits.reverse();
    edits
}

#[test]
fn only_what_fails_is_left() {
    let text = "a();\nfor (;;) {\n  if (b) {\n    c = (2 * (d + (e - 3)));\n  }\n  f();\n}\n";
    let is_balanced = |text: &str| text.matches('{').count() == text.matches('}').count();
    assert_eq!(shrink(text, |text| text.contains("e - 3") && is_balanced(text)), "c = (e - 3);\n");
}
