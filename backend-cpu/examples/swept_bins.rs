//! The swept bins as a game would use them: `cargo run -p motes-cpu --example swept_bins`.

use motes_core::glam::{Vec2, vec2};
use motes_cpu::solids::{BinsError, SweptBins};

fn main() -> Result<(), BinsError> {
    let mut bins = SweptBins::<f32, 2>::new(16.0)?;
    let names = ["floor", "door", "coin", "player"];
    // The floor is a million bins wide, and takes up no more than 64.
    bins.insert(vec2(-8e6, -10.0), vec2(8e6, 0.0))?;
    let door = bins.insert(vec2(300.0, 0.5), vec2(300.1, 40.0))?;
    let coin = bins.insert(vec2(298.0, 1.0), vec2(299.0, 2.0))?;
    let (mut corner, size) = (vec2(0.0, 30.0), vec2(2.0, 4.0));
    let player = bins.insert(corner, corner + size)?;

    // One very long frame: go until something is in the way, then slide along it with what is left.
    let mut motion = vec2(1000.0, -500.0);
    while motion != Vec2::ZERO {
        let solid = |other| other != player && other != coin;
        let Some(hit) = bins.first_hit(corner, corner + size, motion, solid)? else {
            corner += motion;
            break;
        };
        // Stopping a hair short keeps rounding from putting the player inside.
        corner += motion * hit.fraction as f32 + hit.normal * 0.001;
        let rest = motion * (1.0 - hit.fraction as f32);
        motion = rest.reject_from(hit.normal);
        println!("the player hits the {} at {corner:.1}", names[hit.handle.index()]);
    }
    bins.move_to(player, corner, corner + size)?;

    for (one, other) in bins.pairs() {
        println!("the {} overlaps the {}", names[one.index()], names[other.index()]);
    }
    bins.remove(coin)?;
    bins.move_to(door, vec2(300.0, 50.0), vec2(300.1, 90.0))?;
    bins.overlapping(corner - 10.0, corner + 10.0, |seen| println!("in view: the {}", names[seen.index()]))
}
