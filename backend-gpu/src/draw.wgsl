@group(GROUP) @binding(0) var<storage, read> motes_bodies: array<MotesStoredBody>;
@group(GROUP) @binding(1) var<storage, read> motes_traits: array<MotesStoredTraits>;

fn motes_body(index: u32) -> MotesBody {
    let body = motes_bodies[index];
    let traits = motes_traits[index];
    return MotesBody(body.position, body.radius, body.velocity, body.mass, traits.half, traits.charge, traits.turn, traits.id, (traits.flags & 1u) != 0u, traits.flags >> 8u);
}
