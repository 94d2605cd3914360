//! Small patterns, run for a few generations on one tile and put in a standard position.

use fearless_simd::Level;

use crate::forward::kernel::{Kernel, with_logic};
use crate::forward::tiles::TileRows;
use crate::pattern::{Bitmap, Rect, SmallShape};
use crate::simd::dispatch;
use crate::{Rule, Symmetry, simd};

/// The generations in which a [`SmallShape`] in the middle of a tile cannot leave it.
pub(super) const STAGE: usize = 8;

/// What a small pattern has become after a [`STAGE`].
pub(super) enum Later {
    /// One image stands for all that are alike under the rule's symmetries.
    Small(SmallShape),
    Large(Bitmap),
}

pub(super) struct SmallStepper {
    kernel: Kernel,
    symmetries: Vec<Symmetry>,
    pub level: Level,
}

impl SmallStepper {
    pub fn new(rule: &Rule) -> SmallStepper {
        SmallStepper { kernel: Kernel::new(rule), symmetries: rule.symmetries(), level: simd::best() }
    }

    /// The populations of `shape` during a stage, and what follows them.
    pub fn run(&self, shape: &SmallShape) -> ([u64; STAGE], Later) {
        let (mut tile, mut populations) = (TileRows::default(), [0; STAGE]);
        (STAGE..).zip(shape).for_each(|(y, &row)| *tile.get_mut(y) = u32::from(row) << STAGE);
        with_logic!(&self.kernel, self.level, |simd, logic| tile.run_alone(simd, logic, &mut populations));
        let later = dispatch!(self.level, _ => {
            let Rect { x, y, width, height } = tile.bounds().unwrap_or(Rect::sized(1, 1));
            let row = |down: usize| tile.get((y as usize + down) % 32) >> x;
            if width.max(height) <= 16 {
                Later::Small(self.standard(std::array::from_fn(|down| row(down) as u16), width as u32, height as u32))
            } else {
                Later::Large(bitmap(width as usize, height as usize, &row))
            }
        });
        (populations, later)
    }

    /// The image with the least hash. Should two tie, alike shapes may get different images, which only costs time.
    #[inline(always)]
    fn standard(&self, shape: SmallShape, width: u32, height: u32) -> SmallShape {
        let mut images = [[[[0; 32]; 2]; 2]; 2];
        for (images, (rows, width)) in images.iter_mut().zip([(shape, width), (transposed(shape), height)]) {
            for y in 0..16 {
                let mirrored = rows[y].reverse_bits() >> (16 - width);
                (images[0][0][y], images[0][1][15 - y]) = (rows[y], rows[y]);
                (images[1][0][y], images[1][1][15 - y]) = (mirrored, mirrored);
            }
        }
        let mut best = (u64::MAX, &shape);
        for symmetry in &self.symmetries {
            let (backwards, upside_down) = symmetry.reorder(symmetry.negate_x, symmetry.negate_y);
            let rows = &images[usize::from(symmetry.transpose)][usize::from(backwards)][usize::from(upside_down)];
            let top = if upside_down { 16 - symmetry.reorder(width, height).1 } else { 0 };
            let image: &SmallShape = rows[top as usize..].first_chunk().expect("16 empty rows follow");
            let [a, b, c, d]: [u64; 4] = bytemuck::cast(*image);
            let hash = a ^ b.rotate_left(13) ^ c.rotate_left(27) ^ d.rotate_left(41);
            best = std::hint::select_unpredictable(hash < best.0, (hash, image), best);
        }
        *best.1
    }
}

/// Swaps the two corners of squares of 16, 8, 4 and 2 cells (Warren, "Hacker's Delight").
#[inline(always)]
fn transposed(mut rows: SmallShape) -> SmallShape {
    for (half, left) in [(8, 0x00ff), (4, 0x0f0f), (2, 0x3333), (1, 0x5555)] {
        let before = rows;
        for y in 0..16 {
            let (own, other) = (before[y], before[y ^ half]);
            rows[y] =
                if y & half == 0 { own & left | other << half & !left } else { own & !left | other >> half & left };
        }
    }
    rows
}

/// A shape in a box that just holds it, if it has a live cell in its first row and column.
pub(super) fn shape_bitmap(shape: &SmallShape) -> Bitmap {
    let width = 16 - shape.iter().fold(1, |all, row| all | row).leading_zeros() as usize;
    bitmap(width, 1 + shape.iter().rposition(|&row| row != 0).unwrap_or(0), &|y| shape[y].into())
}

fn bitmap(width: usize, height: usize, row: &dyn Fn(usize) -> u32) -> Bitmap {
    let mut bitmap = Bitmap::new(width, height);
    (0..height).for_each(|y| bitmap.row_mut(y)[0] = row(y).into());
    bitmap
}
