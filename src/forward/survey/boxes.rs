//! Every seed in a box, in classes that behave alike.
//!
//! A seed's index has bit `y * width + x` set if the cell (x, y) lives. Seeds are alike if one is the other moved,
//! and perhaps turned or mirrored by a symmetry of the rule. Only the class's lowest index is run.

use crate::Symmetry;
use crate::pattern::{Bitmap, set_bits};

/// Six bytes of an index. A larger box would take years.
pub(super) const MOST_CELLS: u64 = 48;

pub(super) struct Boxed {
    width: u32,
    height: u32,
    /// The cells of the leftmost column.
    left: u64,
    /// `None` if no two seeds are alike.
    maps: Option<Vec<Map>>,
}

/// A symmetry of the whole box, or, if it transposes, of the largest square in its top left corner.
struct Map {
    symmetry: Symmetry,
    frame: (u32, u32),
    /// The image of each byte of an index.
    bytes: [[u64; 256]; MOST_CELLS as usize / 8],
}

impl Boxed {
    pub fn new(width: u32, height: u32, symmetries: Option<&[Symmetry]>) -> Boxed {
        let map = |&symmetry: &Symmetry| {
            let frame = if symmetry.transpose { (width.min(height), width.min(height)) } else { (width, height) };
            let image = |(x, y): (u32, u32)| {
                let (x, y) = symmetry.apply_in((frame.0.into(), frame.1.into()), x.into(), y.into());
                1 << (y * i64::from(width) + x)
            };
            let images = |bits: u64| -> u64 {
                let cells = set_bits(bits).map(|bit| (bit % width, bit / width));
                cells.filter(|&(x, y)| x < frame.0 && y < frame.1).map(image).sum()
            };
            let bytes = std::array::from_fn(|byte| std::array::from_fn(|bits| images((bits as u64) << (8 * byte))));
            Map { symmetry, frame, bytes }
        };
        let left = (0..height).map(|y| 1 << (y * width)).sum();
        Boxed { width, height, left, maps: symmetries.map(|symmetries| symmetries.iter().map(map).collect()) }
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
    pub fn class(&self, index: u64, mut visit: impl FnMut(u64)) {
        let Some(maps) = self.maps.as_ref().filter(|_| index != 0) else { return visit(index) };
        if index & self.left == 0 || index.trailing_zeros() >= self.width {
            return;
        }
        let width = (1..=self.width).rfind(|x| index >> (x - 1) & self.left != 0).expect("the seed is not empty");
        let height = index.ilog2() / self.width + 1;
        let (mut images, mut found) = ([0; 8], 0);
        let mut sizes = [(0, 0); 8];
        for Map { symmetry, frame, bytes } in maps {
            if width > frame.0 || height > frame.1 {
                continue;
            }
            let (size, signs) =
                (if symmetry.transpose { (height, width) } else { (width, height) }, symmetry.apply(1, 1));
            let gap = |sign: i64, frame: u32, size: u32| if sign < 0 { frame - size } else { 0 };
            let image = bytes.iter().zip(index.to_le_bytes()).fold(0, |all, (table, byte)| all | table[byte as usize]);
            let image = image >> (gap(signs.1, frame.1, size.1) * self.width + gap(signs.0, frame.0, size.0));
            if image < index {
                return;
            }
            if !images[..found].contains(&image) {
                (images[found], sizes[found]) = (image, size);
                found += 1;
            }
        }
        for (image, (width, height)) in images.into_iter().zip(sizes).take(found) {
            for y in 0..=self.height - height {
                (0..=self.width - width).for_each(|x| visit(image << (y * self.width + x)));
            }
        }
    }
}
