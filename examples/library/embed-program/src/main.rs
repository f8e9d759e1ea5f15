//! Runs a pricing rule that users wrote in TypeScript, with limits, and with a function of ours for it to call.

use std::error::Error;

use serde::{Deserialize, Serialize};
use tsir_driver::{Capture, Compiler, Host, Options, RunError};

const RULE: &str = r#"
import { priceOf } from "shop";

export async function quote(order: { item: string; count: number }) {
    if (order.count < 1) throw new RangeError("nothing is ordered");
    await new Promise((resolve) => setTimeout(resolve, 1));
    console.log("quoting", order.item);
    const discounted = order.count >= 10;
    return { cents: priceOf(order.item) * order.count * (discounted ? 0.5 : 1), discounted };
}
"#;

#[derive(Serialize)]
struct Order {
    item: &'static str,
    count: u32,
}

#[derive(Deserialize)]
struct Quote {
    cents: u64,
    discounted: bool,
}

fn quotes() -> Result<String, Box<dyn Error>> {
    let mut compiler = Compiler::in_memory();
    compiler.declare_module("shop", "export function priceOf(item: string): number;");
    compiler.set_file("rule.ts", RULE);
    let image = compiler.compile("rule.ts")?.image(&Options::new().heap_limit(16 << 20))?;

    let log = Capture::new();
    let host = Host::new().stdout(log.clone());
    let mut rule = image.load(host.module_function("shop", "priceOf", |_, (item,): (String,)| match &*item {
        "tea" => Ok(250),
        _ => Err(format!("there is no {item}").into()),
    }))?;

    let mut text = String::new();
    for (item, count) in [("tea", 12), ("tea", 0), ("cake", 1)] {
        text += &match rule.call("quote", (Order { item, count },)) {
            Ok(Quote { cents, discounted }) => format!("{cents} cents, discounted: {discounted}\n"),
            Err(RunError::Exception(thrown)) => format!("refused: {}\n", thrown.message),
            Err(other) => return Err(other.into()),
        };
    }
    Ok(text + &log.take())
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", quotes()?);
    Ok(())
}

#[test]
fn it_quotes_and_refuses() {
    let expected = "1500 cents, discounted: true\nrefused: nothing is ordered\nrefused: there is no cake\nquoting tea\nquoting cake\n";
    assert_eq!(quotes().unwrap(), expected);
}
