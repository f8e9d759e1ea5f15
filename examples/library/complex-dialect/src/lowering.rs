//! Lowers the `complex` dialect with pliron's dialect conversion. A complex number becomes the first two lanes of a vector.

use pliron::basic_block::BasicBlock;
use pliron::context::{Context, Ptr};
use pliron::irbuild::dialect_conversion::{
    DialectConversion, DialectConversionRewriter, OperandsInfo, apply_dialect_conversion,
};
use pliron::irbuild::inserter::{BlockInsertionPoint, OpInsertionPoint};
use pliron::irbuild::rewriter::Rewriter;
use pliron::operation::Operation;
use pliron::result::Result;
use pliron::r#type::TypeHandle;
use tsir::machine::VectorType;
use tsir::{Block, Builder, Findings, Module, Pass, Value};

use crate::dialect::{AddOp, ComplexType, MakeOp, MultiplyOp, PartsOp, RepeatOp};

pub struct LowerComplex;

impl Pass for LowerComplex {
    fn name(&self) -> &str {
        "lower-complex"
    }

    fn run(&mut self, module: &mut Module, findings: &mut Findings) {
        let root = module.root();
        if let Err(error) = apply_dialect_conversion(module, self, root) {
            findings.error(None, error.err.to_string());
        }
    }
}

impl DialectConversion for LowerComplex {
    fn can_convert_op(&self, context: &Context, op: Ptr<Operation>) -> bool {
        Operation::get_opid(op, context).dialect.to_string() == "complex"
    }

    fn can_convert_type(&self, context: &Context, ty: TypeHandle) -> bool {
        ty == ComplexType::get(context).into()
    }

    fn convert_type(&mut self, context: &mut Context, _: TypeHandle) -> Result<TypeHandle> {
        Ok(VectorType::get(context).into())
    }

    fn rewrite(
        &mut self,
        context: &mut Context,
        rewriter: &mut DialectConversionRewriter,
        op: Ptr<Operation>,
        _: &OperandsInfo,
    ) -> Result<()> {
        let module = Module::of_mut(context).expect("the pass runs on a module");
        let kind = Operation::get_op_dyn(op, module);
        let operands: Vec<Value> = op.deref(module).operands().collect();
        let results = match operands[..] {
            [real, imaginary] if kind.is::<MakeOp>() => vec![make(&mut module.before(op), real, imaginary)],
            [number] if kind.is::<PartsOp>() => {
                let mut build = module.before(op);
                unpack(&mut build, number).map(|part| build.box_number(part)).into()
            }
            [left, right] if kind.is::<AddOp>() => vec![module.before(op).vector_add(left, right)],
            [left, right] if kind.is::<MultiplyOp>() => vec![multiply(&mut module.before(op), left, right)],
            [times, first] if kind.is::<RepeatOp>() => vec![repeat(module, rewriter, op, times, first)],
            _ => return pliron::verify_err_noloc!("`complex.yield` must end the region of a `complex.repeat`"),
        };
        rewriter.replace_operation_with_values(module, op, results);
        Ok(())
    }
}

fn pack(build: &mut Builder, real: Value, imaginary: Value) -> Value {
    let zero = build.float(0.0);
    build.vector(real, imaginary, zero, zero)
}

fn unpack(build: &mut Builder, number: Value) -> [Value; 2] {
    [0, 1].map(|lane| build.vector_lane(lane, number))
}

fn make(build: &mut Builder, real: Value, imaginary: Value) -> Value {
    let real = build.unbox_number(real);
    let imaginary = build.unbox_number(imaginary);
    pack(build, real, imaginary)
}

fn multiply(build: &mut Builder, left: Value, right: Value) -> Value {
    let [a, b] = unpack(build, left);
    let [c, d] = unpack(build, right);
    let [ac, bd, ad, bc] = [(a, c), (b, d), (a, d), (b, c)].map(|(x, y)| build.float_multiply(x, y));
    let real = build.float_subtract(ac, bd);
    let imaginary = build.float_add(ad, bc);
    pack(build, real, imaginary)
}

fn add_vector_parameter(module: &Module, block: Block) -> Value {
    let index = BasicBlock::push_argument(block, module, VectorType::get(module).into());
    block.deref(module).get_argument(index)
}

/// Makes a loop of the op's region, and gives the number that the loop ends with.
fn repeat(
    module: &mut Module,
    rewriter: &mut DialectConversionRewriter,
    op: Ptr<Operation>,
    times: Value,
    first: Value,
) -> Value {
    let before = op.deref(module).get_parent_block().expect("the op is in a block");
    let region = op.deref(module).get_region(0);
    let body = region.deref(module).get_entry_block().expect("the verifier has seen to it");
    let after = rewriter.split_block(module, before, OpInsertionPoint::BeforeOperation(op), None);
    rewriter.inline_region(module, region, BlockInsertionPoint::AfterBlock(before));

    let (header, [remaining]) = module.at_end(before).add_block();
    let number = add_vector_parameter(module, header);
    let mut build = module.at_end(before);
    build.jump(header, &[times, first]);
    build.switch_to(header);
    let zero = build.number(0.0);
    let goes_on = build.greater(remaining, zero);
    build.branch(goes_on, (body, &[number]), (after, &[]));

    let end = body.deref(module).get_terminator(module).expect("the verifier has seen to it");
    let next = end.deref(module).get_operand(0);
    rewriter.erase_operation(module, end);
    let mut build = module.at_end(body);
    let remaining = build.decrement(remaining);
    build.jump(header, &[remaining, next]);
    number
}
