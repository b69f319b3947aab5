#define_import_path sunder::shade

#import bevy_pbr::mesh_view_bindings as scene
#import bevy_pbr::shadow_sampling::sample_shadow_map_hardware
#import bevy_pbr::shadows::{get_cascade_index, world_to_directional_light_local}
#ifdef DEPTH_PREPASS
#import bevy_pbr::prepass_utils::prepass_depth
#endif

// The radius of a penumbra for each metre to what casts it. It is three times the sun's own.
const SOFTNESS = 0.014;
// The least and the greatest radius of a penumbra, in texels of the shadow map.
const PENUMBRA = vec2(1.1, 7.0);
// How far around a pixel things darken it, as a share of the screen's height.
const REACH = 0.045;

// An angle that differs as much as it can between neighbours: Jimenez's interleaved gradient noise (2014).
fn twist(pixel: vec2<f32>) -> vec2<f32> {
    let angle = 6.2831853 * fract(52.9829189 * fract(dot(floor(pixel), vec2(0.06711056, 0.00583715))));
    return vec2(cos(angle), sin(angle));
}

// Turns by the golden angle, so that successive samples fill a disc evenly.
fn onward(way: vec2<f32>) -> vec2<f32> {
    return vec2(-0.7373689 * way.x - 0.6754903 * way.y, 0.6754903 * way.x - 0.7373689 * way.y);
}

// The sun's cascade that holds a point, or -1.
fn cascade_of(world: vec3<f32>) -> i32 {
    let cascade = get_cascade_index(0u, (scene::view.view_from_world * vec4(world, 1.0)).z);
    let casts = scene::lights.n_directional_lights > 0u && (scene::lights.directional_lights[0].flags & 1u) != 0u;
    return select(-1, i32(cascade), casts && cascade < scene::lights.directional_lights[0].num_cascades);
}

// The share of the sun that a point on a surface sees. Shadows are sharp near what casts them, and soft far from it
// (Fernando, "Percentage-Closer Soft Shadows", 2005). The samples lie in the surface, so that it does not shade itself.
fn sunlight(world: vec3<f32>, normal: vec3<f32>, pixel: vec2<f32>) -> f32 {
    let index = cascade_of(world);
    if index < 0 {
        return 1.0;
    }
    let sun = &scene::lights.directional_lights[0];
    let texel = (*sun).cascades[index].texel_size;
    let lifted = world + (*sun).shadow_normal_bias * texel * normal + (*sun).shadow_depth_bias * (*sun).direction_to_light;
    let at = world_to_directional_light_local(0u, u32(index), vec4(lifted, 1.0));
    if at.w == 0.0 {
        return 1.0;
    }
    let layer = i32((*sun).depth_texture_base_index) + index;
    let to_map = (*sun).cascades[index].clip_from_world;
    let side = normalize(cross(normal, (*sun).direction_to_light + vec3(1e-3, 0.0, 2e-3)));
    let slant = cross(normal, side) / max(dot(normal, (*sun).direction_to_light), 0.4);
    let across = (to_map * vec4(side * texel, 0.0)).xyz * vec3(0.5, -0.5, 1.0);
    let along = (to_map * vec4(slant * texel, 0.0)).xyz * vec3(0.5, -0.5, 1.0);
    let size = vec2<f32>(textureDimensions(scene::directional_shadow_textures));

    var way = twist(pixel);
    var blockers = vec2(0.0);
    for (var tap = 0.0; tap < 7.0; tap += 1.0) {
        let spot = at.xyz + (across * way.x + along * way.y) * PENUMBRA.y * tap / 6.0;
        let gap = textureLoad(scene::directional_shadow_textures, vec2<i32>(spot.xy * size), layer, 0) - spot.z;
        blockers += select(vec2(0.0), vec2(gap, 1.0), gap > 0.0);
        way = onward(way);
    }
    if blockers.y == 0.0 {
        return 1.0;
    }
    let metres = blockers.x / blockers.y / abs((to_map * vec4((*sun).direction_to_light, 0.0)).z);
    let radius = clamp(SOFTNESS * metres / texel, PENUMBRA.x, PENUMBRA.y);
    var seen = 0.0;
    for (var tap = 0.5; tap < 12.0; tap += 1.0) {
        let spot = at.xyz + (across * way.x + along * way.y) * radius * sqrt(tap / 12.0);
        seen += sample_shadow_map_hardware(spot.xy, spot.z, layer);
        way = onward(way);
    }
    return seen / 12.0;
}

// How far ahead of the camera the solid scene is at a pixel, m. Without a prepass it is out of reach.
fn depth_at(pixel: vec2<f32>) -> f32 {
#ifdef DEPTH_PREPASS
    let is_perspective = scene::view.clip_from_view[3][3] == 0.0;
    let inside = clamp(pixel, scene::view.viewport.xy, scene::view.viewport.xy + scene::view.viewport.zw - 1.0);
    return select(1e9, scene::view.clip_from_view[3][2] / max(prepass_depth(vec4(inside, 0.0, 0.0), 0u), 1e-10), is_perspective);
#else
    return 1e9;
#endif
}

// The share of the sky that a point sees past what is near it on the screen.
fn openness(world: vec3<f32>, normal: vec3<f32>, pixel: vec2<f32>) -> f32 {
#ifdef DEPTH_PREPASS
    let here = (scene::view.view_from_world * vec4(world, 1.0)).xyz;
    let up = (scene::view.view_from_world * vec4(normal, 0.0)).xyz;
    let per_pixel = 2.0 / (scene::view.clip_from_view[1][1] * scene::view.viewport.w);
    let pixels = REACH * scene::view.viewport.w;
    let reach = 2.0 * pixels * per_pixel * -here.z;
    // The four pixels of a quad take different samples and share the result, which leaves no grain.
    let odd = floor(pixel) % 2.0;
    let nth = odd.x + 2.0 * odd.y;
    var way = vec2(cos(1.5708 * nth), sin(1.5708 * nth));
    var hidden = 0.0;
    for (var tap = 0.25 + nth / 4.0; tap <= 10.0; tap += 1.0) {
        let offset = round(way * (1.5 + pixels * tap * tap / 100.0));
        let there = vec3(here.xy / -here.z + offset * vec2(per_pixel, -per_pixel), -1.0) * depth_at(pixel + offset) - here;
        let away = length(there);
        hidden += saturate((dot(there, up) - 0.012 * reach) / away - 0.1) * saturate(1.0 - away / reach);
        way = onward(way);
    }
    hidden += dpdxFine(hidden) * (0.5 - odd.x);
    hidden += dpdyFine(hidden) * (0.5 - odd.y);
    return 1.0 / (1.0 + 0.75 * hidden);
#else
    return 1.0;
#endif
}

// The colour of the air over a distance, and how much it hides. Fog with no colour takes the sky's.
fn haze(distance: f32, heaven: vec3<f32>) -> vec4<f32> {
#ifdef DISTANCE_FOG
    let is_linear = scene::fog.mode == 1u;
    let near = 1.0 - saturate((distance - scene::fog.be.x) / (scene::fog.be.y - scene::fog.be.x));
    let clear = select(exp(-distance * scene::fog.be.x), near * near, is_linear);
    return vec4(mix(heaven, scene::fog.base_color.rgb, scene::fog.base_color.a), 1.0 - clear);
#else
    return vec4(0.0);
#endif
}
