// The passes that cover the whole screen.

@group(1) @binding(0) var light: texture_2d<f32>;
@group(3) @binding(0) var trails: texture_2d<f32>;

@vertex
fn screen_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

// Blending multiplies the trails by this.
@fragment
fn fade_fragment() -> @location(0) vec4<f32> {
    return vec4(look.trail_fade);
}

// Light of any strength, brought between black and white. The brightest burns towards white.
@fragment
fn tone_fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let thickness = crowding(at.xy / look.size);
    let tint = select(vec3(0.3, 0.4, 0.7), crowd_colour(thickness), look.colouring == BY_DENSITY);
    let haze = tint * look.glow * log2(1.0 + thickness);
    let pixel = vec2<u32>(at.xy);
    let sum = min(textureLoad(light, pixel, 0).rgb, vec3(6e4)) + textureLoad(trails, pixel, 0).rgb + haze;
    let peak = max(max(sum.r, sum.g), max(sum.b, 1e-6));
    let brightness = 1.0 - exp(-peak);
    return vec4(mix(sum / peak, vec3(1.0), 0.8 * peak * peak / (peak * peak + 60.0)) * brightness, 0.6 * brightness);
}
