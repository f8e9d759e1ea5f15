//! Runs what the compiler has made of some text. The same text is often asked for again, so the latest answers are kept.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{compiler, modules};
use crate::abi::bytecode::{Declaration, Routine};
use crate::abi::text::{Bundle, Code, Compiled, Constants, Refusal, Request, Source};
use crate::builtins::prelude::*;
use crate::interpreter::{Lifetime, Script, Supplier};
use crate::vm::extension::{Extension, Slot};

/// How many bytes of text the kept answers may stand for. Each counts as having at least [`LEAST_SIZE`].
const MOST_KEPT: usize = 256 << 10;
const LEAST_SIZE: usize = 1 << 10;

#[derive(Default)]
struct Answers {
    /// Those that the program was built with.
    constant: FxHashMap<Code, Result<Rc<Bundle>, Refusal>>,
    /// How many of the context's programs those are from.
    programs: usize,
    recent: FxHashMap<Code, Rc<Bundle>>,
    size: usize,
}

trace_fields!(unsafe Answers);

// SAFETY: no other type has this slot.
unsafe impl Extension for Answers {
    const SLOT: Slot = Slot::Texts;
}

impl Answers {
    fn installed(cx: &mut Context) -> &mut Self {
        if !Self::is_installed(cx) {
            Self::default().install(cx);
        }
        while let Some(program) = cx.code.programs.get(Self::of(cx).programs) {
            let constants: Constants = postcard::from_bytes(program.constant_texts.items()).unwrap_or_default();
            let answers = Self::of_mut(cx);
            answers.constant.extend(constants.into_iter().map(|(code, answer)| (code, answer.map(Rc::new))));
            answers.programs += 1;
        }
        Self::of_mut(cx)
    }

    fn find(&self, code: &Code) -> Option<Result<Rc<Bundle>, Refusal>> {
        self.constant.get(code).cloned().or_else(|| self.recent.get(code).cloned().map(Ok))
    }

    fn keep(&mut self, code: Code, bundle: Rc<Bundle>) {
        let size = code.text.len().max(LEAST_SIZE);
        if self.size + size > MOST_KEPT {
            self.recent.clear();
            self.size = 0;
        }
        self.size += size;
        self.recent.insert(code, bundle);
    }
}

impl Supplier for Rc<Bundle> {
    fn declaration(&self, function: &str) -> Declaration {
        self.functions[function].declaration.clone()
    }

    fn source(&self, function: &str) -> Option<&str> {
        let (text, range) = self.functions[function].source.clone()?;
        self.texts[text].get(range)
    }

    fn routine(&self, function: &str) -> Result<Routine, String> {
        Ok(self.functions[function].routine.clone())
    }

    fn size(&self) -> usize {
        let code = self.functions.values().map(|it| LEAST_SIZE + size_of_val(&it.routine.body.code[..]));
        code.chain(self.texts.iter().map(String::len)).sum()
    }
}

pub(super) fn run(cx: &mut Context, bundle: Rc<Bundle>, lifetime: Lifetime, chain: Value) -> Completion {
    Script::new(cx, Box::new(bundle.clone()), lifetime).call(cx, &bundle.main, Value::UNDEFINED, &[chain])
}

fn refuse(cx: &mut Context, Refusal { is_malformed, message }: Refusal) -> Thrown {
    if is_malformed {
        cx.error(Builtin::SyntaxError, &message)
    } else {
        cx.coded_error(Builtin::Error, "ERR_NOT_SUPPORTED", &message)
    }
}

/// Compiles something, and sets up the built-ins that it needs.
pub(super) fn compile(cx: &mut Context, source: Source) -> Completion<Rc<Bundle>> {
    let present = modules::present(cx, matches!(source, Source::Import(_)))?;
    let answer = compiler::ask(cx, &Request { source, present })?;
    let Compiled { platform, own } = answer.map_err(|refusal| refuse(cx, refusal))?;
    if let Some(platform) = platform {
        run(cx, platform.into(), Lifetime::Context, Value::UNDEFINED)?;
    }
    Ok(own.into())
}

fn bundle_of(cx: &mut Context, code: Code) -> Completion<Rc<Bundle>> {
    if let Some(known) = Answers::installed(cx).find(&code) {
        return known.map_err(|refusal| refuse(cx, refusal));
    }
    let bundle = compile(cx, Source::Code(code.clone()))?;
    Answers::of_mut(cx).keep(code, bundle.clone());
    Ok(bundle)
}

/// Throws if some code is malformed.
pub(super) fn check(cx: &mut Context, code: Code) -> Completion<()> {
    bundle_of(cx, code).map(drop)
}

pub(super) fn run_code(cx: &mut Context, code: Code, chain: Value) -> Completion {
    let bundle = bundle_of(cx, code)?;
    run(cx, bundle, Lifetime::WhileUsed, chain)
}
