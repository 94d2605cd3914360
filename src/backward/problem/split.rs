//! A question several generations deep as two: the target's parents, and each parent's own ancestors.

use super::cell_set::CellSet;
use super::question::Question;

impl Question {
    /// Asks for the target's parents, wherever the earliest generation can have spread to. The only constraint that
    /// they keep is a symmetry that lasts.
    pub(crate) fn last_step(&self) -> Question {
        let spread = self.region.grown(self.generations as i64 - 1).intersection(&self.matched.grown(1));
        let (region, orbits) = (self.space.fitted(spread), self.orbits.filter(|_| self.symmetry_lasts));
        let (given, max_population, max_overlap) = Default::default();
        Question { generations: 1, region, orbits, given, max_population, max_overlap, ..self.clone() }.within(region)
    }

    /// Asks for the ancestors that have this answer to [`Question::last_step`] on their way. There is no bound on the
    /// overlap, which would be with another target.
    pub(crate) fn before(&self, parent: CellSet) -> Question {
        let matched = if self.is_window() { self.space.fitted(self.matched.grown(1)) } else { self.matched };
        let (generations, live, unspecified) = (self.generations - 1, parent.into(), CellSet::default());
        Question { generations, live, unspecified, matched, ..self.clone() }
    }
}
