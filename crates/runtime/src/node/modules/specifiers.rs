//! Finds the module that a specifier stands for.
//!
//! The compiler has given each module a table of the specifiers that it may ask for. One that is computed may be spelled
//! in another way, so a path is also looked for among the paths of all modules. Any other module is loaded from disk.

use std::path::{Path, PathBuf};

use super::{Module, by_path, module_of, require_module};
use crate::abi::{node, text};
use crate::builtins::function::call_text_compiler;
use crate::builtins::prelude::*;
use crate::builtins::self_hosted;
use crate::node::surroundings::{Permission, Surroundings, joined};

/// What Node tries after a path that `require` is given, and then the sources that TypeScript would have written those from.
const ENDINGS: [&str; 9] = ["", ".js", ".json", "/index.js", "/index.json", ".ts", ".tsx", "/index.ts", "/index.tsx"];

pub(super) fn url_of(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"#%<>?[\\]^`{|}~".contains(&byte);
    path.bytes().fold("file://".into(), |url, byte| {
        url + &if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }
    })
}

/// The path that a specifier is, if it is one.
pub(super) fn as_path(folder: &Path, specifier: &str) -> Option<PathBuf> {
    if let Some(escaped) = specifier.strip_prefix("file://") {
        return Some(joined(folder, &*percent_encoding::percent_decode_str(escaped).decode_utf8_lossy()));
    }
    let is_relative = matches!(specifier.split('/').next(), Some("." | ".."));
    (is_relative || specifier.starts_with('/')).then(|| joined(folder, specifier))
}

/// The module at a path, which may lack its extension or have that of TypeScript's output.
pub(super) fn module_at(cx: &mut Context, path: &Path) -> Completion<Option<Object>> {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let source = path.with_extension(extension.replace("js", "ts"));
    let candidates = ENDINGS.iter().map(|ending| format!("{}{ending}", path.display()));
    for candidate in candidates.chain([source.display().to_string()]) {
        if let Some(module) = by_path(cx)?.get(cx, &*candidate)?.as_object() {
            return Ok(Some(module));
        }
    }
    Ok(None)
}

/// The resolution of one specifier, from one module.
pub(super) struct Search<'a> {
    from: &'a Module,
    folder: PathBuf,
    specifier: String,
    is_required: bool,
}

