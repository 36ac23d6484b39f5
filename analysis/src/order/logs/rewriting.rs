//! Rewrites a scenario's values as numbers, so that the pattern of their reuse survives and the values do not.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Strategy {
    /// 0 if new, else the number of distinct values so far less the index of its first appearance.
    Instantiation,
    /// 0 if new, else the positions since its last use.
    Access,
    /// The index of its first appearance.
    GlobalOrder,
}

impl Strategy {
    pub const ALL: [Strategy; 3] = [Strategy::Instantiation, Strategy::Access, Strategy::GlobalOrder];

    pub fn rewrite(self, values: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
        let mut seen: FxHashMap<u32, (u32, u32)> = FxHashMap::default();
        (0..).zip(values).map(move |(position, value)| {
            let distinct = seen.len() as u32;
            let (index, last_use) = seen.entry(value).or_insert((distinct, position));
            let distance = position - std::mem::replace(last_use, position);
            match self {
                Strategy::Instantiation => distinct - *index,
                Strategy::Access => distance,
                Strategy::GlobalOrder => *index,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_strategy_rewrites_the_papers_example() {
        let rewritten = |strategy: Strategy| strategy.rewrite("AABCDADAC".chars().map(u32::from)).collect::<Vec<_>>();
        assert_eq!(rewritten(Strategy::GlobalOrder), [0, 0, 1, 2, 3, 0, 3, 0, 2]);
        assert_eq!(rewritten(Strategy::Instantiation), [0, 1, 0, 0, 0, 4, 1, 4, 2]);
        assert_eq!(rewritten(Strategy::Access), [0, 1, 0, 0, 0, 4, 2, 2, 5]);
    }
}
