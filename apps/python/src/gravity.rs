//! Gravity for plain arrays.

use motes::gravity::Masses;
use motes::{Error, Precision};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::host::{Choice, Place, guarded};

/// Fills `out` with accelerations if it has two axes, and otherwise with potentials.
#[pyfunction]
pub fn gravity(
    py: Python<'_>,
    arrays: (PyReadonlyArray2<'_, f64>, PyReadonlyArray1<'_, f64>, Option<PyReadonlyArray2<'_, f64>>),
    law: (f64, f64, f64),
    precision: Option<String>,
    choice: Choice,
    mut out: PyReadwriteArrayDyn<'_, f64>,
) -> PyResult<()> {
    let ((positions, masses, targets), (g, softening, tolerance)) = (&arrays, law);
    let masses = Masses {
        dimensions: positions.shape()[1],
        positions: positions.as_slice()?,
        masses: masses.as_slice()?,
        targets: targets.as_ref().map(PyReadonlyArray2::as_slice).transpose()?,
        g,
        softening,
        tolerance,
    };
    let (are_vectors, out) = (out.ndim() == 2, out.as_slice_mut()?);
    py.detach(|| {
        guarded(|| {
            let precision = match precision.as_deref() {
                None => None,
                Some("f32") => Some(Precision::F32),
                Some("f64") => Some(Precision::F64),
                Some(other) => {
                    return Err(Error::input(format!(
                        "precision: must be \"f32\" or \"f64\", not {other:?}"
                    )));
                }
            };
            Place::new(choice)?.run(|hardware| {
                if are_vectors {
                    masses.accelerations(precision, hardware, out)
                } else {
                    masses.potentials(out)
                }
            })
        })
    })
}
