//! States as CSV, NumPy, extended XYZ and VTK files.

use std::io::{self, Write};
use std::path::Path;

use motes_core::declare::Values;

use super::{Format, Output, write_atomically};
use crate::glam::DVec3;
use crate::{Body, Column, Error, Precision, State};

/// Writes a state in the format that the extension names: see [`Output::State`].
///
/// # Errors
///
/// If the extension is another, or the file cannot be written. It then holds what it held before.
pub fn write_state(path: impl AsRef<Path>, state: &State) -> Result<(), Error> {
    let path = path.as_ref();
    let (format, optional) = (Output::State.format(path)?, Column::used_by(state.each_body()));
    write_atomically(path, |out| match format {
        Format::Xyz => xyz(out, state, None, XyzArrays::WithAliases, &optional),
        Format::Vtk => vtk(out, state, &optional),
        _ => write_table(out, state, &optional, format),
    })
}

/// As CSV or `.npy`.
pub(crate) fn write_table(
    out: &mut dyn Write,
    state: &State,
    optional: &[Column],
    format: Format,
) -> io::Result<()> {
    let layout = Layout::of_bodies(state, optional, format, false);
    out.write_all(&layout.head(state.body_count() as u64))?;
    layout.write_bodies(out, state, optional, &[])
}

/// Writes `id,ax,ay[,az]` as CSV or `.npy`, given an acceleration for each of the state's bodies.
///
/// # Errors
///
/// If the counts differ, the extension is another, or the file cannot be written.
pub fn write_accelerations(
    path: impl AsRef<Path>,
    state: &State,
    accelerations: &[DVec3],
) -> Result<(), Error> {
    let path = path.as_ref();
    if accelerations.len() != state.body_count() {
        let (given, bodies) = (accelerations.len(), state.body_count());
        return Err(Error::input(format!("{given} accelerations were given for {bodies} bodies")));
    }
    let axes = ["ax", "ay", "az"].into_iter().take(state.dimensions).map(|name| (name, Kind::real(state)));
    let fields = [("id", Kind::U32)].into_iter().chain(axes).collect();
    let layout = Layout { fields, format: Output::Accelerations.format(path)? };
    write_atomically(path, |out| {
        out.write_all(&layout.head(accelerations.len() as u64))?;
        let rows = state.each_body().zip(accelerations);
        layout.write_rows(out, rows.map(|(body, a)| [body.id.into(), a.x, a.y, a.z]))
    })
}

/// How a field's numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    U8,
    U32,
    U64,
    F32,
    F64,
}

impl Kind {
    fn real(state: &State) -> Self {
        if state.precision == Precision::F32 { Self::F32 } else { Self::F64 }
    }

    pub fn of(column: Column, state: &State) -> Self {
        match column.form().values {
            Values::Real => Self::real(state),
            Values::Whole(..=0xFF) | Values::Flag => Self::U8,
            Values::Whole(_) => Self::U32,
        }
    }

    /// NumPy's name for it, and VTK's.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::U8 => ("|u1", "unsigned_char"),
            Self::U32 => ("<u4", "unsigned_int"),
            Self::U64 => ("<u8", "vtktypeuint64"),
            Self::F32 => ("<f4", "float"),
            Self::F64 => ("<f8", "double"),
        }
    }

    /// Little-endian.
    fn push_bytes(self, out: &mut Vec<u8>, value: f64) {
        match self {
            Self::U8 => out.push(value as u8),
            Self::U32 => out.extend((value as u32).to_le_bytes()),
            Self::U64 => out.extend((value as u64).to_le_bytes()),
            Self::F32 => out.extend((value as f32).to_le_bytes()),
            Self::F64 => out.extend(value.to_le_bytes()),
        }
    }

    /// The fewest digits that read back exactly.
    pub fn push_text(self, out: &mut Vec<u8>, value: f64) {
        let (mut short, mut long) = (zmij::Buffer::new(), zmij::Buffer::new());
        let text = if self == Self::F32 {
            // Most readers parse an f64 and round that, which for a few short forms gives the next f32.
            let single = value as f32;
            let text = short.format(single);
            if text.parse().is_ok_and(|wide: f64| wide as f32 == single) {
                text
            } else {
                long.format(f64::from(single))
            }
        } else {
            long.format(value)
        };
        out.extend(text.strip_suffix(".0").unwrap_or(text).as_bytes());
    }
}

