void main() {
    if (probe(vertex_uv, 0.0, vec2((flags & LINEAR) != 0 ? 1.0 : 1e6)).a * tint.a < 0.5) discard;
}
