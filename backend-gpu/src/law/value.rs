//! What a law can take and return. A structure is declared in WGSL with the fields that it has in Rust.

use motes_core::Particle;
use motes_core::pyramid::{Bounds, Cell, Keying, Summing};

use super::tape::{self, Operation};
use super::{Flag, Float, Vector};

/// Something made of recorded numbers, with a type in WGSL.
pub trait Value: Sized {
    /// Its size in a buffer.
    const LAYOUT: Layout;

    /// Names its type, and declares that if it is a structure.
    fn declare(declarations: &mut String) -> String;
    /// The value of a WGSL expression.
    fn input(expression: &str) -> Self;
    /// A WGSL expression for this value.
    fn output(&self) -> String;
}

/// The size and alignment of a WGSL type.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    size: u64,
    align: u64,
}

impl Layout {
    /// The bytes from one element of an array to the next.
    pub const fn stride(self) -> u64 {
        self.size.next_multiple_of(self.align)
    }

    pub const fn of_struct(fields: &[Self]) -> Self {
        let (mut whole, mut index) = (Self { size: 0, align: 1 }, 0);
        while index < fields.len() {
            let Self { size, align } = fields[index];
            whole.size = whole.size.next_multiple_of(align) + size;
            whole.align = if align > whole.align { align } else { whole.align };
            index += 1;
        }
        Self { size: whole.stride(), ..whole }
    }
}

macro_rules! scalar {
    ($type:ty, $name:literal) => {
        impl Value for $type {
            const LAYOUT: Layout = Layout { size: 4, align: 4 };

            fn declare(_: &mut String) -> String {
                $name.into()
            }
            fn input(expression: &str) -> Self {
                Self(tape::push(Operation::Input(expression.into())))
            }
            fn output(&self) -> String {
                tape::output(self.0)
            }
        }
    };
}

scalar!(Float, "f32");
scalar!(Flag, "bool");

fn list<V: Value>(values: &[V]) -> String {
    values.iter().map(V::output).collect::<Vec<_>>().join(", ")
}

impl<const D: usize> Value for Vector<D> {
    const LAYOUT: Layout = Layout { size: 4 * D as u64, align: 4 * D.next_power_of_two() as u64 };

    fn declare(_: &mut String) -> String {
        "Vector".into()
    }
    fn input(expression: &str) -> Self {
        Self(Value::input(expression))
    }
    fn output(&self) -> String {
        format!("Vector({})", list(&self.0))
    }
}

impl<V: Value, const N: usize> Value for [V; N] {
    const LAYOUT: Layout = Layout { size: V::LAYOUT.stride() * N as u64, ..V::LAYOUT };

    fn declare(declarations: &mut String) -> String {
        format!("array<{}, {N}>", V::declare(declarations))
    }
    fn input(expression: &str) -> Self {
        std::array::from_fn(|index| V::input(&format!("{expression}[{index}]")))
    }
    fn output(&self) -> String {
        format!("array({})", list(self))
    }
}

/// Makes a [`Value`] of a structure `Name<Float, D>`. After `=>` comes its constructor, if it needs one.
/// `flat` marks a `Name<Float>`, which has no dimension.
macro_rules! structure {
    (flat $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        structure!(@ [] $name { $($field: $type),* } => |$($field),*| $name { $($field),* });
    };
    ($name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        structure!($name { $($field: $type),* } => |$($field),*| $name { $($field),* });
    };
    ($name:ident { $($field:ident: $type:ty),* $(,)? } => $new:expr) => {
        structure!(@ [D] $name { $($field: $type),* } => $new);
    };
    (@ [$($dimension:ident)?] $name:ident { $($field:ident: $type:ty),* } => $new:expr) => {
        impl<$(const $dimension: usize)?> $crate::law::Value for $name<$crate::law::Float $(, $dimension)?> {
            const LAYOUT: $crate::law::Layout = $crate::law::Layout::of_struct(&[$(<$type>::LAYOUT),*]);

            fn declare(declarations: &mut String) -> String {
                let fields = [$(format!("{}: {}", stringify!($field), <$type>::declare(declarations))),*];
                *declarations += &format!("struct {} {{ {} }}\n", stringify!($name), fields.join(", "));
                stringify!($name).into()
            }
            fn input(expression: &str) -> Self {
                let new = $new;
                new($(<$type>::input(&format!("{expression}.{}", stringify!($field)))),*)
            }
            fn output(&self) -> String {
                format!("{}({})", stringify!($name), [$(self.$field.output()),*].join(", "))
            }
        }
    };
}
pub(crate) use structure;

structure!(Particle {
    position: Vector<D>,
    velocity: Vector<D>,
    mass: Float,
    radius: Float,
    charge: Float,
    kind: Float,
} => |position, velocity, mass, radius, charge, kind| Particle::new(position, velocity, mass, radius, charge).of_kind(kind));
structure!(Bounds { min: Vector<D>, max: Vector<D> });
structure!(Keying { origin: Vector<D>, scale: Float });
structure!(Cell {
    center: Vector<D>,
    far_squared: Float,
    dipole: Vector<D>,
    weight: Float,
    net: Float,
    half_trace: Float,
    second: [Vector<D>; D],
});
structure!(Summing {
    bounds: Bounds<Float, D>,
    weight: Float,
    per_weight: Float,
    center: Vector<D>,
    net: Float,
    first: Vector<D>,
    second: [Vector<D>; D],
});
