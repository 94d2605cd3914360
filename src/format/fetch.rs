//! Getting the bytes of a file or of standard input, within a budget.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use super::detect;
use super::limits::MAX_INPUT_BYTES;
use crate::error::{Error, Limit, Result};
use crate::meter::Meter;

pub(super) const STANDARD_INPUT: &str = "standard input";

const CHUNK: usize = 1 << 16;
/// How often a wait for input looks at the budget.
const POLL: Duration = Duration::from_millis(20);

/// The bytes of a file, which `meter` then holds.
pub(super) fn file(path: &Path, meter: &Meter) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        let path = path.to_owned();
        return stream(move || File::open(path), meter);
    }
    require_within_limit(metadata.len())?;
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    meter.afford(metadata.len())?;
    bytes.reserve_exact(metadata.len() as usize);
    while file.by_ref().take(CHUNK as u64).read_to_end(&mut bytes)? > 0 {
        meter.tick_using(CHUNK / 8, || bytes.len() as u64)?;
        require_within_limit(bytes.len() as u64)?;
    }
    meter.hold(bytes.len() as u64).map(|()| bytes)
}

/// The bytes of standard input, which `meter` then holds.
pub(super) fn standard_input(meter: &Meter) -> Result<Vec<u8>> {
    stream(|| Ok(io::stdin()), meter)
}

/// Reads a pipe, a terminal or a device. Opening or reading one can block for ever, so another thread does it.
/// If the budget ends first, that thread lingers until its read returns.
fn stream<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static, meter: &Meter) -> Result<Vec<u8>> {
    let (sender, chunks) = sync_channel(4);
    let pump = move || open().and_then(|input| forward(input, &sender)).or_else(|error| sender.send(Err(error)));
    (thread::Builder::new().stack_size(2 * CHUNK).spawn(pump))
        .map_err(|error| Error::gave_up(Limit::Memory, format_args!("no thread could be started to read: {error}")))?;
    let mut bytes = Vec::new();
    loop {
        match chunks.recv_timeout(POLL) {
            Ok(chunk) => {
                let before = bytes.len();
                bytes.extend(chunk?);
                // What starts as binary data is refused before the rest, which may be endless, is read.
                if before < CHUNK && bytes.len() >= CHUNK {
                    detect::require_readable(&bytes)?;
                }
                require_within_limit(bytes.len() as u64)?;
                // However little comes, the wait for it may have been long.
                meter.tick_using(4 * CHUNK, || bytes.len() as u64)?;
            }
            Err(RecvTimeoutError::Timeout) => meter.check()?,
            Err(RecvTimeoutError::Disconnected) => return meter.hold(bytes.len() as u64).map(|()| bytes),
        }
    }
}

/// Sends all of `input`, unless the receiver leaves.
fn forward(mut input: impl Read, sender: &SyncSender<io::Result<Vec<u8>>>) -> io::Result<()> {
    let mut chunk = vec![0; CHUNK];
    loop {
        match input.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
            Ok(length) if length == 0 || sender.send(Ok(chunk[..length].to_vec())).is_err() => return Ok(()),
            Ok(_) => {}
        }
    }
}

fn require_within_limit(length: u64) -> Result<()> {
    if length > MAX_INPUT_BYTES {
        return Err(Error::input(format!("the input is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)));
    }
    Ok(())
}
