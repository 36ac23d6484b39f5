//! A bar on standard error, if that is a terminal and the work is long. There is none while COMMAND runs.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// The bar goes when this is dropped.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    /// Until the files have been read so many times.
    pub fn reading(doing: &'static str, files: &[PathBuf], passes: u64) -> Progress {
        let files = precedent_import::text_files(files).unwrap_or_default();
        let bytes: u64 = files.iter().filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum();
        let start = precedent_import::bytes_read();
        Progress::of(doing, passes * bytes, move || precedent_import::bytes_read() - start)
    }

    pub fn of(doing: &'static str, total: u64, done: impl Fn() -> u64 + Send + 'static) -> Progress {
        let (stop, stopped) = channel();
        let draw = move || {
            let goes_on = |pause| stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout);
            if !goes_on(PATIENCE) {
                return;
            }
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}").expect("it is valid");
            let bar = ProgressBar::new(total).with_style(style).with_message(doing);
            *shown() = Some(bar.clone());
            while goes_on(REDRAW) {
                bar.set_position(done().min(total));
            }
            shown().take();
            bar.finish_and_clear();
        };
        Progress((total > 0 && std::io::stderr().is_terminal()).then(|| (stop, std::thread::spawn(draw))))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}

/// Takes any bar off the screen meanwhile.
pub fn aside(write: impl FnOnce()) {
    match &*shown() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

fn shown() -> std::sync::MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}
