//! Every solution of a circuit, by backtracking.
//!
//! Periodic patterns are refuted by millions of shallow conflicts, and learning a clause from each costs more than it
//! saves. So this search learns none. It fills the variables roughly in order, a layer at a time, and among the next
//! few it decides the one that forces most. What lies beyond a finished layer does not depend on how that arose, so
//! the outcome is remembered.

mod trail;

use std::ops::Range;

use self::trail::{MOST_TRANSITIONS, Trail};
use super::walk::{Branch, Explored, Tree, Walk};
use crate::backward::problem::{Cell, Circuit};
use crate::{Error, Limit, Result, Rule};

/// How many free variables are weighed for each decision. More would cost more time than they save nodes.
const CANDIDATES: u32 = 24;
/// A candidate's score falls by one part in this many for each that comes before it.
const PREFERENCE: u32 = 56;
/// Less work than this is done again sooner than it is remembered.
const WORTH_REMEMBERING: u64 = 16;
/// The work of running a solution forward and naming it.
const SOLUTION_WORK: u64 = 32;
const LITERALS_PER_WORK: usize = 32;

/// How two lists of cells must compare, as words do, with live after dead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Differs,
    AtLeast,
    Greater,
}

/// What is asked beside the circuit's transitions.
#[derive(Default)]
pub(crate) struct Demands {
    /// The variables in order, each with the number of its layer. Only a variable's first mention counts.
    pub order: Vec<(i64, Cell)>,
    pub dead: Vec<Cell>,
    /// Easier problems are searched first: with the cells of all these rings dead, then with all but the last, and so on.
    pub rings: Vec<Vec<Cell>>,
    pub comparisons: Vec<(Relation, Vec<(Cell, Cell)>)>,
    /// A solution costs the fewest live cells that any of these lists has. No variable is in two lists.
    pub charged: Vec<Vec<Cell>>,
    /// Whether it is the dead cells that cost, and live ones that are tried first.
    pub prefers_live: bool,
    pub only_counts: bool,
}

struct Comparison {
    relation: Relation,
    pairs: Vec<(u32, u32)>,
    /// Whether it goes through the layers in order, so that a finished layer has no more part in it.
    is_local: bool,
}

pub(crate) struct Backtracking {
    circuit: Circuit,
    /// The variable of each of the circuit's cells.
    variables: Vec<u32>,
    /// For each variable, its layer, and the last layer that shares a transition with it.
    layers: Vec<i64>,
    reaches: Vec<i64>,
    rings: Vec<Vec<u32>>,
    comparisons: Vec<Comparison>,
    /// For each literal, the list that it is charged to and how much. The constants' costs are those of each list.
    charges: Vec<(usize, u32)>,
    constant_costs: Vec<u32>,
    prefers_live: bool,
    only_counts: bool,
    /// `None` if there is plainly no solution.
    root: Option<Trail>,
}

impl Backtracking {
    /// Fails unless a circuit of so many transitions can be searched.
    pub(crate) fn check_size(transitions: u128) -> Result<()> {
        if transitions < MOST_TRANSITIONS as u128 {
            return Ok(());
        }
        let known =
            format!("a search takes at most {MOST_TRANSITIONS} cells over all generations, and this has {transitions}");
        Err(Error::gave_up(Limit::Reach, known))
    }

    pub(crate) fn new(rule: Rule, circuit: Circuit, demands: Demands) -> Result<Self> {
        Self::check_size(circuit.transitions.len() as u128)?;
        let (mut variables, mut layers) = (vec![0; circuit.places.len()], vec![i64::MIN; 2]);
        variables[1] = 1;
        for (layer, cell) in demands.order {
            if cell.known().is_none() && variables[cell.0 as usize] == 0 {
                variables[cell.0 as usize] = layers.len() as u32;
                layers.push(layer);
            }
        }
        assert_eq!(layers.len(), variables.len(), "every variable is in the order");
        let variable = |cell: Cell| variables[cell.0 as usize];
        let members = circuit.transitions.iter().map(|transition| {
            std::array::from_fn(|place| variable(*transition.block.get(place).unwrap_or(&transition.child)))
        });
        let mut reaches = layers.clone();
        for members in members.clone() {
            let last = members.map(|member| layers[member as usize]).into_iter().fold(i64::MIN, i64::max);
            members.iter().for_each(|&member| reaches[member as usize] = reaches[member as usize].max(last));
        }
        let comparison = |(relation, pairs): (Relation, Vec<(Cell, Cell)>)| {
            let mut seen = rustc_hash::FxHashSet::default();
            let pairs = pairs.into_iter().map(|(a, b)| (variable(a), variable(b)));
            let pairs: Vec<_> = pairs.filter(|&(a, b)| a != b && seen.insert((a, b))).collect();
            let members = pairs.iter().flat_map(|&(a, b)| [a, b, a]).filter(|&member| member >= 2);
            Comparison { relation, is_local: members.map(|member| layers[member as usize]).is_sorted(), pairs }
        };
        let comparisons = demands.comparisons.into_iter().map(comparison).collect();
        let (mut charges, mut constant_costs) = (vec![(0, 0); 2 * layers.len()], Vec::new());
        for (list, cells) in demands.charged.iter().enumerate() {
            for &cell in cells {
                let charge = &mut charges[2 * variable(cell) as usize + usize::from(!demands.prefers_live)];
                *charge = (list, charge.1 + 1);
            }
            constant_costs.push(cells.iter().filter(|cell| cell.known() == Some(!demands.prefers_live)).count() as u32);
        }
        let mut root = Trail::new(rule, layers.len(), members);
        root.take_if(|trail| !demands.dead.iter().all(|&cell| trail.assume(2 * variable(cell))));
        let rings = demands.rings.iter().map(|ring| ring.iter().map(|&cell| variable(cell)).collect()).collect();
        let Demands { prefers_live, only_counts, .. } = demands;
        Ok(Self {
            circuit,
            variables,
            layers,
            reaches,
            rings,
            comparisons,
            charges,
            constant_costs,
            prefers_live,
            only_counts,
            root,
        })
    }
}

