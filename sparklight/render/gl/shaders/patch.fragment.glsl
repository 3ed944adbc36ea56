// Paints as _raster/paint.pxi does. Colours run from 0 to 255.

const int PLAIN = 0, LINEAR = 2, SPANS_A_ROW = 4096;

uniform sampler2D page;
uniform usampler2D spans;
uniform int zero;

flat in ivec4 origins;
flat in ivec3 style_span_top;
flat in vec4 tint;
flat in vec4 u_axis;
flat in vec4 v_axis;

// The compiler cannot see through this, so it neither fuses nor reorders, which could choose another texel.
vec2 rounded(vec2 x) {
    return intBitsToFloat(floatBitsToInt(x) ^ zero);
}

vec4 texel(vec2 place) {
    return 255.0 * texelFetch(page, origins.zw + ivec2(place), 0);
}

vec4 weighted(vec4 codes) {
    return vec4(codes.rgb, 1.0) * codes.a;
}

vec4 paint(ivec2 pixel) {
    vec2 steps = vec2(pixel - origins.xy), last = vec2(u_axis.w, v_axis.w);
    vec2 place = rounded(vec2(u_axis.x, v_axis.x) + rounded(vec2(u_axis.z, v_axis.z) * steps.y));
    place = min(max(place + rounded(vec2(u_axis.y, v_axis.y) * steps.x), 0.0), last);
    vec2 low = floor(place), high = min(low + 1.0, last), share = place - low;
    vec4 codes = texel(low);
    if (style_span_top.x == LINEAR) {
        vec4 upper = mix(weighted(codes), weighted(texel(vec2(high.x, low.y))), share.x);
        vec4 lower = mix(weighted(texel(vec2(low.x, high.y))), weighted(texel(high)), share.x);
        codes = mix(upper, lower, share.y);
        codes.rgb /= max(codes.a, 0.25);
    }
    return floor(floor(codes + 0.5) * tint / 255.0 + 0.5);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (style_span_top.y >= 0) {
        int index = style_span_top.y + pixel.y - style_span_top.z;
        ivec2 span = ivec2(texelFetch(spans, ivec2(index % SPANS_A_ROW, index / SPANS_A_ROW), 0).xy);
        if (pixel.x < span.x || pixel.x >= span.y) discard;
    }
    blend(style_span_top.x == PLAIN ? tint : paint(pixel));
}
