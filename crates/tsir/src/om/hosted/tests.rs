use pliron::context::{Context, Ptr};
use pliron::input_err;
use pliron::op::Op;
use pliron::operation::{Operation, verify_operation};
use pliron::opts::dce::DCEPass;
use pliron::pass::{AnalysisManager, PMConfig, Pass, PassResult, Passes};
use pliron::r#type::TypeHandle;

use super::attributes::{CONSTANT, FIELD_NAMES};
use super::ops::*;
use super::types::{FrozenBasePathType, IntegerType, StringType};
use crate::TextOptions;
use crate::om::{Evaluator, Model};

const SUM: &str = "om.class @Top(%n: !om.integer, %s: !om.string) -> (r: !om.integer) {
  %sum = om.integer.add %n, %n : !om.integer
  om.class.fields %sum : !om.integer
}
om.class @Other(%m: !om.integer) {
  om.class.fields
}";

fn parse(text: &str) -> Model {
    Model::parse("test.mlir", text).unwrap()
}

fn host(context: &mut Context, text: &str) -> ModuleOp {
    let module = parse(text).to_ops(context);
    Operation::get_op(module, context).unwrap()
}

/// Verifies a module in both ways, and reads it back.
fn read(context: &Context, module: ModuleOp) -> Model {
    verify_operation(module.get_operation(), context).unwrap();
    Model::from_ops(context, module.get_operation()).unwrap()
}

fn round_trip(text: &str) -> Model {
    let context = &mut Context::new();
    let module = host(context, text);
    read(context, module)
}

/// The JSON of an instance of `Top` without its spaces, or the error.
fn evaluate(model: &Model) -> String {
    match Evaluator::new(model).instantiate("Top", &[]) {
        Ok(top) => top.to_json().unwrap().split_whitespace().collect(),
        Err(error) => error.to_string(),
    }
}

/// A pass that hands the class `Top` to a function.
struct OnTop(fn(&mut Context, ClassOp) -> pliron::result::Result<()>);

impl Pass for OnTop {
    fn name(&self) -> &str {
        "on-top"
    }

    fn run(
        &mut self,
        module: Ptr<Operation>,
        context: &mut Context,
        _: &mut AnalysisManager,
    ) -> pliron::result::Result<PassResult> {
        let top = Operation::get_op::<ModuleOp>(module, context).unwrap().class(context, "Top").unwrap();
        self.0(context, top).map(|()| PassResult::default())
    }
}

#[test]
fn a_round_trip_keeps_the_text_and_its_locations() {
    let text = r#"om.class.extern @Outside(%n: ui8) -> (m: f64) {} loc("outside.fir":1:2)
om.class @Top(%base: !om.frozenbasepath) -> (path: !om.frozenpath, lists: !om.list<!om.list<i1>>) {
  %path = om.frozenpath_create reference %longer "Leaf>wire" loc(unknown)
  %longer = om.frozenbasepath_create %base "Top/a" loc("top.fir":3:4)
  %lists = om.constant #om.list<!om.list<i1>, [#om.list<i1, [true]>]>
  %0 = om.constant 200 : ui8
  %a.b = om.object @Outside(%0) : (ui8) -> !om.class.type<@Outside>
  %m = om.object.field %a.b["m"] : (!om.class.type<@Outside>) -> f64
  %less = om.js.less %m, %m : f64
  om.property_assert %less, "caf\C3\A9" : i1
  om.class.fields %path, %lists : !om.frozenpath, !om.list<!om.list<i1>> field_locs([loc("top.fir":5:6), loc(unknown)])
}"#;
    let options = TextOptions::new().locations(true);
    assert_eq!(round_trip(text).to_text(options), parse(text).to_text(options));
}

#[test]
fn a_round_trip_keeps_the_errors_of_evaluation() {
    let shift = "%n = om.constant #om.integer<-1>\n%r = om.integer.shl %n, %n : !om.integer";
    for (body, error) in [
        (format!("{shift} loc(\"a.fir\":7:8)"), "test.mlir:3:1: the amount of this shift is negative (from a.fir:7:8)"),
        (format!("{shift} loc(unknown)"), "test.mlir:3:1: the amount of this shift is negative"),
        (
            "%r = om.integer.add %r, %r : !om.integer".into(),
            "test.mlir:2:1: a dataflow cycle: `%r = om.integer.add` in `Top` at line 2, which needs the first",
        ),
    ] {
        let text = format!("om.class @Top() {{\n{body}\nom.class.fields }}");
        assert_eq!(evaluate(&parse(&text)), error);
        assert_eq!(evaluate(&round_trip(&text)), error);
    }
}

