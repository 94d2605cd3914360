//! Convex bounds that move, and whether two of them can ever come near enough for their cells to interact.
//!
//! The bounds are octagons, since a box round a diagonal stream of gliders would cover a quarter of the plane. Each
//! side moves at a constant speed, so each gives one linear inequality in time.

use std::array;

use num_integer::Integer;

use crate::pattern::{Cells, Rect};
use crate::{Budget, Result};

/// Cells further apart than this, along either axis, share no neighbour.
pub(crate) const REACH: i64 = 2;

/// Each is opposite to the one four further on.
const DIRECTIONS: [(i64, i64); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// An index into [`DIRECTIONS`].
pub(super) type Direction = usize;

fn dot(direction: Direction, (x, y): (i64, i64)) -> i64 {
    DIRECTIONS[direction].0 * x + DIRECTIONS[direction].1 * y
}

fn opposite(direction: Direction) -> Direction {
    (direction + 4) % 8
}

/// For each direction, the least product of it with any cell inside.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Octagon([i64; 8]);

impl Octagon {
    /// Its sides are beyond any real ones.
    pub const EMPTY: Octagon = Octagon([i64::MAX; 8]);

    pub fn of_rect(area: Rect) -> Octagon {
        let corner = |(dx, dy)| {
            (if dx < 0 { area.right() - 1 } else { area.x }, if dy < 0 { area.bottom() - 1 } else { area.y })
        };
        Octagon(array::from_fn(|direction| dot(direction, corner(DIRECTIONS[direction]))))
    }

    pub fn of_cells(cells: &Cells) -> Octagon {
        let row = |(x, y, bits): (i64, i64, u64)| {
            let (first, last) = (i64::from(bits.trailing_zeros()), i64::from(bits.ilog2()));
            Octagon::of_rect(Rect { x: x + first, y, width: last + 1 - first, height: 1 })
        };
        cells.words().map(row).fold(Octagon::EMPTY, Octagon::union)
    }

    pub fn union(self, other: Octagon) -> Octagon {
        Octagon(array::from_fn(|direction| self.0[direction].min(other.0[direction])))
    }

    /// Holds it wherever it gets by moving any distance along `shift`.
    pub fn swept(self, shift: (i64, i64)) -> Octagon {
        Octagon(array::from_fn(|direction| if dot(direction, shift) < 0 { i64::MIN / 2 } else { self.0[direction] }))
    }

    pub fn overlaps(&self, other: &Octagon) -> bool {
        (0..8).all(|direction| self.0[direction].saturating_add(other.0[opposite(direction)]) <= 0)
    }
}

/// A shift and the generations that it takes, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Velocity {
    shift: (i64, i64),
    period: i64,
}

impl Velocity {
    pub fn new((dx, dy): (i64, i64), period: u64) -> Velocity {
        let common = dx.gcd(&dy).gcd(&(period as i64));
        Velocity { shift: (dx / common, dy / common), period: period as i64 / common }
    }

    /// The directions in which it makes headway.
    pub(super) fn directions(self) -> impl Iterator<Item = Direction> {
        (0..8).filter(move |&direction| dot(direction, self.shift) > 0)
    }
}

/// An octagon whose sides move at constant speeds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hull {
    /// Side `d` is at `(lows[d] + time * speeds[d]) / scale`.
    lows: [i128; 8],
    speeds: [i64; 8],
    scale: i64,
}

impl Hull {
    /// Moves at `velocity`, and holds `bounds` at `time`.
    pub fn gliding(bounds: Octagon, velocity: Velocity, time: i64) -> Hull {
        let (speeds, scale) = (array::from_fn(|direction| dot(direction, velocity.shift)), velocity.period);
        let low = |d: Direction| i128::from(bounds.0[d]) * i128::from(scale) - i128::from(time) * i128::from(speeds[d]);
        Hull { lows: array::from_fn(low), speeds, scale }
    }

    /// Holds an object that stays within `bounds` from time 0 to `period`, and then repeats, moved by `shift`.
    pub fn repeating(bounds: Octagon, shift: (i64, i64), period: u64) -> Hull {
        let velocity = Velocity::new(shift, period);
        Hull::gliding(bounds, velocity, 0).union(&Hull::gliding(bounds, velocity, period as i64))
    }

    /// Holds a stream. In each unit of time a source, which moves by `source`, leaves an object within `bounds` of
    /// where it then is, and each object moves on by `shift`. The first is left at time 1.
    pub fn spreading(bounds: Octagon, source: (i64, i64), shift: (i64, i64)) -> Hull {
        let speeds: [i64; 8] = array::from_fn(|direction| dot(direction, source).min(dot(direction, shift)));
        Hull { lows: array::from_fn(|d| (bounds.0[d] + dot(d, source) - speeds[d]).into()), speeds, scale: 1 }
    }

    /// Holds both, whose sides have the same speeds.
    pub fn union(&self, other: &Hull) -> Hull {
        debug_assert_eq!((self.speeds, self.scale), (other.speeds, other.scale));
        Hull { lows: array::from_fn(|direction| self.lows[direction].min(other.lows[direction])), ..*self }
    }

    /// The same hull, `by` further on and `delay` later.
    pub fn moved(&self, by: (i64, i64), delay: i64) -> Hull {
        let change =
            |d| i128::from(dot(d, by)) * i128::from(self.scale) - i128::from(delay) * i128::from(self.speeds[d]);
        Hull { lows: array::from_fn(|direction| self.lows[direction] + change(direction)), ..*self }
    }

