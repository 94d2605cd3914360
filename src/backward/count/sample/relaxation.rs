//! An easier problem whose parents include the real ones: a strip of lines, each of which sees only the next.
//!
//! The lines are the rows or the columns of the free cells, and may be rings. A wanted cell whose block crosses any
//! other join is left out of the strip, and is tested on each finished candidate instead.

use crate::backward::problem::{Edges, Fates, Problem, Site, Want};

/// A table has 4^width entries for each line.
const MOST_WIDTH: i64 = 15;

/// A looser strip is not worth a second to fill its tables. Its guess of looseness tends to be high.
const MOST_LOOSENESS: f64 = 24.0;

/// A state of a line, with a bit for each cell.
pub(super) type LineState = u32;

/// A wanted cell that the strip leaves out. Each free cell of its block is a line and a place in it.
struct Loose {
    want: Want,
    cells: [Option<(usize, usize)>; 9],
}

pub(super) struct Relaxation<'a> {
    problem: &'a Problem,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) is_ring: bool,
    by_columns: bool,
    /// The line of the free cells that comes first.
    first: usize,
    /// With the block's rows along the lines.
    pub(super) fates: Fates,
    /// For the lines from -1 to `height`, and in each for the places from -1 to `width`.
    wants: Vec<Want>,
    loose: Vec<Loose>,
    /// A guess at the logarithm of the candidates that it takes to pass the loose cells, in bits.
    looseness: f64,
}

