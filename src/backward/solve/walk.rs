//! One stretch of a depth-first search.
//!
//! A branch is the choices that lead from the root of a tree to a node. A walk explores below one branch until its
//! work is spent, and hands back the branches that it did not reach. So a list of branches is all that is left of a
//! search, and it can be dealt to threads and shards, or saved, with no work lost or repeated.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::backward::problem::CellSet;

/// A walk goes no further below its branch than this, so that its recursion fits any thread's stack.
const DEEPEST: usize = 512;

pub(crate) type Branch = Vec<u32>;

/// Nodes that need not be explored again, by all that their futures depend on.
pub(crate) type Memo = FxHashMap<Box<[u32]>, Explored>;

#[derive(Default)]
pub(crate) struct Explored {
    /// This holds only for a node that has cost at least so much.
    pub cost: u32,
    /// The solutions below it, if they are only being counted. Otherwise it has none.
    pub count: BigUint,
}

pub(crate) trait Tree: Sync {
    /// The branches that a search begins with. The last is taken first.
    fn roots(&self) -> Vec<Branch> {
        vec![Branch::new()]
    }

    /// How much of the tree is below a branch, as a guess. It is `None` if branches may go on for ever.
    fn share(&self, _: &Branch) -> Option<f64> {
        None
    }

    /// One thread's means to explore below a walk's branch.
    fn walker(&self) -> Box<dyn FnMut(&mut Walk) + '_>;
}

/// What a walk hands back.
#[derive(Default)]
pub(crate) struct Walked {
    /// The branches that are left, in the order in which the walk would have taken them.
    pub open: Vec<Branch>,
    /// The first generation of each solution.
    pub solutions: Vec<CellSet>,
    pub count: BigUint,
    pub learnt: Memo,
    /// In an endless tree, the depth and the cells of the deepest node, if it beats the walk's `record`.
    pub partial: Option<(usize, CellSet)>,
}

pub(crate) struct Walk<'a> {
    /// The choices that lead to the node that is being visited.
    pub branch: Branch,
    /// The most that a solution may cost.
    pub bound: Option<u32>,
    /// The depth of the deepest node so far.
    pub record: usize,
    /// The work done. A unit is about one node.
    pub(super) work: u64,
    pub walked: Walked,
    allowance: u64,
    start: usize,
    known: &'a Memo,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(branch: Branch, allowance: u64, known: &'a Memo) -> Self {
        let start = branch.len();
        Self { branch, bound: None, record: 0, work: 0, walked: Walked::default(), allowance, start, known }
    }

    pub(super) fn is_at_start(&self) -> bool {
        self.branch.len() == self.start
    }

    /// Whether this node must be left for a later walk. The first never is.
    pub(super) fn must_stop(&self) -> bool {
        !self.is_at_start() && (self.work >= self.allowance || self.branch.len() >= self.start + DEEPEST)
    }

    pub(super) fn leave_open(&mut self) {
        self.walked.open.push(self.branch.clone());
    }

    pub(super) fn recall(&self, key: &[u32]) -> Option<&Explored> {
        self.walked.learnt.get(key).or_else(|| self.known.get(key))
    }

    pub(super) fn remember(&mut self, key: &[u32], explored: Explored) {
        self.walked.learnt.insert(key.into(), explored);
    }
}
