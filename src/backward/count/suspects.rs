//! Guesses about a board that no sweep reaches, which decide how long the solver is worth waiting for.
//!
//! Each wanted cell is taken as an independent condition. Where that suggests a vast count, the solver could only
//! finish by showing that there is no parent at all, and an orphan would lie where the board is most demanding.

use super::strip::live_share;
use crate::backward::problem::{Problem, Site, Want, in_order};
use crate::pattern::Rect;

/// A guess of this many bits is far enough past what can be listed to allow for its error.
const VAST_BITS: f64 = 48.0;

/// The side of the squares that are compared, and by how much those that are picked are grown.
const SQUARE: i64 = 8;
const PADDING: i64 = 2;

/// Squares that seem to add more bits a cell than this are no suspects. Under Life they are less than a quarter live.
const MOST_SUSPECT_BITS: f32 = 0.2;

/// More cells than any published orphan has, with its padding.
const SUSPECT_CELLS: usize = 500;

/// Enough squares for all the objects that touch the box of a sparse pattern.
const MOST_CRAMPED: usize = 32;

/// The bits that each cell seems to add to the count.
fn guessed_bits(problem: &Problem) -> impl Fn(Site) -> f32 {
    let share = live_share(problem.fates()) as f32;
    let (live, dead) = (share.log2(), (1.0 - share).max(1e-3).log2());
    move |site| {
        let freedom = f32::from(problem.is_free(site) && problem.given(site).is_none());
        match problem.want(site) {
            Want::Live => freedom + live,
            Want::Dead => freedom + dead,
            Want::Any => freedom,
        }
    }
}

/// Whether there seem to be either no parents or far too many to list.
pub(super) fn seems_vast(problem: &Problem) -> bool {
    let images = problem.symmetry().map_or(1, |group| group.members().len());
    let bits: f64 = problem.sites().map(guessed_bits(problem)).map(f64::from).sum();
    problem.max_population().or(problem.max_overlap()).is_none() && bits / images as f64 > VAST_BITS
}

/// The cells in and around the most demanding squares, and the squares in which a parent may lack room.
pub(super) fn suspects(problem: &Problem) -> Vec<Site> {
    let (board, guessed_bits) = (problem.board(), guessed_bits(problem));
    // An orphan may have `?` cells, which must not hide it.
    let demand = |site| if problem.want(site) == Want::Any { MOST_SUSPECT_BITS } else { guessed_bits(site) };
    let corners = |start, end| (start..end).step_by(SQUARE as usize / 2);
    let squares = corners(board.y, board.bottom())
        .flat_map(|y| corners(board.x, board.right()).map(move |x| Rect { x, y, width: SQUARE, height: SQUARE }));
    let excess = |square: Rect| -> f32 {
        square.cells().filter_map(|(x, y)| problem.site(x, y)).map(|site| demand(site) - MOST_SUSPECT_BITS).sum()
    };
    let is_cramped = |square: &Rect| {
        let mut sites = square.cells().filter_map(|(x, y)| problem.site(x, y));
        let is_outside = |(x, y)| !problem.site(x, y).is_some_and(|site| problem.is_free(site));
        let [left, top, right, bottom] = [square.x - 1, square.y - 1, square.right(), square.bottom()];
        [(left, top), (right, bottom)].into_iter().any(is_outside) && sites.any(|site| problem.want(site) == Want::Live)
    };
    let cramped = squares.clone().filter(is_cramped).take(MOST_CRAMPED);
    let cramped: Vec<_> = cramped.flat_map(|square| problem.sites_in(square.grown(PADDING))).collect();
    let mut ranked: Vec<_> =
        squares.map(|square| (excess(square), square)).filter(|(excess, _)| *excess < 0.0).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut sites = Vec::new();
    for (_, square) in ranked {
        if sites.len() < SUSPECT_CELLS {
            sites = in_order(sites.into_iter().chain(problem.sites_in(square.grown(PADDING))));
        }
    }
    in_order(sites.into_iter().chain(cramped))
}
