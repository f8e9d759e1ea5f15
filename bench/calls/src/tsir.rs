//! The calls, through tsir.

use std::hint::black_box;

use tsir_driver::{Class, Compiler, Handle, Host, HostClass, HostModule, Options, RunError};

use crate::{BUFFER_SIZE, Engine, Fallible, Kind, Point, ROWS, SOURCE};

struct Counter(f64);

impl HostClass for Counter {
    const NAME: &'static str = "Counter";

    fn define(class: Class<Self>) -> Class<Self> {
        class.constructor("", |_, ()| Ok(Self(0.0))).method("add", |_, this, (step,): (f64,)| {
            this.0 += step;
            Ok(this.0)
        })
    }
}

pub fn engine() -> Fallible<Engine> {
    let module = HostModule::new("host")
        .function("hostAdd", |_, (a, b): (f64, f64)| Ok(a + b))
        .function("hostSize", |_, (text,): (String,)| Ok(text.len()))
        .async_function("hostAddLater", |_, (a, b): (f64, f64)| async move { Ok(a + b) })
        .class::<Counter>();
    let mut compiler = Compiler::in_memory();
    compiler.declare(&module);
    let exports = ROWS.map(|(_, _, function, _)| function).join(", ");
    let imports = "import { Counter, hostAdd, hostAddLater, hostSize } from 'host';";
    compiler.set_file("main.mjs", format!("{imports} {SOURCE} export {{ {exports} }};"));
    let mut instance = compiler.compile("main.mjs")?.image(&Options::new())?.load(Host::new().module(&module))?;
    let executor = tokio::runtime::Builder::new_current_thread().build()?;
    let mut buffer = vec![0; BUFFER_SIZE];
    Ok(Box::new(move |kind, function, count| {
        let function: &Handle = &instance.export(function)?;
        let mut calls = 0..count;
        Ok(match kind {
            Kind::Numbers => calls.try_fold(0.0, |sum: f64, _| instance.call_function(function, (black_box(sum), 1.0))),
            Kind::Text => calls.map(|_| instance.call_function::<f64>(function, (black_box("x"),))).sum(),
            Kind::Struct => {
                let first = Point { label: "label".into(), ..Point::default() };
                calls.try_fold(first, |point, _| instance.call_function(function, (point,))).map(|last| last.x)
            }
            Kind::Buffer => {
                calls.map(|_| instance.lend(&mut buffer, |it, bytes| it.call_function::<f64>(function, (bytes,)))).sum()
            }
            Kind::Async => executor.block_on(async {
                let mut sum = 0.0;
                for _ in calls {
                    sum = instance.call_function_async(function, (sum, 1.0)).await?;
                }
                Ok::<f64, RunError>(sum)
            }),
            Kind::FromScript => instance.call_function(function, (count,)),
        }?)
    }))
}
