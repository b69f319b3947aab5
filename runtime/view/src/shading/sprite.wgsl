#import bevy_pbr::forward_io::VertexOutput
#import sunder::common::tone

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let inside = max(1.0 - dot(in.uv, in.uv), 0.0);
    let color = in.color * inside * inside;
    return vec4(tone(color.rgb), color.a);
}
