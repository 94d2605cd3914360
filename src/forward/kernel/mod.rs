//! A rule as logic on whole vectors, a bit a cell.
//!
//! An engine chooses its own layout. It hands [`Logic::row`] some cells with their west and east neighbours lined
//! up bit for bit, and hands [`Logic::next`] four such rows, for the two in the middle. Each row's work is so shared by
//! three results, and the work on the middle pair by two.

mod logic;
mod table;
mod totalistic;

pub(crate) use self::logic::Logic;
use self::table::RuleTable;
pub(crate) use self::table::apart;
use self::totalistic::{Life, Polynomial};
use crate::rule::Rule;

/// The cheapest logic for a rule. Open it with [`with_logic`].
#[derive(Clone, Debug)]
pub(crate) enum Kernel {
    Life(Life),
    Polynomial(Polynomial),
    RuleTable(RuleTable),
}

impl Kernel {
    pub fn new(rule: &Rule) -> Kernel {
        if *rule == Rule::LIFE {
            return Kernel::Life(Life);
        }
        match rule.totalistic() {
            Some(counts) => Kernel::Polynomial(Polynomial::new(counts)),
            None => Kernel::RuleTable(RuleTable::new(rule)),
        }
    }
}

/// Runs `$body` with `$logic` bound to the `&impl Logic` inside a `&Kernel`, and `$simd` as by [`dispatch`].
///
/// [`dispatch`]: crate::simd::dispatch
macro_rules! with_logic {
    ($kernel:expr, $level:expr, |$simd:pat_param, $logic:pat_param| $body:expr) => {
        match $kernel {
            $crate::forward::kernel::Kernel::Life($logic) => $crate::simd::dispatch!($level, $simd => $body),
            $crate::forward::kernel::Kernel::Polynomial($logic) => $crate::simd::dispatch!($level, $simd => $body),
            $crate::forward::kernel::Kernel::RuleTable($logic) => {
                $crate::forward::kernel::apart(|| $crate::simd::dispatch!(@shuffling $level, $simd => $body))
            }
        }
    };
}
pub(crate) use with_logic;

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, prelude::*, u32x8};

    use super::*;
    use crate::{reference, simd};

    /// Steps the middle two of four rows of 34 cells, from both kinds of row.
    #[inline(always)]
    fn next<S: Simd>(simd: S, logic: &impl Logic, rows: [[u64; 8]; 4]) -> [[[u32; 8]; 2]; 2] {
        let from = |row: [u64; 8], x: u32| u32x8::load_array(simd, row.map(|cells| (cells >> x) as u32));
        let broken = logic.next(rows.map(|row| logic.row(from(row, 0), from(row, 1), from(row, 2))));
        let unbroken = logic.next(rows.map(|row| logic.unbroken_row(from(row, 0), from(row, 1), from(row, 2))));
        [broken, unbroken].map(|pair| pair.map(|row| *row))
    }

    #[test]
    fn logic_agrees_with_the_table_on_every_neighbourhood() {
        let mut random = fastrand::Rng::with_seed(4);
        let levels: Vec<Level> = simd::levels();
        #[cfg(target_arch = "x86_64")]
        let levels: Vec<Level> = levels.into_iter().chain(simd::best().as_sse4_2().map(Level::Sse4_2)).collect();
        for rule in (0..100).map(|_| reference::random_rule(&mut random)).chain([Rule::LIFE]).collect::<Vec<_>>() {
            let (kernel, mut seen) = (Kernel::new(&rule), [[false; 512]; 2]);
            while seen != [[true; 512]; 2] {
                let rows = [(); 4].map(|()| [(); 8].map(|()| random.u64(..)));
                let mut want = [[0; 8]; 2];
                for (y, lane, x) in (0..512).map(|at| (at / 256, at / 32 % 8, at % 32)) {
                    let live =
                        (0..9).fold(0, |live, at| live << 1 | (rows[y + at / 3][lane] >> (x + at % 3) & 1) as usize);
                    want[y][lane] |= u32::from(rule.next(live)) << x;
                    seen[y][live] = true;
                }
                for &level in &levels {
                    let got = with_logic!(&kernel, level, |simd, logic| next(simd, logic, rows));
                    assert_eq!(got, [want; 2], "{rule} on {level:?}");
                }
            }
        }
    }
}