#[test]
fn constants_give_back_their_values() {
    let context = &mut Context::new();
    assert_eq!(ConstantOp::boolean(context, true).as_boolean(context), Some(true));
    assert_eq!(ConstantOp::integer(context, i64::MIN).as_integer(context).unwrap().to_i128(), Some(i64::MIN.into()));
    assert_eq!(ConstantOp::string(context, "\"é\n").as_string(context).unwrap(), "\"é\n");
    for number in [-0.0, 1e300, f64::NAN] {
        assert_eq!(ConstantOp::float(context, number).as_float(context).unwrap().to_bits(), number.to_bits());
    }
    assert_eq!(ConstantOp::float(context, 1.0).as_boolean(context), None);

    let unsigned = ConstantOp::parse(context, "200 : ui8").unwrap().as_integer(context).unwrap();
    assert_eq!(ConstantOp::integer(context, unsigned).text(context), "#om.integer<200 : si9> : !om.integer");
    let error = ConstantOp::parse(context, "256 : ui8").err().unwrap();
    assert_eq!(error.to_string(), "`256` does not fit the type `ui8`");
}

#[test]
fn a_model_is_built_from_nothing() {
    let context = &mut Context::new();
    let integer: TypeHandle = IntegerType::get(context).into();
    let module = ModuleOp::new(context);
    module.add_external_class(context, "Outside", &[], &[("n", integer)]);

    let cell = module.add_class(context, "Cell", &[("n", integer)]);
    let n = cell.parameter(context, "n").unwrap();
    let inverse = IntegerBitNotOp::new(context, n).insert_before(context, cell.terminator(context));
    assert!(inverse.operand(context) == n);
    cell.set_field(context, "inverse", inverse.result(context));

    let top = module.add_class(context, "Top", &[]);
    let end = top.terminator(context);
    let five = ConstantOp::integer(context, 5).insert_before(context, end).result(context);
    let object = ObjectOp::new(context, "Cell", &[five]).insert_before(context, end);
    let object_value = object.result(context);
    let field = ObjectFieldOp::new(context, object_value, "inverse", integer).insert_before(context, end);
    let field_value = field.result(context);
    let shift = IntegerShlOp::new(context, field_value, five).insert_before(context, end);
    let elements = [five, shift.result(context)];
    let list = ListCreateOp::new(context, integer, &elements).insert_before(context, end).result(context);
    let any = AnyCastOp::new(context, list).insert_before(context, end).result(context);
    let elaborated = ElaboratedObjectOp::new(context, "Cell", &[five]).insert_before(context, end).result(context);
    let unknown = UnknownOp::new(context, integer).insert_before(context, end).result(context);
    let this = JsThisOp::new(context, "Top").insert_before(context, end).result(context);
    for (name, value) in [("a", five), ("b", elaborated), ("c", unknown), ("d", this), ("a", any)] {
        top.set_field(context, name, value);
    }

    assert!(object.class_name(context) == "Cell" && object.arguments(context) == [five]);
    assert!(field.field(context) == "inverse" && field.object(context) == object_value);
    assert!(shift.left(context) == field_value && shift.right(context) == five);
    assert_eq!(module.external_classes(context)[0].name(context), "Outside");
    assert_eq!(
        evaluate(&read(context, module)),
        r##"{"a":[5,-192],"b":{"inverse":5},"c":{"$unknown":"!om.integer"},"d":{"$ref":"#"}}"##
    );
}

