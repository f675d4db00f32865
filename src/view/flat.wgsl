// The one shader. Light and occlusion are worked out per vertex, which keeps a software adapter fast.

#import bevy_pbr::mesh_view_bindings::view

// x: the distance at which fog begins; y: one over the distance that it takes to close.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> fog: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var patterns: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var pattern_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var<storage, read> rows: array<vec4<u32>>;

const HORIZON = vec3(0.60, 0.74, 0.90);
const ZENITH = vec3(0.13, 0.33, 0.80);
const DEPTHS = vec3(0.27, 0.44, 0.68);

fn haze(position: vec3<f32>) -> f32 {
    return clamp((distance(position, view.world_position) - fog.x) * fog.y, 0.0, 0.85);
}

fn lit(packed: u32, light: f32, position: vec3<f32>) -> vec4<f32> {
    let colour = unpack4x8unorm(packed);
    let linear = colour.rgb * colour.rgb * (0.8 + 0.2 * colour.rgb);
    return vec4(mix(linear * light, HORIZON, haze(position)), colour.a);
}

#ifdef TERRAIN

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    // The colour, and the haze.
    @location(0) tint: vec4<f32>,
    @location(1) uv: vec2<f32>,
    // The pattern's layer.
    @location(2) @interpolate(flat) layer: i32,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(1) uv: vec2<f32>, @location(2) colour: vec4<f32>) -> Varyings {
    return Varyings(view.clip_from_world * vec4(position, 1.0), vec4(colour.rgb, haze(position)), uv, i32(colour.a));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let texel = textureSample(patterns, pattern_sampler, in.uv, in.layer);
    // A pattern's middle grey leaves the colour as it is.
    return vec4(mix(texel.rgb * 2.0 * in.tint.rgb, HORIZON, in.tint.a), texel.a);
}

#else ifdef BOXES

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) @interpolate(flat) colour: vec4<f32>,
}

// Only the three faces towards the eye are drawn, from seven corners. `id` is the box's row, the
// axes on which this corner is on the far side, and the face whose triangles start with this corner.
@vertex
fn vertex(@location(0) id: vec3<f32>) -> Varyings {
    let row = u32(id.x) * 4u;
    let centre = bitcast<vec3<f32>>(rows[row].xyz);
    let a = bitcast<vec3<f32>>(rows[row + 1u].xyz);
    let b = bitcast<vec3<f32>>(rows[row + 2u].xyz);
    let c = bitcast<vec3<f32>>(rows[row + 3u].xyz);
    let to_eye = view.world_position - centre;
    let near = select(vec3(-1.0), vec3(1.0), vec3(dot(a, to_eye), dot(b, to_eye), dot(c, to_eye)) >= vec3(0.0));
    let side = select(near, -near, (vec3(u32(id.y)) & vec3(1u, 2u, 4u)) != vec3(0u));
    let position = centre + a * side.x + b * side.y + c * side.z;

    let edge = select(select(c * near.z, b * near.y, id.z == 1.0), a * near.x, id.z == 0.0);
    let normal = edge * inverseSqrt(dot(edge, edge) + 1e-20);
    let light = 0.62 + 0.30 * normal.y + 0.09 * normal.y * normal.y + 0.13 * normal.z - 0.08 * normal.x;
    return Varyings(view.clip_from_world * vec4(position, 1.0), lit(rows[row].w, light, centre));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    return in.colour;
}

#else ifdef SPECKS

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec4<f32>,
}

// A patch that faces the eye, as large as its box looks and lighter at the top. `id` is the row, and the corner's sides.
@vertex
fn vertex(@location(0) id: vec3<f32>) -> Varyings {
    let row = u32(id.x) * 4u;
    let centre = bitcast<vec3<f32>>(rows[row].xyz);
    let half = bitcast<vec3<f32>>(rows[row + 1u].xyz);
    let right = view.world_from_view[0].xyz;
    let up = view.world_from_view[1].xyz;
    let position = centre + right * dot(abs(right), half) * id.y + up * dot(abs(up), half) * id.z * 0.9;
    return Varyings(view.clip_from_world * vec4(position, 1.0), lit(rows[row].w, 0.75 + 0.3 * id.z, centre));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    return in.colour;
}

#else

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) colour: vec3<f32>,
}

// The sky: a grid over the whole picture, at the far plane.
@vertex
fn vertex(@location(0) screen: vec3<f32>) -> Varyings {
    let ahead = vec3(screen.x / view.clip_from_view[0][0], screen.y / view.clip_from_view[1][1], -1.0);
    let rise = normalize((view.world_from_view * vec4(ahead, 0.0)).xyz).y;
    let colour = mix(HORIZON, select(DEPTHS, ZENITH, rise > 0.0), smoothstep(0.0, 0.6, abs(rise)));
    return Varyings(vec4(screen.xy, 0.0, 1.0), colour);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    return vec4(in.colour, 1.0);
}

#endif
