// How much of a pixel the sun reaches.

const int MOST_CASCADES = 6;
const float STEEPEST = 16.0;

uniform sampler2DArrayShadow shadow_maps;
uniform int cascade_count;
uniform vec4 cascade_lows[MOST_CASCADES];  // Its box's corner in the sun's view, and the depth at which it ends.
uniform vec3 cascade_sizes[MOST_CASCADES];
uniform float map_side;
uniform vec3 sun_axes[3];
uniform float focal;
uniform vec2 centre;
#ifndef LAYERED
uniform vec2 sample_offsets[4];
#endif

vec3 from_sun(vec3 way) {
    return way * mat3(sun_axes[0], sun_axes[1], sun_axes[2]);
}

// `face` is the normal of the flat face, and `normal` that of the curve that it may stand for.
float sunlit_share(vec3 face, vec3 normal) {
    if (cascade_count == 0) return 1.0;
    int cascade = 0;
    vec3 low = cascade_lows[0].xyz, size = cascade_sizes[0];
    for (int index = 1; index < cascade_count; index++) {
        if (inner_point.z > cascade_lows[index - 1].w) {
            cascade = index;
            low = cascade_lows[index].xyz;
            size = cascade_sizes[index];
        }
    }
    // The four texels around a point lie up to a texel away, where its own face may be this much nearer the sun.
    vec3 texel = size / map_side, slant = from_sun(normal);
    float rise = dot(abs(slant.xy), texel.xy), pixel = inner_point.z / focal;
    float lean = min(length(normal - face) * 1e3, 1.0);
    vec3 lift = slant * (0.25 * rise + lean * (0.4 * pixel + 0.5 * rise));
    lift.z -= 0.75 * rise / max(-slant.z, 1.0 / STEEPEST) + 0.25 * pixel + 1e-5 * (inner_point.z + size.z);

    float lit = 0.0, distance_to_plane = dot(face, inner_point);
    for (int index = 0; index < 4; index++) {
        vec3 ray = vec3((gl_FragCoord.xy + sample_offsets[index] - centre) / focal, 1.0);
        float depth = distance_to_plane / min(dot(face, ray), -1e-9);
        depth = clamp(depth, inner_point.z - STEEPEST * pixel, inner_point.z + STEEPEST * pixel);
        vec3 place = (from_sun(ray * depth) + lift - low) / size;
        float reached = textureGrad(shadow_maps, vec4(place.xy, cascade, min(place.z, 1.0)), vec2(0.0), vec2(0.0));
        bool is_outside = max(abs(place.x - 0.5), abs(place.y - 0.5)) > 0.5 - 1.0 / map_side;
        lit += is_outside || reached >= 0.5 ? 0.25 : 0.0;
    }
    return lit;
}
