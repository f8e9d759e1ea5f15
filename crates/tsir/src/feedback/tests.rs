use std::collections::BTreeMap;

use tsir_runtime::internal::abi::data::Access;
use tsir_runtime::internal::abi::feedback::{Observation, Outcome, Role, SoleLayout, ValueKinds};

use super::{Profile, Share, refined};
use crate::data::{Header, Prediction};
use crate::packed::{Packed, Program};

/// A program of one file, in which each function reads a property.
fn program(functions: &[(&str, &str)]) -> Program {
    let mut program = Program::new(functions[0].0.into());
    for &(symbol, property) in functions {
        program.add(Packed::build(Header::synthetic(symbol.into(), "main.ts".into()), |build| {
            let object = build.undefined();
            let value = build.get_property(property, object);
            build.ret(value);
        }));
    }
    program
}

fn load(count: u64, key: &str, slot: u32, layout: u32) -> Vec<Observation> {
    vec![Observation {
        site: 1,
        role: Role::Load,
        count,
        operands: Default::default(),
        result: ValueKinds::INTEGER,
        outcomes: vec![(Outcome::Slot(slot), count)],
        switches: 0,
        layout: Some(SoleLayout { number: layout, length: 2, key: key.into() }),
    }]
}

fn profile<const N: usize>(program: &Program, functions: [(&str, Vec<Observation>); N]) -> Profile {
    Profile::new(&[program], BTreeMap::from(functions.map(|(symbol, seen)| (symbol.to_owned(), seen))))
}

/// The slots of the keys that a function's read is to check.
fn slots(profile: &Profile, program: &Program, function: &str) -> Option<Vec<u32>> {
    let feedback = profile.feedback_for(program);
    let keys = feedback.of(&function.into())?.at(1, Role::Load)?.keys.clone()?;
    assert!(keys.members.iter().all(|member| member.access == Access::Load));
    Some(keys.members.iter().map(|member| member.slot).collect())
}

#[test]
fn runs_that_differ_a_little_give_the_same_profile() {
    let program = program(&[("f", "x")]);
    assert_eq!(profile(&program, [("f", load(1000, "x", 0, 7))]), profile(&program, [("f", load(1010, "x", 0, 3))]));
}

#[test]
fn an_edit_makes_only_its_own_function_stale() {
    let before = program(&[("f", "x"), ("g", "y"), ("idle", "z")]);
    let profile = profile(&before, [("f", load(768, "x", 0, 0)), ("g", load(256, "y", 1, 0))]);
    assert_eq!(profile.feedback_for(&before).share(&"idle".into(), "main.ts"), Some(Share::Slight));

    let after = program(&[("f", "x"), ("g", "other"), ("idle", "z")]);
    let fit = profile.fit(&[&after]);
    assert_eq!((fit.functions, fit.stale_functions, fit.stale_work), (2, 1, 0.25));
    let feedback = profile.feedback_for(&after);
    assert!(feedback.of(&"f".into()).is_some() && feedback.of(&"g".into()).is_none());
    assert_eq!(feedback.share(&"g".into(), "main.ts"), Some(Share::Hottest));
    assert_eq!(feedback.share(&"idle".into(), "main.ts"), None);
}

#[test]
fn merging_joins_the_layouts_that_a_site_has_seen_alike() {
    let program = program(&[("f", "x"), ("g", "y"), ("h", "z")]);
    let first = profile(&program, [("f", load(64, "x", 0, 0)), ("h", load(64, "z", 0, 1))]);
    let second =
        profile(&program, [("f", load(64, "x", 0, 5)), ("g", load(64, "y", 1, 5)), ("h", load(64, "z", 1, 0))]);
    assert_eq!(slots(&first, &program, "f"), Some(vec![0]));
    let mut merged = first;
    merged.merge(second);
    assert_eq!(slots(&merged, &program, "f"), Some(vec![0, 1]));
    assert_eq!(slots(&merged, &program, "h"), None);
}

#[test]
fn what_has_been_seen_overrules_a_type_that_disagrees() {
    let instance = Prediction::Instance("Point".into());
    assert_eq!(refined(&instance, ValueKinds::ORDINARY), instance);
    assert_eq!(refined(&instance, ValueKinds::STRING), Prediction::String);
    assert_eq!(refined(&Prediction::Number, ValueKinds::INTEGER | ValueKinds::STRING), Prediction::Any);
    let nullable = Prediction::Nullable(Prediction::Number.into());
    assert_eq!(refined(&Prediction::Number, ValueKinds::FLOAT | ValueKinds::NULLISH), nullable);
}