impl Search<'_> {
    pub fn new(cx: &mut Context, from: Value, specifier: String, is_required: bool) -> Completion<Self> {
        let from = require_module(cx, from)?.1;
        let folder = from.path.to_text(cx)?.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned() + "/";
        Ok(Self { from, folder: folder.into(), specifier, is_required })
    }

    fn in_table_of(&self, cx: &mut Context, module: &Module, specifier: &str) -> Completion {
        if self.is_required { module.required } else { module.known }.get(cx, specifier)
    }

    /// What a table would have for the specifier: see `link`. It is `undefined` if the compiler has not foreseen it.
    fn entry(&self, cx: &mut Context) -> Completion {
        if let Some(found) = self.in_table_of(cx, self.from, &self.specifier)?.defined() {
            return Ok(found);
        } else if let Some(name) = node::module_named(&self.specifier) {
            return Ok(self_hosted::provided(cx, &format!("{}{name}", node::SCHEME)).unwrap_or_default());
        }
        let Some(path) = as_path(&self.folder, &self.specifier) else { return self.package_of_neighbour(cx) };
        let relative = pathdiff::diff_paths(&path, &self.folder).unwrap_or_default();
        let relative = format!("{}{}", if relative.starts_with("..") { "" } else { "./" }, relative.display());
        match self.in_table_of(cx, self.from, &relative)? {
            found if found.with_payload::<Module>().is_some() => Ok(found),
            other => Ok(module_at(cx, &path)?.map_or(other, Value::from)),
        }
    }

    /// A package's name means the same in all the modules of a folder, which may share one `require`.
    fn package_of_neighbour(&self, cx: &mut Context) -> Completion {
        let all = by_path(cx)?;
        let mut found = Value::UNDEFINED;
        all.for_each_enumerable(
            cx,
            |_| true,
            |cx, path| {
                if found.is_undefined() && Path::new(&path.text(cx)).parent() == Some(&self.folder) {
                    let module = all.get(cx, path)?.to_object(cx)?;
                    found = self.in_table_of(cx, module_of(module), &self.specifier)?;
                }
                Ok(())
            },
        )?;
        Ok(found)
    }

    /// The specifier as the compiler takes it. A URL becomes a path, with any query after it.
    fn as_written(&self) -> String {
        let (path, query) = node::split_query(&self.specifier);
        let url = path.starts_with("file://").then(|| as_path(&self.folder, path)).flatten();
        url.map_or_else(|| self.specifier.clone(), |path| format!("{}{query}", path.display()))
    }

    /// Whether Node may find something to load. This saves starting the compiler for what is optional and missing.
    fn is_on_disk(&self, cx: &Context) -> bool {
        let exists = |path: PathBuf| {
            let source = path.extension().and_then(|it| Some(path.with_extension(it.to_str()?.replace("js", "ts"))));
            let spellings = ENDINGS.iter().map(|it| PathBuf::from(format!("{}{it}", path.display())));
            spellings.chain(source).any(|path| path.exists())
        };
        let names = 1 + usize::from(self.specifier.starts_with('@'));
        let package = PathBuf::from_iter(self.specifier.split('/').take(names));
        let is_package = || self.folder.ancestors().any(|folder| exists(folder.join("node_modules").join(&package)));
        let is_found = |specifier: &str| as_path(&self.folder, specifier).map_or_else(is_package, exists);
        node::module_named(&self.specifier).is_some()
            || !Surroundings::of(cx).withholds(Permission::Files)
                && (self.specifier.starts_with('#')
                    || is_found(&self.specifier)
                    || is_found(node::split_query(&self.specifier).0))
    }

    /// [`Self::entry`], from disk if the program has nothing.
    fn entry_or_load(&self, cx: &mut Context, only_resolves: bool) -> Completion {
        let entry = self.entry(cx)?;
        let is_wanted = entry.is_nullish() || (!only_resolves && entry.with_payload::<OnlyPath>().is_some());
        if !is_wanted || cx.realm.part(text::PART).is_none() || !self.is_on_disk(cx) {
            return Ok(entry);
        }
        let specifier = self.as_written();
        let folder = cx.string(&self.folder.to_string_lossy());
        let arguments = [cx.string(&specifier), folder, self.is_required.into(), only_resolves.into()];
        let Some((_, asker)) = call_text_compiler(cx, "load", &arguments)?.with_payload::<Module>() else {
            return Ok(entry);
        };
        match self.in_table_of(cx, asker, &specifier)? {
            found if found.is_nullish() => Err(self.not_found(cx, "")),
            found => Ok(found),
        }
    }

    fn not_found(&self, cx: &mut Context, note: &str) -> Thrown {
        let code = if self.is_required { "MODULE_NOT_FOUND" } else { "ERR_MODULE_NOT_FOUND" };
        cx.coded_error(Builtin::Error, code, &format!("Cannot find module '{}'{note}", self.specifier))
    }

    pub fn failure(&self, cx: &mut Context, entry: Value) -> Thrown {
        const WHY: &str = "the compiler could not tell that this would be asked for, or was told `--no-eval`, so loading a \
            module from disk is not supported";
        let specifier = &self.specifier;
        if let Some(fault) = entry.as_string().map(|fault| fault.text(cx)) {
            if fault.contains(": cannot find the ") {
                return cx.coded_error(Builtin::Error, "ERR_MODULE_NOT_FOUND", &fault);
            }
            return cx
                .error(if fault.contains("not supported") { Builtin::Error } else { Builtin::SyntaxError }, &fault);
        } else if specifier.starts_with("data:") && !self.is_required {
            return cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", "Importing a `data:` URL is not supported yet");
        } else if self.is_on_disk(cx) {
            let message = format!("The module '{specifier}' is not part of this program: {WHY}");
            return cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", &message);
        }
        let is_sure = entry == Value::NULL || cx.realm.part(text::PART).is_some();
        self.not_found(cx, &if is_sure { String::new() } else { format!("\nIf there was one at build time, {WHY}") })
    }

    /// A module, or the namespace of a built-in one.
    pub fn module(&self, cx: &mut Context) -> Completion<Object> {
        let entry = self.entry_or_load(cx, false)?;
        entry.as_object().filter(|_| entry.with_payload::<OnlyPath>().is_none()).ok_or_else(|| self.failure(cx, entry))
    }

    /// The path of a file, as `require.resolve` gives it.
    pub fn path(&self, cx: &mut Context) -> Completion<String> {
        let on_disk = as_path(&self.folder, &self.specifier)
            .filter(|path| !Surroundings::of(cx).withholds(Permission::Files) && path.is_file());
        let is_plain = on_disk.is_some() || node::module_named(&self.specifier).is_some();
        let entry = if is_plain { self.entry(cx) } else { self.entry_or_load(cx, true) }?;
        match (entry.with_payload::<Module>(), entry.with_payload::<OnlyPath>(), on_disk) {
            (Some((_, module)), ..) => module.path.to_text(cx),
            (_, Some((_, OnlyPath(path))), _) => Ok(path.display().to_string()),
            (.., Some(path)) => Ok(path.display().to_string()),
            _ if node::module_named(&self.specifier).is_some() => Ok(self.specifier.clone()),
            _ => Err(self.failure(cx, entry)),
        }
    }

    /// The URL that `import.meta.resolve` gives. A path need not lead to a file.
    pub fn url(&self, cx: &mut Context) -> Completion<String> {
        let (path, query) = node::split_query(&self.specifier);
        if let Some(name) = node::module_named(&self.specifier) {
            Ok(format!("{}{name}", node::SCHEME))
        } else if self.specifier.contains("://") || self.specifier.starts_with("data:") {
            Ok(self.specifier.clone())
        } else if let Some(file) = as_path(&self.folder, path) {
            let slash = if path.ends_with(['/', '.']) && file.parent().is_some() { "/" } else { "" };
            Ok(url_of(&file.to_string_lossy()) + slash + query)
        } else {
            self.path(cx).map(|path| url_of(&path))
        }
    }
}

/// A file that the program resolves and does not load.
pub(super) struct OnlyPath(pub PathBuf);

trace_fields!(unsafe OnlyPath);

impl Payload for OnlyPath {}
