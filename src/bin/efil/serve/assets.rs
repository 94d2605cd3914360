//! The page's files, which are part of the binary, so that no request ever names a file on disk.

macro_rules! embedded {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/page/", $name))),)*]
    };
}

/// Every file in `web/page`. A test checks that none is missing.
const FILES: &[(&str, &str)] = embedded![
    "board/camera.js",
    "board/editing.js",
    "board/export.js",
    "board/frames.js",
    "board/keyboard.js",
    "board/layers.js",
    "board/paint.js",
    "board/pointer.js",
    "board/raster.js",
    "board/signpost.js",
    "board/transfer.js",
    "core/area.js",
    "core/dom.js",
    "core/icons.js",
    "core/jobs.js",
    "core/messages.js",
    "core/server.js",
    "core/signal.js",
    "core/state.js",
    "core/storage.js",
    "core/theme.js",
    "core/types.js",
    "core/words.js",
    "index.html",
    "logo.svg",
    "main.js",
    "panels/count.js",
    "panels/find.js",
    "panels/future.js",
    "panels/open.js",
    "panels/panels.js",
    "panels/parents.js",
    "panels/question.js",
    "panels/recent.js",
    "panels/rules.js",
    "panels/save.js",
    "style/controls.css",
    "style/layout.css",
    "style/panels.css",
    "style/theme.css",
    "time/curve.js",
    "time/history.js",
    "time/scale.js",
    "time/timeline.js",
    "time/transport.js",
    "time/travel.js",
];

/// The media type and the text of the file at `path`.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    let &(_, text) = FILES.iter().find(|file| file.0 == name)?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((kind, text))
}
