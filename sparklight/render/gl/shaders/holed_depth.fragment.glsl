void main() {
    if (skin_color().a < 0.999) discard;
}
