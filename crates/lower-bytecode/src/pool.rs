//! Collects a function's constants, sites and links.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use tsir::internal::abi::bytecode::{Constant, LayoutDescription, Link, Literal, Operand, SiteDescription};
use tsir::internal::{Layout, ObjectSite, TableNumbers, Text};

#[derive(Default)]
pub(crate) struct Pool {
    pub constants: Vec<Constant>,
    pub sites: Vec<SiteDescription>,
    pub links: IndexSet<Link, FxBuildHasher>,
    /// The positions of the constants that may be shared, but for the strings.
    shared: FxHashMap<Constant, u32>,
    strings: FxHashMap<Text, u32>,
}

/// A layout, as a link names it.
pub fn describe_layout(layout: &Layout) -> LayoutDescription {
    let slots =
        layout.keys.iter().enumerate().map(|(slot, key)| (Literal::new(key.units()), layout.holds_number(slot)));
    LayoutDescription { slots: slots.collect(), position: layout.position as u64 }
}

impl Pool {
    /// A word that no other instruction has.
    pub fn add(&mut self, constant: Constant) -> Operand {
        self.constants.push(constant);
        Operand::constant(self.constants.len() as u32 - 1)
    }

    pub fn share(&mut self, constant: Constant) -> Operand {
        Operand::constant(*self.shared.entry(constant).or_insert_with_key(|constant| {
            self.constants.push(constant.clone());
            self.constants.len() as u32 - 1
        }))
    }

    pub fn bits(&mut self, bits: u64) -> Operand {
        self.share(Constant::Bits(bits))
    }

    pub fn string(&mut self, text: &Text) -> Operand {
        Operand::constant(self.of_string(text) as u32)
    }

    pub fn new_cache(&mut self, name: &Text) -> Operand {
        let name = self.of_string(name) as u32;
        self.add(Constant::Cache(name))
    }

    pub fn link(&mut self, link: Link) -> Operand {
        let position = self.links.insert_full(link).0 as u32;
        self.share(Constant::Link(position))
    }

    pub fn new_closure_site(&mut self) -> Operand {
        self.sites.push(SiteDescription::default());
        self.add(Constant::Site(self.sites.len() as u32 - 1))
    }

    pub fn new_object_site(&mut self, site: &ObjectSite) -> Operand {
        let position = self.of_new_site(site) as u32;
        self.add(Constant::Site(position))
    }
}

impl TableNumbers for Pool {
    fn of_string(&mut self, text: &Text) -> usize {
        *self.strings.entry(text.clone()).or_insert_with(|| {
            self.constants.push(Constant::String(Literal::new(text.units())));
            self.constants.len() as u32 - 1
        }) as usize
    }

    fn of_new_site(&mut self, &ObjectSite { ref layout, capacity, count, assigned }: &ObjectSite) -> usize {
        let layout = Some(self.links.insert_full(Link::Layout(describe_layout(layout))).0 as u32);
        self.sites.push(SiteDescription { layout, capacity, count, assigned: assigned as u64 });
        self.sites.len() - 1
    }
}
