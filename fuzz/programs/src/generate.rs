//! Expands the grammar at random.
//!
//! | In a rule's text | Becomes |
//! |---|---|
//! | `$RULE` | One of the rule's alternatives |
//! | `$same_RULE` | The same one throughout the program |
//! | `«FEATURE TEXT»` | The text, if the feature is on |
//! | `$with(FEATURE)`, `$without(FEATURE)`, `$only(A,B)` | Nothing. It changes the features from there on |
//! | `$i`, `$w` | A fresh name, the same throughout the alternative, for a small counter or for any number |
//! | `$in` | Nothing. It brings those names into scope, with the features `counters` and `values` |
//! | `$counter`, `$value` | One of the names in scope |
//!
//! Changes of features and scope last until the alternative ends. The rule `callback` is the exception: it changes those
//! of the alternative that uses it.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use crate::grammar::{Alternative, Grammar};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::parse(include_str!("programs.grammar")));

/// A program that ends by itself, and prints the same whatever runs it.
pub struct Program {
    pub text: String,
    /// Whether it has sized types, which Node lacks.
    pub is_native: bool,
}

/// The program that a seed stands for.
pub fn generate(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let chosen = GRAMMAR.features.iter().filter(|(_, percent)| random.u32(..100) < *percent);
    let mut scope = Scope { features: chosen.map(|(name, _)| *name).collect(), ..Scope::default() };
    let mut expander = Expander { random, settled: HashMap::new(), names: 0, open: Vec::new() };
    let text = indented(&expander.rule("program", &mut scope));
    Program { text, is_native: scope.features.contains("sized") }
}

#[derive(Clone, Default)]
struct Scope {
    features: BTreeSet<&'static str>,
    counters: Vec<String>,
    values: Vec<String>,
    /// The names that have been declared, and are not yet in scope.
    waiting: Vec<String>,
}

impl Scope {
    fn allows(&self, condition: &str) -> bool {
        condition.strip_prefix('!').map_or(self.features.contains(condition), |name| !self.features.contains(name))
    }

    fn admit_waiting(&mut self) {
        for name in std::mem::take(&mut self.waiting) {
            let (feature, names) =
                if name.starts_with('i') { ("counters", &mut self.counters) } else { ("values", &mut self.values) };
            names.push(name);
            self.features.insert(feature);
        }
    }
}

struct Expander {
    random: fastrand::Rng,
    /// What `$same_` has chosen.
    settled: HashMap<&'static str, String>,
    /// How many alternatives have been started, which numbers their names.
    names: usize,
    /// The rules that are being expanded.
    open: Vec<&'static str>,
}

impl Expander {
    fn rule(&mut self, name: &'static str, outer: &mut Scope) -> String {
        let rule = GRAMMAR.rules.get(name).unwrap_or_else(|| panic!("the grammar has no rule `{name}`"));
        if let Some((depth, other)) = rule.limit
            && self.open.iter().filter(|open| **open == name).count() >= depth
        {
            return self.rule(other, outer);
        }
        let mut inner = outer.clone();
        // What a header has declared is for its own body, and not for a callback in that header.
        if !matches!(name, "body" | "callback") {
            inner.waiting.clear();
        }
        let scope = if name == "callback" { outer } else { &mut inner };
        let alternative = self.choose(&rule.alternatives, scope);
        self.open.push(name);
        self.names += 1;
        let (number, mut lines) = (self.names, Vec::new());
        for (position, line) in alternative.lines.iter().enumerate() {
            if position == 0 || line.conditions.iter().all(|condition| scope.allows(condition)) {
                lines.push(self.text(line.text, number, scope));
            }
        }
        self.open.pop();
        lines.join("\n")
    }

    fn choose(&mut self, alternatives: &'static [Alternative], scope: &Scope) -> &'static Alternative {
        let allowed = alternatives.iter().filter(|it| it.lines[0].conditions.iter().all(|it| scope.allows(it)));
        let tickets: Vec<_> = allowed.flat_map(|it| std::iter::repeat_n(it, it.weight as usize)).collect();
        self.random.choice(tickets).expect("every rule has an alternative for any features")
    }

    fn text(&mut self, mut rest: &'static str, number: usize, scope: &mut Scope) -> String {
        let mut made = String::new();
        while let Some(start) = rest.find(['$', '«']) {
            made += &rest[..start];
            rest = &rest[start..];
            if let Some((optional, after)) = rest.strip_prefix('«').and_then(|it| it.split_once('»')) {
                let (condition, text) = optional.split_once(' ').expect("a feature comes before the text");
                made.extend(scope.allows(condition).then(|| self.text(text, number, scope)));
                rest = after;
                continue;
            }
            let length = rest[1..].find(|it: char| !it.is_ascii_lowercase() && it != '_').unwrap_or(rest.len() - 1);
            let name;
            (name, rest) = rest[1..].split_at(length);
            if let "with" | "without" | "only" = name {
                let features;
                (features, rest) = rest[1..].split_once(')').expect("features are in parentheses");
                match name {
                    "with" => _ = scope.features.insert(features),
                    "without" => _ = scope.features.remove(features),
                    _ => scope.features.retain(|feature| features.split(',').any(|kept| kept == *feature)),
                }
            } else {
                made += &self.hole(name, number, scope);
            }
        }
        made + rest
    }

    fn hole(&mut self, name: &'static str, number: usize, scope: &mut Scope) -> String {
        match name {
            "" => "$".into(),
            "i" | "w" => {
                let fresh = format!("{name}{number}");
                scope.waiting.extend((!scope.waiting.contains(&fresh)).then(|| fresh.clone()));
                fresh
            }
            "in" => {
                scope.admit_waiting();
                String::new()
            }
            "counter" | "value" => {
                let names = if name == "counter" { &scope.counters } else { &scope.values };
                // The innermost is the likeliest.
                names[self.random.usize(..names.len()).max(self.random.usize(..names.len()))].clone()
            }
            _ if let Some(rule) = name.strip_prefix("same_") => {
                let text = self.rule(rule, scope);
                self.settled.entry(rule).or_insert(text).clone()
            }
            _ => self.rule(name, scope),
        }
    }
}

/// Lays text out by the braces that start and end its lines.
pub fn indented(text: &str) -> String {
    let (mut depth, mut made) = (0usize, String::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        depth = depth.saturating_sub(line.starts_with('}').into());
        made += &format!("{}{line}\n", "  ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    made
}
