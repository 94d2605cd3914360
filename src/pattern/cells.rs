//! A set of cells, compact whether it is dense or scattered.
//!
//! Rows are cut into words of 64 cells at multiples of 64, with bit 0 on the left. Only non-zero words are kept,
//! in reading order, and words side by side share one span. A busy field so takes about a bit a cell, and equal
//! sets are stored alike.

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rect {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

impl Rect {
    pub fn sized(width: i64, height: i64) -> Rect {
        Rect { x: 0, y: 0, width, height }
    }

    /// The first column past the rectangle.
    pub fn right(&self) -> i64 {
        self.x + self.width
    }

    /// The first row past the rectangle.
    pub fn bottom(&self) -> i64 {
        self.y + self.height
    }

    pub fn is_empty(&self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    pub fn contains(&self, x: i64, y: i64) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub fn grown(&self, by: i64) -> Rect {
        Rect { x: self.x - by, y: self.y - by, width: self.width + 2 * by, height: self.height + 2 * by }
    }

    /// The least rectangle that holds both. An empty one adds nothing.
    pub fn union(&self, other: &Rect) -> Rect {
        if self.is_empty() || other.is_empty() {
            return if other.is_empty() { *self } else { *other };
        }
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Rect { x, y, width: self.right().max(other.right()) - x, height: self.bottom().max(other.bottom()) - y }
    }

    /// What both hold, which may be empty.
    pub fn intersection(&self, other: &Rect) -> Rect {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Rect { x, y, width: (right - x).max(0), height: (bottom - y).max(0) }
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = (i64, i64)> + Clone {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| (x, y)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Span {
    y: i64,
    x: i64,
    /// The span's words run from here to the next span's.
    first_word: usize,
}

/// A set of cells, with coordinates of magnitude under [`Cells::REACH`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cells {
    spans: Vec<Span>,
    words: Vec<u64>,
}

impl Cells {
    /// Small enough that sums of a few coordinates and sizes cannot overflow.
    pub const REACH: i64 = 1 << 59;

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The memory that the set takes.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.spans[..]) + size_of_val(&self.words[..])) as u64
    }

    fn span(&self, index: usize) -> (i64, i64, &[u64]) {
        let Span { y, x, first_word } = self.spans[index];
        let end = self.spans.get(index + 1).map_or(self.words.len(), |next| next.first_word);
        (x, y, &self.words[first_word..end])
    }

    /// Each stretch of non-zero words as `(x, y, words)`, in reading order. x is a multiple of 64.
    pub fn spans(&self) -> impl Iterator<Item = (i64, i64, &[u64])> + Clone {
        (0..self.spans.len()).map(|index| self.span(index))
    }

    /// Each non-zero word as `(x, y, bits)`, in reading order. x is a multiple of 64.
    pub fn words(&self) -> impl Iterator<Item = (i64, i64, u64)> + Clone {
        self.spans().flat_map(|(x, y, words)| words.iter().enumerate().map(move |(i, &w)| (x + 64 * i as i64, y, w)))
    }

    /// What [`Cells::words`] gives at `index`.
    pub(super) fn word_at(&self, index: usize) -> Option<(i64, i64, u64)> {
        let word = *self.words.get(index)?;
        let span = self.spans[self.spans.partition_point(|span| span.first_word <= index) - 1];
        Some((span.x + 64 * (index - span.first_word) as i64, span.y, word))
    }

    /// Each cell, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (i64, i64)> + Clone {
        self.words().flat_map(|(x, y, word)| set_bits(word).map(move |bit| (x + i64::from(bit), y)))
    }

    pub fn contains(&self, x: i64, y: i64) -> bool {
        let Some(index) = self.spans.partition_point(|span| (span.y, span.x) <= (y, x)).checked_sub(1) else {
            return false;
        };
        let (left, row, words) = self.span(index);
        row == y && words.get((x - left) as usize / 64).is_some_and(|word| word >> (x & 63) & 1 != 0)
    }

    pub fn bounds(&self) -> Option<Rect> {
        let (top, bottom) = (self.spans.first()?.y, self.spans.last()?.y + 1);
        let (mut left, mut right) = (i64::MAX, i64::MIN);
        for (x, _, words) in self.spans() {
            left = left.min(x + i64::from(words[0].trailing_zeros()));
            right = right.max(x + 64 * words.len() as i64 - i64::from(words[words.len() - 1].leading_zeros()));
        }
        Some(Rect { x: left, y: top, width: right - left, height: bottom - top })
    }

    pub fn translated(mut self, dx: i64, dy: i64) -> Cells {
        if dx % 64 == 0 {
            self.spans.iter_mut().for_each(|span| (span.x, span.y) = (span.x + dx, span.y + dy));
            return self;
        }
        let mut moved = CellsBuilder::default();
        self.words().for_each(|(x, y, word)| moved.bits(x + dx, y + dy, word));
        moved.finish()
    }
}

