//! Code 128, EAN and ITF. Their checks are weak or missing, so lines have to agree on a reading.

use std::collections::BTreeSet;

use image::GrayImage;
use indexmap::IndexMap;
use rxing::DecodeHints;
use rxing::common::BitArray;
use rxing::oned::{Code128Reader, EAN8Reader, EAN13Reader, ITFReader, OneDReader};

use super::scan::{self, Line, Point, Stretch};

const MIN_LINES: usize = 3;
/// Of two readings in one place, the one to keep has this many times the other's lines.
const MAJORITY: usize = 3;
/// A line that leaves an ITF code through its top can read the first digits as a whole code. That
/// only holds for a sliver of the code's height, so a reading must hold across this many runs.
const MIN_ITF_HEIGHT: f32 = 3.0;
/// The readers take whole bits, so runs are scaled up to this average to keep their proportions.
const BITS_PER_RUN: f32 = 12.0;

/// The lines that read one text, and the box around their middles.
struct Sighting {
    lines: BTreeSet<Line>,
    low: Point,
    high: Point,
    min_height: f32,
}

impl Sighting {
    fn add(&mut self, &Stretch { line, middle: (x, y), .. }: &Stretch) {
        self.lines.insert(line);
        self.low = (self.low.0.min(x), self.low.1.min(y));
        self.high = (self.high.0.max(x), self.high.1.max(y));
    }

    /// The most that parallel lines are apart.
    fn height(&self, spacing: f32) -> f32 {
        let above_lowest = |line: &Line| {
            let lowest = self.lines.range(Line { number: i32::MIN, ..*line }..).next()?;
            Some(line.number - lowest.number)
        };
        self.lines.iter().filter_map(above_lowest).max().unwrap_or_default() as f32 * spacing
    }

    fn is_near(&self, other: &Self, distance: f32) -> bool {
        let reaches =
            |high: Point, low: Point| high.0 + distance >= low.0 && high.1 + distance >= low.1;
        reaches(self.high, other.low) && reaches(other.high, self.low)
    }
}

pub fn find(image: &GrayImage) -> Vec<String> {
    let mut sightings: IndexMap<String, Sighting> = IndexMap::new();
    for stretch in scan::stretches(image) {
        if let Some((text, min_height)) = read(&stretch) {
            let (low, high) = (stretch.middle, stretch.middle);
            let first = Sighting { lines: BTreeSet::new(), low, high, min_height };
            sightings.entry(text).or_insert(first).add(&stretch);
        }
    }
    let spacing = scan::spacing(image);
    let is_doubtful = |text: &String, sighting: &Sighting| {
        sightings.iter().filter(|&(other, _)| other != text).any(|(other, rival)| {
            let is_part = sighting.min_height > 0.0 && other.contains(text);
            let is_disputed = !text.contains(other)
                && rival.is_near(sighting, spacing)
                && rival.lines.len() * MAJORITY > sighting.lines.len();
            is_part || is_disputed
        })
    };
    (sightings.iter())
        .filter(|(_, sighting)| sighting.lines.len() >= MIN_LINES)
        .filter(|(_, sighting)| sighting.height(spacing) >= sighting.min_height)
        .filter(|(text, sighting)| !is_doubtful(text, sighting))
        .map(|(text, _)| text.clone())
        .collect()
}

/// The stretch's text, read in either direction, and the height that it must be seen across.
fn read(stretch: &Stretch) -> Option<(String, f32)> {
    let [_, inner @ .., _] = stretch.runs.as_slice() else { return None };
    let average = inner.iter().sum::<f32>() / inner.len() as f32;
    let mut row = bits(inner, BITS_PER_RUN / average);
    let hints = DecodeHints::default();
    // Each format's number of runs rules out most stretches, and readings of only a part of one.
    let is_itf = stretch.has_margins && inner.len() % 10 == 7;
    (0..2).find_map(|_| {
        row.reverse();
        let checked = match inner.len() {
            59 => EAN13Reader.decode_row(0, &row, &hints).ok(),
            43 => EAN8Reader.decode_row(0, &row, &hints).ok(),
            _ => None,
        };
        let is_code_128 = inner.len() % 6 == 1;
        let checked = checked
            .or_else(|| is_code_128.then(|| Code128Reader.decode_row(0, &row, &hints).ok())?);
        if let Some(result) = checked {
            return Some((result.getText().to_owned(), 0.0));
        }
        let result = is_itf.then(|| ITFReader::default().decode_row(0, &row, &hints).ok())??;
        (result.getText().len() * 5 + 7 == inner.len())
            .then(|| (result.getText().to_owned(), MIN_ITF_HEIGHT * average))
    })
}

/// Runs that start and end with a bar, as a row with wide margins.
fn bits(runs: &[f32], scale: f32) -> BitArray {
    let margin = 10.0 * BITS_PER_RUN;
    let mut row = BitArray::with_size((runs.len() as f32 * BITS_PER_RUN + 2.0 * margin) as usize);
    let mut at = margin;
    for (number, run) in runs.iter().enumerate() {
        let end = at + run * scale;
        if number % 2 == 0 {
            (at as usize..end as usize).for_each(|bit| row.set(bit));
        }
        at = end;
    }
    row
}
