//! Renders natively, for `benches/engine.js` to time:  templates cauce|minijinja TEMPLATE DATA TIMES
//!
//! Prints the microseconds that one render takes, then its text.

use std::{env, hint::black_box, time::Instant};

use anyhow::{Result, bail};
use cauce_bench::Loaded;
use minijinja::{Environment, Value, context};

const JINJA: &str = "{{customer.name}}, hay \
    {{customer.invoices | selectattr('status', 'eq', 'overdue') | length}} factura(s) impaga(s) por \
    ${{customer.invoices | selectattr('status', 'eq', 'overdue') | map(attribute='amount') | sum | money}}. \
    Podés pagar en {{customer.pay_link}}";

fn main() -> Result<()> {
    let [_, engine, template, data, times] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: templates cauce|minijinja TEMPLATE DATA TIMES");
    };
    let times: u32 = times.parse()?;
    let ours = Loaded::new(template, data);
    let mut jinja = Environment::new();
    jinja.add_filter("money", money);
    let (peer, data) = (jinja.template_from_str(JINJA)?, serde_json::from_str::<Value>(data)?);
    let data = context!(..data);

    let start = Instant::now();
    let text = match engine.as_str() {
        "cauce" => ours.render(times),
        _ => (0..times).try_fold(String::new(), |_, _| black_box(peer.render(data.clone())))?,
    };
    println!("{}\n{text}", start.elapsed().as_secs_f64() * 1e6 / f64::from(times));
    Ok(())
}

fn money(amount: f64) -> String {
    let mut text = format!("{amount:.2}").replace('.', ",");
    (1..text.len().saturating_sub(5)).rev().step_by(3).for_each(|at| text.insert(at, '.'));
    text
}