/// The bits of a word from `start` up to `end`, either of which may lie outside it.
pub(super) fn bits_between(start: i64, end: i64) -> u64 {
    let below = |bit: i64| ((1u128 << bit.clamp(0, 64)) - 1) as u64;
    below(end) & !below(start)
}

/// The positions of a word's set bits, from the lowest.
pub(crate) fn set_bits(word: u64) -> impl Iterator<Item = u32> + Clone {
    let without_lowest = |&word: &u64| Some(word & (word - 1)).filter(|&rest| rest != 0);
    std::iter::successors(Some(word).filter(|&word| word != 0), without_lowest).map(u64::trailing_zeros)
}

impl FromIterator<(i64, i64)> for Cells {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Cells {
        let mut builder = CellsBuilder::default();
        cells.into_iter().for_each(|(x, y)| builder.bits(x, y, 1));
        builder.finish()
    }
}

/// Gathers cells in any order, with repeats. Reading order is quickest and takes no extra memory.
#[derive(Default)]
pub(crate) struct CellsBuilder {
    cells: Cells,
    /// `(y, x)` of the last word in `cells`.
    last: Option<(i64, i64)>,
    /// `(y, x, word)` for words that came out of order.
    late: Vec<(i64, i64, u64)>,
}

impl CellsBuilder {
    /// Adds the cell `(x + i, y)` for each set bit `i`.
    #[inline]
    pub fn bits(&mut self, x: i64, y: i64, bits: u64) {
        let offset = x & 63;
        self.word(x - offset, y, bits << offset);
        self.word(x - offset + 64, y, bits >> 1 >> (63 - offset));
    }

    /// Like [`CellsBuilder::bits`], where x is a multiple of 64.
    #[inline]
    pub fn word(&mut self, x: i64, y: i64, word: u64) {
        debug_assert!(x % 64 == 0);
        if word == 0 {
            return;
        }
        let words = &mut self.cells.words;
        match self.last {
            Some(last) if last == (y, x) => *words.last_mut().expect("there is a last word") |= word,
            Some(last) if last > (y, x) => self.late.push((y, x, word)),
            last => {
                if last != Some((y, x - 64)) {
                    self.cells.spans.push(Span { y, x, first_word: words.len() });
                }
                words.push(word);
                self.last = Some((y, x));
            }
        }
    }

    /// The most memory that the cells so far will take until they are finished.
    pub fn bytes(&self) -> u64 {
        // If any word came late, all are listed, sorted and gathered again.
        let sorted = if self.late.is_empty() { 0 } else { self.late.len() + self.cells.words.len() };
        self.cells.bytes() + (sorted * (size_of::<(i64, i64, u64)>() + size_of::<(Span, u64)>())) as u64
    }

    pub fn finish(mut self) -> Cells {
        if self.late.is_empty() {
            return self.cells;
        }
        self.late.extend(self.cells.words().map(|(x, y, word)| (y, x, word)));
        self.late.sort_unstable();
        let mut sorted = CellsBuilder::default();
        self.late.into_iter().for_each(|(y, x, word)| sorted.word(x, y, word));
        sorted.cells
    }
}
