//! A rule as logic on whole words or vectors, a bit a cell.
//!
//! An engine chooses its own layout. It hands [`Logic::row`] some cells with their west and east neighbours lined
//! up bit for bit, and hands [`Logic::next`] four such rows, for the two in the middle. Each row's work is so shared by
//! three results, and the work on the middle pair by two.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::rule::{Circuit, Rule, Totalistic};

/// An integer or a SIMD vector.
pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<B: Copy + BitAnd<Output = B> + BitOr<Output = B> + BitXor<Output = B> + Not<Output = B>> Bits for B {}

pub(crate) trait Logic: Sync {
    /// What three results need to know of one row.
    type Row<B: Bits>: Copy;

    fn row<B: Bits>(&self, west: B, centre: B, east: B) -> Self::Row<B>;

    /// The next state of the centre cells of the middle two of four consecutive rows.
    fn next<B: Bits>(&self, rows: [Self::Row<B>; 4]) -> [B; 2];
}

/// The cheapest logic for a rule. Open it with [`with_logic`].
#[derive(Clone, Debug)]
pub(crate) enum Kernel {
    Life(Life),
    Counting(Counting),
    General(Circuit),
}

impl Kernel {
    pub fn new(rule: &Rule) -> Kernel {
        if *rule == Rule::LIFE {
            return Kernel::Life(Life);
        }
        match rule.totalistic() {
            Some(counts) => Kernel::Counting(Counting::new(counts)),
            None => Kernel::General(Circuit::new(rule)),
        }
    }
}

/// Runs `$body` with `$logic` bound to the `&impl Logic` inside a `&Kernel`.
macro_rules! with_logic {
    ($kernel:expr, $logic:pat => $body:expr) => {
        match $kernel {
            $crate::forward::kernel::Kernel::Life($logic) => $body,
            $crate::forward::kernel::Kernel::Counting($logic) => $body,
            $crate::forward::kernel::Kernel::General($logic) => $body,
        }
    };
}
pub(crate) use with_logic;

/// A row's cells, and the two-bit sum of each with its west and east neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Sums<B> {
    centre: B,
    ones: B,
    twos: B,
}

impl<B: Bits> Sums<B> {
    #[inline(always)]
    fn new(west: B, centre: B, east: B) -> Sums<B> {
        let (ones, twos) = add(west, east, centre);
        Sums { centre, ones, twos }
    }
}

#[inline(always)]
fn add<B: Bits>(a: B, b: B, c: B) -> (B, B) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

/// B3/S23 in 17 two-input gates a cell: 5 in `row`, half of the 4 that two rows share, and 10 more.
///
/// A cell lives if its 3x3 block holds 3 live cells, or 4 with itself among them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life;

impl Logic for Life {
    type Row<B: Bits> = Sums<B>;

    #[inline(always)]
    fn row<B: Bits>(&self, west: B, centre: B, east: B) -> Sums<B> {
        Sums::new(west, centre, east)
    }

    #[inline(always)]
    fn next<B: Bits>(&self, [above, upper, lower, below]: [Sums<B>; 4]) -> [B; 2] {
        let (odd_ones, odd_twos) = (upper.ones ^ lower.ones, upper.twos ^ lower.twos);
        let (both_twos, tiebreak) = (upper.twos & lower.twos, odd_twos ^ upper.ones);
        macro_rules! with {
            ($outer:ident, $own:ident) => {{
                let mixed_ones = odd_ones | ($outer.ones ^ upper.ones);
                // The total's two low bits are equal for 0, 3, 4, 7 and 8.
                let low_bits_differ = mixed_ones ^ $outer.twos ^ odd_twos;
                // Found by a search over circuits. Of those five totals, it holds for just 3 and 4.
                let middling = (mixed_ones | tiebreak) ^ both_twos;
                ((odd_ones ^ $outer.ones) | $own.centre) & !low_bits_differ & middling
            }};
        }
        [with!(above, upper), with!(below, lower)]
    }
}

/// Any B/S rule, as a polynomial over GF(2) in the bits of the 3x3 block's total.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counting {
    /// The coefficient of each product of the total's bits.
    coefficients: [When; 9],
}

/// A function of the centre cell. Being word-sized and in range, it indexes a table with no unpacking or masking.
#[derive(Clone, Copy, Debug)]
#[repr(usize)]
enum When {
    Never,
    Dead,
    Live,
    Always,
}

