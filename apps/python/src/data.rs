//! From Python's values to the library's.

use motes::glam::DVec3;
use motes::{Change, Column, Data, Error};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};

/// It takes what `_scene.py` leaves: plain values, lists, dicts, and arrays of `float64`.
pub fn data(value: &Bound<'_, PyAny>) -> PyResult<Data> {
    Ok(if value.is_instance_of::<PyBool>() {
        Data::Flag(value.extract()?)
    } else if value.is_instance_of::<PyInt>() {
        value.extract().map_or(Data::Number(f64::INFINITY), Data::Whole)
    } else if value.is_instance_of::<PyFloat>() {
        Data::Number(value.extract()?)
    } else if let Ok(text) = value.cast::<PyString>() {
        Data::Text(text.to_string_lossy().into())
    } else if let Ok(items) = value.cast::<PyList>() {
        Data::List(items.iter().map(|item| data(&item)).collect::<PyResult<_>>()?)
    } else if let Ok(table) = value.cast::<PyDict>() {
        Data::Table(
            table.iter().map(|(key, item)| Ok((key.to_string(), data(&item)?))).collect::<PyResult<_>>()?,
        )
    } else {
        Data::Array(value.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec())
    })
}

pub fn changes(table: &Bound<'_, PyDict>) -> PyResult<Vec<Change>> {
    let change = |(key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        Ok((key.to_string(), (!value.is_none()).then(|| data(&value)).transpose()?))
    };
    table.iter().map(change).collect()
}

pub fn column(name: &str) -> Result<Column, Error> {
    Column::parse(name).ok_or_else(|| Error::input(format!("there is no column {name:?}")))
}

/// Arrays of equal length, by the names of their columns.
pub type Arrays<'py> = Vec<(String, PyReadonlyArray1<'py, f64>)>;

/// The mass comes last, since whether it may be 0 depends on `tracer`.
pub fn columns<'a>(arrays: &'a Arrays<'_>) -> PyResult<Vec<(Column, &'a [f64])>> {
    let mut columns = Vec::new();
    for (name, values) in arrays {
        columns.push((column(name).map_err(crate::host::raise)?, values.as_slice()?));
    }
    columns.sort_by_key(|&(column, _)| column == Column::Mass);
    Ok(columns)
}

pub fn vector(row: &[f64]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| row.get(axis).copied().unwrap_or(0.0)))
}
