//! Images, in shades of grey.

use std::io::Cursor;

use cauce_locale::phrase;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Luma};

use super::error::{Limit, MediaError};

const MEGAPIXELS: Limit = Limit(52, || phrase!("megapixels", "megapíxeles"));
pub const WHITE: u8 = u8::MAX;

/// `None` if the file is not a PNG, JPEG or WebP image.
pub fn open(file: &[u8]) -> Result<Option<GrayImage>, MediaError> {
    let Some(format) = image::guess_format(file).ok().filter(ImageFormat::reading_enabled) else {
        return Ok(None);
    };
    let damaged = |error| MediaError::damaged("image", error);
    let reader = ImageReader::with_format(Cursor::new(file), format);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    MEGAPIXELS.check((width as usize).saturating_mul(height as usize).div_ceil(1_000_000))?;
    Ok(match DynamicImage::from_decoder(decoder).map_err(damaged)? {
        DynamicImage::ImageLuma8(grey) => Some(grey),
        DynamicImage::ImageRgb8(colour) => to_grey(width, height, &colour, 3),
        other => to_grey(width, height, &other.into_rgba8(), 4),
    })
}

/// From RGB or RGBA samples. What is transparent counts as paper.
pub fn to_grey(width: u32, height: u32, samples: &[u8], channels: usize) -> Option<GrayImage> {
    let shades = samples.chunks_exact(channels).map(|pixel| {
        let shade: u32 = pixel.iter().zip([77, 150, 29]).map(|(&c, w)| u32::from(c) * w).sum();
        let opacity = u32::from(pixel.get(3).copied().unwrap_or(u8::MAX));
        WHITE - ((255 - shade / 256) * opacity / 255) as u8
    });
    GrayImage::from_raw(width, height, shades.collect())
}

/// The shade between pixels, or `None` outside the image.
#[inline]
pub fn shade_at(image: &GrayImage, x: f32, y: f32) -> Option<u8> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let (column, row) = (x as usize, y as usize);
    if x < 0.0 || y < 0.0 || column >= width || row >= height {
        return None;
    }
    let (right, below) = ((column + 1).min(width - 1), (row + 1).min(height - 1));
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let pixel = |row, column| image.as_raw().get(row * width + column).copied().map(f32::from);
    let across = |row| Some(mix(pixel(row, column)?, pixel(row, right)?, x - column as f32));
    Some(mix(across(row)?, across(below)?, y - row as f32) as u8)
}

pub fn halved(image: &GrayImage) -> GrayImage {
    GrayImage::from_fn(image.width() / 2, image.height() / 2, |x, y| {
        Luma([shade_at(image, 2.0 * x as f32 + 0.5, 2.0 * y as f32 + 0.5).unwrap_or(WHITE)])
    })
}

/// Scaled and turned about its centre, on a canvas that only scales.
pub fn transformed(image: &GrayImage, scale: f32, degrees: f32) -> GrayImage {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let (width, height) = (image.width() as f32, image.height() as f32);
    GrayImage::from_fn((width * scale) as u32, (height * scale) as u32, |x, y| {
        let (x, y) = (x as f32 / scale - width / 2.0, y as f32 / scale - height / 2.0);
        let (x, y) = (x * cosine - y * sine + width / 2.0, x * sine + y * cosine + height / 2.0);
        Luma([shade_at(image, x, y).unwrap_or(WHITE)])
    })
}
