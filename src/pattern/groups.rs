//! Disjoint sets of the numbers below some bound (union-find).

/// Each member points towards its group's leader, which is its least member.
pub(crate) struct Groups {
    leaders: Vec<usize>,
    count: usize,
}

impl Groups {
    /// A group for each of the numbers below `members`.
    pub fn apart(members: usize) -> Groups {
        Groups { leaders: (0..members).collect(), count: members }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.leaders[member] != member {
            self.leaders[member] = self.leaders[self.leaders[member]];
            member = self.leaders[member];
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.leaders[a.max(b)] = a.min(b);
        self.count -= usize::from(a != b);
    }
}