/// The fields of a table with one row a record, as CSV, `.npy` or the lines of an XYZ frame.
#[derive(Debug)]
pub(crate) struct Layout<'a> {
    pub fields: Vec<(&'a str, Kind)>,
    pub format: Format,
}

/// The columns that every table has, then these optional ones.
fn columns(dimensions: usize, optional: &[Column]) -> Vec<Column> {
    let always = Column::ALL.iter().filter(|column| !column.is_optional());
    always.chain(optional).copied().filter(|column| column.exists_in(dimensions)).collect()
}

impl Layout<'_> {
    /// In a trajectory, each row begins with its step and time.
    pub fn of_bodies(state: &State, optional: &[Column], format: Format, trajectory: bool) -> Self {
        let lead = [("step", Kind::U64), ("time", Kind::F64)].into_iter().filter(|_| trajectory);
        let rest = columns(state.dimensions, optional)
            .into_iter()
            .map(|column| (column.name(), Kind::of(column, state)));
        Self { fields: lead.chain(rest).collect(), format }
    }

    /// What comes before the rows. Its size does not depend on their number.
    pub fn head(&self, rows: u64) -> Vec<u8> {
        if self.format == Format::Csv {
            let names: Vec<_> = self.fields.iter().map(|&(name, _)| name).collect();
            return (names.join(",") + "\n").into_bytes();
        }
        let fields: String =
            self.fields.iter().map(|(name, kind)| format!("('{name}', '{}'), ", kind.names().0)).collect();
        let text = format!("{{'descr': [{fields}], 'fortran_order': False, 'shape': ({rows:20},), }}");
        let size = (text.len() + 11).next_multiple_of(64) - 10;
        let padded = format!("{text:0$}\n", size - 1);
        [b"\x93NUMPY\x01\x00", &(size as u16).to_le_bytes()[..], padded.as_bytes()].concat()
    }

    pub fn write_bodies(
        &self,
        out: &mut dyn Write,
        state: &State,
        optional: &[Column],
        lead: &[f64],
    ) -> io::Result<()> {
        let columns = columns(state.dimensions, optional);
        let row =
            |body: Body| lead.iter().copied().chain(columns.iter().map(move |column| column.get(&body)));
        self.write_rows(out, state.each_body().map(row))
    }

    /// Values beyond the last field are left out.
    pub fn write_rows(
        &self,
        out: &mut dyn Write,
        rows: impl Iterator<Item = impl IntoIterator<Item = f64>>,
    ) -> io::Result<()> {
        let mut line = Vec::new();
        for row in rows {
            line.clear();
            let cells = self.fields.iter().map(|&(_, kind)| kind).zip(row);
            if self.format == Format::Npy {
                cells.for_each(|(kind, value)| kind.push_bytes(&mut line, value));
            } else {
                // `X` is the element that ASE and OVITO keep for things that are not atoms.
                let (lead, separator) = if self.format == Format::Xyz { ("X ", b' ') } else { ("", b',') };
                line.extend(lead.as_bytes());
                for (kind, value) in cells {
                    kind.push_text(&mut line, value);
                    line.push(separator);
                }
                line.pop();
                line.push(b'\n');
            }
            out.write_all(&line)?;
        }
        Ok(())
    }
}

/// Each array's name in XYZ and in VTK, and its columns. Both formats are always three-dimensional.
const ARRAYS: [(&str, &str, &[Column]); 9] = [
    ("pos", "position", &[Column::X, Column::Y, Column::Z]),
    ("velo", "velocity", &[Column::Vx, Column::Vy, Column::Vz]),
    ("id", "id", &[Column::Id]),
    ("masses", "mass", &[Column::Mass]),
    ("radius", "radius", &[Column::Radius]),
    ("initial_charges", "charge", &[Column::Charge]),
    ("turn", "turn", &[Column::Turn]),
    ("half", "half", &[Column::Hx, Column::Hy, Column::Hz]),
    ("fixed", "fixed", &[Column::Fixed]),
];

