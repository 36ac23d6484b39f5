//! Reads records on one thread, and takes them on another.

use std::path::Path;
use std::sync::mpsc;

use anyhow::Result;
use regex::bytes::Regex;

use super::layout::Layout;
use super::records::{self, Record};

const BATCH_RECORDS: usize = 512;
const BATCH_BYTES: usize = 256 << 10;

/// Gives the number of lines.
pub(super) fn read(
    path: &Path,
    layout: &Layout,
    id: Option<&Regex>,
    mut take: impl FnMut(&Record) -> Result<()>,
) -> Result<u64> {
    std::thread::scope(|scope| {
        let ((to_taker, full), (to_reader, used)) = (mpsc::sync_channel::<Vec<Record>>(4), mpsc::channel());
        let reader = scope.spawn(move || {
            let (mut batch, mut spare, mut bytes) = (Vec::new(), Vec::<Record>::new(), 0);
            let lines = records::read(path, layout, |record| {
                record.ids.clear();
                let ids = id.iter().flat_map(|id| id.find_iter(&record.text)).filter(|id| !id.is_empty());
                record.ids.extend(ids.map(|id| id.range()));
                bytes += record.text.len();
                batch.push(std::mem::replace(record, spare.pop().unwrap_or_default()));
                if batch.len() == BATCH_RECORDS || bytes > BATCH_BYTES {
                    to_taker.send(std::mem::replace(&mut batch, Vec::with_capacity(BATCH_RECORDS)))?;
                    spare.extend(used.try_iter().flatten().filter(|it: &Record| it.text.capacity() < 4096));
                    bytes = 0;
                }
                Ok(())
            })?;
            to_taker.send(batch)?;
            Ok(lines)
        });
        for batch in full {
            batch.iter().try_for_each(&mut take)?;
            // The reader may be done.
            drop(to_reader.send(batch));
        }
        reader.join().expect("reading does not panic")
    })
}
