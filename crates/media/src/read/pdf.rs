//! A PDF's text, and the codes on its first pages.

use cauce_locale::phrase;
use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::kurbo::{Affine, BezPath, Point, Rect};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::GrayImage;
use indexmap::IndexSet;

use super::error::{Limit, MediaError};
use super::{codes, picture};
use crate::Decoded;

const PAGES: Limit = Limit(2_000, || phrase!("pages", "páginas"));
const TEXT: Limit = Limit(8_000_000, || phrase!("bytes of text", "bytes de texto"));
/// An attachment is read for a few values, which are near its start.
const ATTACHMENT_PAGES: usize = 20;
const PAGES_WITH_CODES: usize = 3;
/// A4 at 300 dots an inch, where a payment slip's narrowest bar is three pixels wide.
const PAGE_PIXELS: f32 = 8_700_000.0;
/// Glyphs are drawn in a square this wide.
const EM: f64 = 1000.0;

pub fn read(file: &[u8]) -> Result<String, MediaError> {
    let pdf = open(file)?;
    // The library reads what is left of a broken download, and says nothing of the pages lost.
    if !file.windows(5).rev().any(|it| it == b"%%EOF") {
        return Err(MediaError::damaged("PDF", phrase!("its end is missing", "le falta el final")));
    }
    PAGES.check(pdf.pages().len())?;
    Some(text(pdf.pages().iter())?).filter(|text| !text.is_empty()).ok_or(MediaError::NoText)
}

/// Pages are drawn, not searched for images, since invoices also make codes of lines or of a font.
pub fn decode(file: &[u8]) -> Result<Decoded, MediaError> {
    let pdf = open(file)?;
    let text = text(pdf.pages().iter().take(ATTACHMENT_PAGES))?;
    let drawn = pdf.pages().iter().take(PAGES_WITH_CODES).filter_map(draw);
    let codes: IndexSet<String> = drawn.flat_map(codes::find).collect();
    Ok(Decoded { text, codes: codes.into_iter().collect() })
}

fn open(file: &[u8]) -> Result<Pdf, MediaError> {
    Pdf::new(file.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => MediaError::Password,
        LoadPdfError::Decryption(cause) => MediaError::damaged("PDF", cause),
        LoadPdfError::Invalid => MediaError::damaged(
            "PDF",
            phrase!("its pages cannot be found", "no se encuentran sus páginas"),
        ),
    })
}

fn draw<'a>(page: &'a Page<'a>) -> Option<GrayImage> {
    let (width, height) = page.render_dimensions();
    let scale = (PAGE_PIXELS / (width * height)).sqrt().min(10_000.0 / width.max(height)).min(6.0);
    let canvas = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let (cache, settings) = (RenderCache::new(), InterpreterSettings::default());
    let drawn = hayro::render(page, &cache, &settings, &RenderSettings::default(), &canvas);
    picture::to_grey(drawn.width().into(), drawn.height().into(), drawn.data_as_u8_slice(), 4)
}

fn text<'a>(pages: impl Iterator<Item = &'a Page<'a>>) -> Result<String, MediaError> {
    let (cache, mut writer) = (InterpreterCache::new(), Writer::default());
    for page in pages {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let (upright, settings) = (page.initial_transform(true), InterpreterSettings::default());
        let mut context = Context::new(upright.to_kurbo(), bounds, &cache, page.xref(), settings);
        interpret_page(page, &mut context, &mut writer);
        writer.separate("\n\n");
        writer.previous = None;
        TEXT.check(writer.text.len())?;
    }
    Ok(writer.text.trim_end().to_owned())
}

/// Writes glyphs in the order they are drawn, with the spaces and breaks that their places imply.
#[derive(Default)]
struct Writer {
    text: String,
    /// The last glyph's place on the page, and its width.
    previous: Option<(Affine, f64)>,
    /// Where the last run began: outlined text is drawn twice.
    run_start: Option<(Affine, u32)>,
}

impl Writer {
    fn write(&mut self, glyph: &Glyph, place: Affine) {
        let width = match glyph {
            Glyph::Outline(glyph) => glyph.advance_width(),
            Glyph::Type3(glyph) => glyph.advance_width(),
        };
        let width = width.map_or(EM / 2.0, f64::from);
        if let Some((previous, previous_width)) = self.previous.replace((place, width)) {
            let origin = previous.inverse() * place * Point::ZERO;
            let (gap, drop) = ((origin.x - previous_width) / EM, origin.y.abs() / EM);
            if drop > 1.9 {
                self.separate("\n\n");
            } else if drop > 0.7 {
                self.separate("\n");
            } else if !(-1.0..0.15).contains(&gap) {
                self.separate(" ");
            }
        }
        match glyph.as_unicode() {
            Some(BfString::Char(letter)) => self.push(letter),
            Some(BfString::String(letters)) => letters.chars().for_each(|letter| self.push(letter)),
            // Left out, it would turn a figure into another.
            None => self.push(char::REPLACEMENT_CHARACTER),
        }
    }

    fn push(&mut self, letter: char) {
        match letter {
            '\u{FB00}'..='\u{FB04}' => {
                let ligature = ["ff", "fi", "fl", "ffi", "ffl"].get(letter as usize - 0xFB00);
                self.text.extend(ligature.copied());
            }
            _ if letter.is_whitespace() || letter.is_control() => self.separate(" "),
            _ => self.text.push(letter),
        }
    }

    /// Of separators that meet, the strongest stays.
    fn separate(&mut self, separator: &str) {
        let end = self.text.trim_end().len();
        if end > 0
            && !self.text.ends_with(separator)
            && (end == self.text.len() || separator != " ")
        {
            self.text.truncate(end);
            self.text.push_str(separator);
        }
    }
}

impl<'a> Device<'a> for Writer {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let start = run.glyphs().first().map(|g| (props.transform * g.transform(), g.char_code()));
        if std::mem::replace(&mut self.run_start, start) != start || self.previous.is_none() {
            for glyph in run.glyphs() {
                self.write(glyph, props.transform * glyph.transform());
            }
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
    fn pop_transparency_group(&mut self) {}
}
