//! Turning, cropping and combining sets of cells, a word at a time.

use super::cells::{Cells, CellsBuilder, Rect, bits_between, set_bits};
use crate::symmetry::Symmetry;

impl Cells {
    /// The image about the cell (0, 0).
    pub fn transformed(&self, symmetry: Symmetry) -> Cells {
        // Words are sorted by row or, for a transposed image, by column.
        let mirrored = |(x, y, word): (i64, i64, u64)| {
            let (x, word) = if symmetry.negate_x { (-x - 63, word.reverse_bits()) } else { (x, word) };
            let (major, minor) = symmetry.reorder(if symmetry.negate_y { -y } else { y }, x);
            (major, minor, word)
        };
        let (mut words, mut image) = (Vec::from_iter(self.words().map(mirrored)), CellsBuilder::default());
        words.sort_unstable();
        if !symmetry.transpose {
            words.into_iter().for_each(|(y, x, word)| image.bits(x, y, word));
            return image.finish();
        }
        let mut columns = [0; 64];
        for square in words.chunk_by(|a, b| (a.0, a.1 >> 6) == (b.0, b.1 >> 6)) {
            let ((left, y, _), mut occupied) = (square[0], 0);
            for &(_, y, word) in square {
                occupied |= word;
                set_bits(word).for_each(|bit| columns[bit as usize] |= 1 << (y & 63));
            }
            for bit in set_bits(occupied) {
                image.word(y & !63, left + i64::from(bit), std::mem::take(&mut columns[bit as usize]));
            }
        }
        image.finish()
    }

    /// The image when `frame` is turned and its top left then put at (0, 0).
    pub fn transformed_in(&self, frame: Rect, symmetry: Symmetry) -> Cells {
        let (dx, dy) = symmetry.apply_in((frame.width, frame.height), -frame.x, -frame.y);
        self.transformed(symmetry).translated(dx, dy)
    }

    /// The cells inside `rect`, where they are.
    pub fn cropped(&self, rect: Rect) -> Cells {
        let mut inside = CellsBuilder::default();
        for (x, y, word) in self.words().skip_while(|word| word.1 < rect.y).take_while(|word| word.1 < rect.bottom()) {
            inside.word(x, y, word & bits_between(rect.x - x, rect.right() - x));
        }
        inside.finish()
    }

    pub fn union(&self, other: &Cells) -> Cells {
        self.combined(other, |ours, theirs| ours | theirs)
    }

    pub fn intersection(&self, other: &Cells) -> Cells {
        self.combined(other, |ours, theirs| ours & theirs)
    }

    pub fn difference(&self, other: &Cells) -> Cells {
        self.combined(other, |ours, theirs| ours & !theirs)
    }

    /// Applies bitwise `logic`, which must leave empty space empty.
    pub fn combined(&self, other: &Cells, logic: impl Fn(u64, u64) -> u64) -> Cells {
        let mut sides = [self, other].map(|cells| cells.words().map(|(x, y, word)| ((y, x), word)).peekable());
        let mut result = CellsBuilder::default();
        while let Some(place) = sides.iter_mut().filter_map(|side| Some(side.peek()?.0)).min() {
            let [ours, theirs] =
                sides.each_mut().map(|side| side.next_if(|next| next.0 == place).map_or(0, |(_, word)| word));
            result.word(place.1, place.0, logic(ours, theirs));
        }
        result.finish()
    }
}
