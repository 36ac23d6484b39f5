//! The calls of a hot loop are analysed in bulk, which must change no result.

use precedent_analysis::{Checker, Learner, Model, Runs};
use precedent_import::Trace;
use precedent_trace::{Call, Ending, Observer, Repeats};

use crate::harness::Lab;

struct Taking<O> {
    observer: O,
    in_bulk: bool,
    repeats: usize,
}

impl<O: Observer> Observer for Taking<O> {
    fn entered(&mut self, call: &Call<'_>) {
        self.observer.entered(call);
    }

    fn ended(&mut self, call: &Call<'_>, ending: &Ending<'_>) {
        self.observer.ended(call, ending);
    }

    fn repeated(&mut self, repeats: &Repeats<'_>) {
        self.repeats += repeats.shifts.len();
        if self.in_bulk { self.observer.repeated(repeats) } else { repeats.one_by_one(&mut self.observer) }
    }
}

#[test]
fn repeats_give_the_same_model_and_findings_in_bulk_as_one_by_one() {
    let lab = Lab::new();
    let [good, bad] = [("good", "-Dsound"), ("bad", "-Dfault")].map(|(folder, setting)| {
        lab.run(&format!("precedent record -o {folder} --include Loops --include Loops$Sums -- java {setting} Loops"))
            .expect(0);
        Trace::find(&[lab.path(folder)]).unwrap().remove(0)
    });
    let learn = |in_bulk| {
        let mut taking = Taking { observer: Learner::new(good.run.clone()), in_bulk, repeats: 0 };
        let replayed = good.replay(&mut taking).unwrap();
        assert!(taking.repeats > 17_000, "only {} calls were repeats", taking.repeats);
        taking.observer.finish(replayed.definitions(), replayed.verdict)
    };
    let (mut model, other): (Model, Model) = (learn(true), learn(false));
    assert!(model.to_text() == other.to_text());

    model.merge(other, Runs::Distinct);
    let [in_bulk, one_by_one] = [true, false].map(|in_bulk| {
        let mut taking = Taking { observer: Checker::new(&model, &bad.run), in_bulk, repeats: 0 };
        let replayed = bad.replay(&mut taking).unwrap();
        let findings = taking.observer.finish(replayed.definitions()).to_vec();
        assert!(findings.len() >= 3 && findings.iter().any(|finding| finding.count == 99), "{findings:#?}");
        (serde_json::to_string(&findings).unwrap(), taking.observer.coverage().checked_calls)
    });
    assert_eq!(in_bulk, one_by_one);
}
