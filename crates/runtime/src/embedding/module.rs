//! A module that a host offers, whose declarations come from its Rust types.

use std::error::Error;
use std::rc::Rc;

use serde::Serialize;
use ts_rs::TS;

use super::declarations::{Declare, Heading, Types};
use super::offer::{Offer, converting, converting_later, value_of};
use super::{Class, HostClass, Scope, TypedParameters};

/// Functions, classes and constants, for programs to import from one specifier.
///
/// Give it to the compiler, which checks programs against its Rust types, and to each [`Host`](super::Host). Those types
/// implement [`TS`], which can be derived and follows serde's attributes. A function's name may have its parameters' names
/// after it, as in `"priceOf(item, count)"`, for the declarations to show.
#[derive(Clone)]
pub struct HostModule {
    specifier: String,
    members: Vec<(Offer, Declare)>,
}

impl HostModule {
    /// A module that has nothing in it yet.
    pub fn new(specifier: &str) -> Self {
        Self { specifier: specifier.into(), members: Vec::new() }
    }

    /// What programs import it from.
    pub fn specifier(&self) -> &str {
        &self.specifier
    }

    fn with(mut self, offer: Offer, declare: impl Fn(&mut Types) -> String + 'static) -> Self {
        self.members.retain(|(other, _)| other.name != offer.name);
        self.members.push((offer, Rc::new(declare)));
        self
    }

    /// Adds a function, which is called as one of [`Host::function`](super::Host::function) is.
    #[must_use]
    pub fn function<P: TypedParameters, R: Serialize + TS + 'static>(
        self,
        name: &str,
        function: impl Fn(&mut Scope, P) -> Result<R, Box<dyn Error>> + 'static,
    ) -> Self {
        let heading = Heading::parse(name);
        let offer = Offer::function(&heading.name, converting(move |scope, _, given| function(scope, given)));
        self.with(offer, move |types| format!("function {}: {};", heading.write::<P>(types), types.result::<R>()))
    }

    /// Adds a function that gives a future, which the program sees as a promise. An `Err` rejects that.
    ///
    /// The future is polled on the instance's thread, while a call waits. It cannot borrow the scope, so take what it needs
    /// from there first. It is dropped unfinished with its instance, or if the call that it comes from is stopped.
    #[must_use]
    pub fn async_function<P, R, F>(self, name: &str, function: impl Fn(&mut Scope, P) -> F + 'static) -> Self
    where
        P: TypedParameters,
        R: Serialize + TS + 'static,
        F: Future<Output = Result<R, Box<dyn Error>>> + 'static,
    {
        let heading = Heading::parse(name);
        let offer = Offer::function(&heading.name, converting_later(move |scope, _, given| Ok(function(scope, given))));
        self.with(offer, move |types| {
            format!("function {}: Promise<{}>;", heading.write::<P>(types), types.result::<R>())
        })
    }

    /// Adds a class. Any member whose type has a [`HostObject`](super::HostObject) of it must be in this module too.
    #[must_use]
    pub fn class<T: HostClass>(self) -> Self {
        let class = Rc::new(T::define(Class::new()));
        let declared = class.clone();
        let offer = Offer { name: T::NAME.into(), make: Rc::new(move |cx| class.make(cx)) };
        self.with(offer, move |types| declared.declare(types))
    }

    /// Adds a constant, of which each instance gets its own copy.
    #[must_use]
    pub fn constant<T: Serialize + TS + 'static>(self, name: &str, value: T) -> Self {
        let offer = Offer { name: name.into(), make: Rc::new(move |cx| value_of(cx, Ok(&value))) };
        let name = name.to_owned();
        self.with(offer, move |types| format!("const {name}: {};", types.name::<T>()))
    }

    /// The text of a `.d.ts` file that declares it, for the editors of those who write programs.
    pub fn declarations(&self) -> String {
        let lines: String = module_body(self).lines().map(|line| format!("  {line}\n")).collect();
        format!("declare module {:?} {{\n{lines}}}\n", self.specifier)
    }

    pub(super) fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.members.iter().map(|(offer, _)| offer)
    }
}

/// A module's declarations, as its own `.d.ts` file would have them.
pub fn module_body(module: &HostModule) -> String {
    let mut types = Types::new();
    let members = Vec::from_iter(module.members.iter().map(|(_, declare)| format!("export {}", declare(&mut types))));
    types.declared.into_values().chain(members).map(|text| text + "\n").collect()
}
