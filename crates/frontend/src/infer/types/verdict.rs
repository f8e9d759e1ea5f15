//! The three-valued answer to a question about types.

use self::Verdict::{No, Yes};

/// `Maybe` means that the checker cannot tell what TypeScript would say. Only `No` may lead to an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Verdict {
    fn from(truth: bool) -> Self {
        if truth { Yes } else { No }
    }
}

impl Verdict {
    pub fn all<T>(items: impl IntoIterator<Item = T>, mut judge: impl FnMut(T) -> Self) -> Self {
        items
            .into_iter()
            .try_fold(Yes, |so_far, item| Some(so_far.min(judge(item))).filter(|it| *it != No))
            .unwrap_or(No)
    }

    pub fn any<T>(items: impl IntoIterator<Item = T>, mut judge: impl FnMut(T) -> Self) -> Self {
        items
            .into_iter()
            .try_fold(No, |so_far, item| Some(so_far.max(judge(item))).filter(|it| *it != Yes))
            .unwrap_or(Yes)
    }

    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if self == No { No } else { self.min(other()) }
    }

    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self == Yes { Yes } else { self.max(other()) }
    }
}
