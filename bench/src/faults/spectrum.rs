//! Which methods each test ran, and the Ochiai ranking that follows from it: the baseline for `diagnose`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Deserialize;

#[derive(Default)]
pub struct Spectrum {
    pub failed: BTreeSet<String>,
    passed: BTreeSet<String>,
    scenarios_by_method: BTreeMap<String, BTreeSet<String>>,
}

/// Where a method stands in a ranking with ties.
#[derive(Clone, Copy)]
pub struct Standing {
    above: usize,
    /// Itself included.
    tied: usize,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Line {
    Path { method: String, signature: String, scenario: String },
    Verdict { scenario: String, verdict: String },
}

impl Spectrum {
    /// From the output of `show --only paths`.
    pub fn parse(shown: &str) -> Result<Spectrum> {
        let mut spectrum = Spectrum::default();
        for line in shown.lines() {
            match serde_json::from_str(line)? {
                Line::Path { method, signature, scenario } => {
                    spectrum.scenarios_by_method.entry(method + &signature).or_default().insert(scenario)
                }
                Line::Verdict { scenario, verdict } if verdict == "failed" => spectrum.failed.insert(scenario),
                Line::Verdict { scenario, verdict } if verdict == "passed" => spectrum.passed.insert(scenario),
                Line::Verdict { .. } => continue,
            };
        }
        Ok(spectrum)
    }

    /// A method that no failing test ran has no standing.
    pub fn ochiai_standing(&self, method: &str) -> Option<Standing> {
        let own = self.squared_score(self.scenarios_by_method.get(method)?);
        let scores = || self.scenarios_by_method.values().map(|scenarios| self.squared_score(scenarios));
        (own > 0.0).then(|| Standing {
            above: scores().filter(|score| *score > own).count(),
            tied: scores().filter(|score| *score == own).count(),
        })
    }

    /// The square is one division of whole numbers, so equal scores tie exactly.
    fn squared_score(&self, scenarios: &BTreeSet<String>) -> f64 {
        let [failed, passed] = [&self.failed, &self.passed].map(|tests| tests.intersection(scenarios).count());
        failed.pow(2) as f64 / (self.failed.len() * (failed + passed)).max(1) as f64
    }
}

impl Standing {
    /// With the ties in a random order.
    pub fn expected_rank(self) -> f64 {
        self.above as f64 + (self.tied + 1) as f64 / 2.0
    }

    /// Likewise.
    pub fn chance_within(self, places: usize) -> f64 {
        places.saturating_sub(self.above).min(self.tied) as f64 / self.tied as f64
    }
}
