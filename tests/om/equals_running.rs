//! Evaluating a declarative class gives what running it does.

use fastrand::Rng;
use tsir::om::Evaluator;
use tsir_driver::{Compiler, Host, Level, Options};

/// The evaluator's JSON, of a value that the runtime has made.
const PRINTER: &str = r##"
function plain(value, path, seen) {
  if (typeof value === "number" && (!Number.isFinite(value) || Object.is(value, -0))) {
    return { $number: value === 0 ? "-0" : String(value) };
  }
  if (Array.isArray(value)) return value.map((it, at) => plain(it, `${path}/${at}`, seen));
  if (typeof value !== "object") return value;
  if (seen.has(value)) return { $ref: seen.get(value) };
  seen.set(value, path);
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, plain(value[key], `${path}/${key}`, seen)]));
}
const print = (value) => `${JSON.stringify(plain(value, "#", new Map()), null, 2)}\n`;
"##;

const NUMBERS: &[&str] =
    &["0", "1", "2", "3", "31", "33", "0.1", "2.5", "1e21", "1e-7", "4294967297", "NaN", "Infinity"];
const STRINGS: &[&str] = &["''", "'a'", "'B'", "' 12 '", "'0x1f'", "'é\\n'", "'\\ud83d'", "'\\ude80'", "'\\uffff'"];
const ARITHMETIC: &[&str] = &["+", "-", "*", "/", "%", "**", "<<", ">>", ">>>", "&", "|", "^"];
const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!=", "===", "!=="];
const PRIMITIVES: &[&str] = &["number", "string", "boolean"];
const TYPES: &[&str] = &["number", "number", "string", "boolean", "number[]", "string[][]"];

struct Author {
    random: Rng,
    /// What can be read at this point, with its type.
    readable: Vec<(String, String)>,
}

impl Author {
    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn primitive(&mut self, depth: u32) -> String {
        let ty = self.one_of(PRIMITIVES);
        self.expr(ty, depth)
    }

    fn expr(&mut self, ty: &str, depth: u32) -> String {
        let known: Vec<_> = self.readable.iter().filter(|it| it.1 == ty).collect();
        if !known.is_empty() && self.random.u32(..depth + 2) == 0 {
            return known[self.random.usize(..known.len())].0.clone();
        }
        let inner = depth.saturating_sub(1);
        if let Some(element) = ty.strip_suffix("[]") {
            let parts = (0..self.random.u32(..=depth))
                .map(|at| if at == 1 { format!("...{}", self.expr(ty, inner)) } else { self.expr(element, inner) });
            return format!("[{}]", parts.collect::<Vec<_>>().join(", "));
        }
        match (ty, self.random.u8(..5)) {
            ("number", _) if depth == 0 => self.one_of(NUMBERS).into(),
            ("string", _) if depth == 0 => self.one_of(STRINGS).into(),
            _ if depth == 0 => self.one_of(&["true", "false"]).into(),
            ("number", 0) => format!("({}{})", self.one_of(&["-", "+", "~"]), self.primitive(inner)),
            ("number", 1) => {
                let measured = self.one_of(&["string", "number[]"]);
                format!("{}.length", self.expr(measured, inner))
            }
            ("number", _) => format!("({} {} {})", self.expr(ty, inner), self.one_of(ARITHMETIC), self.expr(ty, inner)),
            ("string", 0 | 1) => format!("`${{{}}}-${{{}}}`", self.primitive(inner), self.primitive(inner)),
            ("string", 2) => format!("({} + {})", self.primitive(inner), self.expr(ty, inner)),
            ("string", _) => format!("({} + {})", self.expr(ty, inner), self.primitive(inner)),
            (_, 0) => format!("(!{})", self.primitive(inner)),
            _ => {
                let (compared, operator) = (self.one_of(PRIMITIVES), self.one_of(COMPARISONS));
                format!("({} {operator} {})", self.expr(compared, inner), self.expr(compared, inner))
            }
        }
    }

    /// Some members, and what of an instance can be read. `more` adds to the constructor, and declares its fields.
    fn class(
        &mut self,
        name: &str,
        extra: &str,
        more: impl Fn(&mut Self) -> [String; 2],
    ) -> (String, Vec<(String, String)>) {
        let inherited = std::mem::take(&mut self.readable);
        let (mut members, mut statements) = (String::new(), String::new());
        for at in 0..3 {
            let ty = self.one_of(TYPES);
            members += &format!("  readonly i{at} = {};\n", self.expr(ty, 3));
            self.readable.push((format!("this.i{at}"), ty.into()));
        }
        let own = self.readable.clone();
        self.readable.extend(inherited);
        self.readable.extend([("n", "number"), ("this.s", "string")].map(|(it, ty)| (it.into(), ty.into())));
        for at in 0..4 {
            let ([declared, done], ty) = (if at == 1 { more(self) } else { Default::default() }, self.one_of(TYPES));
            members += &format!("{declared}  readonly f{at}: {ty};\n");
            statements += &format!("{done}    const c{at} = {};\n", self.expr(ty, 2));
            self.readable.push((format!("c{at}"), ty.into()));
            statements += &format!("    this.f{at} = {};\n", self.expr(ty, 3));
            self.readable.push((format!("this.f{at}"), ty.into()));
        }
        (
            format!(
                "class {name} {{\n{members}  constructor(n: number, readonly s: string{extra}) {{\n{statements}  }}\n}}\n"
            ),
            own,
        )
    }

    /// `Top<seed>`, which hands itself to two parts.
    fn model(seed: u64) -> String {
        let author = &mut Self { random: Rng::with_seed(seed), readable: vec![("top.s".into(), "string".into())] };
        let (part, fields) =
            author.class(&format!("Part{seed}"), &format!(", readonly top: Top{seed}"), |_| <_>::default());
        author.readable.clear();
        let parts = |author: &mut Author| {
            let [a, b] = [0, 1]
                .map(|_| format!("new Part{seed}({}, {}, this)", author.expr("number", 2), author.expr("string", 2)));
            author
                .readable
                .extend(fields.iter().map(|(it, ty)| (it.replace("this", "this.part.top.part"), ty.clone())));
            let declared = format!("  readonly part: Part{seed};\n  readonly parts: Part{seed}[];\n");
            [declared, format!("    this.part = {a};\n    this.parts = [{b}, this.part];\n")]
        };
        part + &author.class(&format!("Top{seed}"), "", parts).0
    }
}

#[test]
fn evaluating_equals_running() {
    let models: Vec<_> = (0..40).map(Author::model).collect();
    let runs: String = (0..models.len()).map(|seed| format!("print(new Top{seed}(-6.5, '7')),")).collect();
    // The checker would object to comparisons whose outcome it knows.
    let mut compiler = Compiler::in_memory().check_types(false);
    compiler.set_file("main.ts", format!("{}{PRINTER}export const run = () => [{runs}];", models.concat()));
    let (model, program) = (compiler.object_model("main.ts", None).unwrap(), compiler.compile("main.ts").unwrap());
    let mut instance = program.image(&Options::new().level(Level::O0)).unwrap().load(Host::new()).unwrap();
    let (printed, mut evaluator) = (instance.call::<Vec<String>>("run", ()).unwrap(), Evaluator::new(&model));
    for (seed, source) in models.iter().enumerate() {
        let object = evaluator.instantiate(&format!("Top{seed}"), &[(-6.5).into(), "7".into()]).unwrap();
        assert_eq!(object.to_json().unwrap(), printed[seed], "{source}");
    }
}
