//! pliron's own passes, in a pipeline and on `ts` ops.

use pliron::opts::constants::sccp::SCCPPass;
use pliron::opts::dce::DCEPass;
use pliron::opts::simplify_cfg::SimplifyCFGPass;
use tsir::{Error, Module, Pipeline, TextOptions};

const BEFORE: &str = r#"tsir 1
main @main

function @main method "" in "main.tsir" {
^0(%callee, %this, %new_target):
  %two = ts.number 2
  %three = ts.number 3
  %unused = ts.array %two
  %name = ts.get_property "name", %this
  %is_less = ts.less %two, %three
  ts.branch %is_less -> ^1(%name, %three), ^2
^1(%result, %ignored):
  ts.return %result
^2:
  ts.return %two
}
"#;

fn tidy(module: &mut Module) -> Result<(), Error> {
    Pipeline::new().then(SCCPPass).then(SimplifyCFGPass).then(DCEPass).run(module).map(drop)
}

fn main() -> Result<(), Error> {
    let mut module = Module::parse("main.tsir", BEFORE)?;
    tidy(&mut module)?;
    print!("{}", module.to_text(TextOptions::new()));
    Ok(())
}

#[test]
fn they_fold_merge_and_remove() {
    let mut module = Module::parse("main.tsir", BEFORE).unwrap();
    tidy(&mut module).unwrap();
    let after = r#"function @main method "" in "main.tsir" {
^0(%callee, %this, %new_target):
  %name = ts.get_property "name", %this
  ts.return %name
}
"#;
    assert_eq!(module.function_text("main", TextOptions::new()).unwrap(), after);
}

#[test]
fn a_pointer_to_an_untouched_op_stays_valid() {
    use tsir::{Level, Point, ts};

    let mut module = Module::parse("main.tsir", BEFORE).unwrap();
    let read = module.ops::<ts::GetPropertyOp>()[0];
    Pipeline::standard(Level::O2).insert(Point::Ssa, DCEPass).unwrap().run(&mut module).unwrap();
    assert_eq!(read.name(&module), "name");
    assert_eq!(module.function_of(read).unwrap().symbol(&module).as_str(), "main");
    assert!(module.ops::<ts::LessOp>().is_empty());
}