#[test]
fn paths_are_built() {
    let context = &mut Context::new();
    let module = ModuleOp::new(context);
    let parameters = [("base", FrozenBasePathType::get(context).into())];
    let top = module.add_class(context, "Top", &parameters);
    let end = top.terminator(context);
    let base = top.parameter(context, "base").unwrap();
    let longer = FrozenBasePathCreateOp::new(context, base, "Mid/b").insert_before(context, end).result(context);
    let path = FrozenPathCreateOp::new(context, longer, "reference", "Leaf>wire").insert_before(context, end);
    let deleted = FrozenPathEmptyOp::new(context).insert_before(context, end);
    top.set_field(context, "path", path.result(context));
    top.set_field(context, "deleted", deleted.result(context));
    assert!(path.base(context) == longer && path.kind(context) == "reference" && path.route(context) == "Leaf>wire");

    let model = read(context, module);
    let json = Evaluator::new(&model).instantiate("Top", &["Top/a".into()]).unwrap().to_json().unwrap();
    assert!(json.contains("OMReferenceTarget:~Top|Top/a:Mid/b:Leaf>wire") && json.contains("OMDeleted:"), "{json}");
}

#[test]
fn fields_keep_their_locations_when_others_come_and_go() {
    let text = r#"om.class @Top() -> (a: i1, b: i1) {
  %yes = om.constant true loc("yes.fir":3:3)
  om.class.fields %yes, %yes : i1, i1 field_locs([loc("a.fir":1:1), loc("b.fir":2:2)])
}"#;
    let mut rename = OnTop(|context, top| {
        let value = top.remove_field(context, "a").unwrap();
        top.set_field(context, "c", value);
        Ok(())
    });
    let model = parse(text).transform(&mut rename).unwrap();
    let mut evaluator = Evaluator::new(&model);
    let fields = evaluator.instantiate("Top", &[]).unwrap().fields();
    let fields: Vec<_> = fields.map(|field| format!("{} {}", field.name(), field.location().unwrap())).collect();
    assert_eq!(fields, ["b b.fir:2:2", "c yes.fir:3:3"]);
}

