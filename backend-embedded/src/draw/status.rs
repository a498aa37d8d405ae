//! One line of text under the picture.

use core::fmt::{self, Write};

use embedded_graphics::mono_font::{MonoFont, MonoTextStyleBuilder, ascii};
use embedded_graphics::prelude::*;
use embedded_graphics::text::Baseline;
use embedded_graphics::text::renderer::TextRenderer;

use super::{Ink, Palette};

const COLUMNS: usize = 48;

/// Small screens get a small font, and the smallest get no line at all.
fn font(screen: Size) -> Option<&'static MonoFont<'static>> {
    match screen.height {
        ..32 => None,
        32..128 => Some(&ascii::FONT_5X7),
        _ => Some(&ascii::FONT_6X10),
    }
}

/// The rows that the line takes from the foot of a screen.
pub(super) fn height(screen: Size) -> u32 {
    font(screen).map_or(0, |font| font.character_size.height)
}

/// The characters on the screen. Zero is a blank.
#[derive(Debug)]
pub(super) struct Status([u8; COLUMNS]);

impl Status {
    pub const BLANK: Self = Self([0; COLUMNS]);

    /// Shows `left` and `right` at the two ends, and redraws only the characters that changed. Where they
    /// do not both fit, `left` is cut short.
    pub fn show<S: DrawTarget>(
        &mut self,
        screen: &mut S,
        size: Size,
        palette: &Palette<S::Color>,
        left: &str,
        right: fmt::Arguments<'_>,
    ) -> Result<(), S::Error> {
        let Some(font) = font(size) else { return Ok(()) };
        let columns = COLUMNS.min((size.width / font.character_size.width) as usize);
        let mut end = heapless::String::<COLUMNS, u8>::new();
        // What does not fit in the widest line is dropped.
        let _ = end.write_fmt(right);
        let start = columns.saturating_sub(end.len());
        let padded = left.chars().take(start.saturating_sub(1)).chain(core::iter::repeat(' '));
        let line = padded.take(start).chain(end.chars());
        let style = MonoTextStyleBuilder::new()
            .font(font)
            .text_color(palette.color(Ink::Text))
            .background_color(palette.color(Ink::Background))
            .build();
        let mut at = screen.bounding_box().top_left + Size::new(0, size.height - font.character_size.height);
        for (shown, letter) in self.0[..columns].iter_mut().zip(line) {
            let letter = if letter == ' ' || letter.is_ascii_graphic() { letter } else { '?' };
            let code = letter as u8 - b' ';
            if core::mem::replace(shown, code) != code {
                style.draw_string(letter.encode_utf8(&mut [0; 4]), at, Baseline::Top, screen)?;
            }
            at += font.character_size.x_axis();
        }
        Ok(())
    }
}
