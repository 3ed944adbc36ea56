// Samples a mesh's texture as _raster/d3/texels.pxi does, since each driver's own choice of mipmaps differs.

const float MOST_PROBES = 4.0;

uniform sampler2D skin;
uniform vec3 skin_extent;  // Its width, its height and its last level.

// `sharpness` is how much faster than linearly one texel fades into the next.
vec4 probe(vec2 place, float level, vec2 sharpness) {
    vec2 size = max(floor(skin_extent.xy * exp2(-level) + 1e-3), 1.0);
    vec2 texels = mix(clamp(place * size, vec2(0.5), size - 0.5), fract(place) * size, wraps) - 0.5;
    texels = floor(texels) + clamp((fract(texels) - 0.5) * sharpness + 0.5, 0.0, 1.0);
    return textureLod(skin, (texels + 0.5) / size, level);
}

// In sRGB, from 0 to 1.
vec4 skin_color(Spot spot) {
    vec2 uv = value_at(spot, vec3(vertex_uv, 0.0)).xy, linear = vertex_uv * gl_FragCoord.w;
    vec2 per_x = clamp((dFdx(linear) - uv * spot.slope.x) / spot.nearness, -8.0, 8.0);
    vec2 per_y = clamp((dFdy(linear) - uv * spot.slope.y) / spot.nearness, -8.0, 8.0);
    vec2 sharpness = 1.0 / clamp(max(abs(per_x), abs(per_y)) * skin_extent.xy, 1e-6, 1.0);
    float along_x = length(per_x * skin_extent.xy), along_y = length(per_y * skin_extent.xy);
    float longest = max(along_x, along_y), width = max(min(along_x, along_y), 1.0);
    float probes = floor(clamp(longest / width + 0.5, 1.0, MOST_PROBES));
    vec2 stride = (along_x < along_y ? per_y : per_x) / probes;
    float level = clamp(float(floatBitsToInt(max(longest / probes, width))) / 8388608.0 - 127.0, 0.0, skin_extent.z);
    float upper = floor(level), lower_share = clamp(2.0 * fract(level) - 0.5, 0.0, 1.0);
    if ((flags & LINEAR) != 0 || upper > 0.0) sharpness = vec2(1.0);

    vec4 sum = vec4(0.0);
    for (float index = 0.5; index < probes; index++) {
        vec2 place = uv + (index - 0.5 * probes) * stride;
        sum += mix(probe(place, upper, sharpness), probe(place, upper + 1.0, vec2(1.0)), lower_share);
    }
    vec4 codes = vec4(sqrt(sum.rgb / max(sum.a, 1e-9)), 255.0 * sum.a / probes);
    return floor(clamp(codes + 0.5, 0.0, 255.0)) / 255.0;
}
