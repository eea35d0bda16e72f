use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SetupError;
use crate::Usage;

const DEFAULT_CURRENCY: &str = "USD";
const HIGHEST_PRICE: f64 = 1e9;

/// What the provider charges for a million tokens. With them, traces and figures show money.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "ModelPrices")]
pub struct Prices {
    pub input: f64,
    pub output: f64,
    /// For input that the provider had cached. Defaults to `input`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cached_input: Option<f64>,
    /// Three capital letters. Defaults to `USD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ModelCost")]
pub struct Cost {
    pub currency: String,
    /// Of that currency's unit.
    pub millionths: u64,
}

impl Prices {
    fn currency(&self) -> &str {
        self.currency.as_deref().unwrap_or(DEFAULT_CURRENCY)
    }

    pub(super) fn check(&self) -> Result<(), SetupError> {
        let mut prices = [self.input, self.output].into_iter().chain(self.cached_input);
        if !prices.all(|price| (0.0..=HIGHEST_PRICE).contains(&price)) {
            return Err(SetupError::new(phrase!(
                "`prices` go from 0 to {HIGHEST_PRICE}",
                "los precios de `prices` van de 0 a {HIGHEST_PRICE}"
            )));
        }
        if !matches!(self.currency().as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'A'..=b'Z']) {
            return Err(SetupError::new(phrase!(
                "`prices.currency` is three capital letters, such as `EUR`",
                "`prices.currency` son tres letras mayúsculas, como `EUR`"
            )));
        }
        Ok(())
    }

    pub fn of(&self, Usage { input, output, cached }: Usage) -> Cost {
        let millionths = f64::from(input.saturating_sub(cached)) * self.input
            + f64::from(cached) * self.cached_input.unwrap_or(self.input)
            + f64::from(output) * self.output;
        Cost { currency: self.currency().to_owned(), millionths: millionths.round() as u64 }
    }
}