/// A branch is the number of dead rings, and then literals.
impl Tree for Backtracking {
    fn roots(&self) -> Vec<Branch> {
        (0..=self.rings.len() as u32).map(|rings| vec![rings]).collect()
    }

    fn share(&self, branch: &Branch) -> Option<f64> {
        Some(if branch[0] == 0 { 0.5f64.powi(branch.len() as i32) } else { 0.0 })
    }

    fn walker(&self) -> Box<dyn FnMut(&mut Walk) + '_> {
        let Some(trail) = self.root.clone() else { return Box::new(|_| ()) };
        let (kept, tied) = (trail.literals.len(), (0..self.comparisons.len()).map(|index| (index, 0)).collect());
        let mut walker = Walker { tree: self, trail, settled: kept, tied, costs: self.constant_costs.clone() };
        Box::new(move |walk| {
            let mut dead = self.rings[..walk.branch[0] as usize].iter().flatten();
            if dead.all(|variable| walker.trail.assume(2 * variable)) {
                walker.settled = walker.trail.literals.len();
                if walk.branch[1..].iter().all(|&literal| walker.trail.assume(literal)) {
                    walker.visit(walk, &Node { first: 0, tied: 0..self.comparisons.len(), charged: 0 });
                }
            }
            walker.trail.undo(kept);
        })
    }
}

/// How much of the tree below a node was seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    All,
    /// All that is within the bound on the cost.
    Affordable,
    /// Some is left open, or has solutions that must be met again to be listed.
    Part,
}

/// What a node hands down to its children.
struct Node {
    /// The first free variable.
    first: u32,
    /// Its part of the walker's `tied`.
    tied: Range<usize>,
    /// How many literals its costs cover.
    charged: usize,
}

struct Walker<'a> {
    tree: &'a Backtracking,
    trail: Trail,
    /// How many literals follow from the dead rings alone.
    settled: usize,
    /// For each node on the way here, the comparisons whose lists are alike so far, and how far.
    tied: Vec<(usize, usize)>,
    /// For each node on the way here, the cost of each list.
    costs: Vec<u32>,
}

