//! GK-tail, driven through the public learner, checker and model.

mod criteria;
mod enforcement;
mod model_file;
mod program;
