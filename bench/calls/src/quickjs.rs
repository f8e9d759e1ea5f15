//! The calls, through rquickjs, each in its quickest way.

use std::hint::black_box;

use rquickjs::class::Trace;
use rquickjs::function::Async;
use rquickjs::{
    ArrayBuffer, AsyncContext, AsyncRuntime, Class, Ctx, Function, JsLifetime, Object, Promise, TypedArray,
};

use crate::{BUFFER_SIZE, Engine, Fallible, Kind, Point, SOURCE};

#[derive(Trace, JsLifetime)]
#[rquickjs::class]
struct Counter {
    sum: f64,
}

#[rquickjs::methods]
impl Counter {
    #[qjs(constructor)]
    fn new() -> Self {
        Self { sum: 0.0 }
    }

    fn add(&mut self, step: f64) -> f64 {
        self.sum += step;
        self.sum
    }
}

fn define(cx: Ctx) -> rquickjs::Result<()> {
    let globals = cx.globals();
    globals.set("hostAdd", Function::new(cx.clone(), |a: f64, b: f64| a + b)?)?;
    globals.set("hostSize", Function::new(cx.clone(), |text: String| text.len())?)?;
    globals.set("hostAddLater", Function::new(cx.clone(), Async(|a: f64, b: f64| async move { a + b }))?)?;
    Class::<Counter>::define(&globals)?;
    cx.eval(SOURCE)
}

fn advance<'js>(cx: &Ctx<'js>, function: &Function<'js>, point: Point) -> rquickjs::Result<Point> {
    let given = Object::new(cx.clone())?;
    given.set("x", point.x)?;
    given.set("y", point.y)?;
    given.set("label", point.label)?;
    let result: Object = function.call((given,))?;
    Ok(Point { x: result.get("x")?, y: result.get("y")?, label: result.get("label")? })
}

/// It cannot borrow bytes, but takes a vector with no copy. These are its own already, and are detached from nothing.
fn touch<'js>(function: &Function<'js>, buffer: &ArrayBuffer<'js>) -> rquickjs::Result<f64> {
    function.call((TypedArray::<u8>::from_arraybuffer(buffer.clone())?,))
}

async fn run(cx: Ctx<'_>, kind: Kind, function: &str, count: u32) -> rquickjs::Result<f64> {
    let function: Function = cx.globals().get(function)?;
    let mut calls = 0..count;
    match kind {
        Kind::Numbers => calls.try_fold(0.0, |sum: f64, _| function.call((black_box(sum), 1.0))),
        Kind::Text => calls.map(|_| function.call::<_, f64>((black_box("x"),))).sum(),
        Kind::Struct => {
            let first = Point { label: "label".into(), ..Point::default() };
            calls.try_fold(first, |point, _| advance(&cx, &function, point)).map(|last| last.x)
        }
        Kind::Buffer => {
            let buffer = ArrayBuffer::new(cx.clone(), vec![0u8; BUFFER_SIZE])?;
            calls.map(|_| touch(&function, &buffer)).sum()
        }
        Kind::Async => {
            let mut sum = 0.0;
            for _ in calls {
                sum = function.call::<_, Promise>((sum, 1.0))?.into_future().await?;
            }
            Ok(sum)
        }
        Kind::FromScript => function.call((count,)),
    }
}

pub fn engine() -> Fallible<Engine> {
    let executor = tokio::runtime::Builder::new_current_thread().build()?;
    let context = executor.block_on(AsyncContext::full(&AsyncRuntime::new()?))?;
    executor.block_on(context.with(define))?;
    Ok(Box::new(move |kind, function, count| {
        Ok(executor.block_on(context.async_with(async |cx| run(cx, kind, function, count).await))??)
    }))
}
