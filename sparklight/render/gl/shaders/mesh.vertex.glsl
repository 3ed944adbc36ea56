// Places a VertexRow of an InstanceRow, as _raster/d3/draw_list.pxd says, in the eye's view or the sun's.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 uv_and_end;
layout(location = 3) in vec3 pose_position;
layout(location = 4) in vec4 pose_rotation;
layout(location = 5) in vec3 local_position;
layout(location = 6) in vec4 local_rotation;
layout(location = 7) in vec4 scale_and_stretch;
layout(location = 8) in vec2 repeat;
layout(location = 9) in ivec4 model_color_texture_flags;

uniform vec3 origin;  // The float32 nearest the eye. It is taken off first, so that a far world keeps its detail.
uniform vec3 axes[3];
uniform vec3 shift;
uniform vec4 projection[4];
uniform vec2 mesh_wraps;

out vec3 vertex_normal;
out vec2 vertex_uv;
flat out vec4 tint;
flat out vec2 wraps;
flat out int flags;

vec3 turned(vec4 rotation, vec3 way) {
    vec3 aside = cross(rotation.xyz, way) + rotation.w * way;
    return way + 2.0 / dot(rotation, rotation) * cross(rotation.xyz, aside);
}

vec3 in_view(vec3 way) {
    return way * mat3(axes[0], axes[1], axes[2]);
}

void main() {
    vec3 scaled = position * scale_and_stretch.xyz + vec3(0.0, uv_and_end.z * scale_and_stretch.w, 0.0);
    vec3 offset = turned(pose_rotation, local_position + turned(local_rotation, scaled));
    vec3 seen = in_view(pose_position - origin) + in_view(offset) + shift;
    vertex_normal = in_view(turned(pose_rotation, turned(local_rotation, normal)));
    vertex_uv = uv_and_end.xy * repeat;
    wraps = max(mesh_wraps, vec2(greaterThan(repeat, vec2(1.0))));
    tint = vec4((ivec4(model_color_texture_flags.y) >> ivec4(24, 16, 8, 0)) & 255) / 255.0;
    flags = model_color_texture_flags.w;
    gl_Position = vec4(seen, 1.0) * mat4(projection[0], projection[1], projection[2], projection[3]);
}
