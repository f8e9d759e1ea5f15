//! A body that is ready to run in one context. A function is prepared when it is first called.

use std::cell::Cell;
use std::rc::Rc;

use super::frame::Pc;
use super::script::Script;
use super::tiering::{Budget, Progress};
use crate::abi::bytecode::{Body, Constant, Handler, Resumption, Routine, SiteDescription};
use crate::abi::data::{Form, FunctionInfo, Interpreted, LinkedBytecode, PropertyCache, Site};
use crate::abi::feedback::Role;
use crate::abi::functions::RuntimeFn;
use crate::vm::context::Context;
use crate::vm::ending::stoppable;
use crate::vm::interpreted::SourceMap;
use crate::vm::object::Object;
use crate::vm::value::{Completion, Thrown, Value};

#[repr(C)]
pub(super) struct Prepared {
    /// It comes first, where stack traces look for it.
    pub map: SourceMap,
    pub registers: u32,
    pub parameters: u32,
    pub is_variadic: bool,
    pub budget: Budget,
    pub pool: Box<[u64]>,
    /// The script that owns this.
    pub script: Object,
    pub info: *const FunctionInfo,
    pub resumption: Option<Resumption>,
    pub progress: Rc<Progress>,
    /// As in [`Body::observed`].
    pub observed: Option<String>,
    loops: Vec<(u32, u32)>,
    code: Vec<u32>,
    handlers: Vec<Handler>,
    caches: Box<[PropertyCache]>,
    sites: Box<[Site]>,
    tables: Vec<Vec<u64>>,
}

impl Prepared {
    #[inline(always)]
    pub fn if_made(function: &Interpreted) -> Option<&Self> {
        // SAFETY: it is null, or code that the function's script holds.
        unsafe { function.prepared.get().cast::<Self>().as_ref() }
    }

