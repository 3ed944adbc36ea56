void main() {
    keep_samples(samples_before(behind));
}
