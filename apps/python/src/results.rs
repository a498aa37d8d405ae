//! Measurements as rows of numbers. `_results.py` names their fields.

use motes::glam::DVec3;
use motes::measure::{self, Energies};
use motes::{Error, EventKind, Simulation, Touched};

use crate::data::vector;

const NONE: f64 = f64::NAN;

/// `points` has three numbers for each, or for elements the ids of any primary.
pub fn measured(simulation: &mut Simulation, what: &str, points: &[f64]) -> Result<Vec<f64>, Error> {
    let mut rows = Vec::new();
    match what {
        "accelerations" => rows.extend(simulation.accelerations()?.iter().flat_map(DVec3::to_array)),
        "contacts" => simulation.for_each_contact(|a, b| rows.extend([a, b].map(f64::from)))?,
        "events" => {
            for event in simulation.take_events() {
                let ([id, other], is_merge) = (event.ids, event.kind == EventKind::Merge);
                rows.extend([
                    event.step as f64,
                    u8::from(is_merge).into(),
                    id.into(),
                    other.into(),
                    event.speed,
                ]);
            }
        }
        "touches" => {
            for event in simulation.take_touches() {
                let touch = event.touch;
                let (class, other) = match touch.other {
                    Touched::Body(id) => (0, id),
                    Touched::Wall(index) => (1, index),
                    Touched::Arena(face) => (2, face),
                    _ => continue,
                };
                rows.push(event.step as f64);
                rows.extend([event.begins.into(), touch.body, class, other].map(f64::from));
                rows.push(touch.speed);
                rows.extend([touch.point, touch.normal].iter().flat_map(DVec3::to_array));
            }
        }
        _ => return of_state(simulation, what, points),
    }
    Ok(rows)
}

fn of_state(simulation: &mut Simulation, what: &str, points: &[f64]) -> Result<Vec<f64>, Error> {
    let (state, rules, mut rows) = (&simulation.state_to_measure()?, &simulation.rules(), Vec::new());
    match what {
        "energy" => {
            let Energies { kinetic, potential, elastic, .. } = Energies::of(state, rules);
            rows.extend([kinetic, potential, elastic]);
        }
        "momentum" => rows.extend(measure::momentum(state).to_array()),
        "angular_momentum" => rows.extend(measure::angular_momentum(state).to_array()),
        "center_of_mass" => rows.extend(measure::center_of_mass(state).to_array()),
        "wall_forces" => {
            rows.extend(measure::wall_forces(state, rules).walls.iter().flat_map(DVec3::to_array))
        }
        "arena_force" => {
            rows.extend(measure::wall_forces(state, rules).arena.iter().flat_map(DVec3::to_array))
        }
        "elements" => {
            let orbits = match points {
                [] => measure::elements(state, rules),
                ids => {
                    measure::elements_about(state, rules, &Vec::from_iter(ids.iter().map(|&id| id as u32)))?
                }
            };
            for (body, orbit) in state.bodies.iter().zip(orbits) {
                rows.push(body.id.into());
                rows.extend(orbit.map_or([NONE; 6], |o| [o.a, o.e, o.inc, o.node, o.peri, o.anomaly]));
                rows.extend([body.mass, body.radius, u8::from(body.tracer).into()]);
            }
        }
        "clumps" => {
            for clump in measure::clumps(state, rules) {
                rows.extend([clump.id.into(), clump.bodies as f64, clump.mass, clump.radius]);
                rows.extend([clump.position, clump.velocity].iter().flat_map(DVec3::to_array));
                rows.extend(
                    clump.orbit.map_or([NONE; 3], |o| [o.semi_major_axis, o.eccentricity, o.inclination]),
                );
            }
        }
        "probes" => {
            for probe in points.chunks(3).map(|point| measure::probe(state, rules, vector(point))) {
                rows.push(probe.potential);
                rows.extend(probe.field.to_array());
            }
        }
        _ => return Err(Error::input(format!("there is no measurement {what:?}"))),
    }
    Ok(rows)
}
