//! The order of a class's ops, and of the classes, never changes a value.

use fastrand::Rng;
use tsir::om::Model;

const INTEGER: &str = "!om.integer";
const LIST: &str = "!om.list<!om.any>";
const FIELDS: [(&str, &str); 4] = [("n", INTEGER), ("text", "!om.string"), ("all", LIST), ("peer", "!om.any")];

/// A class being made up. Each takes an integer and a peer, and has [`FIELDS`].
struct Body<'r> {
    random: &'r mut Rng,
    ops: Vec<String>,
    /// Each with its type.
    values: Vec<(String, String)>,
}

impl Body<'_> {
    fn pick(&mut self, ty: &str) -> String {
        let fitting: Vec<_> = self.values.iter().filter(|value| value.1 == ty).collect();
        fitting[fitting.len() - 1 - self.random.usize(..fitting.len().min(4))].0.clone()
    }

    fn add(&mut self, ty: &str, op: String) -> String {
        let name = format!("%{}", self.ops.len());
        self.ops.push(format!("{name} = {op}"));
        self.values.push((name.clone(), ty.into()));
        name
    }

    fn pair(&mut self, op: &str, operands: &str, result: &str) -> String {
        let (left, right) = (self.pick(operands), self.pick(operands));
        self.add(result, format!("om.{op} {left}, {right} : {operands}"))
    }

    fn cast(&mut self, value: &str, ty: &str) {
        self.add("!om.any", format!("om.any_cast {value} : ({ty}) -> !om.any"));
    }

    fn integer(&mut self, most: i64) -> String {
        let (value, width) = (self.random.i64(0..most), self.random.u32(20..150));
        self.add(INTEGER, format!("om.constant #om.integer<{value} : si{width}> : {INTEGER}"))
    }

    /// An object whose peer may be itself, and a field of it.
    fn object(&mut self, class: usize) {
        let (ty, number) = (format!("!om.class.type<@C{class}>"), self.pick(INTEGER));
        let peer = if self.random.bool() { self.pick("!om.any") } else { format!("%{}", self.ops.len() + 1) };
        let object = self.add(&ty, format!("om.object @C{class}({number}, {peer}) : ({INTEGER}, !om.any) -> {ty}"));
        self.cast(&object, &ty);
        let (field, result) = FIELDS[self.random.usize(..FIELDS.len())];
        self.add(result, format!("om.object.field {object}[\"{field}\"] : ({ty}) -> {result}"));
    }

    fn grow(&mut self, classes: usize) {
        match self.random.u8(..9) {
            0 => _ = self.integer(500_000),
            1 | 2 => {
                let op = self.random.choice(["add", "mul", "bitand", "bitor"]).unwrap();
                self.pair(&format!("integer.{op}"), INTEGER, INTEGER);
            }
            3 => {
                let (op, value, amount) =
                    (self.random.choice(["shl", "shr"]).unwrap(), self.pick(INTEGER), self.integer(70));
                self.add(INTEGER, format!("om.integer.{op} {value}, {amount} : {INTEGER}"));
            }
            4 => _ = self.pair("string.concat", "!om.string", "!om.string"),
            5 => {
                let equal = self.pair("prop.eq", INTEGER, "i1");
                self.cast(&equal, "i1");
            }
            6 if self.random.bool() => _ = self.pair("list_concat", LIST, LIST),
            7 | 8 if classes > 0 => {
                let class = self.random.usize(..classes);
                self.object(class);
            }
            _ => _ = self.pair("list_create", "!om.any", LIST),
        }
    }
}

/// The lines of a class, which may instantiate those with lower numbers.
fn class(random: &mut Rng, number: usize, name: &str) -> Vec<String> {
    let values = vec![("%n".into(), INTEGER.into()), ("%peer".into(), "!om.any".into())];
    let mut body = Body { random, ops: Vec::new(), values };
    body.add("!om.string", format!("om.constant \"{name}\" : !om.string"));
    body.pair("list_create", "!om.any", LIST);
    (0..14).for_each(|_| body.grow(number));
    let (fields, types) =
        (FIELDS.map(|(name, ty)| format!("{name}: {ty}")).join(", "), FIELDS.map(|it| it.1).join(", "));
    let end = format!("om.class.fields {} : {types}\n}}\n", FIELDS.map(|it| body.pick(it.1)).join(", "));
    [vec![format!("om.class @{name}(%n: {INTEGER}, %peer: !om.any) -> ({fields}) {{")], body.ops, vec![end]].concat()
}

#[test]
fn shuffling_changes_nothing() {
    let mut with_shared_objects = 0;
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let mut classes: Vec<_> =
            ["C0", "C1", "C2", "Top"].iter().zip(0..).map(|(name, at)| class(random, at, name)).collect();
        let evaluate = |classes: &[Vec<String>]| {
            let peer = if seed % 10 == 0 { "null" } else { "\"outside\"" };
            crate::evaluate(&Model::parse("made.mlir", &classes.concat().join("\n")).unwrap(), &["7", peer]).unwrap()
        };
        let expected = evaluate(&classes);
        with_shared_objects += usize::from(expected.contains("$ref"));
        for _ in 0..5 {
            for lines in &mut classes {
                let end = lines.len() - 1;
                random.shuffle(&mut lines[1..end]);
            }
            random.shuffle(&mut classes);
            assert_eq!(evaluate(&classes), expected, "seed {seed}");
        }
    }
    assert!(with_shared_objects > 50, "{with_shared_objects}");
}