    #[inline]
    pub fn of<'a>(cx: &mut Context, function: &'a Interpreted) -> Completion<&'a Self> {
        Self::if_made(function).map_or_else(|| stoppable(Err(Thrown), || Self::make(cx, function)), Ok)
    }

    #[inline(never)]
    fn make<'a>(cx: &mut Context, function: &'a Interpreted) -> Completion<&'a Self> {
        let info = &function.info;
        let (script, body, links) = match info.of_script() {
            Some(own) => {
                let script = Script::of(own.script);
                let (body, links) = script.link(cx, script.routine(&own.symbol))?;
                (script, body, links)
            }
            None => {
                assert!(info.form == Form::LinkedBytecode);
                // SAFETY: an info of that form is the start of such a record.
                let linked = unsafe { &*std::ptr::from_ref(function).cast::<LinkedBytecode>() };
                let body = postcard::from_bytes(linked.body.items()).expect("the compiler has written it");
                (Script::of_linked_code(cx), body, linked.links.items().to_vec())
            }
        };
        let prepared = Self::new(cx, script, info, body, &links);
        function.prepared.set(prepared.kept(cx).cast());
        Ok(Self::if_made(function).expect("it has just been made"))
    }

    /// Prepares another routine of the same function.
    pub fn twin(&self, cx: &mut Context, routine: Result<Routine, String>) -> Completion<*const Self> {
        let script = Script::of(self.script);
        let (body, links) = script.link(cx, routine)?;
        // SAFETY: the script holds the info for as long as the code.
        let twin = Self::new(cx, script, unsafe { &*self.info }, body, &links);
        Ok(Self { progress: self.progress.clone(), ..twin }.kept(cx))
    }

    fn kept(self, cx: &mut Context) -> *const Self {
        cx.heap.count_outside(self.size());
        Script::of(self.script).keep(self)
    }

    fn new(cx: &mut Context, script: &Script, info: &FunctionInfo, body: Body, links: &[usize]) -> Self {
        let site = |&SiteDescription { layout, capacity, count, assigned }| {
            let layout = layout.map_or(0, |link| links[link as usize]) as *const _;
            Site { input: Cell::new(0), header: Cell::new(0), layout, capacity, count, assigned }
        };
        let sites = Box::<[_]>::from_iter(body.sites.iter().map(site));
        let new_cache = |constant: &Constant| matches!(constant, Constant::Cache(_)).then(PropertyCache::default);
        let caches = Box::<[_]>::from_iter(body.constants.iter().filter_map(new_cache));
        let mut unused_caches = caches.iter();
        let mut tables = Vec::new();
        let mut pool = vec![0; body.constants.len()].into_boxed_slice();
        for (position, constant) in body.constants.into_iter().enumerate() {
            pool[position] = match constant {
                Constant::Bits(bits) => bits,
                Constant::String(literal) => script.intern(cx, &literal).bits(),
                Constant::Cache(name) => {
                    let cache = unused_caches.next().expect("they have been counted");
                    cache.key.set(pool[name as usize]);
                    std::ptr::from_ref(cache) as u64
                }
                Constant::Site(site) => sites.as_ptr().wrapping_add(site as usize) as u64,
                Constant::Link(link) => links[link as usize] as u64,
                Constant::Runtime(function) => RuntimeFn::ALL[usize::from(function)].address() as u64,
                Constant::Table(words) => tables.push_mut(words).as_ptr() as u64,
                Constant::Pool => pool.as_ptr() as u64,
                Constant::Probe { site, role, name } => {
                    let subject = match name {
                        // SAFETY: the pool has a string there.
                        Some(name) => unsafe { Value::from_bits(pool[name as usize]) },
                        None if role == Role::Allocation && script.recorder().is_thorough => script.new_holder(cx),
                        None => Value::UNDEFINED,
                    };
                    script.recorder().probe(body.observed.as_deref().unwrap_or_default(), site, role, subject) as u64
                }
            };
        }
        let [name, file] = [&body.name, &body.file].map(|literal| script.intern(cx, literal));
        Self {
            map: SourceMap { identity: info.identity, name, file, code: body.code.as_ptr(), places: body.places },
            registers: body.registers,
            parameters: body.parameters,
            is_variadic: body.is_variadic,
            budget: Budget::new(script.tiering(), body.code.len()),
            pool,
            script: script.object(),
            info,
            resumption: body.resumption,
            progress: Rc::default(),
            observed: body.observed,
            loops: body.loops,
            code: body.code,
            handlers: body.handlers,
            caches,
            sites,
            tables,
        }
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        let tables: usize = self.tables.iter().map(|words| size_of_val(&words[..])).sum();
        let lists = size_of_val(&self.code[..]) + size_of_val(&*self.pool) + size_of_val(&self.map.places[..]);
        size_of::<Self>() + lists + size_of_val(&*self.caches) + size_of_val(&*self.sites) + tables
    }

    #[inline(always)]
    pub fn at(&self, word: u32) -> Pc {
        Pc(self.map.code.wrapping_add(word as usize))
    }

    /// Where a round starts, of the loop whose header starts with the op of this number.
    pub fn after_start_of_loop(&self, header: u32) -> Pc {
        self.at(self.loops.iter().find(|it| it.0 == header).expect("twins have the same loops").1)
    }

    /// Where to go on if an instruction throws, unless that is in the caller.
    #[inline(never)]
    pub fn handler_at(&self, instruction: Pc) -> Option<Pc> {
        let word = ((instruction.0.addr() - self.map.code.addr()) / size_of::<u32>()) as u32;
        let next = self.handlers.get(self.handlers.partition_point(|handler| handler.end <= word))?;
        (next.start <= word).then(|| self.at(next.target))
    }

    /// Empties its caches and sites. The context then ceases to list them, at the end of the collection that is running.
    pub fn forget_objects(&self) {
        for cache in &self.caches {
            cache.input.set(0);
            cache.result.set(0);
        }
        for site in &self.sites {
            site.input.set(0);
            site.header.set(0);
        }
    }
}
