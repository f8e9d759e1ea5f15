//! Keeps the op reference in `docs/ir.md` as the table has it. `INSTA_UPDATE=always` renews it.

use super::{Effect, OpInfo, Opcode};
use crate::text::type_name;

const MARK: &str = "<!-- What follows is made from the op table. -->\n";

fn row(op: &OpInfo) -> String {
    let attrs = op.attrs.iter().map(|it| ("", it)).chain(op.more_attrs.iter().map(|it| ("...", it)));
    let attrs = attrs.map(|(more, (name, kind))| format!("{more}{name}: {kind:?}").to_lowercase());
    let operands = op.operands.iter().map(|it| ("", it)).chain(op.more_operands.iter().map(|it| ("...", it)));
    let typed = |ty| if ty == super::Type::Value { String::new() } else { format!(": {}", type_name(ty)) };
    let operands = operands.map(|(more, &(name, ty))| format!("{more}%{name}{}", typed(ty)));
    let result = op.result.map(|ty| format!("%r{} = ", typed(ty))).unwrap_or_default();
    let form = format!("{result}{} {}", op.name, attrs.chain(operands).collect::<Vec<_>>().join(", "));
    let (targets, effect) = match op.effect {
        Effect::Ends(count) => (["", " -> ^target", " -> ^first, ^second"][count], "ends".into()),
        effect => ("", format!("{effect:?}").to_lowercase()),
    };
    let doc = op.doc.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|");
    format!("| `{}{targets}` | {effect} | {doc} |\n", form.trim_end())
}

#[test]
fn the_reference_is_fresh() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/ir.md");
    let (page, stable) = (std::fs::read_to_string(path).unwrap(), Opcode::ALL.iter().map(|op| op.info()));
    let rows: String = stable.filter(|op| !op.name.starts_with("low.")).map(row).collect();
    let fresh = format!("{}{MARK}\n| Op | Effect | Meaning |\n|---|---|---|\n{rows}", page.split_once(MARK).unwrap().0);
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        return std::fs::write(path, fresh).unwrap();
    }
    assert!(page == fresh, "docs/ir.md is stale: run this test with INSTA_UPDATE=always");
}
