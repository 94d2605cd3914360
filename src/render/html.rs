//! Web pages that are whole in one file. Their scripts and style are in `web/gift/`.
//!
//! The player holds every frame as dots, so that it shows any rule, grid and size just as a GIF would.

use std::io::{self, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Value, json};

use super::animation::Animation;
use super::palette::{self, Colors, hex};
use super::picture::{Picture, PictureOptions};
use super::svg::escaped;
use crate::{Budget, Pattern, Result};

/// The browser unpacks all frames at once, at a byte a dot.
const MOST_DOTS: u64 = 1 << 27;

const CONTROLS: &str = r#"<canvas role="img" aria-label="The board"></canvas>
<nav>
<button id="back" aria-label="Step back">&lsaquo;</button>
<button id="play">Play</button>
<button id="forward" aria-label="Step forward">&rsaquo;</button>
<input id="frame" type="range" min="0" value="0" aria-label="Generation">
<output id="generation"></output>
</nav>"#;

pub(super) fn write_player(
    out: &mut dyn Write,
    start: &Pattern,
    options: &PictureOptions,
    budget: &Budget,
) -> Result<Picture> {
    let mut animation = Animation::new(start, options, budget)?;
    animation.limit_steps((MOST_DOTS / animation.dots()).max(1));
    let scene = &animation.scene;
    begin(out, start.name().unwrap_or("The Game of Life"), scene.colors)?;
    write!(out, "{CONTROLS}\n<script type=\"text/plain\" id=\"frames\">")?;
    let mut packed = ZlibEncoder::new(EncoderWriter::new(&mut *out, &BASE64_STANDARD), Compression::default());
    let last = animation.play("drawing", budget, &mut |pattern, _| {
        Ok(packed.write_all(&Vec::from_iter(scene.viewport.shades(pattern).into_iter().map(palette::index)))?)
    })?;
    packed.finish()?.finish()?;
    writeln!(out, "</script>")?;
    let data = json!({
        "width": scene.viewport.width,
        "height": scene.viewport.height,
        "zoom": scene.zoom,
        "palette": scene.colors.palette(),
        "line": scene.has_grid_lines.then(|| hex(scene.colors.grid_line())),
        "milliseconds": 10.0 * animation.delay(),
        "stride": animation.stride.to_string(),
        "generations": options.generations.to_string(),
    });
    end(out, &data, include_str!("../../web/gift/player.js"))?;
    Ok(Picture::new(scene, &last, animation.frames()))
}

/// Writes a page up to the start of its body. Its policy forbids it to load anything.
pub(super) fn begin(out: &mut dyn Write, title: &str, colors: Colors) -> io::Result<()> {
    writeln!(
        out,
        r#"<!doctype html>
<html lang="en" style="--live: {}; --dead: {}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{}</title>
<style>
{}</style>
<body>"#,
        hex(colors.live),
        hex(colors.dead),
        escaped(title),
        include_str!("../../web/gift/style.css")
    )
}

/// Ends a page with its script, and the `data` that the script reads, which must hold no text of the user's.
pub(super) fn end(out: &mut dyn Write, data: &Value, script: &str) -> io::Result<()> {
    writeln!(out, "<script type=\"application/json\" id=\"data\">{data}</script>")?;
    writeln!(out, "<script type=\"module\">\n{script}</script>\n</body>\n</html>")
}
