//! Poses a search in a box for backtracking, with the copies of each solution cut out.
//!
//! The box is seen in a *view*: turned so that it is filled from the top down, and so that a ship moves up and left.
//! Time is skewed to follow a ship, so that cells that come together in the order have the same place in the ship.

use super::options::FindGoal;
use super::search::Search;
use crate::backward::problem::{Cell, Circuit, Position, cell_set};
use crate::backward::solve::backtrack::{Backtracking, Demands, Relation};
use crate::pattern::Rect;
use crate::{Budget, Result, Symmetry};

/// A torus with more cells over all phases is not compared with each of its translations, which takes their square.
const MOST_TRANSLATED: u128 = 1024;
/// A ship's box is filled from its front unless it is wider than it is long by more than this.
const FRONT_ADVANTAGE: i64 = 3;

struct Posing<'a> {
    search: &'a Search,
    view: Symmetry,
    /// Whether a ship is taken in the phase in which its foremost cell is live, whichever phase fits the box.
    leads_at_first: bool,
    /// Holds all that may be live.
    frame: Rect,
}

pub(super) fn backtracking(search: &Search, budget: &Budget) -> Result<Backtracking> {
    let (&Search { rule, period, shift: (dx, dy), .. }, view) = (search, view(search));
    let leads_at_first = search.takes_any_image() && search.grid.is_plane() && matches!(view.apply(dx, dy), (0, ..0));
    let Rect { width, height, .. } = search.frame;
    let (x, y) = if leads_at_first { (dx.abs(), dy.abs()) } else { (0, 0) };
    let frame = Rect { x: -x, y: -y, width: width + 2 * x, height: height + 2 * y };
    let orbit = search.constraints.symmetry.map_or(1, |group| group.members().len() as u128);
    Backtracking::check_size(cell_set::area(frame.grown(1)) * search.lap.0 as u128 / orbit)?;
    let (posing, circuit) =
        (Posing { search, view, leads_at_first, frame }, Circuit::whole(&search.question_in(frame)?, budget)?);
    let cell = |place| posing.cell(&circuit, place);
    let mut places: Vec<_> =
        (0..search.lap.0).flat_map(|generation| frame.cells().map(move |at| (generation, at))).collect();
    places.sort_by_key(|&place| posing.rank(place));

    // The second half of a glide is not in the circuit, and must lie in the box too.
    let around =
        (0..period).flat_map(|generation| frame.grown(dx.abs().max(dy.abs())).cells().map(move |at| (generation, at)));
    let phases = if search.goal == FindGoal::Most { 1 } else { search.lap.0 };
    let demands = Demands {
        order: places.iter().map(|&place| (posing.rank(place).0, cell(place))).collect(),
        dead: around.filter(|&place| !posing.allows(place)).map(cell).collect(),
        rings: posing.rings(&circuit, &places),
        comparisons: posing.comparisons(&circuit, &places),
        charged: (0..phases).map(|generation| frame.cells().map(|at| cell((generation, at))).collect()).collect(),
        prefers_live: search.goal == FindGoal::Most,
        only_counts: search.goal == FindGoal::Count,
    };
    Backtracking::new(rule, circuit, demands)
}

/// The cost grows steeply with the free cells in a row, and is less from a ship's front than from its side.
fn view(search: &Search) -> Symmetry {
    let (dx, dy) = search.shift;
    let cost = |view: &Symmetry| {
        let (width, _) = view.reorder(search.frame.width, search.frame.height);
        let is_halved = search.constraints.symmetry.is_some_and(|group| group.members().contains(&mirror(*view)));
        let (across, along) = view.apply(dx, dy);
        (if is_halved { (width + 1) / 2 } else { width } - if along < across { FRONT_ADVANTAGE } else { 0 }, along)
    };
    Symmetry::all().filter(|view| matches!(view.apply(dx, dy), (..=0, ..=0))).min_by_key(cost).expect("some view suits")
}

/// What exchanges left and right in a view.
fn mirror(view: Symmetry) -> Symmetry {
    view.then(Symmetry::FLIP_X).then(view.inverse())
}

type Place = (i64, Position);