/// Which arrays an XYZ frame has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum XyzArrays {
    /// As in release 1, for a trajectory that it began.
    Own,
    /// Also `momenta`, from which ASE takes velocities, and `mass` and `charge`, the names that OVITO knows.
    WithAliases,
}

pub(crate) fn xyz(
    out: &mut dyn Write,
    state: &State,
    time: Option<f64>,
    arrays: XyzArrays,
    optional: &[Column],
) -> io::Result<()> {
    write!(out, "{}\nProperties=species:S:1", state.body_count())?;
    // Readers hold integers in 32 signed bits, so larger ids go as reals, which hold them exactly.
    let small_ids = state.each_body().all(|body| i32::try_from(body.id).is_ok());
    for (name, _, columns) in ARRAYS {
        let kind = if columns == [Column::Fixed] || columns == [Column::Id] && small_ids { 'I' } else { 'R' };
        write!(out, ":{name}:{kind}:{}", columns.len())?;
    }
    let columns = ARRAYS.map(|(_, _, columns)| columns).concat();
    let mut fields: Vec<_> = columns.iter().map(|&column| (column.name(), Kind::of(column, state))).collect();
    if arrays == XyzArrays::WithAliases {
        write!(out, ":momenta:R:3:mass:R:1:charge:R:1")?;
        fields.extend(["px", "py", "pz", "mass", "charge"].map(|name| (name, Kind::real(state))));
    }
    for &column in optional {
        write!(out, ":{column}:{}:1", if column.form().values == Values::Real { 'R' } else { 'I' })?;
        fields.push((column.name(), Kind::of(column, state)));
    }
    let time = time.map(|time| format!(" Time={time:?}")).unwrap_or_default();
    writeln!(out, " step={}{time} pbc=\"F F F\"", state.progress.step)?;
    let rows = state.each_body().map(|body| {
        let aliases = (body.velocity * body.mass).to_array().into_iter().chain([body.mass, body.charge]);
        let aliases = aliases.filter(|_| arrays == XyzArrays::WithAliases);
        let value = move |column: &Column| column.get(&body);
        columns.iter().map(value).chain(aliases).chain(optional.iter().map(value))
    });
    Layout { fields, format: Format::Xyz }.write_rows(out, rows)
}

/// The legacy binary format, which is big-endian: one vertex a body.
pub(crate) fn vtk(out: &mut dyn Write, state: &State, optional: &[Column]) -> io::Result<()> {
    let (count, step) = (state.body_count(), state.progress.step);
    let array = |out: &mut dyn Write, columns: &[Column]| {
        let kind = Kind::of(columns[0], state);
        writeln!(out, " {}", kind.names().1)?;
        let mut bytes = Vec::new();
        let mut value = |body: &Body, column: &Column| {
            bytes.clear();
            kind.push_bytes(&mut bytes, column.get(body));
            bytes.reverse();
            out.write_all(&bytes)
        };
        state.each_body().try_for_each(|body| columns.iter().try_for_each(|column| value(&body, column)))?;
        writeln!(out)
    };
    write!(out, "# vtk DataFile Version 3.0\nMotes, step {step}\nBINARY\nDATASET POLYDATA\nPOINTS {count}")?;
    array(out, ARRAYS[0].2)?;
    if count == 0 {
        return Ok(());
    }
    writeln!(out, "VERTICES {count} {}", 2 * count)?;
    (0..count as u32).try_for_each(|index| out.write_all([1, index].map(u32::to_be_bytes).as_flattened()))?;
    writeln!(out, "\nPOINT_DATA {count}\nFIELD bodies {}", ARRAYS.len() - 1 + optional.len())?;
    let always = ARRAYS[1..].iter().map(|&(_, name, columns)| (name, columns));
    always.chain(optional.chunks(1).map(|column| (column[0].name(), column))).try_for_each(
        |(name, columns)| {
            write!(out, "{name} {} {count}", columns.len())?;
            array(out, columns)
        },
    )
}
