//! The flags that say how a picture looks. The page sends the same ones.

use efil::Result;
use efil::render::PictureOptions;

use crate::numbers::whole;

const HEADING: &str = "Pictures";

#[derive(clap::Args, Default, serde::Deserialize)]
#[serde(default)]
pub struct Style {
    /// The colours of live and dead cells, such as '#ffd700,#000080'
    #[arg(long, alias = "colours", value_name = "LIVE,DEAD", help_heading = HEADING)]
    colors: Option<String>,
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
        options.colors = self.colors.as_deref().map_or(Ok(options.colors), str::parse)?;
        (options.size, options.fps, options.grid_lines) =
            (self.size.unwrap_or(options.size), self.fps, !self.no_grid_lines);
        options.check().map(|()| options)
    }

    /// The flags as they would be typed, each after a space.
    pub fn flags(&self) -> String {
        let flags = [
            self.colors.as_ref().map(|colors| format!(" --colors '{colors}'")),
            self.size.map(|size| format!(" --size {size}")),
            self.fps.map(|fps| format!(" --fps {fps}")),
            self.no_grid_lines.then(|| " --no-grid-lines".into()),
        ];
        flags.into_iter().flatten().collect()
    }
}
