// What mesh.vertex.glsl hands on, and where in its pixel a fragment is shaded. Lengths are metres.

#ifdef GL_ARB_gpu_shader5
#extension GL_ARB_gpu_shader5 : enable
#define COVERED gl_SampleMaskIn[0]
#else
#define COVERED 15
#endif

const int UNLIT = 1, LINEAR = 4;

uniform vec2 sample_offsets[4];
uniform float focal;
uniform vec2 centre;
uniform bool is_smooth;

in vec3 vertex_normal;
in vec2 vertex_uv;
flat in vec4 tint;
flat in vec2 wraps;
flat in int flags;

// Nearness is 1 / z. Both it and any value times it are linear across the picture, so their steps are exact.
struct Spot {
    vec2 offset;  // From the pixel's centre.
    vec2 slope;  // Of the nearness.
    float nearness;
};

float covers(int index) {
    return float((COVERED >> index) & 1);
}

float nearness_at(Spot spot, vec2 offset) {
    return max(gl_FragCoord.w + dot(spot.slope, offset), 1e-18);
}

// The pixel's own middle may lie outside the face. `centroid` is no help: drivers choose its place, and some badly.
Spot middle_of_samples() {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < 4; index++) sum += covers(index) * vec3(sample_offsets[index], 1.0);
    Spot spot = Spot(sum.xy / max(sum.z, 1.0), vec2(dFdx(gl_FragCoord.w), dFdy(gl_FragCoord.w)), 0.0);
    spot.nearness = nearness_at(spot, spot.offset);
    return spot;
}

vec3 value_at(Spot spot, vec3 at_centre) {
    vec3 linear = at_centre * gl_FragCoord.w;
    return (linear + dFdx(linear) * spot.offset.x + dFdy(linear) * spot.offset.y) / spot.nearness;
}

vec3 point_at(Spot spot, vec2 offset) {
    return vec3((gl_FragCoord.xy + offset - centre) / focal, 1.0) / nearness_at(spot, offset);
}

// On the side that faces the eye.
vec3 face_normal(Spot spot) {
    vec3 plane = vec3(spot.slope * focal, gl_FragCoord.w - dot(spot.slope, gl_FragCoord.xy - centre));
    return -normalize(plane / spot.nearness);
}
