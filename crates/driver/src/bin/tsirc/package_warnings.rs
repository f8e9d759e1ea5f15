//! Warnings about packages. The user cannot mend those, and most are about code that never runs, so one line sums them up.

use std::collections::BTreeSet;
use std::fs;

use tsir_driver::{Diagnostic, Severity};
use xxhash_rust::xxh3::xxh3_64;

use crate::arguments::{Warnings, cache_folder};
use crate::show;

/// The name of the package that a warning is in.
fn package_of(diagnostic: &Diagnostic) -> Option<&str> {
    let (_, rest) = diagnostic.file.to_str()?.rsplit_once("/node_modules/")?;
    let (end, _) = rest.match_indices('/').nth(usize::from(rest.starts_with('@')))?;
    (diagnostic.severity == Severity::Warning).then(|| &rest[..end])
}

fn summary(all: &[Diagnostic]) -> Option<String> {
    const MOST_NAMED: usize = 5;
    let packages = Vec::from_iter(BTreeSet::from_iter(all.iter().filter_map(package_of)));
    let (named, others) = packages.split_at(packages.len().min(MOST_NAMED));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    (!named.is_empty()).then(|| {
        format!(
            "warning: some code in {}{more} is not supported, and throws if it runs; `--package-warnings` lists it",
            named.join(", ")
        )
    })
}

/// Whether the cache has not seen these warnings before. From now on it has.
fn is_news(all: &[Diagnostic]) -> bool {
    let text: String = all.iter().map(|it| format!("{}:{}:{}\n", it.file.display(), it.line, it.message)).collect();
    let Some(folder) = cache_folder().map(|cache| cache.join("warned")) else { return true };
    let marker = folder.join(format!("{:016x}", xxh3_64(text.as_bytes())));
    let made = fs::create_dir_all(&folder).and_then(|()| fs::File::create_new(marker));
    !made.is_err_and(|error| error.kind() == std::io::ErrorKind::AlreadyExists)
}

impl Warnings {
    pub fn show(self, all: &[Diagnostic]) {
        self.show_if(all, |_| true);
    }

    /// As [`Self::show`], for a program that may be run many times. Its packages are spoken of only the first time.
    pub fn show_once(self, all: &[Diagnostic]) {
        self.show_if(all, is_news);
    }

    fn show_if(self, all: &[Diagnostic], is_worth_saying: fn(&[Diagnostic]) -> bool) {
        let (own, theirs): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|it| self.package_warnings || package_of(it).is_none());
        summary(&theirs).filter(|_| is_worth_saying(&theirs)).into_iter().for_each(show::say);
        show::diagnostics(&own);
    }
}
