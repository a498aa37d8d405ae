// The state, in id order. The twins of these structures are in `bodies.rs`.

struct Body { position: vec3<f32>, radius: f32, velocity: vec3<f32>, mass: f32 }

// Bit 0 of `flags` marks a fixed body, and bit 1 a tracer. Bits 8 to 15 are its kind.
// `parent` is one more than the index of a conductor, or zero.
struct Traits { half: vec3<f32>, turn: f32, charge: f32, id: u32, flags: u32, parent: u32 }

var<storage, read_write> bodies: array<Body>;
var<storage, read_write> traits: array<Traits>;

// No body's index.
const NOBODY = 0xffffffffu;

fn position_of(index: u32) -> Vector {
    return narrow(bodies[index].position);
}

fn particle_of(index: u32) -> Particle {
    let body = bodies[index];
    let kind = f32(traits[index].flags >> 8u);
    return Particle(narrow(body.position), narrow(body.velocity), body.mass, body.radius, traits[index].charge, kind);
}

fn is_fixed(index: u32) -> bool {
    return (traits[index].flags & 1u) != 0u;
}

// In a world that has tracers, `tracers.wgsl` replaces these two.
fn is_tracer(index: u32) -> bool {
    return false;
}

// The index of the body at a place among those that are no tracers.
fn massive_at(place: u32) -> u32 {
    return place;
}

// In a world that has solid collisions.
fn is_solid(index: u32) -> bool {
    return any(traits[index].half != vec3<f32>());
}