impl Counting {
    fn new(counts: Totalistic) -> Counting {
        let (birth, survival) = (usize::from(counts.birth), usize::from(counts.survival));
        // A live centre cannot have a total of 0. This outcome there makes 9 come out right with no term of its own.
        let spare = (survival ^ survival >> 7 ^ survival >> 8) & 1;
        let outcome = |total: usize| (birth >> total & 1) | ((survival << 1 | spare) >> total & 1) << 1;
        let coefficient = |term: usize| (0..=term).filter(|part| part & !term == 0).fold(0, |sum, n| sum ^ outcome(n));
        let functions = [When::Never, When::Dead, When::Live, When::Always];
        Counting { coefficients: std::array::from_fn(|term| functions[coefficient(term)]) }
    }
}

impl Logic for Counting {
    type Row<B: Bits> = Sums<B>;

    #[inline(always)]
    fn row<B: Bits>(&self, west: B, centre: B, east: B) -> Sums<B> {
        Sums::new(west, centre, east)
    }

    #[inline(always)]
    fn next<B: Bits>(&self, [above, upper, lower, below]: [Sums<B>; 4]) -> [B; 2] {
        let pair_ones = upper.ones ^ lower.ones;
        let (pair_twos, pair_fours) = add(upper.twos, lower.twos, upper.ones & lower.ones);
        // A load from this table is cheaper than masking the centre with constants.
        let none = upper.centre & !upper.centre;
        let values = [[none; 2], [!upper.centre, !lower.centre], [upper.centre, lower.centre], [!none; 2]];
        macro_rules! with {
            ($outer:ident, $own:literal) => {{
                let ones = pair_ones ^ $outer.ones;
                let (twos, carry) = add(pair_twos, $outer.twos, pair_ones & $outer.ones);
                let (fours, eights) = (pair_fours ^ carry, pair_fours & carry);
                macro_rules! term {
                    ($index:literal) => {
                        values[self.coefficients[$index] as usize][$own]
                    };
                }
                let low = term!(0) ^ (ones & term!(1)) ^ (twos & (term!(2) ^ (ones & term!(3))));
                let high = term!(4) ^ (ones & term!(5)) ^ (twos & (term!(6) ^ (ones & term!(7))));
                low ^ (fours & high) ^ (eights & term!(8))
            }};
        }
        [with!(above, 0), with!(below, 1)]
    }
}

impl Logic for Circuit {
    type Row<B: Bits> = [B; 3];

    #[inline(always)]
    fn row<B: Bits>(&self, west: B, centre: B, east: B) -> [B; 3] {
        [west, centre, east]
    }

    #[inline(always)]
    fn next<B: Bits>(&self, rows: [[B; 3]; 4]) -> [B; 2] {
        // Clearing all the wires would cost more than the gates of most rules.
        if self.wires <= 32 {
            evaluate::<B, 32>(self, rows)
        } else {
            evaluate::<B, { Circuit::MOST_WIRES }>(self, rows)
        }
    }
}

/// Both rows go through each gate together, since reading a gate costs more than its logic.
#[inline(always)]
fn evaluate<B: Bits, const WIRES: usize>(circuit: &Circuit, rows: [[B; 3]; 4]) -> [B; 2] {
    let (cells, none) = (rows.as_flattened(), rows[0][0] & !rows[0][0]);
    let mut wires = [[none; 2]; WIRES];
    wires[1] = [!none; 2];
    for (bit, gates) in &circuit.layers {
        // A neighbourhood's bits count from its last cell.
        let cell = 8 - usize::from(*bit);
        let (upper, lower) = (cells[cell], cells[cell + 3]);
        for gate in gates {
            let (dead, live) = (wires[usize::from(gate.dead) % WIRES], wires[usize::from(gate.live) % WIRES]);
            wires[usize::from(gate.wire) % WIRES] =
                [(dead[0] & !upper) | (live[0] & upper), (dead[1] & !lower) | (live[1] & lower)];
        }
    }
    wires[usize::from(circuit.output) % WIRES]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference;

    #[test]
    fn logic_agrees_with_the_table_on_every_neighbourhood() {
        let mut random = fastrand::Rng::with_seed(4);
        for rule in std::iter::repeat_with(|| reference::random_rule(&mut random)).take(100).chain([Rule::LIFE]) {
            let kernel = Kernel::new(&rule);
            for live in 0..1 << 12 {
                let bit = |index: usize| live >> index & 1 != 0;
                let next = with_logic!(&kernel, logic => {
                    logic.next([9, 6, 3, 0].map(|at| logic.row(bit(at + 2), bit(at + 1), bit(at))))
                });
                assert_eq!(next, [rule.next(live >> 3), rule.next(live % 512)], "{rule} on {live:012b}");
            }
        }
    }
}