impl Walker<'_> {
    fn visit(&mut self, walk: &mut Walk, parent: &Node) -> Seen {
        let (tied, costs) = (self.tied.len(), self.costs.len());
        walk.work += 1 + ((self.trail.literals.len() - parent.charged) / LITERALS_PER_WORK) as u64;
        let seen = self.compare_all(parent.tied.clone()).map_or(Seen::All, |tied| self.explore(walk, parent, tied));
        self.tied.truncate(tied);
        self.costs.truncate(costs);
        seen
    }

    /// Reads on in these comparisons, and pushes those that are still tied. `None` if one fails.
    #[inline]
    fn compare_all(&mut self, mut tied: Range<usize>) -> Option<Range<usize>> {
        loop {
            let (assigned, start) = (self.trail.literals.len(), self.tied.len());
            tied.all(|index| self.compare(self.tied[index])).then_some(())?;
            tied = start..self.tied.len();
            if self.trail.literals.len() == assigned {
                return Some(tied);
            }
        }
    }

    fn compare(&mut self, (number, start): (usize, usize)) -> bool {
        let Comparison { relation, pairs, .. } = &self.tree.comparisons[number];
        let is_ordered = *relation != Relation::Differs;
        for (at, &(a, b)) in pairs.iter().enumerate().skip(start) {
            let holds = match (self.trail.value(a), self.trail.value(b)) {
                (Some(a), Some(b)) if a == b => true,
                (Some(a), Some(_)) => return a || !is_ordered,
                (Some(false), None) if is_ordered => self.trail.assume(2 * b),
                (None, Some(true)) if is_ordered => self.trail.assume(2 * a + 1),
                _ => {
                    self.tied.push((number, at));
                    return true;
                }
            };
            if !holds {
                return false;
            }
        }
        *relation == Relation::AtLeast
    }

    /// Pushes this node's costs, and returns the least and the greatest.
    fn charge(&mut self, parent: &Node) -> (u32, u32) {
        let start = self.costs.len();
        self.costs.extend_from_within(start - self.tree.constant_costs.len()..);
        let costs = &mut self.costs[start..];
        for &literal in &self.trail.literals[parent.charged..] {
            let (list, charge) = self.tree.charges[literal as usize];
            costs[list] += charge;
        }
        costs.iter().fold((u32::MAX, 0), |(least, most), &cost| (least.min(cost), most.max(cost)))
    }

    fn explore(&mut self, walk: &mut Walk, parent: &Node, tied: Range<usize>) -> Seen {
        let tree = self.tree;
        let (least_cost, most_cost) = if walk.bound.is_some() { self.charge(parent) } else { (0, 0) };
        if walk.bound.is_some_and(|bound| least_cost > bound) {
            return Seen::Affordable;
        }
        let mut first = None;
        self.trail.visit_free(parent.first, 1, |variable| first = Some(variable));
        let Some(first) = first else { return self.solution(walk) };
        let node = Node { first, tied, charged: self.trail.literals.len() };
        let key =
            (tree.layers[first as usize] > tree.layers[parent.first as usize]).then(|| self.key(walk, &node)).flatten();
        if let Some(known) = key.as_ref().and_then(|key| walk.recall(key)).filter(|known| known.cost <= least_cost) {
            let (seen, count) = (if known.cost == 0 { Seen::All } else { Seen::Affordable }, known.count.clone());
            walk.walked.count += count;
            return seen;
        }
        if walk.must_stop() {
            walk.leave_open();
            return Seen::Part;
        }
        let before = key.map(|key| (key, walk.work, walk.walked.count.clone()));
        let (variable, mut seen) = (self.choose(first), Seen::All);
        for live in [tree.prefers_live, !tree.prefers_live] {
            let literal = 2 * variable + u32::from(live);
            if self.trail.assign(literal) {
                walk.branch.push(literal);
                seen = seen.max(self.visit(walk, &node));
                walk.branch.pop();
            }
            self.trail.undo(node.charged);
        }
        if let Some((key, _, count)) =
            before.filter(|&(_, work, _)| seen != Seen::Part && walk.work >= work + WORTH_REMEMBERING)
        {
            // Even a node that has cost nothing yet must tell its ancestors that the bound cut it short.
            let cost = if seen == Seen::All { 0 } else { most_cost.max(1) };
            walk.remember(&key, Explored { cost, count: &walk.walked.count - count });
        }
        seen
    }

    fn solution(&self, walk: &mut Walk) -> Seen {
        let tree = self.tree;
        if tree.only_counts {
            walk.walked.count += 1u32;
            return if walk.bound.is_none() { Seen::All } else { Seen::Part };
        }
        let is_live = |cell: Cell| self.trail.value(tree.variables[cell.0 as usize]) == Some(true);
        walk.walked.solutions.push(tree.circuit.ancestor(is_live));
        walk.work += SOLUTION_WORK;
        Seen::Part
    }

    /// The variable that forces most in both of its states.
    fn choose(&self, first: u32) -> u32 {
        let (mut best, mut weight) = (0, PREFERENCE);
        self.trail.visit_free(first, CANDIDATES, |variable| {
            let [dead, live] = self.trail.gains(variable);
            best = best.max(u64::from((dead + 1) * (live + 1) * weight) << 32 | u64::from(variable));
            weight -= 1;
        });
        best as u32
    }

    /// All that the tree below a node depends on: its rings, its first free variable, the tied comparisons, and the literals that
    /// share a transition with its layer or a later one. `None` if a comparison would make that too much.
    fn key(&self, walk: &Walk, node: &Node) -> Option<Vec<u32>> {
        let (tree, tied) = (self.tree, &self.tied[node.tied.clone()]);
        if !tied.iter().all(|&(number, _)| tree.comparisons[number].is_local) {
            return None;
        }
        let mut key = vec![walk.branch[0], node.first, tied.len() as u32];
        key.extend(tied.iter().map(|&(number, _)| number as u32));
        // The literals are a set of bits, of which only the words that have any are kept, each after its number.
        let (layer, mut words) = (tree.layers[node.first as usize], vec![0u32; tree.charges.len().div_ceil(32)]);
        for &literal in &self.trail.literals[self.settled..] {
            words[literal as usize / 32] |= u32::from(tree.reaches[literal as usize / 2] >= layer) << (literal % 32);
        }
        key.extend((0..).zip(words).filter(|&(_, word)| word != 0).flat_map(<[u32; 2]>::from));
        Some(key)
    }
}
