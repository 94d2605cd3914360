//! Counts the patterns in a box that come back after one generation, or after two.
//!
//! A cell has a bit for each generation. The sweep keeps the ways to reach each pair of rows, in a sorted list, and
//! takes together the pairs that differ by a mirror or by phase. If the rule is the same upside down, half of the box
//! serves for both.
//!
//! Pairs with the same lower row go on by themselves, a cell at a time: a shift register drops a cell of the upper row
//! and adds one of the new row, which merges short sorted lists. Most new rows could never be continued. So each register
//! carries the pairs of cells that the row after it could end in, as a set, and is dropped once there are none.

use std::array::from_fn;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;
use num_traits::{CheckedAdd, One, Zero};
use rayon::prelude::*;

use crate::backward::parallel;
use crate::backward::problem::fates_of;
use crate::job::Checkpoint;
use crate::pattern::set_bits;
use crate::{Budget, Error, Limit, Result, Rule, Symmetry};

const STATE: &str = "rows";
/// For each period. A wider box would take terabytes.
const WIDEST: [u32; 2] = [22, 15];
const ROW_BITS: u32 = 32;
/// The low bits of a register, which hold its set of pairs.
const PAIR_BITS: u32 = 16;

/// A number of ways: a word, until that overflows.
trait Ways: Zero + One + CheckedAdd + Clone + Into<BigUint> + TryFrom<BigUint> + Send + Sync {
    fn kept_if(&self, is_kept: bool) -> Self;
}

impl Ways for u64 {
    #[inline(always)]
    fn kept_if(&self, is_kept: bool) -> u64 {
        self & u64::from(is_kept).wrapping_neg()
    }
}

impl Ways for BigUint {
    fn kept_if(&self, is_kept: bool) -> BigUint {
        if is_kept { self.clone() } else { BigUint::ZERO }
    }
}

/// Words in order, each with its ways. A pair of rows has the lower row in the high half.
type List<W> = Vec<(u64, W)>;

/// Why a sweep ends early.
enum Stop {
    Overflow,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Stop {
        Stop::Failed(error.into())
    }
}

/// The patterns whose period divides `period`, which is 1 or 2. Nothing is born outside the box, unless it is walled.
pub(crate) fn count_periodic(
    rule: Rule,
    (width, height): (i64, i64),
    is_walled: bool,
    period: u32,
    checkpoint: &Checkpoint,
    budget: &Budget,
) -> Result<BigUint> {
    let rule = if width > height { rule.transformed(Symmetry::TRANSPOSE) } else { rule };
    let (width, height, widest) = (width.min(height), width.max(height) as u64, WIDEST[period as usize - 1]);
    if width > widest.into() {
        return Err(Error::gave_up(Limit::Reach, format!("a count with this period needs a side of at most {widest}")));
    }
    budget.install(|| Sweep::new(rule, (width as u32, height), period, is_walled, budget).count(checkpoint))
}

struct Sweep<'a> {
    /// The bits in a cell.
    period: u32,
    width: u32,
    height: u64,
    is_walled: bool,
    has_mirror: bool,
    meets_halfway: bool,
    /// For three cells of each of two rows, a bit for each three cells that can be below them.
    below: Vec<u64>,
    /// For a set of pairs, the triples that are one of them and then a dead cell.
    extended: Vec<u64>,
    budget: &'a Budget,
}

fn ones(bits: u32) -> u64 {
    (1 << bits) - 1
}

impl<'a> Sweep<'a> {
    fn new(rule: Rule, (width, height): (u32, u64), period: u32, is_walled: bool, budget: &'a Budget) -> Self {
        let (fates, values) = (fates_of(rule), 1usize << period);
        let holds = |cells: u64, t: u32| {
            let block = (0..9).fold(0, |block, place| 2 * block + (cells >> (period * place + t) & 1));
            fates[block as usize] == (cells >> (4 * period + (t + 1) % period) & 1 == 1)
        };
        let below = |rows: u64| {
            (0..1 << (3 * period))
                .map(|row| u64::from((0..period).all(|t| holds(rows << (3 * period) | row, t))) << row)
                .sum()
        };
        let extended = |pairs: u64| (0..values * values).map(|pair| (pairs >> pair & 1) << (values * pair)).sum();
        Self {
            period,
            width,
            height,
            is_walled,
            has_mirror: rule.transformed(Symmetry::FLIP_X) == rule,
            meets_halfway: height >= 4 && rule.transformed(Symmetry::FLIP_Y) == rule,
            below: (0..1 << (6 * period)).map(below).collect(),
            extended: (0..1 << (values * values)).map(extended).collect(),
            budget,
        }
    }

    fn count(&self, checkpoint: &Checkpoint) -> Result<BigUint> {
        let (name, mut row) = (format!("{STATE}{}", self.period), 0);
        let outcome = match self.count_in::<u64>(checkpoint, &name, &mut row) {
            Err(Stop::Overflow) => self.count_in::<BigUint>(checkpoint, &name, &mut row),
            outcome => outcome,
        };
        outcome.inspect(|_| checkpoint.discard(&name)).map_err(|stop| match stop {
            Stop::Failed(error) if error.limit() == Some(Limit::Memory) => error,
            Stop::Failed(error) => checkpoint.stopped_with(error, format_args!("the count had swept {row} rows")),
            Stop::Overflow => unreachable!("big numbers do not overflow"),
        })
    }

