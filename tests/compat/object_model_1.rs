//! Instantiating classes, and walking the result.

use pliron::context::Context;
use pliron::linked_list::ContainsLinkedList;
use pliron::operation::Operation;
use serde::Deserialize;
use tsir::om::{Argument, Evaluator, Kind, Limits, Model, ops, types};
use tsir::{Location, TextOptions};
use tsir_driver::Compiler;

const PORTS: &str = r#"om.class @Port(%name: !om.string, %width: !om.integer) -> (width: !om.integer, name: !om.any) {
  %any = om.any_cast %name : (!om.string) -> !om.any
  %twice = om.integer.add %width, %width : !om.integer loc("port.fir":4:5)
  om.class.fields %twice, %any : !om.integer, !om.any field_locs([loc("port.fir":2:3), loc(unknown)])
}
om.class @Bus(%ports: !om.list<!om.class.type<@Port>>, %base: !om.frozenbasepath) -> (ports: !om.list<!om.class.type<@Port>>, path: !om.frozenpath) {
  %path = om.frozenpath_create instance %base "Bus"
  om.class.fields %ports, %path : !om.list<!om.class.type<@Port>>, !om.frozenpath
}"#;

#[test]
fn a_graph_is_walked() {
    let model = Model::parse("ports.mlir", PORTS).unwrap();
    assert_eq!(model.classes().collect::<Vec<_>>(), ["Port", "Bus"]);
    let mut evaluator = Evaluator::new(&model).limits(Limits::new().objects(1).memory(1 << 20).output(1 << 20));
    let port = evaluator.instantiate("Port", &["clock".into(), 4.into()]).unwrap();
    assert_eq!((port.ty().class(), port.location()), (Some("Port"), Some(Location::new("ports.mlir", 1, 1))));
    let [name, width] = port.fields().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((name.name(), name.location()), ("name", None));
    assert_eq!([name.ty(), name.value().ty()].map(|ty| ty.to_string()), ["!om.any", "!om.string"]);
    assert!(matches!(name.value().kind(), Kind::String(text) if text.is("clock")));
    assert!(matches!(width.value().kind(), Kind::Integer(it) if (it.to_i128(), it.width()) == (Some(8), 64)));
    assert_eq!([width.location(), width.value().location()].map(|it| it.unwrap().line()), [2, 4]);
    assert!(port.field("depth").is_err() && width.value().identity().is_none());
    assert!(port.to_dot().unwrap().starts_with("digraph"));

    let (identity, port) = (port.identity().unwrap(), Argument::from(port));
    assert!(evaluator.instantiate("Bus", &[port.clone(), "".into()]).is_err());
    let arguments = [vec![port.clone(), port].into(), Argument::json("\"Top/bus\"")];
    let bus = evaluator.instantiate("Bus", &arguments).unwrap();
    let ports = bus.field("ports").unwrap();
    assert_eq!(ports.ty().element().unwrap().class(), Some("Port"));
    assert_eq!(ports.elements().map(|it| it.identity()).collect::<Vec<_>>(), [Some(identity); 2]);
    assert!(matches!(bus.field("path").unwrap().kind(), Kind::Path(it) if it == "OMInstanceTarget:~Top|Top/bus:Bus"));
    assert_eq!(
        evaluator.object(identity).unwrap().to_json().unwrap(),
        "{\n  \"name\": \"clock\",\n  \"width\": 8\n}\n"
    );

    let mut other = Evaluator::new(&model);
    assert!(other.object(identity).is_none() && other.instantiate("Bus", &arguments).is_err());
}

#[test]
fn a_declarative_class_is_deserialized() {
    #[derive(Debug, Deserialize, PartialEq)]
    enum Scheme {
        Plain,
        Secure,
    }
    #[derive(Debug, Deserialize, PartialEq)]
    struct Site {
        ports: Vec<u16>,
        scheme: Scheme,
        owner: Option<String>,
    }
    let source = "class Site {
        readonly itself: Site = this;
        readonly scheme = 'Secure';
        readonly ports: number[];
        constructor(port: number, readonly owner: string) { this.ports = [port, port + 1]; }
    }";
    let mut compiler = Compiler::in_memory();
    compiler.set_file("site.ts", source);
    let model = compiler.object_model("site.ts", Some("Site")).unwrap();
    assert_eq!(model.warnings(), []);
    let mut evaluator = Evaluator::new(&model);
    let site = evaluator.instantiate("Site", &[443.into(), Argument::unknown()]).unwrap();
    assert_eq!(
        site.deserialize::<Site>().unwrap(),
        Site { ports: vec![443, 444], scheme: Scheme::Secure, owner: None }
    );
    assert!(site.deserialize::<serde_json::Value>().is_err());
    let error = evaluator.instantiate("Site", &[0.5.into(), "ada".into()]).unwrap().deserialize::<Site>().unwrap_err();
    assert!(model.explain(&error).diagnostics()[0].message.contains("`ports`"));
}

#[test]
fn a_model_is_pliron_ops() {
    let (model, context) = (Model::parse("ports.mlir", PORTS).unwrap(), &mut Context::new());
    let module = model.to_ops(context);
    let first = |op: pliron::context::Ptr<Operation>| {
        op.deref(context).get_region(0).deref(context).get_head().unwrap().deref(context).get_head().unwrap()
    };
    let (class, cast) = (first(module), first(first(module)));
    assert!(Operation::is_op::<ops::ClassOp>(class, context) && Operation::is_op::<ops::AnyCastOp>(cast, context));
    assert_eq!(cast.deref(context).get_type(0), types::AnyType::get(context).into());
    assert_eq!(Model::from_ops(context, module).unwrap().to_text(TextOptions::new()), model.to_string());
}
