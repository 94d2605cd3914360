use std::fs::File;
use std::io::BufReader;

use fastrand::Rng;
use num_bigint::BigInt;

use super::viewport::{Shade, Viewport};
use super::*;
use crate::format::{self, ReadOptions};
use crate::pattern::Rect;
use crate::reference;

fn load(source: &str) -> Pattern {
    format::load(source, &ReadOptions::default()).unwrap()
}

fn saved(pattern: &Pattern, name: &str, generations: u64) -> (tempfile::TempDir, std::path::PathBuf, Picture) {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (
        folder.path().join(name),
        PictureOptions { generations: generations.into(), size: 100, ..PictureOptions::default() },
    );
    let picture = save(pattern, &path, &options, &Budget::default()).unwrap();
    (folder, path, picture)
}

#[test]
fn cells_and_trees_light_exactly_the_dots_that_hold_live_cells() {
    let mut random = Rng::with_seed(1);
    for _ in 0..400 {
        let (width, height, density) = (random.i64(1..150), random.i64(1..40), random.f64().powi(4));
        let cells = reference::soup(&mut random, width, height, density);
        let far = BigInt::from(random.i8(-1..=1)) << 100;
        let origin = (&far + random.i64(-99..99), random.i64(-99..99) - far);
        let pattern = Pattern::new(cells.clone(), &origin, Rect::default());
        let centre = (&origin.0 + random.i64(-20..170), &origin.1 + random.i64(-20..60));
        let shrink = [0, 1, 2, 3, 4, 7, 62, 63, 101, 200][random.usize(..10)];
        let viewport = Viewport::around(&centre, shrink, random.usize(1..40), random.usize(1..40));

        let mut lit = vec![false; viewport.width * viewport.height];
        let (left, top) = viewport.cell(0, 0);
        for (x, y) in cells.iter() {
            let dot = |offset: BigInt, dots| usize::try_from(offset >> shrink).ok().filter(|&dot| dot < dots);
            if let Some((x, y)) =
                dot(&origin.0 + x - &left, viewport.width).zip(dot(&origin.1 + y - &top, viewport.height))
            {
                lit[y * viewport.width + x] = true;
            }
        }
        let shades = viewport.shades(&pattern);
        assert_eq!(shades.iter().map(|shade| *shade != Shade::Dead).collect::<Vec<_>>(), lit);
        if shrink < 8 {
            assert_eq!(viewport.shades(&Pattern::from_tree(pattern.tree().into_owned())), shades);
        }
    }
}

#[test]
fn a_vast_sierpinski_triangle_is_drawn_without_being_expanded() {
    let levels: String = (4..=200).map(|level| format!("{level} {0} {0} {0} 0\n", level - 3)).collect();
    let triangle = load(&format!("[M2]\n*$\n{levels}"));
    assert_eq!(to_text(&triangle, 4, 2, false), "⡯⠋⡯⠋\n⡯⠋\na dot is 2^197 x 2^197 cells\n");
}

#[test]
fn text_shows_edges_and_unspecified_cells_and_is_plain_unless_coloured() {
    let pattern = load("O?\n.O\n").with_grid("torus:2x2".parse().unwrap()).unwrap();
    assert_eq!(to_text(&pattern, 80, 24, false), "┌────┐\n│██? │\n│· ██│\n└────┘\n");
    assert!(to_text(&pattern, 80, 24, true).contains("\x1b[0;33m?"));
    assert_eq!(to_text(&load("x = 3, y = 1, rule = Life:T0,2 3o!"), 80, 24, false), "──────\n· · ·\n██████\n──────\n");
    assert_eq!(to_text(&load("glider"), 3, 2, false), " ▀▄\n▀▀▀\n");
    assert_eq!(to_text(&load("glider"), 0, 0, false).lines().count(), 2);
}

#[test]
fn small_patterns_go_side_by_side_and_large_ones_do_not() {
    let (row, column) = (load("3o!"), load("o$o$o!"));
    let both = [("parent", &column), ("target", &row)];
    assert_eq!(side_by_side(&both, 80, false).unwrap(), "parent   target\n██       ██████\n██\n██\n");
    assert_eq!(side_by_side(&both, 10, false), None);
    assert_eq!(side_by_side(&[("wide", &load("200o!"))], 80, false), None);
}

