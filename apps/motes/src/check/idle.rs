//! What a scene asks for that will have no effect, most often because its other half is missing.

use motes_core::glam::DVec3;
use motes_core::{Body, Collisions, Force, Shape};

use super::Complaint;
use crate::Settings;
use crate::settings::{character, mutual_forces};
use crate::spread::BodyList;

pub fn idle(settings: &Settings, bodies: BodyList<'_>) -> Vec<Complaint> {
    if bodies.is_empty() && settings.emitters.is_empty() {
        return vec![Complaint::new("", "the scene has no bodies; add a [[bodies]] group")];
    }
    let any = |has: fn(&Body) -> bool| {
        bodies.iter().chain(settings.emitted_bodies().copied()).any(|body| has(&body))
    };
    let (round, charged) = (any(|body| body.radius > 0.0), any(|body| body.charge != 0.0));
    let contact = settings.forces.iter().any(|force| matches!(force, Force::Contact(_)));
    let solid = matches!(settings.collisions, Some(Collisions::Solid(_)));
    let curvy = matches!(settings.collisions, Some(Collisions::Curvy(_)));
    let turning = any(|body| body.turn != 0.0);
    let several = bodies.len() > 1 || !settings.emitters.is_empty();
    const POINTS: &str = "no body has a radius, so none will ever touch";
    const NEUTRAL: &str = "has no effect, as no body has a charge";

    let mut found = Vec::new();
    for (index, force) in settings.forces.iter().enumerate() {
        let message = match force {
            Force::Contact(_)
                if !round
                    && settings.arena.is_none()
                    && settings.walls.iter().all(|wall| wall.point_count > 0) =>
            {
                POINTS
            }
            _ if !charged && character(force).is_some_and(|law| law.needs_charge) => NEUTRAL,
            Force::Mutual(mutual) if mutual.is_coulomb() && !charged => NEUTRAL,
            Force::Mutual(mutual) if !mutual.is_coulomb() && (9.8..=9.82).contains(&mutual.constant) => {
                "`gravity` is the bodies' pull on each other; to make them fall, use type = \"weight\""
            }
            _ => continue,
        };
        found.push(Complaint::new(format!("forces.{index}"), message));
    }
    let walls = settings.arena.filter(|arena| arena.restitution != 1.0).map(|arena| arena.shape);
    let others = [
        (
            !settings.conductors.is_empty() && !charged,
            "conductors",
            "metal holds charges, but no body has one",
        ),
        (settings.collisions.is_some() && !solid && several && !round, "collisions", POINTS),
        (
            solid && !any(|body| body.half != DVec3::ZERO),
            "collisions",
            "there are no solids; give bodies half extents, `hx` and `hy`, in place of a radius",
        ),
        (
            solid && round && !contact,
            "collisions",
            "round bodies will pass through the solids; add a force with type = \"contact\"",
        ),
        (
            !any(|body| !body.tracer) && mutual_forces(&settings.forces).next().is_some(),
            "bodies",
            "all are tracers, so none pulls on any other",
        ),
        (turning && !curvy, "bodies", "`turn` has no effect without [collisions] with type = \"curvy\""),
        (
            walls.is_some() && contact,
            "arena.restitution",
            "has no effect: with a contact force, the walls bounce as the contact does",
        ),
        (
            matches!(walls, Some(Shape::Box { .. })) && solid && !contact && !round,
            "arena.restitution",
            "has no effect on solids, which bounce with the `restitution` of [collisions]",
        ),
    ];
    let others = others.into_iter().filter(|&(holds, ..)| holds);
    found.extend(others.map(|(_, path, message)| Complaint::new(path, message)));
    found
}
