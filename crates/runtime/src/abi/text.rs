//! What the runtime and the compiler say to each other about text that is compiled while a program runs.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::bytecode::{Declaration, Routine};
use super::data::FunctionKind;

/// The part of the runtime that runs such text. `ts.intrinsic` knows its functions by this name too.
pub const PART: &str = "TextCompiler";
/// The symbol of the compiler's shared library in an executable that carries it: a `Slice` of one LZ4 frame.
pub const LIBRARY_SYMBOL: &str = "tsir_text_library";
/// What the label of a file starts with if the rest is a name for stack traces, and no path.
pub const NO_PATH: char = '|';
/// That name for the text of `eval` and `Function`.
pub const ANONYMOUS: &str = "<anonymous>";

/// The compiler. It takes the bytes of a [`Request`], and hands those of its [`Answer`] to `reply`, along with `state`.
pub type Compile = unsafe extern "C" fn(request: *const u8, length: usize, reply: Reply, state: *mut c_void);
/// See [`Compile`].
pub type Reply = unsafe extern "C" fn(state: *mut c_void, answer: *const u8, length: usize);

/// Some JavaScript that is no module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Code {
    /// The text.
    pub text: String,
    /// How to read it.
    pub goal: Goal,
    /// What stack traces call its file.
    pub file: String,
}

/// What some [`Code`] is meant as.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Goal {
    /// One function in parentheses, whose body must start at this byte. So its parameters cannot reach into that.
    Function(u32),
    /// The argument of an `eval` that sees only the globals.
    IndirectEval,
    /// The argument of one that sees the scopes around its call.
    DirectEval(Caller),
    /// A script, whose declarations are all global.
    Script,
}

impl Code {
    /// The argument of an `eval`.
    pub fn eval(text: &[u16], caller: Option<Caller>) -> Self {
        let goal = caller.map_or(Goal::IndirectEval, Goal::DirectEval);
        Self { text: escaping_surrogates(text), goal, file: ANONYMOUS.into() }
    }

    /// What [CreateDynamicFunction](https://tc39.es/ecma262/#sec-createdynamicfunction) makes of its arguments.
    pub fn function(kind: FunctionKind, arguments: &[impl AsRef<[u16]>]) -> Self {
        let keywords = match kind {
            FunctionKind::Async => "async function",
            FunctionKind::Generator => "function*",
            FunctionKind::AsyncGenerator => "async function*",
            _ => "function",
        };
        let mut parts = Vec::from_iter(arguments.iter().map(|it| escaping_surrogates(it.as_ref())));
        let body = parts.pop().unwrap_or_default();
        let head = format!("({keywords} anonymous({}\n) ", parts.join(","));
        Self { goal: Goal::Function(head.len() as u32), text: format!("{head}{{\n{body}\n}})"), file: ANONYMOUS.into() }
    }
}

/// The parser reads UTF-8, which has no lone surrogates. Wherever the language allows one, it also allows its escape.
pub fn escaping_surrogates(units: &[u16]) -> String {
    char::decode_utf16(units.iter().copied()).fold(String::with_capacity(units.len()), |mut text, decoded| {
        match decoded {
            Ok(character) => text.push(character),
            Err(lone) => {
                let is_escaped = text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
                text += &format!("{}u{:04x}", if is_escaped { "" } else { "\\" }, lone.unpaired_surrogate());
            }
        }
        text
    })
}

/// What the code around a direct `eval` allows there: some of the words below, and its private names, between spaces.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Caller(pub String);

impl Caller {
    /// It is strict code.
    pub const STRICT: &str = "strict";
    /// It initialises a field, so it has no `arguments`.
    pub const FIELD: &str = "field";
    /// It is in a function. This and the next two are also the [keys](Layer::Declared) of what they allow.
    pub const NEW_TARGET: &str = "new.target";
    /// It is in a method.
    pub const HOME: &str = "super.";
    /// It is in the constructor of a derived class.
    pub const SUPER_CALL: &str = "super()";

    /// Whether it has a word.
    pub fn has(&self, word: &str) -> bool {
        self.0.split(' ').any(|it| it == word)
    }
}

/// A link of the *chain* that a direct `eval` is given: the scopes around its call, from the innermost on. Each has a
/// *target*, and a list of *keys* between spaces.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// The target is a function. It takes the position of a key and up to two values, and does what that key stands for.
    /// A name reads its variable, and [`WRITE`] before one assigns to that.
    Declared,
    /// The target is the object of a `with` statement.
    With,
    /// The target is the object that has the variables which `eval` adds to a function. The keys are that function's own.
    Variables,
    /// The keys are names that a `var` cannot be hoisted past.
    Lexical,
}

impl Layer {
    /// Each one, at its number.
    pub const ALL: [Self; 4] = [Self::Declared, Self::With, Self::Variables, Self::Lexical];
}

/// What the key that assigns to a name starts with.
pub const WRITE: char = '=';

/// A module that a program asks for and does not have.
#[derive(Serialize, Deserialize)]
pub struct Import {
    /// What it is asked for as.
    pub specifier: String,
    /// The folder of the module that asks.
    pub folder: String,
    /// Whether it is `require` that asks, and not `import()`.
    pub is_required: bool,
    /// Whether only its path is wanted.
    pub only_resolves: bool,
}

/// What is to be compiled.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Source {
    Code(Code),
    Import(Import),
}

/// A question for the compiler.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// What to compile.
    pub source: Source,
    /// What the program has already, and must not get a second of: its modules by their paths, and the platform's pieces.
    pub present: BTreeSet<String>,
}

/// What the compiler says.
pub type Answer = Result<Compiled, Refusal>;

/// Some text as bytecode.
#[derive(Clone, Serialize, Deserialize)]
pub struct Compiled {
    /// What sets up the built-ins that it needs and the program lacks.
    pub platform: Option<Bundle>,
    /// For code, this takes the chain and gives the result. For an import, it gives a module that has asked for that.
    pub own: Bundle,
}

/// Why some text cannot be run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refusal {
    /// Whether the language forbids it. Otherwise it uses what is not supported.
    pub is_malformed: bool,
    /// The reason.
    pub message: String,
}

/// A function, and all that this can make closures of.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bundle {
    /// Its symbol.
    pub main: String,
    /// By their symbols.
    pub functions: BTreeMap<String, BundledFunction>,
    /// The texts that they are written in.
    pub texts: Vec<String>,
}

/// One function of a [`Bundle`].
#[derive(Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct BundledFunction {
    pub declaration: Declaration,
    pub routine: Routine,
    /// The position of its text, and where it is in that.
    pub source: Option<(usize, Range<usize>)>,
}

/// The texts that were known when a program was built, each compiled.
pub type Constants = Vec<(Code, Result<Bundle, Refusal>)>;
