//! The plain cell-by-cell step that tests hold every engine to, and seeded cases for it.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::grid::{Grid, Topology};
use crate::pattern::{Cells, Pattern, Rect};
use crate::rule::{CENTRE, OFFSETS, Rule};
use crate::symmetry::Symmetry;

/// `cells` after `generations` steps. On a bounded grid they are in the board's coordinates.
pub(crate) fn step(cells: &Cells, rule: &Rule, grid: &Grid, generations: u64) -> Cells {
    let mut cells = cells.clone();
    for _ in 0..generations {
        let candidates: BTreeSet<(i64, i64)> = match grid.size() {
            Some((width, height)) => Rect::sized(width, height).cells().collect(),
            None => (cells.iter().flat_map(|(x, y)| OFFSETS.map(|(dx, dy)| grid.resolve(x + dx, y + dy))))
                .flatten()
                .collect(),
        };
        let live = |x, y| grid.resolve(x, y).is_some_and(|(x, y)| cells.contains(x, y));
        let neighbourhood = |x, y| (0..9).map(|i| usize::from(live(x + OFFSETS[i].0, y + OFFSETS[i].1)) << i).sum();
        cells = candidates.into_iter().filter(|&(x, y)| rule.next(neighbourhood(x, y))).collect();
    }
    cells
}

/// `pattern` after `generations` steps, in place.
pub(crate) fn run(pattern: &Pattern, generations: u64) -> Pattern {
    let cells = step(&pattern.cells_on_board().unwrap(), &pattern.rule(), &pattern.grid(), generations);
    pattern.with_cells(cells, &pattern.board_origin()).at_generation(pattern.generation() + generations)
}

/// Random cells in the box from (0, 0).
pub(crate) fn soup(random: &mut Rng, width: i64, height: i64, density: f64) -> Cells {
    Rect::sized(width, height).cells().filter(|_| random.f64() < density).collect()
}

/// Life, or a B/S, hexagonal, von Neumann, isotropic or lopsided rule.
pub(crate) fn random_rule(random: &mut Rng) -> Rule {
    let mut list =
        |from: u8, to: u8| -> String { (from..=to).filter(|_| random.bool()).map(|n| n.to_string()).collect() };
    let spellings = [(8, ""), (6, "H"), (4, "V")].map(|(n, suffix)| format!("B{}/S{}{suffix}", list(1, n), list(0, n)));
    let lopsided =
        Rule::from_fn(|live| Rule::LIFE.next(live) ^ ((live & !CENTRE).count_ones() > 1 && random.u8(..8) == 0));
    match random.usize(..8) {
        kind @ 0..3 => spellings[kind].parse().unwrap(),
        3 => {
            let images: Vec<Rule> = Symmetry::all().map(|symmetry| lopsided.transformed(symmetry)).collect();
            Rule::from_fn(|live| images.iter().any(|image| image.next(live)))
        }
        4 => lopsided,
        5 => Rule::from_fn(|live| live != 0 && random.bool()),
        _ => Rule::LIFE,
    }
}

/// A finite grid of any topology. A sphere takes the width for both sides.
pub(crate) fn random_grid(random: &mut Rng, width: u64, height: u64) -> Grid {
    let (shift, mirrors_x) = (random.i64(-9..9), random.bool());
    let topology = match random.u8(..8) {
        0 => Topology::Walled,
        1 => Topology::Torus { shift_x: shift, shift_y: 0 },
        2 => Topology::Torus { shift_x: 0, shift_y: shift },
        3 => Topology::Klein { mirrors_x, shifted: false },
        4 => Topology::Klein { mirrors_x, shifted: (if mirrors_x { width } else { height }) % 2 == 0 },
        5 => Topology::CrossSurface,
        6 => return Grid::new(Topology::Sphere, width, width).unwrap(),
        _ => Topology::Torus { shift_x: 0, shift_y: 0 },
    };
    Grid::new(topology, width, height).unwrap()
}
