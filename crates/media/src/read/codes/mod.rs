//! Finding barcodes and QR codes in an image.

mod linear;
mod scan;
mod square;

use image::GrayImage;
use indexmap::IndexSet;

use super::picture;

/// Larger photos add time, and no detail that a code needs.
const MAX_PIXELS: usize = 16_000_000;

/// Every different code in the image.
pub fn find(mut image: GrayImage) -> Vec<String> {
    if image.len() > MAX_PIXELS {
        image = picture::halved(&image);
    }
    let bars = linear::find(&image);
    let codes: IndexSet<String> = square::find(image).into_iter().chain(bars).collect();
    codes.into_iter().collect()
}
