// Keeps those of a fragment's samples that lie in one layer of translucency.

#extension GL_ARB_sample_shading : require
#define LAYERED

uniform sampler2DMS behind;  // The depths at which the layer starts and ends.
uniform sampler2DMS front;
uniform vec2 sample_offsets[4];
uniform float near;

// A bit for each sample at which the face is nearer.
int samples_before(sampler2DMS depths) {
    float depth = near * gl_FragCoord.w;
    vec2 slope = vec2(dFdx(depth), dFdy(depth));
    int samples = 0;
    for (int index = 0; index < 4; index++) {
        float there = texelFetch(depths, ivec2(gl_FragCoord.xy), index).x;
        samples |= depth + dot(slope, sample_offsets[index]) > there ? 1 << index : 0;
    }
    return samples;
}

void keep_samples(int samples) {
    gl_SampleMask[0] = samples;
    if (samples == 0) discard;
}
