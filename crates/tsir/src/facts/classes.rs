//! The program's classes, as they are defined. A program can change them later, so all of this is a prediction.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::abi::layout::shape::METHOD_SLOTS;

use super::Summaries;
use super::globals::Globals;
use crate::data::{Layout, Symbol, Text};
use crate::summary::MemberKind;

/// What a class's prototype has under a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Member {
    Method(Symbol),
    Getter(Symbol),
    /// A setter with no getter.
    Setter,
}

#[derive(Default)]
struct Class {
    parent: Option<Symbol>,
    /// Whether it extends anything, known or not.
    is_derived: bool,
    children: Vec<Symbol>,
    members: IndexMap<Text, Member>,
}

/// Each class is known by its constructor.
#[derive(Default)]
pub(super) struct Classes {
    all: IndexMap<Symbol, Class>,
    /// The classes that have a member of each name.
    owners: FxHashMap<Text, Vec<Symbol>>,
    /// The names that anything defines an accessor under.
    accessors: FxHashSet<Text>,
    /// The names that any layout claims a number for.
    claimed: FxHashSet<Text>,
    method_entries: FxHashMap<Text, Option<u32>>,
}

impl Classes {
    pub fn new(summaries: &Summaries, globals: &Globals) -> Self {
        let mut classes = Self::default();
        let mut parents = Vec::new();
        for summary in summaries.values().map(|summary| &summary.classes) {
            classes.accessors.extend(summary.accessors.iter().cloned());
            if let Some(layout) = &summary.layout {
                let claimed = layout.keys.iter().enumerate().filter(|&(slot, _)| layout.holds_number(slot));
                classes.claimed.extend(claimed.map(|(_, key)| key.clone()));
            }
            for definition in &summary.definitions {
                let Some(constructor) = globals.resolve(&definition.constructor) else { continue };
                let mut class = Class { is_derived: definition.is_derived, ..Class::default() };
                for (name, kind, function) in &definition.members {
                    let Some(function) = globals.resolve(function) else { continue };
                    let member = class.members.entry(name.clone()).or_insert(Member::Setter);
                    match kind {
                        MemberKind::Method => *member = Member::Method(function.clone()),
                        MemberKind::Getter => *member = Member::Getter(function.clone()),
                        MemberKind::Setter => {}
                    }
                    classes.owners.entry(name.clone()).or_default().push(constructor.clone());
                }
                parents
                    .extend(definition.parent.as_ref().and_then(|it| globals.resolve(it)).map(|it| (constructor, it)));
                classes.all.insert(constructor.clone(), class);
            }
        }
        parents.into_iter().for_each(|(class, parent)| classes.extend(class, parent));
        classes.assign_method_entries();
        classes
    }

    fn extend(&mut self, class: &Symbol, parent: &Symbol) {
        // Classes that extend each other fail when they are defined, but must not make a walk here endless.
        let is_cycle = self.ancestry(parent).any(|(ancestor, _)| ancestor == class);
        if self.has(parent) && self.parent(class).is_none() && !is_cycle {
            self.all[parent].children.push(class.clone());
            self.all[class].parent = Some(parent.clone());
        }
    }

    /// Gives each name an entry of the method table that no other name of the same hierarchies has, if one is left.
    fn assign_method_entries(&mut self) {
        let mut used = FxHashMap::<&Symbol, [bool; METHOD_SLOTS as usize]>::default();
        let mut entries = FxHashMap::default();
        for name in self.all.values().flat_map(|class| class.members.keys()) {
            entries.entry(name.clone()).or_insert_with(|| {
                let roots: Vec<_> =
                    self.owners[name].iter().filter_map(|owner| Some(self.ancestry(owner).last()?.0)).collect();
                let is_free =
                    |entry: &u32| roots.iter().filter_map(|root| used.get(root)).all(|taken| !taken[*entry as usize]);
                let entry = (0..METHOD_SLOTS).find(is_free)?;
                roots.into_iter().for_each(|root| used.entry(root).or_default()[entry as usize] = true);
                Some(entry)
            });
        }
        self.method_entries = entries;
    }

    /// The class, then each that it extends.
    fn ancestry<'a>(&'a self, class: &Symbol) -> impl Iterator<Item = (&'a Symbol, &'a Class)> + use<'a> {
        std::iter::successors(self.all.get_key_value(class), |(_, class)| {
            self.all.get_key_value(class.parent.as_ref()?)
        })
    }

    /// The class, and all that extend it, each after its parent.
    fn family<'a>(&'a self, class: &'a Symbol) -> Vec<&'a Symbol> {
        let mut family = Vec::new();
        let mut pending = vec![class];
        while let Some(class) = pending.pop() {
            family.push(class);
            pending.extend(self.all.get(class).into_iter().flat_map(|class| class.children.iter().rev()));
        }
        family
    }

    /// The classes whose ancestors are all known, each after its parent.
    pub fn rooted(&self) -> impl Iterator<Item = &Symbol> {
        self.all.iter().filter(|(_, class)| !class.is_derived).flat_map(|(root, _)| self.family(root))
    }

    pub fn has(&self, class: &Symbol) -> bool {
        self.all.contains_key(class)
    }

    pub fn parent(&self, class: &Symbol) -> Option<&Symbol> {
        self.all.get(class)?.parent.as_ref()
    }

    pub fn is_extended(&self, class: &Symbol) -> bool {
        self.all.get(class).is_some_and(|class| !class.children.is_empty())
    }

    pub fn inherited(&self, class: &Symbol, name: &Text) -> Option<&Member> {
        self.ancestry(class).find_map(|(_, class)| class.members.get(name))
    }

    /// What instances of a class or its subclasses, or with none of any class, may have under a name.
    pub fn candidates(&self, class: Option<&Symbol>, name: &Text) -> Vec<&Member> {
        /// Past this many, knowing the rest is of no use, and would make the analyses quadratic.
        const MOST_OWNERS: usize = 64;
        let Some(owners) = self.owners.get(name) else { return Vec::new() };
        let classes = class.map_or_else(|| owners.iter().take(MOST_OWNERS).collect(), |class| self.family(class));
        let found: IndexSet<_> = classes.into_iter().filter_map(|class| self.inherited(class, name)).collect();
        found.into_iter().collect()
    }

    pub fn layout<'s>(&self, summaries: &'s Summaries, class: &Symbol) -> Option<&'s Layout> {
        self.ancestry(class).find_map(|(class, _)| summaries.get(class)?.classes.layout.as_ref())
    }

    pub fn instance_slots(&self, summaries: &Summaries, class: &Symbol) -> u32 {
        self.ancestry(class).filter_map(|(class, _)| summaries.get(class)).map(|it| it.codegen.instance_slots).sum()
    }

    pub fn method_entry(&self, name: &Text) -> Option<i64> {
        self.method_entries.get(name).copied()?.map(i64::from)
    }

    pub fn may_be_claimed(&self, name: &Text) -> bool {
        self.claimed.contains(name)
    }

    pub fn may_be_accessor(&self, name: &Text) -> bool {
        self.accessors.contains(name)
    }
}
