//! The springs of a state, as records of one size.

use motes_core::glam::DVec3;
use motes_core::granular::Key;
use motes_core::{ContactSpring, Precision, Real};

use super::value::{Taken, Value};

fn width(precision: Precision) -> usize {
    if precision == Precision::F32 { 4 } else { 8 }
}

/// The bytes of one.
pub fn size((dimensions, precision): (usize, Precision)) -> usize {
    12 + 2 * dimensions * width(precision)
}

/// Each is the body, the partner's class and number, and then the shear and the roll in the world's own numbers.
pub fn put(springs: &[ContactSpring], (dimensions, precision): (usize, Precision), out: &mut Vec<u8>) {
    for spring in springs {
        let Key { body, class, partner } = Key::new(spring.body, spring.partner);
        [body, class, partner].iter().for_each(|word| word.put(out));
        for value in [spring.shear, spring.roll]
            .iter()
            .flat_map(|vector| vector.to_array().into_iter().take(dimensions))
        {
            if precision == Precision::F32 { (value as f32).put(out) } else { value.put(out) }
        }
    }
}

/// `exists` says whether the state has a body.
pub fn take(
    bytes: &[u8],
    (dimensions, precision): (usize, Precision),
    exists: impl Fn(u32) -> bool,
) -> Taken<Vec<ContactSpring>> {
    let (width, limit) =
        (width(precision), if precision == Precision::F32 { f32::LIMIT } else { f64::LIMIT });
    let records = bytes.chunks_exact(size((dimensions, precision)));
    if !records.remainder().is_empty() {
        return Err("its springs have the wrong length".into());
    }
    let spring = |record: &[u8]| {
        let word = |place: usize| u32::take(&record[4 * place..][..4]);
        let key = Key { body: word(0)?, class: word(1)?, partner: word(2)? };
        let partner =
            key.to_partner().ok_or("a spring has a partner that only a newer version of Motes knows")?;
        let mut vectors = [DVec3::ZERO; 2];
        for (place, cell) in record[12..].chunks(width).enumerate() {
            vectors[place / dimensions][place % dimensions] =
                if width == 4 { f32::take(cell)?.into() } else { f64::take(cell)? };
        }
        let is_sound = vectors.iter().all(|vector| vector.abs().cmple(DVec3::splat(limit)).all())
            && (key.class != Key::GRAIN || key.body < key.partner)
            && key.ids().into_iter().all(&exists);
        let mut spring = ContactSpring::new(key.body, partner);
        [spring.shear, spring.roll] = vectors;
        if is_sound { Ok(spring) } else { Err(format!("body {} has a spring that cannot be", key.body)) }
    };
    let springs = records.map(spring).collect::<Taken<Vec<_>>>()?;
    match springs.is_sorted_by(|a, b| (a.body, a.partner) < (b.body, b.partner)) {
        true => Ok(springs),
        false => Err("its springs are out of order".into()),
    }
}