#[test]
fn dce_removes_unused_ops_and_keeps_every_assertion() {
    let classes = r#"om.class.extern @Outside() {}
om.class @Plain() { om.class.fields }
om.class @Checked(%holds: i1) {
  om.property_assert %holds, "it must hold" : i1
  om.class.fields
}
om.class @Indirect(%holds: i1) {
  %checked = om.object @Checked(%holds) : (i1) -> !om.class.type<@Checked>
  om.class.fields
}
om.class @Top() {
  %no = om.constant false
  %indirect = om.object @Indirect(%no) : (i1) -> !om.class.type<@Indirect>"#;
    let unused = "%sum = om.integer.add %one, %one : !om.integer
  %one = om.constant #om.integer<1>
  %outside = om.object @Outside() : () -> !om.class.type<@Outside>
  %plain = om.object @Plain() : () -> !om.class.type<@Plain>
  %any = om.any_cast %plain : (!om.class.type<@Plain>) -> !om.any
  %elaborated = om.elaborated_object @Top() : () -> !om.class.type<@Top>";
    let model = parse(&format!("{classes}\n{unused}\nom.class.fields }}")).transform(&mut DCEPass).unwrap();
    assert_eq!(model.to_string(), parse(&format!("{classes}\nom.class.fields }}")).to_string());
    assert_eq!(evaluate(&model), "test.mlir:4:3: assertion failed: it must hold");
}

#[test]
fn dce_removes_an_unused_instance_of_a_recursive_class() {
    let text = "om.class @Top() { %again = om.object @Top() : () -> !om.class.type<@Top> om.class.fields }";
    assert_eq!(evaluate(&parse(text).transform(&mut DCEPass).unwrap()), "{}");
}

/// Breaks [`SUM`], and checks that pliron's verifier refuses it and that reading it gives an error.
#[track_caller]
fn assert_refused(error: &str, damage: fn(&mut Context, ModuleOp, IntegerAddOp)) {
    let context = &mut Context::new();
    let module = host(context, SUM);
    let sum = module.classes(context)[0].ops(context)[0];
    damage(context, module, sum);
    assert!(verify_operation(module.get_operation(), context).is_err());
    assert_eq!(Model::from_ops(context, module.get_operation()).unwrap_err().to_string(), error);
}

#[test]
fn broken_ops_are_refused_at_their_locations() {
    assert_refused("test.mlir:2:3: `om.js.negate` cannot have an operand of type `!om.integer`", |context, _, sum| {
        let operand = sum.left(context);
        JsNegateOp::new(context, operand).insert_before(context, sum);
    });
    assert_refused("test.mlir:2:3: `om.integer.add` takes 2 operands, but has 1", |context, _, sum| {
        Operation::pop_operand(sum.get_operation(), context);
    });
    assert_refused("test.mlir:2:3: `om.string.concat` has the wrong number of results", |context, _, sum| {
        StringConcatOp::new(context, &[]).insert_before(context, sum);
    });
    assert_refused("test.mlir:2:3: `om.integer_add` uses a value from outside its class", |context, module, sum| {
        let foreign = module.class(context, "Other").unwrap().parameter(context, "m").unwrap();
        Operation::replace_operand(sum.get_operation(), context, 0, foreign);
    });
    assert_refused("test.mlir:2:3: undefined class `Missing`", |context, _, sum| {
        ObjectOp::new(context, "Missing", &[]).insert_before(context, sum);
    });
    assert_refused("test.mlir:2:3: `om.constant` lacks the string `om_value`", |context, _, sum| {
        let constant = ConstantOp::boolean(context, true).insert_before(context, sum).get_operation();
        CONSTANT.set_strings(context, constant, ["true"].into_iter());
    });
    assert_refused("test.mlir:2:3: the type `builtin.unit` is not supported", |context, _, sum| {
        let unit = pliron::builtin::types::UnitType::get(context).into();
        UnknownOp::new(context, unit).insert_before(context, sum);
    });
}

#[test]
fn broken_classes_are_refused_at_their_locations() {
    assert_refused("test.mlir:1:1: `om.class` must end with `om.class_fields`", |context, module, _| {
        let terminator = module.classes(context)[0].terminator(context);
        Operation::erase(terminator.get_operation(), context);
    });
    assert_refused("test.mlir:1:1: `om.class` must have 1 different names in `om_fields`", |context, module, _| {
        FIELD_NAMES.set_strings(context, module.classes(context)[0].get_operation(), ["r", "r"].into_iter());
    });
    assert_refused("test.mlir:3:3: `om.class_fields` must end a class, and has no result", |context, module, _| {
        let terminator = module.classes(context)[0].terminator(context);
        Operation::push_result(terminator.get_operation(), context, StringType::get(context).into());
    });
    assert_refused("test.mlir:5:1: `om.constant` is where a class should be", |context, module, _| {
        let other = module.classes(context)[1];
        ConstantOp::boolean(context, true).insert_before(context, other);
    });
    assert_refused("duplicate class `Top`", |context, module, _| {
        module.add_class(context, "Top", &[]);
    });
}

#[test]
fn an_op_without_a_location_is_reported_at_its_class() {
    assert_refused("test.mlir:1:1: undefined class `Missing`", |context, _, sum| {
        ObjectOp::new(context, "Missing", &[]).get_operation().insert_before(context, sum.get_operation());
    });
}

fn read_missing_field(context: &mut Context, top: ClassOp) -> pliron::result::Result<()> {
    let end = top.terminator(context);
    let this = JsThisOp::new(context, "Top").insert_before(context, end).result(context);
    let string = StringType::get(context).into();
    ObjectFieldOp::new(context, this, "missing", string).insert_before(context, end);
    Ok(())
}

#[test]
fn a_pass_is_blamed_for_its_error_and_for_what_it_breaks() {
    let mut refuse = OnTop(|context, top| input_err!(top.ops::<IntegerAddOp>(context)[0].loc(context), "no sums"));
    assert_eq!(parse(SUM).transform(&mut refuse).unwrap_err().to_string(), "test.mlir:2:3: pass `on-top`: no sums");

    let error = parse(SUM).transform(&mut OnTop(read_missing_field)).unwrap_err();
    assert_eq!(error.to_string(), "test.mlir:3:3: pass `on-top`: `Top` has no field `missing`");
}

#[test]
fn pliron_verifies_between_passes_when_it_is_asked_to() {
    let context = &mut Context::new();
    let module = host(context, SUM);
    let mut passes = Passes::default();
    passes.add_pass(OnTop(read_missing_field));
    // This would remove the broken op, so only a check between the two passes can find it.
    passes.add_pass(DCEPass);
    let mut analyses = AnalysisManager::default();
    analyses.set_config(PMConfig { verify_after_all: true, ..PMConfig::default() });
    let error = passes.run(module.get_operation(), context, &mut analyses).err().unwrap();
    assert_eq!(error.err.to_string(), "test.mlir:3:3: `Top` has no field `missing`");
}
