//! Straight lines across an image, and the stretches of them that could be a barcode.

use image::GrayImage;

use crate::read::picture;

/// Lines go in this many directions, since a long code is missed a few degrees off its axis.
const DIRECTIONS: u16 = 20;
const LINES_PER_DIRECTION: f32 = 160.0;
/// Bars and spaces in the shortest code.
const MIN_RUNS: usize = 23;
/// A margin is a space this many times wider than the average of the runs beside it.
const MARGIN: f32 = 3.3;
const NEIGHBOURS: usize = 12;
/// Changes of shade smaller than this are noise.
const MIN_CONTRAST: u8 = 14;

pub type Point = (f32, f32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub direction: u16,
    /// Its place among those of its direction.
    pub number: i32,
}

/// Bars and spaces between two margins.
pub struct Stretch {
    /// Their widths in pixels, the margins first and last.
    pub runs: Vec<f32>,
    pub line: Line,
    pub middle: Point,
    /// False if the image's edge cut a margin short.
    pub has_margins: bool,
}

/// The distance between neighbouring lines.
pub fn spacing(image: &GrayImage) -> f32 {
    (image.width().max(image.height()) as f32 / LINES_PER_DIRECTION).max(2.0)
}

pub fn stretches(image: &GrayImage) -> impl Iterator<Item = Stretch> {
    let (width, height) = (image.width() as f32, image.height() as f32);
    let reach = (width.hypot(height) / 2.0 / spacing(image)) as i32;
    let lines = (0..DIRECTIONS)
        .flat_map(move |direction| (-reach..=reach).map(move |number| Line { direction, number }));
    lines.flat_map(move |line| {
        let angle = std::f32::consts::PI * f32::from(line.direction) / f32::from(DIRECTIONS);
        let (dy, dx) = angle.sin_cos();
        let offset = line.number as f32 * spacing(image);
        let (x, y) = (width / 2.0 - offset * dy, height / 2.0 + offset * dx);
        let (across, down) = (within(x, dx, width), within(y, dy, height));
        let (from, to) = (across.0.max(down.0).ceil(), across.1.min(down.1));
        let point = |along: f32| (x + (from + along) * dx, y + (from + along) * dy);
        let shades: Vec<u8> = (0..(to - from) as usize)
            .map(|along| point(along as f32))
            .map(|(x, y)| picture::shade_at(image, x, y).unwrap_or(picture::WHITE))
            .collect();
        let versions = [smoothed(&shades), sharpened(&shades), shades];
        versions
            .into_iter()
            .flat_map(|shades| between_margins(&edges(&shades), line, point))
            .collect::<Vec<_>>()
    })
}

/// For grainy photos.
fn smoothed(shades: &[u8]) -> Vec<u8> {
    filtered(shades, [1, 2, 2, 2, 1])
}

/// For blurred ones.
fn sharpened(shades: &[u8]) -> Vec<u8> {
    filtered(shades, [-6, 3, 14, 3, -6])
}

/// The weights add up to 8.
fn filtered(shades: &[u8], weights: [i16; 5]) -> Vec<u8> {
    let weigh = |window: &[u8; 5]| -> i16 {
        window.iter().zip(weights).map(|(&shade, weight)| i16::from(shade) * weight).sum()
    };
    shades.array_windows().map(|window| (weigh(window) / 8).clamp(0, 255) as u8).collect()
}

/// How many steps from `start`, backwards and forwards, stay within `0..size`.
fn within(start: f32, step: f32, size: f32) -> (f32, f32) {
    let (first, last) = (-start / step, (size - start) / step);
    (first.min(last), first.max(last))
}

/// The line's start, where each bar begins and ends, and the line's end.
///
/// An edge lies halfway between a peak and the next valley. Unlike one threshold for the whole
/// line, that survives shadows, and keeps the narrow bars that blur has turned grey.
fn edges(shades: &[u8]) -> Vec<f32> {
    let turns = turning_points(shades);
    let mut edges = vec![0.0];
    for (&(from, first), &(to, last)) in turns.iter().zip(turns.iter().skip(1)) {
        if edges.len() == 1 && first < last {
            // The line starts on a bar, after a space of no width.
            edges.push(0.0);
        }
        let level = (f32::from(first) + f32::from(last)) / 2.0;
        let slope = shades.get(from..=to).unwrap_or_default().array_windows();
        edges.extend(slope.zip(from..).find_map(|(&[before, after], at)| {
            let (before, after) = (f32::from(before) - level, f32::from(after) - level);
            (before * after <= 0.0).then(|| at as f32 + before / (before - after))
        }));
    }
    edges.resize(edges.len() + 1 + (edges.len() + 1) % 2, shades.len() as f32);
    edges
}

/// Peaks and valleys in turn, each with its shade.
fn turning_points(shades: &[u8]) -> Vec<(usize, u8)> {
    let mut turns = Vec::new();
    let Some(&first) = shades.first() else { return turns };
    let (mut extreme, mut rising) = ((0, first), true);
    for (at, &shade) in shades.iter().enumerate() {
        if shade != extreme.1 && (shade > extreme.1) == rising {
            extreme = (at, shade);
        } else if shade.abs_diff(extreme.1) >= MIN_CONTRAST {
            turns.push(extreme);
            (extreme, rising) = ((at, shade), !rising);
        }
    }
    turns.push(extreme);
    turns
}

fn between_margins(edges: &[f32], line: Line, point: impl Fn(f32) -> Point) -> Vec<Stretch> {
    let runs: Vec<f32> = edges.array_windows().map(|[from, to]| to - from).collect();
    let is_margin = |space: usize, first_neighbour: usize| {
        let neighbours = runs.get(first_neighbour..first_neighbour + NEIGHBOURS);
        neighbours.zip(runs.get(space)).is_some_and(|(neighbours, &width)| {
            width > MARGIN * neighbours.iter().sum::<f32>() / NEIGHBOURS as f32
        })
    };
    let mut stretches = Vec::new();
    let (mut start, mut opens_well) = (0, false);
    for space in (0..runs.len()).step_by(2) {
        let closes_well = space >= NEIGHBOURS && is_margin(space, space - NEIGHBOURS);
        let opens = is_margin(space, space + 1);
        if !(closes_well || opens || space + 1 == runs.len()) {
            continue;
        }
        if space - start > MIN_RUNS
            && let (Some(runs), Some(from), Some(to)) =
                (runs.get(start..=space), edges.get(start + 1), edges.get(space))
        {
            let (middle, has_margins) = (point((from + to) / 2.0), opens_well && closes_well);
            stretches.push(Stretch { runs: runs.to_vec(), line, middle, has_margins });
        }
        (start, opens_well) = (space, opens);
    }
    stretches
}
