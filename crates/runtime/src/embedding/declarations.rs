//! TypeScript's declarations for what a host offers, from its Rust types.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::rc::Rc;

use ts_rs::{Config, TS, TypeVisitor};

use super::{Bytes, Handle, HostClass, HostObject, TypedParameters};

/// Writes one declaration. Most hosts never ask for any, so none is written until then.
pub(super) type Declare = Rc<dyn Fn(&mut Types) -> String>;

/// The named types that a module's declarations have used so far.
pub struct Types {
    config: Config,
    seen: Vec<TypeId>,
    /// Their declarations, by name.
    pub(super) declared: BTreeMap<String, String>,
}

impl Types {
    pub(super) fn new() -> Self {
        // An integer is a bigint only past 2^53, which few ever are.
        Self { config: Config::new().with_large_int("number"), seen: Vec::new(), declared: BTreeMap::new() }
    }

    pub(super) fn name<T: TS + 'static + ?Sized>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    /// The same for a function's result, where `()` is `void`.
    pub(super) fn result<T: TS + 'static>(&mut self) -> String {
        if TypeId::of::<T>() == TypeId::of::<()>() { "void".into() } else { self.name::<T>() }
    }
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if self.seen.contains(&TypeId::of::<T>()) {
            return;
        }
        self.seen.push(TypeId::of::<T>());
        // Only a type that has a declaration of its own has a file to put that in.
        if T::output_path().is_some() {
            let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.declared.insert(T::ident(&self.config), text);
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

/// A function's name as a host gives it, which may have its parameters' names after it: `priceOf(item, count)`.
#[derive(Clone)]
pub(super) struct Heading {
    pub name: String,
    parameters: Vec<String>,
}

impl Heading {
    pub fn parse(text: &str) -> Self {
        let (name, rest) = text.split_once('(').unwrap_or((text, ""));
        let names = rest.split([',', ')']).map(str::trim).filter(|name| !name.is_empty());
        Self { name: name.trim().into(), parameters: names.map(Into::into).collect() }
    }

    /// Its name and parameters. Any `Option`s at the end may be left out.
    pub fn write<P: TypedParameters>(&self, types: &mut Types) -> String {
        let all = P::describe(types);
        let required = all.iter().rposition(|(_, is_option)| !is_option).map_or(0, |last| last + 1);
        let write = |(position, (ty, _)): (usize, &(String, bool))| {
            let name = self.parameters.get(position).cloned().unwrap_or_else(|| format!("argument{}", position + 1));
            format!("{name}{}: {ty}", if position < required { "" } else { "?" })
        };
        format!("{}({})", self.name, Vec::from_iter(all.iter().enumerate().map(write)).join(", "))
    }
}

macro_rules! named {
    ($([$($generics:tt)*] $ty:ty => $name:expr;)*) => {$(
        impl<$($generics)*> TS for $ty {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(_: &Config) -> String {
                $name.into()
            }

            fn inline(config: &Config) -> String {
                Self::name(config)
            }
        }
    )*};
}

named! {
    [] Bytes => "Uint8Array";
    [] Handle => "any";
    [T: HostClass] HostObject<T> => T::NAME;
}
