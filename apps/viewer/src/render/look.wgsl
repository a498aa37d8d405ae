// Its twin is `Uniforms` in `mod.rs`. Lengths on the screen are in pixels, from its middle, with y up.
struct Look {
    right: vec3<f32>,
    scale: f32,
    up: vec3<f32>,
    least_radius: f32,
    toward: vec3<f32>,
    gain: f32,
    center: vec3<f32>,
    blur: f32,
    size: vec2<f32>,
    speeds: vec2<f32>,
    log_masses: vec2<f32>,
    crowd_weight: f32,
    streak_time: f32,
    colouring: u32,
    is_flat: u32,
    trail_fade: f32,
    glow: f32,
    // Only x is used: how far bodies are drawn ahead of the last step.
    lead: vec4<f32>,
}

@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(2) var smoothly: sampler;
// How crowded the screen is: 1 in the thinner parts of the world at its start.
@group(2) @binding(0) var crowd: texture_2d<f32>;

const BY_DENSITY = 0u;

fn ramp(share: f32) -> vec3<f32> {
    var stops = array(
        vec3(0.25, 0.37, 0.94), vec3(0.35, 0.66, 1.0), vec3(0.71, 0.55, 1.0),
        vec3(1.0, 0.49, 0.6), vec3(1.0, 0.69, 0.29), vec3(1.0, 0.93, 0.66),
    );
    let along = saturate(share) * 5.0;
    let below = min(u32(along), 4u);
    return mix(stops[below], stops[below + 1u], along - f32(below));
}

fn crowding(uv: vec2<f32>) -> f32 {
    return clamp(textureSampleLevel(crowd, smoothly, uv, 0.0).r, 1e-4, 6e4);
}

fn crowd_colour(crowding: f32) -> vec3<f32> {
    return ramp(0.1 + 0.16 * log2(crowding));
}
