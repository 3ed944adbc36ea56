// Colours a face once in each pixel, in linear light, as _raster/d3/shading.pxi does.

uniform bool has_skin;
uniform vec3 ambient;
uniform vec3 ambient_rise;
uniform vec3 up;
uniform vec3 sun_color;
uniform vec3 to_sun;
uniform sampler2D lamps;
uniform int lamp_count;

out vec4 color;

vec4 in_linear_light(vec4 srgb) {
    vec3 bright = pow((srgb.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(srgb.rgb / 12.92, bright, step(0.04045, srgb.rgb)), srgb.a);
}

vec3 light_in_shade(vec3 point, vec3 normal) {
    vec3 light = ambient + dot(up, normal) * ambient_rise;
    for (int index = 0; index < lamp_count; index++) {
        vec4 lamp = texelFetch(lamps, ivec2(0, index), 0);
        vec3 way = texelFetch(lamps, ivec2(1, index), 0).xyz - (lamp.w > 0.0 ? point : vec3(0.0));
        float square = max(dot(way, way), 1e-30), fade = max(1.0 - square * lamp.w, 0.0);
        light += lamp.rgb * (fade * fade * clamp(dot(way, normal) * inversesqrt(square), 0.0, 1.0));
    }
    return light;
}

void main() {
    Spot spot = middle_of_samples();
    vec3 face = face_normal(spot), normal = value_at(spot, vertex_normal);
    float agreement = dot(normal, face);  // It is 0 where the model has no normals.
    normal = abs(agreement) > 0.0 ? normalize(normal) * (is_smooth ? sign(agreement) : 1.0) : face;
    color = in_linear_light(tint);
    if (has_skin) color *= in_linear_light(skin_color(spot));
    if ((flags & UNLIT) == 0) {
        vec3 in_shade = color.rgb * light_in_shade(point_at(spot, spot.offset), normal);
        vec3 in_sun = in_shade + color.rgb * sun_color * max(dot(to_sun, normal), 0.0);
        float sunlit = sunlit_share(spot, is_smooth ? face : normal, normal);
        color.rgb = mix(clamp(in_shade, 0.0, 1.0), clamp(in_sun, 0.0, 1.0), sunlit);
    }
#ifdef LAYERED
    keep_samples(samples_before(behind, spot) & ~samples_before(front, spot));
#endif
}
