//! The shares that the study of faults reports, and their targets.

use std::fmt;

use super::spectrum::Standing;
use crate::client::share;

const LEAST_PERCENT_FLAGGED: usize = 85;
const MOST_PERCENT_HELD_OUT_FLAGGED: usize = 10;
const LEAST_PERCENT_IN_FIRST_THREE: usize = 80;

#[derive(Default)]
pub struct Tally {
    pub faults: Vec<Outcome>,
    pub held_out: usize,
    pub held_out_flagged: usize,
}

/// Of one fault. The default is a miss on every measure.
#[derive(Default)]
pub struct Outcome {
    pub failing_tests: usize,
    pub flagged_tests: usize,
    pub rank: Option<usize>,
    pub ochiai: Option<Standing>,
}

impl Tally {
    pub fn absorb(&mut self, other: Tally) {
        self.faults.extend(other.faults);
        self.held_out += other.held_out;
        self.held_out_flagged += other.held_out_flagged;
    }

    pub fn meets_targets(&self) -> bool {
        100 * self.wholly_flagged() >= LEAST_PERCENT_FLAGGED * self.faults.len()
            && 100 * self.held_out_flagged <= MOST_PERCENT_HELD_OUT_FLAGGED * self.held_out
            && 100 * self.within(3) >= LEAST_PERCENT_IN_FIRST_THREE * self.faults.len()
            // By expected rank a tie is never first, so this is the harder of the two to beat.
            && self.within(1) as f64 > self.ochiai_by_chance(1)
    }

    fn wholly_flagged(&self) -> usize {
        self.faults.iter().filter(|fault| fault.failing_tests > 0 && fault.flagged_tests == fault.failing_tests).count()
    }

    fn within(&self, places: usize) -> usize {
        self.faults.iter().filter_map(|fault| fault.rank).filter(|rank| *rank <= places).count()
    }

    fn ochiai_by_expected_rank(&self, places: usize) -> usize {
        self.standings().filter(|standing| standing.expected_rank() <= places as f64).count()
    }

    fn ochiai_by_chance(&self, places: usize) -> f64 {
        self.standings().fold(0.0, |sum, standing| sum + standing.chance_within(places))
    }

    fn standings(&self) -> impl Iterator<Item = Standing> {
        self.faults.iter().filter_map(|fault| fault.ochiai)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let of_faults = |part| share(part, self.faults.len());
        let (flagged, held_out) = (of_faults(self.wholly_flagged()), share(self.held_out_flagged, self.held_out));
        writeln!(out, "  every failing test flagged  {flagged}, target {LEAST_PERCENT_FLAGGED}%")?;
        writeln!(out, "  held-out tests flagged      {held_out}, target at most {MOST_PERCENT_HELD_OUT_FLAGGED}%")?;
        let in_first_three = format!("{LEAST_PERCENT_IN_FIRST_THREE}%");
        for (title, places, target) in [("in the first three", 3, &*in_first_three), ("first", 1, "above Ochiai")] {
            writeln!(out, "  {title:<28}{}, target {target}", of_faults(self.within(places)))?;
            writeln!(
                out,
                "    Ochiai, ties at random    {} by expected rank, {:.1}% by chance",
                of_faults(self.ochiai_by_expected_rank(places)),
                100.0 * self.ochiai_by_chance(places) / self.faults.len().max(1) as f64
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rank = self.rank.map_or("-".to_owned(), |rank| rank.to_string());
        let ochiai = self.ochiai.map_or("-".to_owned(), |standing| standing.expected_rank().to_string());
        write!(
            out,
            "flagged {:>3} of {:<3}  place {rank:<3} Ochiai {ochiai:<5}",
            self.flagged_tests, self.failing_tests
        )
    }
}
