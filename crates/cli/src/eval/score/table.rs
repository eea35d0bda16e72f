//! A report as a person reads it.

use std::collections::BTreeMap;

use anyhow::Result;
use cauce_agent::Usage;

use super::{Mistake, Report, Routing, Share, Tally};
use crate::output::{self, BOLD, DIM, count};

const MISTAKES_SHOWN: usize = 10;

impl Report {
    pub fn show(&self) -> Result<()> {
        let reader = self.model.as_deref().unwrap_or("the built-in reader");
        let cases = count(self.cases, "case");
        output::line(format_args!("{BOLD}{}{BOLD:#}: {cases}, read by {reader}", self.file))?;
        if let Some(Routing { in_scope, out_of_scope, ties }) = &self.routing {
            row("in scope", *in_scope)?;
            row("out of scope", *out_of_scope)?;
            if let Some((first, second)) = in_scope.percent().zip(out_of_scope.percent()) {
                output::line(format_args!("  {:13}{:5.1}%", "mean", first.midpoint(second)))?;
            }
            output::line(format_args!("  {}", count(*ties, "tie")))?;
        }
        if let Some(Tally { right, wrong, missed, blank }) = self.values {
            let of = right + wrong + missed;
            for (label, right) in [("right", right), ("wrong", wrong), ("asked again", missed)] {
                row(label, Share { right, of })?;
            }
            if blank > 0 {
                output::line(format_args!("  {} rightly gave no value", count(blank, "case")))?;
            }
        }
        if self.model.is_some() {
            let (calls, Usage { input, output, .. }) =
                (count(self.model_calls, "call"), self.tokens);
            let seconds = self.milliseconds / 1000;
            output::line(format_args!("  {calls}, {input} + {output} tokens, {seconds} s"))?;
        }
        if let Some(trouble) = &self.trouble {
            let cases = count(self.fallbacks, "case");
            output::line(format_args!("  the built-in reader took over in {cases}: {trouble}"))?;
        }
        self.show_confusions()
    }

    /// The commonest first, and wrong answers before none.
    fn show_confusions(&self) -> Result<()> {
        let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for Mistake { text, variable, expected, found } in &self.mistakes {
            groups.entry((found.is_none(), variable, expected, found)).or_default().push(text);
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, texts)| std::cmp::Reverse(texts.len()));
        for ((_, variable, expected, found), texts) in groups.iter().take(MISTAKES_SHOWN) {
            let name = variable.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            let [expected, found] = [expected, found].map(|it| it.as_deref().unwrap_or("-"));
            let (times, example) = (texts.len(), texts.first().unwrap_or(&""));
            output::line(format_args!(
                "  {times:3} × {name}{expected} → {found}  {DIM}{example:?}{DIM:#}"
            ))?;
        }
        if groups.len() > MISTAKES_SHOWN {
            output::line(format_args!("  --json lists all {} mistakes", self.mistakes.len()))?;
        }
        Ok(())
    }
}

impl Share {
    fn percent(self) -> Option<f64> {
        (self.of > 0).then(|| 100.0 * self.right as f64 / self.of as f64)
    }
}

fn row(label: &str, share: Share) -> Result<()> {
    let Some(percent) = share.percent() else { return Ok(()) };
    output::line(format_args!("  {label:13}{percent:5.1}%  {} of {}", share.right, share.of))
}