impl Posing<'_> {
    fn size(&self) -> (i64, i64) {
        (self.search.frame.width, self.search.frame.height)
    }

    /// A place in the view, as seen from the ship, in units of one period's part of a cell.
    fn skewed(&self, (generation, (x, y)): Place) -> Position {
        let ((x, y), (dx, dy)) =
            (self.view.apply_in(self.size(), x, y), self.view.apply(self.search.shift.0, self.search.shift.1));
        (x * self.search.period - generation * dx, y * self.search.period - generation * dy)
    }

    /// Its layer, and its order there.
    fn rank(&self, place: Place) -> (i64, i64, i64) {
        let (x, y) = self.skewed(place);
        (y.div_euclid(self.search.period), x, place.0)
    }

    /// A ship that fits the box, in whatever phase, has no longer a skewed length than the box has.
    fn allows(&self, place @ (_, (x, y)): Place) -> bool {
        let &Search { period, shift: (dx, dy), .. } = self.search;
        let length = (self.view.reorder(self.size().0, self.size().1).1 - 1) * period + (period - 1) * (dx + dy).abs();
        match self.leads_at_first {
            true => (0..=length).contains(&self.skewed(place).1),
            false => self.search.question.space.resolve((x, y)).is_some_and(|(x, y)| self.frame.contains(x, y)),
        }
    }

    /// The cell at a place, in any generation.
    fn cell(&self, circuit: &Circuit, (generation, (x, y)): Place) -> Cell {
        let (lap, turn, (dx, dy)) = self.search.lap;
        if generation >= lap {
            return self.cell(circuit, (generation - lap, turn.apply_in(self.size(), x - dx, y - dy)));
        }
        self.search
            .question
            .space
            .resolve((x, y))
            .map_or(Cell::constant(false), |at| circuit.find(generation as usize, at))
    }

    /// Whether a pattern can be moved up to the first row. It cannot if that would take it off a mirror.
    fn slides(&self) -> bool {
        let (search, kept) = (self.search, [Symmetry::IDENTITY, mirror(self.view)]);
        let mut turns = search.constraints.symmetry.iter().flat_map(|group| group.members()).chain([&search.lap.1]);
        search.takes_any_image() && search.grid.is_plane() && turns.all(|turn| kept.contains(turn))
    }

    /// A search gets lost in a roomy box. So where any object will do, smaller boxes come first, at little cost.
    fn rings(&self, circuit: &Circuit, places: &[Place]) -> Vec<Vec<Cell>> {
        if !(self.search.grid.is_plane() && matches!(self.search.goal, FindGoal::Limit(_) | FindGoal::Fewest)) {
            return Vec::new();
        }
        let ((width, height), slides) = (self.view.reorder(self.size().0, self.size().1), self.slides());
        let mut rings = vec![Vec::new(); (width.min(height) - 1) as usize / 2];
        for &(generation, at) in places {
            let (x, y) = self.view.apply_in(self.size(), at.0, at.1);
            let ring = x.min(width - 1 - x).min(if slides { (height - 1 - y) / 2 } else { y.min(height - 1 - y) });
            rings
                .get_mut(ring.max(0) as usize)
                .into_iter()
                .for_each(|ring| ring.push(self.cell(circuit, (generation, at))));
        }
        rings
    }

    /// They rule out smaller periods, and all but the greatest of a solution's phases, places and mirror images.
    fn comparisons(&self, circuit: &Circuit, places: &[Place]) -> Vec<(Relation, Vec<(Cell, Cell)>)> {
        let (search, cell) = (self.search, |place| self.cell(circuit, place));
        let (is_still, is_free) = (search.shift == (0, 0), search.takes_any_image());
        let own: Vec<Place> = places.iter().copied().filter(|&(generation, _)| generation == 0 || !is_still).collect();
        let with_image = |later: i64, turn: Symmetry, (dx, dy): Position| -> Vec<(Cell, Cell)> {
            let image = |(x, y)| (x + dx, y + dy);
            own.iter()
                .map(|&(t, (x, y))| (cell((t, (x, y))), cell((t + later, image(turn.apply_in(self.size(), x, y))))))
                .collect()
        };
        let mut comparisons = Vec::new();
        if is_still && is_free {
            comparisons.extend(
                (1..search.period).map(|later| (Relation::Greater, with_image(later, Symmetry::IDENTITY, (0, 0)))),
            );
        } else {
            let unmoved = (!is_still && !search.grid.is_plane()).then_some((search.period, (0, 0)));
            let smaller = search.fractions().chain(unmoved);
            comparisons.extend(
                smaller.map(|(later, shift)| (Relation::Differs, with_image(later, Symmetry::IDENTITY, shift))),
            );
        }

        let slides = self.slides();
        let is_first = |&&(generation, (x, y)): &&Place| {
            !slides || (self.view.apply_in(self.size(), x, y).1 == 0 && (generation == 0 || !self.leads_at_first))
        };
        if !(search.goal == FindGoal::Count && is_still) {
            comparisons.push((
                Relation::Differs,
                own.iter().filter(is_first).map(|&place| (cell(place), Cell::constant(false))).collect(),
            ));
        }

        let (grid, (dx, dy)) = (search.grid, search.shift);
        if is_free
            && search.constraints.symmetry.is_none()
            && !search.glides()
            && (grid.is_plane() || grid.is_plain_torus())
        {
            let diagonals = [Symmetry::TRANSPOSE, Symmetry::ANTI_TRANSPOSE].into_iter();
            let diagonals =
                diagonals.filter(|_| !is_still && self.size().0 == self.size().1 && grid.width() == grid.height());
            let is_kept =
                |&turn: &Symmetry| turn.apply(dx, dy) == (dx, dy) && search.rule.transformed(turn) == search.rule;
            let turns = diagonals.chain([mirror(self.view)]).filter(is_kept).map(|turn| (turn, (0, 0)));
            let [width, height] = [grid.width(), grid.height()].map(|side| side.unwrap_or(1) as i64);
            let moves = Rect::sized(width, height)
                .cells()
                .skip(1)
                .filter(|_| cell_set::area(self.frame) * search.period as u128 <= MOST_TRANSLATED);
            for (turn, shift) in turns.chain(moves.map(|shift| (Symmetry::IDENTITY, shift))) {
                let phases = if is_still { 0..search.period } else { 0..1 };
                comparisons.extend(phases.map(|later| (Relation::AtLeast, with_image(later, turn, shift))));
            }
        }
        comparisons
    }
}
