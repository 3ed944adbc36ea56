#extension GL_EXT_shader_framebuffer_fetch : require

inout vec4 color;

void blend(vec4 codes) {
    vec3 below = floor(255.0 * color.rgb + 0.5);
    color = vec4(floor(mix(below, codes.rgb, codes.a / 255.0) + 0.5) / 255.0, 1.0);
}