    /// The halves share two rows. A whole sweep takes one row more, to see that nothing is born below the box.
    fn rows(&self) -> u64 {
        if self.meets_halfway { self.height / 2 + 1 } else { self.height + u64::from(!self.is_walled) }
    }

    fn count_in<W: Ways>(&self, checkpoint: &Checkpoint, name: &str, row: &mut u64) -> Result<BigUint, Stop> {
        let mut pairs;
        (*row, pairs) = match checkpoint.load_with(name)? {
            Some((row, mut bytes)) => (row, read(&mut bytes)?),
            None => (0, vec![(0, W::one())]),
        };
        while *row < self.rows() {
            (pairs, *row) = (self.add_row(&pairs, *row)?, *row + 1);
            if checkpoint.is_due(bytes(&pairs)) {
                checkpoint.save_with(name, row, |sink| write(&pairs, sink))?;
            }
        }
        Ok(match (self.meets_halfway, self.height % 2) {
            (false, _) => pairs.into_iter().map(|(_, ways)| ways.into()).sum(),
            (true, 0) => self.join(&pairs, &pairs)?,
            (true, _) => self.join(&pairs, &self.add_row(&pairs, *row)?)?,
        })
    }

    /// A pair of rows in each phase and mirror image, with repeats.
    #[inline]
    fn images(&self, pair: u64) -> [u64; 4] {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let later = |pair: u64| if self.period == 1 { pair } else { (pair & EVEN) << 1 | pair >> 1 & EVEN };
        let mirrored = pair.reverse_bits().rotate_left(ROW_BITS) >> (ROW_BITS - self.period * self.width);
        let mirrored = if self.has_mirror { mirrored } else { pair };
        [pair, later(pair), mirrored, later(mirrored)]
    }

    fn least_image(&self, pair: u64) -> u64 {
        self.images(pair).into_iter().fold(pair, u64::min)
    }

    /// The ways to finish each pair of the upper half with one of the lower, whose rows come in the other order.
    fn join<W: Ways>(&self, upper: &List<W>, lower: &List<W>) -> Result<BigUint> {
        let product = |(pair, ways): &(u64, W)| {
            let at = lower.binary_search_by_key(&self.least_image(pair.rotate_left(ROW_BITS)), |entry| entry.0).ok()?;
            // Both numbers are summed over the pair's distinct images, of which there are four over its repeats.
            let repeats = self.images(*pair).iter().filter(|&image| image == pair).count();
            Some(ways.clone().into() * lower[at].1.clone().into() * repeats)
        };
        let sum = |chunk: &[(u64, W)]| self.budget.check().map(|()| chunk.iter().filter_map(product).sum::<BigUint>());
        Ok(parallel::try_map(upper.chunks(1 << 12), sum)?.into_iter().sum::<BigUint>() / 4u32)
    }

    fn add_row<W: Ways>(&self, pairs: &List<W>, y: u64) -> Result<List<W>, Stop> {
        self.budget.progress("sweeping rows", y, Some(self.rows() + 1));
        let extend = if self.period == 1 { Self::extend::<1, 2, W> } else { Self::extend::<2, 4, W> };
        let used = AtomicU64::new(bytes(pairs));
        let add = |(mut made, mut registers): (List<W>, [List<W>; 2]), alike: &[(u64, W)]| {
            self.budget.check()?;
            let start = made.len();
            extend(self, alike, y, &mut registers, &mut made).ok_or(Stop::Overflow)?;
            // A list that grows may need its room twice over.
            let gained = 2 * bytes(&made[start..]);
            self.budget.afford(used.fetch_add(gained, Relaxed) + gained, "this count")?;
            Ok::<_, Stop>((made, registers))
        };
        let alike = pairs.par_chunk_by(|a, b| a.0 >> ROW_BITS == b.0 >> ROW_BITS);
        let parts: Vec<List<W>> =
            alike.try_fold(Default::default, add).map(|part| Ok(part?.0)).collect::<Result<_, Stop>>()?;
        let mut made = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.into_iter().for_each(|part| made.extend(part));
        made.par_sort_unstable_by_key(|entry| entry.0);
        let mut fits = true;
        made.dedup_by(|(pair, ways), (kept, sum)| {
            if pair == kept {
                fits &= sum.checked_add(ways).map(|total| *sum = total).is_some();
            }
            pair == kept
        });
        if fits { Ok(made) } else { Err(Stop::Overflow) }
    }

