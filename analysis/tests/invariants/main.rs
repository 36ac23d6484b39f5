//! Value invariants, driven through the public learner, checker and model.

mod detection;
mod implication;
mod laws;
mod model_file;
mod program;
mod properties;
mod silence;
