// What mesh.vertex.glsl hands on. Lengths are metres.

const int UNLIT = 1, LINEAR = 4;

in vec3 point;
in vec2 uv;
centroid in vec3 inner_point;
centroid in vec3 inner_normal;
centroid in vec2 inner_uv;
flat in vec4 tint;
flat in vec2 wraps;
flat in int flags;
