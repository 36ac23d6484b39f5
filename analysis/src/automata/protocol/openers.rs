//! Which events allow a forbidden one again.

use rustc_hash::FxHashMap;

use super::samples::{BOUNDARY, Kind, Kinds, MAX_KINDS, Samples, has, members, only};

/// Few events, of which one always stands between a closer and the guarded event. So every sample passes the gate.
///
/// No closer may ever come directly before the guarded event.
pub(super) fn openers(guarded: Kind, closers: Kinds, samples: &Samples) -> Kinds {
    // The events between a closer and the guarded event, and how often each event came after a closer at all.
    let mut gaps: FxHashMap<Kinds, u64> = FxHashMap::default();
    let mut tried = [0; MAX_KINDS];
    let mut last_in_gap = [0; MAX_KINDS];
    for (sequence, count) in &samples.sequences {
        let mut previous = BOUNDARY;
        let mut since_closer = has(closers, BOUNDARY).then_some(0);
        for &kind in sequence {
            if let Some(gap) = since_closer.take_if(|_| kind == guarded) {
                *gaps.entry(gap).or_default() += count;
                last_in_gap[usize::from(previous)] += count;
            }
            previous = kind;
            if has(closers, kind) {
                since_closer = Some(0);
            } else if let Some(gap) = since_closer.as_mut().filter(|gap| !has(**gap, kind)) {
                *gap |= only(kind);
                tried[usize::from(kind)] += count;
            }
        }
    }

    let mut openers = gaps.keys().filter(|gap| gap.count_ones() == 1).fold(0, |all, gap| all | gap);
    gaps.retain(|gap, _| gap & openers == 0);
    while !gaps.is_empty() {
        let mut explained = [0; MAX_KINDS];
        for (&gap, count) in &gaps {
            members(gap).for_each(|kind| explained[usize::from(kind)] += count);
        }
        // Gaps explained times rate of success. By the first alone, the most frequent bystander would win.
        // Of equals, the later event is the likelier cause.
        let merit = |kind: usize| ((explained[kind] as f64).powi(2) / tried[kind].max(1) as f64, last_in_gap[kind]);
        let best = (0..MAX_KINDS).fold(0, |best, kind| if merit(kind) > merit(best) { kind } else { best });
        openers |= only(best as Kind);
        gaps.retain(|gap, _| gap & openers == 0);
    }
    openers
}
