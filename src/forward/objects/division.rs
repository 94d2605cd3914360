//! Dividing groups of islands that are all linked by inhibitions of three or four, by trying the ways to do it.
//!
//! Few patterns come this far. The best known are the pseudo still lifes that divide into three or four but not two.

use rustc_hash::FxHashMap;

use crate::{Budget, Error, Limit, Result, Rule};

/// The groups round a dead cell, each with its bits of the neighbourhood.
pub(super) type Inhibition = Vec<(usize, usize)>;

/// The search gives up after this many trials, which take about a second. Catagolue stops at 2^20 ways.
const MOST_TRIALS: usize = 1 << 24;

/// The part that each group goes to, in a division into the fewest parts that is more than one, if there is any.
pub(super) fn divide(
    inhibitions: &[Inhibition],
    rule: &Rule,
    budget: &Budget,
) -> Result<Option<FxHashMap<usize, usize>>> {
    let mut groups: Vec<usize> = inhibitions.iter().flatten().map(|&(group, _)| group).collect();
    groups.sort_unstable();
    groups.dedup();
    // Groups are placed in reading order, and an inhibition is tested when the last of its groups is.
    let mut tests: Vec<Vec<Vec<(usize, usize)>>> = vec![Vec::new(); groups.len()];
    for inhibition in inhibitions {
        let place = |&(group, share): &(usize, usize)| (groups.partition_point(|&other| other < group), share);
        let shares: Vec<_> = inhibition.iter().map(place).collect();
        tests[shares[shares.len() - 1].0].push(shares);
    }
    let mut trials = 0;
    for most in 2..=groups.len() {
        // `used[group]` is the number of parts among the groups before it. Parts are numbered as they first appear.
        let (mut parts, mut used) = (vec![0; groups.len()], vec![1; groups.len() + 1]);
        let (mut group, mut wanted_more) = (1, false);
        while group > 0 {
            if parts[group] > used[group].min(most - 1) {
                wanted_more |= used[group] == most;
                parts[group] = 0;
                group -= 1;
                parts[group] += 1;
                continue;
            }
            trials += 1;
            if trials == MOST_TRIALS {
                return Err(Error::gave_up(Limit::Reach, "a group of islands has too many ways to be divided"));
            } else if trials % 4096 == 0 {
                budget.check()?;
            }
            let holds = |shares: &Vec<(usize, usize)>| {
                let seen_by = |part| shares.iter().filter(|share| parts[share.0] == part).map(|share| share.1).sum();
                shares.iter().all(|share| !rule.next(seen_by(parts[share.0])))
            };
            used[group + 1] = used[group].max(parts[group] + 1);
            match (tests[group].iter().all(holds), group + 1 == groups.len()) {
                (true, false) => group += 1,
                (true, true) if used[group + 1] > 1 => return Ok(Some(groups.into_iter().zip(parts).collect())),
                _ => parts[group] += 1,
            }
        }
        if !wanted_more {
            break;
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_is_abandoned_does_not_answer() {
        // Under Life, groups of one and three cells round a dead cell must stay together, and these never mind.
        let (binding, harmless) = ([0b1, 0b1110], [0b1, 0b10]);
        let inhibition = |a, b, shares: [usize; 2]| vec![(a, shares[0]), (b, shares[1] << 4)];
        // Every group is bound to the last, which shows only once that is placed.
        let star =
            |groups: usize, shares| (0..groups).map(|group| inhibition(group, groups, shares)).collect::<Vec<_>>();
        let divided = |inhibitions: Vec<Inhibition>| divide(&inhibitions, &Rule::LIFE, &Budget::default());
        assert!(divided(star(30, harmless)).unwrap().is_some() && divided(star(5, binding)).unwrap().is_none());
        assert_eq!(divided(star(30, binding)).unwrap_err().limit(), Some(Limit::Reach));
    }
}
