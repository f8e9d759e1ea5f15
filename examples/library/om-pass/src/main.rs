//! Prepares a configuration for production with a pliron pass over its `om` classes, and then evaluates it.

use pliron::context::{Context, Ptr};
use pliron::irbuild::IRStatus;
use pliron::operation::Operation;
use pliron::opts::dce::DCEPass;
use pliron::pass::{AnalysisManager, Pass, PassResult, Passes};
use pliron::value::Value;
use tsir::Error;
use tsir::om::ops::{ClassOp, ConstantOp, JsNotOp, ModuleOp, PropEqOp, PropertyAssertOp, StringConcatOp};
use tsir::om::{Evaluator, Model};

/// Removes each `debug` field, turns `http` URLs into `https` ones, and asserts that no `port` field is 80.
struct Harden;

impl Pass for Harden {
    fn name(&self) -> &str {
        "harden"
    }

    fn run(
        &mut self,
        module: Ptr<Operation>,
        context: &mut Context,
        _: &mut AnalysisManager,
    ) -> pliron::result::Result<PassResult> {
        let module: ModuleOp = Operation::get_op(module, context).expect("a model is an `om.module`");
        for class in module.classes(context) {
            class.remove_field(context, "debug");
            use_https(context, class);
            forbid_port_80(context, class);
        }
        let mut result = PassResult::default();
        result.ir_changed = IRStatus::Changed;
        Ok(result)
    }
}

fn is_string(context: &Context, value: Value, text: &str) -> bool {
    let constant = value.defining_op().and_then(|op| Operation::get_op::<ConstantOp>(op, context));
    constant.and_then(|constant| constant.as_string(context)).is_some_and(|string| string == text)
}

/// The ops that this replaces are left unused, for `dce` to remove.
fn use_https(context: &mut Context, class: ClassOp) {
    for url in class.ops::<StringConcatOp>(context) {
        let mut parts = url.parts(context);
        if is_string(context, parts[0], "http://") {
            parts[0] = ConstantOp::string(context, "https://").insert_before(context, url).result(context);
            let secure = StringConcatOp::new(context, &parts).insert_before(context, url).result(context);
            url.result(context).replace_all_uses_with(context, &secure);
        }
    }
}

/// The new ops take the location of the class's `om.class.fields`, so that is where a failure is reported.
fn forbid_port_80(context: &mut Context, class: ClassOp) {
    let Some(port) = class.field(context, "port") else { return };
    let end = class.terminator(context);
    let eighty = ConstantOp::integer(context, 80).insert_before(context, end).result(context);
    let is_eighty = PropEqOp::new(context, port, eighty).insert_before(context, end).result(context);
    let is_allowed = JsNotOp::new(context, is_eighty).insert_before(context, end).result(context);
    let message = ConstantOp::string(context, "port 80 is not encrypted").insert_before(context, end).result(context);
    PropertyAssertOp::new(context, is_allowed, message).insert_before(context, end);
}

fn hardened() -> Result<Model, Error> {
    let mut passes = Passes::default();
    passes.add_pass(Harden);
    passes.add_pass(DCEPass);
    Model::parse("cluster.mlir", include_str!("cluster.mlir"))?.transform(&mut passes)
}

fn primary_host(model: &Model, port: u16) -> Result<String, Error> {
    Evaluator::new(model).instantiate("Cluster", &[port.into()])?.field("primary")?.to_json()
}

fn main() -> Result<(), Error> {
    let model = hardened()?;
    println!("{model}\n{}", primary_host(&model, 443)?);
    Ok(())
}

#[test]
fn the_hardened_model_is_evaluated() {
    assert_eq!(
        primary_host(&hardened().unwrap(), 443).unwrap(),
        "{\n  \"port\": 443,\n  \"url\": \"https://ada\"\n}\n"
    );
}

#[test]
fn dce_removes_what_the_pass_left_unused() {
    let text = hardened().unwrap().to_string();
    assert!(!text.contains("http://") && !text.contains("/console"), "{text}");
}

#[test]
fn the_new_assertion_fails_at_a_line_of_the_source() {
    let error = primary_host(&hardened().unwrap(), 80).unwrap_err();
    assert_eq!(error.to_string(), "cluster.mlir:6:3: assertion failed: port 80 is not encrypted");
}
