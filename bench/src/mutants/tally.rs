//! The counts of the study of mutants.

use std::fmt;
use std::ops::Add;

use crate::client::share;

const LEAST_PERCENT_REPORTED: usize = 95;
const LEAST_PERCENT_LOCATED: usize = 90;

#[derive(Default, Clone, Copy)]
pub struct Tally {
    pub hanging: usize,
    pub harmless: usize,
    pub harmless_reported: usize,
    pub changing: usize,
    pub reported: usize,
    /// The first finding is at a border call that ran the mutated instruction.
    pub located: usize,
    pub reported_by_general_model: usize,
    pub other_workloads: usize,
    pub false_alarms: usize,
}

impl Tally {
    pub fn meets_targets(&self) -> bool {
        100 * self.reported >= LEAST_PERCENT_REPORTED * self.changing
            && 100 * self.located >= LEAST_PERCENT_LOCATED * self.changing
    }
}

impl Add for Tally {
    type Output = Tally;

    fn add(self, other: Tally) -> Tally {
        Tally {
            hanging: self.hanging + other.hanging,
            harmless: self.harmless + other.harmless,
            harmless_reported: self.harmless_reported + other.harmless_reported,
            changing: self.changing + other.changing,
            reported: self.reported + other.reported,
            located: self.located + other.located,
            reported_by_general_model: self.reported_by_general_model + other.reported_by_general_model,
            other_workloads: self.other_workloads + other.other_workloads,
            false_alarms: self.false_alarms + other.false_alarms,
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let of_changing = |part| share(part, self.changing);
        writeln!(out, "{} mutants, and {} left out that hang", self.changing + self.harmless, self.hanging)?;
        writeln!(
            out,
            "  changing and reported       {}, target {LEAST_PERCENT_REPORTED}%",
            of_changing(self.reported)
        )?;
        writeln!(out, "  first finding ran the code  {}, target {LEAST_PERCENT_LOCATED}%", of_changing(self.located))?;
        writeln!(out, "  general model alone         {}", of_changing(self.reported_by_general_model))?;
        writeln!(out, "  its false alarms            {} in {} workloads", self.false_alarms, self.other_workloads)?;
        write!(out, "  harmless but reported       {}", share(self.harmless_reported, self.harmless))
    }
}
