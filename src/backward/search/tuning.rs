//! The constants of belief propagation. Odds are in bits.
//!
//! They were fitted by an evolution strategy to Life soups on a 25x25 torus, four and five generations
//! back, and the frugal and lone layers' chosen by trial on busy tori. The optimum is broad, except for the correction.

/// How a layer behaves, by its place.
pub(super) struct Role {
    /// The power of the prior.
    pub(super) trust: f32,
    /// The odds against a live cell.
    pub(super) thrift: f32,
    /// See [`Weights::correction`](super::block::Weights::correction). At 0.25 beliefs settle slowly, and
    /// below 0.22 too soon, on a wrong answer.
    pub(super) correction: f32,
    /// The share of each belief that is fed back, summed over a run's sweeps.
    pub(super) haste: f32,
    /// The greatest share of its trust that a run gives up, at random. Without it, all runs would fail alike
    /// where the only parent is an unlikely one.
    pub(super) doubt: f32,
    /// The odds against a cell for each step that it lies too far from the target's live cells. Debris that
    /// dies out is so plentiful that it would otherwise fill empty space.
    pub(super) remoteness: f32,
    /// The odds that a cell of the target is as wanted. They are finite, so that a near miss is possible.
    pub(super) evidence: f32,
    /// How much reinforcement speeds up from the middle of a run to its end.
    pub(super) ramp: f32,
}

impl Role {
    pub(super) fn of(generation: usize, generations: usize, is_frugal: bool) -> Role {
        let middle = Role {
            trust: 0.87,
            thrift: 0.53,
            correction: 0.23,
            haste: 7.6,
            doubt: 0.4,
            remoteness: 0.8,
            evidence: 22.0,
            ramp: 0.33,
        };
        let lone = Role { trust: 1.2, thrift: 0.0, correction: 0.238, haste: 3.0, ..middle };
        match generation {
            _ if generations == 1 && is_frugal => {
                Role { trust: 1.1, thrift: 0.2, haste: 1.0, doubt: 0.3, evidence: 36.0, ramp: 0.9, ..lone }
            }
            // The parent may be raw noise, which looks nothing like evolved soup.
            _ if generations == 1 => Role { correction: 0.242, haste: 2.5, doubt: 1.0, remoteness: 0.1, ..lone },
            0 if is_frugal => Role { trust: 1.1, thrift: 0.6, haste: 9.0, ..middle },
            // The earliest generation needs no parent, so it need not look like soup. That is easier, and denser.
            0 => Role { trust: 0.41, thrift: -0.69, correction: 0.227, haste: 12.7, ..middle },
            _ if generation + 1 == generations => Role { trust: 1.34, thrift: 0.3, correction: 0.24, ..middle },
            _ => middle,
        }
    }
}

/// The most steps that count towards a cell's remoteness.
pub(super) const REMOTEST: usize = 3;
/// The greatest random leaning that a cell starts with, so that runs differ.
pub(super) const SHAKE: f32 = 1.2;

/// The share of a run over which the layers join in, from the target backwards. A layer that has had
/// time to settle is better evidence for the one before it.
pub(super) const JOINING: f32 = 0.8;
/// The most belief that is fed back, and how fast what was fed back fades.
pub(super) const SUREST: f32 = 3.0;
pub(super) const FADING: f32 = 0.5;

/// Each layer has the prior already, so news from another counts from this multiple of a typical cell's odds.
pub(super) const TYPICAL: f32 = 1.55;
/// The weight of a child's belief with its parent block, and the share taken out of what that block told it.
pub(super) const DEFERENCE: f32 = 1.83;
pub(super) const ECHO: f32 = 0.76;
/// The strongest news between layers, and the share of the old news that is kept.
pub(super) const LOUDEST: f32 = 30.0;
pub(super) const INERTIA: f32 = 0.4;
