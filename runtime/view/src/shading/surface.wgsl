#import bevy_pbr::forward_io::VertexOutput
#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_pbr::mesh_view_bindings::{fog, view}
#import bevy_pbr::shadows::fetch_directional_shadow
#import sunder::common::{Palette, dither, hash, noise, sky, tone}
#import sunder::voxels::{incandescence, mottle}

struct Finish {
    color: vec4<f32>,
    emissive: vec3<f32>,
    metallic: f32,
    roughness: f32,
    cracks: f32,
    pattern: u32,
}

const GRID = 1u;
const TEXTURED = 2u;
const TINTED = 3u;
const VOXELS = 4u;
// The width of the widest outline, which is what a floor has, m.
const FLOOR_OUTLINE = 0.022;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> palette: Palette;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<uniform> finish: Finish;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var picture_sampler: sampler;

// How much of a pixel `span` wide is covered by a line that reaches `width` to either side of 0.
fn cover(away: vec4<f32>, width: vec4<f32>, span: vec4<f32>) -> vec4<f32> {
    let half = max(span, vec4(1e-6)) * 0.6;
    return max(min(away + half, width) - max(away - half, -width), vec4(0.0)) / (2.0 * half);
}

// Lines every metre, and heavier ones every five. Each set fades out before it would shimmer.
fn grid(at: vec2<f32>, span: vec2<f32>) -> f32 {
    let pitch = vec4(1.0, 1.0, 5.0, 5.0);
    let away = abs(fract(at.xyxy / pitch + 0.5) - 0.5) * pitch;
    let lines = cover(away, vec4(0.012, 0.012, 0.03, 0.03), span.xyxy) * saturate(1.0 - 2.0 * span.xyxy / pitch);
    return max(max(lines.x, lines.y) * 0.6, max(lines.z, lines.w));
}

// About the distance to the nearest border of a Voronoi diagram.
fn border(at: vec2<f32>) -> f32 {
    var nearest = vec2(8.0);
    for (var index = 0; index < 9; index++) {
        let cell = floor(at) + vec2(f32(index % 3 - 1), f32(index / 3 - 1));
        let away = distance(at, cell + hash(vec3(cell, 7.0)).xy);
        nearest = vec2(min(nearest.x, away), min(nearest.y, max(nearest.x, away)));
    }
    return (nearest.y - nearest.x) / 2.0;
}

// The light that a cracked surface keeps. Cracks spread, widen, branch and gather soot as the bucket rises.
fn cracks(in: VertexOutput, lot: vec3<f32>, span: f32) -> f32 {
    let place = get_world_from_local(in.instance_index);
    let axes = mat3x3(normalize(place[0].xyz), normalize(place[1].xyz), normalize(place[2].xyz));
    let point = (in.world_position.xyz - place[3].xyz) * axes;
    let lean = abs(in.world_normal * axes);
    let flat = select(select(point.xy, point.xz, lean.y > lean.z), point.zy, lean.x > max(lean.y, lean.z));
    let at = flat + lot.yz * 40.0 + (noise(flat * 13.0).xy - 0.5) * 0.045;
    let patches = noise(at * 2.1).xy;
    let spread = saturate((finish.cracks * vec2(0.9, 1.1) + vec2(0.36, -0.2) - patches) * 3.0);
    let away = vec2(border(at / 0.42) * 0.42, border(at / 0.16) * 0.16);
    let width = spread * vec2(0.005 + 0.008 * finish.cracks, 0.0045);
    let lines = cover(away.xyxy, width.xyxy, vec4(span));
    return (1.0 - 0.92 * max(lines.x, lines.y)) * (1.0 - finish.cracks * (0.25 + 0.35 * spread.y));
}

