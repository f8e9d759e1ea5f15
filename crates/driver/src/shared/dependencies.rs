//! The libraries of TypeScript that a program needs: where they are, and which must be compiled into it.

use std::path::{Path, PathBuf};

use tsir::internal as ir;
use tsir_frontend::internal::{self as frontend, Binding, Need};
use tsir_lower_llvm::internal::{Target, host_target};

use super::description::{Description, Fault};
use super::overlap::Modules;
use crate::error::Error;
use crate::files;
use crate::link::{self, Input, Requests};
use crate::options::Options;
use crate::origin::Origin;

/// What a program's code is made for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Destination {
    /// This process.
    Process,
    /// A saved image, which a host loads.
    Image,
    Executable,
    Library,
}

impl Destination {
    /// A library's file has data for one context and is bound to a runtime of its own, so then its IR is used.
    pub fn is_in_memory(self) -> bool {
        matches!(self, Self::Process | Self::Image)
    }
}

pub(super) struct Dependency {
    /// Its folder is a real path.
    pub path: PathBuf,
    /// There is none if the file will be there only when the program starts.
    description: Option<Description>,
    is_static: bool,
    /// Whether the program's source gives its path from the root.
    is_fixed: bool,
}

/// The libraries, each after those that it needs.
pub(crate) struct Dependencies<'a> {
    origin: &'a Origin,
    target: &'static dyn Target,
    pub(super) all: Vec<Dependency>,
    /// The files of C that the program is linked with, and any of those libraries that the user has given as such.
    pub inputs: Vec<Input>,
}

/// What linking must do about the libraries.
#[derive(Default)]
pub(crate) struct Arrangement {
    /// The IR of those that are compiled into the program, by name.
    pub included: Vec<(String, ir::Program)>,
    pub linking: link::Libraries,
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The path and the name in what a `@dllimport` asks for.
fn declared(need: &Need) -> Option<(&str, &str)> {
    need.path.rsplit_once('?').filter(|(_, name)| !name.contains(['.', '/']))
}

impl<'a> Dependencies<'a> {
    /// Those that the program imports.
    pub fn imported(origin: &'a Origin, program: &ir::Program) -> Result<Self, Error> {
        let mut found = Self { origin, target: host_target(), all: Vec::new(), inputs: Vec::new() };
        for need in frontend::needs_of(program).iter().filter(|need| declared(need).is_none()) {
            let beside = origin.entry.with_file_name(name_of(need.path.as_ref()));
            let path = Some(origin.entry.with_file_name(&need.path)).filter(|it| it.is_file()).unwrap_or(beside);
            found.add(&path, need.binding == Binding::Static, &mut Vec::new()).map_err(|it| origin.refuse(need, it))?;
        }
        Ok(found)
    }

    /// All of them. The program is told where each of its `@dllimport`s comes from.
    pub fn of(origin: &'a Origin, program: &mut ir::Program, options: &Options) -> Result<Self, Error> {
        let target = options.chosen_target()?;
        let mut found = Self { target, inputs: options.links.find(target)?, ..Self::imported(origin, program)? };
        for need in frontend::needs_of(program) {
            let Some((path, name)) = declared(&need) else { continue };
            let library = found.supplier(path, name, need.binding).map_err(|reason| origin.refuse(&need, reason))?;
            let path = library.map(|it| files::path_from(&origin.entry, &it));
            frontend::settle_need(program, &need, &path.unwrap_or_default());
        }
        Ok(found)
    }

    /// The library of TypeScript that has a name, unless that is a function of C.
    fn supplier(&mut self, path: &str, name: &str, binding: Binding) -> Result<Option<PathBuf>, String> {
        let mut files = Vec::from_iter(self.inputs.iter().filter(|_| path.is_empty()).map(|it| it.path.clone()));
        let mut of_c = None;
        if !path.is_empty() {
            let given = self.origin.entry.with_file_name(path);
            let in_system = || Requests::default().search(&format!(":{}", name_of(&given)), self.target).ok();
            of_c = if given.is_file() { Input::near(&given, path).ok() } else { in_system() };
            let Some(file) = of_c.as_ref().map(|it| it.path.clone()).or(given.is_file().then(|| given.clone())) else {
                let (path, is_fixed) = (files::with_real_folder(&given), Path::new(path).is_absolute());
                self.all.push(Dependency { path: path.clone(), description: None, is_static: false, is_fixed });
                return Ok(Some(path));
            };
            files.push(file);
        }
        for file in files {
            match Description::read(&file) {
                Ok(found) if found.outline.exports.iter().any(|it| it == name) => {
                    let position = self.add(&file, false, &mut Vec::new())?;
                    self.all[position].is_fixed |= Path::new(path).is_absolute();
                    return Ok(Some(self.all[position].path.clone()));
                }
                Err(fault @ Fault::Other(_)) => return Err(format!("`{}` {fault}", name_of(&file))),
                Ok(_) | Err(Fault::Foreign) => {}
            }
        }
        let is_in_c = match &of_c {
            Some(input) => input.may_define(name),
            None => {
                path.is_empty() && (self.inputs.iter().any(|it| it.may_define(name)) || link::is_in_c_library(name))
            }
        };
        match (is_in_c && binding == Binding::Function, path) {
            (true, _) => self.inputs.extend(of_c),
            (false, "") => return Err(format!("no library that is given with `--link` exports `{name}`")),
            (false, _) => return Err(format!("`{}` does not export `{name}`", name_of(path.as_ref()))),
        }
        Ok(None)
    }

