//! The optional columns. A backend keeps them apart from the others, as one row of numbers for each body, with
//! places only for the columns that the world uses. So a new one changes no backend, and costs other worlds
//! nothing. A body whose row is all zeros has every default.

use glam::DVec3;

use crate::spin::Spins;
use crate::{Body, Features, Real, Vector};

/// A field of [`Body`] as the numbers that a row holds.
trait Numbers<const COUNT: usize>: Copy {
    fn numbers(self) -> [f64; COUNT];
    fn take(&mut self, numbers: [f64; COUNT]);
}

impl Numbers<3> for DVec3 {
    fn numbers(self) -> [f64; 3] {
        self.to_array()
    }
    fn take(&mut self, numbers: [f64; 3]) {
        *self = numbers.into();
    }
}

macro_rules! optional_columns {
    ($($feature:ident: [$field:ident; $count:literal], is used if |$value:ident| $used:expr;)*) => {
        impl Features {
            /// Every optional column.
            pub(crate) const COLUMNS: Self = Self::NONE$(.with(Self::$feature))*;

            /// The optional columns in which this body is not at its default.
            pub const fn of_body(body: &Body) -> Self {
                Self::NONE$(.with(Self::$feature.only_if({
                    let $value = body.$field;
                    $used
                })))*
            }
        }

        impl Layout {
            /// How many numbers a row has.
            pub const fn width(self) -> usize {
                0 $(+ if self.0.has(Features::$feature) { $count } else { 0 })*
            }

            /// Where in a row one column is. It is empty if the rows have no such column.
            pub fn place_of(self, column: Features) -> core::ops::Range<usize> {
                let mut place = 0..0;
                $(if self.0.has(Features::$feature) {
                    place = place.end..place.end + $count;
                    if column == Features::$feature {
                        return place;
                    }
                })*
                place.end..place.end
            }

            /// Writes a body's row.
            pub fn pack<T: Real>(self, body: &Body, row: &mut [T]) {
                $(for (place, number) in row[self.place_of(Features::$feature)].iter_mut().zip(body.$field.numbers()) {
                    *place = crate::motion::flush(T::constant(number));
                })*
            }

            /// Gives a body the values of its row.
            pub fn unpack<T: Real>(self, row: &[T], body: &mut Body) {
                $(if let Ok(numbers) = <[T; $count]>::try_from(&row[self.place_of(Features::$feature)]) {
                    body.$field.take(numbers.map(T::to_f64));
                })*
            }
        }
    };
}

/// A flag or a label takes no room in a row, since every [`Record`](crate::Record) has it.
impl<Small: Copy + Into<u8>> Numbers<0> for Small {
    fn numbers(self) -> [f64; 0] {
        []
    }
    fn take(&mut self, []: [f64; 0]) {}
}

optional_columns! {
    KIND: [kind; 0], is used if |kind| kind != 0;
    TRACER: [tracer; 0], is used if |tracer| tracer;
    SPIN: [spin; 3], is used if |spin| !crate::vector::is_zero(spin);
    PUSH: [push; 3], is used if |push| !crate::vector::is_zero(push);
}

/// Which optional columns the rows have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout(Features);

impl Default for Layout {
    fn default() -> Self {
        Self::of(Features::NONE)
    }
}

impl Layout {
    /// Rows for the columns among these features.
    pub const fn of(features: Features) -> Self {
        Self(features.within(Features::COLUMNS))
    }

    /// Rows that also have room for this body.
    pub const fn with(self, body: &Body) -> Self {
        Self(self.0.with(Features::of_body(body)))
    }

    /// The columns.
    pub const fn features(self) -> Features {
        self.0
    }

    /// The spins among some rows, if they have that column.
    #[inline(always)]
    pub fn spins<R>(self, rows: R) -> Option<Spins<R>> {
        let place = self.place_of(Features::SPIN);
        (!place.is_empty()).then_some(Spins { rows, width: self.width(), first: place.start })
    }

    /// The push on each body of some rows. There are none without that column.
    #[inline(always)]
    pub fn pushes<T: Real, const D: usize>(self, rows: &[T]) -> impl Iterator<Item = Vector<T, D>> {
        let place = self.place_of(Features::PUSH);
        let rows = if place.is_empty() { &[] } else { rows };
        rows.chunks_exact(self.width().max(1)).map(move |row| Vector::from_fn(|axis| row[place.start + axis]))
    }

    /// Sets them to zero.
    #[inline(always)]
    pub fn clear_pushes<T: Real>(self, rows: &mut [T]) {
        let place = self.place_of(Features::PUSH);
        if !place.is_empty() {
            rows.chunks_exact_mut(self.width()).for_each(|row| row[place.clone()].fill(T::ZERO));
        }
    }

    /// Where the row of the body at this index is, among all rows.
    #[inline(always)]
    pub const fn row(self, index: usize) -> core::ops::Range<usize> {
        index * self.width()..(index + 1) * self.width()
    }
}
