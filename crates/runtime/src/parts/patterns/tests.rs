//! Our matcher against the general engine, on seeded patterns and subjects.

use super::*;

struct Dice(u64);

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        choices[(self.0 >> 33) as usize % choices.len()]
    }

    fn pattern(&mut self, depth: u32) -> String {
        const ATOMS: [&str; 18] = [
            "a", "b", "B", ".", "\\w", "\\s", "\\W", "[ab]", "[^a]", "[a-é]", "É", "—", "\\n", "^", "$", "\\b", "\\1",
            "\\p{L}",
        ];
        let term = |dice: &mut Self| {
            let atom = match dice.pick(&["", "", "", "", "(", "(", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!"]) {
                opening if opening.is_empty() || depth == 0 => dice.pick(&ATOMS).to_owned(),
                opening => format!("{opening}{})", dice.pattern(depth - 1)),
            };
            // The general engine can go round for ever where one repeated group is in another and may match nothing.
            if depth == 1 && atom.starts_with('(') {
                return atom;
            }
            // It also misreads a reference from inside its own group.
            if depth < 2 && atom == "\\1" {
                return String::new();
            }
            atom + dice.pick(&["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,2}?"])
        };
        let way = |dice: &mut Self| (0..dice.pick(&[0, 1, 1, 2, 2, 3])).map(|_| term(dice)).collect::<String>();
        (0..self.pick(&[1, 1, 1, 1, 2, 2, 3, 7])).map(|_| way(self)).collect::<Vec<_>>().join("|")
    }
}

#[test]
fn both_engines_agree() {
    let (mut dice, mut quick_matches) = (Dice(1), 0);
    for _ in 0..6000 {
        let (source, flags) = (dice.pattern(2), dice.pick(&["", "", "i", "m", "s", "u", "iu"]));
        let Ok(pattern) = Pattern::new(Units::Wide(&source.encode_utf16().collect::<Vec<_>>()), flags) else {
            continue;
        };
        for era in 0..8 {
            let letters = ["a", "a", "b", "b", "A", " ", "\n", "é", dice.pick(&["a", "a", "—", "😀"])];
            let text: String = (0..dice.pick(&[0, 1, 3, 5, 7])).map(|_| dice.pick(&letters)).collect();
            let wide: Vec<u16> = text.encode_utf16().collect();
            let narrow: Vec<u8> = wide.iter().map(|&unit| unit as u8).collect();
            let units = if Units::Wide(&wide).fits_latin1() { Units::Latin1(&narrow) } else { Units::Wide(&wide) };
            let subject = Subject { units, era };
            let (is_sticky, [mut ours, mut theirs]) = (dice.pick(&[false, false, true]), <[Match; 2]>::default());
            let found = [
                pattern.find(subject, 0, is_sticky, &mut ours),
                pattern.general.find(subject, 0, is_sticky, &mut theirs),
            ];
            assert_eq!((found[0], ours.groups), (found[1], theirs.groups), "/{source}/{flags} on {text:?}");
            quick_matches += usize::from(found[0] && matches!(pattern.quick.get(), Some(Some(_))));
        }
    }
    assert!(quick_matches > 5000, "only {quick_matches} matches were ours");
}
