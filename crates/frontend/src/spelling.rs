//! "Did you mean".

use crate::hir::Name;

/// The candidate that a name is most likely a misspelling of.
pub(crate) fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a Name>) -> Option<&'a Name> {
    let distance = |candidate: &str| {
        // A change of case costs 1, an insertion or deletion 10, and a replacement 20.
        let mut row: Vec<usize> = (0..=candidate.chars().count()).map(|count| count * 10).collect();
        for own in name.chars() {
            let mut diagonal = row[0];
            row[0] += 10;
            for (at, other) in candidate.chars().enumerate() {
                let replaced = diagonal
                    + if own == other {
                        0
                    } else if own.eq_ignore_ascii_case(&other) {
                        1
                    } else {
                        20
                    };
                diagonal = row[at + 1];
                row[at + 1] = replaced.min(diagonal + 10).min(row[at] + 10);
            }
        }
        row[row.len() - 1]
    };
    let is_alike = |it: &&Name| {
        ***it != *name
            && it.len().abs_diff(name.len()) <= (name.len() * 34 / 100).max(2)
            && (it.len() > 2 || it.eq_ignore_ascii_case(name))
    };
    let scored = candidates.filter(is_alike).map(|it| (distance(it), it));
    scored.filter(|it| it.0 < (name.len() * 4 / 10 + 1) * 10).min_by_key(|it| it.0).map(|it| it.1)
}
