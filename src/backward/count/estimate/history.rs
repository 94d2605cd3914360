//! The paths that a sweep took. Read from the end, they give a parent, or each cell's chance.

use fastrand::Rng;

/// One way into a particle.
pub(super) struct PathEdge {
    /// Twice the particle of the step before, plus 1 if the step's cell is live.
    pub(super) offspring: u32,
    pub(super) to: u32,
    /// Its part of the particle's weight.
    pub(super) share: f32,
}

#[derive(Default)]
pub(super) struct Paths {
    /// For each step, its edges and the number of particles that they make.
    pub(super) steps: Vec<(Vec<PathEdge>, usize)>,
    /// The last particles' weights.
    pub(super) weights: Vec<f64>,
}

impl Paths {
    /// The state of each step's cell along one path, drawn by weight. The sweep must have survived.
    pub(super) fn draw(&self, random: &mut Rng) -> Vec<bool> {
        let mut particle = pick(self.weights.iter().copied().zip(0..), random);
        let states = self.steps.iter().rev().map(|(edges, _)| {
            let ways = edges.iter().filter(|edge| edge.to == particle);
            let offspring = pick(ways.map(|edge| (edge.share.into(), edge.offspring)), random);
            particle = offspring / 2;
            offspring % 2 == 1
        });
        let mut states: Vec<bool> = states.collect();
        states.reverse();
        states
    }

    /// The share of the paths' weight in which each step's cell is live. The sweep must have survived.
    pub(super) fn chances(&self) -> Vec<f32> {
        let total: f64 = self.weights.iter().sum();
        let mut later: Vec<f64> = self.weights.iter().map(|weight| weight / total).collect();
        let mut chances = vec![0.0; self.steps.len()];
        for (step, (edges, _)) in self.steps.iter().enumerate().rev() {
            let (mut earlier, mut live) = (vec![0.0; step.checked_sub(1).map_or(1, |step| self.steps[step].1)], 0.0);
            for edge in edges {
                let weight = later[edge.to as usize] * f64::from(edge.share);
                earlier[edge.offspring as usize / 2] += weight;
                live += weight * f64::from(edge.offspring % 2);
            }
            (later, chances[step]) = (earlier, live as f32);
        }
        chances
    }
}

/// One of the items, by weight. There must be one.
fn pick(items: impl Iterator<Item = (f64, u32)> + Clone, random: &mut Rng) -> u32 {
    let (mut left, mut picked) = (random.f64() * items.clone().map(|item| item.0).sum::<f64>(), None);
    for (weight, item) in items {
        picked = Some(item);
        left -= weight;
        if left < 0.0 {
            break;
        }
    }
    picked.expect("every particle has a way into it")
}
