//! The settings of a `tsconfig.json` that change how a file is checked, resolved or compiled.

mod nearest;
mod options;
mod read;
mod scope;
#[cfg(test)]
mod tests;
mod whole;

use std::path::{Path, PathBuf};

pub(crate) use nearest::{diagnostics, of, of_entry, project_file};
pub(crate) use whole::project_around;

/// A project's settings, with `extends` followed and defaults filled in. The default is for files in no project.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Config {
    pub checks: Checks,
    /// Whether fields are defined, as the language says, or assigned, as TypeScript used to do.
    pub use_define_for_class_fields: bool,
    pub experimental_decorators: bool,
    /// Whether experimental decorators are told the types of what they decorate.
    pub emit_decorator_metadata: bool,
    /// Whether an import stays even if nothing uses it as a value.
    pub keeps_unused_imports: bool,
    /// Whether TypeScript that is written as CommonJS is strict code without saying so.
    pub always_strict: bool,
    pub output: Output,
    pub jsx: Jsx,
    /// Where bare specifiers are looked for before `node_modules`.
    pub base_url: Option<PathBuf>,
    pub paths: Vec<PathAlias>,
    /// The folders whose contents are one folder once they are built.
    pub root_dirs: Vec<PathBuf>,
    /// The further conditions under which packages are asked for their types.
    pub custom_conditions: Vec<String>,
    /// Whether it asks for the globals of packages other than Node's types.
    pub has_other_globals: bool,
}

impl Default for Config {
    fn default() -> Self {
        let mut config = read::Options::default().resolve();
        // With no project there is no `tsc` to add "use strict".
        config.always_strict = false;
        config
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

    /// A path, and then the same path in each of the other `rootDirs`.
    pub fn in_each_root(&self, path: &Path) -> Vec<PathBuf> {
        let normal = crate::overlay::normal(path);
        let within = self.root_dirs.iter().filter_map(|root| normal.strip_prefix(root).ok());
        let within = within.min_by_key(|rest| rest.as_os_str().len());
        let others = within.into_iter().flat_map(|rest| self.root_dirs.iter().map(move |root| root.join(rest)));
        std::iter::once(path.to_owned()).chain(others).collect()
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

impl Checks {
    /// These checks, without any that change types and that `other` lacks. The types of a program's declarations are
    /// worked out once, under the entry file's checks, so no file can be checked more strictly than that.
    pub fn shared_with(self, other: Self) -> Self {
        Self {
            strict_null_checks: self.strict_null_checks && other.strict_null_checks,
            strict_function_types: self.strict_function_types && other.strict_function_types,
            strict_property_initialization: self.strict_property_initialization && other.strict_property_initialization,
            no_unchecked_indexed_access: self.no_unchecked_indexed_access && other.no_unchecked_indexed_access,
            ..self
        }
    }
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
