// The `motes_body` of `Drawing::wgsl`, for WebGL 2, which has no storage buffers. A body is four texels of a row.

@group(1) @binding(0) var texels: texture_2d<u32>;

fn motes_body(index: u32) -> MotesBody {
    let width = textureDimensions(texels).x;
    let at = vec2(4u * index % width, 4u * index / width);
    let place = bitcast<vec4<f32>>(textureLoad(texels, at, 0));
    let motion = bitcast<vec4<f32>>(textureLoad(texels, at + vec2(1u, 0u), 0));
    let shape = bitcast<vec4<f32>>(textureLoad(texels, at + vec2(2u, 0u), 0));
    let rest = textureLoad(texels, at + vec2(3u, 0u), 0);
    return MotesBody(place.xyz, place.w, motion.xyz, motion.w, shape.xyz, shape.w, bitcast<f32>(rest.x), rest.y, rest.z != 0u, rest.w);
}
