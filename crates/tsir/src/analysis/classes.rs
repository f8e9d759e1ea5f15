//! The program's classes, as they are defined. A program can change them later, so all of this is a prediction.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use tsir_runtime::internal::abi::layout::shape::METHOD_SLOTS;

use super::Globals;
use crate::code::{Attr, Function, Program, Symbol, Text};
use crate::dialect::Opcode;

/// What a class's prototype has under a name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Member {
    Method(Symbol),
    Getter(Symbol),
    /// A setter with no getter.
    Setter,
}

#[derive(Default)]
pub(crate) struct Class {
    pub parent: Option<Symbol>,
    /// Whether it extends anything, known or not.
    pub is_derived: bool,
    pub children: Vec<Symbol>,
    members: IndexMap<Text, Member>,
    /// The attributes of `low.check_layout` for its instances.
    pub layout: Option<Vec<Attr>>,
}

/// Each class is known by its constructor.
#[derive(Default)]
pub(crate) struct Classes {
    pub all: IndexMap<Symbol, Class>,
    /// The classes that have a member of each name.
    owners: FxHashMap<Text, Vec<Symbol>>,
    /// The names that anything defines an accessor under.
    accessors: FxHashSet<Text>,
    method_slots: FxHashMap<Text, Option<u32>>,
}

impl Classes {
    pub fn new(program: &Program, globals: &Globals) -> Self {
        let mut classes = Self::default();
        program.functions.values().for_each(|function| classes.read_definitions(function, globals));
        for index in 0..classes.all.len() {
            let (symbol, class) = classes
                .all
                .get_index(index)
                .map(|(symbol, class)| (symbol.clone(), class.parent.clone()))
                .expect("it is in range");
            // Classes that extend each other fail when they are defined, but must not make a walk here endless.
            let is_cycle = |parent: &Symbol| {
                classes.ancestry(parent).take(classes.all.len()).any(|(ancestor, _)| *ancestor == symbol)
            };
            let parent = class.filter(|parent| classes.all.contains_key(parent) && !is_cycle(parent));
            parent.iter().for_each(|parent| classes.all[parent].children.push(symbol.clone()));
            classes.all[index].parent = parent;
        }
        for (symbol, class) in &mut classes.all {
            let birth = program.functions[symbol]
                .insts()
                .filter(|inst| matches!(inst.opcode, Opcode::NewObject | Opcode::ExtendObject))
                .last();
            class.layout = birth.filter(|birth| birth.attrs.len() > 4).map(|birth| birth.attrs[2..].to_vec());
        }
        classes.assign_method_slots();
        classes
    }

    fn read_definitions(&mut self, function: &Function, globals: &Globals) {
        let (definitions, mut prototypes) = (function.definitions(), FxHashMap::default());
        for inst in function.insts() {
            let function_at = |position: usize| globals.function_of(&definitions, inst.operands[position]);
            let is =
                |position: usize, opcode| definitions[inst.operands[position].index()].filter(|it| it.opcode == opcode);
            match inst.opcode {
                Opcode::DefineClass if let Some(class) = function_at(0) => {
                    let is_derived = is(1, Opcode::Empty).is_none();
                    self.all.insert(class.clone(), Class { parent: function_at(1), is_derived, ..Class::default() });
                    prototypes.insert(inst.value(), class);
                }
                Opcode::DefineMethod | Opcode::DefineGetter | Opcode::DefineSetter
                    if let Some(key) = is(1, Opcode::String) =>
                {
                    let name = key.text(0);
                    self.accessors.extend((inst.opcode != Opcode::DefineMethod).then(|| name.clone()));
                    let Some((class, function)) = prototypes.get(&inst.operands[0]).zip(function_at(2)) else {
                        continue;
                    };
                    let member = self.all[class].members.entry(name.clone()).or_insert(Member::Setter);
                    match inst.opcode {
                        Opcode::DefineMethod => *member = Member::Method(function),
                        Opcode::DefineGetter => *member = Member::Getter(function),
                        _ => {}
                    }
                    self.owners.entry(name.clone()).or_default().push(class.clone());
                }
                Opcode::Call if inst.operands.len() == 5 && inst.text(0).is("Object.defineProperty") => {
                    let has_getter = is(4, Opcode::Object).is_none_or(|it| it.attrs.contains(&"get".into()));
                    self.accessors.extend(is(3, Opcode::String).filter(|_| has_getter).map(|key| key.text(0).clone()));
                }
                _ => {}
            }
        }
    }

    /// Gives each name an entry of the method table that no other name of the same hierarchies has, if one is left.
    fn assign_method_slots(&mut self) {
        let (mut used, mut slots) =
            (FxHashMap::<&Symbol, [bool; METHOD_SLOTS as usize]>::default(), FxHashMap::default());
        for name in self.all.values().flat_map(|class| class.members.keys()) {
            slots.entry(name.clone()).or_insert_with(|| {
                let roots: Vec<_> =
                    self.owners[name].iter().filter_map(|owner| Some(self.ancestry(owner).last()?.0)).collect();
                let is_free =
                    |slot: &u32| roots.iter().filter_map(|root| used.get(root)).all(|taken| !taken[*slot as usize]);
                let slot = (0..METHOD_SLOTS).find(is_free)?;
                roots.into_iter().for_each(|root| used.entry(root).or_default()[slot as usize] = true);
                Some(slot)
            });
        }
        self.method_slots = slots;
    }

    /// The class, then each that it extends.
    pub fn ancestry<'a>(&'a self, class: &Symbol) -> impl Iterator<Item = (&'a Symbol, &'a Class)> + use<'a> {
        std::iter::successors(self.all.get_key_value(class), |(_, class)| {
            self.all.get_key_value(class.parent.as_ref()?)
        })
    }

    /// The class, and all that extend it.
    pub fn family<'a>(&'a self, class: &'a Symbol) -> Vec<&'a Symbol> {
        let children = self.all.get(class).into_iter().flat_map(|class| &class.children);
        std::iter::once(class).chain(children.flat_map(|child| self.family(child))).collect()
    }

    pub fn inherited(&self, class: &Symbol, name: &Text) -> Option<&Member> {
        self.ancestry(class).find_map(|(_, class)| class.members.get(name))
    }

    /// What instances of a class or its subclasses, or with none of any class, may have under a name.
    pub fn candidates(&self, class: Option<&Symbol>, name: &Text) -> Vec<&Member> {
        /// Past this many, knowing the rest is of no use, and would make the analyses quadratic.
        const MOST_OWNERS: usize = 64;
        let owners = || self.owners.get(name).into_iter().flatten().take(MOST_OWNERS).collect();
        let classes = class.map_or_else(owners, |class| self.family(class));
        let found: IndexSet<_> = classes.into_iter().filter_map(|class| self.inherited(class, name)).collect();
        found.into_iter().collect()
    }

    pub fn layout(&self, class: &Symbol) -> Option<&[Attr]> {
        self.ancestry(class).find_map(|(_, class)| class.layout.as_deref())
    }

    pub fn method_slot(&self, name: &Text) -> Option<i64> {
        self.method_slots.get(name).copied()?.map(i64::from)
    }

    pub fn may_be_accessor(&self, name: &Text) -> bool {
        self.accessors.contains(name)
    }
}
