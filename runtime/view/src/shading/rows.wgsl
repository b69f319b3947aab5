#define_import_path sunder::rows

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}

// One piece. It is written by `Place::row`.
struct Row {
    // In its frame, and the number of that.
    position: vec4<f32>,
    rotation: vec4<f32>,
    // And a seed.
    scale: vec4<f32>,
    color: vec4<f32>,
    // Emissive light, and cracks.
    light: vec4<f32>,
    // Metallic, roughness, pattern and load.
    finish: vec4<f32>,
}

struct Frame {
    position: vec4<f32>,
    rotation: vec4<f32>,
}

struct Stood {
    position: vec4<f32>,
    normal: vec3<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<storage> all_rows: array<Row>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var<storage> all_frames: array<Frame>;

fn row_of(instance: u32, extra: vec2<f32>) -> Row {
    return all_rows[get_tag(instance) + u32(extra.x)];
}

fn turned(by: vec4<f32>, way: vec3<f32>) -> vec3<f32> {
    return way + 2.0 * cross(by.xyz, cross(by.xyz, way) + by.w * way);
}

// Takes a vertex from its piece through its body and its entity into the world.
fn stand(row: Row, instance: u32, position: vec3<f32>, normal: vec3<f32>) -> Stood {
    let frame = all_frames[u32(row.position.w)];
    let entity = get_world_from_local(instance);
    let point = frame.position.xyz + turned(frame.rotation, row.position.xyz + turned(row.rotation, position * row.scale.xyz));
    let way = turned(frame.rotation, turned(row.rotation, normal * row.scale.yzx * row.scale.zxy));
    return Stood(entity * vec4(point, 1.0), (entity * vec4(way / max(length(way), 1e-20), 0.0)).xyz);
}