fn ambient(way: vec3<f32>) -> vec3<f32> {
    return mix(palette.below, palette.above, 0.5 + 0.5 * way.y);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let uv_span = fwidth(in.uv);
    let edge_span = fwidth(in.color);
    let span = length(fwidth(in.world_position.xyz)) * 0.6;
    let lot = hash(vec3(f32(get_tag(in.instance_index)), 1.0, 2.0));

    var paint = finish.color;
    var wear = 1.0;
    var emissive = finish.emissive;
    if finish.pattern == TEXTURED {
        paint *= textureSample(picture, picture_sampler, in.uv);
    } else if finish.pattern == TINTED {
        paint *= in.color;
    } else if finish.pattern == VOXELS {
        wear = 1.0 + 0.7 * mottle(in, span) * finish.roughness;
        let hot = incandescence(in.uv.x * wear);
        emissive = in.color.rgb * in.color.a + hot;
        // Its own light outshines what it reflects, which would only wash the colour out.
        paint = vec4(in.color.rgb / (1.0 + 8.0 * hot.r), 1.0);
    } else {
        // The vertex colours are the distances to four edges, in widths of the line.
        let edges = min(cover(max(in.color, vec4(0.0)), vec4(1.0), edge_span), vec4(1.0));
        let edge = max(max(edges.x, edges.y), max(edges.z, edges.w));
        let grain = (noise(in.uv * 11.0).x - 0.5) * saturate(1.0 - 12.0 * span) + noise(in.uv * 0.9 + 9.0 * lot.yz).x - 0.5;
        wear = (1.0 - 0.6 * edge) * (1.0 + 0.11 * grain * finish.roughness) * (0.87 + 0.26 * lot.x);
        paint.a = mix(paint.a, 1.0, 0.6 * edge);
        if finish.pattern == GRID {
            wear *= 1.0 - 0.3 * grid(in.uv, uv_span);
        }
    }
    if finish.cracks > 0.0 {
        let kept = cracks(in, lot, span);
        wear *= kept;
        paint.a = mix(1.0, paint.a, kept);
    }
    let albedo = paint.rgb * wear;

    let offset = in.world_position.xyz - view.world_position;
    let sight = normalize(offset);
    let normal = normalize(in.world_normal);
    let depth = (view.view_from_world * in.world_position).z;
    let lit = saturate(dot(normal, palette.to_sun));
    let sun = palette.sun * lit * fetch_directional_shadow(0u, in.world_position, normal, depth, in.position.xy);
    let fill = palette.above * 0.4 * saturate(dot(normal, palette.to_sun * vec3(-1.0, 0.3, 0.4)));
    // A metal keeps half of its diffuse light, since there is little around it to reflect.
    let diffuse = albedo * (1.0 - 0.5 * finish.metallic) * (sun + ambient(normal) + fill);

    let gloss = 1.0 - finish.roughness;
    let mirror = reflect(sight, normal);
    let grazing = pow(1.0 - saturate(-dot(sight, normal)), 4.0);
    let fresnel = mix(vec3(0.04), albedo * 0.6, finish.metallic) + grazing * gloss * gloss * 0.5;
    let scenery = mix(palette.below, max(sky(palette, mirror), palette.above), smoothstep(-0.15, 0.1, mirror.y));
    let sharpness = exp2(2.0 + 8.0 * gloss * gloss);
    let highlight = pow(saturate(dot(normal, normalize(palette.to_sun - sight))), sharpness) * (sharpness + 8.0) / 16.0;
    let specular = fresnel * (mix(ambient(mirror), scenery, gloss) + sun * highlight);

    let opacity = mix(paint.a, 1.0, 0.6 * grazing);
    let color = tone(diffuse * opacity + specular + emissive * wear);
    let far = saturate((length(offset) - fog.be.x) / (fog.be.y - fog.be.x));
    var haze = 1.0 - (1.0 - far) * (1.0 - far);
    if finish.pattern == GRID {
        // The distant rim of a floor dissolves, so that it has no corners against the sky.
        let rim = min(min(in.color.x, in.color.y), min(in.color.z, in.color.w)) * FLOOR_OUTLINE;
        haze = mix(haze, 1.0, saturate(5.0 * far) * (1.0 - smoothstep(0.0, 0.4 * length(offset), rim)));
    }
    haze *= 1.0 - palette.stars;
    return vec4(dither(mix(color, sky(palette, sight) * opacity, haze), in.position.xy), opacity);
}
