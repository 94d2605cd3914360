//! A problem's constraints, as engines read them. All are about the earliest generation.

use super::posed::{Edges, Problem, Site, Want, in_order};
use super::symmetry_group::SymmetryGroup;
use crate::Symmetry;

impl Problem {
    /// Whether anything more is asked of an ancestor than to lie in the free cells.
    pub(crate) fn has_constraints(&self) -> bool {
        self.has_given() || self.symmetry().is_some() || self.max_population().or(self.max_overlap()).is_some()
    }

    pub(crate) fn has_given(&self) -> bool {
        !self.demands.given.is_empty()
    }

    /// The state that a free cell must have, if it is given, or one of its orbit is.
    #[inline]
    pub(crate) fn given(&self, site: Site) -> Option<bool> {
        self.demands.given.get(site as usize).filter(|&&want| want != Want::Any).map(|&want| want == Want::Live)
    }

    /// Gives a free cell, and so its orbit, a state. It replaces any that it had.
    pub(crate) fn pin(&mut self, site: Site, live: bool) {
        self.demands.given.resize(self.area(), Want::Any);
        for site in self.orbit(site).collect::<Vec<_>>() {
            self.demands.given[site as usize] = if live { Want::Live } else { Want::Dead };
        }
    }

    /// The symmetry about the centre of the free cells. It is never [`SymmetryGroup::C1`].
    pub(crate) fn symmetry(&self) -> Option<SymmetryGroup> {
        self.demands.symmetry
    }

    /// The cells that must equal a cell, starting with itself. One on an axis comes more than once.
    pub(crate) fn orbit(&self, site: Site) -> impl Iterator<Item = Site> {
        let group = self.symmetry().filter(|_| self.is_free(site)).unwrap_or(SymmetryGroup::C1);
        std::iter::once(site).chain(group.members()[1..].iter().map(move |&symmetry| self.image(site, symmetry)))
    }

    /// The first cell of a cell's orbit.
    pub(crate) fn leader(&self, site: Site) -> Site {
        self.orbit(site).fold(site, Site::min)
    }

    /// Whether a cell is one of those that an ancestor is free to choose: an orbit's leader that is not given.
    pub(crate) fn is_unknown(&self, site: Site) -> bool {
        self.is_free(site) && self.given(site).is_none() && self.leader(site) == site
    }

    /// The symmetries, but for the identity, that later generations inherit, as the rule and the edges have them too.
    pub(crate) fn lasting_symmetries(&self) -> Vec<Symmetry> {
        let (Some(group), Edges::Plain { wraps }) = (self.symmetry(), self.edges) else { return Vec::new() };
        let keeps_board = |symmetry: &Symmetry| {
            !symmetry.transpose || (wraps[0] == wraps[1] && self.board.width == self.board.height)
        };
        let lasts = |symmetry: &Symmetry| keeps_board(symmetry) && self.rule.transformed(*symmetry) == self.rule;
        group.members()[1..].iter().copied().filter(lasts).collect()
    }

    /// A cell's image about the centre of the free cells, under a symmetry that keeps it on the board.
    pub(crate) fn image(&self, site: Site, symmetry: Symmetry) -> Site {
        let ((x, y), free) = (self.position(site), self.free);
        let (x, y) = symmetry.apply_in((free.width, free.height), x - free.x, y - free.y);
        self.site(free.x + x, free.y + y).expect("the image is on the board")
    }

    /// The most live cells, if that rules anything out.
    pub(crate) fn max_population(&self) -> Option<u64> {
        self.demands.max_population
    }

    /// Keeps only the ancestors with at most `most` live cells, which is within any earlier bound.
    pub(crate) fn cap_population(&mut self, most: u64) {
        self.demands.max_population = Some(most);
    }

    /// The most live cells among those that [overlap](Self::overlaps), if that rules anything out.
    pub(crate) fn max_overlap(&self) -> Option<u64> {
        self.demands.max_overlap
    }

    /// Whether a cell is one of the target's live cells.
    pub(crate) fn overlaps(&self, site: Site) -> bool {
        self.want(site) == Want::Live
    }

    /// All live cells, in order, from the live leaders that are not given, in order.
    pub(crate) fn completed(&self, leaders: impl Iterator<Item = Site>) -> Vec<Site> {
        if !self.has_constraints() {
            return leaders.collect();
        }
        let given = self.sites().filter(|&site| self.given(site) == Some(true));
        in_order(leaders.flat_map(|site| self.orbit(site)).chain(given))
    }

    /// Whether these live cells, in order, meet the constraints. They are not run forward.
    pub(crate) fn admits(&self, live: &[Site]) -> bool {
        let is_live = |site: Site| live.binary_search(&site).is_ok();
        let within = |most: Option<u64>, count: usize| most.is_none_or(|most| count as u64 <= most);
        live.iter().all(|&site| self.is_free(site) && self.orbit(site).all(is_live))
            && (0..self.demands.given.len() as Site)
                .all(|site| self.given(site).is_none_or(|live| live == is_live(site)))
            && within(self.max_population(), live.len())
            && within(self.max_overlap(), live.iter().filter(|&&site| self.overlaps(site)).count())
    }

    /// The constraints as bytes for a stored fingerprint, so they must not change. There are none without constraints.
    pub(crate) fn constraint_bytes(&self) -> Vec<u8> {
        if !self.has_constraints() {
            return Vec::new();
        }
        let [population, overlap] =
            [self.max_population(), self.max_overlap()].map(|most| most.map_or("any".into(), |most| most.to_string()));
        let heading = format!("\n{} {population} {overlap}\n", self.symmetry().unwrap_or(SymmetryGroup::C1));
        heading.bytes().chain(self.demands.given.iter().map(|&want| want as u8)).collect()
    }
}
