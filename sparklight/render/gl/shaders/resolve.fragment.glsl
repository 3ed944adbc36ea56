uniform sampler2DMS samples;
uniform vec2 corner;

out vec4 color;

void main() {
    vec3 light = vec3(0.0);
    for (int index = 0; index < 4; index++) {
        light += 0.25 * clamp(texelFetch(samples, ivec2(gl_FragCoord.xy - corner), index).rgb, 0.0, 1.0);
    }
    color = vec4(mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)), 1.0);
}
