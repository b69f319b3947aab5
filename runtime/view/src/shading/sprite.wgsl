#import bevy_pbr::forward_io::VertexOutput
#import sunder::common::{noise, tone}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    var inside = max(1.0 - dot(in.uv, in.uv), 0.0);
    var shade = 1.0;
    // A puff is ragged and lighter on top. In place of a normal it has a direction that seeds its outline.
    let is_puff = in.world_normal.y < 0.0;
    if is_puff {
        let at = in.uv + 60.0 * in.world_normal.xz;
        let lumps = 0.65 * noise(2.2 * at).x + 0.35 * noise(5.0 * at).x;
        inside = saturate(1.5 * inside * (0.35 + lumps) - 0.12);
        shade = 0.72 + 0.4 * lumps + 0.22 * in.uv.y;
    }
    let color = in.color * vec4(vec3(shade), 1.0) * inside * inside;
    // A streak hides as much as it shines, or a bright sky would wash out its hue.
    let peak = max(color.r, max(color.g, color.b));
    return vec4(tone(color.rgb), select(saturate(max(color.a, peak)), color.a, is_puff));
}
