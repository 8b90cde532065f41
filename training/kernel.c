/* The forward pass of pitchnet.bots.neural.network, for self-play. It skips every input and
 * activation that is zero, and works in 16-bit fixed point: weights have 14 bits after the point,
 * activations 11 and sums 10. Needs AVX2, and is faster with AVX-512. */
#include <immintrin.h>
#include <stdint.h>

enum { MAX_WIDTH = 1024, OPTIONS = 64, BLOCK = 32, ONE = 1 << 11, LARGEST_SUM = 0x3FFF };

/* positive() returns one bit for each of BLOCK sums, which is set if the sum is above zero. */
#ifdef __AVX512BW__
typedef __m512i Vector;
#define OP(name) _mm512_##name##_epi16
static inline uint32_t positive(const Vector *block) {
    return _mm512_cmpgt_epi16_mask(*block, (Vector){0});
}
#else
typedef __m256i Vector;
#define OP(name) _mm256_##name##_epi16
static inline uint32_t positive(const Vector *block) {
    Vector bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(block[0], block[1]), 0xD8);
    return _mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes, (Vector){0}));
}
#endif

enum { LANES = sizeof(Vector) / sizeof(int16_t), MOST_VECTORS = 8 };

/* A layer's inputs that are not zero: their rows in the weights, and their values. */
typedef struct {
    int count;
    int rows[MAX_WIDTH + 1];
    int16_t scales[MAX_WIDTH + 1];
} Active;

/* For some columns, out = the sum of the active rows of weights, each times its scale. */
static inline __attribute__((always_inline)) void sum_columns(
    const int16_t *weights, int width, const Active *active, int vectors, int16_t *out) {
    Vector sums[MOST_VECTORS] = {0};
    for (int n = 0; n < active->count; n++) {
        const Vector *row = (const Vector *)(weights + active->rows[n] * width);
        Vector scale = OP(set1)(active->scales[n]);
        for (int v = 0; v < vectors; v++) sums[v] = OP(add)(sums[v], OP(mulhrs)(row[v], scale));
    }
    for (int v = 0; v < vectors; v++) ((Vector *)out)[v] = sums[v];
}

/* Each constant number of vectors is compiled apart, so that its sums stay in registers. */
static inline void sum_rows(const int16_t *weights, int width, const Active *active, int16_t *out) {
    int at = 0;
#define SUM_BY(vectors)                                           \
    for (; at + vectors * LANES <= width; at += vectors * LANES) \
        sum_columns(weights + at, width, active, vectors, out + at);
    SUM_BY(8) SUM_BY(6) SUM_BY(4) SUM_BY(3) SUM_BY(2) SUM_BY(1)
}

/* Apply ReLU to a layer's sums, and list the positive ones as the next layer's inputs. */
static inline int find_active(const int16_t *sums, int width, Active *active) {
    int count = 0;
    for (int start = 0; start < width; start += 2 * BLOCK) {
        uint64_t set = positive((const Vector *)(sums + start)) |
                       (uint64_t)positive((const Vector *)(sums + start + BLOCK)) << BLOCK;
        for (; set; set &= set - 1, count++) {
            int row = active->rows[count] = start + __builtin_ctzll(set);
            active->scales[count] = 2 * (sums[row] < LARGEST_SUM ? sums[row] : LARGEST_SUM);
        }
    }
    return count;
}

/* Layer n has sizes[n] inputs, then a row of biases, and sizes[n + 1] outputs: a multiple of 64,
 * but for the last, which has 64 options, 17 traits and 15 of padding. Weights start on a 64-byte
 * boundary. Writes each hand's best option, and its legal options' values unless that is null. */
void rate_options(int layers, const int *sizes, const int16_t **weights, int word_count,
                  int trait_count, int hands, const uint64_t *words, const uint64_t *traits,
                  const uint64_t *options, int64_t *best, float *values) {
    _Alignas(64) int16_t sums[MAX_WIDTH];
    Active active;
    for (int64_t hand = 0; hand < hands; hand++) {
        int count = 0;
        for (int64_t word = 0; word < word_count; word++)
            for (uint64_t set = words[word * hands + hand]; set; set &= set - 1, count++) {
                active.rows[count] = 64 * word + __builtin_ctzll(set);
                active.scales[count] = ONE;
            }
        for (int layer = 0; layer < layers; layer++) {
            if (layer) count = find_active(sums, sizes[layer], &active);
            active.rows[count] = sizes[layer]; /* The biases are one more input, always 1. */
            active.scales[count] = ONE;
            active.count = count + 1;
            sum_rows(weights[layer], sizes[layer + 1], &active, sums);
        }
        int top = INT32_MIN;
        for (uint64_t set = options[hand]; set; set &= set - 1) {
            int option = __builtin_ctzll(set);
            int value = sums[option];
            for (int64_t trait = 0; trait < trait_count; trait++)
                value += sums[OPTIONS + trait] * (traits[trait * hands + hand] >> option & 1);
            if (value > top) {
                top = value;
                best[hand] = option;
            }
            if (values) values[hand * OPTIONS + option] = value / 1024.0f;
        }
    }
}
