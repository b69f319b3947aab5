// Surfaces in the shadow maps and the prepass.

#import bevy_pbr::mesh_view_bindings::view
#import bevy_pbr::prepass_io::{Vertex, VertexOutput}
#import sunder::rows::{row_of, stand}

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    var normal = vec3(0.0, 1.0, 0.0);
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    normal = in.normal;
#endif
    let stood = stand(row_of(in.instance_index, in.uv_b), in.instance_index, in.position, normal);
    var out: VertexOutput;
    out.world_position = stood.position;
    out.position = view.clip_from_world * stood.position;
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    out.world_normal = stood.normal;
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.previous_world_position = stood.position;
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifdef VERTEX_OUTPUT_INSTANCE_INDEX
    out.instance_index = in.instance_index;
#endif
    return out;
}
