//! Random soups that depend only on a text. This generator must never change.
//!
//! A soup reads a stream of bytes: first the SHA-256 of the text, which in a survey ends with the index, then the SHA-256 of
//! that digest followed by 1, 2, 3... as eight big-endian bytes. At density one half, each row takes a whole number
//! of bytes, with the high bit on the left, which at 16x16 gives Catagolue's soups. At any other, each cell takes
//! four bytes, and lives if as a big-endian number they are below the density times 2^32, rounded.

mod symmetry;

use sha2::{Digest, Sha256};

use crate::pattern::Bitmap;
pub(crate) use symmetry::SIDE;
pub use symmetry::SoupSymmetry;

/// A soup of this side takes 2 MB, and each thread of a survey holds a few.
pub(crate) const LONGEST_SIDE: u32 = 4096;

/// Fills `seed` with the soup of the text `text` followed by `suffix`.
pub(crate) fn draw(text: &str, suffix: &str, density: f64, seed: &mut Bitmap) {
    let first: [u8; 32] = Sha256::new().chain_update(text).chain_update(suffix).finalize().into();
    let block = |number: u64| -> [u8; 32] {
        Sha256::new().chain_update(first).chain_update(number.to_be_bytes()).finalize().into()
    };
    let mut stream = first.into_iter().chain((1..).flat_map(block));
    let mut byte = || stream.next().expect("the stream has no end");
    let (width, threshold) = (seed.width(), (density * 2f64.powi(32)).round() as u64);
    for y in 0..seed.height() {
        let row = seed.row_mut(y);
        row.fill(0);
        if density == 0.5 {
            for x in (0..width).step_by(8) {
                row[x / 64] |= u64::from(byte().reverse_bits() & 0xff >> 8usize.saturating_sub(width - x)) << (x % 64);
            }
        } else {
            for x in 0..width {
                let value = u32::from_be_bytes([byte(), byte(), byte(), byte()]);
                row[x / 64] |= u64::from(u64::from(value) < threshold) << (x % 64);
            }
        }
    }
}
