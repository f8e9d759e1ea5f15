//! A unit's static data, in the shapes of [`abi::data`](tsir::internal::abi::data).

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;

use indexmap::IndexSet;
use inkwell::module::Linkage;
use inkwell::values::{BasicValue, GlobalValue};
use tsir::internal::abi::bits::{EMPTY, UNDEFINED};
use tsir::internal::abi::data::{PROGRAM_SYMBOL, PropertyCache, Site, WatchedBuiltin, part_symbol};
use tsir::internal::{Attr, Function, Symbol, Text};
use xxhash_rust::xxh3::Xxh3;

use crate::emitter::{Any, Emitter, Pointer};
use crate::plan::Plan;

/// The tables that a unit's code refers to while they are still growing.
pub(crate) struct Data<'a, 'l> {
    emit: &'a Emitter<'l>,
    plan: &'a Plan<'a>,
    strings: RefCell<IndexSet<Text>>,
    builtins: RefCell<IndexSet<(Text, Text)>>,
    caches: RefCell<Vec<Any<'l>>>,
    sites: RefCell<Vec<Any<'l>>>,
    undefined: OnceCell<Pointer<'l>>,
}

impl<'a, 'l> Data<'a, 'l> {
    pub fn new(emit: &'a Emitter<'l>, plan: &'a Plan<'a>) -> Self {
        let (strings, builtins, caches, sites, undefined) = Default::default();
        Self { emit, plan, strings, builtins, caches, sites, undefined }
    }

