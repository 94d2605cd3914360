//! Runs each solution forward, and says which objects it holds.

use sha2::{Digest, Sha256};

use super::answer::FoundObject;
use super::options::FindGoal;
use super::search::Search;
use crate::backward::problem::{CellSet, Position, cell_set};
use crate::forward::objects::Classifier;
use crate::forward::objects::separate::{Separation, separate};
use crate::grid::Topology;
use crate::{Budget, Result, Symmetry, format};

/// An object, after a text that is the same for all its phases, places and orientations.
pub(super) type Keyed = (String, FoundObject);

pub(super) struct Judge<'a> {
    search: &'a Search,
    classifier: Classifier,
    budget: Budget,
}

impl<'a> Judge<'a> {
    pub fn new(search: &'a Search, budget: Budget) -> Self {
        Self { search, classifier: Classifier::new(&search.rule), budget }
    }

    /// The solution as an object, or else those of its parts that are solutions by themselves.
    pub fn objects(&mut self, cells: &CellSet) -> Result<Vec<Keyed>> {
        let search = self.search;
        if let Some(whole) = self.object(cells)? {
            return Ok(vec![whole]);
        } else if !search.grid.is_plane() || !matches!(search.goal, FindGoal::Limit(_) | FindGoal::Fewest) {
            return Ok(Vec::new());
        }
        // The parts would come in their turn, but that may be after every way to put still lifes around them.
        let (mut objects, mut waiting) = (Vec::new(), vec![cells.to_cells()]);
        while let Some(part) = waiting.pop() {
            match separate(&part, search.period as u64, search.shift, (&search.rule, search.grid), &self.budget)? {
                Separation::Whole if part.population() == cells.population() => {}
                Separation::Whole => objects.extend(self.object(&(&part).into())?),
                Separation::Parts(parts) | Separation::Division(parts) => waiting.extend(parts),
            }
        }
        Ok(objects)
    }

    /// `None` unless it is all that was asked for.
    fn object(&mut self, cells: &CellSet) -> Result<Option<Keyed>> {
        self.budget.check()?;
        let (search, period) = (self.search, self.search.period as usize);
        let future = search.question.future(cells, 2 * period);
        assert!(future[period] == search.moved(cells, Symmetry::IDENTITY, search.shift), "a solution comes back");
        let (phases, (lap, turn, moved)) = (&future[..period], search.lap);
        let least = phases.iter().map(CellSet::population).fold(u64::MAX, u64::min);
        let is_wanted = future[lap as usize] == search.moved(cells, turn, moved)
            && search.question.closure(cells) == *cells
            && search.question.given(true).without(cells).is_empty()
            && search.max_population.is_none_or(|most| least <= most)
            && self.has_whole_period(&future);
        let Some(shown) = self.shown_phase(&future).filter(|_| is_wanted) else { return Ok(None) };

        let (mut apgcode, mut key) = (None, None);
        if search.grid.is_plane() {
            match &self.classifier.settled_objects(&cells.sorted(), period as u64, &self.budget)?[..] {
                [only] => (apgcode, key) = (only.apgcode.clone(), Some(only.cells.iter().collect())),
                _ if search.goal != FindGoal::Most => return Ok(None),
                _ => {}
            }
        }
        let key: Vec<Position> = key.unwrap_or_else(|| self.least_image(phases));
        let key = key
            .iter()
            .fold(Sha256::new(), |hash, (x, y)| hash.chain_update(x.to_le_bytes()).chain_update(y.to_le_bytes()));
        let object = FoundObject {
            rle: search.rle(shown)?,
            name: apgcode.as_deref().and_then(format::name_of).map(String::from),
            apgcode,
            population: if search.goal == FindGoal::Most { cells.population() } else { least },
            period: period as u64,
            displacement: search.shift,
        };
        Ok(Some((key.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect(), object)))
    }

    /// Whether no smaller period will do: for an oscillator that must be one object, not even for each cell apart.
    fn has_whole_period(&self, future: &[CellSet]) -> bool {
        let (search, period) = (self.search, self.search.period as usize);
        if search.shift != (0, 0) || search.goal == FindGoal::Most {
            let differs =
                |(later, shift)| future[later as usize] != search.moved(&future[0], Symmetry::IDENTITY, shift);
            return search.fractions().all(differs);
        }
        let union = |all: CellSet, cells: CellSet| all.union(&cells);
        let changing = |later: usize| {
            (0..period).map(|t| future[t].differences(&future[t + later])).fold(CellSet::default(), union)
        };
        let whole =
            search.fractions().map(|(later, _)| changing(later as usize)).reduce(|all, cells| all.within(&cells));
        whole.is_none_or(|cells| !cells.is_empty())
    }

    /// The phase with fewest cells, of those from which a period fits the box.
    fn shown_phase<'f>(&self, future: &'f [CellSet]) -> Option<&'f CellSet> {
        let (search, period) = (self.search, self.search.period as usize);
        let bounds: Vec<_> = future.iter().map(|cells| cell_set::bounds(cells.cells())).collect();
        let fits = |&start: &usize| {
            let all = bounds[start..start + period].iter().fold(bounds[start], |all, each| all.union(each));
            all.width <= search.frame.width && all.height <= search.frame.height
        };
        let is_any = search.takes_any_image() && (search.grid.is_plane() || search.shift == (0, 0));
        (0..if is_any { period } else { 1 })
            .filter(fits)
            .map(|start| &future[start])
            .min_by_key(|cells| cells.population())
    }

    /// The first of a pattern's images, over its phases and over the turns and moves that keep the rule and the grid.
    fn least_image(&self, phases: &[CellSet]) -> Vec<Position> {
        let Search { grid, rule, .. } = self.search;
        let is_plain = grid.topology() == Topology::Walled || grid.is_plain_torus();
        let keeps = |turn: &Symmetry| {
            *turn == Symmetry::IDENTITY || is_plain && (!turn.transpose || grid.width() == grid.height())
        };
        let (turns, mut least): (Vec<_>, Option<Vec<_>>) =
            (rule.symmetries().into_iter().filter(keeps).collect(), None);
        for (phase, turn) in phases.iter().flat_map(|phase| turns.iter().map(move |turn| (phase, turn))) {
            let cells: Vec<Position> = phase.cells().map(|(x, y)| turn.apply(x, y)).collect();
            // A torus has no corner, so each live cell is tried as one.
            let wraps = matches!(grid.topology(), Topology::Torus { .. });
            let corners =
                if wraps { &cells[..] } else { cells.iter().min().map(std::slice::from_ref).unwrap_or_default() };
            for (left, top) in corners {
                let placed = |(x, y): &Position| {
                    grid.resolve(x - left, y - top).filter(|_| wraps).unwrap_or((x - left, y - top))
                };
                let mut image: Vec<Position> = cells.iter().map(placed).collect();
                image.sort_unstable();
                least = least.into_iter().chain([image]).min();
            }
        }
        least.unwrap_or_default()
    }
}
