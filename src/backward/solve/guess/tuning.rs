//! The constants of belief propagation. Odds are logarithms, in bits.
//!
//! They are round numbers, tried on Life soups up to five generations back. Only the correction is sensitive.

/// What kind of earliest generation is guessed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Like evolved soup, and so likely to have a parent itself.
    Sparse,
    /// Anything, even noise. That is easier to find.
    Any,
}

/// How one generation's layer behaves.
pub(super) struct Role {
    /// The power to which the prior is raised.
    pub prior_weight: f32,
    /// The greatest share of that which a run gives up, at random. Without it, all runs would fail alike where the only
    /// parent is an unlikely one.
    pub prior_noise: f32,
    /// The odds against a live cell.
    pub live_penalty: f32,
    /// The odds against a cell for each step that it lies too far from the target's live cells. Debris that dies out is
    /// so plentiful that it would otherwise fill empty space.
    pub distance_penalty: f32,
    /// See [`Weights::correction`](super::block::Weights::correction). At 0.25 beliefs settle slowly, and below 0.22
    /// too soon, on a wrong answer.
    pub correction: f32,
    /// The share of each belief that is fed back, summed over a run's sweeps.
    pub reinforcement: f32,
    /// How much reinforcement speeds up from the middle of a run to its end.
    pub ramp: f32,
    /// The odds that a cell of the target is as wanted. They are finite, so that a near miss is possible.
    pub evidence: f32,
}

impl Role {
    pub(super) fn of(generation: usize, generations: usize, style: Style) -> Role {
        let middle = Role {
            prior_weight: 0.9,
            prior_noise: 0.4,
            live_penalty: 0.5,
            distance_penalty: 0.8,
            correction: 0.23,
            reinforcement: 8.0,
            ramp: 0.3,
            evidence: 20.0,
        };
        // A layer next to the target has firm evidence, so it can afford to settle more slowly.
        let last = Role { prior_weight: 1.3, live_penalty: 0.3, correction: 0.24, ..middle };
        // A layer alone waits for no news from others, and needs little reinforcement.
        let alone = Role { prior_weight: 1.1, reinforcement: 1.0, ..last };
        match (generation, style) {
            (_, Style::Sparse) if generations == 1 => Role { live_penalty: 0.2, evidence: 36.0, ramp: 0.9, ..alone },
            (_, Style::Any) if generations == 1 => {
                Role { prior_noise: 1.0, live_penalty: 0.0, distance_penalty: 0.1, reinforcement: 2.5, ..alone }
            }
            (0, Style::Sparse) => Role { prior_weight: 1.1, ..middle },
            // The earliest generation needs no parent, so it may be dense. Nothing comes before it, so it hardens first.
            (0, Style::Any) => Role { prior_weight: 0.4, live_penalty: -0.7, reinforcement: 12.0, ..middle },
            _ if generation + 1 == generations => last,
            _ => middle,
        }
    }
}

/// The most steps that count towards a cell's distance penalty, so that a far cell stays possible.
pub(crate) const FURTHEST: usize = 3;
/// The greatest random odds that a cell starts with, so that runs differ.
pub(super) const NOISE: f32 = 1.0;

/// The share of a run over which the layers join in, from the target backwards. A layer that has had time to settle is
/// better evidence for the one before it.
pub(super) const JOINING: f32 = 0.8;
/// The most belief that is fed back, and how fast what was fed back decays. Together they keep a cell from freezing.
pub(super) const MOST_REINFORCED: f32 = 3.0;
pub(super) const DECAY: f32 = 0.5;

/// Each layer has the prior already, so a message from another counts from this multiple of a typical cell's odds.
pub(super) const BASELINE: f32 = 1.5;
/// The weight of a child's belief with its parent block. It is over 1 since a child's layer is nearer the evidence.
pub(super) const CHILD_WEIGHT: f32 = 1.8;
/// The share of that block's own message which is first taken out. Plain belief propagation takes out all of it.
pub(super) const CAVITY: f32 = 0.75;
/// The strongest message between layers, and the share of the old message that is kept, which stops oscillation.
pub(super) const STRONGEST: f32 = 30.0;
pub(super) const DAMPING: f32 = 0.4;