    /// Orders hulls of one velocity along a direction.
    pub(super) fn low(&self, direction: Direction) -> i128 {
        self.lows[direction]
    }

    /// Whether it stays out of reach beyond `other`, which has the same velocity, in a direction.
    pub(super) fn leads(&self, other: &Hull, direction: Direction) -> bool {
        self.lows[direction] + other.lows[opposite(direction)] > i128::from(reach(direction) * self.scale)
    }

    /// How far it lies beyond `other` in a direction at `time`, as a distance along the greater axis.
    pub(super) fn lead(&self, other: &Octagon, direction: Direction, time: i64) -> i64 {
        let low = (self.lows[direction] + i128::from(time) * i128::from(self.speeds[direction]))
            .div_euclid(self.scale.into());
        (low as i64).saturating_add(other.0[opposite(direction)]) >> (direction % 2)
    }

    /// Whether the two come within reach of each other at any time from `first` on.
    pub fn may_meet(&self, other: &Hull, first: i64) -> bool {
        let (ours, theirs) = (i128::from(self.scale), i128::from(other.scale));
        // No side parts them while `time * speed <= room`.
        let side = |direction: Direction| {
            let (back, reach) = (opposite(direction), i128::from(reach(direction)));
            let speed = i128::from(self.speeds[direction]) * theirs + i128::from(other.speeds[back]) * ours;
            (speed, reach * ours * theirs - self.lows[direction] * theirs - other.lows[back] * ours)
        };
        let (mut earliest, mut latest) = (i128::from(first), i128::MAX);
        // Most pairs are parted already, which is seen with no division.
        if (0..8).map(side).any(|(speed, room)| speed >= 0 && earliest * speed > room) {
            return false;
        }
        for (speed, room) in (0..8).map(side) {
            match speed {
                0 => {}
                1.. => latest = latest.min(room.div_euclid(speed)),
                _ => earliest = earliest.max(-room.div_euclid(-speed)),
            }
        }
        earliest <= latest
    }
}

/// The greatest difference between the products of a direction with two cells that are within reach.
fn reach(direction: Direction) -> i64 {
    REACH << (direction % 2)
}

/// Whether any of `ours` may meet any of `theirs` from time `first` on. Within each list the sides have the same speeds.
///
/// Lists are halved only while their joint hulls may meet, so fleets that fly apart take one comparison.
pub(crate) fn may_any_meet(ours: &mut [Hull], theirs: &mut [Hull], first: i64, budget: &Budget) -> Result<bool> {
    let joint = |hulls: &[Hull]| hulls.iter().copied().reduce(|all, hull| all.union(&hull));
    let (many, few) = if ours.len() >= theirs.len() { (ours, theirs) } else { (theirs, ours) };
    let Some(all) = joint(many).filter(|all| joint(few).is_some_and(|few| all.may_meet(&few, first))) else {
        return Ok(false);
    };
    if many.len() == 1 {
        return Ok(true);
    }
    budget.check()?;
    let longer =
        (0..4).step_by(2).min_by_key(|&axis| all.lows[axis] + all.lows[opposite(axis)]).expect("there are two axes");
    many.select_nth_unstable_by_key(many.len() / 2, |hull| hull.lows[longer]);
    let (near, far) = many.split_at_mut(many.len() / 2);
    Ok(may_any_meet(near, few, first, budget)? || may_any_meet(far, few, first, budget)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_meeting_is_missed_and_most_misses_are_told() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut flight = || {
            let bounds = Rect { x: random.i64(-40..40), y: random.i64(-40..40), width: random.i64(1..6), height: 3 };
            (bounds, (random.i64(-2..3), random.i64(-2..3)), random.i64(2..6))
        };
        let (mut meetings, mut alarms) = (0, 0);
        for _ in 0..3000 {
            let pair = [flight(), flight()];
            let places = |time: i64| {
                pair.map(|(at, (dx, dy), period)| Rect {
                    x: at.x + time / period * dx,
                    y: at.y + time / period * dy,
                    ..at
                })
            };
            let near = |[a, b]: [Rect; 2]| Octagon::of_rect(a.grown(REACH)).overlaps(&Octagon::of_rect(b));
            let meet = (1..2000).map(places).any(near);
            let [a, b] = pair.map(|(at, shift, period)| Hull::repeating(Octagon::of_rect(at), shift, period as u64));
            assert!(!meet || a.may_meet(&b, 1), "{pair:?}");
            (meetings, alarms) = (meetings + u32::from(meet), alarms + u32::from(a.may_meet(&b, 1)));
        }
        assert!(meetings > 100 && alarms < 2 * meetings, "{meetings} {alarms}");
    }

    #[test]
    fn lists_meet_when_some_pair_does() {
        let (mut random, mut meetings) = (fastrand::Rng::with_seed(2), 0);
        for _ in 0..300 {
            let [mut ours, mut theirs] = [(1, 1), (-2, 0)].map(|shift| {
                let place = |_| Rect { x: random.i64(-200..200), y: random.i64(-200..200), width: 4, height: 4 };
                (0..9).map(place).map(|at| Hull::repeating(Octagon::of_rect(at), shift, 4)).collect::<Vec<_>>()
            });
            let wanted = ours.iter().any(|a| theirs.iter().any(|b| a.may_meet(b, 0)));
            assert_eq!(may_any_meet(&mut ours, &mut theirs, 0, &Budget::default()).unwrap(), wanted);
            meetings += u32::from(wanted);
        }
        assert!((50..250).contains(&meetings), "{meetings}");
    }
}
