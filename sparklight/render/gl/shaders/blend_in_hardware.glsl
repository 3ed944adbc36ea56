out vec4 color;

void blend(vec4 codes) {
    color = codes / 255.0;
}
