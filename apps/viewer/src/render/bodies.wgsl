// One quad for each body, in four passes: crowding, light, trails and crisp shapes.

// For each id, one more than the id of its clump, or zero.
@group(0) @binding(1) var clumps: texture_2d<u32>;

const POSITIVE = vec3(1.0, 0.42, 0.31);
const NEGATIVE = vec3(0.27, 0.65, 1.0);
const NEUTRAL = vec3(0.49, 0.53, 0.61);

struct Quad {
    @builtin(position) clip: vec4<f32>,
    // From the body's middle.
    @location(0) offset: vec2<f32>,
    @location(1) @interpolate(flat, either) colour: vec3<f32>,
    @location(2) @interpolate(flat, either) radius: f32,
    // Half a box's sides, or the way back along a trail.
    @location(3) @interpolate(flat, either) extent: vec3<f32>,
    // The depth, and the charge.
    @location(4) @interpolate(flat, either) more: vec2<f32>,
}

fn body_at(index: u32) -> MotesBody {
    var body = motes_body(index);
    body.position += body.velocity * look.lead.x;
    return body;
}

fn clump_of(id: u32) -> u32 {
    let size = textureDimensions(clumps);
    return select(0u, textureLoad(clumps, vec2(id % size.x, min(id / size.x, size.y - 1u)), 0).x, id < size.x * size.y);
}

// Those of the library's pictures.
fn distinct(number: u32) -> vec3<f32> {
    var colours = array(0x58A8FFu, 0xFFB04Au, 0x5FDD9Au, 0xFF708Au, 0xB48CFFu, 0xF4E86Au, 0x4FE0E6u, 0xF28FE4u);
    return vec3<f32>((vec3(colours[number % 8u]) >> vec3(16u, 8u, 0u)) & vec3(255u)) / 255.0;
}

fn pixels(offset: vec3<f32>) -> vec3<f32> {
    return vec3(dot(offset, look.right), dot(offset, look.up), dot(offset, look.toward)) * look.scale;
}

// Cut to the screen, so that a body of any size keeps its precision. A reach of zero draws nothing.
fn quad(body: MotesBody, vertex: u32, reach: vec2<f32>, radius: f32) -> Quad {
    let middle = pixels(body.position - look.center);
    let side = vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0;
    let corner = clamp(middle.xy + side * reach, -0.5 * look.size, 0.5 * look.size);
    return Quad(vec4(2.0 * corner / look.size, 0.0, 1.0), corner - middle.xy, vec3(0.0), radius, vec3(0.0), vec2(middle.z, body.charge));
}

fn share(value: f32, range: vec2<f32>) -> f32 {
    return select(0.2, (value - range.x) / (range.y - range.x), range.y > range.x);
}

fn is_box(body: MotesBody) -> bool {
    return any(body.half > vec3(0.0));
}

fn colour_of(body: MotesBody) -> vec3<f32> {
    let signed = select(select(NEGATIVE, POSITIVE, body.charge > 0.0), NEUTRAL, body.charge == 0.0);
    if body.is_fixed && is_box(body) && all(body.velocity == vec3(0.0)) {
        return NEUTRAL;
    }
    switch look.colouring {
        case 1u: { return ramp(share(length(body.velocity), look.speeds)); }
        case 2u: { return ramp(share(log(body.mass), look.log_masses)); }
        case 3u: { return signed; }
        case 4u: {
            let label = clump_of(body.id);
            let hue = f32((label * 0x9E3779B9u) >> 24u) / 256.0;
            return select(0.66 + 0.34 * cos(6.2832 * (hue + vec3(0.0, 0.33, 0.67))), 0.55 * NEUTRAL, label == 0u);
        }
        case 5u: { return select(select(NEGATIVE, POSITIVE, body.turn > 0.0), NEUTRAL, body.turn == 0.0); }
        case 6u: { return distinct(body.kind); }
        default: {
            if is_box(body) {
                return ramp(fract(0.8 + f32(body.id % 1024u) * 0.382));
            }
            let uv = 0.5 + vec2(1.0, -1.0) * pixels(body.position - look.center).xy / look.size;
            return select(signed, crowd_colour(crowding(uv)), body.charge == 0.0);
        }
    }
}

fn radius_of(body: MotesBody) -> f32 {
    return max(body.radius * look.scale, look.least_radius * select(1.3, 1.0, body.charge == 0.0));
}

// Small bodies are points of light, and large ones crisp shapes.
fn crispness(body: MotesBody) -> f32 {
    return select(smoothstep(1.5, 2.5, radius_of(body)), 1.0, is_box(body));
}

// From 1 in the middle to 0 at the radius. Its mean over the disc is a third.
fn bell(offset: vec2<f32>, radius: f32) -> f32 {
    let nearness = max(1.0 - dot(offset, offset) / (radius * radius), 0.0);
    return nearness * nearness;
}

@vertex
fn crowd_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Quad {
    var out = quad(body_at(index), vertex, vec2(look.blur), look.blur);
    out.colour = vec3(look.crowd_weight);
    return out;
}

