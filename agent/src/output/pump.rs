//! Takes what the application's threads hand in, and pauses at each tick.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use precedent_store::job::Harvest;
use precedent_trace::{Decoder, Definition, Definitions, Observer, Verdict};

use super::memory_cap::ensure_under_cap;
use super::{Message, Output};
use crate::buffer::Handed;
use crate::sampler::{Governor, Usage};

/// A finding waits for at most two: one until its chunk is taken, and one until its batch is checked.
const TICK: Duration = Duration::from_millis(250);

/// How the JVM ended, and who waits for the results.
pub type Farewell = (Verdict, Sender<Harvest>);

pub struct Pump<'a> {
    inbox: &'a Receiver<Message>,
    output: &'a Output,
    governor: Option<Governor<'a>>,
    /// `None` if nothing is to be done before the exit.
    next_tick: Option<Instant>,
    decoder: Decoder,
}

impl<'a> Pump<'a> {
    pub fn new(inbox: &'a Receiver<Message>, output: &'a Output, is_live: bool) -> Pump<'a> {
        let governor = output.sampler.as_ref().map(Governor::new);
        let next_tick = (is_live || governor.is_some()).then(|| Instant::now() + TICK);
        Pump { inbox, output, governor, next_tick, decoder: Decoder::default() }
    }

    pub fn definitions(&self) -> &Definitions {
        self.decoder.definitions()
    }

    pub fn usage(&self) -> Usage {
        Usage::now(self.output.sampler.as_ref())
    }

    /// `None` at a tick.
    pub fn receive(&mut self) -> Result<Option<Message>> {
        ensure_under_cap()?;
        let patience = self.next_tick.map_or(Some(Duration::MAX), |tick| tick.checked_duration_since(Instant::now()));
        match patience.map_or(Err(RecvTimeoutError::Timeout), |patience| self.inbox.recv_timeout(patience)) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return Ok(Some(received?)),
        }
        self.next_tick = Some(Instant::now() + TICK);
        self.output.buffer.collect();
        let usage = self.usage();
        self.governor.iter_mut().for_each(|governor| governor.tick(usage));
        Ok(None)
    }

    pub fn decode_to_the_end(&mut self, observer: &mut impl Observer) -> Result<Farewell> {
        loop {
            if let Some(farewell) = self.decode(observer, |_, _, _, _| {})? {
                return Ok(farewell);
            }
        }
    }

    /// Until the JVM exits, or with `None` until the next tick. `turn_to` is told the thread of each chunk, and its name.
    pub fn decode<O: Observer>(
        &mut self,
        observer: &mut O,
        mut turn_to: impl FnMut(&mut O, &Definitions, u64, String),
    ) -> Result<Option<Farewell>> {
        let farewell = loop {
            match self.receive()? {
                None => break None,
                Some(Message::Definitions(definitions)) => {
                    definitions.into_iter().for_each(|it| self.decoder.define(it))
                }
                Some(Message::Handed(Handed::Conclusion(conclusion))) => self.decoder.conclude(conclusion, observer)?,
                Some(Message::Handed(Handed::Slot(mut sealed))) => {
                    let name = std::mem::take(&mut sealed.thread_name);
                    self.output.buffer.consume(sealed, |chunk| {
                        turn_to(observer, self.decoder.definitions(), chunk.thread, name);
                        self.decoder.decode(&chunk, observer)
                    })?
                }
                Some(Message::Finish(verdict, reply)) => {
                    self.decoder.finish(observer);
                    break Some((verdict, reply));
                }
            }
        };
        self.decoder.define(Definition::Skipped(self.usage().skipped_calls));
        Ok(farewell)
    }
}
