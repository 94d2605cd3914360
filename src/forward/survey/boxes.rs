//! Every seed in a box, in classes that behave alike.
//!
//! A seed's index has bit `y * width + x` set if the cell (x, y) lives. Seeds are alike if one is the other moved,
//! and perhaps turned or mirrored by a symmetry of the rule. Only the class's lowest index is run.

use crate::Symmetry;
use crate::pattern::{Bitmap, set_bits};

/// A larger box would take years.
pub(super) const MOST_CELLS: u64 = 48;

pub(super) struct Boxed {
    width: u32,
    height: u32,
    /// `None` if no two seeds are alike.
    images: Option<Images>,
}

/// A seed's images under eight symmetries, among which a rule with fewer has repeats. They are all worked out at once,
/// since a branch after each would mostly be mispredicted.
struct Images {
    /// For each byte of an index. A symmetry that transposes acts on the largest square in the box's top left corner.
    bytes: Vec<[[u64; 8]; 256]>,
    transposes: [bool; 8],
    /// By a seed's height and width: the shift that takes each image to the top left corner, and all ones for each that
    /// does not fit in the box.
    by_size: Vec<([u32; 8], [u64; 8])>,
}

impl Images {
    fn new(width: u32, height: u32, symmetries: &[Symmetry]) -> Images {
        let symmetries: [Symmetry; 8] = std::array::from_fn(|at| symmetries[at % symmetries.len()]);
        let frame = |symmetry: Symmetry| {
            if symmetry.transpose { (width.min(height), width.min(height)) } else { (width, height) }
        };
        let image = |symmetry: Symmetry, bits: u64| -> u64 {
            let (cells, (right, bottom)) = (set_bits(bits).map(|bit| (bit % width, bit / width)), frame(symmetry));
            let cells = cells.filter(|&(x, y)| x < right && y < bottom);
            let images = cells.map(|(x, y)| symmetry.apply_in((right.into(), bottom.into()), x.into(), y.into()));
            images.map(|(x, y)| 1 << (y * i64::from(width) + x)).sum()
        };
        let byte =
            |byte: u32| std::array::from_fn(|bits| symmetries.map(|each| image(each, (bits as u64) << (8 * byte))));
        let by_size = |size: u32| {
            let (columns, rows) = (size % width + 1, size / width + 1);
            let fits = |symmetry: Symmetry| columns <= frame(symmetry).0 && rows <= frame(symmetry).1;
            let corners = 1 | 1 << (columns - 1 + (rows - 1) * width) | 1 << (columns - 1) | 1 << ((rows - 1) * width);
            (
                symmetries.map(|symmetry| if fits(symmetry) { image(symmetry, corners).trailing_zeros() } else { 0 }),
                symmetries.map(|symmetry| if fits(symmetry) { 0 } else { u64::MAX }),
            )
        };
        Images {
            bytes: (0..(width * height).div_ceil(8)).map(byte).collect(),
            transposes: symmetries.map(|symmetry| symmetry.transpose),
            by_size: (0..width * height).map(by_size).collect(),
        }
    }
}

impl Boxed {
    pub fn new(width: u32, height: u32, symmetries: Option<&[Symmetry]>) -> Boxed {
        Boxed { width, height, images: symmetries.map(|symmetries| Images::new(width, height, symmetries)) }
    }

    pub fn count(&self) -> u64 {
        1 << (self.width * self.height)
    }

    /// The index that is visited at `position`. Classes crowd at low indices, so the order is scrambled, which
    /// makes progress even and shards equal. Each step is a bijection.
    pub fn index(&self, position: u64) -> u64 {
        let round = |index: u64, odd: u64| {
            let index = index.wrapping_mul(odd) & (self.count() - 1);
            index ^ index >> (self.width * self.height).div_ceil(2)
        };
        [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9].into_iter().fold(position, round)
    }

    pub fn draw(&self, index: u64, seed: &mut Bitmap) {
        for y in 0..self.height {
            seed.row_mut(y as usize)[0] = index >> (y * self.width) & ((1 << self.width) - 1);
        }
    }

    /// Calls `visit` with each index of the class, if `index` is its lowest.
    #[inline]
    pub fn class(&self, index: u64, mut visit: impl FnMut(u64)) {
        let Some(Images { bytes, transposes, by_size }) = self.images.as_ref().filter(|_| index != 0) else {
            return visit(index);
        };
        let row = (1 << self.width) - 1;
        let columns = (0..self.height).fold(0, |all, y| all | index >> (y * self.width)) & row;
        let (width, height) = (columns.ilog2() + 1, index.ilog2() / self.width + 1);
        let (shifts, misfits) = &by_size[((height - 1) * self.width + width - 1) as usize];
        let mut images = [0; 8];
        for (table, byte) in bytes.iter().zip(index.to_le_bytes()) {
            (0..8).for_each(|at| images[at] |= table[usize::from(byte)][at]);
        }
        (0..8).for_each(|at| images[at] = images[at] >> shifts[at] | misfits[at]);
        if (columns & 1 == 0) | (index & row == 0) | (images.into_iter().fold(index, u64::min) < index) {
            return;
        }
        for (at, &image) in images.iter().enumerate() {
            if image != u64::MAX && !images[..at].contains(&image) {
                let (width, height) = if transposes[at] { (height, width) } else { (width, height) };
                for y in 0..=self.height - height {
                    (0..=self.width - width).for_each(|x| visit(image << (y * self.width + x)));
                }
            }
        }
    }
}
