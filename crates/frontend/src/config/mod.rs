//! The settings of a `tsconfig.json` that change how a file is checked, resolved or compiled.

mod nearest;
mod read;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub(crate) use nearest::{project, project_file};

/// A project's settings, with `extends` followed and defaults filled in. The default is for files in no project.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Config {
    pub checks: Checks,
    /// Whether fields are defined, as the language says, or assigned, as TypeScript used to do.
    pub use_define_for_class_fields: bool,
    pub experimental_decorators: bool,
    /// Whether an import stays even if nothing uses it as a value.
    pub verbatim_module_syntax: bool,
    pub output: Output,
    pub jsx: Jsx,
    /// Where bare specifiers are looked for before `node_modules`.
    pub base_url: Option<PathBuf>,
    pub paths: Vec<PathAlias>,
}

impl Default for Config {
    fn default() -> Self {
        read::Options::default().resolve()
    }
}

impl Config {
    /// The files that a bare specifier may name, best first, before extensions are tried.
    pub fn aliased_paths(&self, specifier: &str) -> Vec<PathBuf> {
        let matches = self.paths.iter().filter_map(|alias| Some((alias, alias.wildcard_in(specifier)?)));
        // An exact pattern wins, then the longest prefix; the first of equals is the last one seen in reverse.
        let best = matches.rev().max_by_key(|(alias, _)| alias.pattern.find('*').unwrap_or(usize::MAX));
        let mut paths: Vec<_> = best
            .iter()
            .flat_map(|(alias, star)| alias.targets.iter().map(|target| alias.base.join(target.replacen('*', star, 1))))
            .collect();
        paths.extend(self.base_url.iter().map(|base| base.join(specifier)));
        paths
    }
}

/// What kind of module `tsc` would make of a `.ts` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Output {
    EsModule,
    CommonJs,
    /// As the nearest `package.json` says.
    LikeNode,
}

/// The flags that decide what is a type error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Checks {
    pub no_check: bool,
    pub strict_null_checks: bool,
    pub strict_function_types: bool,
    pub strict_property_initialization: bool,
    pub no_implicit_any: bool,
    pub no_implicit_this: bool,
    pub use_unknown_in_catch_variables: bool,
    pub no_unchecked_indexed_access: bool,
    pub no_implicit_override: bool,
}

/// What a JSX element compiles to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Jsx {
    /// A call of `factory`, a dotted name that is in scope.
    Classic { factory: String, fragment: String },
    /// A call of a function of `import_source/jsx-runtime`, or of `jsx-dev-runtime` in development.
    Automatic { import_source: String, development: bool },
}

/// One entry of `paths`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PathAlias {
    /// A specifier with at most one `*`.
    pattern: String,
    targets: Vec<String>,
    /// The folder that the targets are relative to.
    base: PathBuf,
}

impl PathAlias {
    /// What `*` stands for, if the specifier fits the pattern.
    fn wildcard_in<'a>(&self, specifier: &'a str) -> Option<&'a str> {
        match self.pattern.split_once('*') {
            Some((prefix, suffix)) => specifier.strip_prefix(prefix)?.strip_suffix(suffix),
            None => (specifier == self.pattern).then_some(""),
        }
    }
}