impl<'a> Relaxation<'a> {
    /// The tightest strip whose tables take at most `seconds` to fill.
    pub(super) fn best(problem: &'a Problem, seconds: f64) -> Option<Self> {
        let ways = [(false, false), (true, false), (false, true), (true, true)];
        let strips =
            ways.into_iter().filter_map(|(by_columns, is_ring)| Self::new(problem, by_columns, is_ring, seconds));
        // Filling the tables is paid once, and a candidate takes some microseconds.
        let cost = |strip: &Relaxation| strip.seconds() + 1e-3 * strip.looseness.exp2();
        strips.min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    fn new(problem: &'a Problem, by_columns: bool, is_ring: bool, seconds: f64) -> Option<Self> {
        let free = problem.free();
        let (width, height) = if by_columns { (free.height, free.width) } else { (free.width, free.height) };
        if width > MOST_WIDTH || is_ring && width == 0 {
            return None;
        }
        let turned = |block: usize| (0..9).map(|bit| (block >> bit & 1) << (bit % 3 * 3 + bit / 3)).sum();
        let fates = std::array::from_fn(|block| problem.fates()[if by_columns { turned(block) } else { block }]);
        let (width, height) = (width as usize, height as usize);
        let (wants, loose) = (Vec::new(), Vec::new());
        let mut strip =
            Self { problem, width, height, is_ring, by_columns, first: 0, fates, wants, loose, looseness: 0.0 };
        if strip.seconds() > seconds {
            return None;
        }
        let live_share = fates.iter().filter(|&&live| live).count().clamp(1, 511) as f64 / 512.0;
        let surprise = |site| match problem.want(site) {
            Want::Dead => -(1.0 - live_share).log2(),
            Want::Live => -live_share.log2(),
            Want::Any => 0.0,
        };
        if matches!(problem.edges(), Edges::Plain { wraps } if wraps[usize::from(!by_columns)]) {
            // The two lines at the cut are loose, so they should be the least demanding.
            let line = |line: usize| (0..width).map(|place| surprise(strip.site(line % height, place))).sum::<f64>();
            let costs: Vec<f64> = (0..height).map(|first| line(first) + line(first + height - 1)).collect();
            strip.first = (0..height).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
        }
        strip.wants = vec![Want::Any; (width + 2) * (height + 2)];
        for site in problem.constrained() {
            let (want, (line, place)) = (problem.want(site), strip.locate(site));
            let free_at =
                |cell: Option<Site>| cell.filter(|&cell| problem.is_free(cell)).map(|cell| strip.locate(cell));
            let cells =
                problem.block(site).map(|cell| free_at(cell).map(|(line, place)| (line as usize, place as usize)));
            let is_plain = (0..9).all(|bit| {
                let (across, along) = if by_columns { (bit % 3, bit / 3) } else { (bit / 3, bit % 3) };
                let line = usize::try_from(line + across - 1).ok().filter(|&line| line < height);
                cells[bit as usize] == line.zip(strip.place(place + along - 1))
            });
            if is_plain && (!is_ring || (0..width as i64).contains(&place)) {
                strip.wants[(line + 1) as usize * (width + 2) + (place + 1) as usize] = want;
            } else {
                strip.looseness += surprise(site);
                strip.loose.push(Loose { want, cells });
            }
        }
        (strip.looseness <= MOST_LOOSENESS - strip.seconds().max(1.0).log2()).then_some(strip)
    }

    /// About how long one core takes to fill the tables.
    pub(super) fn seconds(&self) -> f64 {
        let passes = if self.is_ring { 4.0 } else { 1.0 };
        self.height as f64 * 4f64.powi(self.width as i32) * (2.0 + passes * (self.width + 4) as f64 / 4.0) * 1e-9
    }

    /// What is wanted of a line from -1 up, at the places from -1 up.
    pub(super) fn wants(&self, line: i64) -> &[Want] {
        &self.wants[(line + 1) as usize * (self.width + 2)..][..self.width + 2]
    }

    /// The cells of a line whose states are known, and those of them that are live. Lines outside are dead.
    pub(super) fn known(&self, line: i64) -> (LineState, LineState) {
        if !(0..self.height as i64).contains(&line) {
            return (LineState::MAX, 0);
        }
        let given =
            (0..self.width).filter_map(|place| Some((place, self.problem.given(self.site(line as usize, place))?)));
        given.fold((0, 0), |(known, live), (place, state)| (known | 1 << place, live | LineState::from(state) << place))
    }

    /// A line moved up two bits, with what lies beyond each end. Bits `i` to `i + 2` are seen from place `i - 1`.
    #[inline(always)]
    pub(super) fn padded(&self, line: LineState) -> LineState {
        let ends = if self.is_ring { (line >> (self.width - 1)) << 1 | (line & 1) << (self.width + 2) } else { 0 };
        line << 2 | ends
    }

    /// The live cells of a candidate, in order, if it suits the loose cells too.
    pub(super) fn parent(&self, lines: &[LineState]) -> Option<Vec<Site>> {
        let is_live = |(line, place): (usize, usize)| lines[line] >> place & 1 == 1;
        let suits = |loose: &Loose| {
            let block = loose.cells.iter().rfold(0, |block, cell| 2 * block + usize::from(cell.is_some_and(is_live)));
            loose.want.allows(self.problem.fates()[block])
        };
        self.loose.iter().all(suits).then(|| {
            let cells = (0..self.height).flat_map(|line| (0..self.width).map(move |place| (line, place)));
            let mut live: Vec<Site> =
                cells.filter(|&cell| is_live(cell)).map(|(line, place)| self.site(line, place)).collect();
            live.sort_unstable();
            live
        })
    }

    fn place(&self, place: i64) -> Option<usize> {
        let place = if self.is_ring { place.rem_euclid(self.width as i64) } else { place };
        usize::try_from(place).ok().filter(|&place| place < self.width)
    }

    fn site(&self, line: usize, place: usize) -> Site {
        let (free, line, place) = (self.problem.free(), ((line + self.first) % self.height) as i64, place as i64);
        let (x, y) = if self.by_columns { (line, place) } else { (place, line) };
        self.problem.site(free.x + x, free.y + y).expect("the free cells are on the board")
    }

    /// A cell's line and place. One that is not free lies just outside the strip.
    fn locate(&self, site: Site) -> (i64, i64) {
        let ((x, y), free) = (self.problem.position(site), self.problem.free());
        let (line, place) = if self.by_columns { (x - free.x, y - free.y) } else { (y - free.y, x - free.x) };
        (if self.first == 0 { line } else { (line - self.first as i64).rem_euclid(self.height as i64) }, place)
    }
}