#[test]
fn a_png_reads_back_as_the_pattern_inside_its_margin() {
    let (_folder, path, picture) = saved(&load("glider"), "glider.PNG", 4);
    assert_eq!((picture.width, picture.height, picture.frames), (100, 100, 1));
    let read = format::load(path.to_str().unwrap(), &ReadOptions { width: Some(5), ..ReadOptions::default() }).unwrap();
    assert_eq!(read.to_plaintext().unwrap(), ".....\n..O..\n...O.\n.OOO.\n.....\n");
}

#[test]
fn a_gif_plays_every_generation_in_one_steady_frame() {
    let glider = load("glider");
    let (_folder, path, picture) = saved(&glider, "glider.gif", 8);
    let scene = Scene::new(
        &crate::Bounds::new(&Default::default(), Rect::sized(5, 5)),
        &PictureOptions { size: 100, ..Default::default() },
    );
    assert_eq!((picture.width, picture.height), scene.size());
    let mut decoder = ::gif::DecodeOptions::new().read_info(BufReader::new(File::open(path).unwrap())).unwrap();
    let mut screen = vec![u8::MAX; (picture.width * picture.height) as usize];
    for generation in 0..=8 {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        for (row, y) in frame.buffer.chunks(frame.width.into()).zip(usize::from(frame.top)..) {
            screen[y * picture.width as usize + usize::from(frame.left)..][..row.len()].copy_from_slice(row);
        }
        assert_eq!(screen, scene.pixels(&reference::run(&glider, generation)));
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
}

#[test]
fn a_long_gif_skips_generations_and_still_ends_on_the_last() {
    let (_folder, _, picture) = saved(&load("o!"), "long.gif", 4001);
    assert_eq!((picture.frames, picture.end.pattern.generation()), (1335, &4001u32.into()));
}

#[test]
fn names_stay_text_in_svg() {
    let svg = to_svg(&load("#N <script>&\u{ffff}\n3o!"));
    assert!(svg.contains("<title>&lt;script&gt;&amp; </title>") && svg.contains("\"M1 1.5h3\""), "{svg}");
    assert!(Curve::new().to_svg("<b>\u{1}").contains(">&lt;b&gt; <"));
}

#[test]
fn a_long_curve_keeps_its_spikes_and_its_first_peak() {
    let mut curve = Curve::new();
    for generation in 0..100_000 {
        curve.record(generation, if generation % 50_000 == 12_345 { 99 } else { 7 });
    }
    assert_eq!(curve.sparkline(10), "▁█▁▁▁▁█▁▁▁");
    let svg = curve.to_svg("spikes");
    assert!(["peak 99 at generation 12345", ">generation<", ">population<"].iter().all(|label| svg.contains(label)));
    assert!(svg.len() < 100_000);
    curve.record(u64::MAX, u64::MAX);
    assert!(curve.to_svg("").contains(&format!("peak {0} at generation {0}", u64::MAX)));
}

#[test]
fn a_plot_has_round_labels_and_the_same_marks_in_both_formats() {
    let (mut curve, folder) = (Curve::new(), tempfile::tempdir().unwrap());
    [(0, 5), (821, 319), (1103, 116)].into_iter().for_each(|(generation, cells)| curve.record(generation, cells));
    let svg = curve.to_svg("");
    assert!([">0<", ">350<", ">1100<"].iter().all(|label| svg.contains(label)) && !svg.contains(">1200<"), "{svg}");
    let number = |key: &str| svg.split_once(key).unwrap().1.split('"').next().unwrap().parse().unwrap();
    let path = folder.path().join("plot.png");
    curve.plot("").save(&path).unwrap();
    assert_eq!(image::open(path).unwrap().to_rgb8().get_pixel(number("cx=\""), number("cy=\"")).0, palette::ACCENT);
    assert!(curve.plot("").save(&folder.path().join("plot.gif")).is_err());
}

#[test]
fn the_camera_pans_zooms_and_toggles() {
    let pattern = load("O?\n.O\n");
    let mut camera = Camera::fit(&pattern, 8, 4);
    assert_eq!(camera.lines(&pattern), ["· · · · ", "· ██? · ", "· · ██· ", "· · · · "]);
    let changed = camera.toggle(&camera.toggle(&pattern, 0, 0).unwrap(), 5, 2).unwrap();
    camera.pan(-2, 0);
    assert_eq!(camera.lines(&changed), ["· ██· · ", "· · ██? ", "· · · · ", "· · · · "]);
    let torus = load("block").with_grid("torus:2x2".parse().unwrap()).unwrap();
    assert!(Camera::fit(&torus, 8, 4).toggle(&torus, 0, 0).is_err());
    camera.zoom(-500);
    assert!(camera.toggle(&pattern, 0, 0).is_err());
    assert!(camera.lines(&pattern).concat().contains(|symbol| ('⠁'..='⣿').contains(&symbol)));
}

#[test]
fn a_picture_drawn_in_bands_equals_one_drawn_whole() {
    let mut random = Rng::with_seed(2);
    for side in [700, 1900] {
        // The top is fainter, so a band that went by its own densest dot would be too dark.
        let pattern = Pattern::from_fn(side, side, |_, y| Some(random.u32(..8 * side) < y)).unwrap();
        let draw = |format, budget| {
            let mut bytes = Vec::new();
            write(&pattern, format, &PictureOptions::default(), &mut bytes, &budget).map(|_| bytes).unwrap()
        };
        for format in [Path::new("a.png"), Path::new("a.svg")] {
            assert!(draw(format, Budget::default().with_memory(1)) == draw(format, Budget::default()));
        }
    }
}

#[test]
fn only_a_large_picture_is_stopped_by_a_spent_budget() {
    let spent = Budget::default().with_timeout(std::time::Duration::ZERO);
    let options = PictureOptions { size: 8192, ..PictureOptions::default() };
    for format in [Path::new("a.png"), Path::new("a.svg")] {
        let draw = |source| write(&load(source), format, &options, &mut std::io::sink(), &spent);
        assert!(draw("glider").is_ok());
        assert_eq!(draw("o3000$3000bo!").unwrap_err().limit(), Some(crate::Limit::Time));
    }
}

#[test]
fn a_picture_in_other_colours_has_them_and_reads_back() {
    let glider = load("glider");
    let colors = "#123456, fc0".parse().unwrap();
    for grid_lines in [true, false] {
        let options = PictureOptions { colors, grid_lines, ..PictureOptions::default() };
        for kind in [Path::new("a.png"), Path::new("a.svg"), Path::new("a.gif")] {
            let mut bytes = Vec::new();
            write(&glider, kind, &options, &mut bytes, &Budget::default()).unwrap();
            assert!(format::parse(&bytes, &ReadOptions::default()).unwrap().same_cells(&glider), "{kind:?}");
            if let Ok(picture) = image::load_from_memory(&bytes) {
                let used = std::collections::BTreeSet::from_iter(picture.to_rgb8().pixels().map(|pixel| pixel.0));
                assert!(used.contains(&[0x12, 0x34, 0x56]) && used.contains(&[0xff, 0xcc, 0]));
                assert_eq!(used.len(), 2 + usize::from(grid_lines));
            }
        }
    }
    for text in ["#123456", "red,blue", "#12345,#000", "#fff,#ffffff"] {
        assert!(text.parse::<Colors>().is_err(), "{text}");
    }
}

#[test]
fn a_gif_keeps_the_pace_that_is_asked_for() {
    let draw = |fps| {
        let options = PictureOptions { generations: 2u8.into(), fps: Some(fps), ..PictureOptions::default() };
        let mut bytes = Vec::new();
        write(&load("glider"), Path::new("a.gif"), &options, &mut bytes, &Budget::default()).map(|_| bytes)
    };
    for (fps, delays) in [(10.0, [10, 10, 150]), (0.5, [200; 3])] {
        let frames = ::gif::DecodeOptions::new().read_info(std::io::Cursor::new(draw(fps).unwrap())).unwrap();
        assert!(frames.into_iter().map(|frame| frame.unwrap().delay).eq(delays));
    }
    assert!([0.0, 51.0, f64::NAN].into_iter().all(|fps| draw(fps).is_err()));
}
