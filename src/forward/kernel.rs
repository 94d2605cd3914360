//! A rule as logic on whole words or vectors, a bit a cell.
//!
//! An engine chooses its own layout. It hands [`Logic::row`] some cells with their west and east neighbours lined
//! up bit for bit, and hands [`Logic::next`] three such rows. Each row's work is so shared by three results.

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

    /// The next state of `row`'s centre cells.
    fn next<B: Bits>(&self, above: Self::Row<B>, row: Self::Row<B>, below: Self::Row<B>) -> B;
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

/// A row's cells, and two-bit sums `(ones, twos)` of its two outer cells and of all three.
#[derive(Clone, Copy)]
pub(crate) struct Sums<B> {
    centre: B,
    two: (B, B),
    three: (B, B),
}

impl<B: Bits> Sums<B> {
    #[inline(always)]
    fn new(west: B, centre: B, east: B) -> Sums<B> {
        Sums { centre, two: (west ^ east, west & east), three: add(west, east, centre) }
    }
}

#[inline(always)]
fn add<B: Bits>(a: B, b: B, c: B) -> (B, B) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

/// B3/S23 in 19 two-input gates a cell: 5 in `row`, and 14 in `next`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life;

impl Logic for Life {
    type Row<B: Bits> = Sums<B>;

    #[inline(always)]
    fn row<B: Bits>(&self, west: B, centre: B, east: B) -> Sums<B> {
        Sums::new(west, centre, east)
    }

    #[inline(always)]
    fn next<B: Bits>(&self, above: Sums<B>, row: Sums<B>, below: Sums<B>) -> B {
        let (ones, carry) = add(above.three.0, row.two.0, below.three.0);
        let (a, b, c, d) = (above.three.1, row.two.1, below.three.1, carry);
        // Two or three neighbours: exactly one of the four twos, so an odd number with neither pair full.
        let one_two = ((a ^ b) ^ (c ^ d)) & !((a & b) | (c & d));
        one_two & (ones | row.centre)
    }
}

/// Any B/S rule, as a polynomial over GF(2) in the bits of the neighbour count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counting {
    /// The coefficient of each product of the count's bits: bit 0 for a dead centre, and bit 1 for a live one.
    coefficients: [u8; 9],
}

impl Counting {
    fn new(counts: Totalistic) -> Counting {
        let outcome = |count: usize| ((counts.birth >> count & 1) | (counts.survival >> count & 1) << 1) as u8;
        let coefficient = |term: usize| (0..=term).filter(|part| part & !term == 0).fold(0, |sum, n| sum ^ outcome(n));
        Counting { coefficients: std::array::from_fn(coefficient) }
    }
}

impl Logic for Counting {
    type Row<B: Bits> = Sums<B>;

    #[inline(always)]
    fn row<B: Bits>(&self, west: B, centre: B, east: B) -> Sums<B> {
        Sums::new(west, centre, east)
    }

    #[inline(always)]
    fn next<B: Bits>(&self, above: Sums<B>, row: Sums<B>, below: Sums<B>) -> B {
        let (ones, carry) = add(above.three.0, row.two.0, below.three.0);
        let (some_twos, some_fours) = add(above.three.1, row.two.1, below.three.1);
        let (twos, more_fours) = (some_twos ^ carry, some_twos & carry);
        let (fours, eights) = (some_fours ^ more_fours, some_fours & more_fours);
        // A load from this table is cheaper than masking the centre with constants.
        let none = row.centre & !row.centre;
        let (values, k) = ([none, !row.centre, row.centre, !none], &self.coefficients);
        macro_rules! term {
            ($index:literal) => {
                values[usize::from(k[$index] & 3)]
            };
        }
        let low = term!(0) ^ (ones & term!(1)) ^ (twos & (term!(2) ^ (ones & term!(3))));
        let high = term!(4) ^ (ones & term!(5)) ^ (twos & (term!(6) ^ (ones & term!(7))));
        low ^ (fours & high) ^ (eights & term!(8))
    }
}

impl Logic for Circuit {
    type Row<B: Bits> = [B; 3];

    #[inline(always)]
    fn row<B: Bits>(&self, west: B, centre: B, east: B) -> [B; 3] {
        [west, centre, east]
    }

    #[inline(always)]
    fn next<B: Bits>(&self, [nw, n, ne]: [B; 3], [w, c, e]: [B; 3], [sw, s, se]: [B; 3]) -> B {
        let cells = [se, s, sw, e, c, w, ne, n, nw];
        // Clearing all the wires would cost more than the gates of most rules.
        if self.wires <= 32 {
            evaluate::<B, 32>(self, cells)
        } else {
            evaluate::<B, { Circuit::MOST_WIRES }>(self, cells)
        }
    }
}

#[inline(always)]
fn evaluate<B: Bits, const WIRES: usize>(circuit: &Circuit, cells: [B; 9]) -> B {
    let mut wires = [cells[0] & !cells[0]; WIRES];
    wires[1] = !wires[0];
    for (cell, gates) in &circuit.layers {
        let cell = cells[usize::from(*cell)];
        for gate in gates {
            let (dead, live) = (wires[usize::from(gate.dead) % WIRES], wires[usize::from(gate.live) % WIRES]);
            wires[usize::from(gate.wire) % WIRES] = (dead & !cell) | (live & cell);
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
        for _ in 0..100 {
            let rule = reference::random_rule(&mut random);
            let kernel = Kernel::new(&rule);
            for live in 0..512 {
                let bit = |index: usize| live >> index & 1 != 0;
                let next = with_logic!(&kernel, logic => {
                    let [above, row, below] = [6, 3, 0].map(|at| logic.row(bit(at + 2), bit(at + 1), bit(at)));
                    logic.next(above, row, below)
                });
                assert_eq!(next, rule.next(live), "{rule} on {live:09b}");
            }
        }
    }
}