@vertex
fn light_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Quad {
    let body = body_at(index);
    let radius = radius_of(body);
    let reach = select(radius + mix(0.6, min(1.5 * radius, 10.0), crispness(body)), 0.0, is_box(body));
    var out = quad(body, vertex, vec2(reach), reach);
    out.colour = colour_of(body) * look.gain * mix(1.0, 0.3, crispness(body));
    return out;
}

@fragment
fn soft_fragment(in: Quad) -> @location(0) vec4<f32> {
    return vec4(in.colour * bell(in.offset, in.radius), 1.0);
}

@vertex
fn trail_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Quad {
    let body = body_at(index);
    // A puck came along the chord of its arc.
    let angle = 0.5 * body.turn * look.streak_time;
    let mean = body.velocity * cos(angle) + vec3(body.velocity.y, -body.velocity.x, 0.0) * sin(angle);
    let way = pixels(-mean * look.streak_time).xy;
    let back = way * min(1.0, 36.0 * look.least_radius / max(length(way), 1e-6));
    let radius = clamp(0.45 * radius_of(body), 1.1, 2.6);
    var out = quad(body, vertex, (abs(back) + radius) * f32(!body.is_fixed), radius);
    out.colour = colour_of(body) * 0.5 * min(look.gain, 1.6);
    out.extent = vec3(back, 0.0);
    return out;
}

@fragment
fn trail_fragment(in: Quad) -> @location(0) vec4<f32> {
    let back = in.extent.xy;
    let along = saturate(dot(in.offset, back) / max(dot(back, back), 1e-6));
    return vec4(in.colour * sqrt(bell(in.offset - back * along, in.radius)), 1.0);
}

@vertex
fn crisp_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Quad {
    let body = body_at(index);
    let half = max(body.half * look.scale, vec3(0.8)) * f32(is_box(body));
    let radius = radius_of(body) * f32(!is_box(body));
    let reach = vec2(dot(half, abs(look.right)), dot(half, abs(look.up))) + radius + 1.0;
    var out = quad(body, vertex, reach * f32(crispness(body) > 0.0), radius);
    out.colour = colour_of(body);
    out.extent = half;
    return out;
}

// How much of a pixel a shape covers, how bright it is there, and how far it stands out towards the eye.
struct Surface { cover: f32, shade: f32, height: f32 }

fn ball(in: Quad) -> Surface {
    let inside = in.radius - length(in.offset);
    let cover = saturate(inside + 0.5) * smoothstep(1.5, 2.5, in.radius);
    let arms = abs(in.offset) - 0.58 * in.radius;
    let bars = abs(in.offset.yx) - max(0.12 * in.radius, 0.5);
    let strokes = saturate(0.5 - max(arms, bars));
    let mark = max(strokes.x * f32(in.more.y != 0.0), strokes.y * f32(in.more.y > 0.0)) * f32(in.radius > 3.4);
    let normal = vec3(in.offset / in.radius, sqrt(max(1.0 - dot(in.offset, in.offset) / (in.radius * in.radius), 0.0)));
    let lit = max(dot(normal, vec3(-0.36, 0.48, 0.8)), 0.0);
    let shade = select(0.35 + 0.7 * lit, 0.78 + 0.22 * lit, look.is_flat != 0u);
    return Surface(cover, shade * (1.0 - 0.8 * mark), normal.z * in.radius);
}

fn block(in: Quad) -> Surface {
    let origin = in.offset.x * look.right + in.offset.y * look.up;
    if look.is_flat != 0u {
        let gaps = in.extent.xy - abs(origin.xy);
        let inside = min(gaps.x, gaps.y);
        return Surface(saturate(inside + 0.5), mix(1.0, 0.5, saturate(inside - 1.2)), 0.0);
    }
    // Where the line of sight enters and leaves each pair of faces.
    let per_step = 1.0 / select(look.toward, vec3(1e-6), abs(look.toward) < vec3(1e-6));
    let front = in.extent * abs(per_step) - origin * per_step;
    let back = -in.extent * abs(per_step) - origin * per_step;
    let height = min(front.x, min(front.y, front.z));
    let face = select(select(0.6, 0.78, height == front.y), 1.0, height == front.z);
    return Surface(saturate(height - max(back.x, max(back.y, back.z))), face, height);
}

struct Crisp { @location(0) colour: vec4<f32>, @builtin(frag_depth) depth: f32 }

@fragment
fn crisp_fragment(in: Quad) -> Crisp {
    var surface: Surface;
    if in.radius > 0.0 {
        surface = ball(in);
    } else {
        surface = block(in);
    }
    if surface.cover <= 0.0 {
        discard;
    }
    let near = (in.more.x + surface.height) * f32(look.is_flat == 0u);
    return Crisp(vec4(in.colour * surface.shade, 1.0) * surface.cover, 0.5 - 0.5 * near / (abs(near) + look.size.x));
}