    /// A global by its name, which need not be defined yet, or in this unit.
    fn named(&self, name: &str) -> GlobalValue<'l> {
        self.emit
            .module
            .get_global(name)
            .unwrap_or_else(|| self.emit.module.add_global(self.emit.word_type(), None, name))
    }

    fn item(&self, table: &str, index: usize, size: usize) -> Pointer<'l> {
        // SAFETY: this only builds a constant, with the one index that any type allows.
        unsafe {
            self.named(table)
                .as_pointer_value()
                .const_gep(self.emit.llvm.i8_type(), &[self.emit.word((index * size) as u64)])
        }
    }

    /// Defines a global, in place of any declaration of it.
    fn define(&self, name: &str, contents: Any<'l>, linkage: Linkage, is_constant: bool) -> Pointer<'l> {
        let global = self.emit.module.add_global(contents.get_type(), None, "");
        global.set_initializer(&contents);
        global.set_linkage(linkage);
        global.set_constant(is_constant);
        global.set_alignment(8);
        if let Some(declared) = self.emit.module.get_global(name).filter(|_| !name.is_empty()) {
            declared.as_pointer_value().replace_all_uses_with(global.as_pointer_value());
            // SAFETY: nothing uses the declaration any more, and no handle to it is kept.
            unsafe { declared.delete() };
        }
        global.set_name(name);
        global.as_pointer_value()
    }

    pub fn record(&self, fields: &[Any<'l>]) -> Any<'l> {
        self.emit.llvm.const_struct(fields, false).into()
    }

    pub fn constant(&self, contents: Any<'l>) -> Pointer<'l> {
        self.define("", contents, Linkage::Private, true)
    }

    /// Where an `undefined` is.
    pub fn undefined(&self) -> Pointer<'l> {
        *self.undefined.get_or_init(|| self.constant(self.word(UNDEFINED)))
    }

    pub fn word(&self, bits: u64) -> Any<'l> {
        self.emit.word(bits).into()
    }

    pub fn u32(&self, number: u32) -> Any<'l> {
        self.emit.llvm.i32_type().const_int(number.into(), false).into()
    }

    /// A `Slice` of constants.
    pub fn slice(&self, items: &[Any<'l>]) -> Any<'l> {
        self.record(&[self.constant(self.record(items)).into(), self.word(items.len() as u64)])
    }

    /// A `Slice` of bytes.
    pub fn bytes(&self, bytes: &[u8]) -> Any<'l> {
        let start = self.constant(self.emit.llvm.const_string(bytes, false).into());
        self.record(&[start.into(), self.word(bytes.len() as u64)])
    }

    /// A `Slice` of a table that the runtime writes to.
    fn table(&self, name: &str, items: &[Any<'l>]) -> Any<'l> {
        self.record(&[
            self.define(name, self.record(items), Linkage::Private, false).into(),
            self.word(items.len() as u64),
        ])
    }

    fn text(&self, text: &Text) -> Any<'l> {
        let (units, is_wide) = (text.units(), text.units().iter().any(|&unit| unit > u8::MAX.into()));
        let bytes: Vec<u8> = if is_wide {
            units.iter().flat_map(|unit| unit.to_ne_bytes()).collect()
        } else {
            units.iter().map(|&unit| unit as u8).collect()
        };
        let start = self.constant(self.emit.llvm.const_string(&bytes, false).into());
        self.record(&[start.into(), self.u32(units.len() as u32), self.u32(is_wide.into())])
    }

    pub fn string_number(&self, text: &Text) -> usize {
        self.strings.borrow_mut().insert_full(text.clone()).0
    }

    /// Where the string's value is.
    pub fn string(&self, text: &Text) -> Pointer<'l> {
        self.item("values", self.string_number(text), 8)
    }

    pub fn global(&self, symbol: &Symbol) -> Pointer<'l> {
        self.named(&link_name(&symbol.derived("global"))).as_pointer_value()
    }

    /// A `WatchedBuiltin`.
    pub fn builtin(&self, holder: &Text, name: &Text) -> Pointer<'l> {
        self.item(
            "builtins",
            self.builtins.borrow_mut().insert_full((holder.clone(), name.clone())).0,
            size_of::<WatchedBuiltin>(),
        )
    }

    /// A new `PropertyCache`.
    pub fn cache(&self, name: &Text) -> Pointer<'l> {
        let mut caches = self.caches.borrow_mut();
        caches.push(self.record(&[self.string_number(name) as u64, 0, 0, 0].map(|word| self.word(word))));
        self.item("caches", caches.len() - 1, size_of::<PropertyCache>())
    }

    /// A new `Site`.
    pub fn site(&self, layout: Option<&[Attr]>, capacity: u32, count: usize, assigned: i64) -> Pointer<'l> {
        self.item("sites", self.site_number(layout, capacity, count, assigned), size_of::<Site>())
    }

    /// Where the unit's strings and its sites start.
    pub fn strings_and_sites(&self) -> [Pointer<'l>; 2] {
        ["values", "sites"].map(|table| self.item(table, 0, 0))
    }

    /// As [`Self::site`], giving its position among the unit's.
    pub fn site_number(&self, layout: Option<&[Attr]>, capacity: u32, count: usize, assigned: i64) -> usize {
        let (mut sites, layout) =
            (self.sites.borrow_mut(), layout.map_or(self.word(0), |layout| self.layout(layout).into()));
        sites.push(self.record(&[
            self.word(0),
            self.word(0),
            layout,
            self.u32(capacity),
            self.u32(count as u32),
            self.word(assigned as u64),
        ]));
        sites.len() - 1
    }

    pub fn layout(&self, layout: &[Attr]) -> Pointer<'l> {
        self.named(&layout_name(layout)).as_pointer_value()
    }

    /// A function's `FunctionInfo`.
    pub fn info(&self, function: &Symbol) -> Pointer<'l> {
        self.named(&link_name(&function.derived("info"))).as_pointer_value()
    }

    /// Defines what all units share, given their names.
    pub fn define_program<'n>(&self, units: impl Iterator<Item = &'n String>) {
        let program = self.plan.program;
        for layout in &self.plan.layouts {
            let [Attr::Integer(claims), Attr::Integer(position), keys @ ..] = &layout[..] else {
                unreachable!("a layout starts with two numbers")
            };
            let keys = keys.iter().filter_map(|key| if let Attr::Text(key) = key { Some(key) } else { None });
            let slots: Vec<_> = keys
                .zip(0..)
                .map(|(key, slot)| self.record(&[self.string(key).into(), self.word(*claims as u64 >> slot & 1)]))
                .collect();
            self.define(
                &layout_name(layout),
                self.record(&[self.slice(&slots), self.word(*position as u64)]),
                Linkage::External,
                true,
            );
        }
        let define_global = |symbol: &Symbol| {
            self.define(&link_name(&symbol.derived("global")), self.word(EMPTY), Linkage::External, false)
        };
        let globals: Vec<_> = program.globals.keys().map(|symbol| define_global(symbol).into()).collect();
        let units: Vec<_> = units.map(|name| self.named(name).as_pointer_value().into()).collect();
        let parts: Vec<_> =
            self.plan.parts.iter().map(|name| self.named(&part_symbol(name)).as_pointer_value().into()).collect();
        let (startup, [sources, excerpts]) = (self.plan.startup, self.sources(&self.plan.sources));
        let contents = self.record(&[
            self.info(&program.main).into(),
            self.slice(&units),
            self.slice(&globals),
            self.word(self.plan.options.never_collect.into()),
            self.word(self.plan.options.heap_limit.unwrap_or(usize::MAX) as u64),
            self.slice(&parts),
            self.text(&startup.entry.as_str().into()),
            self.word(startup.has_loader.into()),
            sources,
            excerpts,
            self.files(&startup.files),
        ]);
        self.define(PROGRAM_SYMBOL, contents, Linkage::External, true);
    }

    pub fn define_info(&self, function: &Function) {
        let (signature, byte) =
            (&function.signature, |byte: u8| self.emit.llvm.i8_type().const_int(byte.into(), false).into());
        let model =
            self.plan.program.functions.get(&function.symbol.derived(tsir::internal::GENERIC)).unwrap_or(function);
        let entry = self
            .emit
            .function(&link_name(&function.symbol), self.emit.entry_type())
            .as_global_value()
            .as_basic_value_enum();
        let [length, captures, slots] =
            [signature.length, signature.captures, model.instance_slots()].map(|number| self.u32(number));
        let contents = self.record(&[
            entry,
            self.text(&signature.name),
            length,
            captures,
            slots,
            byte(signature.kind as u8),
            byte(signature.sloppy.into()),
            self.word(crate::places::identity(function)),
        ]);
        self.define(&link_name(&function.symbol.derived("info")), contents, Linkage::External, true);
    }

    /// Defines the unit's `Unit`, given its `CallTable`. After this no table may grow.
    pub fn define_unit(&self, name: &str, calls: Any<'l>) {
        let strings: Vec<_> = self.strings.borrow().iter().map(|text| self.text(text)).collect();
        let builtins: Vec<_> = self
            .builtins
            .borrow()
            .iter()
            .map(|(holder, name)| self.record(&[self.text(holder), self.text(name), self.word(EMPTY)]))
            .collect();
        let tables = [
            self.table("values", &vec![self.word(0); strings.len()]),
            self.slice(&strings),
            self.table("builtins", &builtins),
            self.table("caches", &self.caches.borrow()),
            self.table("sites", &self.sites.borrow()),
            calls,
        ];
        self.define(name, self.record(&tables), Linkage::External, true);
    }
}

fn layout_name(layout: &[Attr]) -> String {
    let mut hasher = Xxh3::new();
    layout.hash(&mut hasher);
    format!("tsir.layout.{:x}", hasher.digest128())
}

/// What the linker calls a function, which is never the name of one in C.
pub(crate) fn link_name(symbol: &Symbol) -> String {
    format!("ts:{}", symbol.as_str().escape_default()).replace('@', "\\x40")
}