    /// Adds row `y` below pairs that have the same lower row, and pushes the new pairs on `made`. `None` on overflow.
    ///
    /// A cell has `P` bits, and so `Q` values. A register holds the upper row between dead cells, with its oldest cell highest. That cell is not stored: it is
    /// told by which of `Q` parts of the list the register is in.
    fn extend<const P: u32, const Q: usize, W: Ways>(
        &self,
        alike: &[(u64, W)],
        y: u64,
        [old, new]: &mut [List<W>; 2],
        made: &mut List<W>,
    ) -> Option<()> {
        let (row, stored_bits, end) = (alike[0].0 >> ROW_BITS, P * (self.width + 3), (u64::MAX, W::zero()));
        old.clear();
        old.extend(alike.iter().map(|(pair, ways)| ((pair & ones(ROW_BITS)) << (2 * P + PAIR_BITS) | 1, ways.clone())));
        let (mut ends, below) = ([old.len(); Q], &self.below[..1 << (6 * P)]);
        for x in 0..self.width + 2 {
            // The new cell completes the block of the cell above and to its left, and lets the one to its left look ahead.
            let is_free = self.is_walled && !(1..=self.width).contains(&x);
            let [unchecked, unforeseen] =
                [is_free || (self.is_walled && y == 0), is_free].map(|free| u64::MAX.kept_if(free));
            let [values, thirds] =
                [y, y + 1].map(|y| if x < self.width && y < self.height { ones(Q as u32) } else { 1 });
            let middle = row << (2 * P) >> (P * (self.width + 1 - x)) & ones(3 * P);
            let mut next: [usize; Q] = from_fn(|oldest| if oldest == 0 { 0 } else { ends[oldest - 1] });
            let (mut new_ends, mut length) = ([0; Q], 0);
            if new.len() <= Q * ends[Q - 1] {
                new.resize(Q * ends[Q - 1] + 1, end.clone());
            }
            loop {
                let heads: [_; Q] = from_fn(|oldest| old[..ends[oldest]].get(next[oldest]).unwrap_or(&end));
                let word = heads.iter().fold(u64::MAX, |least, head| least.min(head.0));
                if word == u64::MAX {
                    break;
                }
                let cells = word >> PAIR_BITS << P;
                let (top, bottom) = (cells >> (stored_bits - P) & ones(2 * P), cells & ones(3 * P));
                let allowed: [u64; Q] = from_fn(|oldest| {
                    let (is_source, rows) =
                        (heads[oldest].0 == word, ((oldest as u64) << (2 * P) | top) << (3 * P) | middle);
                    next[oldest] += usize::from(is_source);
                    (below[rows as usize] | unchecked) >> bottom & values.kept_if(is_source)
                });
                let any = allowed.iter().fold(0, |any, values| any | values);
                let triples = self.extended[word as u16 as usize] * thirds;
                // Which go on is unpredictable, so each is written and then kept or not. Of two, both are tried.
                for value in set_bits(if Q == 2 { 3 } else { any }).map(u64::from) {
                    let triples = triples & (below[(middle << (3 * P) | bottom | value) as usize] | unforeseen);
                    let pairs =
                        (0..Q).fold(0, |pairs, first| pairs | triples >> (first * Q * Q)) & ones((Q * Q) as u32);
                    let mut ways = W::zero();
                    for (head, allowed) in heads.iter().zip(allowed) {
                        ways = ways.checked_add(&head.1.kept_if(allowed >> value & 1 != 0))?;
                    }
                    new[length] = ((cells & ones(stored_bits) | value) << PAIR_BITS | pairs, ways);
                    length += usize::from((pairs != 0) & (any >> value & 1 != 0));
                }
                new_ends[(cells >> stored_bits) as usize % Q] = length;
            }
            ends = from_fn(|oldest| new_ends[..=oldest].iter().fold(0, |end, &each| each.max(end)));
            std::mem::swap(old, new);
        }
        let pair = |word: u64| self.least_image(word >> (2 * P + PAIR_BITS) << ROW_BITS | row);
        made.extend(old[..ends[Q - 1]].iter().map(|(word, ways)| (pair(*word), ways.clone())));
        Some(())
    }
}

/// The memory of a list. A big number's digits are guessed from the first.
fn bytes<W: Ways>(list: &[(u64, W)]) -> u64 {
    let digits = list.first().filter(|_| size_of::<W>() > 8).map_or(0, |(_, ways)| 32 + ways.clone().into().bits() / 8);
    list.len() as u64 * (size_of::<(u64, W)>() as u64 + digits)
}

/// Writes little-endian words: the length, and for each entry its pair, its number of digits and those.
fn write<W: Ways>(list: &List<W>, sink: &mut dyn Write) -> io::Result<()> {
    let mut put = |word: u64| sink.write_all(&word.to_le_bytes());
    put(list.len() as u64)?;
    list.iter().try_for_each(|(pair, ways)| {
        let digits = ways.clone().into().to_u64_digits();
        [*pair, digits.len() as u64].into_iter().chain(digits).try_for_each(&mut put)
    })
}

fn read<W: Ways>(source: &mut impl Read) -> Result<List<W>, Stop> {
    let mut take = || super::residues::read_number(source, 8);
    let entries = (0..take()?).map(|_| {
        let pair = take()?;
        let ways: BigUint =
            (0..take()?).map(|digit| Ok(BigUint::from(take()?) << (64 * digit))).sum::<io::Result<_>>()?;
        Ok((pair, W::try_from(ways).map_err(|_| Stop::Overflow)?))
    });
    entries.collect()
}
