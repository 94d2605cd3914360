//! The greatest value of a sum of periodic series, and when it first comes.
//!
//! The common period of a few dozen oscillators is far too long to scan. So the series are added one at a time, as in
//! variable elimination. Two times that agree modulo all the factors shared with the series still to come have the
//! same future, and only the better of them need be kept.

use std::cmp::Reverse;

use num_integer::Integer;

use crate::{Budget, Error, Limit, Result};

/// The most residues, and the most times, that are tried for one series: a fraction of a second's work.
const MOST_TRIED: usize = 1 << 24;

/// In order, with repeats. Trial division is quick enough for a period that has been run, or for a grid's side.
pub(super) fn prime_factors(mut number: u64) -> impl Iterator<Item = u64> {
    let mut factor = 2;
    std::iter::from_fn(move || {
        factor = (factor..=number.isqrt()).find(|&factor| number.is_multiple_of(factor)).unwrap_or(number);
        (number > 1).then(|| {
            number /= factor;
            factor
        })
    })
}

/// The greatest sum of `series`, each of which repeats for ever, and the first time at which it comes unless that is
/// too far off to be found.
pub(super) fn of_sum(series: &[Vec<u64>], budget: &Budget) -> Result<(u64, Option<u64>)> {
    // A large prime is shared by few periods, and is forgotten once they have been added.
    let mut series: Vec<&[u64]> = series.iter().map(Vec::as_slice).collect();
    series.sort_by_cached_key(|values| Reverse(prime_factors(values.len() as u64).last()));
    // `best` is the greatest sum so far for each residue that still matters. `times` are those that attain it, in
    // order, and they repeat after `period`. That is `None` once the list is only the start of a period.
    let (mut best, mut times, mut period) = (vec![0], vec![0u64], Some(1u64));
    for (index, values) in series.iter().enumerate() {
        budget.check()?;
        let residues = best.len().lcm(&values.len());
        if residues > MOST_TRIED {
            return Err(Error::gave_up(
                Limit::Reach,
                "the oscillators' periods share too many factors to find the peak",
            ));
        }
        let shared = series[index + 1..].iter().fold(1, |shared, later| residues.gcd(&later.len()).lcm(&shared));
        let sum = |time: u64| best[(time % best.len() as u64) as usize] + values[(time % values.len() as u64) as usize];
        budget.afford(8 * (best.len() + shared + times.len()) as u64, "finding the peak")?;
        let mut next = vec![0; shared];
        (0..residues).for_each(|time| next[time % shared] = sum(time as u64).max(next[time % shared]));

        let laps = period.map_or(1, |period| values.len() as u64 / period.gcd(&(values.len() as u64)));
        let room = MOST_TRIED.min(budget.memory() as usize / 32);
        let starts = (0..laps).map_while(|lap| lap.checked_mul(period.unwrap_or(0)));
        let tried = starts.flat_map(|start| times.iter().map_while(move |time| start.checked_add(*time))).take(room);
        let kept = tried.filter(|&time| sum(time) == next[(time % shared as u64) as usize]).collect();
        period =
            period.filter(|_| laps * times.len() as u64 <= room as u64).and_then(|period| period.checked_mul(laps));
        (best, times) = (next, kept);
    }
    Ok((best[0], times.first().copied()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_peak_is_that_of_a_scan() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let one = |_| (0..random.usize(1..=10)).map(|_| random.u64(..4)).collect();
            let series: Vec<Vec<u64>> = (0..5).map(one).collect();
            let sum = |time: usize| series.iter().map(|values| values[time % values.len()]).sum::<u64>();
            let first = (0..2520).min_by_key(|&time| Reverse(sum(time))).unwrap();
            assert_eq!(of_sum(&series, &Budget::default()).unwrap(), (sum(first), Some(first as u64)));
        }
    }

    #[test]
    fn a_peak_is_found_however_far_off_it_is() {
        let primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];
        let peak = |primes: &[u64]| {
            let last_of = |&prime: &u64| (1..=prime).map(|time| u64::from(time == prime)).collect();
            of_sum(&primes.iter().map(last_of).collect::<Vec<_>>(), &Budget::default()).unwrap()
        };
        assert_eq!(peak(&primes[..15]), (15, Some(primes[..15].iter().product::<u64>() - 1)));
        assert_eq!(peak(&primes), (16, None));
    }
}
