//! Plots, as SVG or PNG. A plot is laid out once, as lines, dots and text, which either format then draws.

use std::io::Write;
use std::path::Path;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use rustc_hash::FxHashSet;

use super::palette::{ACCENT, CURVE, Colors, Colour, GRID_LINE, LIVE, hex};
use super::{Drawing, png, svg};
use crate::atlas::Atlas;
use crate::{Result, file};

const WIDTH: i32 = 880;
const HEIGHT: i32 = 480;
/// A PNG is lettered in a built-in font, so that it has labels on any machine.
const FONT: RasterHeight = RasterHeight::Size16;
const LETTER: i32 = get_raster_width(FontWeight::Regular, FONT) as i32;
const LONGEST_TITLE: usize = 80;

/// In pixels, from the top left.
type Pixel = (i32, i32);

#[derive(Clone, Debug)]
enum Mark {
    Line(Vec<Pixel>),
    /// Its centre and radius.
    Dot(Pixel, i32),
    /// It is centred on its pixel.
    Text(Pixel, String),
}

/// A name, and the value at which the axis ends. It starts at 0.
type Axis = (&'static str, f64);

/// A plot with a title and labelled axes.
#[derive(Clone, Debug)]
pub struct Plot {
    marks: Vec<(Mark, Colour)>,
    /// Where the axes meet, and the opposite corner with its values.
    origin: Pixel,
    corner: Pixel,
    ends: (f64, f64),
}

impl Plot {
    /// How many of an atlas's boards have how many parents, on logarithmic axes.
    pub fn of_atlas(atlas: &Atlas) -> Plot {
        let rows = atlas.parents.iter().filter(|row| row.parents > 0 && row.boards > 0);
        let points = rows.map(|row| ((row.parents as f64).log10(), (row.boards as f64).log10()));
        let (right, top) = points.clone().fold((1.0, 1.0), |(x, y), at| (at.0.ceil().max(x), at.1.ceil().max(y)));
        let share = 100.0 * atlas.gardens_of_eden as f64 / atlas.boards as f64;
        let title = format!("{share:.1}% have no parent: {}", atlas.setting());
        let mut plot = Plot::new(&title, ("parents", right), ("boards", top), "10^");
        let mut drawn = FxHashSet::default();
        let dots = Vec::from_iter(points.map(|point| plot.pixel(point)).filter(|&at| drawn.insert(at)));
        plot.marks.extend(dots.into_iter().map(|at| (Mark::Dot(at, 2), CURVE)));
        plot
    }

    /// Population against generation, through `points` in order, with the `peak` marked.
    pub(super) fn of_population(title: &str, points: &[(u64, u64)], (generation, peak): (u64, u64)) -> Plot {
        let (right, top) = (points.last().map_or(1, |last| last.0.max(1)) as f64, (peak.max(1) as f64 * 1.12).ceil());
        let mut plot = Plot::new(title, ("generation", right), ("population", top), "");
        let line = points.iter().map(|&(x, y)| plot.pixel((x as f64, y as f64))).collect();
        let (x, y) = plot.pixel((generation as f64, peak as f64));
        let note = format!("peak {peak} at generation {generation}");
        let half = note.len() as i32 * LETTER / 2;
        let note = Mark::Text((x.max(plot.origin.0 + LETTER + half).min(WIDTH - LETTER - half), y - 16), note);
        plot.marks.extend([(Mark::Line(line), CURVE), (Mark::Dot((x, y), 4), ACCENT), (note, ACCENT)]);
        plot
    }

    /// The title and the axes, whose labels start with `prefix`.
    fn new(title: &str, (x_name, right): Axis, (y_name, top): Axis, prefix: &str) -> Plot {
        let label = |value: f64| format!("{prefix}{value:.0}");
        let [x_room, y_room] = [right, top].map(|end| (label(end).len() as i32 + 2) * LETTER);
        let (origin, corner) = ((y_room.max(64), HEIGHT - 60), (WIDTH - 8 - x_room / 2, 64));
        let mut plot = Plot { marks: Vec::new(), origin, corner, ends: (right, top) };
        let mut texts = vec![
            ((WIDTH / 2, 20), svg::legal(title).chars().take(LONGEST_TITLE).collect()),
            (((origin.0 + corner.0) / 2, HEIGHT - 18), x_name.into()),
            ((origin.0, corner.1 - 18), y_name.into()),
        ];
        for value in ticks(right, ((corner.0 - origin.0) / x_room).min(12)) {
            let (x, y) = plot.pixel((value, 0.0));
            plot.marks.push((Mark::Line(vec![(x, y + 4), (x, corner.1)]), GRID_LINE));
            texts.push(((x, y + 16), label(value)));
        }
        for value in ticks(top, 10) {
            let (x, y) = plot.pixel((0.0, value));
            plot.marks.push((Mark::Line(vec![(x - 4, y), (corner.0, y)]), GRID_LINE));
            texts.push(((x - (label(value).len() as i32 + 2) * LETTER / 2, y), label(value)));
        }
        plot.marks.push((Mark::Line(vec![(origin.0, corner.1), origin, (corner.0, origin.1)]), LIVE));
        plot.marks.extend(texts.into_iter().map(|(at, text)| (Mark::Text(at, text), LIVE)));
        plot
    }

    fn pixel(&self, (x, y): (f64, f64)) -> Pixel {
        between(self.origin, self.corner, (x / self.ends.0, y / self.ends.1))
    }

    /// The plot as an SVG document.
    pub fn to_svg(&self) -> String {
        let element = |(mark, colour): &(Mark, Colour)| match (mark, hex(*colour)) {
            (Mark::Line(points), ink) => {
                let points = String::from_iter(points.iter().map(|(x, y)| format!("{x},{y} ")));
                format!("<polyline fill=\"none\" stroke=\"{ink}\" points=\"{points}\"/>\n")
            }
            (Mark::Dot((x, y), radius), ink) => {
                format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{ink}\"/>\n")
            }
            (Mark::Text((x, y), text), ink) => {
                format!("<text x=\"{x}\" y=\"{}\" fill=\"{ink}\">{}</text>\n", y + 5, svg::escaped(text))
            }
        };
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{HEIGHT}\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" \
             font-family=\"sans-serif\" font-size=\"14\" text-anchor=\"middle\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n{}</svg>\n",
            String::from_iter(self.marks.iter().map(element))
        )
    }

    /// Writes the plot as SVG or PNG, by the extension of `path`.
    pub fn save(&self, path: &Path) -> Result<()> {
        let extension = Drawing::Still.extension(path)?;
        file::write(path, |out| match extension {
            "svg" => Ok(out.write_all(self.to_svg().as_bytes())?),
            _ => png::write_colours(out, (WIDTH as u32, HEIGHT as u32), &self.pixels()),
        })
    }

    fn pixels(&self) -> Vec<Colour> {
        let mut pixels = vec![[u8::MAX; 3]; (WIDTH * HEIGHT) as usize];
        for (mark, ink) in &self.marks {
            mark.cover(&mut |(x, y), share| {
                if (0..WIDTH).contains(&x) && (0..HEIGHT).contains(&y) {
                    let pixel = &mut pixels[(y * WIDTH + x) as usize];
                    *pixel = Colors { live: *ink, dead: *pixel }.blend(share);
                }
            });
        }
        pixels
    }
}

