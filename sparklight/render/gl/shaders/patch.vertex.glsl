// An instance is a Patch of _raster/patches.pyx: a box of whole pixels.

layout(location = 0) in uvec4 box;
layout(location = 1) in uvec4 anchor_and_corner;
layout(location = 2) in ivec3 color_style_span;
layout(location = 3) in vec4 u;
layout(location = 4) in vec4 v;

uniform vec2 size;

flat out ivec4 origins;
flat out ivec3 style_span_top;
flat out vec4 tint;
flat out vec4 u_axis;
flat out vec4 v_axis;

void main() {
    origins = ivec4(anchor_and_corner);
    style_span_top = ivec3(color_style_span.yz, box.y);
    tint = vec4((ivec4(color_style_span.x) >> ivec4(24, 16, 8, 0)) & 255);
    u_axis = u;
    v_axis = v;
    vec2 pixel = vec2((gl_VertexID & 1) == 0 ? box.x : box.z, gl_VertexID < 2 ? box.y : box.w);
    gl_Position = vec4(2.0 * pixel / size - 1.0, 0.0, 1.0);
}
