//! The flags that say how a picture looks.

use efil::Result;
use efil::render::{Colors, PictureOptions};

use crate::numbers::whole;

const HEADING: &str = "Pictures";

#[derive(clap::Args)]
pub struct Style {
    /// The colours of live and dead cells, such as '#ffd700,#000080'
    #[arg(long, alias = "colours", value_name = "LIVE,DEAD", help_heading = HEADING)]
    colors: Option<Colors>,
    /// About the most pixels along the picture's longer side [default: 1024]
    #[arg(long, value_name = "PIXELS", value_parser = whole::<u32>, help_heading = HEADING)]
    size: Option<u32>,
    /// An animation's frames in a second [default: from 2 to 25, by their number]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    fps: Option<f64>,
    /// Draw no lines between cells
    #[arg(long, help_heading = HEADING)]
    no_grid_lines: bool,
}

impl Style {
    pub fn options(&self) -> Result<PictureOptions> {
        let mut options = PictureOptions::default();
        (options.colors, options.size) = (self.colors.unwrap_or_default(), self.size.unwrap_or(options.size));
        (options.fps, options.grid_lines) = (self.fps, !self.no_grid_lines);
        options.check().map(|()| options)
    }
}
