//! The notation of `programs.grammar`.
//!
//! | Line | Meaning |
//! |---|---|
//! | `features NAME PERCENT ...` | Each program has a feature with that chance, so that it is small and dwells on a few things |
//! | `NAME`, or `NAME DEPTH OTHER` | Starts a rule. Nested in itself more than `DEPTH` times, it gives way to `OTHER` |
//! | `  WEIGHT @FEATURE @!FEATURE TEXT` | One of its alternatives, for programs with and without those features |
//! | `    @FEATURE TEXT` | A further line of that alternative |
//! | `choose NAME WORD ...` | A rule whose alternatives are single words |
//!
//! `generate.rs` says what the text may have in it.

use std::collections::HashMap;

/// Some text, and the features that it needs. One that starts with `!` must be absent.
pub struct Line {
    pub conditions: Vec<&'static str>,
    pub text: &'static str,
}

pub struct Alternative {
    pub weight: u32,
    /// The first line's conditions are those of the whole.
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Rule {
    pub limit: Option<(usize, &'static str)>,
    pub alternatives: Vec<Alternative>,
}

#[derive(Default)]
pub struct Grammar {
    pub features: Vec<(&'static str, u32)>,
    pub rules: HashMap<&'static str, Rule>,
}

fn first_word(text: &'static str) -> (&'static str, &'static str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn number<T: std::str::FromStr>(text: &str) -> T {
    text.parse().unwrap_or_else(|_| panic!("the grammar has `{text}` for a number"))
}

impl Line {
    fn parse(mut text: &'static str) -> Self {
        let mut conditions = Vec::new();
        while let Some((condition, rest)) = text.strip_prefix('@').map(first_word) {
            conditions.push(condition);
            text = rest;
        }
        Self { conditions, text }
    }
}

impl Grammar {
    pub fn parse(text: &'static str) -> Self {
        let (mut grammar, mut current) = (Self::default(), "");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(line) = line.strip_prefix("  ") {
                let alternatives = &mut grammar.rules.entry(current).or_default().alternatives;
                match (line.strip_prefix("  "), alternatives.last_mut(), first_word(line)) {
                    (Some(further), Some(last), _) => last.lines.push(Line::parse(further)),
                    (.., (weight, text)) => {
                        alternatives.push(Alternative { weight: number(weight), lines: vec![Line::parse(text)] });
                    }
                }
                continue;
            }
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["features", ref pairs @ ..] => {
                    grammar.features.extend(pairs.chunks(2).map(|it| (it[0], number::<u32>(it[1]))))
                }
                ["choose", name, ref words @ ..] => {
                    let alternatives =
                        words.iter().map(|word| Alternative { weight: 1, lines: vec![Line::parse(word)] });
                    grammar.rules.entry(name).or_default().alternatives.extend(alternatives);
                }
                [name] => current = name,
                [name, depth, other] => {
                    current = name;
                    grammar.rules.entry(name).or_default().limit = Some((number(depth), other));
                }
                _ => panic!("the grammar has the line `{line}`"),
            }
        }
        grammar
    }
}
