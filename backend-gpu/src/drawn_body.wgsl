struct MotesBody {
    position: vec3<f32>,
    radius: f32,
    velocity: vec3<f32>,
    mass: f32,
    half: vec3<f32>,
    charge: f32,
    turn: f32,
    id: u32,
    is_fixed: bool,
    kind: u32,
}
