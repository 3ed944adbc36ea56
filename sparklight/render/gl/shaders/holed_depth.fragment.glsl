void main() {
    if (skin_color(middle_of_samples()).a < 0.999) discard;
}
