//! Whether two periodic objects can ever come near enough to interact.

use num_integer::Integer;

use crate::pattern::Rect;

/// Cells further apart than this, along either axis, share no neighbour.
pub(crate) const REACH: i64 = 2;

/// An object that repeats every `period` generations, moved by `shift`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    /// Holds the object throughout its first period.
    pub bounds: Rect,
    pub period: i64,
    pub shift: (i64, i64),
}

impl Flight {
    pub fn at_rest(bounds: Rect) -> Flight {
        Flight { bounds, period: 1, shift: (0, 0) }
    }

    /// Whether the two, which are known to stay apart for the first `known` generations, might meet later.
    pub fn may_meet(&self, other: &Flight, known: i64) -> bool {
        let (ours, theirs) = (i128::from(self.period), i128::from(other.period));
        let speed = |a: i64, b: i64| i128::from(a) * theirs - i128::from(b) * ours;
        let speeds = [speed(self.shift.0, other.shift.0), speed(self.shift.1, other.shift.1)];
        if speeds == [0, 0] && self.period.lcm(&other.period) <= known {
            return false;
        }
        // Times are fractions with positive denominators, in units of the product of the periods.
        let (mut earliest, mut latest) = ((i128::from(known), ours * theirs), None::<(i128, i128)>);
        let precedes = |a: (i128, i128), b: (i128, i128)| a.0 * b.1 < b.0 * a.1;
        for ((speed, a), b) in speeds.into_iter().zip(self.hull()).zip(other.hull()) {
            // The two are near along this axis while `speed * time` is between these.
            let (low, high) = (i128::from(b.0 - a.1 - REACH), i128::from(b.1 - a.0 + REACH));
            let (from, to) = match speed {
                0 if low <= 0 && 0 <= high => continue,
                0 => return false,
                1.. => ((low, speed), (high, speed)),
                _ => ((-high, -speed), (-low, -speed)),
            };
            earliest = if precedes(earliest, from) { from } else { earliest };
            latest = Some(latest.filter(|&latest| precedes(latest, to)).unwrap_or(to));
        }
        latest.is_none_or(|latest| !precedes(latest, earliest))
    }

    /// The first and last column and row of a box that holds the object if it glides at the object's mean speed.
    /// The object jumps once a period, and so lags by up to one shift.
    fn hull(&self) -> [(i64, i64); 2] {
        let span = |first: i64, end: i64, shift: i64| (first - shift.max(0), end - 1 - shift.min(0));
        let Flight { bounds, shift, .. } = self;
        [span(bounds.x, bounds.right(), shift.0), span(bounds.y, bounds.bottom(), shift.1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_meeting_is_missed_and_most_misses_are_told() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut flight = || Flight {
            bounds: Rect { x: random.i64(-40..40), y: random.i64(-40..40), width: random.i64(1..6), height: 3 },
            period: random.i64(2..6),
            shift: (random.i64(-2..3), random.i64(-2..3)),
        };
        let (mut meetings, mut alarms) = (0, 0);
        for _ in 0..3000 {
            let (a, b) = (flight(), flight());
            let place = |Flight { bounds, period, shift }, time: i64| Rect {
                x: bounds.x + time / period * shift.0,
                y: bounds.y + time / period * shift.1,
                ..bounds
            };
            let meet = (1..2000)
                .map(|time| (place(a, time).grown(REACH), place(b, time)))
                .any(|(a, b)| a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom());
            assert!(!meet || a.may_meet(&b, 1), "{a:?} {b:?}");
            (meetings, alarms) = (meetings + u32::from(meet), alarms + u32::from(a.may_meet(&b, 1)));
        }
        assert!(meetings > 100 && alarms < 2 * meetings, "{meetings} {alarms}");
    }
}
