//! The methods that a backend may have in place of a pass over all bodies. Each is held to what that pass gives.

use std::error::Error;

use motes_core::{Backend, Body, ContactSpring};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn contents(backend: &mut impl Backend) -> Outcome<(Vec<Body>, Vec<ContactSpring>)> {
    let (mut bodies, mut springs) = (Vec::new(), Vec::new());
    backend.read(&mut |body| bodies.push(*body)).map_err(|why| why.to_string())?;
    backend.read_springs(&mut |spring| springs.push(*spring)).map_err(|why| why.to_string())?;
    Ok((bodies, springs))
}

/// Reads the middle body, removes it, and adds it again.
pub(crate) fn check(backend: &mut impl Backend) -> Outcome<()> {
    let (mut expected, mut progress) = (contents(backend)?, backend.progress());
    let middle = expected.0.len() / 2;
    let Some(mut body) = expected.0.get(middle).copied() else { return Ok(()) };
    for (id, known) in [(body.id, Some(body)), (progress.next_id, None)] {
        if backend.read_one(id).map_err(|why| why.to_string())? != known {
            return Err(format!("`read_one` and `read` differ on the id {id}").into());
        }
    }
    if backend.remove_in_place(body.id).map_err(|why| why.to_string())? {
        expected.0.remove(middle);
        expected.1.retain(|spring| !spring.ids().contains(&body.id));
    }
    if contents(backend)? != expected {
        return Err(format!("`remove_in_place` did not do what it said with the id {}", body.id).into());
    }
    body.id = progress.next_id;
    if backend.append_in_place(&[body]).map_err(|why| why.to_string())? {
        expected.0.push(body);
        progress.next_id += 1;
    }
    if contents(backend)? != expected || backend.progress() != progress {
        return Err(format!("`append_in_place` did not do what it said with the id {}", body.id).into());
    }
    Ok(())
}
