// Keeps those of a fragment's samples that lie in one layer of translucency.

#define LAYERED

uniform sampler2DMS behind;  // The depths at which the layer starts and ends.
uniform sampler2DMS front;
uniform float near;

// A bit for each sample at which the face is nearer.
int samples_before(sampler2DMS depths, Spot spot) {
    int samples = 0;
    for (int index = 0; index < 4; index++) {
        float there = texelFetch(depths, ivec2(gl_FragCoord.xy), index).x;
        samples |= near * nearness_at(spot, sample_offsets[index]) > there ? 1 << index : 0;
    }
    return samples;
}

void keep_samples(int samples) {
    gl_SampleMask[0] = samples;
    if (samples == 0) discard;
}
