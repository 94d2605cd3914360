//! The pictures that efil draws, and reading one back as its pattern.
//!
//! A drawing has a few exact colours, square cells and a margin. Its file also holds a caption, a line of text
//! with what pixels cannot tell. Without one, as after another program has saved it, the cells' size is measured.

use std::fmt::{self, Display};
use std::str::FromStr;

use image::{DynamicImage, GenericImageView};
use num_integer::gcd;

use crate::Pattern;
use crate::error::{Error, Result, quoted};
use crate::format::canvas::Canvas;
use crate::format::draft::{self, Draft};
use crate::format::rule_text::RuleText;
use crate::meter::Meter;
use crate::pattern::Point;

pub(crate) type Colour = [u8; 3];

pub(crate) const DEAD: Colour = [0xff, 0xff, 0xff];
pub(crate) const LIVE: Colour = [0x17, 0x20, 0x33];
pub(crate) const GRID_LINE: Colour = [0xe3, 0xe7, 0xed];
pub(crate) const OUTSIDE: Colour = [0x8f, 0xb4, 0xd9];
pub(crate) const UNSPECIFIED: Colour = [0xff, 0xd8, 0x7a];
/// The dot in an unspecified cell, which tells it apart without colour.
pub(crate) const UNSPECIFIED_MARK: Colour = [0xc9, 0x8a, 0x12];

/// The colours of live and dead cells, read from text such as `#ffd700,#000080`. The `#` may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colors {
    pub(crate) live: Colour,
    pub(crate) dead: Colour,
}

impl Default for Colors {
    fn default() -> Colors {
        Colors { live: LIVE, dead: DEAD }
    }
}

impl FromStr for Colors {
    type Err = Error;

    fn from_str(text: &str) -> Result<Colors> {
        let colour = |text: &str| {
            let digits = text.trim().trim_start_matches('#').chars().map(|digit| Some(digit.to_digit(16)? as u8));
            match digits.collect::<Option<Vec<u8>>>()?[..] {
                [red, green, blue] => Some([red, green, blue].map(|digit| 17 * digit)),
                [a, b, c, d, e, f] => Some([16 * a + b, 16 * c + d, 16 * e + f]),
                _ => None,
            }
        };
        match text.split_once(',').and_then(|(live, dead)| colour(live).zip(colour(dead))) {
            Some((live, dead)) if live == dead || live == UNSPECIFIED || dead == UNSPECIFIED => Err(Error::invalid(
                format!("live, dead and unspecified cells ({}) need three different colours", hex(UNSPECIFIED)),
            )),
            Some((live, dead)) => Ok(Colors { live, dead }),
            None => Err(Error::invalid(format!(
                "expected a live and a dead colour, as in #ffd700,#000080, not {}",
                quoted(text)
            ))),
        }
    }
}

impl Display for Colors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", hex(self.live), hex(self.dead))
    }
}

pub(crate) fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// In pixels. Smaller cells would drown in the lines between them.
pub(crate) const LEAST_LINED_CELL: usize = 6;
/// In pixels. It shows a bounded grid's edges.
pub(crate) const LEAST_MARGIN: usize = 6;

/// A caption starts with this, which gives its version, and ends with a semicolon.
const CAPTION_START: &str = "efil drawing 1:";
/// What one block of a GIF's comment holds.
const LONGEST_CAPTION: usize = 255;
/// A caption comes before the pixels, and so within this many bytes.
const CAPTION_REACH: usize = 1 << 12;

/// What a drawing of `pattern` says of itself.
pub(crate) struct Caption<'a> {
    pub pattern: &'a Pattern,
    /// The width and height in pixels.
    pub size: (u32, u32),
    /// A dot's side in pixels.
    pub zoom: usize,
    /// A dot's side in cells, as a power of two.
    pub shrink: u64,
    /// The top left cell inside the margin.
    pub corner: Point,
    pub colors: Colors,
}

impl Display for Caption<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Caption { pattern, size: (width, height), zoom, shrink, corner: (x, y), colors } = self;
        let rule = RuleText::join(pattern.rule(), pattern.grid());
        let mut text = format!("{CAPTION_START} size={width}x{height} zoom={zoom} shrink={shrink} rule={rule}");
        if *colors != Colors::default() {
            text += &format!(" colors={colors}");
        }
        for field in [format!(" corner={x},{y}"), format!(" generation={}", pattern.generation())] {
            if text.len() + field.len() < LONGEST_CAPTION {
                text += &field;
            }
        }
        write!(f, "{text};")
    }
}

