//! Shares sweeps among starts, where all but a narrow band of the torus is symmetric.
//!
//! A small pattern on an empty torus has few symmetries, but the empty rows have every turn and mirror image. If the
//! torus is cut just below the pattern, the starts that those exchange have the same ways through the empty rows, up
//! to that symmetry. So one sweep serves them all, and only the band is listed for each.

use rustc_hash::FxHashMap;

use super::cut::{self, Cut, Lane, RowMap};
use super::prune::{Pruned, prune};
use super::relation::Relation;
use crate::backward::count::strip::{ParentRow, TargetRows, Wanted};
use crate::{Budget, Result};

/// A taller band has too many paths to list.
const MOST_ROWS: usize = 4;

/// A cut with a band above it, and the pairs for its sweep, which are as symmetric as the other rows.
pub(super) fn choose(
    strip: &TargetRows,
    upward: &Relation,
    pruned: &Pruned,
    budget: &Budget,
) -> Result<Option<(Cut, Pruned)>> {
    let (height, maps) = (strip.rows.len(), cut::row_maps(strip, false));
    let spoils = |map: &RowMap, y: usize| {
        let mut near = (0..3).map(|offset| strip.parents[(y + height - 1 + offset) % height]);
        map.wanted(strip.rows[y % height]) != strip.rows[y % height] || near.any(|row| map.parent(row) != row)
    };
    let spoilt: Vec<Vec<bool>> = maps.iter().map(|map| (0..height).map(|y| spoils(map, y)).collect()).collect();
    let totals: Vec<usize> = spoilt.iter().map(|rows| rows.iter().filter(|&&spoilt| spoilt).count()).collect();
    let group = |y: usize, rows: usize| -> Vec<usize> {
        let within = |map: usize| (1..=rows).filter(|back| spoilt[map][(y + height - back) % height]).count();
        (0..maps.len()).filter(|&map| within(map) == totals[map]).collect()
    };
    let (mut best, mut order) = (None::<(Cut, Pruned)>, group(0, 0).len());
    let pairs: Vec<u64> = pruned.pairs.iter().map(|pairs| pairs.len()).collect();
    for rows in 2..=MOST_ROWS.min(height - 2) {
        let y = (0..height).min_by_key(|&y| (maps.len() - group(y, rows).len(), pairs[y])).expect("a torus has rows");
        if group(y, rows).len() <= order {
            continue;
        }
        let shared: Vec<RowMap> = group(y, rows).into_iter().map(|map| maps[map].clone()).collect();
        order = shared.len();
        let loose = prune(&without_band(strip, y, rows), upward, budget)?.expect("fewer demands leave more pairs");
        let cut = Cut::at(strip, pruned, y);
        let cost = cut::sweep_cost(strip, &loose, y, rows);
        let cut = Cut { band: rows, cost, lanes: share(cut.lanes, &shared), maps: shared, y };
        if best.as_ref().is_none_or(|(other, _)| cut.work(pruned) < other.work(pruned)) {
            best = Some((cut, loose));
        }
    }
    Ok(best)
}

/// The torus with no demands on the `rows` rows above the cut.
fn without_band(strip: &TargetRows, cut: usize, rows: usize) -> TargetRows {
    let (mut loose, height) = (strip.clone(), strip.rows.len());
    (1..=rows).for_each(|back| loose.rows[(cut + height - back) % height] = Wanted::default());
    (2..rows).for_each(|back| loose.parents[(cut + height - back) % height] = ParentRow::default());
    loose
}

/// Joins the lanes whose pairs `maps` exchange.
fn share(lanes: Vec<Lane>, maps: &[RowMap]) -> Vec<Lane> {
    let (mut shared, mut places) = (Vec::<Lane>::new(), FxHashMap::default());
    for mut start in lanes.into_iter().flat_map(|lane| lane.starts) {
        let images = maps.iter().zip(0..).map(|(map, number)| (start.pair.map(|row| map.0[usize::from(row)]), number));
        let pair;
        (pair, start.map) = images.min().expect("the identity is a symmetry");
        let place = *places.entry(pair).or_insert_with(|| {
            shared.push(Lane { pair, starts: Vec::new() });
            shared.len() - 1
        });
        shared[place].starts.push(start);
    }
    shared
}
