#import bevy_pbr::forward_io::Vertex
#import bevy_pbr::mesh_view_bindings::view
#import sunder::common::{Palette, dither, hash, noise, sky, tone}
#import sunder::rows::{row_of, stand}
#import sunder::shade::{haze, openness, sunlight}
#import sunder::voxels::{incandescence, mottle}

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) color: vec4<f32>,
    // The point and the normal in the piece's own frame.
    @location(4) point: vec3<f32>,
    @location(5) lean: vec3<f32>,
    @location(6) load: f32,
    @location(7) @interpolate(flat) paint: vec4<f32>,
    // Emissive light, and cracks.
    @location(8) @interpolate(flat) light: vec4<f32>,
    // Metallic, roughness and pattern.
    @location(9) @interpolate(flat) finish: vec3<f32>,
    @location(10) @interpolate(flat) lot: vec3<f32>,
}

const GRID = 1u;
const TEXTURED = 2u;
const TINTED = 3u;
const VOXELS = 4u;
// The width of the widest outline, which is what a floor has, m.
const FLOOR_OUTLINE = 0.022;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> palette: Palette;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var picture_sampler: sampler;

@vertex
fn vertex(in: Vertex) -> Corner {
    let row = row_of(in.instance_index, in.uv_b);
    let stood = stand(row, in.instance_index, in.position, in.normal);
    let load = max(row.finish.w, in.uv_b.y);
    let lot = hash(vec3(row.scale.w, 1.0, 2.0));
    return Corner(
        view.clip_from_world * stood.position, stood.position.xyz, stood.normal, in.uv, in.color,
        in.position * row.scale.xyz, in.normal, load, row.color, row.light, row.finish.xyz, lot,
    );
}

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
fn cracks(in: Corner, span: f32) -> f32 {
    let point = in.point;
    let lean = abs(in.lean);
    let flat = select(select(point.xy, point.xz, lean.y > lean.z), point.zy, lean.x > max(lean.y, lean.z));
    let at = flat + in.lot.yz * 40.0 + (noise(flat * 13.0).xy - 0.5) * 0.045;
    let patches = noise(at * 2.1).xy;
    let spread = saturate((in.light.w * vec2(0.9, 1.1) + vec2(0.36, -0.2) - patches) * 3.0);
    let away = vec2(border(at / 0.42) * 0.42, border(at / 0.16) * 0.16);
    let width = spread * vec2(0.005 + 0.008 * in.light.w, 0.0045);
    let lines = cover(away.xyxy, width.xyxy, vec4(span));
    return (1.0 - 0.92 * max(lines.x, lines.y)) * (1.0 - in.light.w * (0.25 + 0.35 * spread.y));
}

// Slabs of five metres, weathered in patches of every size, so that the eye can judge distance and scale.
fn weathering(at: vec2<f32>, span: f32) -> vec3<f32> {
    let wide = noise(at * 0.023);
    let near = noise(at * 0.13 + 2.0 * wide.yz);
    let slab = (hash(vec3(floor(at / 5.0), 3.0)).x - 0.5) * saturate(1.0 - span / 2.0);
    let stain = smoothstep(0.5, 0.8, 0.55 * near.y + 0.3 * wide.y + 0.15 * noise(at * 0.8).x) * saturate(1.5 - span / 3.0);
    return mix(vec3(0.88, 0.93, 0.95), vec3(1.16, 1.1, 1.0), wide.x) * (1.0 + 0.11 * slab - 0.2 * stain);
}

// The heat map's colour for a share of the limit. The scale is the square root, since most of a structure is far from it.
fn heat(load: f32) -> vec3<f32> {
    let at = 5.0 * sqrt(saturate(load));
    let below = min(u32(at), 4u);
    return mix(palette.ramp[below].rgb, palette.ramp[below + 1u].rgb, at - f32(below));
}