/// The fields of a caption that was found in a file.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    pub fn find(file: &'a [u8]) -> Option<Fields<'a>> {
        let start = memchr::memmem::find(&file[..file.len().min(CAPTION_REACH)], CAPTION_START.as_bytes())?;
        let length = file[start..].iter().take(LONGEST_CAPTION).position(|&byte| byte == b';')?;
        str::from_utf8(&file[start..start + length]).ok().map(Fields)
    }

    fn get(self, key: &str) -> Option<&'a str> {
        self.0.split(' ').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn size(self) -> Option<(u32, u32)> {
        let (width, height) = self.get("size")?.split_once('x')?;
        width.parse().ok().zip(height.parse().ok())
    }

    pub fn zoom(self) -> Option<u32> {
        self.get("zoom")?.parse().ok().filter(|&zoom| zoom > 0)
    }

    pub fn colors(self) -> Colors {
        self.get("colors").and_then(|colors| colors.parse().ok()).unwrap_or_default()
    }

    /// Gives `draft` the rule, place and generation. Fails if the drawing does not show every cell.
    pub fn apply(self, draft: &mut Draft) -> Result<()> {
        if self.get("shrink") != Some("0") {
            return Err(Error::input(
                "this picture was drawn scaled down, so it does not hold its pattern; read the pattern's own file, \
                 or give a threshold to read the pixels",
            ));
        }
        draft.position = self.get("corner").map(|corner| draft::point(corner, 1)).transpose()?;
        self.get("generation").map_or(Ok(()), |generation| draft.set_generation(generation, 1))?;
        self.get("rule").map_or(Ok(()), |rule| draft.set_rule(rule, 1))
    }
}

/// The cells of the margin on each side.
pub(super) fn margin(zoom: u32) -> u32 {
    (LEAST_MARGIN as u32).div_ceil(zoom)
}

/// Reads `picture`, whose file is `bytes`, if efil drew it, and says whether it did.
pub(super) fn read(bytes: &[u8], picture: &DynamicImage, draft: &mut Draft) -> Result<bool> {
    let caption = Fields::find(bytes).filter(|caption| caption.size() == Some(picture.dimensions()));
    let zoom = match caption.and_then(Fields::zoom) {
        None => measure_zoom(picture, draft.meter)?,
        stated => stated,
    };
    let Some(zoom) = zoom else { return Ok(false) };
    let Colors { live, dead } = caption.map(Fields::colors).unwrap_or_default();
    let inside = |pixels: u32| margin(zoom)..(pixels / zoom).saturating_sub(margin(zoom));
    let (columns, rows) = (inside(picture.width()), inside(picture.height()));
    // A cell's top left pixel is clear of the lines and of the mark.
    let colour = |x: u32, y: u32| colour_at(picture, x * zoom, y * zoom);
    let is_in_margin = |x, y| !columns.contains(&x) || !rows.contains(&y);
    let (across, down) = (picture.width() / zoom, picture.height() / zoom);
    caption.map_or(Ok(()), |caption| caption.apply(draft))?;
    for y in 0..down {
        draft.meter.tick(across as usize)?;
        let is_sound = |x| match is_in_margin(x, y) {
            true => [Some(dead), Some(OUTSIDE)].contains(&colour(x, y)),
            false => [Some(dead), Some(live), Some(UNSPECIFIED)].contains(&colour(x, y)),
        };
        if rows.is_empty() || columns.is_empty() || !(0..across).all(is_sound) {
            return match caption {
                None => Ok(false),
                Some(_) => {
                    Err(Error::input("efil drew this picture, and it was changed since; give a width to read it"))
                }
            };
        }
    }
    let paint = |wanted: Colour| {
        let mut canvas = Canvas::new(draft.meter);
        rows.clone().try_for_each(|y| canvas.row(columns.clone().map(|x| colour(x, y) == Some(wanted))))?;
        Result::<_>::Ok(canvas.finish())
    };
    (draft.cells, draft.unspecified) = (paint(if draft.options.invert { dead } else { live })?, paint(UNSPECIFIED)?);
    draft.declared = Some((columns.len() as u64, rows.len() as u64));
    Ok(true)
}

fn colour_at(picture: &DynamicImage, x: u32, y: u32) -> Option<Colour> {
    let [red, green, blue, opacity] = picture.get_pixel(x, y).0;
    (opacity == u8::MAX).then_some([red, green, blue])
}

/// The side of a cell in pixels, if the picture is in a drawing's colours: the most that divides every cell's place.
fn measure_zoom(picture: &DynamicImage, meter: &Meter) -> Result<Option<u32>> {
    let (mut zoom, mut has_ink, mut has_grid_lines) = (gcd(picture.width(), picture.height()), false, false);
    for (x, y, _) in picture.pixels() {
        meter.tick(4)?;
        let colour = match colour_at(picture, x, y) {
            Some(colour @ (DEAD | LIVE | OUTSIDE | UNSPECIFIED)) => colour,
            Some(GRID_LINE | UNSPECIFIED_MARK) => {
                has_grid_lines = true;
                continue;
            }
            _ => return Ok(None),
        };
        has_ink |= colour != DEAD;
        let starts_cell = |x, y| ![Some(colour), Some(UNSPECIFIED_MARK)].contains(&colour_at(picture, x, y));
        if x % zoom != 0 && starts_cell(x - 1, y) {
            zoom = gcd(zoom, x);
        }
        if y % zoom != 0 && starts_cell(x, y - 1) {
            zoom = gcd(zoom, y);
        }
    }
    let least_lined = LEAST_LINED_CELL as u32;
    Ok(match (has_grid_lines, has_ink) {
        (true, _) => Some(zoom).filter(|&zoom| zoom >= least_lined),
        (false, true) => (1..least_lined).rfind(|&side| zoom % side == 0),
        (false, false) => None,
    })
}
