//! Checksums of bytes, and of results whatever the layout of their JSON.

use std::cell::RefCell;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;
use sha2::{Digest, Sha256};

/// Passes bytes on to `sink`, and hashes them.
pub(super) struct Hashed<W> {
    pub sink: W,
    pub hash: Sha256,
}

impl<W> Hashed<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, hash: Sha256::new() }
    }
}

impl<W: Write> Write for Hashed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.sink.write(bytes)?;
        self.hash.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Sixteen hexadecimal digits for all of `result` but its `checksum`. This function must never change.
///
/// It is taken of the value and not of a file, so a shard may be indented or re-encoded. Null members are left out,
/// so a later version may add keys.
pub(super) fn of_result(result: &impl Serialize) -> String {
    let members = Members::default();
    let mut serializer = serde_json::Serializer::with_formatter(&members, &members);
    result.serialize(&mut serializer).expect("a result is plain data");
    members.keep();
    members.hash.into_inner().finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Holds back the JSON of each member until it is known to belong in the hash.
#[derive(Default)]
struct Members {
    held: RefCell<Vec<u8>>,
    hash: RefCell<Sha256>,
}

impl Members {
    fn keep(&self) {
        let mut held = self.held.borrow_mut();
        if !held.starts_with(b"\"checksum\":") {
            self.hash.borrow_mut().update(&*held);
        }
        held.clear();
    }
}

impl Write for &Members {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Formatter for &Members {
    fn begin_object_key<W: ?Sized + Write>(&mut self, _: &mut W, _: bool) -> io::Result<()> {
        self.keep();
        Ok(())
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.keep();
        writer.write_all(b"}")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, _: bool) -> io::Result<()> {
        writer.write_all(b",").map(|()| self.keep())
    }

    fn write_null<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.held.borrow_mut().clear();
        Ok(())
    }

    /// Reading JSON may change a number's last bit.
    fn write_f64<W: ?Sized + Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        write!(writer, "{}", (value as f32).to_bits())
    }
}
