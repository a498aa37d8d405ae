//! From a conformed document to [`Settings`].

use motes_core::{
    Arena, Attractor, Body, Charges, Collisions, Conductor, Contact, Curvy, CurvyRules, Drag, Electric,
    Emitter, Floor, Force, Gas, Integrator, Leash, Mutual, Plummer, Shape, Softening, Solids, Solver, Spline,
    Transfer, Weight, Wind,
};

use super::bodies::with_columns;
use super::document::Node;
use crate::Settings;
use crate::check::Complaint;

/// `fineness` is how many times more bodies there are than the scene is `tuned_for`. Stiffness follows it, so
/// that sound crosses a heap at the same speed however finely it is ground, and `dt` follows the stiffness.
pub fn settings(root: &Node, fineness: f64) -> Result<Settings, Complaint> {
    let forces = root.list("forces").iter().enumerate().map(|(index, node)| {
        force(node, fineness).map_err(|complaint| complaint.within(index).within("forces"))
    });
    Ok(Settings {
        dt: root.number("dt") / libm::sqrt(fineness),
        integrator: match root.text("integrator") {
            "leapfrog" => Integrator::Leapfrog,
            "yoshida4" => Integrator::Yoshida4,
            _ => Integrator::Euler,
        },
        forces: forces.collect::<Result<_, _>>()?,
        arena: root.get("arena").map(arena),
        escape: root.get("escape").map(|escape| escape.number("radius")),
        collisions: root.get("collisions").map(collisions),
        conductors: root.list("conductors").iter().map(conductor).collect(),
        charges: root.get("charges").map_or(Charges::DEFAULT, charges),
        emitters: root.list("emitters").iter().map(emitter).collect(),
    })
}

fn force(node: &Node, fineness: f64) -> Result<Force, Complaint> {
    Ok(match node.text("type") {
        "wind" => Force::Wind(Wind::new(node.vector("force"))),
        "weight" => Force::Weight(Weight::new(node.vector("acceleration"))),
        "electric" => Force::Electric(Electric::new(node.vector("field"))),
        "drag" => Force::Drag(Drag::new(node.number("rate"))),
        "gravity" => mutual(node, Mutual::gravity(node.number("g")))?,
        "coulomb" => mutual(node, Mutual::coulomb(node.number("k")))?,
        "attractor" => {
            let mut attractor = Attractor::new(node.vector("at"), node.number("mass"));
            (attractor.g, attractor.softening) = (node.number("g"), softening(node)?);
            Force::Attractor(attractor)
        }
        "leash" => {
            let mut leash = Leash::new(node.number("radius"), node.number("stiffness"));
            leash.at = node.vector("at");
            Force::Leash(leash)
        }
        "gas" => {
            let mut gas = Gas::new(node.number("rate"), node.number("gm"), node.number("lag"));
            gas.at = node.vector("at");
            Force::Gas(gas)
        }
        "contact" => {
            let mut contact = Contact::new(node.number("stiffness") * fineness, node.number("damping"));
            contact.sticky = node.flag("sticky");
            let restitution = node.instead_of("restitution", "damping")?;
            Force::Contact(restitution.map_or(contact, |share| contact.with_restitution(share)))
        }
        other => unreachable!("the keys allow a force that is not read: {other}"),
    })
}

fn mutual(node: &Node, mut mutual: Mutual) -> Result<Force, Complaint> {
    mutual.softening = softening(node)?;
    mutual.theta = node.optional("theta");
    mutual.solver = match node.text("solver") {
        "direct" => Solver::Direct,
        "pyramid" => Solver::Pyramid,
        _ => Solver::Auto,
    };
    Ok(Force::Mutual(mutual))
}

fn softening(force: &Node) -> Result<Softening, Complaint> {
    let Some(node) = force.get("softening") else { return Ok(Softening::None) };
    let (length, ceiling) = (node.number("length"), node.optional("ceiling"));
    Ok(match node.text("type") {
        _ if length == 0.0 && ceiling.is_some() => {
            return Err(Complaint::new("softening.length", "must be positive where there is a ceiling"));
        }
        _ if length == 0.0 => Softening::None,
        "floor" => Softening::Floor(Floor::new(length, ceiling)),
        "plummer" => Softening::Plummer(Plummer::new(length)),
        "spline" => Softening::Spline(Spline::new(length)),
        _ => Softening::None,
    })
}

fn shape(node: &Node) -> Shape {
    match node.text("shape") {
        "box" => Shape::Box { min: node.vector("min"), max: node.vector("max") },
        _ => Shape::Ball { center: node.vector("center"), radius: node.number("radius") },
    }
}

fn arena(node: &Node) -> Arena {
    let mut arena = Arena::new(shape(node));
    arena.restitution = node.number("restitution");
    arena
}

fn conductor(node: &Node) -> Conductor {
    let mut conductor = Conductor::new(shape(node));
    conductor.velocity = node.vector("velocity");
    conductor
}

fn charges(node: &Node) -> Charges {
    let mut charges = Charges::DEFAULT;
    (charges.timeshare, charges.recombine) = (node.whole("timeshare") as u32, node.number("recombine"));
    charges
}

fn emitter(node: &Node) -> Emitter {
    let body = node.get("body").map_or_else(Body::default, |row| with_columns(Body::default(), row));
    Emitter::new(node.whole("every"), body)
}

fn collisions(node: &Node) -> Collisions {
    match node.text("type") {
        "curvy" => {
            let mut curvy = Curvy::new(match node.text("rules") {
                "curls" => CurvyRules::Curls,
                "wezorek" => CurvyRules::Wezorek,
                _ => CurvyRules::Conserving,
            });
            curvy.transfer = match node.text("transfer") {
                "linear" => Transfer::Linear,
                "inversion" => Transfer::Inversion,
                "ratio" => Transfer::Ratio,
                "stitched-angle" => Transfer::StitchedAngle,
                "stitched-sine" => Transfer::StitchedSine,
                "stitched-root" => Transfer::StitchedRoot,
                _ => curvy.transfer,
            };
            Collisions::Curvy(curvy)
        }
        "solid" => {
            let mut solids = Solids::DEFAULT;
            (solids.bin, solids.restitution) = (node.number("bin"), node.number("restitution"));
            Collisions::Solid(solids)
        }
        _ => Collisions::Merge,
    }
}
