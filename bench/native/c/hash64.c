#include <inttypes.h>
#include <stdio.h>

static uint64_t fnv(const uint8_t *bytes, size_t length, uint64_t seed) {
    uint64_t hash = 14695981039346656037u ^ seed;
    for (size_t i = 0; i < length; i++) hash = (hash ^ bytes[i]) * 1099511628211u;
    return hash;
}

static uint64_t stir(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9u;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebu;
    return value ^ (value >> 31);
}

int main(void) {
    static uint8_t bytes[4096];
    uint64_t state = 1;
    for (int round = 0; round < 100000; round++) {
        for (int i = 0; i < 256; i++) state = stir(state + 0x9e3779b97f4a7c15u);
        bytes[round % sizeof bytes] = (uint8_t)state;
        state = fnv(bytes, sizeof bytes, state);
    }
    printf("%" PRIu64 "\n", state);
}