impl Mark {
    /// Visits each pixel that the mark touches, with the share of it that is covered.
    fn cover(&self, paint: &mut dyn FnMut(Pixel, f32)) {
        match *self {
            Mark::Line(ref points) => {
                for (&from, &to) in points.iter().zip(&points[1..]) {
                    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).max(1);
                    let shares = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
                    shares.for_each(|share| paint(between(from, to, (share, share)), 1.0));
                }
            }
            Mark::Dot((x, y), radius) => {
                for (dx, dy) in (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dx| (dx, dy))) {
                    paint((x + dx, y + dy), (radius as f32 + 0.5 - (dx as f32).hypot(dy as f32)).clamp(0.0, 1.0));
                }
            }
            Mark::Text((x, y), ref text) => {
                let raster = |letter| get_raster(letter, FontWeight::Regular, FONT);
                let lefts = (x - text.chars().count() as i32 * LETTER / 2..).step_by(LETTER as usize);
                for (glyph, left) in text.chars().filter_map(|letter| raster(letter).or(raster('?'))).zip(lefts) {
                    for (row, y) in glyph.rows().zip(y - FONT.val() as i32 / 2..) {
                        row.iter().zip(left..).for_each(|(&ink, x)| paint((x, y), f32::from(ink) / 255.0));
                    }
                }
            }
        }
    }
}

/// The pixel that is these shares of the way, across and down.
fn between(from: Pixel, to: Pixel, (across, down): (f64, f64)) -> Pixel {
    let along = |from: i32, to: i32, share: f64| from + (share * f64::from(to - from)).round() as i32;
    (along(from.0, to.0, across), along(from.1, to.1, down))
}

/// Round whole numbers from 0 to `end`, with at most `most` steps between them.
fn ticks(end: f64, most: i32) -> impl Iterator<Item = f64> {
    let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let step = steps.find(|step| end / step <= most.into()).expect("steps grow without end");
    (0..=(end / step) as u32).map(move |index| f64::from(index) * step)
}