    /// Adds a library after those that it needs, and gives its position. `askers` are the ones that led to it.
    fn add(&mut self, path: &Path, is_static: bool, askers: &mut Vec<PathBuf>) -> Result<usize, String> {
        let (path, name) = (files::with_real_folder(path), name_of(path));
        if let Some(position) = self.all.iter().position(|it| name_of(&it.path) == name) {
            let known = &mut self.all[position];
            known.is_static |= is_static;
            let is_same = known.path == path || std::fs::read(&known.path).ok() == std::fs::read(&path).ok();
            let clash =
                || format!("two libraries are called `{name}`: `{}` and `{}`", known.path.display(), path.display());
            return is_same.then_some(position).ok_or_else(clash);
        }
        let whose = askers.last().map(|it| format!(", which `{}` needs,", name_of(it))).unwrap_or_default();
        if askers.contains(&path) {
            return Err(format!("`{name}`{whose} needs that library in turn"));
        }
        let description = Description::read(&path).map_err(|fault| format!("`{name}`{whose} {fault}"))?;
        askers.push(path.clone());
        for other in &description.needs {
            self.add(&description.locate(&path, other), false, askers)?;
        }
        askers.pop();
        self.all.push(Dependency { path, description: Some(description), is_static, is_fixed: false });
        Ok(self.all.len() - 1)
    }

    fn described(&self) -> impl Iterator<Item = (&Dependency, &Description)> {
        self.all.iter().filter_map(|it| Some((it, it.description.as_ref()?)))
    }

    fn modules(&self) -> Vec<Modules<'_>> {
        let all = self.described();
        all.map(|(it, own)| Modules::new(&it.path, &own.outline, |label| own.modules.iter().any(|it| it == label)))
            .collect()
    }

    /// Has the program use the libraries' copy of any module that it has too, so that this runs once.
    pub fn share_modules(&self, program: &mut ir::Program) -> Result<(), Error> {
        let Some(outline) = &self.origin.outline else { return Ok(()) };
        let has = |label: &str| label != outline.entry && frontend::has_module(program, label);
        let shared = Modules::new(&self.origin.entry, outline, has).found_in(&self.modules());
        for ((library, _), labels) in self.described().zip(shared).filter(|(_, labels)| !labels.is_empty()) {
            if !program.history.is_empty() {
                let (module, name) = (&labels[0].0, name_of(&library.path));
                return Err(Error::other(format!(
                    "running passes beforehand on a program that shares `{module}` with `{name}` is not supported"
                )));
            }
            frontend::borrow_modules(program, &files::path_from(&self.origin.entry, &library.path), &labels);
        }
        Ok(())
    }

    /// Whether the program is linked with anything but libraries that it uses as TypeScript.
    pub(super) fn has_c_inputs(&self) -> bool {
        self.inputs.iter().any(|input| self.all.iter().all(|it| name_of(&it.path) != name_of(&input.path)))
    }

    /// Decides which libraries are compiled into the program: those whose machine code it cannot use, since that is for
    /// another runtime or has its own copy of an earlier library's module.
    pub fn arrange(self, destination: Destination) -> Result<Arrangement, Error> {
        let (mut arranged, modules) = (Arrangement::default(), self.modules());
        if let Some(absent) = self.all.iter().find(|it| it.description.is_none() && destination.is_in_memory()) {
            return Err(Error::other(format!("cannot find the shared library `{}`", absent.path.display())));
        }
        for (position, (library, description)) in self.described().enumerate() {
            let (name, shared) = (name_of(&library.path), modules[position].found_in(&modules[..position]));
            let is_current = || link::Kit::of(self.target).is_ok_and(|kit| description.suits(&kit));
            let may_be_loaded = destination == Destination::Executable && shared.iter().all(Vec::is_empty);
            if destination == Destination::Library || (may_be_loaded && is_current()) {
                continue;
            }
            let module = description.module().map_err(|fault| Error::other(format!("`{name}` {fault}")))?;
            let mut program = ir::Program::pack(&module)?;
            for ((owner, _), labels) in self.described().zip(shared).filter(|(_, labels)| !labels.is_empty()) {
                frontend::borrow_modules(&mut program, &name_of(&owner.path), &labels);
            }
            frontend::set_apart(&mut program, &name);
            arranged.included.push((name, program));
        }
        for library in &self.all {
            let is_included = arranged.included.iter().any(|it| it.0 == name_of(&library.path));
            // What a library has of C is not in its IR.
            let is_linked = match is_included {
                true => library.description.as_ref().is_some_and(|it| it.has_c_inputs),
                false => library.is_static,
            };
            let file = || Input::shared(&library.path, library.is_fixed);
            arranged.linking.inputs.extend(is_linked.then(file));
            arranged.linking.opened.extend((!is_included).then(file));
        }
        drop(modules);
        arranged.linking.inputs.splice(..0, self.inputs);
        Ok(arranged)
    }
}
