//! The dialect as pliron ops.

use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::operation::{Operation, verify_operation};
use tsir::TextOptions;
use tsir::om::Model;

use crate::assert_says;

fn children(context: &Context, op: Ptr<Operation>) -> Vec<Ptr<Operation>> {
    let block = op.deref(context).get_region(0).deref(context).get_head().unwrap();
    block.deref(context).iter(context).collect()
}

#[test]
fn every_model_is_valid_as_ops_and_comes_back_the_same() {
    for (path, _) in crate::cases(&["mlir", "ts"]).iter().filter(|case| !case.1.contains("// error:")) {
        let (model, mut context) = (tsir_driver::Compiler::new().object_model(path, None).unwrap(), Context::new());
        let (module, options) = (model.to_ops(&mut context), TextOptions::new().locations(true));
        verify_operation(module, &context).unwrap();
        assert_eq!(Model::from_ops(&context, module).unwrap().to_text(options), model.to_text(options));
    }
}

#[test]
fn the_verifiers_find_what_a_pass_breaks() {
    let text = "om.class @Top(%n: !om.integer, %s: !om.string) -> (r: !om.integer) {
      %sum = om.integer.add %n, %n : !om.integer
      om.class.fields %sum : !om.integer
    }";
    for (op, message) in [(0, "operand 2 of `om.integer.add`"), (1, "the field `r` of `Top`")] {
        let mut context = Context::new();
        let module = Model::parse("sum.mlir", text).unwrap().to_ops(&mut context);
        let broken = children(&context, children(&context, module)[0])[op];
        let string = broken.deref(&context).get_parent_block().unwrap().deref(&context).get_argument(1);
        Operation::replace_operand(broken, &context, 1 - op, string);
        assert_says(verify_operation(module, &context).map_err(|error| error.err), &[message]);
        assert_says(Model::from_ops(&context, module), &[&format!("sum.mlir:{}:7", op + 2), message]);
    }
}