fn ambient(way: vec3<f32>) -> vec3<f32> {
    return mix(palette.below, palette.above, 0.5 + 0.5 * way.y);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let uv_span = fwidth(in.uv);
    let uv_slopes = vec4(dpdx(in.uv), dpdy(in.uv));
    let edge_span = fwidth(in.color);
    let span = length(fwidth(in.world)) * 0.6;
    let metallic = in.finish.x;
    let roughness = in.finish.y;
    let pattern = u32(in.finish.z);

    var paint = in.paint;
    var wear = 1.0;
    var edge = 0.0;
    var emissive = in.light.rgb;
    if pattern == TEXTURED {
        paint *= textureSampleGrad(picture, picture_sampler, in.uv, uv_slopes.xy, uv_slopes.zw);
    } else if pattern == TINTED {
        paint *= in.color;
    } else if pattern == VOXELS {
        wear = 1.0 + 0.7 * mottle(in.point, normalize(in.lean), span) * roughness;
        let hot = incandescence(in.uv.x * wear);
        emissive = in.color.rgb * in.uv.y + hot;
        // Its own light outshines what it reflects, which would only wash the colour out.
        paint = vec4(in.color.rgb / (1.0 + 8.0 * hot.r), in.color.a);
    } else {
        // The vertex colours are the distances to four edges, in widths of the line.
        let edges = min(cover(max(in.color, vec4(0.0)), vec4(1.0), edge_span), vec4(1.0));
        edge = max(max(edges.x, edges.y), max(edges.z, edges.w));
        let grain = (noise(in.uv * 11.0).x - 0.5) * saturate(1.0 - 12.0 * span) + noise(in.uv * 0.9 + 9.0 * in.lot.yz).x - 0.5;
        wear = (1.0 - 0.6 * edge) * (1.0 + 0.11 * grain * roughness) * (0.87 + 0.26 * in.lot.x);
        paint.a = mix(paint.a, 1.0, 0.6 * edge);
        // A glossy floor, such as water, stays plain.
        if pattern == GRID && roughness > 0.2 {
            wear *= 1.0 - 0.3 * grid(in.uv, uv_span);
            paint = vec4(paint.rgb * weathering(in.uv, span), paint.a);
        }
    }
    if in.light.w > 0.0 {
        let kept = cracks(in, span);
        wear *= kept;
        paint.a = mix(1.0, paint.a, kept);
    }
#ifndef BLEND_PREMULTIPLIED_ALPHA
    paint.a = 1.0;
#endif
    if palette.heat_map > 0.0 {
        paint = vec4(mix(paint.rgb, vec3(dot(paint.rgb, vec3(0.3, 0.55, 0.15))), 0.55), paint.a);
    }
    let albedo = paint.rgb * wear;

    let offset = in.world - view.world_position;
    let sight = normalize(offset);
    let normal = normalize(in.normal);
    var lit = saturate(dot(normal, palette.to_sun));
    if lit > 0.0 {
        lit *= sunlight(in.world, normal, in.position.xy);
    }
    let open = select(1.0, openness(in.world, normal, in.position.xy), paint.a == 1.0);
    let sun = palette.sun * lit;
    let fill = palette.above * 0.4 * saturate(dot(normal, palette.to_sun * vec3(-1.0, 0.3, 0.4)));
    // A metal keeps half of its diffuse light, since there is little around it to reflect.
    let diffuse = albedo * (1.0 - 0.5 * metallic) * (sun * (0.7 + 0.3 * open) + (ambient(normal) + fill) * open);

    let gloss = 1.0 - roughness;
    let mirror = reflect(sight, normal);
    let grazing = pow(1.0 - saturate(-dot(sight, normal)), 4.0);
    let fresnel = mix(vec3(0.04), albedo * 0.6, metallic) + grazing * gloss * gloss * 0.5;
    let scenery = mix(palette.below, max(sky(palette, mirror), palette.above), smoothstep(-0.15, 0.1, mirror.y));
    let sharpness = exp2(2.0 + 8.0 * gloss * gloss);
    let highlight = pow(saturate(dot(normal, normalize(palette.to_sun - sight))), sharpness) * (sharpness + 8.0) / 16.0;
    let specular = fresnel * (mix(ambient(mirror), scenery, gloss) * open + sun * highlight);

    let opacity = mix(paint.a, 1.0, 0.6 * grazing);
    var color = tone(diffuse * opacity + specular + emissive * wear);
    if palette.heat_map > 0.0 && in.load >= 0.0 {
        // White light, and little shade, so that a colour can be read off the legend under any sky.
        color = heat(in.load) * (1.0 - 0.6 * edge) * (0.68 + 0.22 * lit + 0.1 * normal.y) * (0.45 + 0.65 * open) * opacity;
    }
    var air = haze(length(offset), sky(palette, sight));
    if pattern == GRID && normal.y > 0.9 {
        // The distant rim of a floor dissolves, so that it has no corners against the sky.
        let rim = min(min(in.color.x, in.color.y), min(in.color.z, in.color.w)) * FLOOR_OUTLINE;
        air.a = mix(air.a, 1.0, saturate(3.0 * air.a) * (1.0 - smoothstep(0.0, 0.4 * length(offset), rim)));
    }
    return vec4(dither(mix(color, air.rgb * opacity, air.a * (1.0 - palette.stars)), in.position.xy), opacity);
}
