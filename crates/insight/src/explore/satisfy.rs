//! Values that make a condition hold, where there is no flow to run.

use cauce_json::Values;
use cauce_template::{Condition, Setting};

use super::{
    sketch::Sketch,
    solve::{Gap, Seen, Solver},
};

const MOST_TRIES: usize = 64;

/// The values, with as many changes to those that are free as the condition takes.
pub fn satisfy(
    condition: &Condition,
    values: Values,
    setting: &Setting,
    is_free: &dyn Fn(&str) -> bool,
) -> Option<Values> {
    let measured = |values: Values| {
        let seen = Seen(values.iter().map(|(name, value)| (&**name, value.clone())).collect());
        (Solver { seen: &seen, setting }.gap(condition, true), values)
    };
    let mut untried = vec![measured(values)];
    for _ in 0..MOST_TRIES {
        let (nearest, _) = untried.iter().enumerate().min_by_key(|(_, (gap, _))| gap.tests)?;
        let (Gap { tests, wishes }, values) = untried.remove(nearest);
        if tests == 0 {
            return Some(values);
        }
        for wish in wishes.into_iter().filter(|wish| is_free(&wish.variable)) {
            let mut values = values.clone();
            let value = values.entry(wish.variable.clone()).or_default();
            let mut sketch = Sketch::of(value.view());
            *sketch.place(&wish.path) = wish.value;
            *value = sketch.to_json(&wish.variable);
            untried.push(measured(values));
        }
    }
    None
}
