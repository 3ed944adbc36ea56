void main() {
    keep_samples(samples_before(behind, middle_of_samples()));
}
