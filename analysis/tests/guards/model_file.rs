//! What a model keeps for guards.

use precedent_analysis::Model;

use crate::program::Argument::{Int, Str};
use crate::program::*;

fn text(model: &Model) -> String {
    String::from_utf8(model.to_text()).unwrap()
}

fn random_calls(roll: &mut impl FnMut(i64) -> i64) -> Vec<Construction> {
    let call = |_| {
        let choice = roll(4);
        let step = |index: i64| {
            let name = ["a", "b", "c"][((index + roll(2) * (choice / 3)) % (1 + choice % 3)) as usize];
            (name, vec![Int(choice + index.min(2)), Str(["tea", "milk"][roll(1 + choice % 2) as usize])])
        };
        Construction { choice, steps: (0..2 * choice).map(step).collect() }
    };
    (0..24).map(call).collect()
}

#[test]
fn runs_merge_in_any_order_and_all_that_was_learned_is_accepted() {
    for seed in 0..20 {
        let mut roll = dice(seed);
        let [a, b, c] = [(); 3].map(|()| random_calls(&mut roll));
        let written = text(&learn_runs(&[&a, &b, &c]));
        assert_eq!(written, text(&learn_runs(&[&c, &a, &b])));
        let mut model = Model::from_text(&written).unwrap();
        assert_eq!(text(&model), written);
        model.scope.push(Default::default());
        for criterion in ["weak", "strong", "equivalence"] {
            model.scope[1] = ("criterion".into(), criterion.into());
            assert_eq!(check(&model, &[&a[..], &b, &c].concat()), [""; 0]);
        }
    }
}

#[test]
fn a_secret_is_forgotten() {
    let mut model = learn(&[Construction { choice: 1, steps: vec![("login", vec![Str("open-sesame")])] }]);
    model.forget_texts(|text| text.contains("sesame"));
    assert!(text(&model).contains("guarded") && !text(&model).contains("sesame"));
}

#[test]
fn a_method_with_too_many_steps_keeps_none() {
    let mut roll = dice(1);
    let call = |_| {
        let steps = (0..20).map(|_| (["a", "b", "c", "d"][roll(4) as usize], Vec::new()));
        Construction { choice: 0, steps: steps.collect() }
    };
    let calls: Vec<Construction> = (0..60).map(call).collect();
    for model in [learn(&calls), learn_runs(&[&calls[..30], &calls[30..]])] {
        assert!(text(&model).contains("guarded null"));
        assert_eq!(Model::from_text(&text(&model)).unwrap(), model);
    }
}

#[test]
fn a_model_that_lost_any_line_is_refused_or_usable() {
    let calls = repeated(&[construction(1, "a b"), construction(2, "a c")], 3);
    let written = text(&learn_runs(&[&calls, &calls]));
    for lost in 0..written.lines().count() {
        let kept: Vec<&str> = written.lines().enumerate().filter(|(index, _)| *index != lost).map(|l| l.1).collect();
        if let Ok(model) = Model::from_text(&kept.join("\n")) {
            check(&model, &calls);
        }
    }
}
