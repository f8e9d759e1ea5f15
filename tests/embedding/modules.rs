//! A host's classes, constants and data, and the declarations that come from their types.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsir_driver::ts_rs::TS;
use tsir_driver::{Bytes, Class, Compiler, Handle, Host, HostClass, HostModule, HostObject, Options};

use crate::{compile, image, load, thrown};

struct Counter {
    count: i64,
    _witness: Option<Rc<()>>,
}

impl HostClass for Counter {
    const NAME: &'static str = "Counter";

    fn define(class: Class<Self>) -> Class<Self> {
        class
            .constructor("start", |scope, (start,): (Option<i64>,)| {
                Ok(Self { count: start.unwrap_or(0), _witness: scope.data::<Rc<()>>().ok().cloned() })
            })
            .method("take(other)", |_, this, (other,): (HostObject<Self>,)| {
                this.count += std::mem::take(&mut other.borrow_mut().count);
                Ok(other)
            })
            .method("around", |scope, _, (work,): (Handle,)| Ok(scope.call_function::<()>(&work, ())?))
            .async_method("later", |_, this, ()| async move { Ok(this.borrow().count) })
            .getter("count", |this| this.count)
            .setter("count", |this, count: i64| {
                this.count = count;
                Ok(())
            })
    }
}

/// What is bought.
#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(crate = "tsir_driver::ts_rs")]
struct Line {
    unit_price: u64,
    kind: Kind,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(crate = "tsir_driver::ts_rs")]
enum Kind {
    Food,
    Other(String),
}

fn shop() -> HostModule {
    HostModule::new("shop")
        .constant("LIMITS", vec![1u8, 2])
        .function("total(lines, tip)", |_, (lines, tip): (Vec<Line>, Option<u64>)| {
            Ok(lines.iter().map(|line| line.unit_price).sum::<u64>() + tip.unwrap_or(0))
        })
        .async_function("save", |_, _: (Bytes,)| async { Ok(()) })
        .class::<Counter>()
}

#[test]
fn a_class_behaves_as_one_of_the_programs_own() {
    let source = "import { Counter, LIMITS } from 'shop';
        class Named extends Counter { name = 'n'; }
        const refused = (work) => { try { work(); } catch (error) { return error.message; } };
        export async function all() {
            const [first, second] = [new Counter(LIMITS[1]), new Named()];
            second.count += 5;
            return [first.take(second) === second, await first.later(), second.count, second.name, Counter.name,
                second instanceof Counter, refused(() => Counter()), refused(() => first.take({})),
                refused(() => first.take.call({}, second)), refused(() => first.around(() => first.count))].join();
        }
        export const same = (left, right) => left === right && left.count++;";
    let mut it = load(source, &shop());
    let expected = "true,7,0,n,Counter,true,Class constructor Counter needs 'new',\
        arguments[0]: invalid type: expected a Counter,`this` is not a Counter,this Counter is in use by its host";
    assert_eq!(it.call("all", ()), Ok(expected.to_owned()));
    let own = HostObject::new(Counter { count: 3, _witness: None });
    assert_eq!((it.call("same", (&own, &own)), own.borrow().count), (Ok(3), 4));
}

#[test]
fn an_object_is_dropped_when_it_is_collected_or_with_its_instance() {
    let source = "import { Counter } from 'shop';
        export const kept = new Counter(9);
        export function litter() { for (let i = 0; i < 200000; i++) new Counter(); return kept.count; }";
    let (shop, witness) = (shop(), Rc::new(()));
    let mut it = image(source, &[&shop]).load(Host::new().module(&shop).data(witness.clone())).unwrap();
    assert_eq!(it.call("litter", ()), Ok(9));
    assert!((3..100_000).contains(&Rc::strong_count(&witness)));
    drop(it);
    assert_eq!(Rc::strong_count(&witness), 1);
}

#[test]
fn declarations_come_from_the_rust_types() {
    let expected = r#"declare module "shop" {
  export type Kind = "Food" | { "Other": string };
  /**
   * What is bought.
   */
  export type Line = { unitPrice: number, kind: Kind, };
  export const LIMITS: Array<number>;
  export function total(lines: Array<Line>, tip?: number | null): number;
  export function save(argument1: Uint8Array): Promise<void>;
  export class Counter {
    #private;
    constructor(start?: number | null);
    take(other: Counter): Counter;
    around(argument1: any): void;
    later(): Promise<number>;
    get count(): number;
    set count(value: number);
  }
}
"#;
    assert_eq!(shop().declarations(), expected);

    let mut compiler = Compiler::in_memory();
    compiler.declare(&shop());
    let mut faults = |body: &str| {
        compiler.set_file("main.ts", format!("import {{ Counter, total, type Line }} from 'shop'; {body}"));
        compiler.check("main.ts").err().map_or(0, |error| error.diagnostics().len())
    };
    assert_eq!(faults("const line: Line = { unitPrice: 1, kind: 'Food' }; new Counter(total([line])).count++;"), 0);
    assert_eq!(faults("total([{ unitPrice: '1', kind: 'Food' }]);"), 1);
    assert_eq!(faults("new Counter().take({ count: 1 });"), 1);
}

#[test]
fn a_program_that_needs_a_host_is_not_linked_into_a_file() {
    let (folder, source) =
        (tempfile::tempdir().unwrap(), "\nimport { total } from 'shop'; export const free = total([]);");
    let mut compiler = Compiler::in_memory();
    compiler.declare(&shop());
    compiler.set_file("main.ts", source);
    let output = folder.path().join("libmain.so");
    let library = compiler.compile_library("main.ts").unwrap().build(&output, &Options::new());
    for error in [library, compile(source, &[&shop()]).build(&output, &Options::new())].map(Result::unwrap_err) {
        let [refusal] = error.diagnostics() else { panic!("{error}") };
        assert!(refusal.message.contains("host's module `shop` is not supported") && refusal.line == 2, "{error}");
    }
    assert!(!output.exists());
    assert!(thrown(image(source, &[&shop()]).load(Host::new())).message.contains("module 'shop' does not provide"));
}
