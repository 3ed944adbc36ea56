// How much of a pixel the sun reaches. Places in a map are in texels, and depths from 0 to 1.

const int MOST_CASCADES = 6;
const float LEAST_COSINE = 1.0 / 32.0;  // Between a face's normal and the way to the sun, for its slope in the map.

uniform sampler2DArray shadow_maps;
uniform int cascade_count;
uniform vec4 cascade_lows[MOST_CASCADES];  // Its box's corner in the sun's view, and the depth at which it ends.
uniform vec3 cascade_sizes[MOST_CASCADES];
uniform float map_side;
uniform vec3 sun_axes[3];

vec3 from_sun(vec3 way) {
    return way * mat3(sun_axes[0], sun_axes[1], sun_axes[2]);
}

// Each texel is compared with the face's own plane under it, so a face cannot shade itself, and needs hardly any bias.
float is_texel_lit(int cascade, vec3 place, vec2 slope, vec2 texel) {
    float depth = texelFetch(shadow_maps, ivec3(clamp(texel, 0.0, map_side - 1.0), cascade), 0).x;
    return float(min(place.z + dot(slope, texel - place.xy), 1.0) <= depth);
}

bool is_lit(int cascade, vec3 place, vec2 slope) {
    vec2 first = floor(place.xy), share = place.xy - first, lit = vec2(0.0);
    for (int row = 0; row < 2; row++) {
        float left = is_texel_lit(cascade, place, slope, first + vec2(0, row));
        lit[row] = mix(left, is_texel_lit(cascade, place, slope, first + vec2(1, row)), share.x);
    }
    return mix(lit.x, lit.y, share.y) >= 0.5 || min(first.x, first.y) < 0.0 || max(first.x, first.y) >= map_side - 1.0;
}

// `face` is the normal of the flat face, and `normal` that of the curve that it may stand for.
float sunlit_share(Spot spot, vec3 face, vec3 normal) {
    if (cascade_count == 0) return 1.0;
    int cascade = 0;
    float depth = 1.0 / spot.nearness, pixel = depth / focal;
    vec3 low = cascade_lows[0].xyz, size = cascade_sizes[0];
    for (int index = 1; index < cascade_count; index++) {
        if (depth > cascade_lows[index - 1].w) {
            cascade = index;
            low = cascade_lows[index].xyz;
            size = cascade_sizes[index];
        }
    }
    vec3 scale = vec3(map_side, map_side, 1.0) / size, slant = from_sun(face);
    float cosine = max(-slant.z, LEAST_COSINE), texel = dot(abs(slant.xy), 1.0 / scale.xy);
    vec2 slope = slant.xy / scale.xy / cosine * scale.z;
    // Where light grazes a curve, its facets would shade each other. So its points are lifted onto it.
    float grazing = is_smooth ? 1.0 - smoothstep(0.05, 0.3, cosine) : float(cosine == LEAST_COSINE);
    vec3 lift = from_sun(normal) * grazing * (0.4 * pixel + texel);
    lift.z -= (0.1 * pixel + 0.02 * texel + 1e-5 * (depth + size.z)) / cosine;

    vec2 lit = vec2(0.0);
    for (int index = 0; index < 4; index++) {
        vec3 place = (from_sun(point_at(spot, sample_offsets[index])) + lift - low) * scale - vec3(0.5, 0.5, 0.0);
        lit += covers(index) * vec2(is_lit(cascade, place, slope), 1.0);
    }
    return lit.x / max(lit.y, 1.0);
}
