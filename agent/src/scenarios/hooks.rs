//! The table of the frameworks' methods that get a hook.

use anyhow::{Result, anyhow};
use precedent_bytecode::{Class, Hook, Method, insert_hooks};

use super::{Numbering, Step, junit3, junit4, platform, testng};
use crate::jvm::Object;

/// Makes sense of the object that a hook was passed.
pub(super) type Reader = fn(Option<Object<'_>>, &Numbering) -> Option<Step>;

#[derive(Clone, Copy)]
pub(super) struct Hooked {
    /// In internal form.
    pub classes: &'static [&'static str],
    /// The name, and the beginning of the descriptor.
    pub method: &'static str,
    /// The local variable that `entered` gets: 0 is the receiver.
    pub subject: u16,
    pub entered: Option<Reader>,
    pub returned: Option<Reader>,
    pub threw: Option<Reader>,
}

impl Hooked {
    pub const NOTHING: Hooked =
        Hooked { classes: &[], method: "", subject: 0, entered: None, returned: None, threw: None };

    fn readers(&self) -> [Option<Reader>; MOMENTS] {
        [self.entered, self.returned, self.threw]
    }

    fn names(&self, method: &Method) -> bool {
        self.method.strip_prefix(&*method.name()).is_some_and(|rest| method.descriptor().starts_with(rest))
    }
}

const MOMENTS: usize = 3;

/// `None` for a class that needs no hooks.
pub fn with_hooks(class: &Class<'_>) -> Result<Option<Vec<u8>>> {
    let name = class.name();
    let own: Vec<_> = table().enumerate().filter(|(_, hooked)| hooked.classes.contains(&&*name)).collect();
    if own.is_empty() || class.is_probed() {
        return Ok(None);
    }
    let choose = |method: &Method| {
        let &(row, hooked) = own.iter().find(|(_, hooked)| hooked.names(method))?;
        let [entered, returned, threw] =
            std::array::from_fn(|moment| hooked.readers()[moment].map(|_| (row * MOMENTS + moment) as i32));
        Some(Hook { entered, subject: hooked.subject, returned, threw })
    };
    insert_hooks(class, choose).map_err(|reason| anyhow!("it cannot follow the tests that {name} runs: {reason}"))
}

pub(super) fn reader(number: i32) -> Option<Reader> {
    table().nth(number as usize / MOMENTS)?.readers()[number as usize % MOMENTS]
}

fn table() -> impl Iterator<Item = &'static Hooked> {
    [junit3::HOOKS, junit4::HOOKS, platform::HOOKS, testng::HOOKS].into_iter().flatten()
}
