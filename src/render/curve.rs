//! Population against generation, as a plot or a sparkline.

use std::io::Write;

use super::plot::Plot;
use crate::forward::{Trace, TraceOptions, trace_with};
use crate::{Budget, Pattern, Result};

/// A generation and its population.
type Point = (u64, u64);

/// More than twice a plot's width, so that merging never shows.
const MOST_SPANS: usize = 2048;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The extremes among some consecutive generations.
#[derive(Clone, Copy, Debug)]
struct Span {
    low: Point,
    high: Point,
}

impl Span {
    fn absorb(&mut self, later: Self) {
        if later.low.1 < self.low.1 {
            self.low = later.low;
        }
        if later.high.1 > self.high.1 {
            self.high = later.high;
        }
    }
}

/// A record of population against generation, in memory that does not grow.
///
/// Long runs are thinned to the lowest and highest population of each stretch, so no spike is lost.
///
/// ```
/// let mut curve = efil::render::Curve::new();
/// for (generation, population) in [5, 6, 7, 9, 8].into_iter().enumerate() {
///     curve.record(generation as u64, population);
/// }
/// assert_eq!(curve.sparkline(40), "▁▃▅█▆");
/// assert!(curve.to_svg("R-pentomino").contains("peak 9 at generation 3"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Curve {
    spans: Vec<Span>,
    /// Generations that are equal once shifted right by this share a span.
    shift: u32,
    first: Point,
    last: Point,
    peak: Point,
}

impl Curve {
    /// An empty record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a generation. Generations must ascend, and may have gaps.
    pub fn record(&mut self, generation: u64, population: u64) {
        let point = (generation, population);
        if self.spans.is_empty() {
            (self.first, self.peak) = (point, point);
        } else if population > self.peak.1 {
            self.peak = point;
        }
        self.last = point;
        self.add(Span { low: point, high: point });
        while self.spans.len() > MOST_SPANS && self.shift < u64::BITS - 1 {
            self.shift += 1;
            for span in std::mem::take(&mut self.spans) {
                self.add(span);
            }
        }
    }

    fn add(&mut self, span: Span) {
        match self.spans.last_mut() {
            Some(last) if last.low.0 >> self.shift == span.low.0 >> self.shift => last.absorb(span),
            _ => self.spans.push(span),
        }
    }

    /// The points to join, in order.
    fn points(&self) -> Vec<Point> {
        let extremes = self.spans.iter().flat_map(|span| [span.low.min(span.high), span.low.max(span.high)]);
        let mut points: Vec<_> = [self.first].into_iter().chain(extremes).chain([self.last]).collect();
        points.dedup();
        points
    }

    /// One line of at most `columns` bars, each the highest population of its share of the generations.
    pub fn sparkline(&self, columns: usize) -> String {
        if self.spans.is_empty() || columns == 0 {
            return String::new();
        }
        let generations = u128::from(self.last.0.saturating_sub(self.first.0)) + 1;
        let columns = generations.min(columns.min(MOST_SPANS) as u128);
        let mut heights = vec![None; columns as usize];
        for (generation, population) in self.points() {
            let column = (u128::from(generation.saturating_sub(self.first.0)) * columns / generations).min(columns - 1);
            heights[column as usize] = heights[column as usize].max(Some(population));
        }
        let lowest = self.points().into_iter().map(|(_, population)| population).min().unwrap_or(0);
        let range = (self.peak.1 - lowest).max(1) as f64;
        let mut height = lowest;
        let bar = |known: Option<u64>| {
            height = known.unwrap_or(height);
            BARS[((height - lowest) as f64 / range * (BARS.len() - 1) as f64).round() as usize]
        };
        heights.into_iter().map(bar).collect()
    }

    /// The plot as an SVG document, with labelled axes and the peak marked.
    pub fn to_svg(&self, title: &str) -> String {
        self.plot(title).to_svg()
    }

    /// The same plot, to be saved in either format.
    pub fn plot(&self, title: &str) -> Plot {
        Plot::of_population(title, &self.points(), self.peak)
    }
}

/// Like [`trace`](crate::forward::trace), and also writes each generation's population to `csv`, and records the `curve`.
pub fn trace_into(
    pattern: &Pattern,
    options: &TraceOptions,
    mut csv: Option<&mut dyn Write>,
    mut curve: Option<&mut Curve>,
    budget: &Budget,
) -> Result<Trace> {
    let options = TraceOptions { outline: csv.is_none(), ..options.clone() };
    csv.iter_mut().try_for_each(|csv| writeln!(csv, "generation,population"))?;
    let trace = trace_with(pattern, &options, budget, |generation, population| {
        curve.iter_mut().for_each(|curve| curve.record(generation, population));
        Ok(csv.iter_mut().try_for_each(|csv| writeln!(csv, "{generation},{population}"))?)
    })?;
    // The rows end at the lifespan, but a plot should show the peak.
    if let Some(curve) = curve.filter(|_| csv.is_some() && trace.peak_generation > Some(trace.final_generation)) {
        *curve = Curve::new();
        trace_into(pattern, &options, None, Some(curve), budget)?;
    }
    Ok(trace)
}
